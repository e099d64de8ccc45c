//! Gathers diagnostics: each once, with warnings of one sort folded together.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Diagnostic, Severity};
use crate::Id;

/// Past this many from one mod, nobody reads on, and a hostile mod would only be filling memory.
const MOST_FROM_A_MOD: usize = 2_000;

#[derive(Clone, Default)]
pub(crate) struct Diagnostics {
    list: Vec<Diagnostic>,
    seen: FxHashSet<(String, String, usize)>,
    by_mod: FxHashMap<Id, Counts>,
}

/// Errors are counted apart, so that a flood of warnings hides none.
#[derive(Clone, Default)]
struct Counts {
    errors: usize,
    others: usize,
}

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if self.admit(&diagnostic) {
            self.list.push(diagnostic);
        }
    }

    /// Takes over what was found in one mod's files, in its order.
    pub fn append(&mut self, other: Diagnostics) {
        // The note that a mod has too many has no place, and is made again here.
        self.extend(other.list.into_iter().filter(|diagnostic| diagnostic.file().is_some()));
    }

    /// Whether this is the first time that the diagnostic comes up.
    pub fn admit(&mut self, diagnostic: &Diagnostic) -> bool {
        let mod_id = diagnostic.mod_id().unwrap_or_default();
        let counts = self.by_mod.entry(mod_id.into()).or_default();
        let count = if diagnostic.is_error() { &mut counts.errors } else { &mut counts.others };
        if *count >= MOST_FROM_A_MOD || !self.seen.insert(identity(diagnostic)) {
            return false;
        }
        *count += 1;
        if *count == MOST_FROM_A_MOD {
            let message = format!("`{mod_id}` has over {MOST_FROM_A_MOD} problems; the rest are not listed");
            self.list.push(Diagnostic::note(message));
        }
        true
    }

    /// Lets one that was admitted come up for the first time again.
    pub fn forget(&mut self, diagnostic: &Diagnostic) {
        self.seen.remove(&identity(diagnostic));
    }

    /// Errors first, each severity in the order found.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.list.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity()));
        let mut grouped: Vec<Diagnostic> = Vec::new();
        let mut firsts = FxHashMap::default();
        for diagnostic in self.list {
            let group = diagnostic.0.group.clone().unwrap_or_else(|| diagnostic.message().to_owned());
            let first = *firsts.entry(group).or_insert(grouped.len());
            match grouped.get_mut(first) {
                Some(first) if first.severity() != Severity::Error => first.0.repeats.push(diagnostic),
                _ => grouped.push(diagnostic),
            }
        }
        grouped
    }
}

fn identity(diagnostic: &Diagnostic) -> (String, String, usize) {
    let offset = diagnostic.span().map_or(0, |span| span.range().start);
    (diagnostic.message().to_owned(), diagnostic.file().unwrap_or_default().to_owned(), offset)
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<T: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: T) {
        for diagnostic in diagnostics {
            self.push(diagnostic);
        }
    }
}
