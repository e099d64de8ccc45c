//! The skills as the panel shows them, in any language.

use serde::Serialize;
use serde_json::Value;

use super::pictures;
use crate::content::{Entry, Item, Skill};
use crate::engine::Library;
use crate::world::Collection;
use crate::{CollectionTotal, Id, Rarity};

#[derive(Serialize)]
pub(super) struct Card {
    #[serde(flatten)]
    face: Face,
    #[serde(rename = "type")]
    card_type: &'static str,
    rarity: Rarity,
    #[serde(rename = "mod")]
    mod_id: Id,
    effects: Vec<CollectionTotal>,
    /// The ability that it grants.
    action: Option<Action>,
}

#[derive(Serialize)]
struct Face {
    id: Id,
    name: Value,
    description: Value,
    picture: Option<String>,
}

#[derive(Serialize)]
struct Action {
    #[serde(flatten)]
    face: Face,
    rarity: Rarity,
}

pub(super) fn list(library: &Library, language: &str) -> Vec<Card> {
    library.registry.skills.items.iter().map(|skill| card(library, skill, language)).collect()
}

fn card(library: &Library, skill: &Item<Skill>, language: &str) -> Card {
    let registry = &library.registry;
    let effects = skill.effects.iter().map(|effect| CollectionTotal {
        key: effect.key.clone(),
        name: registry.locales.text(&effect.key, language),
        value: effect.value.0,
        percent: effect.percent,
    });
    let action = skill.grants_action.as_ref().and_then(|id| registry.abilities.get(id));
    Card {
        face: face(library, skill, language),
        card_type: skill.card_type.name(),
        rarity: skill.rarity,
        mod_id: skill.meta.span.file.mod_id.clone(),
        effects: effects.collect(),
        action: action.map(|ability| Action { face: face(library, ability, language), rarity: ability.rarity }),
    }
}

fn face(library: &Library, entry: &dyn Entry, language: &str) -> Face {
    let mut shown = entry.json_in(&library.registry.locales, language);
    Face {
        id: entry.meta().id().clone(),
        name: shown["Name"].take(),
        description: shown["Description"].take(),
        picture: pictures::address(library, entry.meta()),
    }
}

/// The collection effect of these skills, or of all.
pub(super) fn totals(library: &Library, skills: Option<Vec<Id>>, language: &str) -> Vec<CollectionTotal> {
    let registry = &library.registry;
    let skills = skills.unwrap_or_else(|| registry.skills.items.iter().map(|skill| skill.meta.id().clone()).collect());
    let translated =
        |total: CollectionTotal| CollectionTotal { name: registry.locales.text(&total.key, language), ..total };
    Collection::of(registry, &skills).totals(registry, None).into_iter().map(translated).collect()
}
