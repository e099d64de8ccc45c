//! Notes where two mods, neither of which knows of the other, change the same thing.

use std::fmt::Display;

use rustc_hash::{FxHashMap, FxHashSet};

use super::patch::{Assignment, Keys, ListEdit, Operation, apply_patch, elements, keys_within, same, split_operation};
use super::{Mod, Mods};
use crate::Diagnostic;
use crate::content::{Json, Member, Node, fold_key};
use crate::source::Span;

/// Says that the mods of two places both did `what`, unless the winner builds on the loser.
pub(crate) fn note_conflict(mods: &Mods, what: &str, winner: &Span, loser: &Span) -> Option<Diagnostic> {
    Some(conflict(mods.owner_of(winner)?, mods.owner_of(loser)?, what, loser)?.at(winner))
}

/// As [`note_conflict`], with no place yet. `overridden` is where the loser did it.
pub(super) fn conflict(won: &Mod, lost: &Mod, what: &str, overridden: &dyn Display) -> Option<Diagnostic> {
    (!won.builds_on(lost)).then(|| {
        Diagnostic::note(format!("`{}` and `{won}` both {what}; `{won}` wins", lost.id, won = won.id))
            .with_code("conflict")
            .with_note(format!("it overrides {overridden}"))
            .with_hint("to choose the winner, add the other mod to its `depends`")
            .grouped(format!("conflict of {} and {}", lost.id, won.id))
    })
}

/// One definition, and what patches made of it.
pub(super) struct Patched<'a> {
    pub base: &'a Node,
    pub patches: &'a [&'a Node],
    pub result: &'a Node,
    pub set: &'a [Assignment<'a>],
    pub keys: Keys<'a>,
}

/// One change that a patch makes, as the members that lead from the patch's top to it.
type Edit<'a> = Vec<&'a Member>;

impl<'a> Patched<'a> {
    /// A note for each value that two mods set differently, and for each other edit that a later mod undid.
    pub fn conflicts(&self, mods: &Mods, kind: &str, id: &str) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        if self.patches.iter().all(|patch| patch.span.file.mod_id == self.patches[0].span.file.mod_id) {
            return notes;
        }
        let winners: FxHashMap<&str, &Member> = self.set.iter().map(|set| (set.path.as_str(), set.member)).collect();
        let mut overwritten = FxHashSet::default();
        for Assignment { path, member: loser } in self.set {
            let winner = winners[path.as_str()];
            if !same(&winner.value, &loser.value) {
                overwritten.insert(std::ptr::from_ref(*loser));
                let what = format!("set `{path}` of the {kind} `{id}`");
                notes.extend(note_conflict(mods, &what, &winner.value.span, &loser.value.span));
            }
        }
        let is_noted = |edit: &Edit<'_>| overwritten.contains(&std::ptr::from_ref(edit[edit.len() - 1]));
        for (edit, undoer) in self.undone(|edit| !is_noted(edit)) {
            let path: Vec<&str> = edit.iter().map(|member| split_operation(&member.key).0).collect();
            let position = undoer.members().iter().position(|member| self.is_same_key(member, path[0]));
            let place = position.map_or(&undoer.span, |at| &undoer.members()[at].value.span);
            let what = format!("change `{}` of the {kind} `{id}`", path.join("."));
            notes.extend(note_conflict(mods, &what, place, &edit[edit.len() - 1].value.span));
        }
        notes
    }

    fn is_same_key(&self, change: &Member, key: &str) -> bool {
        let [mine, theirs] = [split_operation(&change.key).0, key].map(fold_key);
        mine == theirs || self.keys.field(&mine).is_some_and(|field| field.folded.contains(&theirs))
    }

    /// Each wanted edit that the result does not show, with the first patch after which it no longer held.
    fn undone(&self, wanted: impl Fn(&Edit<'a>) -> bool) -> Vec<(Edit<'a>, &'a Node)> {
        let mut undone = Vec::new();
        let mut doomed: Vec<Edit<'a>> = Vec::new();
        let mut draft = self.base.clone();
        for &patch in self.patches {
            // Each of these has been applied once already.
            _ = apply_patch(&mut draft, patch, self.keys, &mut Vec::new());
            undone.extend(doomed.extract_if(.., |edit| !holds(&draft, edit, self.keys)).map(|edit| (edit, patch)));
            let own = patch.members().iter().filter(|member| member.folded != "id" && member.folded != "$delete");
            let lost = own.flat_map(edits_of).filter(|edit| wanted(edit) && !holds(self.result, edit, self.keys));
            doomed.extend(lost.filter(|edit| holds(&draft, edit, self.keys)));
        }
        undone
    }
}

/// An object that is merged makes an edit for each of its keys.
fn edits_of(change: &Member) -> Vec<Edit<'_>> {
    if !change.value.is_object() || !matches!(Operation::of(change), Ok(Operation::Merge)) {
        return vec![vec![change]];
    }
    change.value.members().iter().flat_map(edits_of).map(|inner| [vec![change], inner].concat()).collect()
}

/// Whether `object` shows what an edit did. Others may have added to it since.
fn holds(object: &Node, edit: &[&Member], keys: Keys<'_>) -> bool {
    let Some((change, deeper)) = edit.split_first() else { return true };
    let members = object.members();
    let key = split_operation(&change.key).0;
    if let Some(stats) = keys.stats_holding(members, key) {
        return holds(&members[stats].value, edit, Keys(&[]));
    }
    let absent = Node { json: Json::Null, span: object.span.clone() };
    let value = keys.position(members, key).map_or(&absent, |at| &members[at].value);
    if !deeper.is_empty() {
        return holds(value, deeper, Keys(keys_within(keys.field(&fold_key(key))).as_slice()));
    }
    match Operation::of(change) {
        Ok(Operation::Add) => {
            let edit = ListEdit::of(change);
            let items = elements(value);
            let shows = |item: &Node, given: &Node| match edit.is_keyed() && given.is_object() {
                true => given.members().iter().flat_map(edits_of).all(|inner| holds(item, &inner, Keys(&[]))),
                false => contains(item, given),
            };
            edit.items.iter().all(|given| items.iter().any(|item| shows(item, given)))
        }
        Ok(Operation::Remove) => {
            let edit = ListEdit::of(change);
            elements(value).iter().all(|item| edit.items.iter().all(|given| !edit.matches(item, given)))
        }
        _ => contains(value, &change.value),
    }
}

/// Whether `whole` has all that `part` has.
fn contains(whole: &Node, part: &Node) -> bool {
    let has = |member: &Member| match whole.get(&member.folded) {
        Some(value) => contains(value, &member.value),
        None => matches!(member.value.json, Json::Null),
    };
    match (&whole.json, &part.json) {
        (Json::Object(_), Json::Object(members)) => members.iter().all(has),
        (Json::Array(items), Json::Array(_) | Json::Text(_)) => {
            elements(part).iter().all(|wanted| items.iter().any(|item| contains(item, wanted)))
        }
        _ => same(whole, part),
    }
}
