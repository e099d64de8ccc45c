//! The work and memory that one hook may use.
//!
//! Work is counted in steps, so that a script is stopped at the same place in every run. The clock is only a
//! backstop, for work that steps do not see. A breach sticks until the hook ends, so `pcall` cannot swallow it.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use super::raw::Stack;
use crate::limits::size;
use crate::{Diagnostic, Limits, Result};

/// Steps between looks at the clock. Most hooks end before the first.
const CLOCK_INTERVAL: u32 = 128;
/// Bytes of a new string that count as one step.
pub(super) const BYTES_PER_STEP: usize = 64;

#[derive(Default)]
pub(super) struct Budget {
    steps_left: Cell<i64>,
    ticks: Cell<u32>,
    started: Cell<Option<Instant>>,
    breach: RefCell<Option<Diagnostic>>,
    string_too_long: Cell<bool>,
    /// Bytes allocated since the outermost hook began, freed or not.
    pub allocated: Cell<usize>,
    /// The steps of all the hooks that have ended.
    pub taken: Cell<u64>,
    longest_string: usize,
}

/// The budget of the hook around a nested one.
pub(super) struct Outer {
    steps_left: i64,
    started: Option<Instant>,
}

impl Budget {
    pub fn new(limits: &Limits) -> Budget {
        // A string under construction takes up to twice its final size.
        Budget {
            longest_string: limits.lua_string_bytes.saturating_mul(2),
            steps_left: Cell::new(i64::MAX),
            ..Budget::default()
        }
    }

    /// Gives a hook a full budget of its own, so that it is never blamed for what its caller spent.
    #[inline]
    pub fn open(&self, limits: &Limits) -> Outer {
        self.string_too_long.set(false);
        Outer { steps_left: self.steps_left.replace(full(limits)), started: self.started.take() }
    }

    /// Ends a hook, and gives its breach if it had one. What it spent within bounds is charged to its caller.
    #[inline]
    pub fn close(&self, outer: Outer, limits: &Limits) -> Option<Diagnostic> {
        let breach = self.breach.take();
        let used = full(limits) - self.steps_left.get().max(0);
        self.taken.set(self.taken.get().saturating_add_signed(used));
        let spent = if breach.is_some() { 0 } else { used };
        self.steps_left.set(outer.steps_left - spent);
        self.started.set(outer.started.filter(|_| breach.is_none()));
        breach
    }

    #[inline]
    pub fn count_bytes(&self, bytes: usize, is_string: bool) {
        self.allocated.set(self.allocated.get().wrapping_add(bytes));
        // Whether a short string is new depends on what ran before, so only long ones are charged.
        if is_string && bytes >= 1024 {
            self.string_too_long.set(self.string_too_long.get() || bytes > self.longest_string);
            let left = self.steps_left.get() - (bytes / BYTES_PER_STEP) as i64;
            self.steps_left.set(if self.string_too_long.get() { -1 } else { left });
        }
    }

    pub fn is_breached(&self) -> bool {
        self.breach.borrow().is_some()
    }
}

fn full(limits: &Limits) -> i64 {
    limits.hook_steps.min(1 << 60) as i64
}

/// Called by Luau at every call, return and turn of a loop.
#[inline]
pub(super) fn step(stack: Stack<'_>) -> Result<()> {
    let budget = &stack.runtime().budget;
    let (left, ticks) = (budget.steps_left.get() - 1, budget.ticks.get().wrapping_add(1));
    budget.steps_left.set(left);
    budget.ticks.set(ticks);
    if left < 0 || ticks.is_multiple_of(CLOCK_INTERVAL) { check(stack) } else { Ok(()) }
}

/// Charges for work that Rust or a library function is about to do.
#[inline]
pub(super) fn charge(stack: Stack<'_>, steps: usize) -> Result<()> {
    let budget = &stack.runtime().budget;
    budget.steps_left.set(budget.steps_left.get() - steps.min(1 << 61) as i64);
    if budget.steps_left.get() < 0 { check(stack) } else { Ok(()) }
}

/// Gives back some of the last charge, for work that was not needed.
pub(super) fn refund(stack: Stack<'_>, steps: usize) {
    let budget = &stack.runtime().budget;
    budget.steps_left.update(|left| if left < 0 { left } else { left + steps as i64 });
}

#[cold]
fn check(stack: Stack<'_>) -> Result<()> {
    let (budget, limits) = (&stack.runtime().budget, &stack.runtime().program.limits);
    if budget.string_too_long.get() {
        return Err(breach(stack, string_too_long(limits)));
    }
    if budget.steps_left.get() < 0 {
        let error = Diagnostic::error(format!("the script ran past its budget of {} steps", limits.hook_steps));
        return Err(breach(stack, error.with_hint("look for a loop that never ends, or do less in one hook")));
    }
    let started = budget.started.get().unwrap_or_else(Instant::now);
    budget.started.set(Some(started));
    if started.elapsed() > limits.hook_time {
        let error = Diagnostic::error(format!("the script ran past its budget of {} ms", limits.hook_time.as_millis()));
        return Err(breach(stack, error.with_hint("work on shorter strings and smaller tables")));
    }
    Ok(())
}

/// Records the first breach with its place, and makes every further step fail.
pub(super) fn breach(stack: Stack<'_>, error: Diagnostic) -> Diagnostic {
    let budget = &stack.runtime().budget;
    budget.steps_left.set(-1);
    let first = budget.breach.take().unwrap_or_else(|| super::fault::locate(stack, error.with_code("budget")));
    budget.breach.replace(Some(first.clone()));
    first
}

pub(super) fn string_too_long(limits: &Limits) -> Diagnostic {
    Diagnostic::error(format!("the script made a string past the limit of {}", size(limits.lua_string_bytes)))
        .with_hint("build shorter strings")
}

pub(super) fn out_of_memory(limits: &Limits) -> Diagnostic {
    Diagnostic::error(format!("the script ran past its memory budget of {}", size(limits.lua_bytes)))
        .with_code("budget")
        .with_hint("look for a table that grows without end")
}
