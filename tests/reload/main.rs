//! Hot reload, against the system's events and against polling.

/// Makes two tests of each function that takes a [`By`].
macro_rules! under_both_watchers {
    ($($name:ident),+ $(,)?) => {
        mod events {
            $(#[test]
            fn $name() {
                super::$name(crate::By::Events)
            })+
        }

        mod polling {
            $(#[test]
            fn $name() {
                super::$name(crate::By::Polling)
            })+
        }
    };
}

#[path = "../support/mod.rs"]
mod support;

mod field;
#[cfg(unix)]
mod links;
#[cfg(target_os = "linux")]
mod system;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;
use skillforge::{Engine, EngineBuilder, Event, Fighter, Matchup, Progress, Reload, Session};
use support::{Folder, problems};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long a test listens for a reload that must not come.
const SILENCE: Duration = Duration::from_millis(400);

under_both_watchers!(
    each_way_that_editors_and_git_write_a_file_gives_one_reload,
    a_file_caught_in_the_middle_of_a_save_never_vanishes,
    a_mod_folder_or_zip_is_added_replaced_and_removed,
    a_mods_directory_that_does_not_exist_yet_is_noticed_and_so_are_locales_and_manifests,
    a_helper_that_was_broken_at_the_start_is_not_reported_again_and_works_once_fixed,
    watching_can_be_switched_off_and_an_open_game_keeps_its_content,
    a_session_at_a_choice_carries_on_in_the_edited_scenario,
    battle_watch_repeats_the_same_seed_with_each_good_save,
    run_watch_replays_an_ended_scenario_and_carries_on_at_a_choice,
);

#[derive(Clone, Copy)]
enum By {
    Events,
    Polling,
}

const ROSTER: &str = r#"[{ "Kind": "ruleset", "Id": "default", "Variance": [1, 1] },
    { "Kind": "character", "Items": [{ "Id": "hero", "Power": 10, "Health": 50, "Skills": ["boost"] }, { "Id": "dummy", "Power": 1 }] }]"#;
const BOOST: &str = "return { get_power_modifier = function(self) return self.value end }";

fn skill(value: u32) -> String {
    format!(r#"{{ "Kind": "skill", "Id": "boost", "Behavior": "boost", "Value": {value} }}"#)
}

fn game() -> Folder {
    Folder::with(&[("mods/m/roster.json", ROSTER), ("mods/m/boost.json", &skill(1)), ("mods/m/boost.lua", BOOST)])
}

fn watching(folder: &Folder, by: By) -> EngineBuilder {
    let builder =
        Engine::builder().optional_mods_dir(folder.path("mods")).watch(true).settle_time(Duration::from_millis(200));
    match by {
        By::Events => builder,
        By::Polling => builder.watch_by_polling(Duration::from_millis(20)),
    }
}

fn power(engine: &Engine) -> f64 {
    engine.open(&mut Session::new(1)).battle(&Matchup::new(["hero"], ["dummy"])).unwrap().attacker.total
}

#[track_caller]
fn reloaded(engine: &Engine) -> Reload {
    engine.wait_for_reload(PATIENCE).expect("a reload")
}

#[track_caller]
fn applied(engine: &Engine) {
    let reload = reloaded(engine);
    assert!(reload.applied, "{:?}", reload.diagnostics);
}

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, text) in files {
        zip.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn each_way_that_editors_and_git_write_a_file_gives_one_reload(by: By) {
    let folder = game();
    let (engine, file) = (watching(&folder, by).load(), folder.path("mods/m/boost.json"));
    let through = |temporary: &str, text: &str| {
        folder.write(temporary, text);
        fs::rename(folder.path(temporary), &file).unwrap();
    };
    type Save<'a> = &'a dyn Fn(&str);
    let ways: [(&str, Save); 6] = [
        ("in place", &|text| fs::write(&file, text).unwrap()),
        ("through a temporary file", &|text| through("mods/m/boost.json.tmp", text)),
        ("through a file elsewhere", &|text| through("elsewhere.json", text)),
        ("as Vim does", &|text| {
            folder.write("mods/m/.boost.json.swp", "\0");
            fs::rename(&file, folder.path("mods/m/boost.json~")).unwrap();
            fs::write(&file, text).unwrap();
            fs::remove_file(folder.path("mods/m/boost.json~")).unwrap();
        }),
        ("as git does, with the folder made anew", &|text| {
            fs::remove_dir_all(folder.path("mods")).unwrap();
            [("roster.json", ROSTER), ("boost.lua", BOOST), ("boost.json", text)]
                .iter()
                .for_each(|(name, text)| folder.write(&format!("mods/m/{name}"), text));
        }),
        ("in a burst", &|text| {
            (100..120).map(skill).chain([text.to_owned()]).for_each(|text| fs::write(&file, text).unwrap())
        }),
    ];
    for ((way, write), value) in ways.into_iter().zip(2..) {
        write(&skill(value));
        applied(&engine);
        assert_eq!(power(&engine), f64::from(10 * value), "{way}");
        assert!(engine.wait_for_reload(SILENCE).is_none(), "{way}");
    }
}

fn a_file_caught_in_the_middle_of_a_save_never_vanishes(by: By) {
    let folder = game();
    let (engine, file, text) =
        (watching(&folder, by).settle_time(Duration::from_secs(1)).load(), folder.path("mods/m/boost.json"), skill(2));
    let steps: [&dyn Fn(); 3] = [&|| fs::remove_file(&file).unwrap(), &|| fs::write(&file, "").unwrap(), &|| {
        fs::write(&file, &text[..30]).unwrap()
    }];
    let half_save = |expected: f64| {
        for step in steps {
            step();
            assert!(engine.poll().is_none() && power(&engine) == expected);
        }
    };
    half_save(10.0);
    fs::write(&file, &text).unwrap();
    applied(&engine);
    half_save(20.0);
    let refused = reloaded(&engine);
    assert!(
        !refused.applied && refused.diagnostics.len() == 1 && refused.diagnostics[0].line() == Some(1),
        "{refused:?}"
    );
    assert!(power(&engine) == 20.0 && engine.wait_for_reload(SILENCE).is_none());
    fs::write(&file, &text).unwrap();
    applied(&engine);
}

fn a_mod_folder_or_zip_is_added_replaced_and_removed(by: By) {
    let folder = game();
    let engine = watching(&folder, by).load();
    let patch = |value: u32| format!(r#"{{ "Items": [{{ "Id": "boost", "Value": {value} }}] }}"#);
    let changes: [(&dyn Fn(), f64); 7] = [
        (&|| folder.write("mods/n/patches/skill.json", patch(2)), 20.0),
        (&|| folder.write("mods/n/patches/skill.json", patch(3)), 30.0),
        (&|| folder.write("mods/z.zip", zip(&[("z/patches/skill.json", &patch(4))])), 40.0),
        (&|| folder.write("mods/z.zip", zip(&[("patches/skill.json", &patch(5))])), 50.0),
        (&|| fs::remove_file(folder.path("mods/z.zip")).unwrap(), 30.0),
        (&|| fs::rename(folder.path("mods/n"), folder.path("shelved")).unwrap(), 10.0),
        (
            &|| {
                folder
                    .write("mods/boost.lua", "local b = extend() function b:get_power_modifier() return 7 end return b")
            },
            70.0,
        ),
    ];
    for (change, expected) in changes {
        change();
        applied(&engine);
        assert_eq!(power(&engine), expected);
    }
}

fn a_mods_directory_that_does_not_exist_yet_is_noticed_and_so_are_locales_and_manifests(by: By) {
    let folder = Folder::with(&[]);
    let engine = watching(&folder, by).load();
    folder.write("mods/m/skill.json", r#"{ "Kind": "skill", "Id": "s", "Name": "key" }"#);
    applied(&engine);
    folder.write("mods/m/locale/en.properties", "key=Spark");
    applied(&engine);
    folder.write("mods/m/manifest.json", r#"{ "version": "2" }"#);
    applied(&engine);
    assert_eq!(
        (&engine.list("skill").unwrap()[0]["Name"], engine.mods()[0].version.as_deref()),
        (&"Spark".into(), Some("2"))
    );
}

fn a_helper_that_was_broken_at_the_start_is_not_reported_again_and_works_once_fixed(by: By) {
    let folder = game();
    folder.write(
        "mods/m/boost.lua",
        "local n = require('number') return { get_power_modifier = function() return n end }",
    );
    folder.write("mods/m/lib/number.lua", "return 3 +");
    let engine = watching(&folder, by).load();
    assert!(engine.diagnostics().iter().any(|error| error.file().unwrap().ends_with("number.lua")));
    assert!((0..10).all(|_| engine.poll().is_none()) && power(&engine) == 10.0);
    folder.write("mods/m/boost.json", skill(2));
    let unrelated = reloaded(&engine);
    assert!(unrelated.applied && unrelated.diagnostics.is_empty(), "an old error holds up no other edit");
    folder.write("mods/m/lib/number.lua", "return 3 + 1");
    applied(&engine);
    assert!(power(&engine) == 40.0 && engine.diagnostics().is_empty());
}

fn watching_can_be_switched_off_and_an_open_game_keeps_its_content(by: By) {
    let folder = game();
    let (engine, mut session) = (watching(&folder, by).load(), Session::new(1));
    engine.set_watching(false).unwrap();
    folder.write("mods/m/boost.json", skill(2));
    assert!(engine.wait_for_reload(SILENCE).is_none() && power(&engine) == 10.0);
    let mut open = engine.open(&mut session);
    engine.set_watching(true).unwrap();
    applied(&engine);
    assert_eq!((open.battle(&Matchup::new(["hero"], ["dummy"])).unwrap().attacker.total, power(&engine)), (10.0, 20.0));
}

#[test]
fn hooks_do_not_pile_up() {
    let folder = game();
    folder.write(
        "mods/m/boost.lua",
        "return { on_battle_start = function(self, ctx) self.owner:add_flat(5) ctx:log('hook') end }",
    );
    let engine = Engine::builder().mods_dir(folder.path("mods")).load();
    let fight = || {
        let report = engine.open(&mut Session::new(1)).battle(&Matchup::new(["hero"], ["dummy"])).unwrap();
        (report.attacker.total, report.events.iter().filter(|event| matches!(event, Event::Log { .. })).count())
    };
    assert!((0..20).all(|_| engine.reload().applied));
    assert_eq!(fight(), (15.0, 1));
    folder.write("mods/m/boost.lua", "return {}");
    assert!(engine.reload().applied);
    assert_eq!(fight(), (10.0, 0));
}

#[test]
fn state_buffs_and_cooldowns_carry_over_take_the_new_numbers_and_sleep_while_undefined() {
    let folder = game();
    let extras = |bonus: u32| {
        let buff = format!(
            r#"{{ "Kind": "buff", "Id": "tonic", "Modifiers": [{{ "Attribute": "Luck", "Value": {bonus} }}], "DurationSeconds": 60 }}"#
        );
        folder.write("mods/x/data.json", format!(r#"[{buff}, {{ "Kind": "skill", "Id": "tally" }}, {{ "Kind": "ability", "Id": "rest", "Healing": 1, "CooldownMs": 9000 }}]"#));
        let count = "self.saved.hits = (self.saved.hits or 0) + 1";
        folder.write("mods/x/tally.lua", format!("return {{ on_battle_start = function(self) {count} self.owner:add_flat(self.saved.hits * {bonus}) end }}"));
    };
    extras(1);
    let (engine, mut session) = (Engine::builder().mods_dir(folder.path("mods")).load(), Session::new(1));
    let hit = |session: &mut Session| {
        engine.open(session).battle(&Matchup::new([Fighter::entity("hero")], ["dummy"])).unwrap().attacker.total
    };
    let mut game = engine.open(&mut session);
    game.grant_skill("tally").unwrap();
    game.add_buff("hero", "tonic").unwrap();
    game.use_ability("hero", "rest", None).unwrap();
    game.set_flag("met", 1);
    drop(game);
    assert_eq!([0; 3].map(|_| hit(&mut session)), [11.0, 12.0, 13.0]);

    fs::remove_dir_all(folder.path("mods/x")).unwrap();
    assert!(engine.reload().applied);
    let mut game = engine.open(&mut session);
    let warnings = problems(&game.take_events());
    assert!(warnings.len() == 1 && warnings[0].message().contains("`tally`, `tonic`"), "{warnings:?}");
    assert_eq!((game.has_skill("tally"), game.stat("hero", "Luck").unwrap()), (false, 0.0));
    drop(game);
    assert_eq!(hit(&mut session), 10.0);

    extras(2);
    assert!(engine.reload().applied);
    assert_eq!(hit(&mut session), 18.0);
    let mut game = engine.open(&mut session);
    assert_eq!((game.stat("hero", "Luck").unwrap(), game.flag("met")), (2.0, 1.into()));
    assert_eq!(game.use_ability("hero", "rest", None).unwrap_err().code(), Some("cooldown"));
}

fn a_session_at_a_choice_carries_on_in_the_edited_scenario(by: By) {
    let folder = game();
    folder.write("s.scenario", "set gold 5\nselect \"Go?\"\noption \"Yes\"\ntext \"old\"");
    let (engine, mut session) =
        (watching(&folder, by).scenario_file(folder.path("s.scenario")).load(), Session::new(1));
    engine.open(&mut session).start_scenario("s").unwrap();
    folder.write("s.scenario", "text \"not again\"\nselect \"Earlier\"\noption \"x\"\nselect \"Go?\"\noption \"Yes\"\noption \"Also\"\ntext \"new ${gold}\"");
    applied(&engine);
    let mut game = engine.open(&mut session);
    assert!(matches!(game.resume(), Progress::Choice { options, .. } if options == ["Yes", "Also"]));
    game.choose(2).unwrap();
    let texts: Vec<_> = game
        .take_events()
        .into_iter()
        .filter_map(|event| if let Event::Text { text, .. } = event { Some(text) } else { None })
        .collect();
    assert_eq!(texts, ["new 5"]);
}

#[test]
fn a_fight_in_progress_carries_on_with_the_new_numbers_and_its_scripts_state() {
    let data = |damage: u32| {
        format!(
            r#"[{{ "Kind": "ability", "Id": "jab", "Damage": {damage}, "DamageType": "physical" }}, {{ "Kind": "skill", "Id": "combo" }},
            {{ "Kind": "character", "Items": [{{ "Id": "boxer", "Health": 9, "Abilities": ["jab"], "Skills": ["combo"] }}, {{ "Id": "bag", "Health": 100 }}] }}]"#
        )
    };
    let combo = |step: u32| {
        format!(
            "return {{ modify_damage_dealt = function(self, _, amount) self.state.n = (self.state.n or 0) + {step} return amount + self.state.n end }}"
        )
    };
    let folder = Folder::with(&[("mods/m/data.json", &data(10)), ("mods/m/combo.lua", &combo(1))]);
    let (engine, mut session) = (Engine::builder().mods_dir(folder.path("mods")).load(), Session::new(1));
    engine
        .open(&mut session)
        .start_fight(&Matchup::new(["boxer"], ["bag"]).played_by_host(skillforge::Side::Attacker))
        .unwrap();
    let mut jab = || {
        let mut game = engine.open(&mut session);
        game.decide(&skillforge::Choice::ability("jab", [skillforge::Place::defender(1)])).unwrap();
        game.fight().unwrap().units[1].health.current
    };
    assert_eq!(jab(), 89.0);
    folder.write("mods/m/data.json", data(20));
    folder.write("mods/m/combo.lua", combo(5));
    assert!(engine.reload().applied);
    assert_eq!(jab(), 63.0);
}

/// A command that is running with `--watch`.
struct Watcher {
    child: Child,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
}

impl Watcher {
    fn start(folder: &Folder, by: By, arguments: &str) -> Watcher {
        Watcher::of(folder.command(arguments).args(matches!(by, By::Polling).then_some("--poll=20")))
    }

    fn of(command: &mut Command) -> Watcher {
        fn lines(stream: impl std::io::Read + Send + 'static) -> Receiver<String> {
            let (sender, receiver) = channel();
            std::thread::spawn(move || {
                BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
            });
            receiver
        }
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Watcher { stdout: lines(child.stdout.take().unwrap()), stderr: lines(child.stderr.take().unwrap()), child }
    }

    fn result(&self) -> Value {
        serde_json::from_str(&self.stdout.recv_timeout(PATIENCE).unwrap()).unwrap()
    }

    fn says(stream: &Receiver<String>, text: &str) -> bool {
        std::iter::from_fn(|| stream.recv_timeout(PATIENCE).ok()).any(|line| line.contains(text))
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn battle_watch_repeats_the_same_seed_with_each_good_save(by: By) {
    let folder = Folder::with(&[(
        "mods/two.json",
        r#"{ "Kind": "character", "Items": [{ "Id": "a", "Power": 100, "Skills": ["surge"] }, { "Id": "b", "Power": 100 }] }"#,
    )]);
    let watcher = Watcher::start(&folder, by, "battle --attacker a --defender b --json --watch");
    let first = watcher.result();
    let twice = "local surge = extend()\nfunction surge:get_power_modifier(ctx, power)\n  return 1 + 2 * (surge.super.get_power_modifier(self, ctx, power) - 1)\nend\nreturn surge";
    folder.write("mods/surge.lua", twice);
    let second = watcher.result();
    assert_eq!((&first["seed"], &first["defender"]), (&second["seed"], &second["defender"]));
    support::assert_near(
        second["attacker"]["total"].as_f64().unwrap() / first["attacker"]["total"].as_f64().unwrap(),
        1.5 / 1.25,
    );

    folder.write("mods/surge.lua", twice.replace("2 *", "2 * *"));
    assert!(
        Watcher::says(&watcher.stderr, "mods/surge.lua:3") && Watcher::says(&watcher.stderr, "last good version stays")
    );
    fs::remove_file(folder.path("mods/surge.lua")).unwrap();
    assert_eq!(watcher.result()["attacker"], first["attacker"]);
}

fn run_watch_replays_an_ended_scenario_and_carries_on_at_a_choice(by: By) {
    let folder = Folder::with(&[("s.scenario", "text one")]);
    let watcher = Watcher::start(&folder, by, "run s.scenario --watch");
    assert!(Watcher::says(&watcher.stdout, "one"));
    folder.write("s.scenario", "text two\nselect Go?\noption Yes");
    assert!(Watcher::says(&watcher.stdout, "two") && Watcher::says(&watcher.stdout, "1. Yes"));
    folder.write("s.scenario", "text three\nselect Go?\noption Certainly");
    assert_eq!([0, 1].map(|_| watcher.stdout.recv_timeout(PATIENCE).unwrap()), ["Go?", "  1. Certainly"]);
}
