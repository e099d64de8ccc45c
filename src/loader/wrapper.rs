//! Sees through the folders that archivers and code hosts wrap around a mod.

use super::files::{is_content, is_manifest};
use crate::source::{Tree, folder_of, is_loadable};

/// Folders that mean something at a mod's root, and so are never a wrapper.
const MOD_FOLDERS: [&str; 7] = ["patches", "locale", "lib", "scenarios", "tests", "test_suites", "integrations"];

/// Moves the tree's root to the mod's own, and gives the mod's default id. `name` is that of its folder or zip.
pub(super) fn unwrap(tree: &mut Tree, name: &str, is_zip: bool) -> String {
    let Some(wrapper) = around_manifest(tree).or_else(|| only_folder(tree).filter(|_| is_zip)).map(str::to_owned)
    else {
        return name.to_owned();
    };
    tree.enter(&wrapper);
    // `fire (1).zip` and `fire-1.2.zip` around `fire/` are `fire`, and so is a code host's `fire-main`.
    let inner = wrapper.rsplit('/').next().unwrap_or_default();
    let inner = ["-main", "-master"].iter().find_map(|branch| inner.strip_suffix(branch)).unwrap_or(inner);
    let is_decorated = name.strip_prefix(inner).is_some_and(|rest| rest.starts_with([' ', '-', '.', '(']));
    if is_decorated && !inner.is_empty() { inner } else { name }.to_owned()
}

/// The folder of the topmost manifest, if that is not the root and nothing outside it would be loaded.
fn around_manifest(tree: &Tree) -> Option<&str> {
    let manifests = tree.paths().filter(|path| is_content(path) && is_manifest(path));
    let folder = folder_of(manifests.min_by_key(|path| path.matches('/').count())?);
    let prefix = format!("{folder}/");
    tree.paths().all(|path| path.starts_with(&prefix) || !is_loadable(path)).then_some(folder)
}

fn only_folder(tree: &Tree) -> Option<&str> {
    let (folder, _) = tree.paths().next()?.split_once('/')?;
    let prefix = format!("{folder}/");
    let holds_all = tree.paths().all(|path| path.starts_with(&prefix));
    (holds_all && !MOD_FOLDERS.contains(&folder.to_lowercase().as_str())).then_some(folder)
}
