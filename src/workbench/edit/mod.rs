//! Creates, changes and deletes definitions. An edit is drafted, loaded on trial, and written only if it loads.

mod document;
mod files;
mod keys;
mod problems;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jsonc_parser::cst::CstObject;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use self::document::Document;
use self::files::Folder;
pub(super) use self::files::writable_mods;
use self::keys::Keys;
use self::problems::{Problem, refusal};
use super::live::Live;
use crate::content::{ChangeKind, Entry, Head, Kind, snake_case, unknown_item};
use crate::engine::Library;
use crate::rpc::Error;
use crate::{Diagnostic, Id};

pub(super) struct Editor {
    live: Arc<Live>,
    read_only: bool,
    /// Held from reading a file to writing it.
    turn: Mutex<()>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Open {
    kind: Id,
    id: Id,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Create {
    kind: Id,
    name: String,
    /// Without this, it is made from the name.
    id: Option<String>,
    #[serde(rename = "mod")]
    mod_id: Id,
    copy_of: Option<Id>,
    #[serde(default)]
    values: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Change {
    kind: Id,
    id: Id,
    /// What opening the definition gave.
    version: String,
    /// The keys to save, with `null` for one to remove.
    #[serde(default)]
    values: Map<String, Value>,
}

#[derive(Serialize)]
pub(super) struct Written {
    id: Id,
    file: String,
    patch: bool,
}

impl Editor {
    pub fn new(live: Arc<Live>, read_only: bool) -> Editor {
        Editor { live, read_only, turn: Mutex::default() }
    }

    /// A definition's final keys, untranslated, and the version that an edit of it must quote.
    pub fn open(&self, Open { kind, id }: Open) -> Result<Value, Error> {
        let library = self.live.engine.library();
        let (kind, entry) = find(&library, &kind, &id)?;
        let head = entry.head();
        Ok(json!({
            "values": editable_values(&library, kind, entry),
            "version": version(entry),
            "file": head.span.file.path,
            "patch": Folder::of_mod(&library, &head.span.file.mod_id).is_none(),
            "part_of": head.part_of.as_ref().map(|(kind, id)| (kind.name(), id)),
            "problems": problems::of_definition(&library.diagnostics, kind, head),
        }))
    }

    pub fn create(&self, Create { kind, name, id, mod_id, copy_of, values }: Create) -> Result<Written, Error> {
        let (_turn, library) = self.begin()?;
        let kind = editable(&kind)?;
        let id = new_id(&library, kind, id.as_deref(), &name)?;
        let mut item = Map::from_iter([("Id".to_owned(), id.as_str().into()), ("Name".to_owned(), name.trim().into())]);
        if let Some(original) = copy_of {
            item.extend(copied(&library, kind, find(&library, kind.name(), &original)?.1));
        }
        item.extend(settable(values)?);
        let folder = Folder::writable(&self.live.engine, &library).into_iter().find(|folder| folder.mod_id == mod_id);
        let folder = folder.ok_or_else(|| {
            Diagnostic::error(format!("`{mod_id}` is not a mod in a folder"))
                .with_hint("choose a mod that can be edited")
        })?;
        let (document, items) = folder.definitions(&library, kind)?;
        items.append(document::input(&Keys::of(kind).without_defaults(&item.into())));
        let trial = self.try_out(&library, &document, kind, &id)?;
        if trial.registry.table(kind).entry(&id).is_none() {
            let error = Diagnostic::error(format!("a patch deletes the {} `{id}`", kind.name()));
            let error = error.with_hint("choose another id, or take the `$delete` out of that patch");
            return Err(refusal("refused", vec![Problem::on("Id", error)]));
        }
        self.write(&document, id, false)
    }

    pub fn save(&self, Change { kind, id, version, values }: Change) -> Result<Written, Error> {
        let (_turn, library) = self.begin()?;
        let (kind, entry) = unchanged(&library, &kind, &id, &version)?;
        let (head, keys, old, mut values) = (entry.head(), Keys::of(kind), entry.json(), settable(values)?);
        values.retain(|key, value| old.get(key).unwrap_or(&Value::Null) != value);
        if values.is_empty() {
            return Ok(Written { id, file: head.span.file.path.clone(), patch: false });
        }
        // A key that some patch sets can be changed only by a later patch.
        let is_patched = values.keys().any(|key| last_patch(head, keys, key).is_some());
        let own = if is_patched { None } else { files::own_definition(&library, head)? };
        let patch = own.is_none();
        let (document, object) = own.map_or_else(|| self.patch(&library, kind, head), Ok)?;
        // A skill without an `Id` goes by its name, and must not change its id along with that.
        if document::member(&object, "id").is_none() && values.contains_key("Name") {
            object.insert(0, "Id", head.id().as_str().into());
        }
        for (key, value) in &values {
            keys.set(&object, key, old.get(key), value, patch || head.card.extends.is_some());
        }
        let trial = self.try_out(&library, &document, kind, head.id())?;
        let saved = find(&trial, kind.name(), head.id())?.1.head();
        for key in values.keys() {
            if let Some(later) = last_patch(saved, keys, key).filter(|later| later.mod_id != document.folder.mod_id) {
                let error = Diagnostic::error(format!("`{}` patches `{key}` after this edit would", later.mod_id));
                let error = error.with_hint(format!("change it in {}:{}", later.file, later.line));
                return Err(refusal("refused", vec![Problem::on(key, error)]));
            }
        }
        self.write(&document, id, patch)
    }

    pub fn delete(&self, Change { kind, id, version, .. }: Change) -> Result<Written, Error> {
        let (_turn, library) = self.begin()?;
        let (kind, entry) = unchanged(&library, &kind, &id, &version)?;
        let users = self.live.engine.show(kind.name(), &id)?.used_by;
        let in_use = users.iter().filter(|user| user.through.is_none()).map(|user| {
            let error = Diagnostic::error(format!("the {} `{}` still uses `{id}`", user.kind, user.id));
            Problem::general(error.with_hint(format!("first take it out of {}:{}", user.file, user.line)))
        });
        let in_use: Vec<Problem> = in_use.collect();
        if !in_use.is_empty() {
            return Err(refusal("in_use", in_use));
        }
        let own = files::own_definition(&library, entry.head())?.filter(|(_, object)| !document::is_included(object));
        let patch = own.is_none();
        let (document, object) = own.map_or_else(|| self.patch(&library, kind, entry.head()), Ok)?;
        match patch {
            true => _ = object.append("$delete", true.into()),
            false => document::remove(object),
        }
        self.try_out(&library, &document, kind, &id)?;
        self.write(&document, id, patch)
    }

    /// Takes the turn to edit, with the mods as they are on disk at this moment.
    fn begin(&self) -> Result<(MutexGuard<'_, ()>, Arc<Library>), Error> {
        if self.read_only {
            let error = Diagnostic::error("the workbench is read-only").with_hint("start it without `--read-only`");
            return Err(refusal("read_only", vec![Problem::general(error)]));
        }
        let turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let reload = self.live.reload();
        if !reload.applied {
            let error =
                Diagnostic::error("a file changed on disk, and has errors").with_hint("fix those, then save again");
            let problems = std::iter::once(error).chain(reload.diagnostics).map(Problem::general);
            return Err(refusal("blocked", problems.collect()));
        }
        Ok((turn, self.live.engine.library()))
    }

    fn patch(&self, library: &Library, kind: Kind, head: &Head) -> crate::Result<(Document, CstObject)> {
        let home = Folder::home(&self.live.engine, library).ok_or_else(|| {
            Diagnostic::error("this edit needs a patch, and there is no folder to keep one in")
                .with_hint("add a mods directory with `--mods DIR`")
        })?;
        home.patch(library, kind, head.id())
    }

    /// The mods as they would be with the document saved, unless that brings an error.
    fn try_out(&self, library: &Library, document: &Document, kind: Kind, id: &str) -> Result<Library, Error> {
        let trial = self.live.engine.trial(document.overlaid(self.live.engine.sources(), library));
        let errors = problems::new_errors(&library.diagnostics, &trial.diagnostics, kind, id);
        if errors.is_empty() { Ok(trial) } else { Err(refusal("refused", errors)) }
    }

    fn write(&self, document: &Document, id: Id, patch: bool) -> Result<Written, Error> {
        document.write()?;
        self.live.reload();
        Ok(Written { id, file: document.shown(), patch })
    }
}

fn editable(kind: &str) -> crate::Result<Kind> {
    Kind::named(kind).ok_or_else(|| Diagnostic::unknown("kind", kind, Kind::KNOWN.map(Kind::name)))
}

fn find<'a>(library: &'a Library, kind: &str, id: &str) -> crate::Result<(Kind, &'a dyn Entry)> {
    let kind = editable(kind)?;
    let table = library.registry.table(kind);
    Ok((kind, table.entry(id).ok_or_else(|| unknown_item(kind.name(), id, table))?))
}

/// Covers the file that a definition is in, and what patches and parents make of it.
fn version(entry: &dyn Entry) -> String {
    let hash =
        Sha256::new_with_prefix(&entry.head().span.file.text).chain_update(Value::from(entry.json()).to_string());
    hash.finalize().iter().take(12).map(|byte| format!("{byte:02x}")).collect()
}

/// The definition to edit, if it is still as it was opened.
fn unchanged<'a>(library: &'a Library, kind: &str, id: &str, opened: &str) -> Result<(Kind, &'a dyn Entry), Error> {
    let (kind, entry) = find(library, kind, id)?;
    if let Some((owner_kind, owner)) = &entry.head().part_of {
        let error = Diagnostic::error(format!("`{id}` is a part of the {} `{owner}`", owner_kind.name()));
        return Err(error.with_hint("edit that instead").into());
    }
    if version(entry) != opened {
        return Err(refusal("stale", vec![Problem::general(document::changed_on_disk(&entry.head().span.file.path))]));
    }
    Ok((kind, entry))
}

fn last_patch<'a>(head: &'a Head, keys: Keys, key: &str) -> Option<&'a crate::Change> {
    let sets_it = |change: &&crate::Change| change.keys.iter().any(|patched| keys.same(patched, key));
    head.history.iter().filter(|change| change.action == ChangeKind::Patched).rfind(sets_it)
}

/// Refuses the keys that would make an edit mean something else.
fn settable(values: Map<String, Value>) -> crate::Result<Map<String, Value>> {
    let is_reserved = |key: &&String| key.contains('$') || ["id", "kind"].contains(&&*crate::content::fold_key(key));
    match values.keys().find(is_reserved) {
        Some(key) => Err(Diagnostic::error(format!("`{key}` cannot be set here")).with_hint("change it in the file")),
        None => Ok(values),
    }
}

fn new_id(library: &Library, kind: Kind, given: Option<&str>, name: &str) -> Result<Id, Error> {
    let refuse = |key, message: String, hint| {
        refusal("refused", vec![Problem::on(key, Diagnostic::error(message).with_hint(hint))])
    };
    let is_free = |id: &String| library.registry.table(kind).entry(id).is_none();
    if name.trim().is_empty() {
        return Err(refuse("Name", "it needs a name".into(), "type what players will see"));
    }
    match given.map(|id| id.trim().to_owned()).filter(|id| !id.is_empty()) {
        Some(id) if !is_free(&id) => {
            Err(refuse("Id", format!("the {} `{id}` exists already", kind.name()), "choose another id"))
        }
        Some(id) if id == "*" => Err(refuse("Id", "`*` means every definition".into(), "choose another id")),
        Some(id) => Ok(id.into()),
        None => {
            let base = Some(snake_case(name)).filter(|base| !base.is_empty()).unwrap_or_else(|| kind.name().into());
            Ok(numbered(&base).find(is_free).unwrap_or_default().into())
        }
    }
}

/// `name`, `name_2`, `name_3` and so on.
fn numbered(name: &str) -> impl Iterator<Item = String> {
    (1..).map(move |count| if count == 1 { name.to_owned() } else { format!("{name}_{count}") })
}

/// A definition's final keys, less the `GrantsAction` that the engine gives a skill with `Affects`.
fn editable_values(library: &Library, kind: Kind, entry: &dyn Entry) -> Map<String, Value> {
    let (id, mut values) = (entry.head().id(), entry.json());
    let own_ability = library.registry.abilities.get(id).is_some_and(|ability| ability.head.part_of.is_some());
    values.retain(|key, _| !(kind == Kind::Skill && own_ability && key == "GrantsAction"));
    values
}

/// The keys that a copy starts with: those that someone wrote, and not what the engine worked out from them.
fn copied(library: &Library, kind: Kind, original: &dyn Entry) -> Map<String, Value> {
    let (head, keys, mut values) = (original.head(), Keys::of(kind), original.json());
    if let Some(written) = document::keys_in(head.span.text()) {
        values.retain(|key, _| written.iter().any(|own| keys.same(own, key)) || last_patch(head, keys, key).is_some());
    }
    values.retain(|key, _| !["Id", "Name", "Aliases"].contains(&key.as_str()));
    // A script that is found by the original's id must be named for the copy.
    if let Some(code) = head.code.filter(|_| head.part_of.is_none()) {
        values.entry("Behavior").or_insert_with(|| library.registry.binding(code).behavior.as_str().into());
    }
    values
}
