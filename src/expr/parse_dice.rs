//! Builds a group of dice from its parts, and keeps stats that are spelt like dice from being read as such.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use pest::Parser;
use pest::iterators::Pair;

use super::dice::{Amount, End, Keep, Manner};
use super::parse::{Builder, Grammar, Rule, at};
use super::{Dice, Node, Value};
use crate::diagnostic::nearest;
use crate::{Id, Result};

const PERCENTILE_SIDES: u32 = 100;
const FUDGE_SIDES: u32 = 3;

/// Whether a word could be read as dice, or as their start: `dF`, `d20k`, and the `d` of `d%`.
pub(crate) fn is_spelt_like_a_die(word: &str) -> bool {
    let is_die = |text: &str| Grammar::parse(Rule::lone_die, text).is_ok();
    word.starts_with(['d', 'D']) && (word.len() == 1 || is_die(word) || is_die(&format!("{word}1")))
}

/// Whether a word is `d6` or `d20kh1`, which were dice before there were other notations.
pub(crate) fn is_plain_die(word: &str) -> bool {
    let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let word = word.to_ascii_lowercase();
    let Some(rest) = word.strip_prefix('d') else { return false };
    let (sides, kept) = rest.split_once("kh").or(rest.split_once("kl")).unwrap_or((rest, "1"));
    is_number(sides) && is_number(kept)
}

/// The text with the `d` of each of the sorted `words` replaced, so that the grammar sees no die there.
pub(super) fn mask<'a>(text: &'a str, words: &[Id]) -> Cow<'a, str> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let mut masked = Cow::Borrowed(text);
    if words.is_empty() {
        return masked;
    }
    for (start, _) in text.match_indices(['d', 'D']).filter(|(start, _)| !text[..*start].ends_with(is_letter)) {
        let word = text[start..].split(|c| !is_letter(c)).next().unwrap_or_default();
        let is_listed = words.binary_search_by(|listed| listed.as_str().cmp(word)).is_ok();
        // Only a die can stand in `(1d4)d6`, `[d6]` and `[2 d6]`.
        let before = text[..start].trim_end();
        let opens_group = before.strip_suffix('[').is_some_and(|outside| !outside.trim_end().ends_with("in"));
        let follows_count = before.ends_with(|c: char| c == ')' || c.is_ascii_digit());
        if is_listed && !opens_group && !follows_count {
            masked.to_mut().replace_range(start..=start, "_");
        }
    }
    masked
}

impl Builder<'_> {
    pub(super) fn dice(&self, pair: Pair<'_, Rule>) -> Result<Node> {
        let mut dice = Dice {
            count: Node::Constant(Value::Number(1.0)),
            sides: 1,
            is_fudge: false,
            reroll: None,
            explodes: false,
            keep: None,
            manner: Manner::Plain,
            bonus: 0.0,
            at: at(&pair),
        };
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::count => {
                    dice.count = Node::Constant(Value::Number(self.count(&part)?.into()));
                }
                Rule::die => self.die(part, &mut dice)?,
                Rule::option if dice.manner != Manner::Plain => {
                    return Err(self.error("a group of dice takes one such option", &at(&part)));
                }
                Rule::option => dice.manner = self.manner(&part)?,
                Rule::bonus => {
                    let sign = if part.as_str().starts_with('+') { 1.0 } else { -1.0 };
                    dice.bonus +=
                        sign * part.into_inner().next_back().map_or(Ok(0.0), |number| self.number(&number))?;
                }
                _ => dice.count = self.node(part)?,
            }
        }
        self.check_explosion(&dice)?;
        Ok(Node::Dice(Box::new(dice)))
    }

    fn die(&self, pair: Pair<'_, Rule>, dice: &mut Dice) -> Result<()> {
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::sides => dice.sides = self.bounded(&part, self.limits.die_sides, "sides of a die")?,
                Rule::percent => dice.sides = PERCENTILE_SIDES,
                Rule::fudge => {
                    dice.sides = FUDGE_SIDES;
                    dice.is_fudge = true;
                }
                Rule::explode if !dice.explodes => dice.explodes = true,
                Rule::reroll if dice.reroll.is_none() => dice.reroll = Some(self.rerolled_faces(part)?),
                Rule::keep if dice.keep.is_none() => dice.keep = Some(self.keep(part)?),
                _ => {
                    let error = self.error("these dice already have a modifier of this sort", &at(&part));
                    return Err(
                        error.with_hint("a group takes one reroll, one `!`, and one of `kh`, `kl`, `dh` and `dl`")
                    );
                }
            }
        }
        if dice.sides == 0 { Err(self.error("a die needs at least one side", &dice.at)) } else { Ok(()) }
    }

    fn keep(&self, pair: Pair<'_, Rule>) -> Result<Keep> {
        let mut parts = pair.into_inner();
        let word = parts.next().map(|word| word.as_str().to_ascii_lowercase()).unwrap_or_default();
        let count = parts.next().map_or(Ok(1), |count| self.count(&count))?;
        Ok(match word.as_str() {
            "kl" => Keep { end: End::Lowest, amount: Amount::Only(count) },
            "dl" => Keep { end: End::Highest, amount: Amount::AllBut(count) },
            "dh" => Keep { end: End::Lowest, amount: Amount::AllBut(count) },
            _ => Keep { end: End::Highest, amount: Amount::Only(count) },
        })
    }

    fn rerolled_faces(&self, pair: Pair<'_, Rule>) -> Result<RangeInclusive<i64>> {
        let mut parts = pair.into_inner();
        let face = parts.next_back().map_or(Ok(0), |face| self.bounded(&face, self.limits.die_sides, "sides of a die"));
        let face = i64::from(face?);
        Ok(match parts.next().map(|threshold| threshold.as_str()) {
            Some("<") => i64::MIN..=face - 1,
            Some("<=") => i64::MIN..=face,
            Some(">") => face + 1..=i64::MAX,
            Some(">=") => face..=i64::MAX,
            _ => face..=face,
        })
    }

    fn check_explosion(&self, dice: &Dice) -> Result<()> {
        if dice.explodes && (dice.sides == 1 || dice.manner == Manner::Max) {
            let error = self.error("this die would always explode, as it always shows its highest face", &dice.at);
            return Err(error.with_hint("remove the `!`"));
        }
        if dice.explodes && dice.is_fudge {
            return Err(self.error("a Fudge die cannot explode", &dice.at).with_hint("remove the `!`"));
        }
        Ok(())
    }

    fn count(&self, digits: &Pair<'_, Rule>) -> Result<u32> {
        self.bounded(digits, self.limits.dice, "dice in one roll")
    }

    fn manner(&self, option: &Pair<'_, Rule>) -> Result<Manner> {
        match option.as_str().to_lowercase().as_str() {
            "advantage" => Ok(Manner::Advantage),
            "disadvantage" => Ok(Manner::Disadvantage),
            "max" => Ok(Manner::Max),
            "min" => Ok(Manner::Min),
            other => Err(self
                .error(format!("unknown dice option `{other}`"), &at(option))
                .suggest(nearest(other, ["advantage", "disadvantage", "max", "min"]))
                .or_hint("the options are `advantage`, `disadvantage`, `max`, `min` and a bonus such as `+2`")),
        }
    }

    fn bounded(&self, digits: &Pair<'_, Rule>, limit: u32, what: &str) -> Result<u32> {
        let within = digits.as_str().parse().ok().filter(|&number| number <= limit);
        within.ok_or_else(|| self.error(format!("this is past the limit of {limit} {what}"), &at(digits)))
    }
}
