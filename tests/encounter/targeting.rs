//! Whom an ability may reach, what it costs, and areas.

use serde_json::{Value, json};
use skillforge::{Choice, Point, Session};

use crate::bout::*;
use crate::support;

fn offered(keys: Value) -> Vec<String> {
    let mut bout = Bout::of_ability(keys).turns([unit("me", &["it"]), unit("ally", &[])], [unit("foe", &[])]);
    bout.decision().options.iter().flat_map(|option| &option.targets).map(|target| target.id.to_string()).collect()
}

#[test]
fn who_and_which_team() {
    let by = |targets: &str, team: &str| offered(json!({"Targets": targets, "Team": team})).join(" ");
    assert_eq!(by("others", "either"), "ally foe");
    assert_eq!(by("others", "enemy"), "foe");
    assert_eq!(by("others", "ally"), "ally");
    assert_eq!(by("self_or_others", "either"), "me ally foe");
    assert_eq!(by("self_or_others", "ally"), "me ally");
    assert_eq!(by("self", "either"), "me");
    assert_eq!(offered(json!({"Healing": 1})), ["me", "ally"]);
    assert_eq!(offered(json!({"Damage": 1, "DamageType": "physical"})), ["foe"]);
}

#[test]
fn a_weapon_may_take_everyone_in_range() {
    let after = |targets: &str| {
        let bout = Bout::of_ability(json!({"Targets": targets, "MaxRange": 5, "Damage": 10, "DamageType": "physical"}));
        let mut bout = bout.turns(
            [unit("me", &["it"]).at(0.0, 0.0), dummy().at(1.0, 0.0)],
            [dummy().at(5.0, 0.0), dummy().at(6.0, 0.0)],
        );
        bout.uses("it", &[]);
        bout.healths()
    };
    assert_eq!(after("every_opponent_in_range"), [100.0, 100.0, 90.0, 100.0]);
    assert_eq!(after("everyone_in_range"), [100.0, 90.0, 90.0, 100.0]);
    assert_eq!(after("you_and_your_allies"), [90.0, 90.0, 100.0, 100.0]);
}

#[test]
fn a_refused_choice_says_why_and_costs_nothing() {
    let keys =
        json!({"Damage": 10, "DamageType": "ranged", "TargetCount": 2, "MinRange": 2, "MaxRange": 6, "ManaCost": 3});
    let foes = [1.0, 2.0, 6.0, 4.0, 6.5].map(|x| dummy().at(x, 0.0));
    let mut bout = Bout::of_ability(keys).turns([unit("me", &["it"]).stat("Mana", 3.0).at(0.0, 0.0)], foes);
    let (before, d) = (bout.session.save_to_string(), skillforge::Place::defender);
    let cases: [(&[_], _); 7] = [
        (&[D1], "range"),
        (&[d(5)], "range"),
        (&[A1], "target"),
        (&[D2, D2], "target"),
        (&[D2, D3, d(4)], "target"),
        (&[d(9)], "target"),
        (&[], "target"),
    ];
    for (targets, code) in cases {
        assert_eq!(bout.attempt("it", targets).unwrap_err(), code, "{targets:?}");
    }
    assert_eq!(bout.decide(Choice::move_to(Point::new(5.1, 0.0))).unwrap_err(), "movement");
    assert_eq!(bout.session.save_to_string(), before);
    bout.uses("it", &[D2, D3]);
    assert_eq!(bout.healths(), [100.0, 100.0, 90.0, 90.0, 100.0, 100.0]);
}

#[test]
fn melee_needs_a_walk_but_without_positions_everyone_is_in_range() {
    let sword = || Bout::of_ability(json!({"Damage": 10, "DamageType": "physical", "RangeType": "melee"}));
    let mut placed = sword().turns([unit("me", &["it"]).at(0.0, 0.0)], [dummy().at(7.0, 0.0)]);
    assert_eq!(placed.decision().options[0].refusal.as_deref(), Some("no target is in range"));
    placed.walks(3.0, 0.0);
    assert_eq!(placed.decision().movement, 2.0);
    placed.walks(5.0, 0.0);
    assert_eq!(amounts(&placed.uses("it", &[D1]), "damaged"), [10.0]);
    assert_eq!(amounts(&sword().against(dummy()).uses("it", &[D1]), "damaged"), [10.0]);
}

#[test]
fn costs_are_paid_from_each_pool_but_never_the_last_health() {
    let user =
        |health, mana, energy| unit("me", &["it"]).stat("Health", health).stat("Mana", mana).stat("Energy", energy);
    let costly = |user| {
        Bout::of_ability(json!({"HpCost": 5, "ManaCost": 4, "EnergyCost": 3, "ApShown": 9})).turns([user], [dummy()])
    };
    let mut bout = costly(user(10.0, 10.0, 10.0));
    assert_eq!(bout.decision().options[0].ap_shown, Some(9.0));
    bout.uses("it", &[]);
    let me = bout.unit(A1);
    assert_eq!([me.health.current, me.mana.current, me.energy.current], [5.0, 6.0, 7.0]);
    for poor in [user(5.0, 4.0, 3.0), user(6.0, 3.0, 3.0), user(6.0, 4.0, 2.0)] {
        assert_eq!(costly(poor).attempt("it", &[]).unwrap_err(), "cost");
    }
}

#[test]
fn energy_returns_by_the_ruleset() {
    let next_turn = |mut rules: Value| {
        rules["Id"] = "default".into();
        let bout = Bout::of(json!({"ability": [{"Id": "it", "EnergyCost": 4}], "ruleset": [rules]}));
        let mut bout = bout.turns([unit("me", &["it"]).stat("Energy", 5.0)], [dummy()]);
        bout.uses("it", &[]);
        bout.passes(1);
        bout.unit(A1).energy.current
    };
    assert_eq!(
        [json!({}), json!({"EnergyPerTurn": 2}), json!({"EnergyAsActionPoints": true})].map(next_turn),
        [1.0, 3.0, 5.0]
    );
}

#[test]
fn cooldowns_count_turns_or_the_clock() {
    let rounds_used = |key: &str, value: u32| {
        let mut bout = Bout::of_ability(json!({key: value})).against(dummy());
        let used = |_: &u32| {
            let used = bout.attempt("it", &[]).inspect_err(|code| assert_eq!(code, "cooldown")).is_ok();
            bout.passes(if used { 1 } else { 2 });
            used
        };
        (1..=5).filter(used).collect::<Vec<_>>()
    };
    assert_eq!(rounds_used("CooldownTurns", 0), [1, 2, 3, 4, 5]);
    assert_eq!(rounds_used("CooldownTurns", 2), [1, 4]);
    assert_eq!(rounds_used("CooldownMs", 1500), [1, 3, 5]);
}

#[test]
fn only_an_ability_that_ends_the_turn_does() {
    for (ends, next) in [(true, D1), (false, A1)] {
        let mut bout = Bout::of_ability(json!({"EndsTurn": ends})).against(dummy());
        bout.uses("it", &[]);
        assert_eq!(bout.decision().unit.place(), Some(next));
    }
}

#[test]
fn what_is_not_usable_in_combat_works_only_outside() {
    let content = json!({"ability": [{"Id": "it", "UsableInCombat": false, "Healing": 5}], "character": [{"Id": "me", "Health": 9}]});
    let mut bout = Bout::of(content.clone()).against(dummy());
    assert!(bout.decision().options.is_empty());
    assert_eq!(bout.attempt("it", &[]).unwrap_err(), "not_in_combat");
    support::play(
        mods(&content, &[]),
        "entity.damage who=me amount=7\nability.use who=me ability=it\nexpect \"health(me) == 7\"",
    );
}

/// Which of a row of foes an area of 3 m, aimed at (4, 0) from the origin, hits.
fn caught(shape: &str) -> Vec<bool> {
    let keys = json!({"Damage": 1, "DamageType": "magical", "Radius": 3, "Shape": shape});
    let foes = [(2.0, 0.4), (2.0, 1.9), (6.9, 0.0), (6.9, 2.9), (-1.0, 0.0)].map(|(x, y)| dummy().at(x, y));
    let mut bout = Bout::of_ability(keys).turns([unit("me", &["it"]).at(0.0, 0.0)], foes);
    bout.aims("it", 4.0, 0.0);
    bout.healths()[1..].iter().map(|health| *health < 100.0).collect()
}

#[test]
fn area_shapes() {
    assert_eq!(caught("circle"), [true, true, true, false, false]);
    assert_eq!(caught("square"), [true, true, true, true, false]);
    assert_eq!(caught("cone"), [true, true, false, false, false]);
    assert_eq!(caught("line"), [true, false, false, false, false]);
}

#[test]
fn a_lasting_area_is_thrown_within_range_and_hits_whom_it_says_for_its_rounds() {
    let keys = json!({"Damage": 5, "DamageType": "magical", "Radius": 1, "MaxThrowRange": 6, "LastsRounds": 2, "LastingHits": "either"});
    // The caster acts last, which must not shorten the area's life.
    let mut bout =
        Bout::of_ability(keys).turns([dummy().at(6.0, 0.0)], [dummy().at(6.0, 3.0), unit("me", &["it"]).at(0.0, 0.0)]);
    bout.passes(2);
    assert_eq!(bout.decide(Choice::aimed("it", Point::new(6.1, 0.0))).unwrap_err(), "range");
    bout.aims("it", 6.0, 0.0);
    assert_eq!(bout.healths(), [90.0, 100.0, 100.0], "once as it lands, and once as the turn starts");
    bout.passes(1);
    bout.walks(6.0, -2.0);
    assert_eq!(bout.healths()[1], 95.0, "an ally that walks through");
    bout.passes(12);
    assert_eq!((bout.healths(), bout.view().areas.len()), (vec![85.0, 95.0, 100.0], 0));
}

#[test]
fn an_area_around_the_user_spares_it_also_outside_a_battle() {
    let content = json!({
        "ability": [{"Id": "nova", "Targets": "self", "Radius": 3, "Damage": 4, "DamageType": "magical"}],
        "character": [{"Id": "me", "Health": 9}, {"Id": "foe", "Health": 9}],
    });
    support::play(
        mods(&content, &[]),
        "ability.use who=me ability=nova target=foe\nexpect \"health(me) == 9 && health(foe) == 5\"",
    );
}

#[test]
fn abilities_come_from_every_kind_of_giver() {
    let ids = ["all", "novice", "master", "born", "rank1", "rank3", "wielded", "granted", "own", "nobodys"];
    let hero = |id: &str, level: u32, rank: u32| {
        json!({"Id": id, "Level": level, "Class": "c", "Race": "r",
        "Perks": [{"Id": "p", "Rank": rank}], "Equipment": ["i"], "Skills": ["s"], "Actions": ["own"], "Health": 1})
    };
    let content = json!({
        "ability": ids.map(|id| json!({"Id": id})),
        "ruleset": [{"Id": "default", "Abilities": ["all"]}],
        "class": [{"Id": "c", "Abilities": ["novice", {"Ability": "master", "Level": 5}]}],
        "race": [{"Id": "r", "Abilities": ["born"]}],
        "perk": [{"Id": "p", "Abilities": ["rank1", {"Ability": "rank3", "Rank": 3}]}],
        "item": [{"Id": "i", "Abilities": ["wielded"]}],
        "skill": [{"Id": "s", "GrantsAction": "granted"}],
        "character": [hero("young", 4, 2), hero("old", 5, 3)],
    });
    let bout = Bout::of(content);
    let has = |who: &str| bout.engine.open(&mut Session::new(0)).abilities(who).unwrap().join(" ");
    assert_eq!(has("young"), "own novice born rank1 wielded granted all");
    assert_eq!(has("old"), "own novice master born rank1 rank3 wielded granted all");
    let used_by = support::json(&bout.engine.show("ability", "rank3").unwrap())["used_by"].to_string();
    assert!(used_by.contains("\"perk\"") && used_by.contains("\"old\"") && !used_by.contains("\"young\""), "{used_by}");
    assert_eq!(bout.turns(["young".into()], [dummy()]).attempt("master", &[]).unwrap_err(), "not_owned");
}

#[test]
fn a_host_is_told_how_wide_to_draw_a_lasting_area() {
    let spread = |shape: &str| {
        let keys = json!({"Damage": 5, "DamageType": "magical", "Radius": 2, "Shape": shape, "LastsRounds": 2});
        let mut bout = Bout::of_ability(keys).turns([unit("me", &["it"]).at(0.0, 0.0)], [dummy().at(6.0, 0.0)]);
        bout.aims("it", 1.0, 0.0);
        bout.view().areas[0].spread
    };
    assert_eq!(["cone", "line", "circle"].map(spread), [Some(90.0), Some(1.0), None]);
}
