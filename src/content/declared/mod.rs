//! The kinds and keys that mods declare, and the types of their values.
//!
//! The engine's own records can be put in the same terms, so that a tool treats both alike.

mod declaring;
mod reading;
mod types;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

pub(crate) use declaring::{Declaring, KeyDeclaration, TYPE_WORDS};
pub(crate) use reading::{Reading, find_given};
use rustc_hash::FxHashMap;
pub(crate) use types::{Key, Keys, Numeric, Object, Type};

use super::{Card, Kind, Link, Record};
use crate::Id;
use crate::id::ScriptId;

/// The kind whose definitions declare kinds. They are kept as a host's are, since a host may have had this name first.
pub(crate) const KIND_OF_KINDS: &str = "kind";

/// All that the mods have declared.
#[derive(Clone, Default)]
pub(crate) struct Declarations {
    /// The keys that mods add to each kind, by its own name.
    pub kinds: BTreeMap<Id, Keys>,
    /// Indexed by [`ScriptId`]. Empty until the scripts have loaded.
    pub behaviors: Vec<BehaviorKeys>,
    pub former_ids: FormerIds,
}

/// What a script says of the data that it is given.
#[derive(Clone, Default)]
pub(crate) struct BehaviorKeys {
    /// Its `params`: the settings of an affect.
    pub params: Option<Keys>,
    /// Its `value_type`: the `Value` of a definition.
    pub value: Option<Key>,
    /// The ids among the defaults of that.
    pub links: Vec<Link>,
}

impl Declarations {
    /// The keys that mods add to a kind.
    pub fn added_to(&self, kind: &str) -> &[Key] {
        self.kinds.get(kind).map_or(&[], |keys| keys)
    }

    /// Every key of a kind: the card's, the engine's own, and then those that mods add.
    pub fn keys_of(&self, kind: &str) -> Keys {
        let own = engine_keys(Kind::named(kind).unwrap_or(Kind::Other));
        match self.added_to(kind) {
            [] => own,
            added => own.iter().chain(added).cloned().collect(),
        }
    }

    pub fn of_script(&self, script: ScriptId) -> Option<&BehaviorKeys> {
        self.behaviors.get(script.index())
    }
}

/// The keys that the engine gives a kind, those of the card first.
pub(crate) fn engine_keys(kind: Kind) -> Keys {
    static ALL: LazyLock<BTreeMap<Kind, Keys>> = LazyLock::new(|| {
        let keys = |kind: Kind| Card::fields().iter().chain(kind.fields()).map(Key::from).collect();
        Kind::KNOWN.into_iter().chain([Kind::Other]).map(|kind| (kind, keys(kind))).collect()
    });
    Arc::clone(&ALL[&kind])
}

/// The ids in each kind's `Aliases`, with the id that each stands for today.
#[derive(Clone, Default)]
pub(crate) struct FormerIds(FxHashMap<Id, FxHashMap<Id, Id>>);

impl FormerIds {
    pub fn insert(&mut self, kind: &str, former: Id, current: Id) {
        self.0.entry(kind.into()).or_default().insert(former, current);
    }

    pub fn current(&self, kind: &str, former: &str) -> Option<&Id> {
        self.0.get(kind)?.get(former)
    }

    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = (&Id, &Id)> {
        self.0.get(kind).into_iter().flatten()
    }
}
