//! Chooses the file that an edit goes to.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jsonc_parser::cst::{CstArray, CstObject};
use serde_json::json;

use super::document::{self, Document};
use super::numbered;
use crate::content::{Head, Kind};
use crate::engine::Library;
use crate::loader::Location;
use crate::{Diagnostic, Engine, Id, Result};

/// A mod that lies in a folder, and so can be written to.
#[derive(Clone)]
pub(super) struct Folder {
    pub mod_id: Id,
    pub path: PathBuf,
}

/// The mods that a new definition can go to, in load order.
pub(in crate::workbench) fn writable_mods(engine: &Engine, library: &Library) -> Vec<Id> {
    Folder::writable(engine, library).into_iter().map(|folder| folder.mod_id).collect()
}

/// A definition in its own file. `None` if that is not in a folder, or uses syntax that an edit could not keep.
pub(super) fn own_definition(library: &Library, head: &Head) -> Result<Option<(Document, CstObject)>> {
    let file = &head.span.file;
    let Some(folder) = Folder::of_mod(library, &file.mod_id) else { return Ok(None) };
    let Some(document) = Document::open(folder, &file.inner, "", library)? else { return Ok(None) };
    if document.text() != file.text {
        return Err(document::changed_on_disk(&file.path));
    }
    Ok(document.object_at(head.span.range().start).map(|object| (document, object)))
}

impl Folder {
    fn all(library: &Library) -> impl Iterator<Item = Folder> {
        // The first stands for the engine's built-ins.
        let mods = library.mods.iter().skip(1);
        mods.filter_map(|owner| Some(Folder { mod_id: owner.id.clone(), path: owner.tree.folder.clone()? }))
    }

    pub fn of_mod(library: &Library, mod_id: &str) -> Option<Folder> {
        Folder::all(library).find(|folder| folder.mod_id == mod_id)
    }

    /// Where patches go: the last mods directory, whose loose files load after every other mod.
    pub fn home(engine: &Engine, library: &Library) -> Option<Folder> {
        engine.sources().locations.iter().rev().find_map(|location| {
            let Location::Disk { path, .. } = location else { return None };
            Folder::all(library).find(|folder| folder.path == *path).or_else(|| {
                let mut names =
                    (1..).map(|count| if count == 1 { "local".to_owned() } else { format!("local{count}") });
                let name = names.find(|name| library.infos.iter().all(|info| info.id != name.as_str()))?;
                let holds_mods = !path.is_file() && !path.join("manifest.json").exists();
                holds_mods.then(|| Folder { mod_id: name.into(), path: path.clone() })
            })
        })
    }

    pub fn writable(engine: &Engine, library: &Library) -> Vec<Folder> {
        let unborn = Folder::home(engine, library).filter(|home| Folder::of_mod(library, &home.mod_id).is_none());
        Folder::all(library).chain(unborn).collect()
    }

    /// The list for a new definition: the one with most of its kind, or else one in a new file.
    pub fn definitions(&self, library: &Library, kind: Kind) -> Result<(Document, CstArray)> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        let files = library.registry.table(kind).entries().map(|entry| &entry.head().span.file);
        files.filter(|file| file.mod_id == self.mod_id).for_each(|file| *counts.entry(&file.inner).or_default() += 1);
        let fullest = counts.into_iter().max_by_key(|(_, count)| *count).map(|(path, _)| path.to_owned());
        let fresh = numbered(kind.names()[1]).map(|name| format!("{name}.json"));
        let blank = format!("{{\n  \"Kind\": \"{}\",\n  \"Items\": []\n}}\n", kind.name());
        self.first_list(library, fullest.into_iter().chain(fresh), &blank, |root| document::kind_of(root) == Some(kind))
    }

    /// This mod's last patch of a definition, which is added if it has none.
    pub fn patch(&self, library: &Library, kind: Kind, id: &Id) -> Result<(Document, CstObject)> {
        let name = kind.name();
        let others = numbered("edits").map(|file| format!("patches/{name}/{file}.json"));
        let paths = std::iter::once(format!("patches/{name}.json")).chain(others);
        let fits = |root: &CstObject| document::kind_of(root).is_none_or(|written| written == kind);
        let (document, items) = self.first_list(library, paths, "{\n  \"Items\": []\n}\n", fits)?;
        let names_it = |patch: &CstObject| document::text_of(patch, "id").is_some_and(|named| named == id.as_str());
        let earlier = items.elements().iter().filter_map(|item| item.as_object()).rfind(names_it);
        let patch = earlier.or_else(|| items.append(document::input(&json!({ "Id": id }))).as_object());
        Ok((document, patch.ok_or_else(|| Diagnostic::error("cannot add a patch"))?))
    }

    /// The `Items` of the first of these files that `fits`, or that does not exist yet.
    fn first_list(
        &self,
        library: &Library,
        paths: impl Iterator<Item = String>,
        blank: &str,
        fits: impl Fn(&CstObject) -> bool,
    ) -> Result<(Document, CstArray)> {
        for path in paths {
            let Some(document) = Document::open(self.clone(), &path, blank, library)? else { continue };
            let root = document.roots().into_iter().find(|root| fits(root) && document::member(root, "id").is_none());
            if let Some(items) = root.and_then(|root| document::member(&root, "items")?.array_value()) {
                return Ok((document, items));
            }
        }
        Err(Diagnostic::error("there is no file to write to"))
    }
}
