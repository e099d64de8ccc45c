//! The skills that are measured in one kind of battle, and the random teams that they are dealt to.

use super::{BalanceOptions, SkillGain};
use crate::Id;
use crate::balance::guard::Guard;
use crate::battle::{Fight, Fighter, Host, Matchup, Scripts, Stage};
use crate::content::{AppliesIn, Item, Registry, Ruleset, Runs, Skill};
use crate::event::{Log, Mode, Outcome, Side};
use crate::random::{Random, nth_seed};
use crate::world::{Entity, World};

/// A deck has at least this many cards, so that a skill seldom meets itself even in a small game.
const SMALLEST_DECK: usize = 20;
/// The defenders are the nearest in strength of this many random teams, so that skills decide more battles.
const OPPONENTS_TRIED: usize = 6;
/// The `Power` of the units that stand in when no character has any.
const STAND_IN_POWER: f64 = 10_000.0;

/// A position in [`Field::skills`], or `None` for no skill.
pub(super) type Card = Option<usize>;

pub(super) struct Field<'a> {
    pub mode: Mode,
    pub skills: Vec<&'a Item<Skill>>,
    pub matchups: u64,
    pub team_size: usize,
    seed: u64,
    rules: &'a Item<Ruleset>,
    /// The characters that can fight in this mode, without their own skills.
    roster: World,
}

/// One random matchup.
#[derive(Clone)]
pub(super) struct Deal {
    /// By side and slot: a position in the roster, and its card.
    pub teams: [Vec<(usize, Card)>; 2],
    /// The rest of the deal's stream.
    pub random: Random,
}

/// How a deal's battle went.
pub(super) struct Played {
    /// The attacker's: 1 for a win, and a half for a draw.
    pub score: f64,
    /// Each skill that was dealt, and whether it fired.
    pub fired: Vec<(usize, bool)>,
}

fn strength_stat(mode: Mode) -> &'static str {
    if mode == Mode::Clash { "Power" } else { "Health" }
}

impl<'a> Field<'a> {
    /// Gives each skill to the field that can measure it, and a row to each of the rest.
    pub fn sort_skills(
        content: &'a Registry,
        scripts: &dyn Scripts,
        rules: &'a Item<Ruleset>,
        options: &BalanceOptions,
    ) -> ([Field<'a>; 2], Vec<SkillGain>) {
        let mut fields = [Mode::Clash, Mode::Encounter].map(|mode| Field {
            mode,
            skills: Vec::new(),
            matchups: 0,
            team_size: options.team_size.unwrap_or(if mode == Mode::Clash { 5 } else { 2 }),
            seed: nth_seed(options.seed, mode as u64),
            rules,
            roster: roster(&mut Host { content, scripts, log: &mut Log::new(false, 0) }, rules, mode),
        });
        let mut unmeasured = Vec::new();
        for skill in &content.skills.items {
            match mode_for(skill, content, &fields, options.mode) {
                Ok(mode) => fields[mode as usize].skills.push(skill),
                Err(reason) => unmeasured.push(SkillGain::of(skill, Some(reason))),
            }
        }
        for field in &mut fields {
            let (for_a_card, most) = if field.mode == Mode::Clash { (600, 150_000) } else { (120, 10_000) };
            field.matchups = options.matchups.unwrap_or((field.deck() as u64 * for_a_card).min(most));
        }
        if fields[0].roster.entities.is_empty() {
            let mut stand_in = Entity::new("stand_in".into(), None);
            stand_in.bases.push(("Power".into(), STAND_IN_POWER));
            let mut host = Host { content, scripts, log: &mut Log::new(false, 0) };
            fields[0].roster.spawn(&mut host.cx(&mut Random::new(0)), stand_in);
        }
        (fields, unmeasured)
    }

    /// A card for each skill, and the rest blank.
    fn deck(&self) -> usize {
        (self.skills.len() * 5 / 4).max(SMALLEST_DECK)
    }

    /// The matchup of this number. It depends on nothing else but the seed.
    pub fn deal(&self, number: u64) -> Deal {
        let mut random = Random::new(nth_seed(self.seed, number));
        let strength = |team: &[usize]| -> f64 {
            team.iter().map(|&unit| self.roster.entities[unit].stat(strength_stat(self.mode))).sum()
        };
        let ours = self.draw_team(&mut random);
        let tried = (0..OPPONENTS_TRIED).map(|_| self.draw_team(&mut random));
        let gaps = tried.map(|team| ((strength(&team) - strength(&ours)).abs(), team));
        let (_, theirs) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let mut card = || Some(random.below(self.deck())).filter(|card| *card < self.skills.len());
        let teams = [ours, theirs].map(|team| team.into_iter().map(|unit| (unit, card())).collect());
        Deal { teams, random }
    }

    /// A character is on a team twice only if there are too few.
    fn draw_team(&self, random: &mut Random) -> Vec<usize> {
        let (mut team, characters) = (Vec::with_capacity(self.team_size), self.roster.entities.len());
        while team.len() < self.team_size {
            let unit = random.below(characters);
            if team.len() >= characters || !team.contains(&unit) {
                team.push(unit);
            }
        }
        team
    }

    /// A copy of the roster, for [`Field::play`].
    pub fn bench(&self) -> World {
        self.roster.clone()
    }

    /// Fights a deal. Deals that differ only in their cards are fought on the same seed.
    pub fn play(&self, deal: &Deal, bench: &mut World, guard: &Guard<'_>, log: &mut Log) -> Option<Played> {
        let fighter = |&(unit, card): &(usize, Card)| {
            let skill = card.map(|card| self.skills[card].head.id());
            skill.into_iter().fold(Fighter::entity(&self.roster.entities[unit].id), |fighter, id| fighter.skill(id))
        };
        let matchup = Matchup::new(deal.teams[0].iter().map(fighter), deal.teams[1].iter().map(fighter));
        let (mut host, mut random) = (guard.host(log), deal.random.clone());
        let mut stage = Stage::new(host.cx(&mut random), guard, bench, None, self.rules);
        let mut fight =
            Fight::prepare(&mut stage, &matchup.mode(self.mode)).map_err(|error| host.log.report(error)).ok()?;
        fight.begin(&mut host, random.seed());
        fight.run(&mut host);

        let score = match fight.battle.outcome {
            Outcome::Win => 1.0,
            Outcome::Draw => 0.5,
            Outcome::Loss => 0.0,
        };
        // The first instances are those of the cards, in the order of their units.
        let cards = deal.teams.iter().flatten().filter_map(|(_, card)| *card);
        Some(Played { score, fired: cards.zip(fight.battle.skills.iter().map(|skill| skill.fired.1)).collect() })
    }
}

impl Played {
    pub fn score_of(&self, side: Side) -> f64 {
        if side == Side::Attacker { self.score } else { 1.0 - self.score }
    }
}

fn roster(host: &mut Host<'_>, rules: &Item<Ruleset>, mode: Mode) -> World {
    let (content, mut world) = (host.content, World::default());
    for character in &content.characters.items {
        let mut entity = Entity::new(character.head.id().clone(), Some(character.head.id().clone()));
        entity.lost_skills = entity.skills(content).cloned().collect::<Vec<Id>>();
        let is_strong = character.attributes().any(|(code, value)| code == strength_stat(mode) && value > 0.0);
        let is_armed = || entity.abilities(content, rules, |_| true).iter().any(|(_, giver)| *giver != "everyone");
        if is_strong && (mode == Mode::Clash || is_armed() || !rules.abilities.is_empty()) {
            let (scripts, mut random) = (host.scripts, Random::new(0));
            Stage::new(host.cx(&mut random), scripts, &mut world, None, rules)
                .change(|world, cx| world.spawn(cx, entity));
        }
    }
    world
}

/// The kind of battle in which to measure a skill, or why there is none.
fn mode_for(
    skill: &Item<Skill>,
    content: &Registry,
    fields: &[Field<'_>; 2],
    wanted: Option<Mode>,
) -> Result<Mode, &'static str> {
    let hooks = skill.head.code.map(|code| content.binding(code).hooks).unwrap_or_default();
    let has = |runs: Runs| hooks.iter().any(|hook| hook.runs() == runs);
    let for_clashes = has(Runs::InClashes);
    let for_encounters = has(Runs::InEncounters) || skill.grants_action.is_some();
    let for_either =
        has(Runs::InAnyBattle) || has(Runs::Anywhere) || !skill.modifiers.is_empty() || !skill.buffs.is_empty();
    if skill.head.code.is_some_and(|code| content.binding(code).script.is_none()) {
        return Err("has a script that did not load");
    }
    if skill.applies_in == AppliesIn::Expedition || !(for_clashes || for_encounters || for_either) {
        return Err("takes no part in battles");
    }

    // A skill that would run in both goes where its own mod's characters fight, or else where any do.
    let own_mod = &skill.head.span.file.mod_id;
    let fighters = |field: &Field<'_>| {
        let mut characters = field.roster.entities.iter().filter_map(|entity| entity.definition(content));
        (characters.any(|found| found.head.span.file.mod_id == *own_mod), !field.roster.entities.is_empty())
    };
    let mode = wanted.unwrap_or_else(|| match (for_clashes, for_encounters) {
        (true, false) => Mode::Clash,
        (false, true) => Mode::Encounter,
        _ if fighters(&fields[1]) > fighters(&fields[0]) => Mode::Encounter,
        _ => Mode::Clash,
    });
    match mode {
        Mode::Clash if !(for_clashes || for_either) => Err("cannot act in a clash"),
        Mode::Encounter if !(for_encounters || for_either) => Err("cannot act in an encounter"),
        Mode::Encounter if fields[1].roster.entities.is_empty() => Err("needs a character with Health and an ability"),
        _ => Ok(mode),
    }
}
