//! Where a session stands in its scenarios.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Id, Value};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Story {
    pub run: Option<Run>,
    /// Runs that were waiting at a choice when another was started. Starting one again takes it up there.
    pub parked: Vec<Run>,
    /// The `is_one_run` scenarios that have played.
    pub spent: BTreeSet<Id>,
    /// Whether the host makes the allies' decisions in the encounters that scenarios start.
    pub host_plays: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Run {
    /// What was asked for: a scenario, or `scene:` and a scene.
    pub entry: Id,
    pub scene: Option<Id>,
    /// The scenarios that have played in this visit to the scene.
    pub played: BTreeSet<Id>,
    /// `None` between the scenarios of a scene.
    pub scenario: Option<Id>,
    pub step: usize,
    pub variables: BTreeMap<Id, Value>,
    /// Set while the run waits at `step`, for a choice or for a fight.
    pub anchor: Option<Anchor>,
    /// At a choice: the positions of the options whose conditions held.
    pub offered: Vec<usize>,
}

/// What a waiting step is known by when its file has been edited.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Anchor {
    pub is_choice: bool,
    pub line: String,
    /// The last label before it.
    pub label: Id,
    /// How many steps of its sort come before it.
    pub ordinal: usize,
}
