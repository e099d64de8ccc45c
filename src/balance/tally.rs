//! Fights a chunk of battles, and adds chunks up in a fixed amount of memory.

use std::ops::Range;

use super::SimReport;
use super::guard::Guard;
use super::histogram::Histogram;
use super::lab::{Difference, Interval, Intervals, Replay, Replays, SkillRate};
use super::statistics::Moments;
use crate::Diagnostic;
use crate::battle::Fight;
use crate::content::Registry;
use crate::event::{Event, Log, Outcome};
use crate::random::nth_seed;

/// A run lists no more errors than this, and as many warnings.
const MOST_PROBLEMS: usize = 100;

/// The problems of a run. A message may hold a number that differs in every battle, so each place speaks once.
#[derive(Default)]
pub(super) struct Problems(pub Vec<Diagnostic>);

impl Problems {
    pub fn add(&mut self, problem: Diagnostic) {
        let is_same = |known: &Diagnostic| match (known.span(), problem.span()) {
            (Some(a), Some(b)) if problem.is_error() && known.is_error() => {
                a.file.path == b.file.path && a.range() == b.range()
            }
            _ => known.message() == problem.message() && known.file() == problem.file(),
        };
        let alike = self.0.iter().filter(|known| known.is_error() == problem.is_error());
        if alike.count() < MOST_PROBLEMS && !self.0.iter().any(is_same) {
            self.0.push(problem);
        }
    }
}

impl Extend<Diagnostic> for Problems {
    fn extend<T: IntoIterator<Item = Diagnostic>>(&mut self, problems: T) {
        problems.into_iter().for_each(|problem| self.add(problem));
    }
}

/// Takes the diagnostics out of a log.
pub(super) fn drain(log: &mut Log) -> impl Iterator<Item = Diagnostic> + use<> {
    log.take_since(0).into_iter().filter_map(|event: Event| event.diagnostic().cloned())
}

#[derive(Clone, Copy, Default)]
struct SkillCounts {
    fired: u64,
    fired_and_won: u64,
    suppressed: u64,
}

pub(super) struct Chunk {
    battles: Vec<Replay>,
    /// How many of them, from the first, ran with no script held back by the guard.
    replayable: usize,
    skills: Vec<SkillCounts>,
    problems: Vec<Diagnostic>,
}

impl Chunk {
    /// Fights the battles of a run that have these numbers. No events are built.
    pub fn fight(prepared: &Fight, guard: &Guard<'_>, run_seed: u64, numbers: Range<u64>) -> Chunk {
        let (mut fight, mut log) = (prepared.clone(), Log::new(false, 0));
        let mut host = guard.host(&mut log);
        let mut chunk = Chunk {
            battles: Vec::with_capacity((numbers.end - numbers.start) as usize),
            replayable: 0,
            skills: vec![SkillCounts::default(); prepared.battle.skills.len()],
            problems: Vec::new(),
        };
        for seed in numbers.map(|number| nth_seed(run_seed, number)) {
            chunk.replayable += usize::from(guard.is_idle());
            fight.begin(&mut host, seed);
            fight.run(&mut host);
            let battle = &fight.battle;
            let (outcome, [attacker_total, defender_total]) = (battle.outcome, battle.totals);
            let (attempts, rounds) = (battle.attempt, battle.encounter.round);
            chunk.battles.push(Replay { seed, outcome, attacker_total, defender_total, attempts, rounds });
            for (counts, skill) in chunk.skills.iter_mut().zip(&battle.skills) {
                let won = outcome.seen_by(battle.side_of(skill.unit)) == Outcome::Win;
                counts.fired += u64::from(skill.fired.1);
                counts.fired_and_won += u64::from(skill.fired.1 & won);
                counts.suppressed += u64::from(skill.suppressed);
            }
            if host.log.mark() > 0 {
                let note = format!("first in the battle with seed {seed}");
                chunk.problems.extend(drain(host.log).map(|problem| problem.with_note(&note)));
            }
        }
        chunk
    }
}

#[derive(Default)]
pub(super) struct Tally {
    outcomes: [u64; 3],
    totals: [Moments; 2],
    attempts: u64,
    rounds: u64,
    histogram: Histogram,
    skills: Vec<SkillCounts>,
    widest_win: Option<Replay>,
    widest_loss: Option<Replay>,
    closest: Option<Replay>,
    longest: Option<Replay>,
    pub problems: Problems,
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
            self.outcomes[battle.outcome as usize] += 1;
            self.totals[0].add(battle.attacker_total);
            self.totals[1].add(battle.defender_total);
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
        self.problems.extend(chunk.problems);
    }

    pub fn battles(&self) -> u64 {
        self.totals[0].count
    }

    pub fn intervals(&self) -> Intervals {
        intervals(self.outcomes.map(|count| Interval::of_rate(count, self.battles())), &self.totals)
    }

    pub fn report(self, fight: &Fight, content: &Registry, seed: u64) -> SimReport {
        let (battles, intervals) = (self.battles(), self.intervals());
        let share = |count: u64| count as f64 / battles.max(1) as f64;
        let [win, draw, loss] = self.outcomes.map(share);
        let skills = fight.battle.skills.iter().zip(&self.skills).map(|(instance, counts)| SkillRate {
            skill: instance.id.clone(),
            name: instance.skill(content).map_or(&instance.id, |skill| &skill.head.name).clone(),
            unit: fight.world.unit_ref(instance.unit),
            fired: instance.hooks.iter().next().map(|_| share(counts.fired)),
            suppressed: share(counts.suppressed),
            win_when_fired: (counts.fired > 0).then(|| counts.fired_and_won as f64 / counts.fired as f64),
        });
        let (rout, upset) =
            if win >= loss { (self.widest_win, self.widest_loss) } else { (self.widest_loss, self.widest_win) };
        SimReport {
            seed,
            mode: fight.battle.mode,
            battles,
            win,
            draw,
            loss,
            mean_attacker_total: self.totals[0].mean,
            mean_defender_total: self.totals[1].mean,
            sd_attacker_total: self.totals[0].variance().sqrt(),
            sd_defender_total: self.totals[1].variance().sqrt(),
            mean_attempts: share(self.attempts),
            mean_rounds: share(self.rounds),
            intervals,
            histogram: self.histogram.finish(),
            skills: skills.collect(),
            replays: Replays { upset, rout, closest: self.closest, longest: self.longest },
            diagnostics: self.problems.0,
        }
    }
}

fn intervals([win, draw, loss]: [Interval; 3], totals: &[Moments; 2]) -> Intervals {
    Intervals { win, draw, loss, mean_attacker_total: totals[0].interval(), mean_defender_total: totals[1].interval() }
}

/// How battles differ from the baseline's battles of the same seeds.
#[derive(Default)]
pub(super) struct Changes {
    /// By outcome, the battles that came to have it, and those that ceased to.
    gained: [u64; 3],
    lost: [u64; 3],
    totals: [Moments; 2],
    first_seed: Option<u64>,
}

impl Changes {
    pub fn add(&mut self, chunk: &Chunk, baseline: &Chunk) {
        for (new, old) in chunk.battles.iter().zip(&baseline.battles) {
            self.totals[0].add(new.attacker_total - old.attacker_total);
            self.totals[1].add(new.defender_total - old.defender_total);
            if new.outcome != old.outcome {
                self.gained[new.outcome as usize] += 1;
                self.lost[old.outcome as usize] += 1;
                self.first_seed.get_or_insert(new.seed);
            }
        }
    }

    pub fn difference(&self) -> Difference {
        let (battles, outcomes) = (self.totals[0].count, [0, 1, 2].map(|at| (self.gained[at], self.lost[at])));
        let [win, draw, loss] = outcomes.map(|(gained, lost)| (gained as f64 - lost as f64) / battles.max(1) as f64);
        Difference {
            win,
            draw,
            loss,
            mean_attacker_total: self.totals[0].mean,
            mean_defender_total: self.totals[1].mean,
            intervals: intervals(
                outcomes.map(|(gained, lost)| Interval::of_change(gained, lost, battles)),
                &self.totals,
            ),
            changed: self.gained.iter().sum(),
            changed_seed: self.first_seed,
        }
    }
}
