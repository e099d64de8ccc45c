//! Loads the mods as they would be with some files saved.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Analysis;
use crate::Id;
use crate::engine::{Library, Options, ScenarioSource};
use crate::loader::{DraftFile, Location, is_local_folder};
use crate::source::{SourceFile, composed, decode, display_path, extension};

pub(crate) struct Draft {
    pub path: PathBuf,
    /// `None` for a file that would be gone.
    pub content: Option<Arc<[u8]>>,
}

/// The mod that a path is in.
struct Home {
    mod_id: Id,
    /// The label of its tree.
    root: String,
    inner: String,
    /// False for a mod that has no saved file yet.
    exists: bool,
}

impl Analysis {
    /// Another load, with these drafts on top of those that this one has.
    pub fn with_drafts(&self, drafts: impl IntoIterator<Item = Draft>) -> Analysis {
        let mut options = self.engine.options().clone();
        let mut drafted = self.drafted.clone();
        for draft in drafts {
            drafted.push(draft.path.clone());
            match self.home_of(&draft.path) {
                Some(home) => add_to_mod(&mut options, home, draft),
                None => add_scenario(&mut options, draft),
            }
        }
        Analysis { drafted, ..Analysis::of(&self.engine.trial(options)) }
    }

    /// Whether a load would read a file at this path as part of a mod.
    pub fn covers(&self, path: &Path) -> bool {
        self.home_of(path).is_some()
    }

    /// A text as the file at this path. Its lines must end in `\n` alone.
    pub fn source(&self, path: &Path, text: String) -> Arc<SourceFile> {
        let shown = display_path(path);
        match self.home_of(path) {
            Some(home) => SourceFile::new(shown, composed(&home.inner).into_owned(), home.mod_id, text),
            None => SourceFile::loose(&shown, &text),
        }
    }

    fn home_of(&self, path: &Path) -> Option<Home> {
        let library = &self.library;
        let built_in = library.mods.first().map(|owner| (&owner.tree.label, &owner.id));
        let folders = library.infos.iter().filter(|info| !info.loose).map(|info| (&info.path, &info.id));
        if let Some(home) = folders.chain(built_in).find_map(|(root, id)| Home::of(path, root, id.clone(), true)) {
            return Some(home);
        }
        let mut directories = self.engine.options().sources.directories();
        let directory = directories.find(|directory| path.starts_with(directory))?;
        let top = path.ancestors().find(|ancestor| ancestor.parent() == Some(directory))?;
        let name = top.file_name()?.to_string_lossy();
        if top != path && !is_local_folder(&name) {
            return Home::of(path, &display_path(top), (*name).into(), false);
        }
        match library.infos.iter().find(|info| info.loose && Path::new(&info.path) == directory) {
            Some(loose) => Home::of(path, &loose.path, loose.id.clone(), true),
            None => Home::of(path, &display_path(directory), name_for_loose_files(library), false),
        }
    }
}

impl Home {
    fn of(path: &Path, root: &str, mod_id: Id, exists: bool) -> Option<Home> {
        let inner = display_path(path.strip_prefix(root).ok()?);
        Some(Home { mod_id, root: root.to_owned(), inner, exists })
    }
}

/// The id that one more mods directory's loose files would get.
pub(crate) fn name_for_loose_files(library: &Library) -> Id {
    let mut names = (1..).map(|count| if count == 1 { "local".to_owned() } else { format!("local{count}") });
    names.find(|name| library.infos.iter().all(|info| info.id != name.as_str())).unwrap_or_default().into()
}

fn add_to_mod(options: &mut Options, Home { mod_id, root, inner, exists }: Home, draft: Draft) {
    let sources = &mut options.sources;
    if !exists && sources.drafts.iter().all(|earlier| earlier.root != root) {
        sources.locations.push(Location::Memory { name: mod_id.to_string(), label: root.clone(), files: Vec::new() });
    }
    sources.drafts.push(DraftFile { root, inner, content: draft.content });
}

/// Outside the mods, only scenarios are read.
fn add_scenario(options: &mut Options, Draft { path, content }: Draft) {
    let shown = display_path(&path);
    options.scenarios.retain(|source| match source {
        ScenarioSource::File(other) => *other != path,
        ScenarioSource::Text { path: other, .. } => *other != shown,
        ScenarioSource::ModTests => true,
    });
    let bytes = content.filter(|_| extension(&shown) == "scenario");
    if let Some(decoded) = bytes.and_then(|bytes| decode(&bytes).ok()) {
        options.scenarios.push(ScenarioSource::Text { path: shown, text: decoded.text });
    }
}
