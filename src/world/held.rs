//! One buff on one entity: its stacks and their timers.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Micros;
use crate::Id;
use crate::content::{Buff, Item, Op, Registry, Stacking};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Held {
    pub uid: u64,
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
    pub caster: Option<u32>,
    /// The one modifier of a buff that a script made up.
    pub scripted: Option<Box<(Id, Op)>>,
    /// For `PropagatesToAttribute`: what each modifier last read on the source.
    pub lent: Vec<f64>,
    /// What is left of its barrier.
    pub barrier: f64,
    pub next_tick: Option<Micros>,
    /// Added while its conditions did not hold.
    pub waiting: bool,
    /// The types that a source is handing it on to; none until it has begun.
    pub spreading: Vec<Id>,
    /// Its grantor is suppressed.
    pub muted: bool,
    /// A status, which does not outlast the fight.
    pub for_the_fight: bool,
    /// Its place in the registry. `None` while it is dormant: undefined, or made into a cycle by a reload.
    #[serde(skip)]
    pub definition: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Source {
    /// `None` in a battle that the source is not part of.
    pub entity: Option<u32>,
    pub uid: u64,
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

impl Held {
    pub(super) fn bind(&mut self, content: &Registry) {
        self.definition = content.buffs.position(&self.buff);
        if let Some(buff) = self.definition(content) {
            self.buff = buff.head.id().clone();
            self.stacks.truncate(buff.max_stacks as usize);
        }
    }

    #[inline]
    pub fn definition<'a>(&self, content: &'a Registry) -> Option<&'a Item<Buff>> {
        self.definition.map(|position| content.buffs.at(position))
    }

    #[inline]
    pub fn active_stacks(&self) -> u32 {
        if self.muted || self.definition.is_none() { 0 } else { self.stacks.len() as u32 }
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

    /// Whether its coming and going are events. A definition's `Modifiers` and an ability's instant purge are not.
    pub(super) fn is_news(&self, buff: &Item<Buff>) -> bool {
        buff.head.part_of.is_none() || !self.passive && buff.removes.is_empty()
    }

    pub fn is_harmful(&self, buff: &Buff) -> bool {
        buff.is_harmful() || self.strength < 0.0
    }

    /// Whether effects that remove buffs may take it.
    pub fn is_removable(&self) -> bool {
        !self.passive && self.source.is_none()
    }

    /// Applies the buff once more, with `stack` as the stack that it would get. False if nothing changed.
    pub(super) fn gain(&mut self, stack: Stack, stacking: Stacking, cap: u32, now: Micros, turn: Micros) -> bool {
        let has_room = self.stacks.len() < cap as usize;
        match stacking {
            _ if self.stacks.is_empty() => self.stacks.push(stack),
            Stacking::Stack if has_room => self.stacks.push(stack),
            Stacking::Stack => return false,
            Stacking::Refresh => {
                self.stacks.iter_mut().for_each(|older| older.life = stack.life);
                self.stacks.extend(has_room.then_some(stack));
            }
            Stacking::Extend => {
                self.stacks.iter_mut().for_each(|older| older.life = older.life.extended(stack.life, now, turn))
            }
            Stacking::Strongest => {
                if self.stacks.iter().any(|older| older.life.left(now, turn) >= stack.life.left(now, turn)) {
                    return false;
                }
                self.stacks = SmallVec::from_buf([stack]);
            }
        }
        true
    }
}

impl Life {
    pub fn left(self, now: Micros, turn: Micros) -> Micros {
        match self {
            Life::Forever => Micros::MAX,
            Life::Time(deadline) => deadline.saturating_sub(now),
            Life::Turns(turns) => turn.saturating_mul(turns.into()),
        }
    }

    fn extended(self, by: Life, now: Micros, turn: Micros) -> Life {
        match (self, by) {
            (Life::Forever, _) | (_, Life::Forever) => Life::Forever,
            (Life::Turns(turns), Life::Turns(more)) => Life::Turns(turns.saturating_add(more)),
            _ => Life::Time(now.saturating_add(self.left(now, turn)).saturating_add(by.left(now, turn))),
        }
    }
}
