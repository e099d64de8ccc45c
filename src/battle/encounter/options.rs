//! Validate: which abilities a unit has, what they cost, and whether it may use them now.

use smallvec::SmallVec;

use super::refusal::Wait;
use super::targeting::Targets;
use super::{Refusal, targeting};
use crate::battle::{Arg, Resolution, Scene, Stage, hooks};
use crate::content::{Ability, AbilityId, Data, Hook, Item, Prevented};
use crate::event::Event;
use crate::id::EntityId;
use crate::world::Pool;

/// One of a unit's abilities, as things stand.
pub(super) struct UseOption<'a> {
    pub ability: &'a Item<Ability>,
    /// The units that it could be aimed at.
    pub targets: Targets,
    pub costs: Costs,
    pub refusal: Option<Refusal>,
    pub chargeable: bool,
}

/// By [`Pool`].
#[derive(Clone, Copy)]
pub(super) struct Costs([f64; 3]);

impl Costs {
    pub fn of(self, pool: Pool) -> f64 {
        self.0[pool as usize]
    }

    pub fn sum(self) -> f64 {
        self.0.iter().sum()
    }

    /// Those that are not 0.
    #[inline]
    pub fn due(self) -> impl Iterator<Item = (Pool, f64)> {
        Pool::ALL.iter().copied().zip(self.0).filter(|(_, cost)| *cost > 0.0)
    }
}

/// A use as a hook sees it.
pub(super) fn use_data(ability: &Item<Ability>, pool: Option<Pool>) -> Data {
    Data::object([
        ("ability", Data::Text(ability.meta.id().clone())),
        ("pool", pool.map_or(Data::Nil, |pool| Data::Text(pool.name().into()))),
    ])
}

/// A unit's abilities, less those of its silenced skills.
pub(super) fn abilities_of(scene: Scene<'_>, unit: EntityId) -> SmallVec<[AbilityId; 16]> {
    let is_suppressed = |skill| {
        let in_battle = scene.battle.zip(scene.side(unit));
        in_battle
            .is_some_and(|(battle, side)| battle.roster().is_suppressed(side, scene.content.skills[skill].meta.id()))
    };
    scene.entity(unit).abilities(scene.rules, is_suppressed).into_iter().map(|(ability, _)| ability).collect()
}

/// The ability of this id, if the unit has it.
pub(crate) fn owned(scene: Scene<'_>, unit: EntityId, id: &str) -> Result<AbilityId, Refusal> {
    let ability = scene.content.abilities.find(id).ok_or_else(|| Refusal::UnknownAbility(id.into()))?;
    if abilities_of(scene, unit).contains(&ability) { Ok(ability) } else { Err(Refusal::NotOwned(unit, ability)) }
}

/// The abilities that are for a unit's own turn.
pub(super) fn for_turn<'a>(stage: &Stage<'a>, unit: EntityId) -> impl Iterator<Item = &'a Item<Ability>> + use<'a> {
    let content = stage.cx.content;
    let abilities = abilities_of(stage.scene(), unit).into_iter().map(|ability| &content.abilities[ability]);
    abilities.filter(|ability| ability.usable_in_combat && !ability.reaction)
}

/// An option for each of those, whether or not it can be used now.
pub(super) fn all<'a>(stage: &mut Stage<'a>, unit: EntityId) -> Vec<UseOption<'a>> {
    for_turn(stage, unit).map(|ability| assess(stage, unit, ability)).collect()
}

#[inline]
pub(super) fn assess<'a>(stage: &mut Stage<'_>, unit: EntityId, ability: &'a Item<Ability>) -> UseOption<'a> {
    let costs = costs(stage, unit, ability);
    let unready = check_ready(stage, unit, ability, costs).err();
    let scene = stage.scene();
    let targets = targeting::legal_targets(scene, unit, ability);
    let chargeable = matches!(unready, None | Some(Refusal::NeedsCharge(_))) && can_charge(scene, unit, ability);
    let refusal = unready.or_else(|| targeting::check_anyone_in_range(scene, ability, &targets).err());
    UseOption { ability, targets, costs, refusal, chargeable }
}

#[inline]
pub(super) fn costs(stage: &mut Stage<'_>, unit: EntityId, ability: &Item<Ability>) -> Costs {
    let listed = Costs([ability.health_cost.0, ability.mana_cost.0, ability.energy_cost.0]);
    if !hooks::may_have(stage.scene(), unit, Hook::ModifyCost) {
        return listed;
    }
    let mut costs = listed;
    for (pool, cost) in listed.due() {
        let modified = hooks::modified(stage, unit, Hook::ModifyCost, cost, &|_| use_data(ability, Some(pool)));
        costs.0[pool as usize] = modified.max(0.0);
    }
    costs
}

/// All that can refuse a use, apart from its targets.
pub(super) fn check_ready(
    stage: &mut Stage<'_>,
    user: EntityId,
    ability: &Item<Ability>,
    costs: Costs,
) -> Result<(), Refusal> {
    let scene = stage.scene();
    let entity = scene.entity(user);
    let is_in_fight = !scene.is(Resolution::SingleUse);
    if entity.is_dead() {
        return Err(Refusal::Fallen(user));
    }
    if let Some(stun) = entity.prevented_by(scene.content, Prevented::Actions) {
        return Err(Refusal::Stunned(user, stun.key));
    }
    if is_in_fight && !ability.usable_in_combat {
        return Err(Refusal::NotInCombat(ability.key));
    }
    if let Some(wait) = cooldown(scene, user, ability.key) {
        return Err(Refusal::CoolingDown(ability.key, wait));
    }
    for (pool, cost) in costs.due() {
        let is_last_health = pool == Pool::Health && entity.pool(pool) == cost;
        if entity.pool(pool) < cost || is_last_health {
            return Err(Refusal::TooCostly { user, ability: ability.key, pool, cost });
        }
    }
    if hooks::may_have(scene, user, Hook::AllowUse) {
        ask_permission(stage, user, ability)?;
    }
    if is_in_fight && ability.needs_charge && can_charge(stage.scene(), user, ability) {
        return Err(Refusal::NeedsCharge(ability.key));
    }
    Ok(())
}

fn ask_permission(stage: &mut Stage<'_>, user: EntityId, ability: &Item<Ability>) -> Result<(), Refusal> {
    for call in hooks::calls(stage.scene(), user, Hook::AllowUse) {
        match stage.call(call, &[Arg::Data(&use_data(ability, None))]) {
            Data::Bool(false) => return Err(Refusal::Forbidden(call.binding, None)),
            Data::Text(reason) => return Err(Refusal::Forbidden(call.binding, Some(reason))),
            _ => {}
        }
    }
    Ok(())
}

/// What is left of an ability's cooldown, if that is running.
#[inline]
pub(super) fn cooldown(scene: Scene<'_>, user: EntityId, ability: AbilityId) -> Option<Wait> {
    let clock = scene.world.clock();
    let cooldown = scene.entity(user).running_cooldown(ability, clock.now)?;
    let time = cooldown.until.saturating_sub(clock.now).max(0);
    let rounds = if clock.counts_turns { clock.turns_in(time) } else { 0 };
    Some(match cooldown.turns.max(rounds) {
        0 => Wait::Time(time),
        turns => Wait::Turns(turns),
    })
}

pub(super) fn is_charged(scene: Scene<'_>, unit: EntityId, ability: &Item<Ability>) -> bool {
    scene.body(unit).is_some_and(|body| body.charged.as_ref() == Some(ability.meta.id()))
}

#[inline]
fn can_charge(scene: Scene<'_>, unit: EntityId, ability: &Item<Ability>) -> bool {
    let takes_a_charge = ability.needs_charge || ability.charged_damage.is_some();
    takes_a_charge && scene.rules.weapon_quirks && !is_charged(scene, unit, ability)
}

pub(crate) fn charge(stage: &mut Stage<'_>, unit: EntityId, id: &str) -> Result<(), Refusal> {
    let ability = &stage.cx.content.abilities[owned(stage.scene(), unit, id)?];
    let option = assess(stage, unit, ability);
    if !option.chargeable {
        let unready = option.refusal.filter(|refusal| !matches!(refusal, Refusal::NobodyInRange));
        return Err(unready.unwrap_or(Refusal::CannotCharge(ability.key)));
    }
    stage.edit_body(unit, |body| body.charged = Some(ability.meta.id().clone()));
    stage.log_event(|scene| Event::Charging { cause: scene.use_of(unit, ability) });
    Ok(())
}
