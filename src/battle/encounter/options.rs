//! Validate: which abilities a unit has, and whether it may use them now.

use smallvec::SmallVec;

use super::costs::Costs;
use super::refusal::Wait;
use super::targeting::Targets;
use super::{Manner, Refusal, targeting};
use crate::battle::rulebook::{self, Subject};
use crate::battle::{Arg, Field, Record, Resolution, Scene, Stage, hooks};
use crate::content::{Ability, AbilityId, Data, Hook, Item, Prevented};
use crate::event::Event;
use crate::id::EntityId;
use crate::world::Pool;
use crate::{Diagnostic, Id};

/// One of a unit's abilities, as things stand.
pub(super) struct UseOption<'a> {
    pub ability: &'a Item<Ability>,
    /// The units that it could be aimed at.
    pub targets: Targets,
    pub costs: Costs,
    pub refusal: Option<Refusal>,
    pub chargeable: bool,
}

pub(crate) type Abilities = SmallVec<[AbilityId; 16]>;

/// A use as a hook sees it.
pub(super) fn use_record<'a>(ability: &'a Item<Ability>, resource: Option<&'a Id>) -> Record<'a> {
    Record::Use([Field::Text(ability.meta.id()), resource.map_or(Field::Nil, Field::Text)])
}

/// A unit's abilities, less those of its silenced skills.
pub(crate) fn abilities_of(scene: Scene<'_>, unit: EntityId) -> Abilities {
    let is_suppressed = |skill| {
        let in_battle = scene.battle.zip(scene.side(unit));
        in_battle
            .is_some_and(|(battle, side)| battle.roster().is_suppressed(side, scene.content.skills[skill].meta.id()))
    };
    scene.entity(unit).ability_keys(scene.rules, is_suppressed)
}

/// Those that a unit may choose from: the same, unless the rulebook lists others.
#[inline]
pub(super) fn listed(stage: &mut Stage<'_>, unit: EntityId) -> Abilities {
    if stage.scene().rulebook_has(Hook::ListAbilities) {
        ask_rulebook(stage, unit)
    } else {
        abilities_of(stage.scene(), unit)
    }
}

fn ask_rulebook(stage: &mut Stage<'_>, unit: EntityId) -> Abilities {
    const RULE: Hook = Hook::ListAbilities;
    let content = stage.cx.content;
    let (answer, _) =
        rulebook::apply(stage, RULE, Some(unit), Subject::Abilities(unit), &[Arg::Data(&Data::Entity(unit))]);
    let mut abilities = indexmap::IndexSet::<AbilityId, rustc_hash::FxBuildHasher>::default();
    for (_, id) in answer.pairs() {
        let not_an_id = || {
            Diagnostic::error("`list_abilities` returned something that is no id").with_hint("return a list of texts")
        };
        match id.text().ok_or_else(not_an_id).and_then(|id| content.abilities.require(id)) {
            Ok(ability) => drop(abilities.insert(ability.key)),
            Err(fault) => rulebook::fail(stage, RULE, fault),
        }
    }
    abilities.into_iter().collect()
}

/// The ability of this id, if the unit has it.
pub(crate) fn owned(stage: &mut Stage<'_>, unit: EntityId, id: &str) -> Result<AbilityId, Refusal> {
    let ability = stage.cx.content.abilities.find(id).ok_or_else(|| Refusal::UnknownAbility(id.into()))?;
    if listed(stage, unit).contains(&ability) { Ok(ability) } else { Err(Refusal::NotOwned(unit, ability)) }
}

/// The abilities that are for a unit's own turn. A decision numbers them from 1.
pub(super) fn for_turn<'a>(stage: &mut Stage<'a>, unit: EntityId) -> impl Iterator<Item = &'a Item<Ability>> + use<'a> {
    let content = stage.cx.content;
    let abilities = listed(stage, unit).into_iter().map(|ability| &content.abilities[ability]);
    abilities.filter(|ability| ability.usable_in_combat && !ability.reaction)
}

/// An option for each of those, whether or not it can be used now.
pub(super) fn all<'a>(stage: &mut Stage<'a>, unit: EntityId) -> Vec<UseOption<'a>> {
    for_turn(stage, unit).map(|ability| assess(stage, unit, ability, Manner::default())).collect()
}

#[inline]
pub(super) fn assess<'a>(
    stage: &mut Stage<'_>,
    unit: EntityId,
    ability: &'a Item<Ability>,
    manner: Manner,
) -> UseOption<'a> {
    let costs = Costs::of(stage, unit, ability, manner);
    let unready = check_ready(stage, unit, ability, &costs).err();
    let scene = stage.scene();
    let targets = targeting::legal_targets(scene, unit, ability);
    let chargeable = matches!(unready, None | Some(Refusal::NeedsCharge(_))) && can_charge(scene, unit, ability);
    let refusal = unready.or_else(|| targeting::check_anyone_in_range(scene, ability, &targets).err());
    UseOption { ability, targets, costs, refusal, chargeable }
}

/// The units that a unit could use an ability on now. `None` if it could not use it.
pub(crate) fn open_targets(stage: &mut Stage<'_>, unit: EntityId, ability: &Item<Ability>) -> Option<Targets> {
    let option = assess(stage, unit, ability, Manner::default());
    option.refusal.is_none().then_some(option.targets)
}

/// All that can refuse a use, apart from its targets.
pub(super) fn check_ready(
    stage: &mut Stage<'_>,
    user: EntityId,
    ability: &Item<Ability>,
    costs: &Costs,
) -> Result<(), Refusal> {
    let scene = stage.scene();
    let entity = scene.entity(user);
    let is_in_fight = scene.battle.is_some_and(|battle| battle.resolution != Resolution::SingleUse);
    if !entity.is_on_the_field() || entity.is_down() {
        return Err(Refusal::absence(scene, user));
    }
    if let Some(stun) = entity.prevented_by(scene.content, Prevented::Actions) {
        return Err(Refusal::Stunned(user, stun.key));
    }
    if is_in_fight && !ability.usable_in_combat {
        return Err(Refusal::NotInCombat(ability.key));
    }
    if let Some(wait) = cooldown(scene, user, ability.key).filter(|_| !costs.is_free) {
        return Err(Refusal::CoolingDown(ability.key, wait));
    }
    if ability.resolved.has_conditions {
        check_conditions(scene, user, ability, costs)?;
    }
    for (resource, cost) in costs.due() {
        let of = &scene.content.resources[resource];
        let left = entity.amount(of);
        if left < cost || left == cost && of.resolved.pool == Some(Pool::Health) {
            return Err(Refusal::TooCostly { user, ability: ability.key, resource, cost });
        }
    }
    if hooks::may_have(scene, user, Hook::AllowUse) {
        ask_permission(stage, user, ability)?;
    }
    if is_in_fight && ability.needs_charge && !costs.is_free && can_charge(stage.scene(), user, ability) {
        return Err(Refusal::NeedsCharge(ability.key));
    }
    Ok(())
}

fn check_conditions(scene: Scene<'_>, user: EntityId, ability: &Item<Ability>, costs: &Costs) -> Result<(), Refusal> {
    let entity = scene.entity(user);
    if !costs.is_free && entity.uses_left(ability) == Some(0) {
        return Err(Refusal::UsedUp(ability.key));
    }
    if let Some(tag) = entity.missing_tag(scene.content, &ability.requires_tags) {
        return Err(Refusal::LacksTag(ability.key, tag.clone()));
    }
    match entity.blocking_tag(scene.content, &ability.blocked_by_tags) {
        Some(tag) => Err(Refusal::HasTag(ability.key, tag.clone())),
        None => Ok(()),
    }
}

fn ask_permission(stage: &mut Stage<'_>, user: EntityId, ability: &Item<Ability>) -> Result<(), Refusal> {
    for call in hooks::calls(stage.scene(), user, Hook::AllowUse) {
        match stage.call(call, &[Arg::Record(&use_record(ability, None))]) {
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
    let ability = &stage.cx.content.abilities[owned(stage, unit, id)?];
    let option = assess(stage, unit, ability, Manner::default());
    if !option.chargeable {
        let unready = option.refusal.filter(|refusal| !matches!(refusal, Refusal::NobodyInRange));
        return Err(unready.unwrap_or(Refusal::CannotCharge(ability.key)));
    }
    stage.edit_body(unit, |body| body.charged = Some(ability.meta.id().clone()));
    stage.log_event(|scene| Event::Charging { cause: scene.use_of(unit, ability) });
    Ok(())
}
