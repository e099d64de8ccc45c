//! Simulations that run in the background, so that a caller can follow them and stop them.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::error::{self, Error};
use crate::engine::lock;
use crate::lab::Estimate;
use crate::{Diagnostic, SimOptions, SimReport, Simulation};

/// With one core, battles are fought on the run's own thread, and hooks may nest as deeply as on a main thread.
const STACK_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Simulations {
    runs: Mutex<BTreeMap<String, Arc<Run>>>,
    /// Also those of runs that are forgotten, and have yet to notice.
    threads: Mutex<Vec<JoinHandle<()>>>,
}

/// How a background simulation stands.
#[derive(Serialize)]
pub(super) struct SimulationState {
    /// `None` until the first battles are in.
    estimate: Option<Estimate>,
    /// `None` while it runs.
    report: Option<SimReport>,
}

struct Run {
    /// How long it goes on with nobody asking after it.
    lease: Option<Duration>,
    state: Mutex<State>,
    ended: Condvar,
}

struct State {
    estimate: Option<Estimate>,
    outcome: Option<Result<SimReport, Error>>,
    is_stopping: bool,
    /// The calls that are waiting on it now.
    waiters: usize,
    last_asked: Instant,
}

impl Simulations {
    /// Starts a run in the place of any that has this name.
    pub fn start(
        &self,
        name: String,
        simulation: Simulation,
        battles: u64,
        lease: Option<Duration>,
    ) -> Result<(), Error> {
        let state = State { estimate: None, outcome: None, is_stopping: false, waiters: 0, last_asked: Instant::now() };
        let run = Arc::new(Run { lease, state: Mutex::new(state), ended: Condvar::new() });
        let worker = run.clone();
        let thread = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || worker.fight(&simulation, battles))
            .map_err(|error| Error::new(error::INTERNAL, format!("cannot start a thread: {error}")))?;
        let mut threads = lock(&self.threads);
        threads.retain(|other| !other.is_finished());
        threads.push(thread);
        let mut runs = lock(&self.runs);
        runs.retain(|_, other| !other.is_abandoned());
        if let Some(replaced) = runs.insert(name, run) {
            replaced.stop();
        }
        Ok(())
    }

    /// Waits up to `timeout` for the end. A run is forgotten once its report has been given.
    pub fn poll(&self, name: &str, timeout: Duration) -> Result<SimulationState, Error> {
        let run = self.find(name)?;
        self.wait(name, &run, timeout)
    }

    /// Ends a run, and gives the report of its battles so far.
    pub fn stop(&self, name: &str) -> Result<SimulationState, Error> {
        let run = self.find(name)?;
        run.stop();
        self.wait(name, &run, Duration::MAX)
    }

    fn find(&self, name: &str) -> Result<Arc<Run>, Diagnostic> {
        lock(&self.runs).get(name).filter(|run| !run.is_abandoned()).cloned().ok_or_else(|| {
            Diagnostic::error(format!("no simulation is named `{name}`"))
                .with_code("no_simulation")
                .with_hint("one is forgotten when its report is given or its lease ends; call `start_simulation`")
        })
    }

    fn wait(&self, name: &str, run: &Arc<Run>, timeout: Duration) -> Result<SimulationState, Error> {
        let mut state = lock(&run.state);
        state.waiters += 1;
        let waited = run.ended.wait_timeout_while(state, timeout, |state| state.outcome.is_none());
        let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
        state.waiters -= 1;
        state.last_asked = Instant::now();
        let estimate = state.estimate;
        let outcome = state.outcome.clone();
        drop(state);
        if outcome.is_some() {
            lock(&self.runs).retain(|other_name, other| other_name != name || !Arc::ptr_eq(other, run));
        }
        Ok(SimulationState { estimate, report: outcome.transpose()? })
    }
}

/// No simulation outlives its server, so a host may then free what its functions use.
impl Drop for Simulations {
    fn drop(&mut self) {
        for run in lock(&self.runs).values() {
            run.stop();
        }
        for thread in lock(&self.threads).drain(..) {
            _ = thread.join();
        }
    }
}

impl Run {
    fn fight(self: Arc<Self>, simulation: &Simulation, battles: u64) {
        let run = self.clone();
        let options = SimOptions::default().battles(battles).on_estimate(move |estimate| {
            let mut state = lock(&run.state);
            state.estimate = Some(estimate);
            state.is_stopping |= state.has_outlived(run.lease);
            if state.is_stopping { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let outcome = catch_unwind(AssertUnwindSafe(|| simulation.run(&options)))
            .map_err(|_| Error::new(error::INTERNAL, "the simulation met a fault in the server"));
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

impl State {
    fn has_outlived(&self, lease: Option<Duration>) -> bool {
        self.waiters == 0 && lease.is_some_and(|lease| self.last_asked.elapsed() > lease)
    }
}
