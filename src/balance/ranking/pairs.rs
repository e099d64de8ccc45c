//! Finds the strongest pairs of skills.
//!
//! Of thousands of pairs, those that scored best were partly lucky. So their scores only nominate them, and the
//! figures come from fresh teams, each fought with every nominee and with neither skill.

use super::PairGain;
use super::field::{Card, Deal, Field, Played};
use super::study::{Lab, Study};
use crate::Id;
use crate::balance::statistics::{Interval, Moments};
use crate::event::Side;

/// How many meetings a pair needs before half of its apparent synergy is believed.
const DOUBT: f64 = 100.0;

/// How many pairs are measured again. A short run has few, so that each still meets enough teams.
fn places(field: &Field<'_>) -> usize {
    (field.matchups / 600).clamp(3, 24) as usize
}

/// Pairs take a third as many matchups as single skills.
fn teams(field: &Field<'_>) -> u64 {
    if field.team_size < 2 || field.skills.len() < 2 { 0 } else { field.matchups / 3 / (places(field) as u64 + 1) }
}

pub(super) fn most_matchups(field: &Field<'_>) -> u64 {
    teams(field) * (places(field) as u64 + 1)
}

struct Nominee {
    cards: [usize; 2],
    /// The sum of the two gains, and its variance.
    apart: (f64, f64),
    /// As the first stage suggests.
    synergy: f64,
}

/// Only pairs with one of the `chosen` skills are looked at.
pub(super) fn strongest(field: &Field<'_>, study: &Study, chosen: &[Id], lab: &mut Lab<'_>) -> Vec<PairGain> {
    let nominees = nominate(field, study, chosen);
    let hands: Vec<[Card; 2]> =
        [[None; 2]].into_iter().chain(nominees.iter().map(|pair| pair.cards.map(Some))).collect();
    lab.progress.end -= most_matchups(field) - teams(field) * hands.len() as u64;

    let mut gains = vec![Moments::default(); nominees.len()];
    let numbers = field.matchups..field.matchups + teams(field);
    let take = |number, lot: Vec<(Deal, Played)>| {
        let score = |(_, played): &(Deal, Played)| played.score_of(side_of(number));
        gains.iter_mut().zip(&lot[1..]).for_each(|(gain, with)| gain.add(score(with) - score(&lot[0])));
    };
    lab.fight(field, numbers, hands.len(), |number| variants(field, number, &hands), take);

    let row = |(pair, gain): (&Nominee, &Moments)| {
        let (heads, synergy) = (pair.cards.map(|card| &field.skills[card].head), gain.mean - pair.apart.0);
        PairGain {
            mode: field.mode,
            skills: heads.map(|head| head.id().clone()),
            names: heads.map(|head| head.name.clone()),
            gain: gain.mean,
            interval: gain.interval().within_one(),
            synergy,
            synergy_interval: Interval::around(synergy, gain.variance_of_mean() + pair.apart.1),
        }
    };
    let mut rows: Vec<PairGain> = nominees.iter().zip(&gains).filter(|(_, gain)| gain.count >= 10).map(row).collect();
    rows.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    rows
}

/// A third of the places go to the highest gains, and the rest to those that most exceed the sum of their parts.
fn nominate(field: &Field<'_>, study: &Study, chosen: &[Id]) -> Vec<Nominee> {
    let is_chosen: Vec<bool> = field.skills.iter().map(|skill| chosen.contains(skill.head.id())).collect();
    let appraise = |(&cards, scores): (&[usize; 2], &Moments)| {
        let (first, second) = (study.gain(cards[0])?, study.gain(cards[1])?);
        let (apart, meetings) = ((first.0 + second.0, first.1 + second.1), scores.count as f64);
        // A team scores a half on average, so the baseline is below a half by what an average card gains.
        let expected = 2.0 * study.baseline() - 0.5 + apart.0;
        let synergy = (scores.mean - expected) * meetings / (meetings + DOUBT);
        (is_chosen[cards[0]] || is_chosen[cards[1]]).then_some(Nominee { cards, apart, synergy })
    };
    let mut pairs: Vec<Nominee> = study.pairs.iter().filter_map(appraise).collect();
    pairs.sort_by(|a, b| (b.apart.0 + b.synergy).total_cmp(&(a.apart.0 + a.synergy)));
    let strongest = places(field).div_ceil(3).min(pairs.len());
    pairs[strongest..].sort_by(|a, b| b.synergy.total_cmp(&a.synergy));
    pairs.truncate(places(field));
    pairs
}

/// One random matchup, with each hand in turn on two units of one team.
fn variants(field: &Field<'_>, number: u64, hands: &[[Card; 2]]) -> Vec<Deal> {
    let mut deal = field.deal(number);
    let first = deal.random.below(field.team_size);
    let second = (first + 1 + deal.random.below(field.team_size - 1)) % field.team_size;
    let with = |hand: &[Card; 2]| {
        let mut deal = deal.clone();
        let team = &mut deal.teams[side_of(number) as usize];
        (team[first].1, team[second].1) = (hand[0], hand[1]);
        deal
    };
    hands.iter().map(with).collect()
}

/// Pairs attack and defend by turns.
fn side_of(number: u64) -> Side {
    if number.is_multiple_of(2) { Side::Attacker } else { Side::Defender }
}
