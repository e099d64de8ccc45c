//! Takes written JSON from one value to another with the least change, under whatever spellings it uses.
//!
//! `old` and `new` are values as the engine reads them, so they have every default and the schema's spellings.

use serde_json::{Map, Value};

use super::align::align;
use super::keys::{Keys, all_keys, given, split_operation};
use super::syntax::{Item, Items, Node};
use crate::content::fold_key;

/// One key of an object, as it reads before and after an edit.
#[derive(Clone, Copy)]
pub(super) struct KeyChange<'a> {
    pub key: &'a str,
    pub old: Option<&'a Value>,
    pub new: Option<&'a Value>,
    /// The whole object as it reads before.
    pub siblings: &'a Map<String, Value>,
}

/// The keys that differ between two objects.
pub(super) fn changes<'a>(
    keys: Keys<'a>,
    old: &'a Map<String, Value>,
    new: &'a Map<String, Value>,
) -> impl Iterator<Item = KeyChange<'a>> {
    let all = all_keys(old, new).map(move |key| KeyChange {
        key,
        old: given(old, key).or(keys.default_of(key)),
        new: given(new, key).or(keys.default_of(key)),
        siblings: old,
    });
    all.filter(|change| change.old != change.new)
}

/// The positions of the members that set a key.
pub(super) fn members(keys: Keys, object: &Items, change: KeyChange<'_>) -> Vec<usize> {
    let sets_it = |member: &Item| {
        let name = split_operation(member.name()).0;
        // Names that a mod chooses may differ by case alone.
        let is_another = keys.field(name).is_none() && change.siblings.contains_key(name);
        name == change.key || !is_another && keys.same(name, change.key)
    };
    (0..object.items.len()).filter(|&index| sets_it(&object.items[index])).collect()
}

/// The member with this key, which is given folded.
pub(super) fn position(object: &Items, folded: &str) -> Option<usize> {
    object.items.iter().position(|member| fold_key(member.name()) == folded)
}

/// Changes one key of an object that stands by itself.
pub(super) fn set(keys: Keys, object: &mut Items, change: KeyChange<'_>) {
    let KeyChange { key, old, new, .. } = change;
    let inner = keys.under(key);
    let is_needless = new.is_none() || new == keys.default_of(key);
    let Some(&index) = members(keys, object, change).first() else {
        if let Some(new) = new {
            let missing = only_changed(old, new);
            object.items.push(Item::member(key, &inner.without_defaults(&missing)));
        }
        return;
    };
    let member = &mut object.items[index];
    match new {
        Some(new) => update(inner, member, old, new),
        None if matches!(keys, Keys::Map(_)) => return object.remove(index),
        None if keys.field(key).is_some() => member.replace(&Value::Null),
        None => return object.remove_but_for_comments(index),
    }
    if is_needless && member.comments().is_empty() {
        object.remove(index);
    }
}

/// A table that the engine fills in is written only as far as it differs.
fn only_changed(old: Option<&Value>, new: &Value) -> Value {
    match (old, new) {
        (Some(Value::Object(old)), Value::Object(new)) => new
            .iter()
            .filter(|(key, value)| old.get(*key) != Some(value))
            .map(|(key, value)| (key, value.clone()))
            .collect(),
        _ => new.clone(),
    }
}

/// Changes only what differs, so that the comments and spellings in the rest stay.
pub(super) fn update(keys: Keys, item: &mut Item, old: Option<&Value>, new: &Value) {
    if old == Some(new) {
        return;
    }
    // One record may stand for a list of one.
    if new.is_array() && old.is_some_and(Value::is_array) && matches!(item.node, Node::Object(_)) {
        let only = Item::holding(item.node.clone());
        item.node = Node::List(Items { items: vec![only], ..Items::default() });
    }
    match (&mut item.node, old, new) {
        (Node::List(list), Some(Value::Array(old)), Value::Array(new)) if list.items.len() == old.len() => {
            update_list(keys, list, old, new);
        }
        (Node::Object(object), Some(Value::Object(old)), Value::Object(new)) => update_object(keys, object, old, new),
        _ => item.replace(&keys.shorthand(new)),
    }
}

fn update_object(keys: Keys, object: &mut Items, old: &Map<String, Value>, new: &Map<String, Value>) {
    if let Some((from, to)) = renamed_key(old, new).filter(|_| matches!(keys, Keys::Map(_)))
        && let Some(member) = object.items.iter_mut().find(|member| member.name() == from)
    {
        member.rename(to);
        let renamed = old.iter().map(|(key, value)| (if key == from { to } else { key }.to_owned(), value.clone()));
        return update_object(keys, object, &renamed.collect(), new);
    }
    for change in changes(keys, old, new) {
        // An affect may keep its settings one level down.
        let is_nested = !old.contains_key("properties") && members(keys, object, change).is_empty();
        let nested = position(object, "properties").filter(|_| is_nested && keys.is_record());
        match nested.map(|index| &mut object.items[index].node) {
            Some(Node::Object(settings)) => set(keys, settings, change),
            _ => set(keys, object, change),
        }
    }
}

/// A key that is gone, and the new key that stands in its place with its value.
fn renamed_key<'a>(old: &'a Map<String, Value>, new: &'a Map<String, Value>) -> Option<(&'a str, &'a str)> {
    let mut pairs = old.iter().zip(new).filter(|((_, before), (_, after))| before == after);
    let ((from, _), (to, _)) = pairs.find(|((from, _), (to, _))| !new.contains_key(*from) && !old.contains_key(*to))?;
    Some((from, to))
}

pub(super) fn update_list(keys: Keys, list: &mut Items, old: &[Value], new: &[Value]) {
    let origins = align(keys, old, new);
    let mut kept: Vec<usize> = origins.iter().flatten().copied().collect();
    let is_reordered = !kept.is_sorted();
    kept.sort_unstable();
    for gone in (0..old.len()).rev().filter(|index| kept.binary_search(index).is_err()) {
        list.remove(gone);
    }
    let mut written: Vec<Option<Item>> = list.items.drain(..).map(Some).collect();
    for (value, origin) in new.iter().zip(origins) {
        let existing = origin.and_then(|origin| written[kept.binary_search(&origin).ok()?].take());
        let Some(mut item) = existing else {
            list.items.push(Item::element(&keys.shorthand(value)));
            continue;
        };
        if is_reordered {
            item.before.take_if(|before| before.trim().is_empty() && !before.contains('\n'));
        }
        update(keys, &mut item, origin.map(|origin| &old[origin]), value);
        list.items.push(item);
    }
}
