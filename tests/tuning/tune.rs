//! `tune`.

use std::ops::ControlFlow;

use skillforge::lab::{TuneOptions, Tuning, Verdict};

use crate::support::{self, json};
use crate::{CASINO, RANGE, casino, duel, folder};

fn aim(target: f64) -> TuneOptions {
    TuneOptions::default().target(target).battles(2_000)
}

fn codes(tuning: &Tuning) -> Vec<&str> {
    tuning.diagnostics.iter().filter_map(|problem| problem.code()).collect()
}

#[test]
fn a_chance_is_tuned_to_the_win_rate_itself_and_confirmed_on_other_seeds() {
    let tune =
        |threads| casino().tune("skill.gamble.Value", &duel("gambler", "wall"), &aim(0.85).threads(threads)).unwrap();
    let tuning = tune(1);
    assert_eq!((tuning.verdict, tuning.monotonic, tuning.previous), (Verdict::Reached, true, 0.3));
    assert!(tuning.value_interval.contains(0.85) && tuning.value_interval.error() < 0.03, "{tuning:?}");
    assert!(tuning.interval.contains(tuning.value));
    assert_ne!(tuning.fresh_seed, tuning.seed);
    assert_eq!(json(&tune(2)), json(&tuning));

    let patched = casino().patched([format!("skill.gamble.Value={}", tuning.text)]).unwrap();
    let fresh = duel("gambler", "wall").seed(tuning.fresh_seed);
    assert_eq!(Some(patched.open(&mut skillforge::Session::new(0)).simulate(&fresh, 2_000).unwrap().win), tuning.win);
}

#[test]
fn a_whole_number_stays_whole_unless_a_range_has_fractions() {
    // Four dice show a six 51.8% of the time, and five 59.8%. Exactly 55% would take 4.38.
    let tune =
        |options: TuneOptions| casino().tune("skill.dice.Value.count", &duel("roller", "wall"), &options).unwrap();
    let whole = tune(aim(0.55).battles(4_000));
    assert_eq!((whole.value, whole.verdict, codes(&whole)), (4.0, Verdict::Nearest, vec!["nearest"]));
    let fine = tune(aim(0.55).range("1..9:0.01".parse().unwrap()));
    assert!(fine.verdict == Verdict::Reached && fine.value_interval.contains(4.38), "{fine:?}");
}

#[test]
fn the_number_that_a_formula_adds_is_tuned_in_an_encounter() {
    // With 1d10+6, seven faces of ten do 10 or more.
    let engine = support::engine(&RANGE);
    let tuning = engine.tune("ability.arrow.Damage", &duel("archer", "ogre"), &aim(0.7).battles(300)).unwrap();
    assert_eq!((tuning.value, tuning.text.as_str(), tuning.previous_text.as_str()), (6.0, "1d10+6", "1d10+2"));
    // The ogre's health works the other way: 1d10+2 does 6 or more as often.
    let tuning = engine.tune("character.ogre.Health", &duel("archer", "ogre"), &aim(0.7).battles(300)).unwrap();
    assert_eq!(tuning.value, 6.0);
}

#[test]
fn a_curve_that_turns_and_a_target_out_of_reach_are_named() {
    let tune = |options: TuneOptions| {
        casino().tune("skill.hump.Value", &duel("camel", "wall"), &options.battles(1_000)).unwrap()
    };
    let beyond = tune(aim(0.95));
    assert_eq!((beyond.verdict, codes(&beyond)), (Verdict::OutOfReach, vec!["out_of_reach", "not_monotonic"]));
    assert!((beyond.value - 0.5).abs() < 0.15 && !beyond.monotonic, "{beyond:?}");
    // 60% is at 0.25 and at 0.75, and the first is nearer to the present 0.1.
    let twice = tune(aim(0.6).range("0..1".parse().unwrap()));
    assert_eq!((twice.verdict, codes(&twice)), (Verdict::Reached, vec!["not_monotonic"]));
    assert!(twice.value_interval.contains(0.25), "{twice:?}");

    let idle = casino().tune("skill.hump.Value", &duel("gambler", "wall"), &aim(0.6).battles(200)).unwrap();
    assert!(idle.value == 0.1 && idle.diagnostics[0].message().contains("every value"), "{idle:?}");
}

#[test]
fn a_gentle_slope_is_not_taken_for_a_reason_to_look_further() {
    // Even 0 is within a rough measurement's error of the target.
    let engine = casino().patched(["skill.gamble.Value=0.03"]).unwrap();
    let tuning = engine.tune("skill.gamble.Value", &duel("gambler", "wall"), &aim(0.02).battles(1_000)).unwrap();
    assert!(tuning.verdict == Verdict::Reached && tuning.value_interval.contains(0.02), "{tuning:?}");
    assert!(tuning.probes.iter().all(|probe| probe.value <= 0.06), "{tuning:?}");
}

#[test]
fn what_cannot_be_tuned_is_refused() {
    let hint = |key: &str, options: TuneOptions| {
        casino().tune(key, &duel("roller", "wall"), &options).unwrap_err().hint().unwrap().to_owned()
    };
    assert!(hint("skill.dice.Value", aim(0.5)).contains("`skill.dice.Value.count`"));
    assert!(hint("skill.dice.Rare", aim(0.5)).contains("only a number"));
    assert!(hint("skill.dice.Priority", aim(0.5).range("0..1:0.5".parse().unwrap())).contains("without fractions"));
    assert!(hint("skill.dice.Value.count", aim(0.5).range("0..1e300".parse().unwrap())).contains("at most"));
    assert!(hint("skill.dice.Value.count", aim(1.0)).contains("99%"));
    assert!(casino().tune_gain("character.wall.Power", &aim(0.1)).unwrap_err().hint().unwrap().contains("attacker"));
}

#[test]
fn a_search_can_be_stopped() {
    let options = aim(0.55).on_progress(|done, total| {
        assert!(done <= total);
        if done < 600 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let tuning = casino().tune("skill.gamble.Value", &duel("gambler", "wall"), &options).unwrap();
    assert_eq!((tuning.verdict, tuning.probes.len()), (Verdict::Stopped, 3));
}

#[test]
fn without_teams_a_skill_is_tuned_to_the_median_of_its_rarity() {
    // All skills run one script, so the one that is tuned matches the median at the median's own value.
    let engine = support::engine(&[
        (
            "game.json",
            r#"{ "Kind": "skill", "Items": [
                { "Id": "boost", "Value": 0.02 },
                { "Id": "a", "Extends": "boost", "Value": 0.1 },
                { "Id": "b", "Extends": "boost", "Value": 0.2 },
                { "Id": "c", "Extends": "boost", "Value": 0.9 },
                { "Id": "epic", "Extends": "boost", "Value": 5, "Rare": "Epic" }
            ] }"#,
        ),
        ("boost.lua", "return { get_power_modifier = function(self) return 1 + self.value end }"),
    ]);
    let options = TuneOptions::default().battles(2_000).range("0.1..0.5".parse().unwrap());
    let tuning = engine.tune_gain("skill.boost.Value", &options).unwrap();
    assert!((tuning.value - 0.2).abs() < 0.07 && tuning.win.is_none(), "{tuning:?}");
    assert!(engine.tune_gain("skill.epic.Value", &options).unwrap_err().message().contains("no other Epic skill"));
}

#[test]
fn write_changes_the_number_and_nothing_else() {
    let game = folder(&CASINO);
    let file = || std::fs::read_to_string(game.path("mods/game/game.json")).unwrap();
    let command = "tune --mods mods --attacker gambler --defender wall --seed 1 -n 500 --json";

    let out_of_reach = game.run(&format!("{command} skill.gamble.Value --target 90% --range 0..0.5 --write"));
    assert_eq!((out_of_reach.status, &out_of_reach.json()["verdict"]), (Some(1), &json(&"out_of_reach")));
    game.run(&format!("{command} skill.gamble.Value --target 55%"));
    assert_eq!(file(), CASINO[0].1);

    let tuned = game.run(&format!("{command} skill.gamble.Value --target 55% --write")).json();
    assert_eq!(tuned["written"], json(&["mods/game/game.json"]));
    assert_eq!(file(), CASINO[0].1.replace("0.3 /*", &format!("{} /*", tuned["value"])));
}

#[test]
fn a_value_is_saved_where_it_takes_effect_or_not_at_all() {
    use skillforge::workbench::save_value;

    let game = folder(&RANGE);
    let engine = skillforge::Engine::builder().shipped_mods().mods_dir(game.path("mods")).load();
    let file = |path: &str| std::fs::read_to_string(game.path(path)).unwrap();
    save_value(&engine, "character.archer.Health", "7").unwrap();
    save_value(&engine, "ability.club.Damage", "40").unwrap();
    let edited = RANGE[0].1.replace(r#""Health": 5"#, r#""Health": 7"#).replace("50", "40");
    assert_eq!(file("mods/game/game.json"), edited);

    save_value(&engine, "skill.patch_kit.Affects.1.damage", "1d8+5").unwrap();
    assert!(file("mods/patches/skill.json").contains("1d8+5"));

    // A table decides its values, though they are the same as in the definitions, and it keeps its ways.
    let table = "\u{FEFF}Id;Health;Speed\r\nogre;10;1\r\narcher;7;\r\n";
    game.write("mods/patches/character.csv", table);
    engine.reload();
    save_value(&engine, "character.ogre.Speed", "1.125").unwrap();
    save_value(&engine, "character.archer.Stats.Health", "8").unwrap();
    assert_eq!(file("mods/patches/character.csv"), table.replace(";1\r", ";1,1250\r").replace('7', "8"));
    assert_eq!(engine.show("character", "ogre").unwrap().definition["Speed"], 1.125);

    // A row for all characters is not changed for the sake of one.
    game.write("mods/patches/character.csv", "Id,Health\n*,10\n");
    engine.reload();
    assert!(
        save_value(&engine, "character.ogre.Health", "3").unwrap_err().hint().unwrap().ends_with("character.csv:2")
    );
    assert_eq!(file("mods/game/game.json"), edited);
}
