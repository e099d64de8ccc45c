//! The odds of each result of a formula: worked out exactly where that is affordable, else sampled.

use serde::Serialize;

use super::eval::Evaluation;
use super::math::{finite, number, whole_range};
use super::{At, Dice, Env, Expr, Math, Node, Value};
use crate::{Diagnostic, Result};

/// Arithmetic steps that an exact answer may take.
const WORK: f64 = 6e7;
/// What adding one row to a table counts for, as tables are sorted.
const ROW_WORK: f64 = 20.0;
const MOST_OUTCOMES: f64 = 1_000_000.0;
const SAMPLES: usize = 200_000;
const SAMPLED_WORK: usize = 20_000_000;

/// Every result that a formula can give, with its odds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Distribution {
    /// The lowest result.
    pub min: f64,
    /// The highest result.
    pub max: f64,
    /// The average result.
    pub mean: f64,
    /// The mean squared distance from the average.
    pub variance: f64,
    /// False if the figures come from sampled rolls.
    pub exact: bool,
    /// How many rolls were sampled, when not exact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples: Option<usize>,
    /// The results, lowest first.
    pub outcomes: Vec<Odds>,
}

/// One result and how likely it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Odds {
    /// The result.
    pub value: f64,
    /// From 0 to 1.
    pub probability: f64,
}

/// Values with their probabilities. A result too rare for an `f64` stays listed, so the bounds are exact.
type Table = Vec<(Value, f64)>;

enum Stop {
    Unaffordable,
    Failed(Diagnostic),
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Stop {
        Stop::Failed(error)
    }
}

impl Expr {
    pub fn distribution(&self, env: &mut impl Env) -> Result<Distribution> {
        let (table, samples) = match (Exact { expr: self, env, work: WORK }).table(&self.root) {
            Ok(table) => (table, None),
            Err(Stop::Failed(error)) => return Err(error),
            Err(Stop::Unaffordable) => {
                let mut rolls = Table::new();
                let mut work = 0;
                while rolls.len() < SAMPLES && work < SAMPLED_WORK {
                    let roll = self.roll(env)?;
                    work += roll.dice.len() + self.text.len();
                    rolls.push((Value::Number(roll.value), 1.0));
                }
                let count = rolls.len();
                (merged(rolls).into_iter().map(|(value, hits)| (value, hits / count as f64)).collect(), Some(count))
            }
        };
        let odds = |(value, probability): &(Value, f64)| Ok(Odds { value: number(value)?, probability: *probability });
        let outcomes: Vec<Odds> = table.iter().map(odds).collect::<Result<_>>().map_err(|e| e.at(&self.span))?;
        let mean: f64 = outcomes.iter().map(|odds| odds.value * odds.probability).sum();
        let variance: f64 = outcomes.iter().map(|odds| (odds.value - mean).powi(2) * odds.probability).sum();
        finite(variance).map_err(|error| error.at(&self.span))?;
        let bound = |odds: Option<&Odds>| odds.map_or(0.0, |odds| odds.value);
        let [min, max] = [outcomes.first(), outcomes.last()].map(bound);
        Ok(Distribution { min, max, mean, variance, exact: samples.is_none(), samples, outcomes })
    }
}

/// Parts of a formula never share a die, so each part's table combines with the next as independent.
struct Exact<'a, E> {
    expr: &'a Expr,
    env: &'a mut E,
    work: f64,
}

impl<E: Env> Exact<'_, E> {
    fn spend(&mut self, work: f64, outcomes: f64) -> Result<(), Stop> {
        self.work -= work;
        if self.work < 0.0 || outcomes > MOST_OUTCOMES { Err(Stop::Unaffordable) } else { Ok(()) }
    }

    /// Replaces each value by the table that follows from it.
    fn then(
        &mut self,
        table: &Table,
        mut next: impl FnMut(&mut Self, &Value) -> Result<Table, Stop>,
    ) -> Result<Table, Stop> {
        let mut all = Table::new();
        for (value, weight) in table {
            let part = next(self, value)?;
            self.spend(ROW_WORK * part.len() as f64, (all.len() + part.len()) as f64)?;
            all.extend(part.into_iter().map(|(value, probability)| (value, probability * weight)));
        }
        Ok(merged(all))
    }

    fn table(&mut self, node: &Node) -> Result<Table, Stop> {
        let expr = self.expr;
        let located = |error: Diagnostic, at: &At| error.at(&expr.place(at));
        let certain = |value: Value| Ok(vec![(value, 1.0)]);
        match node {
            Node::Constant(_) | Node::Name(_) => certain(Evaluation::new(expr, self.env).value(node)?),
            // A mod's function may be random in ways that we cannot see.
            Node::Call(..) => Err(Stop::Unaffordable),
            Node::Dice(dice) => {
                let counts = self.table(&dice.count)?;
                self.then(&counts, |exact, count| {
                    let count = number(count).map_err(|error| located(error, &dice.at))?;
                    exact.dice(dice, expr.dice_count(dice, count, 0)?)
                })
            }
            Node::Negative(inner, at) => {
                let inner = self.table(inner)?;
                self.then(&inner, |_, value| certain(finite(-number(value).map_err(|error| located(error, at))?)?))
            }
            Node::Not(inner) => {
                let inner = self.table(inner)?;
                self.then(&inner, |_, value| certain((!value.is_true()).into()))
            }
            Node::Chain(head, rest) => rest.iter().try_fold(self.table(head)?, |left, (operator, right, at)| {
                let needed = left.iter().any(|(value, _)| operator.shortcut(value).is_none());
                let right = if needed { self.table(right)? } else { Table::new() };
                self.then(&left, |_, left| match operator.shortcut(left) {
                    Some(result) => certain(result),
                    None => {
                        let applied = right.iter().map(|(right, p)| Ok((operator.apply(left, right)?, *p)));
                        Ok(applied.collect::<Result<_>>().map_err(|error| located(error, at))?)
                    }
                })
            }),
            Node::Among(head, list) => {
                let tables = list.iter().map(|item| self.table(item)).collect::<Result<Vec<_>, _>>()?;
                let head = self.table(head)?;
                self.spend((head.len() * tables.iter().map(Vec::len).sum::<usize>()) as f64, 0.0)?;
                self.then(&head, |_, wanted| {
                    let differs = |table: &Table| -> f64 {
                        table.iter().filter(|(value, _)| !super::math::equal(wanted, value)).map(|(_, p)| p).sum()
                    };
                    Ok(coin(1.0 - tables.iter().map(differs).product::<f64>()))
                })
            }
            Node::If(parts) => {
                let condition = self.table(&parts[0])?;
                let truth = self.then(&condition, |_, value| certain(value.is_true().into()))?;
                self.then(&truth, |exact, truth| exact.table(&parts[if truth.is_true() { 1 } else { 2 }]))
            }
            Node::Math(math, arguments, at) => {
                let mut tables =
                    arguments.iter().map(|argument| self.table(argument)).collect::<Result<Vec<_>, _>>()?;
                // `min` and `max` take any number of arguments, two at a time.
                while tables.len() > 2 && matches!(math, Math::Min | Math::Max) {
                    let pair = tables.split_off(tables.len() - 2);
                    tables.push(self.math(*math, &pair, &[])?);
                }
                self.math(*math, &tables, &[]).map_err(|stop| match stop {
                    Stop::Failed(error) => Stop::Failed(located(error, at)),
                    unaffordable => unaffordable,
                })
            }
        }
    }

    fn math(&mut self, math: Math, tables: &[Table], chosen: &[f64]) -> Result<Table, Stop> {
        if let Some((next, rest)) = tables.split_first() {
            return self.then(next, |exact, value| exact.math(math, rest, &[chosen, &[number(value)?]].concat()));
        }
        match math {
            Math::Chance => Ok(coin(chosen[0])),
            Math::Rand => {
                let (low, high) = whole_range(chosen[0], chosen[1])?;
                let count = high - low + 1.0;
                self.spend(count, count)?;
                Ok((0..count as usize).map(|step| (Value::Number(low + step as f64), 1.0 / count)).collect())
            }
            _ => Ok(vec![(math.apply(chosen, self.env.random())?, 1.0)]),
        }
    }

    fn dice(&mut self, dice: &Dice, count: u32) -> Result<Table, Stop> {
        if count == 0 {
            return Ok(vec![(Value::Number(0.0), 1.0)]);
        }
        let cost = dice.cost_of_odds(count as usize);
        self.spend(cost.work, cost.outcomes)?;
        let totals = dice.odds(count as usize).into_iter();
        Ok(totals.map(|(total, probability)| (Value::Number(total as f64 + dice.bonus), probability)).collect())
    }
}

fn coin(probability: f64) -> Table {
    let heads = probability.clamp(0.0, 1.0);
    [(false, 1.0 - heads), (true, heads)]
        .into_iter()
        .filter(|side| side.1 > 1e-15)
        .map(|(v, p)| (v.into(), p))
        .collect()
}

fn merged(mut table: Table) -> Table {
    for (value, _) in &mut table {
        if let Value::Bool(truth) = *value {
            *value = Value::Number(truth.into());
        }
    }
    table.sort_by(|(a, _), (b, _)| match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.total_cmp(b),
        (Value::Number(_), _) => std::cmp::Ordering::Less,
        (_, Value::Number(_)) => std::cmp::Ordering::Greater,
        _ => a.quoted().cmp(&b.quoted()),
    });
    table.dedup_by(|next, kept| {
        let same = next.0 == kept.0;
        kept.1 += if same { next.1 } else { 0.0 };
        same
    });
    table
}
