//! A line for people, in parts that a terminal, a page or a game can each style in its own way.

use std::fmt;

use serde::Serialize;

use crate::{Outcome, Rarity, Side, UnitRef, printable};

/// One line of a [`Narrator`](crate::Narrator). It displays as plain, indented text that is safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Line {
    /// The position of its event among those given, from 0. If it tells of several, that of the last.
    pub event: usize,
    /// 0 for a heading or a line of a story, 1 for what a unit does, 2 for what comes of it, and 3 for workings.
    pub depth: u8,
    /// Its text, in pieces of one style each.
    pub parts: Vec<LinePart>,
}

/// A piece of a [`Line`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LinePart {
    /// As a mod wrote it, so it must be shown as text and never as markup.
    pub text: String,
    /// What its colour should say.
    pub tone: Tone,
    /// Whether it stands out, as a name does.
    pub strong: bool,
}

/// What the colour of a [`LinePart`] should say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tone {
    /// Nothing.
    Plain,
    /// It is an aside.
    Quiet,
    /// A gain or a win.
    Good,
    /// A loss.
    Bad,
    /// It deserves a look.
    Warning,
    /// A story's heading.
    Title,
    /// The attacking side, or a unit of it.
    Attacker,
    /// The defending side, or a unit of it.
    Defender,
    /// An uncommon card.
    Uncommon,
    /// A rare card.
    Rare,
    /// An epic card.
    Epic,
    /// A legendary card.
    Legendary,
}

impl Line {
    /// Its text, without indentation.
    pub fn text(&self) -> String {
        self.parts.iter().map(|part| part.text.as_str()).collect()
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let indent = 2 * usize::from(self.depth);
        write!(f, "{:indent$}{}", "", printable(self.text().trim_end_matches('\n')))
    }
}

impl Tone {
    pub(super) fn of_side(side: Option<Side>) -> Tone {
        match side {
            Some(Side::Attacker) => Tone::Attacker,
            Some(Side::Defender) => Tone::Defender,
            None => Tone::Plain,
        }
    }

    pub(super) fn of_outcome(outcome: Outcome) -> Tone {
        match outcome {
            Outcome::Win => Tone::Good,
            Outcome::Draw => Tone::Warning,
            Outcome::Loss => Tone::Bad,
        }
    }

    pub(super) fn of_rarity(rarity: Rarity) -> Tone {
        match rarity {
            Rarity::Uncommon => Tone::Uncommon,
            Rarity::Rare => Tone::Rare,
            Rarity::Epic => Tone::Epic,
            Rarity::Legendary => Tone::Legendary,
            _ => Tone::Plain,
        }
    }
}

/// Styled text on its way into a line. No part of it is empty.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Phrase(Vec<LinePart>);

pub(super) fn plain(text: impl ToString) -> Phrase {
    let part = LinePart { text: text.to_string(), tone: Tone::Plain, strong: false };
    Phrase(if part.text.is_empty() { Vec::new() } else { vec![part] })
}

pub(super) fn strong(text: &str) -> Phrase {
    plain(text).strong()
}

pub(super) fn unit(unit: &UnitRef) -> Phrase {
    plain(&unit.name).in_tone(Tone::of_side(unit.side))
}

impl Phrase {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Parts that have a tone of their own keep it.
    pub fn in_tone(mut self, tone: Tone) -> Phrase {
        for part in self.0.iter_mut().filter(|part| part.tone == Tone::Plain) {
            part.tone = tone;
        }
        self
    }

    pub fn strong(mut self) -> Phrase {
        for part in &mut self.0 {
            part.strong = true;
        }
        self
    }

    /// This phrase if the condition holds, and else none, which leaves out the `<if>` around it.
    pub fn only_if(self, condition: bool) -> Phrase {
        if condition { self } else { Phrase::default() }
    }

    pub fn append(&mut self, other: Phrase) {
        for part in other.0 {
            match self.0.last_mut().filter(|last| last.tone == part.tone && last.strong == part.strong) {
                Some(last) => last.text += &part.text,
                None => self.0.push(part),
            }
        }
    }

    pub fn into_line(self, event: usize, depth: u8) -> Line {
        Line { event, depth, parts: self.0 }
    }
}
