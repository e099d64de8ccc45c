//! A paused fight as a host draws it.

use serde::Serialize;

use super::areas::LastingArea;
use super::covering::Covering;
use super::decision_view::decision;
use super::{Agenda, Area, CooldownView, Decision, Shown, Timer, covering, shown, timers};
use crate::Id;
use crate::battle::{Scene, Stage};
use crate::content::{Ability, Grid, Item, Prevented};
use crate::event::{Point, Side, UnitRef};
use crate::id::EntityId;
use crate::world::Pool;

/// An encounter as it stands.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FightView {
    /// The round under way, from 1.
    pub round: u32,
    /// Every unit, the fallen included, but for those that have left and fallen newcomers that have been forgotten.
    pub units: Vec<UnitView>,
    /// The lasting areas, traps and pieces of trail.
    pub areas: Vec<AreaView>,
    /// The buffs that cover a side or the field.
    pub effects: Vec<EffectView>,
    /// What scripts show of the fight as a whole.
    pub shown: Vec<Shown>,
    /// The ruleset's grid.
    pub grid: Option<GridView>,
    /// What the fight is waiting for. A real-time fight waits for nothing, nor does an open-ended one between waves.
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
    /// Whether it has no health left, and yet has not fallen.
    pub down: bool,
    /// Whether it waits off the field.
    pub benched: bool,
    /// Its health.
    pub health: PoolView,
    /// Its mana.
    pub mana: PoolView,
    /// Its energy.
    pub energy: PoolView,
    /// The game's own resources that it has.
    pub resources: Vec<ResourceView>,
    /// What scripts show of it.
    pub shown: Vec<Shown>,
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
    /// Its cooldowns that are running.
    pub cooldowns: Vec<CooldownView>,
    /// Whether a buff keeps it from acting.
    pub stunned: bool,
    /// Whether a buff keeps it from moving.
    pub rooted: bool,
}

/// A unit's health, mana or energy, or its uses of an ability.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PoolView {
    /// What is left.
    pub current: f64,
    /// The most that it can have.
    pub max: f64,
}

/// One resource of a [`UnitView`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ResourceView {
    /// Its id.
    pub resource: Id,
    /// What players see.
    pub name: Id,
    /// What is left.
    pub current: f64,
    /// The most that the unit can have.
    pub max: f64,
}

/// A buff that covers a side or the field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EffectView {
    /// Its id.
    pub buff: Id,
    /// What players see.
    pub name: Id,
    /// Without one, it covers the field.
    pub side: Option<Side>,
    /// Its stacks.
    pub stacks: u32,
    /// The rounds that it has left, this one included, unless it stays.
    pub rounds: Option<u32>,
    /// The same with what it had in all, and in seconds.
    pub timer: Option<Timer>,
}

/// A field of squares. The square in column 0 and row 0 lies at the origin.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GridView {
    /// Metres from one square to the next.
    pub square: f64,
    /// Without a number, there is no edge.
    pub columns: Option<u32>,
    /// Likewise.
    pub rows: Option<u32>,
    /// The middle of each square that nobody can enter.
    pub walls: Vec<Point>,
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
    /// Until the last of them goes, unless it stays.
    pub timer: Option<Timer>,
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

pub(crate) fn view(stage: &mut Stage<'_>, agenda: &Agenda) -> FightView {
    let decision = agenda.question(stage.scene()).map(|question| decision(stage, question));
    let scene = stage.scene();
    FightView {
        round: scene.round(),
        units: scene.taking_part().map(|unit| unit_view(scene, unit)).collect(),
        areas: scene.areas().iter().map(|area| area_view(scene, area)).collect(),
        effects: covering::all(scene).iter().map(|effect| effect_view(scene, effect)).collect(),
        shown: shown_on(scene, None),
        grid: scene.rules.grid.as_ref().map(grid_view),
        decision,
    }
}

fn shown_on(scene: Scene<'_>, unit: Option<EntityId>) -> Vec<Shown> {
    shown::board(scene, unit).map(|board| board.view(scene.content)).unwrap_or_default()
}

fn effect_view(scene: Scene<'_>, effect: &Covering) -> EffectView {
    let clock = scene.world.clock();
    let meta = scene.content.buffs.get(&effect.buff).map(|buff| &buff.meta);
    EffectView {
        buff: meta.map_or(&effect.buff, |meta| meta.id()).clone(),
        name: meta.map_or(&effect.buff, |meta| &meta.name).clone(),
        side: effect.side,
        stacks: effect.stacks,
        rounds: effect.ends.map(|ends| clock.turns_in(ends.saturating_sub(clock.now))),
        timer: effect
            .ends
            .map(|ends| Timer::new(clock, ends.saturating_sub(clock.now), ends.saturating_sub(effect.since))),
    }
}

fn grid_view(grid: &Grid) -> GridView {
    let square = grid.square.0;
    let centre =
        |wall: &Vec<i32>| Some(Point::new(f64::from(*wall.first()?) * square, f64::from(*wall.get(1)?) * square));
    GridView { square, columns: grid.columns, rows: grid.rows, walls: grid.walls.iter().filter_map(centre).collect() }
}

fn resources_of(scene: Scene<'_>, unit: EntityId) -> Vec<ResourceView> {
    let entity = scene.entity(unit);
    let own = scene.content.resources.items.iter().filter(|it| it.resolved.pool.is_none() && entity.capacity(it) > 0.0);
    let views = own.map(|resource| ResourceView {
        resource: resource.meta.id().clone(),
        name: resource.meta.name.clone(),
        current: entity.amount(resource),
        max: entity.capacity(resource),
    });
    views.collect()
}

pub(super) fn ability_name<'a>(scene: Scene<'a>, id: &'a Id) -> &'a Id {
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

pub(super) fn uses_view(scene: Scene<'_>, unit: EntityId, ability: &Item<Ability>) -> Option<PoolView> {
    Some(PoolView { current: scene.entity(unit).uses_left(ability)?.into(), max: ability.uses?.into() })
}

pub(super) fn unit_view(scene: Scene<'_>, unit: EntityId) -> UnitView {
    let entity = scene.entity(unit);
    let pool = |pool| PoolView { current: entity.pool(pool), max: entity.pool_size(pool) };
    let active = || entity.buffs.iter().filter(|instance| instance.active_stacks() > 0);
    let buffs = active().filter(|instance| !instance.passive && !instance.covering).map(|instance| BuffView {
        buff: instance.buff.clone(),
        name: instance.name(scene.content),
        stacks: instance.active_stacks(),
        timer: Timer::of_buff(scene.world.clock(), instance),
    });
    let charged = scene.body(unit).and_then(|body| body.charged.as_ref());
    UnitView {
        unit: scene.world.unit_ref(unit),
        standing: !entity.is_dead(),
        down: entity.is_down(),
        benched: entity.is_benched(),
        resources: resources_of(scene, unit),
        shown: shown_on(scene, Some(unit)),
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
        cooldowns: timers::cooldowns(scene, unit),
        stunned: entity.is_prevented(Prevented::Actions),
        rooted: entity.is_prevented(Prevented::Movement),
    }
}
