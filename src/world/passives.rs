//! Keeps on an entity the modifiers and buffs that its skills, class, race, perks and items give it.

use super::{Application, Cx, Entity, World};
use crate::Id;
use crate::content::{AppliesIn, Buff, Head, Kind, Ref, Registry, part_id};

impl World {
    /// Adds the passives that are missing and drops those that nothing gives any more.
    pub fn sync_passives(&mut self, cx: &mut Cx<'_>, index: u32) {
        let (content, entity) = (cx.content, self.entity(index));
        let (wanted, defined) = passives(entity, content);
        let is_wanted = |held: &super::Held| {
            wanted
                .iter()
                .any(|(grantor, buff)| held.grantor.as_ref() == Some(grantor) && held.definition == Some(*buff))
        };
        let held: Vec<_> = entity.buffs.iter().filter(|held| held.passive).collect();
        // What a missing mod gave stays, switched off, so that its stacks and state return with the mod.
        let is_dormant = |held: &super::Held| {
            held.definition.is_none() || held.grantor.as_ref().is_some_and(|grantor| !defined(grantor))
        };
        let stale: Vec<(u64, bool)> =
            held.iter().filter(|held| !is_wanted(held)).map(|held| (held.uid, is_dormant(held))).collect();
        let has = |(grantor, buff): &(Id, u32)| {
            held.iter().any(|held| held.grantor.as_ref() == Some(grantor) && held.definition == Some(*buff))
        };
        let missing: Vec<(Id, u32)> = wanted.iter().filter(|wanted| !has(wanted)).cloned().collect();
        for (uid, dormant) in stale {
            if dormant {
                self.entity_mut(index).held_mut(uid).into_iter().for_each(|held| held.definition = None);
                self.touch(content, index);
            } else {
                self.drop_held(cx, index, uid, false);
            }
        }
        for (grantor, buff) in missing {
            let application = Application { buff, grantor: Some(grantor), passive: true, ..Application::default() };
            self.add_buff(cx, index, application).unwrap_or_else(|error| cx.log.report(error));
        }
    }

    /// Switches the passives that a skill gives its holder, and their copies, off or on again.
    pub fn mute_skill(&mut self, content: &Registry, index: u32, skill: &str, muted: bool) {
        if self.entity(index).buffs.is_empty() {
            return;
        }
        let grantor = part_id(Kind::Skill, skill, None);
        let given = self.entity(index).buffs.iter().filter(|held| {
            held.passive && held.grantor.as_ref().is_some_and(|id| id.split('*').next() == Some(&grantor))
        });
        for uid in given.map(|held| held.uid).collect::<Vec<_>>() {
            for (holder, uid) in self.copies(index, uid).into_iter().chain([(index, uid)]) {
                self.entity_mut(holder).held_mut(uid).into_iter().for_each(|held| held.muted = muted);
                self.touch(content, holder);
            }
        }
    }
}

/// Each passive that an entity should have, with its grantor; and a test of whether a grantor is still defined.
fn passives<'a>(entity: &Entity, content: &'a Registry) -> (Vec<(Id, u32)>, impl Fn(&Id) -> bool + use<'a>) {
    let mut wanted: Vec<(Id, u32)> = Vec::new();
    let mut give = |kind: Kind, head: &Head, buffs: &[Ref<Buff>], has_modifiers: bool, copy: usize| {
        if buffs.is_empty() && !has_modifiers {
            return;
        }
        let own = part_id(kind, head.id(), None);
        let grantor: Id = if copy == 0 { own.clone() } else { format!("{own}*{}", copy + 1).into() };
        for buff in
            [&own].into_iter().chain(buffs.iter().map(|buff| &buff.0)).filter_map(|id| content.buffs.position(id))
        {
            wanted.extend(Some((grantor.clone(), buff)).filter(|passive| !wanted.contains(passive)));
        }
    };
    if let Some(character) = entity.definition(content) {
        give(Kind::Character, &character.head, &character.buffs, false, 0);
        macro_rules! from {
            ($kind:ident, $table:ident, $ids:expr) => {
                let givers: Vec<_> = $ids.filter_map(|id| content.$table.get(id)).collect();
                for (position, giver) in givers.iter().enumerate() {
                    let copy = givers[..position].iter().filter(|earlier| earlier.head.id() == giver.head.id()).count();
                    give(Kind::$kind, &giver.head, &giver.buffs, !giver.modifiers.is_empty(), copy);
                }
            };
        }
        from!(Class, classes, character.class.iter());
        from!(Race, races, character.race.iter());
        from!(Perk, perks, character.perks.iter().map(|held| &held.perk));
        from!(Item, items, character.equipment.iter());
    }
    let in_battle = entity.place.is_some();
    let skills: Vec<_> = entity.skills(content).filter_map(|id| content.skills.get(id)).collect();
    for (position, skill) in
        skills.iter().enumerate().filter(|(_, skill)| !(in_battle && skill.applies_in == AppliesIn::Expedition))
    {
        let copy =
            skills[..position].iter().filter(|earlier| skill.stackable && earlier.head.id() == skill.head.id()).count();
        give(Kind::Skill, &skill.head, &skill.buffs, !skill.modifiers.is_empty(), copy);
    }
    let character_is_missing = entity.character.is_some() && entity.definition(content).is_none();
    let defined = move |grantor: &Id| {
        let (kind, id) = grantor.split('*').next().and_then(|grantor| grantor.split_once(':')).unwrap_or_default();
        !character_is_missing && Kind::named(kind).is_some_and(|kind| content.table(kind).entry(id).is_some())
    };
    (wanted, defined)
}
