//! `skillforge battle`: one battle between characters.

use std::path::PathBuf;

use serde_json::json;
use skillforge::{Engine, Input, Matchup, Result, Session, Side, fresh_seed};

use super::assignments::Assignments;
use super::context::{Context, Teams};
use super::narration;
use super::output::{all_problems, say_json};
use super::replay::Recorder;
use super::{explain, run};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    teams: Teams,
    #[command(flatten)]
    assignments: Assignments,
    /// Replay the battle with this seed [default: a new one, which is shown]
    #[arg(long)]
    seed: Option<u64>,
    /// Show every factor, term and buff behind each number, and why a skill did not act
    #[arg(long)]
    explain: bool,
    /// Make the attackers' decisions in an encounter yourself
    #[arg(long, conflicts_with_all = ["watch", "json"])]
    play: bool,
    /// Fight again, from the same seed, whenever a mod changes
    #[arg(long)]
    watch: bool,
    /// Write what happens, and your decisions, as a file for `skillforge replay` or a mod's tests/
    #[arg(long, value_name = "FILE", conflicts_with = "watch")]
    record: Option<PathBuf>,
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let engine = cx.load(cx.builder().watch(args.watch));
    let matchup = args.teams.matchup().seed(args.seed.unwrap_or_else(fresh_seed));
    if args.play {
        let engine = args.assignments.apply(&engine, cx)?;
        let matchup = matchup.played_by_host(Side::Attacker);
        return run::play_battle(&engine, matchup, args.explain, args.record.as_deref(), cx);
    }
    cx.repeat(&engine, args.watch, |cx| fight(&args.assignments.apply(&engine, cx)?, &matchup, args, cx))
}

fn fight(engine: &Engine, matchup: &Matchup, args: &Args, cx: &mut Context) -> Result<()> {
    let explain = args.explain;
    let outcome = engine.open(&mut Session::new(0)).battle(matchup);
    if let Some(path) = &args.record {
        let mut recorder = Recorder::new(engine, &Session::new(0), path);
        let events = outcome.as_ref().map_or(&[][..], |report| &report.events);
        recorder.add(Input::StartFight(matchup.clone().into()), events, outcome.as_ref().err());
        recorder.finish()?;
    }
    let report = outcome?;
    if cx.globals.json {
        let mut json = json!(report);
        json["diagnostics"] = json!(all_problems(engine, &report.diagnostics));
        if explain {
            json["explanation"] = json!(report.explanation);
        }
        say_json(&json);
    } else {
        narration::print(&mut engine.narrator().explain(explain), &report.events);
        if explain {
            explain::print(&report.explanation);
        }
    }
    for problem in &report.diagnostics {
        cx.report(problem);
    }
    Ok(())
}
