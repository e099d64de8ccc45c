//! Simulations of many battles, and the ranking of skills.

use std::sync::Arc;

use super::Game;
use crate::balance::Content;
use crate::battle::{Fight, Scripts};
use crate::content::Registry;
use crate::engine::{Dispatch, Library};
use crate::event::Log;
use crate::{BalanceOptions, BalanceReport, Engine, Matchup, Result, SimOptions, SimReport, Simulation};

impl Content for Library {
    fn registry(&self) -> &Registry {
        &self.registry
    }

    fn scripts(self: Arc<Self>) -> Box<dyn Scripts> {
        Box::new(Dispatch::new(self))
    }
}

/// Simulations. None changes anything in the session, its random stream included.
impl Game<'_> {
    /// Fights a battle many times over, on all cores. [`Game::simulation`] has the other choices.
    ///
    /// # Errors
    /// If a side is empty, or an id is unknown.
    pub fn simulate(&mut self, matchup: &Matchup, battles: u64) -> Result<SimReport> {
        Ok(self.simulation(matchup)?.run(&SimOptions::default().battles(battles)))
    }

    /// Sets a matchup up to be fought many times, with every decision made by policy. Each battle's seed is made from
    /// the matchup's.
    ///
    /// # Errors
    /// If a side is empty, or an id is unknown.
    pub fn simulation(&mut self, matchup: &Matchup) -> Result<Simulation> {
        let (content, mut log) = (self.dispatch.library.clone(), Log::new(false, 0));
        let mut play = self.play();
        let mut copy = play.state.clone();
        (play.state, play.host.log) = (&mut copy, &mut log);
        let by_policy = Matchup { played: Vec::new(), real_time: false, ..matchup.clone() };
        let fight = Fight::prepare(&mut play.stage(), &by_policy)?;
        let seed = matchup.seed.unwrap_or_else(|| copy.random.seed());
        let warnings = log.take_since(0).iter().filter_map(|event| event.diagnostic()).cloned().collect();
        Ok(Simulation { content, fight, seed, warnings })
    }
}

impl Engine {
    /// Ranks every skill by what it adds to the win rate of random teams of the mods' characters. The same mods and
    /// options give the same report every time.
    ///
    /// # Errors
    /// If the options name an unknown skill or mod, or teams past the limit of units.
    pub fn balance(&self, options: &BalanceOptions) -> Result<BalanceReport> {
        let library = self.library();
        crate::balance::rank(library.clone(), library.rules(), options)
    }
}
