//! Edits an object that is merged onto another: a patch, or a definition that `Extends` a parent.
//!
//! It says no more than how it differs from what is under it, so that later changes to that still show through.

use serde_json::{Map, Value};

use super::keys::{Keys, given, split_operation};
use super::list_edit::ListEdit;
use super::rewrite::{self, KeyChange, changes, members};
use super::syntax::{Item, Items, Node};

#[derive(Clone, Copy)]
pub(super) struct Overlay<'a> {
    pub keys: Keys<'a>,
    /// The values without it. If they are not known, whatever changes is written out in full.
    pub under: Option<&'a Map<String, Value>>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A key that is set back goes, or it would hide the mod's updates.
    Patch,
    /// A key that is set back stays if it has a comment.
    Child,
}

pub(super) fn operation(member: &Item) -> String {
    split_operation(member.name()).1.to_lowercase()
}

impl Overlay<'_> {
    pub fn set(self, object: &mut Items, change: KeyChange<'_>) {
        let under = self.under.and_then(|under| given(under, change.key).or(self.keys.default_of(change.key)));
        let written = members(self.keys, object, change);
        let is_commented = written.iter().any(|&index| !object.items[index].comments().is_empty());
        let is_set_back = self.under.is_some() && self.is_same(change.key, change.new, under);
        let replaces = |member: &Item| match operation(member).as_str() {
            "" => !matches!(member.node, Node::Object(_)) || change.old.is_some_and(Value::is_array),
            other => other == "set",
        };
        let replacing = match written[..] {
            [only] if replaces(&object.items[only]) => Some(only),
            _ => None,
        };
        match (change.new, replacing) {
            (None, _) if is_set_back && matches!(self.keys, Keys::Map(_)) => {
                for &index in written.iter().rev() {
                    object.remove(index);
                }
            }
            _ if is_set_back && (self.role == Role::Patch || !is_commented) => self.unset(object, change),
            (Some(Value::Object(new)), None) => self.merge_into(object, change, under, new),
            (Some(Value::Array(new)), None) => match ListEdit::of(self.keys.under(change.key), under, new) {
                Some(edit) if written.iter().all(|&index| ListEdit::can_go_in(&object.items[index])) => {
                    edit.write(self, object, change);
                    self.remove_empty(object, change);
                }
                _ => self.replace(object, change),
            },
            (Some(new), Some(only)) if !new.is_object() || operation(&object.items[only]) == "set" => {
                rewrite::update(self.keys.under(change.key), &mut object.items[only], change.old, new);
            }
            _ => self.replace(object, change),
        }
    }

    /// Lets the value under it show again.
    pub fn unset(self, object: &mut Items, change: KeyChange<'_>) {
        for index in members(self.keys, object, change).into_iter().rev() {
            object.remove_but_for_comments(index);
        }
    }

    fn is_same(self, key: &str, a: Option<&Value>, b: Option<&Value>) -> bool {
        let written = |value: &Value| self.keys.under(key).without_defaults(value);
        a.map(written) == b.map(written)
    }

    /// Gives the key its whole value, in one member.
    fn replace(self, object: &mut Items, change: KeyChange<'_>) {
        let value = change.new.map_or(Value::Null, |new| self.keys.under(change.key).shorthand(new));
        let named = |name: &str| if value.is_object() { format!("{name}$set") } else { name.to_owned() };
        let written = members(self.keys, object, change);
        let Some((&first, others)) = written.split_first() else {
            return object.items.push(Item::member(&named(change.key), &value));
        };
        for &index in others.iter().rev() {
            object.remove_but_for_comments(index);
        }
        let member = &mut object.items[first];
        let name = named(split_operation(member.name()).0);
        if name != member.name() {
            member.rename(&name);
        }
        member.replace(&value);
    }

    fn merge_into(self, object: &mut Items, change: KeyChange<'_>, under: Option<&Value>, new: &Map<String, Value>) {
        let nothing = Map::new();
        let old = change.old.and_then(Value::as_object).unwrap_or(&nothing);
        let under = self.under.map(|_| under.and_then(Value::as_object).unwrap_or(&nothing));
        let inner = Overlay { keys: self.keys.under(change.key), under, ..self };
        let holds_attributes = self.keys.is_of_a_character() && change.key == "Stats";
        for inner_change in changes(inner.keys, old, new) {
            // An attribute at the top level goes into the `Stats` under it.
            let is_at_top = holds_attributes
                && self.keys.field(inner_change.key).is_none()
                && !change.siblings.contains_key(inner_change.key)
                && !members(inner.keys, object, inner_change).is_empty();
            if is_at_top {
                inner.set(object, inner_change);
            } else if let Some(nested) = self.member_or_new(object, change).node.children_mut() {
                inner.set(nested, inner_change);
            }
        }
        let is_new_and_empty = new.is_empty() && change.old.is_none();
        if is_new_and_empty {
            self.member_or_new(object, change);
        } else {
            self.remove_empty(object, change);
        }
    }

    fn member_or_new<'o>(self, object: &'o mut Items, change: KeyChange<'_>) -> &'o mut Item {
        let index = members(self.keys, object, change).pop().unwrap_or_else(|| {
            object.items.push(Item::member(change.key, &Map::new().into()));
            object.items.len() - 1
        });
        &mut object.items[index]
    }

    /// Removes the members for a key that have been left with nothing to say.
    fn remove_empty(self, object: &mut Items, change: KeyChange<'_>) {
        for index in members(self.keys, object, change).into_iter().rev() {
            let member = &object.items[index];
            if member.node.children().is_some_and(|inner| inner.items.is_empty()) && member.comments().is_empty() {
                object.remove(index);
            }
        }
    }
}
