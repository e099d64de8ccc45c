//! Finds the folders to watch, through links. Each is watched before it is listed, so nothing appears in it unseen.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use notify::{RecursiveMode, Watcher, WatcherKind};
use rustc_hash::FxHashSet;

use super::scope::Scope;
use crate::engine::lock;
use crate::source::list_directory;

/// Links that lead to one another are followed no further than systems follow them.
const MOST_LINKS: usize = 40;

/// Watches what these absolute paths lead to, and tells `scope` of it.
pub(super) fn watch_all(watcher: &mut impl Watcher, targets: &[PathBuf], scope: &Mutex<Scope>) -> notify::Result<()> {
    let mut walk = Walk { watcher, scope, watched: FxHashSet::default(), trees: Vec::new() };
    for target in targets {
        walk.target(target)?;
    }
    Ok(())
}

struct Walk<'a, W> {
    watcher: &'a mut W,
    scope: &'a Mutex<Scope>,
    watched: FxHashSet<PathBuf>,
    /// The folders that are watched with all below them.
    trees: Vec<PathBuf>,
}

impl<W: Watcher> Walk<'_, W> {
    /// A mods directory, a mod or a file. The links directly in it may be mods that are kept elsewhere.
    fn target(&mut self, path: &Path) -> notify::Result<()> {
        let real = self.route(path)?;
        self.tree(&real)?;
        for link in list_directory(&real).unwrap_or_default().into_iter().filter(|entry| entry.is_link) {
            let linked = self.route(&link.path)?;
            self.tree(&linked)?;
        }
        Ok(())
    }

    /// Watches each link on the way to a path, and the place where it is or would be. Gives that place.
    fn route(&mut self, path: &Path) -> notify::Result<PathBuf> {
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let Some(link) = path.ancestors().filter(|part| part.is_symlink()).last() else { break };
            let Ok(linked) = link.read_link() else { break };
            let place = self.place(link)?;
            let rest = path.strip_prefix(link).unwrap_or(Path::new(""));
            path = place.with_file_name("").join(linked).join(rest).components().collect();
        }
        self.place(&path)
    }

    /// Watches the nearest folder above a path that exists, and gives the path as that folder's events have it.
    fn place(&mut self, path: &Path) -> notify::Result<PathBuf> {
        // A path that ends in `..` has no name of its own.
        let path = if path.file_name().is_none() { path.canonicalize().unwrap_or_default() } else { path.to_owned() };
        let real = |folder: &Path| folder.canonicalize().ok().zip(path.strip_prefix(folder).ok());
        let Some((above, rest)) = path.ancestors().skip(1).find_map(real) else { return Ok(path) };
        let place = above.join(rest);
        lock(self.scope).add_route(&place);
        self.watch(&above)?;
        Ok(place)
    }

    /// A folder and those below it, but for hidden ones such as `.git`.
    fn tree(&mut self, root: &Path) -> notify::Result<()> {
        if !root.is_dir() {
            return Ok(());
        }
        // These systems watch a whole tree for the price of one folder.
        if matches!(W::kind(), WatcherKind::Fsevent | WatcherKind::ReadDirectoryChangesWatcher) {
            tolerate_unreadable(self.watcher.watch(root, RecursiveMode::Recursive))?;
            self.trees.push(root.to_owned());
        }
        let mut pending = vec![root.to_owned()];
        while let Some(folder) = pending.pop() {
            if !lock(self.scope).add_folder(&folder) {
                continue;
            }
            self.watch(&folder)?;
            for entry in list_directory(&folder).unwrap_or_default() {
                if entry.is_link && !entry.is_folder {
                    self.route(&entry.path)?;
                } else if !entry.is_link && entry.is_folder {
                    pending.push(entry.path);
                }
            }
        }
        Ok(())
    }

    fn watch(&mut self, folder: &Path) -> notify::Result<()> {
        if self.trees.iter().any(|root| folder.starts_with(root)) || !self.watched.insert(folder.to_owned()) {
            return Ok(());
        }
        tolerate_unreadable(self.watcher.watch(folder, RecursiveMode::NonRecursive))
    }
}

/// A folder that has just gone, or that may not be read, loads nothing. The rest is still worth watching.
fn tolerate_unreadable(outcome: notify::Result<()>) -> notify::Result<()> {
    outcome.or_else(|error| match &error.kind {
        notify::ErrorKind::PathNotFound => Ok(()),
        notify::ErrorKind::Io(cause)
            if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied | ErrorKind::NotADirectory) =>
        {
            Ok(())
        }
        _ => Err(error),
    })
}
