//! A paused fight as a host draws it: the field, and the legal choices.

use serde::Serialize;

use super::agenda::Question;
use super::areas::LastingArea;
use super::options::UseOption;
use super::{Agenda, Area, estimate, movement, options, reactions, targeting};
use crate::Id;
use crate::battle::{Scene, Stage};
use crate::content::{Entry, Team};
use crate::event::{Point, UnitRef};
use crate::id::EntityId;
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
    /// The name of the ability that it has charged.
    pub charged: Option<Id>,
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
    /// The damage that average rolls would deal, before any reduction.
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
    /// Whether it has been charged.
    pub charged: bool,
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
    /// The damage that average rolls would deal to one target, before any reduction.
    pub damage: f64,
    /// The same with a charge, if the ability has a `ChargedDamage`.
    pub charged_damage: Option<f64>,
    /// The healing, likewise.
    pub healing: f64,
    /// Whether the turn ends with it.
    pub ends_turn: bool,
    /// Its `ApShown`.
    pub ap_shown: Option<f64>,
}

pub(crate) fn view(stage: &mut Stage<'_>, agenda: &Agenda) -> FightView {
    let decision = agenda.question(stage.scene()).map(|question| decision(stage, question));
    let scene = stage.scene();
    FightView {
        round: scene.round(),
        units: scene.everyone().map(|unit| unit_view(scene, unit)).collect(),
        areas: scene.areas().iter().map(|area| area_view(scene, area)).collect(),
        decision,
    }
}

fn ability_name<'a>(scene: Scene<'a>, id: &'a Id) -> &'a Id {
    scene.content.abilities.get(id).map_or(id, |ability| &ability.meta.name)
}

fn area_view(scene: Scene<'_>, lasting: &LastingArea) -> AreaView {
    let area = lasting.placement.area;
    AreaView {
        area: lasting.number,
        ability: lasting.ability.clone(),
        name: ability_name(scene, &lasting.ability).clone(),
        owner: scene.world.unit_ref(lasting.owner),
        shape: area.shape.name().into(),
        at: area.at,
        toward: area.far_end(),
        radius: area.radius,
        spread: area.opening(),
        outline: area,
    }
}

fn unit_view(scene: Scene<'_>, unit: EntityId) -> UnitView {
    let entity = scene.entity(unit);
    let pool = |pool| PoolView { current: entity.pool(pool), max: entity.pool_size(pool) };
    let active = || entity.buffs.iter().filter(|instance| instance.active_stacks() > 0);
    let buffs = active().filter(|instance| !instance.passive).map(|instance| BuffView {
        buff: instance.buff.clone(),
        name: instance.name(scene.content),
        stacks: instance.active_stacks(),
    });
    let charged = scene.body(unit).and_then(|body| body.charged.as_ref());
    UnitView {
        unit: scene.world.unit_ref(unit),
        standing: !entity.is_dead(),
        health: pool(Pool::Health),
        mana: pool(Pool::Mana),
        energy: pool(Pool::Energy),
        barrier: active().fold(0.0, |sum, instance| sum + instance.barrier),
        position: scene.position(unit),
        facing: scene.facing(unit),
        sneaking: scene.is_sneaking(unit),
        decoy: scene.is_decoy(unit),
        charged: charged.map(|ability| ability_name(scene, ability).clone()),
        buffs: buffs.collect(),
    }
}

fn decision(stage: &mut Stage<'_>, question: Question<'_>) -> Decision {
    let unit = question.unit();
    let (options, threat, movement) = match question {
        Question::Turn(turn) => (options::all(stage, unit), None, movement::left(stage.scene(), turn)),
        Question::Reaction(attack) => {
            let options = reactions::options(stage, attack);
            let threat = Threat {
                attacker: stage.world.unit_ref(attack.attacker),
                ability: attack.ability.clone(),
                name: ability_name(stage.scene(), attack.ability).clone(),
                target: stage.world.unit_ref(attack.target),
                damage: estimate::of_attack(stage, attack),
            };
            (options, Some(threat), 0.0)
        }
    };
    let options = options.iter().map(|option| option_view(stage, unit, option)).collect();
    Decision { unit: stage.world.unit_ref(unit), threat, options, movement }
}

fn option_view(stage: &mut Stage<'_>, unit: EntityId, option: &UseOption<'_>) -> AbilityOption {
    let ability = option.ability;
    let estimate = estimate::of(stage, unit, ability);
    let charged_damage = estimate::charged(stage, unit, ability, estimate.damage);
    let scene = stage.scene();
    let area = ability.is_area().then(|| targeting::area_of(scene, unit, ability, None));
    AbilityOption {
        ability: ability.meta.id().clone(),
        name: ability.meta.name.clone(),
        description: ability.description_in(&scene.content.locales, &scene.content.language),
        refusal: option.refusal.as_ref().map(|refusal| refusal.message(scene)),
        refusal_code: option.refusal.as_ref().map(|refusal| refusal.code().into()),
        targets: option.targets.iter().map(|&target| scene.world.unit_ref(target)).collect(),
        target_count: if ability.picks_own_targets() || ability.reaction { 0 } else { ability.target_count },
        aimed: ability.resolved.is_aimed,
        chargeable: option.chargeable,
        charged: options::is_charged(scene, unit, ability),
        range: targeting::reach(scene, ability),
        shape: area.map(|area| area.shape.name().into()),
        radius: ability.radius.0,
        spread: area.and_then(|area| area.opening()),
        hits_allies: area.is_some() && estimate.damage > 0.0 && ability.team() != Team::Enemy,
        health_cost: option.costs.of(Pool::Health),
        mana_cost: option.costs.of(Pool::Mana),
        energy_cost: option.costs.of(Pool::Energy),
        damage: estimate.damage,
        charged_damage,
        healing: estimate.healing,
        ends_turn: ability.ends_turn,
        ap_shown: ability.ap_shown.map(|points| points.0),
    }
}
