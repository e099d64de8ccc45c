//! Commits a finished battle to the session that it came from.

use super::fight::result_event;
use super::{Fight, Stage};
use crate::content::{Data, Registry};
use crate::world::{Keeper, Key, Store, World};

impl Fight {
    /// Carries over what outlasts the battle, and tells each of the session's units how it went.
    pub fn commit(&mut self, session: &mut Stage<'_>) {
        let content = session.cx.content;
        self.random.hand_forced_to(session.cx.random);
        self.world.set_counting_turns(content, false);
        session.world.continue_numbering_from(&self.world);
        // What time did to the units has been told already, as part of the battle.
        let recording = std::mem::take(&mut session.cx.log.recording);
        session.advance_to(self.world.now);
        session.cx.log.recording = recording;
        if self.battle.casual || !self.battle.rules(content).restore_allies {
            self.keep_wounds(content, session.world);
        }
        self.keep_saved(session.world);
        for (unit, home) in self.homes().filter(|_| !self.battle.casual) {
            let name = result_event(self.battle.outcome.seen_by(self.battle.side_of(unit)));
            session.emit(home, name, || Data::object([("attempts", Data::Number(self.battle.attempt.into()))]));
        }
    }

    fn homes(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(&self.homes).filter_map(|(unit, home)| Some((unit, (*home)?)))
    }

    fn home_of(&self, unit: u32) -> Option<u32> {
        self.homes.get(unit as usize).copied().flatten()
    }

    pub fn involves(&self, entity: u32) -> bool {
        self.homes.contains(&Some(entity))
    }

    /// Pools, cooldowns and a unit's own buffs go home. Passives, statuses and what propagates are the session's affair.
    fn keep_wounds(&self, content: &Registry, session: &mut World) {
        for (unit, home) in self.homes() {
            let (copy, entity) = (self.world.entity(unit), session.entity_mut(home));
            let goes_home = |held: &crate::world::Held| held.is_removable() && held.spreading.is_empty();
            (entity.pools, entity.dead, entity.cooldowns) = (copy.pools, copy.dead, copy.cooldowns.clone());
            let mut lost: Vec<u64> = entity.buffs.extract_if(.., |held| goes_home(held)).map(|held| held.uid).collect();
            for held in copy.buffs.iter().filter(|held| goes_home(held) && (self.battle.casual || !held.for_the_fight))
            {
                lost.retain(|uid| *uid != held.uid);
                entity.buffs.push(crate::world::Held {
                    caster: held.caster.and_then(|caster| self.home_of(caster)),
                    ..held.clone()
                });
            }
            entity.buffs.sort_by_key(|held| held.uid);
            lost.into_iter().for_each(|uid| session.stores.forget_buff(uid));
            session.touch(content, home);
        }
    }

    fn keep_saved(&self, session: &mut World) {
        let (before, after) = (&self.origin.stores, &self.world.stores);
        let kept = [(Store::Saved, &before.saved, &after.saved), (Store::State, &before.state, &after.state)];
        for (store, before, after) in kept.into_iter().take(if self.battle.casual { 2 } else { 1 }) {
            for (key, _) in before.iter().chain(after) {
                let data = self.world.stores.get(store, Some(key)).map_entities(&|unit| self.home_of(unit));
                if let Some(home) = self.key_at_home(key, session) {
                    session.stores.put(store, Some(&home), data);
                }
            }
        }
    }

    /// Where the session keeps an instance's data, if its holder still has that skill or buff there.
    fn key_at_home(&self, key: &Key, session: &World) -> Option<Key> {
        let unit = key.entity?;
        let carried =
            |id| self.origin.entities.get(unit as usize).is_some_and(|entity| entity.carried_skills.contains(id));
        let entity = match &key.keeper {
            Keeper::Skill(id, _) if self.carrier == Some(unit) && carried(id) => None,
            Keeper::Skill(id, copy) => {
                let from_the_start = self.battle.skills[..self.battle.opening.1]
                    .iter()
                    .any(|skill| (skill.unit, &skill.id, skill.copy) == (unit, id, *copy));
                Some(self.home_of(unit).filter(|_| from_the_start)?)
            }
            Keeper::Buff(uid) => Some(
                self.home_of(unit).filter(|&home| session.entity(home).buffs.iter().any(|held| held.uid == *uid))?,
            ),
            Keeper::Ability(..) | Keeper::Policy(_) => Some(self.home_of(unit)?),
        };
        Some(Key { entity, keeper: key.keeper.clone() })
    }
}
