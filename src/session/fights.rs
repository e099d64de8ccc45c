//! The battle that a session is in, and what it remembers of the last one.

use serde::{Deserialize, Serialize};

use super::{Play, State};
use crate::battle::encounter::Agenda;
use crate::battle::{Fight, Matchup, Resolution, Stage, Status};
use crate::content::Data;
use crate::{Diagnostic, Id, Result};

/// What `power(who)` and `fired(skill)` read.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LastBattle {
    pub powers: Vec<(Id, f64)>,
    pub fired: Vec<Id>,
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

/// A method that can end a fight gives the fight when it does.
impl Play<'_> {
    /// Starts a battle and runs it to its first pause.
    pub fn start_fight(&mut self, matchup: &Matchup) -> Result<Option<Box<Fight>>> {
        self.state.check_no_fight()?;
        let mut fight = Box::new(self.stage().all_or_nothing(|stage| Fight::prepare(stage, matchup))?);
        fight.begin(&mut self.host, matchup.seed.unwrap_or_else(|| self.state.random.seed()));
        self.state.random.hand_forced_to(&mut fight.random);
        Ok(self.run_fight(fight))
    }

    /// Sets a battle up without any effect on the session. It gives the seed that the battle would get, too.
    pub fn prepare_trial(&mut self, matchup: &Matchup) -> Result<Trial> {
        let stage = &mut self.stage();
        let savepoint = stage.savepoint();
        let fight = Fight::prepare(stage, &matchup.by_policy());
        let seed = matchup.seed.unwrap_or_else(|| stage.cx.random.seed());
        let warnings = stage.roll_back(savepoint).iter().filter_map(|event| event.diagnostic()).cloned().collect();
        Ok(Trial { fight: fight?, seed, warnings })
    }

    /// Does something in the paused fight, and runs on to the next pause. If that is refused, nothing has changed.
    pub fn in_fight(
        &mut self,
        act: impl FnOnce(&mut Stage<'_>, &mut Agenda) -> Result<()>,
    ) -> Result<Option<Box<Fight>>> {
        let no_fight = || Diagnostic::error("no fight is under way").with_code("no_fight").with_hint("start one first");
        let fight = self.state.fight.as_mut().ok_or_else(no_fight)?;
        fight.world.share_numbers(&mut self.state.world);
        let (mut stage, agenda) = fight.stage_and_agenda(&mut self.host);
        stage.all_or_nothing(|stage| act(stage, agenda))?;
        drop(stage);
        Ok(self.state.fight.take().and_then(|fight| self.run_fight(fight)))
    }

    /// Runs a turn-based fight on, if a change from outside has taken away the decision that it was waiting for.
    #[inline]
    pub fn unstick_fight(&mut self) {
        let is_stuck = |fight: &mut Box<Fight>| {
            let (stage, agenda) = fight.stage_and_agenda(&mut self.host);
            let scene = stage.scene();
            scene.is(Resolution::Turns) && !agenda.awaits_decision(scene) && scene.dormant_fighter().is_none()
        };
        if let Some(fight) = self.state.fight.take_if(is_stuck) {
            self.run_fight(fight);
        }
    }

    fn run_fight(&mut self, mut fight: Box<Fight>) -> Option<Box<Fight>> {
        if fight.run(&mut self.host) == Status::Over {
            fight.write_back(&mut self.stage());
            self.remember(&fight);
            return Some(fight);
        }
        let world = &mut self.state.world;
        fight.world.share_numbers(world);
        for (_, home) in fight.homes() {
            if !world.entity(home).is_away {
                world.set_away(home, true);
            }
        }
        self.state.fight = Some(fight);
        None
    }

    fn remember(&mut self, fight: &Fight) {
        let battle = &fight.battle;
        let powers = fight.world.present().map(|(unit, entity)| (entity.id.clone(), fight.score(unit))).collect();
        let fired =
            battle.roster().skills.iter().filter(|skill| skill.fired.in_battle).map(|skill| skill.id.clone()).collect();
        self.state.last_battle = LastBattle { powers, fired };
        let world = &mut self.state.world;
        world.set_flag("battle.outcome", Data::Text(battle.outcome.name().into()));
        world.set_flag("battle.attempts", Data::Number(battle.attempt.into()));
        world.set_flag("battle.rounds", Data::Number(battle.round.into()));
    }
}

/// A battle that is set up to be fought many times, apart from its session.
pub(crate) struct Trial {
    pub fight: Fight,
    pub seed: u64,
    /// What setting it up had to say.
    pub warnings: Vec<Diagnostic>,
}
