//! The shipped mods and scripts, built into the crate.

use include_dir::{Dir, include_dir};

use crate::loader::{Location, MemoryFiles, SHIPPED};

static MODS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/mods");
static SCRIPTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scripts");

/// The files under a folder, by their paths from it.
fn files(root: &Dir<'static>) -> MemoryFiles {
    let mut found = MemoryFiles::new();
    let mut pending = vec![root];
    while let Some(folder) = pending.pop() {
        pending.extend(folder.dirs());
        for file in folder.files() {
            let path = file.path().strip_prefix(root.path()).unwrap_or(file.path());
            found.push((path.to_string_lossy().replace('\\', "/"), file.contents().into()));
        }
    }
    found
}

pub(super) fn behaviors() -> MemoryFiles {
    SCRIPTS.get_dir("behaviors").map(files).unwrap_or_default()
}

/// Only folders whose manifest says `base` are shipped, so a mod being tried out in a checkout is not built in.
pub(super) fn mods() -> impl Iterator<Item = Location> {
    let is_shipped = |folder: &&Dir<'_>| {
        let manifest = folder
            .get_file(folder.path().join("manifest.json"))
            .and_then(|file| serde_json::from_slice::<serde_json::Value>(file.contents()).ok());
        manifest.is_some_and(|manifest| manifest["base"] == true)
    };
    MODS.dirs().filter(is_shipped).map(|folder| {
        let name = folder.path().to_string_lossy().into_owned();
        Location::Memory { label: format!("{SHIPPED}{name}"), name, files: files(folder) }
    })
}

/// Each tour's file name and text.
pub(super) fn tours() -> impl Iterator<Item = (String, &'static str)> {
    let scenarios =
        SCRIPTS.files().filter(|file| file.path().extension().is_some_and(|extension| extension == "scenario"));
    scenarios.filter_map(|file| Some((file.path().to_string_lossy().into_owned(), file.contents_utf8()?)))
}
