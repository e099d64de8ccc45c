//! How a unit falls, goes down, comes back, and leaves or takes the field.

use super::encounter::{Counts, covering, grid};
use super::rulebook::{self, Subject};
use super::{Arg, Hit, Record, Source, Stage, hooks, ledger};
use crate::content::Hook;
use crate::event::Event;
use crate::id::EntityId;
use crate::world::Pool;

/// For a unit that a hit has left with no health. True if it falls.
pub(super) fn take_lethal_hit<'r>(stage: &mut Stage<'_>, unit: EntityId, hit: &dyn Fn() -> Record<'r>) -> bool {
    if stage.scene().rulebook_has(Hook::TakeLethalHit) {
        let (fate, _) =
            rulebook::apply(stage, Hook::TakeLethalHit, Some(unit), Subject::LethalHit, &[Arg::Record(&hit())]);
        let entity = stage.world.entity(unit);
        // The script may have revived it, or killed it outright.
        if entity.is_dead() || entity.is_standing() {
            return false;
        }
        if fate.text() == Some("down") {
            go_down(stage, unit);
            return false;
        }
    }
    mark_dead(stage, unit);
    true
}

fn go_down(stage: &mut Stage<'_>, unit: EntityId) {
    if !stage.world.entity(unit).is_down() {
        stage.world.set_down(unit);
        stage.log_event(|scene| Event::Downed { unit: scene.world.unit_ref(unit) });
    }
}

fn mark_dead(stage: &mut Stage<'_>, unit: EntityId) {
    stage.world.set_dead(unit);
    stage.log_event(|scene| Event::Died { unit: scene.world.unit_ref(unit) });
}

/// Lets both sides answer a fall. `record` makes the hit as they see it.
pub(super) fn on_death<'r>(stage: &mut Stage<'_>, hit: &Hit, record: &dyn Fn() -> Record<'r>) {
    hooks::notify_with(stage, hit.target, Hook::OnDeath, record);
    hooks::emit(stage, hit.target, "died", || record().to_data());
    if let Some(killer) = hit.source.unit {
        hooks::notify_with(stage, killer, Hook::OnKill, record);
        hooks::emit(stage, killer, "kill", || record().to_data());
    }
    end_ties_to(stage, hit.target);
}

/// Ends the buffs that last only as long as a unit does, if it is gone.
#[inline]
pub(super) fn end_ties_to(stage: &mut Stage<'_>, unit: EntityId) {
    if stage.cx.content.shortcuts.has_ties_to_sources && stage.world.entity(unit).is_dead() {
        hooks::change(stage, |world, cx| world.end_ties_to(cx, unit));
        covering::end_ties_to(stage, unit);
    }
}

/// Fells the target of a hit that does no damage, whatever its health and whatever the rules make of a lethal hit.
pub(super) fn kill(stage: &mut Stage<'_>, hit: &Hit) {
    if stage.world.entity(hit.target).is_dead() {
        return;
    }
    let lost = -stage.world.change_pool(hit.target, Pool::Health, f64::MIN);
    mark_dead(stage, hit.target);
    ledger::count_wound(stage, hit, lost);
    let content = stage.cx.content;
    on_death(stage, hit, &|| hit.record(content, 0.0));
}

/// Has the target of a heal stand again, if it has no health. Gives the health that it got.
pub(super) fn revive(stage: &mut Stage<'_>, hit: &Hit, health: f64) -> f64 {
    let unit = hit.target;
    let entity = stage.world.entity(unit);
    let was_dismissed = entity.is_dead() && !entity.has_fallen();
    if entity.is_standing() || was_dismissed || health.min(entity.pool_size(Pool::Health)) <= 0.0 {
        return 0.0;
    }
    if entity.is_dead() && !entity.is_benched() && lacks_room(stage, hit.source, unit) {
        return 0.0;
    }
    stage.world.set_alive(unit);
    stage.world.change_pool(unit, Pool::Health, health);
    let health = stage.world.entity(unit).pool(Pool::Health);
    ledger::count_healing(stage, hit, health);
    stage.observe(hit, Counts::Healing, health);
    stage.log_event(|scene| Event::Revived { cause: hit.cause(scene), target: scene.world.unit_ref(unit), health });
    grid::step_aside(stage, unit);
    if stage.cx.content.shortcuts.has_ties_to_sources {
        hooks::change(stage, |world, cx| world.renew_ties(cx, unit));
    }
    let content = stage.cx.content;
    hooks::emit(stage, unit, "revived", || hit.record(content, health).to_data());
    health
}

/// Takes a unit off the field. It keeps all that it has, and counts towards its side's total.
pub(crate) fn bench(stage: &mut Stage<'_>, unit: EntityId) {
    if stage.world.entity(unit).is_on_the_field() {
        stage.world.set_benched(unit, true);
        stage.log_event(|scene| Event::Benched { unit: scene.world.unit_ref(unit) });
    }
}

pub(crate) fn bring_in(stage: &mut Stage<'_>, source: Source, unit: EntityId) {
    let entity = stage.world.entity(unit);
    if entity.is_benched() && !entity.is_dead() && !lacks_room(stage, source, unit) {
        stage.world.set_benched(unit, false);
        stage.log_event(|scene| Event::BroughtIn { unit: scene.world.unit_ref(unit) });
        grid::step_aside(stage, unit);
    }
}

/// For a unit that is about to take the field. Tells of it if it cannot.
fn lacks_room(stage: &mut Stage<'_>, source: Source, unit: EntityId) -> bool {
    let is_full = grid::is_full(stage.scene());
    if is_full {
        grid::turn_away(stage, source, &stage.scene().name(unit).clone());
    }
    is_full
}
