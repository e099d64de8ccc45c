//! What an expression evaluates to.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Id;

/// A value in an expression, a story flag or an event's field. In arithmetic and comparisons, true and false are 1 and 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// A flag or field that was never set. It differs from everything.
    #[default]
    Unset,
    /// True or false. It stays a boolean for scripts, to which 0 is true.
    Bool(bool),
    /// A finite number.
    Number(f64),
    /// A text.
    Text(Id),
}

impl Value {
    /// Reads a word as a scenario writes it: a number, `true`, `false`, or else text.
    pub(crate) fn from_word(word: &str) -> Value {
        match word {
            "true" => Value::from(true),
            "false" => Value::from(false),
            // `007` and `1.10` would not be shown as they were written.
            _ => parse_number(word).filter(|n| n.to_string() == word).map_or_else(|| word.into(), Value::Number),
        }
    }

    /// The number, also of a text that spells one.
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Value::Number(number) => Some(*number),
            Value::Bool(truth) => Some(f64::from(*truth)),
            Value::Text(text) => parse_number(text),
            Value::Unset => None,
        }
    }

    /// Whether a condition with this value holds: it is set, and not false, 0 or empty.
    #[inline]
    pub fn is_true(&self) -> bool {
        match self {
            Value::Bool(truth) => *truth,
            Value::Number(number) => *number != 0.0,
            Value::Text(text) => !text.is_empty(),
            Value::Unset => false,
        }
    }

    /// As a message quotes it.
    pub(crate) fn quoted(&self) -> String {
        match self {
            Value::Text(text) => format!("'{text}'"),
            Value::Unset => "unset".to_owned(),
            Value::Bool(truth) => truth.to_string(),
            Value::Number(number) => number.to_string(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Unset => f.write_str("?"),
            Value::Bool(truth) => truth.fmt(f),
            Value::Number(number) => f.write_str(&number_text(*number)),
            Value::Text(text) => f.write_str(text),
        }
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(truth: bool) -> Value {
        Value::Bool(truth)
    }
}

impl From<f64> for Value {
    /// NaN and infinity never enter the game: they become [`Value::Unset`].
    #[inline]
    fn from(number: f64) -> Value {
        if number.is_finite() { Value::Number(number) } else { Value::Unset }
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Value {
        Value::Number(number.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::Text(text.into())
    }
}

impl From<Id> for Value {
    fn from(text: Id) -> Value {
        Value::Text(text)
    }
}

/// A finite number, written plainly.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    let text = text.trim();
    let parsed = if text.is_ascii() { text.parse() } else { text.replace('−', "-").parse() };
    parsed.ok().filter(|number: &f64| number.is_finite())
}

/// A number for people: at most six decimals, and none that are zero.
pub(crate) fn number_text(number: f64) -> String {
    if number.abs() >= 1e15 {
        return format!("{number:e}");
    }
    if number.fract() == 0.0 {
        return (number as i64).to_string();
    }
    match format!("{number:.6}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        text => text.to_owned(),
    }
}
