//! Looks for the place at which a noisy curve crosses a target.
//!
//! A rough scan brackets the crossing, and interpolation closes in on it. Only a value that may be the answer is
//! measured in full. All values are fought on the same seeds, so that luck bends the curve as little as it can.

use std::collections::BTreeMap;

use super::curve::interpolate;
use super::{Knob, Numbers, Probe};
use crate::balance::steps::{Steps, ValueRange};
use crate::balance::sweep::Notation;
use crate::{Diagnostic, Result};

/// The first scan cuts its range into this many parts.
const SCAN_PARTS: i64 = 8;
/// A rough measurement has this part of the battles of a full one, but no fewer than the least.
const ROUGH_PART: u64 = 10;
const LEAST_BATTLES: u64 = 100;
/// Without a range, the search may double its reach this often.
const MOST_DOUBLINGS: u32 = 8;
/// With no crossing in sight, this many values around the best are tried, as a peak may lie between two probes.
const MOST_LOOKS_AT_A_PEAK: u32 = 6;
/// How often interpolation may fail to halve the bracket once one of its ends is near the target.
const PATIENCE_NEAR_THE_TARGET: u32 = 3;
const MOST_MEASUREMENTS: usize = 100;
/// A value is good enough when it misses by this part of its own error.
const CLOSE_ENOUGH: f64 = 0.25;
/// A value with a fraction is found to this many digits after its first.
const DIGITS: i32 = 3;
/// Beyond this many steps from the origin, a float would skip some, once the reach has been doubled.
const MOST_STEPS: f64 = 1e13;
/// How many full measurements a search takes as a rule, with the confirmation.
const USUAL_FULL_MEASUREMENTS: u64 = 4;

/// Measures a value with so many battles. The third argument guesses how many more will follow.
type Measure<'a> = dyn FnMut(f64, u64, u64) -> Result<Probe> + 'a;

pub(super) struct Finding {
    pub best: Probe,
    /// The two neighbours between which the curve crosses the target, if it does.
    pub bracket: Option<[Probe; 2]>,
    /// In the order of their values.
    pub probes: Vec<Probe>,
}

/// Values are known by their index among the steps.
pub(super) struct Search {
    steps: Steps,
    present: i64,
    /// The ends of the first scan.
    scanned: [i64; 2],
    /// The ends of all that may be tried.
    bounds: [i64; 2],
    target: f64,
    full_battles: u64,
    tried: BTreeMap<i64, Tried>,
    looks_at_a_peak: u32,
    /// The width of the bracket when it was last narrowed.
    last_width: Option<i64>,
    /// How often in a row it was not halved.
    creeping_steps: u32,
}

enum Tried {
    Rough(Probe),
    Full(Probe),
    Refused(Diagnostic),
}

#[derive(Clone, Copy)]
enum Next {
    Rough(i64),
    Full(i64),
    /// Roughly, and then in full if it may be the answer.
    Closer(i64),
}

/// A value that has been measured.
#[derive(Clone, Copy)]
struct Known {
    index: i64,
    probe: Probe,
    is_full: bool,
}

impl Search {
    pub fn new(knob: &Knob, range: Option<ValueRange>, target: f64, full_battles: u64) -> Result<Search> {
        let steps = steps_for(knob, range)?;
        let present = steps.position(knob.present).round();
        let (scanned, bounds) = match range {
            Some(ValueRange { from, to, .. }) => {
                let ends = [steps.position(from.min(to)).ceil(), steps.position(from.max(to)).floor()];
                (ends, ends)
            }
            None => {
                let reach = if present == 0.0 { steps.position(1.0).max(SCAN_PARTS as f64) } else { 2.0 * present };
                let furthest = reach.abs() * f64::from(1 << MOST_DOUBLINGS);
                let may_be_negative = present <= 0.0 || matches!(knob.notation, Notation::AddedTo(_));
                ([reach.min(0.0), reach.max(0.0)], [if may_be_negative { -furthest } else { 0.0 }, furthest])
            }
        };
        if !scanned.iter().all(|end| end.abs() <= MOST_STEPS) || scanned[0] > scanned[1] {
            let error = Diagnostic::error(format!("`{}` cannot be tuned in steps of {}", knob.key, steps.step));
            return Err(error.with_hint(format!("give a range, FROM..TO:STEP, with at most {MOST_STEPS:e} steps")));
        }
        Ok(Search {
            steps,
            present: present.clamp(scanned[0], scanned[1]) as i64,
            scanned: scanned.map(|end| end as i64),
            bounds: bounds.map(|end| end as i64),
            target,
            full_battles,
            tried: BTreeMap::new(),
            looks_at_a_peak: 0,
            last_width: None,
            creeping_steps: 0,
        })
    }

    pub fn run(mut self, measure: &mut Measure<'_>, is_stopped: &dyn Fn() -> bool) -> Result<Finding> {
        for _ in 0..MOST_MEASUREMENTS {
            let Some(next) = self.next() else { break };
            self.take(next, measure);
            if let Next::Closer(index) = next
                && matches!(self.tried.get(&index), Some(Tried::Rough(probe)) if probe.may_be(self.target))
                && !is_stopped()
            {
                self.take(Next::Full(index), measure);
            }
            if is_stopped() {
                break;
            }
        }
        let bracket = self.bracket();
        let candidates = bracket.map_or_else(|| self.known(), Vec::from);
        let Some(best) = self.closest(&candidates) else { return Err(self.into_refusal()) };
        let probes = self.known().into_iter().map(|known| known.probe).collect();
        Ok(Finding { best: best.probe, bracket: bracket.map(|ends| ends.map(|end| end.probe)), probes })
    }

    fn take(&mut self, next: Next, measure: &mut Measure<'_>) {
        let (index, battles) = match next {
            Next::Rough(index) | Next::Closer(index) => {
                (index, (self.full_battles / ROUGH_PART).max(LEAST_BATTLES).min(self.full_battles))
            }
            Next::Full(index) => (index, self.full_battles),
        };
        let full_so_far = self.known().iter().filter(|known| known.is_full).count() as u64;
        let to_come = self.full_battles.saturating_mul(USUAL_FULL_MEASUREMENTS.saturating_sub(full_so_far + 1).max(1));
        let tried = match measure(self.steps.value(index), battles, to_come) {
            Ok(probe) if battles == self.full_battles => Tried::Full(probe),
            Ok(probe) => Tried::Rough(probe),
            Err(error) => Tried::Refused(error),
        };
        self.tried.insert(index, tried);
    }

    fn next(&mut self) -> Option<Next> {
        let [low, high] = self.scanned;
        let scan = (0..=SCAN_PARTS).map(|part| low + (high - low) * part / SCAN_PARTS);
        if let Some(index) = [self.present].into_iter().chain(scan).find(|index| !self.tried.contains_key(index)) {
            return Some(Next::Rough(index));
        }
        if let Some(bracket) = self.bracket() {
            return self.narrow(bracket);
        }
        let best = self.closest(&self.known())?;
        if best.is_full && self.is_close_enough(&best) {
            return None;
        }
        // A gentle slope may cross the target with no rough figure clearly off it.
        if let Some(mut ends) = self.crossing(&self.known()).map(Vec::from) {
            ends.retain(|end| !end.is_full && end.probe.may_be(self.target));
            return self.closest(&ends).map(|end| Next::Full(end.index));
        }
        let elsewhere = self.widen().or_else(|| self.beside_a_peak(&best)).map(Next::Rough);
        elsewhere.or((!best.is_full).then_some(Next::Full(best.index)))
    }

    fn narrow(&mut self, ends: [Known; 2]) -> Option<Next> {
        let [low, high] = ends;
        let closest = self.closest(&ends)?;
        if closest.is_full && self.is_close_enough(&closest) {
            return None;
        }
        let width = high.index - low.index;
        // Interpolation creeps along a curve that bends. Where it fails to halve the bracket, that is done outright.
        let has_crept = self.last_width.replace(width).is_some_and(|last| 2 * width > last + 1);
        self.creeping_steps = if has_crept { self.creeping_steps + 1 } else { 0 };
        let patience = if closest.probe.may_be(self.target) { PATIENCE_NEAR_THE_TARGET } else { 0 };
        let middle = low.index + width / 2;
        let guess =
            if self.creeping_steps > patience { middle } else { self.roundest_near_crossing(&low.probe, &high.probe) };
        let inside = (width > 1).then(|| guess.clamp(low.index + 1, high.index - 1));
        match inside.map(|index| (index, self.tried.get(&index))) {
            Some((index, None)) => Some(Next::Closer(index)),
            Some((index, Some(Tried::Rough(_)))) => Some(Next::Full(index)),
            _ => ends.iter().find(|end| !end.is_full).map(|end| Next::Full(end.index)),
        }
    }

    /// 0.55 is a better answer than 0.5503, if the battles cannot tell them apart.
    fn roundest_near_crossing(&self, low: &Probe, high: &Probe) -> i64 {
        let position = |result| self.steps.position(interpolate(low, high, result));
        let crossing = position(self.target);
        let error_in_full = low.interval.error() * (low.battles as f64 / self.full_battles as f64).sqrt();
        let leeway = (position(self.target + CLOSE_ENOUGH * error_in_full) - crossing).abs();
        let unit = 10f64.powf((2.0 * leeway).log10().floor()).max(1.0);
        ((crossing / unit).round() * unit) as i64
    }

    /// The next value outside those measured, on the side that comes nearer to the target.
    fn widen(&self) -> Option<i64> {
        let known = self.known();
        let (first, last) = known.first().zip(known.last())?;
        let reach = (last.index - first.index).max(1);
        // Between the last value that the key took and one that it refused, its limit is found by halving.
        let above = match self.tried.range(last.index + 1..).next() {
            Some((refused, _)) => last.index + (refused - last.index) / 2,
            None => (last.index + reach).min(self.bounds[1]),
        };
        let below = match self.tried.range(..first.index).next_back() {
            Some((refused, _)) => first.index - (first.index - refused) / 2,
            None => (first.index - reach).max(self.bounds[0]),
        };
        let is_lower_better = first.probe.miss(self.target) < last.probe.miss(self.target);
        let sides = if is_lower_better { [below, above] } else { [above, below] };
        sides.into_iter().find(|index| !self.tried.contains_key(index))
    }

    /// The middle of the wider gap beside the best value, if the curve falls away on both sides.
    fn beside_a_peak(&mut self, best: &Known) -> Option<i64> {
        let known = self.known();
        let around = known.array_windows().find(|[_, middle, _]| middle.index == best.index);
        let [before, _, after] = around.filter(|_| self.looks_at_a_peak < MOST_LOOKS_AT_A_PEAK)?;
        if before.probe.result == best.probe.result && after.probe.result == best.probe.result {
            return None;
        }
        self.looks_at_a_peak += 1;
        let further = if best.index - before.index > after.index - best.index { before } else { after };
        Some(best.index.midpoint(further.index)).filter(|index| !self.tried.contains_key(index))
    }

    /// A crossing that is beyond doubt: a rough figure that may be the target lies on neither side of it.
    fn bracket(&self) -> Option<[Known; 2]> {
        let mut known = self.known();
        known.retain(|known| known.is_full || !known.probe.may_be(self.target));
        self.crossing(&known)
    }

    /// Of the neighbours that lie on both sides of the target, those nearest to the present value.
    fn crossing(&self, known: &[Known]) -> Option<[Known; 2]> {
        let side = |known: &Known| known.probe.result.total_cmp(&self.target);
        let crossings = known.array_windows().copied().filter(|[low, high]| side(low) != side(high));
        crossings.min_by_key(|[low, high]| (self.present.clamp(low.index, high.index) - self.present).abs())
    }

    /// The nearest to the target, and of equals the nearest to the present value.
    fn closest(&self, among: &[Known]) -> Option<Known> {
        let distance = |known: &Known| (known.index - self.present).abs();
        let miss = |known: &Known| known.probe.miss(self.target);
        among.iter().copied().min_by(|a, b| miss(a).total_cmp(&miss(b)).then(distance(a).cmp(&distance(b))))
    }

    fn is_close_enough(&self, known: &Known) -> bool {
        known.probe.miss(self.target) <= CLOSE_ENOUGH * known.probe.interval.error()
    }

    fn known(&self) -> Vec<Known> {
        let known = |(&index, tried): (&i64, &Tried)| match *tried {
            Tried::Rough(probe) => Some(Known { index, probe, is_full: false }),
            Tried::Full(probe) => Some(Known { index, probe, is_full: true }),
            Tried::Refused(_) => None,
        };
        self.tried.iter().filter_map(known).collect()
    }

    /// Why no value could be measured.
    fn into_refusal(mut self) -> Diagnostic {
        match self.tried.remove(&self.present) {
            Some(Tried::Refused(error)) => error,
            _ => Diagnostic::error("no value could be measured"),
        }
    }
}

fn steps_for(knob: &Knob, range: Option<ValueRange>) -> Result<Steps> {
    let given = range.iter().flat_map(|range| [range.from, range.to, range.step.unwrap_or(1.0)]);
    let has_fractions = given.into_iter().any(|number| number.fract() != 0.0);
    if has_fractions && knob.numbers == Numbers::OnlyWhole {
        let error = Diagnostic::error(format!("`{}` takes only whole numbers", knob.key));
        return Err(error.with_hint("give a range without fractions"));
    }
    if let Some(ValueRange { from, to, step: Some(step) }) = range {
        return Ok(Steps { origin: from.min(to), step });
    }
    if knob.numbers != Numbers::Any && !has_fractions {
        return Ok(Steps { origin: 0.0, step: 1.0 });
    }
    let size = range.map_or(knob.present, |range| range.to - range.from).abs();
    let exponent = if size > 0.0 { size.log10().floor() as i32 } else { 0 } - DIGITS;
    Ok(Steps { origin: 0.0, step: format!("1e{exponent}").parse().unwrap_or(1.0) })
}
