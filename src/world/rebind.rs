//! Works out again what a save leaves out, and follows the definitions when they have changed.

use std::sync::Arc;

use super::{BuffInstance, Collection, Cx, Entity, World};
use crate::id::EntityId;

/// Whether the definitions are those that a world last ran with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Definitions {
    Same,
    Changed,
}

impl World {
    /// With the same definitions nothing happens in the game, so a save or a reload changes no result.
    pub fn rebind(&mut self, cx: &mut Cx<'_>, definitions: Definitions) {
        self.collection = Arc::new(Collection::of(cx.content, self.collection.ids()));
        self.stores.follow_renames(cx.content);
        self.bind_entities(cx, definitions);
    }

    /// The part of [`World::rebind`] that entities need when they have come from another world.
    pub fn bind_entities(&mut self, cx: &mut Cx<'_>, definitions: Definitions) {
        let content = cx.content;
        let everyone = EntityId::up_to(self.entities.len());
        // A maximum may be low until every buff is back in place, and must not cut a pool meanwhile.
        let vitals: Vec<_> = self.entities.iter().map(|entity| entity.vitals).collect();
        let amounts = |entity: &mut Entity| Some(std::mem::take(&mut entity.holdings.as_mut()?.amounts));
        let amounts: Vec<_> = everyone.clone().map(|id| amounts(self.entity_mut(id))).collect();
        self.clear_indexes();
        for id in everyone.clone() {
            self.entity_mut(id).bind(content);
            self.index(id);
            self.suspend_orphaned_passives(content, id);
        }
        for id in everyone.clone() {
            self.break_cycles(cx, id);
        }
        for id in everyone.clone() {
            self.touch(content, id);
        }
        if definitions == Definitions::Changed {
            for id in everyone.clone() {
                self.follow_new_reach(cx, id);
            }
            for id in everyone.clone() {
                self.sync_passives(cx, id);
            }
        }
        for ((id, vitals), amounts) in everyone.zip(vitals).zip(amounts) {
            let entity = self.entity_mut(id);
            entity.vitals = vitals;
            entity.cap_pools();
            if let Some(amounts) = amounts {
                entity.holdings_mut().amounts = amounts;
                entity.bind_holdings(content);
                entity.cap_amounts(content);
            }
        }
    }

    /// Whether a world that was read from a save holds together: above all, that every reference points at something.
    pub fn is_sound(&self) -> bool {
        let exists = |id: &EntityId| id.index() < self.entities.len();
        let buff_is_sound = |instance: &BuffInstance| {
            instance.number.0 <= self.counter && instance.caster.iter().chain(&instance.source_entity()).all(exists)
        };
        let entity_is_sound = |entity: &Entity| {
            entity.links.iter().chain(&entity.linked_from).all(exists)
                && entity.buffs.iter().all(buff_is_sound)
                && entity.buffs.is_sorted_by(|a, b| a.number < b.number)
        };
        self.counter < 1 << 62
            && self.clock.now >= 0
            && self.clock.turn_length >= 0
            && self.clock.acting.iter().all(exists)
            && self.signals.iter().all(|signal| exists(&signal.entity))
            && self.entities.iter().all(entity_is_sound)
    }
}
