//! The shipped `arena` mod, and what holds for any fight in it.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;
use skillforge::{Choice, Engine, Event, FightView, Game, Matchup, Point, Session, Side};

use crate::bout::*;
use crate::support::{self, Folder};

fn played(attackers: &[&str], defenders: &[&str]) -> Matchup {
    Matchup::new(attackers.to_vec(), defenders.to_vec()).played_by_host(Side::Attacker).played_by_host(Side::Defender)
}

fn taken(game: &mut Game<'_>) -> Vec<Value> {
    game.take_events().iter().map(support::json).collect()
}

#[test]
fn it_is_complete_and_clean_and_no_other_shipped_mod_replaces_any_of_it() {
    let (alone, together) = (arena(), Engine::builder().shipped_mods().load());
    assert!(alone.diagnostics().is_empty(), "{:#?}", alone.diagnostics());
    for (kind, least) in [
        ("class", 4),
        ("race", 3),
        ("perk", 3),
        ("item", 5),
        ("ability", 40),
        ("buff", 12),
        ("character", 8),
        ("skill", 11),
    ] {
        let all = alone.list(kind).unwrap();
        assert!(all.len() >= least, "{kind}");
        for id in all.iter().map(|item| item["Id"].as_str().unwrap()) {
            let definition = |engine: &Engine| support::json(&engine.show(kind, id).unwrap())["definition"].clone();
            assert_eq!(definition(&alone), definition(&together), "{kind} {id}");
        }
    }
}

#[test]
fn its_abilities_use_every_field_and_behaviour() {
    let plain =
        support::engine(&[("a.json", r#"{"Kind": "ability", "Id": "plain"}"#)]).list("ability").unwrap().remove(0);
    let engine = arena();
    let (abilities, skills) = (engine.list("ability").unwrap(), engine.list("skill").unwrap());
    let fields = plain.as_object().unwrap();
    assert!(fields.len() > 30, "{fields:?}");
    let is_used = |key: &str| abilities.iter().any(|ability| ability[key] != plain[key]);
    let unused: Vec<&String> =
        fields.keys().filter(|key| !is_used(key) && !["Image", "Extends", "Aliases"].contains(&key.as_str())).collect();
    assert!(unused.is_empty(), "{unused:?}");
    let affects = abilities.iter().chain(&skills).filter_map(|item| item["Affects"].as_array()).flatten();
    let types: BTreeSet<&str> = affects.map(|affect| affect["type"].as_str().unwrap()).collect();
    let expected = "blink decoy effect_applicator heal laser melee ranged repulsion stat_modifier summon trail_spawner trap_spawner";
    assert_eq!(types.into_iter().collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn it_changes_nothing_in_a_fight_of_another_mod() {
    let data = r#"[{"Kind": "ability", "Id": "it", "RollsToHit": true, "Damage": "1d8", "DamageType": "physical", "RangeType": "melee"}]"#;
    let fought = |builder: skillforge::EngineBuilder| {
        let matchup =
            Matchup::new([unit("a", &["it"]).stat("AGI", 1.0)], [unit("d", &["it"]).stat("AGI", 5.0)]).seed(5);
        support::json(&builder.load().open(&mut Session::new(0)).battle(&matchup).unwrap())
    };
    assert_eq!(
        fought(support::builder(&[("a.json", data)]).shipped_mods()),
        fought(support::builder(&[("a.json", data)]))
    );
}

#[test]
fn a_fight_saved_at_every_pause_goes_as_one_never_saved() {
    let matchup = played(&["brenna", "fenn", "tock"], &["scrapper", "marsh_witch", "kestrel"]).seed(4);
    let fight = |engines: &[Engine], saves: bool| {
        let (mut session, mut events, mut reactions) = (Session::new(1), Vec::new(), 0);
        engines[0].open(&mut session).start_fight(&matchup).unwrap();
        for engine in engines.iter().cycle() {
            if saves {
                session = Session::load_from_str(&session.save_to_string()).unwrap();
            }
            let mut game = engine.open(&mut session);
            let Some(view) = game.fight() else { break };
            reactions += usize::from(view.decision.unwrap().threat.is_some());
            game.decide(&Choice::Auto).unwrap();
            events.extend(taken(&mut game));
        }
        assert!(reactions > 0);
        events
    };
    // Two engines take turns, so that nothing can be carried in a Lua state.
    let engines = [arena(), arena()];
    let straight = fight(&engines[..1], false);
    for kind in ["summoned", "area_placed", "reacted", "battle_ended"] {
        assert!(straight.iter().any(|event| event["type"] == kind), "{kind}");
    }
    assert_eq!(fight(&engines, true), straight);
}

/// Any choice at all, most of them legal.
fn wild_choice(view: &FightView, number: u32) -> Choice {
    let (decision, number) = (view.decision.as_ref().unwrap(), number as usize);
    let point = Point::new((number % 13) as f64 - 6.0, (number % 7) as f64 - 3.0);
    let Some(option) = decision.options.get(number / 8 % decision.options.len().max(1)) else { return Choice::Auto };
    match number % 8 {
        0 => Choice::move_to(point),
        1 => Choice::aimed(&option.ability, point),
        2 => Choice::charge(&option.ability),
        3 => Choice::Sneak,
        _ => Choice::ability(
            &option.ability,
            option.targets.iter().skip(number % 2).take(1).filter_map(|unit| unit.place()),
        ),
    }
}

#[test]
fn random_teams_end_their_fights_with_every_pool_in_range() {
    let engine = arena();
    let ids: Vec<String> =
        engine.list("character").unwrap().iter().map(|found| found["Id"].as_str().unwrap().into()).collect();
    let team = || prop::collection::vec(prop::sample::select(ids.clone()), 1..=4);
    let inputs = (team(), team(), any::<u32>(), any::<bool>(), prop::collection::vec(any::<u32>(), 0..60));
    let config = Config { cases: 40, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() };
    let check = |(attackers, defenders, seed, in_the_pit, wild): (Vec<String>, Vec<String>, u32, bool, Vec<u32>)| {
        let [attackers, defenders] =
            [&attackers, &defenders].map(|team| team.iter().map(String::as_str).collect::<Vec<_>>());
        let mut session = Session::new(seed.into());
        let mut game = engine.open(&mut session);
        game.start_fight(&played(&attackers, &defenders).rules(if in_the_pit { "blood_pit" } else { "arena" }))
            .unwrap();
        let mut wild = wild.into_iter();
        while let Some(view) = game.fight() {
            prop_assert!(view.round <= 200);
            for skillforge::PoolView { current: left, max: most, .. } in
                view.units.iter().flat_map(|unit| [unit.health, unit.mana, unit.energy])
            {
                prop_assert!((0.0..=most).contains(&left));
            }
            match wild.next() {
                Some(number) => _ = game.decide(&wild_choice(&view, number)),
                None => _ = game.decide(&Choice::Auto).unwrap(),
            }
        }
        let events = game.take_events();
        prop_assert!(support::problems(&events).is_empty(), "{:#?}", support::problems(&events));
        let fallen =
            events.iter().filter_map(|event| if let Event::Died { unit, .. } = event { unit.place() } else { None });
        let mut seen = std::collections::HashSet::new();
        prop_assert!(fallen.into_iter().all(|place| seen.insert(place)), "a unit dies once");
        Ok(())
    };
    TestRunner::new(config).run(&inputs, check).unwrap();
}

#[test]
fn the_tour_can_be_won_by_each_road() {
    let folder = Folder::with(&[]);
    for choices in ["1,1,1,1", "2,2,2,1", "3,1,2,2"] {
        let is_won = |seed: u32| {
            let output = folder.run(&format!("run arena --seed {seed} --choose {choices}"));
            assert_eq!(output.status, Some(0), "{}", output.stderr);
            output.stdout.contains("Champions of the Pit")
        };
        assert!((1..=8).any(is_won), "{choices}");
    }
}

#[test]
fn its_own_scenarios_pass() {
    let output = Folder::with(&[]).command("test arena").current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let output = support::Output::from(output);
    assert!(output.status == Some(0) && output.stdout.contains("effects"), "{}{}", output.stdout, output.stderr);
}
