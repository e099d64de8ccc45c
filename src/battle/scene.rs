//! The game as a rule sees it that only reads.

use super::encounter::Body;
use super::roster::Unit;
use super::{Battle, Doer, Resolution, Source};
use crate::content::{Item, Registry, Ruleset, Team};
use crate::event::{Cause, Mode, Point, Side};
use crate::id::EntityId;
use crate::world::{Entity, World};
use crate::{Diagnostic, Id};

/// Outside a battle there are no units, and nobody has a side or a position.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub content: &'a Registry,
    pub rules: &'a Item<Ruleset>,
    pub world: &'a World,
    pub battle: Option<&'a Battle>,
}

impl<'a> Scene<'a> {
    #[inline]
    pub fn entity(self, id: EntityId) -> &'a Entity {
        self.world.entity(id)
    }

    pub fn name(self, id: EntityId) -> &'a Id {
        &self.entity(id).name
    }

    #[inline]
    pub fn mode(self) -> Option<Mode> {
        self.battle.map(Battle::mode)
    }

    #[inline]
    pub fn is(self, resolution: Resolution) -> bool {
        self.battle.is_some_and(|battle| battle.resolution == resolution)
    }

    pub fn attempt(self) -> u32 {
        self.battle.map_or(1, |battle| battle.attempt)
    }

    pub fn round(self) -> u32 {
        self.battle.map_or(0, |battle| battle.round)
    }

    #[inline]
    pub(super) fn units(self) -> &'a [Unit] {
        self.battle.map_or(&[], |battle| &battle.roster().units)
    }

    #[inline]
    pub fn unit(self, id: EntityId) -> Option<&'a Unit> {
        self.units().get(id.index())
    }

    /// Every unit, the fallen included.
    #[inline]
    pub fn everyone(self) -> impl Iterator<Item = EntityId> + Clone + use<> {
        EntityId::up_to(self.units().len())
    }

    /// The same, less those that the host has taken out.
    #[inline]
    pub fn taking_part(self) -> impl Iterator<Item = EntityId> + Clone {
        self.everyone().filter(move |&unit| !self.has_left(unit))
    }

    #[inline]
    pub fn has_left(self, id: EntityId) -> bool {
        self.unit(id).is_some_and(|unit| unit.has_left)
    }

    #[inline]
    pub fn is_open_ended(self) -> bool {
        self.battle.is_some_and(|battle| battle.is_open_ended)
    }

    /// The units that have neither fallen nor been dismissed, and are not on the bench.
    #[inline]
    pub fn living(self) -> impl Iterator<Item = EntityId> + Clone {
        self.everyone().filter(move |&unit| self.entity(unit).is_on_the_field())
    }

    #[inline]
    pub fn side(self, id: EntityId) -> Option<Side> {
        self.unit(id).map(|unit| unit.side)
    }

    #[inline]
    pub fn are_enemies(self, a: EntityId, b: EntityId) -> bool {
        self.side(a) != self.side(b)
    }

    /// Whether `other` is on a team as `user` sees it.
    #[inline]
    pub fn is_on_team(self, user: EntityId, other: EntityId, team: Team) -> bool {
        team == Team::Either || (team == Team::Enemy) == self.are_enemies(user, other) || self.is(Resolution::SingleUse)
    }

    /// `None` outside an encounter.
    #[inline]
    pub fn body(self, id: EntityId) -> Option<&'a Body> {
        self.unit(id).filter(|_| !self.is(Resolution::Clash)).map(|unit| &unit.body)
    }

    #[inline]
    pub fn position(self, id: EntityId) -> Option<Point> {
        self.unit(id)?.body.position
    }

    /// A direction of length 1, in an encounter.
    pub fn facing(self, id: EntityId) -> Point {
        self.unit(id).map(|unit| unit.body.facing).unwrap_or_default()
    }

    #[inline]
    pub fn is_decoy(self, id: EntityId) -> bool {
        self.unit(id).is_some_and(|unit| unit.body.decoy)
    }

    #[inline]
    pub fn is_sneaking(self, id: EntityId) -> bool {
        self.unit(id).is_some_and(|unit| unit.body.sneaking)
    }

    /// `None` if either has no position, which puts them in any range of each other.
    #[inline]
    pub fn distance(self, a: EntityId, b: EntityId) -> Option<f64> {
        Some(self.measure(self.position(a)?, self.position(b)?))
    }

    /// The distance between two points as the rules count it.
    #[inline]
    pub fn measure(self, a: Point, b: Point) -> f64 {
        match &self.rules.grid {
            Some(grid) => grid.distance(a, b),
            None => a.distance(b),
        }
    }

    /// The character of a unit that is still in the fight, and that no loaded mod defines.
    pub fn dormant_fighter(self) -> Option<&'a Id> {
        self.battle.filter(|battle| battle.may_have_dormant)?;
        let mut entities = self.everyone().map(|unit| self.entity(unit));
        entities.find(|entity| !entity.is_dead() && entity.is_dormant())?.character.as_ref()
    }

    /// As an event names it.
    pub fn cause(self, source: Source) -> Cause {
        let unit = source.unit.map(|unit| self.world.unit_ref(unit));
        match source.doer.definition(self.content) {
            Some(doer) => Cause { unit, kind: doer.kind.name().into(), id: doer.id.clone(), name: doer.name.clone() },
            None => Cause { unit, ..Cause::default() },
        }
    }

    /// The cause of what a unit does with an ability.
    pub fn use_of(self, user: EntityId, ability: &Item<crate::content::Ability>) -> Cause {
        self.cause(Source { unit: Some(user), doer: Doer::Ability(ability.key) })
    }
}

/// A skill for the other kind of battle is no mistake of its author's, so this is a warning.
#[cold]
pub(crate) fn needs_mode(name: &str, mode: Mode) -> Diagnostic {
    let needed = if mode == Mode::Clash { "a clash" } else { "an encounter" };
    Diagnostic::warning(format!("`{name}` works only in {needed}, so this cannot act here"))
        .with_hint(format!("to be used in both, check `ctx.mode == \"{}\"` first", mode.name()))
}

#[cold]
pub(crate) fn needs_battle(name: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` works only in a battle"))
        .with_hint("check `ctx.mode` first: it is nil outside one")
}
