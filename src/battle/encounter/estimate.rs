//! What an ability can be expected to do, for a policy to weigh. It reads formulas, and draws no dice.

use super::options::UseOption;
use super::reactions::Attack;
use super::using;
use crate::battle::Stage;
use crate::content::{Ability, Formula, Item, Measures, Purged, Recipient, Targets, Team};
use crate::id::EntityId;

pub(super) struct Estimate {
    /// What average rolls would deal to one target, before any reduction.
    pub damage: f64,
    /// What they would heal it by.
    pub healing: f64,
    /// Whether it is meant for enemies.
    pub harmful: bool,
    /// Whether the buff that it puts on its target removes debuffs.
    pub cleanses: bool,
}

/// At the option's rank, and for what it would cost.
#[inline]
pub(super) fn of_option(stage: &mut Stage<'_>, user: EntityId, option: &UseOption<'_>) -> Estimate {
    if !option.ability.resolved.reads_use {
        return of(stage, user, option.ability);
    }
    using::with_terms(stage, option.costs.terms(stage.cx.content), |stage| of(stage, user, option.ability))
}

fn of(stage: &mut Stage<'_>, user: EntityId, ability: &Item<Ability>) -> Estimate {
    let rolls = f64::from(ability.attack_rolls);
    let mut damage = output(stage, user, ability.damage.as_ref().or(ability.charged_damage.as_ref())) * rolls;
    let mut healing = output(stage, user, ability.healing.as_ref()) * rolls;
    let mut weakens = false;
    for affect in ability.affects.iter().filter(|affect| affect.on == Recipient::Target) {
        match (affect.measures, &affect.amount) {
            (Measures::Damage, amount) => damage += output(stage, user, amount.as_ref()),
            (Measures::Healing, amount) => healing += output(stage, user, amount.as_ref()),
            (Measures::Other, Some(amount)) => weakens |= average(stage, user, amount) < 0.0,
            (Measures::Other, None) => {}
        }
    }
    let buff = ability.resolved.main_buff.map(|buff| &stage.cx.content.buffs[buff]);
    let harmful = match ability.team() {
        _ if ability.targets() == Targets::Own && !ability.is_area() => false,
        Team::Either => damage > 0.0 || weakens || buff.is_some_and(|buff| buff.is_harmful()),
        team => team == Team::Enemy,
    };
    let cleanses = buff.is_some_and(|buff| buff.removes.iter().any(|purged| *purged != Purged::Buffs));
    Estimate { damage, healing, harmful, cleanses }
}

/// `damage`, which is the usual estimate, as it is with a charge. `None` without a `ChargedDamage`.
pub(super) fn charged(stage: &mut Stage<'_>, user: EntityId, ability: &Item<Ability>, damage: f64) -> Option<f64> {
    let charged = ability.charged_damage.as_ref()?;
    let usual = ability.damage.as_ref().unwrap_or(charged);
    let gain = output(stage, user, Some(charged)) - output(stage, user, Some(usual));
    Some(damage + gain * f64::from(ability.attack_rolls))
}

/// The damage of an attack that is about to land.
pub(super) fn of_attack(stage: &mut Stage<'_>, attack: Attack<'_>) -> f64 {
    let Some(ability) = stage.cx.content.abilities.get(attack.ability) else { return 0.0 };
    using::with_terms(stage, attack.terms.clone(), |stage| of(stage, attack.attacker, ability).damage)
}

/// At least 1, as what depends on the target, or may come to nothing, is still worth trying.
#[inline]
fn output(stage: &mut Stage<'_>, user: EntityId, formula: Option<&Formula>) -> f64 {
    formula.map_or(0.0, |formula| average(stage, user, formula).max(1.0))
}

fn average(stage: &mut Stage<'_>, user: EntityId, formula: &Formula) -> f64 {
    stage.world.average(&mut stage.cx, formula, user).unwrap_or(1.0)
}
