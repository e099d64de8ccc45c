//! Two simulations on the same seeds, side by side, for a terminal.

use anstyle::Style;
use skillforge::Comparison;
use skillforge::lab::{Difference, Interval};

use super::lab::{heading, percent, points};
use super::text::{decimals, offset};
use crate::cli::output::{BAD, DIM, GOOD, PLAIN, number, paint, say, table};

/// `columns` names the baseline, and then the run in question.
pub fn print(title: &str, columns: [&str; 2], comparison: &Comparison) {
    let Comparison { report: new, baseline: old, difference, .. } = comparison;
    let intervals = &difference.intervals;
    let rate = |name, better, rates: [f64; 2], change, interval| {
        let figures = rates.map(|rate| percent(rate, 2));
        Row { name, figures, change, interval, better }.cells(|change| points(change, 2))
    };
    let total = |name, better, totals: [f64; 2], change, interval| {
        let figures = totals.map(|total| number(total, decimals(new)));
        Row { name, figures, change, interval, better }.cells(|change| offset(change, decimals(new)))
    };

    let mut header = vec![String::new()];
    header.extend(columns.into_iter().chain(["change", "95% interval"]).map(|title| paint(DIM, title)));
    let mut rows = vec![header, rate("Win", Better::Higher, [old.win, new.win], difference.win, intervals.win)];
    if old.draw > 0.0 || new.draw > 0.0 {
        rows.push(rate("Draw", Better::Higher, [old.draw, new.draw], difference.draw, intervals.draw));
    }
    rows.push(rate("Loss", Better::Lower, [old.loss, new.loss], difference.loss, intervals.loss));
    rows.push(total(
        "Attacker's total",
        Better::Higher,
        [old.mean_attacker_total, new.mean_attacker_total],
        difference.mean_attacker_total,
        intervals.mean_attacker_total,
    ));
    rows.push(total(
        "Defender's total",
        Better::Lower,
        [old.mean_defender_total, new.mean_defender_total],
        difference.mean_defender_total,
        intervals.mean_defender_total,
    ));

    heading(title, "on the same seeds");
    table(2, "<>>><", &rows);
    say(format!("  {}", verdict(difference)));
}

/// Which way a figure is good for the attacker.
#[derive(PartialEq)]
enum Better {
    Higher,
    Lower,
}

struct Row {
    name: &'static str,
    /// In the baseline, and in the run in question.
    figures: [String; 2],
    change: f64,
    interval: Interval,
    better: Better,
}

impl Row {
    fn cells(self, show_change: impl Fn(f64) -> String) -> Vec<String> {
        let change = paint(self.style(), show_change(self.change));
        let range = paint(DIM, format!("{} to {}", show_change(self.interval.low), show_change(self.interval.high)));
        let [old, new] = self.figures;
        vec![self.name.to_owned(), old, new, change, range]
    }

    /// A change is coloured only if its interval leaves no doubt of its direction.
    fn style(&self) -> Style {
        if self.interval.contains(0.0) {
            return PLAIN;
        }
        let direction = if self.interval.low > 0.0 { Better::Higher } else { Better::Lower };
        if direction == self.better { GOOD.bold() } else { BAD.bold() }
    }
}

fn verdict(difference: &Difference) -> String {
    let Some(seed) = difference.changed_seed else { return "No battle ends otherwise.".to_owned() };
    let wins = if difference.intervals.win.contains(0.0) {
        "The change in wins is within the noise."
    } else if difference.win > 0.0 {
        "The attacker wins more."
    } else {
        "The attacker wins less."
    };
    format!("{wins} Battles that end otherwise: {}, such as --seed {seed}", number(difference.changed as f64, 0))
}
