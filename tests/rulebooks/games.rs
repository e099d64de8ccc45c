//! The four example games, as their players and their modders meet them.

use std::io::Write;
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::{Value, json};
use skillforge::{Choice, Engine, EngineBuilder, Matchup, Place, Session, Side, SimOptions};

use crate::support::{Folder, clean, play};

const GAMES: [&str; 4] = ["menagerie", "deck", "tabletop", "gauge"];
/// For each matchup. `benches/menagerie.rs` fights many more.
const ROUNDS_FOUGHT: f64 = 700.0;

fn game(name: &str) -> EngineBuilder {
    Engine::builder().mods_dir(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("examples/games").join(name))
}

#[test]
fn each_starts_from_its_template_passes_its_tests_and_plays_to_its_end() {
    for name in GAMES {
        let folder = Folder::with(&[]);
        assert_eq!(folder.run(&format!("init . --template {name}")).status, Some(0));
        assert!(folder.run("check").stdout.contains("no problems"), "{name}");
        let tests = folder.run(&format!("test {name}"));
        assert!(
            tests.status == Some(0) && tests.stdout.matches("ok ").count() >= 4,
            "{}{}",
            tests.stdout,
            tests.stderr
        );
        let run = folder.run("run --seed 1 --choose 1,1");
        assert!(
            run.status == Some(0) && run.stdout.contains("Result: WIN") && !run.stdout.contains("Stopped"),
            "{}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[test]
fn a_player_sees_each_games_own_state() {
    let sights: [(&str, &str, &[&str]); 4] = [
        ("menagerie", "2\n3\n", &["A move, or a switch?", "24/24 uses", "Rain on the field, for 4 rounds"]),
        ("deck", "", &["Intent: Gnaw 9", "Hand: ", "Draw: 5", "energy 3/3", "Deal 6."]),
        ("tabletop", "p\np\np\n", &["#  ", "o  ", "bonus action 1/1", "spell slot 3/3"]),
        ("gauge", "", &["Gauge: ", "limit 0/100", "any targets, p pass, Enter auto"]),
    ];
    for (name, typed, wanted) in sights {
        let folder = Folder::with(&[]);
        folder.run(&format!("init . --template {name}"));
        let mut child = folder
            .command("run --play --seed 1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
        let shown = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        for sight in wanted {
            assert!(shown.contains(sight), "`{sight}` in {shown}");
        }
    }
}

#[test]
fn each_can_be_played_at_random() {
    let teams = [["fizzwick", "kitewing"], ["climber", "stair_rat"], ["wren", "cutpurse"], ["tam", "crab_elder"]];
    for (name, [ally, enemy]) in GAMES.into_iter().zip(teams) {
        let engine = clean(game(name).load());
        let report =
            engine.open(&mut Session::new(1)).simulate(&Matchup::new([ally], [enemy]).policy("random"), 10).unwrap();
        assert!(report.diagnostics.is_empty() && report.draw == 0.0, "{name}: {report:?}");
    }
}

#[test]
fn menagerie_agrees_with_another_simulator() {
    let cases: Value = serde_json::from_str(include_str!("../cases/menagerie-rates.json")).unwrap();
    for case in cases["matchups"].as_array().unwrap() {
        let figure = |key: &str| case[key].as_f64().unwrap();
        let [attackers, defenders] = ["attacker", "defender"].map(|side| case[side].as_array().unwrap().clone());
        let ids = |team: &[Value]| {
            team.iter().map(|monster| monster["Id"].as_str().unwrap().into()).collect::<Vec<skillforge::Fighter>>()
        };
        let matchup = Matchup::new(ids(&attackers), ids(&defenders)).policy("random").seed(1);
        let cast = json!({ "Kind": "character", "Items": ([attackers, defenders].concat()) }).to_string();
        let engine = clean(game("menagerie").mod_files("cast", [("cast.json", cast)]).load());
        let battles = (ROUNDS_FOUGHT / figure("mean_rounds")).ceil();
        let report = engine
            .open(&mut Session::new(1))
            .simulation(&matchup)
            .unwrap()
            .run(&SimOptions::default().battles(battles as u64));
        let compared = [
            ("win", report.win, (figure("win") * (1.0 - figure("win"))).sqrt()),
            ("mean_rounds", report.mean_rounds, figure("sd_rounds")),
            ("mean_attacker_total", report.mean_attacker_total, figure("sd_attacker_total")),
            ("mean_defender_total", report.mean_defender_total, figure("sd_defender_total")),
        ];
        for (key, ours, deviation) in compared {
            let error = deviation * (1.0 / battles + 1.0 / figure("battles")).sqrt();
            assert!(
                (ours - figure(key)).abs() <= 4.0 * error,
                "{}: {key} is {ours}, not {}",
                case["name"],
                figure(key)
            );
        }
    }
}

#[test]
fn another_mod_adds_a_trait_to_menagerie() {
    let files = [
        ("thick_skin.json", r#"{ "Kind": "skill", "Id": "thick_skin" }"#),
        ("thick_skin.lua", "return { modify_type_factor = function(_, _, factor) return math.min(factor, 1) end }"),
    ];
    // The 146 that fire would deal to grass is 73.
    let lines = r#"action character.add_skill who=thistlehog skill_id=thick_skin
        action battle.start allies=thistlehog enemies=cinderkit play=both
        action rng.force values=0.5,0.999,0.9
        action battle.choose option=strew_shards
        action battle.choose option=scorch
        expect "health(thistlehog) == 168 - 73 + 10""#;
    play(game("menagerie").mod_files("hides", files), lines);
}

#[test]
fn another_mod_adds_a_card_to_deck() {
    let card = r#"{ "Kind": "ability", "Id": "bash", "Tags": ["card.reward"], "Targets": "others", "Team": "enemy", "Behavior": "bash" }"#;
    let script =
        "return { on_use = function(self, _, targets) targets[1]:damage(4 * #self.owner:call('list_hand') + 4) end }";
    let lines = r#"action deck.set cards=bash,cut,cut,cut,cut
        action battle.start allies=climber enemies=stair_rat
        action rng.force values=0.999
        action battle.choose option=bash
        expect "not alive(stair_rat) and offered(Bash)""#;
    play(game("deck").mod_files("bash", [("bash.json", card), ("bash.lua", script)]), lines);
}

#[test]
fn a_card_of_the_hand_is_previewed_as_it_is_offered() {
    let engine = clean(
        game("deck").mod_files("hand", [("patches/character.json", r#"{ "Id": "climber", "Deck": ["cut"] }"#)]).load(),
    );
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.start_fight(&Matchup::new(["climber"], ["stair_rat"]).played_by_host(Side::Attacker)).unwrap();
    let [cut, crack] = ["cut", "crack"].map(|card| game.preview(Place::attacker(1), card, Place::defender(1)).unwrap());
    assert_eq!((cut.refusal, cut.damage.mean), (None, 6.0));
    assert!(crack.refusal.is_some_and(|refusal| refusal.contains("does not have")));
}

#[test]
fn each_goes_on_while_a_host_brings_waves_and_takes_units_out() {
    let teams = [["cinderkit", "mossmouse"], ["climber", "stair_rat"], ["hale", "slinger"], ["bram", "crab"]];
    for (name, [ally, enemy]) in GAMES.into_iter().zip(teams) {
        let engine = clean(game(name).load());
        let mut session = Session::new(1);
        let mut game = engine.open(&mut session);
        game.set_stat(ally, "Health", 9000.0).unwrap();
        let hero = skillforge::Fighter::entity(ally);
        game.start_fight(&Matchup::new([hero], [enemy]).open_ended().played_by_host(Side::Attacker)).unwrap();
        for turn in 0..60 {
            match turn {
                15 | 16 | 30 | 31 => drop(game.join_fight(Side::Defender, enemy).unwrap()),
                19 => drop(game.leave_fight(Place::defender(2)).unwrap()),
                32 => drop(game.leave_fight(Place::defender(4)).unwrap()),
                _ => {}
            }
            let is_asked = game.fight().unwrap().decision.is_some();
            game.decide(if is_asked { &Choice::Auto } else { &Choice::Pass }).unwrap();
        }
        assert!(crate::support::problems(&game.take_events()).is_empty(), "{name}");
        let view = game.fight().unwrap();
        assert!(view.units.iter().all(|unit| unit.unit.side == Some(Side::Attacker) || !unit.standing), "{name}");
    }
}

#[test]
fn help_at_a_question_lists_only_what_it_takes() {
    let folder = Folder::with(&[]);
    folder.run("init --template menagerie");
    let mut command = folder.command("battle --attacker cinderkit --defender mossmouse --play");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"?\nq\n").unwrap();
    let printed = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(
        printed.contains("stop playing") && !printed.contains("sneak") && !printed.contains("decline"),
        "{printed}"
    );
}
