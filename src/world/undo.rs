//! The doors through which a world is written, and taking back what went through them.

use std::sync::Arc;

use super::entity::Vitals;
use super::{BuffChange, BuffInstance, BuffNumber, Clock, Collection, Entity, Signal, Store, StoreKey, World};
use crate::Id;
use crate::content::Data;
use crate::id::EntityId;
use crate::journal::Mark;

/// How to take back one change.
pub(super) enum Undo {
    Entity(EntityId, Box<Entity>),
    Vitals(EntityId, Vitals),
    /// The last of its links was added.
    Link(EntityId),
    /// A place was added at the end.
    Appended,
    /// The entity, or the vacancy, that a place held before it changed hands.
    Occupant(EntityId, Box<Entity>),
    Clock(Clock),
    Collection(Arc<Collection>),
    Store(Store, StoreKey, Data),
    Flags(Data),
    Story(Option<Arc<Data>>),
    /// The name of an instance, if it was off.
    Off(StoreKey, Option<Id>),
    SignalQueued,
    SignalTaken(Signal),
}

/// A savepoint of one world.
#[must_use]
#[derive(Clone, Copy)]
pub(crate) struct WorldMark {
    mark: Mark,
    counter: u64,
}

/// Savepoints.
impl World {
    #[inline]
    pub fn savepoint(&mut self) -> WorldMark {
        WorldMark { mark: self.journal.open(), counter: self.counter }
    }

    #[inline]
    pub fn commit(&mut self, savepoint: WorldMark) {
        self.journal.commit(savepoint.mark);
    }

    #[inline]
    pub fn has_changed_since(&self, savepoint: WorldMark) -> bool {
        self.journal.has_grown(savepoint.mark)
    }

    #[cold]
    pub fn roll_back(&mut self, savepoint: WorldMark) {
        self.counter = savepoint.counter;
        for (stamp, undo) in self.journal.roll_back(savepoint.mark) {
            match undo {
                Undo::Entity(id, entity) => {
                    self.put(id, *entity);
                    self.entities[id.index()].stamp = stamp;
                }
                Undo::Vitals(id, vitals) => self.entities[id.index()].vitals = vitals,
                Undo::Link(id) => {
                    self.entities[id.index()].links.pop();
                }
                Undo::Appended => self.pop_place(),
                Undo::Occupant(id, entity) => {
                    self.put(id, *entity);
                }
                Undo::Clock(clock) => self.clock = clock,
                Undo::Collection(collection) => self.collection = collection,
                Undo::Store(store, key, data) => self.stores.restore(store, key, data, stamp),
                Undo::Flags(data) => self.stores.restore_flags(data, stamp),
                Undo::Story(story) => self.stores.story = story,
                Undo::Off(key, name) => {
                    self.stores.restore_off(key, name);
                }
                Undo::SignalQueued => {
                    self.signals.pop_back();
                }
                Undo::SignalTaken(signal) => self.signals.push_front(signal),
            }
        }
    }

    /// A copy for [`World::rewind_to`]. A savepoint cannot serve there, as this must outlast a save.
    pub fn snapshot(&mut self) -> World {
        for entity in &mut self.entities {
            entity.is_written = false;
        }
        self.clone()
    }

    /// Goes back to a snapshot, but for the numbering, `self.memory` and what is switched off.
    pub fn rewind_to(&mut self, snapshot: &World) {
        while self.entities.len() > snapshot.entities.len() {
            self.pop_place();
        }
        for (id, original) in EntityId::up_to(self.entities.len()).zip(&snapshot.entities) {
            if original.is_written || self.entity(id).is_written {
                self.put(id, original.clone());
            }
        }
        self.clock = snapshot.clock;
        self.is_judged = false;
        self.signals.clone_from(&snapshot.signals);
        self.stores.rewind_to(&snapshot.stores);
    }

    /// Goes back to a snapshot altogether.
    pub fn reset_to(&mut self, snapshot: &World) {
        self.rewind_to(snapshot);
        self.stores.reset_to(&snapshot.stores);
        self.counter = snapshot.counter;
    }
}

/// The doors. Those of the stores are in [`super::stores`].
impl World {
    #[inline]
    pub(super) fn entity_mut(&mut self, id: EntityId) -> &mut Entity {
        if self.journal.lacks(&self.entity(id).stamp) {
            self.record_entity(id);
        }
        let entity = &mut self.entities[id.index()];
        entity.is_written = true;
        entity
    }

    #[inline(never)]
    fn record_entity(&mut self, id: EntityId) {
        let entity = &mut self.entities[id.index()];
        let old = Box::new(entity.clone());
        self.journal.record_whole(&mut entity.stamp, Undo::Entity(id, old));
    }

    /// Writes one of an entity's buffs, if it still has it.
    #[inline]
    pub(super) fn edit_buff(&mut self, id: EntityId, number: BuffNumber, edit: impl FnOnce(&mut BuffInstance)) {
        if let Some(position) = self.entity(id).position_of(number) {
            edit(&mut self.entity_mut(id).buffs[position]);
        }
    }

    /// A door of its own, as most hooks that change an entity change only this.
    #[inline]
    pub(super) fn vitals_mut(&mut self, id: EntityId) -> &mut Vitals {
        let entity = &mut self.entities[id.index()];
        if self.journal.lacks(&entity.stamp) {
            self.journal.record(|| Undo::Vitals(id, entity.vitals));
        }
        entity.is_written = true;
        &mut entity.vitals
    }

    /// A door of its own, so that linking many members to one source does not copy its list each time.
    pub(super) fn push_link(&mut self, from: EntityId, to: EntityId) {
        self.journal.record(|| Undo::Link(from));
        let entity = &mut self.entities[from.index()];
        entity.is_written = true;
        entity.links.push(to);
    }

    #[inline]
    pub(super) fn clock_mut(&mut self) -> &mut Clock {
        self.journal.record(|| Undo::Clock(self.clock));
        &mut self.clock
    }

    pub(super) fn collection_mut(&mut self) -> &mut Collection {
        self.journal.record(|| Undo::Collection(self.collection.clone()));
        Arc::make_mut(&mut self.collection)
    }

    /// Gives an entity the first vacant place.
    pub(super) fn insert(&mut self, entity: Entity) -> EntityId {
        let id = self.vacant.first().copied().unwrap_or(EntityId(self.entities.len() as u32));
        if id.index() == self.entities.len() {
            self.journal.record(|| Undo::Appended);
            self.entities.push(entity);
            self.index(id);
        } else {
            self.hand_over(id, entity);
        }
        id
    }

    pub(super) fn vacate(&mut self, id: EntityId) {
        self.hand_over(id, Entity::default());
    }

    fn hand_over(&mut self, id: EntityId, entity: Entity) {
        let old = self.put(id, entity);
        self.journal.record(|| Undo::Occupant(id, Box::new(old)));
    }

    pub(super) fn queue_signal(&mut self, signal: Signal) {
        self.journal.record(|| Undo::SignalQueued);
        self.signals.push_back(signal);
    }

    #[inline]
    pub fn has_signals(&self) -> bool {
        !self.signals.is_empty()
    }

    pub fn next_signal(&mut self) -> Option<Signal> {
        let signal = self.signals.pop_front()?;
        self.journal.record(|| Undo::SignalTaken(signal.clone()));
        Some(signal)
    }

    /// For a snapshot, in which no hook runs: keeps only the `on_apply` of the buffs that are still there.
    pub fn drop_stale_signals(&mut self) {
        for _ in 0..self.signals.len() {
            if let Some(signal) = self.next_signal()
                && signal.change == BuffChange::Activated
                && self.entity(signal.entity).buff(signal.number).is_some()
            {
                self.queue_signal(signal);
            }
        }
    }

    /// Empties the queue without acting on it.
    pub fn drop_signals(&mut self) {
        while self.next_signal().is_some() {}
    }
}

/// Keeping the indexes in step with the places.
impl World {
    /// [`World::index`] must follow for every place.
    pub(super) fn clear_indexes(&mut self) {
        self.by_id.clear();
        self.vacant.clear();
        self.timers.clear();
        self.is_judged = false;
    }

    fn put(&mut self, id: EntityId, entity: Entity) -> Entity {
        self.unindex(id);
        let old = std::mem::replace(&mut self.entities[id.index()], entity);
        self.index(id);
        old
    }

    fn pop_place(&mut self) {
        if let Some(last) = EntityId::up_to(self.entities.len()).next_back() {
            self.unindex(last);
            self.entities.pop();
        }
    }

    /// In a battle two units may share an id, which then finds the first.
    pub(super) fn index(&mut self, id: EntityId) {
        let entity = &self.entities[id.index()];
        if entity.is_vacant() {
            self.vacant.insert(id);
        } else {
            self.by_id.entry(entity.id.clone()).or_insert(id);
        }
        if let Some(time) = entity.next_due_time() {
            self.timers.insert((time, id));
        }
    }

    fn unindex(&mut self, id: EntityId) {
        let entity = &self.entities[id.index()];
        self.vacant.remove(&id);
        if self.by_id.get(&entity.id) == Some(&id) {
            self.by_id.remove(&entity.id);
        }
        if let Some(time) = entity.next_due_time() {
            self.timers.remove(&(time, id));
        }
    }
}
