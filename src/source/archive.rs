//! Reads a zip as a tree, in memory: nothing is ever unpacked to disk.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use zip::ZipArchive;

use super::tree::{Entry, Tree, extension, is_clutter, resolve_path, take_bounded, too_large};
use crate::Limits;
use crate::limits::size;

const TEXT_EXTENSIONS: [&str; 6] = ["json", "jsonc", "lua", "scenario", "properties", ""];
/// Folders that mean something at a mod's root, and so are never a wrapper.
const MOD_FOLDERS: [&str; 6] = ["patches", "locale", "lib", "scenarios", "tests", "test_suites"];

type Archive = ZipArchive<BufReader<File>>;

impl Tree {
    pub fn from_zip(path: &Path, limits: &Limits) -> Result<Tree, String> {
        let mut archive = open(path)?;
        if archive.len() > limits.zip_entries {
            return Err(format!("it has more than the limit of {} entries", limits.zip_entries));
        }
        let mut tree = Tree::new(path.to_string_lossy().into_owned());
        let listed = list(&mut archive, &mut tree, limits)?;
        let wrapper = wrapper_folder(listed.iter().map(|(name, ..)| name.as_str())).unwrap_or_default();
        let mut unpacked = 0;
        for (name, index, declared) in &listed {
            let entry = if !TEXT_EXTENSIONS.contains(&extension(name).as_str()) {
                Entry::Zipped(path.to_owned(), *index)
            } else if *declared > limits.file_bytes {
                Entry::Unreadable(too_large(limits.file_bytes))
            } else {
                // A declared size may be a lie, so what really comes out is counted too.
                let read = unpack(&mut archive, *index, limits.file_bytes);
                unpacked += read.as_ref().map_or(limits.file_bytes, Vec::len);
                read.map_or_else(Entry::Unreadable, |bytes| Entry::Bytes(bytes.into()))
            };
            if unpacked > limits.zip_bytes {
                return Err(unpacks_too_large(limits));
            }
            tree.insert(name[wrapper.len()..].to_owned(), entry);
        }
        if !wrapper.is_empty() {
            tree.label = tree.shown(wrapper.trim_end_matches('/'));
        }
        Ok(tree)
    }
}

pub(super) fn read_entry(path: &Path, index: usize, limit: usize) -> Result<Vec<u8>, String> {
    unpack(&mut open(path)?, index, limit)
}

fn open(path: &Path) -> Result<Archive, String> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    ZipArchive::new(BufReader::new(file)).map_err(|error| format!("it is damaged, or is not a zip ({error})"))
}

fn unpack(archive: &mut Archive, index: usize, limit: usize) -> Result<Vec<u8>, String> {
    let entry = archive.by_index(index).map_err(|error| format!("it cannot be unpacked ({error})"))?;
    take_bounded(entry, limit)
}

/// The path, index and declared size of each file.
fn list(archive: &mut Archive, tree: &mut Tree, limits: &Limits) -> Result<Vec<(String, usize, usize)>, String> {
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
            return Err(unpacks_too_large(limits));
        }
        match resolve_path("", &name) {
            None => tree.skip(&name, "its path leads outside the mod"),
            Some(_) if entry.is_symlink() => tree.skip(&name, "it is a link"),
            Some(path) if name.ends_with(['/', '\\']) || path.is_empty() || path.split('/').any(is_clutter) => {}
            Some(path) => files.push((path, index, declared)),
        }
    }
    Ok(files)
}

fn unpacks_too_large(limits: &Limits) -> String {
    format!("it unpacks to more than the limit of {}", size(limits.zip_bytes))
}

/// The one folder that holds everything, with its slash.
fn wrapper_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> Option<String> {
    let (folder, _) = paths.next()?.split_once('/')?;
    let wrapper = format!("{folder}/");
    let wraps = !MOD_FOLDERS.contains(&folder.to_lowercase().as_str()) && paths.all(|path| path.starts_with(&wrapper));
    wraps.then_some(wrapper)
}
