//! The seeded stream that every random decision draws from.

use std::collections::VecDeque;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

/// Seeds stay below 2^53, so that they pass whole through any JSON reader.
const SEED_RANGE: f64 = (1u64 << 53) as f64;

/// A portable random stream. Each decision takes exactly one draw, which is what makes draws forceable.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Random {
    stream: Xoshiro256PlusPlus,
    #[serde(default, skip_serializing_if = "VecDeque::is_empty")]
    forced: VecDeque<f64>,
}

/// The stream is copied before every hook, and copying even an empty queue is a call.
impl Clone for Random {
    #[inline]
    fn clone(&self) -> Random {
        let forced = if self.forced.is_empty() { VecDeque::new() } else { self.forced.clone() };
        Random { stream: self.stream.clone(), forced }
    }
}

impl Random {
    pub fn new(seed: u64) -> Random {
        Random { stream: Xoshiro256PlusPlus::seed_from_u64(seed), forced: VecDeque::new() }
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn draw(&mut self) -> f64 {
        match self.forced.pop_front() {
            Some(value) => value.clamp(0.0, 1.0f64.next_down()),
            None => self.stream.random(),
        }
    }

    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.draw() < probability
    }

    /// An index into a list of `count` things.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((self.draw() * count as f64) as usize).min(count.saturating_sub(1))
    }

    /// A whole number from `low` to `high`, both included.
    pub fn whole(&mut self, low: f64, high: f64) -> f64 {
        (low + (self.draw() * (high - low + 1.0)).floor()).min(high)
    }

    #[inline]
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + self.draw() * (high - low)
    }

    /// A stream whose first draws all fall in the middle, to estimate a roll without making it.
    pub fn middling() -> Random {
        let mut random = Random::new(0);
        random.force([0.49, 0.51].into_iter().cycle().take(16));
        random
    }

    /// A seed for another stream. It takes no forced draw.
    pub fn seed(&mut self) -> u64 {
        (self.stream.random::<f64>() * SEED_RANGE) as u64
    }

    pub fn force(&mut self, values: impl IntoIterator<Item = f64>) {
        self.forced.extend(values);
    }

    /// Moves the forced draws that are still unused to `other`.
    pub fn hand_forced_to(&mut self, other: &mut Random) {
        other.forced.append(&mut self.forced);
    }
}

/// The seed of battle number `index` in a batch.
pub(crate) fn nth_seed(seed: u64, index: u64) -> u64 {
    let mix = |value: u64| rand_xoshiro::SplitMix64::seed_from_u64(value).random::<u64>();
    mix(mix(seed).wrapping_add(index)) >> 11
}

/// A seed that differs on each call, short enough to type.
pub fn fresh_seed() -> u64 {
    rand::random_range(0..1_000_000_000)
}
