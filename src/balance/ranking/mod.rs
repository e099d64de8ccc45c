//! Ranks skills by what they add to a team's win rate.
//!
//! Each unit of many random teams is dealt a random skill, or none. A skill's gain is the win rate of the teams where
//! a unit holds it, less that of the teams where a unit holds nothing. As the deal is random, all else averages out,
//! and every battle is evidence on all the skills in it.

mod league;
mod one_skill;
mod pairs;
mod rarities;
mod report;
mod runner;
mod study;

use std::ops::ControlFlow;
use std::sync::Arc;

pub(crate) use one_skill::{gain_of_skill, median_gain_of_peers, mode_of_skill};
pub use report::{BalanceReport, Outlier, PairGain, RarityGain, SkillGain};

use self::league::League;
use self::runner::Runner;
use self::study::Study;
use super::options::{Listener, RunProgress};
use super::pool::Content;
use crate::content::{Item, Registry, Ruleset, Skill};
use crate::event::Mode;
use crate::{Diagnostic, Id, Result};

/// The terms of [`Engine::balance`](crate::Engine::balance).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct BalanceOptions {
    seed: u64,
    matchups: Option<u64>,
    team_size: Option<usize>,
    mode: Option<Mode>,
    skills: Vec<Id>,
    mods: Vec<Id>,
    threads: usize,
    on_progress: Listener<RunProgress>,
}

impl BalanceOptions {
    /// The seed that the teams and their battles are made from. The default is 0.
    pub fn seed(mut self, seed: u64) -> BalanceOptions {
        self.seed = seed;
        self
    }

    /// How many random matchups to fight in each mode, at least 1. The default grows with the number of skills.
    pub fn matchups(mut self, matchups: u64) -> BalanceOptions {
        self.matchups = Some(matchups.max(1));
        self
    }

    /// The units on each side, at least 1. The default is 5 in a clash and 2 in an encounter.
    pub fn team_size(mut self, units: usize) -> BalanceOptions {
        self.team_size = Some(units.max(1));
        self
    }

    /// Measures in this mode alone. Without it, each skill is measured in the mode that it is made for.
    pub fn mode(mut self, mode: Mode) -> BalanceOptions {
        self.mode = Some(mode);
        self
    }

    /// Reports only on the skills named by this and by [`BalanceOptions::only_mod`]. All others are still dealt.
    pub fn only_skill(mut self, id: &str) -> BalanceOptions {
        self.skills.push(id.into());
        self
    }

    /// Like [`BalanceOptions::only_skill`], for every skill that this mod defines or changes.
    pub fn only_mod(mut self, id: &str) -> BalanceOptions {
        self.mods.push(id.into());
        self
    }

    /// The default, 0, is one for each core. With 1, all runs on the calling thread. No result depends on it.
    pub fn threads(mut self, threads: usize) -> BalanceOptions {
        self.threads = threads;
        self
    }

    /// Is called on the calling thread, many times a second, with the matchups fought and the number expected. If it
    /// breaks, the run ends, and the report covers what was measured so far.
    pub fn on_progress(
        mut self,
        listener: impl Fn(u64, u64) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> BalanceOptions {
        self.on_progress = Listener::new(move |RunProgress { done, total }| listener(done, total));
        self
    }

    /// The ids of the skills to report on.
    fn chosen(&self, content: &Registry) -> Result<Vec<Id>> {
        let named = self.skills.iter().map(|id| Ok(content.skills.require(id)?.meta.id()));
        let named: Vec<&Id> = named.collect::<Result<_>>()?;
        let skills = &content.skills.items;
        let touches = |id: &Id, skill: &Item<Skill>| skill.meta.history.iter().any(|change| change.mod_id == *id);
        if let Some(id) = self.mods.iter().find(|id| !skills.iter().any(|skill| touches(id, skill))) {
            let known = skills.iter().flat_map(|skill| &skill.meta.history).map(|change| change.mod_id.as_str());
            return Err(Diagnostic::unknown("mod with skills", id, known)
                .or_hint("name a loaded mod that defines or changes a skill"));
        }
        let is_chosen = |skill: &&Item<Skill>| {
            named.is_empty() && self.mods.is_empty()
                || named.contains(&skill.meta.id())
                || self.mods.iter().any(|id| touches(id, skill))
        };
        Ok(skills.iter().filter(is_chosen).map(|skill| skill.meta.id().clone()).collect())
    }
}

pub(crate) fn rank(mods: Arc<dyn Content>, rules: &Item<Ruleset>, options: &BalanceOptions) -> Result<BalanceReport> {
    let content = mods.registry();
    let chosen = options.chosen(content)?;
    if options.team_size.is_some_and(|size| size > content.limits.units / 2) {
        let error = Diagnostic::error(format!("this is past the limit of {} units in a battle", content.limits.units));
        return Err(error.with_hint("choose smaller teams"));
    }
    let (leagues, unmeasured) = League::divide_skills(content, &*mods.clone().scripts(), rules, options);
    let is_wanted = |league: &League<'_>| league.skills.iter().any(|skill| chosen.contains(skill.meta.id()));
    let leagues: Vec<League<'_>> = leagues.into_iter().filter(is_wanted).collect();

    let most_matchups = leagues.iter().map(|league| league.matchups + pairs::most_matchups(league)).sum();
    let mut runner = Runner::new(mods.clone(), options, most_matchups);
    let mut skills = Vec::new();
    let mut rarities = Vec::new();
    let mut pairs = Vec::new();
    for league in &leagues {
        let study = Study::run(league, &mut runner);
        let mut rows = study.gains(league);
        pairs.extend(pairs::strongest(league, &study, &chosen, &mut runner));
        rarities::mark_outliers(&mut rows);
        rarities.extend(rarities::by_rarity(league.mode, &rows));
        rows.sort_by(|a, b| b.gain.unwrap_or(f64::MIN).total_cmp(&a.gain.unwrap_or(f64::MIN)));
        skills.extend(rows);
    }
    skills.extend(unmeasured);
    skills.retain(|row| chosen.contains(&row.id));
    let matchups = runner.progress.done;
    let diagnostics = runner.problems.0;
    Ok(BalanceReport { seed: options.seed, matchups, skills, rarities, pairs, diagnostics })
}
