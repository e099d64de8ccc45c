//! Forgetting entities, so that a world costs what those who are left do. These move up, and keep their order.

use super::World;
use crate::id::EntityId;

/// By its old id, each entity's new one. Those that are forgotten have none.
pub(crate) struct Renumbering(Vec<Option<EntityId>>);

impl Renumbering {
    /// `is_forgotten` has an item for each entity.
    pub fn without(is_forgotten: &[bool]) -> Renumbering {
        let mut free = EntityId::up_to(is_forgotten.len());
        Renumbering(is_forgotten.iter().map(|is_gone| if *is_gone { None } else { free.next() }).collect())
    }

    pub fn of(&self, entity: EntityId) -> Option<EntityId> {
        self.0.get(entity.index()).copied().flatten()
    }

    /// Updates a reference. False if its entity is forgotten.
    pub fn update(&self, entity: &mut EntityId) -> bool {
        let Some(new) = self.of(*entity) else { return false };
        *entity = new;
        true
    }

    /// Takes the forgotten out of a list that has an item for each entity.
    pub fn sift<T>(&self, items: &mut Vec<T>) {
        let mut new_ids = self.0.iter();
        items.retain(|_| new_ids.next().is_some_and(Option::is_some));
    }
}

impl World {
    /// No savepoint may be open, as this cannot be taken back.
    pub fn renumber(&mut self, new: &Renumbering) {
        new.sift(&mut self.entities);
        for entity in &mut self.entities {
            entity.map_entities(|other| new.of(other));
        }
        self.stores.renumber(new);
        self.signals.retain_mut(|signal| new.update(&mut signal.entity));
        self.clock.acting = self.clock.acting.and_then(|acting| new.of(acting));
        self.clear_indexes();
        for id in EntityId::up_to(self.entities.len()) {
            self.index(id);
        }
    }
}
