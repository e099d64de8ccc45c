//! The skills and abilities that an entity has, and what gives it each.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Entity, World};
use crate::Id;
use crate::content::{AbilityId, Giver, Grant, Item, Registry, Requirement, Ruleset, SkillId};
use crate::id::EntityId;
use crate::stat::StatId;

/// Every way in which an entity comes by an ability, apart from the ruleset.
#[derive(Clone, Default)]
pub(super) struct Grants {
    list: Option<Arc<[Grant]>>,
    /// Whether an ability stands in the list twice.
    has_repeats: bool,
    /// Whether one in the list takes a hit for an ally.
    intercepts: bool,
    /// Those that it has lost, which not even the ruleset gives it.
    lost: Option<Arc<[AbilityId]>>,
}

impl Entity {
    /// Its skill ids in order, repeats and undefined ones included.
    pub fn skills<'a>(&'a self, content: &'a Registry) -> impl Iterator<Item = &'a Id> {
        let defined = self.definition(content).map_or(&[][..], |character| &character.resolved.skills);
        let kept = defined.iter().filter(|skill| !self.lost_skills.contains(skill));
        kept.chain(&self.gained_skills).chain(&self.carried_skills)
    }

    /// Whether it holds a skill, by its id or one that it once had.
    pub fn has_skill(&self, content: &Registry, id: &str) -> bool {
        let id = content.skills.current_id(id);
        self.skills(content).any(|held| *held == id)
    }

    /// How many copies of a skill it has of its own. Those that it carries for a battle are numbered after them.
    pub fn own_copies(&self, content: &Registry, skill: &Id) -> u32 {
        let carried = self.carried_skills.iter().filter(|id| *id == skill).count();
        (self.skills(content).filter(|id| *id == skill).count() - carried) as u32
    }

    /// Its abilities, each once, with what gives it. `is_suppressed` says which of its skills give nothing now.
    pub fn abilities(&self, rules: &Item<Ruleset>, is_suppressed: impl Fn(SkillId) -> bool) -> Vec<(AbilityId, Giver)> {
        let grants = self.grants.list.as_deref().unwrap_or_default();
        let giver = |ability| {
            let is_it = |grant: &&Grant| grant.ability == ability && self.meets(grant.needs, &mut None, &is_suppressed);
            grants.iter().find(is_it).map_or(Giver::Everyone, |grant| grant.giver)
        };
        self.ability_keys(rules, &is_suppressed).into_iter().map(|ability| (ability, giver(ability))).collect()
    }

    /// `level` keeps its level, once that has been read.
    #[inline(always)]
    fn meets(&self, needs: Requirement, level: &mut Option<f64>, is_suppressed: impl Fn(SkillId) -> bool) -> bool {
        match needs {
            Requirement::Nothing => true,
            Requirement::Level(from) => {
                f64::from(from) <= *level.get_or_insert_with(|| self.stat(StatId::LEVEL).max(1.0))
            }
            Requirement::Skill(skill) => !is_suppressed(skill),
        }
    }

    /// [`Entity::abilities`] without their givers.
    #[inline]
    pub fn ability_keys(
        &self,
        rules: &Item<Ruleset>,
        is_suppressed: impl Fn(SkillId) -> bool,
    ) -> SmallVec<[AbilityId; 16]> {
        let mut abilities = SmallVec::<[AbilityId; 16]>::new();
        let mut level = None;
        for grant in self.grants.list.as_deref().unwrap_or_default() {
            if self.meets(grant.needs, &mut level, &is_suppressed)
                && !(self.grants.has_repeats && abilities.contains(&grant.ability))
            {
                abilities.push(grant.ability);
            }
        }
        for &ability in &rules.resolved.abilities {
            if !abilities.contains(&ability) {
                abilities.push(ability);
            }
        }
        if let Some(lost) = &self.grants.lost {
            abilities.retain(|ability| !lost.contains(ability));
        }
        abilities
    }

    /// False if nothing but the ruleset could give it an ability that takes a hit for an ally.
    #[inline]
    pub fn may_intercept(&self) -> bool {
        self.grants.intercepts
    }

    pub(super) fn bind_loadout(&mut self, content: &Registry) {
        for skill in [&mut self.gained_skills, &mut self.lost_skills, &mut self.carried_skills].into_iter().flatten() {
            *skill = content.skills.current_id(skill);
        }
        for ability in &mut self.gained_abilities {
            *ability = content.abilities.current_id(ability);
        }
        self.list_grants(content);
    }

    pub(super) fn list_grants(&mut self, content: &Registry) {
        let mut list = Vec::new();
        for ability in self.gained_abilities.iter().filter_map(|id| content.abilities.find(id)) {
            list.push(Grant { ability, giver: Giver::Character, needs: Requirement::Nothing });
        }
        if self.has_own_background() {
            list.extend(self.background(content).grants(content));
        } else if let Some(character) = self.definition(content) {
            list.extend_from_slice(&character.resolved.grants);
        }
        for item in self.equipment(content).into_iter().filter_map(|id| content.items.get(id)) {
            let grant = |&ability| Grant { ability, giver: Giver::Item, needs: Requirement::Nothing };
            list.extend(item.resolved.abilities.iter().map(grant));
        }
        for skill in self.skills(content).filter_map(|id| content.skills.get(id)) {
            if let Some(ability) = skill.resolved.ability {
                list.push(Grant { ability, giver: Giver::Skill, needs: Requirement::Skill(skill.key) });
            }
        }
        let distinct: FxHashSet<AbilityId> = list.iter().map(|grant| grant.ability).collect();
        let lost = &self.holdings().lost_abilities;
        let lost = (!lost.is_empty()).then(|| lost.iter().filter_map(|id| content.abilities.find(id)).collect());
        self.grants = Grants {
            has_repeats: distinct.len() < list.len(),
            intercepts: list.iter().any(|grant| content.abilities[grant.ability].takes_hit_instead),
            list: (!list.is_empty()).then(|| list.into()),
            lost,
        };
    }
}

/// Changing them. After a change of skills or items, [`World::sync_passives`] brings their buffs.
impl World {
    /// For an entity that lacks the skill.
    pub fn give_skill(&mut self, content: &Registry, id: EntityId, skill: &Id) {
        self.edit_loadout(content, id, |entity| match entity.lost_skills.iter().position(|lost| lost == skill) {
            Some(position) => {
                entity.lost_skills.remove(position);
            }
            None => entity.gained_skills.push(skill.clone()),
        });
    }

    /// Takes every copy that it has of its own. False if it has none.
    pub fn take_skill(&mut self, content: &Registry, id: EntityId, skill: &Id) -> bool {
        if self.entity(id).own_copies(content, skill) == 0 {
            return false;
        }
        self.edit_loadout(content, id, |entity| {
            entity.gained_skills.retain(|held| held != skill);
            if entity.own_copies(content, skill) > 0 {
                entity.lost_skills.push(skill.clone());
            }
        });
        true
    }

    /// Gives a skill that does not outlast the battle.
    pub fn lend_skill(&mut self, content: &Registry, id: EntityId, skill: &Id) {
        self.edit_loadout(content, id, |entity| entity.carried_skills.push(skill.clone()));
    }

    /// Takes every copy, those that it carries for a battle too.
    pub fn strip_skill(&mut self, content: &Registry, id: EntityId, skill: &Id) {
        self.take_skill(content, id, skill);
        if self.entity(id).carried_skills.contains(skill) {
            self.edit_loadout(content, id, |entity| entity.carried_skills.retain(|held| held != skill));
        }
    }

    pub fn equip(&mut self, content: &Registry, id: EntityId, item: &Id) {
        self.edit_loadout(content, id, |entity| {
            let holdings = entity.holdings_mut();
            match holdings.lost_items.iter().position(|lost| lost == item) {
                Some(position) => drop(holdings.lost_items.remove(position)),
                None => holdings.gained_items.push(item.clone()),
            }
        });
    }

    /// Takes off one copy. False if it wears none.
    pub fn unequip(&mut self, content: &Registry, id: EntityId, item: &Id) -> bool {
        if !self.entity(id).equipment(content).contains(&item) {
            return false;
        }
        self.edit_loadout(content, id, |entity| {
            let holdings = entity.holdings_mut();
            match holdings.gained_items.iter().rposition(|gained| gained == item) {
                Some(position) => drop(holdings.gained_items.remove(position)),
                None => holdings.lost_items.push(item.clone()),
            }
        });
        true
    }

    /// Has it lack an ability, whatever would give it.
    pub fn forbid_ability(&mut self, content: &Registry, id: EntityId, ability: &Id) {
        if !self.entity(id).holdings().lost_abilities.contains(ability) {
            self.edit_loadout(content, id, |entity| entity.holdings_mut().lost_abilities.push(ability.clone()));
        }
    }

    /// False if it had been given the ability already.
    pub fn give_ability(&mut self, content: &Registry, id: EntityId, ability: &Id) -> bool {
        if self.entity(id).holdings().lost_abilities.contains(ability) {
            self.edit_loadout(content, id, |entity| {
                entity.holdings_mut().lost_abilities.retain(|lost| lost != ability)
            });
        }
        let is_new = !self.entity(id).gained_abilities.contains(ability);
        if is_new {
            self.edit_loadout(content, id, |entity| entity.gained_abilities.push(ability.clone()));
        }
        is_new
    }

    /// Takes back what [`World::give_ability`] gave.
    pub fn take_ability(&mut self, content: &Registry, id: EntityId, ability: &Id) {
        self.edit_loadout(content, id, |entity| entity.gained_abilities.retain(|held| held != ability));
    }

    fn edit_loadout(&mut self, content: &Registry, id: EntityId, edit: impl FnOnce(&mut Entity)) {
        let entity = self.entity_mut(id);
        edit(entity);
        entity.list_grants(content);
    }
}
