//! `sim --sweep`: the win rate for each of a key's values.

use std::time::Instant;

use serde_json::json;
use skillforge::lab::{Sweep, SweepPoint, SweepReport};
use skillforge::{Engine, Matchup, Result, SimReport};

use super::curve::Axis;
use super::lab::{Meter, percent, titles, win_words};
use super::{Args, text};
use crate::cli::context::Context;
use crate::cli::output::{BOLD, DIM, PLAIN, all_problems, count, paint, say_json, table};

pub fn run(sweep: &Sweep, args: &Args, engine: &Engine, matchup: &Matchup, cx: &mut Context) -> Result<()> {
    let began = Instant::now();
    let meter = Meter::new("battles");
    let options = args.options().on_progress(meter.listener()).on_estimate(meter.estimates(win_words));
    let report = engine.sweep(sweep, matchup, &options)?;
    drop(meter);

    let Some(SweepPoint { report: first, .. }) = report.sweep.first() else { return Ok(()) };
    if cx.globals.json {
        let diagnostics = all_problems(engine, &report.diagnostics);
        let SweepReport { key, sweep, .. } = &report;
        say_json(
            &json!({ "seed": first.seed, "mode": first.mode, "key": key, "sweep": sweep, "diagnostics": diagnostics }),
        );
    } else {
        let is_even = report.sweep.iter().all(|point| point.report.battles == first.battles);
        let each = if is_even { format!(" of {}", text::battles(first)) } else { String::new() };
        text::title(&args.teams, &format!("{}{each}, seed {}", count(report.sweep.len(), "run"), first.seed));
        print(&report);
    }
    cx.report_all(&report.diagnostics);
    let reports = || report.sweep.iter().map(|point| &point.report);
    let widest_error = reports().map(|report| report.intervals.win.error()).fold(0.0, f64::max);
    args.say_how_it_went(widest_error, reports().map(|report| report.battles).sum(), began.elapsed(), cx);
    Ok(())
}

fn print(report: &SweepReport) {
    let reports = || report.sweep.iter().map(|point| &point.report);
    let axis = Axis::around(reports().map(|report| report.intervals.win), 0.5);
    let has_draws = reports().any(|report| report.draw > 0.0);
    let has_rounds = reports().any(|report| report.mean_rounds > 0.0);
    let labels = axis.labels(|rate| percent(rate, 0));
    let extras =
        |draw: String, rounds: String| [has_draws.then_some(draw), has_rounds.then_some(rounds)].into_iter().flatten();
    let mut header = titles(&report.key, &["win", "", &labels]);
    header.extend(extras(paint(DIM, "draw"), paint(DIM, "rounds")));
    let mut rows = vec![header];
    for point in &report.sweep {
        let SimReport { win, draw, mean_rounds, intervals, .. } = &point.report;
        let error = paint(DIM, format!("±{:.2}", intervals.win.error() * 100.0));
        let mut row =
            vec![paint(PLAIN, &point.text), paint(BOLD, percent(*win, 2)), error, axis.row(*win, intervals.win)];
        row.extend(extras(percent(*draw, 1), format!("{mean_rounds:.1}")));
        rows.push(row);
    }
    table(0, ">>><>>", &rows);
}
