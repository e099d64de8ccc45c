//! Draws figures with their intervals on one axis, a row for each, so that together they show a curve.

use skillforge::lab::Interval;

use crate::cli::output::{ACCENT, DIM, paint};

const COLUMNS: usize = 41;
/// The ends of an axis are multiples of this.
const TICK: f64 = 0.05;

pub struct Axis {
    low: f64,
    high: f64,
    /// A figure that is marked in every row.
    mark: f64,
}

impl Axis {
    /// The shortest that shows all these intervals.
    pub fn around(intervals: impl Iterator<Item = Interval>, mark: f64) -> Axis {
        let ends: Vec<f64> = intervals.flat_map(|interval| [interval.low, interval.high]).collect();
        let low = (ends.iter().copied().fold(f64::MAX, f64::min) / TICK).floor() * TICK;
        let high = (ends.iter().copied().fold(f64::MIN, f64::max) / TICK).ceil() * TICK;
        Axis { low, high: high.max(low + TICK), mark }
    }

    /// Its two ends, each over its own column.
    pub fn labels(&self, words: impl Fn(f64) -> String) -> String {
        let low = words(self.low);
        format!("{low}{:>width$}", words(self.high), width = COLUMNS.saturating_sub(low.len()))
    }

    pub fn row(&self, figure: f64, interval: Interval) -> String {
        let column =
            |figure: f64| ((figure - self.low) / (self.high - self.low) * (COLUMNS - 1) as f64).round() as isize;
        let [low, middle, high] = [interval.low, figure, interval.high].map(column);
        let background = |at| if at == column(self.mark) { '┊' } else { '·' };
        let foreground = |at| match at {
            _ if at == middle => '●',
            _ if at == low => '├',
            _ if at == high => '┤',
            _ => '─',
        };
        let before: String = (0..low).map(background).collect();
        let within: String = (low..=high).map(foreground).collect();
        let after: String = (high + 1..COLUMNS as isize).map(background).collect();
        paint(DIM, before) + &paint(ACCENT, within) + &paint(DIM, after)
    }
}
