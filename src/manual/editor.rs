//! The files that teach an editor about mods.

use serde_json::{Value, json};

use super::annotations::annotations;
use super::fields_page::fields_page;
use super::lua_page::lua_page;
use super::schema::{DIALECT, kind_names, schema_of};
use crate::Engine;
use crate::content::Registry;

/// The files that give an editor completions, tooltips and checks for mods: each path from a game's folder, and its
/// text.
///
/// The JSON Schemas, the Lua annotations and the two reference pages are under `.skillforge/`. The other files are the
/// settings that switch them on, for VS Code and for any editor that runs lua-language-server.
///
/// ```
/// let files = skillforge::editor_files();
/// assert!(files.iter().any(|(path, text)| path.ends_with(".lua") && text.contains("function Unit:kill()")));
/// ```
pub fn editor_files() -> Vec<(String, String)> {
    files_for(&Registry::default())
}

impl Engine {
    /// As [`editor_files`], with the kinds and keys that the mods declare.
    pub fn editor_files(&self) -> Vec<(String, String)> {
        files_for(&self.library().registry)
    }
}

fn files_for(registry: &Registry) -> Vec<(String, String)> {
    let mut files = vec![
        (".skillforge/mod.schema.json".to_owned(), pretty(&schema_of(registry))),
        (".skillforge/lua/skillforge.lua".to_owned(), annotations(registry)),
        (".skillforge/fields.md".to_owned(), fields_page()),
        (".skillforge/lua-api.md".to_owned(), lua_page()),
    ];
    let mut matches = vec![json!({
        "fileMatch": ["**/mods/**/*.json", "**/mods/**/*.jsonc", "!manifest.json"],
        "url": "./.skillforge/mod.schema.json",
    })];
    // These files are known by their paths alone, and not every editor can point into a schema.
    let mut add_part = |name: &str, definition: &str, globs: Vec<String>| {
        let path = format!(".skillforge/{name}.schema.json");
        let part = json!({ "$schema": DIALECT, "allowTrailingCommas": true, "allOf": [{ "$ref": format!("mod.schema.json#/$defs/{definition}") }] });
        matches.push(json!({ "fileMatch": globs, "url": format!("./{path}") }));
        files.push((path, pretty(&part)));
    };
    add_part("manifest", "manifest", vec!["**/mods/*/manifest.json".to_owned()]);
    for names in kind_names(registry) {
        let globs = |name| [format!("**/patches/{name}.json"), format!("**/patches/{name}/*.json")];
        add_part(names[0], &format!("{}_file", names[0]), names.iter().flat_map(globs).collect());
    }
    let vscode = json!({ "files.associations": { "**/mods/**/*.json": "jsonc" }, "json.schemas": matches });
    let libraries = ["basic", "bit32", "coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8"];
    let libraries: Value = libraries.into_iter().map(|name| (name, "disable")).collect();
    let lua = json!({
        // The nearest syntax to Luau's that has `//`. The library is declared beside the API.
        "runtime.version": "Lua 5.3",
        "runtime.nonstandardSymbol": ["continue", "+=", "-=", "*=", "/=", "//=", "%=", "^=", "`"],
        "runtime.path": ["lib/?.lua"],
        "runtime.builtin": libraries,
        "type.weakNilCheck": true,
        "workspace.library": [".skillforge/lua"],
        "workspace.checkThirdParty": false,
    });
    files.extend([
        (".luarc.json".to_owned(), pretty(&lua)),
        (".vscode/settings.json".to_owned(), pretty(&vscode)),
        (".vscode/extensions.json".to_owned(), pretty(&json!({ "recommendations": ["sumneko.lua"] }))),
    ]);
    files
}

fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}
