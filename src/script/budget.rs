//! The work and memory that one hook may use.
//!
//! Work is counted in steps, so that a script is stopped at the same place in every run. The processor time of its thread
//! is only a backstop, for work that steps do not see. A breach sticks until the hook ends, so `pcall` cannot swallow it.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use super::raw::Meter;
use super::runtime::{Calls, Stack};
use crate::limits::size;
use crate::{Diagnostic, Limits, Result};

/// Steps between looks at the clock. Most hooks end before the first.
const CLOCK_INTERVAL: i64 = 4096;
/// Bytes of a new string that count as one step.
pub(super) const BYTES_PER_STEP: usize = 64;

pub(super) struct Budget {
    /// The steps that each hook starts with.
    full: i64,
    /// The thread's processor time at the running hook's first look at the clock.
    started: Cell<Option<Duration>>,
    breach: RefCell<Option<Diagnostic>>,
    /// The steps of all the hooks that have ended.
    pub taken: Cell<u64>,
}

/// The budget of the hook around a nested one.
pub(super) struct Outer {
    steps_left: i64,
    alarm: i64,
    started: Option<Duration>,
}

pub(super) fn meter(limits: &Limits) -> Meter {
    Meter {
        steps_left: Cell::new(i64::MAX),
        bytes_per_step: BYTES_PER_STEP,
        // A string under construction takes up to twice its final size.
        longest_string: limits.lua_string_bytes.saturating_mul(2),
        ..Meter::default()
    }
}

impl Budget {
    pub fn new(limits: &Limits) -> Budget {
        let full = limits.hook_steps.min(1 << 60) as i64;
        Budget { full, started: Cell::default(), breach: RefCell::default(), taken: Cell::default() }
    }

    /// Gives a hook a full budget of its own, so that it is never blamed for what its caller spent.
    #[inline]
    pub fn open(&self, meter: &Meter) -> Outer {
        meter.made_long_string.set(false);
        Outer {
            steps_left: meter.steps_left.replace(self.full),
            alarm: meter.alarm.replace((self.full - CLOCK_INTERVAL).max(0)),
            started: self.started.take(),
        }
    }

    /// Ends a hook, and gives its breach if it had one. Its caller pays for its steps and its time only if it succeeded.
    #[inline]
    pub fn close(&self, meter: &Meter, outer: Outer, has_returned: bool) -> Option<Diagnostic> {
        let breach = self.breach.take();
        let used = self.full - meter.steps_left.get().max(0);
        self.taken.update(|taken| taken.wrapping_add_signed(used));
        let has_succeeded = has_returned && breach.is_none();
        meter.steps_left.set(outer.steps_left - if has_succeeded { used } else { 0 });
        meter.alarm.set(outer.alarm);
        self.started.set(outer.started.filter(|_| has_succeeded));
        breach
    }

    pub fn is_breached(&self) -> bool {
        self.breach.borrow().is_some()
    }
}

/// Charges for work that Rust or a library function is about to do.
#[inline]
pub(super) fn charge(stack: Stack<'_>, steps: usize) -> Result<()> {
    let meter = stack.meter();
    let left = meter.steps_left.get() - steps.min(1 << 61) as i64;
    meter.steps_left.set(left);
    if left < 0 { check(stack.into()) } else { Ok(()) }
}

/// Gives back some of the last charge, for work that was not needed.
pub(super) fn refund(stack: Stack<'_>, steps: usize) {
    stack.meter().steps_left.update(|left| if left < 0 { left } else { left + steps as i64 });
}

#[cold]
pub(super) fn check(calls: Calls<'_>) -> Result<()> {
    let meter = calls.meter();
    let budget = &calls.host().budget;
    let limits = &calls.host().program.limits;
    if meter.made_long_string.get() {
        return Err(breach(calls, string_too_long(limits)));
    }
    if meter.steps_left.get() < 0 {
        let error = Diagnostic::error(format!("the script ran past its budget of {} steps", limits.hook_steps));
        return Err(breach(calls, error.with_hint("look for a loop that never ends, or do less in one hook")));
    }
    meter.alarm.set((meter.steps_left.get() - CLOCK_INTERVAL).max(0));
    // A thread that is paused, or that waits for a processor, uses none of this time.
    let now = cpu_time::ThreadTime::try_now().map(|time| time.as_duration()).unwrap_or_default();
    let started = budget.started.get().unwrap_or(now);
    budget.started.set(Some(started));
    if now.saturating_sub(started) > limits.hook_time {
        let error = Diagnostic::error(format!("the script ran past its budget of {} ms", limits.hook_time.as_millis()));
        return Err(breach(calls, error.with_hint("work on shorter strings and smaller tables")));
    }
    Ok(())
}

/// Records the first breach with its place, and makes every further step fail.
pub(super) fn breach<'a>(calls: impl Into<Calls<'a>>, error: Diagnostic) -> Diagnostic {
    let calls = calls.into();
    let budget = &calls.host().budget;
    calls.meter().steps_left.set(-1);
    let first = budget.breach.take().unwrap_or_else(|| super::fault::locate(calls, error.with_code("budget")));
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
