//! Adds chunks up into a report, in a fixed amount of memory.

use super::SimReport;
use super::abilities::Accounts;
use super::chunk::{Chunk, SkillCounts};
use super::histogram::Histogram;
use super::lab::{Difference, Interval, Intervals, Replay, Replays, SkillRate};
use super::outcomes::Outcomes;
use super::problems::Problems;
use super::statistics::Moments;
use crate::battle::Fight;
use crate::content::Hooks;
use crate::content::Registry;
use crate::event::Outcome;

#[derive(Default)]
pub(super) struct Tally {
    outcomes: Outcomes,
    attacker_total: Moments,
    defender_total: Moments,
    attempts: u64,
    rounds: u64,
    histogram: Histogram,
    skills: Vec<SkillCounts>,
    accounts: Accounts,
    widest_win: Option<Replay>,
    widest_loss: Option<Replay>,
    closest: Option<Replay>,
    longest: Option<Replay>,
    pub problems: Problems,
    pub has_failed: bool,
}

/// Keeps whichever of two battles ranks higher, and of equals the earlier.
#[inline]
fn keep_highest<R: PartialOrd>(kept: &mut Option<Replay>, battle: &Replay, rank: impl Fn(&Replay) -> R) {
    if kept.as_ref().is_none_or(|kept| rank(battle) > rank(kept)) {
        *kept = Some(*battle);
    }
}

impl Tally {
    pub fn add(&mut self, chunk: Chunk) {
        for battle in &chunk.battles {
            self.outcomes.add(battle.outcome);
            self.attacker_total.add(battle.attacker_total);
            self.defender_total.add(battle.defender_total);
            self.attempts += u64::from(battle.attempts);
            self.rounds += u64::from(battle.rounds);
            self.histogram.add(battle.margin(), battle.outcome);
        }
        for battle in &chunk.battles[..chunk.replayable] {
            match battle.outcome {
                Outcome::Win => keep_highest(&mut self.widest_win, battle, Replay::margin),
                Outcome::Loss => keep_highest(&mut self.widest_loss, battle, |battle| -battle.margin()),
                Outcome::Draw => {}
            }
            keep_highest(&mut self.closest, battle, |battle| -battle.margin().abs());
            keep_highest(&mut self.longest, battle, |battle| (battle.attempts, battle.rounds));
        }
        self.skills.resize(chunk.skills.len(), SkillCounts::default());
        for (sum, counts) in self.skills.iter_mut().zip(chunk.skills) {
            sum.fired += counts.fired;
            sum.fired_and_won += counts.fired_and_won;
            sum.suppressed += counts.suppressed;
        }
        self.accounts.add(&chunk.accounts);
        self.problems.extend(chunk.problems);
        self.has_failed |= chunk.has_failed;
    }

    pub fn battles(&self) -> u64 {
        self.outcomes.total()
    }

    pub fn win_rate(&self) -> f64 {
        self.per_battle(self.outcomes.wins)
    }

    fn per_battle(&self, count: u64) -> f64 {
        count as f64 / self.battles().max(1) as f64
    }

    pub fn intervals(&self) -> Intervals {
        Intervals {
            win: Interval::of_rate(self.outcomes.wins, self.battles()),
            draw: Interval::of_rate(self.outcomes.draws, self.battles()),
            loss: Interval::of_rate(self.outcomes.losses, self.battles()),
            mean_attacker_total: self.attacker_total.interval(),
            mean_defender_total: self.defender_total.interval(),
        }
    }

    fn replays(&self) -> Replays {
        let attacker_is_favourite = self.outcomes.wins >= self.outcomes.losses;
        Replays {
            upset: if attacker_is_favourite { self.widest_loss } else { self.widest_win },
            rout: if attacker_is_favourite { self.widest_win } else { self.widest_loss },
            closest: self.closest,
            longest: self.longest,
        }
    }

    pub fn report(self, fight: &Fight, content: &Registry, seed: u64) -> SimReport {
        let skills = fight.battle.roster().skills.iter().zip(&self.skills).map(|(instance, counts)| SkillRate {
            skill: instance.id.clone(),
            name: instance.skill(content).map_or(&instance.id, |skill| &skill.meta.name).clone(),
            unit: fight.world.unit_ref(instance.unit),
            fired: (instance.hooks != Hooks::default()).then(|| self.per_battle(counts.fired)),
            suppressed: self.per_battle(counts.suppressed),
            win_when_fired: (counts.fired > 0).then(|| counts.fired_and_won as f64 / counts.fired as f64),
        });
        let (abilities, other_sources) = self.accounts.rates(fight, content, self.battles());
        SimReport {
            seed,
            mode: fight.battle.mode(),
            battles: self.battles(),
            win: self.win_rate(),
            draw: self.per_battle(self.outcomes.draws),
            loss: self.per_battle(self.outcomes.losses),
            mean_attacker_total: self.attacker_total.mean,
            mean_defender_total: self.defender_total.mean,
            sd_attacker_total: self.attacker_total.variance().sqrt(),
            sd_defender_total: self.defender_total.variance().sqrt(),
            mean_attempts: self.per_battle(self.attempts),
            mean_rounds: self.per_battle(self.rounds),
            intervals: self.intervals(),
            skills: skills.collect(),
            abilities,
            other_sources,
            replays: self.replays(),
            whole_margins: !self.histogram.has_fractions,
            histogram: self.histogram.finish(),
            diagnostics: self.problems.0,
        }
    }
}

/// How battles differ from the baseline's battles of the same seeds.
#[derive(Default)]
pub(super) struct Changes {
    /// Of the battles that ended otherwise, the outcomes that they have now.
    gained: Outcomes,
    /// The outcomes that the same battles had in the baseline.
    lost: Outcomes,
    attacker_total: Moments,
    defender_total: Moments,
    first_seed: Option<u64>,
}

impl Changes {
    pub fn add(&mut self, chunk: &Chunk, baseline: &Chunk) {
        for (new, old) in chunk.battles.iter().zip(&baseline.battles) {
            self.attacker_total.add(new.attacker_total - old.attacker_total);
            self.defender_total.add(new.defender_total - old.defender_total);
            if new.outcome != old.outcome {
                self.gained.add(new.outcome);
                self.lost.add(old.outcome);
                self.first_seed.get_or_insert(new.seed);
            }
        }
    }

    pub fn difference(&self) -> Difference {
        let Changes { gained, lost, .. } = self;
        let battles = self.attacker_total.count;
        let change = |gained: u64, lost: u64| (gained as f64 - lost as f64) / battles.max(1) as f64;
        Difference {
            win: change(gained.wins, lost.wins),
            draw: change(gained.draws, lost.draws),
            loss: change(gained.losses, lost.losses),
            mean_attacker_total: self.attacker_total.mean,
            mean_defender_total: self.defender_total.mean,
            intervals: Intervals {
                win: Interval::of_change(gained.wins, lost.wins, battles),
                draw: Interval::of_change(gained.draws, lost.draws, battles),
                loss: Interval::of_change(gained.losses, lost.losses, battles),
                mean_attacker_total: self.attacker_total.interval(),
                mean_defender_total: self.defender_total.interval(),
            },
            changed: gained.total(),
            changed_seed: self.first_seed,
        }
    }
}
