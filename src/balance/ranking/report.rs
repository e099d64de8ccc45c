//! What a ranking found. Nothing here depends on the clock or on the number of threads.

use serde::Serialize;

use crate::balance::statistics::Interval;
use crate::content::{Item, Kind, Meta, Skill};
use crate::event::{Mode, Side};
use crate::{Diagnostic, Id, Rarity};

/// What each skill, or each definition of another kind, adds to a team's win rate. A draw counts as half a win, and a gain of 0.05 is five points.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BalanceReport {
    /// What was ranked. `skills`, `rarities` and `pairs` are for skills, and `ranking` is for any other kind.
    pub kind: &'static str,
    /// The seed that the teams and their battles were made from.
    pub seed: u64,
    /// How many matchups were fought, those for the pairs and the table included.
    pub matchups: u64,
    /// A row for each skill: by mode, strongest first, and then those that could not be measured.
    pub skills: Vec<SkillGain>,
    /// A row for each rarity that has measured skills: by mode, most common first.
    pub rarities: Vec<RarityGain>,
    /// The most promising pairs, measured again on teams of their own: by mode, strongest first.
    pub pairs: Vec<PairGain>,
    /// A row for each ability, item, perk, class, race or character, in the same order as `skills`.
    pub ranking: Vec<Ranked>,
    /// For classes and characters, how each fares against each other.
    pub matchup_table: Vec<Versus>,
    /// With lineups, how often the attackers win when they are dealt nothing. Near 0 or 1, every gain is small.
    pub baseline: Option<f64>,
    /// The loaded mods that belong to another game, and of which nothing was dealt.
    pub left_out: Vec<Id>,
    /// The problems that came up: the first at each place.
    pub diagnostics: Vec<Diagnostic>,
}

impl BalanceReport {
    pub(super) fn empty(kind: Kind, seed: u64) -> BalanceReport {
        BalanceReport {
            kind: kind.name(),
            seed,
            matchups: 0,
            skills: Vec::new(),
            rarities: Vec::new(),
            pairs: Vec::new(),
            ranking: Vec::new(),
            matchup_table: Vec::new(),
            baseline: None,
            left_out: Vec::new(),
            diagnostics: Vec::new(),
        }
    }
}

/// What one ability, item, perk, class, race or character is worth.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ranked {
    /// Its id.
    pub id: Id,
    /// What players see.
    pub name: Id,
    /// The mod that defines it.
    #[serde(rename = "mod")]
    pub mod_id: Id,
    /// The kind of battle that it was measured in.
    pub mode: Option<Mode>,
    /// For a character of a lineup, the side among whose characters it is ranked.
    pub side: Option<Side>,
    /// How much more often a team wins when one of its units has this than when it lacks it. A character is held against
    /// the average of all in the same slot.
    pub gain: Option<f64>,
    /// How well `gain` is known.
    pub interval: Option<Interval>,
    /// What it adds to its side's total less the other side's: health left in an encounter, and power in a clash. This
    /// still tells where one side nearly always wins.
    pub margin: Option<f64>,
    /// How well `margin` is known.
    pub margin_interval: Option<Interval>,
    /// The share of battles that went otherwise for it, whoever won. `None` for a character.
    pub mattered: Option<f64>,
    /// Whether it is far from its peers.
    pub outlier: Option<Outlier>,
    /// The median gain of its peers: the others that mattered, or all others if those are fewer than three.
    pub peer_gain: Option<f64>,
    /// Why there is no `gain`.
    pub unmeasured: Option<&'static str>,
}

impl Ranked {
    /// A row with no figures yet.
    pub(super) fn of(meta: &Meta, unmeasured: Option<&'static str>) -> Ranked {
        Ranked {
            id: meta.id().clone(),
            name: meta.name.clone(),
            mod_id: meta.span.file.mod_id.clone(),
            mode: None,
            side: None,
            gain: None,
            interval: None,
            margin: None,
            margin_interval: None,
            mattered: None,
            outlier: None,
            peer_gain: None,
            unmeasured,
        }
    }
}

/// One cell of the matchup table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Versus {
    /// The kind of battle that they met in.
    pub mode: Mode,
    /// The id of the class or character whose wins are counted. With lineups, it attacks.
    pub team: Id,
    /// The id of its opponent.
    pub against: Id,
    /// How often they met.
    pub battles: u64,
    /// The share of those that `team` won, with a draw as half a win.
    pub win: f64,
    /// How well `win` is known.
    pub interval: Interval,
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

/// The way in which something stands out from its peers.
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
