//! The matchup table: how each class fares against each other, or each character.

use super::contest::Contest;
use super::runner::{Ring, Runner, score};
use super::swaps::FEWEST_TRIALS;
use super::{Brief, Versus};
use crate::balance::statistics::Interval;
use crate::battle::Fighter;
use crate::content::{Kind, Meta};
use crate::event::Side;

/// A table has no more rows than this, and as many columns. Those that were asked for come first.
const LARGEST_TABLE: usize = 32;

pub(super) struct Table<'a> {
    contest: &'a Contest<'a>,
    /// Each pairing that is fought.
    cells: Vec<[&'a Meta; 2]>,
    battles_in_a_cell: u64,
    /// How many of one character make a team.
    copies: usize,
}

impl<'a> Table<'a> {
    /// The tables that are due. Each takes about as many battles as `battles` gives for its contest.
    pub fn plan(
        contests: &'a [Contest<'a>],
        brief: &Brief<'_>,
        battles: impl Fn(&Contest<'_>) -> u64,
    ) -> Vec<Table<'a>> {
        let is_chosen = |entry: &Meta| brief.chosen.contains(entry.id());
        let shown = |contest: &Contest<'a>| {
            let mut entries = contest.entries.clone();
            entries.sort_by_key(|entry| !is_chosen(entry));
            entries.truncate(LARGEST_TABLE);
            entries
        };
        let mut tables = Vec::new();
        let has_table = |contest: &&Contest<'_>| {
            matches!(contest.kind, Kind::Class | Kind::Character) && contest.side != Some(Side::Defender)
        };
        for contest in contests.iter().filter(has_table) {
            let rows = shown(contest);
            let columns = shown(contests.iter().find(|other| other.side == Some(Side::Defender)).unwrap_or(contest));
            let mut cells = Vec::new();
            for (position, &row) in rows.iter().enumerate() {
                // Between random teams, one pairing serves for both its cells.
                let skipped = if contest.teams.has_lineups() { 0 } else { position + 1 };
                cells.extend(columns[skipped..].iter().map(|&column| [row, column]));
            }
            cells.retain(|cell| cell.iter().any(|entry| is_chosen(entry)));
            // An even number, so that each attacks as often as it defends.
            let battles_in_a_cell =
                (battles(contest) / cells.len().max(1) as u64).max(FEWEST_TRIALS).next_multiple_of(2);
            tables.push(Table { contest, cells, battles_in_a_cell, copies: brief.options.team_size.unwrap_or(1) });
        }
        tables
    }

    pub fn battles(&self) -> u64 {
        self.cells.len() as u64 * self.battles_in_a_cell
    }

    pub fn fight(&self, runner: &mut Runner<'_>) -> Vec<Versus> {
        let teams = self.contest.teams;
        let mut tallies = vec![Tally::default(); self.cells.len()];
        let take = |number: u64, score: Option<f64>| {
            if let Some(score) = score {
                let tally = &mut tallies[(number / self.battles_in_a_cell) as usize];
                tally.battles += 1;
                tally.points += score;
            }
        };
        runner.fight(teams, 0..self.battles(), 1, |ring, number| self.fight_one(ring, number), take);

        let mut table = Vec::new();
        for (&[row, column], &Tally { battles, points }) in self.cells.iter().zip(&tallies) {
            let versus = |team: &Meta, against: &Meta, points: f64| Versus {
                mode: teams.mode,
                team: team.id().clone(),
                against: against.id().clone(),
                battles,
                win: points / battles as f64,
                interval: Interval::of_score(points, battles),
            };
            if battles > 0 {
                table.push(versus(row, column, points));
                table.extend((!teams.has_lineups()).then(|| versus(column, row, battles as f64 - points)));
            }
        }
        table
    }

    /// Gives the score of the cell's row. Every cell meets the same teams and dice.
    fn fight_one(&self, ring: &mut Ring<'_>, number: u64) -> Option<f64> {
        let teams = self.contest.teams;
        let [row, column] = self.cells[(number / self.battles_in_a_cell) as usize];
        let trial = number % self.battles_in_a_cell;
        let side = teams.side_of(trial);
        let (mut lineup, random) = teams.draw(trial);
        if !teams.has_lineups() {
            lineup[Side::Defender as usize] = lineup[Side::Attacker as usize].clone();
        }
        let team_of = |of: Side| -> Vec<Fighter> {
            let entry = if of == side { row } else { column };
            if self.contest.kind == Kind::Character {
                return vec![Fighter::character(entry.id()); self.copies];
            }
            lineup[of as usize].iter().map(|&unit| self.contest.variant(teams.unit(unit), entry).fighter).collect()
        };
        let fight = ring.fight([Side::Attacker, Side::Defender].map(team_of), random)?;
        Some(score(fight.battle.outcome, side))
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    battles: u64,
    points: f64,
}
