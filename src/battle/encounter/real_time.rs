//! Abilities without turns, for an action game's loop.

use super::agenda::Step;
use super::using::Progress;
use super::{Agenda, Aiming, Manner, Refusal, areas, covering, options, reactions, rounds, summons, using};
use crate::battle::{Stage, time};
use crate::content::{Ability, Item};
use crate::event::Event;
use crate::id::EntityId;
use crate::world::{Micros, Work};

/// What a round costs in [`Work`], before its units. It bounds how far one call can move the clock.
const ROUND_STEPS: u64 = 500;

/// Uses one of a unit's abilities at once.
pub(crate) fn cast(stage: &mut Stage<'_>, user: EntityId, id: &str, aiming: Aiming<'_>) -> Result<(), Refusal> {
    let ability = stage.cx.content.abilities.get(id).ok_or_else(|| Refusal::UnknownAbility(id.into()))?;
    match options::owned(stage, user, id) {
        Ok(_) => use_at_once(stage, user, ability, aiming),
        Err(refusal) => Err(announce(stage, user, ability, refusal)),
    }
}

/// Reactions are left to the policies. A refusal is also an event.
pub(super) fn use_at_once(
    stage: &mut Stage<'_>,
    user: EntityId,
    ability: &Item<Ability>,
    aiming: Aiming<'_>,
) -> Result<(), Refusal> {
    let mut using = using::begin(stage, user, ability, aiming, Manner::default())
        .map_err(|refusal| announce(stage, user, ability, refusal))?;
    while let Progress::AwaitsReaction = using::carry_out(stage, &mut using) {
        reactions::answer_by_policy(stage, &mut using);
    }
    Ok(())
}

pub(super) fn announce(stage: &mut Stage<'_>, user: EntityId, ability: &Item<Ability>, refusal: Refusal) -> Refusal {
    stage.log_event(|scene| Event::AbilityRefused {
        cause: scene.use_of(user, ability),
        reason: refusal.message(scene),
    });
    refusal
}

/// Moves the clock on. Each `RoundMs` counts as a round, in which every unit's turn starts and ends at once.
pub(crate) fn advance(stage: &mut Stage<'_>, agenda: &mut Agenda, by: Micros) {
    let Some(Step::RealTime { next_round }) = agenda.steps.front_mut() else { return };
    let until = stage.world.now().saturating_add(by);
    while *next_round <= until && !stage.cx.work.is_exhausted {
        pass_time(stage, *next_round);
        *next_round = next_round.saturating_add(stage.world.clock().turn_length.max(1));
        if stage.scene().round() > 0 {
            rounds::close_round(stage);
        }
        run_round(stage);
    }
    *next_round = until.saturating_add(1).max(*next_round);
    pass_time(stage, until);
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
