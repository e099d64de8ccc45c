//! Who hears a hook or an event, and in which order: by priority, and then a unit's skills, its buffs and the rules.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::hit::Workings;
use super::{Arg, Call, Record, Role, Scene, SkillIndex, Stage, operations, rulebook};
use crate::content::{Data, Hook, Hooks};
use crate::id::EntityId;
use crate::world::{BuffChange, Cx, Signal, World};

/// The events that battles send to units.
pub(crate) const ENGINE_EVENTS: [&str; 16] = [
    "battle_started",
    "battle_won",
    "battle_drawn",
    "battle_lost",
    "turn_started",
    "turn_ended",
    "ability_used",
    "missed",
    "hit",
    "kill",
    "damaged",
    "died",
    "healed",
    "revived",
    "joined",
    "leaving",
];

pub(super) type Calls = SmallVec<[Call; 2]>;

/// The call of an instance's hook, unless it has none or is suppressed.
#[inline]
pub(super) fn skill_call(scene: Scene<'_>, skill: SkillIndex, hook: Hook) -> Option<Call> {
    let instance = scene.battle?.roster().skill(skill);
    let binding = instance.binding.filter(|_| instance.hooks.has(hook) && instance.is_in_force())?;
    Some(Call::new(binding, hook, instance.unit, Role::Skill(skill)))
}

pub(super) fn buff_calls(scene: Scene<'_>, owner: EntityId, hook: Hook) -> impl Iterator<Item = Call> {
    let having =
        scene.entity(owner).buffs_in_force(scene.content).filter(move |(_, buff)| buff.resolved.hooks.has(hook));
    having.filter_map(move |(instance, buff)| {
        Some(Call::new(buff.meta.binding?, hook, owner, Role::Buff(instance.number)))
    })
}

/// False if neither the rules nor anything that a unit holds has this hook.
#[inline]
pub(super) fn may_have(scene: Scene<'_>, owner: EntityId, hook: Hook) -> bool {
    may_have_any(scene, owner, Hooks::of(hook))
}

#[inline]
pub(super) fn may_have_any(scene: Scene<'_>, owner: EntityId, wanted: Hooks) -> bool {
    let mut held = scene.entity(owner).summary.hooks;
    if let Some(unit) = scene.unit(owner) {
        held |= unit.hooks;
        held |= scene.rules.resolved.unit_hooks;
    }
    held.meets(wanted)
}

/// The calls of one hook on all that a unit holds, and on the rules.
#[inline]
pub(super) fn calls(scene: Scene<'_>, owner: EntityId, hook: Hook) -> Calls {
    if may_have(scene, owner, hook) { list_calls(scene, owner, hook) } else { Calls::new() }
}

fn list_calls(scene: Scene<'_>, owner: EntityId, hook: Hook) -> Calls {
    let skills = scene.unit(owner).map_or(&[][..], |unit| &unit.skills);
    let mut calls: Calls = skills.iter().filter_map(|&skill| skill_call(scene, skill, hook)).collect();
    if scene.entity(owner).summary.hooks.has(hook) {
        for call in buff_calls(scene, owner, hook) {
            add_by_priority(scene, &mut calls, call);
        }
    }
    if let Some(call) =
        rulebook::call_of(scene, hook, Some(owner)).filter(|_| scene.rules.resolved.unit_hooks.has(hook))
    {
        add_by_priority(scene, &mut calls, call);
    }
    calls
}

#[inline]
fn priority(scene: Scene<'_>, call: &Call) -> i32 {
    scene.content.binding(call.binding).priority
}

/// Puts a call last, but for those of a lower priority.
pub(super) fn add_by_priority(scene: Scene<'_>, calls: &mut Calls, call: Call) {
    let overtaken = calls.iter().rev().take_while(|other| priority(scene, other) < priority(scene, &call)).count();
    calls.insert(calls.len() - overtaken, call);
}

/// Goes through the calls of skills as `next_skill` gives them, and through `others` as their priorities have it. Both
/// are asked late, so that what the earlier hooks add is reached too.
#[inline]
pub(super) fn in_priority_order<T>(
    stage: &mut Stage<'_>,
    mut next_skill: impl FnMut(Scene<'_>) -> Option<Call>,
    others: impl Fn(Scene<'_>) -> Vec<Call>,
    mut each: impl FnMut(&mut Stage<'_>, Call) -> ControlFlow<T>,
) -> ControlFlow<T> {
    let sorted = |scene: Scene<'_>| {
        let mut calls = others(scene);
        if calls.len() > 1 {
            calls.sort_by_key(|call| std::cmp::Reverse(priority(scene, call)));
        }
        calls
    };
    let early = if stage.cx.content.shortcuts.skills_can_be_overtaken { sorted(stage.scene()) } else { Vec::new() };
    let mut done = 0;
    while let Some(call) = next_skill(stage.scene()) {
        while let Some(&other) = early.get(done)
            && priority(stage.scene(), &other) > priority(stage.scene(), &call)
        {
            done += 1;
            if is_still_due(stage.scene(), &other) {
                each(stage, other)?;
            }
        }
        if done == 0 || is_still_due(stage.scene(), &call) {
            each(stage, call)?;
        }
    }
    for call in sorted(stage.scene()) {
        if !early[..done].contains(&call) && is_still_due(stage.scene(), &call) {
            each(stage, call)?;
        }
    }
    ControlFlow::Continue(())
}

/// An earlier hook of the same batch may have silenced or removed what a call belongs to.
pub(super) fn is_still_due(scene: Scene<'_>, call: &Call) -> bool {
    match (call.role, call.owner) {
        (Role::Skill(skill), _) => scene.battle.is_some_and(|battle| battle.roster().skill(skill).is_in_force()),
        (Role::Buff(number), Some(owner)) => {
            scene.entity(owner).buff(number).is_some_and(|buff| buff.active_stacks() > 0)
        }
        _ => true,
    }
}

/// Runs a hook that takes no argument on all that a unit holds.
#[inline]
pub(super) fn notify(stage: &mut Stage<'_>, owner: EntityId, hook: Hook) {
    if may_have(stage.scene(), owner, hook) {
        run_all(stage, owner, hook, &[]);
    }
}

/// The same with an argument, which is built only if something has that hook.
#[inline]
pub(super) fn notify_with<'r>(
    stage: &mut Stage<'_>,
    owner: EntityId,
    hook: Hook,
    argument: impl FnOnce() -> Record<'r>,
) {
    if may_have(stage.scene(), owner, hook) {
        run_all(stage, owner, hook, &[Arg::Record(&argument())]);
    }
}

pub(super) fn run_all(stage: &mut Stage<'_>, owner: EntityId, hook: Hook, arguments: &[Arg<'_>]) {
    for call in calls(stage.scene(), owner, hook) {
        if is_still_due(stage.scene(), &call) {
            stage.call(call, arguments);
        }
    }
}

/// Passes a number through a `modify_` hook of all that a unit holds. `about` makes each one's second argument.
#[inline]
pub(super) fn modify<'r>(
    stage: &mut Stage<'_>,
    owner: EntityId,
    hook: Hook,
    number: &mut Workings,
    about: &dyn Fn(f64) -> Record<'r>,
) {
    if may_have(stage.scene(), owner, hook) {
        pass_through(stage, owner, hook, number, about);
    }
}

/// The same for a number whose workings nobody sees.
#[inline]
pub(super) fn modified<'r>(
    stage: &mut Stage<'_>,
    owner: EntityId,
    hook: Hook,
    number: f64,
    about: &dyn Fn(f64) -> Record<'r>,
) -> f64 {
    if !may_have(stage.scene(), owner, hook) {
        return number;
    }
    let mut number = Workings::unexplained(number);
    pass_through(stage, owner, hook, &mut number, about);
    number.value
}

fn pass_through<'r>(
    stage: &mut Stage<'_>,
    owner: EntityId,
    hook: Hook,
    number: &mut Workings,
    about: &dyn Fn(f64) -> Record<'r>,
) {
    for call in calls(stage.scene(), owner, hook) {
        let mark = stage.explained.len();
        if is_still_due(stage.scene(), &call)
            && let Data::Number(new) = stage.call(call, &[Arg::Number(number.value), Arg::Record(&about(number.value))])
        {
            number.add_steps(stage.explained.drain(mark..));
            number.step(new, || stage.cx.content.binding(call.binding).name.to_string());
        }
    }
}

/// Sends an event to an entity: its buffs' triggers first, then every `on_event`.
#[inline]
pub(super) fn emit(stage: &mut Stage<'_>, target: EntityId, name: &str, fields: impl FnOnce() -> Data) {
    if stage.world.entity(target).summary.has_triggers || may_have(stage.scene(), target, Hook::OnEvent) {
        deliver(stage, target, name, fields());
    }
}

fn deliver(stage: &mut Stage<'_>, target: EntityId, name: &str, mut fields: Data) {
    change(stage, |world, cx| world.trigger(cx, target, name, &fields));
    if may_have(stage.scene(), target, Hook::OnEvent) {
        fields.set("name", Data::Text(name.into()));
        run_all(stage, target, Hook::OnEvent, &[Arg::Data(&fields)]);
    }
}

/// Changes the world, and then runs the hooks that the change calls for.
#[inline]
pub(crate) fn change<'a, T>(stage: &mut Stage<'a>, change: impl FnOnce(&mut World, &mut Cx<'a>) -> T) -> T {
    let result = change(stage.world, &mut stage.cx);
    run_signals(stage);
    result
}

/// Runs the `on_apply` and `on_remove` hooks that the world has queued.
#[inline]
pub(super) fn run_signals(stage: &mut Stage<'_>) {
    while stage.world.has_signals()
        && let Some(signal) = stage.world.next_signal()
    {
        run_signal(stage, &signal);
    }
}

fn run_signal(stage: &mut Stage<'_>, signal: &Signal) {
    let hook = match signal.change {
        BuffChange::Activated => Hook::OnApply,
        BuffChange::Deactivated | BuffChange::Removed => Hook::OnRemove,
        BuffChange::CopyChanged => return operations::pass_copy_to_fighter(stage, signal.entity, signal.number),
    };
    let buff = stage.cx.content.buffs.get(&signal.buff).filter(|buff| buff.resolved.hooks.has(hook));
    if let Some(binding) = buff.and_then(|buff| buff.meta.binding) {
        stage.call(Call::new(binding, hook, signal.entity, Role::Buff(signal.number)), &[]);
    }
    if signal.change == BuffChange::Removed {
        stage.world.forget_buff(signal.entity, signal.number);
    }
}
