//! How units gain and lose resources other than by paying.

use super::Stage;
use crate::content::{Item, Moment, Pool, Resource};
use crate::event::Event;
use crate::id::EntityId;

/// Adds to a resource, or takes from it, and gives the change. It is an event if a mod defines the resource.
pub(super) fn change(stage: &mut Stage<'_>, unit: EntityId, resource: &Item<Resource>, by: f64) -> f64 {
    if !can_change(stage, unit, resource) {
        return 0.0;
    }
    let by = stage.world.change_amount(unit, resource, by);
    if by != 0.0 && resource.meta.part_of.is_none() {
        stage.log_event(|scene| Event::ResourceChanged {
            unit: scene.world.unit_ref(unit),
            resource: resource.meta.id().clone(),
            name: resource.meta.name.clone(),
            by,
            amount: scene.entity(unit).amount(resource),
        });
    }
    by
}

/// Only healing gives health to a unit that has none.
fn can_change(stage: &Stage<'_>, unit: EntityId, resource: &Item<Resource>) -> bool {
    resource.resolved.pool != Some(Pool::Health) || stage.world.entity(unit).is_standing()
}

/// Refills, resets and tops up those of a unit's resources whose moment this is.
#[inline]
pub(super) fn renew(stage: &mut Stage<'_>, unit: EntityId, moment: Moment) {
    let content = stage.cx.content;
    for &resource in &content.shortcuts.renewed {
        renew_one(stage, unit, &content.resources[resource], moment);
    }
}

fn renew_one(stage: &mut Stage<'_>, unit: EntityId, resource: &Item<Resource>, moment: Moment) {
    let entity = stage.world.entity(unit);
    if entity.capacity(resource) == 0.0 || !can_change(stage, unit, resource) {
        return;
    }
    if resource.refill == moment {
        stage.world.change_amount(unit, resource, f64::MAX);
    } else if resource.reset == moment {
        let by = entity.starting_amount(resource) - entity.amount(resource);
        stage.world.change_amount(unit, resource, by);
    }
    if let Some(formula) = resource.regain.as_ref().filter(|_| moment == Moment::Turn) {
        let gain = stage.world.number(&mut stage.cx, formula, unit, None);
        stage.world.change_amount(unit, resource, gain);
    }
}
