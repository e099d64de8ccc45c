//! A paused fight as a host draws it: the field, and the legal choices.

use serde::Serialize;

use super::offers::Offer;
use super::{Area, Step};
use crate::Id;
use crate::battle::Stage;
use crate::content::{Entry, Team};
use crate::event::{Point, UnitRef};
use crate::world::Pool;

/// An encounter as it stands.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FightView {
    /// The round under way, from 1.
    pub round: u32,
    /// Every unit, the fallen included.
    pub units: Vec<UnitView>,
    /// The lasting areas, traps and pieces of trail.
    pub areas: Vec<AreaView>,
    /// What the fight is waiting for. A real-time fight waits for nothing.
    pub decision: Option<Decision>,
}

/// One unit of a [`FightView`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UnitView {
    /// Who it is.
    #[serde(flatten)]
    pub unit: UnitRef,
    /// False once it has fallen or been dismissed.
    pub standing: bool,
    /// Its health.
    pub health: PoolView,
    /// Its mana.
    pub mana: PoolView,
    /// Its energy.
    pub energy: PoolView,
    /// What is left of its barrier.
    pub barrier: f64,
    /// Where it stands.
    pub position: Option<Point>,
    /// The direction that it faces, of length 1.
    pub facing: Point,
    /// Whether it is sneaking.
    pub sneaking: bool,
    /// Whether it is a decoy.
    pub decoy: bool,
    /// Its active buffs that are not passives.
    pub buffs: Vec<BuffView>,
}

/// A unit's health, mana or energy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PoolView {
    /// What is left.
    pub current: f64,
    /// The most that it can have.
    pub max: f64,
}

/// One buff of a [`UnitView`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BuffView {
    /// Its id.
    pub buff: Id,
    /// What players see.
    pub name: Id,
    /// Its active stacks.
    pub stacks: u32,
}

/// One area of a [`FightView`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AreaView {
    /// The number that events know it by.
    pub area: u64,
    /// The ability that placed it.
    pub ability: Id,
    /// That ability's name.
    pub name: Id,
    /// Who placed it.
    pub owner: UnitRef,
    /// `circle`, `square`, `cone` or `line`.
    pub shape: Id,
    /// Its centre, or where a cone or line starts.
    pub at: Option<Point>,
    /// Where a cone or line ends.
    pub toward: Option<Point>,
    /// In metres.
    pub radius: f64,
    /// A cone's angle in degrees, or a line's width in metres.
    pub spread: Option<f64>,
    #[serde(skip)]
    outline: Area,
}

impl AreaView {
    /// Whether a unit at this point would be inside.
    pub fn covers(&self, point: Point) -> bool {
        self.outline.covers(Some(point))
    }
}

/// A question that a fight puts to the host.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// The unit that must decide.
    #[serde(flatten)]
    pub unit: UnitRef,
    /// Set when it is asked whether to react; else it is its turn.
    pub threat: Option<Threat>,
    /// Its abilities, those that cannot be used now included.
    pub options: Vec<AbilityOption>,
    /// Metres that it may still move.
    pub movement: f64,
}

/// An attack that is about to land.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Threat {
    /// Who attacks.
    pub attacker: UnitRef,
    /// With which ability.
    pub ability: Id,
    /// That ability's name.
    pub name: Id,
    /// Whom it would hit.
    pub target: UnitRef,
    /// The damage that middling rolls would deal, before any reduction.
    pub damage: f64,
}

/// One ability in a [`Decision`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AbilityOption {
    /// Its id.
    pub ability: Id,
    /// What players see.
    pub name: Id,
    /// What players read of it.
    pub description: String,
    /// Why it cannot be used now.
    pub refusal: Option<String>,
    /// The same for a program: `cooldown`, `cost`, `range` and so on.
    pub refusal_code: Option<Id>,
    /// The units that it could be aimed at.
    pub targets: Vec<UnitRef>,
    /// How many of them may be named; 0 if it picks its own.
    pub target_count: u32,
    /// Whether it may be cast at a point instead.
    pub aimed: bool,
    /// Whether it can be charged now.
    pub chargeable: bool,
    /// How far it reaches, in metres.
    pub range: Option<f64>,
    /// For an ability with a `Radius`: the shape of its area, as [`AreaView`] has it.
    pub shape: Option<Id>,
    /// That area's radius or length in metres; 0 without one.
    pub radius: f64,
    /// A cone's angle in degrees, or a line's width in metres.
    pub spread: Option<f64>,
    /// Whether it deals damage over an area that allies are not spared from.
    pub hits_allies: bool,
    /// The health that it costs.
    pub health_cost: f64,
    /// The mana that it costs.
    pub mana_cost: f64,
    /// The energy that it costs.
    pub energy_cost: f64,
    /// The damage that middling rolls would deal to one target, before any reduction.
    pub damage: f64,
    /// The healing, likewise.
    pub healing: f64,
    /// Whether the turn ends with it.
    pub ends_turn: bool,
    /// Its `ApShown`.
    pub ap_shown: Option<f64>,
}

impl Stage<'_> {
    pub fn view(&mut self) -> FightView {
        let area = |zone: &super::areas::Zone| {
            let (area, owner) = (zone.placement.area, self.world.unit_ref(zone.owner));
            AreaView {
                area: zone.number,
                ability: zone.ability.clone(),
                name: self
                    .cx
                    .content
                    .abilities
                    .get(&zone.ability)
                    .map_or(&zone.ability, |found| &found.head.name)
                    .clone(),
                owner,
                shape: area.shape.name().into(),
                at: area.at,
                toward: area.far_end(),
                radius: area.radius,
                spread: area.opening(),
                outline: area,
            }
        };
        let units = (0..self.fight().units.len() as u32).map(|unit| self.unit_view(unit)).collect();
        FightView {
            round: self.field().round,
            units,
            areas: self.field().zones.iter().map(area).collect(),
            decision: self.decision(),
        }
    }

    fn unit_view(&self, unit: u32) -> UnitView {
        let (entity, body, content) = (self.world.entity(unit), &self.field().bodies[unit as usize], self.cx.content);
        let [health, mana, energy] = [Pool::Health, Pool::Mana, Pool::Energy]
            .map(|pool| PoolView { current: entity.pool(pool), max: entity.pool_size(pool) });
        let active = || entity.buffs.iter().filter(|held| held.active_stacks() > 0);
        let buffs = active()
            .filter(|held| !held.passive)
            .map(|held| BuffView {
                buff: held.buff.clone(),
                name: self.world.buff_name(content, held),
                stacks: held.active_stacks(),
            })
            .collect();
        let (standing, barrier) = (!entity.dead, active().fold(0.0, |sum, held| sum + held.barrier));
        UnitView {
            unit: self.world.unit_ref(unit),
            standing,
            health,
            mana,
            energy,
            barrier,
            position: body.position,
            facing: body.facing,
            sneaking: body.sneaking,
            decoy: body.decoy,
            buffs,
        }
    }

    fn decision(&mut self) -> Option<Decision> {
        let unit = self.decider()?;
        let struck = self.field().using.as_ref().filter(|_| self.field().step == Step::Using);
        let (offers, threat) = match struck
            .and_then(|using| Some((using.user, using.ability.clone(), using.strike.as_ref()?.target)))
        {
            None => (self.turn_abilities(unit).into_iter().map(|ability| self.offer(unit, ability)).collect(), None),
            Some((attacker, ability, target)) => {
                let attack = self.cx.content.abilities.get(&ability);
                let offers = attack.map(|attack| self.reactions(unit, attacker, attack, target)).unwrap_or_default();
                let name = attack.map_or(&ability, |attack| &attack.head.name).clone();
                (
                    offers,
                    Some(Threat {
                        attacker: self.world.unit_ref(attacker),
                        ability,
                        name,
                        target: self.world.unit_ref(target),
                        damage: attack.map_or(0.0, |attack| self.outlook(attacker, attack).damage),
                    }),
                )
            }
        };
        let movement = if threat.is_some() { 0.0 } else { self.movement_left(unit) };
        Some(Decision {
            unit: self.world.unit_ref(unit),
            threat,
            options: offers.iter().map(|offer| self.option(unit, offer)).collect(),
            movement,
        })
    }

    fn option(&self, unit: u32, offer: &Offer<'_>) -> AbilityOption {
        let outlook = self.outlook(unit, offer.ability);
        let (ability, [health_cost, mana_cost, energy_cost]) = (offer.ability, offer.costs);
        let area = (ability.radius.0 > 0.0).then(|| self.area_of(unit, ability, None));
        AbilityOption {
            ability: ability.head.id().clone(),
            name: ability.head.name.clone(),
            refusal: offer.refusal.as_ref().map(|refused| refused.message().to_owned()),
            refusal_code: offer.refusal.as_ref().and_then(|refused| refused.code()).map(Id::from),
            description: ability.description_in(&self.cx.content.locales, &self.cx.content.language),
            targets: offer.targets.iter().map(|&target| self.world.unit_ref(target)).collect(),
            target_count: if ability.picks_own_targets() || ability.reaction { 0 } else { ability.target_count },
            aimed: ability.is_aimed(),
            chargeable: offer.chargeable,
            range: self.reach(ability),
            shape: area.map(|area| area.shape.name().into()),
            radius: ability.radius.0,
            spread: area.and_then(|area| area.opening()),
            hits_allies: area.is_some() && outlook.damage > 0.0 && ability.team() != Team::Enemy,
            health_cost,
            mana_cost,
            energy_cost,
            damage: outlook.damage,
            healing: outlook.healing,
            ends_turn: ability.ends_turn,
            ap_shown: ability.ap_shown.map(|points| points.0),
        }
    }
}
