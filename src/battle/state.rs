//! What a battle adds to its world, and the doors through which hooks write that.

use serde::{Deserialize, Serialize};

use super::clash::PowerTerms;
use super::encounter::shown::Board;
use super::encounter::{Body, Field, Policies, Projectiles, Queue, Step};
use super::ledger::{Account, Ledger, Totals};
use super::roster::{Fired, Roster, SkillIndex, Tenure, Unit};
use crate::content::{Item, Registry, Ruleset, RulesetId, Skill};
use crate::event::{Mode, Outcome, Side};
use crate::id::EntityId;
use crate::journal::{Journal, Mark, Stamp};
use crate::world::{Renumbering, World};
use crate::{Diagnostic, Id};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Battle {
    pub resolution: Resolution,
    rules: Id,
    /// Whether those had a script when it began.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_rulebook: bool,
    #[serde(skip_serializing_if = "Policies::are_own")]
    pub policies: Policies,
    /// It goes on when a side is empty.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_open_ended: bool,
    /// Whether not even a retry gives a slot out again, as holds once units have come or gone for good.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keeps_places: bool,
    /// False if every unit's character is known to be defined.
    #[serde(skip)]
    pub may_have_dormant: bool,
    /// Why its rules failed. Nothing takes this back.
    #[serde(skip)]
    pub fault: Option<Diagnostic>,
    /// Only a simulation keeps one, and empties it between battles.
    #[serde(skip)]
    pub ledger: Option<Ledger>,

    // Only the fight's loop writes these, between hooks.
    pub attempt: u32,
    pub phase: Phase,
    /// From 1; 0 before the first, and in a clash.
    pub round: u32,
    /// The round that `MaxRounds` counts from: in an open-ended fight, that in which a unit last joined.
    #[serde(skip_serializing_if = "is_zero")]
    pub rounds_from: u32,
    #[serde(skip_serializing_if = "Projectiles::is_empty")]
    pub(super) projectiles: Projectiles,
    /// The attacker's, once the battle is over.
    pub outcome: Outcome,
    /// By [`Side`], once the battle is over.
    pub totals: [f64; 2],

    roster: Roster,
    field: Field,
    #[serde(skip_serializing_if = "Queue::is_unused")]
    queue: Queue,
    #[serde(skip)]
    field_stamp: Stamp,
    #[serde(skip)]
    rules_key: RulesetId,
    #[serde(skip)]
    journal: Journal<Undo>,
}

fn is_zero(round: &u32) -> bool {
    *round == 0
}

/// What happens between the start and end phases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Resolution {
    #[default]
    Clash,
    Turns,
    RealTime,
    /// One use of an ability outside any battle. It has no phases, teams, turns or positions.
    SingleUse,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    #[default]
    Start,
    Power,
    AfterPower,
    Encounter,
    End,
    Over,
}

/// How to take back one change.
enum Undo {
    Power(EntityId, PowerTerms),
    Body(EntityId, Box<Body>),
    Fired(SkillIndex, Fired),
    Ledger(usize, Box<Totals>),
    Suppressed,
    SkillLost(SkillIndex),
    Queued(Id),
    SkillAdded,
    UnitAdded,
    Roster(Box<Roster>),
    Field(Box<Field>),
}

impl Battle {
    pub(super) fn new(resolution: Resolution, rules: &Item<Ruleset>, roster: Roster) -> Battle {
        let has_rulebook = rules.resolved.rulebook.is_some();
        Battle {
            resolution,
            has_rulebook,
            rules: rules.meta.id().clone(),
            rules_key: rules.key,
            roster,
            ..Battle::default()
        }
    }

    #[inline]
    pub fn mode(&self) -> Mode {
        if self.resolution == Resolution::Clash { Mode::Clash } else { Mode::Encounter }
    }

    #[inline]
    pub fn rules<'a>(&self, content: &'a Registry) -> &'a Item<Ruleset> {
        &content.rulesets[self.rules_key]
    }

    #[inline]
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    #[inline]
    pub(super) fn field(&self) -> &Field {
        &self.field
    }

    /// What scripts show of the fight as a whole.
    pub fn shown(&self) -> &Board {
        &self.field.shown
    }

    #[inline]
    pub(super) fn queue(&self) -> &Queue {
        &self.queue
    }

    /// The id of its ruleset, if that has lost the script that the battle began with.
    pub(super) fn lost_rulebook(&self, content: &Registry) -> Option<&Id> {
        let rules = self.rules(content);
        let script = rules.resolved.rulebook.and_then(|rulebook| content.binding(rulebook).script.as_ref());
        let is_there = script.is_some() && content.rulesets.find(&self.rules).is_some();
        (self.has_rulebook && !is_there).then_some(&self.rules)
    }

    /// Looks every definition up again. A ruleset that is gone gives way to the default one.
    pub(super) fn bind(&mut self, content: &Registry, first_units: usize) {
        self.roster.first_units = first_units;
        let rulesets = &content.rulesets;
        self.rules_key = rulesets.find(&self.rules).or(rulesets.find("default")).unwrap_or_default();
        self.roster.bind(content);
    }

    /// Makes the attempt that is about to begin the first.
    pub(super) fn reset(&mut self) {
        self.attempt = 1;
        self.keeps_places = self.is_open_ended;
        self.fault = None;
        self.roster.reset();
    }

    /// Takes back all that the last attempt did.
    pub(super) fn next_attempt(&mut self, content: &Registry) {
        self.roster.rewind(content);
        if !self.projectiles.is_empty() {
            self.projectiles = Projectiles::default();
        }
        self.rounds_from = 0;
        self.field = Field::default();
        self.queue = Queue::default();
        self.attempt += 1;
        self.phase = Phase::Start;
        self.round = 0;
    }

    /// The slot for the next unit that comes to a side.
    pub(super) fn next_slot(&self, side: Side) -> u32 {
        let taken = if self.keeps_places { self.roster.highest_slot(side) } else { self.roster.last_slot(side) };
        taken.saturating_add(1)
    }

    /// Those on whose behalf something lies on the field, or flies over it.
    pub(super) fn owners(&self) -> impl Iterator<Item = EntityId> {
        self.field.owners().chain(self.projectiles.units())
    }

    /// It must keep all [`Battle::owners`], and nothing may be queued. No savepoint may be open.
    pub(super) fn renumber(&mut self, content: &Registry, new: &Renumbering) {
        self.keeps_places = true;
        self.roster.renumber(content, new);
        self.field.renumber(new);
        self.projectiles.renumber(new);
    }

    /// Whether a battle that was read from a save holds together.
    pub(super) fn is_sound(&self, world: &World) -> bool {
        let units = world.entities().len();
        matches!(self.resolution, Resolution::Turns | Resolution::RealTime)
            && self.phase == Phase::Encounter
            && self.attempt < 1 << 20
            && self.round < 1 << 30
            && self.roster.is_sound(units)
            && self.owners().chain(self.queue.units()).all(|owner| owner.index() < units)
    }
}

/// The doors.
impl Battle {
    #[inline]
    pub(super) fn power_mut(&mut self, unit: EntityId) -> &mut PowerTerms {
        let terms = &mut self.roster.units[unit.index()].power;
        self.journal.record(|| Undo::Power(unit, *terms));
        terms
    }

    #[inline]
    pub(super) fn body_mut(&mut self, unit: EntityId) -> &mut Body {
        let body = &mut self.roster.units[unit.index()].body;
        self.journal.record(|| Undo::Body(unit, Box::new(body.clone())));
        body
    }

    pub(super) fn field_mut(&mut self) -> &mut Field {
        if self.journal.lacks(&self.field_stamp) {
            self.journal.record_whole(&mut self.field_stamp, Undo::Field(Box::new(self.field.clone())));
        }
        &mut self.field
    }

    #[inline]
    pub(super) fn mark_fired(&mut self, skill: SkillIndex) {
        let fired = &mut self.roster.skills[skill.index()].fired;
        self.journal.record(|| Undo::Fired(skill, *fired));
        *fired = Fired { in_attempt: true, in_battle: true };
    }

    pub(super) fn add_to_ledger(&mut self, account: Account, more: Totals) {
        let Some(ledger) = &mut self.ledger else { return };
        let position = ledger.position_of(account);
        let totals = &mut ledger.accounts[position];
        self.journal.record(|| Undo::Ledger(position, Box::new(*totals)));
        *totals += more;
    }

    pub(super) fn suppress(&mut self, side: Side, skill: &Id) {
        self.journal.record(|| Undo::Suppressed);
        self.roster.suppress(side, skill);
    }

    /// Makes an instance that runs after all others. False if that would add nothing.
    pub(super) fn add_skill(&mut self, unit: EntityId, skill: &Item<Skill>, tenure: Tenure) -> bool {
        let is_added = self.roster.add_skill(unit, skill, tenure);
        if is_added {
            self.journal.record(|| Undo::SkillAdded);
        }
        is_added
    }

    /// The instance keeps its place, and does nothing more in this attempt.
    pub(super) fn lose_skill(&mut self, skill: SkillIndex) {
        self.journal.record(|| Undo::SkillLost(skill));
        self.roster.skills[skill.index()].lost = true;
    }

    /// Adds a step on behalf of the definition `by`, and gives how many that has added in this round.
    pub(super) fn enqueue(&mut self, by: &Id, step: Step) -> u32 {
        self.journal.record(|| Undo::Queued(by.clone()));
        self.queue.push(by, step)
    }

    /// For the fight's loop, between hooks.
    pub(super) fn queue_mut(&mut self) -> &mut Queue {
        &mut self.queue
    }

    pub(super) fn add_unit(&mut self, unit: Unit) {
        self.journal.record(|| Undo::UnitAdded);
        self.roster.add_unit(unit);
    }

    /// For a change that moves instances, and which therefore no hook of this battle may make.
    pub(super) fn roster_mut(&mut self) -> &mut Roster {
        self.journal.record(|| Undo::Roster(Box::new(self.roster.clone())));
        &mut self.roster
    }
}

/// Savepoints.
impl Battle {
    #[inline]
    pub(super) fn savepoint(&mut self) -> Mark {
        self.journal.open()
    }

    #[inline]
    pub(super) fn commit(&mut self, savepoint: Mark) {
        self.journal.commit(savepoint);
    }

    #[inline]
    pub(super) fn has_changed_since(&self, savepoint: Mark) -> bool {
        self.journal.has_grown(savepoint)
    }

    #[cold]
    pub(super) fn roll_back(&mut self, savepoint: Mark) {
        for (stamp, undo) in self.journal.roll_back(savepoint) {
            match undo {
                Undo::Power(unit, terms) => self.roster.units[unit.index()].power = terms,
                Undo::Body(unit, body) => self.roster.units[unit.index()].body = *body,
                Undo::Fired(skill, fired) => self.roster.skills[skill.index()].fired = fired,
                Undo::Ledger(position, totals) => {
                    if let Some(ledger) = &mut self.ledger {
                        ledger.accounts[position] = *totals;
                    }
                }
                Undo::Suppressed => self.roster.lift_last_suppression(),
                Undo::SkillLost(skill) => self.roster.skills[skill.index()].lost = false,
                Undo::Queued(by) => self.queue.take_back(&by),
                Undo::SkillAdded => self.roster.pop_skill(),
                Undo::UnitAdded => self.roster.pop_unit(),
                Undo::Roster(roster) => self.roster = *roster,
                Undo::Field(field) => {
                    self.field = *field;
                    self.field_stamp = stamp;
                }
            }
        }
    }
}
