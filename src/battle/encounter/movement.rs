//! Walking, being pushed, and what a unit meets on the way.

use serde::{Deserialize, Serialize};

use super::agenda::{Step, Turn};
use super::geometry::{ROUNDING, SLACK};
use super::{Refusal, areas, grid};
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

/// A move in a turn, which scripts may interrupt before each stretch.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::battle) struct Walk {
    pub(super) turn: Turn,
    /// The ends of its stretches, the next one last: each square of a grid, and else just the goal.
    way: Vec<Point>,
    /// Where the unit stood as `before_move` was told of the next stretch.
    announced_from: Option<Point>,
}

/// Checks a move against what is left of the turn's movement, and sets out. Gives the step that the turn goes on with.
pub(super) fn begin_walk(stage: &mut Stage<'_>, turn: Turn, to: Point) -> Result<Step, Refusal> {
    let scene = stage.scene();
    let to = to.on_the_field();
    let metres = scene.measure(scene.position(turn.unit).ok_or(Refusal::NoPositions)?, to);
    let left = left(scene, turn);
    if metres > left + ROUNDING {
        return Err(Refusal::TooFar { metres, left });
    }
    let way = match &stage.rules.body.grid {
        Some(grid) => {
            let walks = grid.walks(scene, turn.unit, left);
            let planned = walks.way_to(grid.square_at(to)).ok_or(Refusal::NoWayThere)?;
            let astray = grid.square_at(led_astray(stage, turn.unit, to));
            walks.way_to(astray).unwrap_or(planned).into_iter().map(|square| grid.centre(square)).collect()
        }
        None => vec![to],
    };
    Ok(walk(stage, Walk { turn, way, announced_from: None }))
}

/// Goes on until the unit arrives or is stopped, or a script has queued something that must come first.
pub(super) fn walk(stage: &mut Stage<'_>, mut walk: Walk) -> Step {
    let unit = walk.turn.unit;
    while let Some(&to) = walk.way.last()
        && let Some(from) = stage.scene().position(unit)
    {
        let metres = stage.scene().measure(from, to);
        let was_moved = walk.announced_from.is_some_and(|announced| announced != from);
        if was_moved || !walk.turn.can_act(stage.scene()) || metres > left(stage.scene(), walk.turn) + ROUNDING {
            break;
        }
        if walk.announced_from.is_none() && hooks::may_have(stage.scene(), unit, Hook::BeforeMove) {
            walk.announced_from = Some(from);
            hooks::run_all(stage, unit, Hook::BeforeMove, &[Arg::Data(&from.to_data()), Arg::Data(&to.to_data())]);
            if stage.scene().has_queued_steps() {
                return Step::Walk(Box::new(walk));
            }
            continue;
        }
        walk.announced_from = None;
        walk.way.pop();
        walk.turn.moved += metres;
        if stage.rules.grid.is_none() {
            go(stage, unit, to);
        } else {
            face(stage, unit, to);
            cover_ground(stage, unit, to, &mut Vec::new());
            if stage.scene().position(unit) != Some(to) {
                break;
            }
        }
    }
    grid::step_aside(stage, unit);
    Step::Decide(walk.turn)
}

/// In real time: moves a unit as its player steers it, however far.
pub(crate) fn steer(stage: &mut Stage<'_>, unit: EntityId, to: Point) -> Result<(), Refusal> {
    let entity = stage.world.entity(unit);
    if !entity.is_on_the_field() || entity.is_down() {
        return Err(Refusal::absence(stage.scene(), unit));
    }
    if let Some(hold) = entity.prevented_by(stage.cx.content, Prevented::Movement) {
        return Err(Refusal::Rooted(unit, hold.key));
    }
    go(stage, unit, to.on_the_field());
    Ok(())
}

/// In real time: puts a unit where the host's physics has it, whatever holds it. It is no event, as the host knows.
pub(crate) fn carry(stage: &mut Stage<'_>, unit: EntityId, to: Point) {
    let to = to.on_the_field();
    let from = stage.scene().position(unit);
    if from == Some(to) {
        return;
    }
    let direction = from.and_then(|from| from.direction_to(to));
    stage.edit_body(unit, |body| {
        body.position = Some(to);
        body.facing = direction.unwrap_or(body.facing);
    });
    if let Some(from) = from.filter(|_| stage.world.entity(unit).is_on_the_field()) {
        areas::lay_trails(stage, unit, to);
        areas::cross(stage, unit, from, to, &[]);
    }
}

/// Moves a unit of its own will.
fn go(stage: &mut Stage<'_>, unit: EntityId, to: Point) {
    let to = led_astray(stage, unit, to);
    face(stage, unit, to);
    displace(stage, unit, to);
}

/// Where a unit's skills and buffs have it go instead.
fn led_astray(stage: &mut Stage<'_>, unit: EntityId, mut to: Point) -> Point {
    for call in hooks::calls(stage.scene(), unit, Hook::ModifyMove) {
        to = Point::from_data(&stage.call(call, &[Arg::Data(&to.to_data())])).unwrap_or(to);
    }
    to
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
    let metres = metres.max(-scene.measure(from, at));
    Some(match &scene.rules.grid {
        Some(grid) => grid.slide(scene, unit, at, away, metres),
        None => at.plus(away, metres),
    })
}

/// Puts a unit somewhere, by its own steps or another's push. It stays in a trap that fells, holds or moves it.
pub(crate) fn displace(stage: &mut Stage<'_>, unit: EntityId, to: Point) {
    if let Some(grid) = &stage.rules.grid {
        let to = grid.landing(stage.scene(), unit, to);
        if stage.scene().position(unit) != Some(to) {
            cover_ground(stage, unit, to, &mut Vec::new());
        }
        return;
    }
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

/// Sets a unit down as lining up does: it comes from nowhere, and so meets nothing on the way.
pub(crate) fn place(stage: &mut Stage<'_>, unit: EntityId, at: Point) {
    let at = stage.rules.grid.as_ref().map_or(at.on_the_field(), |grid| grid.landing(stage.scene(), unit, at));
    stage.edit_body(unit, |body| body.position = None);
    cover_ground(stage, unit, at, &mut Vec::new());
}

/// Has two standing units change places. A trap may move either on, and so leave a square to two.
pub(crate) fn swap(stage: &mut Stage<'_>, pair: [EntityId; 2]) {
    let place = |unit| stage.scene().position(unit).filter(|_| stage.world.entity(unit).is_standing());
    let [Some(first), Some(second)] = pair.map(place) else { return };
    for (unit, to) in pair.into_iter().zip([second, first]) {
        cover_ground(stage, unit, to, &mut Vec::new());
    }
    for unit in pair {
        grid::step_aside(stage, unit);
    }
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
