//! Adding buffs, and giving them stacks.

use super::instance::Stack;
use super::{BuffChange, BuffInstance, BuffNumber, Cx, Ending, Life, ScriptedModifier, Signal, World, bounded, micros};
use crate::content::{Buff, BuffId, Covers, Item, Prevented, Purged, Registry, Stacking};
use crate::event::Event;
use crate::id::EntityId;
use crate::{Diagnostic, Id, Result};

/// One adding of a buff, and how it differs from what the definition says.
#[derive(Clone, Default)]
pub(crate) struct Application {
    pub buff: BuffId,
    pub grantor: Option<Id>,
    pub passive: bool,
    pub life: Option<Life>,
    pub stacking: Option<Stacking>,
    pub strength: Option<f64>,
    pub caster: Option<EntityId>,
    pub scripted: Option<Box<ScriptedModifier>>,
    pub for_the_fight: bool,
    pub covering: bool,
}

impl Application {
    #[inline]
    pub fn of(buff: BuffId) -> Application {
        Application { buff, ..Application::default() }
    }

    #[inline]
    pub fn named(content: &Registry, id: &str) -> Result<Application> {
        Ok(Application::of(content.buffs.require(id)?.key))
    }

    /// As an ability applies a ready-made effect: again, it adds its turns, unless the buff stacks in its own way.
    pub fn into_effect(mut self, content: &Registry) -> Application {
        let buff = &content.buffs[self.buff];
        self.stacking = (buff.max_stacks == 1 && buff.stacking == Stacking::Stack).then_some(Stacking::Extend);
        self
    }

    fn strength(&self) -> f64 {
        self.strength.unwrap_or(1.0)
    }
}

/// Whether adding this buff can be refused once it is on the entity: for a cycle, or for its barrier's formula.
pub(crate) fn can_fail_to_activate(buff: &Buff) -> bool {
    buff.derived_attribute().is_some() || buff.barrier.is_some()
}

/// What came of trying to give a buff a stack.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Activation {
    Taken,
    /// By a bigger barrier, or as the buff is gone.
    KeptOff,
}

impl World {
    pub fn add_buff(&mut self, cx: &mut Cx<'_>, id: EntityId, application: &Application) -> Result<()> {
        let buff = &cx.content.buffs[application.buff];
        if self.resists(cx.content, id, buff, application) {
            if application.covering {
                return Ok(());
            }
            let scripted = application.scripted.as_ref().map(|modifier| modifier.name(application.strength()));
            self.announce_resisted(cx, id, buff, scripted.unwrap_or_else(|| buff.meta.name.clone()));
            return Ok(());
        }
        let is_same = |instance: &&BuffInstance| {
            instance.key == Some(buff.key) && instance.source.is_none() && instance.grantor == application.grantor
        };
        let existing = self.entity(id).buffs.iter().find(is_same).map(|instance| instance.number);
        let number = match existing {
            Some(number) => number,
            None => self.attach(cx.content, id, application)?,
        };
        let outcome = self.activate_or_wait(cx, id, number, application);
        if existing.is_none() && !matches!(outcome, Ok(Activation::Taken)) {
            self.drop_buff(cx, id, number, Ending::Removed);
        } else if !buff.propagates_to.is_empty() && buff.propagation_triggers.is_empty() {
            self.spread(cx, id, number, None);
        }
        self.wake_waiting(cx, id, number);
        outcome.map(drop)
    }

    fn resists(&self, content: &Registry, id: EntityId, buff: &Item<Buff>, application: &Application) -> bool {
        let entity = self.entity(id);
        let is_debuff = !application.passive && (buff.is_harmful() || application.strength() < 0.0);
        let is_dot = buff.damage_per_turn.is_some();
        is_debuff && (entity.is_prevented(Prevented::Debuffs) || is_dot && entity.is_prevented(Prevented::Dots))
            || !application.passive && entity.is_barred_from(content, buff)
    }

    /// Puts a buff on an entity, with no stack yet.
    fn attach(&mut self, content: &Registry, id: EntityId, application: &Application) -> Result<BuffNumber> {
        self.check_room(content, id)?;
        let number = BuffNumber(self.next_number());
        let instance = BuffInstance {
            number,
            buff: content.buffs[application.buff].meta.id().clone(),
            key: Some(application.buff),
            grantor: application.grantor.clone(),
            passive: application.passive,
            strength: application.strength(),
            caster: application.caster,
            scripted: application.scripted.clone(),
            for_the_fight: application.for_the_fight,
            covering: application.covering,
            ..BuffInstance::default()
        };
        self.push_buff(content, id, instance);
        Ok(number)
    }

    pub(super) fn check_room(&self, content: &Registry, id: EntityId) -> Result<()> {
        let entity = self.entity(id);
        if entity.buffs.len() < content.limits.buffs {
            return Ok(());
        }
        Err(Diagnostic::error(format!("`{}` has reached the limit of {} buffs", entity.id, content.limits.buffs))
            .with_hint("remove buffs that are no longer needed"))
    }

    /// For an instance without stacks, whose number is the latest.
    pub(super) fn push_buff(&mut self, content: &Registry, id: EntityId, instance: BuffInstance) {
        let entity = self.entity_mut(id);
        entity.summary.has_triggers |= instance.definition(content).is_some_and(|buff| buff.resolved.has_triggers);
        entity.buffs.push(instance);
    }

    /// A buff that has just been added gets a stack, unless it waits for a trigger or for its conditions.
    fn activate_or_wait(
        &mut self,
        cx: &mut Cx<'_>,
        id: EntityId,
        number: BuffNumber,
        application: &Application,
    ) -> Result<Activation> {
        let buff = &cx.content.buffs[application.buff];
        if !buff.activation_triggers.is_empty() {
            return Ok(Activation::Taken);
        }
        if self.conditions_hold(cx, id, &buff.conditions, None) {
            return self.activate_with_copies(cx, id, number, application);
        }
        self.edit_buff(id, number, |instance| instance.waiting = instance.stacks.is_empty());
        Ok(Activation::Taken)
    }

    /// Tries again each buff that was added while its conditions did not hold. One that wakes may wake another.
    pub(super) fn wake_waiting(&mut self, cx: &mut Cx<'_>, id: EntityId, just_added: BuffNumber) {
        let mut position = 0;
        let mut any_woke = false;
        while let Some(instance) = self.entity(id).buffs.get(position) {
            position += 1;
            let number = instance.number;
            if instance.waiting
                && (any_woke || number != just_added)
                && let Some(buff) = instance.definition(cx.content)
                && self.conditions_hold(cx, id, &buff.conditions, None)
            {
                self.edit_buff(id, number, |instance| instance.waiting = false);
                self.activate_or_report(cx, id, number);
                position = 0;
                any_woke = true;
            }
        }
    }

    pub(super) fn activate_or_report(&mut self, cx: &mut Cx<'_>, id: EntityId, number: BuffNumber) {
        if let Err(error) = self.activate_with_copies(cx, id, number, &Application::default()) {
            cx.log.report(error);
        }
    }

    /// Gives a stack to a buff and, at a source, to every copy.
    fn activate_with_copies(
        &mut self,
        cx: &mut Cx<'_>,
        id: EntityId,
        number: BuffNumber,
        application: &Application,
    ) -> Result<Activation> {
        let activation = self.activate(cx, id, number, application)?;
        for (member, copy) in self.copies(id, number) {
            if let Err(error) = self.activate(cx, member, copy, application) {
                cx.log.report(error);
            }
        }
        Ok(activation)
    }

    fn activate(
        &mut self,
        cx: &mut Cx<'_>,
        id: EntityId,
        number: BuffNumber,
        application: &Application,
    ) -> Result<Activation> {
        let entity = self.entity(id);
        let Some((instance, buff)) = entity.defined_buff(cx.content, number) else { return Ok(Activation::KeptOff) };
        let is_first = instance.stacks.is_empty();
        let acts = instance.acts_on(buff, &entity.entity_type);
        self.spend(cx, entity.buffs.len() as u64, &buff.meta.span);
        if is_first && buff.derived_attribute().is_some() {
            self.check_for_cycle(cx.content, id, instance)?;
        }
        let mut stacking = application.stacking.unwrap_or(buff.stacking);
        if buff.barrier.is_some() && acts {
            if !self.raise_barrier(cx, id, number, buff)? {
                return Ok(Activation::KeptOff);
            }
            stacking = Stacking::Refresh;
        }
        let life = self.life_of(id, buff, application.life, is_first || stacking != Stacking::Extend);
        let stack = Stack { order: self.next_number(), life };
        let clock = self.clock;
        let mut has_gained = false;
        self.edit_buff(id, number, |instance| {
            instance.waiting = false;
            has_gained = instance.gain(stack, stacking, buff.max_stacks, &clock);
            if has_gained {
                instance.caster = application.caster.or(instance.caster);
            }
        });
        if has_gained {
            self.after_gain(cx, id, number, is_first);
        }
        if (!buff.removes.is_empty() || !buff.removes_tags.is_empty()) && acts {
            self.purge(cx, id, number, buff, life);
        }
        Ok(Activation::Taken)
    }

    /// How long a new stack lasts. One that `starts_now` on its holder's turn does not count that turn.
    fn life_of(&self, id: EntityId, buff: &Buff, given: Option<Life>, starts_now: bool) -> Life {
        let in_seconds = buff.duration_seconds.map(|seconds| Life::Time(micros(seconds.0 * 1000.0)));
        let clock = &self.clock;
        let in_rounds = buff.duration_rounds.map(|rounds| Life::Time(clock.time_of(rounds)));
        match given.or(in_seconds).or(buff.duration_turns.map(Life::Turns)).or(in_rounds).unwrap_or(Life::Forever) {
            Life::Forever => Life::Forever,
            Life::Time(duration) => Life::Time(clock.now.saturating_add(duration)),
            Life::Turns(turns) if !clock.counts_turns => Life::Time(clock.now.saturating_add(clock.time_of(turns))),
            Life::Turns(turns) => {
                let acts_each_turn = buff.damage_per_turn.is_some() || buff.heal_per_turn.is_some();
                let skips_this_turn = starts_now && !acts_each_turn && clock.acting == Some(id);
                Life::Turns(turns.saturating_add(u32::from(skips_this_turn)))
            }
        }
    }

    /// Brings the entity up to date after a buff gained a stack or was renewed, and tells of it.
    pub(super) fn after_gain(&mut self, cx: &mut Cx<'_>, id: EntityId, number: BuffNumber, is_first: bool) {
        self.touch(cx.content, id);
        let entity = self.entity(id);
        if entity.is_away {
            return self.tell_fight_of_copy(id, number);
        }
        let Some((instance, buff)) = entity.defined_buff(cx.content, number) else { return };
        if instance.is_announced(buff) {
            cx.log.push(|| Event::BuffApplied {
                unit: self.unit_ref(id),
                buff: instance.buff.clone(),
                name: instance.name(cx.content),
                stacks: instance.stacks.len() as u32,
                op: instance.scripted.as_ref().map(|modifier| modifier.1),
                value: instance.scripted.as_ref().map(|_| instance.strength),
            });
        }
        if is_first && buff.meta.binding.is_some() && instance.acts_on(buff, &entity.entity_type) {
            self.queue_signal(Signal {
                entity: id,
                number,
                buff: instance.buff.clone(),
                change: BuffChange::Activated,
            });
        }
    }

    pub fn announce_resisted(&self, cx: &mut Cx<'_>, id: EntityId, buff: &Item<Buff>, name: Id) {
        if !self.entity(id).is_away {
            cx.log.push(|| Event::BuffResisted { unit: self.unit_ref(id), buff: buff.meta.id().clone(), name });
        }
    }

    /// Barriers do not stack: a new one replaces the old only if it is bigger than what is left. False if it is not.
    pub(super) fn raise_barrier(
        &mut self,
        cx: &mut Cx<'_>,
        id: EntityId,
        number: BuffNumber,
        buff: &Item<Buff>,
    ) -> Result<bool> {
        let (Some(formula), Some(instance)) = (&buff.barrier, self.entity(id).buff(number)) else { return Ok(true) };
        let strength = instance.strength;
        let roller = instance.caster.unwrap_or(id);
        let size = bounded(self.try_number(cx, formula, roller, Some(id))? * strength).floor();
        let is_raised = |other: &BuffInstance| other.barrier > 0.0 && !other.stacks.is_empty();
        if size <= 0.0 || self.entity(id).buffs.iter().any(|other| is_raised(other) && other.barrier >= size) {
            self.announce_resisted(cx, id, buff, buff.meta.name.clone());
            return Ok(false);
        }
        for old in self.entity(id).buffs_where(|other| is_raised(other) && other.number != number) {
            self.take_all_stacks(cx, id, old, Ending::Removed);
        }
        self.edit_buff(id, number, |instance| instance.barrier = size);
        Ok(true)
    }

    /// Takes from a barrier, which ends when nothing is left of it.
    pub fn wear_barrier(&mut self, cx: &mut Cx<'_>, id: EntityId, number: BuffNumber, left: f64) {
        self.edit_buff(id, number, |instance| instance.barrier = left);
        if left <= 0.0 {
            self.take_all_stacks(cx, id, number, Ending::Removed);
        }
    }

    /// Removes what a buff's `Removes` and `RemovesTags` name. With nothing else to do, that buff then goes too.
    fn purge(&mut self, cx: &mut Cx<'_>, id: EntityId, number: BuffNumber, purger: &Item<Buff>, life: Life) {
        let content = cx.content;
        let is_purged = |other: &BuffInstance| {
            let Some(buff) = other.definition(content) else { return false };
            purger.removes.iter().any(|purged| match purged {
                Purged::Debuffs => other.is_harmful(buff),
                Purged::Dots => buff.damage_per_turn.is_some(),
                Purged::Buffs => !other.is_harmful(buff),
            })
        };
        for other in
            self.entity(id).buffs_where(|other| other.number != number && other.is_removable() && is_purged(other))
        {
            self.drop_buff(cx, id, other, Ending::Removed);
        }
        self.remove_tagged(cx, id, &purger.removes_tags, Some(number));
        let does_more = !purger.meta.card.tags.is_empty()
            || !purger.immune_to.is_empty()
            || purger.covers != Covers::Unit
            || !purger.modifiers.is_empty()
            || !purger.prevents.is_empty()
            || purger.barrier.is_some()
            || purger.resolved.ticks
            || purger.meta.binding.is_some();
        if life == Life::Forever && !does_more {
            self.take_all_stacks(cx, id, number, Ending::Expired);
        }
    }

    /// Brings an entity's values and its schedule up to date.
    pub(super) fn touch(&mut self, content: &Registry, id: EntityId) {
        self.refresh(content, id);
        self.reschedule(content, id);
    }
}
