//! What a search found. Nothing here depends on the clock or on the number of threads.

use serde::Serialize;

use super::curve::{turning_point, values_within_error};
use super::search::Finding;
use super::{Figure, Goal, Knob, Measurement};
use crate::Diagnostic;
use crate::balance::lab::Interval;
use crate::event::Mode;

/// The value that gives a wanted win rate or gain, or else the one that comes nearest.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tuning {
    /// The key, as it was given.
    pub key: String,
    /// The key's new number, or the number that is added to its formula.
    pub value: f64,
    /// The key's new value as it is written, such as `0.55` or `2d6+3`.
    pub text: String,
    /// The values that the battles cannot tell from the one that gives the target exactly.
    pub value_interval: Interval,
    /// What `value` was before.
    pub previous: f64,
    /// What `text` was before.
    pub previous_text: String,
    /// The win rate or the gain that was wanted.
    pub target: f64,
    /// Whether `value` gives it.
    pub verdict: Verdict,
    /// False if the curve clearly both rises and falls, so that other values may give the target too.
    pub monotonic: bool,
    /// With teams: the attacker's win rate with `value`, on fresh seeds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub win: Option<f64>,
    /// Without teams: the skill's gain with `value`, on fresh seeds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gain: Option<f64>,
    /// How well that is known. If the search was stopped, the figure is its own last one.
    pub interval: Interval,
    /// How many battles gave that figure.
    pub battles: u64,
    /// How the battles were resolved.
    pub mode: Mode,
    /// The seed of the search.
    pub seed: u64,
    /// The seed of the confirmation.
    pub fresh_seed: u64,
    /// Each value that the search measured, lowest first.
    pub probes: Vec<Probe>,
    /// What is to be said of the verdict and the curve, and the problems that came up in the confirmation.
    pub diagnostics: Vec<Diagnostic>,
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The value gives the target, and fresh seeds agree.
    Reached,
    /// The target lies between what two neighbouring values give. This is the nearer of them.
    Nearest,
    /// The value gave the target in the search, and clearly another figure on fresh seeds.
    Unconfirmed,
    /// No value that was tried gives the target.
    OutOfReach,
    /// A listener stopped the search.
    Stopped,
}

/// One value that a search measured.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Probe {
    /// As [`Tuning::value`].
    pub value: f64,
    /// The win rate, or the gain.
    pub result: f64,
    /// How well `result` is known.
    pub interval: Interval,
    /// How many battles were fought.
    pub battles: u64,
}

impl Tuning {
    pub(super) fn new(
        knob: &Knob,
        goal: &Goal,
        finding: Finding,
        verdict: Verdict,
        confirmation: Option<Measurement>,
        fresh_seed: u64,
    ) -> Tuning {
        let best = finding.best;
        let of_search =
            Measurement { figure: best.result, interval: best.interval, battles: best.battles, problems: Vec::new() };
        let Measurement { figure, interval, battles, problems } = confirmation.unwrap_or(of_search);
        let words = Words { knob, goal, finding: &finding };
        let turn = turning_point(&finding.probes);
        let remarks = words.of_verdict(verdict, figure).into_iter().chain(turn.map(|turn| words.of_turn(turn)));
        let value_interval = match (verdict, finding.bracket) {
            (Verdict::Nearest, Some([low, high])) => Interval { low: low.value, high: high.value },
            (Verdict::OutOfReach, _) => Interval { low: best.value, high: best.value },
            _ => values_within_error(&finding.probes, &best, goal.target),
        };
        Tuning {
            key: knob.key.clone(),
            value: best.value,
            text: knob.notation.write(best.value),
            value_interval,
            previous: knob.present,
            previous_text: knob.notation.write(knob.present),
            target: goal.target,
            verdict,
            monotonic: turn.is_none(),
            win: (goal.figure == Figure::WinRate).then_some(figure),
            gain: (goal.figure == Figure::Gain).then_some(figure),
            interval,
            battles,
            mode: goal.mode,
            seed: goal.seed,
            fresh_seed,
            diagnostics: remarks.chain(problems).collect(),
            probes: finding.probes,
        }
    }
}

/// Puts a finding into diagnostics.
struct Words<'a> {
    knob: &'a Knob,
    goal: &'a Goal,
    finding: &'a Finding,
}

impl Words<'_> {
    fn of_verdict(&self, verdict: Verdict, fresh: f64) -> Option<Diagnostic> {
        let Finding { best, bracket, .. } = self.finding;
        let target = self.figure(self.goal.target);
        match (verdict, bracket) {
            (Verdict::OutOfReach, _) => self.out_of_reach(),
            (Verdict::Nearest, Some([low, high])) => {
                let message = format!("no value gives {target}: {}, and {}", self.probe(low), self.probe(high));
                let hint = "the nearer is taken; for finer steps, give a range with a step, or tune another key";
                Some(Diagnostic::warning(message).with_hint(hint).with_code("nearest"))
            }
            (Verdict::Unconfirmed, _) => {
                let message = format!("{} in the search, but {} on fresh seeds", self.probe(best), self.figure(fresh));
                Some(Diagnostic::warning(message).with_hint("tune again with more battles").with_code("unconfirmed"))
            }
            _ => None,
        }
    }

    fn out_of_reach(&self) -> Option<Diagnostic> {
        let Finding { best, probes, .. } = self.finding;
        let write = |probe: &Probe| self.knob.notation.write(probe.value);
        let tried = format!("from {} to {}", write(probes.first()?), write(probes.last()?));
        let target = self.figure(self.goal.target);
        // Rough and full measurements differ by chance, even of battles that the key does not touch.
        let is_flat = probes.iter().all(|probe| probe.battles != probes[0].battles || probe.result == probes[0].result);
        let error = if is_flat && probes.len() > 2 {
            Diagnostic::error(format!(
                "{target} is out of reach: every value {tried} gives {}",
                self.figure(best.result)
            ))
            .with_hint("check that these battles use the key, and are close enough for it to matter")
        } else {
            Diagnostic::error(format!("{target} is out of reach: of the values {tried}, at best {}", self.probe(best)))
                .with_hint("give another range, or tune another key")
        };
        Some(error.with_code("out_of_reach"))
    }

    fn of_turn(&self, turn: &Probe) -> Diagnostic {
        Diagnostic::warning(format!("the curve is not monotonic: it turns where {}", self.probe(turn)))
            .with_hint("other values may give the target too; a sweep shows the curve, and a range picks a part of it")
            .with_code("not_monotonic")
    }

    fn probe(&self, probe: &Probe) -> String {
        format!("{} gives {}", self.knob.notation.write(probe.value), self.figure(probe.result))
    }

    fn figure(&self, figure: f64) -> String {
        match self.goal.figure {
            Figure::WinRate => format!("{:.1}%", figure * 100.0),
            Figure::Gain => format!("a gain of {:+.1}", figure * 100.0),
        }
    }
}
