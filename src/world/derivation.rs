//! Attributes that derive from others: their order, what copies read on their source, and cycles.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::Attributes;
use super::{BuffInstance, BuffNumber, Cx, World, bounded};
use crate::Diagnostic;
use crate::content::{Buff, Op, Registry, StatCode};
use crate::id::EntityId;
use crate::stat::StatId;

/// One modifier that reads an attribute of its holder, and adds to another.
pub(super) struct Derivation<'a> {
    pub from: &'a StatCode,
    pub to: &'a StatCode,
    pub op: Op,
    pub amount: f64,
    pub stacks: f64,
}

pub(super) fn derived(op: Op, amount: f64, read: f64) -> f64 {
    bounded(if op == Op::Percent { read * amount } else { read + amount })
}

/// Whether a derivation reads its source, rather than its holder.
pub(super) fn reads_source(instance: &BuffInstance, buff: &Buff) -> bool {
    buff.propagates_to_attribute.is_some() && instance.source.is_some()
}

/// Applies each once nothing is left to add to what it reads. Of those that are ready, the oldest goes first.
pub(super) fn apply_in_order(derivations: &[Derivation<'_>], attributes: &mut Attributes, content: &Registry) {
    #[derive(Default)]
    struct Pending {
        writers: usize,
        readers: Vec<usize>,
    }
    let mut pending = FxHashMap::<StatId, Pending>::default();
    for derivation in derivations {
        pending.entry(derivation.to.id).or_default().writers += 1;
    }
    let mut ready = BinaryHeap::new();
    for (index, derivation) in derivations.iter().enumerate() {
        match pending.get_mut(&derivation.from.id) {
            Some(read) => read.readers.push(index),
            None => ready.push(Reverse(index)),
        }
    }
    while let Some(Reverse(index)) = ready.pop() {
        let Derivation { from, to, op, amount, stacks } = derivations[index];
        let read = attributes.entry(content, from).total();
        attributes.entry(content, to).flat += stacks * derived(op, amount, read);
        let written = pending.entry(to.id).or_default();
        written.writers -= 1;
        if written.writers == 0 {
            ready.extend(written.readers.drain(..).map(Reverse));
        }
    }
}

/// An attribute that a search for a cycle has reached.
struct Reached<'a> {
    entity: EntityId,
    stat: &'a StatCode,
    /// The buff that reads it.
    reader: &'a BuffInstance,
    /// The position of the attribute that this buff derives.
    feeds: Option<usize>,
}

/// The attributes that a derivation on `holder` reads.
fn inputs<'a>(
    holder: EntityId,
    reader: &'a BuffInstance,
    buff: &'a Buff,
    feeds: Option<usize>,
) -> impl Iterator<Item = Reached<'a>> {
    let from = if reads_source(reader, buff) { reader.source_entity() } else { Some(holder) };
    buff.modifiers
        .iter()
        .filter_map(move |modifier| Some(Reached { entity: from?, stat: &modifier.attribute, reader, feeds }))
}

impl World {
    /// What the copies of a source's buff read on it: a value for each modifier.
    pub(super) fn readings(&self, content: &Registry, source: EntityId, instance: &BuffInstance) -> Option<Vec<f64>> {
        let buff = instance.definition(content).filter(|buff| buff.propagates_to_attribute.is_some())?;
        Some(buff.modifiers.iter().map(|modifier| self.entity(source).stat(modifier.attribute.id)).collect())
    }

    /// Hands a source's values to the copies that read them. Gives the members for which that changed anything.
    pub(super) fn update_readings(&mut self, content: &Registry, source: EntityId) -> Vec<EntityId> {
        let own = self.entity(source).buffs.iter().filter(|instance| instance.source.is_none());
        let current: Vec<(BuffNumber, Vec<f64>)> =
            own.filter_map(|instance| Some((instance.number, self.readings(content, source, instance)?))).collect();
        let mut changed = Vec::new();
        for (number, readings) in current {
            for (member, copy) in self.copies(source, number) {
                if self.entity(member).buff(copy).is_some_and(|copy| copy.readings != readings) {
                    self.edit_buff(member, copy, |copy| copy.readings.clone_from(&readings));
                    self.tell_fight_of_copy(member, copy);
                    changed.push(member);
                }
            }
        }
        changed
    }

    /// Refuses a buff that would close a cycle of derivations on this entity if it were active.
    pub(super) fn check_for_cycle(
        &self,
        content: &Registry,
        id: EntityId,
        instance: &BuffInstance,
    ) -> crate::Result<()> {
        let acting = instance.definition(content).filter(|buff| instance.acts_on(buff, &self.entity(id).entity_type));
        let Some((buff, goal)) = acting.and_then(|buff| Some((buff, buff.derived_attribute()?))) else { return Ok(()) };
        let mut reached: Vec<Reached<'_>> = inputs(id, instance, buff, None).collect();
        let mut seen: FxHashSet<_> = reached.iter().map(|node| (node.entity, node.stat.id)).collect();
        let mut writers = FxHashMap::default();
        let mut next = 0;
        while let Some(&Reached { entity, stat, .. }) = reached.get(next) {
            if entity == id && stat.id == goal.id {
                return Err(self.cycle_error(instance, &reached, next).at(&buff.meta.span));
            }
            let on_entity = writers.entry(entity).or_insert_with(|| self.writers(content, entity, instance.number));
            for &(other, definition) in on_entity.get(&stat.id).into_iter().flatten() {
                let further = inputs(entity, other, definition, Some(next));
                reached.extend(further.filter(|node| seen.insert((node.entity, node.stat.id))));
            }
            next += 1;
        }
        Ok(())
    }

    /// An entity's active derivations but one, by the attribute that they add to.
    fn writers<'a>(
        &'a self,
        content: &'a Registry,
        id: EntityId,
        except: BuffNumber,
    ) -> FxHashMap<StatId, Vec<(&'a BuffInstance, &'a Buff)>> {
        let entity = self.entity(id);
        let mut writers = FxHashMap::<StatId, Vec<_>>::default();
        for instance in entity.buffs.iter().filter(|other| other.number != except && !other.stacks.is_empty()) {
            let acting = instance.definition(content).filter(|buff| instance.acts_on(buff, &entity.entity_type));
            if let Some(buff) = acting
                && let Some(to) = buff.derived_attribute()
            {
                writers.entry(to.id).or_default().push((instance, &buff.body));
            }
        }
        writers
    }

    fn cycle_error(&self, instance: &BuffInstance, reached: &[Reached<'_>], last: usize) -> Diagnostic {
        let shown = |node: &Reached<'_>| format!("{}.{}", self.entity(node.entity).id, node.stat.code);
        let cycle = std::iter::successors(reached.get(last), |node| reached.get(node.feeds?));
        let path: String = cycle.map(|node| format!("{} -(`{}`)-> ", shown(node), node.reader.buff)).collect();
        let goal = shown(&reached[last]);
        Diagnostic::error(format!(
            "`{}` is refused, as it would close a cycle of derivations: {path}{goal}",
            instance.buff
        ))
        .with_code("cycle")
        .with_hint("let one of these buffs derive into another attribute")
    }

    /// A reload can turn buffs that are already applied into a cycle. One of each then goes dormant.
    pub(super) fn break_cycles(&mut self, cx: &mut Cx<'_>, id: EntityId) {
        for number in self.entity(id).buffs_where(|instance| !instance.stacks.is_empty()).into_iter().rev() {
            if let Some(instance) = self.entity(id).buff(number)
                && let Err(error) = self.check_for_cycle(cx.content, id, instance)
            {
                cx.log.report(error);
                self.edit_buff(id, number, |instance| instance.key = None);
            }
        }
    }
}
