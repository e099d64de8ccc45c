//! `skillforge sim`: many battles between the same teams.

pub(super) mod lab;
mod text;

use std::time::Instant;

use serde_json::json;
use skillforge::{
    Comparison, Diagnostic, Engine, Matchup, Result, Session, SimOptions, SimReport, Simulation, fresh_seed,
};

use self::lab::{Meter, Threads, all_problems, parse_count};
use super::context::{Context, Teams};
use super::output::{DIM, WARN, number, paint, say_json, status};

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
    let (digits, unit) = text.trim().strip_suffix('%').map_or((text, 1.0), |digits| (digits, 100.0));
    let share = digits.trim().parse::<f64>().ok().map(|number| number / unit);
    share.filter(|share| *share > 0.0 && *share < 1.0).ok_or("write a share above 0 and below 1, such as 0.2% or 0.002")
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let engine = cx.load(cx.builder().watch(args.watch));
    let matchup = args.teams.matchup().seed(args.seed.unwrap_or_else(fresh_seed));
    let mut previous = None;
    cx.repeat(&engine, args.watch, |cx| {
        let current = engine.open(&mut Session::new(0)).simulation(&matchup)?;
        let without =
            (!args.without.is_empty()).then(|| leave_out(&args.without, &engine, &matchup, cx)).transpose()?;
        let began = Instant::now();
        let found = measure(args, &current, without.as_ref(), previous.as_ref());
        let seconds = began.elapsed().as_secs_f64();
        show(args, &found, &engine, cx);
        let intervals = found.without.as_ref().map_or(&found.report.intervals, |without| &without.difference.intervals);
        if args.until_error.is_some_and(|target| intervals.win.error() > target) {
            status(paint(WARN, "-n stopped this run before it reached --until-error."));
        }
        if !cx.globals.json {
            let rate = number(found.fought as f64 / seconds, 0);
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
    let (rest, names) = (ids.iter().fold(cx.builder(), |builder, id| builder.disable(id)).load(), ids.join(", "));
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

struct Found {
    report: SimReport,
    without: Option<Comparison>,
    since_save: Option<Comparison>,
    /// In all, baselines included.
    fought: u64,
}

fn measure(args: &Args, current: &Simulation, without: Option<&Simulation>, previous: Option<&Simulation>) -> Found {
    let meter = Meter::new("battles");
    let shared = SimOptions::default().threads(args.threads.count()).on_progress(meter.listener());
    let options = args.battles.into_iter().fold(shared.clone(), SimOptions::battles);
    let options = args.until_error.into_iter().fold(options, SimOptions::until_error);

    // A target error decides the number of battles, so a run that has one must come before any other.
    let without = without.map(|baseline| current.compare(baseline, &options));
    let alone =
        (without.is_none() && (previous.is_none() || args.until_error.is_some())).then(|| current.run(&options));
    let first = alone.as_ref().or(without.as_ref().map(|comparison| &comparison.report));
    let as_many = first.map_or(options, |report| shared.battles(report.battles));
    let since_save = previous.map(|baseline| current.compare(baseline, &as_many));

    let report = first.or(since_save.as_ref().map(|comparison| &comparison.report)).expect("one of the three ran");
    let runs = u64::from(alone.is_some()) + 2 * without.iter().chain(&since_save).count() as u64;
    Found { fought: runs * report.battles, report: report.clone(), without, since_save }
}

fn show(args: &Args, found: &Found, engine: &Engine, cx: &mut Context) {
    let Found { report, without, since_save, .. } = found;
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
            text::comparison(&format!("What {names} changes"), ["without", "with"], comparison);
        }
        if let Some(comparison) = since_save {
            text::comparison("Since the previous save", ["before", "now"], comparison);
        }
    }
    let of_baseline = without.iter().flat_map(|comparison| &comparison.baseline.diagnostics);
    report.diagnostics.iter().chain(of_baseline).for_each(|problem| cx.report(problem));
}
