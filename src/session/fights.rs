//! The battle that a session is in, and what it remembers of the last one.

use serde::{Deserialize, Serialize};

use super::{Play, State};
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

pub(super) fn in_a_fight(who: &str) -> Diagnostic {
    Diagnostic::error(format!("`{who}` is in a fight")).with_code("busy").with_hint("finish the fight first")
}

impl State {
    /// A scenario's fight counts until the scenario has gone on, as another battle would replace its result.
    pub fn check_no_fight(&self) -> Result<()> {
        let awaits_result = self.story.run.iter().flat_map(|run| &run.anchor).any(|anchor| !anchor.is_choice);
        let (message, hint) = match &self.fight {
            Some(_) => ("a fight is under way", "finish it or stop it first"),
            None if awaits_result => ("a scenario is waiting for the result of its fight", "call `resume` first"),
            None => return Ok(()),
        };
        Err(Diagnostic::error(message).with_code("busy").with_hint(hint))
    }
}

impl Play<'_> {
    /// Refuses a change to an entity that the fight under way would overwrite as it ends.
    #[inline]
    pub fn check_not_away(&self, who: &str) -> Result<()> {
        let lasting = self.state.fight.as_ref().filter(|fight| !fight.battle.rules(self.host.content).restore_allies);
        match lasting.is_some_and(|fight| self.state.world.find(who).is_some_and(|entity| fight.involves(entity))) {
            true => Err(in_a_fight(who)),
            false => Ok(()),
        }
    }

    /// Starts a battle and runs it to its first pause. It gives the battle if that is already over.
    pub fn start_fight(&mut self, matchup: &Matchup) -> Result<Option<Box<Fight>>> {
        self.state.check_no_fight()?;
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
