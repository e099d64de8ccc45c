//! Dice as players type them: each notation's rolls, its exact odds, and the hints for those of other tools.

mod support;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use skillforge::{Diagnostic, Distribution, Engine, Roll, Session};
use support::{Folder, assert_near, builder};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::builder().load());

/// Rolls with dice of so many sides showing these, and checks that it drew for no others.
#[track_caller]
fn roll(text: &str, sides: u32, shown: &[u32]) -> Roll {
    let mut session = Session::new(1);
    let mut game = ENGINE.open(&mut session);
    game.force_draws(&shown.iter().map(|side| (f64::from(*side) - 0.5) / f64::from(sides)).collect::<Vec<_>>());
    let roll = game.roll(&ENGINE.formula(text).unwrap(), None).unwrap();
    assert_eq!(roll.dice.iter().map(|die| die.value).collect::<Vec<_>>(), shown, "{text}");
    roll
}

#[track_caller]
fn odds(text: &str) -> Distribution {
    let found = ENGINE.open(&mut Session::new(1)).distribution(&ENGINE.formula(text).unwrap(), None).unwrap();
    assert!(found.exact, "{text}");
    found
}

#[track_caller]
fn refusal(text: &str) -> Diagnostic {
    ENGINE.formula(text).and_then(|formula| ENGINE.check_stats(&formula, &[])).expect_err(text)
}

#[test]
fn each_notation_gives_its_total() {
    let cases: [(&str, u32, &[u32], f64); 30] = [
        ("d%", 100, &[73], 73.0),
        ("d%+5", 100, &[100], 105.0),
        ("2D% - 1", 100, &[1, 40], 40.0),
        ("d% <= 30 and d% > 30", 100, &[30, 31], 1.0),
        ("dF", 3, &[1], -1.0),
        ("4dF+2", 3, &[1, 2, 3, 3], 3.0),
        ("4dfkh2", 3, &[1, 1, 2, 1], -1.0),
        ("(1d6)d6", 6, &[2, 5, 6], 11.0),
        ("(1d6 - 1)d6kh + 1", 6, &[1], 1.0),
        ("2d20kh", 20, &[4, 17], 17.0),
        ("2d20KL", 20, &[4, 17], 4.0),
        ("4d6k3", 6, &[2, 5, 1, 6], 13.0),
        ("3d6k", 6, &[2, 5, 1], 5.0),
        ("4d6dl", 6, &[2, 5, 1, 6], 13.0),
        ("4d6dl2", 6, &[2, 5, 1, 6], 11.0),
        ("4d6dh", 6, &[2, 5, 1, 6], 8.0),
        ("2d6dh5", 6, &[2, 5], 0.0),
        ("3d6!", 6, &[6, 6, 1, 2, 6, 3], 24.0),
        ("2d6!+1", 6, &[5, 6, 2], 14.0),
        ("2d6!kh2", 6, &[6, 2, 3], 9.0),
        ("3d6!=10", 6, &[6, 3, 1], 0.0),
        ("3d6!==10", 6, &[6, 2, 1, 1], 1.0),
        ("d6! > 6", 6, &[6, 1], 1.0),
        ("d6!in[6]", 6, &[6], 0.0),
        ("2d6ro1", 6, &[1, 1, 2], 3.0),
        ("3d6ro<3", 6, &[2, 1, 3, 1, 6], 10.0),
        ("2d6ro<=3", 6, &[3, 4, 4], 8.0),
        ("2d6ro>5", 6, &[6, 6, 5], 11.0),
        ("3d6ro1dl", 6, &[1, 5, 2, 3], 8.0),
        ("d6ro1!", 6, &[1, 6, 1, 1], 7.0),
    ];
    for (text, sides, shown, total) in cases {
        assert_eq!(roll(text, sides, shown).value, total, "{text}");
    }
}

#[test]
fn a_roll_shows_rerolled_dice_as_dropped_and_fudge_dice_by_their_faces() {
    let kept: Vec<bool> = roll("2d6ro1", 6, &[1, 4, 2]).dice.iter().map(|die| die.kept).collect();
    assert_eq!(kept, [false, true, true]);
    let die = |face: i32| json!({ "sides": 3, "value": face, "kept": true, "fudge": true });
    assert_eq!(support::json(&roll("3dF", 3, &[1, 2, 3]))["dice"], json!([die(-1), die(0), die(1)]));
}

#[test]
fn a_die_explodes_fifty_times_at_most_and_never_for_sure() {
    assert_eq!(roll("d6!", 6, &[6; 51]).value, 306.0);
    assert_eq!([odds("d6!").max, odds("10d6!").max], [306.0, 3060.0]);
    for text in ["d1!", "3d1!kh", "[2d6!:max]"] {
        assert!(refusal(text).message().contains("always explode"), "{text}");
    }
}

#[test]
fn odds_that_are_known_on_paper() {
    let cases = [
        ("d%", 50.5),
        ("4dF", 0.0),
        ("(1d4)d6", 8.75),
        ("2d20kh", 13.825),
        ("4d6dl", 15869.0 / 1296.0),
        ("4d6dh", 21.0 - 15869.0 / 1296.0),
        ("3d6!", 12.6),
        ("d2!", 3.0),
        ("2d6ro<3", 25.0 / 3.0),
        ("d20ro1", 10.975),
    ];
    for (text, mean) in cases {
        assert_near(odds(text).mean, mean);
    }
    let in_81: Vec<f64> = odds("4dF").outcomes.iter().map(|odds| (odds.probability * 81.0).round()).collect();
    assert_eq!(in_81, [1.0, 4.0, 10.0, 16.0, 19.0, 16.0, 10.0, 4.0, 1.0]);
    assert!(odds("d6!").outcomes.iter().all(|odds| odds.value % 6.0 != 0.0 || odds.value == 306.0));
}

/// A group of dice, for working out its odds by going through every way that it can fall.
#[derive(Clone, Debug)]
struct Group {
    count: usize,
    sides: u32,
    reroll_below: Option<u32>,
    explodes: bool,
    keep: Option<(&'static str, usize)>,
}

impl Group {
    fn text(&self) -> String {
        let reroll = self.reroll_below.map_or(String::new(), |face| format!("ro<{face}"));
        let keep = self.keep.map_or(String::new(), |(word, count)| format!("{word}{count}"));
        format!("{}d{}{reroll}{}{keep}", self.count, self.sides, if self.explodes { "!" } else { "" })
    }

    fn total(&self, mut faces: Vec<u32>) -> u32 {
        faces.sort_unstable();
        let all = faces.len();
        let kept = match self.keep.map(|(word, count)| (word, count.min(all))) {
            Some(("kh", count)) => all - count..all,
            Some(("kl", count)) => 0..count,
            Some(("dh", count)) => 0..all - count,
            Some((_, count)) => count..all,
            None => 0..all,
        };
        faces[kept].iter().sum()
    }

    fn enumerate(&self, faces: Vec<u32>, left: usize, probability: f64, totals: &mut BTreeMap<u32, f64>) {
        if left == 0 {
            *totals.entry(self.total(faces)).or_default() += probability;
        } else if probability > 1e-11 {
            let each = 1.0 / f64::from(self.sides);
            let is_rerolled = |face: u32| face < self.reroll_below.unwrap_or(0);
            let by_reroll = (1..=self.sides).filter(|face| is_rerolled(*face)).count() as f64 * each * each;
            for face in 1..=self.sides {
                let chance = by_reroll + if is_rerolled(face) { 0.0 } else { each };
                let left = if self.explodes && face == self.sides { left } else { left - 1 };
                self.enumerate([&faces[..], &[face]].concat(), left, probability * chance, totals);
            }
        }
    }
}

fn group() -> impl Strategy<Value = Group> {
    let keep = prop::option::of((prop::sample::select(vec!["kh", "kl", "dh", "dl"]), 0..5usize));
    (1..4usize, 3..5u32, prop::option::of(1..4u32), any::<bool>(), keep)
        .prop_map(|(count, sides, reroll_below, explodes, keep)| Group { count, sides, reroll_below, explodes, keep })
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn exact_odds_are_those_of_every_way_that_the_dice_can_fall(group in group()) {
        let mut expected = BTreeMap::new();
        group.enumerate(Vec::new(), group.count, 1.0, &mut expected);
        let exact = odds(&group.text());
        assert_near(exact.outcomes.iter().map(|odds| odds.probability).sum(), 1.0);
        for odds in &exact.outcomes {
            let counted = expected.get(&(odds.value as u32)).unwrap_or(&0.0);
            prop_assert!((odds.probability - counted).abs() < 1e-6, "{}: {odds:?}, not {counted}", group.text());
        }
        let formula = ENGINE.formula(&group.text()).unwrap();
        let mut session = Session::new(2);
        let mut game = ENGINE.open(&mut session);
        let mean = (0..1000).map(|_| game.roll(&formula, None).unwrap().value).sum::<f64>() / 1000.0;
        prop_assert!((mean - exact.mean).abs() <= 5.0 * (exact.variance / 1000.0).sqrt() + 1e-9);
    }
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_jumble_of_notations_has_odds_or_a_located_error(parts in prop::collection::vec(prop::sample::select(vec![
        "2", "d", "d2", "d1", "%", "F", "k", "kh", "dl", "!", "ro", "r", "<", "=", "0", "(", ")", "[", "]", ":min", "İ", " ", "-L",
    ]), 1..7)) {
        let text = parts.concat();
        let odds = ENGINE.formula(&text).and_then(|formula| ENGINE.open(&mut Session::new(1)).distribution(&formula, None));
        match odds {
            Ok(found) => assert_near(found.outcomes.iter().map(|odds| odds.probability).sum(), 1.0),
            Err(error) => prop_assert_eq!(error.line(), Some(1)),
        }
    }
}

#[test]
fn another_tools_notation_gets_a_hint_about_that_notation() {
    let cases: [(&[&str], &str); 23] = [
        (&["4d6r1", "2d6r<3", "d6r1", "4d6r", "4d6rr1", "1 + 4d6R1kh3"], "`ro1` to reroll a 1 once"),
        (&["2d6ro"], "which faces"),
        (&["3d6!!"], "compounding"),
        (&["3d6!p"], "penetrating"),
        (&["3d6!>4", "3d6!5", "3d6!>=5"], "highest face alone"),
        (&["3d6e6", "3d6x", "d6e"], "explode with `!`"),
        (&["4d6d1", "4d6b3", "4d6-L", "4d6pl1"], "`4d6dl1`"),
        (&["d20adv", "1d20 advantage", "1d20dis"], "`2d20kh`"),
        (&["8d6mi2", "4d6min2", "4d6ma5"], "clamp each"),
        (&["5d10cs>7", "5d10f1"], "successes"),
        (&["4d6s", "4d6sd"], "not sorted"),
        (&["2d6x10"], "`2d6*10`"),
        (&["1d6[fire]", "1d6 [fire] + 2"], "no label"),
        (&["1d{1,3,5}", "d[1,3]"], "no faces of its own"),
        (&["1d(1d4)"], "rolled sides"),
        (&["[[1d6]]"], "double brackets"),
        (&["{1d6,1d8}kh1"], "`max(1d6, 1d8)`"),
        (&["2W6", "2к6", "W20"], "Latin `d`"),
        (&["3d+2", "3d"], "its sides"),
        (&["5k3"], "`5d10!kh3`"),
        (&["/r 1d20", "!roll 1d20"], "chat command"),
        (&["1d20+@str"], "without the `@`"),
        (&["df"], "`dF`"),
    ];
    for (texts, part) in cases {
        for text in texts {
            let error = refusal(text);
            assert!(error.hint().is_some_and(|hint| hint.contains(part)), "{text}: {error}");
        }
    }
    assert!(refusal("4d6kh3dl1").message().contains("already have"));
    assert!(refusal("25%").hint().unwrap().contains("fraction"));
    assert!(refusal("2d6 +").hint().unwrap().contains("operator"));
}

#[test]
fn a_word_that_is_another_tools_dice_gets_the_hint_in_a_mod_and_in_a_scenario() {
    let files = [("f.json", r#"{ "Kind": "formula", "Id": "f", "Formula": "d6r1" }"#), ("s.scenario", "set x=d8r1")];
    let problems = builder(&files).load().diagnostics();
    assert!(
        problems.len() == 2 && problems.iter().all(|found| found.hint().unwrap().contains("`ro1`")),
        "{problems:#?}"
    );
}

#[test]
fn a_stat_that_is_spelt_like_a_die_stays_a_stat() {
    let data = r#"[{ "Kind": "stat", "Items": [{ "Id": "dF" }, { "Id": "d" }, { "Id": "d6ro" }, { "Id": "D20" }, { "Id": "d8k" }] },
        { "Kind": "character", "Id": "hero", "Health": 9, "dF": 40, "d": 7, "d6ro": 2, "D20": 50, "d4kh": 60, "DF": 70 },
        { "Kind": "formula", "Id": "guard", "Formula": "dF * 2" }]"#;
    let script = "return { actions = { try = function(ctx) ctx.flags.got = ctx:roll('dF + 100') end } }";
    let engine = support::engine(&[("data.json", data), ("try.lua", script)]);
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    let cases = [
        ("dF", 40.0),
        ("guard", 80.0),
        ("self.dF + dF", 80.0),
        ("d%+5", 2.0),
        ("d6ro<3", 1.0),
        ("D20", 50.0),
        ("d8k", 0.0),
        ("d4kh + DF", 130.0),
        ("40 in [dF]", 1.0),
        ("'dF' == \"dF\"", 1.0),
        ("[dFd1]", 40.0),
        ("[3dF:max] + [D20:min] + (2)D20 * 0", 4.0),
    ];
    for (text, value) in cases {
        assert_eq!(game.roll(&engine.formula(text).unwrap(), Some("hero")).unwrap().value, value, "{text}");
    }
    for _ in 0..8 {
        game.run_action("try", &[]).unwrap();
        assert_eq!(game.flag("got"), 100.into());
    }
    support::play(
        builder(&[]),
        "flag dF 9\nset d 7\nset d6=d6\nexpect \"dF == 9 and d%2 == 1 and d % 4 == 3 and d%-4 == -1\"",
    );
}

#[test]
fn an_ability_deals_a_percentile_roll_and_the_command_shows_fudge_faces() {
    let data = r#"[{ "Kind": "ability", "Id": "zap", "Damage": "d%+5", "DamageType": "magical" },
        { "Kind": "character", "Items": [{ "Id": "a", "Health": 9, "Abilities": ["zap"] }, { "Id": "b", "Health": 200 }] }]"#;
    let scenario = "rng.force values=0.415\nability.use who=a ability=zap target=b\nexpect \"health(b) == 153\"";
    support::play(builder(&[("data.json", data)]), scenario);
    let shown = Folder::with(&[]).run("roll [2dF:min] --seed 1").stdout;
    assert!(shown.starts_with("-2\n") && shown.contains("dF    -1 -1"), "{shown}");
}
