//! Makes the buffs and abilities that other definitions describe in passing, so that each idea runs one way.

use crate::content::{
    Ability, Buff, Card, Content, Head, Item, Kind, Modifier, Ref, Registry, Stacking, Table, part_id,
};
use crate::diagnostic::Diagnostics;
use crate::{Diagnostic, Id};

pub(super) fn add_implied(registry: &mut Registry, diagnostics: &mut Diagnostics) {
    add_skill_abilities(registry, diagnostics);
    let Registry { skills, classes, races, perks, items, abilities, buffs, .. } = registry;
    add_passives(skills, |skill| &skill.modifiers, buffs);
    add_passives(classes, |class| &class.modifiers, buffs);
    add_passives(races, |race| &race.modifiers, buffs);
    add_passives(perks, |perk| &perk.modifiers, buffs);
    add_passives(items, |item| &item.modifiers, buffs);
    for ability in &abilities.items {
        for (index, effect) in ability.effects.iter().enumerate() {
            let id = part_id(Kind::Ability, ability.head.id(), Some(index));
            effect
                .inline_buff()
                .into_iter()
                .for_each(|body| buffs.push(part(&ability.head, Kind::Ability, id.clone(), body)));
        }
    }
    // What `unit:modify` puts on a unit: its one modifier comes from the script.
    if let Some(rules) = registry.rulesets.items.first() {
        let body = Buff { stacking: Stacking::Extend, ..Buff::default() };
        buffs.push(part(&rules.head, Kind::Other, Buff::SCRIPTED.into(), body));
    }
}

fn part<T>(owner: &Head, kind: Kind, id: Id, body: T) -> Item<T> {
    let head = Head {
        card: Card { id, aliases: Vec::new(), extends: None, ..owner.card.clone() },
        links: Vec::new(),
        expressions: Vec::new(),
        part_of: Some((kind, owner.id().clone())),
        ..owner.clone()
    };
    Item { head, body }
}

fn add_passives<T: Content>(table: &Table<T>, modifiers: impl Fn(&T) -> &Vec<Modifier>, buffs: &mut Table<Buff>) {
    for item in table.items.iter().filter(|item| !modifiers(item).is_empty()) {
        let body = Buff { modifiers: modifiers(item).clone(), ..Buff::default() };
        buffs.push(part(&item.head, T::KIND, part_id(T::KIND, item.head.id(), None), body));
    }
}

fn add_skill_abilities(registry: &mut Registry, diagnostics: &mut Diagnostics) {
    for skill in registry.skills.items.iter_mut().filter(|skill| !skill.affects.is_empty()) {
        let id = skill.head.id().clone();
        if registry.abilities.get(&id).is_some() || skill.grants_action.is_some() {
            let warning =
                Diagnostic::warning(format!("the `Affects` of `{id}` are not used, as it has another ability"));
            let hint = "a skill grants one ability: rename the skill, or remove its `GrantsAction`";
            diagnostics.push(warning.with_hint(hint).at(&skill.head.span));
        } else {
            let mut body = Ability { rarity: skill.rarity, affects: skill.affects.clone(), ..Ability::default() };
            body.adopt_cooldowns();
            let mut ability = part(&skill.head, Kind::Skill, id.clone(), body);
            ability.head.card.aliases.clone_from(&skill.head.card.aliases);
            registry.abilities.push(ability);
        }
        skill.body.grants_action.get_or_insert_with(|| Ref::new(id));
    }
}
