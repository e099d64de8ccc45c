//! Sentences, words, numbers and lists in one language.

use super::line::{Phrase, Tone, plain, strong, unit};
use super::sentences::{PREFIX, SENTENCES, WORD};
use super::template::Template;
use crate::content::Locales;
use crate::{Cause, Outcome, Point, Side, UnitRef};

/// A number from here up is written with an exponent.
const HUGE: f64 = 1e15;

pub(crate) struct Wording<'a> {
    pub locales: &'a Locales,
    pub language: &'a str,
}

/// A number with at most `decimals` decimals, and commas between the thousands.
///
/// ```
/// assert_eq!(skillforge::format_number(1234.5, 2), "1,234.5");
/// ```
pub fn format_number(value: f64, decimals: usize) -> String {
    if value.abs() >= HUGE {
        return format!("{value:.3e}");
    }
    let text = format!("{:.decimals$}", value.abs());
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let fraction = fraction.trim_end_matches('0');
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let sign = if value < 0.0 && (whole != "0" || !fraction.is_empty()) { "-" } else { "" };
    format!("{sign}{}{}{fraction}", groups.join(","), if fraction.is_empty() { "" } else { "." })
}

/// A point as it may be typed back, in any language: `4,-1.5`.
pub(super) fn point(at: Point) -> Phrase {
    let [x, y] = [at.x, at.y].map(|metres| format_number(metres, 1).replace(',', ""));
    plain(format!("{x},{y}"))
}

/// The unit behind a cause, if there is one.
pub(super) fn user(cause: &Cause) -> Phrase {
    cause.unit.as_ref().map(unit).unwrap_or_default()
}

impl Wording<'_> {
    /// Fills in the sentence of this key.
    pub(super) fn say(&self, key: &str, values: &[(&str, Phrase)]) -> Phrase {
        let sentence = &SENTENCES[key];
        let is_given = |name: &&str| values.iter().any(|(given, _)| given == name);
        debug_assert!(sentence.placeholders.iter().all(is_given), "`{key}` lacks a value");
        let built_in = || Template::parse(&sentence.english, &sentence.placeholders).ok();
        let template = self.of_mods(key, &sentence.placeholders).or_else(built_in);
        template.expect("the engine's own sentences are sound").fill(values)
    }

    /// The mods' sentence in this language, else in English. One with a flaw is passed over.
    fn of_mods(&self, key: &str, offered: &[&str]) -> Option<Template<'_>> {
        let key = format!("{PREFIX}{key}");
        let in_language = |language| Template::parse(self.locales.exact(&key, language)?, offered).ok();
        [self.language, "en"].into_iter().find_map(in_language)
    }

    /// A word that an event holds, such as a side or a damage type.
    pub(super) fn word(&self, word: &str) -> Phrase {
        self.of_mods(&format!("{WORD}{word}"), &[]).map_or_else(|| plain(word), |template| template.fill(&[]))
    }

    pub(super) fn number(&self, value: f64, decimals: usize) -> Phrase {
        self.digits(&format_number(value, decimals))
    }

    pub(super) fn signed(&self, value: f64, decimals: usize) -> Phrase {
        let sign = if value >= 0.0 { "+" } else { "" };
        self.digits(&format!("{sign}{}", format_number(value, decimals)))
    }

    /// Gives a number that is written in English the marks of this language.
    pub(super) fn digits(&self, english: &str) -> Phrase {
        let mut phrase = Phrase::default();
        for piece in english.split_inclusive([',', '.']) {
            phrase.append(plain(piece.trim_end_matches([',', '.'])));
            if piece.ends_with(',') {
                phrase.append(self.say("number.thousands", &[]));
            } else if piece.ends_with('.') {
                phrase.append(self.say("number.decimal", &[]));
            }
        }
        phrase
    }

    pub(super) fn list(&self, items: impl IntoIterator<Item = Phrase>) -> Phrase {
        let mut list = Phrase::default();
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                list.append(self.say("list.separator", &[]));
            }
            list.append(item);
        }
        list
    }

    pub(super) fn units(&self, units: &[UnitRef]) -> Phrase {
        self.list(units.iter().map(unit))
    }

    /// "Mira's Surge", or whichever of the two it has.
    pub(super) fn cause(&self, cause: &Cause) -> Phrase {
        match &cause.unit {
            Some(holder) if cause.name.is_empty() => unit(holder),
            Some(holder) => self.say("cause", &[("unit", unit(holder)), ("name", strong(&cause.name))]),
            None => strong(&cause.name),
        }
    }

    pub(super) fn side(&self, side: Side) -> Phrase {
        self.word(side.name()).in_tone(Tone::of_side(Some(side)))
    }

    pub(super) fn outcome(&self, outcome: Outcome) -> Phrase {
        self.word(outcome.name()).in_tone(Tone::of_outcome(outcome)).strong()
    }
}
