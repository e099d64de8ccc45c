//! A session's entities by their ids, as a host and a scenario name them.

use super::naming::find_or_spawn;
use super::{Play, State};
use crate::battle::encounter::single_use;
use crate::battle::{Hit, HitKind, Source, Stage, Venue, Who, Workings, hooks, operations};
use crate::content::{Data, Registry};
use crate::event::Event;
use crate::expr::Expr;
use crate::random::Random;
use crate::world::{Application, Cx, Entity, Roller, can_fail_to_activate};
use crate::{Diagnostic, Id, Result};

impl State {
    /// The party, less its dormant members.
    pub fn active_party<'a>(&'a self, content: &'a Registry) -> impl Iterator<Item = &'a Id> {
        let is_dormant =
            |id: &Id| self.world.find(content, id).is_some_and(|member| self.world.entity(member).is_dormant());
        self.party.iter().filter(move |id| !is_dormant(id))
    }
}

impl Play<'_> {
    /// Without `character`, the character with the entity's own id serves, if there is one.
    pub fn spawn(&mut self, id: &str, entity_type: Option<&str>, character: Option<&str>) -> Result<()> {
        let content = self.host.content;
        if id.is_empty() || self.state.world.find(content, id).is_some() {
            let error = Diagnostic::error(format!("there is already an entity `{id}`, or that id is empty"));
            return Err(error.with_code("exists").with_hint("give the new one an id of its own"));
        }
        let named = character.map(|character| content.characters.require(character)).transpose()?;
        let character = named.or(content.characters.get(id));
        let mut entity = Entity::new(id.into(), character.map(|character| character.meta.id().clone()));
        entity.given_type = entity_type.map(Id::from);
        hooks::change(&mut self.stage(), |world, cx| world.spawn(cx, entity));
        Ok(())
    }

    pub fn despawn(&mut self, who: &str) -> Result<()> {
        let content = self.host.content;
        let entity = self.state.world.find(content, who);
        if self.name(who)?.is_fighting(&self.state.world) {
            let error = Diagnostic::error(format!("`{who}` is in a fight"));
            return Err(error.with_code("busy").with_hint("finish the fight first, or call `leave_fight`"));
        }
        let entity = entity.ok_or_else(|| self.state.world.unknown(content, who))?;
        self.leave_party(who)?;
        let stage = &mut self.stage();
        hooks::change(stage, |world, cx| world.strip(cx, entity));
        // An `on_remove` hook may have put something back.
        stage.world.strip(&mut stage.cx, entity);
        stage.world.drop_signals();
        stage.world.forget(entity);
        Ok(())
    }

    fn party_member(&mut self, who: &str) -> Result<crate::event::UnitRef> {
        self.stage().all_or_nothing(|stage| find_or_spawn(stage, who).map(|member| stage.world.unit_ref(member)))
    }

    pub fn join_party(&mut self, who: &str) -> Result<()> {
        let unit = self.party_member(who)?;
        if !self.state.party.contains(&unit.id) {
            self.state.party.push(unit.id.clone());
            self.host.log.push(|| Event::PartyChanged { unit, joined: true });
        }
        Ok(())
    }

    pub fn leave_party(&mut self, who: &str) -> Result<()> {
        let unit = self.party_member(who)?;
        if let Some(position) = self.state.party.iter().position(|member| *member == unit.id) {
            self.state.party.remove(position);
            self.host.log.push(|| Event::PartyChanged { unit, joined: false });
        }
        Ok(())
    }

    pub fn set_stat(&mut self, who: &str, code: &str, value: f64) -> Result<()> {
        self.on_checked(who, |stage, entity| operations::set_stat(stage, entity, code, value))
    }

    pub fn add_buff(&mut self, who: &str, buff: &str) -> Result<()> {
        let content = self.host.content;
        let add =
            |stage: &mut Stage<'_>, entity| operations::add_buff(stage, entity, Application::named(content, buff)?);
        if content.buffs.get(buff).is_some_and(|buff| can_fail_to_activate(buff)) {
            self.on(who, add)
        } else {
            self.on_checked(who, add)
        }
    }

    pub fn remove_buff(&mut self, who: &str, buff: &str) -> Result<()> {
        self.on_checked(who, |stage, entity| operations::remove_buff(stage, entity, buff))
    }

    pub fn deactivate_buff(&mut self, who: &str, buff: &str) -> Result<()> {
        self.on_checked(who, |stage, entity| operations::deactivate_buff(stage, entity, buff))
    }

    pub fn restore(&mut self, who: &str) -> Result<()> {
        self.on_checked(who, operations::restore)
    }

    pub fn set_resource(&mut self, who: &str, resource: &str, amount: f64) -> Result<()> {
        let resource = self.host.content.resource(resource)?;
        self.on_checked(who, |stage, entity| {
            operations::set_resource(stage, entity, resource, amount);
            Ok(())
        })
    }

    pub fn equip(&mut self, who: &str, item: &str) -> Result<()> {
        let item = self.host.content.items.require(item)?;
        self.on_checked(who, |stage, entity| operations::equip(stage, entity, item))
    }

    pub fn unequip(&mut self, who: &str, item: &str) -> Result<bool> {
        let item = self.host.content.items.require(item)?;
        self.on_checked(who, |stage, entity| operations::unequip(stage, entity, item))
    }

    pub fn set_rank(&mut self, who: &str, of: &str, rank: u32) -> Result<()> {
        self.on_checked(who, |stage, entity| operations::set_rank(stage, entity, of, rank))
    }

    pub fn grant_ability(&mut self, who: &str, ability: &str) -> Result<()> {
        let ability = self.host.content.abilities.require(ability)?.meta.id();
        self.on_checked(who, |stage, entity| operations::give_ability(stage, entity, ability).map(drop))
    }

    pub fn remove_ability(&mut self, who: &str, ability: &str) -> Result<()> {
        let ability = self.host.content.abilities.require(ability)?.meta.id();
        self.on_checked(who, |stage, entity| operations::forbid_ability(stage, entity, ability))
    }

    /// Gives back this much health, as any heal does. Gives what was regained.
    pub fn heal(&mut self, who: &str, amount: f64) -> Result<f64> {
        self.on_checked(who, |stage, target| {
            let hit = Hit::new(Source::default(), target, HitKind::Exact);
            Ok(operations::heal(stage, hit, Workings::unexplained(amount)))
        })
    }

    /// Takes exactly this much health.
    pub fn damage(&mut self, who: &str, amount: f64) -> Result<()> {
        self.on_checked(who, |stage, target| {
            operations::damage(
                stage,
                Hit::new(Source::default(), target, HitKind::Exact),
                Workings::unexplained(amount),
            );
            Ok(())
        })
    }

    pub fn emit(&mut self, who: &str, event: &str, fields: Data) -> Result<()> {
        self.on_checked(who, |stage, entity| {
            operations::emit(stage, entity, event, fields);
            Ok(())
        })
    }

    pub fn link(&mut self, from: &str, to: &str, pull: bool) -> Result<()> {
        self.on_pair([from, to], |stage, from, to| operations::link(stage, from, to, pull))
    }

    pub fn unlink(&mut self, from: &str, to: &str) -> Result<()> {
        self.on_pair([from, to], operations::unlink)
    }

    pub fn use_ability(&mut self, who: &str, ability: &str, target: Option<&str>) -> Result<()> {
        let ability = self.host.content.abilities.require(ability)?;
        let user = self.name(who)?;
        let target = target.map(|target| self.name(target)).transpose()?;
        self.stage().all_or_nothing(|stage| {
            let user = user.or_spawn(stage)?;
            let target = target.map(|target| target.or_spawn(stage)).transpose()?;
            single_use::run(stage, user, ability, target)
        })
    }

    /// Evaluates a formula for an entity, or for nobody, with `dice` in place of the session's stream if they are given.
    pub fn evaluate<T>(
        &mut self,
        formula: &Expr,
        who: Option<&str>,
        dice: Option<&mut Random>,
        evaluate: impl FnOnce(&Expr, &mut Roller<'_>) -> Result<T>,
    ) -> Result<T> {
        let who = who.map(|who| self.name(who)).transpose()?;
        self.stage().all_or_nothing(|stage| {
            let (world, holder) = match (who.map(|who| who.or_spawn(stage)).transpose()?, &stage.venue) {
                (Some(Who::Entity(entity)), venue) => {
                    let (world, holder) = venue.whereabouts(stage.world, entity);
                    (world, Some(holder))
                }
                (Some(Who::Unit(unit)), Venue::Session(Some(fight))) => (&fight.world, Some(unit)),
                _ => (&*stage.world, None),
            };
            let Cx { content, functions, .. } = stage.cx;
            let mut cx = Cx::new(content, functions, dice.unwrap_or(stage.cx.random), stage.cx.log);
            evaluate(formula, &mut world.roller(&mut cx, holder, holder))
        })
    }
}
