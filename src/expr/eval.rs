//! Evaluates a parsed expression against whatever gives its words their meaning.

use smallvec::SmallVec;

use super::math::{equal, finite, number};
use super::{At, Dice, Expr, Name, Node, Operator, ROLLED_SIDES, Roll, StatRead, Thrown, Value};
use crate::random::Random;
use crate::{Diagnostic, Id, Result};

/// The meaning of words and functions in one setting: a formula, a buff's condition or a scenario.
pub(crate) trait Env {
    fn name(&mut self, name: &Name) -> Result<Value>;

    /// A bare word given to a mod's or the host's function: an id, unless the setting has a value of that name.
    fn word(&mut self, name: &Name) -> Result<Value>;

    fn call(&mut self, function: &Id, arguments: &[Value]) -> Result<Value>;

    /// Whether a function that the grammar does not know takes ids, so that `d2` is no die there.
    fn takes_ids(&self, _function: &str) -> bool {
        false
    }

    fn random(&mut self) -> &mut Random;
}

impl Expr {
    pub fn value(&self, env: &mut impl Env) -> Result<Value> {
        Evaluation::new(self, env).value(&self.root)
    }

    pub fn number(&self, env: &mut impl Env) -> Result<f64> {
        self.as_number(&self.value(env)?)
    }

    /// Its value where `read` gives each word's. `None` if it [is no arithmetic](Expr::is_arithmetic), or fails.
    pub fn arithmetic(&self, read: impl Fn(&Name) -> f64) -> Option<f64> {
        let mut words = Arithmetic { read, dice: None };
        self.number(&mut words).ok().filter(|_| words.dice.is_none())
    }

    /// Evaluates, keeping each die and each stat read.
    pub fn roll(&self, env: &mut impl Env) -> Result<Roll> {
        let mut evaluation = Evaluation::new(self, env);
        evaluation.stats = Some(Vec::new());
        let value = self.as_number(&evaluation.term(&self.root, 1.0)?)?;
        let stats = evaluation.stats.unwrap_or_default();
        Ok(Roll { value, dice: evaluation.thrown.into_vec(), bonus: evaluation.bonus, stats })
    }

    /// Whether the condition holds, and what each comparison in it compared.
    pub fn test(&self, env: &mut impl Env) -> Result<(bool, Vec<String>)> {
        let mut evaluation = Evaluation::new(self, env);
        evaluation.compared = Some(Vec::new());
        let holds = evaluation.value(&self.root)?.is_true();
        Ok((holds, evaluation.compared.unwrap_or_default()))
    }

    fn as_number(&self, value: &Value) -> Result<f64> {
        number(value).map_err(|error| error.at(&self.span))
    }

    /// How many dice a group throws, when `thrown` have been thrown already.
    pub(super) fn dice_count(&self, dice: &Dice, count: f64, thrown: usize) -> Result<u32> {
        if u64::from(count as u32) + thrown as u64 > u64::from(self.most_dice) {
            let message = format!("this is past the limit of {} dice in one roll", self.most_dice);
            return Err(Diagnostic::error(message).at(&self.place(&dice.at)));
        }
        Ok(count as u32)
    }
}

struct Arithmetic<F> {
    read: F,
    /// Made if the expression asks for any.
    dice: Option<Random>,
}

impl<F: Fn(&Name) -> f64> Env for Arithmetic<F> {
    fn name(&mut self, name: &Name) -> Result<Value> {
        Ok(Value::Number((self.read)(name)))
    }

    fn word(&mut self, name: &Name) -> Result<Value> {
        self.name(name)
    }

    fn call(&mut self, function: &Id, _: &[Value]) -> Result<Value> {
        Err(Diagnostic::error(format!("`{function}` cannot be called here")))
    }

    fn random(&mut self) -> &mut Random {
        self.dice.get_or_insert_with(Random::average)
    }
}

pub(super) struct Evaluation<'a, E> {
    expr: &'a Expr,
    env: &'a mut E,
    thrown: Thrown,
    /// Dice asked for, which advantage does not double.
    counted: usize,
    bonus: f64,
    stats: Option<Vec<StatRead>>,
    compared: Option<Vec<String>>,
}

impl<'a, E: Env> Evaluation<'a, E> {
    pub fn new(expr: &'a Expr, env: &'a mut E) -> Self {
        Evaluation { expr, env, thrown: Thrown::new(), counted: 0, bonus: 0.0, stats: None, compared: None }
    }

    pub fn value(&mut self, node: &Node) -> Result<Value> {
        let expr = self.expr;
        let located = |at: &At| {
            let at = at.clone();
            move |error: Diagnostic| error.at(&expr.place(&at))
        };
        match node {
            Node::Constant(value) => Ok(value.clone()),
            Node::Name(name) => self.name(name).map_err(located(&name.at)),
            Node::Dice(dice) => self.dice(dice),
            Node::Negative(inner, at) => match self.value(inner)? {
                Value::Unset => Ok(Value::Unset),
                value => number(&value).and_then(|number| finite(-number)).map_err(located(at)),
            },
            Node::Not(inner) => Ok((!self.value(inner)?.is_true()).into()),
            Node::Chain(head, rest) => {
                let mut left = self.value(head)?;
                for (operator, right, at) in rest {
                    if let Some(result) = operator.shortcut(&left) {
                        return Ok(result);
                    }
                    let right = self.value(right)?;
                    if let Some(compared) = self.compared.as_mut().filter(|_| operator.compares()) {
                        let text = &expr.text[at.clone()];
                        compared.push(format!("`{text}` compared {} with {}", left.quoted(), right.quoted()));
                    }
                    left = operator.apply(&left, &right).map_err(located(at))?;
                }
                Ok(left)
            }
            Node::Among(head, list) => self.among(head, list),
            Node::If(parts) => {
                let chosen = if self.value(&parts[0])?.is_true() { &parts[1] } else { &parts[2] };
                self.value(chosen)
            }
            Node::Math(math, arguments, at) => {
                let mut numbers = SmallVec::<[f64; 4]>::new();
                for argument in arguments {
                    match self.value(argument)? {
                        Value::Unset => return Ok(Value::Unset),
                        value => numbers.push(number(&value).map_err(located(at))?),
                    }
                }
                math.apply(&numbers, self.env.random()).map_err(located(at))
            }
            Node::Call(function, arguments, at, ids) => self.call(function, arguments, ids).map_err(located(at)),
        }
    }

    /// As [`Evaluation::value`], and adds each term that throws no dice to the bonus.
    fn term(&mut self, node: &Node, sign: f64) -> Result<Value> {
        let before = self.thrown.len();
        match node {
            Node::Constant(Value::Number(number)) => {
                self.bonus += sign * number;
                Ok(Value::Number(*number))
            }
            Node::Dice(dice) => {
                let total = self.dice(dice);
                self.bonus += if self.thrown.len() > before { sign * dice.bonus } else { 0.0 };
                total
            }
            Node::Chain(head, rest) if matches!(rest.first(), Some((Operator::Add | Operator::Subtract, ..))) => {
                let mut sum = self.term(head, sign)?;
                for (operator, term, at) in rest {
                    let term = self.term(term, if *operator == Operator::Add { sign } else { -sign })?;
                    sum = operator.apply(&sum, &term).map_err(|error| error.at(&self.expr.place(at)))?;
                }
                Ok(sum)
            }
            _ => {
                let value = self.value(node)?;
                self.bonus += sign * value.as_number().filter(|_| self.thrown.len() == before).unwrap_or(0.0);
                Ok(value)
            }
        }
    }

    #[inline]
    fn dice(&mut self, dice: &Dice) -> Result<Value> {
        let expr = self.expr;
        let located = |error: Diagnostic| error.at(&expr.place(&dice.at));
        let count = match &dice.count {
            Node::Constant(Value::Number(count)) => *count,
            other => number(&self.value(other)?).map_err(located)?,
        };
        let count = expr.dice_count(dice, count, self.counted)?;
        self.counted += count as usize;
        finite(dice.throw(count, self.env.random(), &mut self.thrown)).map_err(located)
    }

    fn name(&mut self, name: &Name) -> Result<Value> {
        let value = self.env.name(name)?;
        if let (Some(stats), Value::Number(value)) = (&mut self.stats, &value)
            && !stats.iter().any(|read| read.stat == name.whole)
        {
            stats.push(StatRead { stat: name.whole.clone(), value: *value });
        }
        Ok(value)
    }

    fn among(&mut self, head: &Node, list: &[Node]) -> Result<Value> {
        let wanted = self.value(head)?;
        if let Some(compared) = &mut self.compared {
            compared.push(format!("`in` looked for {}", wanted.quoted()));
        }
        for candidate in list {
            if equal(&wanted, &self.value(candidate)?) {
                return Ok(true.into());
            }
        }
        Ok(false.into())
    }

    fn call(&mut self, function: &Id, arguments: &[Node], ids: &[Option<Id>]) -> Result<Value> {
        let mut values = SmallVec::<[Value; 2]>::new();
        for (argument, id) in arguments.iter().zip(ids) {
            values.push(match (argument, id) {
                (Node::Name(name), _) if argument.word().is_some() => self.env.word(name)?,
                (_, Some(id)) if self.env.takes_ids(function) => Value::Text(id.clone()),
                _ => self.value(argument)?,
            });
        }
        let result = self.env.call(function, &values).map_err(|error| match error.unknown_name() {
            Some("d") => error.with_hint(ROLLED_SIDES),
            _ => error,
        })?;
        if let Some(compared) = &mut self.compared {
            let shown: Vec<String> = values.iter().map(Value::quoted).collect();
            compared.push(format!("`{function}({})` gave {}", shown.join(", "), result.quoted()));
        }
        Ok(result)
    }
}
