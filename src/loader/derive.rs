//! Makes the buffs and abilities that other definitions describe in passing, so that each idea runs one way.

use super::Mods;
use super::conflicts::note_conflict;
use super::declarations::add_defaults_to_parts;
use super::mods::BUILTIN;
use crate::content::{
    Ability, Buff, Card, Class, Content, Equipment, Item, Kind, Meta, Perk, Race, Ref, Registry, Skill, Stacking,
    Table, part_id,
};
use crate::diagnostic::Diagnostics;
use crate::{Diagnostic, Id};

pub(super) fn add_implied(registry: &mut Registry, mods: &Mods, diagnostics: &mut Diagnostics) {
    add_skill_abilities(registry, mods, diagnostics);
    let Registry {
        skills, characters, classes, races, perks, items, abilities, buffs, resources, declarations, ..
    } = registry;
    let of_skill = |skill: &Skill| {
        (!skill.modifiers.is_empty()).then(|| Buff { modifiers: skill.modifiers.clone(), ..Buff::default() })
    };
    add_passives(skills, of_skill, buffs);
    add_passives(characters, |character| character.behavior.as_ref().map(|_| Buff::default()), buffs);
    add_passives(classes, Class::own_buff, buffs);
    add_passives(races, Race::own_buff, buffs);
    add_passives(perks, Perk::own_buff, buffs);
    add_passives(items, Equipment::own_buff, buffs);
    // A game may list resources of its own, among which it does not expect the engine's.
    for resource in resources.items.iter_mut().filter(|resource| is_untouched(&resource.meta)) {
        resource.meta.part_of = Some((Kind::Resource, resource.meta.id().clone()));
    }
    for ability in &abilities.items {
        for (index, effect) in ability.effects.iter().enumerate() {
            let Some(body) = effect.inline_buff() else { continue };
            let id = |ability: &Id| part_id(Kind::Ability, ability, Some(index));
            let mut buff = part(&ability.meta, Kind::Ability, id(ability.meta.id()), body);
            buff.meta.card.aliases = ability.meta.card.aliases.iter().map(id).collect();
            buffs.push(buff);
        }
    }
    // What `unit:modify` puts on a unit: its one modifier comes from the script.
    if let Some(rules) = registry.rulesets.items.first() {
        let body = Buff { stacking: Stacking::Extend, ..Buff::default() };
        buffs.push(part(&rules.meta, Kind::Other, Buff::SCRIPTED.into(), body));
    }
    add_defaults_to_parts(abilities, declarations);
    add_defaults_to_parts(buffs, declarations);
}

fn is_untouched(meta: &Meta) -> bool {
    meta.history.iter().all(|change| change.mod_id == BUILTIN)
}

fn part<T: Content>(owner: &Meta, kind: Kind, id: Id, body: T) -> Item<T> {
    let meta = Meta {
        card: Card { id, aliases: Vec::new(), extends: None, tags: Vec::new(), ..owner.card.clone() },
        links: Vec::new(),
        expressions: Vec::new(),
        part_of: Some((kind, owner.id().clone())),
        ..owner.clone()
    };
    Item::new(meta, body)
}

fn add_passives<T: Content>(table: &Table<T>, own_buff: impl Fn(&T) -> Option<Buff>, buffs: &mut Table<Buff>) {
    for item in &table.items {
        let Some(body) = own_buff(item) else { continue };
        buffs.push(part(&item.meta, T::KIND, part_id(T::KIND, item.meta.id(), None), body));
    }
}

fn add_skill_abilities(registry: &mut Registry, mods: &Mods, diagnostics: &mut Diagnostics) {
    let Registry { skills, abilities, .. } = registry;
    let turn = |meta: &Meta| mods.owner_of(&meta.span).map(|owner| owner.position);
    for skill in skills.items.iter_mut().filter(|skill| !skill.affects.is_empty()) {
        let id = skill.meta.id().clone();
        let namesake = abilities.find(&id).filter(|&key| *abilities[key].meta.id() == id);
        let is_outranked = namesake.is_some_and(|key| turn(&abilities[key].meta) >= turn(&skill.meta));
        if is_outranked || skill.grants_action.is_some() {
            let warning =
                Diagnostic::warning(format!("the `Affects` of `{id}` are not used, as it has another ability"));
            let hint = "a skill grants one ability: rename the skill, or remove its `GrantsAction`";
            diagnostics.push(warning.with_hint(hint).at(&skill.meta.span));
        } else if let Some(key) = namesake {
            let earlier = abilities.replace(key, ability_of(skill));
            let what = format!("define the ability `{id}`");
            diagnostics.extend(note_conflict(mods, &what, &skill.meta.span, &earlier.meta.span));
        } else {
            abilities.push(ability_of(skill));
        }
        skill.body.grants_action.get_or_insert_with(|| Ref::new(id));
    }
}

fn ability_of(skill: &Item<Skill>) -> Item<Ability> {
    let mut body = Ability { rarity: skill.rarity, affects: skill.affects.clone(), ..Ability::default() };
    body.adopt_cooldowns();
    let mut ability = part(&skill.meta, Kind::Skill, skill.meta.id().clone(), body);
    ability.meta.card.aliases.clone_from(&skill.meta.card.aliases);
    ability.meta.card.tags.clone_from(&skill.meta.card.tags);
    ability
}
