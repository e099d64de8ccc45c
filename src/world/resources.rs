//! How much an entity has of each resource.

use super::{Entity, World};
use crate::content::{Item, Registry, Resource};
use crate::id::EntityId;

impl Entity {
    /// The most that it can have.
    #[inline]
    pub fn capacity(&self, resource: &Item<Resource>) -> f64 {
        match resource.resolved.pool {
            Some(pool) => self.pool_size(pool),
            None => self.stat(resource.resolved.stat.id).max(0.0),
        }
    }

    /// What it has left.
    #[inline]
    pub fn amount(&self, resource: &Item<Resource>) -> f64 {
        match resource.resolved.pool {
            Some(pool) => self.pool(pool),
            None => {
                let kept = self.holdings().amounts.get(resource.meta.id());
                kept.map_or_else(|| self.starting_amount(resource), |left| left.clamp(0.0, self.capacity(resource)))
            }
        }
    }

    pub fn starting_amount(&self, resource: &Item<Resource>) -> f64 {
        let capacity = self.capacity(resource);
        resource.start.map_or(capacity, |start| start.0.min(capacity))
    }

    /// Cuts what it has of its game's own resources down to their maxima, for good.
    pub(super) fn cap_amounts(&mut self, content: &Registry) {
        let Some(mut holdings) = self.holdings.take() else { return };
        if !self.is_dormant() && !self.buffs.iter().any(super::BuffInstance::is_dormant) {
            for (resource, left) in holdings.amounts.entries_mut() {
                *left = content.resources.get(resource).map_or(*left, |resource| left.min(self.capacity(resource)));
            }
        }
        self.holdings = Some(holdings);
    }
}

impl World {
    /// Adds to a resource, or takes from it, within its bounds. Gives the change that was made.
    #[inline]
    pub fn change_amount(&mut self, id: EntityId, resource: &Item<Resource>, by: f64) -> f64 {
        if let Some(pool) = resource.resolved.pool {
            return self.change_pool(id, pool, by);
        }
        let before = self.entity(id).amount(resource);
        let after = (before + by).clamp(0.0, self.entity(id).capacity(resource));
        if after != before {
            self.entity_mut(id).holdings_mut().amounts.set(resource.meta.id(), after);
        }
        after - before
    }
}
