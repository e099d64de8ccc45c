//! What a use costs, and the paying of it.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::options::use_record;
use super::{CostView, using};
use crate::battle::{Stage, hooks};
use crate::content::{Ability, Cost, Hook, Item, Pool, Registry, ResourceId};
use crate::id::EntityId;
use crate::world::{UseTerms, micros};

/// How a use that a script offers or orders differs from one that a unit chooses in its turn.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Manner {
    /// In place of its user's own rank in it.
    pub rank: Option<u32>,
    /// It costs nothing, and takes no heed of its cooldown, its uses or a charge.
    pub is_free: bool,
    /// A script has a say in it, so it may be a reaction.
    pub is_scripted: bool,
}

#[derive(Clone)]
pub(super) struct Costs {
    amounts: SmallVec<[(ResourceId, f64); 2]>,
    pub rank: u32,
    pub is_free: bool,
}

impl Costs {
    #[inline]
    pub fn of(stage: &mut Stage<'_>, unit: EntityId, ability: &Item<Ability>, manner: Manner) -> Costs {
        let content = stage.cx.content;
        let rank = manner.rank.unwrap_or_else(|| stage.world.entity(unit).rank(content, ability.meta.id()));
        let mut costs = Costs { amounts: SmallVec::new(), rank, is_free: manner.is_free };
        if manner.is_free {
            return costs;
        }
        for (resource, cost) in &ability.resolved.costs {
            let amount = match cost {
                Cost::Fixed(amount) => *amount,
                Cost::All => stage.world.entity(unit).amount(&content.resources[*resource]),
                Cost::Computed(formula) => {
                    using::with_terms(stage, UseTerms { rank, ..UseTerms::default() }, |stage| {
                        stage.world.number(&mut stage.cx, &formula.0, unit, None).max(0.0)
                    })
                }
            };
            costs.amounts.push((*resource, amount));
        }
        if hooks::may_have(stage.scene(), unit, Hook::ModifyCost) {
            costs.modify(stage, unit, ability);
        }
        costs
    }

    /// Hooks are asked about each cost that is listed, and about the mana and energy of a unit that has any.
    fn modify(&mut self, stage: &mut Stage<'_>, unit: EntityId, ability: &Item<Ability>) {
        let content = stage.cx.content;
        for pool in [Pool::Mana, Pool::Energy] {
            let resource = content.pool(pool).key;
            let is_listed = self.amounts.iter().any(|(listed, _)| *listed == resource);
            if !is_listed && stage.world.entity(unit).pool_size(pool) > 0.0 {
                self.amounts.push((resource, 0.0));
            }
        }
        for (resource, amount) in &mut self.amounts {
            let about = |_| use_record(ability, Some(&content.resources[*resource].resolved.stat.code));
            *amount = hooks::modified(stage, unit, Hook::ModifyCost, *amount, &about).max(0.0);
        }
    }

    pub fn of_pool(&self, content: &Registry, pool: Pool) -> f64 {
        self.due().find(|(resource, _)| *resource == content.pool(pool).key).map_or(0.0, |(_, cost)| cost)
    }

    pub fn sum(&self) -> f64 {
        self.due().fold(0.0, |sum, (_, cost)| sum + cost)
    }

    /// Those that are not 0.
    #[inline]
    pub fn due(&self) -> impl Iterator<Item = (ResourceId, f64)> {
        self.amounts.iter().copied().filter(|(_, cost)| *cost > 0.0)
    }

    pub fn views(&self, content: &Registry) -> Vec<CostView> {
        let view = |(resource, amount)| {
            let meta = &content.resources[resource].meta;
            CostView { resource: meta.id().clone(), name: meta.name.clone(), amount }
        };
        self.due().map(view).collect()
    }

    /// Those of a use that has been paid for.
    pub fn paid(content: &Registry, terms: &UseTerms) -> Costs {
        let amounts = terms.paid.iter().filter_map(|(id, amount)| Some((content.resources.find(id)?, *amount)));
        Costs { amounts: amounts.collect(), rank: terms.rank, is_free: false }
    }

    /// What the ability's formulas and scripts may know of them.
    pub fn terms(&self, content: &Registry) -> UseTerms {
        let paid = self.due().map(|(resource, cost)| (content.resources[resource].meta.id().clone(), cost));
        UseTerms { rank: self.rank, paid: paid.collect() }
    }

    /// Takes the costs and a use, and starts the cooldown.
    pub fn pay(&self, stage: &mut Stage<'_>, user: EntityId, ability: &Item<Ability>) {
        if self.is_free {
            return;
        }
        for (resource, cost) in self.due() {
            stage.world.change_amount(user, &stage.cx.content.resources[resource], -cost);
        }
        if ability.uses.is_some() {
            stage.world.change_uses(user, ability, -1);
        }
        let clock = *stage.world.clock();
        let time = micros(ability.cooldown_ms.0);
        if clock.counts_turns {
            // The end of the turn in which it is used does not count.
            let this_turn = u32::from(clock.acting == Some(user) && ability.cooldown_turns > 0);
            stage.world.set_cooldown(user, ability, ability.cooldown_turns.saturating_add(this_turn), time);
        } else {
            stage.world.set_cooldown(user, ability, 0, time.max(clock.time_of(ability.cooldown_turns)));
        }
    }
}
