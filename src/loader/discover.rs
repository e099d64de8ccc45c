//! Finds the mods in each location and reads their manifests.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::files::{Files, is_content, is_manifest};
use super::manifest::Manifest;
use super::mods::{BUILTIN, Mod, Tier};
use super::version::Version;
use super::{Includes, Location, Sources, jsonc, wrapper};
use crate::content::{Field, Reader, repeated_key};
use crate::diagnostic::Diagnostics;
use crate::source::{Listed, Tree, composed, extension, list_directory, stem};
use crate::{Diagnostic, Id};

/// In a mods directory, these folders belong to its loose files, unless they have a manifest.
pub(crate) fn is_local_folder(name: &str) -> bool {
    ["patches", "locale", "lib", "scenarios", "tests"].contains(&name.to_lowercase().as_str())
}

/// Whether a file in a mods directory is meant as a mod, though only zips can be read.
pub(crate) fn is_archive(name: &str) -> bool {
    matches!(extension(name).as_str(), "zip" | "7z" | "rar" | "gz")
}

impl Mod {
    /// A tree that has drafts must be no other load's.
    fn with_drafts(mut self, sources: &Sources) -> Mod {
        let Some(tree) = Arc::get_mut(&mut self.tree) else { return self };
        for draft in &sources.drafts {
            if draft.root != tree.label {
                continue;
            }
            let path = composed(&draft.inner).into_owned();
            match &draft.content {
                Some(content) => tree.put(&draft.inner, content.clone()),
                None => self.removed.push(path.clone()),
            }
            self.drafted.push(path);
        }
        self
    }

    fn read_manifest(&mut self, sources: &Sources, diagnostics: &mut Diagnostics) {
        let Some(path) = self.tree.find("manifest.json").map(|found| found.path.to_owned()) else { return };
        self.tier = Tier::WithManifest;
        let mut files = Files::new(self, &sources.limits, diagnostics);
        let Some(file) = files.text_or_report(&path) else { return };
        let Some(node) = jsonc::read(&mut files, &mut Includes::default(), &file) else { return };
        let formulas = FxHashMap::default();
        let mut reader = Reader::new(&sources.limits, &formulas);
        let manifest = Manifest::read(&node, &mut reader).unwrap_or_default();
        diagnostics.extend(node.repeated_key().map(|(again, first)| repeated_key(again, first)));
        diagnostics.extend(reader.diagnostics);
        self.tier = if manifest.base { Tier::Base } else { Tier::WithManifest };
        if let Some(id) = &manifest.id {
            self.id = Id::from(&*composed(id));
        }
        self.manifest = manifest;
        if let Some(image) = self.manifest.image.as_ref().filter(|_| self.picture().is_none()) {
            let warning = Diagnostic::warning(format!("this mod has no picture `{image}`"));
            let warning = warning.with_hint("give the path of a PNG, JPEG, WebP, GIF or SVG file in the mod");
            diagnostics.extend(self.place_in_manifest(image).map(|place| warning.at(&place)));
        }
    }
}

/// The engine's own behaviours, as a mod that precedes all others.
pub(super) fn builtin(sources: &Sources) -> Mod {
    let folder = sources.builtin_folder.as_ref();
    let on_disk = folder.and_then(|folder| Tree::from_folder(folder, &sources.limits, |_| true).ok());
    let mut tree = on_disk.unwrap_or_else(|| Tree::new("<built-in>".to_owned()));
    tree.add_missing(sources.builtin.iter().cloned());
    Mod::new(BUILTIN, tree.into(), Tier::Base, 0).with_drafts(sources)
}

pub(super) fn discover(sources: &Sources, diagnostics: &mut Diagnostics) -> Vec<Mod> {
    let mut finder = Finder { sources, diagnostics, location: 0, mods: Vec::new(), positions: FxHashMap::default() };
    for (position, location) in sources.locations.iter().enumerate() {
        finder.location = position;
        match location {
            Location::Memory { name, label, files } => {
                finder.add(name, Tree::in_memory(label.clone(), files.iter().cloned()).into(), Tier::Bare);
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
                return self.diagnostics.push(error.at_path(crate::display_path(directory), ""));
            }
        };
        let has_manifest = |entry: &Listed| entry.is_folder && entry.path.join("manifest.json").exists();
        if entries.iter().any(|entry| is_manifest(&entry.name)) && !entries.iter().any(has_manifest) {
            return self.open(directory);
        }
        let is_mod = |entry: &Listed| match entry.is_folder {
            true => !is_local_folder(&entry.name) || has_manifest(entry),
            false => is_archive(&entry.name),
        };
        for entry in entries.iter().filter(|entry| is_mod(entry)) {
            self.open(&entry.path);
        }
        let loose = Tree::from_folder(directory, &self.sources.limits, |entry| !is_mod(entry));
        let holds_content = |tree: &Tree| {
            let readable = |path: &str| is_content(path) && !matches!(extension(path).as_str(), "md" | "");
            !tree.remarks.is_empty() || tree.paths().any(readable)
        };
        if let Some(tree) = loose.ok().filter(holds_content) {
            let mut names = (1..).map(|count| if count == 1 { "local".to_owned() } else { format!("local{count}") });
            let name = names.find(|name| !self.positions.contains_key(name.as_str())).unwrap_or_default();
            self.add(&name, tree.into(), Tier::Local);
        }
    }

    fn open(&mut self, path: &Path) {
        let Sources { cache, drafts, .. } = self.sources;
        let is_as_saved = |tree: &Tree| drafts.iter().all(|draft| draft.root != tree.label);
        if let Some((name, tree)) =
            cache.as_ref().and_then(|cache| cache.tree(path)).filter(|(_, tree)| is_as_saved(tree))
        {
            return self.add(&name, tree, Tier::Bare);
        }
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
        let name = &*composed(if is_folder { &name } else { stem(&name) });
        match tree {
            Ok(mut tree) => {
                let name = wrapper::unwrap(&mut tree, name, !is_folder);
                let tree = Arc::new(tree);
                if let Some(cache) = cache.as_ref().filter(|_| is_as_saved(&tree)) {
                    cache.keep_tree(path, &name, &tree);
                }
                self.add(&name, tree, Tier::Bare);
            }
            Err(reason) => {
                let error = Diagnostic::error(format!("cannot open the mod `{name}`: {reason}")).with_hint(hint);
                self.diagnostics.push(error.at_path(crate::display_path(path), name));
            }
        }
    }

    fn add(&mut self, name: &str, tree: Arc<Tree>, tier: Tier) {
        let mut found = Mod::new(name, tree, tier, self.location).with_drafts(self.sources);
        found.read_manifest(self.sources, self.diagnostics);
        found.cache = self.sources.cache.as_ref().map(|cache| cache.files_of(&found.tree, &found.id));
        if found.id == BUILTIN {
            let error = Diagnostic::error(format!("this mod is not loaded, as the id `{BUILTIN}` is the engine's own"));
            let error = error.with_hint("give it another `id` in its manifest.json");
            return self.diagnostics.push(error.at_path(&found.tree.label, BUILTIN));
        }
        self.diagnostics.extend(found.tree.remarks.iter().map(|remark| Diagnostic::from_remark(remark, &found.id)));
        let position = *self.positions.entry(found.id.clone()).or_insert(self.mods.len());
        let Some(earlier) = self.mods.get_mut(position) else { return self.mods.push(found) };
        // A later location replaces a mod on purpose; two copies side by side are an accident.
        let side_by_side = earlier.location == found.location;
        let is_older = Version::new(found.version()).compare(&Version::new(earlier.version())).is_le();
        let unused = if side_by_side && is_older { found } else { std::mem::replace(earlier, found) };
        if side_by_side {
            let message =
                format!("this copy of `{}` is not loaded, as {} has the same id", unused.id, earlier.tree.label);
            let warning = Diagnostic::warning(message).with_hint("remove one of the two; the higher version wins");
            self.diagnostics.push(warning.at_path(&unused.tree.label, &unused.id));
        }
    }
}
