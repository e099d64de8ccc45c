//! Texts on their way into and out of Lua. Hooks meet the same few ids again and again, so a state remembers them.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::memo::Memo;
use super::raw::{Kept, Slot};
use super::runtime::Stack;
use crate::Id;

const MOST_KEPT: usize = 512;
const LONGEST_KEPT: usize = 64;

pub(super) struct Texts {
    /// By atom.
    read: Memo<Id>,
    /// By hash. The first to come to a place keeps it.
    pushed: Box<[OnceCell<(Id, Kept)>; MOST_KEPT]>,
}

impl Default for Texts {
    fn default() -> Texts {
        Texts { read: Memo::default(), pushed: Box::new(std::array::from_fn(|_| OnceCell::new())) }
    }
}

impl Stack<'_> {
    #[inline]
    pub(super) fn push_id(self, id: &Id) {
        let place = &self.host().texts.pushed[FxBuildHasher.hash_one(id.as_bytes()) as usize % MOST_KEPT];
        match place.get() {
            Some((known, string)) if known == id => self.push_kept(string),
            _ => self.push_new_id(id, place),
        }
    }

    #[cold]
    fn push_new_id(self, id: &Id, place: &OnceCell<(Id, Kept)>) {
        self.push_text(id);
        if place.get().is_none() && id.len() <= LONGEST_KEPT {
            self.push_copy(-1);
            _ = place.set((id.clone(), self.keep()));
        }
    }

    /// A string that is UTF-8 and has at most so many bytes.
    #[inline]
    pub(super) fn id(self, index: i32, longest: usize) -> Option<Id> {
        let atom = self.atom(index);
        match self.host().texts.read.get(atom) {
            Some(known) => (known.len() <= longest).then_some(known),
            None => self.new_id(index, longest, atom),
        }
    }

    #[inline(never)]
    fn new_id(self, index: i32, longest: usize, atom: i32) -> Option<Id> {
        let id = self.with_text(index, |text| (text.len() <= longest).then(|| Id::from(text)))??;
        self.host().texts.read.keep(atom, id.clone());
        Some(id)
    }

    /// The start of a string, for a message.
    pub(super) fn excerpt(self, index: i32, longest: usize) -> Option<String> {
        self.with_bytes(index, |bytes| String::from_utf8_lossy(&bytes[..bytes.len().min(longest)]).into_owned())
    }

    pub(super) fn is_text(self, index: i32, text: &str) -> bool {
        self.with_bytes(index, |bytes| bytes == text.as_bytes()) == Some(true)
    }

    /// A key as a message names it.
    pub(super) fn key_name(self, index: i32) -> String {
        match self.slot(index) {
            Slot::Number(number) => format!("[{number}]"),
            _ => self.excerpt(index, 100).unwrap_or_else(|| format!("[a {}]", self.type_name(index))),
        }
    }

    /// Pops a value into a field of the table below it.
    pub(super) fn set_field(self, key: &str) {
        self.push_text(key);
        self.push_copy(-2);
        self.set_pair(-4);
        self.pop();
    }
}
