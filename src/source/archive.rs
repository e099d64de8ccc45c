//! Reads a zip as a tree, in memory: nothing is ever unpacked to disk.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::ZipArchive;

use super::tree::{Entry, Tree, is_clutter, is_loadable, resolve_path, take_bounded, too_large};
use crate::Limits;
use crate::limits::size;

/// A clone shares the zip's directory, and holds no open file until it is read.
pub(super) type Archive = ZipArchive<LazyFile>;

/// A file that is opened on first use. Windows would not let a player replace a zip that is kept open.
pub(super) struct LazyFile {
    path: PathBuf,
    open: Option<BufReader<File>>,
}

impl LazyFile {
    fn file(&mut self) -> io::Result<&mut BufReader<File>> {
        let file = match self.open.take() {
            Some(file) => file,
            None => BufReader::new(File::open(&self.path)?),
        };
        Ok(self.open.insert(file))
    }
}

impl Clone for LazyFile {
    fn clone(&self) -> LazyFile {
        LazyFile { path: self.path.clone(), open: None }
    }
}

impl Read for LazyFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file()?.read(buffer)
    }
}

impl Seek for LazyFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file()?.seek(position)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.file()?.stream_position()
    }
}

impl Tree {
    pub fn from_zip(path: &Path, limits: &Limits) -> Result<Tree, String> {
        let mut file = LazyFile { path: path.to_owned(), open: None };
        file.file().map_err(|error| error.to_string())?;
        let mut archive = ZipArchive::new(file).map_err(|error| format!("it is damaged, or is not a zip ({error})"))?;
        if archive.len() > limits.zip_entries {
            return Err(format!("it has more than the limit of {} entries", limits.zip_entries));
        }
        let mut tree = Tree::new(path.to_string_lossy().into_owned());
        let closed = Arc::new(archive.clone());
        for (name, index) in list(&mut archive, &mut tree, limits)? {
            let entry = if is_loadable(&name) {
                let read = unpack(&mut archive, index, limits.file_bytes);
                read.map_or_else(Entry::Unreadable, |bytes| Entry::Bytes(bytes.into()))
            } else {
                Entry::Zipped(closed.clone(), index)
            };
            tree.insert(name, entry);
        }
        Ok(tree)
    }
}

/// An entry never gives more than the size that it declares, so the declared sizes bound the whole zip.
pub(super) fn unpack(archive: &mut Archive, index: usize, limit: usize) -> Result<Vec<u8>, String> {
    let entry = archive.by_index(index).map_err(|error| format!("it cannot be unpacked ({error})"))?;
    match usize::try_from(entry.size()) {
        Ok(declared) if declared <= limit => {
            take_bounded(entry, declared).map_err(|_| "it is damaged inside its zip".to_owned())
        }
        _ => Err(too_large(limit)),
    }
}

/// The path and index of each file.
fn list(archive: &mut Archive, tree: &mut Tree, limits: &Limits) -> Result<Vec<(String, usize)>, String> {
    let (mut files, mut total) = (Vec::new(), 0usize);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(|error| format!("it is damaged ({error})"))?;
        if entry.encrypted() {
            return Err("it is protected by a password".to_owned());
        }
        // macOS writes UTF-8 names without saying so.
        let name = match std::str::from_utf8(entry.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => entry.name().map_err(|error| format!("it is damaged ({error})"))?.into_owned(),
        };
        let declared = usize::try_from(entry.size()).unwrap_or(usize::MAX);
        total = total.saturating_add(declared);
        if total > limits.zip_bytes {
            return Err(format!("it unpacks to more than the limit of {}", size(limits.zip_bytes)));
        }
        match resolve_path("", &name) {
            None => tree.skip(&name, "its path leads outside the mod"),
            Some(_) if entry.is_symlink() => tree.skip(&name, "it is a link"),
            Some(path) if name.ends_with(['/', '\\']) || path.is_empty() || path.split('/').any(is_clutter) => {}
            Some(path) => files.push((path, index)),
        }
    }
    Ok(files)
}
