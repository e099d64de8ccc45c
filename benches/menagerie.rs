//! The example game `menagerie` against Pokémon Showdown's simulator: whether their figures agree, and how fast each is.
//!
//! With `SKILLFORGE_SHARED` set, and that simulator on `NODE_PATH`, it fights the matchup `benchmark` in the same run.

mod measure;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};
use skillforge::{Engine, Fighter, Matchup, Session, SimOptions, Simulation};

const BATTLES_COMPARED: u64 = 20_000;
const BATTLES_TIMED: u64 = 2_000;

fn simulation(case: &Value) -> Simulation {
    let [attackers, defenders] =
        ["attacker", "defender"].map(|side| case[side].as_array().cloned().unwrap_or_default());
    let fighters = |team: &[Value]| {
        team.iter().filter_map(|monster| monster["Id"].as_str()).map(Fighter::character).collect::<Vec<_>>()
    };
    let matchup = Matchup::new(fighters(&attackers), fighters(&defenders)).policy("random").seed(1);
    let cast = json!({ "Kind": "character", "Items": ([attackers, defenders].concat()) }).to_string();
    let game = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/games/menagerie");
    let engine = Engine::builder().mods_dir(game).mod_files("cast", [("cast.json", cast)]).load();
    engine.open(&mut Session::new(1)).simulation(&matchup).expect("the cast is for this game")
}

/// The widest gap between one of our figures and the recorded one, in standard errors.
fn widest_gap(case: &Value) -> f64 {
    let report = simulation(case).run(&SimOptions::default().battles(BATTLES_COMPARED));
    assert!(report.diagnostics.is_empty(), "{:?}", report.diagnostics);
    let figure = |key: &str| case[key].as_f64().unwrap_or(f64::NAN);
    let compared = [
        (report.win - figure("win"), (figure("win") * (1.0 - figure("win"))).sqrt()),
        (report.mean_rounds - figure("mean_rounds"), figure("sd_rounds")),
        (report.mean_attacker_total - figure("mean_attacker_total"), figure("sd_attacker_total")),
        (report.mean_defender_total - figure("mean_defender_total"), figure("sd_defender_total")),
    ];
    let share = (1.0 / BATTLES_COMPARED as f64 + 1.0 / figure("battles")).sqrt();
    compared.into_iter().map(|(gap, deviation)| gap.abs() / (deviation * share)).fold(0.0, f64::max)
}

fn showdown_rate() -> Option<f64> {
    let shared = std::path::PathBuf::from(std::env::var_os("SKILLFORGE_SHARED")?);
    let mut node = Command::new("node");
    node.arg(shared.join("reference/showdown.js"))
        .arg(shared.join("cases/menagerie-rates.json"))
        .args(["500", "benchmark"]);
    let figures: Value = serde_json::from_slice(&node.output().ok()?.stdout).ok()?;
    figures["battles_per_cpu_second"].as_f64()
}

fn main() {
    let cases: Value =
        serde_json::from_str(include_str!("../tests/cases/menagerie-rates.json")).expect("the cases are JSON");
    let cases = cases["matchups"].as_array().expect("they have matchups");
    let benchmark = simulation(cases.iter().find(|case| case["name"] == "benchmark").expect("one is the benchmark"));
    let fight = |battles| benchmark.run(&SimOptions::default().battles(battles).threads(1));
    if let [word, battles] = &std::env::args().skip(1).collect::<Vec<_>>()[..]
        && word == "child"
    {
        fight(battles.parse().expect("a number of battles"));
        return;
    }
    if let Some(count) = measure::instructions(200, |battles| vec!["child".into(), battles.to_string()]) {
        println!("benchmark: {count} instructions a battle");
    }
    let time = |_| {
        let start = Instant::now();
        fight(BATTLES_TIMED).battles as f64 / start.elapsed().as_secs_f64()
    };
    let ours = (0..5).map(time).fold(0.0, f64::max);
    println!("benchmark: {ours:.0} battles a second on one thread");
    if let Some(theirs) = showdown_rate() {
        println!("Showdown: {theirs:.1} battles a second; one thread is {:.0} times as fast", ours / theirs);
    }
    for case in cases {
        println!("{:<26} within {:.1} standard errors", case["name"].as_str().unwrap_or_default(), widest_gap(case));
    }
}
