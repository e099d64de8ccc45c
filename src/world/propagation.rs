//! Links between entities, and the copies of a buff that go one hop along them.

use super::instance::Source;
use super::{BuffInstance, BuffNumber, Cx, Ending, World};
use crate::content::{Buff, Data};
use crate::id::EntityId;
use crate::{Diagnostic, Result};

impl World {
    /// With `pull`, the newcomer gets what the source is already spreading.
    pub fn link(&mut self, cx: &mut Cx<'_>, from: EntityId, to: EntityId, pull: bool) -> Result<()> {
        if from == to {
            return Err(Diagnostic::error(format!("`{}` cannot be linked to itself", self.entity(from).id))
                .with_hint("list its own type in the buff's `PropagatesTo` to make a source a target too"));
        }
        if !self.entity(to).linked_from.contains(&from) {
            self.push_link(from, to);
            self.entity_mut(to).linked_from.push(from);
        }
        if !pull {
            return Ok(());
        }
        for number in self.entity(from).buffs_where(|instance| instance.source.is_none()) {
            let Some((instance, buff)) = self.entity(from).defined_buff(cx.content, number) else { continue };
            if !instance.spreading.is_empty() {
                self.hand_on(cx, from, number, to);
            } else if spreads_by_itself(buff) {
                self.spread(cx, from, number, None);
            }
        }
        Ok(())
    }

    pub fn unlink(&mut self, cx: &mut Cx<'_>, from: EntityId, to: EntityId) {
        self.entity_mut(from).links.retain(|&member| member != to);
        self.entity_mut(to).linked_from.retain(|&source| source != from);
        for copy in self.entity(to).buffs_where(|instance| instance.source_entity() == Some(from)) {
            self.drop_buff(cx, to, copy, Ending::Removed);
        }
    }

    /// Each member that has a copy of a source's buff, with that copy's number.
    #[inline]
    pub(super) fn copies(&self, source: EntityId, number: BuffNumber) -> Vec<(EntityId, BuffNumber)> {
        let entity = self.entity(source);
        if entity.links.is_empty() || entity.buff(number).is_none_or(|instance| instance.spreading.is_empty()) {
            return Vec::new();
        }
        entity.links.iter().filter_map(|&member| Some((member, self.copy_on(member, source, number)?))).collect()
    }

    #[inline]
    pub(super) fn copies_then_source(
        &self,
        source: EntityId,
        number: BuffNumber,
    ) -> impl Iterator<Item = (EntityId, BuffNumber)> + use<> {
        self.copies(source, number).into_iter().chain([(source, number)])
    }

    fn copy_on(&self, member: EntityId, source: EntityId, number: BuffNumber) -> Option<BuffNumber> {
        let wanted = Some(Source { entity: Some(source), number });
        self.entity(member).buffs.iter().find(|instance| instance.source == wanted).map(|copy| copy.number)
    }

    /// Hands a buff to every linked entity that lacks it, if its propagation conditions hold.
    pub(super) fn spread(&mut self, cx: &mut Cx<'_>, source: EntityId, number: BuffNumber, event: Option<&Data>) {
        let Some((_, buff)) = self.entity(source).defined_buff(cx.content, number) else { return };
        if self.conditions_hold(cx, source, &buff.propagation_conditions, event) {
            self.edit_buff(source, number, |instance| instance.spreading.clone_from(&buff.propagates_to));
            self.hand_to_links(cx, source, number);
        }
    }

    pub(super) fn hand_to_links(&mut self, cx: &mut Cx<'_>, source: EntityId, number: BuffNumber) {
        for member in self.entity(source).links.clone() {
            self.hand_on(cx, source, number, member);
        }
    }

    /// After a reload: drops the copies that `PropagatesTo` no longer covers, and hands out those that it now does.
    pub(super) fn follow_new_reach(&mut self, cx: &mut Cx<'_>, id: EntityId) {
        for number in self.entity(id).buffs_where(|_| true) {
            let entity = self.entity(id);
            let Some((instance, buff)) = entity.defined_buff(cx.content, number) else { continue };
            if instance.source.is_some() {
                if !buff.propagates_to.contains(&entity.entity_type) {
                    self.drop_buff(cx, id, number, Ending::Removed);
                }
                continue;
            }
            let would_have_begun = spreads_by_itself(buff) && buff.propagation_conditions.is_empty();
            if instance.spreading == buff.propagates_to || instance.spreading.is_empty() && !would_have_begun {
                continue;
            }
            let is_new = |member: &EntityId| !instance.spreading.contains(&self.entity(*member).entity_type);
            let newly_reached: Vec<EntityId> = entity.links.iter().copied().filter(is_new).collect();
            self.edit_buff(id, number, |instance| instance.spreading.clone_from(&buff.propagates_to));
            for member in newly_reached {
                self.hand_on(cx, id, number, member);
            }
        }
    }

    /// A new copy starts with the source's stacks and their timers.
    fn hand_on(&mut self, cx: &mut Cx<'_>, source: EntityId, original: BuffNumber, member: EntityId) {
        let content = cx.content;
        let number = BuffNumber(self.next_number());
        let Some((instance, buff)) = self.entity(source).defined_buff(content, original) else { return };
        let is_reached = buff.propagates_to.contains(&self.entity(member).entity_type);
        if !is_reached || self.copy_on(member, source, original).is_some() {
            return;
        }
        let mut copy = BuffInstance {
            number,
            source: Some(Source { entity: Some(source), number: original }),
            readings: self.readings(content, source, instance).unwrap_or_default(),
            passive: false,
            waiting: false,
            spreading: Vec::new(),
            next_tick: None,
            ..instance.clone()
        };
        let stacks = std::mem::take(&mut copy.stacks);
        let mut allowed = self.check_room(content, member);
        if !stacks.is_empty() {
            allowed = allowed.and_then(|()| self.check_for_cycle(content, member, &copy));
        }
        if let Err(error) = allowed {
            return cx.log.report(error.at(&buff.meta.span));
        }
        self.push_buff(content, member, copy);
        if !stacks.is_empty() && self.raise_barrier(cx, member, number, buff).unwrap_or(false) {
            self.edit_buff(member, number, |copy| copy.stacks = stacks);
            self.after_gain(cx, member, number, true);
        } else {
            self.tell_fight_of_copy(member, number);
        }
        self.wake_waiting(cx, member, number);
    }
}

fn spreads_by_itself(buff: &Buff) -> bool {
    !buff.propagates_to.is_empty() && buff.propagation_triggers.is_empty()
}
