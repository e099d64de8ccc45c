//! Notices that files have changed: by the system's events, or else by polling.

mod debounce;
mod scope;
mod walk;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub(super) use debounce::{Debouncer, FOREVER, Files};
use notify::{Config, PollWatcher, RecommendedWatcher, Watcher, WatcherKind};
use scope::Scope;

use super::builder::{Options, ScenarioSource};
use super::{Library, lock};
use crate::loader::Location;
use crate::{Diagnostic, Result};

/// How often the files are looked at when the system has refused to send events.
const FALLBACK_INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Watch {
    /// The paths that the host gave, made absolute.
    targets: Vec<PathBuf>,
    scope: Arc<Mutex<Scope>>,
    debouncer: Arc<Debouncer>,
    debounce_time: Duration,
    /// `None` while the system's events serve.
    poll_interval: Option<Duration>,
    watcher: Option<Box<dyn Watcher + Send>>,
    /// What has gone wrong with watching, until it is reported.
    warning: Option<Diagnostic>,
}

impl Watch {
    pub fn start(options: &Options, debouncer: Arc<Debouncer>) -> Result<Watch> {
        let folders = options.sources.locations.iter().filter_map(|location| match location {
            Location::Disk { path, .. } => Some(path),
            Location::Memory { .. } => None,
        });
        let files = options.scenarios.iter().filter_map(|source| match source {
            ScenarioSource::File(path) => Some(path),
            _ => None,
        });
        let given = folders.chain(&options.sources.builtin_folder).chain(files).chain(&options.actions.files);
        let mut watch = Watch {
            targets: given.filter_map(|path| std::path::absolute(path).ok()).collect(),
            scope: Arc::default(),
            debouncer,
            debounce_time: options.debounce_time,
            poll_interval: options.poll_interval,
            watcher: None,
            warning: None,
        };
        lock(&watch.scope).loads_tests =
            options.scenarios.iter().any(|source| matches!(source, ScenarioSource::ModTests));
        watch.arm()?;
        Ok(watch)
    }

    /// Asks for a reload, as if a file had changed.
    pub fn mark(&self) {
        self.debouncer.mark(self.quiet_time());
    }

    /// Polling sees that the files are quiet only at its next look.
    fn quiet_time(&self) -> Duration {
        self.debounce_time.saturating_add(self.poll_interval.unwrap_or_default())
    }

    /// Brings the watches up to date. A load must follow, as changes are missed while that is done.
    pub fn begin_load(&mut self) {
        let is_outdated = lock(&self.scope).is_outdated;
        if is_outdated && let Err(error) = self.arm() {
            self.warning = Some(error.into_warning());
        }
        lock(&self.scope).begin_load();
    }

    pub fn end_load(&self, library: &Library) {
        if lock(&self.scope).end_load(library) {
            self.mark();
        }
    }

    pub fn take_warning(&mut self) -> Option<Diagnostic> {
        self.warning.take()
    }

    /// Starts a new watcher, so that each folder is watched once and none that is gone stays watched.
    fn arm(&mut self) -> Result<()> {
        self.watcher = None;
        if self.poll_interval.is_none() {
            let Err(refusal) = self.arm_with::<RecommendedWatcher>(Config::default()) else { return Ok(()) };
            let message = format!("the files are polled, as the system will not watch them: {}", reason(refusal));
            let hint =
                "reloads come a little later; on Linux, raise `fs.inotify.max_user_watches` and `max_user_instances`";
            self.warning = Some(Diagnostic::warning(message).with_hint(hint));
        }
        let interval = *self.poll_interval.get_or_insert(FALLBACK_INTERVAL);
        self.arm_with::<PollWatcher>(Config::default().with_poll_interval(interval)).map_err(|error| {
            Diagnostic::error(format!("cannot watch for changes: {}", reason(error)))
                .with_hint("restart after each edit")
        })
    }

    fn arm_with<W: Watcher + Send + 'static>(&mut self, config: Config) -> notify::Result<()> {
        let scope = self.scope.clone();
        let debouncer = self.debouncer.clone();
        let quiet_time = self.quiet_time();
        let on_event = move |event: notify::Result<notify::Event>| {
            let counts = match event {
                Ok(event) => lock(&scope).note(&event),
                // Polling reports a folder that it cannot read at every look.
                Err(_) if W::kind() == WatcherKind::PollWatcher => false,
                Err(_) => {
                    lock(&scope).is_outdated = true;
                    true
                }
            };
            if counts {
                debouncer.mark(quiet_time);
            }
        };
        lock(&self.scope).clear();
        let mut watcher = W::new(on_event, config.with_follow_symlinks(false))?;
        walk::watch_all(&mut watcher, &self.targets, &self.scope)?;
        self.watcher = Some(Box::new(watcher));
        Ok(())
    }
}

/// Without the paths, of which there may be thousands.
fn reason(error: notify::Error) -> notify::Error {
    notify::Error::new(error.kind)
}
