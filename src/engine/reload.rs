//! Hot reload: a whole new library is built beside the old, and swapped in only if it brings no new error.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::builder::Options;
use super::library::Library;
use super::watcher::{Debouncer, FOREVER, Files, Watch};
use super::{Engine, lock};
use crate::{Diagnostic, Result};

/// A load is tried this often while files change under it. After that they are taken as they are.
const MOST_TRIES: u32 = 3;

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
    debouncer: Arc<Debouncer>,
    watch: Mutex<Option<Watch>>,
    /// Holding it is the right to reload.
    attempts: Mutex<Attempts>,
}

#[derive(Default)]
struct Attempts {
    /// What the last one saw, so that saving the same text twice is not news.
    fingerprint: Option<String>,
    /// How many in a row were dropped because files changed while they were read.
    dropped: u32,
}

impl Reloader {
    pub fn start(&self, options: &Options) -> Result<()> {
        *lock(&self.watch) = Some(Watch::start(options, self.debouncer.clone())?);
        Ok(())
    }

    /// Loads, and lets the watch follow what was read.
    pub fn build(&self, options: &Options) -> Library {
        if let Some(watch) = &mut *lock(&self.watch) {
            watch.begin_load();
        }
        let library = Library::build(options);
        if let Some(watch) = &*lock(&self.watch) {
            watch.end_load(&library);
        }
        library
    }

    pub fn take_warning(&self) -> Option<Diagnostic> {
        lock(&self.watch).as_mut()?.take_warning()
    }
}

/// The problems of `new` that `old` lacks. Lines move as a file is edited, so each is known by its file and message.
pub(super) fn new_problems(old: &Library, new: &Library) -> Vec<Diagnostic> {
    let mut known: FxHashMap<_, usize> = FxHashMap::default();
    for problem in &old.diagnostics {
        *known.entry((problem.file(), problem.message())).or_default() += 1;
    }
    let mut problems = Vec::new();
    for problem in &new.diagnostics {
        match known.get_mut(&(problem.file(), problem.message())) {
            Some(count) if *count > 0 => *count -= 1,
            _ => problems.push(problem.clone()),
        }
    }
    problems
}

fn fingerprint(library: &Library) -> String {
    let mut pictures: Vec<_> = library.pictures.all().collect();
    pictures.sort();
    let zips: Vec<u64> = library.mods.iter().map(|owner| owner.tree.layout).collect();
    format!("{} {:?} {pictures:?} {zips:?} {:?}", library.stamp, library.diagnostics, library.infos)
}

impl Engine {
    /// Starts or stops watching the files. Changes made while it was off are picked up when it is switched on.
    ///
    /// # Errors
    /// If the system can neither send events for them nor poll them.
    pub fn set_watching(&self, watching: bool) -> Result<()> {
        let reloader = &self.0.reloader;
        if !watching {
            *lock(&reloader.watch) = None;
        } else if lock(&reloader.watch).is_none() {
            reloader.start(&self.0.options)?;
            if let Some(watch) = &*lock(&reloader.watch) {
                watch.mark();
            }
        }
        Ok(())
    }

    /// Reloads if watched files have changed and been left alone since. With nothing to do it returns at once, so a game can call
    /// it every frame. A [`Game`](crate::Game) that is open keeps the content that it was opened with.
    pub fn poll(&self) -> Option<Reload> {
        self.wait_for_reload(Duration::ZERO)
    }

    /// Like [`Engine::poll`], but sleeps for up to `timeout` until there is something to reload.
    pub fn wait_for_reload(&self, timeout: Duration) -> Option<Reload> {
        let reloader = &self.0.reloader;
        let deadline = Instant::now() + timeout.min(FOREVER);
        while let Some(files) = reloader.debouncer.take(deadline) {
            let mut attempts = lock(&reloader.attempts);
            lock(&reloader.watch).as_ref()?;
            let is_last_try = files == Files::Busy || attempts.dropped + 1 == MOST_TRIES;
            let library = if is_last_try { self.build_from_busy_files() } else { reloader.build(&self.0.options) };
            // A file that changed while it was being read may have been read in half.
            if !is_last_try && reloader.debouncer.is_pending() {
                attempts.dropped += 1;
                continue;
            }
            attempts.dropped = 0;
            let seen = fingerprint(&library);
            if seen != *attempts.fingerprint.get_or_insert_with(|| fingerprint(&self.library())) {
                attempts.fingerprint = Some(seen);
                return Some(self.adopt(library));
            }
        }
        None
    }

    /// Whether watched files have changed and been left alone since. The caller then loads them in its own way.
    #[cfg(feature = "lsp")]
    pub(crate) fn take_file_changes(&self) -> bool {
        self.0.reloader.debouncer.take(Instant::now()).is_some()
    }

    /// An error that comes of a half-written file is gone at another reading.
    fn build_from_busy_files(&self) -> Library {
        let build = || self.0.reloader.build(&self.0.options);
        let is_sound = |library: &Library| !new_problems(&self.library(), library).iter().any(Diagnostic::is_error);
        (1..MOST_TRIES).map(|_| build()).find(is_sound).unwrap_or_else(build)
    }

    /// Reads everything again now, whether or not it is being watched.
    pub fn reload(&self) -> Reload {
        let mut attempts = lock(&self.0.reloader.attempts);
        let library = self.0.reloader.build(&self.0.options);
        attempts.fingerprint = Some(fingerprint(&library));
        self.adopt(library)
    }

    /// Puts a library that is made from the one in use in its place, and gives the problems that this brings.
    pub(super) fn revise(&self, revised: impl FnOnce(&Library) -> Result<Library>) -> Result<Vec<Diagnostic>> {
        let mut attempts = lock(&self.0.reloader.attempts);
        let old = self.library();
        let new = revised(&old)?;
        let problems = new_problems(&old, &new);
        attempts.fingerprint = None;
        *lock(&self.0.current) = Arc::new(new);
        Ok(problems)
    }

    fn adopt(&self, library: Library) -> Reload {
        let mut diagnostics = new_problems(&self.library(), &library);
        let applied = !diagnostics.iter().any(Diagnostic::is_error);
        tracing::info!(applied, problems = diagnostics.len(), "reload");
        if applied {
            *lock(&self.0.current) = Arc::new(library);
        } else {
            diagnostics.retain(Diagnostic::is_error);
        }
        diagnostics.extend(self.0.reloader.take_warning());
        Reload { applied, diagnostics }
    }
}
