//! The effects and statuses that an ability leaves behind. All of them are buffs.

use crate::Id;
use crate::battle::{Hit, Stage, buffs, hooks};
use crate::content::{Ability, BuffId, Category, Effect, Hook, HowMuch, Item, Recipient, Stacking};
use crate::expr::parse_number;
use crate::id::EntityId;
use crate::world::{Application, BuffNumber, Life};

/// Keeps an `OnCrit` buff that lasts for one hit apart from the same buff got in another way.
const FOR_ONE_CRIT: Id = Id::fixed("crit");

fn add_or_report(stage: &mut Stage<'_>, target: EntityId, application: &Application) {
    if let Err(error) = buffs::add(stage, target, application) {
        stage.cx.log.report(error);
    }
}

/// Applies those of an ability's `Effects` that are for this recipient.
pub(super) fn apply(
    stage: &mut Stage<'_>,
    user: EntityId,
    ability: &Item<Ability>,
    recipient: Recipient,
    target: EntityId,
) {
    for (effect, buff) in ability.effects.iter().zip(&ability.resolved.effects) {
        if let Some(buff) = buff.filter(|_| effect.on == recipient && !stage.world.entity(target).is_dead())
            && effect.chance.is_none_or(|chance| stage.cx.random.chance(chance.0))
        {
            apply_one(stage, user, ability, target, effect, buff);
        }
    }
}

fn apply_one(
    stage: &mut Stage<'_>,
    user: EntityId,
    ability: &Item<Ability>,
    target: EntityId,
    effect: &Effect,
    buff: BuffId,
) {
    let content = stage.cx.content;
    let hit = Hit::by(user, ability, target);
    let about = |_| hit.record(content, 0.0);
    let turns = effect.turns.or(content.buffs[buff].duration_turns);
    let turns = turns.map(|turns| hooks::modified(stage, user, Hook::ModifyEffectTurns, turns.into(), &about) as u32);
    let is_withheld = turns == Some(0) && effect.turns != Some(0);
    if is_withheld {
        return;
    }
    let turns = turns.filter(|turns| *turns > 0);
    if effect.buff.is_some() {
        return apply_ready_made(stage, user, target, buff, turns);
    }
    let application = Application {
        strength: strength(stage, user, ability, target, effect),
        life: turns.map(Life::Turns),
        caster: Some(user),
        stacking: Some(Stacking::Extend),
        ..Application::of(buff)
    };
    add_or_report(stage, target, &application);
}

/// Applies a buff that a mod defines, as against one that an effect describes in place.
pub(super) fn apply_ready_made(
    stage: &mut Stage<'_>,
    user: EntityId,
    target: EntityId,
    buff: BuffId,
    turns: Option<u32>,
) {
    let application = Application { caster: Some(user), life: turns.map(Life::Turns), ..Application::of(buff) };
    add_or_report(stage, target, &application.into_effect(stage.cx.content));
}

/// The amount of an effect that has one: its own `Amount`, or else the ability's output.
fn strength(
    stage: &mut Stage<'_>,
    user: EntityId,
    ability: &Ability,
    target: EntityId,
    effect: &Effect,
) -> Option<f64> {
    let category = effect.category?;
    let output = match category {
        Category::HealOverTime => ability.healing.as_ref().or(ability.damage.as_ref()),
        Category::DamageOverTime | Category::StatBuff | Category::StatDebuff => {
            ability.damage.as_ref().or(ability.healing.as_ref())
        }
        _ => return None,
    };
    let own = effect.amount.as_ref().filter(|_| effect.how_much != Some(HowMuch::AbilityOutput));
    let Some(formula) = own.or(output) else { return Some(0.0) };
    let amount = stage.world.number(&mut stage.cx, formula, user, Some(target));
    Some(match category {
        Category::StatBuff => amount,
        // A debuff of 5 is also written -5.
        Category::StatDebuff if parse_number(&formula.expr.text).is_some() => amount.abs(),
        _ => amount.max(0.0),
    })
}

/// A harmful `OnCrit` goes to the target. Any other is the user's for this hit, and its number is given.
pub(super) fn apply_on_crit(
    stage: &mut Stage<'_>,
    user: EntityId,
    ability: &Item<Ability>,
    target: EntityId,
    leaves_effects: bool,
) -> Option<BuffNumber> {
    let buff = ability.resolved.on_crit?;
    if stage.cx.content.buffs[buff].is_harmful() {
        if leaves_effects {
            apply_ready_made(stage, user, target, buff, None);
        }
        return None;
    }
    let grantor = Some(FOR_ONE_CRIT);
    add_or_report(stage, user, &Application { grantor: grantor.clone(), caster: Some(user), ..Application::of(buff) });
    stage.world.entity(user).buffs.iter().find(|instance| instance.grantor == grantor).map(|instance| instance.number)
}

/// `hits` counts the attacks of one strike that the target did not save against.
pub(super) fn inflict_statuses(
    stage: &mut Stage<'_>,
    user: EntityId,
    ability: &Item<Ability>,
    target: EntityId,
    hits: u32,
) {
    if !stage.rules.statuses {
        return;
    }
    for (status, buff) in ability.statuses.iter().zip(&ability.resolved.statuses) {
        let Some(buff) = buff.filter(|_| hits >= status.hits_needed && !stage.world.entity(target).is_dead()) else {
            continue;
        };
        let stacks = status.stacks.saturating_mul(if status.for_every_hit { hits } else { 1 });
        let application = Application { caster: Some(user), for_the_fight: true, ..Application::of(buff) };
        for _ in 0..stacks.min(stage.cx.content.buffs[buff].max_stacks) {
            add_or_report(stage, target, &application);
        }
    }
}
