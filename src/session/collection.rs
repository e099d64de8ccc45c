//! The player's skill cards and party, and the skills given to single characters.

use super::{Play, State};
use crate::content::{AppliesIn, Registry};
use crate::event::{CollectionTotal, Event};
use crate::world::{Entity, Keeper, World, bounded};
use crate::{Diagnostic, Id, Result};

impl World {
    /// The sum of each effect over the collection. Two that disagree on `Percent` are totalled apart.
    pub fn collection_totals(&self, content: &Registry, only: Option<AppliesIn>) -> Vec<CollectionTotal> {
        let cards = self.collection.iter().filter_map(|id| content.skills.get(id));
        let mut totals: Vec<CollectionTotal> = Vec::new();
        for effect in
            cards.filter(|card| only.is_none_or(|only| card.applies_in == only)).flat_map(|card| &card.effects)
        {
            match totals.iter_mut().find(|total| total.key == effect.key && total.percent == effect.percent) {
                Some(total) => total.value = bounded(total.value + effect.value.0),
                None => totals.push(CollectionTotal {
                    key: effect.key.clone(),
                    name: content.text(&effect.key),
                    value: bounded(effect.value.0),
                    percent: effect.percent,
                }),
            }
        }
        totals
    }

    /// The abilities that the collection grants, each once.
    pub fn action_pool(&self, content: &Registry) -> Vec<Id> {
        let mut pool = Vec::new();
        for action in self
            .collection
            .iter()
            .filter_map(|id| content.abilities.get(content.skills.get(id)?.grants_action.as_ref()?))
        {
            pool.extend(Some(action.head.id().clone()).filter(|id| !pool.contains(id)));
        }
        pool
    }
}

impl State {
    /// The party, less its dormant members.
    pub fn active_party<'a>(&'a self, content: &'a Registry) -> impl Iterator<Item = &'a Id> {
        let is_dormant =
            |id: &Id| self.world.find(id).is_some_and(|index| self.world.entity(index).is_dormant(content));
        self.party.iter().filter(move |id| !is_dormant(id))
    }
}

impl Play<'_> {
    /// Gives a skill to the collection, or to one entity. False if it had the skill already.
    pub fn grant_skill(&mut self, id: &str, who: Option<&str>) -> Result<bool> {
        let content = self.host.content;
        let skill = content.skills.require(id)?;
        let (id, holder) = (skill.head.id(), who.map(|who| self.entity(who)).transpose()?);
        let (world, log) = (&mut self.state.world, &mut *self.host.log);
        if holder.map_or_else(
            || world.collection.contains(id),
            |holder| world.entity(holder).skills(content).any(|held| held == id),
        ) {
            return Ok(false);
        }
        let (name, card_type) = (skill.head.name.clone(), skill.card_type.name().into());
        log.push(|| Event::SkillGranted {
            skill: id.clone(),
            name,
            rarity: skill.rarity,
            card_type,
            who: holder.map(|holder| world.entity(holder).name.clone()),
        });
        let Some(holder) = holder else {
            let action = skill.grants_action.as_ref().and_then(|action| content.abilities.get(action));
            if let Some(action) = action.filter(|action| !world.action_pool(content).contains(action.head.id())) {
                log.push(|| Event::ActionGranted { action: action.head.id().clone(), name: action.head.name.clone() });
            }
            world.collection.push(id.clone());
            self.announce_totals(!skill.effects.is_empty());
            return Ok(true);
        };
        let entity = world.entity_mut(holder);
        match entity.lost_skills.iter().position(|lost| lost == id) {
            Some(position) => _ = entity.lost_skills.remove(position),
            None => entity.gained_skills.push(id.clone()),
        }
        self.stage().change(|world, cx| world.sync_passives(cx, holder));
        Ok(true)
    }

    /// False if there was nothing to remove. A skill whose mod is gone can be removed too.
    pub fn remove_skill(&mut self, id: &str, who: Option<&str>) -> Result<bool> {
        let content = self.host.content;
        let (id, holder) = (content.skills.current_id(&id.into()), who.map(|who| self.entity(who)).transpose()?);
        let (world, skill) = (&mut self.state.world, content.skills.get(&id));
        let had = match holder.map(|holder| world.entity_mut(holder)) {
            None => world.collection.extract_if(.., |held| *held == id).count() > 0,
            Some(entity) => {
                let was_given = entity.gained_skills.extract_if(.., |held| *held == id).count() > 0;
                let is_innate = entity.skills(content).any(|held| *held == id);
                entity.lost_skills.extend(is_innate.then(|| id.clone()));
                was_given || is_innate
            }
        };
        if !had {
            return content.skills.require(&id).map(|_| false);
        }
        let action =
            skill.filter(|_| holder.is_none()).and_then(|skill| content.abilities.get(skill.grants_action.as_ref()?));
        if let Some(action) =
            action.map(|action| action.head.id()).filter(|id| !world.action_pool(content).contains(id))
        {
            world.entities.iter_mut().for_each(|entity| entity.gained_abilities.retain(|id| id != action));
        }
        world.stores.forget(|key| key.entity == holder && matches!(&key.keeper, Keeper::Skill(kept, _) if *kept == id));
        let (name, who) = (
            skill.map_or(&id, |skill| &skill.head.name).clone(),
            holder.map(|holder| world.entity(holder).name.clone()),
        );
        self.host.log.push(|| Event::SkillRemoved { skill: id, name, who });
        match holder {
            Some(holder) => self.stage().change(|world, cx| world.sync_passives(cx, holder)),
            None => self.announce_totals(skill.is_some_and(|skill| !skill.effects.is_empty())),
        }
        Ok(true)
    }

    fn announce_totals(&mut self, changed: bool) {
        let (world, content) = (&self.state.world, self.host.content);
        if changed {
            let cards = world.collection.iter().filter(|id| content.skills.get(id).is_some()).count();
            self.host.log.push(|| Event::CollectionChanged { cards, totals: world.collection_totals(content, None) });
        }
    }

    pub fn equip_action(&mut self, who: &str, id: &str) -> Result<()> {
        let (content, action) = (self.host.content, self.host.content.abilities.require(id)?);
        let id = action.head.id();
        if !self.state.world.action_pool(content).contains(id) {
            let error = Diagnostic::error(format!("`{id}` is not in the action pool")).with_code("not_in_pool");
            return Err(error.with_hint("first grant the collection a skill whose `GrantsAction` it is"));
        }
        let holder = self.entity(who)?;
        let entity = self.state.world.entity_mut(holder);
        if !entity.gained_abilities.contains(id) {
            entity.gained_abilities.push(id.clone());
            self.host.log.push(|| Event::ActionEquipped {
                action: id.clone(),
                name: action.head.name.clone(),
                who: entity.name.clone(),
            });
        }
        Ok(())
    }

    pub fn set_in_party(&mut self, who: &str, joined: bool) -> Result<()> {
        let member = self.entity(who)?;
        let (unit, party) = (self.state.world.unit_ref(member), &mut self.state.party);
        if party.contains(&unit.id) != joined {
            party.retain(|id| *id != unit.id);
            party.extend(joined.then(|| unit.id.clone()));
            self.host.log.push(|| Event::PartyChanged { unit, joined });
        }
        Ok(())
    }

    /// Without `character`, the character with the entity's own id serves, if there is one.
    pub fn spawn(&mut self, id: &str, entity_type: Option<&str>, character: Option<&str>) -> Result<()> {
        let characters = &self.host.content.characters;
        if id.is_empty() || self.state.world.find(id).is_some() {
            let error = Diagnostic::error(format!("there is already an entity `{id}`, or that id is empty"))
                .with_code("exists");
            return Err(error.with_hint("give the new one an id of its own"));
        }
        let character = character.map(|id| characters.require(id)).transpose()?.or(characters.get(id));
        let mut entity = Entity::new(id.into(), character.map(|character| character.head.id().clone()));
        entity.given_type = entity_type.map(Id::from);
        self.stage().change(|world, cx| world.spawn(cx, entity));
        Ok(())
    }

    pub fn despawn(&mut self, id: &str) -> Result<()> {
        let entity = self.state.world.find(id).ok_or_else(|| self.state.world.unknown(self.host.content, id))?;
        if self.state.fight.as_ref().is_some_and(|fight| fight.involves(entity)) {
            return Err(super::fights::in_a_fight(id));
        }
        self.set_in_party(id, false)?;
        self.stage().change(|world, cx| world.strip(cx, entity));
        // An `on_remove` hook may have put something back.
        self.state.world.strip(&mut self.host.cx(&mut self.state.random), entity);
        self.state.world.signals.clear();
        self.state.world.forget(entity);
        Ok(())
    }

    /// Full pools, no cooldowns, and back on its feet.
    pub fn restore(&mut self, who: &str) -> Result<()> {
        self.check_not_away(who)?;
        let index = self.entity(who)?;
        let entity = self.state.world.entity_mut(index);
        (entity.pools, entity.dead, entity.cooldowns) = Default::default();
        Ok(())
    }
}
