//! Rolling to hit, saves, crits, fumbles, weapons and reactions.

use serde_json::{Value, json};
use skillforge::{Choice, Fighter, Matchup, Session};

use crate::bout::*;
use crate::support;

/// A free attack of d20 against 10, for 10 damage, with these keys and rules.
fn attack(keys: Value, mut rules: Value) -> Bout {
    let mut ability =
        json!({"Id": "it", "RollsToHit": true, "Damage": 10, "DamageType": "physical", "EndsTurn": false});
    ability.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    rules["Id"] = "default".into();
    Bout::of(json!({"ability": [ability], "ruleset": [rules]}))
}

fn result(bout: &mut Bout, faces: &[u32]) -> (Vec<Value>, Vec<f64>) {
    let events = bout.dice(20, faces).uses("it", &[D1]);
    (each(&events, "attack_rolled", "result"), amounts(&events, "damaged"))
}

#[test]
fn an_attack_must_beat_the_defence_unless_ties_hit() {
    let formulas = || json!({"Attack": "[1d20]+STR", "Defence": "10+AGI"});
    let teams =
        |bout: Bout| bout.turns([unit("user", &["it"]).stat("STR", 2.0).stat("AGI", 50.0)], [dummy().stat("AGI", 4.0)]);
    let mut strict = teams(attack(formulas(), json!({})));
    assert_eq!(result(&mut strict, &[12]), (vec![json!("miss")], vec![]));
    assert_eq!(result(&mut strict, &[13]), (vec![json!("hit")], vec![10.0]));
    assert_eq!(result(&mut teams(attack(formulas(), json!({"TiesHit": true}))), &[12]).1, [10.0]);
}

#[test]
fn each_hit_deals_the_damage_and_automatic_hits_need_no_roll() {
    let mut bout = attack(json!({"AttackRolls": 4, "AutomaticHits": 2}), json!({})).against(dummy());
    assert_eq!(result(&mut bout, &[3, 15]), (vec![json!("miss"), json!("hit")], vec![10.0; 3]));
}

#[test]
fn a_save_halves_its_hit_and_stops_effects() {
    let keys =
        || json!({"SavingThrow": "CON", "Defence": 0, "Effects": [{"Behavior": "rooted"}], "Statuses": ["maimed"]});
    let mut bout = attack(keys(), json!({})).against(dummy().stat("CON", 3.0));
    assert_eq!(result(&mut bout, &[12, 9]), (vec![json!("saved")], vec![5.0]));
    assert!(bout.buffs(D1).is_empty());
    assert_eq!(result(&mut bout, &[12, 8]).1, [10.0]);
    assert_eq!(bout.buffs(D1), ["Rooted 1", "Maimed 1"]);

    let mut switched_off = attack(keys(), json!({"SavingThrows": false})).against(dummy().stat("CON", 30.0));
    assert_eq!(result(&mut switched_off, &[2]).1, [10.0]);
    let mut twice = attack(json!({"SavingThrow": "CON", "AttackRolls": 2}), json!({})).against(dummy());
    assert_eq!(result(&mut twice, &[5, 15, 15, 5]).1, [5.0, 10.0]);
}

#[test]
fn crits_and_fumbles_go_by_the_dice_alone() {
    let keys =
        json!({"Attack": "[1d20]+100", "CritPercent": 10, "FumblePercent": 10, "CritDamage": 25, "OnFumble": "rooted"});
    let mut bout = attack(keys, json!({})).against(dummy());
    assert_eq!(result(&mut bout, &[18]), (vec![json!("hit")], vec![10.0]));
    assert_eq!(result(&mut bout, &[19]), (vec![json!("crit")], vec![25.0]));
    assert_eq!(result(&mut bout, &[3]).1, [10.0]);
    assert!(bout.buffs(A1).is_empty());
    assert_eq!(result(&mut bout, &[2]), (vec![json!("fumble")], vec![]));
    assert_eq!(bout.buffs(A1), ["Rooted 1"]);
}

#[test]
fn a_crit_effect_serves_the_user_for_that_hit_or_harms_the_target() {
    let mut doubled =
        attack(json!({"CritPercent": 5, "OnCrit": "double_damage", "AttackRolls": 2}), json!({})).against(dummy());
    assert_eq!(result(&mut doubled, &[20, 19]).1, [20.0, 10.0]);
    let mut rooting = attack(json!({"CritPercent": 5, "OnCrit": "rooted"}), json!({})).against(dummy());
    result(&mut rooting, &[20]);
    assert_eq!(rooting.buffs(D1), ["Rooted 1"]);
}

/// The shares of hits, crits included, and of crits, over 40 seeds of 100 attacks.
fn rates(keys: Value) -> (f64, f64) {
    let mut ability =
        json!({"Id": "it", "RollsToHit": true, "AttackRolls": 100, "Damage": 1, "DamageType": "physical"});
    ability.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    let engine = support::clean(
        mods(&json!({"ability": [ability], "ruleset": [{"Id": "default", "MaxRounds": 1}]}), &[]).load(),
    );
    let matchup = Matchup::new([unit("user", &["it"])], [dummy().stat("Health", 1000.0)]);
    let battle = |seed| engine.open(&mut Session::new(0)).battle(&matchup.clone().seed(seed)).unwrap().events;
    let events: Vec<Value> = (0..40).flat_map(battle).map(|event| support::json(&event)).collect();
    let results = each(&events, "attack_rolled", "result");
    assert_eq!(results.len(), 4000);
    let share = |name: &str| results.iter().filter(|result| **result == name).count() as f64 / 4000.0;
    (share("hit") + share("crit"), share("crit"))
}

#[test]
fn hit_and_crit_rates_match_those_on_paper() {
    let cases = [
        // 10 to 20 beat 12 with +3, and 19 and 20 are the top tenth.
        (json!({"Attack": "[1d20]+3", "Defence": 12, "CritPercent": 10}), 11.0 / 20.0, 2.0 / 20.0),
        // Of 400 pairs 20 tie, and half of the rest win.
        (json!({"Attack": "1d20", "Defence": "1d20"}), 190.0 / 400.0, 0.0),
        (json!({"Attack": "[1d20:advantage]", "Defence": 10, "CritPercent": 5}), 0.75, 39.0 / 400.0),
        // 3d6 shows 16 totals. The top quarter, 15 to 18, comes up in 20 of 216 throws.
        (json!({"Attack": "3d6", "Defence": 10, "CritPercent": 25}), 0.5, 20.0 / 216.0),
    ];
    for (keys, hits, crits) in cases {
        let measured = rates(keys.clone());
        for (measured, expected) in [(measured.0, hits), (measured.1, crits)] {
            let four_errors = 4.0 * f64::sqrt(expected * (1.0 - expected) / 4000.0);
            assert!((measured - expected).abs() <= four_errors, "{keys}: {measured}, not {expected}");
        }
    }
}

/// The attack, the defence and the damage of a roll of 15 at a target with Cover 2, so many metres away.
fn shot(keys: Value, rules: Value, metres: f64) -> Result<[f64; 3], String> {
    let mut bout =
        attack(keys, rules).turns([unit("user", &["it"]).at(0.0, 0.0)], [dummy().stat("Cover", 2.0).at(metres, 0.0)]);
    let events = bout.dice(20, &[15]).attempt("it", &[D1])?;
    let rolled = |field| each(&events, "attack_rolled", field)[0].as_f64().unwrap();
    Ok([rolled("attack"), rolled("defence"), amounts(&events, "damaged").iter().sum()])
}

#[test]
fn cover_counts_against_ranged_attacks_only() {
    let defence = |kind: &str, metres| shot(json!({"RangeType": kind}), json!({}), metres).unwrap()[1];
    assert_eq!(
        [defence("melee", 1.0), defence("ranged", 1.0), defence("both", 1.0), defence("both", 5.0)],
        [10.0, 12.0, 10.0, 12.0]
    );
}

#[test]
fn range_bands_modify_and_limit_an_attack() {
    let bow = || json!({"RangeBands": {"short": 2, "medium": -1}});
    assert_eq!([8.0, 20.0].map(|metres| shot(bow(), json!({}), metres).unwrap()[0]), [17.0, 14.0]);
    assert_eq!([1.0, 30.0].map(|metres| shot(bow(), json!({}), metres).unwrap_err()), ["range", "range"]);
    assert_eq!(shot(bow(), json!({"RangeBands": false}), 30.0).unwrap()[0], 15.0);
}

#[test]
fn quirks_go_by_the_range_type() {
    let quirks = json!({
        "heavy": {"RangeType": "melee", "Attack": -2, "Damage": 3},
        "arcing": {"RangeType": "ranged", "IgnoresCover": true},
        "keen": {"CritPercent": 30},
    });
    let weapon = || json!({"Quirks": ["heavy", "arcing"]});
    assert_eq!(shot(weapon(), json!({"Quirks": quirks}), 1.0), Ok([13.0, 10.0, 13.0]));
    assert_eq!(shot(weapon(), json!({"Quirks": quirks}), 9.0), Ok([15.0, 10.0, 10.0]));
    assert_eq!(shot(weapon(), json!({"Quirks": quirks, "WeaponQuirks": false}), 9.0), Ok([15.0, 12.0, 10.0]));
    assert_eq!(shot(json!({"Quirks": ["keen"], "CritDamage": 40}), json!({"Quirks": quirks}), 1.0).unwrap()[2], 40.0);
}

#[test]
fn a_charge_takes_a_turn_and_serves_one_use() {
    let charge = || Choice::charge("it");
    let mut needed =
        Bout::of_ability(json!({"Damage": 10, "DamageType": "ranged", "NeedsCharge": true})).against(dummy());
    for _ in 0..2 {
        assert_eq!(needed.attempt("it", &[D1]).unwrap_err(), "charge");
        needed.decide(charge()).unwrap();
        needed.passes(1);
        assert_eq!(amounts(&needed.uses("it", &[D1]), "damaged"), [10.0]);
        needed.passes(1);
    }
    let keys = json!({"Damage": 10, "ChargedDamage": 35, "DamageType": "ranged", "CooldownTurns": 1});
    let mut optional = Bout::of_ability(keys).against(dummy());
    optional.uses("it", &[D1]);
    optional.passes(1);
    assert_eq!(optional.decide(charge()).unwrap_err(), "cooldown");
    optional.passes(2);
    optional.decide(charge()).unwrap();
    optional.passes(1);
    optional.uses("it", &[D1]);
    assert_eq!(optional.healths(), [100.0, 55.0]);
}

#[test]
fn a_sneaking_unit_is_hidden_and_strikes_at_an_advantage_but_leaves_no_effects() {
    let keys =
        json!({"Effects": [{"Behavior": "rooted"}], "Affects": [{"type": "effect_applicator", "effect": "bleed"}]});
    let mut bout = attack(keys, json!({})).turns([unit("thief", &["it"]), dummy()], [unit("guard", &["it"])]);
    bout.decide(Choice::Sneak).unwrap();
    bout.passes(1);
    assert_eq!(bout.attempt("it", &[A1]).unwrap_err(), "range");
    bout.passes(1);
    assert_eq!(result(&mut bout, &[2, 15]).1, [10.0]);
    assert!(bout.buffs(D1).is_empty() && !bout.unit(A1).sneaking);
    result(&mut bout, &[15]);
    assert_eq!(bout.buffs(D1), ["Rooted 1", "Bleed 1"]);
}

fn with_reactions<const D: usize>(defenders: [Fighter; D]) -> Bout {
    let content = json!({"ability": [
        {"Id": "slash", "Damage": 10, "DamageType": "physical", "CanBeBlocked": true, "Statuses": ["maimed"], "EndsTurn": false},
        {"Id": "zap", "Damage": 7, "DamageType": "magical", "EndsTurn": false},
        {"Id": "block", "Reaction": true, "BlocksAllDamage": true, "EnergyCost": 1},
        {"Id": "guard", "Reaction": true, "TakesHitInstead": true, "MaxRange": 3},
        {"Id": "counter", "Reaction": true, "Damage": 4, "DamageType": "physical"},
    ]});
    Bout::of(content).turns([unit("user", &["slash", "zap", "block"])], defenders)
}

#[test]
fn a_block_is_offered_against_what_can_be_blocked_once_a_round() {
    let mut bout = with_reactions([unit("shield", &["block"]).stat("Energy", 5.0)]);
    assert_eq!(bout.attempt("block", &[]).unwrap_err(), "reaction");
    assert_eq!(amounts(&bout.uses("zap", &[D1]), "damaged"), [7.0]);
    bout.uses("slash", &[D1]);
    let asked = bout.decision();
    assert_eq!((asked.unit.place(), asked.threat.unwrap().ability.as_str()), (Some(D1), "slash"));
    assert_eq!(bout.decide(Choice::Sneak).unwrap_err(), "reaction");
    assert_eq!(each(&bout.uses("block", &[]), "reacted", "blocked"), [true]);
    assert_eq!((bout.unit(D1).health.current, bout.unit(D1).energy.current, bout.buffs(D1).len()), (93.0, 4.0, 0));
    assert_eq!(amounts(&bout.uses("slash", &[D1]), "damaged"), [10.0]);
    bout.passes(2);
    bout.uses("slash", &[D1]);
    assert_eq!(amounts(&bout.passes(1), "damaged"), [10.0], "declined");
}

#[test]
fn a_nearby_ally_may_take_the_hit() {
    let guard = |y| unit("guard", &["guard"]).stat("DR", 3.0).at(0.0, y);
    let mut bout = with_reactions([dummy().at(0.0, 0.0), guard(9.0), guard(2.0)]);
    bout.uses("slash", &[D1]);
    assert_eq!(bout.decision().unit.place(), Some(D3));
    bout.uses("guard", &[]);
    assert_eq!(bout.healths(), [100.0, 100.0, 100.0, 93.0]);
    assert_eq!(bout.buffs(D3), ["Maimed 1"]);
}

#[test]
fn a_reaction_with_damage_answers_the_attacker() {
    let mut bout = with_reactions([unit("fencer", &["counter"])]);
    bout.uses("zap", &[D1]);
    bout.uses("counter", &[]);
    assert_eq!(bout.healths(), [96.0, 93.0]);
}
