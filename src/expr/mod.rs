//! The one expression language: dice formulas, buff conditions and scenario conditions.

mod dice;
mod dice_odds;
mod distribution;
mod eval;
mod inline;
mod math;
mod notation;
mod parse;
mod parse_dice;
mod value;

use std::ops::Range;

pub(crate) use dice::{Dice, Thrown};
pub use dice::{Die, Roll, StatRead};
pub use distribution::{Distribution, Odds};
pub(crate) use eval::Env;
pub(crate) use math::{MATH_FUNCTIONS, check_probability};
use math::{Math, Operator};
pub(crate) use notation::ROLLED_SIDES;
pub(crate) use parse_dice::{is_plain_die, is_spelt_like_a_die};
pub use value::Value;
pub(crate) use value::{number_text, parse_number};

use crate::Id;
use crate::source::Span;
use crate::stat::StatId;

/// A parsed expression that knows where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    root: Node,
    pub text: String,
    pub span: Span,
    /// False if it is sure to leave the random stream alone.
    pub may_draw: bool,
    most_dice: u32,
}

/// Offsets into an expression's text.
type At = Range<usize>;

#[derive(Clone, Debug)]
enum Node {
    Constant(Value),
    Name(Name),
    Dice(Box<Dice>),
    Negative(Box<Node>, At),
    Not(Box<Node>),
    /// Operators of one strength, applied left to right. A list, so that a long sum is not a deep tree.
    Chain(Box<Node>, Vec<(Operator, Node, At)>),
    Among(Box<Node>, Vec<Node>),
    If(Box<[Node; 3]>),
    Math(Math, Vec<Node>, At),
    /// With the text of each argument that could be read as an id, such as `d2` or `fire-imp`.
    Call(Id, Vec<Node>, At, Box<[Option<Id>]>),
}

/// A word, such as `STR`, `target.Health` or `battle.outcome`.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub whole: Id,
    pub scope: Scope,
    /// What follows the scope's prefix.
    pub field: Id,
    /// The attribute that `field` stands for.
    pub stat: StatId,
    pub reading: Reading,
    at: At,
}

/// What a word means in a formula, unless there is an attribute of that very name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    Stat,
    /// `rank`: that of the ability or skill.
    Rank,
    /// `paid.Energy`: what the use took of the resource with this stat.
    Paid(StatId),
    /// `current.Health`: what is left of it.
    Current(StatId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Bare,
    Own,
    Target,
    Event,
}

/// Something outside the language that an expression relies on, for checks before it runs.
pub(crate) enum Mention<'a> {
    Name(&'a Name, Span),
    /// A function, with each argument that is a bare word or a quoted text.
    Call(&'a Id, Vec<Option<(Id, Span)>>, Span),
}

impl Expr {
    pub fn mentions(&self) -> Vec<Mention<'_>> {
        let mentions = self.nodes().into_iter().filter_map(|node| match node {
            Node::Name(name) => Some(Mention::Name(name, self.place(&name.at))),
            Node::Call(function, arguments, at, _) => {
                let words = arguments.iter().map(|argument| argument.word().map(|word| self.locate(word)));
                Some(Mention::Call(function, words.collect(), self.place(at)))
            }
            _ => None,
        });
        mentions.collect()
    }

    /// The words in it.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.nodes().into_iter().filter_map(|node| if let Node::Name(name) = node { Some(name) } else { None })
    }

    /// Whether it is arithmetic on its words, with no dice, no chance and no added function.
    pub fn is_arithmetic(&self) -> bool {
        let is_plain = |node: &&Node| match node {
            Node::Dice(_) | Node::Call(..) => false,
            Node::Math(math, ..) => !math.draws(),
            _ => true,
        };
        self.nodes().iter().all(is_plain)
    }

    /// Its parts from left to right, less the words that are a function's arguments.
    fn nodes(&self) -> Vec<&Node> {
        let mut found = Vec::new();
        let mut pending = vec![&self.root];
        while let Some(node) = pending.pop() {
            found.push(node);
            let first = pending.len();
            match node {
                Node::Constant(_) | Node::Name(_) => {}
                Node::Dice(dice) => pending.push(&dice.count),
                Node::Negative(inner, _) | Node::Not(inner) => pending.push(inner),
                Node::Chain(head, rest) => pending.extend([&**head].into_iter().chain(rest.iter().map(|link| &link.1))),
                Node::Among(head, list) => pending.extend([&**head].into_iter().chain(list)),
                Node::If(parts) => pending.extend(parts.iter()),
                Node::Math(_, arguments, _) => pending.extend(arguments),
                Node::Call(_, arguments, ..) => {
                    pending.extend(arguments.iter().filter(|argument| argument.word().is_none()));
                }
            }
            pending[first..].reverse();
        }
        found
    }

    fn locate(&self, word: &Id) -> (Id, Span) {
        (word.clone(), self.span.narrowed_to(word))
    }

    fn place(&self, at: &At) -> Span {
        place(&self.span, &self.text, at)
    }
}

/// Where a part of `text` stands in its file. Escapes shift offsets, so with those the whole text is marked.
fn place(span: &Span, text: &str, at: &At) -> Span {
    match span.text().find(text) {
        Some(start) => span.part(start + at.start..start + at.end),
        None => span.clone(),
    }
}

impl Node {
    /// The id that a bare word or a quoted text stands for, as a function's argument.
    fn word(&self) -> Option<&Id> {
        match self {
            Node::Name(Name { scope: Scope::Bare, whole, .. }) | Node::Constant(Value::Text(whole)) => Some(whole),
            _ => None,
        }
    }
}
