//! Bounds the work that a small mod could multiply: suggestions and merges.

use rustc_hash::FxHashMap;

use crate::content::{Json, Kind, Node, Registry, unknown_item};
use crate::diagnostic::Diagnostics;
use crate::{Diagnostic, Id, Limits};

/// Each suggestion compares a name with all others, so a pass over the mods makes only so many.
#[derive(Default)]
pub(crate) struct Suggestions(usize);

impl Suggestions {
    const MOST: usize = 300;

    pub fn allow(&mut self) -> bool {
        self.0 += 1;
        self.0 <= Self::MOST
    }

    /// The names to suggest from, which are none once the ration is used up.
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
    /// Charges the mod that wrote `change` for merging it `times` times onto so many values. False past the limit.
    pub fn afford(
        &mut self,
        change: &Node,
        onto: usize,
        times: usize,
        limits: &Limits,
        diagnostics: &mut Diagnostics,
    ) -> bool {
        let (spent, limit) = (self.0.entry(change.span.file.mod_id.clone()).or_default(), limits.file_bytes / 4);
        if *spent > limit {
            return false;
        }
        // Each key or element of a change is looked for among its target's.
        let own = values_in(change);
        *spent = spent.saturating_add((onto + own).saturating_mul(1 + own / 256).saturating_mul(times));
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
