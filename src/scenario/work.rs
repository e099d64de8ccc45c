//! Counts a run's work between two choices, so that a scenario that goes round for ever is stopped within seconds.

use rustc_hash::FxHashMap;

use super::Step;

/// What each kind of work counts for. A step is a few microseconds at most.
pub(super) mod price {
    /// Looking for a problem's hint is slow, and more so for each so many ids that the hint could name.
    pub const PROBLEM: u64 = 20;
    pub const IDS_PER_STEP: u64 = 4;
    pub const SCRIPT_ACTION: u64 = 20;
    /// A script that fails has often used up all its own budget first.
    pub const SCRIPT_FAULT: u64 = 20_000;
    pub const LUA_STEPS_PER_STEP: u64 = 100;
    pub const DICE_PER_STEP: u64 = 32;
    pub const LINE_BYTES_PER_STEP: u64 = 256;
    /// This bounds the memory that a loop of long texts takes.
    pub const TEXT_BYTES_PER_STEP: u64 = 64;
    /// Setting up a battle, or a batch of them.
    pub const BATTLE: u64 = 100;
    pub const UNIT_IN_ATTEMPT: f64 = 0.1;
    pub const UNIT_IN_ROUND: f64 = 12.0;
}

/// Battles and scripts may be as long as they like on a line that runs once, which is work that the author asked for.
/// They count when the run comes round to that line again.
#[derive(Default)]
pub(super) struct Work {
    spent: u64,
    /// The battles and scripts of the line that is running.
    heavy: u64,
    /// Those of each line's last run.
    owed: FxHashMap<*const Step, u64>,
}

impl Work {
    pub fn spend(&mut self, steps: u64) {
        self.spent = self.spent.saturating_add(steps);
    }

    pub fn add_heavy(&mut self, steps: u64) {
        self.heavy = self.heavy.saturating_add(steps);
    }

    /// Heavy work between lines, as in a scene's conditions, belongs to none and counts at once.
    pub fn begin_line(&mut self, step: &Step) {
        let between_lines = std::mem::take(&mut self.heavy);
        let owed = self.owed.remove(&std::ptr::from_ref(step)).unwrap_or(0);
        self.spend(between_lines.saturating_add(owed));
    }

    pub fn end_line(&mut self, step: &Step) {
        if self.heavy > 0 {
            self.owed.insert(step, std::mem::take(&mut self.heavy));
        }
    }

    /// With that of the line that is running.
    pub fn total(&self) -> u64 {
        self.spent.saturating_add(self.heavy)
    }
}
