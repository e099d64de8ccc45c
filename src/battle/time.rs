//! Moves the clock on, and runs the ticks that fall due.

use rustc_hash::FxHashMap;

use super::hit::Workings;
use super::{Call, Doer, Hit, HitKind, Role, Source, Stage, damage, healing, hooks};
use crate::Diagnostic;
use crate::content::{Buff, BuffId, Formula, Hook, Item, Prevented};
use crate::id::EntityId;
use crate::world::{BuffNumber, Ending, Falls, Micros, Work, bounded};

/// The clock stops here, a hundred thousand years on, so that no deadline overflows.
pub(super) const END_OF_TIME: Micros = Micros::MAX / 2;

/// Runs all that is due by `time`, in deadline order. Time never goes back.
#[inline]
pub(crate) fn advance_to(stage: &mut Stage<'_>, time: Micros) {
    catch_up(stage, time, &|_| false);
}

/// The same after a battle. What time did to those who `fought` has been logged as part of it, and is not again.
#[inline]
pub(super) fn catch_up(stage: &mut Stage<'_>, time: Micros, fought: &dyn Fn(EntityId) -> bool) {
    let time = time.min(END_OF_TIME);
    if stage.world.next_due(time).is_some() {
        let recording = stage.cx.log.recording;
        run_due(stage, time, &|entity| recording && !fought(entity));
        stage.cx.log.recording = recording;
    }
    stage.world.set_now(time);
}

fn run_due(stage: &mut Stage<'_>, time: Micros, is_logged: &dyn Fn(EntityId) -> bool) {
    let content = stage.cx.content;
    // Counted by definition, as a script may put its buff back each time that it ticks or expires.
    let mut counts = FxHashMap::<(EntityId, BuffId), u32>::default();
    while let Some((entity, due)) = stage.world.next_due(time) {
        let Some((_, buff)) = stage.world.entity(entity).defined_buff(content, due.number) else { return };
        stage.world.spend(&mut stage.cx, Work::OPERATION, &buff.meta.span);
        let count = counts.entry((entity, buff.key)).or_default();
        *count += 1;
        let is_too_often = *count > content.limits.chain_length;
        if is_too_often {
            stage.cx.log.report(due_too_often(buff, content.limits.chain_length));
        }
        if is_too_often || stage.cx.work.is_exhausted && due.falls == Falls::Tick {
            stage.world.put_off(content, entity, due, time + 1);
            continue;
        }
        stage.cx.log.recording = is_logged(entity);
        hooks::change(stage, |world, cx| world.reach(cx, entity, due));
        if due.falls == Falls::Tick {
            tick(stage, entity, due.number);
        }
    }
}

fn due_too_often(buff: &Item<Buff>, limit: u32) -> Diagnostic {
    let id = buff.meta.id();
    Diagnostic::warning(format!(
        "`{id}` fell due past the limit of {limit} times in one step of the clock; the rest are skipped"
    ))
    .with_hint("give it a duration, or advance the clock in smaller steps")
    .at(&buff.meta.span)
}

/// Damage, healing, the script, and then the stacks that the turn costs.
pub(super) fn tick(stage: &mut Stage<'_>, holder: EntityId, number: BuffNumber) {
    let entity = stage.world.entity(holder);
    let Some((instance, buff)) = entity.defined_buff(stage.cx.content, number) else { return };
    if instance.in_force(stage.cx.content, &entity.entity_type).is_some() && !entity.is_dead() {
        let stacks = instance.active_stacks();
        let strength = instance.strength;
        let hit = Hit::new(Source { unit: instance.caster, doer: Doer::Buff(buff.key) }, holder, HitKind::OverTime);
        if let Some(formula) = buff.damage_per_turn.as_ref().filter(|_| !entity.is_prevented(Prevented::Dots)) {
            let amount = roll_for_each_stack(stage, formula, &hit, stacks) * strength;
            damage::deal(stage, &hit, Workings::unexplained(amount));
        }
        if let Some(formula) = &buff.heal_per_turn {
            let amount = roll_for_each_stack(stage, formula, &hit, stacks) * strength;
            healing::heal(stage, &hit, Workings::unexplained(amount));
        }
        if let Some(binding) = buff.meta.binding.filter(|_| buff.resolved.hooks.has(Hook::OnTick)) {
            let call = Call::new(binding, Hook::OnTick, holder, Role::Buff(number));
            if hooks::is_still_due(stage.scene(), &call) {
                stage.call(call, &[]);
            }
        }
    }
    if buff.stacks_lost_per_turn > 0 {
        let lost = buff.stacks_lost_per_turn;
        hooks::change(stage, |world, cx| world.take_oldest_stacks(cx, holder, number, lost, Ending::Expired));
    }
}

/// The formula is rolled for the buff's caster, if it has one. If one roll fails, the tick is worth nothing.
fn roll_for_each_stack(stage: &mut Stage<'_>, formula: &Formula, hit: &Hit, stacks: u32) -> f64 {
    let roller = hit.source.unit.unwrap_or(hit.target);
    let rolls = (0..stacks).map(|_| stage.world.try_number(&mut stage.cx, formula, roller, Some(hit.target)));
    let sum = rolls.sum();
    bounded(crate::world::or_report(&mut stage.cx, sum))
}
