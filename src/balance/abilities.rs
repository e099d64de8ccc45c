//! Adds the battles' ledgers up into a row for each unit and ability.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use crate::Id;
use crate::battle::ledger::{Account, Actor, Ledger, Totals};
use crate::battle::{Doer, Fight};
use crate::content::{Giver, Kind, Registry};
use crate::event::{Mode, UnitRef};

/// What one unit did with one ability. Each figure but `hit_rate` is an average for a battle.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AbilityRate {
    /// The ability's id.
    pub ability: Id,
    /// What players see.
    pub name: Id,
    /// Its user. A side's summons of one id count as one, which has no slot.
    #[serde(flatten)]
    pub unit: UnitRef,
    /// How often it was used, as a reaction too.
    pub uses: f64,
    /// The share of its attacks that were not missed, saved against or blocked. `None` if it made none.
    pub hit_rate: Option<f64>,
    /// What it and its own `Effects` did to health.
    #[serde(flatten)]
    pub impact: Impact,
}

/// What was done to health by something that is no ability, such as a poison, a skill or the rules.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SourceRate {
    /// `buff`, `skill`, `ruleset` or another kind.
    pub kind: Id,
    /// Its id.
    pub id: Id,
    /// What players see.
    pub name: Id,
    /// The unit that it acted for, if there is one.
    pub holder: Option<UnitRef>,
    /// What it did.
    #[serde(flatten)]
    pub impact: Impact,
}

/// What something did to health, on average in a battle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Impact {
    /// The health that enemies lost. Overkill, and what barriers took, do not count.
    pub damage: f64,
    /// The health that its own side lost.
    pub friendly_fire: f64,
    /// The health that was regained.
    pub healing: f64,
    /// The enemies that it felled or downed.
    pub kills: f64,
}

/// The sums of many battles' ledgers.
#[derive(Clone, Default)]
pub(super) struct Accounts(IndexMap<Account, Totals, FxBuildHasher>);

impl Accounts {
    /// Moves a battle's figures here, and leaves its ledger ready for the next. It must always be the same ledger.
    pub fn collect(&mut self, ledger: &mut Ledger) {
        for (position, (account, totals)) in ledger.accounts.iter_mut().enumerate() {
            if position == self.0.len() {
                self.0.insert(account.clone(), Totals::default());
            }
            self.0[position] += std::mem::take(totals);
        }
    }

    pub fn add(&mut self, other: &Accounts) {
        for (account, totals) in &other.0 {
            *self.0.entry(account.clone()).or_default() += *totals;
        }
    }

    /// The rows of the abilities, and those of all else: by unit, and then by damage and healing.
    pub fn rates(&self, fight: &Fight, content: &Registry, battles: u64) -> (Vec<AbilityRate>, Vec<SourceRate>) {
        // An ability's scripts and its own effects have accounts of their own, and count for the ability.
        let mut credited: IndexMap<(Actor, Kind, &Id), (&Id, Totals)> = IndexMap::new();
        let unused = own_abilities(fight, content).map(|account| (account, Totals::default()));
        for (Account { actor, doer }, totals) in unused.chain(self.0.clone()) {
            if let Some(credit) = doer.definition(content) {
                credited.entry((actor, credit.kind, credit.id)).or_insert((credit.name, Totals::default())).1 += totals;
            }
        }
        let worth = |(_, totals): &(&Id, Totals)| totals.damage + totals.healing;
        credited.sort_by(|(a, ..), of_a, (b, ..), of_b| a.cmp(b).then(worth(of_b).total_cmp(&worth(of_a))));

        let per_battle = |sum: f64| sum / battles.max(1) as f64;
        let mut abilities = Vec::new();
        let mut others = Vec::new();
        for ((actor, kind, id), (name, totals)) in credited {
            let impact = Impact {
                damage: per_battle(totals.damage),
                friendly_fire: per_battle(totals.friendly_fire),
                healing: per_battle(totals.healing),
                kills: per_battle(totals.kills as f64),
            };
            match unit_of(actor, fight, content) {
                Some(unit) if kind == Kind::Ability => {
                    let is_attack = content.abilities.get(id).is_some_and(|it| it.rolls_to_hit || it.deals_damage());
                    let has_attacked = totals.attacks > 0 && (is_attack || impact.damage > 0.0);
                    let hit_rate = has_attacked.then(|| totals.hits as f64 / totals.attacks as f64);
                    let uses = per_battle(totals.uses as f64);
                    abilities.push(AbilityRate {
                        ability: id.clone(),
                        name: name.clone(),
                        unit,
                        uses,
                        hit_rate,
                        impact,
                    });
                }
                holder if impact.damage + impact.friendly_fire + impact.healing > 0.0 => {
                    others.push(SourceRate {
                        kind: kind.name().into(),
                        id: id.clone(),
                        name: name.clone(),
                        holder,
                        impact,
                    });
                }
                _ => {}
            }
        }
        (abilities, others)
    }
}

/// What the units start with. These get a row even if they are never used.
fn own_abilities(fight: &Fight, content: &Registry) -> impl Iterator<Item = Account> {
    let rules = fight.battle.rules(content);
    let units = fight.world.present().filter(|_| fight.battle.mode() == Mode::Encounter);
    units.flat_map(move |(unit, entity)| {
        let own = entity.abilities(rules, |_| false).into_iter().filter(|(_, giver)| *giver != Giver::Everyone);
        own.map(move |(ability, _)| Account { actor: Actor::Unit(unit), doer: Doer::Ability(ability) })
    })
}

fn unit_of(actor: Actor, fight: &Fight, content: &Registry) -> Option<UnitRef> {
    match actor {
        Actor::Unit(unit) => Some(fight.world.unit_ref(unit)),
        Actor::Summons(side, id) => {
            let name = content.characters.get(&id).map_or(&id, |character| &character.meta.name).clone();
            Some(UnitRef { id, name, side: Some(side), slot: None })
        }
        Actor::Nobody => None,
    }
}
