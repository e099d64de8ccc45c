//! The seeded stream that every random decision draws from.

use std::borrow::Cow;
use std::sync::LazyLock;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

/// Seeds stay below 2^53, so that they pass whole through any JSON reader.
const SEED_RANGE: f64 = (1u64 << 53) as f64;

/// A portable random stream. Each decision takes exactly one draw, which is what makes draws forceable.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub(crate) struct Random {
    position: Position,
    forced: Cow<'static, [f64]>,
    /// Draws so far, those taken back included: a measure of work.
    draws: u64,
    /// In a survey, for each forced draw: how high it could have been without deciding anything otherwise.
    ceilings: Option<Box<[f64]>>,
}

/// How far a stream has come.
#[derive(Clone, Debug)]
pub(crate) struct Position {
    stream: Xoshiro256PlusPlus,
    forced_used: usize,
}

/// The state is in words of 32 bits, which any JSON reader keeps whole.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    state: [u32; 8],
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    forced: Vec<f64>,
}

impl From<Random> for Saved {
    fn from(random: Random) -> Saved {
        let bytes = random.position.stream.state();
        let state = std::array::from_fn(|word| u32::from_le_bytes(bytes.as_chunks().0[word]));
        Saved { state, forced: random.unused_forced().to_vec() }
    }
}

impl From<Saved> for Random {
    fn from(saved: Saved) -> Random {
        let bytes = std::array::from_fn(|byte| saved.state[byte / 4].to_le_bytes()[byte % 4]);
        Random::starting_with(saved.forced.into(), Xoshiro256PlusPlus::from_seed(bytes))
    }
}

impl Random {
    pub fn new(seed: u64) -> Random {
        Random::starting_with(Cow::Borrowed(&[]), Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline]
    fn starting_with(forced: Cow<'static, [f64]>, stream: Xoshiro256PlusPlus) -> Random {
        Random { position: Position { stream, forced_used: 0 }, forced, draws: 0, ceilings: None }
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn draw(&mut self) -> f64 {
        self.draw_for(|value| value)
    }

    /// `ceiling` gives the least draw above its argument for which the caller would decide otherwise.
    #[inline]
    fn draw_for(&mut self, ceiling: impl FnOnce(f64) -> f64) -> f64 {
        self.draws += 1;
        let index = self.position.forced_used;
        let Some(value) = self.forced.get(index) else { return self.position.stream.random() };
        let value = value.clamp(0.0, 1.0f64.next_down());
        self.position.forced_used += 1;
        if let Some(known) = self.ceilings.as_mut().and_then(|ceilings| ceilings.get_mut(index)) {
            *known = known.min(ceiling(value));
        }
        value
    }

    /// A draw that picks one of `count` equal parts.
    #[inline]
    fn draw_among(&mut self, count: f64) -> f64 {
        self.draw_for(|value| ((value * count).floor() + 1.0) / count) * count
    }

    /// A stream that begins with these draws, and notes [`Random::ceilings`] for them.
    pub fn surveyed(draws: Vec<f64>, seed: u64) -> Random {
        let ceilings = Some(vec![f64::INFINITY; draws.len()].into());
        Random { ceilings, ..Random::starting_with(draws.into(), Xoshiro256PlusPlus::seed_from_u64(seed)) }
    }

    /// One for each of the surveyed draws that has been taken, if only to be taken back.
    pub fn ceilings(&self) -> &[f64] {
        let all = self.ceilings.as_deref().unwrap_or_default();
        &all[..all.partition_point(|ceiling| ceiling.is_finite())]
    }

    pub fn draws(&self) -> u64 {
        self.draws
    }

    #[inline]
    pub fn position(&self) -> Position {
        self.position.clone()
    }

    /// Takes back the draws since [`Random::position`].
    pub fn rewind(&mut self, position: Position) {
        self.position = position;
    }

    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.draw_for(|value| if value < probability { probability.min(1.0) } else { 1.0 }) < probability
    }

    /// An index into a list of `count` things.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        (self.draw_among(count as f64) as usize).min(count.saturating_sub(1))
    }

    /// A whole number from `low` to `high`, both included.
    pub fn whole(&mut self, low: f64, high: f64) -> f64 {
        (low + self.draw_among(high - low + 1.0).floor()).min(high)
    }

    #[inline]
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + self.draw() * (high - low)
    }

    /// A stream whose first draws all fall in the middle, to estimate a roll without making it.
    #[inline]
    pub fn average() -> Random {
        const EITHER_SIDE: &[f64] = [[0.49, 0.51]; 8].as_flattened();
        static STREAM: LazyLock<Xoshiro256PlusPlus> = LazyLock::new(|| Xoshiro256PlusPlus::seed_from_u64(0));
        Random::starting_with(Cow::Borrowed(EITHER_SIDE), STREAM.clone())
    }

    /// A seed for another stream. It takes no forced draw.
    pub fn seed(&mut self) -> u64 {
        (self.position.stream.random::<f64>() * SEED_RANGE) as u64
    }

    fn unused_forced(&self) -> &[f64] {
        self.forced.get(self.position.forced_used..).unwrap_or_default()
    }

    pub fn force(&mut self, values: impl IntoIterator<Item = f64>) {
        if self.unused_forced().is_empty() {
            self.clear_forced();
        }
        self.forced.to_mut().extend(values);
    }

    /// Moves the forced draws that are still unused to `other`.
    pub fn hand_forced_to(&mut self, other: &mut Random) {
        other.force(self.unused_forced().iter().copied());
        self.clear_forced();
    }

    fn clear_forced(&mut self) {
        self.forced = Cow::Borrowed(&[]);
        self.position.forced_used = 0;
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
