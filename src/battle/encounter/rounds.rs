//! What the start and the end of a round and of a turn do.

use super::agenda::{Step, Turn};
use super::{Agenda, areas, covering, summons};
use crate::battle::{Stage, hooks, resources, rulebook, time};
use crate::content::{Data, Hook, Moment, Prevented};
use crate::event::Event;
use crate::id::EntityId;
use crate::world::Pool;

pub(super) fn start_round(stage: &mut Stage<'_>) {
    if let Some(battle) = stage.battle_mut() {
        battle.round = battle.round.saturating_add(1);
        battle.queue_mut().counts.clear();
    }
    stage.log_event(|scene| Event::RoundStarted { round: scene.round() });
    for unit in stage.scene().everyone() {
        resources::renew(stage, unit, Moment::Round);
    }
    notify_all(stage, Hook::OnRoundStart);
}

/// For a round whose time has passed.
pub(super) fn close_round(stage: &mut Stage<'_>) {
    covering::expire(stage);
    notify_all(stage, Hook::OnRoundEnd);
}

/// Everyone on the field hears of it, and then the rules.
#[inline]
fn notify_all(stage: &mut Stage<'_>, hook: Hook) {
    if stage.scene().everyone().any(|unit| hooks::may_have(stage.scene(), unit, hook)) {
        for unit in stage.scene().living().collect::<Vec<_>>() {
            hooks::notify(stage, unit, hook);
        }
    }
    rulebook::notify(stage, hook);
}

pub(super) fn start_turn(stage: &mut Stage<'_>, agenda: &mut Agenda, unit: EntityId) {
    // What a unit placed ends as its turn comes, so that everyone has met it as often, whatever the order.
    areas::expire(stage, |owner| owner == unit);
    summons::expire(stage, |owner| owner == unit);
    if !stage.world.entity(unit).is_on_the_field() {
        return;
    }
    stage.world.set_acting(Some(unit));
    agenda.put_first([Step::EndTurn(unit)]);
    if stage.scene().is_decoy(unit) {
        return open_turn(stage, unit);
    }
    let is_replaced = stage.scene().rulebook_has(Hook::PlayTurn);
    agenda.put_first([if is_replaced { Step::PlayTurn(unit) } else { Step::Decide(Turn::of(unit)) }]);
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
    resources::renew(stage, unit, Moment::Turn);
    hooks::notify(stage, unit, Hook::OnTurnStart);
    hooks::emit(stage, unit, "turn_started", || Data::object([("round", Data::Number(round))]));
    areas::stand_in(stage, unit);
}

pub(super) fn close_turn(stage: &mut Stage<'_>, unit: EntityId) {
    if stage.world.entity(unit).can_be_hit() {
        let round = f64::from(stage.scene().round());
        hooks::notify(stage, unit, Hook::OnTurnEnd);
        hooks::emit(stage, unit, "turn_ended", || Data::object([("round", Data::Number(round))]));
    }
}

pub(super) fn end_turn(stage: &mut Stage<'_>, unit: EntityId) {
    close_turn(stage, unit);
    for number in stage.world.turn_ticks(stage.cx.content, unit) {
        time::tick(stage, unit, number);
    }
    hooks::change(stage, |world, cx| world.count_turn(cx, unit));
    stage.world.set_acting(None);
}
