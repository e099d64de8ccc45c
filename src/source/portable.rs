//! Finds the names in a tree that would not survive being unpacked on another system.

use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::fold_path;
use super::tree::{Remark, Tree};

/// In UTF-16 units.
const LONGEST_NAME: usize = 255;

impl Tree {
    /// A remark for each file or folder that Windows cannot hold, or that Windows and macOS take for another.
    pub fn unportable_names(&self) -> Vec<Remark> {
        let mut remarks = Vec::new();
        let mut seen = FxHashSet::default();
        let mut by_folded: FxHashMap<String, &str> = FxHashMap::default();
        for path in self.paths().flat_map(with_folders).filter(|path| seen.insert(*path)) {
            let name = path.rsplit('/').next().unwrap_or(path);
            if let Some(reason) = refused_by_windows(name) {
                let message = format!("Windows cannot hold the name `{name}`, as {reason}");
                remarks.push(Remark { path: self.shown(path), message, hint: "rename it" });
            }
            let first = *by_folded.entry(fold_path(path)).or_insert(path);
            if first != path {
                let message = format!("`{path}` and `{first}` differ only in letter case");
                let hint = "rename one: on Windows and macOS they are the same name";
                remarks.push(Remark { path: self.shown(path), message, hint });
            }
        }
        remarks
    }
}

/// `a`, `a/b` and `a/b/c` of `a/b/c`.
fn with_folders(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

fn refused_by_windows(name: &str) -> Option<String> {
    let before_dot = name.split('.').next().unwrap_or(name).trim_end().to_uppercase();
    let port = before_dot.strip_prefix("COM").or(before_dot.strip_prefix("LPT"));
    let is_port = port.is_some_and(|number| number.chars().count() == 1 && "123456789¹²³".contains(number));
    if let Some(character) = name.chars().find(|c| *c < ' ' || r#"<>:"\|?*"#.contains(*c)) {
        Some(format!("it has the character `{character}`"))
    } else if is_port || ["CON", "PRN", "AUX", "NUL"].contains(&before_dot.as_str()) {
        Some(format!("`{before_dot}` is a device there"))
    } else if name.ends_with(['.', ' ']) {
        Some("it ends in a dot or a space".to_owned())
    } else if name.encode_utf16().count() > LONGEST_NAME {
        Some(format!("it is longer than {LONGEST_NAME} characters"))
    } else {
        None
    }
}
