//! One matchup on the same seeds, with each of a key's values in turn.

use std::ops::ControlFlow;
use std::str::FromStr;

use serde::Serialize;

use super::options::Listener;
use super::problems::Problems;
use super::stages::Stages;
use super::steps::{Steps, ValueRange};
use super::{SimOptions, SimReport, Simulation};
use crate::expr::parse_number;
use crate::{Diagnostic, Result};

/// Each value is a load of the mods and a whole simulation.
const MOST_VALUES: usize = 1_000;

/// A key, and the values that [`Engine::sweep`](crate::Engine::sweep) is to try for it.
///
/// It is also read from `KIND.ID.KEY=FROM..TO:STEP`. The numbers may be percentages, as in `10%..50%:10%`, or follow a
/// formula, as in `2d6+0..4:1`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Sweep {
    pub(crate) key: String,
    pub(crate) values: Vec<f64>,
    pub(crate) notation: Notation,
    on_point: Listener<SweepPoint>,
}

/// How a number is written as a key's value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Notation {
    Plain,
    Percentage,
    /// It is added to this formula.
    AddedTo(String),
}

impl Notation {
    /// Splits `2d6+3` into what the number is added to, and the number. A formula with no such end adds 0.
    pub fn split(formula: &str) -> (Notation, f64) {
        if let Some(number) = parse_number(formula) {
            return (Notation::Plain, number);
        }
        let ends_a_term = |c: char| c.is_alphanumeric() || matches!(c, ')' | ']' | '_');
        let split = formula.rfind(['+', '-']).and_then(|at| {
            let start = formula[..at].trim_end();
            let number = parse_number(&formula[at..].replace(' ', ""))?;
            start.ends_with(ends_a_term).then_some((start, number))
        });
        let (start, number) = split.unwrap_or((formula.trim(), 0.0));
        (Notation::AddedTo(start.to_owned()), number)
    }

    pub fn write(&self, number: f64) -> String {
        match self {
            Notation::Plain => number.to_string(),
            Notation::Percentage => format!("{number}%"),
            Notation::AddedTo(formula) if number == 0.0 => formula.clone(),
            Notation::AddedTo(formula) if formula.contains(" + ") => {
                format!("{formula} {} {}", if number < 0.0 { '-' } else { '+' }, number.abs())
            }
            Notation::AddedTo(formula) => format!("{formula}{number:+}"),
        }
    }
}

impl Sweep {
    /// `key` is `KIND.ID.KEY`, as [`Engine::patched`](crate::Engine::patched) takes it.
    pub fn new(key: &str, values: impl IntoIterator<Item = f64>) -> Sweep {
        let values = values.into_iter().collect();
        Sweep { key: key.trim().to_owned(), values, notation: Notation::Plain, on_point: Listener::default() }
    }

    /// Is called on the calling thread as each value is done. If it breaks, the sweep ends there.
    pub fn on_point(mut self, listener: impl Fn(SweepPoint) -> ControlFlow<()> + Send + Sync + 'static) -> Sweep {
        self.on_point = Listener::new(listener);
        self
    }

    /// `prepare` gives the simulation for a value as it is written, and the number that the key then holds.
    pub(crate) fn run(
        &self,
        options: &SimOptions,
        prepare: impl Fn(&str) -> Result<(Simulation, Option<f64>)>,
    ) -> Result<SweepReport> {
        // A range that runs out of its key's bounds is refused before any battle is fought.
        if let Some(last) = self.values.last() {
            prepare(&self.notation.write(*last))?;
        }
        let stages = Stages::new(&options.on_progress);
        let mut points = Vec::new();
        let mut problems = Problems::default();
        for (number, to_come) in self.values.iter().zip((0..self.values.len() as u64).rev()) {
            let text = self.notation.write(*number);
            let (simulation, read_back) = prepare(&text)?;
            let (watching, on_estimate) = (stages.clone(), options.on_estimate.clone());
            let options = options.clone().on_progress(stages.next(move |battles| battles.saturating_mul(to_come)));
            let report =
                simulation.run(&options.on_estimate(move |estimate| watching.heed(on_estimate.notify(estimate))));
            let note = format!("with {}={text}", self.key);
            if let Some(failure) = report.rules_failure() {
                return Err(failure.clone().with_note(note));
            }
            problems.extend(report.diagnostics.iter().map(|problem| problem.clone().with_note(&note)));
            let value = read_back.filter(|_| self.notation == Notation::Percentage).unwrap_or(*number);
            let point = points.push_mut(SweepPoint { value, text, report });
            if self.on_point.notify(point.clone()).is_break() || stages.is_stopped() {
                break;
            }
        }
        Ok(SweepReport { key: self.key.clone(), sweep: points, diagnostics: problems.0 })
    }
}

impl FromStr for Sweep {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Sweep> {
        let incomplete = |what: &str| {
            Diagnostic::error(format!("`{text}` has no {what}"))
                .with_hint("write KIND.ID.KEY=FROM..TO:STEP, as in character.hero.Health=20..60:10")
        };
        let (key, written) = text.split_once('=').ok_or_else(|| incomplete("range"))?;
        let (first, rest) = written.split_once("..").ok_or_else(|| incomplete("range"))?;
        let (notation, range): (Notation, ValueRange) = match Notation::split(first) {
            _ if rest.contains('%') => (Notation::Percentage, written.replace('%', "").parse()?),
            (notation @ Notation::AddedTo(_), from) if notation != Notation::AddedTo(first.trim().to_owned()) => {
                (notation, format!("{from}..{rest}").parse()?)
            }
            _ => (Notation::Plain, written.parse()?),
        };
        let step = range.step.ok_or_else(|| incomplete("step"))?;
        let steps = Steps { origin: range.from, step: step.copysign(range.to - range.from) };
        let last = steps.position(range.to).floor();
        if last >= MOST_VALUES as f64 {
            let error = Diagnostic::error(format!("this is past the limit of {MOST_VALUES} values in a sweep"));
            return Err(error.with_hint("take a larger step"));
        }
        Ok(Sweep { notation, ..Sweep::new(key, (0..=last as i64).map(|index| steps.value(index))) })
    }
}

/// What each of a key's values came to.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SweepReport {
    /// The key, as it was given.
    pub key: String,
    /// A point for each value, in their order. A sweep that was stopped has fewer.
    pub sweep: Vec<SweepPoint>,
    /// The problems that came up: the first at each place.
    pub diagnostics: Vec<Diagnostic>,
}

/// One value of a sweep. In JSON the keys of `report` stand at the top level.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SweepPoint {
    /// The key's number, or the number that is added to its formula.
    pub value: f64,
    /// The key's value as it was written, such as `30%` or `2d6+3`.
    pub text: String,
    /// The battles with that value.
    #[serde(flatten)]
    pub report: SimReport,
}
