//! The clash: each unit's power is calculated, and the totals are compared.

use std::ops::ControlFlow;

use super::phases::{self, AttemptResult};
use super::{Arg, Call, Phase, Resolution, Scene, Stage, hooks, needs_mode, rulebook};
use crate::content::{Data, Hook};
use crate::event::{Event, Mode, Outcome, PowerChange, Side};
use crate::id::EntityId;
use crate::stat::StatId;
use crate::world::bounded;
use crate::{Diagnostic, Result};

/// What goes into one unit's power in this attempt.
#[derive(Clone, Copy)]
pub(crate) struct PowerTerms {
    pub multiplier: f64,
    pub flat: f64,
    pub variance: Option<f64>,
    pub eliminated: bool,
    /// Set in phase 2.
    pub total: Option<f64>,
}

impl Default for PowerTerms {
    fn default() -> PowerTerms {
        PowerTerms { multiplier: 1.0, flat: 0.0, variance: None, eliminated: false, total: None }
    }
}

/// What a behaviour can do to a unit in a clash.
#[derive(Clone, Copy)]
pub(crate) enum Adjustment {
    Multiply(f64),
    AddFlat(f64),
    LockVariance(f64),
    Eliminate,
    SetPower(f64),
}

/// Phases 2 and 3. A tie goes to the defender.
pub(super) fn resolve(stage: &mut Stage<'_>) -> AttemptResult {
    phases::enter(stage, Phase::Power);
    for unit in stage.scene().everyone() {
        calculate_power(stage, unit);
    }
    phases::enter(stage, Phase::AfterPower);
    phases::run_hook(stage, Hook::OnPostPowerCalculation);
    let mut totals = [0.0; 2];
    for unit in stage.scene().units() {
        totals[unit.side as usize] += unit.power.total.unwrap_or(0.0);
    }
    let attacker_wins = totals[Side::Attacker as usize] > totals[Side::Defender as usize];
    AttemptResult { outcome: if attacker_wins { Outcome::Win } else { Outcome::Loss }, totals }
}

/// (base × factors × multiplier + flat) × variance
fn calculate_power(stage: &mut Stage<'_>, unit: EntityId) {
    let base = stage.world.entity(unit).stat(StatId::POWER);
    let product = apply_factors(stage, unit, base);
    let terms = stage.scene().unit(unit).map(|unit| unit.power).unwrap_or_default();
    let range = &stage.rules.body.variance;
    let variance = terms.variance.unwrap_or_else(|| stage.cx.random.between(range[0].0, range[1].0));
    let total = bounded(bounded(product * terms.multiplier + terms.flat) * variance);
    let power = if terms.eliminated || total <= 0.0 { 0.0 } else { total };
    if let Some(battle) = stage.battle_mut() {
        battle.power_mut(unit).total = Some(power);
    }
    stage.log_event(|scene| Event::PowerCalculated { unit: scene.world.unit_ref(unit), base, variance, power });
}

/// Asks a unit's skills for their factors, those that are lent meanwhile included, its buffs and the rules.
#[inline]
fn apply_factors(stage: &mut Stage<'_>, unit: EntityId, mut product: f64) -> f64 {
    const HOOK: Hook = Hook::GetPowerModifier;
    let mut position = 0;
    let next_skill = |scene: Scene<'_>| loop {
        let skill = *scene.unit(unit)?.skills.get(position)?;
        position += 1;
        if let Some(call) = hooks::skill_call(scene, skill, HOOK) {
            return Some(call);
        }
    };
    let others = |scene: Scene<'_>| {
        if !scene.entity(unit).summary.hooks.has(HOOK) && !scene.rulebook_has(HOOK) {
            return Vec::new();
        }
        hooks::buff_calls(scene, unit, HOOK).chain(rulebook::call_of(scene, HOOK, Some(unit))).collect()
    };
    _ = hooks::in_priority_order(stage, next_skill, others, |stage, call| {
        product = apply_factor(stage, call, unit, product);
        ControlFlow::<()>::Continue(())
    });
    product
}

#[inline]
fn apply_factor(stage: &mut Stage<'_>, call: Call, unit: EntityId, product: f64) -> f64 {
    match stage.call(call, &[Arg::Number(product)]) {
        Data::Number(factor) if factor != 1.0 => {
            log_change(stage, &call, unit, PowerChange::Factor, factor);
            bounded(product * factor)
        }
        _ => product,
    }
}

#[inline]
fn log_change(stage: &mut Stage<'_>, call: &Call, target: EntityId, change: PowerChange, value: f64) {
    stage.log_event(|scene| Event::PowerChanged {
        cause: scene.cause(call.source()),
        target: scene.world.unit_ref(target),
        change,
        value,
    });
}

/// `method` is the name that the behaviour used, for messages.
#[inline]
pub(super) fn adjust(
    stage: &mut Stage<'_>,
    call: &Call,
    method: &str,
    unit: EntityId,
    adjustment: Adjustment,
) -> Result<()> {
    let battle = stage.battle_mut().filter(|battle| battle.resolution == Resolution::Clash);
    let battle = battle.ok_or_else(|| needs_mode(method, Mode::Clash))?;
    check_timing(method, adjustment, battle.phase, &battle.roster().unit(unit).power)?;
    let terms = battle.power_mut(unit);
    let (change, value) = match adjustment {
        Adjustment::Multiply(factor) => {
            terms.multiplier = bounded(terms.multiplier * factor);
            (PowerChange::Multiplier, factor)
        }
        Adjustment::AddFlat(amount) => {
            terms.flat = bounded(terms.flat + amount);
            (PowerChange::Flat, amount)
        }
        Adjustment::LockVariance(variance) => {
            terms.variance = Some(bounded(variance));
            (PowerChange::Variance, variance)
        }
        Adjustment::Eliminate => {
            terms.eliminated = true;
            terms.total = terms.total.map(|_| 0.0);
            (PowerChange::Eliminated, 0.0)
        }
        Adjustment::SetPower(power) => {
            let power = bounded(power.max(0.0));
            terms.total = Some(power);
            (PowerChange::Set, power)
        }
    };
    log_change(stage, call, unit, change, value);
    Ok(())
}

/// Refuses an adjustment that comes too early or too late to have an effect.
#[inline]
fn check_timing(method: &str, adjustment: Adjustment, phase: Phase, terms: &PowerTerms) -> Result<()> {
    let is_calculated = terms.total.is_some();
    let (reason, hint) = match (adjustment, phase) {
        (_, Phase::End | Phase::Over) => {
            ("the result is already in", "return \"WIN\", \"LOSS\", \"DRAW\" or \"RETRY\" to change it")
        }
        (Adjustment::SetPower(_), Phase::Start | Phase::Power) => {
            ("powers are not calculated yet", "call it in `on_post_power_calculation`, or use `multiply` here")
        }
        (Adjustment::SetPower(_) | Adjustment::Eliminate, _) => return Ok(()),
        (_, Phase::Power) if is_calculated => {
            ("this unit's power is already calculated", "change other units in `on_battle_start`")
        }
        _ if is_calculated => {
            ("powers are already calculated", "use `set_power` here, or move this to `on_battle_start`")
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::error(format!("`{method}` can have no effect here: {reason}")).with_hint(hint))
}
