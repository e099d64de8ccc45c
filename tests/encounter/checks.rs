//! What loading says of a faulty ability.

use serde_json::{Value, json};
use skillforge::Severity;

use crate::support;

/// The one diagnostic for an ability with these keys, which stand on line 2.
fn diagnostic(keys: Value) -> Option<(Severity, String)> {
    let keys = keys.to_string();
    let file = format!("{{ \"Kind\": \"ability\", \"Id\": \"it\",\n{}", &keys[1..]);
    let found = support::builder(&[("it.json", &file)]).load().diagnostics();
    assert!(found.len() <= 1 && found.iter().all(|found| found.line() == Some(2)), "{found:#?}");
    found.first().map(|found| (found.severity(), format!("{} | {}", found.message(), found.hint().unwrap())))
}

#[track_caller]
fn assert_says(keys: Value, severity: Severity, words: &str) {
    let found = diagnostic(keys).expect("a diagnostic");
    assert!(found.0 == severity && found.1.contains(words), "{found:?}");
}

#[test]
fn impossible_abilities_are_refused() {
    assert_says(
        json!({"RollsToHit": true, "AttackRolls": 2, "AutomaticHits": 3}),
        Severity::Error,
        "`AutomaticHits` (3) is more than",
    );
    assert_says(json!({"MinRange": 5, "MaxRange": 4}), Severity::Error, "`MinRange` (5) is beyond");
    assert_says(json!({"MinRange": 5, "RangeType": "melee"}), Severity::Error, "beyond the melee reach of 2");
    assert_says(json!({"Effects": [{"Category": "stat_buff", "Amount": 1}]}), Severity::Error, "needs a `Stat`");
    assert_eq!(
        diagnostic(json!({"RollsToHit": true, "AttackRolls": 2, "AutomaticHits": 2, "MinRange": 4, "MaxRange": 4})),
        None
    );
}

#[test]
fn doubtful_abilities_are_warned_of() {
    assert_says(json!({"Damage": "1d6"}), Severity::Warning, "this damage has no type");
    assert_says(json!({"Damage": "1d6", "DamageType": "magicl"}), Severity::Warning, "`magical`");
    assert_says(json!({"Effects": [{"Category": "damage_over_time"}]}), Severity::Warning, "the ability has none");
    let negated = json!({"Effects": [{"Category": "stat_debuff", "Stat": "DR", "Amount": "-1d4"}]});
    assert_says(negated, Severity::Warning, "leave out the minus sign");
    let swing = json!({"IgnoresDR": true, "Affects": [{"type": "melee", "damage": 1}]});
    assert_says(swing, Severity::Warning, "`IgnoresDR` is for the ability's own `Damage`");
    assert_eq!(diagnostic(json!({"RollsToHit": true, "FumblePercent": 5, "OnFumble": "miss"})), None);
}

#[test]
fn an_affect_is_checked_against_its_params() {
    let affect = |affect: Value| json!({"Affects": [affect]});
    assert_says(affect(json!({"type": "lazer", "damage": 1})), Severity::Warning, "`laser`");
    assert_says(affect(json!({"type": "laser"})), Severity::Error, "needs the setting `damage`");
    assert_says(affect(json!({"type": "laser", "damage": 1, "widht": 2})), Severity::Warning, "`width`");
    assert_says(affect(json!({"type": "laser", "damage": 1, "width": -2})), Severity::Error, "-2");
    assert_says(affect(json!({"type": "laser", "damage": 1, "team": "ally"})), Severity::Error, "`either`");
    assert_says(affect(json!({"type": "laser", "damage": 1, "damage_type": "magicl"})), Severity::Warning, "`magical`");
    assert_says(affect(json!({"type": "heal", "damage": 1, "amount": 2})), Severity::Error, "given twice");
    assert_says(affect(json!({"type": "summon", "character": "nobody"})), Severity::Warning, "`nobody`");
    assert_eq!(diagnostic(affect(json!({"Type": "heal", "Amount": "1d4", "CooldownInMs": 5}))), None);
}

#[test]
fn turns_for_a_triggered_buff_and_a_percentage_for_a_share_are_pointed_out() {
    let content = json!([
        {"Kind": "buff", "Id": "riposte", "ActivationTriggers": ["damaged"]},
        {"Kind": "ability", "Id": "it", "Effects": [{"Behavior": "riposte", "Turns": 1}]},
        {"Kind": "ruleset", "Id": "harsh", "DamageOnSave": 50},
    ]);
    let found = format!("{:?}", support::builder(&[("it.json", &content.to_string())]).load().diagnostics());
    assert!(found.contains("`Turns` does nothing") && found.contains("`DamageOnSave` takes a share"), "{found}");
}
