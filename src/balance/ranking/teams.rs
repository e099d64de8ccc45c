//! Who fights in a ranking, in one kind of battle: random teams of the game's characters, or its lineups.

use super::Brief;
use crate::battle::encounter::Policies;
use crate::battle::{Fighter, Host, Matchup, Stage, Venue, hooks};
use crate::content::{Character, Giver, Item, Kind, Registry, Ruleset, Runs, StatCode};
use crate::event::{Mode, Side};
use crate::random::{Random, nth_seed};
use crate::stat::StatId;
use crate::world::{Entity, World};
use crate::{Diagnostic, Id, Result};

/// The defenders are the nearest in strength of this many random teams, so that what is dealt decides more battles.
const OPPONENTS_TRIED: usize = 6;
/// The `Power` of the units that stand in when no character has any.
const STAND_IN_POWER: f64 = 10_000.0;
const UNITS_IN_A_CLASH: usize = 5;
const UNITS_IN_AN_ENCOUNTER: usize = 2;

/// By side and slot, positions in the roster.
pub(super) type Lineup = [Vec<usize>; 2];

pub(super) struct Teams<'a> {
    pub mode: Mode,
    pub rules: &'a Item<Ruleset>,
    /// The characters that can fight in this mode. Where skills are ranked, they lack their own.
    pub roster: World,
    /// The units on each side, or on the smallest attacking team of the lineups.
    pub size: usize,
    pub looks_ahead: bool,
    lineups: Vec<Lineup>,
    seed: u64,
    /// All that its battles have in common.
    terms: Matchup,
}

/// Whom a mode has to deal a mod's definitions to, from worst to best.
#[derive(PartialEq, PartialOrd)]
pub(super) enum Fighters {
    Nobody,
    OfOtherMods,
    OfTheSameMod,
}

fn strength_stat(mode: Mode) -> &'static str {
    if mode == Mode::Clash { "Power" } else { "Health" }
}

impl<'a> Teams<'a> {
    /// By [`Mode`]. With lineups, only the mode that those fight in has anyone.
    pub fn for_both_modes(host: &mut Host<'_>, brief: &Brief<'a>) -> Result<[Teams<'a>; 2]> {
        let Brief { content, rules, options, .. } = *brief;
        let policies = Policies::of(content, &options.terms)?;
        let lineups = lineups(brief)?;
        let has_own_turns = rules.resolved.hooks.iter().any(|hook| hook.runs() == Runs::AsRule);
        let all_have_power = lineups.iter().flatten().flatten().all(|character| is_strong(character, Mode::Clash));
        let natural_mode = if all_have_power && !has_own_turns { Mode::Clash } else { Mode::Encounter };
        let only_mode = options.mode.or((has_own_turns || !lineups.is_empty()).then_some(natural_mode));

        Ok([Mode::Clash, Mode::Encounter].map(|mode| {
            let default_size = if mode == Mode::Clash { UNITS_IN_A_CLASH } else { UNITS_IN_AN_ENCOUNTER };
            let mut teams = Teams {
                mode,
                rules,
                roster: World::default(),
                size: options.team_size.unwrap_or(default_size),
                looks_ahead: mode == Mode::Encounter && policies.look_ahead(),
                lineups: Vec::new(),
                seed: nth_seed(options.seed, mode as u64),
                terms: options.terms.clone().mode(mode),
            };
            match only_mode {
                Some(only) if only != mode => {}
                _ if lineups.is_empty() => teams.enlist_all(host, brief),
                _ => teams.enlist_lineups(host, brief, &lineups),
            }
            teams
        }))
    }

    fn enlist_all(&mut self, host: &mut Host<'_>, brief: &Brief<'_>) {
        let rules = self.rules;
        for character in brief.content.characters.items.iter().filter(|character| brief.scope.has(&character.meta)) {
            let entity = entity_of(brief, character);
            let is_armed = || entity.abilities(rules, |_| false).iter().any(|(_, giver)| *giver != Giver::Everyone);
            let can_act =
                self.mode == Mode::Clash || is_armed() || !rules.abilities.is_empty() || rules.behavior.is_some();
            if can_act && is_strong_when_spawned(host, character, self.mode) {
                self.enlist(host, entity);
            }
        }
        if self.mode == Mode::Clash && brief.kind == Kind::Skill && self.is_empty() {
            let mut stand_in = Entity::new("stand_in".into(), None);
            stand_in.bases.push((StatCode::new("Power"), STAND_IN_POWER));
            self.enlist(host, stand_in);
        }
    }

    fn enlist_lineups(&mut self, host: &mut Host<'_>, brief: &Brief<'_>, lineups: &[[Vec<&Item<Character>>; 2]]) {
        for lineup in lineups {
            let mut position_of = |character: &Item<Character>| {
                let known = self.roster.find(brief.content, character.meta.id());
                known.map_or_else(|| self.enlist(host, entity_of(brief, character)), |entity| entity.index())
            };
            let lineup = lineup.each_ref().map(|team| team.iter().map(|character| position_of(character)).collect());
            self.lineups.push(lineup);
        }
        self.size = self.lineups.iter().map(|[attackers, _]| attackers.len()).min().unwrap_or(1);
    }

    /// Gives its position in the roster.
    fn enlist(&mut self, host: &mut Host<'_>, entity: Entity) -> usize {
        let scripts = host.scripts;
        let mut random = Random::new(0);
        let mut stage = Stage::new(host.cx(&mut random), scripts, self.rules, &mut self.roster, Venue::Session(None));
        hooks::change(&mut stage, |world, cx| world.spawn(cx, entity)).index()
    }

    pub fn is_empty(&self) -> bool {
        self.roster.entities().is_empty()
    }

    pub fn has_lineups(&self) -> bool {
        !self.lineups.is_empty()
    }

    /// The sides that are dealt anything.
    pub fn dealt_sides(&self) -> &'static [Side] {
        if self.has_lineups() { &[Side::Attacker] } else { Side::ALL }
    }

    /// The side that is looked at in the matchup of this number. Random teams attack and defend by turns.
    pub fn side_of(&self, number: u64) -> Side {
        let sides = self.dealt_sides();
        sides[(number % sides.len() as u64) as usize]
    }

    /// The characters that the lineups have on one side.
    pub fn on_side(&self, side: Side) -> impl Iterator<Item = &Entity> {
        let is_there = move |unit: &usize| self.lineups.iter().any(|lineup| lineup[side as usize].contains(unit));
        (0..self.roster.entities().len()).filter(is_there).map(|unit| self.unit(unit))
    }

    pub fn unit(&self, position: usize) -> &Entity {
        &self.roster.entities()[position]
    }

    pub fn fighters_for(&self, mod_id: &Id, content: &Registry) -> Fighters {
        let mut characters = self.roster.entities().iter().filter_map(|entity| entity.definition(content)).peekable();
        if characters.peek().is_none() {
            Fighters::Nobody
        } else if characters.any(|character| character.meta.span.file.mod_id == *mod_id) {
            Fighters::OfTheSameMod
        } else {
            Fighters::OfOtherMods
        }
    }

    /// The teams of the matchup of this number, and the rest of its stream. They depend on nothing else but the seed.
    pub fn draw(&self, number: u64) -> (Lineup, Random) {
        let mut random = Random::new(nth_seed(self.seed, number));
        if self.has_lineups() {
            return (self.lineups[(number % self.lineups.len() as u64) as usize].clone(), random);
        }
        let stat = StatId::exactly(strength_stat(self.mode));
        let strength = |team: &[usize]| -> f64 { team.iter().map(|&unit| self.unit(unit).stat(stat)).sum() };
        let ours = self.draw_team(&mut random);
        let tried = (0..OPPONENTS_TRIED).map(|_| self.draw_team(&mut random));
        let gaps = tried.map(|team| ((strength(&team) - strength(&ours)).abs(), team));
        let (_, theirs) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        ([ours, theirs], random)
    }

    /// A character is on a team twice only if there are too few.
    fn draw_team(&self, random: &mut Random) -> Vec<usize> {
        let characters = self.roster.entities().len();
        let mut team = Vec::with_capacity(self.size);
        while team.len() < self.size {
            let unit = random.below(characters);
            if team.len() >= characters || !team.contains(&unit) {
                team.push(unit);
            }
        }
        team
    }

    pub fn matchup(&self, [attacker, defender]: [Vec<Fighter>; 2]) -> Matchup {
        Matchup { attacker, defender, ..self.terms.clone() }
    }
}

/// Those of the options, or else the ruleset's.
fn lineups<'a>(brief: &Brief<'a>) -> Result<Vec<[Vec<&'a Item<Character>>; 2]>> {
    let Brief { content, rules, options, .. } = *brief;
    let of_rules = rules.lineups.iter().map(|lineup| {
        [&lineup.attacker, &lineup.defender].map(|team| team.iter().map(|id| id.0.clone()).collect::<Vec<Id>>())
    });
    let written = if options.lineups.is_empty() { of_rules.collect() } else { options.lineups.clone() };
    if !written.is_empty() && options.team_size.is_some() {
        return Err(Diagnostic::error("a team size is for random teams, and these fights have lineups")
            .with_hint("leave it out, or name other teams with `--attacker` and `--defender`"));
    }
    let team = |ids: &[Id]| {
        if ids.is_empty() {
            return Err(Diagnostic::error("a lineup has a side without units")
                .with_hint("name at least one character on each side"));
        }
        ids.iter().map(|id| content.characters.require(id)).collect()
    };
    written.iter().map(|[attacker, defender]| Ok([team(attacker)?, team(defender)?])).collect()
}

fn entity_of(brief: &Brief<'_>, character: &Item<Character>) -> Entity {
    let mut entity = Entity::new(character.meta.id().clone(), Some(character.meta.id().clone()));
    if brief.kind == Kind::Skill {
        entity.lost_skills.clone_from(&character.resolved.skills);
    }
    entity.bind(brief.content);
    entity
}

fn is_strong(character: &Character, mode: Mode) -> bool {
    character.attributes().any(|(code, value)| code == strength_stat(mode) && value > 0.0)
}

/// The same, also where a `Formula` or a `Default` of the stat gives it.
fn is_strong_when_spawned(host: &Host<'_>, character: &Item<Character>, mode: Mode) -> bool {
    let stat = StatId::exactly(strength_stat(mode));
    let is_implied = host.content.shortcuts.defaults.iter().any(|(code, _)| code.id == stat);
    let spawned = || World::default().preview_spawn(host.content, host.scripts, character.meta.id());
    is_strong(character, mode) || is_implied && spawned().is_ok_and(|(world, unit)| world.entity(unit).stat(stat) > 0.0)
}
