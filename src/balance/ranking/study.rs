//! Fights the random matchups, and keeps each card's score.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use super::SkillGain;
use super::field::{Card, Deal, Field, Played};
use crate::balance::options::Listener;
use crate::balance::pool::Pool;
use crate::balance::statistics::{Interval, Moments};
use crate::balance::tally::{Problems, drain};
use crate::content::{Item, Skill};
use crate::event::{Log, Mode, Side};

/// What all stages of a ranking share.
pub(super) struct Lab<'a> {
    pub pool: Pool,
    pub problems: Problems,
    pub listener: &'a Listener,
    /// The matchups fought so far, and those expected in all.
    pub progress: Range<u64>,
    pub stopped: bool,
}

impl Lab<'_> {
    /// Fights the deals that `deals` gives for each number, and hands each lot to `take` in order.
    pub fn fight(
        &mut self,
        field: &Field<'_>,
        numbers: Range<u64>,
        deals_in_a_lot: usize,
        deals: impl Fn(u64) -> Vec<Deal> + Sync,
        mut take: impl FnMut(u64, Vec<(Deal, Played)>),
    ) {
        let numbers_in_a_chunk = (if field.mode == Mode::Clash { 100 } else { 20 } / deals_in_a_lot).max(1) as u64;
        let chunks = if self.stopped { 0 } else { (numbers.end - numbers.start).div_ceil(numbers_in_a_chunk) };
        let flow = self.pool.run(
            chunks,
            |guards, chunk| {
                let (mut bench, mut log) = (field.bench(), Log::new(false, 0));
                let first = numbers.start + chunk * numbers_in_a_chunk;
                let mut play = |deal| field.play(&deal, &mut bench, &guards[0], &mut log).map(|played| (deal, played));
                let lots = (first..numbers.end.min(first + numbers_in_a_chunk)).filter_map(|number| {
                    Some((number, deals(number).into_iter().map(&mut play).collect::<Option<Vec<_>>>()?))
                });
                (lots.collect::<Vec<_>>(), drain(&mut log).collect::<Vec<_>>())
            },
            |(lots, problems)| {
                self.problems.extend(problems);
                for (number, lot) in lots {
                    self.progress.start += lot.len() as u64;
                    take(number, lot);
                }
                self.listener.tell(self.progress.start, self.progress.end)
            },
        );
        self.stopped |= flow == ControlFlow::Break(());
    }
}

/// The scores of teams, by what they held.
#[derive(Default)]
pub(super) struct Study {
    blank: Moments,
    /// By position in the field's skills.
    skills: Vec<Moments>,
    fired: Vec<Moments>,
    /// By two different skills, the lower first.
    pub pairs: BTreeMap<[usize; 2], Moments>,
}

impl Study {
    pub fn run(field: &Field<'_>, lab: &mut Lab<'_>) -> Study {
        let empty = vec![Moments::default(); field.skills.len()];
        let mut study = Study { skills: empty.clone(), fired: empty, ..Study::default() };
        let take = |_, lot: Vec<(Deal, Played)>| lot.iter().for_each(|(deal, played)| study.add(deal, played));
        lab.fight(field, 0..field.matchups, 1, |number| vec![field.deal(number)], take);
        study
    }

    fn add(&mut self, deal: &Deal, played: &Played) {
        for (team, side) in deal.teams.iter().zip([Side::Attacker, Side::Defender]) {
            let score = played.score_of(side);
            let cards = || team.iter().map(|(_, card): &(usize, Card)| *card);
            cards().for_each(|card| card.map_or(&mut self.blank, |card| &mut self.skills[card]).add(score));
            for first in cards().flatten() {
                for second in cards().flatten().filter(|second| first < *second) {
                    self.pairs.entry([first, second]).or_default().add(score);
                }
            }
        }
        played.fired.iter().for_each(|&(card, fired)| self.fired[card].add(f64::from(u8::from(fired))));
    }

    /// The win rate of a team in which a unit holds nothing.
    pub fn baseline(&self) -> f64 {
        self.blank.mean
    }

    /// A skill's gain and its variance, unless it was dealt too seldom to tell.
    pub fn gain(&self, card: usize) -> Option<(f64, f64)> {
        const FEWEST: u64 = 20;
        let (held, blank) = (&self.skills[card], &self.blank);
        (held.count.min(blank.count) >= FEWEST)
            .then(|| (held.mean - blank.mean, held.variance_of_mean() + blank.variance_of_mean()))
    }

    /// A row for each of the field's skills, in its order.
    pub fn gains(&self, field: &Field<'_>) -> Vec<SkillGain> {
        let row = |(card, skill): (usize, &Item<Skill>)| {
            let (measured, fired) = (self.gain(card), &self.fired[card]);
            SkillGain {
                mode: Some(field.mode),
                gain: measured.map(|(gain, _)| gain),
                interval: measured.map(|(gain, variance)| Interval::around(gain, variance).within_one()),
                fired: measured.and(skill.head.code).map(|_| fired.mean),
                ..SkillGain::of(skill, measured.is_none().then_some("was dealt too seldom; fight more matchups"))
            }
        };
        field.skills.iter().copied().enumerate().map(row).collect()
    }
}
