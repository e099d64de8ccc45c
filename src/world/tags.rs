//! An entity's tags: those of all that it is, wears and carries.

use super::{BuffNumber, Cx, Ending, Entity, World};
use crate::Id;
use crate::content::{Buff, Card, Item, Registry};
use crate::id::EntityId;

impl Entity {
    pub fn has_tag(&self, content: &Registry, tag: &str) -> bool {
        self.any_card(content, |card| card.has_tag(tag))
    }

    /// Whether `is_it` holds for one of its buffs in force, skills or items, or for its character, class, race or perks.
    fn any_card(&self, content: &Registry, is_it: impl Fn(&Card) -> bool) -> bool {
        self.buffs_in_force(content).any(|(_, buff)| is_it(&buff.meta.card))
            || self.background(content).parts(content).any(|(_, meta, _)| is_it(&meta.card))
            || self.skills(content).filter_map(|id| content.skills.get(id)).any(|skill| is_it(&skill.meta.card))
            || self.equipment(content).iter().filter_map(|id| content.items.get(id)).any(|item| is_it(&item.meta.card))
    }

    /// The first of `required` that it lacks.
    pub fn missing_tag<'a>(&self, content: &Registry, required: &'a [Id]) -> Option<&'a Id> {
        required.iter().find(|tag| !self.has_tag(content, tag))
    }

    /// The first of `blocking` that it has.
    pub fn blocking_tag<'a>(&self, content: &Registry, blocking: &'a [Id]) -> Option<&'a Id> {
        blocking.iter().find(|tag| self.has_tag(content, tag))
    }

    #[inline]
    pub fn fits_tags(&self, content: &Registry, required: &[Id], blocking: &[Id]) -> bool {
        self.missing_tag(content, required).is_none() && self.blocking_tag(content, blocking).is_none()
    }

    /// Whether tags keep a buff off it.
    #[inline]
    pub(super) fn is_barred_from(&self, content: &Registry, buff: &Item<Buff>) -> bool {
        let card = &buff.meta.card;
        let is_immune = || {
            self.definition(content).is_some_and(|character| card.has_any_tag(&character.immune_to))
                || self.buffs_in_force(content).any(|(_, held)| card.has_any_tag(&held.immune_to))
        };
        !self.fits_tags(content, &buff.requires_tags, &buff.blocked_by_tags) || !card.tags.is_empty() && is_immune()
    }
}

impl World {
    /// Removes the removable buffs that have one of these tags, but for `spared`. Gives how many.
    pub fn remove_tagged(&mut self, cx: &mut Cx<'_>, id: EntityId, tags: &[Id], spared: Option<BuffNumber>) -> usize {
        let content = cx.content;
        let tagged = self.entity(id).buffs_where(|instance| {
            instance.is_removable()
                && Some(instance.number) != spared
                && instance.definition(content).is_some_and(|buff| buff.meta.card.has_any_tag(tags))
        });
        for &number in &tagged {
            self.drop_buff(cx, id, number, Ending::Removed);
        }
        tagged.len()
    }
}
