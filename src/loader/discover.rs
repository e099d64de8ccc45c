//! Finds the mods in each location and reads their manifests.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{Files, is_content, is_manifest};
use super::manifest::{Manifest, ModInfo, compare_versions};
use super::{Location, Sources, jsonc, wrapper};
use crate::content::{Field, Reader, repeated_key};
use crate::diagnostic::Diagnostics;
use crate::source::{Listed, Tree, extension, list_directory, stem};
use crate::{Diagnostic, Id};

/// In a mods directory, these folders belong to its loose files, unless they have a manifest.
const LOCAL_FOLDERS: [&str; 5] = ["patches", "locale", "lib", "scenarios", "tests"];

/// The id of the mod that stands for the engine's own behaviours and values.
pub(super) const BUILTIN: &str = "builtin";

pub(crate) struct Mod {
    pub id: Id,
    pub tree: Tree,
    pub(super) manifest: Manifest,
    pub(super) standing: Standing,
    /// The position of its location among those given.
    pub(super) location: usize,
    /// Every mod that it depends on, directly or not.
    pub reach: FxHashSet<Id>,
}

/// Among mods that are free to load, the lowest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Base,
    WithManifest,
    Bare,
    Local,
}

impl Mod {
    fn new(name: &str, tree: Tree, standing: Standing, location: usize) -> Mod {
        Mod { id: name.into(), tree, manifest: Manifest::default(), standing, location, reach: FxHashSet::default() }
    }

    /// Whether it is part of the game or the engine, which every mod may rely on without saying so.
    pub fn is_base(&self) -> bool {
        self.standing == Standing::Base
    }

    /// Whether it changes what `earlier` defines knowingly.
    pub fn builds_on(&self, earlier: &Mod) -> bool {
        self.id == earlier.id || earlier.is_base() || self.reach.contains(&earlier.id)
    }

    pub(super) fn version(&self) -> Option<&str> {
        self.manifest.version.as_deref()
    }

    pub(super) fn info(&self, enabled: bool) -> ModInfo {
        let Manifest { name, version, author, description, depends, .. } = self.manifest.clone();
        let (id, path) = (self.id.clone(), self.tree.label.clone());
        let depends = depends.into_iter().map(|requirement| requirement.written).collect();
        let name = name.unwrap_or_else(|| id.clone());
        ModInfo {
            name,
            id,
            version,
            enabled,
            base: self.is_base(),
            loose: self.standing == Standing::Local,
            author,
            description,
            depends,
            path,
        }
    }

    fn read_manifest(&mut self, sources: &Sources, diagnostics: &mut Diagnostics) {
        let Some(path) = self.tree.find("manifest.json").map(|found| found.path.to_owned()) else { return };
        self.standing = Standing::WithManifest;
        let mut files = Files::new(self, &sources.limits, diagnostics);
        let Some(node) = jsonc::Parser::default().read(&mut files, &path) else { return };
        let formulas = FxHashMap::default();
        let mut reader = Reader::new(&sources.limits, &formulas);
        let manifest = Manifest::read(&node, &mut reader).unwrap_or_default();
        diagnostics.extend(node.repeated_key().map(|(again, first)| repeated_key(again, first)));
        diagnostics.extend(reader.diagnostics);
        self.standing = if manifest.base { Standing::Base } else { Standing::WithManifest };
        self.id = manifest.id.clone().unwrap_or_else(|| self.id.clone());
        self.manifest = manifest;
    }
}

/// The engine's own behaviours, as a mod that precedes all others.
pub(super) fn builtin(sources: &Sources) -> Mod {
    let folder = sources.builtin_folder.as_ref();
    let on_disk = folder.and_then(|folder| Tree::from_folder(folder, &sources.limits, |_| true).ok());
    let mut tree = on_disk.unwrap_or_else(|| Tree::new("<built-in>".to_owned()));
    tree.add_missing(sources.builtin.iter().cloned());
    Mod::new(BUILTIN, tree, Standing::Base, 0)
}

pub(super) fn discover(sources: &Sources, diagnostics: &mut Diagnostics) -> Vec<Mod> {
    let mut finder = Finder { sources, diagnostics, location: 0, mods: Vec::new(), positions: FxHashMap::default() };
    for (position, location) in sources.locations.iter().enumerate() {
        finder.location = position;
        match location {
            Location::Memory { name, label, files } => {
                finder.add(name, Tree::in_memory(label.clone(), files.iter().cloned()), Standing::Bare);
            }
            Location::Disk { path, required } if *required || path.exists() => finder.search(path),
            Location::Disk { .. } => {}
        }
    }
    finder.mods
}

struct Finder<'a> {
    sources: &'a Sources,
    diagnostics: &'a mut Diagnostics,
    location: usize,
    mods: Vec<Mod>,
    positions: FxHashMap<Id, usize>,
}

impl Finder<'_> {
    fn search(&mut self, directory: &Path) {
        if directory.is_file() {
            return self.open(directory);
        }
        let entries = match list_directory(directory) {
            Ok(entries) => entries,
            Err(error) => {
                let error = Diagnostic::error(format!("cannot read the mods directory: {error}"));
                let error = error.with_hint("give a folder that holds mods, or create this one");
                return self.diagnostics.push(error.at_path(directory.to_string_lossy(), ""));
            }
        };
        let has_manifest = |entry: &Listed| entry.is_folder && entry.path.join("manifest.json").exists();
        if entries.iter().any(|entry| is_manifest(&entry.name)) && !entries.iter().any(has_manifest) {
            return self.open(directory);
        }
        let is_mod = |entry: &Listed| match entry.is_folder {
            true => !LOCAL_FOLDERS.contains(&entry.name.to_lowercase().as_str()) || has_manifest(entry),
            false => matches!(extension(&entry.name).as_str(), "zip" | "7z" | "rar" | "gz"),
        };
        entries.iter().filter(|entry| is_mod(entry)).for_each(|entry| self.open(&entry.path));
        let loose = Tree::from_folder(directory, &self.sources.limits, |entry| !is_mod(entry));
        let holds_content = |tree: &Tree| {
            let readable = |path: &str| is_content(path) && !matches!(extension(path).as_str(), "md" | "");
            !tree.skipped.is_empty() || tree.paths().any(readable)
        };
        if let Some(tree) = loose.ok().filter(holds_content) {
            let mut names = (1..).map(|count| if count == 1 { "local".to_owned() } else { format!("local{count}") });
            let name = names.find(|name| !self.positions.contains_key(name.as_str())).unwrap_or_default();
            self.add(&name, tree, Standing::Local);
        }
    }

    fn open(&mut self, path: &Path) {
        let real = path.file_name().is_none().then(|| path.canonicalize().ok()).flatten();
        let name = real.as_deref().unwrap_or(path).file_name().unwrap_or_default().to_string_lossy().into_owned();
        let is_folder = path.is_dir();
        let (tree, hint) = if is_folder {
            let tree = Tree::from_folder(path, &self.sources.limits, |_| true);
            (tree.map_err(|error| error.to_string()), "check its permissions")
        } else if extension(&name) == "zip" {
            (Tree::from_zip(path, &self.sources.limits), "download or zip it again, or unpack it into a folder")
        } else {
            (Err("only folders and zips are mods".to_owned()), "unpack it into a folder, or repack it as a zip")
        };
        let name = if is_folder { &name } else { stem(&name) };
        match tree {
            Ok(mut tree) => {
                let name = wrapper::unwrap(&mut tree, name, !is_folder);
                self.add(&name, tree, Standing::Bare);
            }
            Err(reason) => {
                let error = Diagnostic::error(format!("cannot open the mod `{name}`: {reason}")).with_hint(hint);
                self.diagnostics.push(error.at_path(path.to_string_lossy(), name));
            }
        }
    }

    fn add(&mut self, name: &str, tree: Tree, standing: Standing) {
        let mut found = Mod::new(name, tree, standing, self.location);
        found.read_manifest(self.sources, self.diagnostics);
        if found.id == BUILTIN {
            let error = Diagnostic::error(format!("this mod is not loaded, as the id `{BUILTIN}` is the engine's own"));
            let error = error.with_hint("give it another `id` in its manifest.json");
            return self.diagnostics.push(error.at_path(&found.tree.label, BUILTIN));
        }
        for skipped in &found.tree.skipped {
            let warning = Diagnostic::warning(format!("this file is left out: {}", skipped.reason));
            let warning = warning.with_hint("put a copy of the file itself inside the mod");
            self.diagnostics.push(warning.at_path(&skipped.path, &found.id));
        }
        let position = *self.positions.entry(found.id.clone()).or_insert(self.mods.len());
        let Some(earlier) = self.mods.get_mut(position) else { return self.mods.push(found) };
        // A later location replaces a mod on purpose; two copies side by side are an accident.
        let side_by_side = earlier.location == found.location;
        let is_older = compare_versions(found.version().unwrap_or("0"), earlier.version().unwrap_or("0")).is_le();
        let unused = if side_by_side && is_older { found } else { std::mem::replace(earlier, found) };
        if side_by_side {
            let message =
                format!("this copy of `{}` is not loaded, as {} has the same id", unused.id, earlier.tree.label);
            let warning = Diagnostic::warning(message).with_hint("remove one of the two; the higher version wins");
            self.diagnostics.push(warning.at_path(&unused.tree.label, &unused.id));
        }
    }
}
