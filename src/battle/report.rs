//! A finished battle as a host reads it, with the reasons behind every power.

use serde::Serialize;

use super::{Fight, Instance};
use crate::content::{AppliesIn, Kind, Registry};
use crate::event::{Cause, Event, Mode, Outcome, PowerChange, Side, UnitRef};
use crate::world::{Contribution, Keeper, Pool};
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
    pub fn score(&self, unit: u32) -> f64 {
        match self.battle.mode {
            Mode::Clash => self.battle.unit(unit).standing.power.unwrap_or(0.0),
            Mode::Encounter if self.battle.encounter.counts(unit) && !self.world.entity(unit).dead => {
                self.world.entity(unit).pool(Pool::Health)
            }
            Mode::Encounter => 0.0,
        }
    }

    pub fn report(&self, content: &Registry, logged: Vec<Event>) -> BattleReport {
        let diagnostics = logged.iter().filter_map(Event::diagnostic).cloned().collect();
        let events: Vec<Event> = logged.into_iter().filter(|event| event.diagnostic().is_none()).collect();
        let last_attempt =
            &events[events.iter().rposition(|event| matches!(event, Event::Retry { .. })).unwrap_or(0)..];
        let units = (0..self.battle.units.len() as u32).map(|unit| self.explain(content, unit, last_attempt)).collect();
        let (attacker, defender) = (self.team(Side::Attacker), self.team(Side::Defender));
        let (seed, mode, outcome, attempts) = (self.seed, self.battle.mode, self.battle.outcome, self.battle.attempt);
        BattleReport {
            seed,
            mode,
            outcome,
            attempts,
            attacker,
            defender,
            events,
            diagnostics,
            explanation: Explanation { units },
        }
    }

    fn instances(&self, unit: u32) -> impl Iterator<Item = &Instance> {
        self.battle.unit(unit).skills.iter().map(|&index| &self.battle.skills[index as usize])
    }

    fn team(&self, side: Side) -> TeamReport {
        let report = |unit: u32| {
            let (entity, slot) = (self.world.entity(unit), self.battle.unit(unit).slot);
            let fired = self.instances(unit).filter(|skill| skill.fired.1).map(|skill| skill.id.clone()).collect();
            UnitReport { id: entity.id.clone(), name: entity.name.clone(), slot, power: self.score(unit), fired }
        };
        TeamReport { total: self.battle.totals[side as usize], units: self.battle.on_side(side).map(report).collect() }
    }

    fn explain(&self, content: &Registry, index: u32, events: &[Event]) -> UnitExplanation {
        let unit = self.world.unit_ref(index);
        let stat = Id::from(if self.battle.mode == Mode::Clash { "Power" } else { "Health" });
        let base = self.world.entity(index).stats().find(|(code, ..)| **code == stat).map_or(0.0, |(_, base, _)| base);
        let (mut terms, mut drawn) = (Vec::new(), None);
        for event in events {
            match event {
                Event::PowerChanged { cause, target, change, value } if *target == unit => {
                    let code =
                        Kind::named(&cause.kind).and_then(|kind| content.table(kind).entry(&cause.id)?.head().code);
                    let file = code.map(|code| &content.binding(code).script_span().file);
                    let (mod_id, file) = file.map(|file| (file.mod_id.clone(), file.path.clone())).unwrap_or_default();
                    terms.push(Term { cause: cause.clone(), change: *change, value: *value, mod_id, file });
                }
                Event::PowerCalculated { unit: calculated, variance, .. } if *calculated == unit => {
                    drawn = Some(*variance)
                }
                _ => {}
            }
        }
        let (buffs, skipped) = (self.world.contributions(content, index, &stat), self.skipped(content, index, events));
        UnitExplanation { unit, stat, base, buffs, terms, variance: drawn, power: self.score(index), skipped }
    }

    fn skipped(&self, content: &Registry, unit: u32, events: &[Event]) -> Vec<Skipped> {
        let (mut instances, side): (Vec<&Instance>, _) = (self.instances(unit).collect(), self.battle.side_of(unit));
        let mut skipped = Vec::new();
        for id in self.world.entity(unit).skills(content) {
            let instance =
                instances.iter().position(|instance| instance.id == *id).map(|position| instances.remove(position));
            let is_off = |instance: &Instance| {
                self.world
                    .stores
                    .off
                    .iter()
                    .any(|key| key.entity == Some(unit) && key.keeper == Keeper::Skill(id.clone(), instance.copy))
            };
            let reason = match (content.skills.get(id), instance) {
                (None, _) => "no loaded mod defines it".to_owned(),
                (Some(skill), None) if skill.applies_in == AppliesIn::Expedition => {
                    "it applies in expeditions".to_owned()
                }
                (_, None) => "the unit has it already, and it is not stackable".to_owned(),
                (_, Some(instance)) if instance.suppressed => {
                    let by = events.iter().find_map(|event| match event {
                        Event::Suppressed { cause, target_side, target_skill, .. }
                            if *target_side == side && target_skill == id =>
                        {
                            Some(cause)
                        }
                        _ => None,
                    });
                    format!("suppressed{}", by.map_or(String::new(), |cause| format!(" by {}", cause.name)))
                }
                (_, Some(instance)) if is_off(instance) => "its script failed".to_owned(),
                (_, Some(instance)) if instance.fired.0 => continue,
                (_, Some(instance)) if !instance.leads => {
                    "an earlier holder on this side runs it, as it does not overlap".to_owned()
                }
                (Some(skill), _) if !skill.modifiers.is_empty() || !skill.buffs.is_empty() => continue,
                (Some(skill), _) if skill.grants_action.is_some() && self.battle.mode == Mode::Encounter => continue,
                (_, Some(instance)) if instance.code.is_some() && instance.hooks.iter().next().is_none() => {
                    "its script did not load, or has no hooks".to_owned()
                }
                (_, Some(instance)) if instance.code.is_none() => "it has no behaviour".to_owned(),
                _ => "it ran, but its chance or condition was not met".to_owned(),
            };
            skipped.push(Skipped { skill: id.clone(), reason });
        }
        skipped
    }
}
