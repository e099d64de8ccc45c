//! The JSON Schema of a mod's files. It is as lenient as the loader about spelling, and as strict about values.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::Engine;
use crate::content::{
    ENGINE_STATS, FieldInfo, KIND_OF_KINDS, Key, KeyDeclaration, Kind, Numeric, Object, Record, Registry, Type,
    number_json, snake_case,
};
use crate::id::ScriptId;
use crate::loader::Manifest;

pub(super) const DIALECT: &str = "http://json-schema.org/draft-07/schema#";

const NUMBER: &str = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?";

/// The JSON Schema (draft 7) of a mod's data files.
///
/// `$defs/<kind>` describes one definition, with its keys in the order of the reference under `properties`.
/// `$defs/<kind>_file` describes a file of that kind that need not say so, such as a patch, and `$defs/manifest` a
/// `manifest.json`. Keywords that start with `x-` tell a form how to show a key.
///
/// ```
/// let schema = skillforge::json_schema();
/// assert_eq!(schema["$defs"]["buff"]["properties"]["MaxStacks"]["default"], 1);
/// ```
pub fn json_schema() -> Value {
    schema_of(&Registry::default())
}

impl Engine {
    /// As [`json_schema`], with the kinds and keys that the mods declare.
    ///
    /// ```
    /// let kind = r#"{ "Kind": "kind", "Id": "quest", "Keys": { "Reward": "item" } }"#;
    /// let schema = skillforge::Engine::builder().mod_files("quests", [("kinds.json", kind)]).load().json_schema();
    /// assert_eq!(schema["$defs"]["quest"]["properties"]["Reward"]["x-reference"], "item");
    /// ```
    pub fn json_schema(&self) -> Value {
        schema_of(&self.library().registry)
    }
}

/// The names of each kind that has a schema, its own first.
pub(super) fn kind_names(registry: &Registry) -> Vec<Vec<&str>> {
    let is_taken = |name: &str| Kind::named(name).is_some() || name == "manifest" || name.ends_with("_file");
    let declared = registry.declarations.kinds.keys().filter(|name| !is_taken(name)).map(|name| vec![name.as_str()]);
    Kind::KNOWN.into_iter().map(|kind| kind.names().to_vec()).chain(declared).collect()
}

pub(super) fn schema_of(registry: &Registry) -> Value {
    let kinds = kind_names(registry);
    let mut definitions = Definitions::default();
    definitions.add_scripts(registry);
    for names in &kinds {
        definitions.add_kind(names[0], registry);
    }
    definitions.add_record("manifest", &Manifest::fields().iter().map(Key::from).collect::<Vec<_>>());
    definitions.add_declarations();

    let mut by_kind: Vec<Value> =
        kinds.iter().map(|names| when_file_is_of(names, &format!("{}_file", names[0]))).collect();
    by_kind.push(when_file_is_of(&[KIND_OF_KINDS], "Declarations"));
    by_kind.push(json!({
        "if": { "allOf": [has_key(&["Affects"]), lacks_key(&["Kind"])] },
        "then": reference("skill"),
    }));
    let kind = json!({
        "description": "What this file defines. `kind` declares kinds and keys. An unknown kind is kept for the host.",
        "type": "string",
        "examples": kinds.iter().map(|names| names[0]).chain([KIND_OF_KINDS]).collect::<Vec<_>>(),
    });
    json!({
        "$schema": DIALECT,
        "title": "Skillforge mod data",
        // This one is VS Code's own.
        "allowTrailingCommas": true,
        "properties": { "Kind": kind },
        "items": { "$ref": "#" },
        "allOf": by_kind,
        "$defs": definitions.0,
    })
}

/// Where a script's `params` are under `$defs`, as the keys of an object.
pub(crate) fn settings_name(script: ScriptId) -> String {
    format!("Settings{}", script.index())
}

/// Where a script's `value_type` is, as the key `Value` of an object.
pub(crate) fn value_name(script: ScriptId) -> String {
    format!("Value{}", script.index())
}

fn when_file_is_of(names: &[&str], definition: &str) -> Value {
    let names_it = json!({ "type": "string", "pattern": exactly(&spellings(names)) });
    json!({
        "if": { "allOf": [has_key(&["Kind"])], "patternProperties": { exactly(&spellings(&["Kind"])): names_it } },
        "then": reference(definition),
    })
}

/// Whether `""` may stand for a value. It may where the key has no default.
#[derive(Clone, Copy, PartialEq)]
enum Blank {
    Allowed,
    Refused,
}

/// What goes under `$defs`.
#[derive(Default)]
struct Definitions(Map<String, Value>);

impl Definitions {
    fn add_kind(&mut self, name: &str, registry: &Registry) {
        let kind = Kind::named(name).unwrap_or(Kind::Other);
        let mut item = self.object(name, &registry.declarations.keys_of(name));
        if let Some(first) = registry.declarations.added_to(name).first() {
            item["properties"][first.name().as_str()]["x-section"] = "Declared by mods".into();
        }
        let declaration = registry.table_of(KIND_OF_KINDS).entry(name);
        if let Some(doc) = declaration.and_then(|entry| entry.meta().card.description.as_ref()) {
            item["description"] = registry.text(doc).as_str().into();
        }
        // The other required keys may be inherited, or be left alone by a patch.
        let unnamed = if kind == Kind::Skill { lacks_key(&["Id", "Affects"]) } else { lacks_key(&["Id"]) };
        let mut rules = vec![json!({ "if": unnamed, "then": { "required": ["Id"] } })];
        if kind == Kind::Character {
            rules.push(self.engine_stats());
        }
        rules.extend(value_rules(kind, registry));
        item["allOf"] = rules.into();
        item["patternProperties"][r"^\$delete$"] =
            json!({ "description": "In a patch: removes the definition.", "type": "boolean" });
        self.0.insert(name.to_owned(), item);

        let listed = json!({ "if": has_key(&["Kind"]), "then": { "$ref": "#" }, "else": reference(name) });
        let items = json!({ "type": ["array", "object"], "items": listed, "if": { "type": "object" }, "then": listed });
        let file = json!({
            "type": ["object", "array"],
            "properties": { "Items": { "description": "Several definitions, or several patches.", "type": ["array", "object"] } },
            "items": reference(name),
            "if": { "allOf": [has_key(&["Items"]), lacks_key(&["Id"])] },
            "then": { "patternProperties": { exactly(&spellings(&["Items"])): items } },
            "else": { "if": { "type": "object" }, "then": reference(name) },
        });
        self.0.insert(format!("{name}_file"), file);
    }

    fn engine_stats(&mut self) -> Value {
        let mut stat = self.value(&Type::Number(Numeric::default()), Blank::Refused);
        stat["description"] = "A base attribute that the engine's rules read.".into();
        let mut properties = Map::new();
        let mut patterns = Map::new();
        for code in ENGINE_STATS {
            properties.insert(code.to_owned(), stat.clone());
            patterns.insert(exactly(&spellings(&[code])), stat.clone());
        }
        json!({ "properties": properties, "patternProperties": patterns })
    }

    fn add_scripts(&mut self, registry: &Registry) {
        for (index, declared) in registry.declarations.behaviors.iter().enumerate() {
            let value = declared.value.as_ref().map(std::slice::from_ref);
            let script = ScriptId::at(index);
            for (name, keys) in [(settings_name(script), declared.params.as_deref()), (value_name(script), value)] {
                if let Some(keys) = keys {
                    let object = self.object(&name, keys);
                    self.0.insert(name, object);
                }
            }
        }
    }

    /// A file of the kind `kind`. It only offers keys, as a host may have had this kind for something else.
    fn add_declarations(&mut self) {
        let keys =
            json!({ "description": "A declaration for each key.", "additionalProperties": reference("Declaration") });
        let documented = |field: &FieldInfo| (field.keys[0].to_owned(), json!({ "description": field.doc }));
        let mut parts: Map<String, Value> = KeyDeclaration::fields().iter().map(documented).collect();
        parts.insert("Keys".to_owned(), keys.clone());
        self.0.insert("Declaration".to_owned(), json!({ "properties": parts }));
        let own = json!({
            "Id": { "description": "A new kind, or one of the engine's to add keys to." },
            "Description": { "description": "What the kind is." },
            "Keys": keys,
            "Items": { "items": reference("Declarations") },
        });
        self.0.insert("Declarations".to_owned(), json!({ "properties": own }));
    }

    fn add_record(&mut self, name: &str, keys: &[Key]) {
        let mut record = self.object(name, keys);
        let required = keys.iter().filter(|key| key.required).map(|key| {
            // An affect's keys may all stand under `properties`.
            let names = [&names_of(key)[..], if name == "Affect" { &["properties"] } else { &[] }].concat();
            json!({ "if": lacks_key(&names), "then": { "required": [key.name()] } })
        });
        let required: Vec<Value> = required.collect();
        if !required.is_empty() {
            record["allOf"] = required.into();
        }
        self.0.insert(name.to_owned(), record);
    }

    /// Editors offer `properties`; `patternProperties` holds every other spelling to the same rules.
    fn object(&mut self, name: &str, keys: &[Key]) -> Value {
        let mut properties = Map::new();
        let mut patterns = Map::new();
        for key in keys {
            let any_name = spellings(&names_of(key));
            let schema = self.field(key);
            // A mod's key may have characters that a pointer cannot.
            let same = if key.span.is_some() {
                schema.clone()
            } else {
                reference(&format!("{name}/properties/{}", key.name()))
            };
            properties.insert(key.name().to_string(), schema);
            if matches!(key.takes, Type::List(_)) {
                let edit = json!({ "if": { "type": "object", "required": ["$items"] }, "else": same });
                patterns.insert(format!(r"^{any_name}\$(add|remove)$"), edit);
            }
            patterns.insert(format!(r"^{any_name}(\$set)?$"), same);
        }
        json!({ "type": "object", "properties": properties, "patternProperties": patterns })
    }

    fn field(&mut self, key: &Key) -> Value {
        let blank = if key.default.is_null() { Blank::Allowed } else { Blank::Refused };
        let mut schema = self.value(&key.takes, blank);
        schema["description"] = key.doc.as_str().into();
        // One of the armour modes is called `true`.
        if key.name() == "ArmourPenetration" {
            schema["type"] = json!(["string", "number", "boolean", "null"]);
        }
        if key.required {
            schema["x-required"] = true.into();
        } else if !key.default.is_null() {
            schema["default"] = key.default.clone();
        }
        if let Some(section) = key.section {
            schema["x-section"] = section.into();
        }
        if let Some(switch) = key.needs {
            schema["x-needs"] = switch.into();
        }
        if key.span.is_some() {
            schema["x-aliases"] = json!(key.names[1..]);
        }
        schema
    }

    /// `null` is always allowed: it is the default, and a patch removes a key with it.
    fn value(&mut self, takes: &Type, blank: Blank) -> Value {
        let quoted = |pattern: &str| format!(r"^\s*({pattern}){}\s*$", if blank == Blank::Allowed { "?" } else { "" });
        let number = |x_type: &str, json_type: &str, pattern: &str| json!({ "x-type": x_type, "type": [json_type, "string", "null"], "pattern": quoted(pattern) });
        let text = |keyword: &str, value: &str| json!({ "x-type": "string", keyword: value, "type": ["string", "number", "null"] });
        match takes {
            Type::Bool => json!({ "x-type": "boolean", "anyOf": [
                { "type": ["boolean", "null"] },
                { "type": "integer", "minimum": 0, "maximum": 1 },
                { "type": "string", "pattern": quoted(&spellings(&["true", "false", "yes", "no", "on", "off", "0", "1"])) },
            ] }),
            Type::Number(Numeric { is_whole, takes_percent, min, max }) => {
                let mut schema = match (is_whole, takes_percent) {
                    (true, _) if min.is_some_and(|min| min >= 0.0) => number("integer", "integer", r"\+?[0-9]+(\.0*)?"),
                    (true, _) => number("integer", "integer", r"[-+]?[0-9]+(\.0*)?"),
                    (false, true) => number("fraction", "number", &format!(r"{NUMBER}\s*%?")),
                    (false, false) => number("number", "number", NUMBER),
                };
                for (keyword, bound) in [("minimum", min), ("maximum", max)] {
                    if let Some(bound) = bound {
                        schema[keyword] = number_json(*bound);
                    }
                }
                schema
            }
            Type::Text | Type::Damage => json!({ "x-type": "string", "type": ["string", "number", "null"] }),
            Type::Formula => text("x-format", "formula"),
            Type::Condition => {
                json!({ "x-type": "string", "x-format": "condition", "type": ["string", "number", "boolean", "null"] })
            }
            Type::Stat => text("x-format", "stat"),
            Type::Behavior => text("x-format", "behavior"),
            Type::Picture => text("x-format", "picture"),
            Type::Reference(kinds) => text("x-reference", &kinds.join("|")),
            Type::Choice(choices) => {
                let names: Vec<&str> = choices.iter().map(|names| names[0].as_str()).collect();
                let numbers: Vec<String> = (0..names.len()).map(|number| number.to_string()).collect();
                let all: Vec<&str> = choices.iter().flatten().map(|name| name.as_str()).collect();
                let written = format!("{}|{}", spellings(&all), numbers.join("|"));
                json!({ "x-type": "choice", "x-choices": names, "anyOf": [
                    { "enum": names },
                    { "type": ["string", "null"], "pattern": quoted(&written) },
                    { "type": "integer", "minimum": 0, "maximum": names.len() - 1 },
                ] })
            }
            Type::List(item) => {
                let item = self.value(item, Blank::Refused);
                let is_list = json!({ "type": ["array", "string"], "pattern": r",|^\s*$" });
                json!({ "x-type": "list", "items": item, "if": is_list, "else": item })
            }
            Type::Map(key, entry) => {
                let mut map = json!({ "x-type": "map", "type": ["object", "null"], "additionalProperties": self.value(entry, Blank::Refused) });
                if !matches!(**key, Type::Text) {
                    map["propertyNames"] = self.value(key, Blank::Refused);
                }
                map
            }
            Type::Object(object) => self.record(object),
            Type::Any => json!({ "x-type": "any" }),
        }
    }

    fn record(&mut self, object: &Object) -> Value {
        let name = object.record.map_or_else(|| format!("Object{}", self.0.len()), str::to_owned);
        // The name is taken at once, so that an object within gets another.
        self.0.entry(name.clone()).or_insert(Value::Null);
        self.add_record(&name, &object.keys);
        let types: &[&str] =
            if object.short_form().is_some() { &["object", "string", "number", "null"] } else { &["object", "null"] };
        json!({ "x-type": "record", "x-record": name, "type": types, "if": { "type": "object" }, "then": reference(&name) })
    }
}

/// Holds the `Value` of each definition whose script has a `value_type` to that.
fn value_rules(kind: Kind, registry: &Registry) -> Vec<Value> {
    let mut users: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    for binding in registry.bindings.iter().filter(|binding| binding.kind == kind && kind != Kind::Ability) {
        if let Some((script, _)) = binding.script
            && registry.declarations.of_script(script).is_some_and(|declared| declared.value.is_some())
        {
            users.entry(script.index()).or_default().push(&binding.id);
        }
    }
    let rule = |(script, ids): (usize, Vec<&str>)| {
        let is_user = json!({ "allOf": [has_key(&["Id"])], "patternProperties": { exactly(&spellings(&["Id"])): { "enum": ids } } });
        json!({ "if": is_user, "then": reference(&value_name(ScriptId::at(script))) })
    };
    users.into_iter().map(rule).collect()
}

fn names_of(key: &Key) -> Vec<&str> {
    key.names.iter().map(|name| name.as_str()).collect()
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/$defs/{name}") })
}

fn lacks_key(keys: &[&str]) -> Value {
    json!({ "propertyNames": { "not": { "pattern": exactly(&spellings(keys)) } } })
}

fn has_key(keys: &[&str]) -> Value {
    json!({ "not": lacks_key(keys) })
}

fn exactly(pattern: &str) -> String {
    format!("^{pattern}$")
}

/// A pattern for any of `names`, in any case and with any separators. JSON Schema has no flag for that.
fn spellings(names: &[&str]) -> String {
    let patterns = names.iter().map(|name| match snake_case(name) {
        words if words.is_empty() => {
            name.chars().map(|c| if "\\]^[".contains(c) { format!("\\{c}") } else { format!("[{c}]") }).collect()
        }
        words => words.split('_').map(any_case).collect::<Vec<_>>().join("[-_ ]?"),
    });
    format!("({})", patterns.collect::<Vec<_>>().join("|"))
}

fn any_case(word: &str) -> String {
    let letters = |word: &str| word.chars().map(|c| format!("[{}{c}]", c.to_ascii_uppercase())).collect::<String>();
    let variants = [["behavior", "behaviour"], ["armor", "armour"], ["defense", "defence"]];
    match variants.iter().find(|pair| pair.contains(&word)) {
        Some([american, british]) => format!("({}|{})", letters(american), letters(british)),
        None => letters(word),
    }
}
