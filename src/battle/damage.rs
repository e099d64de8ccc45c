//! How a hit becomes lost health.

use super::encounter::Counts;
use super::hit::{Workings, stat_label};
use super::rulebook::{self, Subject};
use super::{Arg, Hit, HitKind, Stage, hooks, ledger, vitals};
use crate::Id;
use crate::content::{Data, Hook, Prevented, StatOp};
use crate::event::Event;
use crate::world::Pool;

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
    if !stage.world.entity(hit.target).can_be_hit() {
        return 0.0;
    }
    if stage.cx.log.recording {
        amount.begin(content, hit);
    }
    if let Some(attacker) = hit.source.unit.filter(|_| hit.can_be_modified()) {
        hooks::modify(stage, attacker, Hook::ModifyDamageDealt, &mut amount, &|amount| hit.record(content, amount));
    }
    if stage.estimates(hit, Counts::Damage, amount.value) {
        return 0.0;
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
    absorbed += wear_resources(stage, hit, &mut amount);
    wound(stage, hit, amount, absorbed)
}

/// The target's stats, its armour and its hooks; then rounding, and the ruleset's minimum.
fn reduce(stage: &mut Stage<'_>, hit: &Hit, amount: &mut Workings) {
    let content = stage.cx.content;
    let rules = stage.rules;
    if stage.scene().rulebook_has(Hook::ReduceDamage) {
        let arguments = [Arg::Number(amount.value), Arg::Record(&hit.record(content, amount.value))];
        let subject = Subject::Reduction(hit.clone());
        rulebook::work_out(stage, Hook::ReduceDamage, Some(hit.target), subject, &arguments, amount);
    } else {
        meet_defences(stage, hit, amount);
    }
    let before_hooks = amount.value;
    hooks::modify(stage, hit.target, Hook::ModifyDamageTaken, amount, &|amount| hit.record(content, amount));
    let was_cancelled = before_hooks > 0.0 && amount.value <= 0.0;
    amount.round_down();
    if !was_cancelled {
        amount.step(amount.value.max(rules.minimum_damage.0), || "minimum damage".into());
    }
}

/// The ruleset's `Reduction`, and then armour. Damage without a type meets neither.
#[inline]
pub(super) fn meet_defences(stage: &mut Stage<'_>, hit: &Hit, amount: &mut Workings) {
    let Some(damage_type) = &hit.damage_type else { return };
    if !hit.ignores_reduction {
        apply_reduction(stage, hit, damage_type, amount);
    }
    if stage.rules.armour {
        meet_armour(stage, hit, amount);
    }
}

fn apply_reduction(stage: &Stage<'_>, hit: &Hit, damage_type: &Id, amount: &mut Workings) {
    let of_type = stage.rules.damage_types.get(damage_type);
    for step in stage.rules.reduction() {
        let stat = step.stat.as_ref().or_else(|| match step.op {
            StatOp::Subtract | StatOp::Add => of_type?.flat.as_ref(),
            StatOp::LessPercent | StatOp::MorePercent => of_type?.percent.as_ref(),
        });
        let applies = step.damage_type.as_ref().is_none_or(|only| only.eq_ignore_ascii_case(damage_type));
        if let Some(stat) = stat.filter(|_| applies) {
            amount.apply_stat(stage.scene(), hit.target, stat, step.op);
        }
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

/// Lets the target's resources that absorb take what they can. Gives what they took.
#[inline]
fn wear_resources(stage: &mut Stage<'_>, hit: &Hit, amount: &mut Workings) -> f64 {
    let content = stage.cx.content;
    let mut absorbed = 0.0;
    for &resource in &content.shortcuts.absorbers {
        if !hit.ignores_barriers && hit.kind != HitKind::Exact {
            let resource = &content.resources[resource];
            let taken = -stage.world.change_amount(hit.target, resource, -amount.value);
            amount.step(amount.value - taken, || resource.meta.name.to_string());
            absorbed += taken;
        }
    }
    absorbed
}

/// Takes the final amount from the target's health, and lets both sides answer.
fn wound(stage: &mut Stage<'_>, hit: &Hit, workings: Workings, absorbed: f64) -> f64 {
    let content = stage.cx.content;
    let target = hit.target;
    // A hook may have felled the target while this hit was being worked out.
    if !stage.world.entity(target).can_be_hit() {
        return 0.0;
    }
    let amount = workings.value;
    let lost = 0.0 - stage.world.change_pool(target, Pool::Health, -amount);
    let health = stage.world.entity(target).pool(Pool::Health);
    stage.observe(hit, Counts::Damage, amount);
    stage.log_event(|scene| Event::Damaged {
        cause: hit.cause(scene),
        target: scene.world.unit_ref(target),
        amount,
        absorbed,
        damage_type: hit.damage_type.clone(),
        crit: hit.crit,
        health,
        steps: workings.into_steps(),
    });
    let record = || hit.record_with_loss(content, amount, Some(lost));
    let has_fallen = health <= 0.0 && (amount > 0.0 || lost > 0.0) && vitals::take_lethal_hit(stage, target, &record);
    ledger::count_wound(stage, hit, lost);
    if let Some(attacker) = hit.source.unit.filter(|_| hit.kind == HitKind::Direct) {
        hooks::notify_with(stage, attacker, Hook::OnHit, record);
        hooks::emit(stage, attacker, "hit", || record().to_data());
    }
    if amount > 0.0 {
        if stage.scene().is_sneaking(target) {
            stage.edit_body(target, |body| body.sneaking = false);
        }
        hooks::notify_with(stage, target, Hook::OnDamaged, record);
        hooks::emit(stage, target, "damaged", || record().to_data());
    }
    if has_fallen {
        vitals::on_death(stage, hit, &record);
    }
    lost
}
