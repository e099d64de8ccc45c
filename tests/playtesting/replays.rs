//! Recording, playing back, and replays as a mod's tests.

use proptest::prelude::*;
use serde_json::Value;
use skillforge::{Choice, Engine, Fighter, Input, Matchup, Replay, Session, Side};

use crate::support::{self, Folder, Output};

const GAME: &str = r#"[
    { "Kind": "ability", "Items": [
        { "Id": "jab", "Damage": "1d4", "DamageType": "physical" },
        { "Id": "smash", "Damage": 5, "DamageType": "physical", "CooldownTurns": 9 }
    ]},
    { "Kind": "character", "Items": [
        { "Id": "ann", "Health": 30, "Abilities": ["jab", "smash"] }, { "Id": "bob", "Health": 12, "Abilities": ["jab"] }
    ]}
]"#;
const STORY: &str = "party.add id=ann\nentity.damage who=ann amount=3\nselect \"Fight?\"\noption \"Yes\" -> :fight\n\
                     option \"No\" -> :done\n:fight\nbattle.init enemies=bob\n:done\ntext \"Over.\"\n";
const BY_HAND: &str = "battle --attacker ann --defender bob --seed 5 --play";

fn game() -> Folder {
    Folder::with(&[("mods/duel/manifest.json", r#"{ "standalone": true }"#), ("mods/duel/game.json", GAME)])
}

fn typing(folder: &Folder, arguments: &str, typed: &str) -> Output {
    folder.write("typed", typed);
    folder.command(arguments).stdin(std::fs::File::open(folder.path("typed")).unwrap()).output().unwrap().into()
}

/// A jab, a smash, a second smash that is refused, and the rest by policy.
fn record_by_hand(folder: &Folder, file: &str) -> Output {
    let played = typing(folder, &format!("{BY_HAND} --record {file}"), &format!("1\n2\n2\n{}", "\n".repeat(9)));
    assert!(played.status == Some(0) && played.stdout.contains("WIN"), "{}{}", played.stdout, played.stderr);
    played
}

fn read(folder: &Folder, file: &str) -> String {
    std::fs::read_to_string(folder.path(file)).unwrap()
}

#[test]
fn a_fight_played_by_hand_gives_the_same_events_in_another_process() {
    let folder = game();
    let played = record_by_hand(&folder, "fight.replay");
    let again = folder.run("replay fight.replay");
    assert_eq!(again.status, Some(0), "{}", again.stderr);
    // The playback has the lines of the fight, without the boards and the questions between them.
    let mut lines = played.stdout.lines();
    assert!(again.stdout.lines().count() > 10 && again.stdout.lines().all(|line| lines.any(|seen| seen == line)));

    // The same decisions, made through the library, give the events that the playback prints.
    let engine = support::engine(&[("game.json", GAME)]);
    let mut session = Session::new(0);
    let mut direct = engine.open(&mut session);
    direct.start_fight(&Matchup::new(["ann"], ["bob"]).seed(5).played_by_host(Side::Attacker)).unwrap();
    for ability in ["jab", "smash"] {
        direct.decide(&Choice::ability(ability, [skillforge::Place::defender(1)])).unwrap();
    }
    while direct.decide(&Choice::Auto).unwrap().is_none() {}
    assert_eq!(folder.run("replay fight.replay --json").json()["events"], support::json(&direct.take_events()));
}

#[test]
fn a_battle_by_policy_plays_back_with_its_rules_and_policies() {
    let folder = Folder::with(&[]);
    let battles =
        ["--attacker mira --defender coco", "--attacker brenna --defender pit_rat --rules blood_pit --policy random"];
    for flags in battles {
        let recorded = folder.run(&format!("battle {flags} --json --record a.replay")).json();
        let again = folder.run("replay a.replay --json").json();
        assert_eq!((&again["events"], &again["matches"]), (&recorded["events"], &Value::Bool(true)), "{flags}");
    }
}

#[test]
fn a_run_from_a_save_plays_back_without_its_save_or_its_scenario() {
    let folder = game();
    folder.write("story.scenario", STORY);
    typing(&folder, "run story.scenario --seed 3 --save slot.json --play", "1\n1\nq\n");
    let played = typing(&folder, "run story.scenario --save slot.json --play --record run.replay", &"\n".repeat(9));
    assert!(played.stdout.contains("Over."), "{}{}", played.stdout, played.stderr);
    for file in ["slot.json", "story.scenario"] {
        std::fs::remove_file(folder.path(file)).unwrap();
    }
    let again = folder.run("replay run.replay");
    assert!(
        again.status == Some(0) && again.stdout.contains("Over.") && !again.stderr.contains("warning"),
        "{}",
        again.stderr
    );
    assert!(!again.stdout.contains("Round 1"), "it starts in the middle of the fight: {}", again.stdout);
}

#[test]
fn a_changed_mod_is_named_and_the_first_departure_is_found() {
    let folder = game();
    record_by_hand(&folder, "fight.replay");

    folder.write("mods/duel/unused.json", r#"{ "Kind": "buff", "Id": "unused" }"#);
    let harmless = folder.run("replay fight.replay");
    assert!(harmless.status == Some(0) && harmless.stderr.contains("`duel` has changed"), "{}", harmless.stderr);

    folder.write("mods/duel/game.json", GAME.replace(r#""Damage": 5"#, r#""Damage": 6"#));
    let departed = folder.run("replay fight.replay --json");
    let departure = &departed.json()["departure"];
    assert_eq!(departed.status, Some(1));
    let figures = [
        &departure["round"],
        &departure["decisions"],
        &departure["expected"]["amount"],
        &departure["actual"]["amount"],
    ];
    assert_eq!(figures.map(|figure| figure.as_f64().unwrap()), [2.0, 2.0, 5.0, 6.0]);
    let line =
        read(&folder, "fight.replay").lines().position(|line| line.contains("damaged") && line.contains("smash"));
    assert!(departed.stderr.contains(&format!("fight.replay:{}:", line.unwrap() + 1)), "{}", departed.stderr);
    assert!(departed.stderr.contains("`amount` was 5, and is now 6"), "{}", departed.stderr);
}

#[test]
fn a_replay_is_a_test_of_its_mod_until_it_is_recorded_anew() {
    let folder = game();
    for file in ["fight.replay", "fight.json"] {
        record_by_hand(&folder, &format!("mods/duel/tests/{file}"));
    }
    let passed = folder.run("test");
    assert!(
        passed.stdout.contains("2 passed, 0 failed") && passed.stderr.is_empty(),
        "{}{}",
        passed.stdout,
        passed.stderr
    );

    folder.write("mods/duel/game.json", GAME.replace("30", "31"));
    let failed = folder.run("test --only fight.replay");
    assert!(failed.status == Some(1) && failed.stdout.contains("FAIL duel/fight.replay"), "{}", failed.stdout);
    assert!(failed.stderr.contains("`health` was"), "{}", failed.stderr);

    let file = "mods/duel/tests/fight.replay";
    assert_eq!(folder.run(&format!("replay {file} --record {file}")).status, Some(0));
    assert_eq!(folder.run("test --only fight.replay").status, Some(0));

    // Once a decision cannot be made, recording anew would lose it and all after it.
    let before = read(&folder, file);
    folder.write("mods/duel/game.json", GAME.replace(r#"["jab", "smash"]"#, r#"["jab"]"#));
    assert!(folder.run(&format!("replay {file} --record {file}")).stderr.contains("can no longer be made"));
    assert_eq!(read(&folder, file), before);
}

#[test]
fn recording_loses_no_file() {
    let folder = game();
    let refused = folder.run("battle --attacker ann --defender bob --record mods/duel/game.json");
    assert!(refused.status == Some(1) && refused.stderr.contains("not a replay"), "{}", refused.stderr);
    assert_eq!(read(&folder, "mods/duel/game.json"), GAME);

    typing(&folder, &format!("{BY_HAND} --record part.replay"), "1\nq\n");
    let part = read(&folder, "part.replay");
    assert_eq!(folder.run("battle --attacker nobody --defender bob --record part.replay").status, Some(1));
    assert_eq!((read(&folder, "part.replay"), folder.run("replay part.replay").status), (part, Some(0)));
}

#[test]
fn a_seed_says_when_it_is_not_enough() {
    let folder = game();
    folder.write("story.scenario", STORY);
    let seed_line = |output: Output| output.stdout.lines().find(|line| line.contains("(seed ")).unwrap().to_owned();
    assert!(seed_line(folder.run("battle --attacker ann --defender bob --seed 5")).ends_with("(seed 5)"));
    assert!(seed_line(typing(&folder, BY_HAND, "q\n")).contains("decisions"));
    assert!(seed_line(folder.run("run story.scenario --choose 1")).contains("state"));
}

fn recorded() -> (Engine, String) {
    let engine = support::engine(&[("game.json", GAME)]);
    let mut session = Session::new(2);
    engine.open(&mut session).set_flag("started", true);
    let mut replay = Replay::new(&engine, &session);
    let guest = Fighter::new("guest").name("Gäst").stat("Health", 9.5).ability("jab").at(1.0, 2.0);
    let matchup =
        Matchup::new([Fighter::entity("ann"), Fighter::default(), guest], ["bob"]).played_by_host(Side::Attacker);
    for input in [
        Input::StartFight(matchup.into()),
        Input::Decide(Choice::option(9, [])),
        Input::Decide(Choice::Auto),
        Input::StopFight,
    ] {
        let mut game = engine.open(&mut session);
        let outcome = input.apply(&mut game);
        replay.add(input, &game.take_events(), outcome.as_ref().err());
    }
    (engine, replay.save_to_string())
}

#[test]
fn a_replay_outlasts_another_tools_layout_and_keys_that_events_gain() {
    let (engine, text) = recorded();
    let playback = engine.play_back(&Replay::load_from_str(&text).unwrap()).unwrap();
    assert!(playback.departure.is_none() && playback.mods_differ.is_none(), "{playback:?}");
    assert_eq!(playback.recording.save_to_string(), text);

    let mut json: Value = serde_json::from_str(&text).unwrap();
    json["steps"][0]["events"][0].as_object_mut().unwrap().remove("mode").unwrap();
    let reformatted = format!("{json:#}").replace(".0,", ",").replace('\n', "\r\n");
    assert!(engine.play_back(&Replay::load_from_str(&reformatted).unwrap()).unwrap().departure.is_none());
}

#[test]
fn what_is_no_replay_is_refused_with_the_cause() {
    let (_, text) = recorded();
    let refusal = |text: &str| Replay::load_from_str(text).unwrap_err();
    assert!(refusal(&Session::new(1).save_to_string()).message().contains("not a Skillforge replay"));
    assert!(refusal(&text.replacen("\"version\": 1", "\"version\": 2", 1)).message().contains("version 2"));
    let cut: Vec<&str> = text.lines().take(12).collect();
    assert_eq!(refusal(&cut.join("\n")).line(), Some(12));
}

#[test]
fn a_damaged_replay_never_panics() {
    let (engine, text) = recorded();
    let damage =
        (0..text.len(), 0..12usize, prop::sample::select(vec!["", "0", "-1", "\"", "null", "9e99", "[]", "é"]));
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let outcome = runner.run(&damage, |(at, length, inserted)| {
        let [start, end] = [at, at + length].map(|at| text.floor_char_boundary(at));
        let damaged = [&text[..start], inserted, &text[end..]].concat();
        if let Err(error) = Replay::load_from_str(&damaged).and_then(|replay| engine.play_back(&replay)) {
            prop_assert_eq!(error.code(), Some("bad_replay"));
        }
        Ok(())
    });
    outcome.unwrap();
}
