//! Ranks skills.
//!
//! Each unit of many random teams is dealt a random skill, or none. A skill's gain is the win rate of the teams where
//! a unit holds it, less that of the teams where a unit holds nothing. As the deal is random, all else averages out,
//! and every battle is evidence on all the skills in it.

use super::league::League;
use super::runner::Runner;
use super::study::Study;
use super::teams::Teams;
use super::{BalanceReport, Brief, pairs, rarities};

pub(super) fn rank(brief: &Brief<'_>, teams: &[Teams<'_>; 2], runner: &mut Runner<'_>, report: &mut BalanceReport) {
    let (leagues, unmeasured) = League::divide_skills(brief, teams);
    let is_wanted = |league: &League<'_>| league.skills.iter().any(|skill| brief.chosen.contains(skill.meta.id()));
    let leagues: Vec<League<'_>> = leagues.into_iter().filter(is_wanted).collect();
    runner.progress.total = leagues.iter().map(|league| league.matchups + pairs::most_matchups(league)).sum();
    for league in &leagues {
        let study = Study::run(league, runner);
        let mut rows = study.gains(league);
        report.pairs.extend(pairs::strongest(league, &study, &brief.chosen, runner));
        rarities::mark_outliers(&mut rows);
        report.rarities.extend(rarities::by_rarity(league.teams.mode, &rows));
        rows.sort_by(|a, b| b.gain.unwrap_or(f64::MIN).total_cmp(&a.gain.unwrap_or(f64::MIN)));
        report.skills.extend(rows);
        report.baseline = league.teams.has_lineups().then(|| study.baseline());
    }
    report.skills.extend(unmeasured);
    report.skills.retain(|row| brief.chosen.contains(&row.id));
}
