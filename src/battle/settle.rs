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
        self.keep_saved(content, session.world);
        if !self.battle.casual {
            self.announce_result(session);
        }
    }

    /// Buffs hear of the result at home, where what they do lasts, and are lent what they kept in the battle for that.
    fn announce_result(&self, session: &mut Stage<'_>) {
        let mut displaced = Vec::new();
        for (unit, home) in self.homes() {
            for uid in session.world.entity(home).buffs.iter().map(|held| held.uid).collect::<Vec<_>>() {
                let [away, key] = [unit, home].map(|entity| Key { entity: Some(entity), keeper: Keeper::Buff(uid) });
                for store in [Store::State, Store::Memory] {
                    let kept = self.world.stores.get(store, Some(&away)).map_entities(&|unit| self.home_of(unit));
                    displaced.push((store, home, uid, session.world.stores.get(store, Some(&key)).clone()));
                    session.world.stores.put(store, Some(&key), kept);
                }
            }
        }
        for (unit, home) in self.homes() {
            let name = result_event(self.battle.outcome.seen_by(self.battle.side_of(unit)));
            session.emit(home, name, || Data::object([("attempts", Data::Number(self.battle.attempt.into()))]));
        }
        for (store, home, uid, data) in displaced {
            let key =
                session.world.entity(home).held(uid).map(|_| Key { entity: Some(home), keeper: Keeper::Buff(uid) });
            session.world.stores.put(store, key.as_ref(), data);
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

    fn keep_saved(&self, content: &Registry, session: &mut World) {
        let (before, after) = (&self.origin.stores, &self.world.stores);
        let kept = [(Store::Saved, &before.saved, &after.saved), (Store::State, &before.state, &after.state)];
        for (store, before, after) in kept.into_iter().take(if self.battle.casual { 2 } else { 1 }) {
            for (key, _) in before.iter().chain(after) {
                let data = self.world.stores.get(store, Some(key)).map_entities(&|unit| self.home_of(unit));
                if let Some(home) = self.key_at_home(content, key, session) {
                    session.stores.put(store, Some(&home), data);
                }
            }
        }
    }

    /// Where the session keeps an instance's data, if its holder still has that skill or buff there.
    fn key_at_home(&self, content: &Registry, key: &Key, session: &World) -> Option<Key> {
        let unit = key.entity?;
        let carrier = self.origin.entities.get(unit as usize).filter(|_| self.carrier == Some(unit));
        let is_a_card = |id, copy| {
            carrier.is_some_and(|entity| entity.carried_skills.contains(id) && entity.own_copies(content, id) == copy)
        };
        let home = match &key.keeper {
            Keeper::Skill(id, copy) if is_a_card(id, *copy) => {
                return Some(Key { entity: None, keeper: Keeper::Skill(id.clone(), 0) });
            }
            Keeper::Skill(id, copy) => {
                let from_the_start = self.battle.skills[..self.battle.opening.1]
                    .iter()
                    .any(|skill| (skill.unit, &skill.id, skill.copy) == (unit, id, *copy));
                self.home_of(unit).filter(|_| from_the_start)
            }
            Keeper::Buff(uid) => self.home_of(unit).filter(|&home| session.entity(home).held(*uid).is_some()),
            Keeper::Ability(..) | Keeper::Policy(_) => self.home_of(unit),
        };
        Some(Key { entity: Some(home?), keeper: key.keeper.clone() })
    }
}
