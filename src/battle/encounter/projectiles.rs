//! Uses that are paid for when they are launched, and land when the host's physics says so.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::using::Use;
use super::{Aiming, Manner, Refusal, real_time, targeting, using};
use crate::battle::Stage;
use crate::event::Point;
use crate::id::EntityId;
use crate::world::Renumbering;

/// How many may be in flight, for each unit that a battle may have.
const PER_UNIT: usize = 10;

/// Those in flight, by their numbers. No hook reaches them, so they need no journal.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(in crate::battle) struct Projectiles(BTreeMap<u64, Use>);

impl Projectiles {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn units(&self) -> impl Iterator<Item = EntityId> {
        self.0.values().flat_map(Use::units)
    }

    pub fn renumber(&mut self, new: &Renumbering) {
        self.0.retain(|_, using| new.update(&mut using.user));
    }
}

/// Gives the projectile's number.
pub(crate) fn launch(stage: &mut Stage<'_>, user: EntityId, id: &str, aim: Option<Point>) -> Result<u64, Refusal> {
    let limit = stage.cx.content.limits.units.saturating_mul(PER_UNIT);
    if stage.scene().battle.is_some_and(|battle| battle.projectiles.0.len() >= limit) {
        return Err(Refusal::TooManyProjectiles(limit));
    }
    let ability = real_time::owned(stage, user, id)?;
    let using = using::begin(stage, user, ability, Aiming::Launching(aim), Manner::default())
        .map_err(|refusal| real_time::announce(stage, user, ability, refusal))?;
    let number = stage.world.next_number();
    if let Some(battle) = stage.battle_mut() {
        battle.projectiles.0.insert(number, using);
    }
    Ok(number)
}

/// Ends a projectile's flight on these units. Without any, an area catches whoever is around `at`.
pub(crate) fn land(stage: &mut Stage<'_>, number: u64, hit: &[EntityId], at: Option<Point>) -> Result<(), Refusal> {
    let using = stage.battle_mut().and_then(|battle| battle.projectiles.0.remove(&number));
    let mut using = striking(stage, using.ok_or(Refusal::NoProjectile(number))?, hit);
    let scene = stage.scene();
    using.aim = at.map(Point::on_the_field).or(using.aim);
    let ability = scene.content.abilities.get(&using.ability);
    if let Some(area) = ability.filter(|ability| ability.is_area() && hit.is_empty() && at.is_some()) {
        using.pending = targeting::caught_in_area(scene, using.user, area, using.aim);
        using.pending.reverse();
    }
    real_time::carry_out_at_once(stage, &mut using);
    Ok(())
}

/// Strikes these units with a projectile that flies on.
pub(crate) fn pierce(stage: &mut Stage<'_>, number: u64, hit: &[EntityId]) -> Result<(), Refusal> {
    let using = stage.scene().battle.and_then(|battle| battle.projectiles.0.get(&number));
    let using = striking(stage, using.ok_or(Refusal::NoProjectile(number))?.clone(), hit);
    if let Some(ability) = stage.cx.content.abilities.get(&using.ability).filter(|_| !hit.is_empty()) {
        using::strike_again(stage, using, ability);
    }
    Ok(())
}

fn striking(stage: &Stage<'_>, using: Use, hit: &[EntityId]) -> Use {
    let aim = hit.first().and_then(|&unit| stage.scene().position(unit)).or(using.aim);
    Use { pending: hit.iter().rev().copied().collect(), aim, ..using }
}
