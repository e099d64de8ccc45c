//! Time: deadlines, ticks and turns. Nothing runs by itself; what is due is settled when time is moved on.

use super::{Cx, Held, Life, World};
use crate::content::{Buff, Hook, Item, Registry};

/// Whole microseconds, so that sums of frame times do not drift.
pub(crate) type Micros = i64;

pub(crate) fn micros(milliseconds: f64) -> Micros {
    (milliseconds * 1000.0).round() as Micros
}

/// A buff whose time has come to deal its damage or healing and run `on_tick`.
#[derive(Clone, Copy)]
pub(crate) struct Tick {
    pub entity: u32,
    pub uid: u64,
}

/// Whether a buff does anything as time passes.
pub(super) fn ticking(content: &Registry, buff: &Item<Buff>) -> bool {
    let by_data = buff.damage_per_turn.is_some() || buff.heal_per_turn.is_some() || buff.stacks_lost_per_turn > 0;
    by_data || buff.head.code.is_some_and(|code| content.binding(code).hooks.has(Hook::OnTick))
}

impl World {
    /// The time between a buff's ticks, if the clock is what drives them.
    fn period(&self, content: &Registry, held: &Held) -> Option<Micros> {
        let buff = held.definition(content).filter(|buff| !held.stacks.is_empty() && ticking(content, buff))?;
        let timer = buff.tick_seconds.map(|seconds| micros(seconds.0 * 1000.0));
        timer.or((!self.counts_turns).then_some(self.turn_length)).map(|period| period.max(1))
    }

    pub(super) fn schedule(&mut self, content: &Registry, index: u32) {
        let mut wake = None::<Micros>;
        for position in 0..self.entity(index).buffs.len() {
            let (period, now) = (self.period(content, &self.entity(index).buffs[position]), self.now);
            let held = &mut self.entities[index as usize].buffs[position];
            held.next_tick = period.map(|period| held.next_tick.unwrap_or(now.saturating_add(period)));
            // A dormant buff's time stands still for it: it is settled when its definition returns.
            let stacks = held.stacks.iter().filter(|_| held.definition.is_some());
            let deadlines =
                stacks.filter_map(|stack| if let Life::Time(deadline) = stack.life { Some(deadline) } else { None });
            wake = deadlines.chain(held.next_tick).chain(wake).min();
        }
        let before = std::mem::replace(&mut self.entities[index as usize].wake, wake);
        if before != wake {
            before.map(|time| self.timers.remove(&(time, index)));
            wake.map(|time| self.timers.insert((time, index)));
        }
    }

    #[inline]
    pub fn is_due_by(&self, time: Micros) -> bool {
        self.timers.first().is_some_and(|(due, _)| *due <= time)
    }

    /// The first buff that has a tick or a deadline by `time`.
    pub fn next_due(&self, time: Micros) -> Option<(Tick, &Held)> {
        let &(due, entity) = self.timers.first().filter(|(due, _)| *due <= time)?;
        let buffs = || self.entity(entity).buffs.iter().filter(|held| held.definition.is_some());
        // Ticks go before expiries at the same moment, so three turns of poison hurt three times.
        let expiring = || buffs().find(|held| held.stacks.iter().any(|stack| stack.life == Life::Time(due)));
        let held = buffs().find(|held| held.next_tick == Some(due)).or_else(expiring)?;
        Some((Tick { entity, uid: held.uid }, held))
    }

    /// Moves the clock to what [`World::next_due`] gave. An expiry is settled here; true means that a tick is to be run.
    pub fn settle(&mut self, cx: &mut Cx<'_>, Tick { entity, uid }: Tick) -> bool {
        let due = self.entity(entity).wake.unwrap_or(self.now);
        self.now = self.now.max(due);
        let Some(held) = self.entity(entity).held(uid).filter(|held| held.next_tick == Some(due)) else {
            self.take_stacks(cx, entity, uid, true, |_, stack| stack.life == Life::Time(due));
            return false;
        };
        let next = self.period(cx.content, held).map(|period| due.saturating_add(period));
        self.entity_mut(entity).held_mut(uid).into_iter().for_each(|held| held.next_tick = next);
        self.schedule(cx.content, entity);
        true
    }

    /// Puts off all that a buff has due until `time`.
    pub fn skip_to(&mut self, content: &Registry, Tick { entity, uid }: Tick, time: Micros) {
        if let Some(held) = self.entity_mut(entity).held_mut(uid) {
            let ticks = held.next_tick.is_some_and(|next| next < time);
            held.next_tick = held.next_tick.map(|next| next.max(time));
            for stack in held.stacks.iter_mut().filter(|_| !ticks) {
                if let Life::Time(deadline) = &mut stack.life {
                    *deadline = time.max(*deadline);
                }
            }
        }
        self.schedule(content, entity);
    }

    /// The buffs that tick at the end of this entity's turn.
    pub fn turn_ticks(&self, content: &Registry, index: u32) -> Vec<Tick> {
        let by_turn = |held: &&Held| {
            held.definition(content).is_some_and(|buff| buff.tick_seconds.is_none() && ticking(content, buff))
        };
        self.entity(index).buffs.iter().filter(by_turn).map(|held| Tick { entity: index, uid: held.uid }).collect()
    }

    /// Counts one turn off an entity's stacks and cooldowns.
    pub fn count_turn(&mut self, cx: &mut Cx<'_>, index: u32) {
        let (now, entity) = (self.now, self.entity_mut(index));
        entity.cooldowns.iter_mut().for_each(|cooldown| cooldown.turns = cooldown.turns.saturating_sub(1));
        entity.cooldowns.retain(|cooldown| cooldown.turns > 0 || cooldown.until > now);
        let mut ended = Vec::new();
        for held in &mut entity.buffs {
            for stack in &mut held.stacks {
                if let Life::Turns(turns) = &mut stack.life {
                    *turns = turns.saturating_sub(1);
                    ended.extend((*turns == 0).then_some(held.uid));
                }
            }
        }
        ended
            .into_iter()
            .for_each(|uid| self.take_stacks(cx, index, uid, true, |_, stack| stack.life == Life::Turns(0)));
    }

    /// Turns what is left of each duration into turns as a fight begins, or back into time as it ends.
    pub fn set_counting_turns(&mut self, content: &Registry, counting: bool) {
        let (now, turn) = (self.now, self.turn_length.max(1));
        self.counts_turns = counting;
        for index in 0..self.entities.len() as u32 {
            let entity = self.entity_mut(index);
            for held in &mut entity.buffs {
                let in_turns = held.definition(content).is_some_and(|buff| buff.duration_turns.is_some());
                for stack in &mut held.stacks {
                    let left = stack.life.left(now, turn);
                    stack.life = match stack.life {
                        Life::Time(_) if counting && in_turns => Life::Turns((left as f64 / turn as f64).ceil() as u32),
                        Life::Turns(_) if !counting => Life::Time(now.saturating_add(left)),
                        unchanged => unchanged,
                    };
                }
            }
            for cooldown in entity.cooldowns.iter_mut().filter(|_| !counting) {
                let turns = Life::Turns(std::mem::take(&mut cooldown.turns));
                cooldown.until = cooldown.until.max(now.saturating_add(turns.left(now, turn)));
            }
            self.schedule(content, index);
        }
    }
}
