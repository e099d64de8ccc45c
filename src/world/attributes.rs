//! Works out attribute values. They are always computed from the base, so removing a buff leaves no drift.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use smallvec::{SmallVec, smallvec};

use super::derivation::{self, Derivation, derived, reads_source};
use super::entity::Summary;
use super::{Entity, Pool, World, bounded};
use crate::Id;
use crate::content::{Bounds, Op, Registry, StatCode, StatDefault};
use crate::id::EntityId;
use crate::stat::{StatId, engine_stat};

#[derive(Clone, Default)]
pub(super) struct Attributes {
    /// Those that have a base come first, and then those that only buffs or bounds give a value.
    all: IndexMap<StatId, Attribute, FxBuildHasher>,
    with_base: usize,
    /// How many there are, apart from those that only their bounds give a value.
    set: usize,
}

#[derive(Clone)]
pub(super) struct Attribute {
    code: Id,
    base: f64,
    /// Whether its base is its stat's default, for want of one of its own.
    is_default: bool,
    value: f64,
    bounds: Bounds,
    pub flat: f64,
    percent: f64,
    replacement: Option<Replacement>,
}

/// The latest `=`.
#[derive(Clone, Copy)]
struct Replacement {
    /// That of its stack.
    order: u64,
    value: f64,
}

impl Attribute {
    pub fn total(&self) -> f64 {
        self.total_from(self.base)
    }

    fn total_from(&self, base: f64) -> f64 {
        let computed = bounded(base + self.flat) * bounded(1.0 + self.percent);
        let value = self.replacement.map_or(computed, |replacement| replacement.value);
        // Adding 0 turns -0 into 0.
        bounded(value.clamp(self.bounds.min, self.bounds.max)) + 0.0
    }
}

impl Attributes {
    /// An attribute, which is added if it is not there yet.
    pub fn entry(&mut self, content: &Registry, stat: &StatCode) -> &mut Attribute {
        self.all.entry(stat.id).or_insert_with(|| Attribute {
            code: stat.code.clone(),
            base: 0.0,
            is_default: false,
            value: 0.0,
            bounds: content.shortcuts.bounds(stat.id),
            flat: 0.0,
            percent: 0.0,
            replacement: None,
        })
    }

    fn clear_modifiers(&mut self) {
        if self.all.len() > self.with_base {
            self.all.truncate(self.with_base);
        }
        for attribute in self.all.values_mut() {
            attribute.flat = 0.0;
            attribute.percent = 0.0;
            attribute.replacement = None;
        }
    }

    /// Works out the bases that are formulas, from the other attributes as they now stand.
    fn derive_defaults(&mut self, content: &Registry) {
        for (stat, default) in &content.shortcuts.defaults {
            let StatDefault::Formula(formula) = default else { continue };
            if self.all.get(&stat.id).is_some_and(|attribute| attribute.is_default) {
                let base = formula.arithmetic(|name| self.all.get(&name.stat).map_or(0.0, Attribute::total));
                self.entry(content, stat).base = bounded(base.unwrap_or(0.0));
            }
        }
    }

    fn total_up(&mut self, content: &Registry) {
        self.set = self.all.len();
        for stat in &content.shortcuts.never_zero {
            self.entry(content, stat);
        }
        for attribute in self.all.values_mut() {
            attribute.value = attribute.total();
        }
    }
}

/// One modifier that goes into an attribute's value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contribution {
    /// The buff. A definition's own `Modifiers` appear as, for example, `skill:iron_skin`.
    pub buff: Id,
    /// What players see.
    pub name: Id,
    /// How it changes the value. What a derivation works out is added.
    pub op: Op,
    /// The amount of one stack.
    pub value: f64,
    /// The attribute that a derivation read.
    pub derived_from: Option<Id>,
    /// The entity that propagated it.
    pub source: Option<Id>,
    /// The mod that defines it.
    #[serde(rename = "mod")]
    pub mod_id: Id,
    /// The file that defines it.
    pub file: String,
}

impl Entity {
    pub fn count_attributes(&self) -> usize {
        self.attributes.all.len()
    }

    /// An attribute with buffs applied. One that is unset is 0, or the nearest that its bounds allow.
    #[inline]
    pub fn stat(&self, stat: StatId) -> f64 {
        self.attributes.all.get(&stat).map_or(0.0, |attribute| attribute.value)
    }

    /// The same, by a code in any of its spellings.
    #[inline]
    pub fn stat_named(&self, code: &str) -> f64 {
        match self.attributes.all.get(&StatId::exactly(code)) {
            Some(attribute) => attribute.value,
            None => engine_stat(code).map_or(0.0, |code| self.stat(StatId::exactly(code))),
        }
    }

    /// An attribute with buffs applied, which takes `base` as its base if it has none of its own.
    pub fn stat_or(&self, stat: StatId, base: f64) -> f64 {
        match self.attributes.all.get_full(&stat) {
            Some((position, _, attribute)) if position < self.attributes.with_base => attribute.value,
            Some((.., attribute)) => attribute.total_from(base),
            None => base,
        }
    }

    /// An attribute before buffs, if it has a base.
    pub fn base(&self, stat: StatId) -> Option<f64> {
        let (position, _, attribute) = self.attributes.all.get_full(&stat)?;
        (position < self.attributes.with_base).then_some(attribute.base)
    }

    /// Whether an attribute has a base, or a buff on it.
    pub fn has_stat(&self, stat: StatId) -> bool {
        self.attributes.all.get_index_of(&stat).is_some_and(|position| position < self.attributes.set)
    }

    /// The code and value of each attribute that it [has](Entity::has_stat).
    pub fn stats(&self) -> impl Iterator<Item = (&Id, f64)> {
        self.attributes.all.values().take(self.attributes.set).map(|attribute| (&attribute.code, attribute.value))
    }

    pub(super) fn bind_attributes(&mut self, content: &Registry) {
        let defined = self.definition(content).map_or(&[][..], |character| &character.resolved.attributes);
        self.attributes.all.clear();
        self.attributes.all.reserve(defined.len() + self.bases.len());
        for (stat, base) in defined.iter().chain(&self.bases) {
            self.attributes.entry(content, stat).base = *base;
        }
        for (stat, default) in &content.shortcuts.defaults {
            if !self.attributes.all.contains_key(&stat.id) {
                let attribute = self.attributes.entry(content, stat);
                attribute.is_default = true;
                attribute.base = if let StatDefault::Number(base) = default { *base } else { 0.0 };
            }
        }
        self.attributes.with_base = self.attributes.all.len();
    }

    /// Works out its attributes and its summary from its buffs.
    fn recompute(&mut self, content: &Registry) {
        let Entity { attributes, buffs, entity_type, .. } = self;
        attributes.clear_modifiers();
        let mut summary = Summary::default();
        let mut derivations = Vec::new();
        for instance in buffs.iter() {
            let Some(buff) = instance.definition(content) else { continue };
            summary.has_triggers |= buff.resolved.has_triggers;
            summary.has_barrier |= instance.barrier > 0.0;
            if instance.active_stacks() == 0 || !instance.acts_on(buff, entity_type) {
                continue;
            }
            summary.hooks |= buff.resolved.hooks;
            summary.prevents |= buff.resolved.prevents;
            let stacks = instance.stacks.len() as f64;
            for (index, (stat, op, amount)) in instance.modifiers(buff).enumerate() {
                let attribute = attributes.entry(content, buff.derived_attribute().unwrap_or(stat));
                match (buff.derived_attribute(), op) {
                    (Some(_), _) if reads_source(instance, buff) => {
                        attribute.flat += stacks * derived(op, amount, instance.read_on_source(index));
                    }
                    (Some(to), _) => derivations.push(Derivation { from: stat, to, op, amount, stacks }),
                    (None, Op::Add) => attribute.flat += stacks * amount,
                    (None, Op::Percent) => attribute.percent += stacks * amount,
                    (None, Op::Set) => {
                        let order = instance.stacks.last().map_or(0, |stack| stack.order);
                        if attribute.replacement.is_none_or(|latest| latest.order <= order) {
                            attribute.replacement = Some(Replacement { order, value: amount });
                        }
                    }
                }
            }
        }
        attributes.derive_defaults(content);
        if !derivations.is_empty() {
            derivation::apply_in_order(&derivations, attributes, content);
            attributes.derive_defaults(content);
        }
        attributes.total_up(content);
        for &pool in Pool::ALL {
            let size = self.stat(pool.stat()).max(0.0);
            summary.pool_sizes[pool as usize] = size;
            summary.pool_starts[pool as usize] = size.min(content.shortcuts.pool_starts[pool as usize]);
        }
        self.summary = summary;
        self.cap_pools();
        self.cap_amounts(content);
    }
}

impl World {
    pub fn set_base(&mut self, content: &Registry, id: EntityId, stat: &StatCode, value: f64) {
        let entity = self.entity_mut(id);
        match entity.bases.iter_mut().rfind(|(known, _)| known.id == stat.id) {
            Some((_, base)) => *base = value,
            None => entity.bases.push((stat.clone(), value)),
        }
        entity.attributes.clear_modifiers();
        let attribute = entity.attributes.entry(content, stat);
        attribute.base = value;
        attribute.is_default = false;
        entity.attributes.with_base = entity.attributes.all.len();
        self.refresh(content, id);
    }

    /// Brings an entity's values up to date, and those of everyone who derives from it.
    pub(super) fn refresh(&mut self, content: &Registry, id: EntityId) {
        let mut stale: SmallVec<[EntityId; 4]> = smallvec![id];
        while let Some(id) = stale.pop() {
            self.entity_mut(id).recompute(content);
            self.is_judged &= self.entity(id).is_standing();
            if !self.entity(id).links.is_empty() {
                stale.extend(self.update_readings(content, id));
            }
        }
    }

    /// Every modifier that goes into a value, one for each stack, oldest first.
    pub fn contributions(&self, content: &Registry, id: EntityId, wanted: StatId) -> Vec<Contribution> {
        let entity = self.entity(id);
        let mut found = Vec::new();
        for (instance, buff) in entity.buffs_in_force(content) {
            for (index, (stat, op, amount)) in instance.modifiers(buff).enumerate() {
                if buff.derived_attribute().unwrap_or(stat).id != wanted {
                    continue;
                }
                let file = &buff.meta.span.file;
                let mut contribution = Contribution {
                    buff: instance.buff.clone(),
                    name: instance.name(content),
                    op,
                    value: amount,
                    derived_from: None,
                    source: instance.source_entity().map(|source| self.entity(source).id.clone()),
                    mod_id: file.mod_id.clone(),
                    file: file.path.clone(),
                };
                if buff.derived_attribute().is_some() {
                    let is_remote = reads_source(instance, buff);
                    let read = if is_remote { instance.read_on_source(index) } else { entity.stat(stat.id) };
                    contribution.op = Op::Add;
                    contribution.value = derived(op, amount, read);
                    contribution.derived_from = Some(stat.code.clone());
                }
                found.extend(instance.stacks.iter().map(|stack| (stack.order, contribution.clone())));
            }
        }
        found.sort_by_key(|(order, _)| *order);
        found.into_iter().map(|(_, contribution)| contribution).collect()
    }
}
