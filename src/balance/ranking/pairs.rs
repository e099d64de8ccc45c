//! Finds the strongest pairs of skills.
//!
//! Of thousands of pairs, those that scored best were partly lucky. So their scores only nominate them, and the
//! figures come from fresh teams, each fought with every nominee and with neither skill.

use super::PairGain;
use super::league::{Card, Deal, League, Played};
use super::runner::{Ring, Runner};
use super::study::{Gain, Study};
use crate::Id;
use crate::balance::statistics::{Interval, Moments};

/// How many meetings a pair needs before half of its apparent synergy is believed.
const MEETINGS_FOR_HALF_BELIEF: f64 = 100.0;
/// One pair is nominated for each so many matchups of the first stage.
const MATCHUPS_FOR_A_NOMINEE: u64 = 600;
const FEWEST_NOMINEES: u64 = 3;
const MOST_NOMINEES: u64 = 24;
/// The first stage has this many matchups for each battle that pairs take.
const MATCHUPS_FOR_A_BATTLE: u64 = 3;
/// A pair that met fewer teams than this gets no row.
const FEWEST_TRIALS: u64 = 10;

/// How many pairs are measured again. A short run has few, so that each still meets enough teams.
fn most_nominees(league: &League<'_>) -> usize {
    (league.matchups / MATCHUPS_FOR_A_NOMINEE).clamp(FEWEST_NOMINEES, MOST_NOMINEES) as usize
}

/// How many fresh matchups are tried. Each is fought once with every nominee, and once with none.
fn trials(league: &League<'_>) -> u64 {
    if league.teams.size < 2 || league.skills.len() < 2 {
        return 0;
    }
    league.matchups / MATCHUPS_FOR_A_BATTLE / (most_nominees(league) as u64 + 1)
}

pub(super) fn most_matchups(league: &League<'_>) -> u64 {
    trials(league) * (most_nominees(league) as u64 + 1)
}

struct Nominee {
    cards: [usize; 2],
    /// The sum of the two skills' own gains.
    apart: Gain,
    /// As the first stage suggests.
    synergy: f64,
}

/// Only pairs with one of the `chosen` skills are looked at.
pub(super) fn strongest(league: &League<'_>, study: &Study, chosen: &[Id], runner: &mut Runner<'_>) -> Vec<PairGain> {
    let nominees = nominate(league, study, chosen);
    let hands: Vec<[Card; 2]> =
        [[None; 2]].into_iter().chain(nominees.iter().map(|pair| pair.cards.map(Some))).collect();
    runner.progress.total -= most_matchups(league) - trials(league) * hands.len() as u64;

    let mut gains = vec![Moments::default(); nominees.len()];
    let numbers = league.matchups..league.matchups + trials(league);
    let take = |number, battles: Option<Vec<Played>>| {
        let score = |battle: &Played| battle.score_of(league.teams.side_of(number));
        let Some([with_neither, with_pairs @ ..]) = battles.as_deref() else { return };
        for (gain, with_pair) in gains.iter_mut().zip(with_pairs) {
            gain.add(score(with_pair) - score(with_neither));
        }
    };
    // A matchup with a battle that fails is left out whole.
    let job = |ring: &mut Ring<'_>, number| {
        variants(league, number, &hands).into_iter().map(|deal| league.play(deal, ring)).collect()
    };
    runner.fight(league.teams, numbers, hands.len() as u64, job, take);

    let row = |(pair, gain): (&Nominee, &Moments)| {
        let heads = pair.cards.map(|card| &league.skills[card].meta);
        let synergy = gain.mean - pair.apart.mean;
        PairGain {
            mode: league.teams.mode,
            skills: heads.map(|meta| meta.id().clone()),
            names: heads.map(|meta| meta.name.clone()),
            gain: gain.mean,
            interval: gain.interval().within_one(),
            synergy,
            synergy_interval: Interval::around(synergy, gain.variance_of_mean() + pair.apart.variance),
        }
    };
    let mut rows: Vec<PairGain> =
        nominees.iter().zip(&gains).filter(|(_, gain)| gain.count >= FEWEST_TRIALS).map(row).collect();
    rows.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    rows
}

/// A third of the nominees are the highest gains, and the rest are those that most exceed the sum of their parts.
fn nominate(league: &League<'_>, study: &Study, chosen: &[Id]) -> Vec<Nominee> {
    let is_chosen: Vec<bool> = league.skills.iter().map(|skill| chosen.contains(skill.meta.id())).collect();
    let appraise = |(&cards, scores): (&[usize; 2], &Moments)| {
        if !cards.iter().any(|&card| is_chosen[card]) {
            return None;
        }
        let first = study.gain(cards[0])?;
        let second = study.gain(cards[1])?;
        let apart = Gain { mean: first.mean + second.mean, variance: first.variance + second.variance };
        let meetings = scores.count as f64;
        // A team scores a half on average, so the baseline is below a half by what an average card gains.
        let expected = 2.0 * study.baseline() - 0.5 + apart.mean;
        let synergy = (scores.mean - expected) * meetings / (meetings + MEETINGS_FOR_HALF_BELIEF);
        Some(Nominee { cards, apart, synergy })
    };
    let mut pairs: Vec<Nominee> = study.pairs.iter().filter_map(appraise).collect();
    pairs.sort_by(|a, b| (b.apart.mean + b.synergy).total_cmp(&(a.apart.mean + a.synergy)));
    let strongest = most_nominees(league).div_ceil(3).min(pairs.len());
    pairs[strongest..].sort_by(|a, b| b.synergy.total_cmp(&a.synergy));
    pairs.truncate(most_nominees(league));
    pairs
}

/// One random matchup, with each hand in turn on two units of one team.
fn variants(league: &League<'_>, number: u64, hands: &[[Card; 2]]) -> Vec<Deal> {
    let mut deal = league.deal(number);
    let side = league.teams.side_of(number);
    let size = deal.teams[side as usize].len();
    let first = deal.random.below(size);
    let second = (first + 1 + deal.random.below(size - 1)) % size;
    let with = |hand: &[Card; 2]| {
        let mut deal = deal.clone();
        let team = &mut deal.teams[side as usize];
        team[first].card = hand[0];
        team[second].card = hand[1];
        deal
    };
    hands.iter().map(with).collect()
}
