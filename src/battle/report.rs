//! A finished battle as a host reads it, with the reasons behind every power.

use serde::Serialize;

use super::{Fight, SkillInstance};
use crate::content::{AppliesIn, Kind, Registry, Skill, StatCode};
use crate::event::{Cause, Event, Mode, Outcome, PowerChange, Side, UnitRef};
use crate::id::EntityId;
use crate::world::{Contribution, Pool, StoreKey, StoreOwner};
use crate::{Diagnostic, Id};

/// How a battle went.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BattleReport {
    /// Replays this battle.
    pub seed: u64,
    /// How it was resolved.
    pub mode: Mode,
    /// The attacker's outcome.
    pub outcome: Outcome,
    /// 1, plus the number of retries.
    pub attempts: u32,
    /// The attacking team, in the last attempt.
    pub attacker: TeamReport,
    /// The defending team, in the last attempt.
    pub defender: TeamReport,
    /// What happened, in every attempt.
    pub events: Vec<Event>,
    /// The problems that came up.
    pub diagnostics: Vec<Diagnostic>,
    /// Why the numbers are what they are.
    #[serde(skip)]
    pub explanation: Explanation,
}

/// One side at the end of a battle.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TeamReport {
    /// The sum of its units' `power`.
    pub total: f64,
    /// Its units by slot, summons last.
    pub units: Vec<UnitReport>,
}

/// One unit at the end of a battle.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UnitReport {
    /// Its id.
    pub id: Id,
    /// What players see.
    pub name: Id,
    /// Its slot, from 1.
    pub slot: u32,
    /// Its power in a clash; the health that it has left in an encounter.
    pub power: f64,
    /// Its skills that did something, in any attempt.
    pub fired: Vec<Id>,
}

/// The reasons behind the last attempt of a battle.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// Each unit, attackers first.
    pub units: Vec<UnitExplanation>,
}

/// What went into one unit's numbers.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UnitExplanation {
    /// The unit.
    #[serde(flatten)]
    pub unit: UnitRef,
    /// `Power` in a clash, `Health` in an encounter.
    pub stat: Id,
    /// That attribute before buffs.
    pub base: f64,
    /// The modifiers on that attribute.
    pub buffs: Vec<Contribution>,
    /// That attribute with them applied.
    pub buffed: f64,
    /// Every factor and term, in the order applied.
    pub terms: Vec<Term>,
    /// The variance that it drew, or was locked at.
    pub variance: Option<f64>,
    /// Its final power, or the health that it has left.
    pub power: f64,
    /// Its skills that did not run, or did nothing.
    pub skipped: Vec<Skipped>,
}

/// One factor or term of a power.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Term {
    /// The skill or buff behind it, and its holder.
    #[serde(flatten)]
    pub cause: Cause,
    /// What it changed.
    pub change: PowerChange,
    /// By how much.
    pub value: f64,
    /// The mod of the script that ran.
    #[serde(rename = "mod")]
    pub mod_id: Id,
    /// That script's file.
    pub file: String,
}

/// A skill that had no part in a result.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// The skill.
    pub skill: Id,
    /// Why.
    pub reason: String,
}

impl Fight {
    /// A unit's power in a clash, or its health in an encounter.
    pub fn score(&self, unit: EntityId) -> f64 {
        let entity = self.world.entity(unit);
        let in_battle = self.battle.roster().unit(unit);
        match self.battle.mode() {
            Mode::Clash => in_battle.power.total.unwrap_or(0.0),
            Mode::Encounter if in_battle.body.decoy || entity.is_dead() => 0.0,
            Mode::Encounter => entity.pool(Pool::Health),
        }
    }

    pub fn report(&self, content: &Registry, mut events: Vec<Event>) -> BattleReport {
        let diagnostics = events.iter().filter_map(Event::diagnostic).cloned().collect();
        events.retain(|event| event.diagnostic().is_none());
        let last_retry = events.iter().rposition(|event| matches!(event, Event::Retry { .. }));
        let last_attempt = &events[last_retry.unwrap_or(0)..];
        let units = self.units().map(|(unit, _)| self.explain(content, unit, last_attempt)).collect();
        BattleReport {
            seed: self.seed,
            mode: self.battle.mode(),
            outcome: self.battle.outcome,
            attempts: self.battle.attempt,
            attacker: self.team(Side::Attacker),
            defender: self.team(Side::Defender),
            events,
            diagnostics,
            explanation: Explanation { units },
        }
    }

    fn team(&self, side: Side) -> TeamReport {
        let roster = self.battle.roster();
        let report = |unit: EntityId| {
            let entity = self.world.entity(unit);
            let fired = roster.skills_of(unit).filter(|skill| skill.fired.in_battle);
            UnitReport {
                id: entity.id.clone(),
                name: entity.name.clone(),
                slot: roster.unit(unit).slot,
                power: self.score(unit),
                fired: fired.map(|skill| skill.id.clone()).collect(),
            }
        };
        TeamReport { total: self.battle.totals[side as usize], units: roster.on_side(side).map(report).collect() }
    }

    fn explain(&self, content: &Registry, id: EntityId, events: &[Event]) -> UnitExplanation {
        let unit = self.world.unit_ref(id);
        let stat = StatCode::new(if self.battle.mode() == Mode::Clash { "Power" } else { "Health" });
        let mut terms = Vec::new();
        let mut drawn = None;
        for event in events {
            match event {
                Event::PowerChanged { cause, target, change, value } if *target == unit => {
                    let (mod_id, file) = script_behind(content, cause).unwrap_or_default();
                    terms.push(Term { cause: cause.clone(), change: *change, value: *value, mod_id, file });
                }
                Event::PowerCalculated { unit: calculated, variance, .. } if *calculated == unit => {
                    drawn = Some(*variance);
                }
                _ => {}
            }
        }
        UnitExplanation {
            unit,
            base: self.world.entity(id).base(stat.id).unwrap_or(0.0),
            buffs: self.world.contributions(content, id, stat.id),
            buffed: self.world.entity(id).stat(stat.id),
            stat: stat.code,
            terms,
            variance: drawn,
            power: self.score(id),
            skipped: self.skipped(content, id, events),
        }
    }

    fn skipped(&self, content: &Registry, unit: EntityId, events: &[Event]) -> Vec<Skipped> {
        let mut instances: Vec<&SkillInstance> = self.battle.roster().skills_of(unit).collect();
        let mut skipped = Vec::new();
        instances.retain(|instance| !instance.lost);
        for id in self.world.entity(unit).skills(content) {
            let position = instances.iter().position(|instance| instance.id == *id);
            let reason = match (content.skills.get(id), position.map(|position| instances.remove(position))) {
                (None, _) => Some("no loaded mod defines it".to_owned()),
                (Some(skill), None) if skill.applies_in == AppliesIn::Expedition => {
                    Some("it applies in expeditions".to_owned())
                }
                (_, None) => Some("the unit has it already, and it is not stackable".to_owned()),
                (_, Some(instance)) if instance.suppressed => {
                    Some(suppression(events, self.battle.roster().unit(unit).side, id))
                }
                (Some(skill), Some(instance)) => self.why_idle(skill, instance).map(str::to_owned),
            };
            skipped.extend(reason.map(|reason| Skipped { skill: id.clone(), reason }));
        }
        skipped
    }

    /// Why a skill that was not suppressed had no part in the last attempt. `None` if it had one.
    fn why_idle(&self, skill: &Skill, instance: &SkillInstance) -> Option<&'static str> {
        let key =
            || StoreKey { entity: Some(instance.unit), owner: StoreOwner::Skill(instance.id.clone(), instance.copy) };
        let has_passives = !skill.modifiers.is_empty() || !skill.buffs.is_empty();
        let gives_ability = skill.grants_action.is_some() && self.battle.mode() == Mode::Encounter;
        if self.world.is_off(key) {
            Some("its script failed")
        } else if instance.fired.in_attempt {
            None
        } else if !instance.leads {
            Some("an earlier holder on this side runs it, as it does not overlap")
        } else if has_passives || gives_ability {
            None
        } else if instance.binding.is_none() {
            Some("it has no behaviour")
        } else if instance.hooks.is_empty() {
            Some("its script did not load, or has no hooks")
        } else {
            Some("it ran, but its chance or condition was not met")
        }
    }
}

/// The mod and the file of the script that a cause ran.
fn script_behind(content: &Registry, cause: &Cause) -> Option<(Id, String)> {
    let binding = content.table(Kind::named(&cause.kind)?).entry(&cause.id)?.meta().binding?;
    let file = &content.binding(binding).script_span().file;
    Some((file.mod_id.clone(), file.path.clone()))
}

/// The reason that a silenced skill gives, with its silencer if the events were kept.
fn suppression(events: &[Event], side: Side, skill: &Id) -> String {
    let silencer = events.iter().find_map(|event| match event {
        Event::Suppressed { cause, target_side, target_skill, .. } if *target_side == side && target_skill == skill => {
            Some(&cause.name)
        }
        _ => None,
    });
    silencer.map_or("suppressed".to_owned(), |silencer| format!("suppressed by {silencer}"))
}
