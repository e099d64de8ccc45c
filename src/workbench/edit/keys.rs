//! Changes the keys of a definition as little as possible, under whatever spellings its file uses.

use jsonc_parser::cst::{CstArray, CstNode, CstObject, CstObjectProp};
use serde_json::{Map, Value};

use super::document::{input, member, replace};
use crate::content::{Card, FieldInfo, Kind, Record, Shape, fold_key};

/// The keys that an object may have.
#[derive(Clone, Copy, Default)]
pub(super) struct Keys([&'static [FieldInfo]; 2]);

/// A key and its operation: `Abilities` and `add` of `Abilities$add`.
fn split(key: &str) -> (&str, &str) {
    key.rsplit_once('$').filter(|(key, _)| !key.is_empty()).unwrap_or((key, ""))
}

fn operation(member: &CstObjectProp) -> String {
    split(&member.decoded_name().unwrap_or_default()).1.to_lowercase()
}

impl Keys {
    pub fn of(kind: Kind) -> Keys {
        Keys([Card::fields(), kind.fields()])
    }

    fn field(self, key: &str) -> Option<&'static FieldInfo> {
        let folded = fold_key(split(key).0);
        self.0.into_iter().flatten().find(|field| field.folded.contains(&folded))
    }

    /// A key as the schema spells it.
    pub fn canonical(self, key: &str) -> &str {
        self.field(key).map_or(split(key).0, |field| field.keys[0])
    }

    pub fn same(self, a: &str, b: &str) -> bool {
        fold_key(self.canonical(a)) == fold_key(self.canonical(b))
    }

    /// The keys of the object under a key, or of the objects in the list there.
    pub fn under(self, key: &str) -> Keys {
        let shape = self.field(key).map(|field| if let Shape::List(item) = &field.shape { item } else { &field.shape });
        if let Some(Shape::Record(_, fields)) = shape { Keys([fields, &[]]) } else { Keys::default() }
    }

    /// A value as a person would write it, without the keys that only repeat their defaults.
    pub fn without_defaults(self, value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(|item| self.without_defaults(item)).collect(),
            Value::Object(map) => {
                let inherits = map.contains_key("Extends");
                let is_default = |key: &str, value: &Value| {
                    self.field(key).is_some_and(|field| !field.required && !inherits && field.default == *value)
                };
                let kept = map.iter().filter(|(key, value)| !is_default(key, value));
                kept.map(|(key, value)| (key.clone(), self.under(key).without_defaults(value))).collect()
            }
            _ => value.clone(),
        }
    }

    /// The members that set a key. Exact spelling goes first, as stat codes may differ by case alone.
    fn members(self, object: &CstObject, key: &str) -> Vec<CstObjectProp> {
        if let Some(exact) = object.get(key).filter(|_| self.field(key).is_none()) {
            return vec![exact];
        }
        let sets_it = |member: &CstObjectProp| member.decoded_name().is_some_and(|name| self.same(&name, key));
        object.properties().into_iter().filter(sets_it).collect()
    }

    /// Takes a key from its final value `old` to `new`. An object that is `merged` goes onto a parent or a target.
    pub fn set(self, object: &CstObject, key: &str, old: Option<&Value>, new: &Value, merged: bool) {
        let (members, inner) = (self.members(object, key), self.under(key));
        // Merging an object key by key could not take one of its keys away.
        let outright = if merged && new.is_object() { "set" } else { "" };
        let addition = old.and_then(Value::as_array).and_then(|old| new.as_array()?.strip_prefix(old.as_slice()));
        match (members.as_slice(), addition) {
            ([only], _) if operation(only) == outright && !new.is_null() => {
                only.value().inspect(|node| inner.update(node, old.unwrap_or(&Value::Null), new));
            }
            // Adding, where it can, leaves the list open to other mods.
            ([], Some(added)) if merged => {
                object.append(&format!("{key}$add"), input(&inner.without_defaults(&added.into())));
            }
            ([only], Some(added)) if operation(only) == "add" && only.array_value().is_some() => {
                let list = only.array_value_or_set();
                added.iter().for_each(|item| _ = list.append(input(&inner.without_defaults(item))));
            }
            _ => {
                members.into_iter().for_each(CstObjectProp::remove);
                let key = if outright.is_empty() { key.to_owned() } else { format!("{key}${outright}") };
                if merged || !new.is_null() {
                    object.append(&key, input(&inner.without_defaults(new)));
                }
            }
        }
    }

    /// Changes only what differs, so that the comments and spellings in the rest stay.
    fn update(self, node: &CstNode, old: &Value, new: &Value) {
        match (old, new, node.as_array(), node.as_object()) {
            _ if old == new => {}
            (Value::Array(old), Value::Array(new), Some(list), _) if list.elements().len() == old.len() => {
                self.update_list(&list, old, new);
            }
            (Value::Object(old), Value::Object(new), _, Some(object)) => self.update_object(&object, old, new),
            _ => replace(node, &self.without_defaults(new)),
        }
    }

    fn update_object(self, object: &CstObject, old: &Map<String, Value>, new: &Map<String, Value>) {
        // An affect may keep its settings one level down.
        let nested = member(object, "properties").filter(|_| !old.contains_key("properties"));
        let nested = nested.and_then(|nested| nested.object_value());
        for key in old.keys().filter(|key| !new.contains_key(*key)).chain(new.keys()) {
            let holder = nested.as_ref().filter(|_| self.members(object, key).is_empty()).unwrap_or(object);
            if old.get(key) != new.get(key) {
                self.set(holder, key, old.get(key), new.get(key).unwrap_or(&Value::Null), false);
            }
        }
    }

    fn update_list(self, list: &CstArray, mut old: &[Value], mut new: &[Value]) {
        let mut nodes = list.elements().into_iter();
        let mut position = 0;
        while !old.is_empty() || !new.is_empty() {
            let is_gone = old.len() > new.len() && old.first() != new.first();
            let is_fresh = new.len() > old.len() && new.first().is_some_and(|item| old.first() != Some(item));
            let stays_later = |item: Option<&Value>, rest: &[Value]| item.is_none_or(|item| rest.contains(item));
            if is_gone && stays_later(new.first(), old) {
                nodes.next().into_iter().for_each(CstNode::remove);
                old = &old[1..];
                continue;
            }
            if is_fresh && stays_later(old.first(), new) {
                list.insert(position, input(&self.without_defaults(&new[0])));
            } else {
                nodes.next().inspect(|node| self.update(node, &old[0], &new[0]));
                old = &old[1..];
            }
            (new, position) = (&new[1..], position + 1);
        }
    }
}
