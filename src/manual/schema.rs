//! The JSON Schema of a mod's files. It is as lenient as the loader about spelling, and as strict about values.

use serde_json::{Map, Value, json};

use crate::content::{Card, ENGINE_STATS, FieldInfo, Kind, Record, Shape, snake_case};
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
    let mut definitions = Definitions::default();
    for kind in Kind::KNOWN {
        definitions.add_kind(kind);
    }
    definitions.add_record("manifest", Manifest::fields());

    let mut by_kind: Vec<Value> = Kind::KNOWN.into_iter().map(when_file_is_of).collect();
    by_kind.push(json!({
        "if": { "allOf": [has_key(&["Affects"]), lacks_key(&["Kind"])] },
        "then": reference("skill"),
    }));
    let kind = json!({
        "description": "What this file defines. A kind that the engine does not know is kept for the host.",
        "type": "string",
        "examples": Kind::KNOWN.map(Kind::name),
    });
    json!({
        "$schema": DIALECT,
        "title": "Skillforge mod data",
        "properties": { "Kind": kind },
        "items": { "$ref": "#" },
        "allOf": by_kind,
        "$defs": definitions.0,
    })
}

fn when_file_is_of(kind: Kind) -> Value {
    let names_it = json!({ "type": "string", "pattern": exactly(&spellings(kind.names())) });
    json!({
        "if": { "allOf": [has_key(&["Kind"])], "patternProperties": { exactly(&spellings(&["Kind"])): names_it } },
        "then": reference(&format!("{}_file", kind.name())),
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
    fn add_kind(&mut self, kind: Kind) {
        let name = kind.name();
        let mut item = self.object(name, Card::fields().iter().chain(kind.fields()));
        // The other required keys may be inherited, or be left alone by a patch.
        let unnamed = if kind == Kind::Skill { lacks_key(&["Id", "Affects"]) } else { lacks_key(&["Id"]) };
        let mut rules = vec![json!({ "if": unnamed, "then": { "required": ["Id"] } })];
        if kind == Kind::Character {
            rules.push(self.engine_stats());
        }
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
        let mut stat = self.value(&Shape::Number, Blank::Refused);
        stat["description"] = "A base attribute that the engine's rules read.".into();
        let mut properties = Map::new();
        let mut patterns = Map::new();
        for code in ENGINE_STATS {
            properties.insert(code.to_owned(), stat.clone());
            patterns.insert(exactly(&spellings(&[code])), stat.clone());
        }
        json!({ "properties": properties, "patternProperties": patterns })
    }

    fn add_record(&mut self, name: &str, fields: &'static [FieldInfo]) {
        let mut record = self.object(name, fields.iter());
        let required = fields.iter().filter(|field| field.required).map(|field| {
            // An affect's keys may all stand under `properties`.
            let keys = [field.keys, if name == "Affect" { &["properties"] } else { &[] }].concat();
            json!({ "if": lacks_key(&keys), "then": { "required": [field.keys[0]] } })
        });
        let required: Vec<Value> = required.collect();
        if !required.is_empty() {
            record["allOf"] = required.into();
        }
        self.0.insert(name.to_owned(), record);
    }

    /// Editors offer `properties`; `patternProperties` holds every other spelling to the same rules.
    fn object(&mut self, name: &str, fields: impl Iterator<Item = &'static FieldInfo>) -> Value {
        let mut properties = Map::new();
        let mut patterns = Map::new();
        for field in fields {
            let key = field.keys[0];
            let any_key = spellings(field.keys);
            let same = reference(&format!("{name}/properties/{key}"));
            properties.insert(key.to_owned(), self.field(field));
            if matches!(field.shape, Shape::List(_)) {
                let edit = json!({ "if": { "type": "object", "required": ["$items"] }, "else": same });
                patterns.insert(format!(r"^{any_key}\$(add|remove)$"), edit);
            }
            patterns.insert(format!(r"^{any_key}(\$set)?$"), same);
        }
        json!({ "type": "object", "properties": properties, "patternProperties": patterns })
    }

    fn field(&mut self, field: &FieldInfo) -> Value {
        let blank = if field.default.is_null() { Blank::Allowed } else { Blank::Refused };
        let mut schema = self.value(&field.shape, blank);
        schema["description"] = field.doc.as_str().into();
        // One of the armour modes is called `true`.
        if field.keys[0] == "ArmourPenetration" {
            schema["type"] = json!(["string", "number", "boolean", "null"]);
        }
        if field.required {
            schema["x-required"] = true.into();
        } else if !field.default.is_null() {
            schema["default"] = field.default.clone();
        }
        if let Some(section) = field.section {
            schema["x-section"] = section.into();
        }
        if let Some(switch) = field.needs {
            schema["x-needs"] = switch.into();
        }
        schema
    }

    /// `null` is always allowed: it is the default, and a patch removes a key with it.
    fn value(&mut self, shape: &Shape, blank: Blank) -> Value {
        let quoted = |pattern: &str| format!(r"^\s*({pattern}){}\s*$", if blank == Blank::Allowed { "?" } else { "" });
        let number = |x_type: &str, json_type: &str, pattern: &str| json!({ "x-type": x_type, "type": [json_type, "string", "null"], "pattern": quoted(pattern) });
        let text = |keyword: &str, value: &str| json!({ "x-type": "string", keyword: value, "type": ["string", "number", "null"] });
        match shape {
            Shape::Bool => json!({ "x-type": "boolean", "anyOf": [
                { "type": ["boolean", "null"] },
                { "type": "integer", "minimum": 0, "maximum": 1 },
                { "type": "string", "pattern": quoted(&spellings(&["true", "false", "yes", "no", "on", "off", "0", "1"])) },
            ] }),
            Shape::Whole { signed: true } => number("integer", "integer", r"[-+]?[0-9]+(\.0*)?"),
            Shape::Whole { signed: false } => {
                let mut schema = number("integer", "integer", r"\+?[0-9]+(\.0*)?");
                schema["minimum"] = 0.into();
                schema
            }
            Shape::Number => number("number", "number", NUMBER),
            Shape::Fraction => number("fraction", "number", &format!(r"{NUMBER}\s*%?")),
            Shape::Text => json!({ "x-type": "string", "type": ["string", "number", "null"] }),
            Shape::Formula => text("x-format", "formula"),
            Shape::Condition => {
                json!({ "x-type": "string", "x-format": "condition", "type": ["string", "number", "boolean", "null"] })
            }
            Shape::Stat => text("x-format", "stat"),
            Shape::Behavior => text("x-format", "behavior"),
            Shape::Picture => text("x-format", "picture"),
            Shape::Reference(kind) => text("x-reference", kind.name()),
            Shape::Choice(choices) => {
                let names: Vec<&str> = choices.iter().map(|names| names[0]).collect();
                let numbers: Vec<String> = (0..names.len()).map(|number| number.to_string()).collect();
                let written = format!("{}|{}", spellings(&choices.concat()), numbers.join("|"));
                json!({ "x-type": "choice", "x-choices": names, "anyOf": [
                    { "enum": names },
                    { "type": ["string", "null"], "pattern": quoted(&written) },
                    { "type": "integer", "minimum": 0, "maximum": names.len() - 1 },
                ] })
            }
            Shape::List(item) => {
                let item = self.value(item, Blank::Refused);
                let is_list = json!({ "type": ["array", "string"], "pattern": r",|^\s*$" });
                json!({ "x-type": "list", "items": item, "if": is_list, "else": item })
            }
            Shape::Map(entry) => {
                json!({ "x-type": "map", "type": ["object", "null"], "additionalProperties": self.value(entry, Blank::Refused) })
            }
            Shape::Record(name, fields) => {
                self.add_record(name, fields);
                let types: &[&str] = if short_form(shape).is_some() {
                    &["object", "string", "number", "null"]
                } else {
                    &["object", "null"]
                };
                json!({ "x-type": "record", "x-record": name, "type": types, "if": { "type": "object" }, "then": reference(name) })
            }
            Shape::Any => json!({ "x-type": "any" }),
        }
    }
}

/// The field whose value alone may stand for a record.
pub(super) fn short_form(shape: &Shape) -> Option<&'static FieldInfo> {
    let Shape::Record(name, fields) = shape else { return None };
    let required: Vec<&FieldInfo> = fields.iter().filter(|field| field.required).collect();
    match required[..] {
        [only] if *name != "Affect" => Some(only),
        _ => None,
    }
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
        words if words.is_empty() => format!("[{name}]"),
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
