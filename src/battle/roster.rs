//! The state of a battle: its units, their skill instances, and the order in which those run.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Encounter;
use super::clash::{Standing, Undo};
use crate::Id;
use crate::content::{AppliesIn, Code, Hooks, Item, Registry, Ruleset, Skill};
use crate::event::{Mode, Outcome, Point, Side};
use crate::world::World;

/// A unit's position in `units` is also that of its entity in the battle's world.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Battle {
    pub mode: Mode,
    pub rules: Id,
    /// The sides whose decisions the host makes.
    pub played: Vec<Side>,
    pub real_time: bool,
    /// One use of an ability outside any battle: teams mean nothing, and no phases run.
    pub casual: bool,
    pub units: Vec<Unit>,
    pub skills: Vec<Instance>,
    /// How many units and instances an attempt starts with.
    pub opening: (usize, usize),
    pub suppressed: Vec<(Side, Id)>,
    pub attempt: u32,
    pub phase: Phase,
    pub outcome: Outcome,
    pub totals: [f64; 2],
    pub encounter: Encounter,
    /// Every instance, by priority, then side, then slot, then the order in `Skills`.
    #[serde(skip)]
    pub order: Vec<u32>,
    #[serde(skip)]
    pub(super) journal: Vec<Undo>,
    #[serde(skip)]
    rules_position: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    #[default]
    Start,
    Power,
    AfterPower,
    Turns,
    End,
    Over,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Unit {
    pub side: Side,
    pub slot: u32,
    pub start: Option<Point>,
    #[serde(skip)]
    pub standing: Standing,
    /// Its instances, in running order.
    #[serde(skip)]
    pub skills: SmallVec<[u32; 4]>,
}

/// One skill on one unit.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Instance {
    pub id: Id,
    pub unit: u32,
    /// Tells apart copies of a stackable skill on one unit.
    pub copy: u32,
    /// False for a later holder of a skill that does not overlap.
    pub leads: bool,
    pub suppressed: bool,
    /// Whether it did anything in this attempt, and in any.
    pub fired: (bool, bool),
    #[serde(skip)]
    pub definition: Option<u32>,
    #[serde(skip)]
    pub code: Option<Code>,
    #[serde(skip)]
    pub hooks: Hooks,
}

impl Instance {
    pub fn skill<'a>(&self, content: &'a Registry) -> Option<&'a Item<Skill>> {
        self.definition.map(|position| content.skills.at(position))
    }

    fn bind(&mut self, content: &Registry) {
        self.definition = content.skills.position(&self.id);
        self.id = content.skills.current_id(&self.id);
        self.code = self.skill(content).and_then(|skill| skill.head.code);
        self.hooks = self.code.map(|code| content.binding(code).hooks).unwrap_or_default();
    }
}

impl Battle {
    #[inline]
    pub fn rules<'a>(&self, content: &'a Registry) -> &'a Item<Ruleset> {
        content.rulesets.at(self.rules_position)
    }

    #[inline]
    pub fn unit(&self, index: u32) -> &Unit {
        &self.units[index as usize]
    }

    #[inline]
    pub fn side_of(&self, index: u32) -> Side {
        self.unit(index).side
    }

    pub fn on_side(&self, side: Side) -> impl Iterator<Item = u32> {
        (0..).zip(&self.units).filter(move |(_, unit)| unit.side == side).map(|(index, _)| index)
    }

    pub fn is_suppressed(&self, side: Side, skill: &str) -> bool {
        self.suppressed.iter().any(|(found, id)| *found == side && id == skill)
    }

    /// Makes an instance of each of a unit's skills. [`Battle::arrange`] must follow.
    pub fn enlist(&mut self, content: &Registry, world: &World, unit: u32) {
        world.entity(unit).skills(content).for_each(|id| _ = self.instantiate(content, unit, id));
    }

    /// `None` for a skill that is undefined, is not for battles, or is on the unit already and does not stack.
    pub fn instantiate(&mut self, content: &Registry, unit: u32, id: &Id) -> Option<u32> {
        let skill = content.skills.get(id).filter(|skill| skill.applies_in != AppliesIn::Expedition)?;
        let (id, side) = (skill.head.id(), self.side_of(unit));
        let same = || self.skills.iter().filter(|other| other.id == *id);
        let copy = same().filter(|other| other.unit == unit).count() as u32;
        if copy > 0 && !skill.stackable {
            return None;
        }
        let leads = skill.overlap || !same().any(|other| self.side_of(other.unit) == side);
        let suppressed = !skill.immune && self.is_suppressed(side, id);
        let mut instance = Instance { id: id.clone(), unit, copy, leads, suppressed, ..Instance::default() };
        instance.bind(content);
        self.skills.push(instance);
        Some(self.skills.len() as u32 - 1)
    }

    /// Works out the running order. Instances that joined during the attempt come last, as they joined.
    pub fn arrange(&mut self, content: &Registry) {
        let mut order: Vec<u32> = (0..self.skills.len() as u32).collect();
        order[..self.opening.1].sort_by_key(|&index| {
            let instance = &self.skills[index as usize];
            let (priority, unit) =
                (instance.skill(content).map_or(0, |skill| skill.priority), self.unit(instance.unit));
            (std::cmp::Reverse(priority), unit.side, unit.slot)
        });
        self.units.iter_mut().for_each(|unit| unit.skills.clear());
        order.iter().for_each(|&index| self.units[self.skills[index as usize].unit as usize].skills.push(index));
        self.order = order;
    }

    /// Looks every definition up again. A ruleset that is gone gives way to the default one.
    pub fn bind(&mut self, content: &Registry) {
        self.rules_position =
            content.rulesets.position(&self.rules).or(content.rulesets.position("default")).unwrap_or(0);
        self.skills.iter_mut().for_each(|instance| instance.bind(content));
        self.arrange(content);
    }

    /// Whether every reference in a battle read from a save points at something.
    pub fn is_sound(&self, world: &World, origin: &World) -> bool {
        let count = self.units.len();
        let opening = self
            .skills
            .get(..self.opening.1)
            .is_some_and(|skills| skills.iter().all(|skill| (skill.unit as usize) < self.opening.0));
        let counts_agree =
            count == world.entities.len() && self.opening.0 == origin.entities.len() && self.opening.0 <= count;
        let is_paused = self.mode == Mode::Encounter && self.phase == Phase::Turns && self.attempt < 1 << 20;
        opening
            && counts_agree
            && is_paused
            && self.skills.iter().all(|skill| (skill.unit as usize) < count)
            && self.encounter.is_sound(count)
    }
}
