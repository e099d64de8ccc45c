//! The progress of a job that is made of several runs, as one count that one listener can stop.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::options::{Listener, RunProgress};

#[derive(Clone)]
pub(crate) struct Stages {
    listener: Listener<RunProgress>,
    done: Arc<AtomicU64>,
    is_stopped: Arc<AtomicBool>,
}

impl Stages {
    pub(super) fn new(listener: &Listener<RunProgress>) -> Stages {
        Stages { listener: listener.clone(), done: Arc::default(), is_stopped: Arc::default() }
    }

    /// The listener for the next run. From that run's length, `to_come` tells how many battles are expected after it.
    pub fn next<F>(&self, to_come: F) -> impl Fn(u64, u64) -> ControlFlow<()> + Send + Sync + use<F>
    where
        F: Fn(u64) -> u64 + Send + Sync,
    {
        let stages = self.clone();
        let before = self.done.load(Ordering::Relaxed);
        move |done, total| {
            stages.done.store(before + done, Ordering::Relaxed);
            let total = before.saturating_add(total).saturating_add(to_come(total));
            stages.heed(stages.listener.notify(RunProgress { done: before + done, total }))
        }
    }

    /// Notes a listener's answer, and hands it on.
    pub fn heed(&self, answer: ControlFlow<()>) -> ControlFlow<()> {
        self.is_stopped.fetch_or(answer.is_break(), Ordering::Relaxed);
        answer
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }
}
