//! Adds a definition: a blank one, or a copy.

use serde::Deserialize;
use serde_json::Value;

use super::files::{Folder, numbered};
use super::keys::{EditedKind, Keys};
use super::overlay::{Overlay, Role};
use super::problems::refuse_field;
use super::rewrite::changes;
use super::save::sets;
use super::syntax::{Item, Items, Tree};
use super::{Editor, Values, Written, check_settable, editable_values, find};
use crate::content::{Entry, snake_case};
use crate::engine::Library;
use crate::rpc::Error;
use crate::{Diagnostic, Id};

/// The keys that are a definition's alone, which a copy does not take.
const IDENTITY: [&str; 3] = ["Id", "Name", "Aliases"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::workbench) struct Create {
    kind: Id,
    name: String,
    /// Without this, it is made from the name.
    id: Option<String>,
    #[serde(rename = "mod")]
    mod_id: Id,
    copy_of: Option<Id>,
    #[serde(default)]
    values: Values,
}

impl Editor {
    pub fn create(&self, Create { kind, name, id, mod_id, copy_of, values }: Create) -> Result<Written, Error> {
        let (_turn, library) = self.begin()?;
        let kind = &EditedKind::named(&library, &kind)?;
        let id = new_id(&library, kind, id.as_deref(), &name)?;
        check_settable(kind, &values)?;
        let folder = Folder::writable(&self.live.engine, &library).into_iter().find(|folder| folder.mod_id == mod_id);
        let folder = folder.ok_or_else(|| {
            Diagnostic::error(format!("`{mod_id}` is not a mod in a folder"))
                .with_hint("choose a mod that can be edited")
        })?;
        let mut site = folder.definitions(&library, kind)?.push(&serde_json::json!({ "Id": id, "Name": name.trim() }));
        let keys = Keys::Definition(kind);
        if let Some(original) = copy_of {
            let original = find(&library, kind, &original)?;
            let wanted = copy(&library, kind, original, site.items_mut());
            // Where saying only the difference from the parent does not give the same, the value is written in full.
            let mut read_back = self.values_with(&site.document, kind, &id).unwrap_or_else(|| wanted.clone());
            read_back.retain(|key, _| wanted.contains_key(key));
            for change in changes(keys, &read_back, &wanted).filter(|change| change.key != "Extends") {
                Overlay { keys, under: None, role: Role::Child }.set(site.items_mut(), change);
            }
        }
        append(keys, site.items_mut(), &values);
        let trial = self.try_out(&library, [&site.document], kind, &id)?;
        if kind.table(&trial).entry(&id).is_none() {
            let message = format!("a patch deletes the {} `{id}`", kind.name());
            return Err(refuse_field("Id", message, "choose another id, or take the `$delete` out of that patch"));
        }
        self.write(id, Some(site.document), None)
    }
}

fn new_id(library: &Library, kind: &EditedKind, given: Option<&str>, name: &str) -> Result<Id, Error> {
    let is_free = |id: &String| kind.table(library).entry(id).is_none();
    if name.trim().is_empty() {
        return Err(refuse_field("Name", "it needs a name", "type what players will see"));
    }
    match given.map(|id| id.trim().to_owned()).filter(|id| !id.is_empty()) {
        Some(id) if !is_free(&id) => {
            Err(refuse_field("Id", format!("the {} `{id}` exists already", kind.name()), "choose another id"))
        }
        Some(id) if id == "*" => Err(refuse_field("Id", "`*` means every definition", "choose another id")),
        Some(id) => Ok(id.into()),
        None => {
            let base = Some(snake_case(name)).filter(|base| !base.is_empty()).unwrap_or_else(|| kind.name().into());
            Ok(numbered(&base).find(is_free).unwrap_or_default().into())
        }
    }
}

fn append(keys: Keys, object: &mut Items, values: &Values) {
    for (key, value) in values.iter().filter(|(key, value)| keys.default_of(key) != Some(value)) {
        object.items.push(Item::member(key, &keys.under(key).shorthand(value)));
    }
}

/// Gives `object` the values of `original`, and returns them. The copy of a child extends the same parent.
fn copy(library: &Library, kind: &EditedKind, original: &dyn Entry, object: &mut Items) -> Values {
    let keys = Keys::Definition(kind);
    let meta = original.meta();
    let copied = |entry: &dyn Entry| {
        let mut values = editable_values(library, kind, entry);
        values.retain(|key, _| !IDENTITY.contains(&key.as_str()));
        values
    };
    let mut values = copied(original);
    // A script that is found by the original's id must be named for the copy.
    if let Some(binding) = meta.binding.filter(|_| meta.part_of.is_none()) {
        values.entry("Behavior").or_insert_with(|| library.registry.binding(binding).behavior.as_str().into());
    }
    let Some(parent) = meta.card.extends.as_ref().and_then(|id| kind.table(library).entry(id)) else {
        // The rest is what the engine worked out.
        if let Some(Value::Object(written)) = Tree::parse(meta.span.text()).map(|tree| tree.root.value()) {
            let is_written = |key: &str| written.keys().any(|own| keys.same(own, key));
            let is_patched = |key: &str| meta.history.iter().any(|change| sets(change, keys, key));
            values.retain(|key, _| key == "Behavior" || is_written(key) || is_patched(key));
        }
        append(keys, object, &values);
        return values;
    };
    object.items.push(Item::member("Extends", &parent.meta().id().as_str().into()));
    let inherited = copied(parent);
    for change in changes(keys, &inherited, &values).filter(|change| change.key != "Extends") {
        Overlay { keys, under: Some(&inherited), role: Role::Child }.set(object, change);
    }
    values
}
