//! `skillforge sim`: many battles between the same teams.

mod abilities;
mod comparison;
pub(super) mod curve;
pub(super) mod lab;
mod sweep;
pub(super) mod text;

use std::time::{Duration, Instant};

use serde_json::json;
use skillforge::lab::Sweep;
use skillforge::{
    Comparison, Diagnostic, Engine, Matchup, Result, Session, SimOptions, SimReport, Simulation, fresh_seed,
};

use self::lab::{Meter, Threads, change_words, parse_count, parse_share, win_words};
use super::assignments::Assignments;
use super::context::{Context, Teams};
use super::output::{DIM, WARN, all_problems, number, paint, say_json, status};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    teams: Teams,
    #[command(flatten)]
    assignments: Assignments,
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
    /// Fight the same seeds with each of these values, as in character.hero.Health=20..60:10, and draw the curve
    #[arg(long, value_name = "KIND.ID.KEY=FROM..TO:STEP", conflicts_with = "without")]
    sweep: Option<Sweep>,
    /// Run again whenever a mod changes, and show the change since the previous save
    #[arg(long)]
    watch: bool,
}

fn parse_error(text: &str) -> Result<f64, &'static str> {
    let share = parse_share(text).filter(|share| *share > 0.0 && *share < 1.0);
    share.ok_or("write a share above 0 and below 1, such as 0.2% or 0.002")
}

impl Args {
    fn options(&self) -> SimOptions {
        let mut options = SimOptions::default().threads(self.threads.count());
        if let Some(battles) = self.battles {
            options = options.battles(battles);
        }
        if let Some(error) = self.until_error {
            options = options.until_error(error);
        }
        options
    }

    /// `error` is that of the figure that `--until-error` is about.
    fn say_how_it_went(&self, error: f64, fought: u64, time: Duration, cx: &Context) {
        if self.until_error.is_some_and(|target| error > target) {
            status(paint(WARN, "-n stopped this run before it reached --until-error."));
        }
        if !cx.globals.json {
            let seconds = time.as_secs_f64();
            status(paint(DIM, format!("{seconds:.2} s, {} battles a second", number(fought as f64 / seconds, 0))));
        }
    }
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let engine = cx.load(cx.builder().watch(args.watch));
    let matchup = args.teams.matchup().seed(args.seed.unwrap_or_else(fresh_seed));
    let mut previous = None;
    cx.repeat(&engine, args.watch, |cx| {
        let engine = args.assignments.apply(&engine, cx)?;
        if let Some(sweep) = &args.sweep {
            return sweep::run(sweep, args, &engine, &matchup, cx);
        }
        let current = engine.open(&mut Session::new(0)).simulation(&matchup)?;
        let current = if args.watch { current.remembering() } else { current };
        let without = if args.without.is_empty() { None } else { Some(leave_out(args, &engine, &matchup, cx)?) };
        let began = Instant::now();
        let measured = measure(args, &current, without.as_ref(), previous.as_ref());
        let time = began.elapsed();
        check_rules_held(&measured)?;
        show(args, &measured, &engine, cx);
        let intervals =
            measured.without.as_ref().map_or(&measured.report.intervals, |without| &without.difference.intervals);
        args.say_how_it_went(intervals.win.error(), measured.fought, time, cx);
        previous = Some(current);
        Ok(())
    })
}

/// The same matchup under the same mods, less these and those that need them.
fn leave_out(args: &Args, engine: &Engine, matchup: &Matchup, cx: &Context) -> Result<Simulation> {
    let ids = &args.without;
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
    args.assignments.apply_where_known(rest)?.open(&mut Session::new(0)).simulation(matchup).map_err(|error| {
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
    /// How many battles in all, those without the mods of `--without` included.
    fought: u64,
}

fn measure(
    args: &Args,
    current: &Simulation,
    without: Option<&Simulation>,
    previous: Option<&Simulation>,
) -> Measurements {
    let meter = Meter::new("battles");
    let options = args.options().on_progress(meter.listener());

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
        return Measurements { fought: report.battles, report, without: None, since_save: Some(comparison) };
    } else {
        let report = current.run(&options.on_estimate(meter.estimates(win_words)));
        Measurements { fought: report.battles, report, without: None, since_save: None }
    };
    if let Some(baseline) = previous {
        let battles = measured.report.battles;
        let options =
            SimOptions::default().threads(args.threads.count()).battles(battles).on_progress(meter.listener());
        measured.since_save = Some(current.compare(baseline, &options.on_estimate(meter.estimates(change_words))));
    }
    measured
}

/// A run that its rules cut short has no figures worth showing.
fn check_rules_held(measured: &Measurements) -> Result<()> {
    let failure = measured.report.rules_failure().or_else(|| measured.without.as_ref()?.baseline.rules_failure());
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
        text::report(report, args, &cx.globals);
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
