//! Simulations of many battles.

use super::Game;
use crate::battle::Fight;
use crate::{Diagnostic, Matchup, Result, SimReport};

impl Game<'_> {
    /// Fights a battle many times over, each from its own seed, and changes nothing in the session.
    pub fn simulate(&mut self, matchup: &Matchup, battles: u64) -> Result<SimReport> {
        let (before, mark) = (self.session.state.clone(), self.log.mark());
        let mut play = self.play();
        let prepared =
            Fight::prepare(&mut play.stage(), &Matchup { played: Vec::new(), real_time: false, ..matchup.clone() });
        let seed = matchup.seed.unwrap_or_else(|| play.state.random.seed());
        let report = prepared.map(|mut fight| crate::balance::simulate(&mut fight, &play.host, battles, seed));
        self.session.state = before;
        let warnings: Vec<Diagnostic> =
            self.log.take_since(mark).iter().filter_map(|event| event.diagnostic()).cloned().collect();
        report.map(|mut report| (report.diagnostics.splice(0..0, warnings).count(), report).1)
    }
}
