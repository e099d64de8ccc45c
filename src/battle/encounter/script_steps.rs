//! What scripts put on the agenda: steps of their own, uses, turns, and the end of the fight.
//!
//! A script never waits. All that it asks for is plain data, which runs once the step under way is done.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::agenda::Step;
use super::targeting::Targets;
use super::using::{Aiming, Use};
use super::{Agenda, Casting, Manner, real_time, targeting, using};
use crate::battle::{Arg, Call, NamedFunction, Phase, Resolution, Role, Scene, Stage, needs_mode};
use crate::content::{Answer, Data, Hook, Kind};
use crate::event::{Mode, Outcome, Point};
use crate::id::EntityId;
use crate::world::{BuffNumber, UseTerms};
use crate::{Diagnostic, Id, Result};

/// A running instance of a behaviour, in terms that outlast a save and a reload.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::battle) struct Caller {
    pub(super) owner: Option<EntityId>,
    instance: Instance,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Instance {
    Rules,
    Skill {
        id: Id,
        copy: u32,
    },
    /// `kind` and `id` are those of the definition whose script it runs, which may be an item, say.
    Buff {
        kind: Id,
        id: Id,
        number: BuffNumber,
    },
    Ability {
        id: Id,
        affect: u32,
        terms: Box<UseTerms>,
    },
}

/// A call of one of a script's functions.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::battle) struct ScriptStep {
    pub(super) by: Caller,
    pub(super) name: Id,
    pub(super) data: StepData,
    /// Where the function was among its script's. A save or a reload makes this a guess.
    #[serde(skip)]
    position: u32,
}

/// The arguments of a step.
pub(crate) type StepData = SmallVec<[Data; 2]>;

/// A use that a script has asked for.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::battle) struct Order {
    pub(super) by: Caller,
    wanted: WantedUse,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WantedUse {
    pub user: EntityId,
    pub ability: Id,
    /// `None` leaves them to the ability. With an empty list it goes off at nobody.
    pub targets: Option<Targets>,
    pub aim: Option<Point>,
    pub manner: Manner,
    /// It begins with the uses next to it on the agenda that also have this, before any of them lands.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub together: bool,
}

impl Caller {
    fn of(stage: &Stage<'_>, call: &Call) -> Caller {
        let binding = stage.cx.content.binding(call.binding);
        let id = || binding.id.clone();
        let instance = match call.role {
            // A policy may only decide, so it never gets here.
            Role::Rules | Role::Policy(_) => Instance::Rules,
            Role::Skill(skill) => {
                let copy = stage.scene().battle.map_or(0, |battle| battle.roster().skill(skill).copy);
                Instance::Skill { id: id(), copy }
            }
            Role::Buff(number) => Instance::Buff { kind: binding.kind.name().into(), id: id(), number },
            Role::Ability(affect) => {
                Instance::Ability { id: id(), affect, terms: Box::new(stage.cx.terms.clone().unwrap_or_default()) }
            }
        };
        Caller { owner: call.owner, instance }
    }

    pub(super) fn is_rules(&self) -> bool {
        matches!(self.instance, Instance::Rules)
    }

    /// `None` if a reload has taken the instance or its function away.
    fn call(&self, scene: Scene<'_>, step: &ScriptStep) -> Option<Call> {
        let content = scene.content;
        let (binding, role) = match &self.instance {
            Instance::Rules => (scene.rulebook()?, Role::Rules),
            Instance::Skill { id, copy } => {
                let roster = scene.battle?.roster();
                let id = content.skills.current_id(id);
                let mut held = roster.unit(self.owner?).skills.iter().copied();
                let skill = held.find(|&skill| roster.skill(skill).id == id && roster.skill(skill).copy == *copy)?;
                (roster.skill(skill).binding?, Role::Skill(skill))
            }
            Instance::Buff { kind, id, number } => {
                (content.table(Kind::named(kind)?).entry(id)?.meta().binding?, Role::Buff(*number))
            }
            Instance::Ability { id, affect, .. } => {
                (using::script_of(content.abilities.get(id)?, *affect)?, Role::Ability(*affect))
            }
        };
        let script = content.binding(binding);
        let is_in_place = script.functions.get(step.position as usize) == Some(&step.name);
        let position = if is_in_place { step.position } else { script.function(&step.name)? };
        let named = NamedFunction { position, answer: Answer::Ignored };
        Some(Call { named: Some(named), ..Call::new(binding, Hook::Named, self.owner, role) })
    }
}

impl Order {
    pub(super) fn units(&self) -> impl Iterator<Item = EntityId> {
        let WantedUse { user, targets, .. } = &self.wanted;
        self.by.owner.into_iter().chain([*user]).chain(targets.iter().flatten().copied())
    }
}

impl ScriptStep {
    /// A call of the running script's function `name`.
    pub(super) fn new(stage: &Stage<'_>, call: &Call, name: Id, data: StepData) -> Result<ScriptStep> {
        let binding = stage.cx.content.binding(call.binding);
        let Some(position) = binding.function(&name) else {
            let hint = format!("define it in this script, as in `function rules:{name}(ctx, data)`");
            return Err(Diagnostic::unknown("step", &name, binding.functions.iter().map(Id::as_str)).or_hint(hint));
        };
        Ok(ScriptStep { by: Caller::of(stage, call), name, data, position })
    }
}

/// Adds a step for the running hook. `method` is the name that the script used, for messages.
pub(super) fn enqueue(stage: &mut Stage<'_>, call: &Call, method: &str, step: Step) -> Result<()> {
    let content = stage.cx.content;
    let battle = stage.battle_mut().filter(|battle| battle.mode() == Mode::Encounter);
    let battle = battle.ok_or_else(|| needs_mode(method, Mode::Encounter))?;
    if matches!(battle.phase, Phase::End | Phase::Over) {
        return Err(Diagnostic::error(format!("`{method}` can have no effect here: the result is already in"))
            .with_hint("do it in `decide_winner`, or return \"RETRY\" to fight again"));
    }
    if battle.enqueue(&content.binding(call.binding).id, step) > content.limits.queued_steps {
        return Err(too_many_steps(content.limits.queued_steps));
    }
    Ok(())
}

pub(super) fn too_many_steps(limit: u32) -> Diagnostic {
    Diagnostic::error(format!("this script is past the limit of {limit} steps, questions, uses and turns in one round"))
        .with_code("budget")
        .with_hint("look for a step that queues itself without end, or a round that never ends")
}

pub(crate) fn queue(stage: &mut Stage<'_>, call: &Call, name: Id, data: StepData) -> Result<()> {
    let step = ScriptStep::new(stage, call, name, data)?;
    enqueue(stage, call, "queue", Step::Script(Box::new(step)))
}

pub(crate) fn order(stage: &mut Stage<'_>, call: &Call, wanted: WantedUse) -> Result<()> {
    let order = Order { by: Caller::of(stage, call), wanted };
    enqueue(stage, call, "use", Step::Order(Box::new(order)))
}

pub(crate) fn give_turn(stage: &mut Stage<'_>, call: &Call, unit: EntityId) -> Result<()> {
    if !stage.scene().is(Resolution::Turns) {
        return Err(Diagnostic::warning("`take_turn` works only in a fight that has turns, so this cannot act here")
            .with_hint("use `unit:use` to have a unit act at once"));
    }
    enqueue(stage, call, "take_turn", Step::ExtraTurn(unit))
}

/// `outcome` is the attacker's.
pub(crate) fn finish(stage: &mut Stage<'_>, call: &Call, outcome: Outcome) -> Result<()> {
    enqueue(stage, call, "finish", Step::Finish(outcome))
}

/// Runs a step. If it takes answers, they come before its own data.
pub(super) fn run(stage: &mut Stage<'_>, step: &ScriptStep, answers: Option<Arg<'_>>) {
    let Some(call) = step.by.call(stage.scene(), step) else {
        let warning =
            Diagnostic::warning(format!("the step `{}` is no longer in its script, so it is skipped", step.name));
        return stage.cx.log.report(warning.with_hint("a step must keep its name while a fight is waiting for it"));
    };
    let mut arguments = SmallVec::<[Arg<'_>; 3]>::from_slice(answers.as_slice());
    for data in &step.data {
        arguments.push(Arg::Data(data));
    }
    let steps_before = stage.scripts.steps_so_far();
    match &step.by.instance {
        Instance::Ability { terms, .. } => using::with_terms(stage, UseTerms::clone(terms), |stage| {
            using::call_affect(stage, call, Casting::default(), &arguments);
        }),
        _ => drop(stage.call(call, &arguments)),
    }
    let taken = stage.scripts.steps_so_far().saturating_sub(steps_before);
    let script = stage.cx.content.binding(call.binding).script_span();
    stage.world.spend(&mut stage.cx, taken, script);
}

/// Begins an ordered use and those that go together with it, and puts what is not refused on the agenda.
pub(super) fn begin_uses(stage: &mut Stage<'_>, agenda: &mut Agenda, first: &Order) {
    let goes_along =
        |step: &mut Step| matches!(step, Step::Order(next) if first.wanted.together && next.wanted.together);
    let begun = begin(stage, first);
    let mut others = Vec::new();
    while let Some(Step::Order(next)) = agenda.steps.pop_front_if(goes_along) {
        others.extend(begin(stage, &next));
    }
    while let Some(using) = others.pop() {
        agenda.put_first([Step::Use(Box::new(using), None)]);
    }
    if let Some(using) = begun {
        agenda.put_first([Step::Use(Box::new(using), None)]);
    }
}

/// Checks, pays for and aims an ordered use. A refusal is an event.
fn begin(stage: &mut Stage<'_>, Order { wanted, .. }: &Order) -> Option<Use> {
    let ability = stage.cx.content.abilities.get(&wanted.ability)?;
    let user = wanted.user;
    let sole_target;
    let aiming = match &wanted.targets {
        Some(named) if named.is_empty() && wanted.aim.is_none() => Aiming::AtNobody,
        Some(named) => Aiming::At(named, wanted.aim),
        None => {
            sole_target = targeting::sole_target(stage.scene(), user, ability).filter(|_| wanted.aim.is_none());
            Aiming::At(sole_target.as_slice(), wanted.aim)
        }
    };
    let begun = using::begin(stage, user, ability, aiming, wanted.manner);
    begun.map_err(|refusal| real_time::announce(stage, user, ability, refusal)).ok()
}
