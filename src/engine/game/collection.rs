//! The player's skill cards and party.

use super::Game;
use crate::{AppliesIn, CollectionTotal, Id, Result};

/// The collection and the party. A method that takes an id fails if no mod defines it, and hints at the nearest.
impl Game<'_> {
    /// Adds a card to the collection. False if it was there already, which changes nothing.
    pub fn grant_skill(&mut self, skill: &str) -> Result<bool> {
        self.change(|play| play.grant_skill(skill, None))
    }

    /// Gives a skill to one entity. False if it had the skill already.
    pub fn grant_skill_to(&mut self, who: &str, skill: &str) -> Result<bool> {
        self.change(|play| play.grant_skill(skill, Some(who)))
    }

    /// Takes a card from the collection. False if it was not there.
    pub fn remove_skill(&mut self, skill: &str) -> Result<bool> {
        self.change(|play| play.remove_skill(skill, None))
    }

    /// Takes a skill from one entity. False if it did not have it.
    pub fn remove_skill_from(&mut self, who: &str, skill: &str) -> Result<bool> {
        self.change(|play| play.remove_skill(skill, Some(who)))
    }

    /// The gate that other mechanics check: whether the collection has this card, and its mod is loaded.
    pub fn has_skill(&self, skill: &str) -> bool {
        self.session.state.world.collection().has(&self.dispatch.library.registry, skill)
    }

    /// The cards, in the order collected, less those that are dormant.
    pub fn collection(&self) -> Vec<Id> {
        let cards = self.session.state.world.collection().cards(&self.dispatch.library.registry);
        cards.map(|card| card.meta.id().clone()).collect()
    }

    /// The sum of each effect over the collection, or over its cards that apply in one part of the game.
    pub fn collection_totals(&self, only: Option<AppliesIn>) -> Vec<CollectionTotal> {
        self.session.state.world.collection().totals(&self.dispatch.library.registry, only)
    }

    /// The abilities that the collection grants, each once.
    pub fn action_pool(&self) -> Vec<Id> {
        let abilities = &self.dispatch.library.registry.abilities;
        self.session.state.world.collection().actions().map(|action| abilities[action].meta.id().clone()).collect()
    }

    /// Puts an ability from the action pool into an entity's slot.
    pub fn equip_action(&mut self, who: &str, ability: &str) -> Result<()> {
        self.change(|play| play.equip_action(who, ability))
    }

    /// The party's members, its leader first. One whose character no loaded mod defines is left out.
    pub fn party(&self) -> Vec<Id> {
        self.session.state.active_party(&self.dispatch.library.registry).cloned().collect()
    }

    /// Adds a member at the end, unless it is one already.
    pub fn add_to_party(&mut self, who: &str) -> Result<()> {
        self.play().join_party(who)
    }

    /// Takes a member out of the party. The entity stays.
    pub fn remove_from_party(&mut self, who: &str) -> Result<()> {
        self.play().leave_party(who)
    }
}
