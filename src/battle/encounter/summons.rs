//! Units that join a fight under way, and leave it when their time is up.

use super::{Body, movement};
use crate::battle::roster::{Tenure, Unit};
use crate::battle::{Call, Scene, Stage, Venue, hooks, needs_mode};
use crate::content::StatCode;
use crate::event::{Event, Mode, Point};
use crate::id::EntityId;
use crate::world::{Entity, Micros, Pool};
use crate::{Diagnostic, Id, Result};

/// Metres in front of its summoner at which a summon appears, unless it is given a place.
const ARMS_LENGTH: f64 = 1.0;

/// Who is to join, and how.
#[derive(Default)]
pub(crate) struct Arrival {
    /// Without one, a bare target named after what made it.
    pub character: Option<Id>,
    pub health: Option<f64>,
    pub position: Option<Point>,
    pub duration: Option<Micros>,
    pub decoy: bool,
}

/// Adds a unit to the side of the call's owner. Its turn and its skills come after all others.
pub(crate) fn summon(stage: &mut Stage<'_>, call: &Call, arrival: &Arrival) -> Result<EntityId> {
    let scene = stage.scene();
    let summoner = call.owner;
    let side = scene.side(summoner).ok_or_else(|| needs_mode("summon", Mode::Encounter))?;
    let limit = scene.content.limits.units;
    if scene.units().len() >= limit {
        return Err(Diagnostic::error(format!("this is past the limit of {limit} units in a battle"))
            .with_hint("summon fewer; those that have fallen count too"));
    }
    let last_slot = scene.units().iter().filter(|unit| unit.side == side).map(|unit| unit.slot).max();
    let slot = last_slot.unwrap_or(0).saturating_add(1);
    let mut entity = entity_for(scene, call, arrival)?;
    entity.place = Some((side, slot));
    let body = Body {
        facing: scene.facing(summoner),
        leaves_at: arrival.duration.map(|duration| scene.world.now().saturating_add(duration)),
        decoy: arrival.decoy,
        summoner: Some(summoner),
        ..Body::default()
    };
    let position = arrival.position.or(scene.position(summoner).map(|at| at.plus(body.facing, ARMS_LENGTH)));

    let unit = enlist(stage, entity, Unit { side, slot, body, ..Unit::default() });
    stage.log_event(|scene| Event::Summoned {
        cause: scene.cause(call.source()),
        target: scene.world.unit_ref(unit),
        decoy: arrival.decoy,
        health: scene.entity(unit).pool(Pool::Health),
    });
    if let Some(position) = position {
        movement::displace(stage, unit, position);
    }
    hooks::run_signals(stage);
    Ok(unit)
}

fn entity_for(scene: Scene<'_>, call: &Call, arrival: &Arrival) -> Result<Entity> {
    let (mut entity, name) = match &arrival.character {
        Some(id) => {
            let meta = &scene.content.characters.require(id)?.meta;
            (Entity::new(meta.id().clone(), Some(meta.id().clone())), &meta.name)
        }
        None => {
            let maker = scene.content.binding(call.binding);
            (Entity::new(maker.id.clone(), None), &maker.name)
        }
    };
    let namesakes = scene.world.entities().iter().filter(|other| other.id == entity.id).count();
    entity.given_name = Some(if namesakes == 0 { name.clone() } else { format!("{name} {}", namesakes + 1).into() });
    entity.bases.extend(arrival.health.map(|health| (StatCode::fixed("Health"), health)));
    Ok(entity)
}

fn enlist(stage: &mut Stage<'_>, entity: Entity, unit: Unit) -> EntityId {
    let content = stage.cx.content;
    let id = stage.world.spawn(&mut stage.cx, entity);
    if let Venue::Battle(battle) = &mut stage.venue {
        battle.add_unit(unit);
        for skill in stage.world.entity(id).skills(content).filter_map(|skill| content.skills.get(skill)) {
            battle.add_skill(id, skill, Tenure::Attempt);
        }
    }
    id
}

/// Takes a summon out of the fight. It does not die, so nothing is set off.
pub(crate) fn dismiss(stage: &mut Stage<'_>, unit: EntityId) {
    if !stage.world.entity(unit).is_dead() {
        stage.world.set_dead(unit);
        stage.log_event(|scene| Event::Dismissed { unit: scene.world.unit_ref(unit) });
    }
}

/// Dismisses the summons whose time is up, of the summoners that `is_due` picks.
pub(super) fn expire(stage: &mut Stage<'_>, is_due: impl Fn(EntityId) -> bool) {
    let now = stage.world.now();
    let is_over = |body: &Body| body.leaves_at.is_some_and(|time| time <= now) && body.summoner.is_some_and(&is_due);
    for unit in stage.scene().everyone() {
        if stage.scene().unit(unit).is_some_and(|unit| is_over(&unit.body)) {
            dismiss(stage, unit);
        }
    }
}
