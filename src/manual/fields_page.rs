//! The reference of every kind's keys, in Markdown.

use serde_json::Value;

use super::markdown::{code, link, table};
use crate::content::{Card, FieldInfo, Kind, Record, Shape, Type};
use crate::loader::Manifest;

pub(super) fn fields_page() -> String {
    let mut topics = vec![("Every kind", Card::fields())];
    topics.extend(Kind::KNOWN.map(|kind| (kind.name(), kind.fields())));
    topics.push(("manifest.json", Manifest::fields()));
    let contents: Vec<String> = topics.iter().map(|(name, _)| link(name)).collect();
    let mut page = format!("{}\n{}\n", include_str!("text/fields.md"), contents.join(" · "));

    let mut parts = Vec::new();
    for (name, fields) in topics {
        page += &format!("\n## {name}\n{}", tables(fields));
        for field in fields {
            collect_parts(&field.shape, &mut parts);
        }
    }
    page += "\n## Parts\n\nThe objects that stand inside definitions.\n";
    for part in parts {
        page += &format!("\n### {}\n", part.name);
        if let Type::Object(object) = Type::from(part.shape)
            && let Some(only) = object.short_form()
        {
            page += &format!("\nIts `{}` alone may stand for it.\n", only.name());
        }
        page += &tables(part.fields);
    }
    page
}

/// A record that stands inside definitions, such as a modifier.
struct Part {
    name: &'static str,
    shape: &'static Shape,
    fields: &'static [FieldInfo],
}

fn collect_parts(shape: &'static Shape, parts: &mut Vec<Part>) {
    match shape {
        Shape::List(inner) | Shape::Map(inner) => collect_parts(inner, parts),
        Shape::Record(name, fields) if !parts.iter().any(|known| known.name == *name) => {
            parts.push(Part { name, shape, fields });
            for field in *fields {
                collect_parts(&field.shape, parts);
            }
        }
        _ => {}
    }
}

/// A table for each section. Only the first field of a section has its name.
fn tables(fields: &[FieldInfo]) -> String {
    let mut text = String::new();
    for section in fields.chunk_by(|_, next| next.section.is_none()) {
        let is_only_section = section.len() == fields.len();
        if !is_only_section && let Some(name) = section[0].section {
            text += &format!("\n**{name}**\n");
        }
        text += &table(["Key", "Type", "Default", "Meaning"], section.iter().map(row));
    }
    text
}

fn row(field: &FieldInfo) -> [String; 4] {
    let default = match &field.default {
        _ if field.required => "required".to_owned(),
        Value::Null => String::new(),
        Value::Array(items) if items.is_empty() => String::new(),
        Value::Object(entries) if entries.is_empty() => String::new(),
        Value::String(text) => code(text),
        other => code(&other.to_string()),
    };
    let mut meaning = field.doc.clone();
    if let Some(switch) = field.needs {
        meaning += &format!(" Needs `{switch}`.");
    }
    if let [_, others @ ..] = field.keys
        && !others.is_empty()
    {
        meaning += &format!(" Also spelt {}.", listed(others.iter().copied()));
    }
    [code(field.keys[0]), type_name(&field.shape), default, meaning]
}

fn type_name(shape: &Shape) -> String {
    match shape {
        Shape::Bool => "boolean".to_owned(),
        Shape::Whole { signed: true } => "whole number".to_owned(),
        Shape::Whole { signed: false } => "whole number from 0".to_owned(),
        Shape::Number => "number".to_owned(),
        Shape::Fraction => "number or %".to_owned(),
        Shape::Text => "text".to_owned(),
        Shape::Formula => "formula".to_owned(),
        Shape::Condition => "condition".to_owned(),
        Shape::Stat => "stat code".to_owned(),
        Shape::Behavior => "behaviour".to_owned(),
        Shape::Picture => "picture".to_owned(),
        Shape::Reference(kind) => format!("{} id", link(kind.name())),
        Shape::Choice(choices) => listed(choices.iter().map(|names| names[0])),
        Shape::List(item) => format!("list: {}", type_name(item)),
        Shape::Map(entry) => format!("by name: {}", type_name(entry)),
        Shape::Record(name, _) => link(name),
        Shape::Any => "any JSON".to_owned(),
    }
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(code).collect::<Vec<_>>().join(", ")
}
