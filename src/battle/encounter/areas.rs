//! Areas that stay on the field: lasting abilities, traps and trails.

use serde::{Deserialize, Serialize};

use super::using::Use;
use super::{Area, Casting, using};
use crate::battle::{Arg, Call, Role, Scene, Stage};
use crate::content::{AreaShape, Data, Hook, Team};
use crate::event::{Cause, Event, Point};
use crate::id::EntityId;
use crate::world::Micros;
use crate::{Diagnostic, Id};

/// Pieces of trail that one move may leave.
const MOST_PIECES: usize = 64;
/// Metres between the pieces of a trail, however small they are.
const LEAST_SPACING: f64 = 0.1;

/// What an area is to be like.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Placement {
    pub area: Area,
    /// Whom it catches, from its owner's side.
    pub team: Team,
    pub duration: Option<Micros>,
    /// How many times it fires before it is spent. An area that has this is a trap.
    pub triggers: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct LastingArea {
    pub number: u64,
    pub owner: EntityId,
    pub ability: Id,
    /// The affect whose `on_enter` it calls. Without one, the ability strikes again.
    affect: Option<u32>,
    pub placement: Placement,
    ends: Option<Micros>,
    /// The pieces of a trail share one, and count as one area.
    group: u64,
}

/// A unit's promise to leave areas behind it as it moves.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Trail {
    pub owner: EntityId,
    ability: Id,
    affect: u32,
    piece: Placement,
    ends: Micros,
    /// Where its latest piece lies.
    last: Option<Point>,
    group: u64,
}

impl LastingArea {
    fn is_trap(&self) -> bool {
        self.placement.triggers.is_some()
    }

    fn is_meant_for(&self, scene: Scene<'_>, unit: EntityId) -> bool {
        scene.is_on_team(self.owner, unit, self.placement.team)
    }

    fn cause(&self, scene: Scene<'_>) -> Cause {
        scene.content.abilities.get(&self.ability).map(|ability| scene.use_of(self.owner, ability)).unwrap_or_default()
    }
}

pub(crate) fn place(stage: &mut Stage<'_>, owner: EntityId, ability: &Id, affect: Option<u32>, placement: Placement) {
    add(stage, owner, ability, affect, placement, None);
}

fn add(
    stage: &mut Stage<'_>,
    owner: EntityId,
    ability: &Id,
    affect: Option<u32>,
    placement: Placement,
    group: Option<u64>,
) {
    make_room(stage, ability);
    let number = stage.world.next_number();
    let ends = placement.duration.map(|duration| stage.world.now().saturating_add(duration));
    let group = group.unwrap_or(number);
    let lasting = LastingArea { number, owner, ability: ability.clone(), affect, placement, ends, group };
    let area = placement.area;
    stage.log_event(|scene| Event::AreaPlaced {
        cause: lasting.cause(scene),
        area: number,
        shape: area.shape.name().into(),
        at: area.at,
        toward: area.far_end(),
        radius: area.radius,
    });
    stage.edit_field(|field| field.areas.push(lasting));
}

/// At the limit, the oldest area gives way.
fn make_room(stage: &mut Stage<'_>, ability: &Id) {
    let limit = stage.cx.content.limits.units;
    let areas = stage.scene().areas();
    let Some(oldest) = areas.first().filter(|_| areas.len() >= limit).map(|area| area.number) else { return };
    let message = format!("this is past the limit of {limit} lasting areas in a battle, so the oldest gives way");
    warn(stage, ability, Diagnostic::warning(message).with_hint("let them last for less time, or place fewer"));
    remove(stage, |area| area.number == oldest);
}

fn warn(stage: &mut Stage<'_>, ability: &Id, warning: Diagnostic) {
    stage.cx.log.report(match stage.cx.content.abilities.get(ability) {
        Some(ability) => warning.at(&ability.meta.span),
        None => warning,
    });
}

pub(super) fn remove(stage: &mut Stage<'_>, is_unwanted: impl Fn(&LastingArea) -> bool) {
    if !stage.scene().areas().iter().any(&is_unwanted) {
        return;
    }
    let removed: Vec<LastingArea> =
        stage.edit_field(|field| field.areas.extract_if(.., |area| is_unwanted(area)).collect());
    for area in removed {
        stage.log_event(|_| Event::AreaRemoved { area: area.number });
    }
}

/// Removes the areas and trails whose time is up, of the owners that `is_due` picks.
pub(super) fn expire(stage: &mut Stage<'_>, is_due: impl Fn(EntityId) -> bool) {
    let now = stage.world.now();
    remove(stage, |area| is_due(area.owner) && area.ends.is_some_and(|ends| ends <= now));
    let is_over = |trail: &Trail| is_due(trail.owner) && trail.ends <= now;
    if stage.scene().trails().iter().any(is_over) {
        stage.edit_field(|field| field.trails.retain(|trail| !is_over(trail)));
    }
}

/// Leaves a first piece under the owner. It replaces the trail that the same affect began earlier.
pub(crate) fn start_trail(
    stage: &mut Stage<'_>,
    owner: EntityId,
    ability: &Id,
    affect: u32,
    piece: Placement,
    duration: Micros,
) {
    let group = stage.world.next_number();
    let last = stage.scene().position(owner);
    let ends = stage.world.now().saturating_add(duration);
    add(stage, owner, ability, Some(affect), Placement { area: Area { at: last, ..piece.area }, ..piece }, Some(group));
    stage.edit_field(|field| {
        field.trails.retain(|other| !(other.owner == owner && other.ability == *ability && other.affect == affect));
        field.trails.push(Trail { owner, ability: ability.clone(), affect, piece, ends, last, group });
    });
}

/// Extends a unit's trails to where it has moved.
pub(super) fn lay_trails(stage: &mut Stage<'_>, unit: EntityId, to: Point) {
    for index in 0..stage.scene().trails().len() {
        let Some(trail) = stage.scene().trails().get(index).filter(|trail| trail.owner == unit).cloned() else {
            continue;
        };
        let mut last = trail.last.unwrap_or(to);
        let Some(direction) = last.direction_to(to) else { continue };
        let radius = trail.piece.area.radius;
        let spacing = radius.max(LEAST_SPACING);
        let pieces = (last.distance(to) / spacing) as usize;
        if pieces > MOST_PIECES {
            let message =
                format!("this move is past the limit of {MOST_PIECES} pieces of trail, so the trail falls behind");
            warn(stage, &trail.ability, Diagnostic::warning(message).with_hint("give the trail a larger radius"));
        }
        for _ in 0..pieces.min(MOST_PIECES) {
            last = last.plus(direction, spacing);
            let area = Area::new(AreaShape::Circle, Some(last), direction, radius, None);
            add(stage, unit, &trail.ability, Some(trail.affect), Placement { area, ..trail.piece }, Some(trail.group));
        }
        stage.edit_field(|field| field.trails[index].last = Some(last));
    }
}

/// Where on its way a unit is deepest in the first trap whose group it has not `met`.
pub(super) fn next_trap(scene: Scene<'_>, unit: EntityId, to: Point, met: &[u64]) -> Option<Point> {
    let from = scene.position(unit)?;
    let traps = scene
        .areas()
        .iter()
        .filter(|area| area.is_trap() && !met.contains(&area.group) && area.is_meant_for(scene, unit));
    let halts = traps.filter_map(|trap| trap.placement.area.deepest_between(from, to));
    halts.min_by(|a, b| from.distance(*a).total_cmp(&from.distance(*b)))
}

/// Springs the areas that a unit enters between two points, but for the groups that it has `met`. Gives their groups.
pub(super) fn cross(stage: &mut Stage<'_>, unit: EntityId, from: Point, to: Point, met: &[u64]) -> Vec<u64> {
    let underfoot = stage.scene().areas().iter().filter(|area| area.placement.area.covers(Some(from)));
    let underfoot: Vec<u64> = underfoot.map(|area| area.group).collect();
    // A trap that was laid under a unit's feet goes off at its first step.
    let is_new =
        |area: &LastingArea| !met.contains(&area.group) && (area.is_trap() || !underfoot.contains(&area.group));
    spring(stage, unit, |area| is_new(area) && area.placement.area.crossed_by(from, to))
}

/// What a unit suffers for starting its turn where it is.
pub(super) fn stand_in(stage: &mut Stage<'_>, unit: EntityId) {
    let position = stage.scene().position(unit);
    spring(stage, unit, |area| area.placement.area.covers(position));
}

/// Fires one area of each group that catches the unit, and gives those groups.
fn spring(stage: &mut Stage<'_>, unit: EntityId, catches: impl Fn(&LastingArea) -> bool) -> Vec<u64> {
    let scene = stage.scene();
    let mut caught: Vec<LastingArea> = Vec::new();
    for area in scene.areas().iter().filter(|area| area.is_meant_for(scene, unit) && catches(area)) {
        if caught.iter().all(|earlier| earlier.group != area.group) {
            caught.push(area.clone());
        }
    }
    for area in &caught {
        // An earlier area may have felled the unit, or used this one up.
        let position = stage.scene().areas().iter().position(|live| live.number == area.number);
        let Some(position) = position.filter(|_| stage.world.entity(unit).is_standing()) else { continue };
        stage.log_event(|scene| Event::AreaTriggered {
            cause: area.cause(scene),
            area: area.number,
            target: scene.world.unit_ref(unit),
        });
        if area.is_trap() {
            use_up_trigger(stage, position);
        }
        fire(stage, area, unit);
    }
    caught.iter().map(|area| area.group).collect()
}

fn use_up_trigger(stage: &mut Stage<'_>, position: usize) {
    stage.edit_field(|field| {
        let triggers = &mut field.areas[position].placement.triggers;
        *triggers = triggers.map(|left| left.saturating_sub(1));
    });
    remove(stage, |area| area.placement.triggers == Some(0));
}

fn fire(stage: &mut Stage<'_>, area: &LastingArea, unit: EntityId) {
    let content = stage.cx.content;
    let Some(ability) = content.abilities.get(&area.ability) else { return };
    let aim = area.placement.area.at;
    let Some(affect) = area.affect else {
        let terms = using::terms_of(stage.scene(), area.owner, ability);
        return using::strike_again(stage, Use { terms, ..Use::unprovoking(area.owner, ability, unit, aim) }, ability);
    };
    let binding = using::script_of(ability, affect);
    if let Some(binding) = binding.filter(|binding| content.binding(*binding).hooks.has(Hook::OnEnter)) {
        let call = Call::new(binding, Hook::OnEnter, area.owner, Role::Ability(affect));
        using::with_terms(stage, using::terms_of(stage.scene(), area.owner, ability), |stage| {
            using::call_affect(stage, call, Casting::at(aim), &[Arg::Data(&Data::Entity(unit))]);
        });
    }
}
