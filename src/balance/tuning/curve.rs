//! What a search's measurements say of the curve that they lie on.

use super::Probe;
use crate::balance::lab::Interval;

/// A figure is clearly not the target when it is this many errors from it: three deviations.
const CLEAR: f64 = 1.5;

impl Probe {
    pub(super) fn miss(&self, target: f64) -> f64 {
        (self.result - target).abs()
    }

    pub(super) fn may_be(&self, target: f64) -> bool {
        self.miss(target) <= CLEAR * self.interval.error()
    }

    fn is_clearly_below(&self, other: &Probe) -> bool {
        self.interval.high < other.interval.low
    }
}

/// Where the straight line through two probes has this result.
pub(super) fn interpolate(from: &Probe, to: &Probe, result: f64) -> f64 {
    from.value + (to.value - from.value) * (result - from.result) / (to.result - from.result)
}

/// A probe at which the curve turns: one that is clearly above, or clearly below, some probe on each side of it.
/// Here and below, probes are in the order of their values.
pub(super) fn turning_point(probes: &[Probe]) -> Option<&Probe> {
    let stands_out = |at: usize, is_passed: &dyn Fn(&Probe) -> bool| {
        probes[..at].iter().any(is_passed) && probes[at + 1..].iter().any(is_passed)
    };
    let peaks = (0..probes.len()).filter(|&at| stands_out(at, &|other| other.is_clearly_below(&probes[at])));
    let troughs = (0..probes.len()).filter(|&at| stands_out(at, &|other| probes[at].is_clearly_below(other)));
    let by_result = |a: &&Probe, b: &&Probe| a.result.total_cmp(&b.result);
    let peak = peaks.map(|at| &probes[at]).max_by(by_result);
    peak.or_else(|| troughs.map(|at| &probes[at]).min_by(by_result))
}

/// The values around `best` whose results are within its error of the target.
pub(super) fn values_within_error(probes: &[Probe], best: &Probe, target: f64) -> Interval {
    let end = |side: Vec<&Probe>| {
        let Some(clear) = side.iter().find(|probe| !probe.may_be(target)) else {
            return side.last().map_or(best.value, |furthest| furthest.value);
        };
        let edge = interpolate(best, clear, target + best.interval.error().copysign(clear.result - target));
        if edge.is_finite() { edge.clamp(best.value.min(clear.value), best.value.max(clear.value)) } else { best.value }
    };
    Interval {
        low: end(probes.iter().rev().filter(|probe| probe.value < best.value).collect()),
        high: end(probes.iter().filter(|probe| probe.value > best.value).collect()),
    }
}
