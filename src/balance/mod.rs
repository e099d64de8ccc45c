//! Many battles, and their statistics.

use serde::Serialize;

use crate::Diagnostic;
use crate::battle::{Fight, Host};
use crate::event::{Log, Outcome};
use crate::random::nth_seed;

/// What a batch of battles came to, for the attacker.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SimReport {
    /// The seed that each battle's own was made from.
    pub seed: u64,
    /// How many were fought.
    pub battles: u64,
    /// The share that the attacker won.
    pub win: f64,
    /// The share that was drawn.
    pub draw: f64,
    /// The share that the attacker lost.
    pub loss: f64,
    /// The attacker's average total.
    pub mean_attacker_total: f64,
    /// The defender's average total.
    pub mean_defender_total: f64,
    /// The problems that came up, each once.
    pub diagnostics: Vec<Diagnostic>,
}

/// Fights a prepared battle `battles` times, each from its own seed. No events are built.
pub(crate) fn simulate(fight: &mut Fight, host: &Host<'_>, battles: u64, seed: u64) -> SimReport {
    let mut host = Host { content: host.content, scripts: host.scripts, log: &mut Log::new(false, 0) };
    let (mut outcomes, mut totals) = ([0u64; 3], [0.0; 2]);
    for index in 0..battles {
        fight.begin(&mut host, nth_seed(seed, index));
        fight.run(&mut host);
        outcomes[fight.battle.outcome as usize] += 1;
        totals = [totals[0] + fight.battle.totals[0], totals[1] + fight.battle.totals[1]];
    }
    let share = |sum: f64| sum / battles.max(1) as f64;
    let [win, draw, loss] =
        [Outcome::Win, Outcome::Draw, Outcome::Loss].map(|outcome| share(outcomes[outcome as usize] as f64));
    let diagnostics = host.log.take_since(0).iter().filter_map(|event| event.diagnostic()).cloned().collect();
    SimReport {
        seed,
        battles,
        win,
        draw,
        loss,
        mean_attacker_total: share(totals[0]),
        mean_defender_total: share(totals[1]),
        diagnostics,
    }
}
