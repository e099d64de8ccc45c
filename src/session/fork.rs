//! Copies of a game with dice of their own, and telling whether two games are the same.

use sha2::{Digest, Sha256};

use super::Session;
use crate::Id;
use crate::random::{Random, nth_seed};

impl Session {
    /// A copy whose dice come from `seed`, to try something out. A plain clone would roll just as the original will.
    #[must_use]
    pub fn fork(&self, seed: u64) -> Session {
        let mut fork = self.clone();
        let state = &mut fork.state;
        state.seed = seed;
        // Not the stream of a new game with that seed, which may be the original's own.
        state.random = Random::new(nth_seed(seed, 0));
        if let Some(fight) = &mut state.fight {
            fight.random = Random::new(state.random.seed());
        }
        fork
    }

    /// A hash of all that the game holds, its dice included, for lockstep. Reading, saving and loading do not change it.
    ///
    /// It leaves out the mods, which [`Engine::mods_hash`](crate::Engine::mods_hash) covers, and the host's clock.
    pub fn state_hash(&self) -> String {
        let mut state = self.state.clone();
        state.stamp = Id::default();
        state.clock_read = None;
        if let Some(fight) = &mut state.fight {
            fight.share_all_numbers(&mut state.world);
        }
        let json = serde_json::to_vec(&state).expect("a session is plain data");
        Sha256::digest(json).iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
