//! Says how a list differs from the one under it, with `$at`, `$remove` and `$add`.

use serde_json::{Map, Value};

use super::align::align;
use super::keys::Keys;
use super::overlay::{Overlay, operation};
use super::rewrite::{self, KeyChange, changes, members};
use super::syntax::{Item, Items, Node};

pub(super) struct ListEdit<'a> {
    /// Of an element.
    keys: Keys<'a>,
    under: &'a [Value],
    /// Each element that is edited in place, after its index in `under`.
    changed: Vec<(usize, &'a Value)>,
    removed: Vec<Value>,
    added: &'a [Value],
}

impl<'a> ListEdit<'a> {
    /// `None` if the operations cannot say it: an element was moved, or put before another.
    pub fn of(keys: Keys<'a>, under: Option<&'a Value>, new: &'a [Value]) -> Option<ListEdit<'a>> {
        let under = under?.as_array()?;
        // Numbers are told apart by position alone.
        if under.iter().any(Value::is_number) && under.len() != new.len() {
            return None;
        }
        let origins = align(keys, under, new);
        let mut kept: Vec<(usize, &Value)> =
            origins.iter().zip(new).map_while(|(at, item)| Some(((*at)?, item))).collect();
        let is_changed = |(origin, item): &(usize, &Value)| keys.shorthand(&under[*origin]) != keys.shorthand(item);
        // A name that is typed over the last is better said without a position, which an update could shift.
        while kept.last().is_some_and(|last| is_changed(last) && keys.shorthand(last.1).is_string()) {
            kept.pop();
        }
        let added = &new[kept.len()..];
        let is_removed = |index: &usize| kept.binary_search_by_key(index, |(origin, _)| *origin).is_err();
        let removed: Vec<Value> = (0..under.len()).filter(is_removed).map(|at| keys.shorthand(&under[at])).collect();
        let adds_a_changed_record = added.iter().zip(&origins[kept.len()..]).any(|(item, origin)| {
            origin.is_some_and(|origin| keys.shorthand(&under[origin]).is_object() && keys.shorthand(item).is_object())
        });
        let keeps_a_removed = new.iter().any(|item| removed.contains(&keys.shorthand(item)));
        if !kept.is_sorted_by_key(|(origin, _)| *origin) || adds_a_changed_record || keeps_a_removed {
            return None;
        }
        kept.retain(is_changed);
        Some(ListEdit { keys, under, changed: kept, removed, added })
    }

    /// Whether a member is an operation as this writes it.
    pub fn can_go_in(member: &Item) -> bool {
        match member.node {
            Node::Object(_) => operation(member) == "at",
            Node::List(_) => true,
            _ => false,
        }
    }

    /// It may leave operations that are empty.
    pub fn write(&self, overlay: Overlay<'_>, object: &mut Items, change: KeyChange<'_>) {
        let old = change.old.and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let find = |object: &Items, wanted: &str| {
            members(overlay.keys, object, change).into_iter().rfind(|&at| operation(&object.items[at]) == wanted)
        };
        let new_member = |name: &str, empty: Value| Item::member(&format!("{}${name}", change.key), &empty);
        if find(object, "at").is_none() && !self.changed.is_empty() {
            // Its positions are those of the list under it, so it goes before the other operations.
            let first = members(overlay.keys, object, change).first().copied().unwrap_or(object.items.len());
            object.items.insert(first, new_member("at", Map::new().into()));
        }
        for name in ["remove", "add"] {
            if find(object, name).is_none() {
                object.items.push(new_member(name, Value::Array(Vec::new())));
            }
        }
        if let Some(positions) = find(object, "at").and_then(|at| object.items[at].node.children_mut()) {
            self.write_changed(overlay, positions, old);
        }
        if let Some(removing) = find(object, "remove").and_then(|at| object.items[at].node.children_mut()) {
            self.write_removed(removing, old, change);
        }
        if let Some(adding) = find(object, "add").and_then(|at| object.items[at].node.children_mut()) {
            self.write_added(adding, old);
        }
    }

    fn write_changed(&self, overlay: Overlay<'_>, positions: &mut Items, old: &[Value]) {
        let name_of = |index: usize| (index + 1).to_string();
        for at in (0..positions.items.len()).rev() {
            if self.changed.iter().all(|(index, _)| name_of(*index) != positions.items[at].name()) {
                positions.remove_but_for_comments(at);
            }
        }
        let old_origins = align(self.keys, self.under, old);
        for &(index, new) in &self.changed {
            let under = &self.under[index];
            let written = positions.items.iter().position(|member| member.name() == name_of(index));
            let as_patched = old_origins.iter().position(|origin| *origin == Some(index)).map(|at| &old[at]);
            let before = as_patched.filter(|_| written.is_some()).unwrap_or(under);
            let at = written.unwrap_or_else(|| {
                positions.items.push(Item::member(&name_of(index), &Map::new().into()));
                positions.items.len() - 1
            });
            let member = &mut positions.items[at];
            match (&mut member.node, under, before, new) {
                (Node::Object(record), Value::Object(under), Value::Object(before), Value::Object(new)) => {
                    let inner = Overlay { keys: self.keys, under: Some(under), role: overlay.role };
                    for change in changes(self.keys, before, new) {
                        inner.set(record, change);
                    }
                }
                _ => member.replace(&self.keys.shorthand(new)),
            }
        }
    }

    fn write_removed(&self, removing: &mut Items, old: &[Value], change: KeyChange<'_>) {
        let new = change.new.and_then(Value::as_array).into_iter().flatten();
        let after: Vec<Value> = new.map(|item| self.keys.shorthand(item)).collect();
        let is_edited =
            |item: &Value| self.changed.iter().any(|(at, _)| self.keys.shorthand(&self.under[*at]) == *item);
        for index in (0..removing.items.len()).rev() {
            let item = removing.items[index].node.value();
            if after.contains(&item) || is_edited(&item) {
                removing.remove(index);
            }
        }
        let written: Vec<Value> = removing.items.iter().map(|item| item.node.value()).collect();
        // A removal that is written already may be spelt in any way, so only those of elements that were there are new.
        let origins = align(self.keys, self.under, old).into_iter().flatten();
        let before: Vec<Value> = origins.map(|origin| self.keys.shorthand(&self.under[origin])).collect();
        let is_new = |item: &&Value| before.contains(item) && !written.contains(item);
        removing.items.extend(self.removed.iter().filter(is_new).map(Item::element));
    }

    fn write_added(&self, adding: &mut Items, old: &[Value]) {
        // An addition that a later `$remove` undoes is not among the old elements.
        let added_before = old.len().checked_sub(adding.items.len()).map(|start| old[start..].to_vec());
        let added_before = added_before.unwrap_or_else(|| adding.items.iter().map(|item| item.node.value()).collect());
        rewrite::update_list(self.keys, adding, &added_before, self.added);
    }
}
