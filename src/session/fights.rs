//! The battle that a session is in, and what it remembers of the last one.

use serde::{Deserialize, Serialize};

use super::Play;
use crate::battle::{Fight, Matchup, Stage};
use crate::content::Data;
use crate::{Diagnostic, Id, Result};

/// What `power(who)` and `fired(skill)` read.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LastBattle {
    pub powers: Vec<(Id, f64)>,
    pub fired: Vec<Id>,
}

impl Play<'_> {
    /// Starts a battle and runs it to its first pause. It gives the battle if that is already over.
    pub fn start_fight(&mut self, matchup: &Matchup) -> Result<Option<Box<Fight>>> {
        if self.state.fight.is_some() {
            return Err(Diagnostic::error("a fight is already under way")
                .with_code("busy")
                .with_hint("finish it or stop it first"));
        }
        let mut fight = Box::new(Fight::prepare(&mut self.stage(), matchup)?);
        fight.begin(&mut self.host, matchup.seed.unwrap_or_else(|| self.state.random.seed()));
        self.state.random.hand_forced_to(&mut fight.random);
        self.state.fight = Some(fight);
        Ok(self.run_fight())
    }

    /// Does something in the paused fight, and runs on to the next pause. It gives the battle if that is over.
    pub fn in_fight(&mut self, act: impl FnOnce(&mut Stage<'_>) -> Result<()>) -> Result<Option<Box<Fight>>> {
        let no_fight = || Diagnostic::error("no fight is under way").with_code("no_fight").with_hint("start one first");
        act(&mut self.state.fight.as_mut().ok_or_else(no_fight)?.stage(&mut self.host))?;
        Ok(self.run_fight())
    }

    pub fn run_fight(&mut self) -> Option<Box<Fight>> {
        let mut fight = self.state.fight.take_if(|fight| fight.run(&mut self.host))?;
        fight.commit(&mut self.stage());
        let powers =
            (0..).zip(&fight.world.entities).map(|(unit, entity)| (entity.id.clone(), fight.score(unit))).collect();
        let fired = fight.battle.skills.iter().filter(|skill| skill.fired.1).map(|skill| skill.id.clone()).collect();
        self.state.last_battle = LastBattle { powers, fired };
        let flags = &mut self.state.world.stores.flags;
        flags.set("battle.outcome", Data::Text(fight.battle.outcome.name().into()));
        flags.set("battle.attempts", Data::Number(fight.battle.attempt.into()));
        flags.set("battle.rounds", Data::Number(fight.battle.encounter.round.into()));
        Some(fight)
    }
}
