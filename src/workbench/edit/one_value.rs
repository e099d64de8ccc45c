//! Saves one value of a definition, as its form would.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::cell::save_in_table;
use super::keys::EditedKind;
use super::save::Save;
use super::{Editor, Values, editable_values};
use crate::content::{TypedValues, number_json, position_in_list};
use crate::engine::Address;
use crate::expr::parse_number;
use crate::rpc::Error;
use crate::workbench::live::{Live, content_stamp};
use crate::{Diagnostic, Engine, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::workbench) struct SetValue {
    key: String,
    text: String,
    /// The content that the value was found for.
    content: String,
}

impl Editor {
    /// Gives the files that were written, and the content as it then is.
    pub fn set_value(&self, SetValue { key, text, content }: SetValue) -> Result<Value, Error> {
        let (_turn, library) = self.begin()?;
        if content_stamp(&library) != content {
            let error = Diagnostic::error("the files have changed since this value was measured");
            return Err(error.with_hint("nothing was written; wait for the new result").into());
        }
        let files = save_value(&self.live.engine, &key, &text)?;
        self.live.reload();
        Ok(json!({ "files": files, "content": content_stamp(&self.live.engine.library()) }))
    }
}

/// Gives `KIND.ID.KEY` a number or a text in the mods' files, reloads the engine, and gives the files that were written.
///
/// A definition in a folder is changed in place, with its comments and layout kept. Any other gets a patch in the last
/// mods directory. A value that a table decides is changed in its cell.
///
/// ```
/// # let mods = tempfile::tempdir().unwrap();
/// let engine = skillforge::Engine::builder().shipped_mods().mods_dir(mods.path()).load();
/// let files = skillforge::workbench::save_value(&engine, "skill.berserk.Value.chance", "0.4")?;
/// assert!(files[0].ends_with("patches/skill.json"));
/// # Ok::<(), skillforge::Diagnostic>(())
/// ```
///
/// # Errors
/// If the key is unknown, the value does not fit it, it has changed on disk since the engine read it, or something that
/// cannot be edited decides it. Nothing is written then.
pub fn save_value(engine: &Engine, key: &str, text: &str) -> Result<Vec<String>> {
    if let Some(table) = save_in_table(engine, key, text)? {
        return Ok(vec![table]);
    }
    let library = engine.library();
    let address = Address::of(&library, key)?;
    let entry = address.entry(&library)?;
    let base = editable_values(&library, &EditedKind::named(&library, &address.kind)?, entry);
    let mut route = address.values(&library, entry).root().at(&address.steps()).route;
    // A new attribute joins the others, if they stand under `Stats`.
    let typed = TypedValues::of(entry, &address.kind, &library.registry.declarations);
    let has_stats = typed.root().child("Stats").keys().next().is_some();
    if matches!(&route[..], [only] if has_stats && typed.root().child(only).takes.is_none() && !base.contains_key(only))
    {
        route.insert(0, "Stats".to_owned());
    }

    let mut edited = Value::Object(base.clone());
    let place = route.iter().try_fold(&mut edited, |holder, step| place_in(holder, step));
    let place = place.ok_or_else(|| {
        Diagnostic::error(format!("`{key}` is not written anywhere yet")).with_hint("give it a value in its file first")
    })?;
    *place = parse_number(text).map_or_else(|| text.into(), number_json);
    let values: Values = route.first().map(|top| (top.clone(), edited[top].take())).into_iter().collect();

    let editor = Editor::new(Arc::new(Live::new(engine.clone(), None)), false);
    let save = Save { kind: address.kind, id: entry.meta().id().clone(), values, base: Some(base), version: None };
    editor.save(save).map(|written| written.files).map_err(|refusal| first_problem(key, &refusal))
}

/// A member that is missing is added.
fn place_in<'a>(holder: &'a mut Value, step: &str) -> Option<&'a mut Value> {
    match holder {
        Value::Array(items) => items.get_mut(position_in_list(step)?.checked_sub(1)?),
        Value::Object(_) | Value::Null => Some(&mut holder[step]),
        _ => None,
    }
}

/// A refusal is made for the page, and has its diagnostics as JSON.
fn first_problem(key: &str, refusal: &Error) -> Diagnostic {
    let data = &json!(refusal)["data"];
    let problem = data.get("diagnostic").unwrap_or(&data["problems"][0]);
    let text = |name: &str| problem[name].as_str();
    let error = Diagnostic::error(format!("`{key}` was not saved: {}", text("message").unwrap_or_default()));
    let error = error.with_hint(text("hint").unwrap_or("change it in its file"));
    match text("file") {
        Some(file) => error.at_path(file, text("mod").unwrap_or_default()),
        None => error,
    }
}
