//! The start and end phases, which every battle has.

use std::ops::ControlFlow;

use super::{Arg, Call, Phase, Role, Scene, Stage, hooks, rulebook};
use crate::Diagnostic;
use crate::content::{Data, Hook};
use crate::event::{Event, Mode, Outcome, Side};
use crate::id::EntityId;

/// What an attempt's resolution came to.
#[derive(Clone, Copy)]
pub(super) struct AttemptResult {
    /// The attacker's.
    pub outcome: Outcome,
    /// By [`Side`].
    pub totals: [f64; 2],
}

/// What the end phase makes of that.
#[derive(Clone, Copy)]
pub(super) enum Verdict {
    Retry,
    Final(Outcome),
}

#[inline]
pub(super) fn enter(stage: &mut Stage<'_>, phase: Phase) {
    if let Some(battle) = stage.battle_mut() {
        battle.phase = phase;
    }
    let number = match phase {
        Phase::Start => 1,
        Phase::Power => 2,
        Phase::AfterPower => 3,
        Phase::End => 4,
        Phase::Encounter | Phase::Over => return,
    };
    stage.log_event(|scene| Event::Phase { number, attempt: scene.attempt() });
}

/// Phase 1, once the units are in place.
pub(super) fn start(stage: &mut Stage<'_>, mode: Mode) {
    hooks::run_signals(stage);
    for unit in stage.scene().everyone() {
        announce_start(stage, unit, mode);
    }
    run_hook(stage, Hook::OnBattleStart);
}

#[inline]
fn announce_start(stage: &mut Stage<'_>, unit: EntityId, mode: Mode) {
    if !stage.scene().has_left(unit) {
        hooks::emit(stage, unit, "battle_started", || Data::object([("mode", Data::Text(mode.name().into()))]));
    }
}

/// The same for the skills and buffs of one unit, whose battle starts as it joins.
pub(super) fn start_late(stage: &mut Stage<'_>, unit: EntityId) {
    hooks::run_signals(stage);
    announce_start(stage, unit, Mode::Encounter);
    for call in hooks::calls(stage.scene(), unit, Hook::OnBattleStart) {
        let runs = match call.role {
            Role::Skill(skill) => stage.scene().battle.is_some_and(|battle| battle.roster().skill(skill).leads),
            role => role != Role::Rules,
        };
        if runs && hooks::is_still_due(stage.scene(), &call) {
            stage.call(call, &[]);
        }
    }
}

/// Phase 4.
pub(super) fn end(stage: &mut Stage<'_>, AttemptResult { outcome, totals }: AttemptResult) -> Verdict {
    let attempt = stage.scene().attempt();
    let [attacker_total, defender_total] = totals;
    stage.log_event(|_| Event::AttemptResolved { attempt, outcome, attacker_total, defender_total });
    enter(stage, Phase::End);
    let verdict = match ask_for_verdict(stage, outcome) {
        // A fight that was called off for a missing character, or for too much work, stays a draw.
        Some(_) if stage.scene().dormant_fighter().is_some() || stage.cx.work.is_exhausted => Verdict::Final(outcome),
        Some((call, verdict)) => accept(stage, &call, verdict).unwrap_or(Verdict::Final(outcome)),
        None => Verdict::Final(outcome),
    };
    if let Verdict::Final(outcome) = verdict {
        enter(stage, Phase::Over);
        announce_to_skills(stage, outcome);
        stage.log_event(|_| Event::BattleEnded { outcome, attempts: attempt, attacker_total, defender_total });
    }
    verdict
}

/// Runs `on_battle_end` until one answers.
fn ask_for_verdict(stage: &mut Stage<'_>, outcome: Outcome) -> Option<(Call, Verdict)> {
    let asked = in_running_order(stage, Hook::OnBattleEnd, |stage, call| {
        let side = side_of(stage, &call);
        let answer = stage.call(call, &[Arg::Outcome(outcome.seen_by(side))]);
        let Some(word) = answer.text() else { return ControlFlow::Continue(()) };
        let named = Outcome::ALL.iter().find(|outcome| outcome.name() == word);
        ControlFlow::Break((call, named.map_or(Verdict::Retry, |outcome| Verdict::Final(outcome.seen_by(side)))))
    });
    asked.break_value()
}

/// Tells of a hook's verdict. `None` for a retry past the limit.
fn accept(stage: &mut Stage<'_>, call: &Call, verdict: Verdict) -> Option<Verdict> {
    let attempt = stage.scene().attempt();
    match verdict {
        Verdict::Final(outcome) => {
            stage.log_event(|scene| Event::OutcomeChanged { cause: scene.cause(call.source()), outcome });
        }
        Verdict::Retry if attempt < stage.rules.max_attempts => {
            stage.log_event(|scene| Event::Retry { cause: scene.cause(call.source()), attempt: attempt + 1 });
        }
        Verdict::Retry => {
            let binding = stage.cx.content.binding(call.binding);
            let message =
                format!("`{}` asked for a retry past the limit of {attempt} attempts; the result stands", binding.id);
            let hint = "count retries in `self.memory`, and stop after a few";
            stage.cx.log.report(Diagnostic::warning(message).with_hint(hint).at(binding.script_span()));
            return None;
        }
    }
    Some(verdict)
}

/// Buffs hear of the result on the session's own entities; skills run only here.
fn announce_to_skills(stage: &mut Stage<'_>, outcome: Outcome) {
    let listening = stage.scene().battle.map(|battle| battle.roster()).filter(|roster| roster.hooks.has(Hook::OnEvent));
    for skill in listening.map(|roster| roster.order.clone()).unwrap_or_default() {
        let is_there = |call: &Call| call.owner.is_none_or(|owner| !stage.scene().has_left(owner));
        if let Some(call) = hooks::skill_call(stage.scene(), skill, Hook::OnEvent).filter(is_there) {
            let name = result_event(outcome.seen_by(side_of(stage, &call)));
            stage.call(call, &[Arg::Data(&Data::object([("name", Data::Text(name.into()))]))]);
        }
    }
}

pub(super) fn result_event(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win => "battle_won",
        Outcome::Draw => "battle_drawn",
        Outcome::Loss => "battle_lost",
    }
}

/// The rules speak for the attacker.
fn side_of(stage: &Stage<'_>, call: &Call) -> Side {
    call.owner.and_then(|owner| stage.scene().side(owner)).unwrap_or_default()
}

/// Runs a phase's hook on everything that takes part.
pub(super) fn run_hook(stage: &mut Stage<'_>, hook: Hook) {
    _ = in_running_order(stage, hook, |stage, call| {
        stage.call(call, &[]);
        ControlFlow::<()>::Continue(())
    });
}

/// Goes through the skills that lead, those that are lent meanwhile included, every unit's buffs, and the rules.
#[inline]
fn in_running_order<T>(
    stage: &mut Stage<'_>,
    hook: Hook,
    each: impl FnMut(&mut Stage<'_>, Call) -> ControlFlow<T>,
) -> ControlFlow<T> {
    let mut position = 0;
    let next_skill = |scene: Scene<'_>| {
        let roster = scene.battle.map(|battle| battle.roster()).filter(|roster| roster.hooks.has(hook))?;
        loop {
            let skill = *roster.order.get(position)?;
            position += 1;
            if let Some(call) = hooks::skill_call(scene, skill, hook).filter(|_| roster.skill(skill).leads) {
                return Some(call);
            }
        }
    };
    let others = |scene: Scene<'_>| {
        if !scene.rulebook_has(hook) && !scene.world.entities().iter().any(|entity| entity.summary.hooks.has(hook)) {
            return Vec::new();
        }
        let of_buffs = scene.taking_part().flat_map(|unit| hooks::buff_calls(scene, unit, hook));
        of_buffs.chain(rulebook::call_of(scene, hook, None)).collect()
    };
    hooks::in_priority_order(stage, next_skill, others, each)
}
