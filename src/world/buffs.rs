//! Adding and removing buffs, and giving and taking their stacks.

use smallvec::SmallVec;

use super::held::Stack;
use super::{Cx, Held, Life, Signal, World, micros};
use crate::content::{Buff, Item, Op, Prevented, Purged, Registry, Stacking};
use crate::event::Event;
use crate::{Diagnostic, Id, Result};

/// One adding of a buff, and how it differs from what the definition says.
#[derive(Clone, Default)]
pub(crate) struct Application {
    pub buff: u32,
    pub grantor: Option<Id>,
    pub passive: bool,
    pub life: Option<Life>,
    pub stacking: Option<Stacking>,
    pub strength: Option<f64>,
    pub caster: Option<u32>,
    pub scripted: Option<Box<(Id, Op)>>,
    pub for_the_fight: bool,
}

impl Application {
    #[inline]
    pub fn of(content: &Registry, id: &str) -> Result<Application> {
        let buff = content.buffs.position(id).ok_or_else(|| content.buffs.unknown(id))?;
        Ok(Application { buff, ..Application::default() })
    }

    /// As an ability applies a ready-made effect: again, it adds its turns, unless the buff stacks in its own way.
    pub fn into_effect(mut self, content: &Registry) -> Application {
        let buff = content.buffs.at(self.buff);
        self.stacking = (buff.max_stacks == 1 && buff.stacking == Stacking::Stack).then_some(Stacking::Extend);
        self
    }
}

/// A buff that a script made up goes by the name of the attribute that it changes.
fn scripted_name((code, op): &(Id, Op), strength: f64) -> Id {
    let change = match op {
        Op::Set => "set",
        _ if strength < 0.0 => "down",
        _ => "up",
    };
    format!("{code} {change}").into()
}

impl World {
    pub fn add_buff(&mut self, cx: &mut Cx<'_>, index: u32, application: Application) -> Result<()> {
        let (content, entity) = (cx.content, self.entity(index));
        let buff = content.buffs.at(application.buff);
        let prevented = |what| entity.prevented_by(content, what).is_some();
        let strength = application.strength.unwrap_or(1.0);
        if (buff.is_harmful() || strength < 0.0)
            && !application.passive
            && (prevented(Prevented::Debuffs) || buff.damage_per_turn.is_some() && prevented(Prevented::Dots))
        {
            let name =
                application.scripted.map_or_else(|| buff.head.name.clone(), |made| scripted_name(&made, strength));
            self.announce_resisted(cx, index, buff, name);
            return Ok(());
        }
        let is_it = |held: &&Held| {
            held.definition == Some(application.buff) && held.source.is_none() && held.grantor == application.grantor
        };
        let existing = entity.buffs.iter().find(is_it).map(|held| held.uid);
        let uid = existing.map_or_else(|| self.attach(content, index, &application), Ok)?;
        let outcome = match buff.activation_triggers.is_empty() {
            true if self.conditions_hold(cx, index, &buff.conditions, None) => {
                self.activate_all(cx, index, uid, &application)
            }
            true => {
                self.entity_mut(index).held_mut(uid).into_iter().for_each(|held| held.waiting = held.stacks.is_empty());
                Ok(true)
            }
            false => Ok(true),
        };
        if !matches!(outcome, Ok(true)) && existing.is_none() {
            self.drop_held(cx, index, uid, false);
        } else if !buff.propagates_to.is_empty() && buff.propagation_triggers.is_empty() {
            self.spread(cx, index, uid, None);
        }
        self.wake_waiting(cx, index, uid);
        outcome.map(|_| ())
    }

    fn attach(&mut self, content: &Registry, index: u32, application: &Application) -> Result<u64> {
        let Application { buff, grantor, passive, caster, scripted, for_the_fight, .. } = application.clone();
        if self.entity(index).buffs.len() >= content.limits.buffs {
            let message =
                format!("`{}` has reached the limit of {} buffs", self.entity(index).id, content.limits.buffs);
            return Err(Diagnostic::error(message).with_hint("remove buffs that are no longer needed"));
        }
        let (uid, strength) = (self.next_number(), application.strength.unwrap_or(1.0));
        let (definition, buff) = (Some(buff), content.buffs.at(buff).head.id().clone());
        let held = Held {
            uid,
            buff,
            grantor,
            passive,
            strength,
            caster,
            scripted,
            for_the_fight,
            definition,
            ..Held::default()
        };
        self.entity_mut(index).buffs.push(held);
        Ok(uid)
    }

    /// Tries again each buff that was added while its conditions did not hold. One that wakes may wake another.
    pub(super) fn wake_waiting(&mut self, cx: &mut Cx<'_>, index: u32, just_added: u64) {
        let (content, mut position, mut woke) = (cx.content, 0, false);
        while let Some(held) = self.entity(index).buffs.get(position) {
            position += 1;
            let due = held.waiting && (woke || held.uid != just_added);
            let Some((buff, uid)) = held.definition(content).filter(|_| due).map(|buff| (buff, held.uid)) else {
                continue;
            };
            if self.conditions_hold(cx, index, &buff.conditions, None) {
                self.entity_mut(index).held_mut(uid).into_iter().for_each(|held| held.waiting = false);
                self.activate_or_report(cx, index, uid);
                (position, woke) = (0, true);
            }
        }
    }

    pub(super) fn activate_or_report(&mut self, cx: &mut Cx<'_>, index: u32, uid: u64) {
        if let Err(error) = self.activate_all(cx, index, uid, &Application::default()) {
            cx.log.report(error);
        }
    }

    /// Gives a stack to a buff and, at a source, to every copy. False if the buff itself was kept off.
    fn activate_all(&mut self, cx: &mut Cx<'_>, index: u32, uid: u64, application: &Application) -> Result<bool> {
        let taken = self.activate(cx, index, uid, application)?;
        for (member, copy) in self.copies(index, uid) {
            self.activate(cx, member, copy, application).map_err(|error| cx.log.report(error)).ok();
        }
        Ok(taken)
    }

    fn activate(&mut self, cx: &mut Cx<'_>, index: u32, uid: u64, application: &Application) -> Result<bool> {
        let (content, entity) = (cx.content, self.entity(index));
        let Some((held, buff)) = entity.held(uid).and_then(|held| Some((held, held.definition(content)?))) else {
            return Ok(false);
        };
        let (first, acts) = (held.stacks.is_empty(), held.acts_on(buff, &entity.entity_type));
        if first && buff.derived_attribute().is_some() {
            self.cycle_closed_by(content, index, held).map_or(Ok(()), Err)?;
        }
        let mut stacking = application.stacking.unwrap_or(buff.stacking);
        if buff.barrier.is_some() && acts {
            if !self.raise_barrier(cx, index, uid, buff)? {
                return Ok(false);
            }
            stacking = Stacking::Refresh;
        }
        let life = self.life_of(index, buff, application.life, first || stacking != Stacking::Extend);
        let (stack, now, turn) = (Stack { order: self.next_number(), life }, self.now, self.turn_length);
        let Some(held) = self.entity_mut(index).held_mut(uid) else { return Ok(false) };
        held.waiting = false;
        if held.gain(stack, stacking, buff.max_stacks, now, turn) {
            held.caster = application.caster.or(held.caster);
            self.stack_gained(cx, index, uid, buff, first && acts);
        }
        if !buff.removes.is_empty() && acts {
            self.purge(cx, index, uid, buff, life);
        }
        Ok(true)
    }

    /// How long a new stack lasts. One that `starts_now` on its holder's turn does not count that turn.
    fn life_of(&self, index: u32, buff: &Buff, given: Option<Life>, starts_now: bool) -> Life {
        let defined = || {
            buff.duration_seconds
                .map(|seconds| Life::Time(micros(seconds.0 * 1000.0)))
                .or(buff.duration_turns.map(Life::Turns))
        };
        let ticks = buff.damage_per_turn.is_some() || buff.heal_per_turn.is_some();
        match given.or_else(defined).unwrap_or(Life::Forever) {
            Life::Turns(turns) if self.counts_turns => {
                Life::Turns(turns.saturating_add(u32::from(starts_now && !ticks && self.acting == Some(index))))
            }
            Life::Forever => Life::Forever,
            duration => Life::Time(self.now.saturating_add(duration.left(0, self.turn_length))),
        }
    }

    pub(super) fn stack_gained(&mut self, cx: &mut Cx<'_>, index: u32, uid: u64, buff: &Item<Buff>, begins: bool) {
        self.touch(cx.content, index);
        if cx.log.recording
            && let Some(held) = self.entity(index).held(uid).filter(|held| held.is_news(buff))
        {
            let (name, stacks) = (self.buff_name(cx.content, held), held.stacks.len() as u32);
            cx.log.push(|| Event::BuffApplied { unit: self.unit_ref(index), buff: held.buff.clone(), name, stacks });
        }
        if let Some(code) = buff.head.code.filter(|_| begins) {
            self.signals.push_back(Signal { entity: index, uid, code, applied: true, gone: false });
        }
    }

    pub fn buff_name(&self, content: &Registry, held: &Held) -> Id {
        match &held.scripted {
            Some(scripted) => scripted_name(scripted, held.strength),
            None => held.definition(content).map_or(&held.buff, |buff| &buff.head.name).clone(),
        }
    }

    fn announce_resisted(&self, cx: &mut Cx<'_>, index: u32, buff: &Item<Buff>, name: Id) {
        cx.log.push(|| Event::BuffResisted { unit: self.unit_ref(index), buff: buff.head.id().clone(), name });
    }

    /// Barriers do not stack: a new one replaces the old only if it is bigger than what is left.
    pub(super) fn raise_barrier(&mut self, cx: &mut Cx<'_>, index: u32, uid: u64, buff: &Item<Buff>) -> Result<bool> {
        let (roller, strength) =
            self.entity(index).held(uid).map_or((index, 1.0), |held| (held.caster.unwrap_or(index), held.strength));
        let Some(formula) = &buff.barrier else { return Ok(true) };
        let size =
            super::bounded(formula.expr.number(&mut self.roller(cx, Some(roller), Some(index)))? * strength).floor();
        let standing = self.entity(index).buffs.iter().filter(|held| held.barrier > 0.0 && !held.stacks.is_empty());
        let standing: Vec<(u64, f64)> = standing.map(|held| (held.uid, held.barrier)).collect();
        if size <= 0.0 || standing.iter().any(|(_, left)| *left >= size) {
            self.announce_resisted(cx, index, buff, buff.head.name.clone());
            return Ok(false);
        }
        for (old, _) in standing.into_iter().filter(|(old, _)| *old != uid) {
            self.take_stacks(cx, index, old, false, |_, _| true);
        }
        self.entity_mut(index).held_mut(uid).into_iter().for_each(|held| held.barrier = size);
        Ok(true)
    }

    fn purge(&mut self, cx: &mut Cx<'_>, index: u32, uid: u64, purger: &Item<Buff>, life: Life) {
        let is_purged = |held: &&Held| {
            let Some(buff) = held.definition(cx.content).filter(|_| held.uid != uid && held.is_removable()) else {
                return false;
            };
            let harmful = held.is_harmful(buff);
            purger.removes.iter().any(|purged| match purged {
                Purged::Debuffs => harmful,
                Purged::Dots => buff.damage_per_turn.is_some(),
                Purged::Buffs => !harmful,
            })
        };
        let purged: Vec<u64> = self.entity(index).buffs.iter().filter(is_purged).map(|held| held.uid).collect();
        purged.into_iter().for_each(|other| self.drop_held(cx, index, other, false));
        let does_more = !purger.modifiers.is_empty()
            || !purger.prevents.is_empty()
            || purger.barrier.is_some()
            || super::clock::ticking(cx.content, purger);
        if life == Life::Forever && !does_more && purger.head.code.is_none() {
            self.take_stacks(cx, index, uid, true, |_, _| true);
        }
    }

    /// Takes the stacks that `taken` picks by position. An untriggered buff goes with its last one.
    pub fn take_stacks(
        &mut self,
        cx: &mut Cx<'_>,
        index: u32,
        uid: u64,
        expired: bool,
        taken: impl Fn(usize, &Stack) -> bool,
    ) {
        let Some(held) = self.entity(index).held(uid) else { return };
        let kept: SmallVec<[Stack; 1]> =
            held.stacks.iter().enumerate().filter(|(at, stack)| !taken(*at, stack)).map(|(_, stack)| *stack).collect();
        let buff = held.definition(cx.content);
        let stays = held.passive || buff.is_some_and(|buff| !buff.activation_triggers.is_empty());
        if kept.len() == held.stacks.len() {
            return;
        } else if kept.is_empty() && !stays {
            return self.drop_held(cx, index, uid, expired);
        }
        self.announce_loss(cx, index, uid, kept.len(), expired, false);
        if let Some(held) = self.entity_mut(index).held_mut(uid) {
            let may_return =
                buff.is_some_and(|buff| buff.activation_triggers.is_empty() && !buff.conditions.is_empty());
            held.waiting = kept.is_empty() && may_return && !expired;
            held.stacks = kept;
        }
        self.touch(cx.content, index);
    }

    fn announce_loss(&mut self, cx: &mut Cx<'_>, index: u32, uid: u64, left: usize, expired: bool, gone: bool) {
        let entity = &self.entities[index as usize];
        let Some((held, buff)) = entity.held(uid).and_then(|held| Some((held, held.definition(cx.content)?))) else {
            return;
        };
        if !held.stacks.is_empty() && held.is_news(buff) {
            cx.log.push(|| {
                let (buff, name) = (held.buff.clone(), self.buff_name(cx.content, held));
                Event::BuffRemoved { unit: self.unit_ref(index), buff, name, stacks: left as u32, expired }
            });
        }
        match buff.head.code {
            Some(code) if left == 0 && !held.stacks.is_empty() && held.acts_on(buff, &entity.entity_type) => {
                self.signals.push_back(Signal { entity: index, uid, code, applied: false, gone });
            }
            Some(_) if gone => self.stores.forget_buff(uid),
            _ => {}
        }
    }

    /// Removes a buff with all its stacks and timers, and its copies.
    pub fn drop_held(&mut self, cx: &mut Cx<'_>, index: u32, uid: u64, expired: bool) {
        for (member, copy) in self.copies(index, uid).into_iter().chain([(index, uid)]) {
            self.announce_loss(cx, member, copy, 0, expired, true);
            self.entity_mut(member).buffs.retain(|held| held.uid != copy);
            self.touch(cx.content, member);
        }
    }

    pub fn remove_buff(&mut self, cx: &mut Cx<'_>, index: u32, id: &str) -> Result<()> {
        let (entity, defined) = (self.entity(index), cx.content.buffs.get(id));
        let id = defined.map_or(id, |buff| buff.head.id());
        let named = || entity.buffs.iter().filter(|held| held.buff == id);
        let own: SmallVec<[u64; 2]> = named().filter(|held| held.is_removable()).map(|held| held.uid).collect();
        let refusal = match named().next().filter(|_| own.is_empty()) {
            Some(Held { source: Some(source), .. }) => {
                let source =
                    source.entity.map_or("its source".into(), |source| format!("`{}`", self.entity(source).id));
                let error =
                    Diagnostic::error(format!("`{id}` reaches `{}` by propagation", entity.id)).with_code("not_source");
                error.with_hint(format!("remove it from {source}, or unlink the two"))
            }
            Some(Held { grantor, .. }) => {
                let error = Diagnostic::error(format!("`{id}` is a passive of `{}`", entity.id)).with_code("passive");
                error.with_hint(format!("it goes when `{}` does", grantor.clone().unwrap_or_default()))
            }
            None if own.is_empty() && defined.is_none() => cx.content.buffs.unknown(id),
            None => {
                own.into_iter().for_each(|uid| self.drop_held(cx, index, uid, false));
                return Ok(());
            }
        };
        Err(refusal)
    }

    /// Takes the oldest stack of a buff and, at a source, of every copy.
    pub(super) fn deactivate(&mut self, cx: &mut Cx<'_>, index: u32, uid: u64) {
        for (member, copy) in self.copies(index, uid).into_iter().chain([(index, uid)]) {
            self.take_stacks(cx, member, copy, false, |position, _| position == 0);
        }
    }

    pub fn deactivate_buff(&mut self, cx: &mut Cx<'_>, index: u32, id: &str) -> Result<()> {
        let id = cx.content.buffs.require(id)?.head.id();
        let active = self.entity(index).buffs.iter().find(|held| held.buff == *id && !held.stacks.is_empty());
        active.map(|held| held.uid).into_iter().for_each(|uid| self.deactivate(cx, index, uid));
        Ok(())
    }

    /// Brings an entity's values and its next deadline up to date.
    pub fn touch(&mut self, content: &Registry, index: u32) {
        self.refresh(content, index);
        self.schedule(content, index);
    }
}
