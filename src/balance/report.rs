//! What a simulation found. Nothing here depends on the clock or on the number of threads.

use serde::Serialize;

use super::lab::{AbilityRate, Bin, Interval, SourceRate};
use crate::event::{Mode, Outcome, UnitRef};
use crate::{Diagnostic, Id};

/// What a batch of battles came to, for the attacker. Rates are from 0 to 1.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SimReport {
    /// The seed that each battle's own was made from.
    pub seed: u64,
    /// How the battles were resolved.
    pub mode: Mode,
    /// How many were fought.
    pub battles: u64,
    /// The share that the attacker won.
    pub win: f64,
    /// The share that was drawn.
    pub draw: f64,
    /// The share that the attacker lost.
    pub loss: f64,
    /// The attacker's average total: its power in a clash, the health that it has left in an encounter.
    pub mean_attacker_total: f64,
    /// The defender's average total.
    pub mean_defender_total: f64,
    /// The standard deviation of the attacker's total.
    pub sd_attacker_total: f64,
    /// The standard deviation of the defender's total.
    pub sd_defender_total: f64,
    /// The average number of attempts: 1, plus retries.
    pub mean_attempts: f64,
    /// The average number of rounds in the last attempt; 0 for a clash.
    pub mean_rounds: f64,
    /// How well the rates and totals are known.
    pub intervals: Intervals,
    /// The battles by their margin, lowest first.
    pub histogram: Vec<Bin>,
    /// Whether every margin was a whole number. The bins then have whole edges.
    pub whole_margins: bool,
    /// Each skill of each unit, attackers first.
    pub skills: Vec<SkillRate>,
    /// Each ability of each unit, attackers first and summons last. A clash has none.
    pub abilities: Vec<AbilityRate>,
    /// Whatever else did damage or healing.
    pub other_sources: Vec<SourceRate>,
    /// Battles that are worth a look.
    pub replays: Replays,
    /// The problems that came up: the first at each place.
    pub diagnostics: Vec<Diagnostic>,
}

impl SimReport {
    /// The error of a ruleset's script that ended the run early, if one did.
    pub fn rules_failure(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|problem| problem.code() == Some("rules"))
    }
}

/// How a run stands while it goes on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// How many have been fought.
    pub battles: u64,
    /// How many there will be. With a target error, this is itself an estimate.
    pub expected: u64,
    /// The share that the attacker has won so far. In a comparison, how much higher that is than in the baseline.
    pub win: f64,
    /// How well `win` is known.
    pub interval: Interval,
}

/// The interval of each figure of the same name.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Intervals {
    /// Of `win`.
    pub win: Interval,
    /// Of `draw`.
    pub draw: Interval,
    /// Of `loss`.
    pub loss: Interval,
    /// Of `mean_attacker_total`.
    pub mean_attacker_total: Interval,
    /// Of `mean_defender_total`.
    pub mean_defender_total: Interval,
}

/// How one skill on one unit fared.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SkillRate {
    /// The skill's id.
    pub skill: Id,
    /// What players see.
    pub name: Id,
    /// Its holder.
    #[serde(flatten)]
    pub unit: UnitRef,
    /// The share of battles in which its script did something. `None` if it has no script.
    pub fired: Option<f64>,
    /// The share of battles that it ended suppressed.
    pub suppressed: f64,
    /// The share that its own side won, of the battles in which it fired.
    pub win_when_fired: Option<f64>,
}

/// Battles that are worth a look. Where several tie, it is the first.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Replays {
    /// The widest win of the side that wins less often.
    pub upset: Option<Replay>,
    /// The widest win of the side that wins more often.
    pub rout: Option<Replay>,
    /// The narrowest margin.
    pub closest: Option<Replay>,
    /// The most attempts, and then the most rounds.
    pub longest: Option<Replay>,
}

/// One battle of a run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Replay {
    /// The same matchup with this seed is exactly this battle.
    pub seed: u64,
    /// The attacker's outcome.
    pub outcome: Outcome,
    /// The attacker's total.
    pub attacker_total: f64,
    /// The defender's total.
    pub defender_total: f64,
    /// 1, plus the number of retries.
    pub attempts: u32,
    /// The rounds of the last attempt; 0 for a clash.
    pub rounds: u32,
}

impl Replay {
    /// The attacker's total less the defender's.
    pub fn margin(&self) -> f64 {
        self.attacker_total - self.defender_total
    }
}

/// Two simulations on the same seeds. In JSON the keys of `report` stand at the top level.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The one in question.
    #[serde(flatten)]
    pub report: SimReport,
    /// The one that it is measured against.
    pub baseline: SimReport,
    /// `report` less `baseline`.
    pub difference: Difference,
}

/// How much higher each figure is than in the baseline.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// In the attacker's win rate.
    pub win: f64,
    /// In the rate of draws.
    pub draw: f64,
    /// In the attacker's rate of losses.
    pub loss: f64,
    /// In the attacker's average total.
    pub mean_attacker_total: f64,
    /// In the defender's average total.
    pub mean_defender_total: f64,
    /// Worked out battle by battle, so the luck that the two share cancels.
    pub intervals: Intervals,
    /// How many battles had another outcome.
    pub changed: u64,
    /// The seed of the first of them.
    pub changed_seed: Option<u64>,
}
