//! Keeps on an entity the modifiers and buffs that its skills, class, race, perks and items give it.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Application, BuffInstance, Cx, Ending, Entity, World};
use crate::Id;
use crate::content::{AppliesIn, Item, Kind, Passive, Registry, Skill, SkillId};
use crate::id::EntityId;

impl World {
    /// Adds the passives that are missing and drops those that nothing gives any more.
    pub fn sync_passives(&mut self, cx: &mut Cx<'_>, id: EntityId) {
        let content = cx.content;
        let entity = self.entity(id);
        let wanted = wanted_passives(entity, content);
        let mut is_held = vec![false; wanted.len()];
        let mut stale = Vec::new();
        for instance in entity.buffs.iter().filter(|instance| instance.passive) {
            let Some(passive) = instance.as_passive() else { continue };
            match wanted.get_index_of(&passive) {
                Some(position) => is_held[position] = true,
                None => stale.push(instance.number),
            }
        }
        for number in stale {
            self.drop_buff(cx, id, number, Ending::Removed);
        }
        for (Passive { grantor, buff }, _) in wanted.into_iter().zip(is_held).filter(|(_, is_held)| !is_held) {
            let application = Application { grantor: Some(grantor), passive: true, ..Application::of(buff) };
            if let Err(error) = self.add_buff(cx, id, &application) {
                cx.log.report(error);
            }
        }
    }

    /// What a missing mod gave stays, dormant, so that its stacks and state return with the mod.
    pub(super) fn suspend_orphaned_passives(&mut self, content: &Registry, id: EntityId) {
        let entity = self.entity(id);
        let is_orphaned = |instance: &BuffInstance| {
            let grantor = instance.first_grantor().and_then(|grantor| grantor.split_once(':'));
            let definition = grantor.and_then(|(kind, id)| content.table(Kind::named(kind)?).entry(id));
            entity.is_dormant() || definition.is_none()
        };
        let is_wanted = |passive: Passive| wanted_passives(entity, content).contains(&passive);
        let is_suspended =
            |instance: &BuffInstance| is_orphaned(instance) && !instance.as_passive().is_some_and(is_wanted);
        for number in entity.buffs_where(|instance| instance.passive && is_suspended(instance)) {
            self.edit_buff(id, number, |instance| instance.key = None);
        }
    }

    /// Switches off the passives that a skill gives its holder, and their copies.
    pub fn mute_skill(&mut self, content: &Registry, id: EntityId, skill: &Item<Skill>) {
        if skill.resolved.passives.is_empty() || self.entity(id).buffs.is_empty() {
            return;
        }
        let grantor = Passive::grantor(Kind::Skill, skill.meta.id(), 0);
        for given in
            self.entity(id).buffs_where(|instance| instance.passive && instance.first_grantor() == Some(&grantor))
        {
            for (holder, number) in self.copies_then_source(id, given) {
                self.edit_buff(holder, number, |instance| instance.muted = true);
                self.touch(content, holder);
            }
        }
    }
}

impl BuffInstance {
    /// `None` while it is dormant.
    fn as_passive(&self) -> Option<Passive> {
        Some(Passive { grantor: self.grantor.clone()?, buff: self.key? })
    }

    /// Its grantor, less the number of a second or later copy.
    fn first_grantor(&self) -> Option<&str> {
        self.grantor.as_ref()?.split('*').next()
    }
}

fn wanted_passives(entity: &Entity, content: &Registry) -> IndexSet<Passive, FxBuildHasher> {
    let mut wanted = IndexSet::default();
    if entity.has_own_background() {
        wanted.extend(entity.background(content).passives(content));
    } else if let Some(character) = entity.definition(content) {
        wanted.extend(character.resolved.passives.iter().cloned());
    }
    let mut worn = FxHashMap::<&Id, usize>::default();
    for item in entity.equipment(content).into_iter().filter_map(|id| content.items.get(id)) {
        let copy = worn.entry(item.meta.id()).or_default();
        let grantor = Passive::grantor(Kind::Item, item.meta.id(), *copy);
        *copy += 1;
        wanted.extend(item.resolved.passives.iter().map(|&buff| Passive { grantor: grantor.clone(), buff }));
    }
    let is_in_battle = entity.place.is_some();
    let mut copies = FxHashMap::<SkillId, usize>::default();
    for skill in entity.skills(content).filter_map(|id| content.skills.get(id)) {
        if skill.resolved.passives.is_empty() || is_in_battle && skill.applies_in == AppliesIn::Expedition {
            continue;
        }
        let copy = copies.entry(skill.key).or_default();
        let grantor = Passive::grantor(Kind::Skill, skill.meta.id(), *copy);
        wanted.extend(skill.resolved.passives.iter().map(|&buff| Passive { grantor: grantor.clone(), buff }));
        *copy += usize::from(skill.stackable);
    }
    wanted
}
