//! Follows the files, so that every open page can wait for the next change.

use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::pictures;
use crate::{Diagnostic, Engine, Reload};

/// How often a waiting page has pictures and the save looked at, as the engine reloads for neither.
const GLANCE: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(20);

pub(super) struct Live {
    pub engine: Engine,
    pub save: Option<PathBuf>,
    latest: Mutex<Latest>,
    changed: Condvar,
}

#[derive(Default)]
struct Latest {
    reloads: u64,
    /// The errors that keep the files on disk from being loaded.
    blocking: Vec<Diagnostic>,
}

impl Live {
    pub fn new(engine: Engine, save: Option<PathBuf>) -> Live {
        Live { engine, save, latest: Mutex::default(), changed: Condvar::new() }
    }

    fn latest(&self) -> MutexGuard<'_, Latest> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn follow(&self) {
        loop {
            match self.engine.wait_for_reload(LONGEST_WAIT) {
                Some(reload) => self.announce(&reload),
                // With watching switched off, the wait can end at once.
                None => std::thread::sleep(Duration::from_millis(20)),
            }
        }
    }

    /// Reads the files now.
    pub fn reload(&self) -> Reload {
        let reload = self.engine.reload();
        self.announce(&reload);
        reload
    }

    fn announce(&self, reload: &Reload) {
        let mut latest = self.latest();
        latest.reloads += 1;
        latest.blocking = if reload.applied { Vec::new() } else { reload.diagnostics.clone() };
        self.changed.notify_all();
    }

    pub fn blocking(&self) -> Vec<Diagnostic> {
        self.latest().blocking.clone()
    }

    /// The files' revision, as soon as it is not `known`, or else after a while.
    pub fn revision_after(&self, known: Option<&str>) -> String {
        let started = Instant::now();
        loop {
            let (reloads, library) = (self.latest().reloads, self.engine.library());
            let others = pictures::stamp(&library) ^ self.save.as_deref().map_or(0, pictures::file_stamp);
            let revision = format!("{}-{reloads}-{others:x}", library.stamp);
            if known != Some(&revision) || started.elapsed() >= LONGEST_WAIT {
                return revision;
            }
            drop(self.changed.wait_timeout_while(self.latest(), GLANCE, |latest| latest.reloads == reloads));
        }
    }
}
