//! How a heal becomes regained health.

use super::encounter::Counts;
use super::hit::Workings;
use super::{Hit, Stage, hooks, ledger, vitals};
use crate::content::{Hook, Prevented};
use crate::event::Event;
use crate::expr::number_text;
use crate::stat::StatId;
use crate::world::Pool;

fn can_be_healed(stage: &Stage<'_>, hit: &Hit) -> bool {
    let target = stage.world.entity(hit.target);
    target.can_be_hit() || hit.revives && target.has_fallen()
}

/// Heals, and gives the health that the target regained.
pub(super) fn heal(stage: &mut Stage<'_>, hit: &Hit, mut amount: Workings) -> f64 {
    let content = stage.cx.content;
    let record = |amount| hit.record(content, amount);
    if !can_be_healed(stage, hit) {
        return 0.0;
    }
    if stage.cx.log.recording {
        amount.begin(content, hit);
    }
    if let Some(healer) = hit.source.unit.filter(|_| hit.can_be_modified()) {
        hooks::modify(stage, healer, Hook::ModifyHealingGiven, &mut amount, &record);
    }
    if stage.estimates(hit, Counts::Healing, amount.value) {
        return 0.0;
    }
    for step in stage.rules.healing_modifiers() {
        if let Some(stat) = &step.stat {
            amount.apply_stat(stage.scene(), hit.target, stat, step.op);
        }
    }
    lose_to_levels(stage, hit, &mut amount);
    hooks::modify(stage, hit.target, Hook::ModifyHealingTaken, &mut amount, &record);
    if let Some(curse) = stage.world.entity(hit.target).prevented_by(content, Prevented::Healing) {
        amount.step(0.0, || curse.meta.name.to_string());
    }
    amount.round_down();
    // A hook may have felled the target while this heal was being worked out.
    if !can_be_healed(stage, hit) {
        return 0.0;
    }
    if !stage.world.entity(hit.target).is_standing() {
        return vitals::revive(stage, hit, amount.value);
    }
    let regained = stage.world.change_pool(hit.target, Pool::Health, amount.value);
    ledger::count_healing(stage, hit, regained);
    stage.observe(hit, Counts::Healing, regained);
    amount.step(regained, || "up to full health".into());
    stage.log_event(|scene| Event::Healed {
        cause: hit.cause(scene),
        target: scene.world.unit_ref(hit.target),
        amount: regained,
        health: scene.entity(hit.target).pool(Pool::Health),
        steps: amount.into_steps(),
    });
    hooks::emit(stage, hit.target, "healed", || record(regained).to_data());
    regained
}

/// A healer loses a share for each level that it is below the target.
fn lose_to_levels(stage: &Stage<'_>, hit: &Hit, amount: &mut Workings) {
    let Some(healer) = hit.source.unit else { return };
    let level = |unit| stage.world.entity(unit).stat(StatId::LEVEL);
    let levels = (level(hit.target) - level(healer)).max(0.0);
    let lost = (levels * stage.rules.healing_lost_per_level.0).min(stage.rules.most_healing_lost.0);
    amount.step(amount.value * (1.0 - lost), || format!("healer {} levels lower", number_text(levels)));
}
