//! The behaviours that are loaded, with their hooks, settings and users.

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::Id;
use crate::content::{Data, Field, Runs};
use crate::engine::Library;
use crate::loader::Role;
use crate::script::Vm;

#[derive(Serialize)]
pub(super) struct Behavior {
    name: Id,
    #[serde(rename = "mod")]
    mod_id: Id,
    file: String,
    hooks: Vec<&'static str>,
    /// Whether an ability's `Affects` can run it.
    affect: bool,
    /// Its `params`, each described as the JSON Schema describes a key.
    settings: Map<String, Value>,
    /// The kind and id of each definition that runs it.
    users: Vec<(&'static str, Id)>,
    source: String,
}

pub(super) fn list(library: &Library) -> Vec<Behavior> {
    let (exports, _) = Vm::new(&library.program, |_| true).take_findings();
    let scripts = &library.program.behaviors.scripts;
    let mut users = vec![Vec::new(); scripts.len()];
    for binding in &library.registry.bindings {
        for &script in &binding.scripts {
            users[script.index()].push((binding.kind.name(), binding.id.clone()));
        }
    }
    let loaded = scripts.iter().zip(exports).zip(users).filter(|((script, _), _)| script.role != Role::Module);
    loaded
        .filter_map(|((script, exported), mut users)| {
            let exported = exported?;
            users.dedup();
            Some(Behavior {
                name: script.name.clone(),
                mod_id: script.file.mod_id.clone(),
                file: script.file.path.clone(),
                hooks: exported.hooks.iter().map(|hook| hook.name()).collect(),
                affect: exported.hooks.iter().any(|hook| hook.runs() == Runs::OnAbilities),
                settings: exported
                    .params
                    .fields()
                    .map(|(name, declared)| (name.to_string(), setting(declared)))
                    .collect(),
                users,
                source: script.file.text.clone(),
            })
        })
        .collect()
}

fn setting(declared: &Data) -> Value {
    let written = declared.text().or(declared.get("type").text()).unwrap_or("any?");
    let mut field = match written.trim_end_matches('?') {
        "number" | "amount" => json!({ "x-type": "number" }),
        "text" | "damage_type" => json!({ "x-type": "string" }),
        plain @ ("boolean" | "any") => json!({ "x-type": plain }),
        format @ ("formula" | "stat") => json!({ "x-type": "string", "x-format": format }),
        kind @ ("buff" | "character") => json!({ "x-type": "string", "x-reference": kind }),
        choices => json!({ "x-type": "choice", "x-choices": choices.split('|').collect::<Vec<_>>() }),
    };
    field["description"] = declared.get("doc").text().unwrap_or_default().into();
    field["x-aliases"] = declared.get("aliases").pairs().iter().filter_map(|(_, alias)| alias.text()).collect();
    match declared.get("default") {
        Data::Nil => field["x-required"] = (!written.ends_with('?')).into(),
        default => field["default"] = default.write(),
    }
    field
}
