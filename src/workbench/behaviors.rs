//! The behaviours that are loaded, with their hooks, settings and users.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::content::{Kind, Runs};
use crate::loader::Role;
use crate::manual::settings_name;
use crate::script::Vm;
use crate::{Engine, Id};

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

pub(super) fn list(engine: &Engine) -> Vec<Behavior> {
    let library = engine.library();
    let schema = engine.json_schema();
    let (exports, _) = Vm::new(&library.program, |_| true).take_findings();
    let scripts = &library.program.behaviors.scripts;
    let mut users = vec![Vec::new(); scripts.len()];
    for binding in library.registry.bindings.iter().filter(|binding| binding.kind != Kind::Other) {
        for &script in &binding.scripts {
            users[script.index()].push((binding.kind.name(), binding.id.clone()));
        }
    }
    let loaded = scripts.iter().zip(exports).zip(users).zip(library.program.ids());
    let loaded = loaded.filter(|(((script, _), _), _)| script.role != Role::Module);
    loaded
        .filter_map(|(((script, exported), mut users), id)| {
            let exported = exported?;
            users.dedup();
            Some(Behavior {
                name: script.name.clone(),
                mod_id: script.file.mod_id.clone(),
                file: script.file.path.clone(),
                hooks: exported.hooks.iter().map(|hook| hook.name()).collect(),
                affect: exported.hooks.iter().any(|hook| hook.runs() == Runs::OnAbilities),
                settings: schema["$defs"][settings_name(id)]["properties"].as_object().cloned().unwrap_or_default(),
                users,
                source: script.file.text.clone(),
            })
        })
        .collect()
}
