//! Links between entities, and the copies of a buff that go one hop along them.

use super::held::Source;
use super::{Cx, Held, World};
use crate::content::Data;
use crate::{Diagnostic, Result};

impl World {
    /// With `pull`, the newcomer gets what the source is already spreading.
    pub fn link(&mut self, cx: &mut Cx<'_>, from: u32, to: u32, pull: bool) -> Result<()> {
        if from == to {
            let hint = "list its own type in the buff's `PropagatesTo` to make a source a target too";
            return Err(
                Diagnostic::error(format!("`{}` cannot be linked to itself", self.entity(from).id)).with_hint(hint)
            );
        }
        if !self.entity(to).linked_from.contains(&from) {
            self.entity_mut(from).links.push(to);
            self.entity_mut(to).linked_from.push(from);
        }
        let content = cx.content;
        let own = self.entity(from).buffs.iter().filter(|held| pull && held.source.is_none());
        let offered: Vec<_> =
            own.filter_map(|held| Some((held.uid, !held.spreading.is_empty(), held.definition(content)?))).collect();
        for (uid, spreading, buff) in offered {
            if spreading {
                self.hand_on(cx, from, uid, to);
            } else if !buff.propagates_to.is_empty() && buff.propagation_triggers.is_empty() {
                self.spread(cx, from, uid, None);
            }
        }
        Ok(())
    }

    pub fn unlink(&mut self, cx: &mut Cx<'_>, from: u32, to: u32) {
        self.entity_mut(from).links.retain(|&member| member != to);
        self.entity_mut(to).linked_from.retain(|&source| source != from);
        let from_there = |held: &&Held| held.source.is_some_and(|source| source.entity == Some(from));
        let copies: Vec<u64> = self.entity(to).buffs.iter().filter(from_there).map(|held| held.uid).collect();
        copies.into_iter().for_each(|copy| self.drop_held(cx, to, copy, false));
    }

    /// Each member that has a copy of a source's buff, with that copy's number.
    #[inline]
    pub(super) fn copies(&self, source: u32, uid: u64) -> Vec<(u32, u64)> {
        let entity = self.entity(source);
        if entity.links.is_empty() || entity.held(uid).is_none_or(|held| held.spreading.is_empty()) {
            return Vec::new();
        }
        entity.links.iter().filter_map(|&member| Some((member, self.copy_on(member, source, uid)?))).collect()
    }

    fn copy_on(&self, member: u32, source: u32, uid: u64) -> Option<u64> {
        let wanted = Some(Source { entity: Some(source), uid });
        self.entity(member).buffs.iter().find(|held| held.source == wanted).map(|held| held.uid)
    }

    /// Hands a buff to every linked entity that lacks it, if its propagation conditions hold.
    pub(super) fn spread(&mut self, cx: &mut Cx<'_>, source: u32, uid: u64, event: Option<&Data>) {
        let Some(buff) = self.entity(source).held(uid).and_then(|held| held.definition(cx.content)) else { return };
        if self.conditions_hold(cx, source, &buff.propagation_conditions, event) {
            self.entity_mut(source)
                .held_mut(uid)
                .into_iter()
                .for_each(|held| held.spreading.clone_from(&buff.propagates_to));
            for position in 0..self.entity(source).links.len() {
                self.hand_on(cx, source, uid, self.entity(source).links[position]);
            }
        }
    }

    /// After a reload: drops the copies that `PropagatesTo` no longer covers, and hands out those that it now does.
    pub(super) fn follow_new_reach(&mut self, cx: &mut Cx<'_>, index: u32) {
        let (content, entity) = (cx.content, self.entity(index));
        let held = entity.buffs.iter().filter_map(|held| Some((held, held.definition(content)?)));
        let changed = held.filter(|(held, buff)| match held.source {
            Some(_) => !buff.propagates_to.contains(&entity.entity_type),
            None if held.spreading.is_empty() => {
                !buff.propagates_to.is_empty()
                    && buff.propagation_triggers.is_empty()
                    && buff.propagation_conditions.is_empty()
            }
            None => held.spreading != buff.propagates_to,
        });
        for (held, buff) in changed.map(|(held, buff)| (held.clone(), buff)).collect::<Vec<_>>() {
            if held.source.is_some() {
                self.drop_held(cx, index, held.uid, false);
                continue;
            }
            self.entity_mut(index)
                .held_mut(held.uid)
                .into_iter()
                .for_each(|held| held.spreading.clone_from(&buff.propagates_to));
            for member in self.entity(index).links.clone() {
                if !held.spreading.contains(&self.entity(member).entity_type) {
                    self.hand_on(cx, index, held.uid, member);
                }
            }
        }
    }

    /// A new copy starts with the source's stacks and their timers.
    fn hand_on(&mut self, cx: &mut Cx<'_>, source: u32, uid: u64, member: u32) {
        let (content, number, target) = (cx.content, self.next_number(), self.entity(member));
        let Some((held, buff)) = self.entity(source).held(uid).and_then(|held| Some((held, held.definition(content)?)))
        else {
            return;
        };
        let has_room = target.buffs.len() < content.limits.buffs;
        if !buff.propagates_to.contains(&target.entity_type) || !has_room || self.copy_on(member, source, uid).is_some()
        {
            return;
        }
        let (lent, active) = (self.loan(content, source, held).unwrap_or_default(), !held.stacks.is_empty());
        let source = Some(Source { entity: Some(source), uid });
        let mut copy = Held {
            uid: number,
            source,
            lent,
            passive: false,
            waiting: false,
            spreading: Vec::new(),
            next_tick: None,
            ..held.clone()
        };
        if let Some(error) =
            buff.derived_attribute().filter(|_| active).and_then(|_| self.cycle_closed_by(content, member, &copy))
        {
            return cx.log.report(error);
        }
        let stacks = std::mem::take(&mut copy.stacks);
        self.entity_mut(member).buffs.push(copy);
        if active && (buff.barrier.is_none() || self.raise_barrier(cx, member, number, buff).unwrap_or(false)) {
            self.entity_mut(member).held_mut(number).into_iter().for_each(|copy| copy.stacks.clone_from(&stacks));
            self.stack_gained(cx, member, number, buff, true);
        }
        self.wake_waiting(cx, member, number);
    }
}
