//! Simulations of many battles, and the ranking of skills.

use std::sync::Arc;

use super::Game;
use crate::balance::Content;
use crate::battle::Scripts;
use crate::content::Registry;
use crate::engine::{Dispatch, Library};
use crate::event::Log;
use crate::loader::Mods;
use crate::session::Trial;
use crate::{BalanceOptions, BalanceReport, Engine, Matchup, Result, SimOptions, SimReport, Simulation};

impl Content for Library {
    fn registry(&self) -> &Registry {
        &self.registry
    }

    fn mods(&self) -> &Mods {
        &self.mods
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
        let content = self.dispatch.library.clone();
        // A log of its own, as the session's leaves out the warnings that it has given before.
        let mut log = Log::unread();
        let mut play = self.play();
        play.host.log = &mut log;
        let Trial { fight, seed, warnings } = play.prepare_trial(matchup)?;
        Ok(Simulation { content, fight, seed, warnings, memory: None })
    }
}

impl Engine {
    /// Ranks every skill, or every definition of another kind, by what it adds to the win rate of random teams of the
    /// mods' characters. The same mods and options give the same report every time.
    ///
    /// # Errors
    /// If the options name an unknown kind, id, mod or policy, or teams past the limit of units.
    pub fn balance(&self, options: &BalanceOptions) -> Result<BalanceReport> {
        let library = self.library();
        crate::balance::rank(library.clone(), library.rules(), options)
    }
}
