//! Ranks abilities, items, perks, classes, races and characters.
//!
//! A trial is one random matchup and one unit in it. It is fought as it is, and then once for each entry, on the same seed
//! and with only that unit changed. An entry's gain is the mean difference that it makes.

use super::contest::Contest;
use super::rarities::{self, FEWEST_PEERS};
use super::runner::{Ring, Runner, score};
use super::table::Table;
use super::teams::Teams;
use super::{BalanceReport, Brief, Ranked};
use crate::balance::statistics::Moments;
use crate::battle::Fighter;
use crate::content::Kind;
use crate::event::Mode;

/// An entry that had fewer trials has no gain, so no run has fewer.
pub(super) const FEWEST_TRIALS: u64 = 20;

pub(super) fn rank(brief: &Brief<'_>, teams: &[Teams<'_>; 2], runner: &mut Runner<'_>, report: &mut BalanceReport) {
    let (contests, unmeasured) = Contest::divide(brief, teams);
    let is_wanted = |contest: &&Contest<'_>| contest.entries.iter().any(|entry| brief.chosen.contains(entry.id()));
    let battles = |contest: &Contest<'_>| trials(contest, brief) * battles_in_a_trial(contest);
    let tables = Table::plan(&contests, brief, battles);
    runner.progress.total =
        contests.iter().filter(is_wanted).map(battles).sum::<u64>() + tables.iter().map(Table::battles).sum::<u64>();

    for contest in contests.iter().filter(is_wanted) {
        let mut study = Study::new(contest);
        let job = |ring: &mut Ring<'_>, number| fight(contest, ring, number);
        runner.fight(contest.teams, 0..battles(contest), 1, job, |_, result| study.add(result));
        let mut rows = study.rows();
        mark_outliers(&mut rows);
        let by = |a: Option<f64>, b: Option<f64>| b.unwrap_or(f64::MIN).total_cmp(&a.unwrap_or(f64::MIN));
        rows.sort_by(|a, b| by(a.gain, b.gain).then(by(a.margin, b.margin)));
        report.ranking.extend(rows);
        if contest.teams.has_lineups() && contest.side.is_none() {
            report.baseline = Some(study.baseline.mean);
        }
    }
    for table in tables {
        report.matchup_table.extend(table.fight(runner));
    }
    report.ranking.extend(unmeasured);
    report.ranking.retain(|row| brief.chosen.contains(&row.id));
    report.matchup_table.retain(|cell| brief.chosen.contains(&cell.team) || teams.iter().any(Teams::has_lineups));
}

fn battles_in_a_trial(contest: &Contest<'_>) -> u64 {
    contest.entries.len() as u64 + 1
}

fn trials(contest: &Contest<'_>, brief: &Brief<'_>) -> u64 {
    let (enough_trials, most_battles) = match contest.teams.mode {
        Mode::Clash => (2_000, 150_000),
        Mode::Encounter if contest.teams.looks_ahead => (100, 2_000),
        Mode::Encounter => (500, 20_000),
    };
    let each = battles_in_a_trial(contest);
    let battles = brief.options.matchups.unwrap_or((enough_trials * each).min(most_battles));
    battles.div_ceil(each).max(FEWEST_TRIALS)
}

/// How one battle of a trial went.
#[derive(Clone, Copy)]
struct Played {
    /// For the side of the unit that is changed.
    score: f64,
    /// That side's total less the other's.
    margin: f64,
    /// The rounds and both totals, by which two battles that went alike are known.
    course: (u32, [f64; 2]),
    lacks_the_entry: bool,
}

/// Battles are numbered trial after trial, and each trial starts with its baseline.
fn fight(contest: &Contest<'_>, ring: &mut Ring<'_>, number: u64) -> Option<Played> {
    let teams = contest.teams;
    let trial = number / battles_in_a_trial(contest);
    let entry = (number % battles_in_a_trial(contest)).checked_sub(1);
    let (lineup, mut random) = teams.draw(trial);
    let side = contest.side.unwrap_or(teams.side_of(trial));
    let slot = random.below(lineup[side as usize].len());
    let unit = teams.unit(lineup[side as usize][slot]);
    let variant = entry.map(|entry| contest.variant(unit, contest.entries[entry as usize]));
    let lacks_the_entry = variant.as_ref().is_some_and(|variant| variant.lacks_it);

    let mut fighters: [Vec<Fighter>; 2] =
        lineup.map(|team| team.into_iter().map(|unit| Fighter::character(&teams.unit(unit).id)).collect());
    fighters[side as usize][slot] = variant.map_or_else(|| contest.baseline(unit), |variant| variant.fighter);
    let battle = ring.fight(fighters, random)?.battle;
    let margin = battle.totals[side as usize] - battle.totals[side.other() as usize];
    Some(Played { score: score(battle.outcome, side), margin, course: (battle.round, battle.totals), lacks_the_entry })
}

struct Study<'a> {
    contest: &'a Contest<'a>,
    /// The battles so far of the trial under way. `None` is one whose rules failed.
    trial: Vec<Option<Played>>,
    baseline: Moments,
    /// By entry, the difference that it made in each trial.
    gains: Vec<Moments>,
    margins: Vec<Moments>,
    /// Likewise: 1 for each battle that went otherwise than its baseline, and 0 for each other.
    mattered: Vec<Moments>,
}

impl<'a> Study<'a> {
    fn new(contest: &'a Contest<'a>) -> Study<'a> {
        let empty = vec![Moments::default(); contest.entries.len()];
        Study {
            contest,
            trial: Vec::new(),
            baseline: Moments::default(),
            gains: empty.clone(),
            margins: empty.clone(),
            mattered: empty,
        }
    }

    fn add(&mut self, battle: Option<Played>) {
        self.trial.push(battle);
        if self.trial.len() as u64 == battles_in_a_trial(self.contest) {
            let trial = std::mem::take(&mut self.trial);
            if let [Some(baseline), variants @ ..] = &trial[..] {
                self.add_trial(*baseline, variants);
            }
        }
    }

    fn add_trial(&mut self, baseline: Played, variants: &[Option<Played>]) {
        self.baseline.add(baseline.score);
        // A slot cannot do without a character, so each is held against the average of all.
        let par = |figure: fn(&Played) -> f64| {
            if self.contest.kind != Kind::Character {
                return figure(&baseline);
            }
            variants.iter().flatten().map(figure).sum::<f64>() / variants.iter().flatten().count() as f64
        };
        let par_score = par(|battle| battle.score);
        let par_margin = par(|battle| battle.margin);
        for (entry, variant) in variants.iter().enumerate() {
            let Some(variant) = variant else { continue };
            let sign = if variant.lacks_the_entry { -1.0 } else { 1.0 };
            self.gains[entry].add(sign * (variant.score - par_score));
            self.margins[entry].add(sign * (variant.margin - par_margin));
            let is_alike = variant.course == baseline.course && variant.score == baseline.score;
            self.mattered[entry].add(if is_alike { 0.0 } else { 1.0 });
        }
    }

    /// A row for each entry, in the contest's order.
    fn rows(&self) -> Vec<Ranked> {
        let Contest { kind, teams, entries, side, .. } = self.contest;
        let row = |entry: usize| {
            let gain = &self.gains[entry];
            let unmeasured =
                |reason| Ranked { mode: Some(teams.mode), side: *side, ..Ranked::of(entries[entry], reason) };
            if *kind == Kind::Character && entries.len() == 1 {
                return unmeasured(Some("has no other character to be compared with"));
            }
            if gain.count < FEWEST_TRIALS {
                return unmeasured(Some("was in too few battles that came to an end"));
            }
            Ranked {
                gain: Some(gain.mean),
                interval: Some(gain.interval_of_gain()),
                margin: Some(self.margins[entry].mean),
                margin_interval: Some(self.margins[entry].interval()),
                mattered: (*kind != Kind::Character).then_some(self.mattered[entry].mean),
                ..unmeasured(None)
            }
        };
        (0..entries.len()).map(row).collect()
    }
}

/// Entries that changed no battle are peers only where too few others are, as they would make any that works look strong.
fn mark_outliers(rows: &mut [Ranked]) {
    for index in 0..rows.len() {
        let others = || rows[..index].iter().chain(&rows[index + 1..]);
        let mut peers: Vec<f64> = others().filter(|row| row.mattered != Some(0.0)).filter_map(|row| row.gain).collect();
        if peers.len() < FEWEST_PEERS {
            peers = others().filter_map(|row| row.gain).collect();
        }
        let row = &mut rows[index];
        if let Some(verdict) = row.interval.and_then(|interval| rarities::compare(interval, peers)) {
            row.peer_gain = Some(verdict.peer_gain);
            row.outlier = verdict.outlier.filter(|_| row.mattered != Some(0.0));
        }
    }
}
