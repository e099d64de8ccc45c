//! Creates, changes and deletes definitions. An edit is drafted, loaded on trial, and written only if it loads.

mod align;
mod cell;
mod create;
mod delete;
mod document;
mod files;
mod keys;
mod layout;
mod list_edit;
mod merge;
mod one_value;
mod open;
mod overlay;
mod problems;
mod read_back;
mod rewrite;
mod save;
mod site;
mod syntax;
mod trivia;

use std::sync::{Arc, Mutex, MutexGuard};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use self::document::Document;
pub(super) use self::files::writable_mods;
use self::keys::{EditedKind, Keys};
pub use self::one_value::save_value;
use self::problems::{Problem, Reason, refusal, refuse_field};
use super::live::Live;
use crate::analysis::Analysis;
use crate::content::{Entry, fold_key, unknown_item};
use crate::engine::{Library, lock};
use crate::rpc::Error;
use crate::{Diagnostic, Id};

/// A definition's keys, as the engine reads them or as the page has changed them.
type Values = Map<String, Value>;

pub(super) struct Editor {
    live: Arc<Live>,
    read_only: bool,
    /// Held from reading a file to writing it.
    editing: Mutex<()>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Target {
    kind: Id,
    id: Id,
}

#[derive(Serialize)]
pub(super) struct Written {
    id: Id,
    /// Empty if there was nothing to change.
    files: Vec<String>,
    /// Whether one of them is a patch.
    patch: bool,
}

impl Editor {
    pub fn new(live: Arc<Live>, read_only: bool) -> Editor {
        Editor { live, read_only, editing: Mutex::default() }
    }

    /// Takes the turn to edit, with the mods as they are on disk at this moment.
    fn begin(&self) -> Result<(MutexGuard<'_, ()>, Arc<Library>), Error> {
        if self.read_only {
            let error = Diagnostic::error("the workbench is read-only").with_hint("start it without `--read-only`");
            return Err(refusal(Reason::ReadOnly, vec![Problem::general(error)]));
        }
        let turn = lock(&self.editing);
        let reload = self.live.reload();
        if !reload.applied {
            let error =
                Diagnostic::error("a file changed on disk, and has errors").with_hint("fix those, then save again");
            let problems = std::iter::once(error).chain(reload.diagnostics).map(Problem::general);
            return Err(refusal(Reason::Blocked, problems.collect()));
        }
        Ok((turn, self.live.engine.library()))
    }

    /// The mods as they would be with these documents saved.
    fn load_with<'a>(&self, documents: impl IntoIterator<Item = &'a Document>) -> Arc<Library> {
        Analysis::of(&self.live.engine).with_drafts(documents.into_iter().map(Document::draft)).library
    }

    /// A definition's values as they would be with this document saved.
    fn values_with(&self, document: &Document, kind: &EditedKind, id: &str) -> Option<Values> {
        let trial = self.load_with([document]);
        Some(editable_values(&trial, kind, kind.table(&trial).entry(id)?))
    }

    /// Like `load_with`, unless that brings an error.
    fn try_out<'a>(
        &self,
        library: &Library,
        documents: impl IntoIterator<Item = &'a Document>,
        kind: &EditedKind,
        id: &str,
    ) -> Result<Arc<Library>, Error> {
        let trial = self.load_with(documents);
        let errors = problems::new_errors(&library.diagnostics, &trial.diagnostics, kind, id);
        if errors.is_empty() { Ok(trial) } else { Err(refusal(Reason::Refused, errors)) }
    }

    fn write(&self, id: Id, own: Option<Document>, patch: Option<Document>) -> Result<Written, Error> {
        let documents = || own.iter().chain(&patch);
        for document in documents() {
            document.check_writable()?;
        }
        for document in documents() {
            document.write()?;
        }
        self.live.reload();
        Ok(Written { id, files: documents().map(Document::shown).collect(), patch: patch.is_some() })
    }
}

fn find<'a>(library: &'a Library, kind: &EditedKind, id: &str) -> crate::Result<&'a dyn Entry> {
    let table = kind.table(library);
    table.entry(id).ok_or_else(|| unknown_item(kind.name(), id, table))
}

/// Refuses a definition that the engine made out of another.
fn find_editable<'a>(library: &'a Library, kind: &EditedKind, id: &str) -> crate::Result<&'a dyn Entry> {
    let entry = find(library, kind, id)?;
    let Some((owner_kind, owner)) = &entry.meta().part_of else { return Ok(entry) };
    let error = Diagnostic::error(format!("`{id}` is a part of the {} `{owner}`", owner_kind.name()));
    Err(error.with_hint("edit that instead"))
}

/// A definition's final keys, less the `GrantsAction` that the engine gives a skill with `Affects`.
fn editable_values(library: &Library, kind: &EditedKind, entry: &dyn Entry) -> Values {
    let has_own_ability = library.registry.has_own_ability(kind.name(), entry.meta().id());
    let mut values = entry.json();
    values.retain(|key, value| match key.as_str() {
        "GrantsAction" => !has_own_ability,
        "Name" | "Description" => value != "",
        _ => true,
    });
    values
}

/// Refuses the keys that would make an edit mean something else, and a required key that is left empty.
fn check_settable(kind: &EditedKind, values: &Values) -> Result<(), Error> {
    for (key, value) in values {
        if key.contains('$') || ["id", "kind"].contains(&fold_key(key).as_str()) {
            return Err(refuse_field(key, format!("`{key}` cannot be set here"), "change it in the file"));
        }
        let is_empty = value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty());
        if let Some(field) = Keys::Definition(kind).field(key).filter(|field| field.required && is_empty) {
            return Err(refuse_field(key, format!("`{key}` cannot be empty"), &field.doc));
        }
    }
    Ok(())
}
