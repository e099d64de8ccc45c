//! How long buffs and cooldowns have left, for a HUD to count down.

use serde::Serialize;

use crate::Id;
use crate::battle::Scene;
use crate::content::{Ability, Item};
use crate::id::EntityId;
use crate::world::{BuffInstance, Clock, Life, Micros, micros};

/// Something that runs out. In a fight with turns, each turn counts as a round's seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Timer {
    /// What is left of it.
    pub seconds_left: f64,
    /// What it had when it began, or was last renewed.
    pub seconds: f64,
    /// In a fight with turns: the same in turns, the one under way included.
    pub turns_left: Option<u32>,
    /// Likewise.
    pub turns: Option<u32>,
}

/// Its numbers come from whole microseconds, so none is NaN.
impl Eq for Timer {}

/// An ability that cannot be used again yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CooldownView {
    /// Its id.
    pub ability: Id,
    /// What players see.
    pub name: Id,
    /// For how long.
    #[serde(flatten)]
    pub timer: Timer,
}

impl Timer {
    pub(super) fn new(clock: &Clock, left: Micros, in_all: Micros) -> Timer {
        let seconds = |time: Micros| time as f64 / 1e6;
        let turns = |time| clock.counts_turns.then(|| clock.turns_in(time));
        let left = left.max(0);
        let in_all = in_all.max(left);
        Timer { seconds_left: seconds(left), seconds: seconds(in_all), turns_left: turns(left), turns: turns(in_all) }
    }

    /// Until the last stack goes. `None` for a buff that stays.
    pub(super) fn of_buff(clock: &Clock, instance: &BuffInstance) -> Option<Timer> {
        Some(Timer::new(clock, instance.longest_life(clock)?.left(clock), instance.duration))
    }

    pub(super) fn of_cooldown(scene: Scene<'_>, unit: EntityId, ability: &Item<Ability>) -> Option<Timer> {
        let clock = scene.world.clock();
        let cooldown = scene.entity(unit).running_cooldown(ability.key, clock.now)?;
        let left = Life::Time(cooldown.until).left(clock).max(clock.time_of(cooldown.turns));
        Some(Timer::new(clock, left, micros(ability.cooldown_ms.0).max(clock.time_of(ability.cooldown_turns))))
    }
}

pub(super) fn cooldowns(scene: Scene<'_>, unit: EntityId) -> Vec<CooldownView> {
    let abilities = scene.entity(unit).cooldowns.iter().filter_map(|it| scene.content.abilities.get(&it.ability));
    let view = |ability: &Item<Ability>| {
        let timer = Timer::of_cooldown(scene, unit, ability)?;
        Some(CooldownView { ability: ability.meta.id().clone(), name: ability.meta.name.clone(), timer })
    };
    abilities.filter_map(view).collect()
}
