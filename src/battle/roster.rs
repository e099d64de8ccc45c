//! A battle's units, their skill instances, and the order in which those run.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::clash::PowerTerms;
use super::encounter::{Body, Place};
use crate::Id;
use crate::content::{AppliesIn, BindingId, Hooks, Item, Registry, Skill, SkillId};
use crate::event::{Point, Side};
use crate::id::EntityId;
use crate::world::Renumbering;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Roster {
    /// Indexed by the [`EntityId`] that each has in the battle's world.
    pub units: Vec<Unit>,
    /// Indexed by [`SkillIndex`].
    pub skills: Vec<SkillInstance>,
    suppressed: Vec<(Side, Id)>,
    /// By [`Side`], the highest slot of the units that are no longer in the list.
    #[serde(skip_serializing_if = "is_unused")]
    spent_slots: [u32; 2],
    /// By [`Side`], each unit with its slot, in the order of those.
    #[serde(skip)]
    by_slot: [Vec<(u32, EntityId)>; 2],
    /// How many units each attempt starts with. Those after them are newcomers.
    #[serde(skip)]
    pub first_units: usize,
    /// Every instance, by priority, then side, then slot, then the order in `Skills`.
    #[serde(skip)]
    pub order: Vec<SkillIndex>,
    /// At least the hooks that its instances have.
    #[serde(skip)]
    pub hooks: Hooks,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Unit {
    pub side: Side,
    pub slot: u32,
    /// Where the host or its character places it.
    pub start: Option<Point>,
    /// By resource, what the host has it start with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub starting_amounts: Vec<(Id, f64)>,
    /// The entity of the session that it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub home: Option<EntityId>,
    /// The abilities that this entity has for the battle alone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lent_abilities: Vec<Id>,
    /// The host has taken it out, and no retry brings it back.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_left: bool,
    pub body: Body,
    #[serde(skip)]
    pub power: PowerTerms,
    /// Its instances, in running order.
    #[serde(skip)]
    pub skills: SmallVec<[SkillIndex; 4]>,
    /// At least the hooks that those have.
    #[serde(skip)]
    pub hooks: Hooks,
}

fn is_unused(slots: &[u32; 2]) -> bool {
    *slots == [0; 2]
}

/// An instance's place in its roster.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SkillIndex(pub u32);

impl SkillIndex {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One skill on one unit.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SkillInstance {
    pub id: Id,
    pub unit: EntityId,
    /// Tells apart copies of a stackable skill on one unit.
    pub copy: u32,
    pub tenure: Tenure,
    /// False for a later holder of a skill that does not overlap.
    pub leads: bool,
    pub suppressed: bool,
    /// A script has taken it away.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lost: bool,
    pub fired: Fired,
    #[serde(skip)]
    key: Option<SkillId>,
    #[serde(skip)]
    pub binding: Option<BindingId>,
    #[serde(skip)]
    pub hooks: Hooks,
}

/// How long a unit has a skill.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tenure {
    #[default]
    Battle,
    /// It was lent, or came with a summon.
    Attempt,
}

/// Whether a skill has done anything.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Fired {
    pub in_attempt: bool,
    pub in_battle: bool,
}

impl SkillInstance {
    #[inline]
    pub fn is_in_force(&self) -> bool {
        !(self.suppressed | self.lost)
    }

    #[inline]
    pub fn skill<'a>(&self, content: &'a Registry) -> Option<&'a Item<Skill>> {
        self.key.map(|key| &content.skills[key])
    }

    fn bind(&mut self, skill: Option<&Item<Skill>>) {
        self.key = skill.map(|skill| skill.key);
        self.binding = skill.and_then(|skill| skill.meta.binding);
        self.hooks = skill.map(|skill| skill.resolved.hooks).unwrap_or_default();
        if let Some(skill) = skill {
            self.id.clone_from(skill.meta.id());
        }
    }
}

impl Roster {
    #[inline]
    pub fn unit(&self, unit: EntityId) -> &Unit {
        &self.units[unit.index()]
    }

    #[inline]
    pub fn skill(&self, skill: SkillIndex) -> &SkillInstance {
        &self.skills[skill.index()]
    }

    /// A unit's instances, in running order.
    pub fn skills_of(&self, unit: EntityId) -> impl Iterator<Item = &SkillInstance> {
        self.unit(unit).skills.iter().map(|&skill| self.skill(skill))
    }

    /// By slot, less those that have left.
    #[inline]
    pub fn on_side(&self, side: Side) -> impl Iterator<Item = EntityId> {
        self.by_slot[side as usize].iter().map(|(_, unit)| *unit).filter(|unit| !self.unit(*unit).has_left)
    }

    /// The unit in a place, unless it has left.
    #[inline]
    pub fn at(&self, place: Place) -> Option<EntityId> {
        let side = &self.by_slot[place.side as usize];
        let (_, unit) = side[side.binary_search_by_key(&place.slot, |(slot, _)| *slot).ok()?];
        (!self.unit(unit).has_left).then_some(unit)
    }

    /// The highest slot of a side that a unit has now.
    pub fn last_slot(&self, side: Side) -> u32 {
        self.by_slot[side as usize].last().map_or(0, |(slot, _)| *slot)
    }

    /// The highest that any unit has ever had, in any attempt.
    pub fn highest_slot(&self, side: Side) -> u32 {
        self.last_slot(side).max(self.spent_slots[side as usize])
    }

    /// Its slot must be the highest of its side.
    pub(super) fn add_unit(&mut self, unit: Unit) {
        self.by_slot[unit.side as usize].push((unit.slot, EntityId(self.units.len() as u32)));
        self.units.push(unit);
    }

    /// Takes back the last [`Roster::add_unit`].
    pub(super) fn pop_unit(&mut self) {
        if let Some(unit) = self.units.pop() {
            self.by_slot[unit.side as usize].pop();
        }
    }

    fn spend_slots(&mut self) {
        self.spent_slots = [Side::Attacker, Side::Defender].map(|side| self.highest_slot(side));
    }

    fn index_slots(&mut self) {
        self.by_slot = Default::default();
        for (id, unit) in EntityId::up_to(self.units.len()).zip(&self.units) {
            self.by_slot[unit.side as usize].push((unit.slot, id));
        }
    }

    /// Its skills stay, for what it has set in motion, and others of its side lead in their place.
    pub(super) fn withdraw(&mut self, unit: EntityId) {
        self.units[unit.index()].has_left = true;
        for skill in self.unit(unit).skills.clone() {
            if std::mem::take(&mut self.skills[skill.index()].leads) {
                self.pass_lead(&self.skill(skill).id.clone(), self.unit(unit).side);
            }
        }
    }

    fn pass_lead(&mut self, skill: &Id, side: Side) {
        let is_there = |holder: &Unit| holder.side == side && !holder.has_left;
        let mut holders = self.skills.iter_mut().filter(|other| other.id == *skill);
        if let Some(next) = holders.find(|other| is_there(&self.units[other.unit.index()])) {
            next.leads = true;
        }
    }

    pub(super) fn renumber(&mut self, content: &Registry, new: &Renumbering) {
        self.spend_slots();
        self.remove_skills(content, |instance| new.of(instance.unit).is_none());
        for instance in &mut self.skills {
            new.update(&mut instance.unit);
        }
        new.sift(&mut self.units);
        for Unit { body, .. } in &mut self.units {
            body.renumber(new);
        }
        self.index_slots();
    }

    #[inline]
    pub fn is_suppressed(&self, side: Side, skill: &Id) -> bool {
        self.suppressed_on(side).any(|id| id == skill)
    }

    #[inline]
    pub fn suppressed_on(&self, side: Side) -> impl Iterator<Item = &Id> {
        self.suppressed.iter().filter(move |(silenced, _)| *silenced == side).map(|(_, id)| id)
    }

    pub(super) fn suppress(&mut self, side: Side, skill: &Id) {
        self.mark_suppressed(side, skill, true);
        self.suppressed.push((side, skill.clone()));
    }

    pub(super) fn lift_last_suppression(&mut self) {
        if let Some((side, skill)) = self.suppressed.pop() {
            self.mark_suppressed(side, &skill, false);
        }
    }

    fn mark_suppressed(&mut self, side: Side, skill: &Id, suppressed: bool) {
        for instance in &mut self.skills {
            if self.units[instance.unit.index()].side == side && instance.id == *skill {
                instance.suppressed = suppressed;
            }
        }
    }

    /// False for a skill that is not for battles, or is on the unit already and does not stack.
    pub(super) fn add_skill(&mut self, unit: EntityId, skill: &Item<Skill>, tenure: Tenure) -> bool {
        let is_same = |other: &&SkillInstance| other.key == Some(skill.key);
        let copy = self.skills_of(unit).filter(is_same).count() as u32;
        let is_held = copy > 0 && self.skills_of(unit).filter(is_same).any(|other| !other.lost);
        if skill.applies_in == AppliesIn::Expedition || is_held && !skill.stackable {
            return false;
        }
        let side = self.unit(unit).side;
        let is_there = |holder: &Unit| holder.side == side && !holder.has_left;
        let leads = skill.overlap
            || !self.skills.iter().filter(is_same).any(|other| !other.lost && is_there(self.unit(other.unit)));
        let suppressed = !skill.immune && self.is_suppressed(side, skill.meta.id());
        let mut instance = SkillInstance { unit, copy, tenure, leads, suppressed, ..SkillInstance::default() };
        instance.bind(Some(skill));
        self.skills.push(instance);
        self.enqueue(SkillIndex(self.skills.len() as u32 - 1));
        true
    }

    /// Has a skill that was lent to a unit last through a retry.
    pub(super) fn keep_for_battle(&mut self, unit: EntityId, skill: &Id) {
        for instance in self.skills.iter_mut().filter(|instance| instance.unit == unit && instance.id == *skill) {
            instance.tenure = Tenure::Battle;
        }
    }

    fn enqueue(&mut self, skill: SkillIndex) {
        let instance = &self.skills[skill.index()];
        let unit = &mut self.units[instance.unit.index()];
        unit.skills.push(skill);
        unit.hooks |= instance.hooks;
        self.order.push(skill);
        self.hooks |= instance.hooks;
    }

    /// Takes back the last [`Roster::add_skill`].
    pub(super) fn pop_skill(&mut self) {
        if let Some(instance) = self.skills.pop() {
            self.units[instance.unit.index()].skills.pop();
            self.order.pop();
        }
    }

    /// Drops some instances. Where one led its side, the next holder then does.
    pub(super) fn remove_skills(&mut self, content: &Registry, is_unwanted: impl Fn(&SkillInstance) -> bool) {
        let removed: Vec<SkillInstance> = self.skills.extract_if(.., |instance| is_unwanted(instance)).collect();
        for leader in removed.iter().filter(|instance| instance.leads) {
            self.pass_lead(&leader.id, self.unit(leader.unit).side);
        }
        self.arrange(content);
    }

    /// Works out the running order. Instances that last only for the attempt come last, as they joined.
    pub(super) fn arrange(&mut self, content: &Registry) {
        let mut order: Vec<SkillIndex> = (0..self.skills.len() as u32).map(SkillIndex).collect();
        order.sort_by_key(|&skill| {
            let instance = self.skill(skill);
            let unit = self.unit(instance.unit);
            let priority = instance.skill(content).map_or(0, |skill| skill.priority);
            let rank = (std::cmp::Reverse(priority), unit.side, unit.slot);
            let is_late = instance.tenure == Tenure::Attempt;
            (is_late, (!is_late).then_some(rank))
        });
        self.order.clear();
        for unit in &mut self.units {
            unit.skills.clear();
        }
        for skill in order {
            self.enqueue(skill);
        }
    }

    pub(super) fn bind(&mut self, content: &Registry) {
        for instance in &mut self.skills {
            instance.bind(content.skills.get(&instance.id));
        }
        for (_, skill) in &mut self.suppressed {
            *skill = content.skills.current_id(skill);
        }
        self.index_slots();
        self.arrange(content);
    }

    /// Takes back what a retry leaves.
    pub(super) fn reset(&mut self) {
        self.spent_slots = [0; 2];
        for instance in &mut self.skills {
            instance.fired.in_battle = false;
        }
    }

    /// Takes back all that an attempt did.
    pub(super) fn rewind(&mut self, content: &Registry) {
        let first_units = self.first_units;
        let is_passing =
            |instance: &SkillInstance| instance.tenure == Tenure::Attempt || instance.unit.index() >= first_units;
        while self.skills.last().is_some_and(|last| last.tenure == Tenure::Attempt) {
            self.pop_skill();
        }
        if self.skills.iter().any(is_passing) {
            self.remove_skills(content, is_passing);
        }
        while self.units.len() > first_units {
            self.spend_slots();
            self.pop_unit();
        }
        for unit in &mut self.units {
            unit.power = PowerTerms::default();
        }
        for instance in &mut self.skills {
            instance.suppressed = false;
            instance.lost = false;
            instance.fired.in_attempt = false;
        }
        self.suppressed.clear();
    }

    /// Whether a roster that was read from a save has `count` units, and refers to no others.
    pub(super) fn is_sound(&self, count: usize) -> bool {
        let summoners = self.units.iter().filter_map(|unit| unit.body.summoner);
        let holders = self.skills.iter().map(|instance| instance.unit);
        let is_in_order =
            |side| self.units.iter().filter(|unit| unit.side == side).is_sorted_by(|a, b| a.slot < b.slot);
        self.units.len() == count
            && is_in_order(Side::Attacker)
            && is_in_order(Side::Defender)
            && holders.chain(summoners).all(|unit| unit.index() < count)
    }
}
