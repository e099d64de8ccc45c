//! `skillforge rename`, judged by the files that it leaves.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use skillforge::{Engine, Session};

use crate::client::GAME;
use crate::support::Folder;

fn text(folder: &Folder, path: &str) -> String {
    std::fs::read_to_string(folder.path(path)).unwrap()
}

fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(
            |path| if path.is_dir() { snapshot(&path) } else { [(path.clone(), std::fs::read(path).unwrap())].into() },
        )
        .collect()
}

/// Renames, and gives the file and line of each place that needs a hand. The mods must be sound afterwards.
#[track_caller]
fn rename(folder: &Folder, arguments: &str) -> Vec<String> {
    let report = folder.run(&format!("rename {arguments} --mods mods --json")).json();
    assert_eq!(folder.run("check --mods mods --json").json()["diagnostics"], Value::Array(Vec::new()));
    let place = |found: &Value| format!("{}:{}", found["file"].as_str().unwrap_or_default(), found["line"]);
    report["unsure"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn every_typed_use_follows_and_nothing_else_moves() {
    // Each `@` is the skill that is renamed. Each `rage` is something else of that name.
    let uses = [
        ("mods/extra/manifest.json", r#"{ "depends": ["core"] }"#),
        ("mods/extra/patches/skill.json", "[{ 'Id': '@', /* rage */ 'Priority': 7, },]"),
        ("mods/extra/patches/character.json", r#"{ "Id": "ogre", "Skills$remove": ["@"], "Skills$add": "calm , @" }"#),
        (
            "mods/extra/more.json",
            r#"[
  { "Kind": "kind", "Id": "tome", "Keys": { "Costs": "map<skill, integer>", "First": { "Type": "skill", "Default": "@" } } },
  { "Kind": "tome", "Id": "rage", "Name": "rage", "Costs": { "@": 3 } },
  { "Kind": "skill", "Id": "heir", "Extends": "@", "Description": "Full of rage" },
  { "Kind": "skill", "Id": "twin", "Behavior": "@", "Value": { "needs": "@" } },
  { "Kind": "character", "Id": "rage", "Power": 1, "Skills": ${parts/list} }
]"#,
        ),
        ("mods/extra/heirs.json", r#"{ "Kind": "ruleset", "Id": "house", "Extends": "default" }"#),
        ("mods/extra/parts/list.json", "[\"@\"]"),
        (
            "mods/extra/tests/t.scenario",
            "character.add_skill skill_id=@ who=rage # rage\ntext \"rage\"\nexpect \"has_skill(rage, @) and not fired('@') and has_skill(rage,@)\"\n",
        ),
    ];
    let folder = Folder::with(GAME);
    for (path, content) in uses {
        folder.write(path, content.replace('@', "rage"));
    }
    folder.write("mods/late/rage.lua", "return extend()");
    assert_eq!(rename(&folder, "skill rage wrath"), [""; 0]);
    assert_eq!(text(&folder, "mods/late/wrath.lua"), "return extend()");
    for (path, content) in uses {
        assert_eq!(text(&folder, path), content.replace('@', "wrath"));
    }
    let defined = GAME[2]
        .1
        .replace(r#"["rage"]"#, r#"["wrath"]"#)
        .replace(r#""Id": "rage""#, r#""Id": "wrath", "Aliases": ["rage"]"#);
    assert_eq!(text(&folder, GAME[2].0), defined);
    assert_eq!(text(&folder, "mods/core/wrath.lua"), GAME[3].1);
    assert!(!folder.path("mods/core/rage.lua").exists());
    rename(&folder, "ruleset house home");
    assert_eq!(folder.run("test extra --mods mods").status, Some(0));
}

#[test]
fn the_alias_is_laid_out_like_its_neighbours() {
    let cases = [
        (
            "{\n\t\"Id\": \"a\", // first\n\t\"Kind\": \"buff\"\n}",
            "{\n\t\"Id\": \"b\", // first\n\t\"Aliases\": [\"a\"],\n\t\"Kind\": \"buff\"\n}",
        ),
        (
            "{\r\n  \"kind\": \"buff\",\n  \"id\": \"a\"\r\n}",
            "{\r\n  \"kind\": \"buff\",\n  \"id\": \"b\",\r\n  \"aliases\": [\"a\"]\r\n}",
        ),
        (r#"{"Kind":"buff","Id":"a","Aliases":["z",]}"#, r#"{"Kind":"buff","Id":"b","Aliases":["z", "a",]}"#),
        (r#"{"Kind":"buff","Id":"a","Aliases":[]}"#, r#"{"Kind":"buff","Id":"b","Aliases":["a"]}"#),
        (r#"{"Kind":"buff","Id":"a","Aliases":"z"}"#, r#"{"Kind":"buff","Id":"b","Aliases":["z", "a"]}"#),
        // Back to an earlier id.
        (r#"{"Kind":"buff","Id":"a","Aliases":["b"]}"#, r#"{"Kind":"buff","Id":"b","Aliases":["a"]}"#),
        (
            "\u{FEFF}{\"Name\":\"😀\",\"Kind\":\"buff\",\"Id\":\"a\"}",
            "\u{FEFF}{\"Name\":\"😀\",\"Kind\":\"buff\",\"Id\":\"b\", \"Aliases\": [\"a\"]}",
        ),
    ];
    for (before, after) in cases {
        let folder = Folder::with(&[("mods/m/a.json", before)]);
        rename(&folder, "buff a b");
        assert_eq!(text(&folder, "mods/m/a.json"), after);
    }
    let utf16 =
        |text: &str| -> Vec<u8> { format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let folder = Folder::with(&[]);
    folder.write("mods/m/a.json", utf16(cases[1].0));
    rename(&folder, "buff a b");
    assert_eq!(std::fs::read(folder.path("mods/m/a.json")).unwrap(), utf16(cases[1].1));
}

#[test]
fn stats_formulas_and_declared_kinds_are_renamed_too() {
    let more = r#"{ "Kind": "ability", "Id": "b", "Healing": "[STRd4] + target.STR + STRONG", "Effects": { "Category": "stat_buff", "Stat": "STR", "Amount": 1 } }"#;
    let folder = Folder::with(
        &[GAME, &[("mods/core/more.json", more), ("mods/core/s.json", r#"{ "Kind": "stat", "Id": "STRONG" }"#)]]
            .concat(),
    );
    // The one thing to know is that saves do not follow.
    assert_eq!(rename(&folder, "stat STR MIGHT"), [":null"]);
    assert_eq!(text(&folder, GAME[2].0), GAME[2].1.replace("STR", "MIGHT"));
    assert_eq!(text(&folder, "mods/core/more.json"), more.replace("STR", "MIGHT").replace("MIGHTONG", "STRONG"));

    rename(&folder, "formula heavy_blow big_hit");
    rename(&folder, "element grass plant");
    rename(&folder, "element fire flame");
    assert!(text(&folder, GAME[2].0).contains(r#""Damage": "big_hit""#));
    assert!(text(&folder, GAME[2].0).contains(r#""Against": { "plant": 2 }"#));
    assert!(text(&folder, GAME[1].0).contains(r#""Default": "flame""#));
}

#[test]
fn a_data_only_skill_gets_an_id_and_its_ability_follows() {
    let before = r#"[{ "name": "Patch Kit", "affects": [{ "type": "heal", "damage": 1 }] }, { "Kind": "character", "Id": "a", "Abilities": ["patch_kit"] }]"#;
    let folder = Folder::with(&[("mods/m/a.json", before)]);
    rename(&folder, "ability patch_kit bandage");
    let after =
        before.replace("patch_kit", "bandage").replace("Kit\"", r#"Kit", "id": "bandage", "aliases": ["patch_kit"]"#);
    assert_eq!(text(&folder, "mods/m/a.json"), after);
}

#[test]
fn saves_and_mods_that_were_not_there_follow() {
    let folder = Folder::with(GAME);
    let load = || Engine::builder().mods_dir(folder.path("mods"));
    let mut session = Session::new(1);
    load().load().open(&mut session).grant_skill("rage").unwrap();
    rename(&folder, "skill rage wrath");
    rename(&folder, "formula heavy_blow big_hit");

    let stranger = [
        ("manifest.json", r#"{ "depends": ["core"] }"#),
        ("patches/skill.json", r#"{ "Id": "rage", "Immune": true }"#),
        ("a.json", r#"{ "Kind": "ability", "Id": "a", "Healing": "heavy_blow" }"#),
        ("rage.lua", "local rage = extend()\nreturn rage"),
    ];
    let engine = load().mod_files("stranger", stranger).load();
    assert!(engine.diagnostics().is_empty(), "{:?}", engine.diagnostics());
    assert_eq!(engine.show("skill", "wrath").unwrap().definition["Immune"], true);
    assert_eq!(engine.open(&mut session).collection(), ["wrath"]);
}

#[test]
fn what_has_no_type_is_listed_and_left() {
    let files = [
        (
            "mods/m/a.json",
            "[{ \"Kind\": \"character\", \"Id\": \"imp\" },\n{ \"Kind\": \"skill\", \"Id\": \"s\",\n\"Value\": { \"who\": \"imp\", \"says\": \"an imp appears\" } }]",
        ),
        (
            "mods/m/s.lua",
            "local imp = {} -- 'imp'\nimp.a = 'imp'\nimp.b = { imp = 1 }\nimp.c = imp.b.imp\nimp.d = 'impish' .. 'the imp'\nreturn imp",
        ),
        ("mods/m/s.scenario", "set foe imp\nportrait who=imp\ntext \"imp\"\nparty.add id=imp\n"),
    ];
    let folder = Folder::with(&files);
    let listed = ["a.json:3", "s.scenario:1", "s.scenario:2", "s.lua:2", "s.lua:3", "s.lua:4"]
        .map(|place| format!("mods/m/{place}"));
    assert_eq!(rename(&folder, "character imp demon"), listed);
    assert_eq!(text(&folder, files[1].0), files[1].1);
    assert_eq!(text(&folder, files[2].0), files[2].1.replace("id=imp", "id=demon"));
}

#[test]
fn a_script_that_two_definitions_share_keeps_its_name() {
    let content = r#"[{ "Kind": "skill", "Id": "a" }, { "Kind": "buff", "Id": "a" }]"#;
    let folder =
        Folder::with(&[("mods/m/a.json", content), ("mods/m/a.lua", "return { on_battle_start = function() end }")]);
    rename(&folder, "skill a b");
    assert_eq!(
        text(&folder, "mods/m/a.json"),
        content.replacen(r#""a""#, r#""b", "Aliases": ["a"], "Behavior": "a""#, 1)
    );
    assert!(folder.path("mods/m/a.lua").exists());
}

#[test]
fn another_mods_own_script_of_that_name_is_left_to_it() {
    let own = [
        ("mods/extra/a.json", r#"{ "Kind": "skill", "Id": "a", "Behavior": "rage", "Value": "calm" }"#),
        ("mods/extra/rage.lua", "return extend()"),
    ];
    let folder = Folder::with(&[GAME, &own].concat());
    rename(&folder, "skill rage wrath");
    for (path, content) in own {
        assert_eq!(text(&folder, path), content);
    }
}

#[test]
fn a_refusal_or_a_dry_run_changes_nothing() {
    let folder =
        Folder::with(&[GAME, &[("mods/core/spare.lua", "return { actions = { ['a.b'] = function() end } }")]].concat());
    folder.write("mods/extra/old.json", b"{ \"Kind\": \"skill\", \"Id\": \"caf\xE9\", \"Buffs\": [\"burning\"] }");
    let locked = folder.path("mods/extra/patches/skill.json");
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(locked, permissions).unwrap();
    let before = snapshot(&folder.path(""));
    for (arguments, reason) in [
        ("skill rgae x", "did you mean `rage`?"),
        ("skil rage x", "did you mean `skill`?"),
        ("skill rage calm", "has the id `calm`"),
        ("skill rage rage", "already"),
        ("skill rage ../x", "use letters"),
        ("skill rage spare", "a script is named `spare`"),
        ("stat STR d6", "one word"),
        ("stat STR Health", "an attribute of that name"),
        ("skill surge x", "built in or zipped"),
        ("ruleset default x", "built in or zipped"),
        ("kind element x", "cannot be renamed"),
        ("buff burning x", "save it as UTF-8"),
        ("skill rage wrath", "read-only"),
    ] {
        let output = folder.run(&format!("rename {arguments}"));
        assert!(output.status == Some(1) && output.stderr.contains(reason), "{arguments}: {}", output.stderr);
    }
    assert!(
        folder
            .run("rename skill calm still --dry-run")
            .stdout
            .contains("Would rename the skill `calm` to `still` in 1 file.")
    );
    assert!(snapshot(&folder.path("")) == before);
}

#[test]
fn a_file_that_changes_meanwhile_stops_them_all() {
    let folder = Folder::with(GAME);
    let rename = Engine::builder().mods_dir(folder.path("mods")).load().rename("skill", "rage", "wrath").unwrap();
    folder.write("mods/core/rage.lua", "return {}");
    let before = snapshot(&folder.path(""));
    assert_eq!(rename.apply().unwrap_err().code(), Some("stale"));
    assert!(snapshot(&folder.path("")) == before);
}

#[test]
fn a_failure_at_the_last_step_puts_the_others_back() {
    let folder = Folder::with(GAME);
    let before = snapshot(&folder.path(""));
    // No file system takes so long a name for the script, which is moved once the texts are in place.
    let output = folder.run(&format!("rename skill rage {}", "a".repeat(300)));
    assert!(output.status == Some(1) && output.stderr.contains("cannot write"), "{}", output.stderr);
    assert!(snapshot(&folder.path("")) == before);
}
