//! Taking buffs' stacks, and removing buffs.

use smallvec::SmallVec;

use super::instance::Stack;
use super::{BuffChange, BuffInstance, BuffNumber, Cx, Signal, World};
use crate::content::{Buff, BuffId, Item};
use crate::event::Event;
use crate::id::EntityId;
use crate::{Diagnostic, Result};

/// Why a stack goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Expired,
    Removed,
}

impl World {
    /// Removes a buff by its id, or one that it once had.
    pub fn remove_buff(&mut self, cx: &mut Cx<'_>, id: EntityId, buff: &str) -> Result<()> {
        let entity = self.entity(id);
        let definition = cx.content.buffs.get(buff);
        let buff = definition.map_or(buff, |definition| definition.meta.id());
        let removable = entity.buffs_where(|instance| instance.buff == buff && instance.is_removable());
        if removable.is_empty() {
            return match entity.buffs.iter().find(|instance| instance.buff == buff) {
                Some(instance) => Err(self.why_it_stays(id, instance)),
                None if definition.is_none() => Err(cx.content.buffs.unknown(buff)),
                None => Ok(()),
            };
        }
        for number in removable {
            self.drop_buff(cx, id, number, Ending::Removed);
        }
        Ok(())
    }

    fn why_it_stays(&self, id: EntityId, instance: &BuffInstance) -> Diagnostic {
        let holder = &self.entity(id).id;
        if instance.source.is_none() {
            return Diagnostic::error(format!("`{}` is a passive of `{holder}`", instance.buff))
                .with_code("passive")
                .with_hint(format!("it goes when `{}` does", instance.grantor.clone().unwrap_or_default()));
        }
        let source =
            instance.source_entity().map_or("its source".into(), |source| format!("`{}`", self.entity(source).id));
        Diagnostic::error(format!("`{}` reaches `{holder}` by propagation", instance.buff))
            .with_code("not_source")
            .with_hint(format!("remove it from {source}, or unlink the two"))
    }

    /// Takes so many stacks of a buff that could be removed, oldest first.
    pub fn take_some_stacks(&mut self, cx: &mut Cx<'_>, id: EntityId, buff: BuffId, mut count: u32) {
        for number in self.entity(id).buffs_where(|instance| instance.key == Some(buff) && instance.is_removable()) {
            let taken = self.entity(id).buff(number).map_or(0, |instance| count.min(instance.stacks.len() as u32));
            for (holder, number) in self.copies_then_source(id, number) {
                self.take_oldest_stacks(cx, holder, number, taken, Ending::Removed);
            }
            count -= taken;
        }
    }

    /// Ends the buffs with `EndsWithSource` that a unit spreads or has put on others. A passive only loses its stacks.
    pub fn end_ties_to(&mut self, cx: &mut Cx<'_>, fallen: EntityId) {
        let content = cx.content;
        for holder in EntityId::up_to(self.entities.len()) {
            let is_tied = |instance: &BuffInstance| {
                instance.source.is_none()
                    && !instance.covering
                    && instance.caster.unwrap_or(holder) == fallen
                    && instance.definition(content).is_some_and(|buff| buff.ends_with_source)
            };
            for tied in self.entity(holder).buffs_where(is_tied) {
                for (holder, number) in self.copies_then_source(holder, tied) {
                    self.take_all_stacks(cx, holder, number, Ending::Expired);
                }
            }
        }
    }

    /// Brings back the passives that [`World::end_ties_to`] ended, for a unit that stands again.
    pub fn renew_ties(&mut self, cx: &mut Cx<'_>, id: EntityId) {
        let content = cx.content;
        let has_ended = |instance: &BuffInstance| {
            let is_tied = |buff: &Item<Buff>| buff.ends_with_source && buff.activation_triggers.is_empty();
            instance.passive && instance.stacks.is_empty() && instance.definition(content).is_some_and(is_tied)
        };
        let ended = self.entity(id).buffs_where(has_ended);
        for &number in &ended {
            self.edit_buff(id, number, |instance| instance.waiting = true);
        }
        self.wake_waiting(cx, id, BuffNumber::default());
        for number in ended {
            if self.entity(id).buff(number).is_some_and(|instance| !instance.spreading.is_empty()) {
                self.hand_to_links(cx, id, number);
            }
        }
    }

    /// Takes one stack of a buff, by its id or one that it once had.
    pub fn deactivate_buff(&mut self, cx: &mut Cx<'_>, id: EntityId, buff: &str) -> Result<()> {
        let buff = cx.content.buffs.require(buff)?.meta.id();
        let active =
            self.entity(id).buffs.iter().find(|instance| instance.buff == *buff && !instance.stacks.is_empty());
        if let Some(instance) = active {
            self.deactivate(cx, id, instance.number);
        }
        Ok(())
    }

    /// Takes the oldest stack of a buff and, at a source, of every copy.
    pub(super) fn deactivate(&mut self, cx: &mut Cx<'_>, id: EntityId, number: BuffNumber) {
        for (holder, number) in self.copies_then_source(id, number) {
            self.take_oldest_stacks(cx, holder, number, 1, Ending::Removed);
        }
    }

    pub fn take_oldest_stacks(
        &mut self,
        cx: &mut Cx<'_>,
        id: EntityId,
        number: BuffNumber,
        count: u32,
        ending: Ending,
    ) {
        self.take_stacks(cx, id, number, ending, |position, _| position < count as usize);
    }

    pub(super) fn take_all_stacks(&mut self, cx: &mut Cx<'_>, id: EntityId, number: BuffNumber, ending: Ending) {
        self.take_stacks(cx, id, number, ending, |_, _| true);
    }

    /// Takes the stacks that `is_taken` picks by position. An untriggered buff goes with its last one.
    pub(super) fn take_stacks(
        &mut self,
        cx: &mut Cx<'_>,
        id: EntityId,
        number: BuffNumber,
        ending: Ending,
        is_taken: impl Fn(usize, &Stack) -> bool,
    ) {
        let Some(instance) = self.entity(id).buff(number) else { return };
        let stacks = instance.stacks.iter().enumerate();
        let kept: SmallVec<[Stack; 1]> =
            stacks.filter(|(at, stack)| !is_taken(*at, stack)).map(|(_, stack)| *stack).collect();
        if kept.len() == instance.stacks.len() {
            return;
        }
        let buff = instance.definition(cx.content);
        let is_triggered = buff.is_some_and(|buff| !buff.activation_triggers.is_empty());
        if kept.is_empty() && !instance.passive && !is_triggered {
            return self.drop_buff(cx, id, number, ending);
        }
        let may_return =
            ending == Ending::Removed && !is_triggered && buff.is_some_and(|buff| !buff.conditions.is_empty());
        self.announce_loss(cx, id, number, kept.len(), ending);
        if kept.is_empty() {
            self.signal_end(cx, id, number, BuffChange::Deactivated);
        }
        self.edit_buff(id, number, |instance| {
            instance.waiting = kept.is_empty() && may_return;
            instance.stacks = kept;
        });
        self.touch(cx.content, id);
    }

    /// Removes a buff with all its stacks and timers, and its copies.
    pub fn drop_buff(&mut self, cx: &mut Cx<'_>, id: EntityId, number: BuffNumber, ending: Ending) {
        for (holder, number) in self.copies_then_source(id, number) {
            let Some(position) = self.entity(holder).position_of(number) else { continue };
            self.announce_loss(cx, holder, number, 0, ending);
            if !self.signal_end(cx, holder, number, BuffChange::Removed) {
                self.forget_buff(holder, number);
            }
            self.entity_mut(holder).buffs.remove(position);
            self.touch(cx.content, holder);
        }
    }

    pub(super) fn announce_loss(
        &mut self,
        cx: &mut Cx<'_>,
        id: EntityId,
        number: BuffNumber,
        left: usize,
        ending: Ending,
    ) {
        let entity = self.entity(id);
        if entity.is_away {
            return self.tell_fight_of_copy(id, number);
        }
        let Some((instance, buff)) = entity.defined_buff(cx.content, number) else { return };
        if !instance.stacks.is_empty() && instance.is_announced(buff) {
            cx.log.push(|| Event::BuffRemoved {
                unit: self.unit_ref(id),
                buff: instance.buff.clone(),
                name: instance.name(cx.content),
                stacks: left as u32,
                expired: ending == Ending::Expired,
            });
        }
    }

    /// Queues `on_remove` for a buff that is about to lose its last stack. False if it has no script that is running.
    pub(super) fn signal_end(&mut self, cx: &Cx<'_>, id: EntityId, number: BuffNumber, change: BuffChange) -> bool {
        let entity = self.entity(id);
        let Some((instance, buff)) = entity.defined_buff(cx.content, number) else { return false };
        let is_running = buff.meta.binding.is_some()
            && !entity.is_away
            && !instance.stacks.is_empty()
            && instance.acts_on(buff, &entity.entity_type);
        if is_running {
            self.queue_signal(Signal { entity: id, number, buff: instance.buff.clone(), change });
        }
        is_running
    }
}
