//! Many battles, and their statistics.
//!
//! Work is cut into chunks that depend on the seed alone. Threads fight them in any order, and one thread adds up the
//! results in chunk order, so no figure depends on the number of threads.

mod abilities;
mod chunk;
mod guard;
mod histogram;
mod memory;
mod options;
mod outcomes;
mod pool;
mod problems;
mod ranking;
mod report;
mod simulation;
mod stages;
mod statistics;
mod steps;
mod sweep;
mod tally;
mod tuning;

pub use options::SimOptions;
pub(crate) use pool::Content;
pub use ranking::{BalanceOptions, BalanceReport};
pub(crate) use ranking::{gain_of_skill, median_gain_of_peers, mode_of_skill, rank};
pub use report::{Comparison, SimReport};
pub use simulation::Simulation;
pub(crate) use simulation::simulate;
pub(crate) use sweep::Notation;
pub(crate) use tuning::{Figure, Goal, Knob, Measurement, Numbers, Request, tune};

/// The parts of a [`SimReport`], a [`Comparison`] and a [`BalanceReport`]; sweeps and tuning.
pub mod lab {
    pub use super::abilities::{AbilityRate, Impact, SourceRate};
    pub use super::histogram::Bin;
    pub use super::ranking::{Outlier, PairGain, Ranked, RarityGain, SkillGain, Versus};
    pub use super::report::{Difference, Estimate, Intervals, Replay, Replays, SkillRate};
    pub use super::statistics::Interval;
    pub use super::steps::ValueRange;
    pub use super::sweep::{Sweep, SweepPoint, SweepReport};
    pub use super::tuning::{Probe, TuneOptions, Tuning, Verdict};
}
