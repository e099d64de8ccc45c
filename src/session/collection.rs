//! The player's skill cards, and the skills given to single entities.

use super::Play;
use crate::battle::operations;
use crate::content::{Item, Skill};
use crate::event::Event;
use crate::id::EntityId;
use crate::{Diagnostic, Id, Result};

impl Play<'_> {
    /// Gives a skill to one entity, or else to the collection. False if it had the skill already.
    pub fn grant_skill(&mut self, id: &str, who: Option<&str>) -> Result<bool> {
        let content = self.host.content;
        let skill = content.skills.require(id)?;
        let Some(who) = who else { return Ok(self.add_card(skill)) };
        self.on(who, |stage, holder| {
            if stage.world.entity(holder).has_skill(content, id) {
                return Ok(false);
            }
            stage.log_event(|scene| granted(skill, Some(scene.name(holder).clone())));
            operations::give_skill(stage, holder, skill)?;
            Ok(true)
        })
    }

    fn add_card(&mut self, card: &Item<Skill>) -> bool {
        let content = self.host.content;
        let collection = self.state.world.collection();
        if collection.has(content, card.meta.id()) {
            return false;
        }
        self.host.log.push(|| granted(card, None));
        if let Some(action) = card.resolved.ability.filter(|action| !collection.grants(*action)) {
            let action = &content.abilities[action].meta;
            self.host.log.push(|| Event::ActionGranted { action: action.id().clone(), name: action.name.clone() });
        }
        self.state.world.add_card(card);
        self.announce_totals(card);
        true
    }

    /// False if there was nothing to remove. A skill whose mod is gone can be removed too.
    pub fn remove_skill(&mut self, id: &str, who: Option<&str>) -> Result<bool> {
        let content = self.host.content;
        let id = &content.skills.current_id(id);
        let removed = |who| {
            let name = content.skills.get(id).map_or(id, |skill| &skill.meta.name).clone();
            Event::SkillRemoved { skill: id.clone(), name, who }
        };
        let nothing_to_remove = || content.skills.require(id).map(|_| false);
        let Some(who) = who else {
            if !self.state.world.remove_card(content, id) {
                return nothing_to_remove();
            }
            self.state.world.forget_skill(None, id);
            self.host.log.push(|| removed(None));
            if let Some(card) = content.skills.get(id) {
                self.unequip_action_of(card)?;
                self.announce_totals(card);
            }
            return Ok(true);
        };
        self.on(who, |stage, holder| {
            if stage.world.entity(holder).own_copies(content, id) == 0 {
                return nothing_to_remove();
            }
            stage.log_event(|scene| removed(Some(scene.name(holder).clone())));
            operations::take_skill(stage, holder, id)?;
            Ok(true)
        })
    }

    /// Takes the action of a card that is gone from everyone, unless another card grants it too.
    fn unequip_action_of(&mut self, card: &Item<Skill>) -> Result<()> {
        let world = &self.state.world;
        let Some(action) = card.resolved.ability.filter(|action| !world.collection().grants(*action)) else {
            return Ok(());
        };
        let action = self.host.content.abilities[action].meta.id();
        let users = world.present().filter(|(_, entity)| entity.gained_abilities.contains(action));
        for user in users.map(|(user, _)| user).collect::<Vec<EntityId>>() {
            operations::take_ability(&mut self.stage(), user, action)?;
        }
        Ok(())
    }

    fn announce_totals(&mut self, changed: &Skill) {
        let content = self.host.content;
        let collection = self.state.world.collection();
        if !changed.effects.is_empty() {
            self.host.log.push(|| Event::CollectionChanged {
                cards: collection.count(),
                totals: collection.totals(content, None),
            });
        }
    }

    pub fn equip_action(&mut self, who: &str, id: &str) -> Result<()> {
        let action = self.host.content.abilities.require(id)?;
        let id = action.meta.id();
        if !self.state.world.collection().grants(action.key) {
            let error = Diagnostic::error(format!("`{id}` is not in the action pool")).with_code("not_in_pool");
            return Err(error.with_hint("first grant the collection a skill whose `GrantsAction` it is"));
        }
        self.on(who, |stage, holder| {
            if operations::give_ability(stage, holder, id)? {
                let name = action.meta.name.clone();
                stage.log_event(|scene| Event::ActionEquipped {
                    action: id.clone(),
                    name,
                    who: scene.name(holder).clone(),
                });
            }
            Ok(())
        })
    }
}

fn granted(skill: &Item<Skill>, who: Option<Id>) -> Event {
    Event::SkillGranted {
        skill: skill.meta.id().clone(),
        name: skill.meta.name.clone(),
        rarity: skill.rarity,
        card_type: skill.card_type.name().into(),
        who,
    }
}
