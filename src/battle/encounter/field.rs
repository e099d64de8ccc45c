//! What an encounter adds to its units, and what lies on the ground between them.

use serde::{Deserialize, Serialize};

use super::areas::{LastingArea, Trail};
use super::covering::Covering;
use super::shown::Board;
use crate::Id;
use crate::battle::roster::Unit;
use crate::battle::{Resolution, Scene, Stage, Venue, resources};
use crate::content::{Data, Moment};
use crate::event::{Event, Point, Side};
use crate::id::EntityId;
use crate::world::{Micros, Renumbering};

/// Metres between neighbours when a side lines up.
const FILE_WIDTH: f64 = 2.0;

/// What a unit has in an encounter alone.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Body {
    pub position: Option<Point>,
    /// A direction of length 1.
    pub facing: Point,
    pub sneaking: bool,
    /// A decoy takes no turns, and does not count towards its side's total.
    pub decoy: bool,
    pub summoner: Option<EntityId>,
    /// It was summoned, but by no unit of its side.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_stray: bool,
    pub(super) leaves_at: Option<Micros>,
    /// The ability that it has charged.
    pub(super) charged: Option<Id>,
    /// A unit reacts once between the starts of its turns.
    pub(super) reacted: bool,
    /// By stat, the armour that it has lost for the fight.
    pub stripped: Data,
    #[serde(skip_serializing_if = "Board::is_empty")]
    pub shown: Board,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Field {
    /// Oldest first.
    pub(super) areas: Vec<LastingArea>,
    pub(super) trails: Vec<Trail>,
    /// Oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) effects: Vec<Covering>,
    #[serde(skip_serializing_if = "Board::is_empty")]
    pub shown: Board,
}

impl Field {
    pub fn owners(&self) -> impl Iterator<Item = EntityId> {
        let casters = self.effects.iter().filter_map(|effect| effect.caster);
        self.areas.iter().map(|area| area.owner).chain(self.trails.iter().map(|trail| trail.owner)).chain(casters)
    }

    pub fn renumber(&mut self, new: &Renumbering) {
        self.areas.retain_mut(|area| new.update(&mut area.owner));
        self.trails.retain_mut(|trail| new.update(&mut trail.owner));
        for effect in &mut self.effects {
            effect.caster = effect.caster.and_then(|caster| new.of(caster));
        }
    }
}

impl<'a> Scene<'a> {
    #[inline]
    pub(super) fn areas(self) -> &'a [LastingArea] {
        self.battle.map_or(&[], |battle| &battle.field().areas)
    }

    #[inline]
    pub(super) fn trails(self) -> &'a [Trail] {
        self.battle.map_or(&[], |battle| &battle.field().trails)
    }
}

impl Stage<'_> {
    /// Outside a battle there is no field, and nothing is done.
    pub(super) fn edit_field<T: Default>(&mut self, edit: impl FnOnce(&mut Field) -> T) -> T {
        self.battle_mut().map(|battle| edit(battle.field_mut())).unwrap_or_default()
    }
}

/// Puts the units on the field, before the start phase.
pub(crate) fn line_up(stage: &mut Stage<'_>) {
    let scene = stage.scene();
    let middles = [Side::Attacker, Side::Defender].map(|side| {
        let last_slot = scene.units().iter().filter(|unit| unit.side == side).map(|unit| unit.slot).max();
        f64::from(last_slot.unwrap_or(1) + 1) / 2.0
    });
    let bodies = scene.everyone().zip(scene.units()).map(|(id, unit)| Body {
        position: starting_position(scene, id, unit, middles[unit.side as usize]).filter(|_| !unit.has_left),
        ..Body::facing_the_enemy(unit.side)
    });
    let mut bodies: Vec<Body> = bodies.collect();
    if let Some(grid) = &scene.rules.grid {
        grid.seat(bodies.iter_mut().filter_map(|body| body.position.as_mut()));
    }
    let takes_turns = scene.is(Resolution::Turns);
    stage.world.set_counting_turns(stage.cx.content, takes_turns);
    for (unit, body) in stage.scene().everyone().zip(bodies) {
        if let Some(to) = body.position {
            stage.log_event(|scene| Event::Moved { unit: scene.world.unit_ref(unit), from: None, to });
        }
        stage.edit_body(unit, |old| *old = body);
        fill_resources(stage, unit);
    }
}

/// Gives a unit what it starts a battle with.
#[inline]
pub(in crate::battle) fn fill_resources(stage: &mut Stage<'_>, unit: EntityId) {
    resources::renew(stage, unit, Moment::Battle);
    let Venue::Battle(battle) = &stage.venue else { return };
    for (resource, amount) in &battle.roster().unit(unit).starting_amounts {
        if let Ok(resource) = stage.cx.content.resource(resource) {
            let by = amount - stage.world.entity(unit).amount(resource);
            stage.world.change_amount(unit, resource, by);
        }
    }
}

/// Where a unit that joins later lines up: in the middle of its side.
pub(in crate::battle) fn place_for_newcomer(scene: Scene<'_>, id: EntityId) -> Option<Point> {
    let unit = scene.unit(id)?;
    starting_position(scene, id, unit, unit.slot.into())
}

impl Body {
    pub fn is_summoned(&self) -> bool {
        self.summoner.is_some() || self.is_stray
    }

    pub(in crate::battle) fn renumber(&mut self, new: &Renumbering) {
        self.is_stray |= self.summoner.take_if(|summoner| !new.update(summoner)).is_some();
    }

    pub(in crate::battle) fn facing_the_enemy(side: Side) -> Body {
        Body { facing: Point::new(-half_of(side), 0.0), ..Body::default() }
    }
}

/// The sign of `x` in a side's own half of the field.
fn half_of(side: Side) -> f64 {
    if side == Side::Attacker { -1.0 } else { 1.0 }
}

/// The host's or its character's place for it; else its `LineUp`; else the ruleset's `StartDistance`.
fn starting_position(scene: Scene<'_>, id: EntityId, unit: &Unit, middle_slot: f64) -> Option<Point> {
    let own_distance = scene.entity(id).definition(scene.content).and_then(|character| character.line_up);
    let from_middle = own_distance.map(|metres| metres.0).or(scene.rules.start_distance.map(|gap| gap.0 / 2.0));
    let files_from_middle = f64::from(unit.slot) - middle_slot;
    if let Some(grid) = &scene.rules.grid {
        return Some(unit.start.unwrap_or_else(|| grid.line_up(half_of(unit.side), from_middle, files_from_middle)));
    }
    let across = files_from_middle * FILE_WIDTH;
    let lined_up = from_middle.map(|metres| Point::new(half_of(unit.side) * metres, across));
    unit.start.or(lined_up).map(Point::on_the_field)
}
