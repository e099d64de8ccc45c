//! What an encounter has yet to do: a queue of steps, each plain data. A step puts those that follow from it in front.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::movement::Walk;
use super::pauses::PauseAfter;
use super::questions::{Ask, Prompt};
use super::reactions::Attack;
use super::script_steps::{Caller, Order, ScriptStep};
use super::using::Use;
use super::{forgetting, judge};
use crate::battle::{Scene, Stage};
use crate::content::Prevented;
use crate::event::Outcome;
use crate::id::EntityId;
use crate::world::Micros;
use crate::{Diagnostic, Id, Result};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Agenda {
    pub(super) steps: VecDeque<Step>,
    /// The units in the order that they rolled. Those that have joined since act after them.
    pub(super) initiative: Vec<EntityId>,
    /// The round after which a playout is called off.
    #[serde(skip)]
    pub(super) last_round: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) pause: Option<PauseAfter>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(in crate::battle) enum Step {
    StartRound,
    /// Has the rulebook say what the round is made of.
    PlayRound,
    /// The next turn, if the round has one left. `position` is how far it has come in the order of initiative.
    StartTurn {
        position: usize,
    },
    /// A turn that a script has given.
    ExtraTurn(EntityId),
    /// Has the rulebook say what a turn is made of.
    PlayTurn(EntityId),
    /// Waits for the next decision of a turn.
    Decide(Turn),
    /// Carries a use out, waiting for reactions on the way. It is part of a turn, unless a script ordered it.
    Use(Box<Use>, Option<Turn>),
    Walk(Box<Walk>),
    EndTurn(EntityId),
    EndRound,
    /// Runs a function of a script.
    Script(Box<ScriptStep>),
    /// Waits for the answers to a script's questions.
    Ask(Box<Ask>),
    /// Begins a use that a script has ordered.
    Order(Box<Order>),
    /// The fight is not judged before this, as the rulebook has chosen to play on.
    Judge,
    /// A script has ended the fight, with this result for the attacker.
    Finish(Outcome),
    /// Waits for a scenario to step on.
    Pause,
    /// The fight had come to this result for the attacker when it paused for the last time.
    Decided(Outcome),
    /// Waits for the host, who moves the clock.
    RealTime {
        next_round: Micros,
    },
    /// In an open-ended fight with an empty side: waits for the host to let the next round begin.
    Lull,
    /// Forgets the newcomers that are gone. No step after it refers to a unit.
    Forget,
    /// The fight has been called off.
    Stop,
}

/// What the unit whose turn it is has done so far.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::battle) struct Turn {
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
    /// One that a script has put.
    Prompt(&'a Prompt),
}

impl Question<'_> {
    /// The unit that must decide.
    pub fn unit(self) -> EntityId {
        match self {
            Question::Turn(turn) => turn.unit,
            Question::Reaction(attack) => attack.reactor,
            Question::Prompt(prompt) => prompt.unit,
        }
    }
}

impl Turn {
    pub fn of(unit: EntityId) -> Turn {
        Turn { unit, decisions: 0, moved: 0.0 }
    }

    pub fn can_act(self, scene: Scene<'_>) -> bool {
        let entity = scene.entity(self.unit);
        entity.is_standing() && !entity.is_benched() && !entity.is_prevented(Prevented::Actions)
    }

    /// Free actions and short steps could otherwise fill a turn for ever.
    pub fn has_decisions_left(self, scene: Scene<'_>) -> bool {
        self.decisions < scene.content.limits.decisions
    }
}

impl Agenda {
    pub(super) fn question(&self, scene: Scene<'_>) -> Option<Question<'_>> {
        match self.steps.front()? {
            Step::Use(using, _) => using.awaited_reaction().map(Question::Reaction),
            _ if scene.has_queued_steps() => None,
            Step::Decide(turn) if turn.can_act(scene) && turn.has_decisions_left(scene) => Some(Question::Turn(*turn)),
            Step::Ask(ask) => ask.open_prompt().map(Question::Prompt),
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

    /// Lets the next round begin, if it waits for that.
    pub fn end_lull(&mut self) {
        self.steps.retain(|step| !matches!(step, Step::Lull));
    }

    /// Has a round come next, once the host has had the chance to bring in a wave.
    pub(super) fn plan_round(&mut self, scene: Scene<'_>) {
        self.put_first([Step::StartRound]);
        if scene.is_open_ended() && judge::has_empty_side(scene) {
            self.put_first([Step::Lull]);
        }
        self.plan_to_forget(scene);
    }

    /// Does nothing in the middle of a round, whose end will see to it.
    pub(in crate::battle) fn plan_to_forget(&mut self, scene: Scene<'_>) {
        let is_between_rounds = |step: &Step| matches!(step, Step::StartRound | Step::Lull | Step::RealTime { .. });
        if forgetting::may_be_due(scene) && self.steps.iter().all(is_between_rounds) {
            self.put_first([Step::Forget]);
        }
    }

    /// Puts steps in front of the rest, in this order.
    pub(super) fn put_first<const N: usize>(&mut self, steps: [Step; N]) {
        for step in steps.into_iter().rev() {
            self.steps.push_front(step);
        }
    }

    /// Puts what scripts have queued in front of the rest, unless a use is under way.
    #[inline]
    pub(super) fn take_queued(&mut self, stage: &mut Stage<'_>) {
        if stage.scene().has_queued_steps()
            && !matches!(self.steps.front(), Some(Step::Use(..)))
            && let Some(battle) = stage.battle_mut()
        {
            self.insert(&mut battle.queue_mut().steps);
        }
    }

    /// Nothing comes before the end of the fight, and an extra turn waits for the turn that is under way.
    fn insert(&mut self, queued: &mut Vec<Step>) {
        if matches!(self.steps.front(), Some(Step::Stop | Step::Finish(_))) {
            return queued.clear();
        }
        if let Some(finish) = queued.iter().find(|step| matches!(step, Step::Finish(_))) {
            self.steps = VecDeque::from([finish.clone()]);
            return queued.clear();
        }
        let is_extra_turn = |step: &Step| matches!(step, Step::ExtraTurn(_));
        if queued.iter().any(is_extra_turn)
            && let Some(end_of_turn) = self.steps.iter().position(|step| matches!(step, Step::EndTurn(_)))
        {
            let waiting = self.steps.iter().skip(end_of_turn + 1).take_while(|step| is_extra_turn(step)).count();
            for (turn, position) in queued.extract_if(.., |step| is_extra_turn(step)).zip(end_of_turn + 1 + waiting..) {
                self.steps.insert(position, turn);
            }
        }
        for step in queued.drain(..).rev() {
            self.steps.push_front(step);
        }
    }

    /// Refuses to go on with a fight that a reload has taken a part of.
    pub fn check_complete(&self, scene: Scene<'_>) -> Result<()> {
        let (lack, way_out) = if let Some(id) = scene.dormant_fighter() {
            (format!("no loaded mod defines `{id}`"), "that character")
        } else if let Some(id) = scene.battle.and_then(|battle| battle.lost_rulebook(scene.content)) {
            (format!("the script of the ruleset `{id}` is gone, or did not load"), "it")
        } else if let Some(step) = self.lost_step(scene) {
            (format!("its rules no longer have the step `{step}`"), "that function")
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(format!("this fight cannot go on, as {lack}"))
            .with_code("dormant")
            .with_hint(format!("bring {way_out} back, or stop the fight, which is a draw")))
    }

    /// A step that the rules have queued, and that their script no longer has.
    fn lost_step<'a>(&'a self, scene: Scene<'a>) -> Option<&'a Id> {
        let rulebook = scene.content.binding(scene.rulebook()?);
        let queued = scene.battle.iter().flat_map(|battle| &battle.queue().steps);
        let mut names = self.steps.iter().chain(queued).filter_map(|step| match step {
            Step::Script(step) => Some(&**step),
            Step::Ask(ask) => Some(&ask.resume),
            _ => None,
        });
        names.find(|step| step.by.is_rules() && rulebook.function(&step.name).is_none()).map(|step| &step.name)
    }

    pub(super) fn unit_at(&self, scene: Scene<'_>, position: usize) -> Option<EntityId> {
        self.initiative.get(position).copied().or_else(|| scene.everyone().nth(position))
    }

    /// Every unit that it refers to.
    pub fn units(&self) -> impl Iterator<Item = EntityId> {
        self.initiative.iter().copied().chain(self.steps.iter().flat_map(Step::units))
    }
}

impl Step {
    fn units(&self) -> Vec<EntityId> {
        match self {
            Step::Decide(Turn { unit, .. }) | Step::ExtraTurn(unit) | Step::PlayTurn(unit) | Step::EndTurn(unit) => {
                vec![*unit]
            }
            Step::Use(using, turn) => using.units().chain(turn.map(|turn| turn.unit)).collect(),
            Step::Walk(walk) => vec![walk.turn.unit],
            Step::Script(step) => step.by.owner.into_iter().collect(),
            Step::Ask(ask) => ask.units().collect(),
            Step::Order(order) => order.units().collect(),
            Step::StartRound
            | Step::PlayRound
            | Step::StartTurn { .. }
            | Step::EndRound
            | Step::Judge
            | Step::Finish(_)
            | Step::Pause
            | Step::Decided(_)
            | Step::RealTime { .. }
            | Step::Lull
            | Step::Forget
            | Step::Stop => Vec::new(),
        }
    }

    /// The script that queued it.
    pub(super) fn caller(&self) -> Option<&Caller> {
        match self {
            Step::Script(step) => Some(&step.by),
            Step::Ask(ask) => Some(&ask.resume.by),
            Step::Order(order) => Some(&order.by),
            _ => None,
        }
    }
}

/// What scripts have asked for since the loop last looked. Hooks write this, as they cannot reach the agenda.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::battle) struct Queue {
    pub(super) steps: Vec<Step>,
    /// By definition, how many it has asked for in this round.
    pub(super) counts: Vec<(Id, u32)>,
}

impl Queue {
    pub fn is_unused(&self) -> bool {
        self.steps.is_empty() && self.counts.is_empty()
    }

    /// Gives how many steps `by` has now asked for.
    pub fn push(&mut self, by: &Id, step: Step) -> u32 {
        self.steps.push(step);
        self.count(by)
    }

    pub(super) fn count(&mut self, by: &Id) -> u32 {
        match self.counts.iter_mut().find(|(known, _)| known == by) {
            Some((_, count)) => {
                *count = count.saturating_add(1);
                *count
            }
            None => {
                self.counts.push((by.clone(), 1));
                1
            }
        }
    }

    /// Takes back the last [`Queue::push`].
    pub fn take_back(&mut self, by: &Id) {
        self.steps.pop();
        self.counts.retain_mut(|(known, count)| {
            *count -= u32::from(known == by);
            *count > 0
        });
    }

    pub fn units(&self) -> impl Iterator<Item = EntityId> {
        self.steps.iter().flat_map(Step::units)
    }
}

impl Scene<'_> {
    #[inline]
    pub(crate) fn has_queued_steps(self) -> bool {
        self.battle.is_some_and(|battle| !battle.queue().steps.is_empty())
    }
}
