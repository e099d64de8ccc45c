//! Runs chunks of work on a private rayon pool, and hands their results back in order.

use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::guard::{Guard, Runaways};
use crate::battle::Scripts;
use crate::content::Registry;
use crate::loader::Mods;

/// Each thread has a Lua state, so more than this would only take memory.
const MAX_THREADS: usize = 256;
/// As much as a main thread has, so that hooks may nest as deeply here as in a single battle.
const STACK_BYTES: usize = 8 << 20;
/// How many chunks each thread may be ahead of the one being added up. This bounds a run's memory.
const CHUNKS_AHEAD: usize = 4;

/// One load of the mods, for use on any thread.
pub(crate) trait Content: Send + Sync {
    fn registry(&self) -> &Registry;

    fn mods(&self) -> &Mods;

    /// The scripts, with a Lua state that is the caller's alone.
    fn scripts(self: Arc<Self>) -> Box<dyn Scripts>;
}

/// The workers of one run. A comparison has two loads of the mods, and every chunk gets a guard for each.
pub(super) struct Pool {
    loads: Vec<Load>,
    threads: usize,
}

/// One load of the mods, and those of its scripts that the run has switched off.
#[derive(Clone)]
struct Load {
    content: Arc<dyn Content>,
    runaways: Runaways,
}

/// What a worker hands back for one chunk.
struct Finished<T> {
    result: T,
    /// For each load, the runaways that were known when the chunk ended.
    runaways: Vec<Runaways>,
}

/// Why a pass over the chunks ended early.
enum Interruption {
    Stopped,
    NewRunaway,
}

impl Pool {
    /// With `threads` at 0 there is one for each core.
    pub fn new(contents: Vec<Arc<dyn Content>>, threads: usize) -> Pool {
        let threads = if threads == 0 { std::thread::available_parallelism().map_or(1, usize::from) } else { threads };
        let loads = contents.into_iter().map(|content| Load { content, runaways: Runaways::new() });
        Pool { loads: loads.collect(), threads: threads.min(MAX_THREADS) }
    }

    /// Does `work` for each chunk, and gives the results to `take` in order, on the calling thread, until that breaks.
    pub fn run<T: Send>(
        &mut self,
        chunks: u64,
        work: impl Fn(&[Guard<'_>], u64) -> T + Sync,
        mut take: impl FnMut(T) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut next_chunk = 0;
        loop {
            let loads = self.loads.clone();
            let job = |chunk| run_chunk(&loads, |guards| work(guards, chunk));
            let pass = map_in_order(self.threads, next_chunk..chunks, job, |finished| {
                next_chunk += 1;
                let found_runaway = self.adopt_runaways(finished.runaways);
                if take(finished.result).is_break() {
                    ControlFlow::Break(Interruption::Stopped)
                } else if found_runaway {
                    ControlFlow::Break(Interruption::NewRunaway)
                } else {
                    ControlFlow::Continue(())
                }
            });
            match pass {
                ControlFlow::Continue(()) => return ControlFlow::Continue(()),
                ControlFlow::Break(Interruption::Stopped) => return ControlFlow::Break(()),
                // Later chunks began without knowing of it. They are done again, as one thread would have done them.
                ControlFlow::Break(Interruption::NewRunaway) => {}
            }
        }
    }

    /// Keeps the runaways that a chunk ended with, and returns whether any is new.
    fn adopt_runaways(&mut self, runaways: Vec<Runaways>) -> bool {
        let mut any_new = false;
        for (load, runaways) in self.loads.iter_mut().zip(runaways) {
            any_new |= runaways.len() > load.runaways.len();
            load.runaways = runaways;
        }
        any_new
    }
}

fn run_chunk<T>(loads: &[Load], work: impl FnOnce(&[Guard<'_>]) -> T) -> Finished<T> {
    let scripts: Vec<Box<dyn Scripts>> = loads.iter().map(|load| load.content.clone().scripts()).collect();
    let guards: Vec<Guard<'_>> = std::iter::zip(loads, &scripts)
        .map(|(load, scripts)| Guard::new(load.content.registry(), &**scripts, load.runaways.clone()))
        .collect();
    let result = work(&guards);
    Finished { result, runaways: guards.into_iter().map(Guard::into_runaways).collect() }
}

/// Like `numbers.map(job).try_for_each(take)`, with the jobs on up to `threads` threads, which end before it returns.
fn map_in_order<T: Send, B>(
    threads: usize,
    numbers: Range<u64>,
    job: impl Fn(u64) -> T + Sync,
    mut take: impl FnMut(T) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let threads = u64::min(threads as u64, numbers.end - numbers.start) as usize;
    if threads > 1 {
        let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        let on_pool = |pool: &ThreadPool| map_on_pool(pool, numbers.clone(), &job, &mut take);
        // Where the system refuses threads, the calling thread does the work.
        if let Ok(flow) = builder.build_scoped(ThreadBuilder::run, on_pool) {
            return flow;
        }
    }
    numbers.map(job).try_for_each(take)
}

/// Keeps a window of jobs under way, and waits for the oldest. A parallel iterator would hold every result until the
/// last was in, and could neither report progress nor stop at an exact chunk.
fn map_on_pool<T: Send, B>(
    pool: &ThreadPool,
    mut numbers: Range<u64>,
    job: &(impl Fn(u64) -> T + Sync),
    mut take: impl FnMut(T) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let cancelled = &AtomicBool::new(false);
    pool.in_place_scope_fifo(|scope| {
        let start = |number| {
            let (sender, receiver) = mpsc::sync_channel(1);
            scope.spawn_fifo(move |_| {
                if !cancelled.load(Ordering::Relaxed) {
                    // The receiver is gone if the run has stopped meanwhile.
                    _ = sender.send(job(number));
                }
            });
            receiver
        };
        let window = pool.current_num_threads() * CHUNKS_AHEAD;
        let mut under_way: VecDeque<mpsc::Receiver<T>> = numbers.by_ref().take(window).map(start).collect();
        let mut flow = ControlFlow::Continue(());
        while flow.is_continue()
            && let Some(oldest) = under_way.pop_front()
        {
            // No result means that the job panicked. The scope raises that panic here as it ends.
            let Ok(result) = oldest.recv() else { break };
            under_way.extend(numbers.next().map(start));
            flow = take(result);
        }
        cancelled.store(true, Ordering::Relaxed);
        flow
    })
}
