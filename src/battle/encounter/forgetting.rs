//! Forgets the newcomers that are gone, so that a long fight costs what its living do.

use crate::battle::{Scene, Stage, Venue};
use crate::id::EntityId;
use crate::world::Renumbering;

/// Fewer fallen newcomers than this stay, to be seen and brought back.
const FALLEN_KEPT: usize = 64;
/// Forgetting goes through the whole fight, so it waits until one unit in so many has left.
const ONE_IN: usize = 16;

/// False if there is surely too little to forget.
#[inline]
pub(super) fn may_be_due(scene: Scene<'_>) -> bool {
    scene.battle.is_some_and(|battle| {
        let newcomers = battle.roster().units.len() - battle.roster().first_units;
        newcomers >= FALLEN_KEPT || newcomers > 0 && battle.keeps_places
    })
}

/// For a moment at which no step, and no savepoint, refers to a newcomer.
pub(super) fn forget(stage: &mut Stage<'_>) {
    let Some(is_forgotten) = pick(stage.scene()) else { return };
    let new = Renumbering::without(&is_forgotten);
    stage.world.renumber(&new);
    if let Venue::Battle(battle) = &mut stage.venue {
        battle.renumber(stage.cx.content, &new);
    }
}

/// For each unit, whether to forget it. `None` if that is not worth the while.
fn pick(scene: Scene<'_>) -> Option<Vec<bool>> {
    let battle = scene.battle?;
    let clock = scene.world.clock();
    let newcomers = || scene.everyone().zip(scene.units()).skip(battle.roster().first_units);
    let has_long_fallen = |unit: EntityId| {
        scene.entity(unit).dead_since().is_some_and(|since| clock.now.saturating_sub(since) >= clock.turn_length)
    };
    let fallen = || newcomers().filter(|(id, unit)| !unit.has_left && unit.home.is_none() && has_long_fallen(*id));
    let mut gone: Vec<EntityId> = newcomers().filter(|(_, unit)| unit.has_left).map(|(id, _)| id).collect();
    if fallen().nth(FALLEN_KEPT - 1).is_some() {
        gone.extend(fallen().map(|(id, _)| id));
    }
    let is_worthwhile = |count: usize| count * ONE_IN >= scene.units().len();
    if !is_worthwhile(gone.len()) {
        return None;
    }

    let mut is_forgotten = vec![false; scene.units().len()];
    for unit in gone {
        is_forgotten[unit.index()] = true;
    }
    // What a unit has set in motion goes on with its numbers.
    let casters = |unit| scene.entity(unit).buffs.iter().filter_map(|instance| instance.caster);
    let living = scene.everyone().filter(|&unit| !scene.entity(unit).is_dead());
    let behind_the_living = living.flat_map(|unit| casters(unit).chain(battle.roster().unit(unit).body.summoner));
    for needed in battle.owners().chain(behind_the_living) {
        is_forgotten[needed.index()] = false;
    }
    is_worthwhile(is_forgotten.iter().filter(|is_gone| **is_gone).count()).then_some(is_forgotten)
}
