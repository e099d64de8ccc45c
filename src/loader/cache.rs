//! What loads of the same files share, so that an editor's keystroke costs no reading and little parsing.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::Id;
use crate::content::Node;
use crate::source::{SourceFile, Tree};

/// Nothing in it goes out of date by itself: whoever has one must drop it when a file changes on disk.
#[derive(Default)]
pub(crate) struct Cache {
    /// Each mod's folder or zip, with the default id that it gives.
    trees: Mutex<FxHashMap<PathBuf, (String, Arc<Tree>)>>,
    /// By the label of a mod's tree and its id, which each of its files carries.
    mods: Mutex<FxHashMap<(String, Id), Arc<CachedFiles>>>,
}

/// Of one mod, by path. It has only what was read without a diagnostic, and never a draft.
#[derive(Default)]
pub(super) struct CachedFiles(Mutex<FxHashMap<String, Arc<CachedFile>>>);

pub(super) struct CachedFile {
    pub text: Arc<SourceFile>,
    pub is_host_data: OnceLock<bool>,
    /// Its value and how many parts that has, if it is JSON with no include.
    pub json: OnceLock<(Node, usize)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Cache {
    pub(super) fn tree(&self, path: &Path) -> Option<(String, Arc<Tree>)> {
        lock(&self.trees).get(path).cloned()
    }

    pub(super) fn keep_tree(&self, path: &Path, name: &str, tree: &Arc<Tree>) {
        lock(&self.trees).insert(path.to_owned(), (name.to_owned(), tree.clone()));
    }

    pub(super) fn files_of(&self, tree: &Tree, mod_id: &Id) -> Arc<CachedFiles> {
        lock(&self.mods).entry((tree.label.clone(), mod_id.clone())).or_default().clone()
    }
}

impl CachedFiles {
    pub fn get(&self, path: &str) -> Option<Arc<CachedFile>> {
        lock(&self.0).get(path).cloned()
    }

    pub fn keep(&self, text: &Arc<SourceFile>) {
        let file = CachedFile { text: text.clone(), is_host_data: OnceLock::new(), json: OnceLock::new() };
        lock(&self.0).insert(text.inner.clone(), Arc::new(file));
    }
}
