//! Bounds the work that a small mod could multiply: memory, suggestions and merges.

use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use crate::content::{Json, Kind, Node, Registry, unknown_item};
use crate::diagnostic::Diagnostics;
use crate::limits::size;
use crate::{Diagnostic, Id, Limits, Result};

/// About how many bytes of memory each thing that is read takes.
pub(crate) mod cost {
    /// A byte of a file is kept as it stands, and again in whatever is read from it.
    pub const TEXT_BYTE: usize = 2;
    pub const LINE: usize = 4;
    /// A key or a value.
    pub const JSON_PART: usize = 64;
    pub const DEFINITION: usize = 1024;
    /// An id that a definition names, or a byte of an expression.
    pub const TERM: usize = 64;
    pub const TRANSLATION: usize = 128;
    pub const SCENARIO_LINE: usize = 512;
    pub const SCENARIO_WORD: usize = 128;
}

/// What one mod's content takes in memory, by the estimates in [`cost`].
#[derive(Default)]
pub(crate) struct Memory(AtomicUsize);

impl Memory {
    /// Counts so many more bytes, unless they would pass the limit. The error has no place.
    pub fn charge(&self, bytes: usize, limits: &Limits) -> Result<()> {
        let used = self.0.load(Ordering::Relaxed).saturating_add(bytes);
        if used > limits.mod_bytes {
            let limit = size(limits.mod_bytes);
            let message = format!("this is left out, as its mod would take more than the limit of {limit} of memory");
            let hint = "split the mod; data for the host alone takes none if it is strict JSON with no `Kind` or `Id`";
            return Err(Diagnostic::error(message).with_hint(hint));
        }
        self.0.store(used, Ordering::Relaxed);
        Ok(())
    }
}

/// Each suggestion compares a name with all others, so a pass over the mods makes only so many.
#[derive(Default)]
pub(crate) struct Suggestions(usize);

impl Suggestions {
    const MOST: usize = 300;

    pub fn allow(&mut self) -> bool {
        self.0 += 1;
        self.0 <= Self::MOST
    }

    /// The names to suggest from, which are none once enough suggestions have been made.
    pub fn among<I: Iterator>(&mut self, names: I) -> std::iter::Take<I> {
        names.take(if self.allow() { usize::MAX } else { 0 })
    }

    pub fn unknown_item(&mut self, content: &Registry, kind: Kind, id: &str) -> Diagnostic {
        if self.allow() {
            return unknown_item(kind.name(), id, content.table(kind));
        }
        Diagnostic::unknown(kind.name(), id, []).with_hint("no loaded mod defines it")
    }
}

/// How many values each mod's patches and `Extends` have made the loader copy and compare.
#[derive(Default)]
pub(super) struct Merges(FxHashMap<Id, usize>);

impl Merges {
    /// The limit on a file's bytes allows a value to be copied for each so many.
    const BYTES_PER_VALUE: usize = 4;
    /// Looking past so many values costs as much as copying one.
    const LOOKS_PER_COPY: usize = 256;

    /// Charges the mod that wrote `change` for merging it `times` times onto so many values. False past the limit.
    pub fn afford(
        &mut self,
        change: &Node,
        onto: usize,
        times: usize,
        limits: &Limits,
        diagnostics: &mut Diagnostics,
    ) -> bool {
        let spent = self.0.entry(change.span.file.mod_id.clone()).or_default();
        let limit = limits.file_bytes / Self::BYTES_PER_VALUE;
        if *spent > limit {
            return false;
        }
        // Each key or element of a change is looked for among its target's.
        let own = values_in(change);
        *spent =
            spent.saturating_add((onto + own).saturating_mul(1 + own / Self::LOOKS_PER_COPY).saturating_mul(times));
        if *spent > limit {
            let error = Diagnostic::error(format!(
                "this mod's patches and `Extends` copy more than the limit of {limit} values; the rest are left out"
            ));
            diagnostics.push(error.with_hint("use fewer `*` patches, and extend smaller definitions").at(&change.span));
        }
        *spent <= limit
    }
}

pub(super) fn values_in(node: &Node) -> usize {
    1 + match &node.json {
        Json::Array(items) => items.iter().map(values_in).sum(),
        Json::Object(members) => members.iter().map(|member| values_in(&member.value)).sum(),
        _ => 0,
    }
}
