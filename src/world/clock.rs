//! Time: deadlines, ticks and turns. Nothing runs by itself; what is due is run when time is moved on.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{BuffInstance, BuffNumber, Cx, Ending, Entity, Life, World};
use crate::content::Registry;
use crate::id::EntityId;

/// Whole microseconds, so that sums of frame times do not drift.
pub(crate) type Micros = i64;

pub(crate) fn micros(milliseconds: f64) -> Micros {
    (milliseconds * 1000.0).round() as Micros
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Clock {
    pub now: Micros,
    /// How long a turn lasts when turns are not being taken.
    pub turn_length: Micros,
    /// In a turn-based fight, turns are counted instead of timed.
    pub counts_turns: bool,
    /// Whose turn it is.
    pub acting: Option<EntityId>,
}

impl Clock {
    pub fn time_of(&self, turns: u32) -> Micros {
        self.turn_length.saturating_mul(turns.into())
    }

    /// Rounded up.
    pub fn turns_in(&self, time: Micros) -> u32 {
        (time as f64 / self.turn_length.max(1) as f64).ceil() as u32
    }

    /// The time between a buff's ticks, if the clock is what drives them.
    fn period(&self, content: &Registry, instance: &BuffInstance) -> Option<Micros> {
        let buff = instance.definition(content).filter(|buff| buff.resolved.ticks && !instance.stacks.is_empty())?;
        let period = match buff.tick_seconds {
            Some(seconds) => micros(seconds.0 * 1000.0),
            None if self.counts_turns => return None,
            None => self.turn_length,
        };
        Some(period.max(1))
    }
}

/// Something that will happen to a buff. They happen in the order of these fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Due {
    pub time: Micros,
    pub falls: Falls,
    pub number: BuffNumber,
}

/// A tick comes before an expiry at the same moment, so three turns of poison hurt three times.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Falls {
    Tick,
    Expiry,
}

impl Entity {
    /// Measures what is left of each duration as this clock does: in turns if it counts them, else in time.
    pub fn adopt_clock(&mut self, content: &Registry, clock: &Clock) {
        for instance in &mut self.buffs {
            instance.adopt_clock(content, clock);
        }
        if !clock.counts_turns {
            for cooldown in &mut self.cooldowns {
                cooldown.until = cooldown.until.max(clock.now.saturating_add(clock.time_of(cooldown.turns)));
                cooldown.turns = 0;
            }
        }
    }

    /// Time stands still for an entity that is away. It catches up when it comes home.
    #[inline]
    pub(super) fn next_due_time(&self) -> Option<Micros> {
        self.schedule.last().filter(|_| !self.is_away).map(|due| due.time)
    }
}

impl World {
    /// Only moves the hands. What is due by then must have been run.
    #[inline]
    pub fn set_now(&mut self, time: Micros) {
        if time > self.clock.now {
            self.clock_mut().now = time;
        }
    }

    pub fn set_acting(&mut self, acting: Option<EntityId>) {
        self.clock_mut().acting = acting;
    }

    pub fn set_turn_length(&mut self, length: Micros) {
        if length != self.clock.turn_length {
            self.clock_mut().turn_length = length;
        }
    }

    /// Writes an entity, and keeps the world's timers in step with its schedule.
    pub(super) fn edit_schedule(&mut self, id: EntityId, edit: impl FnOnce(&mut Entity)) {
        let entity = self.entity_mut(id);
        let before = entity.next_due_time();
        edit(entity);
        let after = entity.next_due_time();
        if before == after {
            return;
        }
        if let Some(time) = before {
            self.timers.remove(&(time, id));
        }
        if let Some(time) = after {
            self.timers.insert((time, id));
        }
    }

    pub(super) fn reschedule(&mut self, content: &Registry, id: EntityId) {
        let clock = self.clock;
        self.edit_schedule(id, |entity| {
            entity.schedule.clear();
            for instance in &mut entity.buffs {
                let number = instance.number;
                let first_tick = clock.period(content, instance).map(|period| clock.now.saturating_add(period));
                instance.next_tick = first_tick.map(|first| instance.next_tick.unwrap_or(first));
                if let Some(time) = instance.next_tick {
                    entity.schedule.push(Due { time, falls: Falls::Tick, number });
                }
                // A dormant buff expires only when its definition has returned.
                let deadline = instance.stacks.iter().filter_map(|stack| stack.life.deadline()).min();
                if let Some(time) = deadline.filter(|_| !instance.is_dormant()) {
                    entity.schedule.push(Due { time, falls: Falls::Expiry, number });
                }
            }
            entity.schedule.sort_unstable_by_key(|due| Reverse(*due));
        });
    }

    /// The first thing that is due by `time`, and on whom.
    #[inline]
    pub fn next_due(&self, time: Micros) -> Option<(EntityId, Due)> {
        let &(_, id) = self.timers.first().filter(|(due, _)| *due <= time)?;
        Some((id, *self.entity(id).schedule.last()?))
    }

    /// Moves the clock to what [`World::next_due`] gave, and takes the stacks that expire or sets the next tick.
    pub fn reach(&mut self, cx: &mut Cx<'_>, id: EntityId, due: Due) {
        self.set_now(due.time);
        match due.falls {
            Falls::Expiry => {
                self.take_stacks(cx, id, due.number, Ending::Expired, |_, stack| stack.life == Life::Time(due.time));
            }
            Falls::Tick => {
                let period =
                    self.entity(id).buff(due.number).and_then(|instance| self.clock.period(cx.content, instance));
                self.move_first_tick(id, due, period.map(|period| due.time.saturating_add(period)));
            }
        }
    }

    fn move_first_tick(&mut self, id: EntityId, due: Due, to: Option<Micros>) {
        self.edit_buff(id, due.number, |instance| instance.next_tick = to);
        self.edit_schedule(id, |entity| {
            entity.schedule.pop();
            if let Some(time) = to {
                let next = Due { time, ..due };
                let position = entity.schedule.partition_point(|other| *other > next);
                entity.schedule.insert(position, next);
            }
        });
    }

    /// Puts off what [`World::next_due`] gave until `time`.
    pub fn put_off(&mut self, content: &Registry, id: EntityId, due: Due, time: Micros) {
        if due.falls == Falls::Tick {
            return self.move_first_tick(id, due, Some(time));
        }
        self.edit_buff(id, due.number, |instance| {
            instance.next_tick = instance.next_tick.map(|next| next.max(time));
            for stack in &mut instance.stacks {
                if let Life::Time(deadline) = &mut stack.life {
                    *deadline = time.max(*deadline);
                }
            }
        });
        self.reschedule(content, id);
    }

    /// The buffs that tick at the end of this entity's turn.
    pub fn turn_ticks(&self, content: &Registry, id: EntityId) -> SmallVec<[BuffNumber; 4]> {
        self.entity(id).buffs_where(|instance| {
            instance.definition(content).is_some_and(|buff| buff.resolved.ticks && buff.tick_seconds.is_none())
        })
    }

    /// Counts one turn off an entity's cooldowns and stacks.
    pub fn count_turn(&mut self, cx: &mut Cx<'_>, id: EntityId) {
        let now = self.clock.now;
        let entity = self.entity_mut(id);
        entity.cooldowns.retain_mut(|cooldown| {
            cooldown.turns = cooldown.turns.saturating_sub(1);
            cooldown.is_running(now)
        });
        for instance in &mut entity.buffs {
            for stack in &mut instance.stacks {
                if let Life::Turns(turns) = &mut stack.life {
                    *turns = turns.saturating_sub(1);
                }
            }
        }
        let is_over = |life: Life| life == Life::Turns(0);
        for number in entity.buffs_where(|instance| instance.stacks.iter().any(|stack| is_over(stack.life))) {
            self.take_stacks(cx, id, number, Ending::Expired, |_, stack| is_over(stack.life));
        }
    }

    /// Turns what is left of each duration into turns as a fight begins, or back into time as it ends.
    pub fn set_counting_turns(&mut self, content: &Registry, counts_turns: bool) {
        self.clock_mut().counts_turns = counts_turns;
        let clock = self.clock;
        for id in EntityId::up_to(self.entities.len()) {
            if self.entity(id).buffs.is_empty() && self.entity(id).cooldowns.is_empty() {
                continue;
            }
            self.entity_mut(id).adopt_clock(content, &clock);
            self.reschedule(content, id);
        }
    }
}
