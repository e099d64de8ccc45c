//! Counts a state's steps and allocations. It runs inside Luau's allocator, where no code of the host's may.

use std::cell::Cell;

/// Whether a string this short is new depends on what ran before, so only longer ones count as steps.
const SHORTEST_CHARGED: usize = 1024;

#[derive(Default)]
pub(in crate::script) struct Meter {
    /// One less at every call, return and turn of a loop.
    pub steps_left: Cell<i64>,
    /// The host hears of each step that leaves fewer than this.
    pub alarm: Cell<i64>,
    /// Bytes, freed or not.
    pub allocated: Cell<usize>,
    /// Bytes of a new string that count as one step.
    pub bytes_per_step: usize,
    /// A longer string sets `made_long_string`, and takes all the steps that are left.
    pub longest_string: usize,
    pub made_long_string: Cell<bool>,
}

impl Meter {
    /// True if the alarm is reached.
    #[inline]
    pub(super) fn step(&self) -> bool {
        let left = self.steps_left.get().wrapping_sub(1);
        self.steps_left.set(left);
        left < self.alarm.get()
    }

    #[inline]
    pub(super) fn allocate(&self, bytes: usize, is_string: bool) {
        self.allocated.set(self.allocated.get().wrapping_add(bytes));
        if bytes < SHORTEST_CHARGED || !is_string {
            return;
        }
        if bytes > self.longest_string {
            self.made_long_string.set(true);
        }
        let steps = bytes.checked_div(self.bytes_per_step).unwrap_or(0) as i64;
        self.steps_left.update(|left| if self.made_long_string.get() { -1 } else { left.saturating_sub(steps) });
    }
}
