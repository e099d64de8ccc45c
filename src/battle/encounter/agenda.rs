//! What an encounter has yet to do: a queue of steps, each plain data. A step puts those that follow from it in front.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::reactions::Attack;
use super::using::Use;
use crate::battle::Scene;
use crate::content::Prevented;
use crate::id::EntityId;
use crate::world::Micros;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Agenda {
    pub(super) steps: VecDeque<Step>,
    /// The units in the order that they rolled. Those that have joined since act after them.
    pub(super) initiative: Vec<EntityId>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Step {
    StartRound,
    /// The turn of the unit at this position in the order; past the last, the end of the round.
    StartTurn {
        position: usize,
    },
    /// Waits for the next decision of a turn.
    Decide(Turn),
    /// Carries a use out, waiting for reactions on the way.
    Use(Box<Use>, Turn),
    EndTurn(EntityId),
    /// Waits for the host, who moves the clock.
    RealTime {
        next_round: Micros,
    },
    /// The fight has been called off.
    Stop,
}

/// What the unit whose turn it is has done so far.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Turn {
    pub unit: EntityId,
    pub decisions: u32,
    /// In metres.
    pub moved: f64,
}

/// What a fight is waiting for.
#[derive(Clone, Copy)]
pub(super) enum Question<'a> {
    Turn(Turn),
    Reaction(Attack<'a>),
}

impl Question<'_> {
    /// The unit that must decide.
    pub fn unit(self) -> EntityId {
        match self {
            Question::Turn(turn) => turn.unit,
            Question::Reaction(attack) => attack.reactor,
        }
    }
}

impl Turn {
    pub fn can_act(self, scene: Scene<'_>) -> bool {
        let entity = scene.entity(self.unit);
        entity.is_standing() && !entity.is_prevented(Prevented::Actions)
    }

    /// Free actions and short steps could otherwise fill a turn for ever.
    pub fn has_decisions_left(self, scene: Scene<'_>) -> bool {
        self.decisions < scene.content.limits.decisions
    }
}

impl Agenda {
    pub(super) fn question(&self, scene: Scene<'_>) -> Option<Question<'_>> {
        match self.steps.front()? {
            Step::Decide(turn) if turn.can_act(scene) && turn.has_decisions_left(scene) => Some(Question::Turn(*turn)),
            Step::Use(using, _) => using.awaited_reaction().map(Question::Reaction),
            _ => None,
        }
    }

    pub fn awaits_decision(&self, scene: Scene<'_>) -> bool {
        self.question(scene).is_some()
    }

    /// Calls the fight off. With both sides standing, it is a draw.
    pub fn stop(&mut self) {
        self.steps = VecDeque::from([Step::Stop]);
    }

    /// Puts steps in front of the rest, in this order.
    pub(super) fn put_first<const N: usize>(&mut self, steps: [Step; N]) {
        for step in steps.into_iter().rev() {
            self.steps.push_front(step);
        }
    }

    pub(super) fn unit_at(&self, scene: Scene<'_>, position: usize) -> Option<EntityId> {
        self.initiative.get(position).copied().or_else(|| scene.everyone().nth(position))
    }

    /// Every unit that it refers to.
    pub fn units(&self) -> impl Iterator<Item = EntityId> {
        let of_step = |step: &Step| match step {
            Step::Decide(Turn { unit, .. }) | Step::EndTurn(unit) => vec![*unit],
            Step::Use(using, turn) => using.units().chain([turn.unit]).collect(),
            Step::StartRound | Step::StartTurn { .. } | Step::RealTime { .. } | Step::Stop => Vec::new(),
        };
        self.initiative.iter().copied().chain(self.steps.iter().flat_map(of_step))
    }
}
