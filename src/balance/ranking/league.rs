//! A league: the skills that are measured in one kind of battle, and the random teams that they are dealt to.

use super::{BalanceOptions, SkillGain};
use crate::Id;
use crate::balance::guard::Guard;
use crate::battle::{Fight, Fighter, Host, Matchup, Scripts, Stage, Status, Venue, hooks};
use crate::content::{AppliesIn, Giver, Item, Registry, Ruleset, Runs, Skill, StatCode};
use crate::event::{Log, Mode, Outcome, Side};
use crate::random::{Random, nth_seed};
use crate::stat::StatId;
use crate::world::{Entity, World};

/// A deck has at least this many cards, so that a skill seldom meets itself even in a small game.
const SMALLEST_DECK: usize = 20;
/// The defenders are the nearest in strength of this many random teams, so that skills decide more battles.
const OPPONENTS_TRIED: usize = 6;
/// The `Power` of the units that stand in when no character has any.
const STAND_IN_POWER: f64 = 10_000.0;

/// What a league has where the options say nothing. An encounter takes far longer to fight than a clash.
struct Defaults {
    team_size: usize,
    matchups_for_a_card: u64,
    most_matchups: u64,
}

impl Defaults {
    fn of(mode: Mode) -> Defaults {
        if mode == Mode::Clash {
            Defaults { team_size: 5, matchups_for_a_card: 600, most_matchups: 150_000 }
        } else {
            Defaults { team_size: 2, matchups_for_a_card: 120, most_matchups: 10_000 }
        }
    }
}

/// A position in [`League::skills`], or `None` for no skill.
pub(super) type Card = Option<usize>;

pub(super) struct League<'a> {
    pub mode: Mode,
    pub skills: Vec<&'a Item<Skill>>,
    pub matchups: u64,
    pub team_size: usize,
    seed: u64,
    rules: &'a Item<Ruleset>,
    /// The characters that can fight in this mode, without their own skills.
    roster: World,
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

fn strength_stat(mode: Mode) -> &'static str {
    if mode == Mode::Clash { "Power" } else { "Health" }
}

impl<'a> League<'a> {
    /// Gives each skill to the league that can measure it, and a row to each of the rest.
    pub fn divide_skills(
        content: &'a Registry,
        scripts: &dyn Scripts,
        rules: &'a Item<Ruleset>,
        options: &BalanceOptions,
    ) -> ([League<'a>; 2], Vec<SkillGain>) {
        let mut leagues = [Mode::Clash, Mode::Encounter].map(|mode| League {
            mode,
            skills: Vec::new(),
            matchups: 0,
            team_size: options.team_size.unwrap_or(Defaults::of(mode).team_size),
            seed: nth_seed(options.seed, mode as u64),
            rules,
            roster: roster(&mut Host { content, scripts, log: &mut Log::new(false, 0) }, rules, mode),
        });
        let mut unmeasured = Vec::new();
        for skill in &content.skills.items {
            match mode_for(skill, content, &leagues, options.mode) {
                Ok(mode) => leagues[mode as usize].skills.push(skill),
                Err(reason) => unmeasured.push(SkillGain::of(skill, Some(reason))),
            }
        }
        for league in &mut leagues {
            let defaults = Defaults::of(league.mode);
            let enough = league.deck_size() as u64 * defaults.matchups_for_a_card;
            league.matchups = options.matchups.unwrap_or(enough.min(defaults.most_matchups));
        }
        let [clashes, _] = &mut leagues;
        if clashes.roster.entities().is_empty() {
            let mut stand_in = Entity::new("stand_in".into(), None);
            stand_in.bases.push((StatCode::new("Power"), STAND_IN_POWER));
            let mut host = Host { content, scripts, log: &mut Log::new(false, 0) };
            clashes.roster.spawn(&mut host.cx(&mut Random::new(0)), stand_in);
        }
        (leagues, unmeasured)
    }

    /// A card for each skill, and at least a quarter as many blank ones.
    fn deck_size(&self) -> usize {
        (self.skills.len() + self.skills.len() / 4).max(SMALLEST_DECK)
    }

    /// The matchup of this number. It depends on nothing else but the seed.
    pub fn deal(&self, number: u64) -> Deal {
        let mut random = Random::new(nth_seed(self.seed, number));
        let strength = |team: &[usize]| -> f64 {
            team.iter().map(|&unit| self.roster.entities()[unit].stat(StatId::exactly(strength_stat(self.mode)))).sum()
        };
        let ours = self.draw_team(&mut random);
        let tried = (0..OPPONENTS_TRIED).map(|_| self.draw_team(&mut random));
        let gaps = tried.map(|team| ((strength(&team) - strength(&ours)).abs(), team));
        let (_, theirs) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let mut with_card = |character| {
            let drawn = random.below(self.deck_size());
            Unit { character, card: (drawn < self.skills.len()).then_some(drawn) }
        };
        let teams = [ours, theirs].map(|team| team.into_iter().map(&mut with_card).collect());
        Deal { teams, random }
    }

    /// A character is on a team twice only if there are too few.
    fn draw_team(&self, random: &mut Random) -> Vec<usize> {
        let characters = self.roster.entities().len();
        let mut team = Vec::with_capacity(self.team_size);
        while team.len() < self.team_size {
            let unit = random.below(characters);
            if team.len() >= characters || !team.contains(&unit) {
                team.push(unit);
            }
        }
        team
    }

    fn fighters_for(&self, mod_id: &Id, content: &Registry) -> Fighters {
        let mut characters = self.roster.entities().iter().filter_map(|entity| entity.definition(content));
        if characters.any(|character| character.meta.span.file.mod_id == *mod_id) {
            Fighters::OfTheSameMod
        } else if self.roster.entities().is_empty() {
            Fighters::Nobody
        } else {
            Fighters::OfOtherMods
        }
    }

    /// For [`League::play`].
    pub fn copy_roster(&self) -> World {
        self.roster.clone()
    }

    /// Fights a deal. Deals that differ only in their cards are fought on the same seed.
    pub fn play(&self, deal: Deal, roster: &mut World, guard: &Guard<'_>, log: &mut Log) -> Option<Played> {
        let fighter = |unit: &Unit| {
            let fighter = Fighter::entity(&self.roster.entities()[unit.character].id);
            match unit.card {
                Some(skill) => fighter.skill(self.skills[skill].meta.id()),
                None => fighter,
            }
        };
        let matchup = Matchup::new(deal.teams[0].iter().map(fighter), deal.teams[1].iter().map(fighter));
        let mut host = guard.host(log);
        let mut random = deal.random;
        let mut stage = Stage::new(host.cx(&mut random), guard, self.rules, roster, Venue::Session(None));
        let mut fight = match Fight::prepare(&mut stage, &matchup.mode(self.mode)) {
            Ok(fight) => fight,
            Err(error) => {
                host.log.report(error);
                return None;
            }
        };
        fight.begin(&mut host, random.seed());
        if let Status::Failed(fault) = fight.run(&mut host) {
            host.log.report(fault);
            return None;
        }

        // The first instances are those of the cards, in the order of their units.
        let cards = deal.teams.iter().flatten().filter_map(|unit| unit.card);
        let fired = cards.zip(fight.battle.roster().skills.iter().map(|skill| skill.fired.in_battle)).collect();
        Some(Played { teams: deal.teams, outcome: fight.battle.outcome, fired })
    }
}

impl Played {
    pub fn score_of(&self, side: Side) -> f64 {
        match self.outcome.seen_by(side) {
            Outcome::Win => 1.0,
            Outcome::Draw => 0.5,
            Outcome::Loss => 0.0,
        }
    }
}

fn roster(host: &mut Host<'_>, rules: &Item<Ruleset>, mode: Mode) -> World {
    let content = host.content;
    let mut world = World::default();
    for character in &content.characters.items {
        let mut entity = Entity::new(character.meta.id().clone(), Some(character.meta.id().clone()));
        entity.lost_skills.clone_from(&character.resolved.skills);
        entity.bind(content);
        let is_strong = character.attributes().any(|(code, value)| code == strength_stat(mode) && value > 0.0);
        let is_armed = || entity.abilities(rules, |_| false).iter().any(|(_, giver)| *giver != Giver::Everyone);
        if is_strong && (mode == Mode::Clash || is_armed() || !rules.abilities.is_empty()) {
            let scripts = host.scripts;
            let mut random = Random::new(0);
            let mut stage = Stage::new(host.cx(&mut random), scripts, rules, &mut world, Venue::Session(None));
            hooks::change(&mut stage, |world, cx| world.spawn(cx, entity));
        }
    }
    world
}

/// Whom a league has to deal a mod's skills to, from worst to best.
#[derive(PartialEq, PartialOrd)]
enum Fighters {
    Nobody,
    OfOtherMods,
    OfTheSameMod,
}

/// The kind of battle in which to measure a skill, or why there is none.
fn mode_for(
    skill: &Item<Skill>,
    content: &Registry,
    [clashes, encounters]: &[League<'_>; 2],
    wanted: Option<Mode>,
) -> Result<Mode, &'static str> {
    let hooks = skill.meta.binding.map(|binding| content.binding(binding).hooks).unwrap_or_default();
    let has = |runs: Runs| hooks.iter().any(|hook| hook.runs() == runs);
    let for_clashes = has(Runs::InClashes);
    let for_encounters = has(Runs::InEncounters) || skill.grants_action.is_some();
    let for_either =
        has(Runs::InAnyBattle) || has(Runs::Anywhere) || !skill.modifiers.is_empty() || !skill.buffs.is_empty();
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
        Mode::Encounter if encounters.roster.entities().is_empty() => {
            Err("needs a character with Health and an ability")
        }
        _ => Ok(mode),
    }
}
