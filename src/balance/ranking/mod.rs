//! Ranks skills, and other things that a unit can have or be, by what they add to a team's win rate.
//!
//! Skills are dealt to every unit of many random teams at once, in [`skills`]. The other kinds are tried one at a time
//! on the same teams and dice, in [`swaps`], as a character has some of them already.

mod contest;
mod league;
mod one_skill;
mod options;
mod pairs;
mod rarities;
mod report;
mod runner;
mod scope;
mod skills;
mod study;
mod swaps;
mod table;
mod teams;

use std::sync::Arc;

pub(crate) use one_skill::{gain_of_skill, median_gain_of_peers, mode_of_skill};
pub use options::BalanceOptions;
pub use report::{BalanceReport, Outlier, PairGain, Ranked, RarityGain, SkillGain, Versus};

use self::runner::Runner;
use self::scope::Scope;
use self::teams::Teams;
use super::pool::Content;
use crate::battle::Host;
use crate::content::{Item, Kind, Registry, Ruleset};
use crate::event::Log;
use crate::{Diagnostic, Id, Result};

/// Why a definition that was asked for is not measured, if its mod is left out.
const OF_ANOTHER_GAME: &str = "belongs to another game; name its ruleset with --rules";

/// What a ranking is about.
struct Brief<'a> {
    content: &'a Registry,
    rules: &'a Item<Ruleset>,
    kind: Kind,
    scope: Scope,
    /// The ids to report on.
    chosen: Vec<Id>,
    options: &'a BalanceOptions,
}

impl<'a> Brief<'a> {
    /// With the teams of each mode.
    fn of(
        loaded: &'a Arc<dyn Content>,
        rules: &'a Item<Ruleset>,
        options: &'a BalanceOptions,
    ) -> Result<(Brief<'a>, [Teams<'a>; 2])> {
        let content = loaded.registry();
        let kind = options.ranked_kind()?;
        let scope = Scope::of(content, loaded.mods(), rules, kind);
        let mut chosen = options.chosen(content, kind)?;
        if options.chooses_all() {
            chosen.retain(|id| content.table(kind).entry(id).is_some_and(|entry| scope.has(entry.meta())));
        }
        let limit = content.limits.units;
        if options.team_size.is_some_and(|size| size > limit / 2) {
            let error = Diagnostic::error(format!("this is past the limit of {limit} units in a battle"));
            return Err(error.with_hint("choose smaller teams"));
        }
        let brief = Brief { content, rules, kind, scope, chosen, options };
        let scripts = loaded.clone().scripts();
        let teams = Teams::for_both_modes(&mut Host { content, scripts: &*scripts, log: &mut Log::unread() }, &brief)?;
        Ok((brief, teams))
    }
}

pub(crate) fn rank(loaded: Arc<dyn Content>, rules: &Item<Ruleset>, options: &BalanceOptions) -> Result<BalanceReport> {
    let (brief, teams) = Brief::of(&loaded, rules, options)?;
    let mut runner = Runner::new(loaded.clone(), options);
    let mut report = BalanceReport::empty(brief.kind, options.seed);
    if brief.kind == Kind::Skill {
        skills::rank(&brief, &teams, &mut runner, &mut report);
    } else {
        swaps::rank(&brief, &teams, &mut runner, &mut report);
    }
    report.left_out = brief.scope.left_out;
    report.matchups = runner.progress.done;
    report.diagnostics = runner.problems.0;
    Ok(report)
}
