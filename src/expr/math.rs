//! The operators and built-in functions, on values.

use std::ops::RangeInclusive;

use super::Value;
use crate::random::Random;
use crate::{Diagnostic, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

impl Operator {
    pub fn from_symbol(symbol: &str) -> Operator {
        match symbol {
            "||" | "or" => Operator::Or,
            "&&" | "and" => Operator::And,
            "==" => Operator::Equal,
            "!=" | "~=" => Operator::Unequal,
            "<" => Operator::Less,
            "<=" => Operator::AtMost,
            ">" => Operator::Greater,
            ">=" => Operator::AtLeast,
            "+" => Operator::Add,
            "-" | "−" => Operator::Subtract,
            "*" | "×" => Operator::Multiply,
            "/" => Operator::Divide,
            "%" => Operator::Remainder,
            _ => Operator::Power,
        }
    }

    pub fn compares(self) -> bool {
        use Operator::*;
        matches!(self, Equal | Unequal | Less | AtMost | Greater | AtLeast)
    }

    /// The result, if the left side alone decides it.
    #[inline]
    pub fn shortcut(self, left: &Value) -> Option<Value> {
        match self {
            Operator::Or if left.is_true() => Some(true.into()),
            Operator::And if !left.is_true() => Some(false.into()),
            _ => None,
        }
    }

    #[inline]
    pub fn apply(self, left: &Value, right: &Value) -> Result<Value> {
        use Operator::*;
        let ordered = |holds: fn(&f64, &f64) -> bool| {
            Ok(left.as_number().zip(right.as_number()).is_some_and(|(a, b)| holds(&a, &b)).into())
        };
        match self {
            Or => Ok((left.is_true() || right.is_true()).into()),
            And => Ok((left.is_true() && right.is_true()).into()),
            Equal => Ok(equal(left, right).into()),
            Unequal => Ok((!equal(left, right)).into()),
            Less => ordered(f64::lt),
            AtMost => ordered(f64::le),
            Greater => ordered(f64::gt),
            AtLeast => ordered(f64::ge),
            // An unset operand makes the result unset, so that the comparison around it is false.
            _ if matches!(left, Value::Unset) || matches!(right, Value::Unset) => Ok(Value::Unset),
            Divide | Remainder if number(right)? == 0.0 => {
                Err(Diagnostic::error("division by zero").with_hint("guard the divisor, as in `x / max(y, 1)`"))
            }
            Add => finite(number(left)? + number(right)?),
            Subtract => finite(number(left)? - number(right)?),
            Multiply => finite(number(left)? * number(right)?),
            Divide => finite(number(left)? / number(right)?),
            Remainder => finite(number(left)? - number(right)? * (number(left)? / number(right)?).floor()),
            Power => finite(number(left)?.powf(number(right)?)),
        }
    }
}

pub(super) fn equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Text(a), Value::Text(b)) => a == b,
        _ => left.as_number().is_some_and(|a| right.as_number() == Some(a)),
    }
}

#[inline]
pub(super) fn number(value: &Value) -> Result<f64> {
    value.as_number().ok_or_else(|| Diagnostic::error(format!("expected a number, but this is {}", value.quoted())))
}

#[inline]
pub(super) fn finite(number: f64) -> Result<Value> {
    if number.is_finite() {
        return Ok(Value::Number(number + 0.0));
    }
    let problem = if number.is_nan() { "the result is not a number" } else { "the result is too large" };
    Err(Diagnostic::error(problem).with_hint("keep the operands in range with `min`, `max` or `clamp`"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Math {
    Floor,
    Ceil,
    Round,
    Min,
    Max,
    Abs,
    Sqrt,
    Clamp,
    Rand,
    Chance,
}

/// The names that [`Math::named`] knows, for suggestions.
pub(crate) const MATH_FUNCTIONS: [&str; 10] =
    ["floor", "ceil", "round", "min", "max", "abs", "sqrt", "clamp", "rand", "chance"];

impl Math {
    pub fn draws(self) -> bool {
        matches!(self, Math::Rand | Math::Chance)
    }

    /// The function and how many arguments it takes.
    pub fn named(name: &str) -> Option<(Math, RangeInclusive<usize>)> {
        Some(match name {
            "floor" => (Math::Floor, 1..=1),
            "ceil" => (Math::Ceil, 1..=1),
            "round" => (Math::Round, 1..=1),
            "min" => (Math::Min, 1..=usize::MAX),
            "max" => (Math::Max, 1..=usize::MAX),
            "abs" => (Math::Abs, 1..=1),
            "sqrt" => (Math::Sqrt, 1..=1),
            "clamp" => (Math::Clamp, 3..=3),
            "rand" | "rnd" => (Math::Rand, 2..=2),
            "chance" => (Math::Chance, 1..=1),
            _ => return None,
        })
    }

    pub fn apply(self, arguments: &[f64], random: &mut Random) -> Result<Value> {
        let first = arguments[0];
        finite(match self {
            Math::Floor => first.floor(),
            Math::Ceil => first.ceil(),
            Math::Round => first.floor() + f64::from(first - first.floor() >= 0.5),
            Math::Min => arguments.iter().copied().fold(first, f64::min),
            Math::Max => arguments.iter().copied().fold(first, f64::max),
            Math::Abs => first.abs(),
            Math::Sqrt => first.sqrt(),
            Math::Clamp => first.max(arguments[1]).min(arguments[2]),
            Math::Chance => return Ok(random.chance(first).into()),
            Math::Rand => {
                let (low, high) = whole_range(first, arguments[1])?;
                random.whole(low, high)
            }
        })
    }
}

/// Bonuses may well take a chance a little past 1, but one this high was meant as a percentage.
const LEAST_PERCENTAGE: f64 = 2.0;

#[inline]
pub(crate) fn check_probability(probability: f64) -> Result<()> {
    if probability < LEAST_PERCENTAGE {
        return Ok(());
    }
    let error = Diagnostic::error("`chance` takes a number from 0 to 1, so this always comes true");
    Err(error.with_hint("write 25% as 0.25, or in JSON also as \"25%\""))
}

/// The whole numbers that `rand` chooses among.
pub(super) fn whole_range(low: f64, high: f64) -> Result<(f64, f64)> {
    if low.ceil() > high.floor() {
        let message = format!("there is no whole number from {low} to {high}");
        return Err(Diagnostic::error(message).with_hint("give `rand` the lower bound first"));
    }
    Ok((low.ceil(), high.floor()))
}
