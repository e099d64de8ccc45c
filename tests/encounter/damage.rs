//! How a hit and a heal become their numbers.

use serde_json::{Value, json};
use skillforge::Fighter;

use crate::bout::*;

fn with_stats(fighter: Fighter, stats: &[(&str, f64)]) -> Fighter {
    stats.iter().fold(fighter, |fighter, (code, value)| fighter.stat(code, *value))
}

/// What a hit of 50 with these keys deals to a target with these stats, under these rules.
fn dealt(keys: Value, stats: &[(&str, f64)], mut rules: Value) -> f64 {
    let mut ability = json!({"Id": "it", "Damage": 50, "DamageType": "physical"});
    ability.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    rules["Id"] = "default".into();
    let mut bout = Bout::of(json!({"ability": [ability], "ruleset": [rules]})).against(with_stats(dummy(), stats));
    amounts(&bout.uses("it", &[D1]), "damaged")[0]
}

const WORKED: [(&str, f64); 4] = [("DR", 5.0), ("PDRF", 5.0), ("DRP", 25.0), ("PDRP", 50.0)];

#[test]
fn the_worked_hit_is_15_and_shows_its_steps() {
    let mut bout =
        Bout::of_ability(json!({"Damage": 50, "DamageType": "physical"})).against(with_stats(dummy(), &WORKED));
    let steps = &each(&bout.uses("it", &[D1]), "damaged", "steps")[0];
    let expected = [("50", 50.0), ("DR 5", 45.0), ("PDRF 5", 40.0), ("DRP 25", 30.0), ("PDRP 50", 15.0)];
    assert_eq!(*steps, Value::Array(expected.map(|(label, value)| json!({"label": label, "value": value})).into()));
    assert_eq!(bout.healths(), [100.0, 85.0]);
}

#[test]
fn each_type_meets_its_own_stats() {
    let stats = [("PDRF", 1.0), ("MDRF", 10.0), ("MDRP", 50.0), ("RDRF", 20.0), ("RDRP", 10.0), ("Oil", 7.0)];
    let of_type =
        |name: &str| dealt(json!({"DamageType": name}), &stats, json!({"DamageTypes": {"fire": {"Flat": "Oil"}}}));
    assert_eq!(["physical", "magical", "ranged", "fire"].map(of_type), [49.0, 20.0, 27.0, 43.0]);
}

#[test]
fn no_type_skips_reduction_and_armour_and_ignoring_dr_skips_only_reduction() {
    let stats = [&WORKED[..], &[("Armour", 4.0)]].concat();
    assert_eq!(dealt(json!({"DamageType": "none"}), &stats, json!({})), 50.0);
    assert_eq!(dealt(json!({"IgnoresDR": true}), &stats, json!({})), 46.0);
    assert_eq!(dealt(json!({}), &stats, json!({})), 11.0);
}

#[test]
fn a_hit_is_rounded_once_never_below_zero_and_raised_to_the_minimum() {
    // 50 × 0.99 × 0.99 is 49.005; rounding each step would give 48.
    assert_eq!(dealt(json!({}), &[("DRP", 1.0), ("PDRP", 1.0)], json!({})), 49.0);
    assert_eq!(dealt(json!({}), &[("DR", 80.0), ("DRP", 150.0)], json!({})), 0.0);
    assert_eq!(dealt(json!({}), &[("DR", 80.0)], json!({"MinimumDamage": 2})), 2.0);
}

#[test]
fn armour_modes() {
    let stats = [("Armour", 9.0), ("Ward", 3.0)];
    let rules = || json!({"ArmourModes": {"blunt": {"Share": 2}}});
    let in_mode = |mode: &str| dealt(json!({"ArmourPenetration": mode}), &stats, rules());
    assert_eq!(
        ["normal", "pierce", "rend", "true", "arcane", "blunt"].map(in_mode),
        [41.0, 45.0, 41.0, 50.0, 47.0, 32.0]
    );
    assert_eq!(dealt(json!({}), &stats, json!({"Armour": false})), 50.0);
}

#[test]
fn rend_strips_a_point_for_the_fight() {
    let ability = json!({"Damage": 10, "DamageType": "physical", "ArmourPenetration": "rend", "AttackRolls": 4});
    let mut bout = Bout::of_ability(ability).against(dummy().stat("Armour", 2.0));
    assert_eq!(amounts(&bout.uses("it", &[D1]), "damaged"), [8.0, 9.0, 10.0, 10.0]);
    bout.passes(1);
    assert_eq!(amounts(&bout.uses("it", &[D1]), "damaged"), [10.0; 4]);
}

/// Health lost and barrier left after a hit of 20 against DRP 50 and a barrier of 8.
fn against_barrier(key: &str, barrier_takes_raw: bool) -> (f64, f64) {
    let content = json!({
        "ability": [{"Id": "it", "Damage": 20, "DamageType": "physical", key: true}],
        "buff": [{"Id": "wall", "Barrier": 8, "BarrierTakesRawHit": barrier_takes_raw}],
        "character": [{"Id": "walled", "Health": 100, "DRP": 50, "Buffs": ["wall"]}],
    });
    let mut bout = Bout::of(content).against("walled".into());
    (amounts(&bout.uses("it", &[D1]), "damaged")[0], bout.unit(D1).barrier)
}

#[test]
fn a_barrier_takes_what_is_left_unless_it_takes_the_raw_hit_or_is_ignored() {
    assert_eq!(against_barrier("EndsTurn", false), (2.0, 0.0));
    assert_eq!(against_barrier("EndsTurn", true), (6.0, 0.0));
    assert_eq!(against_barrier("IgnoresBarrierDR", false), (6.0, 0.0));
    assert_eq!(against_barrier("IgnoresBarriers", false), (10.0, 8.0));
}

#[test]
fn a_new_barrier_replaces_only_a_smaller_remainder() {
    let ward = |id: &str| json!({"Id": id, "EndsTurn": false, "Effects": [{"Behavior": id}]});
    let content = json!({
        "buff": [{"Id": "big", "Barrier": 20}, {"Id": "small", "Barrier": 10}],
        "ability": [ward("big"), ward("small"), {"Id": "hit", "Damage": 15, "DamageType": "physical", "EndsTurn": false}],
    });
    let mut bout = Bout::of(content).turns([unit("user", &["big", "small", "hit"])], [dummy()]);
    let left = ["big", "small", "hit", "small"].map(|ability| (bout.uses(ability, &[D1]), bout.unit(D1).barrier).1);
    assert_eq!(left, [20.0, 20.0, 5.0, 10.0]);
    assert_eq!(bout.buffs(D1), ["Small 1"]);
}

/// What a heal of 100 gives a patient who has lost `lost`.
fn healed(lost: f64, healer_level: f64, stats: &[(&str, f64)]) -> f64 {
    let content = json!({"ability": [
        {"Id": "cut", "Damage": lost, "DamageType": "physical", "Team": "ally", "EndsTurn": false},
        {"Id": "mend", "Healing": 100},
    ]});
    let healer = unit("healer", &["cut", "mend"]).stat("Level", healer_level);
    let patient = with_stats(dummy().stat("Health", 500.0).stat("Level", 20.0), stats);
    let mut bout = Bout::of(content).turns([healer, patient], [dummy()]);
    bout.uses("cut", &[A2]);
    amounts(&bout.uses("mend", &[A2]), "healed")[0]
}

#[test]
fn the_worked_heal_is_48() {
    assert_eq!(healed(300.0, 16.0, &[("HR", 10.0), ("HRP", 50.0), ("HB", 5.0), ("HBP", 20.0)]), 48.0);
}

#[test]
fn levels_cost_at_most_half_and_healing_stops_at_the_maximum() {
    assert_eq!([1.0, 19.0, 30.0].map(|level| healed(300.0, level, &[])), [50.0, 95.0, 100.0]);
    assert_eq!(healed(30.0, 20.0, &[]), 30.0);
}

#[test]
fn healing_by_the_damage_dealt_counts_what_got_through() {
    let ability = json!({"Damage": 20, "DamageType": "physical", "HpCost": 50, "HealsByDamage": true});
    let mut bout = Bout::of_ability(ability).against(dummy().stat("DR", 5.0));
    bout.uses("it", &[D1]);
    assert_eq!(bout.healths(), [65.0, 85.0]);
}

#[test]
fn thorns_go_through_the_attackers_reduction_and_are_not_sent_back() {
    let thorny = |id: &str, reduction: u32| json!({"Id": id, "Health": 100, "DR": reduction, "Buffs": ["thorns"], "Abilities": ["it"]});
    let content = json!({
        "ability": [{"Id": "it", "Damage": 40, "DamageType": "physical"}],
        "character": [thorny("left", 2), thorny("right", 0)],
    });
    let mut bout = Bout::of(content).turns(["left".into()], ["right".into()]);
    // 30% of 40, less DR 2.
    assert_eq!(amounts(&bout.uses("it", &[D1]), "damaged"), [40.0, 10.0]);
}
