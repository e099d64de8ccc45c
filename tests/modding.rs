//! `init`, `new`, `test`, `pack` and `completions`, as a modder uses them.

mod support;

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use support::{Folder, Output};

#[track_caller]
fn succeeds(folder: &Folder, arguments: &str) -> Output {
    let output = folder.run(arguments);
    assert_eq!(output.status, Some(0), "{arguments}\n{}\n{}", output.stdout, output.stderr);
    output
}

#[track_caller]
fn fails(folder: &Folder, arguments: &str, reason: &str) -> Output {
    let output = folder.run(arguments);
    assert!(output.status == Some(1) && output.stderr.contains(reason), "{arguments}\n{}", output.stderr);
    output
}

fn read(folder: &Folder, path: &str) -> Vec<u8> {
    std::fs::read(folder.path(path)).unwrap()
}

/// Each test's `mod/name`, and whether it passed.
fn verdicts(output: &Output) -> Value {
    let report = output.json();
    let name = |test: &Value| format!("{}/{}", test["mod"].as_str().unwrap(), test["name"].as_str().unwrap());
    report["tests"].as_array().unwrap().iter().map(|test| (name(test), test["passed"].clone())).collect()
}

#[test]
fn from_an_empty_folder_to_a_zip_that_loads_alone() {
    let folder = Folder::with(&[]);
    for command in
        ["init", "run scripts/start.scenario --seed 1", "new skill spark", "new buff spark", "new ability spark"]
    {
        succeeds(&folder, command);
    }
    assert_eq!(succeeds(&folder, "check --json").json()["diagnostics"], json!([]));
    assert_eq!(succeeds(&folder, "test --json").json()["passed"], 4);
    assert_eq!(succeeds(&folder, "pack --json").json()["path"], "my_mod.zip");
    assert_eq!(succeeds(&folder, "test --mods my_mod.zip --json").json()["passed"], 4);
}

#[test]
fn scaffolds_work_under_any_name_that_is_accepted() {
    let folder = Folder::with(&[]);
    succeeds(&folder, "new mod tests --mods mods");
    for name in ["end", "7-up", "Огонь", "heal", "Devil's"] {
        for kind in ["skill", "buff", "ability"] {
            succeeds(&folder, &format!("new {kind} {name} --mods mods"));
        }
    }
    let report = succeeds(&folder, "test --mods mods --json").json();
    assert_eq!((&report["passed"], &report["diagnostics"]), (&json!(16), &json!([])));
    for name in ["../out", "a/b", "a\"b", "nul", "COM1", ".hidden", "a.b"] {
        assert_eq!(folder.run(&format!("new mod {name}")).status, Some(2), "{name}");
    }
    fails(&folder, "new skill x --mod ../out --mods mods", "is no name for one");
}

#[test]
fn nothing_is_overwritten() {
    let mine =
        ["mods/m/skills/x.lua", "scripts/start.scenario", ".vscode/settings.json", ".skillforge/mod.schema.json"];
    let folder = Folder::with(&mine.map(|path| (path, "mine")));
    fails(&folder, "new skill x --mod m", "x.lua already exists");
    assert!(!folder.path("mods/m/skills/x.json").exists());
    fails(&folder, "new mod m", "already exists");
    fails(&folder, "new skill surge --mod m", "patch it");
    fails(&folder, "new skill y --mod stardust", "is not a folder");
    assert!(succeeds(&folder, "init").stderr.contains("settings.json is left as it is"));
    assert_eq!(succeeds(&folder, "init --json").json()["created"], json!([]));
    assert!(mine.iter().all(|path| read(&folder, path) == b"mine"));

    succeeds(&folder, "init --editor");
    assert_eq!(mine.map(|path| read(&folder, path) == b"mine"), [true, true, true, false]);
}

#[test]
fn new_mod_sets_up_editors_and_new_asks_which_mod() {
    let folder = Folder::with(&[]);
    succeeds(&folder, "new mod a");
    let settings: Value = serde_json::from_slice(&read(&folder, ".vscode/settings.json")).unwrap();
    let schemas = settings["json.schemas"].as_array().unwrap();
    assert!(schemas.len() > 1 && schemas.iter().all(|entry| folder.path(entry["url"].as_str().unwrap()).is_file()));
    succeeds(&folder, "new mod b");
    fails(&folder, "new buff x", "several mods: `a`, `b`");
}

#[test]
fn inside_a_mod_the_commands_mean_that_mod() {
    let folder = Folder::with(&[("manifest.json", r#"{ "id": "solo" }"#)]);
    succeeds(&folder, "new buff x");
    fails(&folder, "new mod nested", "game's folder");
    assert_eq!(verdicts(&succeeds(&folder, "test --json")), json!({ "solo/x_buff": true }));
    let files = json!(["buffs/x.json", "manifest.json", "tests/x_buff.scenario"]);
    assert_eq!(succeeds(&folder, "pack --json").json()["files"], files);
}

#[test]
fn any_problem_fails_its_own_test_and_no_other() {
    let choice = "select \"Which?\"\noption \"A\" -> :a\noption \"B\" -> :b\n:a\nexpect \"false\"\n:b\n";
    let folder = Folder::with(&[
        ("mods/a/tests/1_sets.scenario", "flag seen 1\nexpect \"seen == 1\""),
        ("mods/a/tests/2_is_fresh.scenario", "expect \"seen != 1\""),
        ("mods/a/tests/same.scenario", "expect \"1 == 2\""),
        ("mods/a/tests/deep/same.scenario", "$include{../setup.scenario}\nexpect \"ready == 1\""),
        ("mods/a/tests/setup.scenario", "flag ready 1"),
        ("mods/a/tests/unreached.scenario", "end\naction no.such_action"),
        ("mods/a/tests/warns.scenario", "action battle.init enemies=rock"),
        ("mods/b/tests/same.scenario", "expect \"1 == 1\""),
        ("mods/b/tests/unreached.scenario", "end\naction no.such_action"),
        ("mods/b/tests/open_choice.scenario", choice),
        ("mods/b/tests/answered.scenario", &format!("choose: 2\n{choice}")),
        ("mods/b/scenarios/camp.scenario", &format!("scene: camp\n{choice}flag rested 1")),
        ("mods/b/tests/camp.scenario", &format!("scene: camp\nchoose: 2,2\n{choice}expect \"rested == 1\"")),
        ("mods/b/tests/fault.scenario", "action battle.init allies=rock enemies=rock"),
        ("mods/b/broken.lua", "return { on_battle_start = function() error('no') end }"),
        (
            "mods/b/data.json",
            r#"[{ "Kind": "skill", "Id": "broken" }, { "Kind": "character", "Id": "rock", "Power": 1, "Skills": "broken" }]"#,
        ),
    ]);
    let expected = json!({
        "a/1_sets": true, "a/2_is_fresh": true, "a/deep/same": true, "a/same": false, "a/unreached": false,
        "a/warns": false, "b/answered": true, "b/fault": false, "b/open_choice": false, "b/same": true,
        "b/unreached": false, "b/camp": true,
    });
    assert_eq!(verdicts(&fails(&folder, "test --mods mods --json", "expected `1 == 2`")), expected);
    assert_eq!(verdicts(&succeeds(&folder, "test mods/b --only same --mods mods --json")), json!({ "b/same": true }));
    fails(&folder, "test c --mods mods", "the mods are `a`, `b`");
    fails(&folder, "test --only nothing --mods mods", "no test has");
}

#[test]
fn a_mod_that_does_not_load_does_not_pass() {
    let folder = Folder::with(&[("mods/a/tests/t.scenario", "expect \"true\""), ("mods/a/x.json", "{ \"Kind\": ")]);
    assert!(fails(&folder, "test a --mods mods", "x.json").stdout.contains("1 problem while loading"));
    folder.write("mods/a/x.json", "{}");
    folder.write("mods/a/manifest.json", r#"{ "depends": ["absent"] }"#);
    fails(&folder, "test a --mods mods", "absent");
    fails(&folder, "pack a --mods mods", "absent");
}

#[test]
fn a_zip_depends_only_on_the_files() {
    let files = [
        ("mods/m/data/a.json", r#"{ "Kind": "skill", "Id": "a", "Image": "data/a" }"#),
        ("mods/m/data/a.svg", "<svg/>"),
    ];
    let (first, second) = (Folder::with(&files), Folder::with(&[files[1], files[0]]));
    for clutter in [".git/config", "data/a.json.bak", "data/.a.json.swp", "m.zip"] {
        second.write(&format!("mods/m/{clutter}"), "clutter");
    }
    let file = std::fs::File::options().write(true).open(second.path(files[0].0)).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)).unwrap();
    succeeds(&first, "pack m --mods mods");
    succeeds(&second, "pack mods/m --mods mods --output out/");
    assert_eq!(read(&first, "m.zip"), read(&second, "out/m.zip"));

    let loaded = succeeds(&first, "check --mods m.zip --json").json();
    assert_eq!((&loaded["mods"][0]["id"], &loaded["diagnostics"]), (&json!("m"), &json!([])));
}

#[test]
fn an_error_keeps_the_last_zip_and_anothers_error_does_not_matter() {
    let folder = Folder::with(&[("mods/m/a.json", r#"{ "Kind": "skill", "Id": "a" }"#), ("mods/other/x.json", "{")]);
    succeeds(&folder, "pack m --mods mods");
    let good = read(&folder, "m.zip");
    folder.write("mods/m/a.json", r#"{ "Kind": "skill", "Id": "a", "Priority": "high" }"#);
    assert_eq!(fails(&folder, "pack m --mods mods --json", "is not packed").json()["diagnostics"][0]["line"], 1);
    assert_eq!(read(&folder, "m.zip"), good);
}

#[test]
fn pack_warns_of_a_dependency_that_is_not_declared() {
    let folder = Folder::with(&[
        ("mods/core/a.json", r#"{ "Kind": "skill", "Items": [{ "Id": "held" }, { "Id": "patched" }] }"#),
        ("mods/m/a.json", r#"{ "Kind": "character", "Id": "c", "Skills": ["held"] }"#),
        ("mods/m/patches/skill.json", r#"{ "Id": "patched", "Priority": 1 }"#),
        ("mods/wild/patches/skill.json", r#"{ "Id": "*", "Immune": true }"#),
    ]);
    let warnings = |id: &str| succeeds(&folder, &format!("pack {id} --mods mods --json")).json()["diagnostics"].clone();
    let found = warnings("m");
    let hints: Vec<&Value> = found.as_array().unwrap().iter().map(|warning| &warning["hint"]).collect();
    assert_eq!(hints, ["add \"core\" to `depends` in manifest.json"; 2]);
    assert_eq!(warnings("wild"), json!([]));
    folder.write("mods/m/manifest.json", r#"{ "depends": ["core"] }"#);
    assert_eq!(warnings("m"), json!([]));
}

#[test]
fn completions_know_the_commands_and_flags() {
    let folder = Folder::with(&[]);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = succeeds(&folder, &format!("completions {shell}")).stdout;
        assert!(script.contains("pack") && script.contains("attacker"), "{shell}");
    }
}

#[test]
fn a_scaffold_beside_loose_files_stays_in_their_mod() {
    let folder = Folder::with(&[("mods/spark.json", r#"{ "Kind": "skill", "Id": "spark" }"#)]);
    for command in ["new skill bolt", "new buff haste", "pack"] {
        succeeds(&folder, command);
    }
    assert_eq!(succeeds(&folder, "test --mods local.zip --json").json()["passed"], 2);
    fails(&folder, "new mod builtin", "the engine's own");
}

#[test]
fn commands_find_the_mods_from_inside_them() {
    let folder = Folder::with(&[
        ("mods/m/manifest.json", r#"{ "depends": ["n"] }"#),
        ("mods/m/broken.json", "{"),
        ("mods/n/manifest.json", "{}"),
        ("apart/manifest.json", "{}"),
        ("apart/broken.json", "{"),
    ]);
    for inside in ["mods", "mods/m", "apart"] {
        let output = Output::from(folder.command("check --json").current_dir(folder.path(inside)).output().unwrap());
        let found = output.json()["diagnostics"].take();
        let is_it = found[0]["file"].as_str().is_some_and(|file| file.ends_with("broken.json"));
        assert!(is_it && found[1].is_null(), "in {inside}: {found}");
    }
    folder.command("pack n").current_dir(folder.path("mods")).output().unwrap();
    assert!(folder.path("n.zip").exists());
}
