//! The balance lab: battles a second, how they scale with threads, peak memory, and the time that `balance` takes.
//!
//! Every figure of `sim` comes from a child process, so that each has a peak memory of its own. With
//! `SKILLFORGE_SHARED` set, the reference script in that folder fights the same matchup in the same run.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};
use skillforge::{BalanceOptions, Engine, Fighter, Matchup, Session, SimOptions};

const BATTLES: u64 = 50_000;
/// Each figure is the median of this many. A ratio's two sides are neighbours in time, so they meet the same load.
const ROUNDS: usize = 25;

fn matchup() -> Matchup {
    let team = |prefix: &'static str, skills: [&'static str; 5]| {
        (0u32..).zip(skills).map(move |(slot, skill)| {
            Fighter::new(&format!("{prefix}{}", slot + 1)).stat("Power", f64::from(10_000 - 1_000 * slot)).skill(skill)
        })
    };
    Matchup::new(
        team("a", ["surge", "berserk", "lucky_7", "guard", "queen_of_the_zodiacs"]),
        team("d", ["onyx_moon", "joker", "kamikaze", "golden_egg", "surge"]),
    )
}

/// What a child process does.
fn simulate(threads: usize, battles: u64) {
    let engine = Engine::builder().shipped_mods().load();
    let simulation = engine.open(&mut Session::new(1)).simulation(&matchup()).expect("the skills are shipped");
    let began = Instant::now();
    let report = simulation.run(&SimOptions::default().battles(battles).threads(threads));
    let speed = battles as f64 / began.elapsed().as_secs_f64();
    assert!(report.diagnostics.is_empty(), "{:?}", report.diagnostics);
    println!("{}", json!({ "battles_per_second": speed, "win": report.win, "peak_kib": peak_kib() }));
}

/// `None` where the system has no `/proc`.
fn peak_kib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse().ok()
}

fn start(command: &mut Command) -> Child {
    command.stdout(Stdio::piped()).spawn().expect("the program starts")
}

fn start_sim(threads: usize, battles: u64) -> Child {
    let own = std::env::current_exe().expect("the benchmark has a path");
    start(Command::new(own).args(["child".to_owned(), threads.to_string(), battles.to_string()]))
}

fn finish(child: Child) -> Value {
    serde_json::from_slice(&child.wait_with_output().expect("the child ends").stdout).expect("the child prints JSON")
}

fn speed(figures: &Value) -> f64 {
    figures["battles_per_second"].as_f64().expect("the child prints its speed")
}

fn median(figures: impl Iterator<Item = f64>) -> f64 {
    let mut figures: Vec<f64> = figures.collect();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

struct Round {
    python: Option<Value>,
    one: Value,
    two: f64,
    apart: f64,
}

fn speeds() {
    let script = std::env::var_os("SKILLFORGE_SHARED").map(|folder| Path::new(&folder).join("reference/clash.py"));
    let round = |_| Round {
        python: script.as_ref().map(|script| finish(start(Command::new("python3").arg(script).args(["-n", "5000"])))),
        one: finish(start_sim(1, BATTLES)),
        two: speed(&finish(start_sim(2, 2 * BATTLES))),
        apart: [start_sim(1, BATTLES), start_sim(1, BATTLES)].map(|child| speed(&finish(child))).iter().sum(),
    };
    let rounds: Vec<Round> = (0..ROUNDS).map(round).collect();
    let typical = |figure: fn(&Round) -> Option<f64>| median(rounds.iter().filter_map(figure));
    let (one, win) = (typical(|round| Some(speed(&round.one))), &rounds[0].one["win"]);
    println!("sim, one thread:      {one:>9.0} battles a second (win rate {win})");
    let (two, share) = (typical(|round| Some(round.two)), typical(|round| Some(round.two / round.apart * 100.0)));
    println!("sim, two threads:     {two:>9.0} battles a second, {share:.0}% of two processes");
    if let Some(first) = &rounds[0].python {
        let python = typical(|round| round.python.as_ref().map(speed));
        println!("reference script:     {python:>9.0} battles a second (win rate {})", first["win"]);
        let ratio = typical(|round| Some(speed(&round.one) / speed(round.python.as_ref()?)));
        println!("one thread is {ratio:.1} times as fast as the reference script");
    }
}

fn memory() {
    let peaks = [BATTLES, 10 * BATTLES].map(|battles| finish(start_sim(2, battles))["peak_kib"].as_f64());
    match peaks {
        [Some(few), Some(many)] => println!(
            "peak memory: {:.1} MiB for {BATTLES} battles, {:.1} MiB for ten times as many (ratio {:.2})",
            few / 1024.0,
            many / 1024.0,
            many / few
        ),
        _ => println!("peak memory: not measured on this system"),
    }
}

fn ranking() {
    let (engine, began) = (Engine::builder().shipped_mods().load(), Instant::now());
    let report = engine.balance(&BalanceOptions::default()).expect("the default options are valid");
    let measured = report.skills.iter().filter(|row| row.gain.is_some()).count();
    let seconds = began.elapsed().as_secs_f64();
    println!("balance, all cores: {measured} skills over {} matchups in {seconds:.1} s", report.matchups);
}

fn main() {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [word, threads, battles] if word == "child" => {
            simulate(threads.parse().expect("a number of threads"), battles.parse().expect("a number of battles"));
        }
        _ => {
            speeds();
            memory();
            ranking();
        }
    }
}
