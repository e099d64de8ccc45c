//! A session's state together with what playing it needs, and how a call that is refused leaves it as it was.

use super::{LastBattle, State};
use crate::Id;
use crate::battle::{Fight, Host, Savepoint, Stage, Venue};
use crate::content::{Item, Ruleset};
use crate::random::Random;

pub(crate) struct Play<'a> {
    pub host: Host<'a>,
    pub state: &'a mut State,
    pub rules: &'a Item<Ruleset>,
}

/// A savepoint for a call that may do more than a stage can: start or end a fight, or change the party.
#[must_use]
pub(crate) struct Checkpoint {
    savepoint: Savepoint,
    random: Random,
    party: Vec<Id>,
    fight: Option<Box<Fight>>,
    last_battle: LastBattle,
    steps_fight: bool,
}

impl Play<'_> {
    /// The session's own world, from which the paused fight can be reached.
    #[inline]
    pub fn stage(&mut self) -> Stage<'_> {
        let scripts = self.host.scripts;
        let State { random, world, fight, .. } = self.state;
        Stage::new(self.host.cx(random), scripts, self.rules, world, Venue::Session(fight.as_deref_mut()))
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        let fight = self.state.fight.take();
        let savepoint = self.stage().savepoint();
        self.state.fight.clone_from(&fight);
        let State { random, party, last_battle, story, .. } = &*self.state;
        let steps_fight = story.steps_fight;
        Checkpoint {
            savepoint,
            fight,
            steps_fight,
            random: random.clone(),
            party: party.clone(),
            last_battle: last_battle.clone(),
        }
    }

    pub fn commit(&mut self, checkpoint: Checkpoint) {
        self.stage().commit(checkpoint.savepoint);
    }

    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        let Checkpoint { savepoint, random, party, fight, last_battle, steps_fight } = checkpoint;
        self.state.story.steps_fight = steps_fight;
        self.stage().roll_back_call(savepoint);
        self.state.random = random;
        self.state.party = party;
        let dropped = std::mem::replace(&mut self.state.fight, fight);
        if let (Some(fight), Some(dropped)) = (&mut self.state.fight, dropped) {
            fight.world.switch_off_again(dropped.world.list_switched_off());
        }
        self.state.last_battle = last_battle;
    }
}
