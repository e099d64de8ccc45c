//! `skillforge replay`: plays a recording again, and `--record`, which makes one.

use std::path::{Path, PathBuf};

use serde_json::json;
use skillforge::{Diagnostic, Engine, Event, Input, Playback, Replay, Result, Session, display_path};

use super::context::Context;
use super::narration;
use super::output::{DIM, GOOD, WARN, all_problems, count, paint, say_json, status};

#[derive(clap::Args)]
pub struct Args {
    /// A file that `battle --record` or `run --record` wrote
    file: PathBuf,
    /// Show how each hit became its number
    #[arg(long)]
    explain: bool,
    /// Record the same decisions anew under the mods as they are now, in place of comparing
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let replay = Replay::load(&args.file)?;
    let engine = cx.load(cx.builder());
    let playback = engine.play_back(&replay)?;
    let Playback { events, mods_differ, departure, .. } = &playback;
    let met: Vec<Diagnostic> = events.iter().filter_map(Event::diagnostic).cloned().collect();
    let departed = departure.as_ref().map(|departure| &departure.diagnostic).filter(|_| args.record.is_none());
    if cx.globals.json {
        let problems: Vec<Diagnostic> = mods_differ.iter().chain(&met).chain(departed).cloned().collect();
        say_json(&json!({
            "matches": departure.is_none(),
            "mods_differ": mods_differ.is_some(),
            "departure": departure,
            "events": events,
            "diagnostics": all_problems(&engine, &problems),
        }));
    }
    cx.report_all(mods_differ);
    if !cx.globals.json && args.record.is_none() {
        narration::print(&mut engine.narrator().explain(args.explain), events);
    }
    cx.report_all(met.iter().chain(departed));
    match &args.record {
        Some(path) => record_anew(&playback, path)?,
        None if departure.is_none() => {
            status(paint(GOOD, format!("Played as recorded: {}.", count(replay.events(), "event"))));
        }
        None => {}
    }
    Ok(())
}

fn record_anew(playback: &Playback, path: &Path) -> Result<()> {
    if playback.decisions_lost > 0 && path.exists() {
        let lost = count(playback.decisions_lost, "recorded decision");
        return Err(Diagnostic::error(format!("{lost} can no longer be made, and would be lost"))
            .with_hint("record under a new name to keep what still plays, or play it again with `--play --record`"));
    }
    if let Some(departure) = playback.departure.as_ref().filter(|_| playback.recording.events() == 0) {
        return Err(departure.diagnostic.clone());
    }
    playback.recording.save(path)?;
    if playback.decisions_lost > 0 {
        status(paint(
            WARN,
            format!("It ends early: {} can no longer be made.", count(playback.decisions_lost, "decision")),
        ));
    }
    announce(&playback.recording, path);
    Ok(())
}

fn announce(replay: &Replay, path: &Path) {
    status(paint(DIM, format!("Recorded {} in {}", count(replay.events(), "event"), display_path(path))));
}

/// What `--record` has gathered so far.
pub struct Recorder<'a> {
    replay: Replay,
    path: &'a Path,
    /// False while nothing has happened, as after a misspelt name, so that no earlier replay is lost to that.
    is_worth_keeping: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(engine: &Engine, session: &Session, path: &'a Path) -> Recorder<'a> {
        Recorder { replay: Replay::new(engine, session), path, is_worth_keeping: false }
    }

    pub fn add(&mut self, input: Input, events: &[Event], refusal: Option<&Diagnostic>) {
        self.is_worth_keeping |= match refusal {
            Some(refusal) => refusal.code() == Some("rules"),
            None => !matches!(input, Input::PlayScenarioFights(_)),
        };
        self.replay.add(input, events, refusal);
    }

    /// Writes what there is so far.
    pub fn save(&self) -> Result<()> {
        if self.is_worth_keeping { self.replay.save(self.path) } else { Ok(()) }
    }

    pub fn finish(self) -> Result<()> {
        self.save()?;
        if self.is_worth_keeping {
            announce(&self.replay, self.path);
        }
        Ok(())
    }
}
