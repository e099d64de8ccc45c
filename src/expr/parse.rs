//! From text to a tree, through `grammar/expression.pest`.

use std::cell::Cell;

use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;

use super::parse_dice::mask;
use super::{At, Expr, Math, Name, Node, Operator, Reading, Scope, Value, check_probability, notation, place};
use crate::source::Span;
use crate::stat::StatId;
use crate::{Diagnostic, Id, Limits, Result};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/expression.pest"]
pub(super) struct Grammar;

/// Pest keeps many tokens for each character, so a formula's length has a bound of its own.
pub(super) const LONGEST: usize = 64 * 1024;

/// How much of what is unexpected a message quotes.
const QUOTED_BYTES: usize = 20;

impl Expr {
    /// Parses `text`, which was written at `span`.
    pub fn parse(text: &str, span: &Span, limits: &Limits) -> Result<Expr> {
        Expr::parse_with_words(text, span, limits, &[])
    }

    /// As [`Expr::parse`], but each of the sorted `words` is a word though it is spelt like a die.
    pub fn parse_with_words(text: &str, span: &Span, limits: &Limits, words: &[Id]) -> Result<Expr> {
        let builder = Builder { text, span, limits, depth: Cell::new(0) };
        builder.check_size()?;
        let masked = mask(text, words);
        let mut pairs = Grammar::parse(Rule::whole, &masked).map_err(|error| match error.location {
            InputLocation::Pos(at) | InputLocation::Span((at, _)) => builder.syntax_error(at),
        })?;
        let draws = |pair: Pair<'_, Rule>| matches!(pair.as_rule(), Rule::die | Rule::arguments);
        let may_draw = pairs.clone().flatten().any(draws);
        let root = builder.node(pairs.next().ok_or_else(|| builder.syntax_error(0))?)?;
        Ok(Expr { root, text: text.to_owned(), span: span.clone(), may_draw, most_dice: limits.dice })
    }
}

pub(super) struct Builder<'a> {
    text: &'a str,
    span: &'a Span,
    pub limits: &'a Limits,
    /// How many operators stand around the part being built.
    depth: Cell<usize>,
}

/// How deep pest has recursed at some point of a text.
#[derive(Clone, Copy, Default)]
struct Level {
    /// Brackets and `?`.
    depth: usize,
    /// `^` in a row.
    powers: usize,
}

pub(super) fn at(pair: &Pair<'_, Rule>) -> At {
    let start = pair.as_span().start();
    start..start + pair.as_str().trim_end().len()
}

impl Builder<'_> {
    pub fn error(&self, message: impl Into<String>, at: &At) -> Diagnostic {
        Diagnostic::error(message).at(&place(self.span, self.text, at))
    }

    /// Pest recurses for brackets, `?` and `^`, so their depth is measured before it starts.
    fn check_size(&self) -> Result<()> {
        if self.text.len() > LONGEST {
            return Err(self.error(format!("the expression is longer than the limit of {LONGEST} bytes"), &(0..1)));
        }
        let mut outer = Vec::new();
        let mut level = Level::default();
        let mut quote = None;
        for (offset, c) in self.text.char_indices() {
            match (quote, c) {
                (Some(closing), _) => quote = (c != closing).then_some(closing),
                (_, '"' | '\'') => quote = Some(c),
                (_, '“') => quote = Some('”'),
                (_, '‘') => quote = Some('’'),
                (_, '(' | '[' | '{') => {
                    outer.push(level);
                    level = Level { depth: level.depth + level.powers + 1, powers: 0 };
                }
                (_, ')' | ']' | '}') => level = outer.pop().unwrap_or(level),
                (_, '?') => level.depth += 1,
                (_, '^') => level.powers += 1,
                (_, '*' | '/' | ',') => level.powers = 0,
                _ => {}
            }
            if level.depth + level.powers > self.limits.nesting {
                return Err(self.too_deep(&(offset..offset + 1)));
            }
        }
        Ok(())
    }

    fn syntax_error(&self, offset: usize) -> Diagnostic {
        let rest = self.text[offset..].trim_start();
        let offset = self.text.len() - rest.len();
        let count = |bracket: char| self.text.matches(bracket).count();
        let hint = match rest.chars().next() {
            _ if self.text.trim().is_empty() => "write a number, dice such as `2d6+1`, or a condition",
            Some('"' | '\'' | '“' | '‘') if !rest[rest.ceil_char_boundary(1)..].contains(['"', '\'', '”', '’']) => {
                "close the quotes"
            }
            _ if count('(') != count(')') => "each `(` needs its `)`",
            _ if count('[') != count(']') => "each `[` needs its `]`",
            Some('=') => "compare with `==`",
            Some('&' | '|') => "write `&&` or `||`",
            Some('<' | '>') => "join two comparisons with `and`, as in `1 < x and x < 5`",
            Some(':') => "dice options go inside square brackets, as in `[1d20:advantage]`",
            Some(',') => "write decimals with a point, as in `1.5`",
            None if self.text.trim_end().ends_with('%') => "write a percentage as a fraction, such as `0.25`",
            None => "an operator needs a value after it",
            _ if self.text[..offset].contains('[') => "square brackets hold one group of dice, as in `[2d6]+STR`",
            _ => "values are joined by operators, as in `2d6 + STR * 2`; dice are written `2d6`",
        };
        let hint = notation::hint(self.text).unwrap_or(hint);
        let found = rest.split_whitespace().next().unwrap_or_default();
        let found = &found[..found.floor_char_boundary(QUOTED_BYTES)];
        let message = match found {
            "" => "the expression ends too early".to_owned(),
            _ => format!("unexpected `{found}` in the expression"),
        };
        self.error(message, &(offset..offset + found.len())).with_hint(hint)
    }

    /// A part's own text, which pest may have been given masked.
    fn written(&self, pair: &Pair<'_, Rule>) -> &str {
        &self.text[pair.as_span().start()..pair.as_span().end()]
    }

    fn nodes(&self, pair: Pair<'_, Rule>) -> Result<Vec<Node>> {
        pair.into_inner().map(|inner| self.node(inner)).collect()
    }

    fn too_deep(&self, at: &At) -> Diagnostic {
        let message = format!("the expression nests deeper than the limit of {}", self.limits.nesting);
        self.error(message, at).with_hint("split it into simpler parts")
    }

    pub fn node(&self, mut pair: Pair<'_, Rule>) -> Result<Node> {
        // Each level of binding wraps a plain value once more, which adds nothing to the tree.
        while !matches!(pair.as_rule(), Rule::named | Rule::dice | Rule::group) && pair.clone().into_inner().len() == 1
        {
            pair = pair.into_inner().next().ok_or_else(|| self.syntax_error(0))?;
        }
        let depth = self.depth.replace(self.depth.get() + 1);
        let node = if depth > self.limits.nesting { Err(self.too_deep(&at(&pair))) } else { self.operation(pair) };
        self.depth.set(depth);
        node
    }

    fn operation(&self, pair: Pair<'_, Rule>) -> Result<Node> {
        let whole = at(&pair);
        let rule = pair.as_rule();
        let text = self.written(&pair);
        match rule {
            Rule::number => return self.number(&pair).map(|number| Node::Constant(Value::Number(number))),
            Rule::text => {
                let mut chars = text.chars();
                chars.next();
                chars.next_back();
                return Ok(Node::Constant(chars.as_str().into()));
            }
            Rule::dice | Rule::group | Rule::bracketed => return self.dice(pair),
            Rule::id => return Ok(Node::Constant(text.into())),
            Rule::stat => return Ok(name(text, whole)),
            _ => {}
        }
        let mut parts: Vec<_> = pair.into_inner().collect();
        let last = parts.pop().ok_or_else(|| self.syntax_error(whole.start))?;
        match (rule, parts.as_slice()) {
            (Rule::named, []) => Ok(name(self.written(&last), whole)),
            (Rule::named, [function, ..]) => self.call(function, last),
            (_, []) => Err(self.syntax_error(whole.start)),
            (Rule::expression, [condition, then]) => {
                Ok(Node::If(Box::new([self.node(condition.clone())?, self.node(then.clone())?, self.node(last)?])))
            }
            (Rule::negation, nots) => {
                let once = Node::Not(Box::new(self.node(last)?));
                Ok(if nots.len() % 2 == 1 { once } else { Node::Not(Box::new(once)) })
            }
            (Rule::signed, signs) => {
                match (signs.iter().filter(|sign| sign.as_str() != "+").count() % 2, self.node(last)?) {
                    (0, node) => Ok(node),
                    (_, Node::Constant(Value::Number(number))) => Ok(Node::Constant(Value::Number(0.0 - number))),
                    (_, node) => Ok(Node::Negative(Box::new(node), whole)),
                }
            }
            (Rule::comparison, [head, words @ ..]) if last.as_rule() == Rule::list => {
                let among = Node::Among(Box::new(self.node(head.clone())?), self.nodes(last)?);
                Ok(if words.len() == 2 { Node::Not(Box::new(among)) } else { among })
            }
            (Rule::power, [base]) => {
                Ok(Node::Chain(Box::new(self.node(base.clone())?), vec![(Operator::Power, self.node(last)?, whole)]))
            }
            (_, [head, ..]) => {
                let head = self.node(head.clone())?;
                parts.push(last);
                let link = |pair: &[Pair<'_, Rule>]| {
                    let reach = whole.start..at(&pair[1]).end;
                    Ok((Operator::from_symbol(pair[0].as_str()), self.node(pair[1].clone())?, reach))
                };
                Ok(Node::Chain(Box::new(head), parts[1..].chunks_exact(2).map(link).collect::<Result<_>>()?))
            }
        }
    }

    pub fn number(&self, pair: &Pair<'_, Rule>) -> Result<f64> {
        super::parse_number(pair.as_str()).ok_or_else(|| self.error("this number is too large", &at(pair)))
    }

    fn call(&self, function: &Pair<'_, Rule>, arguments: Pair<'_, Rule>) -> Result<Node> {
        let name = self.written(function);
        let at = at(function);
        let is_in_an_id = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '/');
        let as_id =
            |argument| Some(self.written(&argument).trim()).filter(|text| text.chars().all(is_in_an_id)).map(Id::from);
        let ids = arguments.clone().into_inner().map(as_id).collect();
        let arguments = arguments.into_inner().map(|argument| self.argument(argument));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let wrong_count = |wanted: usize, given: usize| {
            self.error(
                format!("`{name}` takes {wanted} argument{}, not {given}", if wanted == 1 { "" } else { "s" }),
                &at,
            )
        };
        if name == "if" {
            let parts = arguments.try_into().map_err(|given: Vec<Node>| wrong_count(3, given.len()))?;
            return Ok(Node::If(Box::new(parts)));
        }
        if let ("chance", [Node::Constant(Value::Number(probability))]) = (name, arguments.as_slice()) {
            check_probability(*probability).map_err(|error| error.at(&place(self.span, self.text, &at)))?;
        }
        match Math::named(name) {
            Some((math, wanted)) if wanted.contains(&arguments.len()) => Ok(Node::Math(math, arguments, at)),
            Some((_, wanted)) => Err(wrong_count(*wanted.start(), arguments.len())),
            None => Ok(Node::Call(name.into(), arguments, at, ids)),
        }
    }

    /// `${name}` is wrapped in a chain of one, so that it is not taken for a bare word.
    fn argument(&self, pair: Pair<'_, Rule>) -> Result<Node> {
        let is_filled_in = pair.as_str().starts_with("${");
        self.node(pair).map(|node| if is_filled_in { Node::Chain(Box::new(node), Vec::new()) } else { node })
    }
}

fn name(word: &str, at: At) -> Node {
    let (scope, field) = match word.split_once('.') {
        None if word == "true" || word == "false" => return Node::Constant((word == "true").into()),
        Some(("self" | "a", field)) => (Scope::Own, field),
        Some(("target" | "b", field)) => (Scope::Target, field),
        Some(("event", field)) => (Scope::Event, field),
        _ => (Scope::Bare, word),
    };
    let stat = if field == "lvl" { StatId::LEVEL } else { StatId::of(field) };
    let reading = match field.split_once('.') {
        Some(("current", resource)) => Reading::Current(StatId::of(resource)),
        Some(("paid", resource)) if scope == Scope::Bare => Reading::Paid(StatId::of(resource)),
        None if word == "rank" => Reading::Rank,
        _ => Reading::Stat,
    };
    Node::Name(Name { whole: word.into(), scope, field: field.into(), stat, reading, at })
}
