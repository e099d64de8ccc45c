//! Entities, their attributes and buffs, and the clock.
//!
//! The world runs no hook itself. It queues a [`Signal`] for each, and whoever drives it works the queue off.

mod attributes;
mod buffs;
mod clock;
mod entity;
mod env;
mod held;
mod passives;
mod propagation;
mod stores;
mod triggers;

use std::collections::{BTreeSet, VecDeque};

pub use attributes::Contribution;
pub(crate) use buffs::Application;
pub(crate) use clock::{Micros, Tick, micros};
pub(crate) use entity::{Cooldown, Entity, Pool};
pub(crate) use env::{CONDITION_FUNCTIONS, Functions, Roller, View, unknown_function};
pub(crate) use held::{Held, Life};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
pub(crate) use stores::{Keeper, Key, Store, Stores};

use crate::content::{Code, Registry};
use crate::event::{Log, UnitRef};
use crate::random::Random;
use crate::{Diagnostic, Id, Result};

/// Attributes and powers stay within this, so that sums and squares of them stay finite.
const LARGEST: f64 = 1e100;

#[inline]
pub(crate) fn bounded(number: f64) -> f64 {
    number.clamp(-LARGEST, LARGEST)
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct World {
    /// An entity's position here is how everything else refers to it.
    pub entities: Vec<Entity>,
    pub now: Micros,
    /// How long a turn lasts when turns are not being taken.
    pub turn_length: Micros,
    /// In a turn-based fight, turns are counted instead of timed.
    pub counts_turns: bool,
    /// Whose turn it is.
    pub acting: Option<u32>,
    pub stores: Stores,
    /// The player's skill cards, in the order collected.
    pub collection: Vec<Id>,
    /// The last number given to a buff, a stack or an area.
    counter: u64,
    #[serde(skip)]
    positions: FxHashMap<Id, u32>,
    #[serde(skip)]
    vacant: BTreeSet<u32>,
    /// When each entity next has something due.
    #[serde(skip)]
    timers: BTreeSet<(Micros, u32)>,
    #[serde(skip)]
    pub signals: VecDeque<Signal>,
    /// Counts changes, so that a battle can tell whether its copy needs restoring.
    #[serde(skip)]
    pub revision: u64,
}

/// A buff with a script has become active, or has stopped being so.
#[derive(Clone)]
pub(crate) struct Signal {
    pub entity: u32,
    pub uid: u64,
    pub code: Code,
    pub applied: bool,
    /// Whether the buff has left the entity, so that what its script kept can go too.
    pub gone: bool,
}

/// What the world's rules need from outside it.
pub(crate) struct Cx<'a> {
    pub content: &'a Registry,
    pub functions: &'a dyn Functions,
    pub random: &'a mut Random,
    pub log: &'a mut Log,
}

impl World {
    #[inline]
    pub fn entity(&self, index: u32) -> &Entity {
        &self.entities[index as usize]
    }

    #[inline]
    pub fn entity_mut(&mut self, index: u32) -> &mut Entity {
        self.revision += 1;
        &mut self.entities[index as usize]
    }

    #[inline]
    pub fn find(&self, id: &str) -> Option<u32> {
        self.positions.get(id).copied()
    }

    pub fn present(&self) -> impl Iterator<Item = (u32, &Entity)> {
        (0..).zip(&self.entities).filter(|(_, entity)| !entity.id.is_empty())
    }

    pub fn unknown(&self, content: &Registry, id: &str) -> Diagnostic {
        let characters = content.characters.items.iter().map(|character| character.head.id().as_str());
        Diagnostic::unknown(
            "character or entity",
            id,
            self.present().map(|(_, entity)| entity.id.as_str()).chain(characters),
        )
        .or_hint("define it as a `character` in a mod, or create it with `entity.spawn`")
    }

    /// The entity of that id, spawned from the character of that id if this is its first use.
    #[inline]
    pub fn summon_by_id(&mut self, cx: &mut Cx<'_>, id: &str) -> Result<u32> {
        if let Some(found) = self.find(id) {
            return Ok(found);
        }
        let id = cx.content.characters.get(id).ok_or_else(|| self.unknown(cx.content, id))?.head.id();
        Ok(self.find(id).unwrap_or_else(|| self.spawn(cx, Entity::new(id.clone(), Some(id.clone())))))
    }

    /// Reads an entity without changing anything. A character that has not been spawned is read as it would be.
    #[inline]
    pub fn peek<T>(
        &self,
        content: &Registry,
        functions: &dyn Functions,
        id: &str,
        read: impl FnOnce(&World, u32) -> T,
    ) -> Result<T> {
        match self.find(id).or_else(|| self.find(content.characters.get(id)?.head.id())) {
            Some(index) => Ok(read(self, index)),
            None if content.characters.get(id).is_none() => Err(self.unknown(content, id)),
            None => {
                let mut scratch = self.offshoot();
                let index = scratch.summon_by_id(
                    &mut Cx { content, functions, random: &mut Random::new(0), log: &mut Log::new(false, 0) },
                    id,
                )?;
                Ok(read(&scratch, index))
            }
        }
    }

    /// Adds an entity, with the attributes and passives that its definitions give it.
    pub fn spawn(&mut self, cx: &mut Cx<'_>, entity: Entity) -> u32 {
        let index = self.insert(entity);
        self.entity_mut(index).bind(cx.content);
        self.refresh(cx.content, index);
        self.sync_passives(cx, index);
        index
    }

    pub fn insert(&mut self, entity: Entity) -> u32 {
        let index = self.vacant.pop_first().unwrap_or(self.entities.len() as u32);
        self.positions.entry(entity.id.clone()).or_insert(index);
        self.revision += 1;
        match self.entities.get_mut(index as usize) {
            Some(slot) => *slot = entity,
            None => self.entities.push(entity),
        }
        index
    }

    /// Takes an entity's buffs and links away. [`World::forget`] then frees its place.
    pub fn strip(&mut self, cx: &mut Cx<'_>, index: u32) {
        let entity = self.entity(index).clone();
        entity.links.iter().for_each(|&member| self.unlink(cx, index, member));
        entity.linked_from.iter().for_each(|&source| self.unlink(cx, source, index));
        entity.buffs.iter().for_each(|held| self.drop_held(cx, index, held.uid, false));
    }

    pub fn forget(&mut self, index: u32) {
        let gone = std::mem::take(self.entity_mut(index));
        self.timers.remove(&(gone.wake.unwrap_or_default(), index));
        self.positions.remove(&gone.id);
        self.vacant.insert(index);
        self.stores.forget_entity(index);
        let casters = self.entities.iter_mut().flat_map(|entity| &mut entity.buffs).map(|held| &mut held.caster);
        casters.filter(|caster| **caster == Some(index)).for_each(|caster| *caster = None);
    }

    pub fn next_number(&mut self) -> u64 {
        self.counter += 1;
        self.counter
    }

    pub fn unit_ref(&self, index: u32) -> UnitRef {
        let Entity { id, name, place, .. } = self.entity(index);
        UnitRef {
            id: id.clone(),
            name: name.clone(),
            side: place.map(|place| place.0),
            slot: place.map(|place| place.1),
        }
    }

    /// An empty world that goes on from this one's time and numbering.
    pub fn offshoot(&self) -> World {
        World {
            now: self.now,
            turn_length: self.turn_length,
            counter: self.counter,
            collection: self.collection.clone(),
            ..World::default()
        }
    }

    pub fn continue_numbering_from(&mut self, other: &World) {
        self.counter = self.counter.max(other.counter);
    }

    /// Works out again all that follows from the definitions, after a save was opened or the mods changed.
    pub fn rebind(&mut self, cx: &mut Cx<'_>) {
        let content = cx.content;
        self.collection =
            self.collection.iter().map(|id| content.skills.current_id(id)).fold(Vec::new(), |mut ids, id| {
                ids.extend((!ids.contains(&id)).then_some(id));
                ids
            });
        self.stores.follow_renames(content);
        (self.positions, self.vacant, self.timers) = Default::default();
        for (index, entity) in (0..).zip(&mut self.entities) {
            entity.bind(content);
            entity.wake = None;
            if entity.id.is_empty() {
                self.vacant.insert(index);
            } else {
                self.positions.entry(entity.id.clone()).or_insert(index);
            }
        }
        let everyone = 0..self.entities.len() as u32;
        everyone.clone().for_each(|index| self.mute_cycles(cx, index));
        everyone.clone().for_each(|index| self.touch(content, index));
        everyone.clone().for_each(|index| self.follow_new_reach(cx, index));
        everyone.for_each(|index| self.sync_passives(cx, index));
    }

    /// Whether every reference in a world read from a save points at something.
    pub fn is_sound(&self) -> bool {
        let exists = |index: &u32| (*index as usize) < self.entities.len();
        let held_is_sound = |held: &Held| {
            held.caster.iter().all(exists) && held.source.iter().filter_map(|s| s.entity.as_ref()).all(exists)
        };
        let entity_is_sound = |entity: &Entity| {
            entity.links.iter().chain(&entity.linked_from).all(exists) && entity.buffs.iter().all(held_is_sound)
        };
        self.counter < 1 << 62
            && self.now >= 0
            && self.turn_length >= 0
            && self.acting.iter().all(exists)
            && self.entities.iter().all(entity_is_sound)
    }
}
