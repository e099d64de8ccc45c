//! Chooses the file that an edit goes to.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::json;

use super::document::{self, Document};
use super::keys::EditedKind;
use super::site::{Site, kind_of, text_of};
use super::syntax::{Items, Node};
use crate::analysis::name_for_loose_files;
use crate::content::Meta;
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
pub(super) fn own_definition(library: &Library, meta: &Meta) -> Result<Option<Site>> {
    let file = &meta.span.file;
    let Some(folder) = Folder::of_mod(library, &file.mod_id) else { return Ok(None) };
    let Some(document) = Document::open(folder, &file.inner, "", library)? else { return Ok(None) };
    if document.tree.to_string() != file.text {
        return Err(document::changed_on_disk(&file.path));
    }
    Ok(Site::at_offset(document, meta.span.range().start))
}

/// `name`, `name_2`, `name_3` and so on.
pub(super) fn numbered(name: &str) -> impl Iterator<Item = String> {
    (1..).map(move |count| if count == 1 { name.to_owned() } else { format!("{name}_{count}") })
}

/// The list in which the workbench keeps its patches of one kind.
pub(super) struct Patches(pub Site);

impl Patches {
    pub fn open(engine: &Engine, library: &Library, kind: &EditedKind) -> Result<Patches> {
        let home = Folder::home(engine, library).ok_or_else(|| {
            Diagnostic::error("this edit needs a patch, and there is no folder to keep one in")
                .with_hint("add a mods directory with `--mods DIR`")
        })?;
        let name = kind.name();
        let others = numbered("edits").map(|file| format!("patches/{name}/{file}.json"));
        let paths = std::iter::once(format!("patches/{name}.json")).chain(others);
        let find = |document: Document| {
            if matches!(document.tree.root, Node::List(_)) {
                return Some(Site::root(document));
            }
            Site::index(document, |index| kind_of(index).is_none_or(|written| written == kind.name()))
        };
        home.first_list(library, paths, "{\n  \"Items\": [\n  ]\n}\n", find).map(Patches)
    }

    /// The last patch of a definition.
    pub fn of(&self, id: &str) -> Option<Site> {
        let names_it = |patch: &Items| text_of(patch, "id").is_some_and(|named| named == id);
        let index = self.0.items().items.iter().rposition(|patch| patch.node.children().is_some_and(names_it))?;
        Some(self.0.clone().child(index))
    }

    pub fn add(self, id: &Id) -> Site {
        self.0.push(&json!({ "Id": id }))
    }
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
        engine.options().sources.locations.iter().rev().find_map(|location| {
            let Location::Disk { path, .. } = location else { return None };
            Folder::all(library).find(|folder| folder.path == *path).or_else(|| {
                let holds_mods = !path.is_file() && !path.join("manifest.json").exists();
                holds_mods.then(|| Folder { mod_id: name_for_loose_files(library), path: path.clone() })
            })
        })
    }

    pub fn writable(engine: &Engine, library: &Library) -> Vec<Folder> {
        let unborn = Folder::home(engine, library).filter(|home| Folder::of_mod(library, &home.mod_id).is_none());
        Folder::all(library).chain(unborn).collect()
    }

    /// The list for a new definition: the one with most of its kind, or else one in a new file.
    pub fn definitions(&self, library: &Library, kind: &EditedKind) -> Result<Site> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        let files = kind.table(library).entries().map(|entry| &entry.meta().span.file);
        for file in files.filter(|file| file.mod_id == self.mod_id) {
            *counts.entry(&file.inner).or_default() += 1;
        }
        let fullest = counts.into_iter().max_by_key(|(_, count)| *count).map(|(path, _)| path.to_owned());
        let plural = kind.plural();
        let fresh = numbered(&plural).map(|name| format!("{name}.json"));
        let blank = format!("{{\n  \"Kind\": \"{}\",\n  \"Items\": [\n  ]\n}}\n", kind.name());
        let find =
            |document| Site::index(document, |index| kind_of(index).is_some_and(|written| written == kind.name()));
        self.first_list(library, fullest.into_iter().chain(fresh), &blank, find)
    }

    /// The list that `find` gives for the first of these files that has one. A file that does not exist is `blank`.
    fn first_list(
        &self,
        library: &Library,
        paths: impl Iterator<Item = String>,
        blank: &str,
        find: impl Fn(Document) -> Option<Site>,
    ) -> Result<Site> {
        for path in paths {
            if let Some(list) = Document::open(self.clone(), &path, blank, library)?.and_then(&find) {
                return Ok(list);
            }
        }
        Err(Diagnostic::error("there is no file to write to"))
    }
}
