//! Lists a folder on disk as a tree.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::paths::{display_path, is_clutter};
use super::tree::{Entry, Tree};
use crate::Limits;

/// One entry of a directory.
pub(crate) struct Listed {
    pub name: String,
    pub path: PathBuf,
    pub is_folder: bool,
    pub is_link: bool,
}

/// The entries of a directory, by name, less clutter.
pub(crate) fn list_directory(directory: &Path) -> io::Result<Vec<Listed>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = entry.path();
        let kind = entry.file_type()?;
        // A pipe or a device would block the reader for ever.
        let is_special = !(kind.is_file() || kind.is_dir() || path.is_file() || path.is_dir()) && path.exists();
        if !is_clutter(&name) && !is_special {
            let is_folder = kind.is_dir() || kind.is_symlink() && path.is_dir();
            entries.push(Listed { name, path, is_folder, is_link: kind.is_symlink() });
        }
    }
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

impl Tree {
    /// The files under `root`, through those of its own entries that `keep` accepts.
    pub fn from_folder(root: &Path, limits: &Limits, keep: impl Fn(&Listed) -> bool) -> io::Result<Tree> {
        let mut tree = Tree::new(display_path(root).trim_end_matches('/').to_owned());
        tree.folder = Some(root.to_owned());
        let real_root = root.canonicalize()?;
        let top = list_directory(root)?.into_iter().filter(keep);
        let mut pending: Vec<(String, Listed)> = top.map(|entry| (entry.name.clone(), entry)).collect();
        while let Some((path, entry)) = pending.pop() {
            if let Some(reason) = entry.is_link.then(|| refuse_link(&entry, &real_root)).flatten() {
                tree.skip(&path, reason);
            } else if !entry.is_folder {
                if !path.is_ascii() && entry.path.strip_prefix(root).is_ok_and(|inner| inner.to_str().is_none()) {
                    let message = "this name is in a local code page, not in UTF-8, so it may have come out wrong";
                    tree.remark(&path, message, "rename the file");
                }
                tree.insert(path, Entry::Disk(entry.path));
            } else if path.matches('/').count() >= limits.nesting {
                tree.skip(&path, &format!("folders nest deeper than the limit of {}", limits.nesting));
            } else {
                match list_directory(&entry.path) {
                    Ok(inner) => pending.extend(inner.into_iter().map(|e| (format!("{path}/{}", e.name), e))),
                    Err(error) => {
                        tree.remark(&path, format!("this folder is left out: {error}"), "check its permissions")
                    }
                }
            }
        }
        Ok(tree)
    }
}

fn refuse_link(link: &Listed, real_root: &Path) -> Option<&'static str> {
    match link.path.canonicalize() {
        Err(_) => Some("it is a link to nothing"),
        Ok(target) if !target.starts_with(real_root) => Some("it is a link that leads outside the mod"),
        Ok(_) if link.is_folder => Some("it is a link to a folder that the mod already holds"),
        Ok(_) => None,
    }
}
