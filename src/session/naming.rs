//! Whom a host or a scenario means by `who`, and acting on that one wherever it is.

use super::{Play, State};
use crate::battle::encounter::Refusal;
use crate::battle::{Fight, Host, Place, Stage, Who, hooks, no_fight};
use crate::content::Registry;
use crate::id::EntityId;
use crate::world::World;
use crate::{Diagnostic, Result};

impl State {
    /// A place in the fight; else an entity; else a unit of the fight. `None` for an id that nobody has yet.
    ///
    /// A scenario that steps through a fight means its units before the entities that sit it out.
    #[inline]
    fn look_up(&self, content: &Registry, who: &str) -> Result<Option<Who>> {
        let entity = self.world.find(content, who);
        let Some(fight) = &self.fight else { return Ok(entity.map(Who::Entity)) };
        let unit = match (Place::from_text(who), entity) {
            (Some(place), _) => Some(fight.battle.roster().at(place).ok_or_else(|| Refusal::nobody_at(place))?),
            (None, Some(entity)) if !self.story.steps_fight || self.world.entity(entity).is_away => None,
            (None, _) => fight.find(content, who),
        };
        let in_fight = unit.map(|unit| fight.home_of(unit).map_or(Who::Unit(unit), Who::Entity));
        Ok(in_fight.or(entity.map(Who::Entity)))
    }
}

/// Someone who has been named, and may be a character that is yet to be spawned.
#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    id: &'a str,
    found: Option<Who>,
}

impl Named<'_> {
    fn is_only_a_unit(self) -> bool {
        matches!(self.found, Some(Who::Unit(_)))
    }

    pub fn is_fighting(self, session: &World) -> bool {
        self.is_only_a_unit() || matches!(self.found, Some(Who::Entity(entity)) if session.entity(entity).is_away)
    }

    #[inline]
    pub fn or_spawn(self, session: &mut Stage<'_>) -> Result<Who> {
        self.found.map_or_else(|| find_or_spawn(session, self.id).map(Who::Entity), Ok)
    }
}

impl Play<'_> {
    #[inline]
    pub(super) fn name<'a>(&self, id: &'a str) -> Result<Named<'a>> {
        Ok(Named { id, found: self.state.look_up(self.host.content, id)? })
    }

    /// Acts on the entity of an id. If that is refused nothing has changed, and a character is not even spawned.
    #[inline]
    pub fn on<T>(&mut self, who: &str, act: impl FnOnce(&mut Stage<'_>, EntityId) -> Result<T>) -> Result<T> {
        let who = self.name(who)?;
        self.stage().all_or_nothing(|session| match who.or_spawn(session)? {
            Who::Entity(entity) => act(session, entity),
            Who::Unit(unit) => in_the_fight(session, |stage| act(stage, unit)),
        })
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

    /// [`Play::on`] for two who must be in one world.
    pub(super) fn on_pair(
        &mut self,
        pair: [&str; 2],
        act: impl FnOnce(&mut Stage<'_>, EntityId, EntityId) -> Result<()>,
    ) -> Result<()> {
        let [first, second] = [self.name(pair[0])?, self.name(pair[1])?];
        self.stage().all_or_nothing(|session| match [first.or_spawn(session)?, second.or_spawn(session)?] {
            [Who::Entity(first), Who::Entity(second)] => act(session, first, second),
            both => match both.map(|who| session.unit_in_fight(who)) {
                [Some(first), Some(second)] => in_the_fight(session, |stage| act(stage, first, second)),
                _ => {
                    let unit = if first.is_only_a_unit() { first.id } else { second.id };
                    Err(Diagnostic::error(format!("`{unit}` exists only in the fight, and the other is not in it"))
                        .with_code("target")
                        .with_hint("have it fight as an entity of the session"))
                }
            },
        })
    }

    /// Asks about someone on the stage that it is on. That may run hooks, and changes nothing.
    pub fn ask<T>(&mut self, who: &str, question: impl FnOnce(&mut Stage<'_>, EntityId) -> T) -> Result<T> {
        let who = self.name(who)?;
        let session = &mut self.stage();
        let savepoint = session.savepoint();
        let answer = who.or_spawn(session).and_then(|who| match (session.unit_in_fight(who), who) {
            (None, Who::Entity(entity)) => Ok(question(session, entity)),
            (Some(unit), _) | (None, Who::Unit(unit)) => {
                in_the_fight(session, |stage| Ok(stage.with_trials(|stage| question(stage, unit)).0))
            }
        });
        session.roll_back(savepoint);
        answer
    }

    /// Reads someone where it is now. A character that is not spawned is read as it would be, and stays so.
    #[inline]
    pub fn read<T>(&self, who: &str, read: impl FnOnce(&World, EntityId) -> T) -> Result<T> {
        let Host { content, scripts, .. } = self.host;
        let fight = self.state.fight.as_deref();
        match self.state.look_up(content, who)? {
            Some(Who::Unit(unit)) => Ok(read(&fight.ok_or_else(no_fight)?.world, unit)),
            Some(Who::Entity(entity)) => {
                let fighter = fight.and_then(|fight| Some((&fight.world, fight.unit_of(entity)?)));
                let (world, entity) = fighter.unwrap_or((&self.state.world, entity));
                Ok(read(world, entity))
            }
            None => {
                let (scratch, entity) = self.state.world.preview_spawn(content, scripts, who)?;
                Ok(read(&scratch, entity))
            }
        }
    }
}

fn in_the_fight<T>(session: &mut Stage<'_>, act: impl FnOnce(&mut Stage<'_>) -> Result<T>) -> Result<T> {
    let acted = session.in_fight(|fight: &mut Fight, host| act(&mut fight.stage_for_host(host)));
    acted.unwrap_or_else(|| Err(no_fight()))
}

/// The entity of an id, spawned from its character on first use.
#[inline]
pub(super) fn find_or_spawn(stage: &mut Stage<'_>, who: &str) -> Result<EntityId> {
    match stage.world.find(stage.cx.content, who) {
        Some(entity) => Ok(entity),
        None => hooks::change(stage, |world, cx| world.find_or_spawn(cx, who)),
    }
}
