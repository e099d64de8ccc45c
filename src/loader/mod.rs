//! From mods directories to a registry: discovery, load order, includes, patches, locales and behaviours.

mod behaviors;
mod bind;
mod cache;
mod cells;
mod collect;
mod conflicts;
mod contents;
mod declarations;
mod derive;
mod descriptions;
mod discover;
mod files;
mod includes;
mod jsonc;
mod language;
mod locale;
mod manifest;
mod merge;
mod mods;
mod order;
mod outline;
mod patch;
mod pictures;
mod repair;
mod resolve;
mod table;
mod version;
mod work_limits;
mod wrapper;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use behaviors::{Behaviors, Role, Script};
pub(crate) use cells::LoosePatch;
pub(crate) use collect::{kind_of_index, patched_kind};
pub(crate) use conflicts::note_conflict;
pub(crate) use discover::{is_archive, is_local_folder};
pub(crate) use files::{Files, TEST_FOLDERS, is_content, is_manifest, is_misnamed, read_text};
pub(crate) use includes::Includes;
pub(crate) use jsonc::read_loose_json;
pub(crate) use locale::{split_entry, unescape};
pub(crate) use manifest::Manifest;
pub use manifest::{ModInfo, OffReason, WhyOff};
pub(crate) use mods::{BUILTIN, Mod, Mods};
pub(crate) use patch::split_operation;
#[cfg(feature = "workbench")]
pub(crate) use pictures::Picture;
pub(crate) use pictures::Pictures;
use sha2::{Digest, Sha256};
#[cfg(feature = "workbench")]
pub(crate) use table::cell_edit;
pub(crate) use table::{is_table, write_table};
pub(crate) use work_limits::{Memory, Suggestions, cost};

use crate::content::{Locales, Registry};
use crate::diagnostic::Diagnostics;
use crate::source::SourceFile;
use crate::{Id, Limits};

/// A mod's files by path, held in memory.
pub(crate) type MemoryFiles = Vec<(String, Arc<[u8]>)>;

/// Somewhere that mods come from.
#[derive(Clone)]
pub(crate) enum Location {
    /// A mods directory, or one mod's folder or zip.
    Disk {
        path: PathBuf,
        required: bool,
    },
    Memory {
        name: String,
        label: String,
        files: MemoryFiles,
    },
}

/// How the label of a mod that is built into the engine starts.
pub(crate) const SHIPPED: &str = "<shipped>/";

impl Location {
    fn is_shipped(&self) -> bool {
        matches!(self, Location::Memory { label, .. } if label.starts_with(SHIPPED))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Sources {
    /// The built-in behaviours. A folder here stands in for the files of the same names.
    pub builtin: MemoryFiles,
    pub builtin_folder: Option<PathBuf>,
    pub native_behaviors: Vec<Id>,
    pub locations: Vec<Location>,
    pub order: Vec<Id>,
    pub disabled: Vec<Id>,
    pub ignore_dependencies: bool,
    pub language: Id,
    pub limits: Limits,
    pub drafts: Vec<DraftFile>,
    pub assignments: Vec<LoosePatch>,
    pub cache: Option<Arc<cache::Cache>>,
}

impl Sources {
    /// The locations that are on disk.
    pub fn directories(&self) -> impl Iterator<Item = &Path> {
        self.locations.iter().filter_map(|location| match location {
            Location::Disk { path, .. } => Some(path.as_path()),
            Location::Memory { .. } => None,
        })
    }
}

/// A file to read as if it had been saved.
#[derive(Clone)]
pub(crate) struct DraftFile {
    /// The label of its mod's tree. The mod's id may depend on the draft.
    pub root: String,
    pub inner: String,
    /// `None` to read the mod as if the file had been removed.
    pub content: Option<Arc<[u8]>>,
}

/// Everything that the mods hold, with nothing run yet.
pub(crate) struct Loaded {
    pub registry: Registry,
    pub mods: Mods,
    pub infos: Vec<ModInfo>,
    pub behaviors: Behaviors,
    pub scenarios: Vec<Arc<SourceFile>>,
    pub pictures: Pictures,
    /// Covers the load order and all text that was read.
    pub hash: String,
}

pub(crate) fn load(sources: &Sources, diagnostics: &mut Diagnostics) -> Loaded {
    let mut found = discover::discover(sources, diagnostics);
    order::warn_of_unknown_ids(&found, sources, diagnostics);
    if found.iter().any(|owner| owner.manifest.standalone && !sources.disabled.contains(&owner.id)) {
        found.retain(|owner| !sources.locations.get(owner.location).is_some_and(Location::is_shipped));
    }
    let (mods, infos) = order::arrange(discover::builtin(sources), found, sources, diagnostics);
    let mut registry =
        Registry { language: sources.language.clone(), limits: sources.limits.clone(), ..Registry::default() };
    let mut locales = Locales::default();
    let mut raw = collect::Raw::default();
    let mut scripts = Vec::new();
    let mut scenarios = Vec::new();
    let mut pictures = Pictures::default();
    let mut hash = Sha256::new();
    for (owner, contents) in mods.iter().zip(contents::read_all(&mods, &sources.limits)) {
        diagnostics.append(contents.diagnostics);
        raw.append(contents.raw);
        scripts.extend(contents.scripts.into_iter().map(|file| (owner.position, file)));
        scenarios.extend(contents.scenarios);
        for file in contents.locales {
            file.add_to(&mut locales, &mods, diagnostics);
        }
        for path in contents.pictures {
            pictures.add(owner, path);
        }
        contents.texts.hash_into(&mut hash, owner, &sources.limits);
    }
    registry.locales = Arc::new(locales);
    for LoosePatch { kind, id, patch } in &sources.assignments {
        raw.kinds.entry(kind.clone()).or_default().patches.push((id.clone(), patch.clone()));
        hash.update(patch.span.text());
        hash.update([0]);
    }
    let wanted = raw.behaviors_named();
    resolve::resolve(raw, &mods, &mut registry, diagnostics);
    derive::add_implied(&mut registry, &mods, diagnostics);
    let behaviors = Behaviors::bind(scripts, wanted, &sources.native_behaviors, &mods, &mut registry, diagnostics);
    pictures.check(&registry, &mods, diagnostics);
    descriptions::check(&registry, diagnostics);
    tracing::info!(
        mods = infos.len(),
        skills = registry.skills.items.len(),
        scripts = behaviors.scripts.len(),
        "loaded"
    );
    let hash = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    Loaded { registry, mods, infos, behaviors, scenarios, pictures, hash }
}
