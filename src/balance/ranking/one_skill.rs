//! Measures one skill alone, for tuning it: each matchup is fought with it and without it, on the same seed.

use std::sync::Arc;

use super::BalanceOptions;
use super::league::{Card, Deal, League};
use super::pairs::side_of;
use super::rarities::median;
use super::runner::{Runner, Trial};
use super::study::Study;
use crate::balance::Measurement;
use crate::balance::pool::Content;
use crate::balance::statistics::{Interval, Moments};
use crate::content::{Item, Ruleset};
use crate::event::Mode;
use crate::{Diagnostic, Id, Result};

pub(crate) fn mode_of_skill(mods: Arc<dyn Content>, rules: &Item<Ruleset>, skill: &Id) -> Result<Mode> {
    Ok(league_of(&mods, rules, skill, &BalanceOptions::default())?.0.mode)
}

/// The median gain of the other skills of its rarity.
pub(crate) fn median_gain_of_peers(
    mods: Arc<dyn Content>,
    rules: &Item<Ruleset>,
    skill: &Id,
    options: &BalanceOptions,
) -> Result<f64> {
    let (league, card) = league_of(&mods, rules, skill, options)?;
    let rarity = league.skills[card].rarity;
    let peers: Vec<usize> =
        (0..league.skills.len()).filter(|&other| other != card && league.skills[other].rarity == rarity).collect();
    let no_peers = || {
        let kind = league.mode.name();
        Diagnostic::error(format!("no other {} skill was measured in a {kind}, to compare with", rarity.name()))
            .with_hint("give the gain that is wanted as the target, or name an attacker and a defender")
    };
    if peers.is_empty() {
        return Err(no_peers());
    }
    let study = Study::run(&league, &mut Runner::new(mods.clone(), options, league.matchups));
    median(peers.iter().filter_map(|&peer| Some(study.gain(peer)?.mean)).collect()).ok_or_else(no_peers)
}

/// Half of the options' matchups are fought with the skill, and the same again without it.
pub(crate) fn gain_of_skill(
    mods: Arc<dyn Content>,
    rules: &Item<Ruleset>,
    skill: &Id,
    options: &BalanceOptions,
) -> Result<Measurement> {
    let (league, card) = league_of(&mods, rules, skill, options)?;
    let trials = league.matchups.div_ceil(2);
    let mut runner = Runner::new(mods.clone(), options, 2 * trials);
    let mut gain = Moments::default();
    let take = |Trial { number, battles }| {
        gain.add(battles[1].score_of(side_of(number)) - battles[0].score_of(side_of(number)));
    };
    runner.fight(&league, 0..trials, 2, |number| variants(&league, number, [None, Some(card)]), take);
    let problems = runner.problems.0;
    if gain.count == 0 {
        return Err(problems.into_iter().next().unwrap_or_else(|| Diagnostic::error("no battle was fought")));
    }
    // Where no battle has ended otherwise, the next one still might.
    let variance = gain.variance_of_mean() + (gain.count as f64).powi(-2);
    let interval = Interval::around(gain.mean, variance).within_one();
    Ok(Measurement { figure: gain.mean, interval, battles: 2 * gain.count, problems })
}

/// The league that measures a skill, and its card there.
fn league_of<'a>(
    mods: &'a Arc<dyn Content>,
    rules: &'a Item<Ruleset>,
    skill: &Id,
    options: &BalanceOptions,
) -> Result<(League<'a>, usize)> {
    let (leagues, unmeasured) = League::divide_skills(mods.registry(), &*mods.clone().scripts(), rules, options);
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
fn variants(league: &League<'_>, number: u64, cards: [Card; 2]) -> Vec<Deal> {
    let mut deal = league.deal(number);
    let holder = deal.random.below(league.team_size);
    let with = |card| {
        let mut deal = deal.clone();
        deal.teams[side_of(number) as usize][holder].card = card;
        deal
    };
    cards.map(with).into()
}
