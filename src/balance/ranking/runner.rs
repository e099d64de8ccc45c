//! Fights the battles of a ranking on the pool, and keeps count of its progress and problems.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use super::BalanceOptions;
use super::teams::Teams;
use crate::balance::guard::Guard;
use crate::balance::options::{Listener, RunProgress};
use crate::balance::pool::{Content, Pool};
use crate::balance::problems::{Problems, take_problems};
use crate::battle::{Fight, Fighter, Stage, Status, Venue};
use crate::event::{Log, Mode, Outcome, Side};
use crate::random::Random;
use crate::world::World;

const CLASHES_IN_A_CHUNK: u64 = 100;
const ENCOUNTERS_IN_A_CHUNK: u64 = 20;

/// What all stages of a ranking share.
pub(super) struct Runner<'a> {
    pool: Pool,
    on_progress: &'a Listener<RunProgress>,
    stopped: bool,
    pub progress: RunProgress,
    pub problems: Problems,
}

/// Where one thread fights the battles of a chunk.
pub(super) struct Ring<'a> {
    teams: &'a Teams<'a>,
    roster: World,
    guard: &'a Guard<'a>,
    log: Log,
}

impl<'a> Runner<'a> {
    pub fn new(mods: Arc<dyn Content>, options: &'a BalanceOptions) -> Runner<'a> {
        Runner {
            pool: Pool::new(vec![mods], options.threads),
            on_progress: &options.on_progress,
            stopped: false,
            progress: RunProgress { done: 0, total: 0 },
            problems: Problems::default(),
        }
    }

    /// Does `job`, which is of so many battles, for each number, and hands the results to `take` in order.
    pub fn fight<T: Send>(
        &mut self,
        teams: &Teams<'_>,
        numbers: Range<u64>,
        battles_in_a_job: u64,
        job: impl Fn(&mut Ring<'_>, u64) -> Option<T> + Sync,
        mut take: impl FnMut(u64, Option<T>),
    ) {
        if self.stopped {
            return;
        }
        let battles_in_a_chunk = match teams.mode {
            Mode::Clash => CLASHES_IN_A_CHUNK,
            Mode::Encounter if teams.looks_ahead => 1,
            Mode::Encounter => ENCOUNTERS_IN_A_CHUNK,
        };
        let jobs_in_a_chunk = (battles_in_a_chunk / battles_in_a_job).max(1);
        let flow = self.pool.run(
            (numbers.end - numbers.start).div_ceil(jobs_in_a_chunk),
            |guards, chunk| {
                let first = numbers.start + chunk * jobs_in_a_chunk;
                let mut ring = Ring { teams, roster: teams.roster.clone(), guard: &guards[0], log: Log::unread() };
                let numbers = first..numbers.end.min(first + jobs_in_a_chunk);
                let results: Vec<_> = numbers.map(|number| (number, job(&mut ring, number))).collect();
                (results, take_problems(&mut ring.log).collect::<Vec<_>>())
            },
            |(results, problems)| {
                self.problems.extend(problems);
                for (number, result) in results {
                    if result.is_some() {
                        self.progress.done += battles_in_a_job;
                    }
                    take(number, result);
                }
                self.on_progress.notify(self.progress)
            },
        );
        self.stopped = flow == ControlFlow::Break(());
    }
}

impl Ring<'_> {
    /// Fights a battle, whose seed comes from `random`. `None` if it cannot be set up or its rules fail, as is reported.
    pub fn fight(&mut self, fighters: [Vec<Fighter>; 2], mut random: Random) -> Option<Fight> {
        let Ring { teams, guard, .. } = *self;
        let mut host = guard.host(&mut self.log);
        let mut stage = Stage::new(host.cx(&mut random), guard, teams.rules, &mut self.roster, Venue::Session(None));
        let prepared = Fight::prepare(&mut stage, &teams.matchup(fighters));
        drop(stage);
        let mut fight = match prepared {
            Ok(fight) => fight,
            Err(error) => {
                host.log.report(error);
                return None;
            }
        };
        fight.begin(&mut host, random.seed());
        let Status::Failed(mut fault) = fight.run(&mut host) else { return Some(fight) };
        if !teams.has_lineups() {
            fault =
                fault.with_note("the teams were random; if the two sides are not alike, give the ruleset `Lineups`");
        }
        host.log.report(fault);
        None
    }
}

/// What the attacker's outcome is worth to one side. A draw is half a win.
pub(super) fn score(outcome: Outcome, side: Side) -> f64 {
    match outcome.seen_by(side) {
        Outcome::Win => 1.0,
        Outcome::Draw => 0.5,
        Outcome::Loss => 0.0,
    }
}
