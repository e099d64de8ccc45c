//! Which changes on disk can change what the engine loads.

use std::path::{Path, PathBuf};

use notify::event::{AccessKind, AccessMode, Event, EventKind, MetadataKind, ModifyKind};
use rustc_hash::FxHashSet;

use crate::engine::Library;
use crate::loader::{TEST_FOLDERS, is_archive, is_manifest, is_misnamed};
use crate::source::{extension, fold_path, is_clutter, is_loadable, is_picture, stem};

/// All its paths are absolute, and only their last part can be a link.
#[derive(Default)]
pub(super) struct Scope {
    /// What the host named, each link on the way there, and the folders above those. They need not exist.
    routes: FxHashSet<PathBuf>,
    /// The folders whose files may be loaded.
    folders: FxHashSet<PathBuf>,
    /// The mods' own tests.
    test_folders: FxHashSet<PathBuf>,
    pub loads_tests: bool,
    /// The folded names that includes ask for. Such a file counts whatever its extension or its folder.
    included_names: FxHashSet<String>,
    /// During a load: the names of files that changed and did not count, as the load may turn out to include them.
    passed_over: Option<FxHashSet<String>>,
    /// Whether a folder or a link has come, gone or moved since the watches were set.
    pub is_outdated: bool,
}

/// What happened to a path.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Written,
    /// Its permissions changed, or what it is or whether it exists.
    Replaced,
}

impl Scope {
    /// Forgets the paths, so that they can be found anew.
    pub fn clear(&mut self) {
        self.routes.clear();
        self.folders.clear();
        self.is_outdated = false;
    }

    pub fn add_route(&mut self, path: &Path) {
        self.routes.extend(path.ancestors().map(Path::to_owned));
    }

    /// False if it had that folder already.
    pub fn add_folder(&mut self, folder: &Path) -> bool {
        self.folders.insert(folder.to_owned())
    }

    pub fn begin_load(&mut self) {
        self.passed_over = Some(FxHashSet::default());
    }

    /// Learns what a load has read. True if one of those files changed meanwhile, and was not known to count.
    pub fn end_load(&mut self, library: &Library) -> bool {
        self.included_names = library.mods.iter().flat_map(|owner| owner.included_names()).collect();
        self.test_folders.clear();
        for root in library.mods.iter().filter_map(|owner| owner.tree.folder.as_ref()?.canonicalize().ok()) {
            self.test_folders.extend(TEST_FOLDERS.map(|name| root.join(name)));
        }
        self.passed_over.take().is_some_and(|names| names.iter().any(|name| self.is_included(name)))
    }

    /// Whether an event calls for a reload.
    pub fn note(&mut self, event: &Event) -> bool {
        self.is_outdated |= event.need_rescan();
        let change = match event.kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write))
            | EventKind::Modify(
                ModifyKind::Any | ModifyKind::Data(_) | ModifyKind::Metadata(MetadataKind::WriteTime),
            ) => Change::Written,
            EventKind::Access(_) => return false,
            _ => Change::Replaced,
        };
        let mut counts = event.need_rescan();
        for path in &event.paths {
            counts |= self.note_path(path, change);
        }
        counts
    }

    fn note_path(&mut self, path: &Path, change: Change) -> bool {
        let name = fold_path(&path.file_name().unwrap_or_default().to_string_lossy());
        let is_inside = path.parent().is_some_and(|folder| self.folders.contains(folder)) && !is_clutter(&name);
        let is_route = self.routes.contains(path);
        if !is_inside && !is_route {
            return false;
        }
        let kind = path.symlink_metadata().ok().map(|metadata| metadata.file_type());
        let is_folder = kind.is_some_and(|kind| kind.is_dir());
        // A folder counts as written whenever any file in it comes or goes.
        if is_folder && change == Change::Written {
            return false;
        }
        if is_route || is_folder || kind.is_some_and(|kind| kind.is_symlink()) || self.folders.contains(path) {
            self.is_outdated = true;
            return true;
        }
        if self.is_included(&name) || self.is_content(path, &name) {
            return true;
        }
        if let Some(names) = &mut self.passed_over {
            names.insert(name);
        }
        false
    }

    fn is_included(&self, name: &str) -> bool {
        self.included_names.contains(name) || is_loadable(name) && self.included_names.contains(stem(name))
    }

    fn is_content(&self, path: &Path, name: &str) -> bool {
        if path.ancestors().any(|folder| self.test_folders.contains(folder)) {
            return is_manifest(name) || self.loads_tests && extension(name) == "scenario";
        }
        let is_patches = |folder: &Path| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("patches"));
        let is_table = extension(name) == "csv" && path.ancestors().any(is_patches);
        is_table || is_loadable(name) || is_picture(name) || is_archive(name) || is_misnamed(name)
    }
}
