//! What a host, a scenario or a behaviour can do to an entity. Each operation is written here once.
//!
//! An entity of the session may be away in a paused fight, and every operation then reaches the fighter. What befalls it
//! there ([`reach`]) is part of the battle. What it is given or loses ([`edit`]) is not the battle's to take back.

use super::encounter::covering;
use super::hit::Workings;
use super::roster::Tenure;
use super::{Fight, Hit, Host, Source, Stage, Venue, buffs, damage, healing, hooks, resources, skills, vitals};
use crate::content::{Ability, Data, Equipment, Item, Resource, Skill, StatCode};
use crate::event::{Event, Log};
use crate::id::EntityId;
use crate::world::{Application, BuffNumber, Cx, Ending, Store, StoreKey, World};
use crate::{Diagnostic, Id, Result};

/// Whom a host or a scenario has named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Who {
    /// Of the session. It may be away in the paused fight.
    Entity(EntityId),
    /// A unit of the paused fight that is no entity of the session.
    Unit(EntityId),
}

impl Venue<'_> {
    /// The unit that an entity of `world` is in the paused fight, if it is away in it.
    #[inline]
    fn fighter(&self, world: &World, entity: EntityId) -> Option<(&Fight, EntityId)> {
        match self {
            Venue::Session(Some(fight)) if world.entity(entity).is_away => Some((fight, fight.unit_of(entity)?)),
            _ => None,
        }
    }

    /// The world in which an entity of `world` now is, and its id there.
    #[inline]
    pub fn whereabouts<'w>(&'w self, world: &'w World, entity: EntityId) -> (&'w World, EntityId) {
        self.fighter(world, entity).map_or((world, entity), |(fight, unit)| (&fight.world, unit))
    }
}

impl Stage<'_> {
    #[inline]
    pub(super) fn fighter(&self, entity: EntityId) -> Option<(&Fight, EntityId)> {
        self.venue.fighter(self.world, entity)
    }

    /// The unit that someone is in the paused fight.
    pub fn unit_in_fight(&self, who: Who) -> Option<EntityId> {
        match who {
            Who::Entity(entity) => self.fighter(entity).map(|(_, unit)| unit),
            Who::Unit(unit) => Some(unit),
        }
    }

    #[inline]
    pub fn whereabouts(&self, entity: EntityId) -> (&World, EntityId) {
        self.venue.whereabouts(self.world, entity)
    }

    /// Does something in the paused fight. Without one, nothing is done.
    pub fn in_fight<T>(&mut self, act: impl FnOnce(&mut Fight, &mut Host<'_>) -> T) -> Option<T> {
        let Venue::Session(Some(fight)) = &mut self.venue else { return None };
        fight.world.share_numbers(self.world);
        let result = act(fight, &mut Host { content: self.cx.content, scripts: self.scripts, log: self.cx.log });
        fight.world.share_numbers(self.world);
        Some(result)
    }
}

/// Acts on an entity wherever it is.
#[inline]
fn reach<T: Default>(stage: &mut Stage<'_>, entity: EntityId, act: impl FnOnce(&mut Stage<'_>, EntityId) -> T) -> T {
    match stage.fighter(entity) {
        None => act(stage, entity),
        Some((_, unit)) => stage.in_fight(|fight, host| act(&mut fight.stage(host), unit)).unwrap_or_default(),
    }
}

/// Changes an entity for good. For a fighter the change is also made, unseen, to what a retry rewinds it to and to what
/// it comes home to.
#[inline]
fn edit<T>(
    stage: &mut Stage<'_>,
    entity: EntityId,
    change: impl Fn(&mut World, &mut Cx<'_>, EntityId) -> Result<T>,
) -> Result<T> {
    let fighter = stage.fighter(entity).map(|(_, unit)| unit);
    let (Some(unit), Venue::Session(Some(fight))) = (fighter, &mut stage.venue) else {
        let result = match stage.opening.as_deref_mut().filter(|_| stage.chain.is_empty()) {
            Some(opening) => edit_fighter(stage.world, opening, &mut stage.cx, entity, &change),
            None => change(stage.world, &mut stage.cx, entity),
        };
        hooks::run_signals(stage);
        return result;
    };
    fight.world.share_numbers(stage.world);
    let last = fight.world.last_number();
    let cx = &mut Cx::new(stage.cx.content, stage.cx.functions, &mut fight.random, stage.cx.log);
    let result = edit_fighter(&mut fight.world, &mut fight.opening, cx, unit, &change)?;
    fight.world.share_numbers(stage.world);
    let change_at_home = |home: &mut World| change(home, &mut stage.cx, entity);
    _ = stage.world.number_from(last, |home| home.as_of(fight.world.now(), change_at_home));
    run_fighters_hooks(stage, entity, unit, last);
    hooks::run_signals(stage);
    Ok(result)
}

/// Only the fighter can refuse. Where the opening or its home would, they are left as they are.
fn edit_fighter<T>(
    world: &mut World,
    opening: &mut World,
    cx: &mut Cx<'_>,
    unit: EntityId,
    change: &dyn Fn(&mut World, &mut Cx<'_>, EntityId) -> Result<T>,
) -> Result<T> {
    let last = world.last_number();
    let mut dice = cx.random.clone();
    let result = change(world, cx, unit)?;
    if opening.try_entity(unit).is_some() {
        let mut unread = Log::unread();
        let unseen = &mut Cx::new(cx.content, cx.functions, &mut dice, &mut unread);
        _ = opening.number_from(last, |opening| change(opening, unseen, unit));
        opening.drop_stale_signals();
        opening.share_numbers(world);
    }
    Ok(result)
}

/// Runs the `on_apply` and `on_remove` of an [`edit`]. What the buffs newer than `last` keep there, they keep at home too.
fn run_fighters_hooks(stage: &mut Stage<'_>, entity: EntityId, unit: EntityId, last: u64) {
    stage.in_fight(|fight, host| hooks::run_signals(&mut fight.stage(host)));
    let Venue::Session(Some(fight)) = &stage.venue else { return };
    for number in stage.world.entity(entity).buffs_where(|instance| instance.number > BuffNumber(last)) {
        let state = fight.world.stored(Store::State, &StoreKey::buff(unit, number));
        let state = state.map_entities(&|unit| fight.home_of(unit));
        stage.world.store(Store::State, &StoreKey::buff(entity, number), state);
    }
}

/// Has a fighter follow a change that a source outside the fight made to its copy of a propagated buff.
pub(super) fn pass_copy_to_fighter(stage: &mut Stage<'_>, entity: EntityId, number: BuffNumber) {
    let Some((_, unit)) = stage.fighter(entity) else { return };
    let home_clock = *stage.world.clock();
    let mut copy = stage.world.entity(entity).buff(number).cloned();
    if let Some(copy) = &mut copy {
        copy.map_entities(|_| None);
    }
    stage.in_fight(|fight, host| {
        let follow = |world: &mut World, cx: &mut Cx<'_>| match &copy {
            Some(copy) => world.follow_copy(cx, unit, copy.clone(), &home_clock),
            None => world.drop_buff(cx, unit, number, Ending::Removed),
        };
        if fight.opening.try_entity(unit).is_some() {
            fight.opening.number_after(&fight.world);
            follow(
                &mut fight.opening,
                &mut Cx::new(host.content, host.scripts, &mut fight.random.clone(), &mut Log::unread()),
            );
            fight.opening.drop_stale_signals();
        }
        hooks::change(&mut fight.stage(host), follow);
    });
}

pub(crate) fn set_stat(stage: &mut Stage<'_>, entity: EntityId, code: &str, value: f64) -> Result<()> {
    let stat = StatCode::new(code);
    edit(stage, entity, |world, cx, entity| {
        world.set_base(cx.content, entity, &stat, value);
        Ok(())
    })
}

pub(crate) fn add_buff(stage: &mut Stage<'_>, entity: EntityId, mut application: Application) -> Result<()> {
    if stage.fighter(entity).is_some() {
        application.caster = None;
    }
    if let Some(outcome) = reach(stage, entity, |stage, unit| buffs::divert(stage, unit, &application)) {
        return outcome;
    }
    edit(stage, entity, |world, cx, entity| {
        world.add_buff(cx, entity, &application)?;
        if world.entity(entity).is_away {
            world.mark_given_while_away(entity, application.buff);
        }
        Ok(())
    })
}

pub(crate) fn remove_buff(stage: &mut Stage<'_>, entity: EntityId, buff: &str) -> Result<()> {
    if reach(stage, entity, |stage, unit| covering::remove_over(stage, unit, buff)) {
        return Ok(());
    }
    edit(stage, entity, |world, cx, entity| world.remove_buff(cx, entity, buff))
}

pub(crate) fn take_stacks(stage: &mut Stage<'_>, entity: EntityId, buff: &str, count: u32) -> Result<()> {
    let buff = stage.cx.content.buffs.require(buff)?.key;
    edit(stage, entity, |world, cx, entity| {
        world.take_some_stacks(cx, entity, buff, count);
        Ok(())
    })
}

/// Gives how many buffs went.
pub(crate) fn remove_tagged(stage: &mut Stage<'_>, entity: EntityId, tag: &Id) -> Result<usize> {
    edit(stage, entity, |world, cx, entity| Ok(world.remove_tagged(cx, entity, std::slice::from_ref(tag), None)))
}

pub(crate) fn deactivate_buff(stage: &mut Stage<'_>, entity: EntityId, buff: &str) -> Result<()> {
    edit(stage, entity, |world, cx, entity| world.deactivate_buff(cx, entity, buff))
}

/// Full pools, no cooldowns, and back on its feet.
pub(crate) fn restore(stage: &mut Stage<'_>, entity: EntityId) -> Result<()> {
    edit(stage, entity, |world, cx, entity| {
        world.restore(entity);
        if cx.content.shortcuts.has_ties_to_sources {
            world.renew_ties(cx, entity);
        }
        Ok(())
    })
}

/// For an entity that lacks the skill.
pub(crate) fn give_skill(stage: &mut Stage<'_>, entity: EntityId, skill: &Item<Skill>) -> Result<()> {
    edit(stage, entity, |world, cx, entity| {
        world.give_skill(cx.content, entity, skill.meta.id());
        world.sync_passives(cx, entity);
        Ok(())
    })?;
    reach(stage, entity, |stage, unit| {
        let content = stage.cx.content;
        if let Some(battle) = stage.battle_mut() {
            let roster = battle.roster_mut();
            if !roster.add_skill(unit, skill, Tenure::Battle) {
                roster.keep_for_battle(unit, skill.meta.id());
            }
            roster.arrange(content);
            skills::mute_silenced(stage, unit);
        }
    });
    Ok(())
}

/// Takes every copy of a skill that an entity has of its own, with what they kept.
pub(crate) fn take_skill(stage: &mut Stage<'_>, entity: EntityId, skill: &Id) -> Result<()> {
    edit(stage, entity, |world, cx, entity| {
        world.take_skill(cx.content, entity, skill);
        world.forget_skill(Some(entity), skill);
        world.sync_passives(cx, entity);
        Ok(())
    })?;
    reach(stage, entity, |stage, unit| {
        let content = stage.cx.content;
        let carried = stage.world.entity(unit).skills(content).filter(|id| *id == skill).count() as u32;
        if let Some(battle) = stage.battle_mut() {
            battle.roster_mut().remove_skills(content, |it| it.unit == unit && it.id == *skill && it.copy >= carried);
        }
    });
    Ok(())
}

/// False if it had been given the ability already.
pub(crate) fn give_ability(stage: &mut Stage<'_>, entity: EntityId, ability: &Id) -> Result<bool> {
    edit(stage, entity, |world, cx, entity| Ok(world.give_ability(cx.content, entity, ability)))
}

pub(crate) fn take_ability(stage: &mut Stage<'_>, entity: EntityId, ability: &Id) -> Result<()> {
    edit(stage, entity, |world, cx, entity| {
        world.take_ability(cx.content, entity, ability);
        Ok(())
    })
}

/// Has an entity lack an ability, whatever would give it, until it is given that again.
pub(crate) fn forbid_ability(stage: &mut Stage<'_>, entity: EntityId, ability: &Id) -> Result<()> {
    edit(stage, entity, |world, cx, entity| {
        world.take_ability(cx.content, entity, ability);
        world.forbid_ability(cx.content, entity, ability);
        Ok(())
    })
}

/// Gives back uses of an ability, or spends them. Gives the change that was made.
pub(crate) fn change_uses(stage: &mut Stage<'_>, entity: EntityId, ability: &Item<Ability>, by: i64) -> i64 {
    reach(stage, entity, |stage, unit| stage.world.change_uses(unit, ability, by))
}

pub(crate) fn set_rank(stage: &mut Stage<'_>, entity: EntityId, of: &str, rank: u32) -> Result<()> {
    let of = stage.cx.content.ranked(of)?.id();
    edit(stage, entity, |world, _, entity| {
        world.set_rank(entity, of, rank.max(1));
        Ok(())
    })
}

pub(crate) fn equip(stage: &mut Stage<'_>, entity: EntityId, item: &Item<Equipment>) -> Result<()> {
    edit(stage, entity, |world, cx, entity| {
        let limit = cx.content.limits.buffs;
        if world.entity(entity).equipment(cx.content).len() >= limit {
            let error =
                Diagnostic::error(format!("`{}` has reached the limit of {limit} items", world.entity(entity).id));
            return Err(error.with_hint("take some off first"));
        }
        world.equip(cx.content, entity, item.meta.id());
        announce_equipment(world, cx, entity, item, true);
        world.sync_passives(cx, entity);
        Ok(())
    })
}

/// Takes off one copy. False if it wears none.
pub(crate) fn unequip(stage: &mut Stage<'_>, entity: EntityId, item: &Item<Equipment>) -> Result<bool> {
    edit(stage, entity, |world, cx, entity| {
        let was_worn = world.unequip(cx.content, entity, item.meta.id());
        if was_worn {
            announce_equipment(world, cx, entity, item, false);
            world.sync_passives(cx, entity);
        }
        Ok(was_worn)
    })
}

fn announce_equipment(world: &World, cx: &mut Cx<'_>, entity: EntityId, item: &Item<Equipment>, equipped: bool) {
    if !world.entity(entity).is_away {
        cx.log.push(|| Event::EquipmentChanged {
            unit: world.unit_ref(entity),
            item: item.meta.id().clone(),
            name: item.meta.name.clone(),
            equipped,
        });
    }
}

pub(crate) fn link(stage: &mut Stage<'_>, from: EntityId, to: EntityId, pull: bool) -> Result<()> {
    edit_link(stage, from, to, |world, cx, from, to| world.link(cx, from, to, pull))
}

pub(crate) fn unlink(stage: &mut Stage<'_>, from: EntityId, to: EntityId) -> Result<()> {
    edit_link(stage, from, to, |world, cx, from, to| {
        world.unlink(cx, from, to);
        Ok(())
    })
}

/// A link with an entity outside the fight is the session's. One between two fighters is also the fight's.
fn edit_link(
    stage: &mut Stage<'_>,
    from: EntityId,
    to: EntityId,
    change: impl Fn(&mut World, &mut Cx<'_>, EntityId, EntityId) -> Result<()>,
) -> Result<()> {
    let (Some(_), Some((_, other))) = (stage.fighter(from), stage.fighter(to)) else {
        return hooks::change(stage, |world, cx| change(world, cx, from, to));
    };
    edit(stage, from, |world, cx, from| {
        let to = if world.entity(from).is_away { to } else { other };
        // The opening lacks a unit that has joined since.
        if world.try_entity(to).is_some() { change(world, cx, from, to) } else { Ok(()) }
    })
}

pub(crate) fn emit(stage: &mut Stage<'_>, entity: EntityId, event: &str, fields: Data) {
    let fields = match stage.fighter(entity) {
        Some((fight, _)) => fields.map_entities(&|entity| fight.unit_of(entity)),
        None => fields,
    };
    reach(stage, entity, |stage, entity| hooks::emit(stage, entity, event, || fields));
}

/// Gives the health that the target lost.
pub(crate) fn damage(stage: &mut Stage<'_>, hit: Hit, amount: Workings) -> f64 {
    let source = source_where_it_lands(stage, &hit);
    reach(stage, hit.target, |stage, target| damage::deal(stage, &Hit { source, target, ..hit }, amount))
}

/// Gives the health that the target regained.
pub(crate) fn heal(stage: &mut Stage<'_>, hit: Hit, amount: Workings) -> f64 {
    let source = source_where_it_lands(stage, &hit);
    reach(stage, hit.target, |stage, target| healing::heal(stage, &Hit { source, target, ..hit }, amount))
}

pub(crate) fn kill(stage: &mut Stage<'_>, hit: Hit) {
    let source = source_where_it_lands(stage, &hit);
    reach(stage, hit.target, |stage, target| vitals::kill(stage, &Hit { source, target, ..hit }));
}

/// Gives the health that the target got, which is 0 unless it had none.
pub(crate) fn revive(stage: &mut Stage<'_>, hit: Hit, health: f64) -> f64 {
    let source = source_where_it_lands(stage, &hit);
    reach(stage, hit.target, |stage, target| vitals::revive(stage, &Hit { source, target, ..hit }, health))
}

/// To a fighter, a hit from outside the fight comes from nobody.
fn source_where_it_lands(stage: &Stage<'_>, hit: &Hit) -> Source {
    Source { unit: hit.source.unit.filter(|_| stage.fighter(hit.target).is_none()), ..hit.source }
}

/// Gives the change that was made.
pub(crate) fn change_resource(stage: &mut Stage<'_>, entity: EntityId, resource: &Item<Resource>, by: f64) -> f64 {
    reach(stage, entity, |stage, entity| resources::change(stage, entity, resource, by))
}

/// Within its bounds. Taking all health this way is no hit, and fells a fighter all the same.
pub(crate) fn set_resource(stage: &mut Stage<'_>, entity: EntityId, resource: &Item<Resource>, amount: f64) {
    let (world, unit) = stage.whereabouts(entity);
    let by = amount - world.entity(unit).amount(resource);
    change_resource(stage, entity, resource, by);
}
