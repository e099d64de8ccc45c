//! From mods directories to a registry: discovery, load order, includes, patches, locales and behaviours.

mod behaviors;
mod bind;
mod collect;
mod conflicts;
mod derive;
mod discover;
mod files;
mod includes;
mod jsonc;
mod locale;
mod manifest;
mod order;
mod patch;
mod ration;
mod repair;
mod resolve;
mod settle;
mod wrapper;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use behaviors::{Behaviors, Role, Script};
pub(crate) use conflicts::note_conflict;
pub(crate) use discover::Mod;
pub(crate) use files::{Files, is_content, read_text};
pub(crate) use includes::Includes;
pub(crate) use manifest::Manifest;
pub use manifest::ModInfo;
pub(crate) use ration::Suggestions;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::content::Registry;
use crate::diagnostic::Diagnostics;
use crate::source::{SourceFile, extension};
use crate::{Id, Limits};

const PICTURE_EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "webp", "gif", "svg"];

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
    /// A file to read as if it had been saved: its mod, its path there, and its content.
    pub draft: Option<(Id, String, Arc<[u8]>)>,
}

/// Everything that the mods hold, with nothing run yet.
pub(crate) struct Loaded {
    pub registry: Registry,
    /// The enabled mods in load order, after one that stands for the engine's built-ins.
    pub mods: Vec<Mod>,
    pub infos: Vec<ModInfo>,
    pub behaviors: Behaviors,
    pub scenarios: Vec<Arc<SourceFile>>,
    /// By lower-case path without its extension: the mod's position and the real path.
    pub pictures: FxHashMap<String, (usize, String)>,
    /// Covers the load order and all text that was read.
    pub hash: String,
}

pub(crate) fn load(sources: &Sources, diagnostics: &mut Diagnostics) -> Loaded {
    let mut found = discover::discover(sources, diagnostics);
    if let Some((mod_id, path, bytes)) = &sources.draft {
        found.iter_mut().filter(|owner| owner.id == *mod_id).for_each(|owner| owner.tree.put(path, bytes.clone()));
    }
    let (mods, infos) = order::arrange(discover::builtin(sources), found, sources, diagnostics);
    let mut registry =
        Registry { language: sources.language.clone(), limits: sources.limits.clone(), ..Registry::default() };
    let (mut raw, mut scripts, mut scenarios) = (collect::Raw::default(), Vec::new(), Vec::new());
    let (mut pictures, mut hash) = (FxHashMap::default(), Sha256::new());
    let mut translations = locale::Translations::default();
    for (position, owner) in mods.iter().enumerate() {
        let _span = tracing::debug_span!("load", r#mod = %owner.id).entered();
        let mut files = files::Files::new(owner, &sources.limits, diagnostics);
        raw.collect(&mut files);
        for path in owner.tree.paths().filter(|path| is_content(path)) {
            match extension(path).as_str() {
                "lua" => scripts.extend(files.text_or_report(path).map(|file| (position, file))),
                "scenario" => scenarios.extend(files.text_or_report(path)),
                "properties" => translations.read(&mut files, path, &mods, &mut registry.locales),
                picture if PICTURE_EXTENSIONS.contains(&picture) => {
                    let name = path.rsplit_once('.').map_or(path, |(name, _)| name);
                    pictures.insert(name.to_lowercase(), (position, path.to_owned()));
                }
                _ => files.warn_if_misnamed(path),
            }
        }
        files.hash_into(&mut hash);
    }
    let wanted = raw.behaviors_named();
    resolve::resolve(raw, &mods, &mut registry, diagnostics);
    derive::add_implied(&mut registry, &mods, diagnostics);
    let behaviors = Behaviors::bind(scripts, wanted, &sources.native_behaviors, &mods, &mut registry, diagnostics);
    tracing::info!(
        mods = infos.len(),
        skills = registry.skills.items.len(),
        scripts = behaviors.scripts.len(),
        "loaded"
    );
    let hash = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    Loaded { registry, mods, infos, behaviors, scenarios, pictures, hash }
}
