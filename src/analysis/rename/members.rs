//! Adds keys to a definition as its author would have, by inserting text and moving none.

use super::Plan;
use crate::analysis::names::Name;
use crate::analysis::syntax::parse_json;
use crate::content::{Json, Member, Node};
use crate::source::Span;

/// `whole` is the definition, and `name` its id, or the name that a data-only skill takes its id from.
pub(super) fn set_id(plan: &mut Plan, whole: &Span, name: &Name, new: &str) {
    match object_at(whole).filter(|object| object.get("id").is_none()) {
        Some(_) => add_after_id(plan, whole, "Id", &format!("\"{new}\"")),
        None => plan.respell(name, new),
    }
}

pub(super) fn add_alias(plan: &mut Plan, whole: &Span, old: &str) {
    let Some(object) = object_at(whole) else { return };
    let Some(Node { json, span }) = object.get("aliases") else {
        return add_after_id(plan, whole, "Aliases", &format!("[\"{old}\"]"));
    };
    match json {
        Json::Array(aliases) => match aliases.last() {
            Some(last) => plan.insert(&span.file, last.span.range().end, format!(", \"{old}\"")),
            None => plan.insert(&span.file, span.range().start + 1, format!("\"{old}\"")),
        },
        Json::Text(text) if text.contains(',') => plan.replace(span, format!("\"{text},{old}\"")),
        Json::Text(_) | Json::Number(_) => plan.replace(span, format!("[{}, \"{old}\"]", span.text())),
        _ if span.text() == "null" => plan.replace(span, format!("[\"{old}\"]")),
        _ => {}
    }
}

/// On a line of its own if the id has one, and with a small first letter if the id's key has one.
pub(super) fn add_after_id(plan: &mut Plan, whole: &Span, key: &str, value: &str) {
    let Some(object) = object_at(whole) else { return };
    let find = |folded: &str| object.members().iter().find(|member| member.folded == folded);
    let Some(Member { key: anchor, key_span, value: id, .. }) = find("id").or_else(|| find("name")) else { return };
    let key = if anchor.starts_with(char::is_lowercase) { key.to_lowercase() } else { key.to_owned() };
    let member = format!("\"{key}\": {value}");

    let file = &whole.file;
    let line = file.line_range(key_span.line());
    let end = id.span.range().end;
    let indent = &file.text[line.start..key_span.range().start];
    let rest = file.text.get(end..line.end).filter(|_| indent.trim().is_empty()).map(str::trim_start);
    let ends_line = |rest: &str| rest.trim().is_empty() || rest.trim_start().starts_with("//");
    match rest {
        Some("") => plan.insert(file, end, format!(",\n{indent}{member}")),
        Some(rest) if rest.strip_prefix(',').is_some_and(ends_line) => {
            plan.insert(file, line.end, format!("\n{indent}{member},"));
        }
        _ => plan.insert(file, end, format!(", {member}")),
    }
}

fn object_at(whole: &Span) -> Option<Node> {
    let mut candidates = parse_json(&whole.file);
    loop {
        let holder = candidates.into_iter().find(|node| node.span.range().contains(&whole.range().start))?;
        candidates = match holder.json {
            _ if holder.span.range() == whole.range() => return Some(holder),
            Json::Array(items) => items,
            Json::Object(members) => members.into_iter().map(|member| member.value).collect(),
            _ => return None,
        };
    }
}
