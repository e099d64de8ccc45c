//! A league: the skills that are measured in one kind of battle, and how they are dealt.

use super::runner::{Ring, score};
use super::teams::Teams;
use super::{Brief, OF_ANOTHER_GAME, SkillGain};
use crate::battle::Fighter;
use crate::content::{AppliesIn, Item, Registry, Runs, Skill};
use crate::event::{Mode, Outcome, Side};
use crate::random::Random;

/// A deck has at least this many cards, so that a skill seldom meets itself even in a small game.
const SMALLEST_DECK: usize = 20;

/// How many matchups a league has where the options say nothing. An encounter takes far longer to fight than a clash.
struct Defaults {
    matchups_for_a_card: u64,
    most_matchups: u64,
}

impl Defaults {
    fn of(teams: &Teams<'_>) -> Defaults {
        match teams.mode {
            Mode::Clash => Defaults { matchups_for_a_card: 600, most_matchups: 150_000 },
            Mode::Encounter if teams.looks_ahead => Defaults { matchups_for_a_card: 30, most_matchups: 2_000 },
            Mode::Encounter => Defaults { matchups_for_a_card: 120, most_matchups: 10_000 },
        }
    }
}

/// A position in [`League::skills`], or `None` for no skill.
pub(super) type Card = Option<usize>;

pub(super) struct League<'a> {
    pub teams: &'a Teams<'a>,
    pub skills: Vec<&'a Item<Skill>>,
    pub matchups: u64,
}

/// One place on a team.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    /// A position in the roster.
    character: usize,
    pub card: Card,
}

/// One random matchup.
#[derive(Clone)]
pub(super) struct Deal {
    /// By side and slot.
    pub teams: [Vec<Unit>; 2],
    /// The rest of the deal's stream.
    pub random: Random,
}

/// How a deal's battle went.
pub(super) struct Played {
    pub teams: [Vec<Unit>; 2],
    outcome: Outcome,
    /// Each skill that was dealt, and whether it fired.
    pub fired: Vec<(usize, bool)>,
}

impl<'a> League<'a> {
    /// Gives each skill to the league that can measure it, and a row to each of the rest.
    pub fn divide_skills(brief: &Brief<'a>, teams: &'a [Teams<'a>; 2]) -> ([League<'a>; 2], Vec<SkillGain>) {
        let mut leagues = teams.each_ref().map(|teams| League { teams, skills: Vec::new(), matchups: 0 });
        // The clashes have a stand-in unless they are ruled out.
        let only_mode = match teams {
            [clashes, _] if clashes.is_empty() => Some(Mode::Encounter),
            [clashes, _] if clashes.has_lineups() => Some(Mode::Clash),
            _ => brief.options.mode,
        };
        let mut unmeasured = Vec::new();
        for skill in &brief.content.skills.items {
            let is_ours = brief.scope.has(&skill.meta);
            match if is_ours { mode_for(skill, brief.content, teams, only_mode) } else { Err(OF_ANOTHER_GAME) } {
                Ok(mode) => leagues[mode as usize].skills.push(skill),
                Err(reason) => unmeasured.push(SkillGain::of(skill, Some(reason))),
            }
        }
        for league in &mut leagues {
            let defaults = Defaults::of(league.teams);
            let enough = league.deck_size() as u64 * defaults.matchups_for_a_card;
            league.matchups = brief.options.matchups.unwrap_or(enough.min(defaults.most_matchups));
        }
        (leagues, unmeasured)
    }

    /// A card for each skill, and at least a quarter as many blank ones.
    fn deck_size(&self) -> usize {
        (self.skills.len() + self.skills.len() / 4).max(SMALLEST_DECK)
    }

    /// The matchup of this number. It depends on nothing else but the seed.
    pub fn deal(&self, number: u64) -> Deal {
        let (lineup, mut random) = self.teams.draw(number);
        let mut teams =
            lineup.map(|team| team.into_iter().map(|character| Unit { character, card: None }).collect::<Vec<_>>());
        for &side in self.teams.dealt_sides() {
            for unit in &mut teams[side as usize] {
                let drawn = random.below(self.deck_size());
                unit.card = (drawn < self.skills.len()).then_some(drawn);
            }
        }
        Deal { teams, random }
    }

    /// Fights a deal. Deals that differ only in their cards are fought on the same seed.
    pub fn play(&self, deal: Deal, ring: &mut Ring<'_>) -> Option<Played> {
        let fighter = |unit: &Unit| {
            let fighter = Fighter::entity(&self.teams.unit(unit.character).id);
            match unit.card {
                Some(skill) => fighter.skill(self.skills[skill].meta.id()),
                None => fighter,
            }
        };
        let fight = ring.fight(deal.teams.each_ref().map(|team| team.iter().map(fighter).collect()), deal.random)?;

        // The first instances are those of the cards, in the order of their units.
        let cards = deal.teams.iter().flatten().filter_map(|unit| unit.card);
        let fired = cards.zip(fight.battle.roster().skills.iter().map(|skill| skill.fired.in_battle)).collect();
        Some(Played { teams: deal.teams, outcome: fight.battle.outcome, fired })
    }
}

impl Played {
    pub fn score_of(&self, side: Side) -> f64 {
        score(self.outcome, side)
    }
}

/// The kind of battle in which to measure a skill, or why there is none.
fn mode_for(
    skill: &Item<Skill>,
    content: &Registry,
    [clashes, encounters]: &[Teams<'_>; 2],
    wanted: Option<Mode>,
) -> Result<Mode, &'static str> {
    let hooks = skill.meta.binding.map(|binding| content.binding(binding).hooks).unwrap_or_default();
    let has = |runs: Runs| hooks.iter().any(|hook| hook.runs() == runs);
    let for_clashes = has(Runs::InClashes);
    let for_encounters = has(Runs::InEncounters) || skill.grants_action.is_some();
    let has_declared_hooks = skill.meta.binding.is_some_and(|binding| !content.binding(binding).declared.is_empty());
    let for_either = has_declared_hooks
        || has(Runs::InAnyBattle)
        || has(Runs::Anywhere)
        || !skill.modifiers.is_empty()
        || !skill.buffs.is_empty();
    if skill.meta.binding.is_some_and(|binding| content.binding(binding).script.is_none()) {
        return Err("has a script that did not load");
    }
    if skill.applies_in == AppliesIn::Expedition || !(for_clashes || for_encounters || for_either) {
        return Err("takes no part in battles");
    }

    let own_mod = &skill.meta.span.file.mod_id;
    let mode = match wanted {
        Some(mode) => mode,
        None if for_clashes && !for_encounters => Mode::Clash,
        None if for_encounters && !for_clashes => Mode::Encounter,
        // A skill that would run in both goes where its own mod's characters fight, or else where any do.
        None if encounters.fighters_for(own_mod, content) > clashes.fighters_for(own_mod, content) => Mode::Encounter,
        None => Mode::Clash,
    };
    match mode {
        Mode::Clash if !(for_clashes || for_either) => Err("cannot act in a clash"),
        Mode::Encounter if !(for_encounters || for_either) => Err("cannot act in an encounter"),
        Mode::Encounter if encounters.is_empty() => Err("needs a character with Health and an ability"),
        _ => Ok(mode),
    }
}
