//! A contest: the abilities, items, perks, classes, races or characters that are compared with each other, and what trying
//! one of them does to a unit.

use super::teams::{Fighters, Teams};
use super::{Brief, OF_ANOTHER_GAME, Ranked};
use crate::Id;
use crate::battle::Fighter;
use crate::content::{Entry, Item, Kind, Meta, Registry, Resource, Runs};
use crate::event::{Mode, Side};
use crate::stat::StatId;
use crate::world::{Entity, Refit};

pub(super) struct Contest<'a> {
    content: &'a Registry,
    pub kind: Kind,
    pub teams: &'a Teams<'a>,
    pub entries: Vec<&'a Meta>,
    /// For characters that fight on one side only, that side.
    pub side: Option<Side>,
    /// Each resource that some character has, with the median of their maxima.
    loans: Vec<(Id, StatId, f64)>,
}

/// A unit as it is changed to try one entry.
pub(super) struct Variant {
    pub fighter: Fighter,
    /// Whether the unit had the entry already, and now lacks it.
    pub lacks_it: bool,
}

impl<'a> Contest<'a> {
    /// Gives each definition to the contest that can measure it, and a row to each of the rest.
    pub fn divide(brief: &Brief<'a>, teams: &'a [Teams<'a>; 2]) -> (Vec<Contest<'a>>, Vec<Ranked>) {
        let Brief { content, kind, .. } = *brief;
        let contest =
            |teams, side| Contest { content, kind, teams, side, entries: Vec::new(), loans: loans(content, teams) };
        let mut contests: Vec<Contest<'a>> = match teams.iter().find(|teams| teams.has_lineups()) {
            Some(teams) if kind == Kind::Character => {
                Side::ALL.iter().map(|&side| contest(teams, Some(side))).collect()
            }
            _ => teams.iter().map(|teams| contest(teams, None)).collect(),
        };
        let mut unmeasured = Vec::new();
        for meta in content.table(kind).entries().map(Entry::meta).filter(|meta| meta.part_of.is_none()) {
            let entered = match kind {
                Kind::Character => enter_character(&mut contests, meta),
                _ if !brief.scope.has(meta) => Err(OF_ANOTHER_GAME),
                _ => mode_for(content, kind, meta, teams).map(|mode| contests[mode as usize].entries.push(meta)),
            };
            if let Err(reason) = entered {
                let reason = if brief.scope.has(meta) { reason } else { OF_ANOTHER_GAME };
                unmeasured.push(Ranked::of(meta, Some(reason)));
            }
        }
        contests.retain(|contest| !contest.entries.is_empty());
        (contests, unmeasured)
    }

    /// The unit that each entry is held against. For a class or a race, that is one with none.
    pub fn baseline(&self, unit: &Entity) -> Fighter {
        match self.kind {
            Kind::Class => self.equipped(unit).refit(Refit::Class(None)),
            Kind::Race => self.equipped(unit).refit(Refit::Race(None)),
            Kind::Character => Fighter::character(&unit.id),
            _ => self.equipped(unit),
        }
    }

    pub fn variant(&self, unit: &Entity, entry: &Meta) -> Variant {
        let id = entry.id().clone();
        let has_it = self.has(unit, &id);
        let refit = match self.kind {
            Kind::Ability if has_it => Refit::LoseAbility(id),
            Kind::Ability => Refit::GainAbility(id),
            Kind::Item if has_it => Refit::LoseItem(id),
            Kind::Item => Refit::GainItem(id),
            Kind::Perk if has_it => Refit::LosePerk(id),
            Kind::Perk => Refit::GainPerk(id),
            Kind::Class => Refit::Class(Some(id)),
            Kind::Race => Refit::Race(Some(id)),
            _ => return Variant { fighter: Fighter::character(&id), lacks_it: false },
        };
        Variant { fighter: self.equipped(unit).refit(refit), lacks_it: has_it }
    }

    /// Whether the baseline of a unit has this entry.
    fn has(&self, unit: &Entity, id: &Id) -> bool {
        let content = self.content;
        match self.kind {
            Kind::Ability => unit
                .abilities(self.teams.rules, |_| false)
                .iter()
                .any(|(key, _)| content.abilities[*key].meta.id() == id),
            Kind::Item => unit.equipment(content).contains(&id),
            Kind::Perk => unit.background(content).perks.iter().any(|held| content.perks.current_id(&held.perk) == *id),
            _ => false,
        }
    }

    /// The unit with every resource that it lacks, so that it can pay for what it is dealt.
    fn equipped(&self, unit: &Entity) -> Fighter {
        let lacking = self.loans.iter().filter(|(_, stat, _)| unit.stat(*stat) <= 0.0);
        lacking.fold(Fighter::character(&unit.id), |fighter, (code, _, amount)| fighter.stat(code, *amount))
    }
}

fn loans(content: &Registry, teams: &Teams<'_>) -> Vec<(Id, StatId, f64)> {
    let loan = |resource: &Item<Resource>| {
        let maxima = teams.roster.entities().iter().map(|unit| unit.capacity(resource));
        let mut maxima: Vec<f64> = maxima.filter(|most| *most > 0.0).collect();
        maxima.sort_by(f64::total_cmp);
        Some((resource.meta.id().clone(), resource.resolved.stat.id, *maxima.get(maxima.len() / 2)?))
    };
    content.resources.items.iter().filter(|_| teams.mode == Mode::Encounter).filter_map(loan).collect()
}

/// A character is in each contest that has it on its teams.
fn enter_character<'a>(contests: &mut [Contest<'a>], character: &'a Meta) -> Result<(), &'static str> {
    let mut entered = if contests.iter().any(|contest| contest.teams.has_lineups()) {
        Err("is in no lineup")
    } else {
        Err("needs Power, or else Health and an ability")
    };
    for contest in contests {
        let is_it = |unit: &Entity| unit.id == *character.id();
        let is_there = match contest.side {
            Some(side) => contest.teams.on_side(side).any(is_it),
            None => contest.teams.roster.entities().iter().any(is_it),
        };
        if is_there {
            contest.entries.push(character);
            entered = Ok(());
        }
    }
    entered
}

/// The kind of battle in which to measure a definition, or why there is none.
fn mode_for(
    content: &Registry,
    kind: Kind,
    meta: &Meta,
    [clashes, encounters]: &[Teams<'_>; 2],
) -> Result<Mode, &'static str> {
    if meta.binding.is_some_and(|binding| content.binding(binding).script.is_none()) {
        return Err("has a script that did not load");
    }
    if kind == Kind::Ability && content.abilities.get(meta.id()).is_some_and(|ability| !ability.usable_in_combat) {
        return Err("takes no part in battles");
    }
    let fighters = |teams: &Teams<'_>| teams.fighters_for(&meta.span.file.mod_id, content);
    let prefers_clashes = acts_in_clashes(content, kind, meta) && fighters(clashes) >= fighters(encounters);
    match (fighters(clashes), fighters(encounters)) {
        (Fighters::Nobody, Fighters::Nobody) => Err("needs a character with Power, or else Health and an ability"),
        (_, Fighters::Nobody) if kind == Kind::Ability => Err("cannot act in a clash"),
        (_, Fighters::Nobody) => Ok(Mode::Clash),
        _ if prefers_clashes => Ok(Mode::Clash),
        _ => Ok(Mode::Encounter),
    }
}

/// Whether it changes its holder's `Power`, or has a hook for clashes.
fn acts_in_clashes(content: &Registry, kind: Kind, meta: &Meta) -> bool {
    let id = meta.id();
    let named = match kind {
        Kind::Item => content.items.get(id).map(|item| &item.buffs),
        Kind::Perk => content.perks.get(id).map(|perk| &perk.buffs),
        Kind::Class => content.classes.get(id).map(|class| &class.buffs),
        Kind::Race => content.races.get(id).map(|race| &race.buffs),
        _ => None,
    };
    let Some(named) = named else { return false };
    content.passives_of(kind, meta, named).into_iter().map(|buff| &content.buffs[buff]).any(|buff| {
        buff.modifiers.iter().any(|modifier| modifier.attribute.id == StatId::POWER)
            || buff.resolved.hooks.iter().any(|hook| hook.runs() == Runs::InClashes)
    })
}
