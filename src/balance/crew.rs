//! Shares chunks of work out to threads, and hands their results back in order.

use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use super::guard::{Guard, Runaways};
use crate::battle::Scripts;
use crate::content::Registry;

/// Each thread has a Lua state, so more than this would only take memory.
const MOST_THREADS: usize = 256;
/// As much as a main thread has, so that hooks may nest as deeply here as in a single battle.
const STACK_BYTES: usize = 8 << 20;
/// Chunks that each thread may be ahead of the one being added up. It is what bounds a run's memory.
const LEAD: usize = 4;

/// One load of the mods, for use on any thread.
pub(crate) trait Content: Send + Sync {
    fn registry(&self) -> &Registry;

    /// The scripts, with a Lua state that is the caller's alone.
    fn scripts(self: Arc<Self>) -> Box<dyn Scripts>;
}

/// The threads of one run. A comparison has two loads of the mods, and every chunk gets a guard for each.
pub(super) struct Crew {
    contents: Vec<Arc<dyn Content>>,
    runaways: Vec<Runaways>,
    threads: usize,
}

impl Crew {
    /// With `threads` at 0 there is one for each core.
    pub fn new(contents: Vec<Arc<dyn Content>>, threads: usize) -> Crew {
        let threads = if threads == 0 { thread::available_parallelism().map_or(1, usize::from) } else { threads };
        Crew { runaways: vec![Runaways::new(); contents.len()], contents, threads: threads.min(MOST_THREADS) }
    }

    /// Does `work` for each chunk, and gives the results to `take` in order, until that breaks.
    pub fn run<T: Send>(
        &mut self,
        chunks: u64,
        work: impl Fn(&[Guard<'_>], u64) -> T + Sync,
        mut take: impl FnMut(T) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let count = |runaways: &[Runaways]| runaways.iter().map(Vec::len).sum::<usize>();
        let (contents, work) = (&self.contents, &work);
        let (mut next, mut flow) = (0, ControlFlow::Continue(()));
        while next < chunks && flow.is_continue() {
            let known = &self.runaways.clone();
            let worker = || {
                let scripts: Vec<_> = contents.iter().map(|content| content.clone().scripts()).collect();
                move |chunk| {
                    let guard = |at: usize| Guard::new(contents[at].registry(), &*scripts[at], known[at].clone());
                    let guards: Vec<Guard<'_>> = (0..contents.len()).map(guard).collect();
                    (work(&guards, chunk), guards.into_iter().map(Guard::into_runaways).collect::<Vec<_>>())
                }
            };
            in_order(self.threads, next..chunks, worker, |(result, runaways)| {
                (next, self.runaways, flow) = (next + 1, runaways, take(result));
                // Chunks that were begun before a runaway was known are dropped and done again.
                if count(&self.runaways) > count(known) { ControlFlow::Break(()) } else { flow }
            });
        }
        flow
    }
}

/// Each thread makes a worker, and then claims one job after another by queueing the channel of its result.
fn in_order<T: Send, W: Fn(u64) -> T>(
    threads: usize,
    jobs: Range<u64>,
    worker: impl Fn() -> W + Sync,
    take: impl FnMut(T) -> ControlFlow<()>,
) {
    let threads = (threads as u64).min(jobs.end - jobs.start) as usize;
    let (queue, queued) = mpsc::sync_channel(threads * LEAD);
    let unclaimed = Mutex::new(jobs.clone());
    let serve = |queue: mpsc::SyncSender<mpsc::Receiver<T>>| {
        let work = worker();
        let claim = || {
            let (mut unclaimed, (sender, receiver)) = (unclaimed.lock().ok()?, mpsc::sync_channel(1));
            let job = unclaimed.next()?;
            queue.send(receiver).ok().map(|()| (job, sender))
        };
        while let Some((job, sender)) = claim() {
            _ = sender.send(work(job));
        }
    };
    thread::scope(|scope| {
        let spawn = |_| {
            let (queue, serve) = (queue.clone(), &serve);
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || serve(queue)).ok()
        };
        let spawned = if threads > 1 { (0..threads).map_while(spawn).count() } else { 0 };
        drop(queue);
        _ = match spawned {
            0 => jobs.map(worker()).try_for_each(take),
            _ => queued.into_iter().map_while(|result| result.recv().ok()).try_for_each(take),
        };
    });
}
