//! An event or a reply as one line of text.
//!
//! A line has only the fields that `released/fields.txt` lists, so events and replies are free to gain others.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::{Map, Value};

/// The released fields of each kind of object, by its path: `damaged`, `damaged.steps` and so on.
static FIELDS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let rows = include_str!("released/fields.txt").lines().filter_map(|row| row.split_once(':'));
    rows.map(|(path, fields)| (path, fields.split_whitespace().collect())).collect()
});

/// The fields that name a unit. They are shown as one word, such as `mira/Mira/a1`.
const UNIT_FIELDS: [&str; 4] = ["unit", "unit_name", "side", "slot"];

pub fn line(kind: &str, value: &Value) -> String {
    let shown = match value {
        Value::Object(object) => fields(kind, object),
        other => show(kind, other),
    };
    format!("{kind} {shown}").trim_end().to_owned()
}

fn fields(path: &str, object: &Map<String, Value>) -> String {
    let released = FIELDS.get(path).map_or(&[][..], Vec::as_slice);
    let names_unit = released.contains(&"unit_name") && object.contains_key("unit_name");
    let mut words = Vec::new();
    if names_unit {
        words.push(unit(object));
    }
    for &field in released.iter().filter(|field| !(names_unit && UNIT_FIELDS.contains(field))) {
        if let Some(value) = object.get(field) {
            words.push(format!("{field}={}", show(&format!("{path}.{field}"), value)));
        }
    }
    words.join(" ")
}

fn unit(object: &Map<String, Value>) -> String {
    let text = |field| object.get(field).and_then(Value::as_str).unwrap_or_default();
    let place = match (text("side").chars().next(), object.get("slot")) {
        (Some(side), Some(slot)) => format!("/{side}{slot}"),
        _ => String::new(),
    };
    format!("{}/{}{place}", text("unit"), text("unit_name"))
}

fn show(path: &str, value: &Value) -> String {
    let is_word = |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
    match value {
        Value::Object(object) => format!("{{{}}}", fields(path, object)),
        Value::Array(items) => format!("[{}]", items.iter().map(|item| show(path, item)).collect::<Vec<_>>().join(" ")),
        Value::String(text) if is_word(text) => text.clone(),
        Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
        other => other.to_string(),
    }
}
