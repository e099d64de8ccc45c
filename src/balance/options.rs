//! How long a run goes on, on how many threads, and who hears of its progress.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::report::Estimate;

/// Hears how a run stands, and may stop it.
#[derive(Clone)]
pub(super) struct Listener<T>(Option<Arc<dyn Fn(T) -> ControlFlow<()> + Send + Sync>>);

impl<T> Listener<T> {
    pub fn new(listener: impl Fn(T) -> ControlFlow<()> + Send + Sync + 'static) -> Listener<T> {
        Listener(Some(Arc::new(listener)))
    }

    pub fn notify(&self, news: T) -> ControlFlow<()> {
        self.0.as_ref().map_or(ControlFlow::Continue(()), |listener| listener(news))
    }
}

impl<T> Default for Listener<T> {
    fn default() -> Listener<T> {
        Listener(None)
    }
}

impl<T> std::fmt::Debug for Listener<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if self.0.is_some() { "Some(..)" } else { "None" })
    }
}

/// How many battles have been fought, and how many are expected in all.
#[derive(Clone, Copy)]
pub(super) struct RunProgress {
    pub done: u64,
    pub total: u64,
}

/// The terms of a [`Simulation`](crate::Simulation)'s run.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SimOptions {
    pub(super) battles: Option<u64>,
    pub(super) until_error: Option<f64>,
    pub(super) threads: usize,
    pub(super) on_progress: Listener<RunProgress>,
    pub(super) on_estimate: Listener<Estimate>,
}

impl SimOptions {
    /// How many battles to fight, at least 1. The default is 100,000 clashes or 1,000 encounters.
    pub fn battles(mut self, battles: u64) -> SimOptions {
        self.battles = Some(battles.max(1));
        self
    }

    /// Fights until the win rate is known to within this much: 0.002 is ±0.2%. In a comparison it is the difference
    /// that must be. [`SimOptions::battles`] is then the most to fight. A value that is not above 0 sets no target.
    pub fn until_error(mut self, error: f64) -> SimOptions {
        self.until_error = (error > 0.0).then_some(error);
        self
    }

    /// The default, 0, is one for each core. With 1, all runs on the calling thread. No result depends on it.
    pub fn threads(mut self, threads: usize) -> SimOptions {
        self.threads = threads;
        self
    }

    /// Is called on the calling thread, many times a second, with the battles fought and the number expected. If it
    /// breaks, the run ends, and the report covers the battles so far.
    pub fn on_progress(mut self, listener: impl Fn(u64, u64) -> ControlFlow<()> + Send + Sync + 'static) -> SimOptions {
        self.on_progress = Listener::new(move |RunProgress { done, total }| listener(done, total));
        self
    }

    /// Like [`SimOptions::on_progress`], with the win rate so far. A run may have both.
    pub fn on_estimate(mut self, listener: impl Fn(Estimate) -> ControlFlow<()> + Send + Sync + 'static) -> SimOptions {
        self.on_estimate = Listener::new(listener);
        self
    }
}
