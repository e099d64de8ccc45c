//! Units that join a fight under way, and leave it when their time is up.

use super::{Body, covering, field, grid, movement};
use crate::battle::roster::{Tenure, Unit};
use crate::battle::{Call, Scene, Stage, Venue, hooks, vitals};
use crate::content::StatCode;
use crate::event::{Event, Point, Side};
use crate::id::EntityId;
use crate::world::{Entity, Micros, Pool};
use crate::{Diagnostic, Id, Result};

/// Metres in front of its summoner at which a summon appears, unless it is given a place.
const ARMS_LENGTH: f64 = 1.0;
/// How many times the limit on units a battle can hold, with those that are gone and not yet forgotten.
const ROOM_WITH_THE_FALLEN: usize = 4;

/// Who is to join, and how.
#[derive(Default)]
pub(crate) struct Arrival {
    /// Without one, a bare target named after what made it.
    pub character: Option<Id>,
    pub health: Option<f64>,
    pub position: Option<Point>,
    pub duration: Option<Micros>,
    pub decoy: bool,
    /// Without one, its summoner's.
    pub side: Option<Side>,
}

/// Adds a unit to the fight. Its turn and its skills come after all others. `None` if there is no room for it.
pub(crate) fn summon(stage: &mut Stage<'_>, call: &Call, arrival: &Arrival) -> Result<Option<EntityId>> {
    let scene = stage.scene();
    let summoner = call.owner;
    let own_side = summoner.and_then(|summoner| scene.side(summoner));
    let side = arrival.side.or(own_side).ok_or_else(|| {
        Diagnostic::error("`summon` needs a side, as here the rules run for no unit")
            .with_hint("write `ctx:summon(id, { side = \"defender\" })`")
    })?;
    let summoner = summoner.filter(|_| own_side == Some(side));
    check_room(scene)?;
    let slot = scene.battle.map_or(1, |battle| battle.next_slot(side));
    let mut entity = entity_for(scene, call, arrival, slot)?;
    if grid::is_full(scene) {
        entity.bind(scene.content);
        grid::turn_away(stage, call.source(), &entity.name);
        return Ok(None);
    }
    entity.place = Some((side, slot));
    let body = Body {
        facing: summoner.map_or(Body::facing_the_enemy(side).facing, |summoner| scene.facing(summoner)),
        leaves_at: arrival.duration.map(|duration| scene.world.now().saturating_add(duration)),
        decoy: arrival.decoy,
        summoner,
        is_stray: summoner.is_none(),
        ..Body::default()
    };

    let facing = body.facing;
    let unit = stage.world.spawn(&mut stage.cx, entity);
    enrol(stage, unit, Unit { side, slot, body, ..Unit::default() }, Tenure::Attempt);
    let scene = stage.scene();
    let position = arrival.position.or_else(|| match summoner {
        Some(summoner) => scene.position(summoner).map(|at| at.plus(facing, ARMS_LENGTH)),
        None => field::place_for_newcomer(scene, unit),
    });
    stage.log_event(|scene| Event::Summoned {
        cause: scene.cause(call.source()),
        target: scene.world.unit_ref(unit),
        decoy: arrival.decoy,
        health: scene.entity(unit).pool(Pool::Health),
    });
    if let Some(position) = position {
        movement::displace(stage, unit, position);
    }
    covering::cover_newcomer(stage, unit);
    hooks::run_signals(stage);
    Ok(Some(unit))
}

/// Refuses one more unit past the limit.
pub(in crate::battle) fn check_room(scene: Scene<'_>) -> Result<()> {
    let limit = scene.content.limits.units;
    let held = scene.units().len();
    if held >= limit && scene.everyone().filter(|&unit| !scene.entity(unit).is_dead()).count() >= limit {
        return Err(Diagnostic::error(format!("this is past the limit of {limit} units in a battle"))
            .with_code("full")
            .with_hint("wait until some have fallen or left"));
    }
    let limit = limit.saturating_mul(ROOM_WITH_THE_FALLEN);
    if held >= limit {
        return Err(Diagnostic::error(format!("this is past the limit of {limit} units in a battle, with the fallen"))
            .with_code("full")
            .with_hint("the fallen make room after a round, unless a buff or an area of theirs is still there"));
    }
    Ok(())
}

fn entity_for(scene: Scene<'_>, call: &Call, arrival: &Arrival, slot: u32) -> Result<Entity> {
    let mut entity = match &arrival.character {
        Some(id) => {
            let id = scene.content.characters.require(id)?.meta.id();
            Entity::new(id.clone(), Some(id.clone()))
        }
        None => {
            let maker = scene.content.binding(call.binding);
            let mut entity = Entity::new(maker.id.clone(), None);
            entity.maker_kind = Some(maker.kind.name().into());
            entity
        }
    };
    let namesakes = scene.world.entities().iter().filter(|other| other.id == entity.id).count() as u32;
    // Once units are forgotten, their count would give a number twice.
    let goes_by_slot = scene.battle.is_some_and(|battle| battle.keeps_places);
    entity.namesake = (namesakes > 0).then_some(if goes_by_slot { slot } else { namesakes + 1 });
    entity.bases.extend(arrival.health.map(|health| (StatCode::fixed("Health"), health)));
    Ok(entity)
}

/// Puts an entity that has just come into the battle's world on its roster, with its skills.
pub(in crate::battle) fn enrol(stage: &mut Stage<'_>, id: EntityId, unit: Unit, tenure: Tenure) {
    let content = stage.cx.content;
    if let Venue::Battle(battle) = &mut stage.venue {
        battle.add_unit(unit);
        for skill in stage.world.entity(id).skills(content).filter_map(|skill| content.skills.get(skill)) {
            battle.add_skill(id, skill, tenure);
        }
    }
}

/// Takes a summon out of the fight. It does not die, so nothing is set off.
pub(crate) fn dismiss(stage: &mut Stage<'_>, unit: EntityId) {
    if !stage.world.entity(unit).is_dead() {
        stage.world.set_dismissed(unit);
        stage.log_event(|scene| Event::Dismissed { unit: scene.world.unit_ref(unit) });
        vitals::end_ties_to(stage, unit);
    }
}

/// Dismisses the summons whose time is up, of the summoners that `is_due` picks. One that nobody summoned is its own.
pub(super) fn expire(stage: &mut Stage<'_>, is_due: impl Fn(EntityId) -> bool) {
    let now = stage.world.now();
    for unit in stage.scene().everyone() {
        let is_over =
            |body: &Body| body.leaves_at.is_some_and(|time| time <= now) && is_due(body.summoner.unwrap_or(unit));
        if stage.scene().unit(unit).is_some_and(|unit| is_over(&unit.body)) {
            dismiss(stage, unit);
        }
    }
}
