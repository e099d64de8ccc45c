//! The clash: each unit's power is calculated, and the totals are compared.

use super::{Arg, Battle, Call, Phase, Stage};
use crate::content::{Data, Hook};
use crate::event::{Event, Mode, Outcome, PowerChange, Side};
use crate::world::bounded;
use crate::{Diagnostic, Id, Result};

/// What goes into one unit's power in this attempt.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub multiplier: f64,
    pub flat: f64,
    pub variance: Option<f64>,
    pub eliminated: bool,
    /// Set in phase 2.
    pub power: Option<f64>,
}

impl Default for Standing {
    fn default() -> Standing {
        Standing { multiplier: 1.0, flat: 0.0, variance: None, eliminated: false, power: None }
    }
}

/// How to take back one thing that a hook did, should the hook then fail.
#[derive(Clone)]
pub(super) enum Undo {
    Standing(u32, Standing),
    Suppression,
    Lending(u32),
}

/// What a script can do to a unit in a clash.
#[derive(Clone, Copy)]
pub(crate) enum Adjustment {
    Multiply(f64),
    AddFlat(f64),
    LockVariance(f64),
    Eliminate,
    SetPower(f64),
}

impl Battle {
    fn mark_suppressed(&mut self, side: Side, id: &Id, suppressed: bool) {
        let units = &self.units;
        let covered = self.skills.iter_mut().filter(|skill| skill.id == *id && units[skill.unit as usize].side == side);
        covered.for_each(|skill| skill.suppressed = suppressed);
    }

    /// Why an adjustment could have no effect now, and what to do instead.
    fn too_early_or_late(&self, unit: u32, adjustment: Adjustment) -> Option<(&'static str, &'static str)> {
        let is_calculated = self.unit(unit).standing.power.is_some();
        match (adjustment, self.phase) {
            (_, Phase::End | Phase::Over) => {
                Some(("the result is already in", "return \"WIN\", \"LOSS\", \"DRAW\" or \"RETRY\" to change it"))
            }
            (Adjustment::SetPower(_), Phase::Start | Phase::Power) => Some((
                "powers are not calculated yet",
                "call it in `on_post_power_calculation`, or use `multiply` here",
            )),
            (Adjustment::SetPower(_) | Adjustment::Eliminate, _) => None,
            (_, Phase::Power) if is_calculated => {
                Some(("this unit's power is already calculated", "change other units in `on_battle_start`"))
            }
            _ if is_calculated => {
                Some(("powers are already calculated", "use `set_power` here, or move this to `on_battle_start`"))
            }
            _ => None,
        }
    }
}

impl Stage<'_> {
    /// Phases 2 and 3.
    pub(super) fn clash(&mut self) {
        self.enter(Phase::Power, 2);
        for unit in 0..self.fight().units.len() as u32 {
            self.calculate(unit);
        }
        self.enter(Phase::AfterPower, 3);
        self.run_phase(Hook::OnPostPowerCalculation);
        let battle = self.fight_mut();
        battle.totals = [0.0; 2];
        for unit in &battle.units {
            battle.totals[unit.side as usize] += unit.standing.power.unwrap_or(0.0);
        }
        battle.outcome = if battle.totals[0] > battle.totals[1] { Outcome::Win } else { Outcome::Loss };
    }

    fn calculate(&mut self, unit: u32) {
        let base = self.world.entity(unit).stat("Power");
        let (mut product, mut position) = (base, 0);
        while let Some(&instance) = self.fight().unit(unit).skills.get(position) {
            position += 1;
            if let Some(call) = self.skill_call(instance, Hook::GetPowerModifier) {
                product = self.apply_factor(call, product);
            }
        }
        if !self.world.entity(unit).buffs.is_empty() {
            for call in self.buff_calls(unit, Hook::GetPowerModifier).collect::<Vec<_>>() {
                product = self.apply_factor(call, product);
            }
        }
        let (standing, range) = (self.fight().unit(unit).standing, &self.rules.body.variance);
        let variance = standing.variance.unwrap_or_else(|| self.cx.random.between(range[0].0, range[1].0));
        let total = bounded(bounded(product * standing.multiplier + standing.flat) * variance);
        let power = if standing.eliminated || total <= 0.0 { 0.0 } else { total };
        self.fight_mut().units[unit as usize].standing.power = Some(power);
        self.tell(|stage| Event::PowerCalculated { unit: stage.world.unit_ref(unit), base, variance, power });
    }

    #[inline]
    fn apply_factor(&mut self, call: Call, product: f64) -> f64 {
        match self.call(call, &[Arg::Number(product)]) {
            Data::Number(factor) if factor != 1.0 => {
                self.tell_change(&call, call.owner, PowerChange::Factor, factor);
                bounded(product * factor)
            }
            _ => product,
        }
    }

    #[inline]
    fn tell_change(&mut self, call: &Call, target: u32, change: PowerChange, value: f64) {
        self.tell(|stage| Event::PowerChanged {
            cause: stage.cause(call),
            target: stage.world.unit_ref(target),
            change,
            value,
        });
    }

    /// `method` is the name that the script used, for messages.
    #[inline]
    pub fn adjust(&mut self, call: &Call, method: &str, unit: u32, adjustment: Adjustment) -> Result<()> {
        let battle = self
            .battle
            .as_deref_mut()
            .filter(|battle| battle.mode == Mode::Clash)
            .ok_or_else(|| needs_mode(method, Mode::Clash))?;
        if let Some((reason, hint)) = battle.too_early_or_late(unit, adjustment) {
            return Err(Diagnostic::error(format!("`{method}` can have no effect here: {reason}")).with_hint(hint));
        }
        let standing = &mut battle.units[unit as usize].standing;
        battle.journal.push(Undo::Standing(unit, *standing));
        let (change, value) = match adjustment {
            Adjustment::Multiply(factor) => {
                standing.multiplier = bounded(standing.multiplier * factor);
                (PowerChange::Multiplier, factor)
            }
            Adjustment::AddFlat(amount) => {
                standing.flat = bounded(standing.flat + amount);
                (PowerChange::Flat, amount)
            }
            Adjustment::LockVariance(variance) => {
                standing.variance = Some(bounded(variance));
                (PowerChange::Variance, variance)
            }
            Adjustment::Eliminate => {
                (standing.eliminated, standing.power) = (true, standing.power.map(|_| 0.0));
                (PowerChange::Eliminated, 0.0)
            }
            Adjustment::SetPower(power) => {
                standing.power = Some(bounded(power.max(0.0)));
                (PowerChange::Set, bounded(power.max(0.0)))
            }
        };
        self.tell_change(call, unit, change, value);
        Ok(())
    }

    /// Silences a skill id on one side until the attempt ends. False if it is immune, or silenced already.
    pub fn suppress(&mut self, call: &Call, side: Side, id: &str) -> Result<bool> {
        let content = self.cx.content;
        let skill = content.skills.require(id)?;
        let battle = self.battle.as_deref_mut().ok_or_else(|| needs_battle("suppress"))?;
        let id = skill.head.id();
        if skill.immune || battle.is_suppressed(side, id) {
            return Ok(false);
        }
        battle.suppressed.push((side, id.clone()));
        battle.mark_suppressed(side, id, true);
        battle.journal.push(Undo::Suppression);
        self.undoably(|stage| stage.mute_passives(side, id, true));
        self.tell(|stage| Event::Suppressed {
            cause: stage.cause(call),
            target_side: side,
            target_skill: id.clone(),
            target_name: skill.head.name.clone(),
        });
        Ok(true)
    }

    /// Gives a unit a skill for the rest of the attempt. False if that would add nothing.
    pub fn lend_skill(&mut self, call: &Call, unit: u32, id: &str) -> Result<bool> {
        let content = self.cx.content;
        let skill = content.skills.require(id)?;
        let battle = self.battle.as_deref_mut().ok_or_else(|| needs_battle("add_skill"))?;
        if battle.skills.len() >= battle.opening.1 + content.limits.units {
            return Err(Diagnostic::error(format!(
                "this is past the limit of {} skills added in one attempt",
                content.limits.units
            )));
        }
        let Some(instance) = battle.instantiate(content, unit, skill.head.id()) else { return Ok(false) };
        // It runs after all others, so that a phase under way reaches it.
        battle.order.push(instance);
        battle.units[unit as usize].skills.push(instance);
        let suppressed = battle.skills[instance as usize].suppressed;
        battle.journal.push(Undo::Lending(unit));
        self.tell(|stage| Event::SkillLent {
            cause: stage.cause(call),
            target: stage.world.unit_ref(unit),
            target_skill: skill.head.id().clone(),
            target_name: skill.head.name.clone(),
        });
        let carry = |stage: &mut Self| {
            stage.world.entity_mut(unit).carried_skills.push(skill.head.id().clone());
            (!suppressed).then(|| stage.sync_unsilenced(unit));
        };
        // Buffs may purge others or run scripts, which nothing takes back.
        if skill.buffs.is_empty() {
            self.undoably(carry)
        } else {
            carry(self)
        }
        self.work_off_signals();
        Ok(true)
    }

    /// Gives a unit the passives of its skills, with those of the silenced ones switched off.
    fn sync_unsilenced(&mut self, unit: u32) {
        self.world.sync_passives(&mut self.cx, unit);
        let Some(battle) = &self.battle else { return };
        for (_, id) in battle.suppressed.iter().filter(|(side, _)| *side == battle.side_of(unit)) {
            self.world.mute_skill(self.cx.content, unit, id, true);
        }
    }

    fn mute_passives(&mut self, side: Side, id: &str, muted: bool) {
        let content = self.cx.content;
        if content.skills.get(id).is_some_and(|skill| !skill.modifiers.is_empty() || !skill.buffs.is_empty()) {
            let units = self.battle.iter().flat_map(|battle| battle.on_side(side));
            units.for_each(|unit| self.world.mute_skill(content, unit, id, muted));
        }
    }

    /// Makes a change to the world that the journal can take back.
    #[inline]
    fn undoably(&mut self, change: impl FnOnce(&mut Self)) {
        let before = self.world.revision;
        change(self);
        self.undoable_changes += self.world.revision - before;
    }

    #[cold]
    pub(super) fn undo_to(&mut self, length: usize) {
        while let Some(undo) =
            self.battle.as_mut().filter(|battle| battle.journal.len() > length).and_then(|battle| battle.journal.pop())
        {
            self.undoably(|stage| stage.undo(undo));
        }
    }

    fn undo(&mut self, undo: Undo) {
        let battle = self.fight_mut();
        match undo {
            Undo::Standing(unit, standing) => battle.units[unit as usize].standing = standing,
            Undo::Suppression => {
                let Some((side, id)) = battle.suppressed.pop() else { return };
                battle.mark_suppressed(side, &id, false);
                self.mute_passives(side, &id, false);
            }
            Undo::Lending(unit) => {
                battle.skills.pop();
                battle.order.pop();
                battle.units[unit as usize].skills.pop();
                self.world.entity_mut(unit).carried_skills.pop();
                self.sync_unsilenced(unit);
            }
        }
    }
}

/// A skill for the other kind of battle is no mistake of its author's, so this is a warning.
#[cold]
pub(crate) fn needs_mode(name: &str, mode: Mode) -> Diagnostic {
    let needed = if mode == Mode::Clash { "a clash" } else { "an encounter" };
    Diagnostic::warning(format!("`{name}` works only in {needed}, so this cannot act here"))
        .with_hint(format!("to be used in both, check `ctx.mode == \"{}\"` first", mode.name()))
}

#[cold]
pub(crate) fn needs_battle(name: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` works only in a battle"))
        .with_hint("check `ctx.mode` first: it is nil outside one")
}
