//! Evenly spaced numbers, as `FROM..TO:STEP` writes them.

use std::str::FromStr;

use crate::expr::parse_number;
use crate::{Diagnostic, Result};

/// The values from one number to another. It is read from `FROM..TO` or `FROM..TO:STEP`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ValueRange {
    pub(super) from: f64,
    pub(super) to: f64,
    pub(super) step: Option<f64>,
}

impl FromStr for ValueRange {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<ValueRange> {
        let refusal = |message| Diagnostic::error(message).with_hint("write FROM..TO:STEP, as in 10..50:5 or 0..1:0.1");
        let number = |part: &str| parse_number(part).ok_or_else(|| refusal(format!("`{part}` is not a number")));
        let (ends, step) = text.split_once(':').map_or((text, None), |(ends, step)| (ends, Some(step)));
        // `1...5` could be from 1 to .5, or from 1. to 5.
        let ends = ends.split_once("..").filter(|_| !ends.contains("..."));
        let (from, to) = ends.ok_or_else(|| refusal(format!("`{text}` is not a range")))?;
        let range =
            ValueRange { from: number(from)?, to: number(to)?, step: step.map(number).transpose()?.map(f64::abs) };
        if range.step == Some(0.0) {
            return Err(refusal("the step cannot be 0".to_owned()));
        }
        Ok(range)
    }
}

/// The numbers `origin + index * step`.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    pub origin: f64,
    pub step: f64,
}

impl Steps {
    /// With no more decimals than the origin and the step have, so that it is 0.3 and not 0.30000000000000004.
    pub fn value(self, index: i64) -> f64 {
        let decimals_of = |number: f64| number.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let decimals = decimals_of(self.origin).max(decimals_of(self.step));
        let value = self.origin + index as f64 * self.step;
        format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0
    }

    /// How many steps a value is from the origin. What is whole on paper is whole.
    pub fn position(self, value: f64) -> f64 {
        let position = (value - self.origin) / self.step;
        if (position - position.round()).abs() < 1e-9 { position.round() } else { position }
    }
}
