//! Rounds and turns, and when an encounter is decided.

use super::agenda::{Question, Step, Turn};
use super::using::{Aiming, Progress};
use super::{Action, Agenda, Choice, Refusal, areas, movement, options, policy, reactions, summons, using};
use crate::Diagnostic;
use crate::battle::phases::{self, AttemptResult};
use crate::battle::{Phase, Resolution, Scene, Stage, damage, hooks, time};
use crate::content::{Data, Hook, Prevented};
use crate::event::{Event, Outcome, Side};
use crate::id::EntityId;
use crate::world::Pool;

/// Rolls initiative, once the start phase is over.
pub(in crate::battle) fn first_agenda(stage: &mut Stage<'_>) -> Agenda {
    phases::enter(stage, Phase::Encounter);
    if stage.scene().is(Resolution::RealTime) {
        return Agenda { steps: [Step::RealTime { next_round: stage.world.now() }].into(), initiative: Vec::new() };
    }
    let mut rolled = Vec::new();
    for unit in stage.scene().everyone() {
        let formula = stage.rules.initiative.as_ref();
        rolled.push((formula.map_or(0.0, |formula| stage.world.number(&mut stage.cx, formula, unit, None)), unit));
    }
    rolled.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    Agenda { steps: [Step::StartRound].into(), initiative: rolled.into_iter().map(|(_, unit)| unit).collect() }
}

/// Works off the agenda until the encounter is decided. `None` if it waits for the host, who decides for `played`.
pub(in crate::battle) fn run(stage: &mut Stage<'_>, agenda: &mut Agenda, played: &[Side]) -> Option<AttemptResult> {
    loop {
        if stage.cx.work.is_exhausted {
            agenda.stop();
        }
        if let Some(result) = judge(stage, agenda.steps.front()) {
            stage.world.set_acting(None);
            return Some(result);
        }
        let deciding_side = agenda.question(stage.scene()).and_then(|question| stage.scene().side(question.unit()));
        match deciding_side {
            Some(side) if played.contains(&side) => return None,
            Some(_) => answer_by_policy(stage, agenda),
            None if matches!(agenda.steps.front(), Some(Step::RealTime { .. })) => return None,
            None => take_step(stage, agenda),
        }
    }
}

/// Takes a step that waits for nobody.
fn take_step(stage: &mut Stage<'_>, agenda: &mut Agenda) {
    match agenda.steps.pop_front() {
        Some(Step::StartRound) => {
            start_round(stage);
            agenda.put_first([Step::StartTurn { position: 0 }]);
        }
        Some(Step::StartTurn { position }) => match agenda.unit_at(stage.scene(), position) {
            Some(unit) => {
                agenda.put_first([Step::StartTurn { position: position + 1 }]);
                start_turn(stage, agenda, unit);
            }
            None => {
                time::advance_to(stage, stage.world.now().saturating_add(stage.world.clock().turn_length));
                agenda.put_first([Step::StartRound]);
            }
        },
        Some(Step::Decide(turn)) if turn.can_act(stage.scene()) => warn_of_long_turn(stage, turn),
        Some(Step::Use(mut using, turn)) => match using::carry_out(stage, &mut using) {
            Progress::AwaitsReaction => agenda.put_first([Step::Use(using, turn)]),
            Progress::Done { ends_turn: false } => agenda.put_first([Step::Decide(turn)]),
            Progress::Done { ends_turn: true } => {}
        },
        Some(Step::EndTurn(unit)) => end_turn(stage, unit),
        Some(Step::Decide(_) | Step::RealTime { .. } | Step::Stop) | None => {}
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

fn answer_by_policy(stage: &mut Stage<'_>, agenda: &mut Agenda) {
    if let Some(question) = agenda.question(stage.scene()) {
        let unit = question.unit();
        let decision = policy::decision(stage, question);
        policy::run(stage, unit, &decision, &mut |stage, action| answer(stage, agenda, action));
    }
}

/// A refusal changes nothing.
fn answer(stage: &mut Stage<'_>, agenda: &mut Agenda, action: &Action) -> Result<(), Refusal> {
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
        _ => Err(Refusal::NoDecision),
    }
}

/// Carries out one decision of a turn, and gives the step that the turn goes on with, unless it is over.
pub(super) fn act(stage: &mut Stage<'_>, mut turn: Turn, action: &Action) -> Result<Option<Step>, Refusal> {
    let unit = turn.unit;
    turn.decisions = turn.decisions.saturating_add(1);
    match action {
        Action::Use { ability, targets, aim } => {
            let ability = options::owned(stage.scene(), unit, ability)?;
            let using = using::begin(stage, unit, &stage.cx.content.abilities[ability], Aiming::At(targets, *aim))?;
            return Ok(Some(Step::Use(Box::new(using), turn)));
        }
        Action::Move { to } => {
            turn.moved += movement::walk(stage, turn, *to)?;
            return Ok(Some(Step::Decide(turn)));
        }
        Action::Charge { ability } => options::charge(stage, unit, ability)?,
        Action::Sneak => {
            stage.edit_body(unit, |body| body.sneaking = true);
            stage.log_event(|scene| Event::TurnSkipped { unit: scene.world.unit_ref(unit), reason: "sneaking".into() });
        }
        Action::Pass => {}
    }
    Ok(None)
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

/// The outcome and the totals, if the encounter is decided before the `next` step. It is never decided within a use.
fn judge(stage: &mut Stage<'_>, next: Option<&Step>) -> Option<AttemptResult> {
    let is_called_off = match next {
        Some(Step::Use(..)) => return None,
        Some(Step::StartRound) => stage.scene().round() >= stage.rules.max_rounds,
        Some(Step::Stop) | None => true,
        Some(_) => false,
    };
    // A unit whose mod is gone has no health, and that must decide nothing.
    if matches!(next, Some(Step::Stop)) && stage.scene().dormant_fighter().is_some() {
        return Some(AttemptResult { outcome: Outcome::Draw, totals: count_health(stage.scene()).totals });
    }
    let totals = loop {
        match count_health(stage.scene()) {
            HealthCount { first_spent: Some(unit), .. } => damage::kill_without_hit(stage, unit),
            HealthCount { totals, .. } => break totals,
        }
    };
    let outcome = match totals.map(|total| total > 0.0) {
        [true, true] if !is_called_off => return None,
        [true, false] => Outcome::Win,
        [false, true] => Outcome::Loss,
        _ => Outcome::Draw,
    };
    Some(AttemptResult { outcome, totals })
}

struct HealthCount {
    /// By [`Side`], without decoys.
    totals: [f64; 2],
    /// A unit that has no health, and has not fallen yet.
    first_spent: Option<EntityId>,
}

#[inline]
fn count_health(scene: Scene<'_>) -> HealthCount {
    let mut count = HealthCount { totals: [0.0; 2], first_spent: None };
    for ((id, unit), entity) in scene.everyone().zip(scene.units()).zip(scene.world.entities()) {
        if entity.is_dead() {
            continue;
        }
        let health = entity.pool(Pool::Health);
        if health <= 0.0 {
            count.first_spent.get_or_insert(id);
        } else if !unit.body.decoy {
            count.totals[unit.side as usize] += health;
        }
    }
    count
}

pub(super) fn start_round(stage: &mut Stage<'_>) {
    if let Some(battle) = stage.battle_mut() {
        battle.round = battle.round.saturating_add(1);
    }
    stage.log_event(|scene| Event::RoundStarted { round: scene.round() });
    for unit in stage.scene().living().collect::<Vec<_>>() {
        hooks::notify(stage, unit, Hook::OnRoundStart);
    }
}

fn start_turn(stage: &mut Stage<'_>, agenda: &mut Agenda, unit: EntityId) {
    // What a unit placed ends as its turn comes, so that everyone has met it as often, whatever the order.
    areas::expire(stage, |owner| owner == unit);
    summons::expire(stage, |owner| owner == unit);
    if stage.world.entity(unit).is_dead() {
        return;
    }
    stage.world.set_acting(Some(unit));
    agenda.put_first([Step::EndTurn(unit)]);
    if stage.scene().is_decoy(unit) {
        return open_turn(stage, unit);
    }
    agenda.put_first([Step::Decide(Turn { unit, decisions: 0, moved: 0.0 })]);
    stage.log_event(|scene| Event::TurnStarted { unit: scene.world.unit_ref(unit) });
    open_turn(stage, unit);
    let entity = stage.world.entity(unit);
    if let Some(stun) = entity.prevented_by(stage.cx.content, Prevented::Actions).filter(|_| entity.is_standing()) {
        stage.log_event(|scene| Event::TurnSkipped {
            unit: scene.world.unit_ref(unit),
            reason: stun.meta.name.to_string(),
        });
    }
}

/// What the start of its turn does to a unit. In real time, this happens to everyone each round.
pub(super) fn open_turn(stage: &mut Stage<'_>, unit: EntityId) {
    let rules = stage.rules;
    let round = f64::from(stage.scene().round());
    stage.edit_body(unit, |body| body.reacted = false);
    let rolled =
        rules.energy_per_turn.as_ref().map_or(0.0, |formula| stage.world.number(&mut stage.cx, formula, unit, None));
    stage.world.change_pool(unit, Pool::Energy, if rules.energy_as_action_points { f64::MAX } else { rolled });
    hooks::notify(stage, unit, Hook::OnTurnStart);
    hooks::emit(stage, unit, "turn_started", || Data::object([("round", Data::Number(round))]));
    areas::stand_in(stage, unit);
}

pub(super) fn close_turn(stage: &mut Stage<'_>, unit: EntityId) {
    if stage.world.entity(unit).is_standing() {
        let round = f64::from(stage.scene().round());
        hooks::notify(stage, unit, Hook::OnTurnEnd);
        hooks::emit(stage, unit, "turn_ended", || Data::object([("round", Data::Number(round))]));
    }
}

fn end_turn(stage: &mut Stage<'_>, unit: EntityId) {
    close_turn(stage, unit);
    for number in stage.world.turn_ticks(stage.cx.content, unit) {
        time::tick(stage, unit, number);
    }
    hooks::change(stage, |world, cx| world.count_turn(cx, unit));
    stage.world.set_acting(None);
}
