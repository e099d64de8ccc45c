//! The errors and warnings of a run, without its thousands of repeats.

use crate::Diagnostic;
use crate::event::{Event, Log};

/// A run lists no more errors than this, and as many warnings.
const MAX_PROBLEMS: usize = 100;

/// The problems of a run. A message may hold a number that differs in every battle, so each place is listed once.
#[derive(Default)]
pub(super) struct Problems(pub Vec<Diagnostic>);

impl Problems {
    pub fn add(&mut self, problem: Diagnostic) {
        let is_same = |known: &Diagnostic| match (known.span(), problem.span()) {
            (Some(a), Some(b)) if problem.is_error() && known.is_error() => {
                a.file.path == b.file.path && a.range() == b.range()
            }
            _ => known.message() == problem.message() && known.file() == problem.file(),
        };
        let alike = self.0.iter().filter(|known| known.is_error() == problem.is_error());
        if alike.count() < MAX_PROBLEMS && !self.0.iter().any(is_same) {
            self.0.push(problem);
        }
    }
}

impl Extend<Diagnostic> for Problems {
    fn extend<T: IntoIterator<Item = Diagnostic>>(&mut self, problems: T) {
        for problem in problems {
            self.add(problem);
        }
    }
}

/// Takes the diagnostics out of a log.
pub(super) fn take_problems(log: &mut Log) -> impl Iterator<Item = Diagnostic> + use<> {
    log.take_since(0).into_iter().filter_map(|event: Event| event.diagnostic().cloned())
}
