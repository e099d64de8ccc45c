//! Fights the deals of a ranking on the pool, and keeps count of its progress and problems.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use super::BalanceOptions;
use super::league::{Deal, League, Played};
use crate::Diagnostic;
use crate::balance::guard::Guard;
use crate::balance::options::{Listener, RunProgress};
use crate::balance::pool::{Content, Pool};
use crate::balance::problems::{Problems, take_problems};
use crate::event::{Log, Mode};

const CLASHES_IN_A_CHUNK: usize = 100;
const ENCOUNTERS_IN_A_CHUNK: usize = 20;

/// What all stages of a ranking share.
pub(super) struct Runner<'a> {
    pool: Pool,
    on_progress: &'a Listener<RunProgress>,
    stopped: bool,
    pub progress: RunProgress,
    pub problems: Problems,
}

/// The battles of one matchup: one for each way in which its cards were dealt.
pub(super) struct Trial {
    pub number: u64,
    pub battles: Vec<Played>,
}

impl<'a> Runner<'a> {
    pub fn new(mods: Arc<dyn Content>, options: &'a BalanceOptions, expected_battles: u64) -> Runner<'a> {
        Runner {
            pool: Pool::new(vec![mods], options.threads),
            on_progress: &options.on_progress,
            stopped: false,
            progress: RunProgress { done: 0, total: expected_battles },
            problems: Problems::default(),
        }
    }

    /// Fights the deals that `deals` gives for each matchup's number, and hands the trials to `take` in order.
    pub fn fight(
        &mut self,
        league: &League<'_>,
        numbers: Range<u64>,
        deals_in_a_trial: usize,
        deals: impl Fn(u64) -> Vec<Deal> + Sync,
        mut take: impl FnMut(Trial),
    ) {
        if self.stopped {
            return;
        }
        let battles_in_a_chunk = if league.mode == Mode::Clash { CLASHES_IN_A_CHUNK } else { ENCOUNTERS_IN_A_CHUNK };
        let trials_in_a_chunk = (battles_in_a_chunk / deals_in_a_trial).max(1) as u64;
        let flow = self.pool.run(
            (numbers.end - numbers.start).div_ceil(trials_in_a_chunk),
            |guards, chunk| {
                let first = numbers.start + chunk * trials_in_a_chunk;
                fight_chunk(league, &guards[0], first..numbers.end.min(first + trials_in_a_chunk), &deals)
            },
            |(trials, problems)| {
                self.problems.extend(problems);
                for trial in trials {
                    self.progress.done += trial.battles.len() as u64;
                    take(trial);
                }
                self.on_progress.notify(self.progress)
            },
        );
        self.stopped = flow == ControlFlow::Break(());
    }
}

/// A trial with a battle that cannot be set up is left out whole.
fn fight_chunk(
    league: &League<'_>,
    guard: &Guard<'_>,
    numbers: Range<u64>,
    deals: impl Fn(u64) -> Vec<Deal>,
) -> (Vec<Trial>, Vec<Diagnostic>) {
    let mut roster = league.copy_roster();
    let mut log = Log::new(false, 0);
    let mut trials = Vec::new();
    for number in numbers {
        let battles = deals(number).into_iter().map(|deal| league.play(deal, &mut roster, guard, &mut log)).collect();
        if let Some(battles) = battles {
            trials.push(Trial { number, battles });
        }
    }
    (trials, take_problems(&mut log).collect())
}
