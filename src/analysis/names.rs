//! A word in a file, with what may stand in its place.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::Id;
use crate::content::{Key, Keys, Kind};
use crate::scenario::Action;
use crate::source::Span;

#[derive(Clone)]
pub(crate) struct Name {
    /// Without quotes.
    pub span: Span,
    /// With escapes read.
    pub text: Id,
    pub(super) expects: Expects,
    pub role: Role,
    pub(super) quoting: Quoting,
}

#[derive(Clone)]
pub(super) enum Expects {
    /// A name of the first of these sorts that has it, or else of the last.
    Name(SmallVec<[Sort; 2]>),
    Key(Arc<KeySet>),
    Parameter(Arc<ParameterSet>),
    Choice(Vec<Id>),
    Truth,
    /// A whole formula. The words in it are names of their own.
    Formula,
    /// Nothing says what this text is, so it may hold an id.
    Anything,
}

/// The keys that one JSON object may have.
pub(super) struct KeySet {
    pub keys: Keys,
    /// The folded keys that it has.
    pub given: Vec<Id>,
}

impl KeySet {
    pub fn find(&self, folded: &Id) -> Option<&Key> {
        self.keys.iter().find(|key| key.answers_to(folded))
    }
}

/// The named arguments that one line of a scenario may have.
pub(super) struct ParameterSet {
    pub action: Option<&'static Action>,
    /// Those that the line does not have yet.
    pub missing: Vec<&'static str>,
}

/// What a name can be the name of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    /// By the kind's own name. Stats and kinds are definitions too, though many are never declared.
    Definition(Id),
    Behavior,
    Picture,
    Mod,
    LocaleKey,
    Event,
    /// An entry of the rulesets' table under this key, such as `DamageTypes`.
    InRuleset(&'static str),
    /// A file to include.
    File,
    Scenario,
    Scene,
    HeaderKey,
    Command,
    Action,
    Function(Place),
    Label,
    Variable,
    /// One that a scenario spawns.
    Entity,
}

impl Sort {
    pub fn of(kind: Kind) -> Sort {
        Sort::Definition(kind.name().into())
    }

    /// As a message calls it.
    pub fn noun(&self) -> &str {
        match self {
            Sort::Definition(kind) => kind,
            Sort::Behavior => "behaviour",
            Sort::Picture => "picture",
            Sort::Mod => "mod",
            Sort::LocaleKey => "locale key",
            Sort::Event => "event",
            Sort::InRuleset(table) => table,
            Sort::File => "file",
            Sort::Scenario => "scenario",
            Sort::Scene => "scene",
            Sort::HeaderKey => "header key",
            Sort::Command => "command",
            Sort::Action => "action",
            Sort::Function(_) => "function",
            Sort::Label => "label",
            Sort::Variable => "variable",
            Sort::Entity => "entity",
        }
    }
}

/// Where an expression stands, which decides what its words and functions are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Definition,
    Scenario,
}

#[derive(Clone)]
pub(crate) enum Role {
    Uses,
    /// With the whole of what it defines.
    Defines(Span),
    /// With the whole patch.
    Patches(Span),
    /// It is among a definition's `Aliases`.
    Alias,
}

/// Whether another word in its place must bring quotes along.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    Needless,
    /// It is a bare word in JSON.
    Needed,
}

/// What a name stands for, however it is spelt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symbol {
    pub sort: Sort,
    pub id: Id,
}

impl Name {
    /// Whether a cursor here is in it or at one of its ends.
    pub(super) fn touches(&self, offset: usize) -> bool {
        let Range { start, end } = self.span.range();
        (start..=end).contains(&offset)
    }

    /// The definition, patch or line that it is the name of.
    pub fn whole(&self) -> Option<&Span> {
        match &self.role {
            Role::Defines(whole) | Role::Patches(whole) => Some(whole),
            Role::Uses | Role::Alias => None,
        }
    }

    pub fn sorts(&self) -> &[Sort] {
        match &self.expects {
            Expects::Name(sorts) => sorts,
            _ => &[],
        }
    }
}

pub(super) fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Each run of letters, digits and underscores.
pub(super) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(is_in_word)?;
        end = text[start..].find(|c| !is_in_word(c)).map_or(text.len(), |length| start + length);
        Some(start..end)
    })
}

/// A span less the spaces at its ends.
pub(super) fn trimmed(span: &Span) -> Span {
    let text = span.text();
    let start = text.len() - text.trim_start().len();
    span.part(start..start + text.trim().len())
}

/// The parts between the commas of a span, trimmed.
pub(super) fn comma_parts(span: &Span) -> impl Iterator<Item = Span> {
    let mut start = 0;
    span.text().split(',').map(move |part| {
        let range = start..start + part.len();
        start = range.end + 1;
        trimmed(&span.part(range))
    })
}

const QUOTES: [char; 8] = ['"', '\'', '“', '”', '„', '″', '‘', '’'];

pub(super) fn is_quote(c: char) -> bool {
    QUOTES.contains(&c)
}

/// What stands between a token's quotes, of which the last may be missing. A bare token is all of it.
pub(super) fn unquoted(token: &Span) -> Span {
    let Some(body) = token.text().strip_prefix(is_quote) else { return token.clone() };
    let start = token.text().len() - body.len();
    token.part(start..start + body.strip_suffix(is_quote).unwrap_or(body).len())
}
