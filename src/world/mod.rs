//! Entities, their attributes and buffs, and the clock.
//!
//! The world runs no hook itself. It queues a [`Signal`] for each, and whoever drives it works the queue off.
//! Its state is private, and is written only through the doors in [`undo`].

mod attributes;
mod buffs;
mod clock;
mod collection;
mod derivation;
mod entity;
mod env;
mod holdings;
mod instance;
mod loadout;
mod passives;
mod propagation;
mod rebind;
mod refit;
mod removal;
mod renumbering;
mod resources;
mod stores;
mod tags;
mod transfer;
mod triggers;
mod undo;
mod work;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

pub use attributes::Contribution;
pub(crate) use buffs::{Application, can_fail_to_activate};
pub(crate) use clock::{Clock, Due, Falls, Micros, micros};
pub(crate) use collection::Collection;
pub(crate) use entity::Entity;
pub(crate) use env::{
    CONDITION_FUNCTIONS, Functions, Roller, STANDBY_FUNCTIONS, UseTerms, View, or_report, unknown_function,
};
pub(crate) use holdings::Outfit;
pub(crate) use instance::{BuffInstance, BuffNumber, Life, ScriptedModifier};
pub(crate) use rebind::Definitions;
pub(crate) use refit::Refit;
pub(crate) use removal::Ending;
pub(crate) use renumbering::Renumbering;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
pub(crate) use stores::{Store, StoreKey, StoreOwner};
pub(crate) use undo::WorldMark;
pub(crate) use work::Work;

use self::stores::Stores;
use self::undo::Undo;
pub(crate) use crate::content::Pool;
use crate::content::Registry;
use crate::event::{Log, UnitRef};
use crate::id::EntityId;
use crate::journal::Journal;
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
    /// Indexed by [`EntityId`].
    entities: Vec<Entity>,
    clock: Clock,
    stores: Stores,
    collection: Arc<Collection>,
    /// The last number given to a buff, a stack or an area.
    counter: u64,
    #[serde(skip_serializing_if = "VecDeque::is_empty")]
    signals: VecDeque<Signal>,
    #[serde(skip)]
    by_id: FxHashMap<Id, EntityId>,
    #[serde(skip)]
    vacant: BTreeSet<EntityId>,
    /// When each entity next has something due.
    #[serde(skip)]
    timers: BTreeSet<(Micros, EntityId)>,
    /// Whether nobody can have fallen, or run out of health, since [`World::mark_judged`].
    #[serde(skip)]
    is_judged: bool,
    #[serde(skip)]
    journal: Journal<Undo>,
}

/// Something about a buff that the world's driver must act on.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Signal {
    pub entity: EntityId,
    pub number: BuffNumber,
    pub buff: Id,
    pub change: BuffChange,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BuffChange {
    /// A buff with a script got its first stack.
    Activated,
    /// It lost its last stack, and stays on the entity.
    Deactivated,
    /// It left the entity, so that what its script kept can go too.
    Removed,
    /// A propagated copy changed on an entity that is away in a fight, and the fighter must follow.
    CopyChanged,
}

/// What the world's rules need from outside it.
pub(crate) struct Cx<'a> {
    pub content: &'a Registry,
    pub functions: &'a dyn Functions,
    pub random: &'a mut Random,
    pub log: &'a mut Log,
    pub work: Work,
    /// Those of the use that is being carried out or weighed.
    pub terms: Option<UseTerms>,
}

impl<'a> Cx<'a> {
    #[inline]
    pub fn new(content: &'a Registry, functions: &'a dyn Functions, random: &'a mut Random, log: &'a mut Log) -> Self {
        Cx { content, functions, random, log, work: Work::default(), terms: None }
    }
}

impl World {
    #[inline]
    pub fn entity(&self, id: EntityId) -> &Entity {
        &self.entities[id.index()]
    }

    /// `None` for an id that a script or a host kept after its entity had gone.
    #[inline]
    pub fn try_entity(&self, id: EntityId) -> Option<&Entity> {
        self.entities.get(id.index()).filter(|entity| !entity.is_vacant())
    }

    /// Every place, vacant ones included.
    #[inline]
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    pub fn present(&self) -> impl Iterator<Item = (EntityId, &Entity)> {
        EntityId::up_to(self.entities.len()).zip(&self.entities).filter(|(_, entity)| !entity.is_vacant())
    }

    #[inline]
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    #[inline]
    pub fn now(&self) -> Micros {
        self.clock.now
    }

    #[inline]
    pub fn is_judged(&self) -> bool {
        self.is_judged
    }

    /// Spares a fight from counting its units again until one of them may have fallen.
    #[inline]
    pub fn mark_judged(&mut self) {
        self.is_judged = true;
    }

    pub fn collection(&self) -> &Collection {
        &self.collection
    }

    /// The entity with this id, or with today's id for a character that once had this one.
    #[inline]
    pub fn find(&self, content: &Registry, id: &str) -> Option<EntityId> {
        let renamed = || self.by_id.get(content.characters.get(id)?.meta.id());
        self.by_id.get(id).or_else(renamed).copied()
    }

    pub fn unknown(&self, content: &Registry, id: &str) -> Diagnostic {
        let entities = self.present().map(|(_, entity)| entity.id.as_str());
        let characters = content.characters.items.iter().map(|character| character.meta.id().as_str());
        Diagnostic::unknown("character or entity", id, entities.chain(characters))
            .or_hint("define it as a `character` in a mod, or create it with `entity.spawn`")
    }

    /// The entity of that id, spawned from the character of that id if this is its first use.
    #[inline]
    pub fn find_or_spawn(&mut self, cx: &mut Cx<'_>, id: &str) -> Result<EntityId> {
        if let Some(found) = self.find(cx.content, id) {
            return Ok(found);
        }
        let character = cx.content.characters.get(id).ok_or_else(|| self.unknown(cx.content, id))?.meta.id();
        Ok(self.spawn(cx, Entity::new(character.clone(), Some(character.clone()))))
    }

    /// A world that holds only the character of this id, as it would be if it were spawned here.
    pub fn preview_spawn(&self, content: &Registry, functions: &dyn Functions, id: &str) -> Result<(World, EntityId)> {
        if content.characters.get(id).is_none() {
            return Err(self.unknown(content, id));
        }
        let mut scratch = self.offshoot();
        let entity =
            scratch.find_or_spawn(&mut Cx::new(content, functions, &mut Random::new(0), &mut Log::unread()), id)?;
        Ok((scratch, entity))
    }

    /// Adds an entity, with the attributes and passives that its definitions give it.
    pub fn spawn(&mut self, cx: &mut Cx<'_>, mut entity: Entity) -> EntityId {
        entity.bind(cx.content);
        let id = self.insert(entity);
        self.refresh(cx.content, id);
        self.sync_passives(cx, id);
        id
    }

    /// Takes an entity's buffs and links away. [`World::forget`] then frees its place.
    pub fn strip(&mut self, cx: &mut Cx<'_>, id: EntityId) {
        for member in self.entity(id).links.clone() {
            self.unlink(cx, id, member);
        }
        for source in self.entity(id).linked_from.clone() {
            self.unlink(cx, source, id);
        }
        for number in self.entity(id).buffs_where(|_| true) {
            self.drop_buff(cx, id, number, Ending::Removed);
        }
    }

    /// Frees an entity's place, and takes it out of all that refers to it.
    pub fn forget(&mut self, id: EntityId) {
        self.vacate(id);
        self.forget_stores_of(id);
        for other in EntityId::up_to(self.entities.len()) {
            for number in self.entity(other).buffs_where(|buff| buff.caster == Some(id)) {
                self.edit_buff(other, number, |buff| buff.caster = None);
            }
        }
    }

    pub fn next_number(&mut self) -> u64 {
        self.counter += 1;
        self.counter
    }

    /// Has both worlds go on from the higher of their numbers, so that neither gives out one that the other has.
    pub fn share_numbers(&mut self, other: &mut World) {
        self.number_after(other);
        other.number_after(self);
    }

    pub fn number_after(&mut self, other: &World) {
        self.counter = self.counter.max(other.counter);
    }

    pub fn unit_ref(&self, id: EntityId) -> UnitRef {
        let Entity { id, name, place, .. } = self.entity(id);
        UnitRef {
            id: id.clone(),
            name: name.clone(),
            side: place.map(|(side, _)| side),
            slot: place.map(|(_, slot)| slot),
        }
    }

    /// An empty world that goes on from this one's time and numbering.
    pub fn offshoot(&self) -> World {
        World {
            clock: Clock { now: self.clock.now, turn_length: self.clock.turn_length, ..Clock::default() },
            counter: self.counter,
            collection: self.collection.clone(),
            ..World::default()
        }
    }
}
