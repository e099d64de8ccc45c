//! Encounters a second for 4 against 4, and how the cost of one action grows with the number of units.

mod measure;

use std::time::{Duration, Instant};

use skillforge::{Engine, Event, Matchup, Session, SimOptions};

const COMPANY: [&str; 4] = ["brenna", "kestrel", "ilyra", "osric"];
const PIT: [&str; 4] = ["grukk", "cutthroat", "marsh_witch", "arbalest"];
const SEEDS: u64 = 10;

fn matchup(units: usize) -> Matchup {
    let team = |members: [&'static str; 4]| members.into_iter().cycle().take(units / 2);
    Matchup::new(team(COMPANY), team(PIT))
}

/// Seconds and abilities used, for one battle on average. The time is the best of several runs, without events.
fn time(engine: &Engine, matchup: &Matchup) -> (f64, f64) {
    let fight_all = |record: bool| -> usize {
        let fight = |seed| {
            let mut session = Session::new(seed);
            let mut game = engine.open(&mut session);
            game.record_events(record);
            let report = game.battle(matchup).expect("the arena is shipped");
            assert!(report.diagnostics.is_empty(), "{:?}", report.diagnostics);
            report.events.iter().filter(|event| matches!(event, Event::AbilityUsed { .. })).count()
        };
        (0..SEEDS).map(fight).sum()
    };
    let actions = fight_all(true);
    let start = Instant::now();
    let mut best = Duration::MAX;
    while start.elapsed() < Duration::from_secs(1) {
        let run = Instant::now();
        fight_all(false);
        best = best.min(run.elapsed());
    }
    (best.as_secs_f64() / SEEDS as f64, actions as f64 / SEEDS as f64)
}

fn main() {
    let engine = Engine::builder().shipped_mods().load();
    if let [word, battles] = &std::env::args().skip(1).collect::<Vec<_>>()[..]
        && word == "child"
    {
        let simulation =
            engine.open(&mut Session::new(1)).simulation(&matchup(8).seed(1)).expect("the arena is shipped");
        simulation.run(&SimOptions::default().battles(battles.parse().expect("a number of battles")).threads(1));
        return;
    }
    if let Some(count) = measure::instructions(200, |battles| vec!["child".into(), battles.to_string()]) {
        println!("4 against 4: {count} instructions an encounter");
    }
    let (seconds, actions) = time(&engine, &matchup(8));
    println!(
        "4 against 4, played by the default policy: {:.0} encounters a second on one thread, {actions:.0} actions each",
        1.0 / seconds
    );

    println!("units  µs an action  against 10 units  (linear would be)");
    let mut at_ten = None;
    for units in [10, 20, 50, 100] {
        let (seconds, actions) = time(&engine, &matchup(units));
        let cost = seconds / actions * 1e6;
        println!("{units:>5}  {cost:>12.1}  {:>15.2}×  {:>16}×", cost / *at_ten.get_or_insert(cost), units / 10);
    }
}
