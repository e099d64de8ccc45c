//! One matchup, fought many times.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use super::chunk::Chunk;
use super::guard::{Guard, Runaways};
use super::memory::BattleMemory;
use super::options::RunProgress;
use super::pool::{Content, Pool};
use super::report::Estimate;
use super::statistics::Interval;
use super::tally::{Changes, Tally};
use super::{Comparison, SimOptions, SimReport};
use crate::Diagnostic;
use crate::battle::{Fight, Host};
use crate::event::Mode;

/// A run that aims at an error does not trust an interval from fewer battles than this.
const FEWEST_FOR_A_TARGET: u64 = 1_000;
const DEFAULT_CLASHES: u64 = 100_000;
const DEFAULT_ENCOUNTERS: u64 = 1_000;
// A run ends only between chunks, so their sizes are part of its result.
const CLASHES_IN_A_CHUNK: u64 = 1_000;
const ENCOUNTERS_IN_A_CHUNK: u64 = 20;

/// A matchup that is ready to be fought many times. [`Game::simulation`](crate::Game::simulation) gives one.
///
/// It keeps the units and the mods as they were then, and needs neither the game nor its session.
///
/// ```
/// use skillforge::{Engine, Fighter, Matchup, Session, SimOptions};
///
/// let team = |power| [Fighter::new("unit").stat("Power", power)];
/// let (engine, mut session) = (Engine::builder().load(), Session::new(7));
/// let mut game = engine.open(&mut session);
/// let even = game.simulation(&Matchup::new(team(100.0), team(100.0)))?;
/// let favoured = game.simulation(&Matchup::new(team(105.0), team(100.0)))?;
///
/// let options = SimOptions::default().until_error(0.01);
/// assert!((even.run(&options).win - 0.5).abs() < 0.03);
/// assert!(favoured.compare(&even, &options).difference.intervals.win.low > 0.15);
/// # Ok::<(), skillforge::Diagnostic>(())
/// ```
#[derive(Clone)]
pub struct Simulation {
    pub(crate) content: Arc<dyn Content>,
    pub(crate) fight: Fight,
    pub(crate) seed: u64,
    /// What setting the battle up had to say.
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) memory: Option<Arc<BattleMemory>>,
}

impl Simulation {
    /// Has it keep its first 200,000 battles, so that later runs and comparisons on the same seeds need not fight those
    /// again. That halves the time of comparing each save with the one before. No result depends on it.
    #[must_use]
    pub fn remembering(self) -> Simulation {
        Simulation { memory: Some(Arc::default()), ..self }
    }

    /// Fights the battles, each from its own seed. The same options give the same report every time.
    ///
    /// If a ruleset's script fails, the run stops before that battle, and an error with the code `rules` is in the report.
    pub fn run(&self, options: &SimOptions) -> SimReport {
        let plan = Plan::new(&self.fight, options);
        let mut tally = self.tally();
        _ = Pool::new(vec![self.content.clone()], options.threads).run(
            plan.chunks(),
            |guards, chunk| self.chunk(&guards[0], self.seed, plan.numbers(chunk)),
            |chunk| {
                tally.add(chunk);
                if tally.has_failed {
                    return ControlFlow::Break(());
                }
                plan.after_chunk(tally.battles(), tally.win_rate(), tally.intervals().win)
            },
        );
        tally.report(&self.fight, self.content.registry(), self.seed)
    }

    /// Fights this and `baseline` on this one's seeds. The two may come from different engines, or from one engine
    /// before and after a reload.
    pub fn compare(&self, baseline: &Simulation, options: &SimOptions) -> Comparison {
        let plan = Plan::new(&self.fight, options);
        let mut ours = self.tally();
        let mut theirs = baseline.tally();
        let mut changes = Changes::default();
        _ = Pool::new(vec![self.content.clone(), baseline.content.clone()], options.threads).run(
            plan.chunks(),
            |guards, chunk| {
                let new = self.chunk(&guards[0], self.seed, plan.numbers(chunk));
                let old = baseline.chunk(&guards[1], self.seed, plan.numbers(chunk));
                (new, old)
            },
            |(new, old)| {
                changes.add(&new, &old);
                ours.add(new);
                theirs.add(old);
                if ours.has_failed || theirs.has_failed {
                    return ControlFlow::Break(());
                }
                let difference = changes.difference();
                plan.after_chunk(ours.battles(), difference.win, difference.intervals.win)
            },
        );
        Comparison {
            report: ours.report(&self.fight, self.content.registry(), self.seed),
            baseline: theirs.report(&baseline.fight, baseline.content.registry(), self.seed),
            difference: changes.difference(),
        }
    }

    fn chunk(&self, guard: &Guard<'_>, seed: u64, numbers: Range<u64>) -> Chunk {
        let fight = || Chunk::fight(&self.fight, guard, seed, numbers.clone());
        self.memory.as_ref().map_or_else(fight, |memory| memory.recall_or_fight(guard, seed, numbers.clone(), fight))
    }

    fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        tally.problems.extend(self.warnings.iter().cloned());
        tally
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Simulation").field("seed", &self.seed).finish_non_exhaustive()
    }
}

/// Fights a prepared battle `battles` times on this thread, with the host's own scripts.
pub(crate) fn simulate(fight: &Fight, host: &Host<'_>, battles: u64, seed: u64) -> SimReport {
    let options = SimOptions::default().battles(battles);
    let plan = Plan::new(fight, &options);
    let guard = Guard::new(host.content, host.scripts, Runaways::new());
    let mut tally = Tally::default();
    for chunk in 0..plan.chunks() {
        tally.add(Chunk::fight(fight, &guard, seed, plan.numbers(chunk)));
        if tally.has_failed {
            break;
        }
    }
    tally.report(fight, host.content, seed)
}

/// How a run is cut into chunks of some milliseconds, and when it ends.
struct Plan<'a> {
    max_battles: u64,
    chunk_size: u64,
    options: &'a SimOptions,
}

impl Plan<'_> {
    fn new<'a>(fight: &Fight, options: &'a SimOptions) -> Plan<'a> {
        let is_clash = fight.battle.mode() == Mode::Clash;
        let max_battles = match options.battles {
            Some(battles) => battles,
            None if options.until_error.is_some() => u64::MAX,
            None if is_clash => DEFAULT_CLASHES,
            None => DEFAULT_ENCOUNTERS,
        };
        let chunk_size = match fight.battle.policies.look_ahead() {
            _ if is_clash => CLASHES_IN_A_CHUNK,
            true => 1,
            false => ENCOUNTERS_IN_A_CHUNK,
        };
        Plan { max_battles, chunk_size, options }
    }

    fn chunks(&self) -> u64 {
        self.max_battles.div_ceil(self.chunk_size)
    }

    /// The numbers of a chunk's battles.
    fn numbers(&self, chunk: u64) -> Range<u64> {
        let first = chunk * self.chunk_size;
        first..first.saturating_add(self.chunk_size).min(self.max_battles)
    }

    /// Notifies the listeners, and decides whether to go on. `win` is the figure that the run is for.
    fn after_chunk(&self, done: u64, win: f64, interval: Interval) -> ControlFlow<()> {
        // An error shrinks with the root of the number of battles.
        let needed = |target: f64| (done as f64 * (interval.error() / target).powi(2)).ceil() as u64;
        let wanted = self.options.until_error.map_or(u64::MAX, needed);
        let expected = wanted.max(FEWEST_FOR_A_TARGET).min(self.max_battles).max(done);
        self.options.on_progress.notify(RunProgress { done, total: expected })?;
        self.options.on_estimate.notify(Estimate { battles: done, expected, win, interval })?;
        if done < expected { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}
