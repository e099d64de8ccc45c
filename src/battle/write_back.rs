//! Writes what lasts of a finished battle back to the session that it came from.

use super::phases::result_event;
use super::roster::Tenure;
use super::{Fight, Resolution, Stage, hooks, time};
use crate::content::{Data, Registry};
use crate::id::EntityId;
use crate::world::{Clock, Entity, Store, StoreKey, StoreOwner, World};

/// For each unit of a battle, its place in the world that it goes back to.
#[derive(Clone, Copy)]
pub(super) struct Homes<'a>(pub &'a [Option<EntityId>]);

impl Homes<'_> {
    fn of(self, unit: EntityId) -> Option<EntityId> {
        self.0.get(unit.index()).copied().flatten()
    }

    fn iter(self) -> impl Iterator<Item = (EntityId, EntityId)> {
        self.units().filter_map(move |unit| Some((unit, self.of(unit)?)))
    }

    pub fn units(self) -> impl Iterator<Item = EntityId> + Clone {
        EntityId::up_to(self.0.len())
    }
}

impl Fight {
    /// Brings the session's entities home with what outlasts the battle, and tells each how it went.
    pub fn write_back(&mut self, session: &mut Stage<'_>) {
        let content = session.cx.content;
        self.random.hand_forced_to(session.cx.random);
        let homes = self.list_homes();
        let homes = Homes(&homes);
        self.bring_home(session, homes, homes.units());
        self.keep_story(content, session.world, homes);
        self.announce_result(session, homes);
    }

    /// The same for one unit that leaves in mid-fight. It hears no result.
    pub(super) fn write_back_early(&mut self, session: &mut Stage<'_>, unit: EntityId) {
        let homes = self.list_homes();
        self.bring_home(session, Homes(&homes), [unit].into_iter());
    }

    fn list_homes(&self) -> Vec<Option<EntityId>> {
        self.battle.roster().units.iter().map(|unit| unit.home).collect()
    }

    fn bring_home(&mut self, session: &mut Stage<'_>, homes: Homes<'_>, units: impl Iterator<Item = EntityId> + Clone) {
        let content = session.cx.content;
        let returning: Vec<EntityId> = units.clone().filter_map(|unit| homes.of(unit)).collect();
        self.world.share_numbers(session.world);
        let restores_allies = self.battle.rules(content).restore_allies;
        if restores_allies {
            for (unit, home) in units.clone().filter_map(|unit| Some((unit, homes.of(unit)?))) {
                session.world.bring_given_buffs_home(content, home, self.as_it_leaves(content, homes, unit));
            }
        }
        send_home(session.world, returning.iter().copied());
        time::catch_up(session, self.world.now(), &|entity| returning.contains(&entity));
        if !restores_allies {
            for unit in units.clone() {
                self.keep_wounds(content, session.world, homes, unit);
            }
            for &home in &returning {
                hooks::change(session, |world, cx| world.sync_passives(cx, home));
            }
        }
        for unit in units {
            self.keep_store(content, session.world, homes, unit, Store::Saved);
        }
    }

    /// For a fight whose rules failed: the session's entities come home as they left.
    pub fn abandon(&mut self, session: &mut Stage<'_>) {
        self.random.hand_forced_to(session.cx.random);
        self.world.share_numbers(session.world);
        send_home(session.world, self.homes().map(|(_, home)| home));
    }

    /// The story's flags that the battle has changed, and what the rules have saved.
    pub(super) fn keep_story(&self, content: &Registry, session: &mut World, homes: Homes<'_>) {
        let at_home = |data: &Data| data.map_entities(&|unit| homes.of(unit));
        let before = self.opening.story();
        let after = self.world.story();
        if before.pairs() != after.pairs() {
            let mut flags = session.flags().clone();
            for (key, _) in
                before.pairs().iter().chain(after.pairs()).filter(|(key, _)| before.at(key) != after.at(key))
            {
                if at_home(key) != Data::Nil {
                    flags.put(at_home(key), at_home(after.at(key)));
                }
            }
            session.replace_flags(flags);
        }
        let key = StoreKey::rules(self.battle.rules(content).meta.id().clone());
        let saved = self.world.stored(Store::Saved, &key);
        if saved != self.opening.stored(Store::Saved, &key) {
            session.store(Store::Saved, &key, at_home(saved));
        }
    }

    /// A unit in the session's terms, without the statuses of the fight.
    fn as_it_leaves(&self, content: &Registry, homes: Homes<'_>, unit: EntityId) -> Entity {
        let mut fighter = self.world.entity(unit).clone();
        fighter.map_entities(|unit| homes.of(unit));
        if self.battle.resolution != Resolution::SingleUse {
            fighter.adopt_clock(content, &Clock { counts_turns: false, ..*self.world.clock() });
            fighter.buffs.retain(|instance| !instance.for_the_fight && !instance.covering);
        }
        fighter
    }

    /// Pools, cooldowns and a unit's own buffs go home.
    pub(super) fn keep_wounds(&self, content: &Registry, world: &mut World, homes: Homes<'_>, unit: EntityId) {
        let Some(home) = homes.of(unit) else { return };
        let mut fighter = self.as_it_leaves(content, homes, unit);
        let lent = &self.battle.roster().unit(unit).lent_abilities;
        fighter.gained_abilities.retain(|id| !lent.contains(id) || world.entity(home).gained_abilities.contains(id));
        world.bring_home(content, home, fighter);
    }

    /// The carrier may have no home, and its cards have one all the same.
    pub(super) fn keep_store(
        &self,
        content: &Registry,
        world: &mut World,
        homes: Homes<'_>,
        unit: EntityId,
        store: Store,
    ) {
        let is_newcomer = self.opening.try_entity(unit).is_none();
        let (origin, holder) = match homes.of(unit) {
            Some(home) if is_newcomer => (&*world, home),
            _ => (&self.opening, unit),
        };
        // What was there at the start and is gone now must be cleared at home too.
        let stored = origin.stored_by(store, Some(holder)).chain(self.world.stored_by(store, Some(unit)));
        let keys: Vec<StoreKey> =
            stored.map(|(key, _)| StoreKey { entity: Some(unit), owner: key.owner.clone() }).collect();
        for key in &keys {
            // What is unchanged stays as it is at home, where it may refer to entities that took no part.
            let kept = self.world.stored(store, key);
            if (is_newcomer || kept != self.opening.stored(store, key))
                && let Some(key_at_home) = self.key_at_home(content, world, homes, key)
            {
                world.store(store, &key_at_home, kept.map_entities(&|unit| homes.of(unit)));
            }
        }
    }

    /// Where `world` keeps an instance's data, if its holder still has that skill or buff there.
    pub(super) fn key_at_home(
        &self,
        content: &Registry,
        world: &World,
        homes: Homes<'_>,
        key: &StoreKey,
    ) -> Option<StoreKey> {
        let Some(unit) = key.entity else { return Some(key.clone()) };
        let home = homes.of(unit);
        let has_it = match &key.owner {
            StoreOwner::Skill(id, copy) => {
                let is_of_this_world = home.is_some() || self.battle.resolution != Resolution::SingleUse;
                let carrier = self
                    .carrier
                    .filter(|carrier| *carrier == unit && is_of_this_world)
                    .map(|unit| self.opening.entity(unit));
                if carrier.is_some_and(|it| it.carried_skills.contains(id) && it.own_copies(content, id) == *copy) {
                    return Some(StoreKey { entity: None, owner: StoreOwner::Skill(id.clone(), 0) });
                }
                let mut instances = self.battle.roster().skills.iter().filter(|skill| skill.unit == unit);
                instances.any(|skill| skill.id == *id && skill.copy == *copy && skill.tenure == Tenure::Battle)
            }
            StoreOwner::Buff(number) => world.entity(home?).buff(*number).is_some(),
            StoreOwner::Ability(..) | StoreOwner::Policy(_) | StoreOwner::Rules(_) | StoreOwner::Function(_) => true,
        };
        has_it.then_some(StoreKey { entity: Some(home?), owner: key.owner.clone() })
    }

    /// Buffs hear of the result at home, where what they do lasts, and are lent what they kept in the battle for that.
    fn announce_result(&self, session: &mut Stage<'_>, homes: Homes<'_>) {
        let mut displaced = Vec::new();
        for (unit, home) in homes.iter() {
            for number in session.world.entity(home).buffs_where(|_| true) {
                let key = StoreKey::buff(home, number);
                for store in [Store::State, Store::Memory] {
                    let lent =
                        self.world.stored(store, &StoreKey::buff(unit, number)).map_entities(&|unit| homes.of(unit));
                    displaced.push((store, home, number, session.world.stored(store, &key).clone()));
                    session.world.store(store, &key, lent);
                }
            }
        }
        for (unit, home) in homes.iter() {
            let name = result_event(self.battle.outcome.seen_by(self.battle.roster().unit(unit).side));
            hooks::emit(session, home, name, || Data::object([("attempts", Data::Number(self.battle.attempt.into()))]));
        }
        for (store, home, number, data) in displaced {
            if session.world.entity(home).buff(number).is_some() {
                session.world.store(store, &StoreKey::buff(home, number), data);
            }
        }
    }
}

pub(crate) fn send_home(session: &mut World, entities: impl Iterator<Item = EntityId>) {
    for entity in entities {
        if session.entity(entity).is_away {
            session.set_away(entity, false);
        }
    }
}
