//! Fights one chunk of a simulation's battles.

use std::ops::Range;

use super::abilities::Accounts;
use super::guard::Guard;
use super::problems::take_problems;
use super::report::Replay;
use crate::Diagnostic;
use crate::battle::ledger::Ledger;
use crate::battle::{Fight, Status};
use crate::event::{Log, Mode, Outcome};
use crate::random::nth_seed;

/// In how many battles each of these was so of one skill on one unit.
#[derive(Clone, Copy, Default)]
pub(super) struct SkillCounts {
    pub fired: u64,
    pub fired_and_won: u64,
    pub suppressed: u64,
}

#[derive(Clone)]
pub(super) struct Chunk {
    pub battles: Vec<Replay>,
    /// How many of them, from the first, ran with no script held back by the guard.
    pub replayable: usize,
    pub skills: Vec<SkillCounts>,
    pub accounts: Accounts,
    pub problems: Vec<Diagnostic>,
    /// The rules failed in the battle after its last, which ends the run.
    pub has_failed: bool,
}

impl Chunk {
    /// Fights the battles of a run that have these numbers. No events are built.
    pub fn fight(prepared: &Fight, guard: &Guard<'_>, run_seed: u64, numbers: Range<u64>) -> Chunk {
        let mut fight = prepared.clone();
        if fight.battle.mode() == Mode::Encounter {
            fight.battle.ledger = Some(Ledger::new(prepared.world.entities().len()));
        }
        let mut log = Log::new(false, 0);
        let mut host = guard.host(&mut log);
        let mut chunk = Chunk {
            battles: Vec::with_capacity((numbers.end - numbers.start) as usize),
            replayable: 0,
            skills: vec![SkillCounts::default(); prepared.battle.roster().skills.len()],
            accounts: Accounts::default(),
            problems: Vec::new(),
            has_failed: false,
        };
        for seed in numbers.map(|number| nth_seed(run_seed, number)) {
            let is_replayable = guard.is_idle();
            fight.begin(&mut host, seed);
            if let Status::Failed(fault) = fight.run(&mut host) {
                chunk.problems.push(fault.with_note(format!("in the battle with seed {seed}, where the run stopped")));
                chunk.has_failed = true;
                break;
            }
            chunk.replayable += usize::from(is_replayable);
            if let Some(ledger) = &mut fight.battle.ledger {
                chunk.accounts.collect(ledger);
            }
            let battle = &fight.battle;
            let outcome = battle.outcome;
            let [attacker_total, defender_total] = battle.totals;
            let attempts = battle.attempt;
            let rounds = battle.round;
            chunk.battles.push(Replay { seed, outcome, attacker_total, defender_total, attempts, rounds });
            for (counts, skill) in chunk.skills.iter_mut().zip(&battle.roster().skills) {
                let won = outcome.seen_by(battle.roster().unit(skill.unit).side) == Outcome::Win;
                counts.fired += u64::from(skill.fired.in_battle);
                counts.fired_and_won += u64::from(skill.fired.in_battle & won);
                counts.suppressed += u64::from(skill.suppressed);
            }
            if host.log.mark() > 0 {
                let note = format!("first in the battle with seed {seed}");
                chunk.problems.extend(take_problems(host.log).map(|problem| problem.with_note(&note)));
            }
        }
        chunk
    }
}
