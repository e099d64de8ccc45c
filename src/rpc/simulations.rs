//! Simulations for a caller that waits, and for one that follows them in the background.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::error::Error;
use super::jobs::{JobState, Jobs};
use crate::lab::Estimate;
use crate::{Diagnostic, SimOptions, SimReport, Simulation};

/// Whoever sent a message. By default it waits for the reply however long that takes.
#[derive(Clone, Default)]
pub(crate) struct Caller {
    pub has_left: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl Caller {
    /// Fights the battles, for as long as there is someone to give the report to.
    pub(super) fn simulate(&self, simulation: &Simulation, battles: u64) -> crate::Result<SimReport> {
        let options = SimOptions::default().battles(battles);
        let Some(has_left) = self.has_left.clone() else { return Ok(simulation.run(&options)) };
        let watch = has_left.clone();
        let go_on = move |_, _| if watch() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let report = simulation.run(&options.on_progress(go_on));
        if report.battles < battles && has_left() {
            let error = Diagnostic::error("the simulation was stopped, as its caller closed the connection");
            return Err(error.with_hint("keep it open until the reply has come, or call `start_simulation`"));
        }
        Ok(report)
    }
}

pub(super) struct Simulations(Jobs<Option<Estimate>, SimReport>);

/// How a background simulation stands.
#[derive(Serialize)]
pub(super) struct SimulationState {
    /// `None` until the first battles are in.
    estimate: Option<Estimate>,
    /// `None` while it runs.
    report: Option<SimReport>,
}

impl From<JobState<Option<Estimate>, SimReport>> for SimulationState {
    fn from(JobState { progress, report }: JobState<Option<Estimate>, SimReport>) -> SimulationState {
        SimulationState { estimate: progress, report }
    }
}

impl Default for Simulations {
    fn default() -> Simulations {
        Simulations(Jobs::new(|name| {
            Diagnostic::error(format!("no simulation is named `{name}`"))
                .with_code("no_simulation")
                .with_hint("one is forgotten when its report is given or its lease ends; call `start_simulation`")
        }))
    }
}

impl Simulations {
    pub fn start(
        &self,
        name: String,
        simulation: Simulation,
        battles: u64,
        lease: Option<Duration>,
    ) -> Result<(), Error> {
        self.0.start(name, lease, move |job| {
            let listener = move |estimate| job.update(|progress| *progress = Some(estimate));
            Ok(simulation.run(&SimOptions::default().battles(battles).on_estimate(listener)))
        })
    }

    pub fn poll(&self, name: &str, timeout: Duration) -> Result<SimulationState, Error> {
        self.0.poll(name, timeout).map(SimulationState::from)
    }

    pub fn stop(&self, name: &str) -> Result<SimulationState, Error> {
        self.0.stop(name).map(SimulationState::from)
    }
}
