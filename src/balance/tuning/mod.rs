//! Finds the value of a key that gives a wanted win rate or gain, and confirms it on fresh seeds.

mod curve;
mod report;
mod search;

use std::ops::ControlFlow;

pub use report::{Probe, Tuning, Verdict};

use self::search::{Finding, Search};
use super::lab::Interval;
use super::options::{Listener, RunProgress};
use super::stages::Stages;
use super::steps::ValueRange;
use super::sweep::Notation;
use crate::event::Mode;
use crate::random::nth_seed;
use crate::{Diagnostic, Result};

const DEFAULT_CLASHES: u64 = 20_000;
const DEFAULT_ENCOUNTERS: u64 = 2_000;
/// No battle of a search has this number, so the seed that it gives is a fresh one.
const CONFIRMATION: u64 = u64::MAX;
/// Two measurements of one figure agree if they are within this many of their joint errors.
const AGREEMENT: f64 = 1.5;

/// The terms of [`Engine::tune`](crate::Engine::tune) and [`Engine::tune_gain`](crate::Engine::tune_gain).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct TuneOptions {
    pub(crate) target: Option<f64>,
    pub(crate) seed: Option<u64>,
    pub(crate) threads: usize,
    range: Option<ValueRange>,
    battles: Option<u64>,
    on_progress: Listener<RunProgress>,
    on_probe: Listener<Probe>,
}

impl TuneOptions {
    /// The win rate or the gain that is wanted: 0.55 is 55%. The default is a half, or the rarity's median gain.
    pub fn target(mut self, target: f64) -> TuneOptions {
        self.target = Some(target);
        self
    }

    /// The values to look among. Without this, the search widens from the key's present value.
    pub fn range(mut self, range: ValueRange) -> TuneOptions {
        self.range = Some(range);
        self
    }

    /// How many battles measure a value that is near the target. The default is 20,000 clashes or 2,000 encounters.
    pub fn battles(mut self, battles: u64) -> TuneOptions {
        self.battles = Some(battles.max(1));
        self
    }

    /// The seed that every battle's own is made from. The default is the matchup's, or else 0.
    pub fn seed(mut self, seed: u64) -> TuneOptions {
        self.seed = Some(seed);
        self
    }

    /// The default, 0, is one for each core. With 1, all runs on the calling thread. No result depends on it.
    pub fn threads(mut self, threads: usize) -> TuneOptions {
        self.threads = threads;
        self
    }

    /// Is called on the calling thread, many times a second, with the battles fought and a guess at their final number.
    /// If it breaks, the search ends with the best value so far, and the verdict is [`Verdict::Stopped`].
    pub fn on_progress(
        mut self,
        listener: impl Fn(u64, u64) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> TuneOptions {
        self.on_progress = Listener::new(move |RunProgress { done, total }| listener(done, total));
        self
    }

    /// Like [`TuneOptions::on_progress`], with each value as it has been measured.
    pub fn on_probe(mut self, listener: impl Fn(Probe) -> ControlFlow<()> + Send + Sync + 'static) -> TuneOptions {
        self.on_probe = Listener::new(listener);
        self
    }

    pub(crate) fn stages(&self) -> Stages {
        Stages::new(&self.on_progress)
    }
}

/// The number that is to be tuned.
pub(crate) struct Knob {
    pub key: String,
    pub present: f64,
    pub notation: Notation,
    pub numbers: Numbers,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Numbers {
    /// Its key takes no others.
    OnlyWhole,
    /// It is whole now, and stays so unless a range has fractions.
    Whole,
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Figure {
    WinRate,
    Gain,
}

/// What a search is for.
pub(crate) struct Goal {
    pub figure: Figure,
    pub target: f64,
    pub mode: Mode,
    pub seed: u64,
}

/// One measurement to be made.
pub(crate) struct Request<'a> {
    /// The key's value as it is written.
    pub text: &'a str,
    pub battles: u64,
    pub seed: u64,
    pub on_progress: Box<dyn Fn(u64, u64) -> ControlFlow<()> + Send + Sync>,
}

pub(crate) struct Measurement {
    pub figure: f64,
    pub interval: Interval,
    pub battles: u64,
    pub problems: Vec<Diagnostic>,
}

/// `measure` fails for a value that the key does not take, or with which the battle cannot be fought.
pub(crate) fn tune(
    knob: &Knob,
    goal: &Goal,
    options: &TuneOptions,
    stages: &Stages,
    measure: impl Fn(Request<'_>) -> Result<Measurement>,
) -> Result<Tuning> {
    let battles =
        options.battles.unwrap_or(if goal.mode == Mode::Clash { DEFAULT_CLASHES } else { DEFAULT_ENCOUNTERS });
    let measure = |value: f64, battles: u64, seed: u64, to_come: u64| {
        let on_progress = Box::new(stages.next(move |_| to_come));
        measure(Request { text: &knob.notation.write(value), battles, seed, on_progress })
    };
    let mut probe = |value, battles, to_come| {
        let Measurement { figure, interval, battles, .. } = measure(value, battles, goal.seed, to_come)?;
        let probe = Probe { value, result: figure, interval, battles };
        if !stages.is_stopped() {
            _ = stages.heed(options.on_probe.notify(probe));
        }
        Ok(probe)
    };
    let finding = Search::new(knob, options.range, goal.target, battles)?.run(&mut probe, &|| stages.is_stopped())?;

    let fresh_seed = nth_seed(goal.seed, CONFIRMATION);
    let confirmation =
        if stages.is_stopped() { None } else { Some(measure(finding.best.value, battles, fresh_seed, 0)?) };
    let confirmation = confirmation.filter(|_| !stages.is_stopped());
    let verdict = verdict(&finding, confirmation.as_ref(), goal.target);
    Ok(Tuning::new(knob, goal, finding, verdict, confirmation, fresh_seed))
}

fn verdict(finding: &Finding, confirmation: Option<&Measurement>, target: f64) -> Verdict {
    let Some(fresh) = confirmation else { return Verdict::Stopped };
    let joint_error = finding.best.interval.error().hypot(fresh.interval.error());
    if !finding.best.interval.contains(target) {
        if finding.bracket.is_some() { Verdict::Nearest } else { Verdict::OutOfReach }
    } else if (fresh.figure - finding.best.result).abs() <= AGREEMENT * joint_error {
        Verdict::Reached
    } else {
        Verdict::Unconfirmed
    }
}
