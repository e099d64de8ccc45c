//! What a ranking found. Nothing here depends on the clock or on the number of threads.

use serde::Serialize;

use crate::balance::statistics::Interval;
use crate::content::{Item, Skill};
use crate::event::Mode;
use crate::{Diagnostic, Id, Rarity};

/// What each skill adds to a team's win rate. A draw counts as half a win, and a gain of 0.05 is five points.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BalanceReport {
    /// The seed that the teams and their battles were made from.
    pub seed: u64,
    /// How many matchups were fought, those for the pairs included.
    pub matchups: u64,
    /// A row for each skill: by mode, strongest first, and then those that could not be measured.
    pub skills: Vec<SkillGain>,
    /// A row for each rarity that has measured skills: by mode, most common first.
    pub rarities: Vec<RarityGain>,
    /// The most promising pairs, measured again on teams of their own: by mode, strongest first.
    pub pairs: Vec<PairGain>,
    /// The problems that came up: the first at each place.
    pub diagnostics: Vec<Diagnostic>,
}

/// What one skill is worth.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SkillGain {
    /// The skill's id.
    pub id: Id,
    /// What players see.
    pub name: Id,
    /// The mod that defines it.
    #[serde(rename = "mod")]
    pub mod_id: Id,
    /// Its rarity.
    pub rarity: Rarity,
    /// The kind of battle that it was dealt in.
    pub mode: Option<Mode>,
    /// How much more often a team wins when one of its units holds this instead of nothing.
    pub gain: Option<f64>,
    /// How well `gain` is known.
    pub interval: Option<Interval>,
    /// The share of its battles in which its script did something. `None` if it has no script.
    pub fired: Option<f64>,
    /// Whether it is far from its peers.
    pub outlier: Option<Outlier>,
    /// The median gain of its peers: the other skills of its rarity, or all others if those are fewer than three.
    pub peer_gain: Option<f64>,
    /// Why there is no `gain`.
    pub unmeasured: Option<&'static str>,
}

impl SkillGain {
    /// A row with no figures yet.
    pub(super) fn of(skill: &Item<Skill>, unmeasured: Option<&'static str>) -> SkillGain {
        SkillGain {
            id: skill.meta.id().clone(),
            name: skill.meta.name.clone(),
            mod_id: skill.meta.span.file.mod_id.clone(),
            rarity: skill.rarity,
            mode: None,
            gain: None,
            interval: None,
            fired: None,
            outlier: None,
            peer_gain: None,
            unmeasured,
        }
    }
}

/// The way in which a skill stands out from its peers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outlier {
    /// It gains far more.
    Strong,
    /// It gains far less.
    Weak,
}

/// What the skills of one rarity are worth.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RarityGain {
    /// The kind of battle that they were measured in.
    pub mode: Mode,
    /// The rarity.
    pub rarity: Rarity,
    /// How many skills have it.
    pub skills: usize,
    /// Their average gain.
    pub mean: f64,
    /// Their median gain.
    pub median: f64,
    /// The gain of the weakest.
    pub lowest: f64,
    /// The gain of the strongest.
    pub highest: f64,
}

/// What two skills on two units of one team are worth.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PairGain {
    /// The kind of battle that they were measured in.
    pub mode: Mode,
    /// The skills' ids.
    pub skills: [Id; 2],
    /// What players see.
    pub names: [Id; 2],
    /// How much more often a team wins with both than with neither.
    pub gain: f64,
    /// How well `gain` is known.
    pub interval: Interval,
    /// `gain`, less the sum of what the two gain apart.
    pub synergy: f64,
    /// How well `synergy` is known.
    pub synergy_interval: Interval,
}
