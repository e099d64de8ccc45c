//! Where events gather until the host takes them.

use super::Event;
use crate::Diagnostic;
use crate::diagnostic::Diagnostics;

pub(crate) struct Log {
    events: Vec<Event>,
    /// When nobody will read events they are not even built. Diagnostics are always kept.
    pub recording: bool,
    limit: usize,
    reported: Diagnostics,
}

impl Log {
    pub fn new(recording: bool, limit: usize) -> Log {
        Log { events: Vec::new(), recording, limit, reported: Diagnostics::default() }
    }

    #[inline]
    pub fn push(&mut self, event: impl FnOnce() -> Event) {
        if self.recording {
            self.build_and_keep(event);
        }
    }

    /// Out of line, so that the rules stay compact for a simulation, which builds no events.
    #[cold]
    #[inline(never)]
    fn build_and_keep(&mut self, event: impl FnOnce() -> Event) {
        self.keep(event());
    }

    fn keep(&mut self, event: Event) {
        let matters = matches!(event, Event::Choice { .. } | Event::BattleEnded { .. } | Event::RunEnded {});
        if self.events.len() < self.limit || matters {
            self.events.push(event);
        } else if self.events.len() == self.limit {
            let warning = Diagnostic::warning(format!("events past the limit of {} are left out", self.limit));
            self.report(warning.with_hint("the results are unaffected; a script may be logging in a loop"));
        }
    }

    /// Adds a diagnostic, unless the same one has come up before.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if self.reported.admit(&diagnostic) {
            tracing::debug!(%diagnostic, "reported");
            self.events.push(Event::Diagnostic { diagnostic });
        }
    }

    #[inline]
    pub fn mark(&self) -> usize {
        self.events.len()
    }

    /// Takes back what was logged after `mark`. A problem among it can then be reported again.
    pub fn rewind(&mut self, mark: usize) -> Vec<Event> {
        let dropped = self.events.split_off(mark.min(self.events.len()));
        for diagnostic in dropped.iter().filter_map(Event::diagnostic) {
            self.reported.forget(diagnostic);
        }
        dropped
    }

    /// A log that nobody reads, for work whose events are not news.
    pub fn unread() -> Log {
        Log::new(false, 0)
    }

    pub fn take_since(&mut self, mark: usize) -> Vec<Event> {
        if mark == 0 { std::mem::take(&mut self.events) } else { self.events.split_off(mark.min(self.events.len())) }
    }
}
