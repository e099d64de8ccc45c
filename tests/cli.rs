//! The main job from the command line: drop in a mod, grant its skill, fight, and be told what is wrong.

mod support;

use serde_json::{Value, json};
use support::{Folder, assert_near};

const DUEL: (&str, &str) = (
    "mods/duel.json",
    r#"[{ "Kind": "ruleset", "Id": "flat", "Variance": [1, 1] },
        { "Kind": "character", "Items": [{ "Id": "a", "Power": 100 }, { "Id": "b", "Power": 150 }] }]"#,
);

fn of_type<'a>(events: &'a [Value], wanted: &'a str) -> impl Iterator<Item = &'a Value> {
    events.iter().filter(move |event| event["type"] == wanted)
}

#[test]
fn the_demo_plays_to_its_end_in_an_empty_folder() {
    let folder = Folder::with(&[]);
    let output = folder.run("run");
    assert_eq!((output.status, output.stderr.as_str()), (Some(0), ""));
    assert!(output.stdout.lines().count() < 60 && !output.stdout.contains('\u{1b}'));
    let events = folder.run("run --json").lines();
    for wanted in ["skill_granted", "collection_changed", "suppressed", "retry", "battle_ended"] {
        assert!(of_type(&events, wanted).next().is_some(), "{wanted}");
    }
    assert_eq!(events.last().unwrap()["type"], "run_ended");
    assert_eq!(folder.run("check --json").json()["diagnostics"], json!([]));
}

#[test]
fn a_new_skill_in_two_files_and_one_line_changes_the_next_battle() {
    let folder = Folder::with(&[
        DUEL,
        ("mods/spark.json", r#"{ "kind": "skill", "id": "spark", "value": 2 }"#),
        ("mods/spark.lua", "local spark = {}\nfunction spark:get_power_modifier() return self.value end\nreturn spark"),
        (
            "s.scenario",
            "party.add id=a\nbattle.init enemies=b\naction character.add_skill skill_id=spark\nbattle.init enemies=b",
        ),
    ]);
    let events = folder.run("run s.scenario --rules flat --json").lines();
    let ends: Vec<_> = of_type(&events, "battle_ended")
        .map(|end| (end["outcome"].as_str().unwrap(), end["attacker_total"].as_f64().unwrap()))
        .collect();
    assert_eq!(ends, [("LOSS", 100.0), ("WIN", 200.0)]);
}

#[test]
fn broken_json_a_failing_hook_and_an_endless_loop_are_located_and_the_rest_runs() {
    let faults = [
        ("mods/x.json", "{ \"Kind\": \"skill\",\n \"Id\" \"x\" }"),
        ("mods/odd.lua", "return { on_battle_start = function(self)\n return self.value.missing end }"),
        ("mods/odd.lua", "return { on_battle_start = function()\n while true do end end }"),
    ];
    for (file, text) in faults {
        let roster = r#"[{ "Kind": "skill", "Id": "odd" }, { "Kind": "character", "Id": "c", "Power": 200, "Skills": ["odd", "surge"] }]"#;
        let folder = Folder::with(&[
            DUEL,
            ("mods/c.json", roster),
            (file, text),
            ("s.scenario", "battle.init allies=c enemies=b\ntext after"),
        ]);
        let (battle, run) =
            (folder.run("battle --attacker c --defender b --rules flat --json"), folder.run("run s.scenario"));
        assert_near(battle.json()["attacker"]["total"].as_f64().unwrap(), 250.0);
        assert!(run.stdout.contains("after"));
        for output in [battle, run] {
            assert!(
                output.status == Some(1)
                    && output.stderr.contains(&format!("{file}:2:"))
                    && output.stderr.contains("help:"),
                "{}",
                output.stderr
            );
        }
    }
}

#[test]
fn a_seed_is_shown_and_replays_and_a_slot_may_be_empty() {
    let folder = Folder::with(&[DUEL]);
    let first = folder.run("battle --attacker a,,a --defender b --json").json();
    assert_eq!(
        folder.run(&format!("battle --attacker a,,a --defender b --json --seed {}", first["seed"])).json(),
        first
    );
    assert_eq!((&first["attacker"]["units"][1]["slot"], &first["mode"]), (&json!(3), &json!("clash")));
}

#[test]
fn wrong_usage_is_status_2_and_a_wrong_id_is_status_1_with_the_nearest() {
    let folder = Folder::with(&[]);
    for usage in
        ["battle --attacker mira", "dance", "battle --attacker mira --defender mira --mode brawl", "roll d6 --stat STR"]
    {
        assert_eq!(folder.run(usage).status, Some(2), "{usage}");
    }
    let wrong = [
        ("battle --attacker mirra --defender mira", "`mira`"),
        ("show skill surg", "`surge`"),
        ("list skil", "`skill`"),
        ("run demmo", "demmo"),
        ("run no.scenario", "no.scenario"),
        ("check --mods nowhere", "nowhere"),
    ];
    for (command, hint) in wrong {
        let output = folder.run(command);
        assert!(output.status == Some(1) && output.stderr.contains(hint), "{command}: {}", output.stderr);
    }
}

#[test]
fn colour_is_for_terminals_and_a_mods_text_steers_none() {
    let folder = Folder::with(&[(
        "mods/s.json",
        r#"{ "Kind": "skill", "Id": "x", "Name": "\u001b[2Jwipe", "Behavior": "\u001b[2J" }"#,
    )]);
    let forced = |no_color: &str| {
        support::Output::from(
            folder
                .command("list skill --mods mods")
                .env("CLICOLOR_FORCE", "1")
                .env("NO_COLOR", no_color)
                .output()
                .unwrap(),
        )
    };
    let (coloured, plain) = (forced(""), forced("1"));
    assert!(coloured.stdout.contains("\u{1b}[1m") && !plain.stdout.contains('\u{1b}') && plain.stdout.contains("wipe"));
    assert!(!coloured.stdout.contains("\u{1b}[2J") && !coloured.stderr.contains("\u{1b}[2J"));
}

#[test]
fn rust_log_shows_the_tracing() {
    let output = support::Output::from(Folder::with(&[]).command("check").env("RUST_LOG", "info").output().unwrap());
    assert!(output.stderr.contains("loaded") && !output.stdout.contains("INFO"));
}

#[test]
fn show_has_a_switch_that_was_turned_off_and_none_that_was_never_on() {
    let shown = Folder::with(&[]).run("show skill guard").stdout;
    assert!(shown.contains("Overlap") && !shown.contains("Immune"), "{shown}");
}

#[test]
fn a_reader_that_has_gone_costs_neither_the_save_nor_the_exit_status() {
    let folder = Folder::with(&[("f.scenario", "text one\nexpect \"1 == 2\"")]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("run f.scenario --save s.json").stdout(writer).output().unwrap();
    assert!(output.status.code() == Some(1) && folder.path("s.json").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = support::Output::from(Folder::with(&[]).command("roll 1d6").stdout(full).output().unwrap());
    assert!(output.status == Some(1) && output.stderr.contains("cannot write the output"), "{}", output.stderr);
}
