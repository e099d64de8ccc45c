//! A count of battles by their outcome.

use crate::event::Outcome;

/// As the attacker sees them.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcomes {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Outcomes {
    #[inline]
    pub fn add(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Win => self.wins += 1,
            Outcome::Draw => self.draws += 1,
            Outcome::Loss => self.losses += 1,
        }
    }

    pub fn total(&self) -> u64 {
        self.wins + self.draws + self.losses
    }
}
