//! Entities, their attributes and buffs, and formulas rolled for them.

use super::Game;
use crate::content::{Data, Giver};
use crate::engine::native::finite;
use crate::id::EntityId;
use crate::random::Random;
use crate::stat::StatId;
use crate::world::{Pool, World};
use crate::{Contribution, Distribution, Formula, Id, Result, Roll, Value};

/// Entities and buffs. This part needs no battle and no game loop.
///
/// A call that is refused changes nothing. One for a unit of a paused fight reads and changes the fighter. What that is
/// given or loses lasts through a retry, and for an entity after the fight. Its health and resources follow the battle.
impl Game<'_> {
    #[inline]
    fn read<T>(&mut self, who: &str, read: impl FnOnce(&World, EntityId) -> T) -> Result<T> {
        self.play().read(who, read)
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
    ///
    /// # Errors
    /// With the code `busy` while it is in a fight.
    pub fn despawn(&mut self, who: &str) -> Result<()> {
        self.change(|play| play.despawn(who))
    }

    /// The ids of all entities.
    pub fn entities(&self) -> Vec<Id> {
        self.session.state.world.present().map(|(_, entity)| entity.id.clone()).collect()
    }

    /// An attribute with buffs applied. One that is unset is 0.
    #[inline]
    pub fn stat(&mut self, who: &str, code: &str) -> Result<f64> {
        self.read(who, |world, entity| world.entity(entity).stat_named(code))
    }

    /// Each attribute that an entity has or that a buff has touched, with buffs applied.
    pub fn stats(&mut self, who: &str) -> Result<Vec<(Id, f64)>> {
        self.read(who, |world, entity| {
            world.entity(entity).stats().map(|(code, value)| (code.clone(), value)).collect()
        })
    }

    /// Sets an attribute's base value.
    pub fn set_stat(&mut self, who: &str, code: &str, value: f64) -> Result<()> {
        self.change(|play| play.set_stat(who, code, finite(value)?))
    }

    /// What goes into an attribute beside its base: one entry for each modifier of each stack, oldest first.
    pub fn contributions(&mut self, who: &str, code: &str) -> Result<Vec<Contribution>> {
        let content = self.dispatch.library.registry.clone();
        self.read(who, |world, entity| world.contributions(&content, entity, StatId::of(code)))
    }

    /// Adds a buff.
    ///
    /// # Errors
    /// With the code `cycle` if it would close a cycle of derivations. Nothing is changed then.
    pub fn add_buff(&mut self, who: &str, buff: &str) -> Result<()> {
        self.change(|play| play.add_buff(who, buff))
    }

    /// Removes a buff with all its stacks and timers, and its copies.
    ///
    /// # Errors
    /// With the code `not_source` for a copy that propagation made, and `passive` for one that a skill or item gives.
    pub fn remove_buff(&mut self, who: &str, buff: &str) -> Result<()> {
        self.change(|play| play.remove_buff(who, buff))
    }

    /// Takes one stack of a buff; at its source, from every copy too.
    pub fn deactivate_buff(&mut self, who: &str, buff: &str) -> Result<()> {
        self.change(|play| play.deactivate_buff(who, buff))
    }

    /// The active stacks of a buff on an entity, from all sources.
    pub fn stacks(&mut self, who: &str, buff: &str) -> Result<u32> {
        let content = self.dispatch.library.registry.clone();
        self.read(who, |world, entity| world.entity(entity).stacks_named(&content, buff))
    }

    /// Sends an event to an entity, with the fields that conditions read as `event.name`.
    pub fn emit(&mut self, who: &str, event: &str, fields: &[(&str, Value)]) -> Result<()> {
        let fields = Data::object(fields.iter().map(|(key, value)| (*key, value.clone().into())));
        self.change(|play| play.emit(who, event, fields))
    }

    /// Lets buffs propagate from one entity to another. With `pull`, the newcomer gets what is already spreading.
    pub fn link(&mut self, from: &str, to: &str, pull: bool) -> Result<()> {
        self.change(|play| play.link(from, to, pull))
    }

    /// Cuts a link, which takes away what came along it.
    pub fn unlink(&mut self, from: &str, to: &str) -> Result<()> {
        self.change(|play| play.unlink(from, to))
    }

    /// The health that an entity has left.
    pub fn health(&mut self, who: &str) -> Result<f64> {
        self.read(who, |world, entity| world.entity(entity).pool(Pool::Health))
    }

    /// Takes exactly this much health, unreduced.
    pub fn damage(&mut self, who: &str, amount: f64) -> Result<()> {
        self.change(|play| play.damage(who, finite(amount)?))
    }

    /// Heals someone who stands, as an ability would, and gives the health that it regained.
    pub fn heal(&mut self, who: &str, amount: f64) -> Result<f64> {
        self.change(|play| play.heal(who, finite(amount)?))
    }

    /// What is left of a resource, such as `Mana`. The stat of that name is its maximum.
    pub fn resource(&mut self, who: &str, resource: &str) -> Result<f64> {
        let content = self.dispatch.library.registry.clone();
        let resource = content.resource(resource)?;
        self.read(who, |world, entity| world.entity(entity).amount(resource))
    }

    /// Sets that, within its bounds. It does not bring back the fallen.
    pub fn set_resource(&mut self, who: &str, resource: &str, amount: f64) -> Result<()> {
        self.change(|play| play.set_resource(who, resource, finite(amount)?))
    }

    /// Puts an item on, with its modifiers, buffs and abilities.
    pub fn equip(&mut self, who: &str, item: &str) -> Result<()> {
        self.change(|play| play.equip(who, item))
    }

    /// Takes one copy of an item off. False if none was worn.
    pub fn unequip(&mut self, who: &str, item: &str) -> Result<bool> {
        self.change(|play| play.unequip(who, item))
    }

    /// Sets the rank, from 1, at which someone holds a skill or an ability.
    pub fn set_rank(&mut self, who: &str, id: &str, rank: u32) -> Result<()> {
        self.change(|play| play.set_rank(who, id, rank))
    }

    /// Gives someone an ability of its own.
    pub fn grant_ability(&mut self, who: &str, ability: &str) -> Result<()> {
        self.change(|play| play.grant_ability(who, ability))
    }

    /// Has someone lack an ability, whatever would give it, until it is granted again.
    pub fn remove_ability(&mut self, who: &str, ability: &str) -> Result<()> {
        self.change(|play| play.remove_ability(who, ability))
    }

    /// Fills an entity's pools, ends its cooldowns and puts it back on its feet.
    pub fn restore(&mut self, who: &str) -> Result<()> {
        self.change(|play| play.restore(who))
    }

    /// The abilities that an entity can use, from everything that gives it one.
    pub fn abilities(&mut self, who: &str) -> Result<Vec<Id>> {
        Ok(self.abilities_with_givers(who)?.into_iter().map(|(id, _)| id).collect())
    }

    pub(in crate::engine) fn abilities_with_givers(&mut self, who: &str) -> Result<Vec<(Id, Giver)>> {
        let library = self.dispatch.library.clone();
        let abilities = self.read(who, |world, entity| world.entity(entity).abilities(library.rules(), |_| false))?;
        Ok(abilities
            .into_iter()
            .map(|(ability, giver)| (library.registry.abilities[ability].meta.id().clone(), giver))
            .collect())
    }

    /// Uses an ability once outside a battle, ignoring teams. Costs, cooldowns, damage and buffs all last.
    ///
    /// # Errors
    /// If it is refused, with a code such as `cooldown` or `cost`. A refusal costs nothing, and is also an event.
    pub fn use_ability(&mut self, who: &str, ability: &str, target: Option<&str>) -> Result<()> {
        self.change(|play| play.use_ability(who, ability, target))
    }

    /// Rolls a formula for an entity, or for nobody, in which case every stat is 0.
    pub fn roll(&mut self, formula: &Formula, who: Option<&str>) -> Result<Roll> {
        self.play().evaluate(&formula.0, who, None, |formula, roller| formula.roll(roller))
    }

    /// The odds of each result of a formula. It draws nothing from the session's stream.
    pub fn distribution(&mut self, formula: &Formula, who: Option<&str>) -> Result<Distribution> {
        let mut dice = Random::new(self.session.seed());
        self.play().evaluate(&formula.0, who, Some(&mut dice), |formula, roller| formula.distribution(roller))
    }
}
