//! The fight's loop: it takes step after step, and has decisions made.

use super::agenda::{Question, Step, Turn};
use super::judge::judge;
use super::pauses::PauseAfter;
use super::rounds::{close_round, end_turn, start_round, start_turn};
use super::using::{Aiming, Progress};
use super::{
    Action, Agenda, Choice, Manner, Policy, Refusal, forgetting, lookahead, movement, options, policy, questions,
    random_policy, reactions, script_steps, using,
};
use crate::Diagnostic;
use crate::battle::phases::{self, AttemptResult};
use crate::battle::rulebook::{self, Subject};
use crate::battle::{Arg, Phase, Resolution, Stage, time};
use crate::content::{Data, Hook};
use crate::event::{Event, Side};
use crate::id::EntityId;

/// Rolls initiative, once the start phase is over.
pub(in crate::battle) fn first_agenda(stage: &mut Stage<'_>, last: &Agenda) -> Agenda {
    phases::enter(stage, Phase::Encounter);
    if stage.scene().is(Resolution::RealTime) {
        return Agenda { steps: [Step::RealTime { next_round: stage.world.now() }].into(), ..Agenda::default() };
    }
    let mut rolled = Vec::new();
    for unit in stage.scene().everyone() {
        let formula = stage.rules.initiative.as_ref();
        rolled.push((formula.map_or(0.0, |formula| stage.world.number(&mut stage.cx, formula, unit, None)), unit));
    }
    rolled.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let initiative = rolled.into_iter().map(|(_, unit)| unit).collect();
    let mut agenda = Agenda { initiative, ..Agenda::pausing_after(last.pause.clone()) };
    agenda.plan_round(stage.scene());
    if agenda.pause.is_some() {
        agenda.put_first([Step::Pause]);
    }
    agenda
}

/// Works off the agenda until the encounter is decided. `None` if it waits for the host, who decides for `played`, or if
/// its rules have failed.
pub(in crate::battle) fn run(stage: &mut Stage<'_>, agenda: &mut Agenda, played: &[Side]) -> Option<AttemptResult> {
    // In real time nothing waits, so even a script's questions go to the policies.
    let played = if stage.scene().is(Resolution::Turns) { played } else { &[] };
    while !stage.has_failed() {
        if stage.cx.work.is_exhausted {
            agenda.stop();
        }
        agenda.take_queued(stage);
        if let Some(result) = judge(stage, agenda) {
            stage.world.set_acting(None);
            return (!agenda.pause_before_end(stage, result.outcome)).then_some(result);
        }
        let decider = agenda.question(stage.scene()).and_then(|question| stage.scene().unit(question.unit()));
        match (decider, agenda.steps.front()) {
            (Some(unit), _) if played.contains(&unit.side) && !unit.has_left && !stage.has_failed() => return None,
            (Some(_), _) => answer_by_policy(stage, agenda),
            (None, Some(Step::Use(..))) => take_step(stage, agenda),
            // Judging has run hooks, and what they queued comes first.
            _ if stage.scene().has_queued_steps() => {}
            (None, Some(Step::RealTime { .. } | Step::Lull | Step::Pause)) => return None,
            (None, _) => take_step(stage, agenda),
        }
    }
    None
}

/// Works off what scripts have queued in a trial or a use outside a battle, where nothing waits, no turn is taken and
/// nobody wins.
pub(super) fn run_queued(stage: &mut Stage<'_>) {
    let agenda = &mut Agenda::default();
    agenda.take_queued(stage);
    while !agenda.steps.is_empty() && !stage.has_failed() && !stage.cx.work.is_exhausted {
        if agenda.awaits_decision(stage.scene()) {
            answer_by_policy(stage, agenda);
        } else if agenda.steps.pop_front_if(|step| matches!(step, Step::ExtraTurn(_))).is_none() {
            take_step(stage, agenda);
        }
        agenda.take_queued(stage);
    }
}

/// Takes a step that waits for nobody.
fn take_step(stage: &mut Stage<'_>, agenda: &mut Agenda) {
    stage.explained.clear();
    let Some(step) = agenda.steps.pop_front() else { return };
    match step {
        Step::StartRound => {
            start_round(stage);
            let is_replaced = stage.scene().rulebook_has(Hook::PlayRound);
            agenda.put_first([
                if is_replaced { Step::PlayRound } else { Step::StartTurn { position: 0 } },
                Step::EndRound,
            ]);
        }
        Step::PlayRound if stage.scene().rulebook_has(Hook::PlayRound) => {
            rulebook::apply(stage, Hook::PlayRound, None, Subject::Round, &[]);
        }
        Step::PlayRound => agenda.put_first([Step::StartTurn { position: 0 }]),
        Step::StartTurn { position } => {
            if let Some((unit, position)) = next_turn(stage, agenda, position) {
                agenda.put_first([Step::StartTurn { position }]);
                start_turn(stage, agenda, unit);
            }
        }
        Step::ExtraTurn(unit) => start_turn(stage, agenda, unit),
        Step::PlayTurn(unit) => play_turn(stage, agenda, unit),
        Step::Decide(turn) if turn.can_act(stage.scene()) => warn_of_long_turn(stage, turn),
        Step::Use(mut using, turn) => match using::carry_out(stage, &mut using) {
            Progress::AwaitsReaction => agenda.put_first([Step::Use(using, turn)]),
            Progress::Done { ends_turn } => {
                if let Some(turn) = turn.filter(|_| !ends_turn) {
                    agenda.put_first([Step::Decide(turn)]);
                }
                // Uses that began together end together.
                if !matches!(agenda.steps.front(), Some(Step::Use(..))) {
                    agenda.pause_after(|| PauseAfter::Use);
                }
            }
        },
        Step::Walk(walk) => agenda.put_first([movement::walk(stage, *walk)]),
        Step::EndTurn(unit) => {
            end_turn(stage, unit);
            agenda.pause_after(|| PauseAfter::Turn);
        }
        Step::EndRound => {
            time::advance_to(stage, stage.world.now().saturating_add(stage.world.clock().turn_length));
            close_round(stage);
            if agenda.last_round == Some(stage.scene().round()) {
                agenda.put_first([Step::Stop]);
            } else {
                agenda.plan_round(stage.scene());
            }
            agenda.pause_after(|| PauseAfter::Round);
        }
        Step::Forget => forgetting::forget(stage),
        Step::Script(step) => {
            agenda.pause_after(|| PauseAfter::Step(step.name.clone()));
            script_steps::run(stage, &step, None);
        }
        Step::Ask(ask) => {
            agenda.pause_after(|| PauseAfter::Step(ask.resume.name.clone()));
            ask.resume(stage);
        }
        Step::Order(order) => script_steps::begin_uses(stage, agenda, &order),
        Step::Decide(_)
        | Step::Judge
        | Step::Finish(_)
        | Step::Pause
        | Step::Decided(_)
        | Step::RealTime { .. }
        | Step::Lull
        | Step::Stop => {}
    }
}

/// Whose turn is next, and how far the order of initiative has then come.
#[inline]
fn next_turn(stage: &mut Stage<'_>, agenda: &Agenda, position: usize) -> Option<(EntityId, usize)> {
    const RULE: Hook = Hook::NextTurn;
    let scene = stage.scene();
    if !scene.rulebook_has(RULE) {
        return Some((agenda.unit_at(scene, position)?, position + 1));
    }
    let units = scene.units().len();
    let upcoming = (position..units).rev().filter_map(|position| agenda.unit_at(scene, position)).collect();
    let (answer, subject) = rulebook::apply(stage, RULE, None, Subject::NextTurn(upcoming), &[]);
    let Subject::NextTurn(upcoming) = subject? else { return None };
    let unit = answer.entity().filter(|&unit| stage.scene().unit(unit).is_some())?;
    let rules = stage.rules.meta.id();
    let limit = stage.cx.content.limits.queued_steps;
    if stage.battle_mut()?.queue_mut().count(rules) > limit {
        rulebook::fail(stage, RULE, script_steps::too_many_steps(limit));
    }
    Some((unit, units - upcoming.len()))
}

fn play_turn(stage: &mut Stage<'_>, agenda: &mut Agenda, unit: EntityId) {
    if !stage.scene().rulebook_has(Hook::PlayTurn) {
        agenda.put_first([Step::Decide(Turn::of(unit))]);
    } else if Turn::of(unit).can_act(stage.scene()) {
        rulebook::apply(stage, Hook::PlayTurn, Some(unit), Subject::Turn(unit), &[Arg::Data(&Data::Entity(unit))]);
    }
}

/// Answers for the unit that the fight is waiting for.
pub(crate) fn decide(stage: &mut Stage<'_>, agenda: &mut Agenda, choice: &Choice) -> Result<(), Refusal> {
    let question = agenda.question(stage.scene()).ok_or(Refusal::NoDecision)?;
    let action = match (question, choice) {
        // A reaction has its own targets.
        (Question::Reaction(_), Choice::Use { ability, .. }) => Choice::ability(ability, []).action(stage.scene())?,
        _ => choice.action(stage.scene())?,
    };
    match action {
        Some(action) => answer(stage, agenda, &action)?,
        None => answer_by_policy(stage, agenda),
    }
    Ok(())
}

pub(super) fn answer_by_policy(stage: &mut Stage<'_>, agenda: &mut Agenda) {
    if let Some(Step::Ask(ask)) = agenda.steps.front_mut()
        && let Some(prompt) = ask.open_prompt()
        && matches!(stage.scene().policy_of(prompt.unit), Some(Policy::Random))
        && let Some(answer) = random_policy::answer(stage, prompt)
    {
        return ask.give_answer(answer);
    }
    if let Some(question) = agenda.question(stage.scene()) {
        let unit = question.unit();
        let found = match stage.scene().policy_of(unit) {
            Some(&Policy::Lookahead { effort }) if stage.scene().is(Resolution::Turns) => {
                lookahead::choose(stage, agenda, effort)
            }
            _ => None,
        };
        let plan = found.map_or_else(|| policy::plan(stage, question), policy::Plan::Take);
        policy::run(stage, unit, plan, &mut |stage, action| match (agenda.steps.front_mut(), action) {
            // A policy that has no liking for any option takes the first, where it cannot pass.
            (Some(Step::Ask(ask)), Action::Pass) => {
                let forced = ask.open_prompt().filter(|prompt| !prompt.may_pass);
                let first = forced.and_then(|prompt| questions::first_open(stage, prompt));
                questions::answer(stage, ask, first.as_ref().unwrap_or(action))
            }
            _ => answer(stage, agenda, action),
        });
    }
}

/// A refusal changes nothing.
pub(super) fn answer(stage: &mut Stage<'_>, agenda: &mut Agenda, action: &Action) -> Result<(), Refusal> {
    match agenda.steps.front_mut() {
        Some(Step::Decide(turn)) => {
            let next = act(stage, *turn, action)?;
            agenda.steps.pop_front();
            if let Some(next) = next {
                agenda.put_first([next]);
            }
            Ok(())
        }
        Some(Step::Use(using, _)) => reactions::answer(stage, using, action),
        Some(Step::Ask(ask)) => questions::answer(stage, ask, action),
        _ => Err(Refusal::NoDecision),
    }
}

/// Carries out one decision of a turn, and gives the step that the turn goes on with, unless it is over.
pub(super) fn act(stage: &mut Stage<'_>, mut turn: Turn, action: &Action) -> Result<Option<Step>, Refusal> {
    let unit = turn.unit;
    turn.decisions = turn.decisions.saturating_add(1);
    let (ability, aiming) = match action {
        Action::Use { ability, targets, aim } => {
            (&stage.cx.content.abilities[options::owned(stage, unit, ability)?], Aiming::At(targets, *aim))
        }
        Action::Option { number, targets, aim } => {
            let ability = options::for_turn(stage, unit).nth((*number as usize).wrapping_sub(1));
            (ability.ok_or(Refusal::NoSuchOption(*number))?, Aiming::At(targets, *aim))
        }
        Action::Move { to } => return movement::begin_walk(stage, turn, *to).map(Some),
        Action::Charge { ability } => return options::charge(stage, unit, ability).map(|()| None),
        Action::Sneak if !stage.rules.sneaking => return Err(Refusal::NoSneaking),
        Action::Sneak => {
            stage.edit_body(unit, |body| body.sneaking = true);
            stage.log_event(|scene| Event::TurnSkipped { unit: scene.world.unit_ref(unit), reason: "sneaking".into() });
            return Ok(None);
        }
        Action::Pass => return Ok(None),
    };
    let using = using::begin(stage, unit, ability, aiming, Manner::default())?;
    Ok(Some(Step::Use(Box::new(using), Some(turn))))
}

#[cold]
fn warn_of_long_turn(stage: &mut Stage<'_>, turn: Turn) {
    let limit = stage.cx.content.limits.decisions;
    let entity = stage.world.entity(turn.unit);
    let warning = Diagnostic::warning(format!("a turn of `{}` was ended at the limit of {limit} decisions", entity.id))
        .with_hint("give its abilities that do not end the turn a cost or a cooldown");
    stage.cx.log.report(match entity.definition(stage.cx.content) {
        Some(character) => warning.at(&character.meta.span),
        None => warning,
    });
}
