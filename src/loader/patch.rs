//! Merges one object onto another: a patch onto its target, or a child onto the parent that it extends.

use crate::content::{FieldInfo, Json, Member, Node, Shape, fold_key, position_in_list, repeated_key};
use crate::{Diagnostic, Id, Result};

/// The keys that the two objects may have, so that a key's other names find each other.
#[derive(Clone, Copy)]
pub(super) struct Keys<'a>(pub &'a [&'static [FieldInfo]]);

impl Keys<'_> {
    pub fn field(self, folded: &Id) -> Option<&'static FieldInfo> {
        self.0.iter().flat_map(|fields| fields.iter()).find(|field| field.folded.contains(folded))
    }

    /// Where `members` have this key, under any of its names.
    pub fn position(self, members: &[Member], key: &str) -> Option<usize> {
        let folded = fold_key(key);
        let field = self.field(&folded);
        let same_field =
            |member: &Member| field.map_or(member.folded == folded, |field| field.folded.contains(&member.folded));
        members.iter().position(|member| member.key == key).or_else(|| members.iter().position(same_field))
    }

    /// Where `members` have a `Stats` that holds this key. A character's attribute is one thing, whether it stands at
    /// the top level or there.
    pub fn stats_holding(self, members: &[Member], key: &str) -> Option<usize> {
        let folded = fold_key(key);
        let holds_it = |member: &Member| member.folded == "stats" && member.value.get(&folded).is_some();
        members.iter().position(holds_it).filter(|_| self.field(&folded).is_none())
    }
}

/// A value that a patch set outright.
pub(super) struct Assignment<'a> {
    /// Its keys, with dots between.
    pub path: String,
    pub member: &'a Member,
}

/// What a key's `$add`, `$remove`, `$set` or `$at` asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    /// Objects merge, and anything else replaces.
    Merge,
    Set,
    Add,
    Remove,
    /// Like `Merge`, but in a list the keys are positions.
    At,
}

impl Operation {
    pub fn of(change: &Member) -> Result<Operation> {
        let written = split_operation(&change.key).1;
        match written.to_lowercase().as_str() {
            "" => Ok(Operation::Merge),
            "set" => Ok(Operation::Set),
            "add" => Ok(Operation::Add),
            "remove" => Ok(Operation::Remove),
            "at" => Ok(Operation::At),
            _ => {
                let error = Diagnostic::unknown("patch operation", written, ["add", "remove", "set", "at"]);
                Err(error.or_hint("write `Key$add`, `Key$remove`, `Key$set` or `Key$at`").at(&change.key_span))
            }
        }
    }
}

/// The keys of an object that stands under this field.
pub(super) fn keys_within(field: Option<&FieldInfo>) -> Option<&'static [FieldInfo]> {
    if let Shape::Record(_, fields) = field?.shape { Some(fields) } else { None }
}

pub(super) fn apply_patch<'a>(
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

/// The key without its `$add`, `$remove`, `$set` or `$at`.
pub(crate) fn split_operation(key: &str) -> (&str, &str) {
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
    let key = split_operation(&change.key).0;
    let field = keys.field(&fold_key(key));
    let position = keys.position(members, key);
    if let Some(stats) = keys.stats_holding(members, key).filter(|_| path.is_empty()) {
        return apply(&mut members[stats].value, change, Keys(&[]), "", set);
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
    // The positions in a list that is left out are those of its default.
    if let (Some(field), Json::Null, Operation::At) = (field, &slot.json, Operation::of(change)?) {
        *slot = Node::of(&field.default, &change.key_span);
    }
    change_value(slot, change, field.map(|field| &field.shape), here, set)?;
    members.retain(|member| !matches!(member.value.json, Json::Null));
    Ok(())
}

/// `path` leads to the slot.
fn change_value<'a>(
    slot: &mut Node,
    change: &'a Member,
    shape: Option<&Shape>,
    path: String,
    set: &mut Vec<Assignment<'a>>,
) -> Result<()> {
    let is_list = matches!(slot.json, Json::Array(_)) || matches!(shape, Some(Shape::List(_)));
    match (Operation::of(change)?, &change.value.json) {
        (Operation::At, Json::Object(inner)) if is_list => edit_elements(slot, inner, shape, &path, set)?,
        (Operation::Merge | Operation::At, Json::Object(inner)) => {
            if !slot.is_object() {
                *slot = Node { json: Json::Object(Vec::new()), span: change.value.span.clone() };
            }
            let fields = if let Some(Shape::Record(_, fields)) = shape { Some(*fields) } else { None };
            for member in inner {
                apply(slot, member, Keys(fields.as_slice()), &path, set)?;
            }
        }
        (Operation::At, _) => {
            let error =
                Diagnostic::error(format!("`{}` takes an object, not {}", change.key, change.value.described()));
            return Err(error.with_hint("write { \"1\": ... } to change the first element").at(&change.value.span));
        }
        (Operation::Merge | Operation::Set, _) => {
            *slot = change.value.clone();
            set.push(Assignment { path, member: change });
        }
        (operation, _) => edit_list(slot, change, shape, operation)?,
    }
    Ok(())
}

/// Changes the elements at these positions. One past the last is added, and one that becomes `null` is removed.
fn edit_elements<'a>(
    list: &mut Node,
    changes: &'a [Member],
    shape: Option<&Shape>,
    path: &str,
    set: &mut Vec<Assignment<'a>>,
) -> Result<()> {
    let shape = if let Some(Shape::List(item)) = shape { Some(&**item) } else { None };
    let mut items = elements(list);
    let mut changes: Vec<_> = changes.iter().map(|it| (position_in_list(split_operation(&it.key).0), it)).collect();
    changes.sort_by_key(|(position, _)| *position);
    for (position, change) in changes {
        let Some(position) = position.filter(|position| (1..=items.len() + 1).contains(position)) else {
            let error = Diagnostic::error(format!("`{path}` has no position `{}`", split_operation(&change.key).0));
            let hint = format!("positions count from 1; it has {}, and the next adds one", items.len());
            return Err(error.with_hint(hint).at(&change.value.span));
        };
        if position > items.len() {
            items.push(Node { json: Json::Null, span: change.value.span.clone() });
        }
        let item = &mut items[position - 1];
        if let Some(Shape::Record(name, fields)) = shape {
            spell_out(item, name, fields);
        }
        change_value(item, change, shape, format!("{path}.{position}"), set)?;
    }
    items.retain(|item| !matches!(item.json, Json::Null));
    list.json = Json::Array(items);
    Ok(())
}

/// Gives a record the form in which it is read: an id alone becomes an object, and an affect loses its `properties`.
fn spell_out(record: &mut Node, name: &str, fields: &[FieldInfo]) {
    if let Some(required) = fields.iter().find(|field| field.required).filter(|_| record.word().is_some()) {
        record.json = Json::Object(vec![Member::new(required.keys[0], record.span.clone(), record.clone())]);
    }
    if let (Json::Object(members), "Affect") = (&mut record.json, name) {
        let is_properties = |member: &mut Member| member.folded == "properties" && member.value.is_object();
        let nested: Vec<Member> = members.extract_if(.., is_properties).collect();
        members.extend(nested.iter().flat_map(|member| member.value.members()).cloned());
    }
}

fn edit_list(slot: &mut Node, change: &Member, shape: Option<&Shape>, operation: Operation) -> Result<()> {
    let is_list = matches!(shape, None | Some(Shape::List(_) | Shape::Any));
    let is_other_value = matches!(shape, None | Some(Shape::Any))
        && matches!(slot.json, Json::Number(_) | Json::Bool(_) | Json::Object(_));
    if !is_list || is_other_value {
        let error =
            Diagnostic::error(format!("`{}` edits a list, but the target has {}", change.key, slot.described()));
        return Err(error.with_hint("give the plain key its new value instead").at(&change.key_span));
    }
    let mut items = elements(slot);
    let edit = ListEdit::of(change);
    for given in &edit.items {
        if operation == Operation::Remove {
            items.retain(|item| !edit.matches(item, given));
        } else if let Some(item) = items.iter_mut().find(|item| edit.is_keyed() && edit.matches(item, given)) {
            for member in given.members() {
                apply(item, member, Keys(&[]), "", &mut Vec::new())?;
            }
        } else {
            items.push(given.clone());
        }
    }
    slot.json = Json::Array(items);
    Ok(())
}

/// The value of a `Key$add` or a `Key$remove`.
pub(super) struct ListEdit {
    pub items: Vec<Node>,
    /// The keys in its `$key`, which tell one element from another.
    identifying: Vec<Id>,
}

impl ListEdit {
    pub fn of(change: &Member) -> ListEdit {
        let named = change.value.get("$key").map(elements).unwrap_or_default();
        ListEdit {
            items: elements(change.value.get("$items").unwrap_or(&change.value)),
            identifying: named.iter().filter_map(Node::text).map(fold_key).collect(),
        }
    }

    pub fn is_keyed(&self) -> bool {
        !self.identifying.is_empty()
    }

    /// Whether an element of the list is the one that the edit means by `given`.
    pub fn matches(&self, item: &Node, given: &Node) -> bool {
        let agrees = |key: &Id| item.get(key).is_some_and(|value| same(value, given.get(key).unwrap_or(given)));
        if self.is_keyed() { self.identifying.iter().all(agrees) } else { has_all_of(item, given) }
    }
}

/// A value as the list that a list field would read it as.
pub(super) fn elements(node: &Node) -> Vec<Node> {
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
