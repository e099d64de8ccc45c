//! Keeps a simulation's battles, so that a later run on the same seeds need not fight them again.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::chunk::Chunk;
use super::guard::Guard;

/// Only the first so many battles of a run are kept, which is about 10 MB.
const MOST_BATTLES: u64 = 200_000;

/// Chunks by their run's seed and their battles' numbers.
#[derive(Default)]
pub(crate) struct BattleMemory(Mutex<FxHashMap<(u64, Range<u64>), Chunk>>);

impl BattleMemory {
    /// What a chunk comes to depends on the scripts that its guard holds back, so only one without any is kept or used.
    pub(super) fn recall_or_fight(
        &self,
        guard: &Guard<'_>,
        seed: u64,
        numbers: Range<u64>,
        fight: impl FnOnce() -> Chunk,
    ) -> Chunk {
        let is_kept = numbers.end <= MOST_BATTLES;
        let key = (seed, numbers);
        if let Some(chunk) = self.chunks().get(&key).filter(|_| guard.is_idle()) {
            return chunk.clone();
        }
        let chunk = fight();
        if is_kept && guard.is_idle() {
            let mut chunks = self.chunks();
            if chunks.keys().next().is_some_and(|(other_seed, _)| *other_seed != seed) {
                chunks.clear();
            }
            chunks.insert(key, chunk.clone());
        }
        chunk
    }

    fn chunks(&self) -> MutexGuard<'_, FxHashMap<(u64, Range<u64>), Chunk>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
