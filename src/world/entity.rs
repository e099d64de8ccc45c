//! An entity: a player, an enemy, a summon, a castle or a helmet.
//!
//! It stores only what has happened to it. What its character defines is looked up, so a reload brings new numbers.

use serde::{Deserialize, Serialize};

use super::attributes::Attribute;
use super::{Held, Micros};
use crate::Id;
use crate::content::{Character, Item, Prevented, Registry, Ruleset, engine_stat};
use crate::event::Side;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Entity {
    /// Empty for a place that is vacant.
    pub id: Id,
    pub character: Option<Id>,
    pub given_name: Option<Id>,
    pub given_type: Option<Id>,
    /// Base values that were set, in place of the character's.
    pub bases: Vec<(Id, f64)>,
    pub gained_skills: Vec<Id>,
    pub lost_skills: Vec<Id>,
    /// Skills that it has for one battle: the collection's, and those lent to it.
    pub carried_skills: Vec<Id>,
    pub gained_abilities: Vec<Id>,
    pub buffs: Vec<Held>,
    pub links: Vec<u32>,
    pub linked_from: Vec<u32>,
    /// Health, mana and energy. `None` is full.
    pub pools: [Option<f64>; 3],
    pub dead: bool,
    pub cooldowns: Vec<Cooldown>,
    /// Its side and slot, when it is a copy in a battle.
    pub place: Option<(Side, u32)>,
    #[serde(skip)]
    pub name: Id,
    #[serde(skip)]
    pub entity_type: Id,
    #[serde(skip)]
    pub(super) attributes: Vec<Attribute>,
    #[serde(skip)]
    pub(super) wake: Option<Micros>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Cooldown {
    pub ability: Id,
    pub until: Micros,
    /// Ends of the user's turn still to pass.
    pub turns: u32,
}

choice! {
    pub(crate) Pool {
        #[default]
        Health = "Health",
        Mana = "Mana",
        Energy = "Energy",
    }
}

impl Entity {
    pub fn new(id: Id, character: Option<Id>) -> Entity {
        Entity { id, character, ..Entity::default() }
    }

    /// Whether it was made from a character that no loaded mod defines.
    pub fn is_dormant(&self, content: &Registry) -> bool {
        self.character.is_some() && self.definition(content).is_none()
    }

    pub fn definition<'a>(&self, content: &'a Registry) -> Option<&'a Item<Character>> {
        content.characters.get(self.character.as_ref()?)
    }

    pub(super) fn bind(&mut self, content: &Registry) {
        let character = self.definition(content);
        if let (Some(character), Some(id)) = (character, &mut self.character) {
            if self.id == *id {
                self.id.clone_from(character.head.id());
            }
            id.clone_from(character.head.id());
        }
        self.name =
            self.given_name.as_ref().or(character.map(|character| &character.head.name)).unwrap_or(&self.id).clone();
        let declared = character.map(|character| character.entity_type.clone().unwrap_or(Id::fixed("Character")));
        self.entity_type = self.given_type.clone().or(declared).unwrap_or(Id::fixed("Entity"));
        self.attributes.clear();
        for (code, base) in character.into_iter().flat_map(|character| character.attributes()).chain(self.bases.clone())
        {
            Attribute::slot(&mut self.attributes, content, &code).set_base(base);
        }
        for skill in [&mut self.gained_skills, &mut self.lost_skills, &mut self.carried_skills].into_iter().flatten() {
            *skill = content.skills.current_id(skill);
        }
        for ability in
            self.gained_abilities.iter_mut().chain(self.cooldowns.iter_mut().map(|cooldown| &mut cooldown.ability))
        {
            *ability = content.abilities.current_id(ability);
        }
        self.buffs.iter_mut().for_each(|held| held.bind(content));
    }

    /// Whether it has a base value for one of the engine's stats, rather than only buffs on it.
    pub fn defines(&self, code: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute.code == code && attribute.has_base)
    }

    #[inline]
    pub fn attribute(&self, code: &str) -> Option<f64> {
        let find = |code: &str| self.attributes.iter().find(|attribute| attribute.code == code);
        find(code).or_else(|| find(engine_stat(code)?)).map(|attribute| attribute.value)
    }

    /// An attribute with buffs applied. One that is unset is 0.
    #[inline]
    pub fn stat(&self, code: &str) -> f64 {
        self.attribute(code).unwrap_or(0.0)
    }

    /// An attribute with buffs applied, which takes `base` as its base if it has none of its own.
    pub fn stat_or(&self, code: &str, base: f64) -> f64 {
        self.attributes
            .iter()
            .find(|attribute| attribute.code == code)
            .map_or(base, |attribute| attribute.value_or(base))
    }

    pub fn stats(&self) -> impl Iterator<Item = (&Id, f64, f64)> {
        self.attributes.iter().map(|attribute| (&attribute.code, attribute.base, attribute.value))
    }

    pub fn pool_size(&self, pool: Pool) -> f64 {
        self.stat(pool.name()).max(0.0)
    }

    pub fn pool(&self, pool: Pool) -> f64 {
        let size = self.pool_size(pool);
        self.pools[pool as usize].map_or(size, |left| left.clamp(0.0, size))
    }

    /// Adds to a pool, or takes from it, within its bounds. Gives the change that was made.
    pub fn change_pool(&mut self, pool: Pool, by: f64) -> f64 {
        let (before, size) = (self.pool(pool), self.pool_size(pool));
        let after = (before + by).clamp(0.0, size);
        self.pools[pool as usize] = (after < size).then_some(after);
        after - before
    }

    /// Its skill ids in order, repeats and undefined ones included.
    pub fn skills<'a>(&'a self, content: &'a Registry) -> impl Iterator<Item = &'a Id> {
        let defined = self.definition(content).into_iter().flat_map(|character| &character.skills);
        let current = defined.map(|skill| content.skills.get(skill).map_or(&skill.0, |found| found.head.id()));
        current.filter(|skill| !self.lost_skills.contains(skill)).chain(&self.gained_skills).chain(&self.carried_skills)
    }

    /// How many copies of a skill it has of its own. Those that it carries for a battle are numbered after them.
    pub fn own_copies(&self, content: &Registry, skill: &Id) -> u32 {
        let carried = self.carried_skills.iter().filter(|id| *id == skill).count();
        (self.skills(content).filter(|id| *id == skill).count() - carried) as u32
    }

    /// Its abilities' ids, each once, with what gives it. `usable` says which of its skills count.
    pub fn abilities<'a>(
        &'a self,
        content: &'a Registry,
        rules: &'a Ruleset,
        usable: impl Fn(&Id) -> bool,
    ) -> Vec<(&'a Id, &'static str)> {
        let mut all: Vec<(&Id, &str)> = self.gained_abilities.iter().map(|id| (id, "character")).collect();
        if let Some(character) = self.definition(content) {
            all.extend(character.abilities.iter().map(|id| (&id.0, "character")));
            let class =
                character.class.iter().filter_map(|id| content.classes.get(id)).flat_map(|class| &class.abilities);
            all.extend(
                class
                    .filter(|given| f64::from(given.from) <= self.stat("Level").max(1.0))
                    .map(|given| (&given.ability.0, "class")),
            );
            let race = character.race.iter().filter_map(|id| content.races.get(id)).flat_map(|race| &race.abilities);
            all.extend(race.map(|id| (&id.0, "race")));
            for held in &character.perks {
                let perk = content.perks.get(&held.perk).into_iter().flat_map(|perk| &perk.abilities);
                all.extend(perk.filter(|given| given.from <= held.rank).map(|given| (&given.ability.0, "perk")));
            }
            let items =
                character.equipment.iter().filter_map(|id| content.items.get(id)).flat_map(|item| &item.abilities);
            all.extend(items.map(|id| (&id.0, "item")));
        }
        let skills = self.skills(content).filter(|id| usable(id)).filter_map(|id| content.skills.get(id));
        all.extend(skills.filter_map(|skill| skill.grants_action.as_deref()).map(|id| (id, "skill")));
        all.extend(rules.abilities.iter().map(|id| (&id.0, "everyone")));
        let mut seen = rustc_hash::FxHashSet::default();
        let defined = all.into_iter().filter_map(|(id, giver)| Some((content.abilities.get(id)?.head.id(), giver)));
        defined.filter(|(id, _)| seen.insert(*id)).collect()
    }

    /// Active stacks of a buff, from all sources.
    pub fn stacks(&self, buff: &str) -> u32 {
        self.buffs.iter().filter(|held| held.buff == buff).map(Held::active_stacks).sum()
    }

    /// The name of an active buff that prevents something.
    pub fn prevented_by<'a>(&self, content: &'a Registry, what: Prevented) -> Option<&'a Id> {
        let mut active = self.buffs.iter().filter_map(|held| held.in_force(content, &self.entity_type));
        active.find(|buff| buff.prevents.contains(&what)).map(|buff| &buff.head.name)
    }

    pub fn held(&self, uid: u64) -> Option<&Held> {
        self.buffs.iter().find(|held| held.uid == uid)
    }

    pub fn held_mut(&mut self, uid: u64) -> Option<&mut Held> {
        self.buffs.iter_mut().find(|held| held.uid == uid)
    }
}
