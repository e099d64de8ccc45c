//! Follows the files, so that every open page can wait for the next change.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use super::pictures;
use crate::engine::{Library, lock};
use crate::{Diagnostic, Engine, ModInfo, Reload, fresh_seed};

/// How often a waiting page has pictures and the save looked at, as the engine reloads for neither.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(20);

pub(super) struct Live {
    pub engine: Engine,
    pub save: Option<PathBuf>,
    /// Tells this server from an earlier one on the same port, which may have had other flags.
    instance: u64,
    on_disk: Mutex<Arc<OnDisk>>,
    changed: Condvar,
}

/// What `check` would say of the files. While a reload is held up, that is not true of the content in use.
pub(super) struct OnDisk {
    pub mods: Vec<ModInfo>,
    pub diagnostics: Vec<Diagnostic>,
    /// The errors that keep the files from being loaded.
    pub blocking: Vec<Diagnostic>,
    fingerprint: u64,
}

impl OnDisk {
    fn new(library: &Library, blocking: Vec<Diagnostic>) -> OnDisk {
        let mut hasher = DefaultHasher::new();
        serde_json::json!([library.infos, library.diagnostics, blocking]).to_string().hash(&mut hasher);
        let fingerprint = hasher.finish();
        OnDisk { mods: library.infos.clone(), diagnostics: library.diagnostics.clone(), blocking, fingerprint }
    }
}

/// Changes with anything that a battle depends on.
pub(super) fn content_stamp(library: &Library) -> String {
    format!("{} {} {}", library.stamp, library.rules().meta.id(), library.registry.language)
}

impl Live {
    pub fn new(engine: Engine, save: Option<PathBuf>) -> Live {
        let on_disk = Mutex::new(Arc::new(OnDisk::new(&engine.library(), Vec::new())));
        Live { engine, save, instance: fresh_seed(), on_disk, changed: Condvar::new() }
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
        let mut on_disk = lock(&self.on_disk);
        *on_disk = Arc::new(if reload.applied {
            OnDisk::new(&self.engine.library(), Vec::new())
        } else {
            OnDisk::new(&self.engine.trial(self.engine.options().clone()).library(), reload.diagnostics.clone())
        });
        self.changed.notify_all();
    }

    pub fn on_disk(&self) -> Arc<OnDisk> {
        lock(&self.on_disk).clone()
    }

    /// The files' revision, as soon as it is not `known`, or else after a while. A reload that finds everything as it
    /// was makes no new revision.
    pub fn revision_after(&self, known: Option<&str>) -> String {
        let started = Instant::now();
        loop {
            let seen = self.on_disk();
            let library = self.engine.library();
            let unwatched = pictures::stamp(&library) ^ self.save.as_deref().map_or(0, pictures::file_stamp);
            let revision = format!("{:x}-{}-{:x}-{unwatched:x}", self.instance, library.stamp, seen.fingerprint);
            if known != Some(&revision) || started.elapsed() >= LONGEST_WAIT {
                return revision;
            }
            drop(self.changed.wait_timeout_while(lock(&self.on_disk), POLL_INTERVAL, |now| Arc::ptr_eq(now, &seen)));
        }
    }
}
