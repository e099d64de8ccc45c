//! Fights the random matchups, and keeps each card's score.

use std::collections::BTreeMap;

use super::SkillGain;
use super::league::{League, Played};
use super::runner::Runner;
use crate::balance::statistics::{Interval, Moments};
use crate::content::{Item, Skill};
use crate::event::Side;

/// A card that was dealt fewer times than this has no gain.
const FEWEST_DEALS: u64 = 20;

/// A measured change of the win rate.
#[derive(Clone, Copy)]
pub(super) struct Gain {
    pub mean: f64,
    pub variance: f64,
}

/// The scores of teams, by what they held.
#[derive(Default)]
pub(super) struct Study {
    /// Of a unit that held no skill.
    blank: Moments,
    /// By position in the league's skills.
    skills: Vec<Moments>,
    /// Likewise: 1 for each battle in which the skill fired, and 0 for each other.
    fired: Vec<Moments>,
    /// By two different skills, the lower first.
    pub pairs: BTreeMap<[usize; 2], Moments>,
}

impl Study {
    pub fn run(league: &League<'_>, runner: &mut Runner<'_>) -> Study {
        let empty = vec![Moments::default(); league.skills.len()];
        let mut study = Study { skills: empty.clone(), fired: empty, ..Study::default() };
        let take = |_, battle: Option<Played>| {
            if let Some(battle) = battle {
                study.add(&battle, league.teams.dealt_sides());
            }
        };
        runner.fight(league.teams, 0..league.matchups, 1, |ring, number| league.play(league.deal(number), ring), take);
        study
    }

    fn add(&mut self, battle: &Played, dealt_sides: &[Side]) {
        for &side in dealt_sides {
            let team = &battle.teams[side as usize];
            let score = battle.score_of(side);
            for unit in team {
                match unit.card {
                    Some(skill) => self.skills[skill].add(score),
                    None => self.blank.add(score),
                }
            }
            let skills = || team.iter().filter_map(|unit| unit.card);
            for first in skills() {
                for second in skills().filter(|second| first < *second) {
                    self.pairs.entry([first, second]).or_default().add(score);
                }
            }
        }
        for &(skill, fired) in &battle.fired {
            self.fired[skill].add(if fired { 1.0 } else { 0.0 });
        }
    }

    /// The win rate of a team in which a unit holds nothing.
    pub fn baseline(&self) -> f64 {
        self.blank.mean
    }

    /// A skill's gain, unless it was dealt too seldom to tell.
    pub fn gain(&self, card: usize) -> Option<Gain> {
        let held = &self.skills[card];
        if held.count.min(self.blank.count) < FEWEST_DEALS {
            return None;
        }
        let variance = held.variance_of_mean() + self.blank.variance_of_mean();
        Some(Gain { mean: held.mean - self.blank.mean, variance })
    }

    /// A row for each of the league's skills, in its order.
    pub fn gains(&self, league: &League<'_>) -> Vec<SkillGain> {
        let row = |(card, skill): (usize, &Item<Skill>)| {
            let Some(gain) = self.gain(card) else {
                let row = SkillGain::of(skill, Some("was dealt too seldom; fight more matchups"));
                return SkillGain { mode: Some(league.teams.mode), ..row };
            };
            SkillGain {
                mode: Some(league.teams.mode),
                gain: Some(gain.mean),
                interval: Some(Interval::around(gain.mean, gain.variance).within_one()),
                fired: skill.meta.binding.is_some().then_some(self.fired[card].mean),
                ..SkillGain::of(skill, None)
            }
        };
        league.skills.iter().copied().enumerate().map(row).collect()
    }
}
