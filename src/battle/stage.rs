//! The one dispatcher of hooks. It owns their order, suppression, the limits on chains, and what a failure undoes.

use smallvec::SmallVec;

use super::{Battle, Hit, HitKind};
use crate::content::{Code, Data, Head, Hook, Item, Kind, Ruleset};
use crate::event::{Cause, Event};
use crate::world::{Application, Cx, Functions, Keeper, Key, World, bounded};
use crate::{Diagnostic, Id, Result};

/// The events that battles send to units.
pub(crate) const ENGINE_EVENTS: [&str; 13] = [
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
];

/// How many of a failed hook's last lines of the log its error shows.
const LINES_QUOTED: usize = 5;

/// Whatever runs behaviours.
pub(crate) trait Scripts: Functions {
    fn run(&self, stage: &mut Stage<'_>, call: &Call, arguments: &[Arg<'_>]) -> Result<Data>;

    /// Runs a scenario action that a mod adds. `None` if there is none of that name.
    fn act(&self, stage: &mut Stage<'_>, name: &str, arguments: &Data) -> Option<Result<()>>;

    /// The Lua steps taken since this was last asked, which a scenario counts towards its own limit.
    fn take_steps(&self) -> u64 {
        0
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub code: Code,
    pub hook: Hook,
    pub owner: u32,
    pub role: Role,
}

/// Which of its owner's things a behaviour is running as.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    /// An instance in the battle.
    Skill(u32),
    Buff(u64),
    /// One of an ability's affects.
    Ability(u32),
    /// Its position among the unit's policies: its own, the ruleset's, the built-in one.
    Policy(u32),
}

#[derive(Clone, Copy)]
pub(crate) enum Arg<'a> {
    Number(f64),
    Text(&'a str),
    Data(&'a Data),
}

/// A scenario action that a script asked for, to be run when the script has returned.
pub(crate) type Request = (Id, Data);

/// A world, perhaps in battle, together with all that running its rules needs.
pub(crate) struct Stage<'a> {
    pub cx: Cx<'a>,
    pub scripts: &'a dyn Scripts,
    pub world: &'a mut World,
    pub battle: Option<&'a mut Battle>,
    pub rules: &'a Item<Ruleset>,
    /// Set by a hook that changes or says anything.
    pub acted: bool,
    pub requests: Vec<Request>,
    /// How many of the world's revisions the battle's journal can take back.
    pub(super) undoable_changes: u64,
    /// The hooks under way, outermost first.
    chain: SmallVec<[Call; 4]>,
    chain_length: u32,
}

impl<'a> Stage<'a> {
    pub fn new(
        cx: Cx<'a>,
        scripts: &'a dyn Scripts,
        world: &'a mut World,
        battle: Option<&'a mut Battle>,
        rules: &'a Item<Ruleset>,
    ) -> Stage<'a> {
        Stage {
            cx,
            scripts,
            world,
            battle,
            rules,
            acted: false,
            requests: Vec::new(),
            undoable_changes: 0,
            chain: SmallVec::new(),
            chain_length: 0,
        }
    }

    /// The battle, for rules that only run in one.
    #[inline]
    pub(super) fn fight(&self) -> &Battle {
        self.battle.as_deref().expect("this rule runs only in a battle")
    }

    #[inline]
    pub(super) fn fight_mut(&mut self) -> &mut Battle {
        self.battle.as_deref_mut().expect("this rule runs only in a battle")
    }

    /// The units whose hooks are answering damage that they took, innermost first.
    fn answering(&self) -> impl Iterator<Item = u32> {
        let answers =
            self.chain.iter().rev().filter(|call| matches!(call.hook, Hook::OnDamaged | Hook::ModifyDamageTaken));
        answers.map(|call| call.owner)
    }

    /// What sort of hit a behaviour's damage or healing is. Without a hook, it comes from an action.
    pub fn hit_kind(&self, call: Option<Call>) -> HitKind {
        match call.map(|call| call.hook) {
            None => HitKind::Exact,
            Some(Hook::OnTick) => HitKind::OverTime,
            Some(_) if self.answering().next().is_some() => HitKind::Reflected,
            Some(_) => HitKind::Direct,
        }
    }

    /// A behaviour's damage. What a unit sent back is not sent back to it again, whatever the behaviour checks.
    pub fn damage_from_behavior(&mut self, hit: Hit) -> f64 {
        let is_echo = self.answering().skip(1).any(|sender| sender == hit.target);
        if is_echo { 0.0 } else { self.damage(hit) }
    }

    /// Runs one hook. A failure is reported and switches that instance off; the answer is then nil.
    pub fn call(&mut self, call: Call, arguments: &[Arg<'_>]) -> Data {
        let off = &self.world.stores.off;
        if !off.is_empty() && off.contains(&self.key(&call)) || !self.may_extend_chain(call.code) {
            return Data::Nil;
        }
        let random = self.cx.random.clone();
        let journal = self.battle.as_ref().map_or(0, |battle| battle.journal.len());
        let (mark, lasting, acted_before) =
            (self.cx.log.mark(), self.lasting_changes(), std::mem::take(&mut self.acted));
        self.chain.push(call);
        let answer = self.scripts.run(self, &call, arguments);
        self.chain.pop();
        let acted = std::mem::replace(&mut self.acted, acted_before);
        if answer.is_err() || matches!(call.hook, Hook::AllowUse | Hook::ModifyCost) {
            *self.cx.random = random;
        }
        match answer {
            Ok(answer) => {
                let neutral = match (call.hook, &answer, arguments.first()) {
                    (Hook::GetPowerModifier, Data::Number(factor), _) => *factor == 1.0,
                    (Hook::AllowUse, ..) => true,
                    (_, Data::Number(after), Some(Arg::Number(before))) => after == before,
                    _ => matches!(answer, Data::Nil),
                };
                if let (Role::Skill(instance), Some(battle), true) = (call.role, &mut self.battle, acted || !neutral) {
                    battle.skills[instance as usize].fired = (true, true);
                }
                answer
            }
            Err(mut fault) => {
                // What the hook did to powers and skills is undone. Damage and buffs have had consequences, and stay.
                if self.lasting_changes() == lasting {
                    self.undo_to(journal);
                    let lines = self.cx.log.rewind(mark);
                    let last = &lines[lines.len().saturating_sub(LINES_QUOTED)..];
                    fault = last.iter().fold(fault, |fault, line| fault.with_note(format!("it had logged: {line}")));
                }
                self.switch_off(&call, fault);
                Data::Nil
            }
        }
    }

    #[inline]
    fn lasting_changes(&self) -> u64 {
        self.world.revision - self.undoable_changes
    }

    pub(super) fn switch_off(&mut self, call: &Call, fault: Diagnostic) {
        let key = self.key(call);
        self.world.stores.off.push(key);
        self.cx.log.report(fault.at(&self.cx.content.binding(call.code).span));
    }

    #[inline]
    fn may_extend_chain(&mut self, code: Code) -> bool {
        let limits = &self.cx.content.limits;
        self.chain_length = if self.chain.is_empty() { 0 } else { self.chain_length.saturating_add(1) };
        if self.chain.len() < limits.chain_depth as usize && self.chain_length < limits.chain_length {
            return true;
        }
        if self.chain_length <= limits.chain_length {
            self.report_chain(code);
            self.chain_length = self.cx.content.limits.chain_length;
        }
        false
    }

    #[cold]
    fn report_chain(&mut self, code: Code) {
        let content = self.cx.content;
        let mut involved: Vec<&Id> =
            self.chain.iter().map(|call| call.code).chain([code]).map(|code| &content.binding(code).id).collect();
        involved.sort();
        involved.dedup();
        let names: Vec<String> = involved.iter().map(|id| format!("`{id}`")).collect();
        let limit = match self.chain.len() >= content.limits.chain_depth as usize {
            true => format!("{} deep", content.limits.chain_depth),
            false => format!("{} from one cause", content.limits.chain_length),
        };
        let message = format!(
            "the hooks of {} set each other off past the limit of {limit}; the chain ends here",
            names.join(" and ")
        );
        let hint = "have a hook ignore what it caused itself, for example when `hit.reflected` is set";
        let culprit = self.chain.first().map_or(code, |call| call.code);
        self.cx.log.report(Diagnostic::error(message).with_hint(hint).at(content.binding(culprit).script_span()));
    }

    /// Where the instance behind a call keeps its data.
    pub fn key(&self, call: &Call) -> Key {
        let keeper = match call.role {
            Role::Skill(index) => {
                let instance = &self.fight().skills[index as usize];
                Keeper::Skill(instance.id.clone(), instance.copy)
            }
            Role::Buff(uid) => Keeper::Buff(uid),
            Role::Ability(affect) => Keeper::Ability(self.cx.content.binding(call.code).id.clone(), affect),
            Role::Policy(rank) => Keeper::Policy(rank),
        };
        Key { entity: Some(call.owner), keeper }
    }

    pub fn cause(&self, call: &Call) -> Cause {
        let binding = self.cx.content.binding(call.code);
        Cause {
            unit: Some(self.world.unit_ref(call.owner)),
            kind: binding.kind.name().into(),
            id: binding.id.clone(),
            name: binding.name.clone(),
        }
    }

    pub fn cause_of(&self, unit: Option<u32>, kind: Kind, head: &Head) -> Cause {
        let (kind, id) = head.part_of.clone().filter(|_| kind == Kind::Buff).unwrap_or((kind, head.id().clone()));
        Cause {
            unit: unit.map(|unit| self.world.unit_ref(unit)),
            kind: kind.name().into(),
            id,
            name: head.name.clone(),
        }
    }

    /// Logs an event, building it only if someone will read it.
    #[inline]
    pub fn tell(&mut self, event: impl FnOnce(&Stage<'a>) -> Event) {
        if self.cx.log.recording {
            let event = event(self);
            self.cx.log.push(|| event);
        }
    }

    /// The call of an instance's hook, unless it has none or is suppressed.
    #[inline]
    pub(super) fn skill_call(&self, index: u32, hook: Hook) -> Option<Call> {
        let instance = &self.fight().skills[index as usize];
        let code = instance.code.filter(|_| instance.hooks.has(hook) && !instance.suppressed)?;
        Some(Call { code, hook, owner: instance.unit, role: Role::Skill(index) })
    }

    pub(super) fn buff_calls(&self, owner: u32, hook: Hook) -> impl Iterator<Item = Call> {
        let (content, entity) = (self.cx.content, self.world.entity(owner));
        entity.buffs.iter().filter_map(move |held| {
            let code = held
                .in_force(content, &entity.entity_type)?
                .head
                .code
                .filter(|code| content.binding(*code).hooks.has(hook))?;
            Some(Call { code, hook, owner, role: Role::Buff(held.uid) })
        })
    }

    /// The calls of one hook on a unit: its skills' in running order, then its buffs'.
    pub(super) fn calls(&self, owner: u32, hook: Hook) -> SmallVec<[Call; 4]> {
        let skills = self.battle.iter().flat_map(|battle| &battle.unit(owner).skills);
        skills.filter_map(|&index| self.skill_call(index, hook)).chain(self.buff_calls(owner, hook)).collect()
    }

    /// An earlier hook of the same batch may have silenced or removed what a call belongs to.
    pub(super) fn still_stands(&self, call: &Call) -> bool {
        match call.role {
            Role::Skill(index) => !self.fight().skills[index as usize].suppressed,
            Role::Buff(uid) => {
                self.world.entity(call.owner).buffs.iter().any(|held| held.uid == uid && held.active_stacks() > 0)
            }
            Role::Ability(_) | Role::Policy(_) => true,
        }
    }

    /// Runs a hook on all that a unit holds. The argument is built only if something has that hook.
    pub(super) fn notify(&mut self, owner: u32, hook: Hook, argument: impl FnOnce(&Stage<'a>) -> Option<Data>) {
        let calls = self.calls(owner, hook);
        let argument = if calls.is_empty() { None } else { argument(self) };
        for call in calls {
            if self.still_stands(&call) {
                self.call(call, argument.as_ref().map(Arg::Data).as_slice());
            }
        }
    }

    /// Passes a number through a `modify_` hook of all that a unit holds, telling `changed` of each difference.
    pub(super) fn modify(
        &mut self,
        owner: u32,
        hook: Hook,
        mut value: f64,
        context: &dyn Fn(f64) -> Data,
        mut changed: impl FnMut(&Id, f64),
    ) -> f64 {
        for call in self.calls(owner, hook) {
            let answer =
                self.still_stands(&call).then(|| self.call(call, &[Arg::Number(value), Arg::Data(&context(value))]));
            if let Some(Data::Number(new)) = answer.filter(|answer| *answer != Data::Number(value)) {
                value = bounded(new);
                changed(&self.cx.content.binding(call.code).name, value);
            }
        }
        value
    }

    /// Runs the `on_apply` and `on_remove` hooks that the world has queued.
    #[inline]
    pub fn work_off_signals(&mut self) {
        while let Some(signal) = self.world.signals.pop_front() {
            let hook = if signal.applied { Hook::OnApply } else { Hook::OnRemove };
            if self.cx.content.binding(signal.code).hooks.has(hook) {
                self.call(Call { code: signal.code, hook, owner: signal.entity, role: Role::Buff(signal.uid) }, &[]);
            }
            if signal.gone {
                self.world.stores.forget_buff(signal.uid);
            }
        }
    }

    /// Changes the world, and then runs the hooks that the change calls for.
    #[inline]
    pub fn change<T>(&mut self, change: impl FnOnce(&mut World, &mut Cx<'a>) -> T) -> T {
        let result = change(self.world, &mut self.cx);
        self.work_off_signals();
        result
    }

    #[inline]
    pub fn add_buff(&mut self, target: u32, application: Application) -> Result<()> {
        self.change(|world, cx| world.add_buff(cx, target, application))
    }

    /// Sends an event to an entity: its buffs' triggers first, then every `on_event`.
    #[inline]
    pub fn emit(&mut self, target: u32, name: &str, fields: impl FnOnce() -> Data) {
        let skills_listen = self.battle.as_ref().is_some_and(|battle| {
            battle.unit(target).skills.iter().any(|&index| battle.skills[index as usize].hooks.has(Hook::OnEvent))
        });
        if skills_listen || !self.world.entity(target).buffs.is_empty() {
            self.deliver(target, name, fields());
        }
    }

    fn deliver(&mut self, target: u32, name: &str, mut fields: Data) {
        self.change(|world, cx| world.trigger(cx, target, name, &fields));
        self.notify(target, Hook::OnEvent, |_| {
            fields.set("name", Data::Text(name.into()));
            Some(fields)
        });
    }
}
