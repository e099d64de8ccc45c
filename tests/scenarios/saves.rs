//! Saving a session, and running on from the save.

use skillforge::Choice;
use support::Folder;

use crate::*;

const JOURNEY: &str = r#"party.add id=mira
character.add_skill skill_id=lucky
character.add_skill skill_id=fencer
entity.spawn id=guard type=soldier
entity.link from=mira to=guard
flag days 0
set share=1 / 3
:road
flag days = days + 1
set share=share * 1d6 / 7
text "Day ${days}, ${share}"
select "Now what?"
option "Fight" -> :fight
option "Rage" "if=chance(0.5) or days < 3" -> :rage
option "Rest" -> :rest
option "Wait" -> :rest
:fight
battle.init enemies=tom
battle.init enemies=ogre mode=encounter
goto :road
:rage
buff.add who=mira buff=rage
buff.add who=mira buff=banner
entity.damage who=mira amount=1
rng.force values=0.25,0.5,0.75
goto :road
:rest
clock.advance seconds=6
quest.reward gold=1 skill=charm
set power=stat(mira, Power) + stat(guard, Power) + health(mira)
text "${power} ${gold}"
goto :road"#;

/// The events of a whole journey, and the save at its end. Before each step, `stops` says whether to save and go on
/// in a new engine.
fn journey(host_plays: bool, stops: impl Fn(usize) -> bool) -> (Vec<Value>, String) {
    let load = || support::clean(content().scenario_text("journey", JOURNEY).load());
    let (mut engine, mut session, mut events) = (load(), Session::new(9), Vec::new());
    let (mut choices, mut progress) = ([2, 1, 3, 2, 3, 1, 3].into_iter(), None);
    for step in 0.. {
        if stops(step) {
            (engine, session) = (load(), Session::load_from_str(&session.save_to_string()).unwrap());
        }
        let mut game = engine.open(&mut session);
        game.play_scenario_fights(host_plays);
        progress = Some(match progress {
            None => game.start_scenario("journey").unwrap(),
            Some(Progress::Fight) => {
                game.decide(&Choice::Auto).unwrap();
                game.resume()
            }
            Some(_) => {
                let Some(number) = choices.next() else { break };
                game.choose(number).unwrap()
            }
        });
        events.extend(game.take_events());
    }
    assert!(faults(&events).iter().all(|fault| fault.contains("cannot act in")), "{:#?}", faults(&events));
    assert!(of_type(&events, "log").iter().any(|line| line["text"] == "battle 2"));
    (events.iter().map(support::json).collect(), session.save_to_string())
}

#[test]
fn a_save_at_any_choice_resumes_to_the_same_events() {
    let straight = journey(false, |_| false);
    for stop in 0..=8 {
        assert_eq!(journey(false, |step| step == stop), straight, "stopped before step {stop}");
    }
}

#[test]
fn a_save_at_every_pause_of_a_fight_resumes_to_the_same_events() {
    assert_eq!(journey(true, |_| true), journey(true, |_| false));
}

fn folder() -> Folder {
    let folder = Folder::with(&[("journey.scenario", JOURNEY)]);
    CONTENT.iter().for_each(|(path, text)| folder.write(&format!("mods/test/{path}"), text));
    folder
}

const RUN: &str = "run journey.scenario --mods mods --json --seed 9";

#[test]
fn the_command_line_resumes_in_a_new_process() {
    let folder = folder();
    let parts =
        ["2,1", "3", "1"].map(|choices| folder.run(&format!("{RUN} --save slot/1.json --choose {choices}")).stdout);
    assert_eq!(parts.concat(), folder.run(&format!("{RUN} --choose 2,1,3,1")).stdout);
    let save: Value = serde_json::from_slice(&std::fs::read(folder.path("slot/1.json")).unwrap()).unwrap();
    assert_eq!((&save["version"], &save["mods"][0]["id"]), (&2.into(), &"test".into()));
}

#[test]
fn a_damaged_or_newer_save_is_refused_and_left_untouched() {
    let (folder, good) = (folder(), Session::new(1).save_to_string());
    let cases: [(Vec<u8>, &str); 6] = [
        (good[..good.len() / 2].into(), "damaged"),
        (Vec::new(), "damaged"),
        (good.replace("\"version\": 2", "\"version\": 3").into(), "newer Skillforge"),
        (good.replace("\"party\"", "\"pets\"").into(), "from a newer release"),
        ([&good.as_bytes()[..20], b"\xE9", &good.as_bytes()[20..]].concat(), "damaged"),
        (br#"{ "version": 1 }"#.into(), "not a Skillforge save"),
    ];
    for (bytes, reason) in cases {
        folder.write("save.json", &bytes);
        let output = folder.run("run journey.scenario --mods mods --save save.json");
        assert!(output.status == Some(1) && output.stderr.contains(reason), "{reason}: {}", output.stderr);
        assert_eq!(std::fs::read(folder.path("save.json")).unwrap(), bytes);
    }
}

#[test]
fn a_save_that_an_editor_or_a_shell_rewrote_still_loads() {
    let (folder, save) = (Folder::with(&[]), journey(false, |_| false).1);
    let marked = format!("\u{FEFF}{}", save.replace('\n', "\r\n"));
    for bytes in [marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), marked.into_bytes()] {
        folder.write("save.json", bytes);
        assert_eq!(Session::load(folder.path("save.json")).unwrap().save_to_string(), save);
    }
}

#[test]
fn a_save_without_state_that_has_a_default_loads() {
    let mut save: Value = serde_json::from_str(&Session::new(4).save_to_string()).unwrap();
    save["session"].as_object_mut().unwrap().retain(|key, _| ["seed", "random", "world"].contains(&key.as_str()));
    assert_eq!(Session::load_from_str(&save.to_string()).unwrap().save_to_string(), Session::new(4).save_to_string());
}

/// A limit on the size of files kills the process in the middle of its write or, with that signal ignored, fails it.
#[cfg(unix)]
#[test]
fn a_write_that_fails_or_is_killed_midway_leaves_the_earlier_save_whole() {
    let folder = folder();
    folder.run(&format!("{RUN} --save save.json --choose 2"));
    let earlier = std::fs::read(folder.path("save.json")).unwrap();
    assert!(earlier.len() > 1024);
    for (signal, status) in [("trap '' XFSZ;", Some(1)), ("", None)] {
        let script = format!("{signal} ulimit -c 0; ulimit -f 1; exec \"$0\" {RUN} --save save.json --choose 1");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_skillforge")]).current_dir(folder.path(""));
        assert_eq!(shell.output().unwrap().status.code(), status);
        assert_eq!(std::fs::read(folder.path("save.json")).unwrap(), earlier);
    }
    assert!(Session::new(1).save(folder.path("mods")).unwrap_err().message().contains("not an ordinary file"));
}

/// Reads a save with these mods, lets `act` play, and gives the problems and the next save.
fn reopen(builder: EngineBuilder, save: &str, act: impl FnOnce(&mut skillforge::Game<'_>)) -> (Vec<String>, String) {
    let (engine, mut session) = (support::clean(builder.load()), Session::load_from_str(save).unwrap());
    let mut game = engine.open(&mut session);
    act(&mut game);
    (faults(&game.take_events()), game.session().save_to_string())
}

fn with_magic(skill: &str, buff: &str) -> EngineBuilder {
    let items = format!(
        r#"[{{ "Kind": "skill", {skill}, "Behavior": "boost", "Value": 100, "Effects": [{{ "Key": "mana", "Value": 1 }}] }},
            {{ "Kind": "buff", {buff}, "Modifiers": [{{ "Attribute": "Power", "Op": "+", "Value": 7 }}] }}]"#
    );
    content().mod_files("magic", [("a.json", items)])
}

fn enchanted() -> String {
    let enchant = |game: &mut skillforge::Game<'_>| {
        game.grant_skill("spell").unwrap();
        game.add_buff("mira", "ward").unwrap();
    };
    reopen(with_magic(r#""Id": "spell""#, r#""Id": "ward""#), &Session::new(1).save_to_string(), enchant).1
}

#[track_caller]
fn assert_magic(game: &mut skillforge::Game<'_>, works: bool) {
    game.run_action("battle.init", &[("allies", "mira"), ("enemies", "ogre")]).unwrap();
    assert_eq!(game.flag("battle.outcome").to_string(), if works { "WIN" } else { "LOSS" });
    assert_eq!(game.stat("mira", "Power").unwrap(), if works { 107.0 } else { 100.0 });
    assert_eq!((game.has_skill("spell"), game.collection_totals(None).len()), (works, usize::from(works)));
}

#[test]
fn content_whose_mod_is_gone_stays_dormant_and_returns_with_it() {
    let (warnings, without) = reopen(content(), &enchanted(), |game| assert_magic(game, false));
    assert_one(&warnings, &["Warning", "`spell`, `ward`", "`magic`"]);
    let restored = with_magic(r#""Id": "spell""#, r#""Id": "ward""#);
    assert_eq!(reopen(restored, &without, |game| assert_magic(game, true)).0, [""; 0]);
}

#[test]
fn aliases_follow_a_rename() {
    let renamed = with_magic(r#""Id": "hex", "Aliases": ["spell"]"#, r#""Id": "shield", "Aliases": ["ward"]"#);
    let (warnings, _) = reopen(renamed, &enchanted(), |game| {
        assert_magic(game, true);
        assert_eq!((game.collection(), game.stacks("mira", "shield").unwrap()), (vec!["hex".into()], 1));
    });
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn a_waiting_choice_is_found_again_after_its_scenario_was_edited_or_away() {
    let first = "select \"Way?\"\noption \"A\" -> :a\n:a\ntext old";
    let edited = "select \"New\"\noption \"X\"\ntext skipped\nselect \"Way?\"\noption \"A\"\noption \"B\"\ntext new";
    let start = |game: &mut skillforge::Game<'_>| _ = game.start_scenario("s").unwrap();
    let (_, waiting) = reopen(content().scenario_text("s", first), &Session::new(1).save_to_string(), start);
    let (warnings, parked) = reopen(content(), &waiting, |game| assert_eq!(game.resume(), Progress::Ended));
    assert_one(&warnings, &["Warning", "waiting in the scenario `s`"]);
    for save in [waiting, parked] {
        reopen(content().scenario_text("s", edited), &save, |game| {
            start(game);
            game.choose(2).unwrap();
            assert_eq!(texts(&game.take_events()), ["new"]);
        });
    }
}

#[test]
fn the_deepest_and_oddest_script_state_survives() {
    let script = r#"return { actions = {
        keep = function(ctx)
          local deep = 0.1
          for _ = 1, 30 do deep = { [true] = deep, [2.5] = "$x" } end
          ctx.flags.deep, ctx.flags.odd = deep, { [1] = "a", ["1"] = "b", [3] = {}, ["$pairs"] = 2 ^ 60 }
        end,
        read = function(ctx)
          local deep, odd = ctx.flags.deep, ctx.flags.odd
          for _ = 1, 30 do deep = deep[true] end
          ctx.flags.same = deep == 0.1 and odd[1] == "a" and odd["1"] == "b" and #odd[3] == 0 and odd["$pairs"] == 2 ^ 60
        end,
    } }"#;
    let builder = support::builder(&[("state.lua", script)]);
    let (_, save) =
        reopen(builder.clone(), &Session::new(1).save_to_string(), |game| game.run_action("keep", &[]).unwrap());
    reopen(builder, &save, |game| {
        game.run_action("read", &[]).unwrap();
        assert!(game.flag("same").is_true());
    });
}

#[test]
fn a_dormant_member_of_the_party_stays_out_of_battles() {
    let load = |builder: EngineBuilder| builder.scenario_text("duel", "battle.init enemies=tom").load();
    let with_pal =
        load(content().mod_files("friends", [("pal.json", r#"{ "Kind": "character", "Id": "pal", "Power": 5 }"#)]));
    let mut session = Session::new(1);
    ["pal", "mira"].into_iter().for_each(|who| with_pal.open(&mut session).add_to_party(who).unwrap());

    let mut game = load(content()).open(&mut session);
    assert_eq!(game.party(), ["mira"]);
    game.start_scenario("duel").unwrap();
    let started = &of_type(&game.take_events(), "battle_started")[0];
    assert_eq!((&started["mode"], started["attackers"].as_array().unwrap().len()), (&"clash".into(), 1));
    let with_him = skillforge::Matchup::new([skillforge::Fighter::entity("pal")], ["tom"]);
    assert_eq!(game.battle(&with_him).unwrap_err().code(), Some("unknown"));
    drop(game);
    assert_eq!(with_pal.open(&mut session).party(), ["pal", "mira"]);
}

#[test]
fn runs_that_share_a_save_take_turns_and_lose_nothing() {
    let inn =
        "flag n 0\n:a\nflag n = n + 1\nbattle.sim allies=a enemies=a n=200\nselect \"Night ${n}\"\noption y -> :a";
    let folder =
        Folder::with(&[("inn.scenario", inn), ("mods/a.json", r#"{ "Kind": "character", "Id": "a", "Power": 1 }"#)]);
    let command = "run inn.scenario --mods mods --save slot/s.json";
    let start = || {
        folder
            .command(&format!("{command} --choose 1"))
            .stdout(std::process::Stdio::piped())
            .stderr(std::process::Stdio::piped())
            .spawn()
            .unwrap()
    };
    let outputs = [(); 4].map(|()| start()).map(|child| support::Output::from(child.wait_with_output().unwrap()));
    assert!(outputs.iter().all(|output| output.status == Some(0) || output.stderr.contains("in use")));
    let nights = 1 + outputs.iter().filter(|output| output.status == Some(0)).count();
    assert!(folder.run(command).stdout.contains(&format!("Night {nights}\n")));
    assert_eq!(std::fs::read_dir(folder.path("slot")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_save_is_locked_under_any_path_to_it() {
    let folder = Folder::with(&[("slot/s.json", "")]);
    std::os::unix::fs::symlink(folder.path("slot/s.json"), folder.path("link.json")).unwrap();
    let acquire = |path: &str| skillforge::SaveLock::acquire(folder.path(path), std::time::Duration::ZERO);
    let held = acquire("slot/s.json").unwrap();
    Session::new(1).save(folder.path("slot/s.json")).unwrap();
    for path in ["slot/s.json", "link.json", "slot/../slot/s.json"] {
        assert_eq!(acquire(path).unwrap_err().code(), Some("busy"));
    }
    assert!(acquire("slot/other.json").is_ok());
    drop(held);
    assert!(acquire("link.json").is_ok());
}
