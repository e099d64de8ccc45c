//! The expression language: its values, its dice, their distributions and its errors.

mod support;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use skillforge::{Diagnostic, Distribution, Engine, Game, Result, Roll, Session, Severity};
use support::{Folder, assert_near, builder};

fn as_hero<T>(stats: &[(&str, f64)], act: impl FnOnce(&Engine, &mut Game<'_>) -> T) -> T {
    static ENGINE: std::sync::LazyLock<Engine> = std::sync::LazyLock::new(|| Engine::builder().load());
    let mut session = Session::new(1);
    let mut game = ENGINE.open(&mut session);
    game.spawn("hero", "Player").unwrap();
    stats.iter().for_each(|(code, value)| game.set_stat("hero", code, *value).unwrap());
    act(&ENGINE, &mut game)
}

/// Rolls with the dice showing these faces out of six.
fn roll(text: &str, faces: &[u32]) -> Result<Roll> {
    as_hero(&[("STR", 15.0), ("Level", 3.0), ("MANY", 1e9)], |engine, game| {
        game.force_draws(&faces.iter().map(|face| (f64::from(*face) - 0.5) / 6.0).collect::<Vec<_>>());
        game.roll(&engine.formula(text)?, Some("hero"))
    })
}

fn distribution(text: &str, stats: &[(&str, f64)]) -> Result<Distribution> {
    as_hero(stats, |engine, game| game.distribution(&engine.formula(text)?, Some("hero")))
}

#[test]
fn operators_and_functions() {
    let cases = [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("2 ^ 3 ^ 2", 512.0),
        ("-2 ^ 2", -4.0),
        ("2 ^ -1", 0.5),
        ("-7 % 3", 2.0),
        ("10 - 3 - 2", 5.0),
        ("round(2.5) + round(-2.5)", 1.0),
        ("floor(-0.5) + ceil(0.1) + abs(-3) + sqrt(16)", 7.0),
        ("min(4, 2, 9) + max(1, 5)", 7.0),
        ("clamp(12, 0, 10)", 10.0),
        ("true + true + false", 2.0),
        ("not 1 == 2", 1.0),
        ("!1 == 2", 1.0),
        ("not 0 and 0 or 1", 1.0),
        ("0 && 1 / 0", 0.0),
        ("3 in [1, 2, 3]", 1.0),
        ("'b' not in ['a', \"c\"]", 1.0),
        ("STR > 10 ? 1 : STR > 5 ? 2 : 3", 1.0),
        ("self.STR + a.STR + lvl + level + str", 36.0),
        ("rand(4, 4) + chance(1) + chance(0)", 5.0),
        (".5e1", 5.0),
        ("3\u{A0}×\u{A0}2 − 1", 5.0),
    ];
    for (text, expected) in cases {
        assert_eq!(roll(text, &[]).map(|roll| roll.value).map_err(|error| error.to_string()), Ok(expected), "{text}");
    }
}

#[test]
fn a_roll_reports_each_die_the_bonus_and_the_stats() {
    let cases: [(&str, &[u32], f64, &[bool]); 8] = [
        ("d6", &[4], 4.0, &[true]),
        ("4d6kh3", &[1, 5, 3, 6], 14.0, &[false, true, true, true]),
        ("3D6kl1", &[4, 2, 3], 2.0, &[false, true, false]),
        ("[2d6:advantage]", &[6, 1, 4, 4], 8.0, &[false, false, true, true]),
        ("[1d6:disadvantage:+2]", &[2, 5], 4.0, &[true, false]),
        ("[lvld6]", &[1, 2, 3], 6.0, &[true; 3]),
        ("[(lvl - 9)d6:+2] + 0d6", &[], 0.0, &[]),
        ("[2d6:max] - [2d6:min]", &[], 10.0, &[true; 4]),
    ];
    for (text, faces, value, kept) in cases {
        let roll = roll(text, faces).unwrap();
        assert_eq!(
            (roll.value, roll.dice.iter().map(|die| die.kept).collect::<Vec<_>>()),
            (value, kept.to_vec()),
            "{text}"
        );
    }
    let die = |value: u32| json!({ "sides": 6, "value": value, "kept": true });
    let expected = json!({ "value": 15.0, "dice": [die(3), die(5)], "bonus": 7.0, "stats": { "STR": 15.0 } });
    assert_eq!(support::json(&roll("[2d6]+floor(STR/2)+STR-STR", &[3, 5]).unwrap()), expected);
}

#[test]
fn every_case_of_the_case_file() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("cases/dice.json")).unwrap();
    assert_eq!(cases.len(), 14);
    for case in cases {
        let stats: Vec<_> = case["stats"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(code, value)| (code.as_str(), value.as_f64().unwrap()))
            .collect();
        let found = distribution(case["formula"].as_str().unwrap(), &stats).unwrap();
        assert!(found.exact);
        for (key, value) in [("min", found.min), ("max", found.max), ("mean", found.mean), ("variance", found.variance)]
        {
            assert_near(value, case[key].as_f64().unwrap());
        }
    }
}

#[test]
fn distributions_that_are_known_on_paper() {
    let cases = [
        ("4d6kh3", 15869.0 / 1296.0),
        ("2d20kl1", 7.175),
        ("[2d6:disadvantage]", 14.0 - 8.371913580246913),
        ("[(d2)d4]", 3.75),
        ("d20 > 15 ? 2d6 : 0", 1.75),
        ("d6 in [1, d6]", 11.0 / 36.0),
        ("100d100", 5050.0),
    ];
    for (text, mean) in cases {
        let found = distribution(text, &[]).unwrap();
        assert!(found.exact, "{text}");
        assert_near(found.mean, mean);
    }
    let sampled = distribution("1000d1000", &[]).unwrap();
    assert!(!sampled.exact && sampled.samples.is_some() && (sampled.mean - 500_500.0).abs() < 500.0);
}

#[test]
fn bad_formulas_are_located_and_named() {
    let deep = |open: &str, close: &str| format!("{}1{}", open.repeat(500), close.repeat(500));
    let cases = [
        ("999999999d6", "limit of 10000 dice", 1),
        ("1d999999999999", "limit of 1000000 sides", 3),
        ("2 + [MANYd6]", "limit of 10000 dice", 6),
        ("9000d6 + 9000d6", "limit of 10000 dice", 10),
        (&deep("(", ")"), "limit of 64", 65),
        (&deep("1?1:", ""), "limit of 64", 258),
        (&deep("2^", ""), "limit of 64", 130),
        ("1d0", "at least one side", 1),
        ("4 / (STR - 15)", "division by zero", 1),
        ("sqrt(-1)", "not a number", 1),
        ("9 ^ 9999", "too large", 1),
        ("2d6 +", "ends too early", 6),
        ("1d20:advantage", "unexpected `:advantage`", 5),
        ("[1d20:advantge]", "dice option", 7),
        ("floor(1, 2)", "takes 1 argument", 1),
        ("1 + flor(2)", "unknown function", 5),
        ("'a' + 1", "expected a number", 1),
        ("rand(5, 1)", "no whole number", 1),
    ];
    for (text, message, column) in cases {
        let error = roll(text, &[]).unwrap_err();
        assert!(
            error.message().contains(message) && error.column() == Some(column),
            "{}: {error}",
            &text[..text.len().min(30)]
        );
    }
    let layered = format!("{}1{}", "0 or 1 and not 1 < 1 + 1 * -max(".repeat(63), ")".repeat(63));
    assert!(roll(&layered, &[]).unwrap_err().message().contains("limit of 64"));
    assert_eq!(distribution(&format!("{}d2{}", "max(".repeat(63), ")".repeat(63)), &[]).unwrap().mean, 1.5);
    for flat in [
        format!("{}1", "1+".repeat(20_000)),
        format!("{}1", "- ".repeat(20_000)),
        format!("{}1", "!".repeat(20_000)),
        format!("{}1{}", "(".repeat(60), ")".repeat(60)),
    ] {
        assert!(roll(&flat, &[]).is_ok());
    }
}

#[test]
fn a_word_that_is_no_stat_is_reported_at_load() {
    let ability = ("ability.json", "{ \"Kind\": \"ability\", \"Id\": \"mend\",\n\"Healing\": \"[1d6] + dex\" }");
    let problem = |other| -> Diagnostic { builder(&[ability, other]).load().diagnostics().remove(0) };
    let declared = problem(("stats.json", r#"{ "Kind": "stat", "Id": "DEX" }"#));
    assert_eq!(
        (declared.severity(), declared.line(), declared.column(), declared.hint()),
        (Severity::Error, Some(2), Some(21), Some("did you mean `DEX`?"))
    );
    let undeclared = problem(("hero.json", r#"{ "Kind": "character", "Id": "hero", "DEX": 3 }"#));
    assert_eq!((undeclared.severity(), undeclared.hint()), (Severity::Warning, Some("did you mean `DEX`?")));
    let huge = builder(&[("f.json", r#"{ "Kind": "formula", "Id": "f", "Formula": "999999999d6" }"#)]).load();
    assert!(huge.diagnostics()[0].is_error() && huge.diagnostics()[0].message().contains("limit"));
}

#[test]
fn a_named_formula_stands_wherever_one_goes_and_knows_its_users() {
    let folder = Folder::with(&[
        (
            "mods/a/data.json",
            r#"[{ "Kind": "stat", "Id": "WIS" }, { "Kind": "formula", "Id": "cure/light", "Formula": "1" },
            { "Kind": "ability", "Id": "mend", "Healing": "cure/light" }, { "Kind": "character", "Id": "hero", "Health": 50, "WIS": 4 }]"#,
        ),
        ("mods/a/patches/formula.json", r#"{ "Items": [{ "Id": "cure/light", "Formula": "[2d6:max] + WIS" }] }"#),
        (
            "s.scenario",
            "entity.damage who=hero amount=40\nability.use who=hero ability=mend\nexpect health(hero) == 26",
        ),
    ]);
    assert_eq!(folder.run("run s.scenario --mods mods").status, Some(0));
    let users = |what: &str| {
        folder.run(&format!("show {what} --mods mods --json")).json()["used_by"]
            .as_array()
            .unwrap()
            .iter()
            .map(|user| user["id"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(users("formula cure/light"), ["mend"]);
    assert_eq!(users("stat WIS"), ["mend", "cure/light", "hero"]);
    assert_eq!(folder.run("roll cure/light --as hero --mods mods --json").json()["value"], 16.0);
    assert_eq!(
        folder.run("roll cure/light --as hero --stat WIS=9 --distribution --mods mods --json").json()["outcomes"],
        json!([{ "value": 21.0, "probability": 1.0 }])
    );
    let misspelt = folder.run("roll d6+wis --mods mods");
    assert!(misspelt.status == Some(1) && misspelt.stderr.contains("did you mean `WIS`?"), "{}", misspelt.stderr);
}

fn formula() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![
        (0..9u32).prop_map(|n: u32| n.to_string()),
        (0..4u32, 1..7u32).prop_map(|(n, sides)| format!("{n}d{sides}")),
        Just("3d4kh2".to_owned()),
        Just("[2d3:advantage]".to_owned())
    ];
    leaf.prop_recursive(3, 8, 2, |inner| {
        let operator = prop::sample::select(vec!["+", "-", "*", "<", "==", "and", "or"]);
        prop_oneof![
            (inner.clone(), operator, inner.clone()).prop_map(|(a, operator, b)| format!("({a} {operator} {b})")),
            (inner.clone(), inner.clone(), inner).prop_map(|(a, b, c)| format!("max({a}, ({b} ? {c} : 2))")),
        ]
    })
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn rolls_follow_the_exact_distribution(text in formula()) {
        let exact = distribution(&text, &[]).unwrap();
        assert_near(exact.outcomes.iter().map(|odds| odds.probability).sum(), 1.0);
        let rolls: Vec<f64> = as_hero(&[], |engine, game| {
            let formula = engine.formula(&text).unwrap();
            (0..300).map(|_| game.roll(&formula, None).unwrap().value).collect()
        });
        prop_assert!(rolls.iter().all(|value| exact.outcomes.iter().any(|odds| odds.value == *value)));
        prop_assert!((rolls.iter().sum::<f64>() / 300.0 - exact.mean).abs() <= 6.0 * (exact.variance / 300.0).sqrt() + 1e-9);
    }

    #[test]
    fn any_text_gives_a_finite_number_or_a_located_error(parts in prop::collection::vec(prop::sample::select(
        vec!["1", "9e307", "d", "6", "kh", "[", "]", "(", ")", ":", "max", "STR", ".", "+", "-", "*", "/", "^", "?", ",", " in ", "'", "“", "é", "not ", "==", " ", "${", "}"]), 0..12)) {
        match roll(&parts.concat(), &[]) {
            Ok(roll) => prop_assert!(roll.value.is_finite()),
            Err(error) => prop_assert!(error.line() == Some(1) && !error.render(false).is_empty()),
        }
    }
}

#[test]
fn the_bonus_is_the_sum_of_the_terms_without_dice() {
    let cases = [
        ("1d6-1d6+2", 2.0),
        ("10-1d6", 10.0),
        ("2*[2d6]+1", 1.0),
        ("2*1d6", 0.0),
        ("[1d6:+2]-(1d6+STR)", -13.0),
        ("STR/2", 7.5),
    ];
    for (text, bonus) in cases {
        assert_eq!(roll(text, &[5, 3]).unwrap().bonus, bonus, "{text}");
    }
}

#[test]
fn a_percentage_as_a_chance_is_refused() {
    assert!(roll("chance(25)", &[]).unwrap_err().hint().unwrap().contains("0.25"));
}

#[test]
fn true_and_1_are_one_outcome() {
    let odds = distribution("1d2 == 1 ? true : 1", &[]).unwrap().outcomes;
    assert_eq!(odds.iter().map(|odds| (odds.value, odds.probability)).collect::<Vec<_>>(), [(1.0, 1.0)]);
}
