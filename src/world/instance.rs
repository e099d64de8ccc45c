//! One buff on one entity: its stacks and their timers.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::{Clock, Micros, bounded};
use crate::Id;
use crate::content::{Buff, BuffId, Item, Op, Registry, Stacking, StatCode};
use crate::id::EntityId;

/// Tells a buff instance from every other of its session. A later one has a higher number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct BuffNumber(pub u64);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BuffInstance {
    #[serde(rename = "uid")]
    pub number: BuffNumber,
    pub buff: Id,
    /// Set on a copy that propagation made.
    pub source: Option<Source>,
    /// What keeps it apart from the same buff put there another way: a skill, an item or a script.
    pub grantor: Option<Id>,
    /// Whether it stays for as long as its grantor does.
    pub passive: bool,
    /// Oldest first.
    pub stacks: SmallVec<[Stack; 1]>,
    /// What its amounts are multiplied by.
    pub strength: f64,
    /// Who its formulas are rolled for, if not its holder.
    pub caster: Option<EntityId>,
    pub scripted: Option<Box<ScriptedModifier>>,
    /// For `PropagatesToAttribute`: what each modifier last read on the source.
    #[serde(rename = "lent")]
    pub readings: Vec<f64>,
    /// What is left of its barrier.
    pub barrier: f64,
    pub next_tick: Option<Micros>,
    /// How long it had left when it was last applied, unless that was for ever.
    #[serde(skip_serializing_if = "super::entity::is_zero")]
    pub duration: Micros,
    /// Added while its conditions did not hold.
    pub waiting: bool,
    /// The types that a source is handing it on to; none until it has begun.
    pub spreading: Vec<Id>,
    /// Its grantor is suppressed.
    pub muted: bool,
    /// A status, which does not outlast the fight.
    pub for_the_fight: bool,
    /// It is this unit's share of a buff that covers a side or the field, and comes and goes with that.
    #[serde(skip_serializing_if = "super::entity::is_false")]
    pub covering: bool,
    /// Its holder was away in a fight when it was given this, so it is the fighter's instance that tells what is left of it.
    #[serde(skip_serializing_if = "super::entity::is_false")]
    pub given_while_away: bool,
    /// `None` while it is dormant: undefined, or made into a cycle by a reload.
    #[serde(skip)]
    pub key: Option<BuffId>,
}

/// The one modifier of a buff that a script made up. Its amount is the buff's strength.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ScriptedModifier(pub StatCode, pub Op);

impl ScriptedModifier {
    /// Such a buff goes by the name of the attribute that it changes.
    pub fn name(&self, strength: f64) -> Id {
        let ScriptedModifier(stat, op) = self;
        let change = match op {
            Op::Set => "set",
            _ if strength < 0.0 => "down",
            _ => "up",
        };
        format!("{} {change}", stat.code).into()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Source {
    /// `None` in a battle that the source is not part of.
    pub entity: Option<EntityId>,
    #[serde(rename = "uid")]
    pub number: BuffNumber,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Stack {
    /// Says which of two stacks came later.
    pub order: u64,
    pub life: Life,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Life {
    Forever,
    /// On a stack, the deadline. In an [`Application`](super::Application), the duration.
    Time(Micros),
    Turns(u32),
}

impl BuffInstance {
    pub(super) fn bind(&mut self, content: &Registry) {
        self.key = content.buffs.find(&self.buff);
        if let Some(buff) = self.definition(content) {
            self.buff = buff.meta.id().clone();
            self.stacks.truncate(buff.max_stacks as usize);
        }
    }

    #[inline]
    pub fn definition<'a>(&self, content: &'a Registry) -> Option<&'a Item<Buff>> {
        self.key.map(|key| &content.buffs[key])
    }

    #[inline]
    pub fn is_dormant(&self) -> bool {
        self.key.is_none()
    }

    /// What players see.
    pub fn name(&self, content: &Registry) -> Id {
        match &self.scripted {
            Some(scripted) => scripted.name(self.strength),
            None => self.definition(content).map_or(&self.buff, |buff| &buff.meta.name).clone(),
        }
    }

    #[inline]
    pub fn active_stacks(&self) -> u32 {
        if self.muted || self.is_dormant() { 0 } else { self.stacks.len() as u32 }
    }

    /// Whether it acts on its holder, which a source does only if its own type is listed.
    #[inline]
    pub fn acts_on(&self, buff: &Buff, entity_type: &Id) -> bool {
        buff.propagates_to.is_empty() || self.source.is_some() || buff.propagates_to.contains(entity_type)
    }

    /// Its definition, if it is active and acts on its holder.
    #[inline]
    pub fn in_force<'a>(&self, content: &'a Registry, entity_type: &Id) -> Option<&'a Item<Buff>> {
        self.definition(content).filter(|buff| self.active_stacks() > 0 && self.acts_on(buff, entity_type))
    }

    /// Each of its modifiers: the attribute that it names, its op, and the amount of one stack.
    #[inline]
    pub(super) fn modifiers<'a>(&'a self, buff: &'a Buff) -> impl Iterator<Item = (&'a StatCode, Op, f64)> {
        let defined = buff.modifiers.iter().map(|one| (&one.attribute, one.op, bounded(one.value.0 * self.strength)));
        defined.chain(self.scripted.as_deref().map(|ScriptedModifier(stat, op)| (stat, *op, self.strength)))
    }

    pub(super) fn read_on_source(&self, modifier: usize) -> f64 {
        self.readings.get(modifier).copied().unwrap_or(0.0)
    }

    pub fn source_entity(&self) -> Option<EntityId> {
        self.source?.entity
    }

    /// Whether its coming and going are events. A definition's `Modifiers` and an ability's instant purge are not.
    pub(super) fn is_announced(&self, buff: &Item<Buff>) -> bool {
        !self.covering && (buff.meta.part_of.is_none() || !self.passive && buff.removes.is_empty())
    }

    pub fn is_harmful(&self, buff: &Buff) -> bool {
        buff.is_harmful() || self.strength < 0.0
    }

    /// Whether effects that remove buffs may take it.
    pub fn is_removable(&self) -> bool {
        !self.passive && !self.covering && self.source.is_none()
    }

    /// Applies the buff once more, with `stack` as the stack that it would get. False if nothing changed.
    pub(super) fn gain(&mut self, stack: Stack, stacking: Stacking, max_stacks: u32, clock: &Clock) -> bool {
        let has_room = self.stacks.len() < max_stacks as usize;
        match stacking {
            _ if self.stacks.is_empty() => self.stacks.push(stack),
            Stacking::Stack if has_room => self.stacks.push(stack),
            Stacking::Stack => return false,
            Stacking::Refresh => {
                for older in &mut self.stacks {
                    older.life = stack.life;
                }
                if has_room {
                    self.stacks.push(stack);
                }
            }
            Stacking::Extend => {
                for older in &mut self.stacks {
                    older.life = older.life.extended(stack.life, clock);
                }
            }
            Stacking::Strongest => {
                if self.stacks.iter().any(|older| older.life.left(clock) >= stack.life.left(clock)) {
                    return false;
                }
                self.stacks = smallvec![stack];
            }
        }
        self.duration = self.longest_life(clock).map_or(0, |life| life.left(clock));
        true
    }

    /// That of the stack which will go last. `None` if it has none, or one that stays.
    pub fn longest_life(&self, clock: &Clock) -> Option<Life> {
        let lives = self.stacks.iter().map(|stack| stack.life);
        lives.max_by_key(|life| life.left(clock)).filter(|life| *life != Life::Forever)
    }

    /// Measures what is left of each stack as this clock does: in turns if it counts them, else in time.
    pub(super) fn adopt_clock(&mut self, content: &Registry, clock: &Clock) {
        let is_in_turns = self.definition(content).is_some_and(|buff| buff.duration_turns.is_some());
        for stack in &mut self.stacks {
            let left = stack.life.left(clock);
            stack.life = match stack.life {
                Life::Time(_) if clock.counts_turns && is_in_turns => Life::Turns(clock.turns_in(left)),
                Life::Turns(_) if !clock.counts_turns => Life::Time(clock.now.saturating_add(left)),
                unchanged => unchanged,
            };
        }
    }

    /// Moves its deadlines, for a clock that is so much ahead of the one that they were set by.
    pub(super) fn shift_time(&mut self, by: Micros) {
        self.next_tick = self.next_tick.map(|time| time.saturating_add(by));
        for stack in &mut self.stacks {
            if let Life::Time(deadline) = &mut stack.life {
                *deadline = deadline.saturating_add(by);
            }
        }
    }
}

impl Life {
    /// For the life of a stack.
    pub fn left(self, clock: &Clock) -> Micros {
        match self {
            Life::Forever => Micros::MAX,
            Life::Time(deadline) => deadline.saturating_sub(clock.now),
            Life::Turns(turns) => clock.time_of(turns),
        }
    }

    pub fn deadline(self) -> Option<Micros> {
        if let Life::Time(deadline) = self { Some(deadline) } else { None }
    }

    fn extended(self, by: Life, clock: &Clock) -> Life {
        match (self, by) {
            (Life::Forever, _) | (_, Life::Forever) => Life::Forever,
            (Life::Turns(turns), Life::Turns(more)) => Life::Turns(turns.saturating_add(more)),
            _ => Life::Time(clock.now.saturating_add(self.left(clock)).saturating_add(by.left(clock))),
        }
    }
}
