//! A group of dice, and the record of a roll.

use serde::Serialize;
use smallvec::SmallVec;

use super::{At, Node};
use crate::Id;
use crate::random::Random;

#[derive(Clone, Debug)]
pub(crate) struct Dice {
    pub(super) count: Node,
    pub(super) sides: u32,
    pub(super) keep: Option<Keep>,
    pub(super) manner: Manner,
    pub(super) bonus: f64,
    pub(super) at: At,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Keep {
    pub highest: bool,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Manner {
    Plain,
    Advantage,
    Disadvantage,
    Max,
    Min,
}

/// One die as it fell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Die {
    /// How many sides it has.
    pub sides: u32,
    /// The face that it showed.
    pub value: u32,
    /// False if `kh`, `kl`, advantage or disadvantage left it out of the sum.
    pub kept: bool,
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
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Roll {
    /// The result, not rounded.
    pub value: f64,
    /// Every die, in the order rolled.
    pub dice: Vec<Die>,
    /// The sum of the terms without dice: 2 in `1d20-1d4+2`.
    pub bonus: f64,
    /// Every stat that was read, once each. In JSON, an object.
    #[serde(serialize_with = "as_object")]
    pub stats: Vec<StatRead>,
}

fn as_object<S: serde::Serializer>(stats: &[StatRead], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(stats.iter().map(|read| (&read.stat, read.value)))
}

/// The dice thrown so far in one evaluation.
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
            thrown[dropped].iter_mut().for_each(|die| die.kept = false);
            total = if better { second } else { total };
        }
        total as f64 + self.bonus
    }

    fn throw_once(&self, count: u32, random: &mut Random, thrown: &mut Thrown) -> u64 {
        let (start, sides) = (thrown.len(), self.sides);
        for _ in 0..count {
            let value = match self.manner {
                Manner::Max => sides,
                Manner::Min => 1,
                _ => random.below(sides as usize) as u32 + 1,
            };
            thrown.push(Die { sides, value, kept: true });
        }
        let dice = &mut thrown[start..];
        if let Some(keep) = self.keep {
            let mut ranked: Vec<&mut Die> = dice.iter_mut().collect();
            ranked.sort_by_key(|die| if keep.highest { sides - die.value } else { die.value });
            ranked.into_iter().skip(keep.count as usize).for_each(|die| die.kept = false);
        }
        dice.iter().filter(|die| die.kept).map(|die| u64::from(die.value)).sum()
    }
}
