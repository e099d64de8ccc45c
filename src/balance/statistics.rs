//! Means, and their 95% confidence intervals.

use serde::Serialize;

/// 95% of a normal distribution lies within this many deviations of its mean.
const Z: f64 = 1.959_963_984_540_054;

/// A 95% confidence interval: the true figure lies within it for 19 seeds out of 20.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// Half its width: the figure after a `±`.
    pub fn error(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// Whether `value` lies within it.
    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// For an estimate that has this variance.
    pub(super) fn around(estimate: f64, variance: f64) -> Interval {
        let error = Z * variance.sqrt();
        Interval { low: estimate - error, high: estimate + error }
    }

    /// Wilson's interval, which stays honest for a rate of 0 or 1.
    pub(super) fn of_rate(hits: u64, count: u64) -> Interval {
        Interval::of_score(hits as f64, count)
    }

    /// The same where a try may score part of a hit.
    pub(super) fn of_score(found: f64, count: u64) -> Interval {
        let tried = count.max(1) as f64;
        let centre = (found + Z * Z / 2.0) / (tried + Z * Z);
        let variance = (found * (tried - found) / tried + Z * Z / 4.0) / (tried + Z * Z).powi(2);
        let Interval { low, high } = Interval::around(centre, variance);
        Interval { low: if found == 0.0 { 0.0 } else { low }, high: if found == count as f64 { 1.0 } else { high } }
    }

    /// Agresti and Min's interval for a change of rate, over `count` pairs of which some gained a hit and some lost one.
    pub(super) fn of_change(gained: u64, lost: u64, count: u64) -> Interval {
        // The method adds half a pair to each of the four kinds of pair.
        let gained = gained as f64 + 0.5;
        let lost = lost as f64 + 0.5;
        let count = count as f64 + 2.0;
        let change = (gained - lost) / count;
        Interval::around(change, ((gained + lost) / count - change * change) / count).within_one()
    }

    /// No rate changes by more than 1.
    pub(super) fn within_one(self) -> Interval {
        Interval { low: self.low.max(-1.0), high: self.high.min(1.0) }
    }
}

/// A running mean and spread, by Welford's method.
#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    pub count: u64,
    pub mean: f64,
    /// The sum of the squared distances from the mean.
    squares: f64,
}

impl Moments {
    #[inline]
    pub fn add(&mut self, value: f64) {
        let distance = value - self.mean;
        self.count += 1;
        self.mean += distance / self.count as f64;
        self.squares += distance * (value - self.mean);
    }

    pub fn variance(&self) -> f64 {
        self.squares / (self.count.max(2) - 1) as f64
    }

    pub fn variance_of_mean(&self) -> f64 {
        self.variance() / self.count.max(1) as f64
    }

    /// For differences between two scores from 0 to 1. Where no battle has ended otherwise, the next one still might.
    pub fn interval_of_gain(&self) -> Interval {
        Interval::around(self.mean, self.variance_of_mean() + (self.count as f64).powi(-2)).within_one()
    }

    pub fn interval(&self) -> Interval {
        Interval::around(self.mean, self.variance_of_mean())
    }
}
