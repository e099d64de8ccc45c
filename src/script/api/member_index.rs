//! Finds a member by its class and its name.

use std::sync::LazyLock;

use super::{Class, Member, Run};
use crate::script::raw::Atoms;

/// By atom, and then by class. Every use of the API reads one row, which is one line of the processor's cache.
pub(in crate::script) type MemberTable = [Row];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(in crate::script) struct Row([Option<Entry>; Class::ALL.len()]);

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub member: &'static Member,
    /// The member's own, so that the call need not wait for that to be fetched.
    pub run: Run,
}

struct Index {
    atoms: Atoms,
    rows: Box<MemberTable>,
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut atoms = Atoms::default();
    let mut rows = Vec::new();
    for class in Class::ALL {
        for member in class.members() {
            let atom = *atoms.entry(member.name.as_bytes()).or_insert(rows.len() as i16) as usize;
            rows.resize(rows.len().max(atom + 1), Row::default());
            rows[atom].0[class as usize - 1] = Some(Entry { member, run: member.run });
        }
    }
    Index { atoms, rows: rows.into() }
});

pub(in crate::script) fn member_table() -> &'static MemberTable {
    &INDEX.rows
}

pub(in crate::script) fn atoms() -> &'static Atoms {
    &INDEX.atoms
}

/// `None` also for a name that has no atom: one such as "type", which the state had before it was told of them.
#[inline]
pub(super) fn by_atom(table: &MemberTable, class: Class, atom: i32) -> Option<Entry> {
    table.get(atom as usize)?.0[class as usize - 1]
}

pub(super) fn by_name(class: Class, name: &str) -> Option<Entry> {
    by_atom(&INDEX.rows, class, (*INDEX.atoms.get(name.as_bytes())?).into())
}
