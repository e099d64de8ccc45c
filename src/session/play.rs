//! A session's state together with what playing it needs, and how a call that is refused leaves it as it was.

use super::{LastBattle, State};
use crate::battle::{Fight, Host, Savepoint, Stage, Venue, hooks};
use crate::content::{Item, Ruleset};
use crate::id::EntityId;
use crate::random::Random;
use crate::world::World;
use crate::{Id, Result};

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

    /// Acts on the entity of an id. If that is refused nothing has changed, and a character is not even spawned.
    #[inline]
    pub fn on<T>(&mut self, who: &str, act: impl FnOnce(&mut Stage<'_>, EntityId) -> Result<T>) -> Result<T> {
        if let Some((_, unit)) = self.state.stepped_unit(self.host.content, who) {
            return self.on_unit(unit, act);
        }
        self.stage().all_or_nothing(|stage| {
            let entity = find_or_spawn(stage, who)?;
            act(stage, entity)
        })
    }

    fn on_unit<T>(&mut self, unit: EntityId, act: impl FnOnce(&mut Stage<'_>, EntityId) -> Result<T>) -> Result<T> {
        let acted = self.stage().in_fight(|fight, host| fight.stage(host).all_or_nothing(|stage| act(stage, unit)));
        acted.unwrap_or_else(|| Err(super::fights::no_fight()))
    }

    /// [`Play::on`] for an action that is refused, if at all, before it changes anything. A savepoint would copy each entity
    /// that it writes to, which takes longer than most actions do.
    #[inline]
    pub fn on_checked<T>(&mut self, who: &str, act: impl FnOnce(&mut Stage<'_>, EntityId) -> Result<T>) -> Result<T> {
        match self.state.world.find(self.host.content, who) {
            Some(entity) if self.state.fight.is_none() => act(&mut self.stage(), entity),
            _ => self.on(who, act),
        }
    }

    /// Reads the entity of an id where it is now. A character that is not spawned is read as it would be, and stays so.
    #[inline]
    pub fn read<T>(&self, who: &str, read: impl FnOnce(&World, EntityId) -> T) -> Result<T> {
        let Host { content, scripts, .. } = self.host;
        if let Some((fight, unit)) = self.state.stepped_unit(content, who) {
            return Ok(read(&fight.world, unit));
        }
        let Some(entity) = self.state.world.find(content, who) else {
            let (scratch, entity) = self.state.world.preview_spawn(content, scripts, who)?;
            return Ok(read(&scratch, entity));
        };
        let fighter = self.state.fight.as_ref().and_then(|fight| Some((&fight.world, fight.unit_of(entity)?)));
        let (world, entity) = fighter.unwrap_or((&self.state.world, entity));
        Ok(read(world, entity))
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

/// The entity of an id, spawned from its character on first use.
#[inline]
pub(crate) fn find_or_spawn(stage: &mut Stage<'_>, who: &str) -> Result<EntityId> {
    match stage.world.find(stage.cx.content, who) {
        Some(entity) => Ok(entity),
        None => hooks::change(stage, |world, cx| world.find_or_spawn(cx, who)),
    }
}
