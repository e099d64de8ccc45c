//! The battle that a session is in, and what it remembers of the last one.

use serde::{Deserialize, Serialize};

use super::{Play, State};
use crate::battle::encounter::{self, Agenda, Refusal, turns};
use crate::battle::{Choice, Fight, FightView, Matchup, Resolution, Stage, Status, no_fight, send_home};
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
        let awaits_result = self.story.run.as_ref().is_some_and(|run| run.awaits_fight());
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
        let rules = matchup.rules.as_ref().and_then(|id| self.host.content.rulesets.get(id)).unwrap_or(self.rules);
        if rules.behavior.is_none() {
            return self.begin_fight(matchup);
        }
        // A script's rules may fail, and then not even the seed may have been drawn.
        let checkpoint = self.checkpoint();
        let result = self.begin_fight(matchup);
        match result {
            Ok(_) => self.commit(checkpoint),
            Err(_) => self.roll_back(checkpoint),
        }
        result
    }

    fn begin_fight(&mut self, matchup: &Matchup) -> Result<Option<Box<Fight>>> {
        let mut fight = Box::new(self.stage().all_or_nothing(|stage| Fight::prepare(stage, matchup))?);
        fight.begin(&mut self.host, matchup.seed.unwrap_or_else(|| self.state.random.seed()));
        self.state.random.hand_forced_to(&mut fight.random);
        let ended = self.run_fight(fight)?;
        for (_, home) in self.state.fight.iter().flat_map(|fight| fight.homes()) {
            self.state.world.set_away(home, true);
        }
        Ok(ended)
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

    /// Does something in the paused fight. If that is refused, nothing has changed.
    fn change_fight<T>(&mut self, act: impl FnOnce(&mut Stage<'_>, &mut Agenda) -> Result<T>) -> Result<T> {
        let fight = self.state.fight.as_mut().ok_or_else(no_fight)?;
        fight.world.share_numbers(&mut self.state.world);
        let (mut stage, agenda) = fight.stage_and_agenda(&mut self.host);
        let acted = stage.all_or_nothing(|stage| act(stage, agenda));
        drop(stage);
        fight.world.share_numbers(&mut self.state.world);
        if fight.battle.fault.is_some() {
            self.run_on()?;
        }
        acted
    }

    /// Runs the fight under way to its next pause.
    pub(super) fn run_on(&mut self) -> Result<Option<Box<Fight>>> {
        self.state.fight.take().map_or(Ok(None), |fight| self.run_fight(fight))
    }

    /// The fight under way as it stands, with the legal choices if it waits for one.
    pub fn view_fight(&mut self) -> Option<FightView> {
        let (mut stage, agenda) = self.state.fight.as_mut()?.stage_and_agenda(&mut self.host);
        Some(stage.without_effect(|stage| encounter::view(stage, agenda)))
    }

    /// Answers the decision that a turn-based fight is waiting for.
    pub fn decide(&mut self, choice: &Choice) -> Result<Option<Box<Fight>>> {
        self.go_on(Some(Resolution::Turns), |stage, agenda| match choice {
            // A reload can take a decision away, for example by stunning whoever had to make it.
            Choice::Auto | Choice::Pass if !agenda.awaits_decision(stage.scene()) => {
                agenda.end_lull();
                Ok(())
            }
            _ => turns::decide(stage, agenda, choice),
        })
    }

    /// [`Play::change_fight`] for a fight that can go on. `needed` is the kind that the call is for, unless it is for both.
    pub fn within_fight<T>(
        &mut self,
        needed: Option<Resolution>,
        act: impl FnOnce(&mut Stage<'_>, &mut Agenda) -> Result<T, Refusal>,
    ) -> Result<T> {
        self.change_fight(|stage, agenda| {
            if needed.is_some_and(|needed| !stage.scene().is(needed)) {
                let error = Diagnostic::error("this call is for the other kind of fight").with_code("wrong_fight");
                return Err(error.with_hint(
                    "a turn-based fight takes `decide`; a real-time one takes `cast`, `move_unit` and `advance_fight`",
                ));
            }
            agenda.check_complete(stage.scene())?;
            act(stage, agenda).map_err(|refusal| refusal.diagnostic(stage.scene()))
        })
    }

    /// The same, and then runs on to the next pause.
    pub fn go_on(
        &mut self,
        needed: Option<Resolution>,
        act: impl FnOnce(&mut Stage<'_>, &mut Agenda) -> Result<(), Refusal>,
    ) -> Result<Option<Box<Fight>>> {
        self.within_fight(needed, act)?;
        self.run_on()
    }

    pub fn stop_fight(&mut self) -> Result<Option<Box<Fight>>> {
        self.change_fight(|_, agenda| {
            agenda.stop();
            Ok(())
        })?;
        self.run_on()
    }

    /// Leaves all the rest of the fight's decisions to the policies.
    pub fn finish_fight(&mut self) -> Result<Option<Box<Fight>>> {
        let played = self.state.fight.as_mut().map(|fight| std::mem::take(&mut fight.played)).unwrap_or_default();
        let ended = self.go_on(Some(Resolution::Turns), |_, agenda| {
            agenda.stop_pausing();
            Ok(())
        });
        if let Some(fight) = &mut self.state.fight {
            fight.played = played;
        }
        ended
    }

    /// Runs a fight on, if a change from outside has taken away the decision that it was waiting for, queued a step, or
    /// made its rules fail.
    #[inline]
    pub fn unstick_fight(&mut self) {
        let is_stuck = |fight: &mut Box<Fight>| {
            let has_failed = fight.battle.fault.is_some();
            let (stage, agenda) = fight.stage_and_agenda(&mut self.host);
            let scene = stage.scene();
            let has_more_to_do =
                if scene.is(Resolution::Turns) { !agenda.awaits_decision(scene) } else { scene.has_queued_steps() };
            has_failed || has_more_to_do && agenda.check_complete(scene).is_ok()
        };
        if let Some(fight) = self.state.fight.take_if(is_stuck)
            && let Err(fault) = self.run_fight(fight)
        {
            self.host.log.report(fault);
        }
    }

    fn run_fight(&mut self, mut fight: Box<Fight>) -> Result<Option<Box<Fight>>> {
        let status = fight.run(&mut self.host);
        send_home(&mut self.state.world, fight.sent_home.drain(..));
        let story = &mut self.state.story;
        story.steps_fight &= matches!(status, Status::Paused);
        match status {
            Status::Over => {
                fight.write_back(&mut self.stage());
                self.remember(&fight);
                return Ok(Some(fight));
            }
            Status::Failed(fault) => {
                if let Some(run) = story.run.take_if(|run| run.awaits_fight()) {
                    story.park_before_fight(run);
                }
                fight.abandon(&mut self.stage());
                return Err(fault);
            }
            Status::Paused => {}
        }
        fight.world.share_numbers(&mut self.state.world);
        self.state.fight = Some(fight);
        Ok(None)
    }

    fn remember(&mut self, fight: &Fight) {
        let battle = &fight.battle;
        let powers = fight.units().map(|(unit, entity)| (entity.id.clone(), fight.score(unit))).collect();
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
