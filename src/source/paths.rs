//! Paths inside a mod, which are texts with `/` between their parts on every system.

use std::borrow::Cow;
use std::path::Path;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::Id;

/// A path on disk as Skillforge prints it: with `/` between its parts on every system, which Windows also opens.
///
/// ```
/// assert_eq!(skillforge::display_path(std::path::Path::new("mods").join("embers")), "mods/embers");
/// ```
pub fn display_path(path: impl AsRef<Path>) -> String {
    let text = path.as_ref().to_string_lossy();
    if !cfg!(windows) {
        return text.into_owned();
    }
    // `canonicalize` gives paths a prefix, with which Windows would not take a `/`.
    text.replace(r"\\?\UNC\", "//").replace(r"\\?\", "").replace('\\', "/")
}

/// A name in Unicode's composed form, as keyboards type it. macOS stores `é` as an `e` and an accent.
pub(crate) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) { Cow::Borrowed(name) } else { Cow::Owned(name.nfc().collect()) }
}

/// One spelling for all the paths that Windows or macOS take for the same file.
pub(crate) fn fold_path(path: &str) -> String {
    composed(path).to_lowercase()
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

pub(crate) fn is_picture(path: &str) -> bool {
    matches!(extension(path).as_str(), "png" | "jpg" | "jpeg" | "webp" | "gif" | "svg")
}

/// Of a path for which [`is_picture`] holds.
pub(crate) fn media_type(path: &str) -> &'static str {
    match extension(path).as_str() {
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "gif" => "image/gif",
        "webp" => "image/webp",
        _ => "image/jpeg",
    }
}

/// In lower case, without the dot.
pub(crate) fn extension(path: &str) -> Id {
    let written = split_at_last(file_name(path), b'.').map_or("", |(_, extension)| extension);
    if written.bytes().all(|byte| byte.is_ascii_lowercase()) { written.into() } else { written.to_lowercase().into() }
}

pub(crate) fn stem(path: &str) -> &str {
    let name = file_name(path);
    split_at_last(name, b'.').map_or(name, |(stem, _)| stem)
}

/// The folder that holds a path; empty at the root.
pub(crate) fn folder_of(path: &str) -> &str {
    split_at_last(path, b'/').map_or("", |(folder, _)| folder)
}

fn file_name(path: &str) -> &str {
    split_at_last(path, b'/').map_or(path, |(_, name)| name)
}

/// As `rsplit_once`, which takes longer to start than a path takes to search.
fn split_at_last(text: &str, ascii: u8) -> Option<(&str, &str)> {
    let at = text.bytes().rposition(|byte| byte == ascii)?;
    Some((&text[..at], &text[at + 1..]))
}
