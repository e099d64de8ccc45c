//! Merges one object onto another: a patch onto its target, or a child onto the parent that it extends.

use crate::content::{FieldInfo, Json, Member, Node, Shape, fold_key, repeated_key};
use crate::{Diagnostic, Id, Result};

/// A value that a merge set outright: the path of its keys, and the member that set it.
pub(super) type Assignment<'a> = (String, &'a Member);

/// The keys that the two objects may have, so that a key's other names find each other.
#[derive(Clone, Copy)]
pub(super) struct Keys<'a>(pub &'a [&'static [FieldInfo]]);

impl Keys<'_> {
    fn field(self, folded: &Id) -> Option<&'static FieldInfo> {
        self.0.iter().flat_map(|fields| fields.iter()).find(|field| field.folded.contains(folded))
    }
}

pub(super) fn merge<'a>(
    target: &mut Node,
    patch: &'a Node,
    keys: Keys<'_>,
    set: &mut Vec<Assignment<'a>>,
) -> Result<()> {
    let mut given: Vec<(&FieldInfo, &Member)> = Vec::new();
    for member in patch.members().iter().filter(|member| member.folded != "$delete") {
        if let Some(field) = keys.field(&member.folded) {
            if let Some((_, first)) = given.iter().find(|(earlier, _)| std::ptr::eq(*earlier, field)) {
                return Err(repeated_key(member, first));
            }
            given.push((field, member));
        }
        if member.folded != "id" {
            apply(target, member, keys, "", set)?;
        }
    }
    Ok(())
}

pub(super) fn deletes(patch: &Node) -> bool {
    patch.get("$delete").is_some_and(|flag| match &flag.json {
        Json::Null | Json::Bool(false) => false,
        _ => !matches!(flag.word(), Some("false" | "0")),
    })
}

/// The key without its `$add`, `$remove` or `$set`.
pub(super) fn split_operation(key: &str) -> (&str, &str) {
    key.rsplit_once('$').filter(|(key, _)| !key.is_empty()).unwrap_or((key, ""))
}

fn apply<'a>(
    target: &mut Node,
    change: &'a Member,
    keys: Keys<'_>,
    path: &str,
    set: &mut Vec<Assignment<'a>>,
) -> Result<()> {
    let Json::Object(members) = &mut target.json else { return Ok(()) };
    let (key, operation) = split_operation(&change.key);
    let folded = fold_key(key);
    let field = keys.field(&folded);
    let same_field =
        |member: &Member| field.map_or(member.folded == folded, |field| field.folded.contains(&member.folded));
    let position = members.iter().position(|member| member.key == key).or_else(|| members.iter().position(same_field));
    // A character's attribute is one thing, whether it stands at the top level or under `Stats`.
    let holds_it = |member: &&mut Member| member.folded == "stats" && member.value.get(&folded).is_some();
    if let Some(stats) = members.iter_mut().find(holds_it).filter(|_| field.is_none() && path.is_empty()) {
        return apply(&mut stats.value, change, Keys(&[]), "", set);
    }
    let here = if path.is_empty() || path == "Stats" { String::new() } else { format!("{path}.") };
    let here = here + field.map(|field| field.keys[0]).or(position.map(|at| members[at].key.as_str())).unwrap_or(key);
    let position = position.unwrap_or_else(|| {
        members.push(Member::new(
            key,
            change.key_span.clone(),
            Node { json: Json::Null, span: change.value.span.clone() },
        ));
        members.len() - 1
    });
    let slot = &mut members[position].value;
    match (operation.to_lowercase().as_str(), &change.value.json) {
        ("", Json::Object(inner)) => {
            if !slot.is_object() {
                *slot = Node { json: Json::Object(Vec::new()), span: change.value.span.clone() };
            }
            let nested =
                field.and_then(|field| if let Shape::Record(_, fields) = field.shape { Some(fields) } else { None });
            inner.iter().try_for_each(|member| apply(slot, member, Keys(nested.as_slice()), &here, set))?;
        }
        ("" | "set", _) => {
            *slot = change.value.clone();
            set.push((here, change));
        }
        ("add", _) => edit_list(slot, change, field, true)?,
        ("remove", _) => edit_list(slot, change, field, false)?,
        _ => {
            let error = Diagnostic::unknown("patch operation", operation, ["add", "remove", "set"]);
            return Err(error.or_hint("write `Key$add`, `Key$remove` or `Key$set`").at(&change.key_span));
        }
    }
    members.retain(|member| !matches!(member.value.json, Json::Null));
    Ok(())
}

fn edit_list(slot: &mut Node, change: &Member, field: Option<&FieldInfo>, adding: bool) -> Result<()> {
    let is_list = field.is_none_or(|field| matches!(field.shape, Shape::List(_) | Shape::Any));
    let is_other_value = field.is_none_or(|field| matches!(field.shape, Shape::Any))
        && matches!(slot.json, Json::Number(_) | Json::Bool(_) | Json::Object(_));
    if !is_list || is_other_value {
        let error =
            Diagnostic::error(format!("`{}` edits a list, but the target has {}", change.key, slot.described()));
        return Err(error.with_hint("give the plain key its new value instead").at(&change.key_span));
    }
    let mut items = elements(slot);
    let named = change.value.get("$key").map(elements).unwrap_or_default();
    let identifying: Vec<Id> = named.iter().filter_map(Node::text).map(fold_key).collect();
    let matches = |item: &Node, given: &Node| match identifying.is_empty() {
        true => has_all_of(item, given),
        false => identifying
            .iter()
            .all(|key| item.get(key).is_some_and(|value| same(value, given.get(key).unwrap_or(given)))),
    };
    for given in elements(change.value.get("$items").unwrap_or(&change.value)) {
        match items.iter_mut().find(|item| !identifying.is_empty() && matches(item, &given)) {
            _ if !adding => items.retain(|item| !matches(item, &given)),
            Some(item) => {
                given.members().iter().try_for_each(|member| apply(item, member, Keys(&[]), "", &mut Vec::new()))?
            }
            None => items.push(given),
        }
    }
    slot.json = Json::Array(items);
    Ok(())
}

/// A value as the list that a list field would read it as.
fn elements(node: &Node) -> Vec<Node> {
    match &node.json {
        Json::Null => Vec::new(),
        Json::Array(items) => items.clone(),
        Json::Text(text) if !text.contains('(') && !text.contains('[') => {
            let part = |part: &str| Node { json: Json::Text(part.trim().into()), span: node.span.clone() };
            text.split(',').filter(|part| !part.trim().is_empty()).map(part).collect()
        }
        _ => vec![node.clone()],
    }
}

/// An object to remove needs only enough of its keys to tell it from the others.
fn has_all_of(item: &Node, given: &Node) -> bool {
    let has = |member: &Member| item.get(&member.folded).is_some_and(|value| same(value, &member.value));
    if given.members().is_empty() { same(item, given) } else { given.members().iter().all(has) }
}

/// Equal, whatever the order and spelling of keys.
pub(super) fn same(a: &Node, b: &Node) -> bool {
    match (&a.json, &b.json) {
        (Json::Array(a), Json::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Json::Object(mine), Json::Object(theirs)) => {
            fn by_key(members: &[Member]) -> Vec<&Member> {
                let mut sorted: Vec<&Member> = members.iter().collect();
                sorted.sort_by_key(|member| &member.folded);
                sorted
            }
            let is_same = |(a, b): (&Member, &Member)| a.folded == b.folded && same(&a.value, &b.value);
            mine.len() == theirs.len() && by_key(mine).into_iter().zip(by_key(theirs)).all(is_same)
        }
        (Json::Array(_) | Json::Object(_), _) | (_, Json::Array(_) | Json::Object(_)) => false,
        (Json::Text(a), Json::Text(b)) => a == b,
        _ => a.to_value() == b.to_value(),
    }
}
