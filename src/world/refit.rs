//! An entity that differs from its character in one thing, so that the balance lab can measure that thing.

use super::Entity;
use crate::Id;
use crate::content::{HeldPerk, Ref, Registry};

#[derive(Clone, Debug)]
pub(crate) enum Refit {
    GainAbility(Id),
    LoseAbility(Id),
    GainItem(Id),
    LoseItem(Id),
    /// At the first rank that gives all its abilities.
    GainPerk(Id),
    LosePerk(Id),
    Class(Option<Id>),
    Race(Option<Id>),
}

impl Entity {
    /// For an entity that is in no world yet, and that no save will hold.
    pub fn refit(&mut self, content: &Registry, refit: &Refit) {
        let character = self.character.as_ref().and_then(|id| content.characters.get(id));
        let own_perks = || character.iter().flat_map(|character| &character.perks).cloned();
        match refit.clone() {
            Refit::GainAbility(id) => self.gained_abilities.push(id),
            Refit::LoseAbility(id) => self.holdings_mut().lost_abilities.push(id),
            Refit::GainItem(id) => self.holdings_mut().gained_items.push(id),
            Refit::LoseItem(id) => self.holdings_mut().lost_items.push(id),
            Refit::GainPerk(id) => {
                let ranks = content.perks.get(&id).into_iter().flat_map(|perk| &perk.abilities).map(|given| given.from);
                let gained = HeldPerk { rank: ranks.max().unwrap_or(1), perk: Ref::new(id), ..HeldPerk::default() };
                self.holdings_mut().perks = Some(own_perks().chain([gained]).collect());
            }
            Refit::LosePerk(id) => {
                let kept = own_perks().filter(|held| content.perks.current_id(&held.perk) != id);
                self.holdings_mut().perks = Some(kept.collect());
            }
            // No definition has the empty id.
            Refit::Class(id) => self.holdings_mut().class = Some(id.unwrap_or_default()),
            Refit::Race(id) => self.holdings_mut().race = Some(id.unwrap_or_default()),
        }
    }
}
