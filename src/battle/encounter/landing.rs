//! What the attacks that hit do to their target: damage, healing, effects and statuses.

use super::attack::{AttackResult, Attempted, Strike, quirks, workings};
use super::effects;
use super::using::Use;
use crate::battle::rulebook::{self, Subject};
use crate::battle::{Arg, Hit, Scene, Stage, Workings, damage, healing, hooks, ledger};
use crate::content::{Ability, Formula, Hook, Item, Recipient};
use crate::id::EntityId;
use crate::world::Ending;

/// Whether a unit that a use was aimed at is still there for it.
#[inline]
pub(super) fn can_reach(scene: Scene<'_>, ability: &Ability, target: EntityId) -> bool {
    let entity = scene.entity(target);
    entity.is_on_the_field() || ability.targets_fallen && (entity.has_fallen() || entity.is_down())
}

/// Lands each attack of a strike that hit, and then the ability's statuses.
pub(super) fn land(stage: &mut Stage<'_>, using: &mut Use, ability: &Item<Ability>, strike: &Strike) {
    let target = strike.target;
    let unsaved = strike.hits.iter().filter(|result| **result != AttackResult::Saved).count() as u32;
    let landed = if strike.blocked { 0 } else { unsaved };
    ledger::count_attacks(stage, using.user, ability.key, ability.attack_rolls, landed);
    if landed == 0 {
        using.evaded.push(target);
    }
    if strike.blocked {
        return;
    }
    // A sneak attack puts no effects on enemies.
    let leaves_effects = !(using.sneaking && stage.scene().are_enemies(using.user, target));
    for &result in &strike.hits {
        if can_reach(stage.scene(), ability, target) {
            land_one(stage, using, ability, target, result, leaves_effects && result != AttackResult::Saved);
        }
    }
    if unsaved > 0 {
        using.reached.push(target);
        if leaves_effects {
            effects::inflict_statuses(stage, using.user, ability, target, unsaved);
        }
    }
}

/// Damage, healing, and then effects.
fn land_one(
    stage: &mut Stage<'_>,
    using: &mut Use,
    ability: &Item<Ability>,
    target: EntityId,
    result: AttackResult,
    leaves_effects: bool,
) {
    let user = using.user;
    let hit = Hit { crit: result == AttackResult::Crit, ..Hit::by(user, ability, target) };
    let for_this_hit =
        if hit.crit { effects::apply_on_crit(stage, user, ability, target, leaves_effects) } else { None };
    if let Some(amount) = roll_damage(stage, &Attempted::of(using, ability, target, result), &hit) {
        using.dealt += damage::deal(stage, &hit, amount);
    }
    if let Some(formula) = &ability.healing {
        let amount = roll_amount(stage, formula, user, target);
        healing::heal(stage, &hit, amount);
    }
    if let Some(number) = for_this_hit {
        hooks::change(stage, |world, cx| world.drop_buff(cx, user, number, Ending::Expired));
    }
    if leaves_effects {
        effects::apply(stage, user, ability, Recipient::Target, target);
    }
}

/// What an attack that lands is to deal. `None` if it deals nothing.
#[inline]
fn roll_damage(stage: &mut Stage<'_>, attempted: &Attempted, hit: &Hit) -> Option<Workings> {
    if !stage.scene().rulebook_has(Hook::RollDamage) {
        return roll_formula_damage(stage, attempted);
    }
    let mut amount = Workings::going_on_from(0.0, stage.cx.log.recording);
    let hit = hit.record(stage.cx.content, 0.0);
    let subject = Subject::Damage(*attempted);
    rulebook::work_out(stage, Hook::RollDamage, Some(attempted.user), subject, &[Arg::Record(&hit)], &mut amount)?;
    Some(amount)
}

/// `CritDamage`, else `ChargedDamage`, else `Damage`; then quirks, and a save. `None` if the ability has none.
pub(super) fn roll_formula_damage(stage: &mut Stage<'_>, attempted: &Attempted) -> Option<Workings> {
    let Attempted { target, result, .. } = *attempted;
    let ability = &stage.cx.content.abilities[attempted.ability];
    let on_crit = ability.crit_damage.as_ref().filter(|_| result == AttackResult::Crit);
    let charged = ability.charged_damage.as_ref().filter(|_| attempted.charged);
    let mut amount = roll_amount(stage, on_crit.or(charged).or(ability.damage.as_ref())?, attempted.user, target);
    for (name, quirk) in quirks(stage, ability, attempted.user, target) {
        if let Some(bonus) = &quirk.damage {
            let bonus = stage.world.number(&mut stage.cx, bonus, attempted.user, Some(target));
            amount.step(amount.value + bonus, || name.to_string());
        }
    }
    if result == AttackResult::Saved {
        amount.step(amount.value * stage.rules.damage_on_save.0, || "saved".into());
    }
    Some(amount)
}

fn roll_amount(stage: &mut Stage<'_>, formula: &Formula, user: EntityId, target: EntityId) -> Workings {
    if !stage.cx.log.recording {
        return Workings::unexplained(stage.world.number(&mut stage.cx, formula, user, Some(target)));
    }
    let roll = stage.world.roll(&mut stage.cx, formula, user, target);
    workings(stage, formula, user, &roll, "")
}
