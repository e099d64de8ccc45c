//! What scripts keep between hooks. It lives here as plain data, and never in a Lua state.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::undo::Undo;
use super::{BuffNumber, Renumbering, World};
use crate::Id;
use crate::content::{Data, Registry};
use crate::id::EntityId;
use crate::journal::Stamp;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Store {
    State,
    Memory,
    Saved,
}

impl Store {
    pub const ALL: [Store; 3] = [Store::State, Store::Memory, Store::Saved];

    pub fn name(self) -> &'static str {
        ["self.state", "self.memory", "self.saved"][self as usize]
    }
}

/// One running instance of a behaviour.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct StoreKey {
    /// `None` for a card in the player's collection, for the rules and for a function.
    pub entity: Option<EntityId>,
    #[serde(rename = "keeper")]
    pub owner: StoreOwner,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StoreOwner {
    /// The id, and which copy on the unit.
    Skill(Id, u32),
    Buff(BuffNumber),
    /// The id, and which of its affects.
    Ability(Id, u32),
    /// Its position among the unit's policies: its own, the ruleset's, the built-in one.
    Policy(u32),
    /// The script of the ruleset with this id.
    Rules(Id),
    /// An expression function. It keeps nothing, but can be switched off.
    Function(Id),
}

impl StoreKey {
    pub fn buff(entity: EntityId, number: BuffNumber) -> StoreKey {
        StoreKey { entity: Some(entity), owner: StoreOwner::Buff(number) }
    }

    pub fn rules(ruleset: Id) -> StoreKey {
        StoreKey { entity: None, owner: StoreOwner::Rules(ruleset) }
    }

    pub(super) fn function(name: Id) -> StoreKey {
        StoreKey { entity: None, owner: StoreOwner::Function(name) }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
struct Kept {
    data: Data,
    #[serde(skip)]
    stamp: Stamp,
}

/// A value for each instance. In a save it is a list of pairs, as JSON's keys are only texts.
#[derive(Clone, Deserialize)]
#[serde(from = "Vec<(StoreKey, T)>")]
struct ByInstance<T>(BTreeMap<StoreKey, T>);

impl<T> Default for ByInstance<T> {
    fn default() -> Self {
        ByInstance(BTreeMap::new())
    }
}

impl<T> From<Vec<(StoreKey, T)>> for ByInstance<T> {
    fn from(pairs: Vec<(StoreKey, T)>) -> Self {
        ByInstance(pairs.into_iter().collect())
    }
}

impl<T: Serialize> Serialize for ByInstance<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&self.0)
    }
}

impl<T: Clone> ByInstance<T> {
    fn of(&self, entity: Option<EntityId>) -> impl Iterator<Item = (&StoreKey, &T)> {
        let first = StoreKey { entity, owner: StoreOwner::Skill(Id::default(), 0) };
        self.0.range(first..).take_while(move |(key, _)| key.entity == entity)
    }

    #[inline]
    fn rewind_to(&mut self, snapshot: &Self) {
        if !self.0.is_empty() || !snapshot.0.is_empty() {
            self.0 = snapshot.0.clone();
        }
    }

    fn renumber(&mut self, new: &Renumbering) {
        let renumbered = |(mut key, value): (StoreKey, T)| {
            key.entity.as_mut().is_none_or(|holder| new.update(holder)).then_some((key, value))
        };
        self.0 = std::mem::take(&mut self.0).into_iter().filter_map(renumbered).collect();
    }

    fn follow_renames(&mut self, content: &Registry) {
        let renamed = |(mut key, value): (StoreKey, T)| {
            match &mut key.owner {
                StoreOwner::Skill(id, _) => *id = content.skills.current_id(id),
                StoreOwner::Ability(id, _) => *id = content.abilities.current_id(id),
                StoreOwner::Rules(id) => *id = content.rulesets.current_id(id),
                StoreOwner::Buff(_) | StoreOwner::Policy(_) | StoreOwner::Function(_) => {}
            }
            (key, value)
        };
        self.0 = std::mem::take(&mut self.0).into_iter().map(renamed).collect();
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Stores {
    state: ByInstance<Kept>,
    memory: ByInstance<Kept>,
    saved: ByInstance<Kept>,
    /// One for all scripts: the attempt's flags in a battle, the story's outside one.
    flags: Kept,
    /// In a battle: the story's flags as they were when it began, with what this attempt has written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub story: Option<Arc<Data>>,
    /// Instances that failed, each with the id of its definition. They stay off until the battle ends or the mods change.
    off: ByInstance<Id>,
}

impl Stores {
    fn shelf(&self, store: Store) -> &ByInstance<Kept> {
        [&self.state, &self.memory, &self.saved][store as usize]
    }

    fn shelf_mut(&mut self, store: Store) -> &mut ByInstance<Kept> {
        match store {
            Store::State => &mut self.state,
            Store::Memory => &mut self.memory,
            Store::Saved => &mut self.saved,
        }
    }

    pub fn restore(&mut self, store: Store, key: StoreKey, data: Data, stamp: Stamp) {
        let shelf = &mut self.shelf_mut(store).0;
        if data.is_empty() {
            shelf.remove(&key);
        } else {
            shelf.insert(key, Kept { data, stamp });
        }
    }

    pub fn restore_flags(&mut self, data: Data, stamp: Stamp) {
        self.flags = Kept { data, stamp };
    }

    /// Gives what stood for the instance until now.
    pub fn restore_off(&mut self, key: StoreKey, name: Option<Id>) -> Option<Id> {
        match name {
            Some(name) => self.off.0.insert(key, name),
            None => self.off.0.remove(&key),
        }
    }

    /// What a retry takes back.
    pub fn rewind_to(&mut self, snapshot: &Stores) {
        self.state.rewind_to(&snapshot.state);
        self.saved.rewind_to(&snapshot.saved);
        self.flags = snapshot.flags.clone();
        if self.story.as_ref().map(Arc::as_ptr) != snapshot.story.as_ref().map(Arc::as_ptr) {
            self.story.clone_from(&snapshot.story);
        }
    }

    /// What a retry leaves.
    pub fn reset_to(&mut self, snapshot: &Stores) {
        self.memory.rewind_to(&snapshot.memory);
        self.off.rewind_to(&snapshot.off);
    }

    pub fn renumber(&mut self, new: &Renumbering) {
        let renumbered = |data: &Data| data.map_entities(&|entity| new.of(entity));
        for store in Store::ALL {
            let shelf = self.shelf_mut(store);
            shelf.renumber(new);
            for kept in shelf.0.values_mut() {
                kept.data = renumbered(&kept.data);
            }
        }
        self.off.renumber(new);
        self.flags.data = renumbered(&self.flags.data);
        self.story = self.story.as_deref().map(|story| Arc::new(renumbered(story)));
    }

    pub fn follow_renames(&mut self, content: &Registry) {
        for store in Store::ALL {
            self.shelf_mut(store).follow_renames(content);
        }
        self.off.follow_renames(content);
    }
}

impl World {
    #[inline]
    pub fn stored(&self, store: Store, key: &StoreKey) -> &Data {
        self.stores.shelf(store).0.get(key).map_or(&Data::Nil, |kept| &kept.data)
    }

    /// What the instances of one entity keep, or those of the collection.
    pub fn stored_by(&self, store: Store, entity: Option<EntityId>) -> impl Iterator<Item = (&StoreKey, &Data)> {
        self.stores.shelf(store).of(entity).map(|(key, kept)| (key, &kept.data))
    }

    pub fn store(&mut self, store: Store, key: &StoreKey, data: Data) {
        let shelf = &mut self.stores.shelf_mut(store).0;
        let is_empty = data.is_empty();
        let kept = match shelf.get_mut(key) {
            Some(kept) => kept,
            None if is_empty => return,
            None => shelf.entry(key.clone()).or_default(),
        };
        let old = std::mem::replace(&mut kept.data, data);
        if self.journal.lacks(&kept.stamp) {
            self.journal.record_whole(&mut kept.stamp, Undo::Store(store, key.clone(), old));
        }
        if is_empty {
            shelf.remove(key);
        }
    }

    #[inline]
    pub fn flags(&self) -> &Data {
        &self.stores.flags.data
    }

    pub fn replace_flags(&mut self, flags: Data) {
        let kept = &mut self.stores.flags;
        let old = std::mem::replace(&mut kept.data, flags);
        if self.journal.lacks(&kept.stamp) {
            self.journal.record_whole(&mut kept.stamp, Undo::Flags(old));
        }
    }

    /// In a battle's world, its copy of the story's flags.
    pub fn story(&self) -> &Data {
        self.stores.story.as_deref().unwrap_or(&Data::Nil)
    }

    pub fn replace_story(&mut self, story: Data) {
        let old = std::mem::replace(&mut self.stores.story, (!story.is_empty()).then(|| Arc::new(story)));
        self.journal.record(|| Undo::Story(old));
    }

    /// Nil clears it.
    pub fn set_flag(&mut self, name: &str, value: Data) {
        let kept = &mut self.stores.flags;
        if self.journal.lacks(&kept.stamp) {
            self.journal.record_whole(&mut kept.stamp, Undo::Flags(kept.data.clone()));
        }
        kept.data.set(name, value);
    }

    /// The key is made only if anything is off.
    #[inline]
    pub fn is_off(&self, key: impl FnOnce() -> StoreKey) -> bool {
        let off = &self.stores.off.0;
        !off.is_empty() && off.contains_key(&key())
    }

    /// Each instance that is off, with the id of its definition.
    pub fn switched_off(&self) -> impl Iterator<Item = (&StoreKey, &Id)> {
        self.stores.off.0.iter()
    }

    pub fn switch_off(&mut self, key: StoreKey, name: Id) {
        self.set_off(key, Some(name));
    }

    /// For [`World::switch_off_again`], after a rollback.
    pub fn list_switched_off(&self) -> Vec<(StoreKey, Id)> {
        self.switched_off().map(|(key, name)| (key.clone(), name.clone())).collect()
    }

    /// Switches off those of these instances that still exist.
    pub fn switch_off_again(&mut self, instances: Vec<(StoreKey, Id)>) {
        for (key, name) in instances {
            if self.has_instance(&key) && !self.is_off(|| key.clone()) {
                self.switch_off(key, name);
            }
        }
    }

    fn has_instance(&self, key: &StoreKey) -> bool {
        let Some(holder) = key.entity else { return true };
        self.try_entity(holder).is_some_and(|entity| match key.owner {
            StoreOwner::Buff(number) => entity.buff(number).is_some(),
            _ => true,
        })
    }

    /// Gives every instance that failed another try.
    pub fn switch_all_on(&mut self) {
        for key in self.switched_off().map(|(key, _)| key.clone()).collect::<Vec<_>>() {
            self.set_off(key, None);
        }
    }

    fn set_off(&mut self, key: StoreKey, name: Option<Id>) {
        let old = self.stores.restore_off(key.clone(), name);
        self.journal.record(|| Undo::Off(key, old));
    }

    fn forget_instance(&mut self, key: &StoreKey) {
        for store in Store::ALL {
            self.store(store, key, Data::Nil);
        }
        if self.stores.off.0.contains_key(key) {
            self.set_off(key.clone(), None);
        }
    }

    pub fn forget_buff(&mut self, entity: EntityId, number: BuffNumber) {
        self.forget_instance(&StoreKey::buff(entity, number));
    }

    /// Forgets what every copy of a skill kept, on an entity or in the collection.
    pub fn forget_skill(&mut self, entity: Option<EntityId>, skill: &Id) {
        self.forget_instances(entity, |owner| matches!(owner, StoreOwner::Skill(id, _) if id == skill));
    }

    fn forget_instances(&mut self, entity: Option<EntityId>, is_unwanted: impl Fn(&StoreOwner) -> bool) {
        let keeping = Store::ALL.into_iter().flat_map(|store| self.stored_by(store, entity)).map(|(key, _)| key);
        let off = self.stores.off.of(entity).map(|(key, _)| key);
        for key in keeping.chain(off).filter(|key| is_unwanted(&key.owner)).cloned().collect::<Vec<_>>() {
            self.forget_instance(&key);
        }
    }

    /// Forgets what an entity's instances kept, and takes the entity out of what the others keep.
    pub(super) fn forget_stores_of(&mut self, gone: EntityId) {
        self.forget_instances(Some(gone), |_| true);
        let without = |data: &Data| {
            let changed = data.map_entities(&|entity| (entity != gone).then_some(entity));
            (changed != *data).then_some(changed)
        };
        for store in Store::ALL {
            let shelf = &self.stores.shelf(store).0;
            let changed: Vec<_> =
                shelf.iter().filter_map(|(key, kept)| Some((key.clone(), without(&kept.data)?))).collect();
            for (key, data) in changed {
                self.store(store, &key, data);
            }
        }
        if let Some(flags) = without(self.flags()) {
            self.replace_flags(flags);
        }
    }
}
