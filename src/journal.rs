//! Old values, kept so that changes can be taken back.
//!
//! Savepoints nest. A value is recorded when it is first written after the innermost one, and never while none is open.

/// Numbers the savepoints of one journal, from 1.
type Epoch = u64;

/// The savepoint under which a value was last recorded. It lives beside that value.
#[derive(Debug, Default)]
pub(crate) struct Stamp(Epoch);

/// A copy has never been recorded, as it may go to another journal.
impl Clone for Stamp {
    #[inline]
    fn clone(&self) -> Stamp {
        Stamp(0)
    }
}

/// `Undo` says how to take back one change.
pub(crate) struct Journal<Undo> {
    entries: Vec<(Stamp, Undo)>,
    /// 0 while no savepoint is open.
    innermost: Epoch,
    latest: Epoch,
}

/// An open savepoint. It must be committed or rolled back, the innermost first.
#[must_use]
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    length: usize,
    outer: Epoch,
}

impl<Undo> Default for Journal<Undo> {
    fn default() -> Self {
        Journal { entries: Vec::new(), innermost: 0, latest: 0 }
    }
}

/// A copy of some state has no savepoints.
impl<Undo> Clone for Journal<Undo> {
    fn clone(&self) -> Self {
        Journal::default()
    }
}

impl<Undo> Journal<Undo> {
    #[inline]
    pub fn open(&mut self) -> Mark {
        self.latest += 1;
        Mark { length: self.entries.len(), outer: std::mem::replace(&mut self.innermost, self.latest) }
    }

    /// Records how to take back a small change.
    #[inline]
    pub fn record(&mut self, undo: impl FnOnce() -> Undo) {
        if self.innermost > 0 {
            self.entries.push((Stamp(0), undo()));
        }
    }

    /// Whether anything has been written since a savepoint that is still open.
    #[inline]
    pub fn has_grown(&self, mark: Mark) -> bool {
        self.entries.len() > mark.length
    }

    /// Whether a value with this stamp must be recorded before it is written.
    #[inline]
    pub fn lacks(&self, stamp: &Stamp) -> bool {
        stamp.0 < self.innermost
    }

    /// Records a whole value that the journal [`lacks`](Journal::lacks).
    pub fn record_whole(&mut self, stamp: &mut Stamp, undo: Undo) {
        self.entries.push((std::mem::replace(stamp, Stamp(self.innermost)), undo));
    }

    /// Keeps the changes since a savepoint. Those around it can still take them back.
    #[inline]
    pub fn commit(&mut self, mark: Mark) {
        self.innermost = mark.outer;
        if self.entries.len() > mark.length {
            self.drop_needless(mark);
        }
    }

    fn drop_needless(&mut self, mark: Mark) {
        if mark.outer == 0 {
            self.entries.clear();
        } else {
            // The savepoint around this one has an older record of these values already.
            for needless in self.entries.extract_if(mark.length.., |(stamp, _)| stamp.0 >= mark.outer) {
                drop(needless);
            }
        }
    }

    /// Closes a savepoint, and gives what to undo, latest first. A whole value comes with the stamp to give it back.
    pub fn roll_back(&mut self, mark: Mark) -> impl Iterator<Item = (Stamp, Undo)> + use<Undo> {
        self.innermost = mark.outer;
        self.entries.split_off(mark.length).into_iter().rev()
    }
}
