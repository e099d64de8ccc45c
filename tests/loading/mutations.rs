//! No mutation of a file makes the engine panic or hang, or harms another mod.

use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use skillforge::{Choice, Limits, Progress};

use crate::*;

const FILES: [(&str, &str); 7] = [
    ("manifest.json", r#"{ "id": "m", "version": "1.2", "depends": ["healthy>=0", "x?"], "conflicts_with": ["y<2"] }"#),
    (
        "data.json",
        r#"[{ "Kind": "skill", "Items": [ ${part}, // é
            { "Id": "b", "Extends": "a", "Name": "n/b", "Description": "{value.c:%}", "Effects$add": [{ "Key": "k", "Value": "5%" }] } ] },
          { "Kind": "buff", "Id": "rage", "MaxStacks": 3, "DurationSeconds": 2, "Conditions": ["Health > 1d4"] },
          { "Kind": "character", "Id": "hero", "Power": 10, "Health": 9, "Skills": "a,b", "Stats": { "DEX": 3 } }]"#,
    ),
    ("part.json", r#"{ "Id": "a", "Value": { "c": 0.5 }, "Rare": 3, "Buffs": ["rage"] }"#),
    (
        "patches/skill.json",
        r#"{ "Items": [{ "Id": "b", "Effects$add": { "$key": "Key", "$items": [{ "Key": "k", "Value": 1 }] } },
            { "Id": "a", "Buffs$remove": "rage", "Value$set": { "c": 1 }, "$delete": false }] }"#,
    ),
    ("a.lua", "local a = {}\nfunction a:on_battle_end(ctx)\n  self.saved.n = (self.saved.n or 0) + 1\nend\nreturn a\n"),
    ("locale/ui_en.properties", "# Texts\nn/b=Bé {value}\nhello = Hi ${n}\n"),
    (
        "scenarios/s.scenario",
        r#"scene: camp
priority: -1
condition: !done && (1 < 2)
---
set n=2d6 + 1
flag seen ${n}
party.add id=hero
action character.add_skill skill_id=b   # a comment
buff.add who=hero buff=rage
:top
select "Wählen \"${n}\"?" key=hello
option "Fight" "if=n > 1" -> :fight
option "Leave" :end
:fight
battle.init enemies=hero,hero
clock.advance seconds=1.5
when "battle.outcome in ['WIN', 'LOSS'] and stacks(hero, rage) < 9" -> :top else=end
:end
light_set [{"x":1}] speed="a b"
switch_scene camp
"#,
    ),
];

const SPLINTERS: [&[u8]; 28] = [
    b"\"",
    b"\\",
    b"{",
    b"}",
    b"[",
    b"]",
    b",",
    b":",
    b"${",
    b"$include{s}\n",
    b"\n",
    b"\r",
    b"\0",
    b"\xFF",
    b"\xFF\xFE",
    b"\xE2\x80\x9C",
    b"\xE2\x80\x9D",
    b"\xE2\x88\x92",
    b"/*",
    b"#",
    b"->",
    b"=",
    b"-",
    b"null",
    b"1e308",
    b"'",
    b"4294967295",
    b"\ngoto :top\n",
];

/// Where to cut, how many bytes, and what to put there: a splinter, or else a stretch of the file itself.
type Edit = (Index, usize, Option<&'static [u8]>, Index);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let cut = prop_oneof![4 => 0..3usize, 1 => 0..200usize];
    prop::collection::vec(
        (any::<Index>(), cut, prop::option::weighted(0.7, select(&SPLINTERS[..])), any::<Index>()),
        1..4,
    )
}

fn mutate(original: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for (at, cut, splinter, from) in edits {
        let (start, stretch) = (at.index(bytes.len() + 1), &original[from.index(original.len())..]);
        let inserted = splinter.unwrap_or(&stretch[..stretch.len().min(start % 24)]);
        bytes.splice(start..(start + cut).min(bytes.len()), inserted.iter().copied());
    }
    bytes
}

fn beside_a_healthy_mod() -> EngineBuilder {
    let mut limits = Limits::default();
    (limits.scenario_steps, limits.hook_steps) = (2_000, 10_000);
    builder(&[("healthy/a.json", &card("healthy"))]).limits(limits)
}

fn play_on(engine: &Engine, session: &mut Session) -> Option<Progress> {
    let mut game = engine.open(session);
    let progress = game.start_scene("camp").and_then(|_| game.choose(1)).ok();
    support::problems(&game.take_events()).iter().for_each(|problem| _ = problem.render(false));
    progress
}

/// Shows and plays all that loaded. Whatever state that leads to can be saved and read back.
fn exercise(engine: &Engine) {
    for problem in problems(engine) {
        assert!(problem.file().is_some() && problem.hint().is_some(), "{problem:?}");
        assert!(problem.render(true).len() > problem.message().len() / 2);
    }
    assert!(ids(engine, "skill").contains(&"healthy".to_owned()) || enabled(engine).is_empty());
    let mut session = Session::new(1);
    play_on(engine, &mut session);
    Session::load_from_str(&session.save_to_string()).unwrap();
}

fn unmutated() -> (Engine, String) {
    let engine = quiet(beside_a_healthy_mod().mod_files("m", FILES).load());
    let mut session = Session::new(1);
    assert!(matches!(play_on(&engine, &mut session), Some(Progress::Choice { .. })));
    (engine, session.save_to_string())
}

/// `PROPTEST_CASES` asks for a longer run.
fn seeded(cases: u32) -> Config {
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { cases };
    Config { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn of_any_file(file in 0..FILES.len() + 3, edits in edits()) {
        let mut files = FILES.map(|(path, text)| (path, text.as_bytes().to_vec()));
        let (_, bytes) = &mut files[file.min(FILES.len() - 1)];
        *bytes = mutate(bytes, &edits);
        exercise(&beside_a_healthy_mod().mod_files("m", files).load());
    }

    #[test]
    fn of_a_zip(changes in prop::collection::vec((any::<Index>(), any::<u8>()), 1..4)) {
        static WHOLE: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| zip(FILES));
        let (folder, mut bytes) = (Folder::with(&[]), WHOLE.clone());
        changes.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        folder.write("m.zip", bytes);
        exercise(&beside_a_healthy_mod().mods_dir(folder.path("")).load());
    }

    #[test]
    fn of_the_text_of_a_save(edits in edits()) {
        let (engine, save) = &*SAVED;
        match Session::load_from_str(&String::from_utf8_lossy(&mutate(save.as_bytes(), &edits))) {
            Ok(mut session) => _ = play_on(engine, &mut session),
            Err(refusal) => prop_assert!(refusal.code() == Some("bad_save") && refusal.render(false).contains("left as it is")),
        }
    }
}

static SAVED: std::sync::LazyLock<(Engine, String)> = std::sync::LazyLock::new(unmutated);

fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => items.iter().zip(0..).for_each(|(item, n)| pointers(item, format!("{path}/{n}"), found)),
        Value::Object(map) => map.iter().for_each(|(key, item)| pointers(item, format!("{path}/{key}"), found)),
        _ => {}
    }
    found.push(path);
}

/// Puts each of some extremes in place of each value of a save, and plays on from those that are accepted.
fn assert_survives_each_value(save: &str, play: impl Fn(&mut Session)) {
    let (save, mut paths) = (serde_json::from_str::<Value>(save).unwrap(), Vec::new());
    pointers(&save, String::new(), &mut paths);
    let (mut accepted, mut panics) = (0, Vec::new());
    for path in &paths {
        let extremes = match save.pointer(path).unwrap() {
            Value::Number(_) | Value::Null => json!([0, 7, -1, u32::MAX, i64::MAX, i64::MIN, u64::MAX, 1e308]),
            Value::Bool(truth) => json!([!truth]),
            _ => json!(["", [], null]),
        };
        for extreme in extremes.as_array().unwrap() {
            let mut changed = save.clone();
            *changed.pointer_mut(path).unwrap() = extreme.clone();
            let Ok(mut session) = Session::load_from_str(&changed.to_string()) else { continue };
            accepted += 1;
            if catch_unwind(AssertUnwindSafe(|| play(&mut session))).is_err() {
                panics.push(format!("{path} = {extreme}"));
            }
        }
    }
    assert!(accepted > 50 && panics.is_empty(), "{panics:#?}");
}

#[test]
fn of_each_value_in_a_save_at_a_choice() {
    let (engine, save) = &*SAVED;
    assert_survives_each_value(save, |session| _ = play_on(engine, session));
}

#[test]
fn of_each_value_in_a_save_in_a_fight() {
    let content = r#"[{ "Kind": "character", "Id": "c", "Health": 20, "Abilities": ["hit"], "Buffs": ["b"] },
        { "Kind": "buff", "Id": "b", "HealPerTurn": 1 },
        { "Kind": "ability", "Id": "hit", "Damage": 8, "DamageType": "physical" }]"#;
    let scenario = "battle.init allies=c enemies=c mode=encounter";
    let (engine, mut session) = (quiet(load(&[("m/a.json", content), ("m/s.scenario", scenario)])), Session::new(1));
    let mut game = engine.open(&mut session);
    game.play_scenario_fights(true);
    assert_eq!(game.start_scenario("s").unwrap(), Progress::Fight);
    assert_survives_each_value(&game.session().save_to_string(), |session| {
        let mut game = engine.open(session);
        for _ in 0..4 {
            _ = game.fight();
            _ = game.decide(&Choice::Auto);
        }
        game.resume();
    });
}
