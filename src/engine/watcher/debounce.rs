//! Turns a burst of changes into one reload.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::engine::lock;

/// A file that is written without pause holds up the other edits for this long, and no longer.
const LONGEST_BURST: Duration = Duration::from_secs(2);

/// Longer than any wait, and short enough to add to a moment.
pub(in crate::engine) const FOREVER: Duration = Duration::from_secs(1 << 30);

/// The changes that have not been reloaded.
#[derive(Default)]
pub(in crate::engine) struct Debouncer {
    burst: Mutex<Option<Burst>>,
    signal: Condvar,
}

/// Changes with no quiet between them.
#[derive(Clone, Copy)]
struct Burst {
    /// When it is over, unless another change comes first.
    ends: Instant,
    /// When it is taken even so.
    overdue: Instant,
}

/// How the files stand when it is time to read them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine) enum Files {
    Quiet,
    /// Something is still being written, and there is no use in waiting for it.
    Busy,
}

impl Debouncer {
    /// Notes a change, after which the files are to be left alone for `quiet`.
    pub fn mark(&self, quiet: Duration) {
        let now = Instant::now();
        let quiet = quiet.min(FOREVER);
        let mut burst = lock(&self.burst);
        let overdue = burst.filter(|burst| burst.ends > now).map_or(now + quiet + LONGEST_BURST, |burst| burst.overdue);
        *burst = Some(Burst { ends: now + quiet, overdue });
        self.signal.notify_all();
    }

    pub fn is_pending(&self) -> bool {
        lock(&self.burst).is_some()
    }

    /// Sleeps until a burst of changes is over or has gone on for too long, and takes it. `None` at `deadline`.
    pub fn take(&self, deadline: Instant) -> Option<Files> {
        let mut burst = lock(&self.burst);
        loop {
            let now = Instant::now();
            let due = burst.map(|burst| burst.ends.min(burst.overdue));
            if due.is_some_and(|due| due <= now) {
                return burst.take().map(|burst| if burst.ends <= now { Files::Quiet } else { Files::Busy });
            } else if now >= deadline {
                return None;
            }
            let wake = due.map_or(deadline, |due| due.min(deadline));
            burst = self.signal.wait_timeout(burst, wake - now).unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}
