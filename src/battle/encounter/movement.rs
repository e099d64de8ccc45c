//! Walking, being pushed, and what a unit meets on the way.

use super::agenda::Turn;
use super::geometry::{ROUNDING, SLACK};
use super::{Refusal, areas};
use crate::battle::{Arg, Scene, Stage, hooks};
use crate::content::{Hook, Prevented};
use crate::event::{Event, Point};
use crate::id::EntityId;
use crate::stat::StatId;

/// Traps at which one move may be stopped. Any further ones go off when it has ended.
const MOST_HALTS: usize = 8;

/// Metres that a unit may still walk in its turn.
pub(super) fn left(scene: Scene<'_>, turn: Turn) -> f64 {
    let entity = scene.entity(turn.unit);
    if scene.position(turn.unit).is_none() || entity.is_prevented(Prevented::Movement) {
        return 0.0;
    }
    (entity.stat_or(StatId::MOVEMENT, scene.rules.movement.0) - turn.moved).max(0.0)
}

/// Walks within what is left of the turn's movement, and gives the metres that this uses up.
pub(super) fn walk(stage: &mut Stage<'_>, turn: Turn, to: Point) -> Result<f64, Refusal> {
    let to = to.on_the_field();
    let metres = stage.scene().position(turn.unit).ok_or(Refusal::NoPositions)?.distance(to);
    let left = left(stage.scene(), turn);
    if metres > left + ROUNDING {
        return Err(Refusal::TooFar { metres, left });
    }
    go(stage, turn.unit, to);
    Ok(metres)
}

/// In real time: moves a unit as its player steers it, however far.
pub(crate) fn steer(stage: &mut Stage<'_>, unit: EntityId, to: Point) -> Result<(), Refusal> {
    let entity = stage.world.entity(unit);
    if entity.is_dead() {
        return Err(Refusal::Fallen(unit));
    }
    if let Some(hold) = entity.prevented_by(stage.cx.content, Prevented::Movement) {
        return Err(Refusal::Rooted(unit, hold.key));
    }
    go(stage, unit, to.on_the_field());
    Ok(())
}

/// Moves a unit of its own will, which its skills and buffs may lead astray.
fn go(stage: &mut Stage<'_>, unit: EntityId, mut to: Point) {
    for call in hooks::calls(stage.scene(), unit, Hook::ModifyMove) {
        to = Point::from_data(&stage.call(call, &[Arg::Data(&to.to_data())])).unwrap_or(to);
    }
    face(stage, unit, to);
    displace(stage, unit, to);
}

/// Turns a unit towards a point, unless it stands there.
pub(crate) fn face(stage: &mut Stage<'_>, unit: EntityId, toward: Point) {
    if let Some(direction) = stage.scene().position(unit).and_then(|from| from.direction_to(toward)) {
        stage.edit_body(unit, |body| body.facing = direction);
    }
}

pub(crate) fn set_sneaking(stage: &mut Stage<'_>, unit: EntityId, sneaking: bool) {
    stage.edit_body(unit, |body| body.sneaking = sneaking);
}

/// Where a push of so many metres away from a point would put a unit. A pull ends at that point.
pub(crate) fn pushed_to(scene: Scene<'_>, unit: EntityId, from: Point, metres: f64) -> Option<Point> {
    let at = scene.position(unit)?;
    let facing = scene.facing(unit);
    let away = from.direction_to(at).unwrap_or(Point::new(-facing.x, -facing.y));
    Some(at.plus(away, metres.max(-from.distance(at))))
}

/// Puts a unit somewhere, by its own steps or another's push. It stays in a trap that fells, holds or moves it.
pub(crate) fn displace(stage: &mut Stage<'_>, unit: EntityId, to: Point) {
    let to = to.on_the_field();
    let restraints = |stage: &Stage<'_>| {
        [Prevented::Movement, Prevented::Actions].map(|what| stage.world.entity(unit).is_prevented(what))
    };
    let before = restraints(stage);
    let mut met = Vec::new();
    for _ in 0..MOST_HALTS {
        let trap = areas::next_trap(stage.scene(), unit, to, &met);
        let Some(halt) = trap.filter(|halt| halt.distance(to) > SLACK) else { break };
        cover_ground(stage, unit, halt, &mut met);
        let is_standing = stage.world.entity(unit).is_standing();
        if !is_standing || restraints(stage) != before || stage.scene().position(unit) != Some(halt) {
            return;
        }
    }
    cover_ground(stage, unit, to, &mut met);
}

/// One straight stretch of a move. `met` has the groups of areas that the move has sprung so far.
fn cover_ground(stage: &mut Stage<'_>, unit: EntityId, to: Point, met: &mut Vec<u64>) {
    let from = stage.scene().position(unit);
    stage.edit_body(unit, |body| body.position = Some(to));
    if from != Some(to) {
        stage.log_event(|scene| Event::Moved { unit: scene.world.unit_ref(unit), from, to });
    }
    if let Some(from) = from {
        areas::lay_trails(stage, unit, to);
        let sprung = areas::cross(stage, unit, from, to, met);
        met.extend(sprung);
    }
}
