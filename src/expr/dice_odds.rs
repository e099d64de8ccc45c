//! The exact odds of each total of one group of dice.

use super::Dice;
use super::dice::{End, FUDGE_OFFSET, Keep, MOST_EXPLOSIONS, Manner};

/// What working out a group's odds takes.
pub(super) struct Cost {
    /// In arithmetic steps.
    pub work: f64,
    pub outcomes: f64,
}

/// The odds of each total from `lowest` up.
struct Totals {
    lowest: usize,
    odds: Vec<f64>,
}

impl Dice {
    /// How it keeps, unless that is all of the dice whatever they show.
    fn selection(&self, count: usize) -> Option<Keep> {
        self.keep.filter(|keep| self.explodes || keep.of(count) < count)
    }

    pub(super) fn cost_of_odds(&self, count: usize) -> Cost {
        let dice = count as f64;
        let sides = f64::from(self.sides);
        let chain = if self.explodes { MOST_EXPLOSIONS as f64 + 1.0 } else { 1.0 };
        let span = sides * chain;
        let keeping = |kept: f64| sides * dice * dice * (kept * sides + 1.0) / 2.0;
        match self.selection(count) {
            _ if self.is_fixed() => Cost { work: 0.0, outcomes: 1.0 },
            Some(_) if self.explodes => {
                let counting = dice * dice * chain * (chain + sides);
                Cost { work: dice * keeping(dice) + counting, outcomes: dice * span }
            }
            Some(keep) => Cost { work: keeping(keep.of(count) as f64), outcomes: keep.of(count) as f64 * sides },
            None => Cost { work: dice * span + dice * (dice - 1.0) * span * span / 8.0, outcomes: dice * span },
        }
    }

    /// Each total that so many of these dice can have, from the lowest up, with its probability.
    pub(super) fn odds(&self, count: usize) -> Vec<(i64, f64)> {
        let kept = self.keep.map_or(count, |keep| keep.of(count));
        let Totals { lowest, mut odds } = match self.manner {
            Manner::Max => Totals { lowest: kept * self.sides as usize, odds: vec![1.0] },
            Manner::Min => Totals { lowest: kept, odds: vec![1.0] },
            _ => self.totals(count),
        };
        // Explosions leave gaps. Otherwise a 0 is a total too rare for an `f64`, and stays so that the bounds are exact.
        let possible: Vec<bool> = odds.iter().map(|probability| !self.explodes || *probability > 0.0).collect();
        match self.manner {
            Manner::Advantage => best_of_two(odds.iter_mut()),
            Manner::Disadvantage => best_of_two(odds.iter_mut().rev()),
            _ => {}
        }
        let lowest = lowest as i64 - if self.is_fudge { kept as i64 * FUDGE_OFFSET } else { 0 };
        (lowest..).zip(odds).zip(possible).filter_map(|(total, is_possible)| is_possible.then_some(total)).collect()
    }

    fn totals(&self, count: usize) -> Totals {
        let sides = self.side_odds();
        match self.selection(count) {
            Some(keep) if self.explodes => kept_exploding(count, &sides, keep),
            Some(keep) => Totals { lowest: keep.of(count), odds: kept_sum(count, &sides, keep.of(count), keep.end) },
            None if self.explodes => Totals { lowest: count, odds: sparse_sum(count, &exploding_chain(&sides)) },
            None => Totals { lowest: count, odds: plain_sum(count, &sides) },
        }
    }

    /// The odds of each side of one die, after its reroll.
    fn side_odds(&self) -> Vec<f64> {
        let each = 1.0 / f64::from(self.sides);
        let rerolled = (1..=self.sides).filter(|side| self.rerolls(*side)).count() as f64 * each;
        (1..=self.sides).map(|side| if self.rerolls(side) { 0.0 } else { each } + rerolled * each).collect()
    }
}

/// The odds of each total of so many dice, each of which has the odds `one`.
fn plain_sum(count: usize, one: &[f64]) -> Vec<f64> {
    let mut odds = vec![1.0];
    for _ in 0..count {
        let mut next = vec![0.0; odds.len() + one.len() - 1];
        for (total, probability) in odds.iter().enumerate() {
            for (slot, weight) in next[total..].iter_mut().zip(one) {
                *slot += probability * weight;
            }
        }
        odds = next;
    }
    odds
}

/// Below this, a possible total counts as this likely. Products of two such numbers do not round to 0.
const RAREST: f64 = 1e-150;

/// As [`plain_sum`], but a total has the odds 0 only if it cannot come up.
fn sparse_sum(count: usize, one: &[f64]) -> Vec<f64> {
    let mut odds = vec![1.0];
    for _ in 0..count {
        let mut next = vec![0.0; odds.len() + one.len() - 1];
        for (total, probability) in odds.iter().enumerate() {
            add_scaled(&mut next[total..], one, *probability);
        }
        odds = next;
    }
    odds
}

fn add_scaled(target: &mut [f64], odds: &[f64], weight: f64) {
    let at_least_rarest = |probability: f64| if probability > 0.0 { probability.max(RAREST) } else { 0.0 };
    for (slot, probability) in target.iter_mut().zip(odds) {
        *slot += at_least_rarest(*probability) * at_least_rarest(weight);
    }
}

/// The odds of each total, from 1, of one die and those that its explosions bring.
fn exploding_chain(sides: &[f64]) -> Vec<f64> {
    let top = sides.len() - 1;
    let mut odds = vec![0.0; sides.len() * (MOST_EXPLOSIONS + 1)];
    for (explosions, totals) in odds.chunks_mut(sides.len()).enumerate() {
        let last_sides = if explosions == MOST_EXPLOSIONS { sides } else { &sides[..top] };
        add_scaled(totals, last_sides, sides[top].powi(explosions as i32).max(RAREST));
    }
    odds
}

/// Exploding dice end as some that show the top face, and `count` that do not. How many show it has no bearing on what
/// the others show. That the last die of the longest chain may show it too is neglected.
fn kept_exploding(count: usize, sides: &[f64], keep: Keep) -> Totals {
    let top = sides[sides.len() - 1];
    let lower = &sides[..sides.len() - 1];
    let in_one_chain: Vec<f64> =
        (0..=MOST_EXPLOSIONS).map(|tops| (top.powi(tops as i32) * (1.0 - top)).max(RAREST)).collect();
    let of_lower: Vec<Vec<f64>> = (0..=count).map(|kept| kept_sum(count, lower, kept, keep.end)).collect();
    let mut odds = vec![0.0; count * sides.len() * (MOST_EXPLOSIONS + 1)];
    for (tops, weight) in sparse_sum(count, &in_one_chain).into_iter().enumerate() {
        let kept = keep.of(count + tops);
        let kept_tops = if keep.end == End::Highest { kept.min(tops) } else { kept.saturating_sub(count) };
        let kept_lower = kept - kept_tops;
        add_scaled(&mut odds[kept_tops * sides.len() + kept_lower..], &of_lower[kept_lower], weight);
    }
    Totals { lowest: 0, odds }
}

/// The odds of each total, from the lowest up, of the `kept` dice at one end. `weights` need not add up to 1.
///
/// It goes through the faces from the best down, tracking how many dice are placed and what the kept ones add up to.
fn kept_sum(count: usize, weights: &[f64], kept: usize, end: End) -> Vec<f64> {
    let mut weights = weights.to_vec();
    if end == End::Lowest {
        weights.reverse();
    }
    let mut up_to = 0.0;
    // The odds that a die shows each face, given that it shows none above.
    let mut shares = Vec::new();
    for weight in &weights {
        up_to += weight;
        shares.push(weight / up_to);
    }
    let blank = vec![vec![0.0; kept * (weights.len() - 1) + 1]; count + 1];
    let mut odds = blank.clone();
    odds[0][0] = 1.0;
    for (face, share) in shares.into_iter().enumerate().rev() {
        let mut next = blank.clone();
        // The odds that so many of the dice still unplaced show this face: a row of Pascal's triangle.
        let mut showing = vec![1.0];
        for placed in (0..=count).rev() {
            for (more, weight) in showing.iter().enumerate() {
                let gain = face * more.min(kept.saturating_sub(placed));
                for (total, probability) in odds[placed].iter().enumerate().filter(|(_, p)| **p > 0.0) {
                    next[placed + more][total + gain] += probability * weight;
                }
            }
            showing.push(0.0);
            for more in (0..showing.len()).rev() {
                showing[more] = showing[more] * (1.0 - share) + if more > 0 { showing[more - 1] * share } else { 0.0 };
            }
        }
        odds = next;
    }
    let mut totals = odds.swap_remove(count);
    if end == End::Lowest {
        totals.reverse();
    }
    totals
}

/// Turns the odds of one throw, given from the worst total to the best, into those of the better of two.
fn best_of_two<'a>(odds: impl Iterator<Item = &'a mut f64>) {
    let mut beaten = 0.0;
    for probability in odds {
        let alone = *probability;
        *probability = alone * (2.0 * beaten + alone);
        beaten += alone;
    }
}
