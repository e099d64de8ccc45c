//! The encounter: units take turns, or act in real time, and use abilities.
//!
//! It is a state machine of plain data. It pauses only between hooks, so any pause can be saved or take a reload.

mod areas;
mod choice;
mod effects;
mod geometry;
mod offers;
mod outlook;
mod policy;
mod reactions;
mod real_time;
mod strike;
mod summons;
mod turns;
mod using;
mod view;

pub(crate) use areas::Placement;
pub use choice::{Choice, Place};
pub(crate) use choice::{point_data, point_of};
pub(crate) use geometry::Area;
use serde::{Deserialize, Serialize};
pub(crate) use summons::Arrival;
pub use view::{AbilityOption, AreaView, BuffView, Decision, FightView, PoolView, Threat, UnitView};

use self::areas::{Trail, Zone};
use self::using::Use;
use super::Stage;
use crate::Id;
use crate::content::Data;
use crate::content::Team;
use crate::event::{Mode, Point};
use crate::world::Micros;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Encounter {
    pub round: u32,
    /// One for each unit.
    pub bodies: Vec<Body>,
    /// The units in initiative order, and whose turn it is among them.
    order: Vec<u32>,
    turn: usize,
    step: Step,
    /// What the unit whose turn it is has done so far.
    decisions: u32,
    moved: f64,
    /// The use that is under way.
    using: Option<Use>,
    zones: Vec<Zone>,
    trails: Vec<Trail>,
    /// In real time: when the next round begins.
    next_round: Micros,
    #[serde(skip)]
    pub casting: Casting,
}

/// What a behaviour may know of the use that it is running for.
#[derive(Clone, Default)]
pub(crate) struct Casting {
    pub aim: Option<Point>,
    pub sneaking: bool,
    /// Those whom the host, or a use outside a battle, has named as hit. They stand in for every area.
    pub named: Option<Vec<u32>>,
    /// Those who were missed, saved or blocked. No area reaches them.
    pub evaded: Vec<u32>,
    /// The ability's team, and those outside it on whom a hook has turned the ability. They count as that team.
    pub strays: (Team, Vec<u32>),
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Step {
    #[default]
    RoundStart,
    TurnStart,
    Deciding,
    Using,
    TurnEnd,
    /// The host has called the fight off.
    Stopped,
}

/// What a unit has in an encounter alone.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Body {
    pub position: Option<Point>,
    /// A direction of length 1.
    pub facing: Point,
    pub sneaking: bool,
    pub decoy: bool,
    pub summoner: Option<u32>,
    leaves_at: Option<Micros>,
    /// The ability that it has charged.
    charged: Option<Id>,
    /// A unit reacts once between the starts of its turns.
    reacted: bool,
    /// By stat, the armour that it has lost for the fight.
    pub stripped: Data,
}

impl Encounter {
    /// Whether a unit counts towards its side's standing and total.
    pub fn counts(&self, unit: u32) -> bool {
        self.bodies.get(unit as usize).is_some_and(|body| !body.decoy)
    }

    /// Whether every reference in an encounter read from a save points at one of `count` units.
    pub fn is_sound(&self, count: usize) -> bool {
        let units = self.order.iter().copied().chain(self.bodies.iter().filter_map(|body| body.summoner));
        let units =
            units.chain(self.zones.iter().map(|zone| zone.owner)).chain(self.trails.iter().map(|trail| trail.owner));
        let mut units = units.chain(self.using.iter().flat_map(Use::units));
        self.bodies.len() == count
            && self.round < 1 << 30
            && self.turn <= self.order.len()
            && units.all(|unit| (unit as usize) < count)
    }
}

impl Stage<'_> {
    pub fn body(&self, unit: u32) -> Option<&Body> {
        self.battle.as_ref().filter(|battle| battle.mode == Mode::Encounter)?.encounter.bodies.get(unit as usize)
    }

    pub fn body_mut(&mut self, unit: u32) -> Option<&mut Body> {
        self.battle.as_mut().filter(|battle| battle.mode == Mode::Encounter)?.encounter.bodies.get_mut(unit as usize)
    }

    fn field(&self) -> &Encounter {
        &self.fight().encounter
    }

    fn field_mut(&mut self) -> &mut Encounter {
        &mut self.fight_mut().encounter
    }

    pub fn position(&self, unit: u32) -> Option<Point> {
        self.body(unit)?.position
    }

    /// `None` if either has no position, which puts them in any range of each other.
    pub fn distance(&self, a: u32, b: u32) -> Option<f64> {
        Some(self.position(a)?.distance(self.position(b)?))
    }

    /// The units that are still in the fight.
    pub fn standing(&self) -> impl Iterator<Item = u32> {
        (0..self.fight().units.len() as u32).filter(|&unit| !self.world.entity(unit).dead)
    }
}
