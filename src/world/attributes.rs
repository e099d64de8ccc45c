//! Works out attribute values. They are always computed from the base, so removing a buff leaves no drift.

use serde::Serialize;
use smallvec::SmallVec;

use super::{Cx, Entity, Held, World, bounded};
use crate::content::{Buff, Op, Registry, stat_code};
use crate::{Diagnostic, Id};

#[derive(Clone)]
pub(super) struct Attribute {
    pub code: Id,
    pub base: f64,
    pub has_base: bool,
    pub value: f64,
    bounds: (f64, f64),
    flat: f64,
    percent: f64,
    /// The latest `=`: its stack's order and its value.
    set: Option<(u64, f64)>,
}

impl Attribute {
    pub fn slot<'a>(attributes: &'a mut Vec<Attribute>, content: &Registry, code: &Id) -> &'a mut Attribute {
        let position = attributes.iter().position(|attribute| attribute.code == *code).unwrap_or_else(|| {
            let declared = content
                .stats
                .get(code)
                .or_else(|| content.stats.items.iter().find(|stat| stat_code(stat.head.id()) == *code));
            let bounds = declared.map_or((None, None), |stat| (stat.min, stat.max));
            let bounds = (bounds.0.unwrap_or(f64::MIN), bounds.1.unwrap_or(f64::MAX));
            attributes.push(Attribute {
                code: code.clone(),
                base: 0.0,
                has_base: false,
                value: 0.0,
                bounds,
                flat: 0.0,
                percent: 0.0,
                set: None,
            });
            attributes.len() - 1
        });
        &mut attributes[position]
    }

    pub fn set_base(&mut self, base: f64) {
        (self.base, self.has_base) = (base, true);
    }

    pub fn value_or(&self, base: f64) -> f64 {
        if self.has_base { self.value } else { Attribute { base, ..self.clone() }.total() }
    }

    fn total(&self) -> f64 {
        let computed = bounded(self.base + self.flat) * bounded(1.0 + self.percent);
        bounded(self.set.map_or(computed, |(_, value)| value).clamp(self.bounds.0, self.bounds.1)) + 0.0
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

/// Each modifier of a buff as it stands on an entity: the attribute that it names, its op and its amount.
fn modifiers<'a>(held: &'a Held, buff: &'a Buff) -> impl Iterator<Item = (&'a Id, Op, f64)> {
    let defined = buff.modifiers.iter().map(|m| (&m.attribute.0, m.op, bounded(m.value.0 * held.strength)));
    defined.chain(held.scripted.iter().map(|scripted| (&scripted.0, scripted.1, held.strength)))
}

fn derived(op: Op, amount: f64, read: f64) -> f64 {
    bounded(if op == Op::Percent { read * amount } else { read + amount })
}

/// Whether a derivation reads what its source lent, rather than its holder.
fn reads_source(held: &Held, buff: &Buff) -> bool {
    buff.propagates_to_attribute.is_some() && held.source.is_some()
}

fn recompute(entity: &mut Entity, content: &Registry) {
    let Entity { attributes, buffs, entity_type, .. } = entity;
    attributes.iter_mut().for_each(|attribute| (attribute.flat, attribute.percent, attribute.set) = (0.0, 0.0, None));
    let mut pending = SmallVec::<[(&Id, &Id, Op, f64, f64); 2]>::new();
    for held in buffs.iter() {
        let Some(buff) = held.in_force(content, entity_type) else { continue };
        let stacks = held.stacks.len() as f64;
        for (index, (code, op, amount)) in modifiers(held, buff).enumerate() {
            let slot = Attribute::slot(attributes, content, buff.derived_attribute().unwrap_or(code));
            match (buff.derived_attribute(), op) {
                (Some(_), _) if reads_source(held, buff) => {
                    slot.flat += stacks * derived(op, amount, held.lent.get(index).copied().unwrap_or(0.0))
                }
                (Some(to), _) => pending.push((code, to, op, amount, stacks)),
                (None, Op::Add) => slot.flat += stacks * amount,
                (None, Op::Percent) => slot.percent += stacks * amount,
                (None, Op::Set) => {
                    let order = held.stacks.last().map_or(0, |stack| stack.order);
                    slot.set = slot.set.filter(|(latest, _)| *latest > order).or(Some((order, amount)));
                }
            }
        }
    }
    // A derivation is ready when no other still has to add to what it reads.
    while let Some(ready) = pending.iter().position(|(from, ..)| pending.iter().all(|(_, to, ..)| to != from)) {
        let (from, to, op, amount, stacks) = pending.remove(ready);
        let read = Attribute::slot(attributes, content, from).total();
        Attribute::slot(attributes, content, to).flat += stacks * derived(op, amount, read);
    }
    attributes.iter_mut().for_each(|attribute| attribute.value = attribute.total());
}

impl World {
    pub fn set_base(&mut self, content: &Registry, index: u32, code: &str, value: f64) {
        let (entity, code) = (self.entity_mut(index), stat_code(code));
        Attribute::slot(&mut entity.attributes, content, &code).set_base(value);
        match entity.bases.iter_mut().find(|(found, _)| *found == code) {
            Some(base) => base.1 = value,
            None => entity.bases.push((code, value)),
        }
        self.refresh(content, index);
    }

    /// Brings an entity's values up to date, and those of everyone who derives from it.
    pub(super) fn refresh(&mut self, content: &Registry, index: u32) {
        let mut stale = SmallVec::<[u32; 4]>::from_slice(&[index]);
        while let Some(index) = stale.pop() {
            recompute(self.entity_mut(index), content);
            let entity = self.entity(index);
            if entity.links.is_empty() {
                continue;
            }
            let lending = entity.buffs.iter().filter(|held| held.source.is_none());
            let loans: Vec<(u64, Vec<f64>)> =
                lending.filter_map(|held| Some((held.uid, self.loan(content, index, held)?))).collect();
            for (uid, loan) in loans {
                for (member, copy) in self.copies(index, uid) {
                    if let Some(copy) = self.entity_mut(member).held_mut(copy).filter(|copy| copy.lent != loan) {
                        copy.lent.clone_from(&loan);
                        stale.push(member);
                    }
                }
            }
        }
    }

    /// What the copies of a source's buff read from it.
    pub(super) fn loan(&self, content: &Registry, source: u32, held: &Held) -> Option<Vec<f64>> {
        let buff = held.definition(content).filter(|buff| buff.propagates_to_attribute.is_some())?;
        Some(buff.modifiers.iter().map(|modifier| self.entity(source).stat(&modifier.attribute)).collect())
    }

    /// Every modifier that goes into a value, one for each stack, oldest first.
    pub fn contributions(&self, content: &Registry, index: u32, code: &str) -> Vec<Contribution> {
        let (entity, code, mut found) = (self.entity(index), stat_code(code), Vec::new());
        for held in &entity.buffs {
            let Some(buff) = held.in_force(content, &entity.entity_type) else { continue };
            for (position, (named, op, amount)) in modifiers(held, buff).enumerate() {
                let read = if reads_source(held, buff) {
                    held.lent.get(position).copied().unwrap_or(0.0)
                } else {
                    entity.stat(named)
                };
                let (op, value, derived_from) = match buff.derived_attribute() {
                    Some(to) if *to == code => (Op::Add, derived(op, amount, read), Some(named.clone())),
                    None if *named == code => (op, amount, None),
                    _ => continue,
                };
                let (file, name) = (&buff.head.span.file, self.buff_name(content, held));
                let source = held.source.and_then(|source| source.entity).map(|source| self.entity(source).id.clone());
                let (buff, mod_id, file) = (held.buff.clone(), file.mod_id.clone(), file.path.clone());
                let contribution = Contribution { buff, name, op, value, derived_from, source, mod_id, file };
                found.extend(held.stacks.iter().map(|stack| (stack.order, contribution.clone())));
            }
        }
        found.sort_by_key(|(order, _)| *order);
        found.into_iter().map(|(_, contribution)| contribution).collect()
    }

    /// The error for the cycle of derivations that `held` would close on this entity if it were active.
    pub(super) fn cycle_closed_by(&self, content: &Registry, index: u32, held: &Held) -> Option<Diagnostic> {
        let buff = held.definition(content).filter(|buff| held.acts_on(buff, &self.entity(index).entity_type))?;
        let goal = (index, buff.derived_attribute()?);
        // Each node is an attribute of an entity, with the node that derives from it and the buff by which it does.
        let mut nodes: Vec<((u32, &Id), Option<usize>, &Id)> = Vec::new();
        nodes.extend(reads(index, held, buff).map(|node| (node, None, &held.buff)));
        let mut seen: rustc_hash::FxHashSet<(u32, &Id)> = nodes.iter().map(|node| node.0).collect();
        let mut next = 0;
        while let Some(&((at, code), ..)) = nodes.get(next).filter(|node| node.0 != goal) {
            let entity = self.entity(at);
            for other in entity.buffs.iter().filter(|other| other.uid != held.uid && !other.stacks.is_empty()) {
                let feeds = |buff: &&crate::content::Item<Buff>| {
                    other.acts_on(buff, &entity.entity_type) && buff.derived_attribute() == Some(code)
                };
                let sources =
                    other.definition(content).filter(feeds).into_iter().flat_map(|buff| reads(at, other, buff));
                nodes.extend(sources.filter(|node| seen.insert(*node)).map(|node| (node, Some(next), &other.buff)));
            }
            next += 1;
        }
        let shown = |(at, code): (u32, &Id)| format!("{}.{code}", self.entity(at).id);
        let path = std::iter::successors(nodes.get(next), |node| nodes.get(node.1?));
        let path: String = path.map(|(node, _, buff)| format!("{} -(`{buff}`)-> ", shown(*node))).collect();
        let message =
            format!("`{}` is refused, as it would close a cycle of derivations: {path}{}", held.buff, shown(goal));
        let error = Diagnostic::error(message)
            .with_code("cycle")
            .with_hint("let one of these buffs derive into another attribute");
        (next < nodes.len()).then(|| error.at(&buff.head.span))
    }

    /// A reload can turn buffs that are already applied into a cycle. One of each then goes dormant.
    pub(super) fn mute_cycles(&mut self, cx: &mut Cx<'_>, index: u32) {
        for position in (0..self.entity(index).buffs.len()).rev() {
            let held = &self.entity(index).buffs[position];
            if let Some(error) = self.cycle_closed_by(cx.content, index, held).filter(|_| !held.stacks.is_empty()) {
                cx.log.report(error);
                self.entity_mut(index).buffs[position].definition = None;
            }
        }
    }
}

/// The attributes that a derivation on `holder` reads.
fn reads<'a>(holder: u32, held: &Held, buff: &'a Buff) -> impl Iterator<Item = (u32, &'a Id)> + use<'a> {
    let from = if reads_source(held, buff) { held.source.and_then(|source| source.entity) } else { Some(holder) };
    buff.modifiers.iter().filter_map(move |modifier| Some((from?, &modifier.attribute.0)))
}
