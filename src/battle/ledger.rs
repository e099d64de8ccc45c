//! What each unit has done with each of its abilities, counted for a simulation, which builds no events.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Doer, Hit, Source, Stage};
use crate::Id;
use crate::content::AbilityId;
use crate::event::Side;
use crate::id::EntityId;

/// An account keeps its position for as long as the ledger lasts.
#[derive(Clone)]
pub(crate) struct Ledger {
    /// How many units every attempt starts with. The rest are summons.
    first_units: usize,
    pub accounts: IndexMap<Account, Totals, FxBuildHasher>,
    /// Of the account that was last written. A use, its attack and its damage come in a row.
    last: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Account {
    pub actor: Actor,
    pub doer: Doer,
}

/// A unit, as it is known from one battle to the next.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Actor {
    Unit(EntityId),
    /// All of a side's summons with this id.
    Summons(Side, Id),
    Nobody,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
    pub uses: u64,
    pub attacks: u64,
    pub hits: u64,
    pub damage: f64,
    pub friendly_fire: f64,
    pub healing: f64,
    pub kills: u64,
}

impl std::ops::AddAssign for Totals {
    #[inline]
    fn add_assign(&mut self, more: Totals) {
        self.uses += more.uses;
        self.attacks += more.attacks;
        self.hits += more.hits;
        self.damage += more.damage;
        self.friendly_fire += more.friendly_fire;
        self.healing += more.healing;
        self.kills += more.kills;
    }
}

impl Ledger {
    pub fn new(first_units: usize) -> Ledger {
        Ledger { first_units, accounts: IndexMap::default(), last: 0 }
    }

    /// Opens the account if it is new.
    #[inline]
    pub(super) fn position_of(&mut self, account: Account) -> usize {
        if self.accounts.get_index(self.last).is_none_or(|(last, _)| *last != account) {
            let entry = self.accounts.entry(account);
            self.last = entry.index();
            entry.or_default();
        }
        self.last
    }
}

pub(super) fn count_use(stage: &mut Stage<'_>, user: EntityId, ability: AbilityId) {
    let source = Source { unit: Some(user), doer: Doer::Ability(ability) };
    enter(stage, source, Totals { uses: 1, ..Totals::default() });
}

pub(super) fn count_attacks(stage: &mut Stage<'_>, user: EntityId, ability: AbilityId, attacks: u32, hits: u32) {
    let source = Source { unit: Some(user), doer: Doer::Ability(ability) };
    enter(stage, source, Totals { attacks: attacks.into(), hits: hits.into(), ..Totals::default() });
}

/// To be called once the rules have settled what becomes of a target that the hit left with no health.
pub(super) fn count_wound(stage: &mut Stage<'_>, hit: &Hit, lost: f64) {
    if lost <= 0.0 {
        return;
    }
    let is_friendly = hit.source.unit.is_some_and(|unit| !stage.scene().are_enemies(unit, hit.target));
    let totals = if is_friendly {
        Totals { friendly_fire: lost, ..Totals::default() }
    } else {
        Totals { damage: lost, kills: u64::from(!stage.world.entity(hit.target).is_standing()), ..Totals::default() }
    };
    enter(stage, hit.source, totals);
}

pub(super) fn count_healing(stage: &mut Stage<'_>, hit: &Hit, regained: f64) {
    if regained > 0.0 {
        enter(stage, hit.source, Totals { healing: regained, ..Totals::default() });
    }
}

fn enter(stage: &mut Stage<'_>, source: Source, more: Totals) {
    let scene = stage.scene();
    let Some(ledger) = scene.battle.and_then(|battle| battle.ledger.as_ref()) else { return };
    let actor = match source.unit {
        Some(unit) if unit.index() < ledger.first_units => Actor::Unit(unit),
        Some(unit) => {
            scene.side(unit).map_or(Actor::Nobody, |side| Actor::Summons(side, scene.entity(unit).id.clone()))
        }
        None => Actor::Nobody,
    };
    if let Some(battle) = stage.battle_mut() {
        battle.add_to_ledger(Account { actor, doer: source.doer }, more);
    }
}
