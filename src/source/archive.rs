//! Reads a zip as a tree, in memory: nothing is ever unpacked to disk.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHasher;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::paths::{is_clutter, resolve_path};
use super::tree::{Entry, Tree, too_large};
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
        let mut tree = Tree::new(super::display_path(path));
        let closed = Arc::new(archive.clone());
        for (name, index) in list(&mut archive, &mut tree, limits)? {
            tree.insert(name, Entry::Zipped(closed.clone(), index));
        }
        Ok(tree)
    }
}

/// An entry never gives more than the size that it declares, so the declared sizes bound the whole zip.
pub(super) fn unpack(closed: &Archive, index: usize, limit: usize) -> Result<Vec<u8>, String> {
    let mut archive = closed.clone();
    let entry = archive.by_index(index).map_err(|error| format!("it cannot be unpacked ({error})"))?;
    let declared = entry.size();
    if declared > limit as u64 {
        return Err(too_large(limit));
    }
    let mut bytes = Vec::with_capacity(declared as usize);
    match entry.take(declared + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 <= declared => Ok(bytes),
        _ => Err("it is damaged inside its zip".to_owned()),
    }
}

/// The path and index of each file.
fn list(archive: &mut Archive, tree: &mut Tree, limits: &Limits) -> Result<Vec<(String, usize)>, String> {
    let damaged = |error: ZipError| format!("it is damaged ({error})");
    let mut files = Vec::new();
    let mut total = 0u64;
    let mut layout = FxHasher::default();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        if entry.encrypted() {
            return Err("it is protected by a password".to_owned());
        }
        total = total.saturating_add(entry.size());
        if total > limits.zip_bytes as u64 {
            return Err(format!("it unpacks to more than the limit of {}", size(limits.zip_bytes)));
        }
        (entry.crc32(), entry.header_start(), entry.compressed_size()).hash(&mut layout);
        let name = entry.name().map_err(damaged)?;
        match resolve_path("", &name) {
            None => tree.skip(&name, "its path leads outside the mod"),
            Some(_) if entry.is_symlink() => tree.skip(&name, "it is a link"),
            Some(path) if name.ends_with(['/', '\\']) || path.is_empty() || path.split('/').any(is_clutter) => {}
            Some(path) => {
                check_method(entry.compression())?;
                if std::str::from_utf8(entry.name_raw()).is_err() {
                    let message = "this name is in a local code page, not in UTF-8, so it may have come out wrong";
                    tree.remark(&path, message, "zip the mod with `skillforge pack`, or give the file an ASCII name");
                }
                files.push((path, index));
            }
        }
    }
    tree.layout = layout.finish();
    Ok(files)
}

/// A sound zip may be compressed in a way that is not built in, which must not be called damage.
fn check_method(method: CompressionMethod) -> Result<(), String> {
    const OTHERS: [(CompressionMethod, &str); 3] =
        [(CompressionMethod::ZSTD, "Zstandard"), (CompressionMethod::XZ, "XZ"), (CompressionMethod::PPMD, "PPMd")];
    const READ: [CompressionMethod; 5] = [
        CompressionMethod::STORE,
        CompressionMethod::DEFLATE,
        CompressionMethod::DEFLATE64,
        CompressionMethod::BZIP2,
        CompressionMethod::LZMA,
    ];
    if READ.contains(&method) {
        return Ok(());
    }
    let known = OTHERS.iter().find(|(other, _)| *other == method);
    let name = known.map_or_else(|| method.to_string(), |(_, name)| (*name).to_owned());
    Err(format!("its compression method is {name}, and only Deflate, Deflate64, BZip2 and LZMA are read"))
}
