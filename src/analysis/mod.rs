//! What the mods' files mean, for the tools that edit them: the workbench, the language server and `rename`.
//!
//! An [`Analysis`] is one load, with drafts in the place of some files. `walk` reduces any file, however broken, to the
//! [`Name`]s in it. Everything else is a question about those names.

mod complete;
mod describe;
mod drafts;
mod manual;
mod names;
mod problems;
mod rename;
mod symbols;
mod syntax;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use complete::{Completion, Offer};
pub(crate) use drafts::{Draft, name_for_loose_files};
pub(crate) use names::{Name, Role, Sort};
pub(crate) use problems::{new_errors, place_of, quick_fix, unfolded};
pub(crate) use rename::{FileChange, Plan, encode_like};
pub use rename::{Rename, RenamedFile};
pub(crate) use syntax::parse_json;

use crate::Engine;
use crate::engine::Library;
use crate::loader::{Mod, is_content, is_table, read_text};
use crate::source::{SourceFile, extension, is_loadable};

#[derive(Clone)]
pub(crate) struct Analysis {
    engine: Engine,
    pub library: Arc<Library>,
    /// The last load before the present errors. It still knows what a half-typed file defines.
    earlier: Option<Arc<Library>>,
    drafted: Vec<PathBuf>,
}

impl Analysis {
    /// Of the mods that an engine has in use.
    pub fn of(engine: &Engine) -> Analysis {
        Analysis { engine: engine.clone(), library: engine.library(), earlier: None, drafted: Vec::new() }
    }

    /// Keeps what `previous` knew, if this load has errors that it had not.
    pub fn following(mut self, previous: &Analysis) -> Analysis {
        let sound = previous.earlier.as_ref().unwrap_or(&previous.library);
        let is_worse = !new_errors(&sound.diagnostics, &self.library.diagnostics).is_empty();
        self.earlier = is_worse.then(|| sound.clone());
        self
    }

    /// This load, and then the earlier one.
    fn libraries(&self) -> impl Iterator<Item = &Library> {
        std::iter::once(&*self.library).chain(self.earlier.as_deref())
    }

    /// Where a file can be edited. `None` for one that is built in, or in a zip.
    pub fn path_of<'f>(&self, file: &'f SourceFile) -> Option<&'f Path> {
        let path = Path::new(&file.path);
        (path.is_file() || self.drafted.iter().any(|drafted| drafted == path)).then_some(path)
    }

    fn read(&self, owner: &Mod, inner: &str) -> Option<Arc<SourceFile>> {
        let bytes = owner.tree.read(inner, self.library.registry.limits.file_bytes);
        let (file, _) = read_text(bytes, owner.tree.shown(inner), inner, &owner.id).ok()?;
        Some(file)
    }

    /// The mods' tables that can be edited, in the order in which their mods load.
    pub fn tables(&self) -> impl Iterator<Item = Arc<SourceFile>> {
        let paths = self.library.mods.iter().flat_map(|owner| owner.tree.paths().map(move |path| (owner, path)));
        let tables = paths.filter(|(_, path)| is_table(path)).filter_map(|(owner, path)| self.read(owner, path));
        tables.filter(|file| self.path_of(file).is_some())
    }

    /// A mod's content, and its tests.
    fn files_of<'a>(&'a self, owner: &'a Mod) -> impl Iterator<Item = Arc<SourceFile>> {
        let is_read = |path: &&str| is_loadable(path) && is_content(path) || extension(path) == "scenario";
        owner.tree.paths().filter(is_read).filter_map(|path| self.read(owner, path))
    }

    /// Those of every mod, and the game's own scenarios.
    fn files(&self) -> impl Iterator<Item = Arc<SourceFile>> {
        let loose = self.library.scenarios.all().map(|scenario| &scenario.file).filter(|file| file.mod_id.is_empty());
        self.library.mods.iter().flat_map(|owner| self.files_of(owner)).chain(loose.cloned())
    }
}
