//! Rolling `5d8+8`, against the Python package `d20` in the same run.

mod measure;

use std::hint::black_box;

use skillforge::{Engine, Result, Session};

/// `d20` keeps the formulas that it has parsed, so neither side parses in its loop.
const D20: &str =
    "import d20, timeit; d20.roll('5d8+8'); print(2000 / timeit.timeit(lambda: d20.roll('5d8+8').total, number=2000))";

fn main() -> Result<()> {
    let (engine, mut session) = (Engine::builder().load(), Session::new(1));
    let (formula, mut game) = (engine.formula("5d8+8")?, engine.open(&mut session));
    let [ours, theirs] = measure::best_rates(|| {
        let theirs = measure::python(&["-c", D20]).and_then(|rate| rate.trim().parse().ok());
        [measure::rate(|| _ = black_box(game.roll(black_box(&formula), None))), theirs.unwrap_or(0.0)]
    });
    println!("5d8+8, each die reported: {ours:.0} rolls a second");
    match theirs {
        0.0 => println!("d20 is not installed, so there is no ratio"),
        _ => println!("d20: {theirs:.0} rolls a second; ours is {:.0} times as fast", ours / theirs),
    }
    Ok(())
}
