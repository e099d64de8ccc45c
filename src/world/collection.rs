//! The player's skill cards, with their totals and the abilities that they grant.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{World, bounded};
use crate::Id;
use crate::content::{AbilityId, AppliesIn, Item, Registry, Skill};
use crate::event::CollectionTotal;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Collection {
    /// In the order collected, dormant ones included.
    cards: IndexSet<Id, FxBuildHasher>,
    #[serde(skip)]
    sums: Sums,
}

/// What the cards that are not dormant add up to.
#[derive(Clone, Default)]
struct Sums {
    cards: usize,
    effects: IndexMap<Effect, f64, FxBuildHasher>,
    actions: IndexSet<AbilityId, FxBuildHasher>,
}

/// Two that disagree on `Percent` are totalled apart.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Effect {
    key: Id,
    percent: bool,
}

impl Sums {
    fn of<'a>(cards: impl Iterator<Item = &'a Item<Skill>>) -> Sums {
        let mut sums = Sums::default();
        for card in cards {
            sums.add(card);
        }
        sums
    }

    fn add(&mut self, card: &Item<Skill>) {
        self.cards += 1;
        self.actions.extend(card.resolved.ability);
        for effect in &card.effects {
            let total = self.effects.entry(Effect { key: effect.key.clone(), percent: effect.percent }).or_default();
            *total = bounded(*total + effect.value.0);
        }
    }

    fn totals(&self, content: &Registry) -> Vec<CollectionTotal> {
        let total = |(Effect { key, percent }, value): (&Effect, &f64)| CollectionTotal {
            key: key.clone(),
            name: content.text(key),
            value: *value,
            percent: *percent,
        };
        self.effects.iter().map(total).collect()
    }
}

impl Collection {
    /// These cards, each once and under today's id.
    pub fn of<'a>(content: &Registry, ids: impl IntoIterator<Item = &'a Id>) -> Collection {
        let cards: IndexSet<Id, _> = ids.into_iter().map(|id| content.skills.current_id(id)).collect();
        Collection { sums: Sums::of(cards.iter().filter_map(|id| content.skills.get(id))), cards }
    }

    /// Every id, dormant ones included.
    pub fn ids(&self) -> impl Iterator<Item = &Id> {
        self.cards.iter()
    }

    /// The cards that a loaded mod defines.
    pub fn cards<'a>(&self, content: &'a Registry) -> impl Iterator<Item = &'a Item<Skill>> {
        self.cards.iter().filter_map(|id| content.skills.get(id))
    }

    pub fn count(&self) -> usize {
        self.sums.cards
    }

    /// Whether it has this card, by its id or one that it once had, and the card's mod is loaded.
    pub fn has(&self, content: &Registry, id: &str) -> bool {
        content.skills.get(id).is_some_and(|card| self.cards.contains(card.meta.id()))
    }

    /// The sum of each effect over all cards, or over those that apply in one part of the game.
    pub fn totals(&self, content: &Registry, only: Option<AppliesIn>) -> Vec<CollectionTotal> {
        match only {
            None => self.sums.totals(content),
            Some(only) => Sums::of(self.cards(content).filter(|card| card.applies_in == only)).totals(content),
        }
    }

    /// The abilities that the cards grant, each once.
    pub fn actions(&self) -> impl Iterator<Item = AbilityId> {
        self.sums.actions.iter().copied()
    }

    pub fn grants(&self, action: AbilityId) -> bool {
        self.sums.actions.contains(&action)
    }
}

impl World {
    /// For a card that the collection lacks.
    pub fn add_card(&mut self, card: &Item<Skill>) {
        let collection = self.collection_mut();
        collection.cards.insert(card.meta.id().clone());
        collection.sums.add(card);
    }

    /// False if the collection does not have it.
    pub fn remove_card(&mut self, content: &Registry, id: &Id) -> bool {
        let has_it = self.collection.cards.contains(id);
        if has_it {
            *self.collection_mut() = Collection::of(content, self.collection.ids().filter(|card| *card != id));
        }
        has_it
    }
}
