//! The files of one mod, wherever they are kept. Nothing outside a tree can be named through it.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::archive::{Archive, unpack};
use crate::limits::size;

pub(super) enum Entry {
    Disk(PathBuf),
    Bytes(Arc<[u8]>),
    /// An entry that is not text, left in its zip until someone asks for it.
    Zipped(Arc<Archive>, usize),
    Unreadable(String),
}

/// A file that was left out of a tree, and why.
pub(crate) struct Skipped {
    pub path: String,
    pub reason: String,
}

#[derive(Default)]
pub(crate) struct Tree {
    /// What goes before an inner path to show it.
    pub label: String,
    /// The folder on disk, if the tree is one.
    pub folder: Option<PathBuf>,
    pub skipped: Vec<Skipped>,
    files: BTreeMap<String, Entry>,
    by_lowercase: FxHashMap<String, String>,
}

/// A path that was found, with its real spelling.
pub(crate) struct Found<'a> {
    pub path: &'a str,
    pub exact: bool,
}

impl Tree {
    pub fn new(label: String) -> Tree {
        Tree { label, ..Tree::default() }
    }

    pub fn in_memory(label: String, files: impl IntoIterator<Item = (String, Arc<[u8]>)>) -> Tree {
        let mut tree = Tree::new(label);
        for (path, bytes) in files {
            match resolve_path("", &path) {
                Some(path) => tree.insert(path, Entry::Bytes(bytes)),
                None => tree.skip(&path, "its path leads outside the mod"),
            }
        }
        tree
    }

    /// Adds those of `files` whose paths the tree lacks.
    pub fn add_missing(&mut self, files: impl IntoIterator<Item = (String, Arc<[u8]>)>) {
        for (path, bytes) in files {
            if self.find(&path).is_none() {
                self.insert(path, Entry::Bytes(bytes));
            }
        }
    }

    /// Adds a file, in place of any at that path.
    pub fn put(&mut self, path: &str, bytes: Arc<[u8]>) {
        self.insert(path.to_owned(), Entry::Bytes(bytes));
    }

    pub(super) fn insert(&mut self, path: String, entry: Entry) {
        if path.split('/').any(is_clutter) {
            return;
        }
        let spelling = self.by_lowercase.entry(path.to_lowercase()).or_insert_with(|| path.clone());
        if path < *spelling {
            spelling.clone_from(&path);
        }
        self.files.insert(path, entry);
    }

    /// Makes one of its folders the root, and forgets all outside that.
    pub fn enter(&mut self, folder: &str) {
        self.label = self.shown(folder);
        self.folder = self.folder.take().map(|root| root.join(folder));
        self.by_lowercase.clear();
        for (path, entry) in std::mem::take(&mut self.files) {
            if let Some(inner) = path.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/')) {
                self.insert(inner.to_owned(), entry);
            }
        }
    }

    pub(super) fn skip(&mut self, path: &str, reason: impl Into<String>) {
        self.skipped.push(Skipped { path: self.shown(path), reason: reason.into() });
    }

    /// Every path, in an order that no file system changes.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn find(&self, path: &str) -> Option<Found<'_>> {
        match self.files.get_key_value(path) {
            Some((path, _)) => Some(Found { path, exact: true }),
            None => self.by_lowercase.get(&path.to_lowercase()).map(|path| Found { path, exact: false }),
        }
    }

    pub fn shown(&self, path: &str) -> String {
        if self.label.is_empty() { path.to_owned() } else { format!("{}/{path}", self.label) }
    }

    pub fn read(&self, path: &str, limit: usize) -> Result<Arc<[u8]>, String> {
        match self.files.get(path).ok_or("there is no such file")? {
            Entry::Disk(path) => read_bounded(path, limit).map(Arc::from),
            Entry::Bytes(bytes) if bytes.len() > limit => Err(too_large(limit)),
            Entry::Bytes(bytes) => Ok(bytes.clone()),
            Entry::Zipped(zip, index) => unpack(&mut Archive::clone(zip), *index, limit).map(Arc::from),
            Entry::Unreadable(reason) => Err(reason.clone()),
        }
    }
}

pub(crate) fn read_bounded(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    take_bounded(std::fs::File::open(path).map_err(|error| error.to_string())?, limit)
}

pub(super) fn take_bounded(reader: impl Read, limit: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::with_capacity(4096);
    reader.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

pub(super) fn too_large(limit: usize) -> String {
    format!("it is larger than the limit of {} for one file", size(limit))
}

/// Joins `path` to a folder of a tree. `None` if it leads out of the tree.
pub(crate) fn resolve_path(folder: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || path.as_bytes().get(1) == Some(&b':') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// Whether a file or folder name is something that an editor, an archiver or a system left behind.
pub(crate) fn is_clutter(name: &str) -> bool {
    const ENDINGS: [&str; 9] = ["bak", "swp", "swo", "swx", "tmp", "orig", "rej", "part", "crdownload"];
    name.starts_with(['.', '#'])
        || name.starts_with("~$")
        || name.ends_with('~')
        || name.ends_with("___")
        || matches!(name, "__MACOSX" | "Thumbs.db" | "desktop.ini" | "4913")
        || ENDINGS.contains(&extension(name).as_str())
}

/// Whether a file is of a sort that the engine reads by itself.
pub(crate) fn is_loadable(path: &str) -> bool {
    matches!(extension(path).as_str(), "json" | "jsonc" | "lua" | "scenario" | "properties")
}

/// In lower case, without the dot.
pub(crate) fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

pub(crate) fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The folder that holds a path; empty at the root.
pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
