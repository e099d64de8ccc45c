//! `skillforge sim`: many battles between the same teams.

mod abilities;
mod comparison;
pub(super) mod lab;
mod text;

use std::time::Instant;

use serde_json::json;
use skillforge::{
    Comparison, Diagnostic, Engine, Matchup, Result, Session, SimOptions, SimReport, Simulation, fresh_seed,
};

use self::lab::{Meter, Threads, change_words, parse_count, win_words};
use super::context::{Context, Teams};
use super::output::{DIM, WARN, all_problems, number, paint, say_json, status};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    teams: Teams,
    /// How many battles, such as 50000 or 1M [default: 100000 clashes or 1000 encounters]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_count)]
    battles: Option<u64>,
    /// Fight until the win rate is known this well, such as 0.2%; -n is then the most to fight
    #[arg(long, value_name = "ERROR", value_parser = parse_error)]
    until_error: Option<f64>,
    /// The seed that every battle's own is made from [default: a new one, which is shown]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Also fight the same seeds without this mod, and show the difference [repeatable]
    #[arg(long, value_name = "MOD", value_delimiter = ',')]
    without: Vec<String>,
    /// Run again whenever a mod changes, and show the change since the previous save
    #[arg(long)]
    watch: bool,
}

fn parse_error(text: &str) -> Result<f64, &'static str> {
    let share = match text.trim().strip_suffix('%') {
        Some(percentage) => percentage.trim().parse::<f64>().map(|percentage| percentage / 100.0),
        None => text.trim().parse(),
    };
    match share {
        Ok(share) if share > 0.0 && share < 1.0 => Ok(share),
        _ => Err("write a share above 0 and below 1, such as 0.2% or 0.002"),
    }
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let engine = cx.load(cx.builder().watch(args.watch));
    let matchup = args.teams.matchup().seed(args.seed.unwrap_or_else(fresh_seed));
    let mut previous = None;
    cx.repeat(&engine, args.watch, |cx| {
        let current = engine.open(&mut Session::new(0)).simulation(&matchup)?;
        let without =
            if args.without.is_empty() { None } else { Some(leave_out(&args.without, &engine, &matchup, cx)?) };
        let began = Instant::now();
        let measured = measure(args, &current, without.as_ref(), previous.as_ref());
        let seconds = began.elapsed().as_secs_f64();
        check_rules_held(&measured)?;
        show(args, &measured, &engine, cx);
        let intervals =
            measured.without.as_ref().map_or(&measured.report.intervals, |without| &without.difference.intervals);
        if args.until_error.is_some_and(|target| intervals.win.error() > target) {
            status(paint(WARN, "-n stopped this run before it reached --until-error."));
        }
        if !cx.globals.json {
            let rate = number(measured.fought as f64 / seconds, 0);
            status(paint(DIM, format!("{seconds:.2} s, {rate} battles a second")));
        }
        previous = Some(current);
        Ok(())
    })
}

/// The same matchup under the same mods, less these and those that need them.
fn leave_out(ids: &[String], engine: &Engine, matchup: &Matchup, cx: &Context) -> Result<Simulation> {
    let enabled = |engine: &Engine| -> Vec<String> {
        engine.mods().iter().filter(|info| info.enabled).map(|info| info.id.to_string()).collect()
    };
    let loaded = enabled(engine);
    if let Some(id) = ids.iter().find(|id| !loaded.contains(id)) {
        return Err(Diagnostic::error(format!("`--without {id}` names no mod that is loaded"))
            .with_hint(format!("the loaded mods are: {}", loaded.join(", "))));
    }
    let rest = ids.iter().fold(cx.builder(), |builder, id| builder.disable(id)).load();
    let names = ids.join(", ");
    let left = enabled(&rest);
    for id in loaded.iter().filter(|id| !left.contains(id) && !ids.contains(id)) {
        status(paint(DIM, format!("Without {names}, the mod {id} is left out too.")));
    }
    let known = engine.diagnostics();
    let is_new = |problem: &&Diagnostic| !known.iter().any(|old| old.to_string() == problem.to_string());
    for problem in rest.diagnostics().iter().filter(|problem| problem.is_error()).filter(is_new) {
        status(paint(WARN, format!("Without {names}: {problem}")));
    }
    rest.open(&mut Session::new(0)).simulation(matchup).map_err(|error| {
        Diagnostic::error(format!("this battle cannot be fought without {names}: {}", error.message()))
            .with_hint("compare teams whose characters are defined by the other mods")
    })
}

struct Measurements {
    report: SimReport,
    /// Against the same battles without the mods of `--without`.
    without: Option<Comparison>,
    /// Against the same battles before the last reload.
    since_save: Option<Comparison>,
    /// How many battles in all, baselines included.
    fought: u64,
}

fn measure(
    args: &Args,
    current: &Simulation,
    without: Option<&Simulation>,
    previous: Option<&Simulation>,
) -> Measurements {
    let meter = Meter::new("battles");
    let common = SimOptions::default().threads(args.threads.count()).on_progress(meter.listener());
    let mut options = common.clone();
    if let Some(battles) = args.battles {
        options = options.battles(battles);
    }
    if let Some(error) = args.until_error {
        options = options.until_error(error);
    }

    // The first run decides the number of battles. A target error is for the difference that `--without` makes, or
    // else for the win rate, and never for the change since the previous save.
    let mut measured = if let Some(baseline) = without {
        let comparison = current.compare(baseline, &options.on_estimate(meter.estimates(change_words)));
        let report = comparison.report.clone();
        Measurements { fought: 2 * report.battles, report, without: Some(comparison), since_save: None }
    } else if let Some(baseline) = previous
        && args.until_error.is_none()
    {
        let comparison = current.compare(baseline, &options.on_estimate(meter.estimates(change_words)));
        let report = comparison.report.clone();
        return Measurements { fought: 2 * report.battles, report, without: None, since_save: Some(comparison) };
    } else {
        let report = current.run(&options.on_estimate(meter.estimates(win_words)));
        Measurements { fought: report.battles, report, without: None, since_save: None }
    };
    if let Some(baseline) = previous {
        let battles = measured.report.battles;
        measured.since_save = Some(current.compare(baseline, &common.battles(battles).on_estimate(meter.estimates(change_words))));
        measured.fought += 2 * battles;
    }
    measured
}

/// A run that its rules cut short has no figures worth showing.
fn check_rules_held(measured: &Measurements) -> Result<()> {
    let of_baseline = measured.without.iter().flat_map(|comparison| &comparison.baseline.diagnostics);
    let failure = measured.report.diagnostics.iter().chain(of_baseline).find(|problem| problem.code() == Some("rules"));
    failure.cloned().map_or(Ok(()), Err)
}

fn show(args: &Args, measured: &Measurements, engine: &Engine, cx: &mut Context) {
    let Measurements { report, without, since_save, .. } = measured;
    if cx.globals.json {
        let mut json = without.as_ref().map_or_else(|| json!(report), |comparison| json!(comparison));
        json["diagnostics"] = json!(all_problems(engine, &report.diagnostics));
        if without.is_some() {
            json["without"] = json!(args.without);
        }
        if let Some(comparison) = since_save {
            json["since_last_save"] = json!(comparison.difference);
        }
        say_json(&json);
    } else {
        text::report(report, &args.teams, &cx.globals);
        if let Some(comparison) = without {
            let names = args.without.join(", ");
            comparison::print(&format!("What {names} changes"), ["without", "with"], comparison);
        }
        if let Some(comparison) = since_save {
            comparison::print("Since the previous save", ["before", "now"], comparison);
        }
    }
    let of_baseline = without.iter().flat_map(|comparison| &comparison.baseline.diagnostics);
    for problem in report.diagnostics.iter().chain(of_baseline) {
        cx.report(problem);
    }
}
