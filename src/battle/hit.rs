//! Damage or healing on its way to a target, and the workings that explain its number.

use super::{Field, Record, Scene, Stage};
use crate::Id;
use crate::content::{Ability, AbilityId, BindingId, BuffId, Data, Item, Kind, Registry, StatCode, StatOp};
use crate::event::{Cause, Step};
use crate::expr::{Expr, Roll, number_text};
use crate::id::EntityId;
use crate::stat::StatId;
use crate::world::bounded;

/// The most dice that a step lists.
const DICE_SHOWN: usize = 20;

/// Who and what does something.
#[derive(Clone, Copy, Default)]
pub(crate) struct Source {
    pub unit: Option<EntityId>,
    pub doer: Doer,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Doer {
    /// The host, or a scenario.
    #[default]
    Outside,
    Ability(AbilityId),
    Buff(BuffId),
    Behavior(BindingId),
}

/// The definition behind a [`Doer`].
pub(crate) struct Credit<'a> {
    pub kind: Kind,
    pub id: &'a Id,
    pub name: &'a Id,
}

impl Doer {
    /// A buff that the engine made out of a part of another definition gives the credit to that one.
    pub(crate) fn definition(self, content: &Registry) -> Option<Credit<'_>> {
        match self {
            Doer::Outside => None,
            Doer::Ability(ability) => {
                let meta = &content.abilities[ability].meta;
                Some(Credit { kind: Kind::Ability, id: meta.id(), name: &meta.name })
            }
            Doer::Buff(buff) => {
                let meta = &content.buffs[buff].meta;
                let (kind, id) = meta.part_of.as_ref().map_or((Kind::Buff, meta.id()), |(kind, id)| (*kind, id));
                Some(Credit { kind, id, name: &meta.name })
            }
            Doer::Behavior(binding) => {
                let binding = content.binding(binding);
                Some(Credit { kind: binding.kind, id: &binding.id, name: &binding.name })
            }
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum HitKind {
    #[default]
    Direct,
    /// Sent back in answer to damage taken.
    Reflected,
    /// From a buff's tick, which nothing reduces.
    OverTime,
    /// From the host or a scenario: exactly the amount given.
    Exact,
}

/// All about a hit or a heal but its amount.
#[derive(Clone, Default)]
pub(crate) struct Hit {
    pub source: Source,
    pub target: EntityId,
    pub kind: HitKind,
    pub damage_type: Option<Id>,
    /// An armour mode; `normal` without one.
    pub armour: Option<Id>,
    pub ignores_barriers: bool,
    pub barrier_takes_raw: bool,
    pub ignores_reduction: bool,
    pub crit: bool,
    /// Whether, as a heal, it brings back the fallen.
    pub revives: bool,
    /// What events call it, in place of its doer's name.
    pub label: Option<Id>,
}

impl Hit {
    pub fn new(source: Source, target: EntityId, kind: HitKind) -> Hit {
        Hit { source, target, kind, ..Hit::default() }
    }

    /// The hit that an ability makes.
    pub(super) fn by(user: EntityId, ability: &Item<Ability>, target: EntityId) -> Hit {
        Hit {
            source: Source { unit: Some(user), doer: Doer::Ability(ability.key) },
            target,
            kind: HitKind::Direct,
            damage_type: ability.damage_type.clone(),
            armour: Some(ability.armour_penetration.0.clone()),
            ignores_barriers: ability.ignores_barriers,
            barrier_takes_raw: ability.ignores_barrier_dr,
            ignores_reduction: ability.ignores_dr,
            crit: false,
            revives: ability.targets_fallen,
            label: None,
        }
    }

    /// As a hook or an event's listener sees it.
    #[inline]
    pub(super) fn record<'a>(&'a self, content: &'a Registry, amount: f64) -> Record<'a> {
        self.record_with_loss(content, amount, None)
    }

    /// The same once it has landed, with the health that was `lost` to it.
    pub(super) fn record_with_loss<'a>(&'a self, content: &'a Registry, amount: f64, lost: Option<f64>) -> Record<'a> {
        let ability = self.source.doer.definition(content).filter(|doer| doer.kind == Kind::Ability);
        Record::Hit([
            Field::Number(amount),
            Field::Bool(self.crit),
            Field::Bool(self.kind == HitKind::OverTime),
            Field::Bool(self.kind == HitKind::Reflected),
            Field::Unit(self.target),
            self.source.unit.map_or(Field::Nil, Field::Unit),
            ability.map_or(Field::Nil, |ability| Field::Text(ability.id)),
            lost.map_or(Field::Nil, Field::Number),
            self.damage_type.as_ref().map_or(Field::Nil, Field::Text),
        ])
    }

    pub(super) fn cause(&self, scene: Scene<'_>) -> Cause {
        let cause = scene.cause(self.source);
        Cause { name: self.label.clone().unwrap_or(cause.name), ..cause }
    }

    /// Whether its source's hooks and its target's defences have a say.
    pub(super) fn can_be_modified(&self) -> bool {
        matches!(self.kind, HitKind::Direct | HitKind::Reflected)
    }
}

/// A number, with the steps by which it came about.
pub(crate) struct Workings {
    pub value: f64,
    /// `None` when nobody will read them.
    steps: Option<Vec<Step>>,
}

impl Workings {
    #[inline]
    pub fn unexplained(value: f64) -> Workings {
        Workings { value: bounded(value), steps: None }
    }

    pub fn starting_with(first: Step) -> Workings {
        Workings { value: first.value, steps: Some(vec![first]) }
    }

    /// A number whose earlier steps are someone else's.
    pub fn going_on_from(value: f64, is_explained: bool) -> Workings {
        Workings { value: bounded(value), steps: is_explained.then(Vec::new) }
    }

    /// Gives a number that has no steps yet a first one, under its hit's name.
    pub(super) fn begin(&mut self, content: &Registry, hit: &Hit) {
        let steps = self.steps.get_or_insert_default();
        if steps.is_empty() {
            let name = hit.label.as_ref().or_else(|| Some(hit.source.doer.definition(content)?.name));
            steps.push(Step { label: name.map(Id::to_string).unwrap_or_default(), value: self.value });
        }
    }

    /// Goes on with steps that a script has explained.
    #[inline]
    pub fn add_steps(&mut self, explained: impl Iterator<Item = Step>) {
        let Some(steps) = &mut self.steps else { return };
        for step in explained {
            if steps.is_empty() || step.value != self.value {
                self.value = step.value;
                steps.push(step);
            }
        }
    }

    /// Gives the number to the running script, as if that had explained its steps.
    pub(super) fn hand_to_script(self, stage: &mut Stage<'_>) -> Data {
        stage.explained.extend(self.steps.unwrap_or_default());
        Data::Number(self.value)
    }

    /// A step that changes nothing is left out.
    #[inline]
    pub fn step(&mut self, value: f64, label: impl FnOnce() -> String) {
        let value = bounded(value);
        if let Some(steps) = &mut self.steps
            && value != self.value
        {
            steps.push(Step { label: label(), value });
        }
        self.value = value;
    }

    /// Sums of decimal percentages can fall a hair short of the whole number that they are on paper.
    pub(super) fn round_down(&mut self) {
        self.step((self.value + 1e-9).floor().max(0.0), || "rounded down".into());
    }

    /// Applies one of a unit's stats. The number never falls below 0.
    #[inline]
    pub(super) fn apply_stat(&mut self, scene: Scene<'_>, unit: EntityId, stat: &StatCode, op: StatOp) {
        let amount = scene.entity(unit).stat(stat.id);
        let value = match op {
            StatOp::Subtract => self.value - amount,
            StatOp::Add => self.value + amount,
            StatOp::LessPercent => self.value * (1.0 - amount / 100.0),
            StatOp::MorePercent => self.value * (1.0 + amount / 100.0),
        };
        self.step(value.max(0.0), || stat_label(scene, unit, stat, amount));
    }

    pub(super) fn into_steps(self) -> Vec<Step> {
        self.steps.unwrap_or_default()
    }
}

/// The first step of a number that was rolled: the formula, with its dice and the stats that it read.
pub(crate) fn roll_step(scene: Scene<'_>, formula: &Expr, roller: Option<EntityId>, roll: &Roll) -> Step {
    let kept = roll.dice.iter().filter(|die| die.kept);
    let dice: Vec<String> = kept.take(DICE_SHOWN).map(|die| die.face().to_string()).collect();
    let mut parts = Vec::new();
    if !dice.is_empty() {
        parts.push(format!("rolled {}", dice.join("+")));
    }
    for read in &roll.stats {
        parts.push(match roller.filter(|_| !read.stat.contains('.')) {
            Some(roller) => stat_label(scene, roller, &read.stat, read.value),
            None => format!("{} {}", read.stat, number_text(read.value)),
        });
    }
    let label = if parts.is_empty() { formula.text.clone() } else { format!("{}: {}", formula.text, parts.join(", ")) };
    Step { label, value: bounded(roll.value) }
}

/// A stat for a step's label, with the buffs behind it.
pub(super) fn stat_label(scene: Scene<'_>, unit: EntityId, code: &str, value: f64) -> String {
    let contributions = scene.world.contributions(scene.content, unit, StatId::of(code));
    let mut names: Vec<Id> = contributions.into_iter().map(|contribution| contribution.name).collect();
    names.dedup();
    let behind = if names.is_empty() { String::new() } else { format!(" (with {})", names.join(", ")) };
    format!("{code} {}{behind}", number_text(value))
}
