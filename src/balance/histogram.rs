//! Counts battles by their margin, in a fixed number of bins with round edges.

use serde::Serialize;

use super::outcomes::Outcomes;
use crate::event::Outcome;

/// The first battles of a run choose the scale.
const SAMPLE: usize = 2_000;
/// No more bins than this cover the bulk of the sample.
const BINS: f64 = 16.0;
/// At each end, one battle of the sample in this many is not part of its bulk.
const TAIL: usize = 100;
/// Margins that differ by no more than this, or this share of their size, differ only by rounding.
const NOISE: f64 = 1e-9;

/// The battles whose margin, the attacker's total less the defender's, was above `above` and at most `up_to`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bin {
    /// `None` for a first bin that takes all that is lower.
    pub above: Option<f64>,
    /// `None` for a last bin that takes all that is higher.
    pub up_to: Option<f64>,
    /// How many of them the attacker won.
    pub wins: u64,
    /// How many were drawn.
    pub draws: u64,
    /// How many the attacker lost.
    pub losses: u64,
}

#[derive(Default)]
pub(super) struct Histogram {
    sample: Vec<(f64, Outcome)>,
    /// Ascending, and empty until the sample is complete.
    edges: Vec<f64>,
    /// A bin before the first edge, and one after each.
    counts: Vec<Outcomes>,
    /// Whether any margin so far was not a whole number.
    pub has_fractions: bool,
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, margin: f64, outcome: Outcome) {
        self.has_fractions = self.has_fractions || margin.fract() != 0.0;
        if !self.edges.is_empty() {
            let bin = self.edges.partition_point(|edge| *edge < margin);
            self.counts[bin].add(outcome);
            return;
        }
        self.sample.push((margin, outcome));
        if self.sample.len() == SAMPLE {
            self.choose_scale();
        }
    }

    fn choose_scale(&mut self) {
        let mut sample = std::mem::take(&mut self.sample);
        sample.sort_by(|a, b| a.0.total_cmp(&b.0));
        let tail = sample.len() / TAIL;
        let (low, _) = sample[tail];
        let (high, _) = sample[sample.len() - 1 - tail];
        self.edges = round_edges(low, high, !self.has_fractions);
        self.counts = vec![Outcomes::default(); self.edges.len() + 1];
        for (margin, outcome) in sample {
            self.add(margin, outcome);
        }
    }

    /// From the lowest bin that has a battle to the highest.
    pub fn finish(mut self) -> Vec<Bin> {
        if !self.sample.is_empty() {
            self.choose_scale();
        }
        let first = self.counts.iter().position(|counts| counts.total() > 0).unwrap_or(0);
        let end = self.counts.iter().rposition(|counts| counts.total() > 0).map_or(0, |last| last + 1);
        let bin = |at: usize| {
            let Outcomes { wins, draws, losses } = self.counts[at];
            let above = at.checked_sub(1).map(|before| self.edges[before]);
            Bin { above, up_to: self.edges.get(at).copied(), wins, draws, losses }
        };
        (first..end).map(bin).collect()
    }
}

/// Multiples of 1, 2, 2.5 or 5 times a power of ten, from below `low` to `high`. Whole margins get whole edges.
fn round_edges(low: f64, high: f64, are_whole: bool) -> Vec<f64> {
    let size = low.abs().max(high.abs());
    let span = if high - low > size * NOISE && high - low > NOISE { high - low } else { size.max(1.0) };
    let span = if are_whole { span.max(BINS) } else { span };
    let exponent = (span / BINS).log10().floor() as i32;
    // Dividing gives 0.3 where multiplying would give 0.30000000000000004.
    let scale = |x: f64| if exponent < 0 { x / 10f64.powi(-exponent) } else { x * 10f64.powi(exponent) };
    let fits = |step: &f64| scale(*step) * BINS >= span && (!are_whole || scale(*step).fract() == 0.0);
    let step = [1.0, 2.0, 2.5, 5.0].into_iter().find(fits).unwrap_or(10.0);
    let index = |margin: f64| (margin / scale(step)).ceil() as i64;
    (index(low) - 1..=index(high)).map(|index| scale(index as f64 * step)).collect()
}
