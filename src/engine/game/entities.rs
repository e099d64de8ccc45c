//! Entities, their attributes and buffs, and formulas rolled for them.

use super::Game;
use crate::battle::{Hit, HitKind, Stage};
use crate::content::Data;
use crate::world::{Application, Pool, World};
use crate::{Cause, Contribution, Diagnostic, Distribution, Formula, Id, Result, Roll, Value};

pub(super) fn finite(number: f64) -> Result<f64> {
    if number.is_finite() {
        Ok(number)
    } else {
        Err(Diagnostic::error(format!("{number} is not a finite number")).with_hint("check how it was worked out"))
    }
}

/// Entities and buffs. This part needs no battle and no game loop.
///
/// A fight runs on copies, which these calls neither read nor change. If its ruleset has `RestoreAllies` off, the copies
/// come home when it ends, and until then a change to one of its entities is refused with the code `busy`.
impl Game<'_> {
    #[inline]
    fn read<T>(&mut self, who: &str, read: impl FnOnce(&World, u32) -> T) -> Result<T> {
        if self.clock.is_some() {
            self.play();
        }
        self.session.state.world.peek(&self.dispatch.library.registry, &self.dispatch, who, read)
    }

    #[inline]
    fn on<T>(&mut self, who: &str, act: impl FnOnce(&mut Stage<'_>, u32) -> Result<T>) -> Result<T> {
        let mut play = self.play();
        play.check_not_away(who)?;
        let index = play.entity(who)?;
        act(&mut play.stage(), index)
    }

    /// Adds an entity of a type, such as `Player` or `Helmet`, which is what buffs propagate by.
    ///
    /// # Errors
    /// If the id is taken.
    pub fn spawn(&mut self, id: &str, entity_type: &str) -> Result<()> {
        self.play().spawn(id, Some(entity_type), None)
    }

    /// Adds an entity that has a character's attributes, skills and abilities.
    pub fn spawn_character(&mut self, id: &str, character: &str) -> Result<()> {
        self.play().spawn(id, None, Some(character))
    }

    /// Removes an entity, with its buffs and links.
    pub fn despawn(&mut self, who: &str) -> Result<()> {
        self.play().despawn(who)
    }

    /// The ids of all entities.
    pub fn entities(&self) -> Vec<Id> {
        self.session.state.world.present().map(|(_, entity)| entity.id.clone()).collect()
    }

    /// An attribute with buffs applied. One that is unset is 0.
    #[inline]
    pub fn stat(&mut self, who: &str, code: &str) -> Result<f64> {
        self.read(who, |world, index| world.entity(index).stat(code))
    }

    /// Each attribute that an entity has or that a buff has touched, with buffs applied.
    pub fn stats(&mut self, who: &str) -> Result<Vec<(Id, f64)>> {
        self.read(who, |world, index| {
            world.entity(index).stats().map(|(code, _, value)| (code.clone(), value)).collect()
        })
    }

    /// Sets an attribute's base value.
    pub fn set_stat(&mut self, who: &str, code: &str, value: f64) -> Result<()> {
        self.on(who, |stage, index| {
            finite(value).map(|value| stage.world.set_base(stage.cx.content, index, code, value))
        })
    }

    /// What goes into an attribute beside its base: one entry for each modifier of each stack, oldest first.
    pub fn contributions(&mut self, who: &str, code: &str) -> Result<Vec<Contribution>> {
        let content = self.dispatch.library.registry.clone();
        self.read(who, |world, index| world.contributions(&content, index, code))
    }

    /// Adds a buff.
    ///
    /// # Errors
    /// With the code `cycle` if it would close a cycle of derivations. Nothing is changed then.
    pub fn add_buff(&mut self, who: &str, buff: &str) -> Result<()> {
        self.on(who, |stage, index| stage.add_buff(index, Application::of(stage.cx.content, buff)?))
    }

    /// Removes a buff with all its stacks and timers, and its copies.
    ///
    /// # Errors
    /// With the code `not_source` for a copy that propagation made, and `passive` for one that a skill or item gives.
    pub fn remove_buff(&mut self, who: &str, buff: &str) -> Result<()> {
        self.on(who, |stage, index| stage.change(|world, cx| world.remove_buff(cx, index, buff)))
    }

    /// Takes one stack of a buff; at its source, from every copy too.
    pub fn deactivate_buff(&mut self, who: &str, buff: &str) -> Result<()> {
        self.on(who, |stage, index| stage.change(|world, cx| world.deactivate_buff(cx, index, buff)))
    }

    /// The active stacks of a buff on an entity, from all sources.
    pub fn stacks(&mut self, who: &str, buff: &str) -> Result<u32> {
        let buff = self.dispatch.library.registry.buffs.current_id(&buff.into());
        self.read(who, |world, index| world.entity(index).stacks(&buff))
    }

    /// Sends an event to an entity, with the fields that conditions read as `event.name`.
    pub fn emit(&mut self, who: &str, event: &str, fields: &[(&str, Value)]) -> Result<()> {
        let data = || Data::object(fields.iter().map(|(key, value)| (*key, value.clone().into())));
        self.on(who, |stage, index| {
            stage.emit(index, event, data);
            Ok(())
        })
    }

    /// Lets buffs propagate from one entity to another. With `pull`, the newcomer gets what is already spreading.
    pub fn link(&mut self, from: &str, to: &str, pull: bool) -> Result<()> {
        let to = self.play().entity(to)?;
        self.on(from, |stage, from| stage.change(|world, cx| world.link(cx, from, to, pull)))
    }

    /// Cuts a link, which takes away what came along it.
    pub fn unlink(&mut self, from: &str, to: &str) -> Result<()> {
        let to = self.play().entity(to)?;
        self.on(from, |stage, from| {
            stage.change(|world, cx| world.unlink(cx, from, to));
            Ok(())
        })
    }

    /// The health that an entity has left.
    pub fn health(&mut self, who: &str) -> Result<f64> {
        self.read(who, |world, index| world.entity(index).pool(Pool::Health))
    }

    /// Takes exactly this much health, unreduced.
    pub fn damage(&mut self, who: &str, amount: f64) -> Result<()> {
        self.on(who, |stage, index| {
            finite(amount)
                .map(|amount| _ = stage.damage(Hit::new(Cause::default(), None, index, amount, HitKind::Exact)))
        })
    }

    /// Fills an entity's pools, ends its cooldowns and puts it back on its feet.
    pub fn restore(&mut self, who: &str) -> Result<()> {
        self.play().restore(who)
    }

    /// The abilities that an entity can use, from everything that gives it one.
    pub fn abilities(&mut self, who: &str) -> Result<Vec<Id>> {
        Ok(self.abilities_with_givers(who)?.into_iter().map(|(id, _)| id).collect())
    }

    pub(in crate::engine) fn abilities_with_givers(&mut self, who: &str) -> Result<Vec<(Id, &'static str)>> {
        let library = self.dispatch.library.clone();
        let owned = |(id, giver): (&Id, &'static str)| (id.clone(), giver);
        self.read(who, |world, index| {
            world.entity(index).abilities(&library.registry, library.rules(), |_| true).into_iter().map(owned).collect()
        })
    }

    /// Uses an ability once outside a battle, ignoring teams. Costs, cooldowns, damage and buffs all last.
    ///
    /// # Errors
    /// If it is refused, with a code such as `cooldown` or `cost`. A refusal costs nothing, and is also an event.
    pub fn use_ability(&mut self, who: &str, ability: &str, target: Option<&str>) -> Result<()> {
        let mut play = self.play();
        [who].into_iter().chain(target).try_for_each(|who| play.check_not_away(who))?;
        play.stage().use_outside_battle(who, ability, target)
    }

    /// Rolls a formula for an entity, or for nobody, in which case every stat is 0.
    pub fn roll(&mut self, formula: &Formula, who: Option<&str>) -> Result<Roll> {
        let mut play = self.play();
        let index = who.map(|who| play.entity(who)).transpose()?;
        formula.0.roll(&mut play.state.world.roller(&mut play.host.cx(&mut play.state.random), index, index))
    }

    /// The odds of each result of a formula. It draws nothing from the session's stream.
    pub fn distribution(&mut self, formula: &Formula, who: Option<&str>) -> Result<Distribution> {
        let mut play = self.play();
        let index = who.map(|who| play.entity(who)).transpose()?;
        formula.0.distribution(&mut play.state.world.roller(
            &mut play.host.cx(&mut crate::random::Random::new(play.state.seed)),
            index,
            index,
        ))
    }
}
