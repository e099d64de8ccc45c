//! Long work that runs in the background under a name, so that a caller can follow it and stop it.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::error::{self, Error};
use crate::Diagnostic;
use crate::engine::lock;

/// With one core, battles are fought on the job's own thread, and hooks may nest as deeply as on a main thread.
const STACK_BYTES: usize = 8 << 20;

/// Jobs that tell of their progress as a `P`, and end with a report `R`.
pub(crate) struct Jobs<P, R> {
    jobs: Mutex<BTreeMap<String, Arc<Job<P, R>>>>,
    /// Also those of jobs that are forgotten, and have yet to notice.
    threads: Mutex<Vec<JoinHandle<()>>>,
    /// The error for a name that no job has.
    unknown: fn(&str) -> Diagnostic,
}

/// How a job stands.
#[derive(serde::Serialize)]
pub(crate) struct JobState<P, R> {
    pub progress: P,
    /// `None` while it runs.
    pub report: Option<R>,
}

pub(crate) struct Job<P, R> {
    /// How long it goes on with nobody asking after it.
    lease: Option<Duration>,
    state: Mutex<State<P, R>>,
    ended: Condvar,
}

struct State<P, R> {
    progress: P,
    outcome: Option<Result<R, Error>>,
    is_stopping: bool,
    /// The calls that are waiting on it now.
    waiters: usize,
    last_asked: Instant,
}

impl<P, R> Jobs<P, R>
where
    P: Clone + Default + Send + 'static,
    R: Clone + Send + 'static,
{
    pub fn new(unknown: fn(&str) -> Diagnostic) -> Self {
        Jobs { jobs: Mutex::default(), threads: Mutex::default(), unknown }
    }

    /// Starts a job in the place of any that has this name.
    pub fn start(
        &self,
        name: String,
        lease: Option<Duration>,
        work: impl FnOnce(Arc<Job<P, R>>) -> crate::Result<R> + Send + 'static,
    ) -> Result<(), Error> {
        let last_asked = Instant::now();
        let state = State { progress: P::default(), outcome: None, is_stopping: false, waiters: 0, last_asked };
        let job = Arc::new(Job { lease, state: Mutex::new(state), ended: Condvar::new() });
        let worker = job.clone();
        let thread = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || worker.run(work))
            .map_err(|error| Error::new(error::INTERNAL, format!("cannot start a thread: {error}")))?;
        let mut threads = lock(&self.threads);
        threads.retain(|other| !other.is_finished());
        threads.push(thread);
        let mut jobs = lock(&self.jobs);
        jobs.retain(|_, other| !other.is_abandoned());
        if let Some(replaced) = jobs.insert(name, job) {
            replaced.stop();
        }
        Ok(())
    }

    /// Waits up to `timeout` for the end. A job is forgotten once its report has been given.
    pub fn poll(&self, name: &str, timeout: Duration) -> Result<JobState<P, R>, Error> {
        let job = self.find(name)?;
        self.wait(name, &job, timeout)
    }

    /// Ends a job, and gives the report of its work so far.
    pub fn stop(&self, name: &str) -> Result<JobState<P, R>, Error> {
        let job = self.find(name)?;
        job.stop();
        self.wait(name, &job, Duration::MAX)
    }

    fn find(&self, name: &str) -> Result<Arc<Job<P, R>>, Diagnostic> {
        lock(&self.jobs).get(name).filter(|job| !job.is_abandoned()).cloned().ok_or_else(|| (self.unknown)(name))
    }

    fn wait(&self, name: &str, job: &Arc<Job<P, R>>, timeout: Duration) -> Result<JobState<P, R>, Error> {
        let mut state = lock(&job.state);
        state.waiters += 1;
        let waited = job.ended.wait_timeout_while(state, timeout, |state| state.outcome.is_none());
        let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
        state.waiters -= 1;
        state.last_asked = Instant::now();
        let progress = state.progress.clone();
        let outcome = state.outcome.clone();
        drop(state);
        if outcome.is_some() {
            lock(&self.jobs).retain(|other_name, other| other_name != name || !Arc::ptr_eq(other, job));
        }
        Ok(JobState { progress, report: outcome.transpose()? })
    }
}

/// No job outlives its server, so a host may then free what its functions use.
impl<P, R> Drop for Jobs<P, R> {
    fn drop(&mut self) {
        for job in lock(&self.jobs).values() {
            job.stop();
        }
        for thread in lock(&self.threads).drain(..) {
            _ = thread.join();
        }
    }
}

impl<P, R> Job<P, R> {
    /// Changes what a poll is told, and says whether the work is to go on.
    pub fn update(&self, change: impl FnOnce(&mut P)) -> ControlFlow<()> {
        let mut state = lock(&self.state);
        change(&mut state.progress);
        state.is_stopping |= state.has_outlived(self.lease);
        if state.is_stopping { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn run(self: Arc<Self>, work: impl FnOnce(Arc<Self>) -> crate::Result<R>) {
        let outcome = match catch_unwind(AssertUnwindSafe(|| work(self.clone()))) {
            Ok(outcome) => outcome.map_err(Error::from),
            Err(_) => Err(Error::new(error::INTERNAL, "the run met a fault in the server")),
        };
        lock(&self.state).outcome = Some(outcome);
        self.ended.notify_all();
    }

    fn stop(&self) {
        lock(&self.state).is_stopping = true;
    }

    fn is_abandoned(&self) -> bool {
        lock(&self.state).has_outlived(self.lease)
    }
}

impl<P, R> State<P, R> {
    fn has_outlived(&self, lease: Option<Duration>) -> bool {
        self.waiters == 0 && lease.is_some_and(|lease| self.last_asked.elapsed() > lease)
    }
}
