//! What only some games' entities have: amounts of their own resources, spent uses, ranks, and what differs
//! from their character in equipment, class and race.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Entity, World};
use crate::Id;
use crate::content::{Ability, Background, HeldPerk, Item, Registry};
use crate::id::EntityId;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Holdings {
    /// By resource, what is left. One that is not here is as it starts.
    #[serde(skip_serializing_if = "ById::is_empty")]
    pub amounts: ById<f64>,
    /// By ability.
    #[serde(skip_serializing_if = "ById::is_empty")]
    uses_spent: ById<u32>,
    /// By skill or ability, in place of the character's.
    #[serde(skip_serializing_if = "ById::is_empty")]
    ranks: ById<u32>,
    /// Abilities that it lacks whatever would give them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lost_abilities: Vec<Id>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gained_items: Vec<Id>,
    /// One for each copy of its character's that it no longer wears.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lost_items: Vec<Id>,
    /// In place of its character's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<Id>,
    /// Likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub race: Option<Id>,
    /// Likewise. Only a [`Refit`](super::Refit) gives these.
    #[serde(skip)]
    pub perks: Option<Vec<HeldPerk>>,
}

/// What a host gives a fighter beside, or in place of, what its character has.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Outfit {
    pub class: Option<Id>,
    pub race: Option<Id>,
    pub equipment: Vec<Id>,
    pub ranks: Vec<(Id, u32)>,
}

/// A few values, each under the id of a definition.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct ById<T>(Vec<(Id, T)>);

impl<T: Copy> ById<T> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn get(&self, id: &Id) -> Option<T> {
        self.0.iter().find(|(known, _)| known == id).map(|(_, value)| *value)
    }

    pub fn set(&mut self, id: &Id, value: T) {
        match self.0.iter_mut().find(|(known, _)| known == id) {
            Some((_, old)) => *old = value,
            None => self.0.push((id.clone(), value)),
        }
    }

    pub fn entries_mut(&mut self) -> &mut [(Id, T)] {
        &mut self.0
    }
}

static NO_HOLDINGS: Holdings = Holdings {
    amounts: ById(Vec::new()),
    uses_spent: ById(Vec::new()),
    ranks: ById(Vec::new()),
    lost_abilities: Vec::new(),
    gained_items: Vec::new(),
    lost_items: Vec::new(),
    class: None,
    race: None,
    perks: None,
};

impl Entity {
    #[inline]
    pub(super) fn holdings(&self) -> &Holdings {
        self.holdings.as_deref().unwrap_or(&NO_HOLDINGS)
    }

    pub(super) fn holdings_mut(&mut self) -> &mut Holdings {
        self.holdings.get_or_insert_default()
    }

    /// `None` for an ability that can be used any number of times.
    #[inline]
    pub fn uses_left(&self, ability: &Item<Ability>) -> Option<u32> {
        Some(ability.uses?.saturating_sub(self.holdings().uses_spent.get(ability.meta.id()).unwrap_or(0)))
    }

    /// Its rank in the skill or ability with today's id `id`.
    #[inline]
    pub fn rank(&self, content: &Registry, id: &Id) -> u32 {
        let defined = || {
            let ranks = &self.definition(content)?.ranks.0;
            ranks.iter().find(|(known, _)| known == id || ranked_id(content, known) == *id).map(|(_, rank)| *rank)
        };
        self.holdings().ranks.get(id).or_else(defined).unwrap_or(1)
    }

    /// The ids of the items that it wears, undefined ones included.
    pub fn equipment<'a>(&'a self, content: &'a Registry) -> SmallVec<[&'a Id; 4]> {
        let defined = self.definition(content).map_or(&[][..], |character| &character.resolved.equipment);
        let mut worn: SmallVec<[&Id; 4]> = defined.iter().collect();
        for lost in &self.holdings().lost_items {
            if let Some(position) = worn.iter().rposition(|item| *item == lost) {
                worn.remove(position);
            }
        }
        worn.extend(&self.holdings().gained_items);
        worn
    }

    /// For an entity that is in no world yet.
    pub fn outfit(&mut self, Outfit { class, race, equipment, ranks }: Outfit) {
        let holdings = self.holdings_mut();
        holdings.class = class.or(holdings.class.take());
        holdings.race = race.or(holdings.race.take());
        holdings.gained_items.extend(equipment);
        for (of, rank) in ranks {
            holdings.ranks.set(&of, rank);
        }
    }

    /// Its character's class, race and perks, but for those that it has of its own.
    pub fn background<'a>(&'a self, content: &'a Registry) -> Background<'a> {
        let of_character = self.definition(content).map(Background::of).unwrap_or_default();
        let Holdings { class, race, perks, .. } = self.holdings();
        Background {
            class: class.as_deref().or(of_character.class),
            race: race.as_deref().or(of_character.race),
            perks: perks.as_deref().unwrap_or(of_character.perks),
            ..of_character
        }
    }

    /// Whether that differs from what its character's sheet was worked out from.
    pub(super) fn has_own_background(&self) -> bool {
        let Holdings { class, race, perks, .. } = self.holdings();
        class.is_some() || race.is_some() || perks.is_some()
    }

    /// Follows renames.
    pub(super) fn bind_holdings(&mut self, content: &Registry) {
        let Some(holdings) = &mut self.holdings else { return };
        for (resource, _) in holdings.amounts.entries_mut() {
            *resource = content.resources.current_id(resource);
        }
        let spent = holdings.uses_spent.entries_mut().iter_mut().map(|(ability, _)| ability);
        for ability in spent.chain(&mut holdings.lost_abilities) {
            *ability = content.abilities.current_id(ability);
        }
        for (id, _) in holdings.ranks.entries_mut() {
            *id = ranked_id(content, id);
        }
        for item in holdings.gained_items.iter_mut().chain(&mut holdings.lost_items) {
            *item = content.items.current_id(item);
        }
        holdings.class = holdings.class.as_ref().map(|class| content.classes.current_id(class));
        holdings.race = holdings.race.as_ref().map(|race| content.races.current_id(race));
    }

    pub(super) fn restore_holdings(&mut self) {
        if let Some(holdings) = &mut self.holdings {
            holdings.amounts = ById::default();
            holdings.uses_spent = ById::default();
        }
    }
}

/// Today's id of a skill or an ability.
fn ranked_id(content: &Registry, id: &Id) -> Id {
    content.skills.get(id).map_or_else(|| content.abilities.current_id(id), |skill| skill.meta.id().clone())
}

impl World {
    /// Gives uses of an ability back, or spends them, within its `Uses`. Gives the change that was made.
    pub fn change_uses(&mut self, id: EntityId, ability: &Item<Ability>, by: i64) -> i64 {
        let (Some(all), Some(before)) = (ability.uses, self.entity(id).uses_left(ability)) else { return 0 };
        let after = i64::from(before).saturating_add(by).clamp(0, all.into()) as u32;
        if after != before {
            self.entity_mut(id).holdings_mut().uses_spent.set(ability.meta.id(), all - after);
        }
        i64::from(after) - i64::from(before)
    }

    pub fn set_rank(&mut self, id: EntityId, of: &Id, rank: u32) {
        self.entity_mut(id).holdings_mut().ranks.set(of, rank);
    }
}
