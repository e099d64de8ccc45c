//! Where a session stands in its scenarios.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Id, Value};

/// What stands before a scene's name in [`Run::entry`].
pub(crate) const SCENE_ENTRY: &str = "scene:";
/// Starts the id of a scenario that the host added.
pub(crate) const ADDED: &str = "file:";

/// The mod and the name in the id of a mod's scenario.
pub(crate) fn split_scenario_id(id: &str) -> Option<(&str, &str)> {
    id.rsplit_once('/').filter(|_| !id.starts_with(ADDED))
}

/// Whether a scenario's id is a name alone, as the first release saved it.
pub(crate) fn lacks_mod(id: &str) -> bool {
    !id.starts_with(ADDED) && !id.contains('/')
}

/// Scenarios are known here as `mod/name`, or as `file:name` if they are in no mod.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, remote = "Self")]
pub(crate) struct Story {
    pub run: Option<Run>,
    /// Runs that were waiting at a choice when another was started. Starting one again takes it up there.
    pub parked: Vec<Run>,
    /// The `is_one_run` scenarios that have played.
    pub spent: BTreeSet<Id>,
    /// Whether the host makes the allies' decisions in the encounters that scenarios start.
    pub host_plays: bool,
    /// Whether the fight under way is one whose decisions a scenario makes, line by line.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub steps_fight: bool,
    /// How many actions the host has been asked for.
    #[serde(skip_serializing_if = "is_zero")]
    pub requests_made: u64,
    /// The first release saved a scenario's name without its mod. While any such name is left, these are the mods that
    /// it can be from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unqualified_among: Option<Vec<Id>>,
    /// Only in a save, which gives a scenario's name alone where it can, and its mod here.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    mod_of_name: BTreeMap<Id, Id>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Serialize for Story {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut saved = self.clone();
        let mut mod_of_name = BTreeMap::new();
        // A name whose mod is not known must not be given one.
        if self.unqualified_among.is_none() {
            saved.rename_scenarios(|id| {
                let Some((mod_id, name)) = split_scenario_id(id) else { return id.clone() };
                let first: &Id = mod_of_name.entry(name.into()).or_insert_with(|| mod_id.into());
                if first == mod_id { name.into() } else { id.clone() }
            });
        }
        saved.mod_of_name = mod_of_name;
        Story::serialize(&saved, serializer)
    }
}

impl<'de> Deserialize<'de> for Story {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Story, D::Error> {
        let mut story = Story::deserialize(deserializer)?;
        let mod_of_name = std::mem::take(&mut story.mod_of_name);
        story.rename_scenarios(|id| mod_of_name.get(id).map_or_else(|| id.clone(), |of| format!("{of}/{id}").into()));
        Ok(story)
    }
}

impl Story {
    /// Keeps a run whose fight could not be fought for when its scenario is played again.
    pub fn park_before_fight(&mut self, run: Run) {
        self.parked.push(Run { repeats_line: true, fight_start: None, ..run });
    }

    pub fn rename_scenarios(&mut self, mut renamed: impl FnMut(&Id) -> Id) {
        self.spent = self.spent.iter().map(&mut renamed).collect();
        for run in self.run.iter_mut().chain(&mut self.parked) {
            if !run.entry.starts_with(SCENE_ENTRY) {
                run.entry = renamed(&run.entry);
            }
            run.played = run.played.iter().map(&mut renamed).collect();
            run.scenario = run.scenario.as_ref().map(&mut renamed);
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Run {
    /// What was asked for: a scenario, or [`SCENE_ENTRY`] and a scene.
    pub entry: Id,
    pub scene: Option<Id>,
    /// The scenarios that have played in this visit to the scene.
    pub played: BTreeSet<Id>,
    /// `None` between the scenarios of a scene.
    pub scenario: Option<Id>,
    pub step: usize,
    pub variables: BTreeMap<Id, Value>,
    /// Set while the run waits at `step`, for a choice, a fight or the host.
    pub anchor: Option<Anchor>,
    /// At a choice: the positions of the options whose conditions held.
    pub offered: Vec<usize>,
    /// Whether no step of the scenario, as it is now, is like the anchor.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_lost: bool,
    /// Whether the rules of its fight failed, so that it goes on by starting that fight anew.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub repeats_line: bool,
    /// The line that started the fight which it is stepping through.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fight_start: Option<Anchor>,
    /// What its line has asked of the host, and has had no answer to. An edit to that line does not change them.
    #[serde(skip_serializing_if = "VecDeque::is_empty")]
    pub requests: VecDeque<ActionRequest>,
}

/// One use of an action that the host has declared.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ActionRequest {
    pub number: u64,
    pub name: Id,
    pub arguments: serde_json::Map<String, serde_json::Value>,
}

impl Run {
    /// Whether it waits, and neither for a choice nor for the host.
    pub fn awaits_fight(&self) -> bool {
        self.anchor.as_ref().is_some_and(|anchor| !anchor.is_choice) && self.requests.is_empty()
    }

    /// Whether it has this entry, or is now in this scene.
    pub fn is_meant_by(&self, entry: &str) -> bool {
        self.entry == entry || entry.strip_prefix(SCENE_ENTRY).is_some_and(|scene| self.scene.as_deref() == Some(scene))
    }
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
    /// The first release saved none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub surroundings: Option<Surroundings>,
}

/// What tells a waiting step from others like it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Surroundings {
    /// Each option's key, or else its text.
    pub options: Vec<String>,
    pub previous_line: String,
    /// How many other steps have the same line.
    pub twins: usize,
}
