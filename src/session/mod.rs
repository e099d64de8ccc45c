//! One player's game as plain data, and the rules that act on it as a whole.

mod collection;
mod entities;
mod fights;
mod fork;
mod live;
mod long_numbers;
mod migration;
mod naming;
mod play;
mod rebind;
mod save;
mod story;

use std::sync::Weak;

pub(crate) use fights::{LastBattle, Trial};
pub(crate) use play::Play;
pub(crate) use save::{FORMAT as SAVE_FORMAT, SavedMod};
use serde::{Deserialize, Serialize};
pub(crate) use story::{
    ADDED, ActionRequest, Anchor, Run, SCENE_ENTRY, Story, Surroundings, lacks_mod, split_scenario_id,
};

use crate::Id;
use crate::battle::Fight;
use crate::content::Registry;
use crate::random::Random;
use crate::world::{Micros, World};

/// One player's game: entities, buffs, the collection, flags, the random stream, and a pending choice or fight.
///
/// It is plain data that holds no Lua state and no definitions, so it can be cloned, moved between threads and
/// saved at any time. [`Engine::open`](crate::Engine::open) is how it is played.
#[derive(Clone)]
pub struct Session {
    pub(crate) state: State,
    /// The mods that it has been played with, those that are missing now included.
    pub(crate) mods: Vec<SavedMod>,
    /// It is no part of the state, as players of one game may each have their own.
    pub(crate) language: Option<Id>,
    /// The registry that its cached values were worked out from.
    pub(crate) bound: Weak<Registry>,
    /// Whether it has been read from a save, and not opened since.
    pub(crate) is_from_save: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct State {
    pub seed: u64,
    pub random: Random,
    pub world: World,
    #[serde(default)]
    pub party: Vec<Id>,
    #[serde(default)]
    pub story: Story,
    #[serde(default)]
    pub fight: Option<Box<Fight>>,
    #[serde(default)]
    pub last_battle: LastBattle,
    /// What the host's clock showed when it was last read.
    #[serde(default)]
    pub clock_read: Option<Micros>,
    /// Identifies the content that it last ran with.
    #[serde(default)]
    pub stamp: Id,
}

impl Session {
    /// A new game. The same mods, seed and inputs always give the same events.
    pub fn new(seed: u64) -> Session {
        let state = State {
            seed,
            random: Random::new(seed),
            world: World::default(),
            party: Vec::new(),
            story: Story::default(),
            fight: None,
            last_battle: LastBattle::default(),
            clock_read: None,
            stamp: Id::default(),
        };
        Session { state, mods: Vec::new(), language: None, bound: Weak::new(), is_from_save: false }
    }

    /// The seed that it started from.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// Its own language, if it has one.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// Gives it a language of its own, such as `ru` or `pt-BR`, for names, descriptions and scenarios' texts. It is
    /// saved with the session. With `None` it follows the engine's.
    pub fn set_language(&mut self, language: Option<&str>) {
        self.language = language.map(Id::from);
        self.bound = Weak::new();
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Session").field("seed", &self.state.seed).finish_non_exhaustive()
    }
}

impl State {
    /// The game's time when the host's clock shows `reading`. A scenario or a battle may have put it ahead of that clock.
    pub fn time_at(&self, reading: Micros) -> Micros {
        let now = self.world.now();
        self.clock_read.map_or(reading, |last| now.saturating_add(reading.saturating_sub(last))).max(now)
    }
}
