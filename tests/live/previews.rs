//! Previews, against figures worked out on paper and against many real uses.

use skillforge::{Choice, Engine, Event, Fighter, Matchup, Place, Preview, Session, Side, Spread};

use crate::support::{self, assert_near};
use crate::yard::{A1, D1, play};

fn numbers(spread: Spread) -> [f64; 3] {
    [spread.least, spread.mean, spread.most]
}

#[test]
fn few_dice_are_counted_exactly_with_hooks_and_reductions() {
    play(|game| {
        let ox = Fighter::character("ox").buff("guarded").resource("Health", 14.0);
        game.start_fight(&Matchup::new([Fighter::character("ada").buff("doubling")], [ox]).real_time())?;
        let preview = game.preview(A1, "bolt", D1)?;
        // 11 to 18 hit for 2 × (1d6 + 2) − 2, and 19 and 20 for 2 × 20 − 2.
        assert_eq!((preview.hit, preview.crit, preview.exact), (0.5, 0.1, true));
        assert_eq!(numbers(preview.damage), [0.0, 7.4, 38.0]);
        assert_eq!(preview.damage_on_hit.map(numbers), Some([4.0, 14.8, 38.0]));
        assert_near(preview.kill, 0.1 + 0.4 / 6.0);
        assert_eq!(preview.refusal, None);

        game.cast(A1, "bolt", &[D1], None)?;
        assert_eq!(game.preview(A1, "bolt", D1)?.refusal_code.unwrap(), "cooldown");
        Ok(())
    });
}

#[test]
fn many_dice_are_sampled_and_still_have_their_true_bounds() {
    play(|game| {
        game.start_fight(&Matchup::new([Fighter::character("ada").ability("volley")], ["ox"]).real_time())?;
        let preview = game.preview(A1, "volley", D1)?;
        let on_hit = preview.damage_on_hit.unwrap();
        assert_eq!([preview.damage.least, on_hit.least, on_hit.most], [0.0, 8.0, 96.0]);
        assert!(
            !preview.exact && (preview.hit - 0.75).abs() < 0.02 && (preview.damage.mean - 28.0).abs() < 0.7,
            "{preview:?}"
        );
        Ok(())
    });
}

#[test]
fn slow_hooks_leave_fewer_samples() {
    play(|game| {
        game.start_fight(&Matchup::new([Fighter::character("ada").skill("slow")], ["ox"]).real_time())?;
        let preview = game.preview(A1, "bolt", D1)?;
        // Thirteen trials of 400,000 steps pass a hook's 5,000,000.
        assert_eq!((preview.exact, preview.samples), (false, Some(13)));
        assert!(preview.damage.mean > 0.0 && preview.diagnostics.is_empty(), "{preview:?}");
        Ok(())
    });
}

#[test]
fn healing_is_what_the_target_would_regain() {
    play(|game| {
        let ada = Fighter::character("ada").ability("salve").resource("Health", 46.0);
        game.start_fight(&Matchup::new([ada], ["ox"]).real_time())?;
        assert_eq!(numbers(game.preview(A1, "salve", A1)?.healing), [2.0, (2.0 + 2.0 * 3.0 + 13.0 * 4.0) / 16.0, 4.0]);
        Ok(())
    });
}

#[test]
fn a_hook_that_fails_in_a_preview_is_told_of_there_and_stays_on() {
    play(|game| {
        game.start_fight(
            &Matchup::new([Fighter::character("ada").skill("faulty")], ["ox"]).played_by_host(Side::Attacker),
        )?;
        game.take_events();
        let before = game.session().save_to_string();
        let preview = game.preview(A1, "jab", D1)?;
        assert_eq!(numbers(preview.damage), [7.0; 3]);
        assert!(preview.diagnostics[0].message().contains("oops"));
        assert!(game.take_events().is_empty());
        assert_eq!(game.session().save_to_string(), before);
        game.decide(&Choice::ability("jab", [D1]))?;
        assert_eq!(support::problems(&game.take_events()).len(), 1);
        Ok(())
    });
}

#[test]
fn a_decision_shows_a_charged_or_doubled_attack_at_its_true_size() {
    play(|game| {
        game.start_fight(
            &Matchup::new(["ada"], [Fighter::character("ox").stat("DR", 3.0)]).played_by_host(Side::Attacker),
        )?;
        let slam = |game: &mut skillforge::Game<'_>| {
            let option = game.fight().unwrap().decision.unwrap().options.remove(2);
            (option.damage, option.charged_damage.unwrap())
        };
        assert_eq!(slam(game), (4.0, 15.0));
        game.decide(&Choice::charge("slam"))?;
        assert_eq!(slam(game), (15.0, 15.0));
        game.add_buff("ada", "doubling")?;
        assert_eq!(slam(game), (30.0, 30.0));
        assert_eq!(game.preview(A1, "slam", D1)?.damage.mean, 27.0);
        Ok(())
    });
}

#[test]
fn previews_agree_with_real_uses_of_every_shipped_ability() {
    compare_all(300);
}

#[test]
#[ignore = "takes a minute"]
fn previews_agree_with_ten_thousand_uses_of_every_shipped_ability() {
    compare_all(10_000);
}

fn compare_all(uses: u32) {
    let engine = support::clean(Engine::builder().shipped_mods().load());
    let mut compared = 0;
    for definition in engine.list("ability").unwrap() {
        let ability = definition["Id"].as_str().unwrap();
        // At the first distance from which it can be used, and on the first unit that it can be used on.
        let stagings =
            [1.0, 5.0, 12.0].into_iter().flat_map(|metres| [D1, Place::attacker(2), A1].map(|target| (metres, target)));
        let mut usable = stagings.filter_map(|(metres, target)| {
            let mut session = staged(&engine, ability, metres);
            let preview = engine.open(&mut session).preview(A1, ability, target).unwrap();
            preview.refusal.is_none().then_some((session, target, preview))
        });
        match usable.next() {
            Some((session, target, preview)) => {
                compare(&engine, &session, ability, target, &preview, uses);
                compared += 1;
            }
            None => assert!(definition["Reaction"] == true || definition["UsableInCombat"] == false, "{ability}"),
        }
    }
    assert!(compared > 40, "{compared}");
}

/// A foe with armour and reactions, and a wounded ally.
fn staged(engine: &Engine, ability: &str, metres: f64) -> Session {
    let sturdy = |id: &str| Fighter::character(id).stat("Health", 300.0).resource("Health", 200.0);
    let user = sturdy("ilyra").ability(ability).stat("Mana", 99.0).stat("Energy", 99.0).stat("STR", 3.0).at(0.0, 0.0);
    let matchup = Matchup::new([user, sturdy("kestrel").at(0.0, metres)], [sturdy("brenna").at(metres, 0.0)]);
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.start_fight(&matchup.real_time()).unwrap();
    _ = game.charge(A1, ability);
    drop(game);
    session
}

fn compare(engine: &Engine, session: &Session, ability: &str, on: Place, preview: &Preview, uses: u32) {
    let [mut damages, mut healings, mut crits, mut hits] = [(); 4].map(|()| Vec::new());
    let has_automatic_hit = engine.show("ability", ability).unwrap().definition["AutomaticHits"].as_f64() > Some(0.0);
    for seed in 0..uses {
        let mut fork = session.fork(seed.into());
        let mut game = engine.open(&mut fork);
        game.cast(A1, ability, &[on], None).unwrap();
        let [mut damage, mut healing] = [0.0; 2];
        let [mut is_crit, mut is_blocked] = [false; 2];
        let mut rolls = Vec::new();
        for event in game.take_events() {
            match event {
                Event::Damaged { target, amount, crit, .. } if target.place() == Some(on) => {
                    damage += amount;
                    is_crit |= crit;
                }
                Event::Healed { target, amount, .. } if target.place() == Some(on) => healing += amount,
                Event::AttackRolled { target, result, .. } if target.place() == Some(on) => rolls.push(result),
                Event::Reacted { blocked, .. } => is_blocked |= blocked,
                _ => {}
            }
        }
        damages.push(damage);
        healings.push(healing);
        crits.push(f64::from(is_crit));
        if !rolls.is_empty() {
            let has_hit = has_automatic_hit || rolls.iter().any(|result| result == "hit" || result == "crit");
            hits.push(f64::from(has_hit && !is_blocked));
        }
    }
    for (what, samples, spread) in [("damage", &damages, preview.damage), ("healing", &healings, preview.healing)] {
        assert!(
            samples.iter().all(|sample| (spread.least..=spread.most).contains(sample)),
            "{ability}: {what} {spread:?}"
        );
        assert_mean(ability, what, samples, spread.mean, preview.exact);
    }
    assert_mean(ability, "crit", &crits, preview.crit, preview.exact);
    if !hits.is_empty() {
        assert_mean(ability, "hit", &hits, preview.hit, preview.exact);
    }
}

/// Within four standard errors, those of a sampled preview included.
fn assert_mean(ability: &str, what: &str, samples: &[f64], expected: f64, is_exact: bool) {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let variance = samples.iter().map(|sample| (sample - expected).powi(2)).sum::<f64>() / count;
    let error = (variance * (1.0 / count + if is_exact { 0.0 } else { 1.0 / 2400.0 })).sqrt();
    assert!(
        (mean - expected).abs() <= 4.0 * error + 1e-9,
        "{ability}: {what} is {mean} in use, and {expected} in the preview"
    );
}
