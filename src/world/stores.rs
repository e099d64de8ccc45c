//! What scripts keep between hooks. It lives here as plain data, and never in a Lua state.

use serde::{Deserialize, Serialize};

use crate::Id;
use crate::content::{Data, Registry};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Store {
    State,
    Memory,
    Saved,
    /// One for all scripts: the attempt's flags in a battle, the story's outside one.
    Flags,
}

impl Store {
    pub fn name(self) -> &'static str {
        ["self.state", "self.memory", "self.saved", "ctx.flags"][self as usize]
    }
}

/// One running instance of a behaviour.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Key {
    /// `None` for a card in the player's collection.
    pub entity: Option<u32>,
    pub keeper: Keeper,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Keeper {
    /// The id, and which copy on the unit.
    Skill(Id, u32),
    Buff(u64),
    /// The id, and which of its affects.
    Ability(Id, u32),
    /// Its position among the unit's policies: its own, the ruleset's, the built-in one.
    Policy(u32),
}

/// Sorted by key. A list keeps its room when cleared, which a battle does for every attempt.
type Shelf = Vec<(Key, Data)>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Stores {
    pub state: Shelf,
    pub memory: Shelf,
    pub saved: Shelf,
    pub flags: Data,
    /// Instances whose hook failed. They stay off until the battle ends or the mods change.
    pub off: Vec<Key>,
}

impl Stores {
    pub fn get(&self, store: Store, key: Option<&Key>) -> &Data {
        let shelf = match store {
            Store::State => &self.state,
            Store::Memory => &self.memory,
            Store::Saved => &self.saved,
            Store::Flags => return &self.flags,
        };
        key.and_then(|key| shelf.binary_search_by(|(found, _)| found.cmp(key)).ok())
            .map_or(&Data::Nil, |at| &shelf[at].1)
    }

    pub fn put(&mut self, store: Store, key: Option<&Key>, data: Data) {
        let shelf = match store {
            Store::State => &mut self.state,
            Store::Memory => &mut self.memory,
            Store::Saved => &mut self.saved,
            Store::Flags => return self.flags = data,
        };
        let Some(key) = key else { return };
        match shelf.binary_search_by(|(found, _)| found.cmp(key)) {
            Ok(at) if data.is_empty() => _ = shelf.remove(at),
            Ok(at) => shelf[at].1 = data,
            Err(_) if data.is_empty() => {}
            Err(at) => shelf.insert(at, (key.clone(), data)),
        }
    }

    fn shelves(&mut self) -> [&mut Shelf; 3] {
        [&mut self.state, &mut self.memory, &mut self.saved]
    }

    pub fn forget(&mut self, unwanted: impl Fn(&Key) -> bool) {
        self.shelves().into_iter().for_each(|shelf| shelf.retain(|(key, _)| !unwanted(key)));
        self.off.retain(|key| !unwanted(key));
    }

    pub fn forget_buff(&mut self, uid: u64) {
        self.forget(|key| key.keeper == Keeper::Buff(uid));
    }

    pub(super) fn forget_entity(&mut self, index: u32) {
        self.forget(|key| key.entity == Some(index));
        let others = |entity: u32| (entity != index).then_some(entity);
        self.shelves().into_iter().flatten().for_each(|(_, data)| *data = data.map_entities(&others));
        self.flags = self.flags.map_entities(&others);
    }

    pub(super) fn follow_renames(&mut self, content: &Registry) {
        for shelf in self.shelves() {
            for (key, _) in shelf.iter_mut() {
                match &mut key.keeper {
                    Keeper::Skill(id, _) => *id = content.skills.current_id(id),
                    Keeper::Ability(id, _) => *id = content.abilities.current_id(id),
                    Keeper::Buff(_) | Keeper::Policy(_) => {}
                }
            }
            shelf.sort_by(|a, b| a.0.cmp(&b.0));
        }
    }
}
