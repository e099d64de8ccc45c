//! Hot reload: a whole new library is built beside the old, and swapped in only if it brings no new error.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::builder::Options;
use super::library::Library;
use super::watcher::{Changes, Watch};
use super::{Engine, lock};
use crate::{Diagnostic, Result};

/// What came of a change to the files.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reload {
    /// False if the change brought a new error, so that the last good content stays.
    pub applied: bool,
    /// The problems that the content in use until now did not have.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
pub(super) struct Reloader {
    changes: Arc<Changes>,
    watch: Mutex<Option<Watch>>,
    /// What the last attempt saw, so that saving the same text twice is not news. Holding it is the right to reload.
    last_attempt: Mutex<Option<String>>,
}

impl Reloader {
    pub fn start(&self, options: &Options) -> Result<()> {
        *lock(&self.watch) = Some(Watch::start(options, self.changes.clone())?);
        Ok(())
    }
}

/// Lines move as a file is edited, so a problem is known by its file and its message.
fn identity(diagnostic: &Diagnostic) -> (Option<&str>, &str) {
    (diagnostic.file(), diagnostic.message())
}

fn fingerprint(library: &Library) -> String {
    let mut pictures: Vec<&String> = library.pictures.keys().collect();
    pictures.sort();
    format!("{} {:?} {pictures:?} {:?}", library.stamp, library.diagnostics, library.infos)
}

impl Engine {
    /// Starts or stops watching the files. Changes made while it was off are picked up when it is switched on.
    ///
    /// # Errors
    /// If the system refuses to watch them.
    pub fn set_watching(&self, watching: bool) -> Result<()> {
        let reloader = &self.0.reloader;
        if !watching {
            *lock(&reloader.watch) = None;
        } else if lock(&reloader.watch).is_none() {
            reloader.start(&self.0.options)?;
            reloader.changes.mark();
        }
        Ok(())
    }

    /// Reloads if watched files have changed and settled. With nothing to do it returns at once, so a game can call
    /// it every frame. A [`Game`](crate::Game) that is open keeps the content that it was opened with.
    pub fn poll(&self) -> Option<Reload> {
        self.wait_for_reload(Duration::ZERO)
    }

    /// Like [`Engine::poll`], but sleeps for up to `timeout` until there is something to reload.
    pub fn wait_for_reload(&self, timeout: Duration) -> Option<Reload> {
        let (reloader, deadline) = (&self.0.reloader, Instant::now() + timeout.min(Duration::from_secs(1 << 30)));
        while reloader.changes.take_when_settled(self.0.options.settle_time, deadline) {
            let mut last_attempt = lock(&reloader.last_attempt);
            // A folder that was replaced whole has lost its watch.
            let refused = lock(&reloader.watch).as_mut()?.arm().err();
            let library = Library::build(&self.0.options);
            let seen = fingerprint(&library);
            // A file that changed while it was being read may have been read in half.
            if !reloader.changes.is_pending()
                && seen != *last_attempt.get_or_insert_with(|| fingerprint(&self.library()))
            {
                *last_attempt = Some(seen);
                let mut reload = self.adopt(library);
                reload.diagnostics.extend(refused.map(Diagnostic::into_warning));
                return Some(reload);
            }
        }
        None
    }

    /// Reads everything again now, whether or not it is being watched.
    pub fn reload(&self) -> Reload {
        let mut last_attempt = lock(&self.0.reloader.last_attempt);
        let library = Library::build(&self.0.options);
        *last_attempt = Some(fingerprint(&library));
        self.adopt(library)
    }

    fn adopt(&self, library: Library) -> Reload {
        let old = self.library();
        let mut known: Vec<_> = old.diagnostics.iter().map(identity).collect();
        let is_new = |diagnostic: &&Diagnostic| {
            known.iter().position(|old| *old == identity(diagnostic)).map(|at| known.swap_remove(at)).is_none()
        };
        let diagnostics: Vec<Diagnostic> = library.diagnostics.iter().filter(is_new).cloned().collect();
        let applied = !diagnostics.iter().any(Diagnostic::is_error);
        tracing::info!(applied, problems = diagnostics.len(), "reload");
        if !applied {
            return Reload { applied, diagnostics: diagnostics.into_iter().filter(Diagnostic::is_error).collect() };
        }
        *lock(&self.0.current) = Arc::new(library);
        Reload { applied, diagnostics }
    }
}
