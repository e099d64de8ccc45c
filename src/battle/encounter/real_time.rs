//! Abilities without turns, for an action game's loop.

use super::agenda::Step;
use super::using::{Progress, Use};
use super::{Agenda, Aiming, Manner, Refusal, areas, covering, judge, options, reactions, rounds, summons, using};
use crate::battle::{Stage, time};
use crate::content::{Ability, Item};
use crate::event::Event;
use crate::id::EntityId;
use crate::world::{Micros, Work};

/// What a round costs in [`Work`], before its units. It bounds how far one call can move the clock.
const ROUND_STEPS: u64 = 500;

/// Uses one of a unit's abilities at once.
pub(crate) fn cast(stage: &mut Stage<'_>, user: EntityId, id: &str, aiming: Aiming<'_>) -> Result<(), Refusal> {
    let ability = owned(stage, user, id)?;
    use_at_once(stage, user, ability, aiming)
}

/// The ability of this id, if the unit has it. That it does not is also an event.
pub(super) fn owned<'a>(stage: &mut Stage<'a>, user: EntityId, id: &str) -> Result<&'a Item<Ability>, Refusal> {
    let ability = stage.cx.content.abilities.get(id).ok_or_else(|| Refusal::UnknownAbility(id.into()))?;
    options::owned(stage, user, id).map_err(|refusal| announce(stage, user, ability, refusal))?;
    Ok(ability)
}

/// A refusal is also an event.
pub(super) fn use_at_once(
    stage: &mut Stage<'_>,
    user: EntityId,
    ability: &Item<Ability>,
    aiming: Aiming<'_>,
) -> Result<(), Refusal> {
    let mut using = using::begin(stage, user, ability, aiming, Manner::default())
        .map_err(|refusal| announce(stage, user, ability, refusal))?;
    carry_out_at_once(stage, &mut using);
    Ok(())
}

/// Reactions are left to the policies.
pub(super) fn carry_out_at_once(stage: &mut Stage<'_>, using: &mut Use) {
    while let Progress::AwaitsReaction = using::carry_out(stage, using) {
        reactions::answer_by_policy(stage, using);
    }
}

pub(super) fn announce(stage: &mut Stage<'_>, user: EntityId, ability: &Item<Ability>, refusal: Refusal) -> Refusal {
    stage.log_event(|scene| Event::AbilityRefused {
        cause: scene.use_of(user, ability),
        reason: refusal.message(scene),
    });
    refusal
}

/// Moves the clock on. Each `RoundMs` counts as a round, in which every unit's turn starts and ends at once.
///
/// Gives the time that is still to pass. With more than a round of that, it stops where the fight may be decided or a step
/// is queued, for the fight's loop to see to those first.
pub(crate) fn advance(stage: &mut Stage<'_>, agenda: &mut Agenda, by: Micros) -> Micros {
    let Some(Step::RealTime { next_round }) = agenda.steps.front_mut() else { return 0 };
    let round_before = stage.scene().round();
    let round_length = stage.world.clock().turn_length.max(1);
    let mut until = stage.world.now().saturating_add(by);
    let mut left = 0;
    while *next_round <= until && !stage.cx.work.is_exhausted {
        pass_time(stage, *next_round);
        *next_round = next_round.saturating_add(round_length);
        if stage.scene().round() > 0 {
            rounds::close_round(stage);
        }
        run_round(stage);
        let needs_the_loop = judge::is_due(stage.scene()) || stage.scene().has_queued_steps();
        if needs_the_loop && *next_round <= until && stage.world.now() < time::END_OF_TIME {
            left = until - stage.world.now();
            until = stage.world.now();
        }
    }
    *next_round = until.saturating_add(1).max(*next_round);
    pass_time(stage, until);
    if stage.scene().round() != round_before {
        agenda.plan_to_forget(stage.scene());
    }
    left
}

fn run_round(stage: &mut Stage<'_>) {
    let steps = ROUND_STEPS + Work::OPERATION * stage.scene().units().len() as u64;
    stage.world.spend(&mut stage.cx, steps, &stage.rules.meta.span);
    rounds::start_round(stage);
    for unit in stage.scene().living().collect::<Vec<_>>() {
        rounds::open_turn(stage, unit);
        rounds::close_turn(stage, unit);
    }
}

fn pass_time(stage: &mut Stage<'_>, until: Micros) {
    time::advance_to(stage, until);
    covering::expire(stage);
    areas::expire(stage, |_| true);
    summons::expire(stage, |_| true);
}
