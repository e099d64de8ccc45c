//! When an encounter is decided, and for whom.

use super::agenda::Step;
use super::{Agenda, script_steps};
use crate::battle::phases::AttemptResult;
use crate::battle::rulebook::{self, Subject};
use crate::battle::{Hit, HitKind, Scene, Source, Stage, vitals};
use crate::content::Hook;
use crate::event::Outcome;
use crate::id::EntityId;
use crate::world::Pool;

/// The outcome and the totals, if the encounter is decided before the agenda's next step.
///
/// It is never decided within a use, nor before what a skill, a buff or an ability has queued.
#[inline]
pub(super) fn judge(stage: &mut Stage<'_>, agenda: &mut Agenda) -> Option<AttemptResult> {
    let is_out_of_rounds = match agenda.steps.front() {
        Some(Step::Use(..) | Step::Pause) => return None,
        Some(Step::StartRound) => rounds_counted(stage.scene()) >= stage.rules.max_rounds,
        Some(Step::Stop) | None => return Some(call_off(stage)),
        Some(&(Step::Finish(outcome) | Step::Decided(outcome))) => {
            return Some(AttemptResult { outcome, totals: settle_totals(stage) });
        }
        Some(step) if step.caller().is_some_and(|caller| !caller.is_rules()) => return None,
        Some(_) => false,
    };
    if stage.world.is_judged() && !is_out_of_rounds {
        return None;
    }
    let totals = settle_totals(stage);
    let goes_on = totals.iter().all(|total| *total > 0.0) || stage.scene().is_open_ended();
    if goes_on {
        stage.world.mark_judged();
    }
    if goes_on && !is_out_of_rounds || stage.scene().has_queued_steps() {
        return None;
    }
    if stage.scene().rulebook_has(Hook::DecideWinner) {
        return ask_rulebook(stage, agenda, totals, is_out_of_rounds);
    }
    Some(AttemptResult { outcome: outcome_of(totals), totals })
}

/// Whether a unit has yet to fall for want of health, or a side is empty where that ends the fight.
pub(super) fn is_due(scene: Scene<'_>) -> bool {
    let is_due =
        |count: HealthCount| count.first_spent.is_some() || count.totals.contains(&0.0) && !scene.is_open_ended();
    !scene.world.is_judged() && is_due(count_health(scene))
}

fn rounds_counted(scene: Scene<'_>) -> u32 {
    scene.battle.map_or(0, |battle| battle.round.saturating_sub(battle.rounds_from))
}

pub(super) fn has_empty_side(scene: Scene<'_>) -> bool {
    count_health(scene).totals.contains(&0.0)
}

fn outcome_of(totals: [f64; 2]) -> Outcome {
    match totals.map(|total| total > 0.0) {
        [true, false] => Outcome::Win,
        [false, true] => Outcome::Loss,
        _ => Outcome::Draw,
    }
}

fn call_off(stage: &mut Stage<'_>) -> AttemptResult {
    // A unit whose mod is gone has no health, and that must decide nothing.
    if stage.scene().dormant_fighter().is_some() {
        return AttemptResult { outcome: Outcome::Draw, totals: count_health(stage.scene()).totals };
    }
    let totals = settle_totals(stage);
    AttemptResult { outcome: outcome_of(totals), totals }
}

/// The rulebook may play on, but not past the last round. What it queues for that is done before it is asked again.
fn ask_rulebook(
    stage: &mut Stage<'_>,
    agenda: &mut Agenda,
    totals: [f64; 2],
    is_out_of_rounds: bool,
) -> Option<AttemptResult> {
    let is_judge = |step: &Step| matches!(step, Step::Judge);
    if !agenda.steps.front().is_some_and(is_judge) && agenda.steps.iter().any(is_judge) {
        return None;
    }
    let (answer, _) = rulebook::apply(stage, Hook::DecideWinner, None, Subject::Winner(outcome_of(totals)), &[]);
    let named = Outcome::ALL.iter().copied().find(|outcome| Some(outcome.name()) == answer.text());
    if let Some(outcome) = named.or(is_out_of_rounds.then_some(Outcome::Draw)) {
        return Some(AttemptResult { outcome, totals: count_health(stage.scene()).totals });
    }
    if stage.scene().has_queued_steps() && !agenda.steps.front().is_some_and(is_judge) {
        agenda.put_first([Step::Judge]);
    }
    None
}

/// Each side's health, once the units that have none left have fallen.
#[inline]
fn settle_totals(stage: &mut Stage<'_>) -> [f64; 2] {
    loop {
        match count_health(stage.scene()) {
            HealthCount { first_spent: Some(unit), .. } => {
                vitals::kill(stage, &Hit::new(Source::default(), unit, HitKind::Exact));
                let limit = stage.cx.content.limits.queued_steps;
                // A script that revives a unit and drains it again would keep this going.
                if stage.battle_mut().is_some_and(|battle| battle.queue_mut().count(&FALLS) > limit) {
                    stage.cx.log.report(script_steps::too_many_steps(limit).at(&stage.rules.meta.span));
                    stage.world.set_dead(unit);
                }
            }
            HealthCount { totals, .. } => return totals,
        }
    }
}

/// What the falls that no hit caused are counted under. No definition has this id.
static FALLS: crate::Id = crate::Id::fixed("");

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
        if entity.is_dead() || entity.is_down() {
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
