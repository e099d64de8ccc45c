//! Calls the hooks that mods declare.

use super::hooks::{self, Calls};
use super::{Arg, Call, NamedFunction, Role, Scene, Stage};
use crate::content::{Answers, BindingId, Data, DeclaredHook, Hook, Hooks, Item, Purity};
use crate::id::EntityId;

/// Who would answer: what a unit holds, or without one what every unit on the field holds; and the rules.
pub(crate) struct Listeners(Calls);

impl Listeners {
    /// False if there are none, as is the case for most calls.
    #[inline(always)]
    pub fn may_exist(scene: Scene<'_>, hook: &Item<DeclaredHook>, unit: Option<EntityId>) -> bool {
        let wanted = Hooks::declared(hook.key);
        let may_listen = |unit| hooks::may_have_any(scene, unit, wanted);
        match unit {
            Some(unit) => may_listen(unit),
            None => scene.rules.resolved.hooks.meets(wanted) || scene.living().any(may_listen),
        }
    }

    pub fn of(scene: Scene<'_>, hook: &Item<DeclaredHook>, unit: Option<EntityId>) -> Listeners {
        let mut calls = Calls::new();
        match unit {
            Some(unit) => add_holdings(scene, hook, unit, &mut calls),
            None => {
                for unit in scene.living() {
                    add_holdings(scene, hook, unit, &mut calls);
                }
            }
        }
        if let Some(call) = scene.rulebook().and_then(|rules| answering(scene, rules, hook, unit, Role::Rules)) {
            hooks::add_by_priority(scene, &mut calls, call);
        }
        Listeners(calls)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Runs each in turn, and gives the answer that the hook's `Answer` makes of theirs.
    pub fn call(&self, stage: &mut Stage<'_>, hook: &DeclaredHook, purity: Purity, arguments: &[Data]) -> Data {
        // What only reads or decides can have others only read.
        let purity = if purity == Purity::Acts { Purity::Acts } else { Purity::Answers };
        let mut chained = arguments.first().filter(|_| hook.answers == Answers::Chained).cloned();
        let rest = &arguments[usize::from(chained.is_some())..];
        for call in &self.0 {
            if !hooks::is_still_due(stage.scene(), call) {
                continue;
            }
            let mut given = smallvec::SmallVec::<[Arg<'_>; 4]>::new();
            if let Some(first) = &chained {
                given.push(Arg::of(first));
            }
            for argument in rest {
                given.push(Arg::of(argument));
            }
            let answer = stage.call(Call { purity, ..*call }, &given);
            drop(given);
            match (hook.answers, answer) {
                (_, Data::Nil) | (Answers::Ignored, _) => {}
                (Answers::First, answer) => return answer,
                (Answers::Chained, answer) => chained = Some(answer),
            }
        }
        chained.unwrap_or_default()
    }
}

impl<'a> Arg<'a> {
    fn of(data: &'a Data) -> Arg<'a> {
        if let Data::Number(number) = data { Arg::Number(*number) } else { Arg::Data(data) }
    }
}

fn add_holdings(scene: Scene<'_>, hook: &Item<DeclaredHook>, unit: EntityId, calls: &mut Calls) {
    let wanted = Hooks::declared(hook.key);
    let mut add = |binding: Option<BindingId>, role: Role| {
        if let Some(call) = binding.and_then(|binding| answering(scene, binding, hook, Some(unit), role)) {
            hooks::add_by_priority(scene, calls, call);
        }
    };
    if let Some(roster) = scene.battle.map(|battle| battle.roster()).filter(|it| it.unit(unit).hooks.meets(wanted)) {
        for &skill in roster.unit(unit).skills.iter().filter(|&&skill| roster.skill(skill).hooks.meets(wanted)) {
            add(roster.skill(skill).binding.filter(|_| roster.skill(skill).is_in_force()), Role::Skill(skill));
        }
    }
    if scene.entity(unit).summary.hooks.meets(wanted) {
        for (instance, buff) in scene.entity(unit).buffs_in_force(scene.content) {
            add(buff.meta.binding, Role::Buff(instance.number));
        }
    }
}

fn answering(
    scene: Scene<'_>,
    binding: BindingId,
    hook: &Item<DeclaredHook>,
    owner: Option<EntityId>,
    role: Role,
) -> Option<Call> {
    let &(_, position) = scene.content.binding(binding).declared.iter().find(|(declared, _)| *declared == hook.key)?;
    let named = Some(NamedFunction { position, answer: hook.answer() });
    Some(Call { named, ..Call::new(binding, Hook::Named, owner, role) })
}
