//! The damage and healing that a decision shows beside each option: a preview's trial, made once with average dice.
//!
//! What does nothing to its target at once, as a trap does, is weighed by its formulas instead.

use super::costs::Costs;
use super::options::UseOption;
use super::reactions::Attack;
use super::trial::Trial;
use super::{estimate, options, targeting, using};
use crate::battle::Stage;
use crate::id::EntityId;

pub(super) struct Figures {
    pub damage: f64,
    pub charged_damage: Option<f64>,
    pub healing: f64,
}

pub(super) fn of_option(stage: &mut Stage<'_>, user: EntityId, option: &UseOption<'_>) -> Figures {
    let ability = option.ability;
    let by_formula = estimate::of_option(stage, user, option);
    let charged_by_formula = using::with_terms(stage, option.costs.terms(stage.cx.content), |stage| {
        estimate::charged(stage, user, ability, by_formula.damage)
    });
    let scene = stage.scene();
    let is_charged = options::is_charged(scene, user, ability);
    let target = option.targets.first().copied().or_else(|| targeting::any_target(scene, user, ability));
    let trial = target.map(|target| Trial { user, ability, costs: &option.costs, target });
    let (figures, _) = stage.with_trials(|stage| {
        let mut try_it = |charged| trial.as_ref().map(|trial| trial.estimate(stage, charged)).unwrap_or_default();
        let seen = try_it(is_charged);
        Figures {
            damage: first_above_zero(seen.damage, by_formula.damage),
            charged_damage: charged_by_formula.map(|by_formula| first_above_zero(try_it(true).damage, by_formula)),
            healing: first_above_zero(seen.healing, by_formula.healing),
        }
    });
    figures
}

/// The damage of an attack that is about to land.
pub(super) fn of_attack(stage: &mut Stage<'_>, attack: Attack<'_>) -> f64 {
    let content = stage.cx.content;
    let Some(ability) = content.abilities.get(attack.ability) else { return 0.0 };
    let trial =
        Trial { user: attack.attacker, ability, costs: &Costs::paid(content, attack.terms), target: attack.target };
    let (seen, _) = stage.with_trials(|stage| trial.estimate(stage, attack.charged));
    first_above_zero(seen.damage, estimate::of_attack(stage, attack))
}

fn first_above_zero(tried: f64, by_formula: f64) -> f64 {
    if tried > 0.0 { tried } else { by_formula }
}
