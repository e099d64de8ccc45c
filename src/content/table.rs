//! The definitions of one kind, and the typed ids that the rules know them by.

use std::marker::PhantomData;
use std::ops::{Deref, Index};

use rustc_hash::FxHashMap;

use super::{Ability, Buff, Character, Content, DeclaredHook, Entry, Kind, Meta, Resource, Ruleset, Skill};
use crate::{Diagnostic, Id, Result};

/// A definition's place in its table. It is good for one registry, so saves and events hold the text instead.
pub(crate) struct Key<T>(u32, PhantomData<fn() -> T>);

pub(crate) type SkillId = Key<Skill>;
pub(crate) type AbilityId = Key<Ability>;
pub(crate) type BuffId = Key<Buff>;
pub(crate) type CharacterId = Key<Character>;
pub(crate) type RulesetId = Key<Ruleset>;
pub(crate) type ResourceId = Key<Resource>;
pub(crate) type HookId = Key<DeclaredHook>;

impl<T> Key<T> {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

impl<T> PartialEq for Key<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Key<T> {}

impl<T> std::hash::Hash for Key<T> {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

/// The first of its table.
impl<T> Default for Key<T> {
    fn default() -> Self {
        Key(0, PhantomData)
    }
}

/// One definition.
#[derive(Clone)]
pub(crate) struct Item<T: Content> {
    pub key: Key<T>,
    pub meta: Meta,
    pub body: T,
    pub resolved: T::Resolved,
}

impl<T: Content> Item<T> {
    /// Its table gives it its key.
    pub fn new(meta: Meta, body: T) -> Item<T> {
        Item { key: Key::default(), meta, body, resolved: T::Resolved::default() }
    }
}

impl<T: Content> Deref for Item<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.body
    }
}

/// The definitions of one kind, in the order in which they were first defined.
#[derive(Clone)]
pub(crate) struct Table<T: Content> {
    pub items: Vec<Item<T>>,
    keys: FxHashMap<Id, Key<T>>,
    aliases: FxHashMap<Id, Key<T>>,
}

impl<T: Content> Default for Table<T> {
    fn default() -> Self {
        Table { items: Vec::new(), keys: FxHashMap::default(), aliases: FxHashMap::default() }
    }
}

impl<T: Content> Index<Key<T>> for Table<T> {
    type Output = Item<T>;

    #[inline]
    fn index(&self, key: Key<T>) -> &Item<T> {
        &self.items[key.0 as usize]
    }
}

impl<T: Content> Table<T> {
    pub fn push(&mut self, item: Item<T>) {
        let key = Key(self.items.len() as u32, PhantomData);
        self.aliases.extend(item.meta.card.aliases.iter().map(|alias| (alias.clone(), key)));
        self.keys.insert(item.meta.id().clone(), key);
        self.items.push(Item { key, ..item });
    }

    /// Puts another definition of the same id in the place of one, and gives that one.
    pub fn replace(&mut self, key: Key<T>, item: Item<T>) -> Item<T> {
        std::mem::replace(&mut self.items[key.0 as usize], Item { key, ..item })
    }

    /// Finds a definition by its id, or else by an id that it once had.
    #[inline]
    pub fn find(&self, id: &str) -> Option<Key<T>> {
        self.keys.get(id).or_else(|| self.aliases.get(id)).copied()
    }

    #[inline]
    pub fn get(&self, id: &str) -> Option<&Item<T>> {
        self.find(id).map(|key| &self[key])
    }

    pub fn require(&self, id: &str) -> Result<&Item<T>> {
        self.get(id).ok_or_else(|| self.unknown(id))
    }

    #[cold]
    pub fn unknown(&self, id: &str) -> Diagnostic {
        unknown_item(T::KIND.name(), id, self)
    }

    /// Today's id for one that a save or a script may hold.
    pub fn current_id(&self, id: &str) -> Id {
        self.get(id).map_or_else(|| id.into(), |item| item.meta.id().clone())
    }
}

/// A table of any kind.
pub(crate) trait Entries {
    fn entry(&self, id: &str) -> Option<&dyn Entry>;

    /// The definitions that modders can name, which leaves out the buffs and resources that the engine makes for itself.
    fn entries(&self) -> Box<dyn Iterator<Item = &dyn Entry> + '_>;
}

impl<T: Content> Entries for Table<T> {
    fn entry(&self, id: &str) -> Option<&dyn Entry> {
        self.get(id).map(|item| item as &dyn Entry)
    }

    fn entries(&self) -> Box<dyn Iterator<Item = &dyn Entry> + '_> {
        let named = self.items.iter().filter(|item| T::KIND == Kind::Ability || item.meta.part_of.is_none());
        Box::new(named.map(|item| item as &dyn Entry))
    }
}

pub(crate) fn unknown_item(kind: &str, id: &str, table: &dyn Entries) -> Diagnostic {
    Diagnostic::unknown(kind, id, table.entries().map(|entry| entry.meta().id().as_str()))
        .or_hint(format!("no loaded mod defines it; `skillforge list {kind}` shows those that are defined"))
}
