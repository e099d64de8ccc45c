//! A group of dice, and the record of a roll.

use std::ops::RangeInclusive;

use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize};
use smallvec::SmallVec;

use super::{At, Node};
use crate::Id;
use crate::random::Random;

/// How often one die and those that it brings may explode. Even a coin gets so far once in 10^15 throws.
pub(super) const MOST_EXPLOSIONS: usize = 50;
/// A Fudge die is thrown as a d3, and shows so much less.
pub(super) const FUDGE_OFFSET: i64 = 2;

/// Each die is rerolled, then may explode; then some are kept.
#[derive(Clone, Debug)]
pub(crate) struct Dice {
    pub(super) count: Node,
    pub(super) sides: u32,
    pub(super) is_fudge: bool,
    /// The faces that are thrown again, once.
    pub(super) reroll: Option<RangeInclusive<i64>>,
    /// Whether the highest face brings another die.
    pub(super) explodes: bool,
    pub(super) keep: Option<Keep>,
    pub(super) manner: Manner,
    pub(super) bonus: f64,
    pub(super) at: At,
}

/// Which dice count: those at one end, and how many.
#[derive(Clone, Copy, Debug)]
pub(super) struct Keep {
    pub end: End,
    pub amount: Amount,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Highest,
    Lowest,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Amount {
    Only(u32),
    AllBut(u32),
}

impl Keep {
    /// How many of so many dice are kept.
    pub fn of(self, thrown: usize) -> usize {
        match self.amount {
            Amount::Only(kept) => thrown.min(kept as usize),
            Amount::AllBut(dropped) => thrown.saturating_sub(dropped as usize),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Manner {
    Plain,
    Advantage,
    Disadvantage,
    Max,
    Min,
}

/// One die as it fell. In JSON, its `value` is its [`Die::face`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Die {
    /// How many sides it has.
    pub sides: u32,
    /// Which side it showed, from 1. For any but a Fudge die, that is its face.
    pub value: u32,
    /// False if it was rerolled, or if keeping, dropping, advantage or disadvantage left it out of the sum.
    pub kept: bool,
    /// Whether it is a `dF`, whose three sides show -1, 0 and 1.
    pub fudge: bool,
}

impl Die {
    /// The number that it showed.
    pub fn face(&self) -> i64 {
        i64::from(self.value) - if self.fudge { FUDGE_OFFSET } else { 0 }
    }

    /// Its sort as a formula writes it: `d6` or `dF`.
    pub fn name(&self) -> String {
        if self.fudge { "dF".to_owned() } else { format!("d{}", self.sides) }
    }
}

impl Serialize for Die {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("sides", &self.sides)?;
        map.serialize_entry("value", &self.face())?;
        map.serialize_entry("kept", &self.kept)?;
        if self.fudge {
            map.serialize_entry("fudge", &true)?;
        }
        map.end()
    }
}

impl<'de> Deserialize<'de> for Die {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Die, D::Error> {
        #[derive(Deserialize)]
        struct Written {
            sides: u32,
            value: i32,
            kept: bool,
            #[serde(default)]
            fudge: bool,
        }
        let Written { sides, value: face, kept, fudge } = Written::deserialize(deserializer)?;
        let value = i64::from(face) + if fudge { FUDGE_OFFSET } else { 0 };
        Ok(Die { sides, value: value.try_into().map_err(serde::de::Error::custom)?, kept, fudge })
    }
}

/// A stat that a formula read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StatRead {
    /// The word as the formula has it, such as `DEX` or `target.Level`.
    pub stat: Id,
    /// Its value, with buffs applied.
    pub value: f64,
}

/// A formula's result and what went into it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Roll {
    /// The result, not rounded.
    pub value: f64,
    /// Every die, in the order rolled.
    pub dice: Vec<Die>,
    /// The sum of the terms without dice: 2 in `1d20-1d4+2`.
    pub bonus: f64,
    /// Every stat that was read, once each. In JSON, an object.
    #[serde(serialize_with = "as_object", deserialize_with = "from_object")]
    pub stats: Vec<StatRead>,
}

fn as_object<S: serde::Serializer>(stats: &[StatRead], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(stats.iter().map(|read| (&read.stat, read.value)))
}

/// The dice thrown so far in one evaluation.
fn from_object<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<StatRead>, D::Error> {
    let stats: indexmap::IndexMap<Id, f64> = crate::json::object(deserializer)?;
    Ok(stats.into_iter().map(|(stat, value)| StatRead { stat, value }).collect())
}

pub(crate) type Thrown = SmallVec<[Die; 8]>;

impl Dice {
    pub(super) fn throw(&self, count: u32, random: &mut Random, thrown: &mut Thrown) -> f64 {
        if count == 0 {
            return 0.0;
        }
        let start = thrown.len();
        let mut total = self.throw_once(count, random, thrown);
        if matches!(self.manner, Manner::Advantage | Manner::Disadvantage) {
            let middle = thrown.len();
            let second = self.throw_once(count, random, thrown);
            let better = if self.manner == Manner::Advantage { second > total } else { second < total };
            let dropped = if better { start..middle } else { middle..thrown.len() };
            for die in &mut thrown[dropped] {
                die.kept = false;
            }
            total = if better { second } else { total };
        }
        total as f64 + self.bonus
    }

    fn throw_once(&self, count: u32, random: &mut Random, thrown: &mut Thrown) -> i64 {
        let start = thrown.len();
        if self.explodes || self.reroll.is_some() {
            for _ in 0..count {
                self.throw_with_extras(random, thrown);
            }
        } else {
            for _ in 0..count {
                thrown.push(self.die(random));
            }
        }
        let dice = &mut thrown[start..];
        if let Some(keep) = self.keep {
            let mut ranked: Vec<&mut Die> = dice.iter_mut().filter(|die| die.kept).collect();
            ranked.sort_by_key(|die| if keep.end == End::Highest { self.sides - die.value } else { die.value });
            let kept = keep.of(ranked.len());
            for die in &mut ranked[kept..] {
                die.kept = false;
            }
        }
        dice.iter().filter(|die| die.kept).map(Die::face).sum()
    }

    #[inline]
    fn die(&self, random: &mut Random) -> Die {
        let value = match self.manner {
            Manner::Max => self.sides,
            Manner::Min => 1,
            _ => random.below(self.sides as usize) as u32 + 1,
        };
        self.showing(value)
    }

    #[inline]
    fn showing(&self, value: u32) -> Die {
        Die { sides: self.sides, value, kept: true, fudge: self.is_fudge }
    }

    /// Whether an option decides every face, so that nothing is drawn.
    pub(super) fn is_fixed(&self) -> bool {
        matches!(self.manner, Manner::Max | Manner::Min)
    }

    /// Whether a die that shows this side, from 1, is thrown again.
    pub(super) fn rerolls(&self, side: u32) -> bool {
        !self.is_fixed() && self.reroll.as_ref().is_some_and(|faces| faces.contains(&self.showing(side).face()))
    }

    /// One die, with its reroll and the dice that its explosions bring.
    fn throw_with_extras(&self, random: &mut Random, thrown: &mut Thrown) {
        for _ in 0..=MOST_EXPLOSIONS {
            let mut die = self.die(random);
            if self.rerolls(die.value) {
                thrown.push(Die { kept: false, ..die });
                die = self.die(random);
            }
            thrown.push(die);
            if !self.explodes || die.value < self.sides {
                return;
            }
        }
    }
}
