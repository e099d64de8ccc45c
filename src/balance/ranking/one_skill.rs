//! Measures one skill alone, for tuning it: each matchup is fought with it and without it, on the same seed.

use std::sync::Arc;

use super::league::{Card, Deal, League, Played};
use super::rarities::median;
use super::runner::{Ring, Runner};
use super::study::Study;
use super::teams::Teams;
use super::{BalanceOptions, Brief};
use crate::balance::Measurement;
use crate::balance::pool::Content;
use crate::balance::statistics::Moments;
use crate::content::{Item, Ruleset};
use crate::event::Mode;
use crate::{Diagnostic, Id, Result};

pub(crate) fn mode_of_skill(mods: Arc<dyn Content>, rules: &Item<Ruleset>, skill: &Id) -> Result<Mode> {
    let options = BalanceOptions::default();
    let (brief, teams) = Brief::of(&mods, rules, &options)?;
    Ok(league_of(&brief, &teams, skill)?.0.teams.mode)
}

/// The median gain of the other skills of its rarity.
pub(crate) fn median_gain_of_peers(
    mods: Arc<dyn Content>,
    rules: &Item<Ruleset>,
    skill: &Id,
    options: &BalanceOptions,
) -> Result<f64> {
    let (brief, teams) = Brief::of(&mods, rules, options)?;
    let (league, card) = league_of(&brief, &teams, skill)?;
    let rarity = league.skills[card].rarity;
    let peers: Vec<usize> =
        (0..league.skills.len()).filter(|&other| other != card && league.skills[other].rarity == rarity).collect();
    let no_peers = || {
        let kind = league.teams.mode.name();
        Diagnostic::error(format!("no other {} skill was measured in a {kind}, to compare with", rarity.name()))
            .with_hint("give the gain that is wanted as the target, or name an attacker and a defender")
    };
    if peers.is_empty() {
        return Err(no_peers());
    }
    let mut runner = Runner::new(mods.clone(), options);
    runner.progress.total = league.matchups;
    let study = Study::run(&league, &mut runner);
    median(peers.iter().filter_map(|&peer| Some(study.gain(peer)?.mean)).collect()).ok_or_else(no_peers)
}

/// Half of the options' matchups are fought with the skill, and the same again without it.
pub(crate) fn gain_of_skill(
    mods: Arc<dyn Content>,
    rules: &Item<Ruleset>,
    skill: &Id,
    options: &BalanceOptions,
) -> Result<Measurement> {
    let (brief, teams) = Brief::of(&mods, rules, options)?;
    let (league, card) = league_of(&brief, &teams, skill)?;
    let trials = league.matchups.div_ceil(2);
    let mut runner = Runner::new(mods.clone(), options);
    runner.progress.total = 2 * trials;
    let mut gain = Moments::default();
    let job = |ring: &mut Ring<'_>, number| {
        let [without, with] = variants(&league, number, [None, Some(card)]).map(|deal| league.play(deal, ring));
        let score = |battle: Played| battle.score_of(league.teams.side_of(number));
        Some(score(with?) - score(without?))
    };
    let take = |_, difference: Option<f64>| {
        if let Some(difference) = difference {
            gain.add(difference);
        }
    };
    runner.fight(league.teams, 0..trials, 2, job, take);
    let problems = runner.problems.0;
    if gain.count == 0 {
        return Err(problems.into_iter().next().unwrap_or_else(|| Diagnostic::error("no battle was fought")));
    }
    let interval = gain.interval_of_gain();
    Ok(Measurement { figure: gain.mean, interval, battles: 2 * gain.count, problems })
}

/// The league that measures a skill, and its card there.
fn league_of<'a>(brief: &Brief<'a>, teams: &'a [Teams<'a>; 2], skill: &Id) -> Result<(League<'a>, usize)> {
    let (leagues, unmeasured) = League::divide_skills(brief, teams);
    for league in leagues {
        if let Some(card) = league.skills.iter().position(|dealt| dealt.meta.id() == skill) {
            return Ok((league, card));
        }
    }
    let reason = unmeasured.iter().find(|row| row.id == *skill).and_then(|row| row.unmeasured);
    let error = Diagnostic::error(format!("`{skill}` has no gain: it {}", reason.unwrap_or("is not dealt")));
    Err(error.with_hint("name an attacker and a defender to tune it for"))
}

/// One random matchup, with each card in turn on one unit.
fn variants(league: &League<'_>, number: u64, cards: [Card; 2]) -> [Deal; 2] {
    let mut deal = league.deal(number);
    let side = league.teams.side_of(number) as usize;
    let holder = deal.random.below(deal.teams[side].len());
    let with = |card| {
        let mut deal = deal.clone();
        deal.teams[side][holder].card = card;
        deal
    };
    cards.map(with)
}
