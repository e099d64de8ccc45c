//! Notices that files have changed, and when they last did.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, EventKind, ModifyKind};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::builder::{Options, ScenarioSource};
use super::lock;
use crate::loader::Location;
use crate::source::{extension, is_clutter};
use crate::{Diagnostic, Result};

/// Writing to any other file, such as a log, changes nothing that the engine reads.
const READ: [&str; 12] =
    ["json", "jsonc", "lua", "scenario", "properties", "zip", "png", "jpg", "jpeg", "webp", "gif", "svg"];

/// When the last change that has not been reloaded was seen.
#[derive(Default)]
pub(super) struct Changes {
    latest: Mutex<Option<Instant>>,
    signal: Condvar,
}

impl Changes {
    pub fn mark(&self) {
        *lock(&self.latest) = Some(Instant::now());
        self.signal.notify_all();
    }

    pub fn is_pending(&self) -> bool {
        lock(&self.latest).is_some()
    }

    /// Sleeps until there are changes and the files have been quiet for `settle`, and takes them. False at `deadline`.
    pub fn take_when_settled(&self, settle: Duration, deadline: Instant) -> bool {
        let mut latest = lock(&self.latest);
        loop {
            let (now, settled) = (Instant::now(), latest.and_then(|latest| latest.checked_add(settle)));
            if settled.is_some_and(|settled| settled <= now) {
                return latest.take().is_some();
            } else if now >= deadline {
                return false;
            }
            let wake = settled.map_or(deadline, |settled| settled.min(deadline));
            latest = self.signal.wait_timeout(latest, wake - now).unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

pub(super) struct Watch {
    watcher: RecommendedWatcher,
    targets: Vec<PathBuf>,
}

impl Watch {
    pub fn start(options: &Options, changes: Arc<Changes>) -> Result<Watch> {
        let folders = options
            .sources
            .locations
            .iter()
            .filter_map(|location| if let Location::Disk { path, .. } = location { Some(path) } else { None });
        let files = options
            .scenarios
            .iter()
            .filter_map(|source| if let ScenarioSource::File(path) = source { Some(path) } else { None });
        let given = folders.chain(&options.sources.builtin_folder).chain(files);
        // Some systems report the path behind a link, and others the link's own.
        let mut targets: Vec<PathBuf> =
            given.flat_map(|path| [std::path::absolute(path), path.canonicalize()]).flatten().collect();
        targets.dedup();
        let watched = targets.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            if event.is_err() || event.is_ok_and(|event| matters(&event, &watched)) {
                changes.mark();
            }
        };
        let mut watch = Watch { watcher: notify::recommended_watcher(on_event).map_err(refused)?, targets };
        watch.arm()?;
        Ok(watch)
    }

    /// Watches each target, and the folder that it is in or would be in, so that replacing it whole is noticed too.
    pub fn arm(&mut self) -> Result<()> {
        for target in &self.targets {
            let above = target.ancestors().skip(1).find(|folder| folder.is_dir());
            if let Some(above) = above.filter(|above| !self.targets.iter().any(|other| above.starts_with(other))) {
                // A folder above may be one that we cannot read, and the target can be watched without it.
                _ = self.watcher.watch(above, RecursiveMode::NonRecursive);
            }
            if target.is_dir() {
                self.watcher.watch(target, RecursiveMode::Recursive).map_err(refused)?;
            }
        }
        Ok(())
    }
}

fn refused(error: notify::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot watch for changes: {error}"))
        .with_hint("on Linux, raise `fs.inotify.max_user_watches` and `max_user_instances`")
}

fn matters(event: &notify::Event, targets: &[PathBuf]) -> bool {
    let is_write = match event.kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write))
        | EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Metadata(_)) => true,
        EventKind::Access(_) => return false,
        _ => false,
    };
    let concerns = |path: &Path, target: &Path| match path.strip_prefix(target) {
        Ok(inner) if inner.as_os_str().is_empty() => true,
        Ok(inner) => {
            !inner.iter().any(|part| is_clutter(&part.to_string_lossy()))
                && (!is_write || READ.contains(&extension(&inner.to_string_lossy()).as_str()))
        }
        Err(_) => !is_write && target.starts_with(path),
    };
    event.need_rescan() || event.paths.iter().any(|path| targets.iter().any(|target| concerns(path, target)))
}
