//! The files of one mod, wherever they are kept. Nothing outside a tree can be named through it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::archive::{Archive, unpack};
use super::paths::{composed, fold_path, is_clutter, resolve_path};
use crate::limits::size;

pub(super) enum Entry {
    Disk(PathBuf),
    Bytes(Arc<[u8]>),
    /// Left in its zip until someone asks for it.
    Zipped(Arc<Archive>, usize),
}

/// Something to warn of about one file of a tree.
pub(crate) struct Remark {
    pub path: String,
    pub message: String,
    pub hint: &'static str,
}

/// Its paths are in Unicode's composed form, however their files are named.
#[derive(Default)]
pub(crate) struct Tree {
    /// What goes before an inner path to show it.
    pub label: String,
    /// The folder on disk, if the tree is one.
    pub folder: Option<PathBuf>,
    pub remarks: Vec<Remark>,
    /// For a zip: changes when an entry changes or moves, after which this tree can no longer read it.
    pub layout: u64,
    files: BTreeMap<String, Entry>,
    /// The real names of the files whose names are not composed.
    spellings: FxHashMap<String, String>,
    by_folded: OnceLock<FxHashMap<String, String>>,
}

/// A path that was found, as the tree has it.
pub(crate) struct Found<'a> {
    pub path: &'a str,
    /// False if it was asked for in another letter case.
    pub exact: bool,
}

/// A file that is open to be read in part.
pub(crate) trait Opened: BufRead + Seek {}

impl<T: BufRead + Seek> Opened for T {}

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
        let missing: Vec<_> = files.into_iter().filter(|(path, _)| self.find(path).is_none()).collect();
        for (path, bytes) in missing {
            self.insert(path, Entry::Bytes(bytes));
        }
    }

    /// Adds a file, in place of any at that path.
    pub fn put(&mut self, path: &str, bytes: Arc<[u8]>) {
        self.insert(self.spelling(&composed(path)).to_owned(), Entry::Bytes(bytes));
    }

    pub(super) fn insert(&mut self, spelling: String, entry: Entry) {
        if spelling.split('/').any(is_clutter) {
            return;
        }
        self.by_folded.take();
        if spelling.is_ascii() {
            self.files.insert(spelling, entry);
            return;
        }
        let path = composed(&spelling).into_owned();
        if self.files.contains_key(&path) && self.spelling(&path) != spelling {
            let message = "two files have this name, with its accents stored in two ways; only one is read";
            self.remark(&path, message, "delete the one that is out of date");
            if spelling != path {
                return;
            }
            self.spellings.remove(&path);
        }
        if spelling != path {
            self.spellings.insert(path.clone(), spelling);
        }
        self.files.insert(path, entry);
    }

    /// Makes one of its folders the root, and forgets all outside that.
    pub fn enter(&mut self, folder: &str) {
        let prefix = format!("{folder}/");
        let depth = prefix.matches('/').count();
        let mut spellings = std::mem::take(&mut self.spellings);
        let mut real_folder = folder.to_owned();
        for (path, entry) in std::mem::take(&mut self.files) {
            if path.starts_with(&prefix) {
                let spelling = spellings.remove(&path).unwrap_or(path);
                let parts: Vec<&str> = spelling.split('/').collect();
                real_folder = parts[..depth].join("/");
                self.insert(parts[depth..].join("/"), entry);
            }
        }
        self.label = self.shown(&real_folder);
        self.folder = self.folder.take().map(|root| root.join(real_folder));
    }

    pub(super) fn remark(&mut self, path: &str, message: impl Into<String>, hint: &'static str) {
        self.remarks.push(Remark { path: self.shown(path), message: message.into(), hint });
    }

    pub(super) fn skip(&mut self, path: &str, reason: &str) {
        self.remark(path, format!("this file is left out: {reason}"), "put a copy of the file itself inside the mod");
    }

    /// Every path, in an order that no file system changes.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn find(&self, path: &str) -> Option<Found<'_>> {
        if let Some((path, _)) = self.files.get_key_value(&*composed(path)) {
            return Some(Found { path, exact: true });
        }
        // Of paths that differ only in case, the first is found.
        let index = || self.files.keys().rev().map(|path| (fold_path(path), path.clone())).collect();
        self.by_folded.get_or_init(index).get(&fold_path(path)).map(|path| Found { path, exact: false })
    }

    /// The name that a file has on disk.
    pub fn spelling<'a>(&'a self, path: &'a str) -> &'a str {
        self.spellings.get(path).map_or(path, String::as_str)
    }

    /// The path as a user would open it.
    pub fn shown(&self, path: &str) -> String {
        let path = self.spelling(path);
        if self.label.is_empty() { path.to_owned() } else { [&self.label, "/", path].concat() }
    }

    fn entry(&self, path: &str) -> Result<&Entry, String> {
        self.files.get(path).ok_or_else(|| "there is no such file".to_owned())
    }

    pub fn read(&self, path: &str, limit: usize) -> Result<Vec<u8>, String> {
        match self.entry(path)? {
            Entry::Disk(path) => read_bounded(path, limit),
            Entry::Bytes(bytes) if bytes.len() > limit => Err(too_large(limit)),
            Entry::Bytes(bytes) => Ok(bytes.to_vec()),
            Entry::Zipped(zip, index) => unpack(zip, *index, limit),
        }
    }

    /// As [`Tree::read`], but a file on disk is read only as far as the caller asks.
    pub fn open(&self, path: &str, limit: usize) -> Result<Box<dyn Opened>, String> {
        let Entry::Disk(on_disk) = self.entry(path)? else {
            return Ok(Box::new(Cursor::new(self.read(path, limit)?)));
        };
        let file = File::open(on_disk).map_err(|error| error.to_string())?;
        if file.metadata().is_ok_and(|metadata| metadata.len() > limit as u64) {
            return Err(too_large(limit));
        }
        Ok(Box::new(BufReader::new(file)))
    }
}

pub(crate) fn read_bounded(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    /// Most files fit, and so are read in one call with no look at their size.
    const USUAL_SIZE: usize = 8192;

    let file = File::open(path).map_err(|error| error.to_string())?;
    let mut bytes = Vec::with_capacity(USUAL_SIZE);
    file.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

pub(super) fn too_large(limit: usize) -> String {
    format!("it is larger than the limit of {} for one file", size(limit))
}
