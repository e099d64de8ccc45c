//! How a hit becomes lost health, and how a unit falls.

use super::hit::{StatEffect, Workings, stat_label};
use super::{Hit, HitKind, Source, Stage, hooks};
use crate::content::{Data, Hook, Prevented, StatCode};
use crate::event::Event;
use crate::id::EntityId;
use crate::world::Pool;

static FLAT_REDUCTION: StatCode = StatCode::fixed("DR");
static PERCENT_REDUCTION: StatCode = StatCode::fixed("DRP");
const NORMAL_ARMOUR: &str = "normal";

/// The point at which a barrier meets a hit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meets {
    RawHit,
    ReducedHit,
}

/// Deals damage, and gives the health that the target lost.
pub(super) fn deal(stage: &mut Stage<'_>, hit: &Hit, mut amount: Workings) -> f64 {
    let content = stage.cx.content;
    if !stage.world.entity(hit.target).is_standing() {
        return 0.0;
    }
    if stage.cx.log.recording {
        amount.begin(content, hit.source.doer);
    }
    if let Some(attacker) = hit.source.unit.filter(|_| hit.can_be_modified()) {
        hooks::modify(stage, attacker, Hook::ModifyDamageDealt, &mut amount, &|amount| hit.data(content, amount));
    }
    if hit.kind != HitKind::Exact
        && let Some(immunity) = stage.world.entity(hit.target).prevented_by(content, Prevented::Damage)
    {
        amount.step(0.0, || immunity.meta.name.to_string());
    }
    amount.step(amount.value.max(0.0), || "never below 0".into());
    let mut absorbed = absorb(stage, hit, &mut amount, Meets::RawHit);
    if hit.can_be_modified() && amount.value > 0.0 {
        reduce(stage, hit, &mut amount);
    } else if hit.kind == HitKind::OverTime {
        amount.round_down();
    }
    absorbed += absorb(stage, hit, &mut amount, Meets::ReducedHit);
    wound(stage, hit, amount, absorbed)
}

/// The target's stats, its armour and its hooks; then rounding, and the ruleset's minimum.
fn reduce(stage: &mut Stage<'_>, hit: &Hit, amount: &mut Workings) {
    let content = stage.cx.content;
    let rules = stage.rules;
    if let Some(damage_type) = &hit.damage_type {
        if !hit.ignores_reduction {
            let of_type = rules.damage_types.get(damage_type);
            let reductions = [
                (Some(&FLAT_REDUCTION), StatEffect::Subtract),
                (of_type.and_then(|of_type| of_type.flat.as_ref()), StatEffect::Subtract),
                (Some(&PERCENT_REDUCTION), StatEffect::LessPercent),
                (of_type.and_then(|of_type| of_type.percent.as_ref()), StatEffect::LessPercent),
            ];
            for (stat, effect) in reductions {
                if let Some(stat) = stat {
                    amount.apply_stat(stage.scene(), hit.target, stat, effect);
                }
            }
        }
        if rules.armour {
            meet_armour(stage, hit, amount);
        }
    }
    let before_hooks = amount.value;
    hooks::modify(stage, hit.target, Hook::ModifyDamageTaken, amount, &|amount| hit.data(content, amount));
    let was_cancelled = before_hooks > 0.0 && amount.value <= 0.0;
    amount.round_down();
    if !was_cancelled {
        amount.step(amount.value.max(rules.minimum_damage.0), || "minimum damage".into());
    }
}

fn meet_armour(stage: &mut Stage<'_>, hit: &Hit, amount: &mut Workings) {
    let modes = &stage.rules.armour_modes;
    let name = hit.armour.as_deref().unwrap_or(NORMAL_ARMOUR);
    let Some(mode) = modes.get(name).or_else(|| modes.get(NORMAL_ARMOUR)) else { return };
    let scene = stage.scene();
    let stripped = scene.body(hit.target).and_then(|body| body.stripped.get(&mode.stat).number()).unwrap_or(0.0);
    let armour = (scene.entity(hit.target).stat(mode.stat.id) - stripped).max(0.0);
    amount.step((amount.value - armour * mode.share.0).max(0.0), || {
        let label = stat_label(scene, hit.target, &mode.stat, armour);
        if name == NORMAL_ARMOUR { label } else { format!("{label}, {name}") }
    });
    if mode.strips.0 > 0.0 {
        let stripped = Data::Number(stripped + mode.strips.0.min(armour));
        stage.edit_body(hit.target, |body| body.stripped.set(&mode.stat, stripped));
    }
}

/// Lets the target's barrier take what it can, if this is the point at which it meets the hit. Gives what it took.
fn absorb(stage: &mut Stage<'_>, hit: &Hit, amount: &mut Workings, point: Meets) -> f64 {
    let entity = stage.world.entity(hit.target);
    if !entity.summary.has_barrier || hit.ignores_barriers || hit.kind == HitKind::Exact {
        return 0.0;
    }
    let barrier = entity.buffs_in_force(stage.cx.content).find(|(instance, buff)| {
        let takes_raw_hit = buff.barrier_takes_raw_hit || hit.barrier_takes_raw;
        instance.barrier > 0.0 && takes_raw_hit == (point == Meets::RawHit)
    });
    let Some((instance, buff)) = barrier else { return 0.0 };
    let number = instance.number;
    let absorbed = instance.barrier.min(amount.value);
    let left = instance.barrier - absorbed;
    amount.step(amount.value - absorbed, || buff.meta.name.to_string());
    hooks::change(stage, |world, cx| world.wear_barrier(cx, hit.target, number, left));
    absorbed
}

/// Takes the final amount from the target's health, and lets both sides answer.
fn wound(stage: &mut Stage<'_>, hit: &Hit, workings: Workings, absorbed: f64) -> f64 {
    let content = stage.cx.content;
    let target = hit.target;
    // A hook may have felled the target while this hit was being worked out.
    if !stage.world.entity(target).is_standing() {
        return 0.0;
    }
    let amount = workings.value;
    let lost = 0.0 - stage.world.change_pool(target, Pool::Health, -amount);
    let health = stage.world.entity(target).pool(Pool::Health);
    stage.log_event(|scene| Event::Damaged {
        cause: scene.cause(hit.source),
        target: scene.world.unit_ref(target),
        amount,
        absorbed,
        damage_type: hit.damage_type.clone(),
        crit: hit.crit,
        health,
        steps: workings.into_steps(),
    });
    if health <= 0.0 {
        mark_dead(stage, target);
    }
    let data = || hit.data(content, amount);
    if let Some(attacker) = hit.source.unit.filter(|_| hit.kind == HitKind::Direct) {
        hooks::notify_with(stage, attacker, Hook::OnHit, data);
        hooks::emit(stage, attacker, "hit", data);
    }
    if amount > 0.0 {
        if stage.scene().is_sneaking(target) {
            stage.edit_body(target, |body| body.sneaking = false);
        }
        hooks::notify_with(stage, target, Hook::OnDamaged, data);
        hooks::emit(stage, target, "damaged", data);
    }
    if health <= 0.0 {
        on_death(stage, hit, amount);
    }
    lost
}

fn mark_dead(stage: &mut Stage<'_>, unit: EntityId) {
    stage.world.set_dead(unit);
    stage.log_event(|scene| Event::Died { unit: scene.world.unit_ref(unit) });
}

fn on_death(stage: &mut Stage<'_>, hit: &Hit, amount: f64) {
    let content = stage.cx.content;
    let data = || hit.data(content, amount);
    hooks::notify_with(stage, hit.target, Hook::OnDeath, data);
    hooks::emit(stage, hit.target, "died", data);
    if let Some(killer) = hit.source.unit {
        hooks::notify_with(stage, killer, Hook::OnKill, data);
        hooks::emit(stage, killer, "kill", data);
    }
}

/// Fells a unit that no hit brought down, as when its maximum health has been taken to nothing.
pub(super) fn kill_without_hit(stage: &mut Stage<'_>, unit: EntityId) {
    mark_dead(stage, unit);
    on_death(stage, &Hit::new(Source::default(), unit, HitKind::Exact), 0.0);
}
