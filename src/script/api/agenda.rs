//! The members that drive a fight: steps, uses, turns and declared hooks.

use smallvec::SmallVec;

use super::arguments::{Api, Options, Pushed, Units};
use super::members;
use crate::battle::declared::Listeners;
use crate::battle::encounter::Manner;
use crate::battle::encounter::script_steps::{self, WantedUse};
use crate::battle::encounter::targeting::Targets;
use crate::content::{Answers, Data, DeclaredHook, Item};
use crate::event::{Outcome, Side, Step};
use crate::id::EntityId;
use crate::script::convert;
use crate::world::bounded;
use crate::{Diagnostic, Id, Result};

/// After its own come the rest of an answer's, so that one can be handed on.
const USE_KEYS: [&str; 11] =
    ["target", "targets", "aim", "rank", "free", "together", "unit", "ability", "number", "label", "value"];
const MOST_ARGUMENTS: i32 = 16;
const LONGEST_LABEL: usize = 200;

/// What members cost, in steps.
pub(super) mod price {
    pub const QUEUE: usize = 50;
    pub const CALL: usize = 20;
    pub const EXPLAIN: usize = 100;
}

members! { CONTEXT:
    /// Has this script's function `step` run with these arguments, once the step under way is done and before all that was waiting.
    "queue" "(step: string, ...: any)" => |api| api.queue()?,
    /// Queues a question, or a list of them that are answered in secret. `step` then gets the `Answer`, or the list, and any further arguments.
    "ask" "(question: Question|Question[], step: string, ...: any)" => |api| api.ask()?,
    /// Ends the fight once the step under way is done. The result is for `side`; else for the owner's, and in the rules the attacker's.
    "finish" "(result: Result, side: Side?)" => |api| api.finish()?,
    /// Calls a declared hook on what every unit on the field holds, and on the rules. Gives what its `Answer` says.
    "call" "(hook: string, ...: any): any" => |api| api.call_declared(None)?,
    /// The units on the field on which `unit:call` would reach anyone, for rules that call them in an order of their own.
    "listeners" "(hook: string): Unit[]" => |api| api.listeners()?,
    /// Adds a step for `--explain` to the number that is being worked out, and gives `value` back.
    "explain" "(label: string, value: number): number" => |api| api.explain()?,
}

members! { UNIT:
    /// Queues its use of any ability, which it pays for unless that is `free`. A use that is refused is an event.
    "use" "(ability: string, options: UseOptions|Answer|nil)" => |api| api.order_use()?,
    /// Queues a turn for it, after the one that is under way.
    "take_turn" "()" => |api| api.take_turn()?,
    /// Calls a declared hook on what it holds, and on the rules. Gives what the hook's `Answer` says.
    "call" "(hook: string, ...: any): any" => |api| api.call_declared(Some(api.me()))?,
}

impl Api<'_, '_, '_, '_> {
    fn queue(&mut self) -> Result<()> {
        let call = self.call()?;
        let step = self.text(1)?;
        let data = self.arguments_from(2)?;
        self.act_alone(price::QUEUE, |stage| script_steps::queue(stage, &call, step, data))
    }

    fn finish(&mut self) -> Result<()> {
        let call = self.call()?;
        let word = self.text(1)?;
        let outcome = Outcome::ALL.iter().find(|outcome| outcome.name() == word.as_str());
        let outcome = outcome.ok_or_else(|| self.mismatch(1, "\"WIN\", \"LOSS\" or \"DRAW\""))?;
        let side = match call.owner.filter(|_| call.role != crate::battle::Role::Rules) {
            _ if self.is_given(2) => self.side(2)?,
            owner => owner.and_then(|owner| self.scene().side(owner)).unwrap_or(Side::Attacker),
        };
        self.act_alone(price::QUEUE, |stage| script_steps::finish(stage, &call, outcome.seen_by(side)))
    }

    fn take_turn(&mut self) -> Result<()> {
        let call = self.call()?;
        let unit = self.me();
        self.act_alone(price::QUEUE, |stage| script_steps::give_turn(stage, &call, unit))
    }

    fn order_use(&mut self) -> Result<()> {
        let call = self.call()?;
        let ability = self.ability(1)?.meta.id().clone();
        let manner = Manner { is_scripted: true, ..Manner::default() };
        let mut wanted = WantedUse { user: self.me(), ability, targets: None, aim: None, manner, together: false };
        if self.is_given(2) {
            self.read_use_options(&mut wanted)?;
        }
        self.act_alone(price::QUEUE, |stage| script_steps::order(stage, &call, wanted))
    }

    fn read_use_options(&mut self, wanted: &mut WantedUse) -> Result<()> {
        let options = self.options(2, &USE_KEYS)?;
        wanted.targets = match options.0.get("targets") {
            Data::Nil => self.unit_under(&options, "target")?.map(|target| Targets::from_slice(&[target])),
            Data::Table(items) => {
                Some(items.iter().map(|(_, item)| self.unit_in(item, "targets")).collect::<Result<_>>()?)
            }
            _ => return Err(Options::wrong("targets", "a list of units")),
        };
        wanted.aim = self.point(options.0.get("aim"))?;
        wanted.together = options.flag("together");
        wanted.manner = manner(&options)?;
        Ok(())
    }

    fn unit_in(&self, given: &Data, key: &str) -> Result<EntityId> {
        self.context().check_unit(given.entity().ok_or_else(|| Options::wrong(key, "a unit"))?)
    }

    pub(super) fn unit_under(&self, options: &Options, key: &str) -> Result<Option<EntityId>> {
        match options.0.get(key) {
            Data::Nil => Ok(None),
            given => self.unit_in(given, key).map(Some),
        }
    }

    fn explain(&mut self) -> Result<f64> {
        let value = self.number(2)?;
        self.charge(price::EXPLAIN)?;
        let is_recording = self.context().stage().is_some_and(|stage| stage.cx.log.recording);
        let label = self.with_text(1, |label| is_recording.then(|| Id::from(label)))?;
        let stage = self.frame.context.consult(self.member.name)?;
        if let Some(label) = label {
            let label = stage.cx.content.phrase(&label);
            self.frame.first_explained.get_or_insert(stage.explained.len());
            stage
                .explained
                .push(Step { label: label[..label.floor_char_boundary(LONGEST_LABEL)].into(), value: bounded(value) });
        }
        Ok(value)
    }

    #[inline]
    fn count_arguments_from(&self, first: i32) -> Result<i32> {
        let count = self.stack.top() - first;
        if count > MOST_ARGUMENTS {
            return Err(Diagnostic::error(format!(
                "this is past the limit of {MOST_ARGUMENTS} arguments for a hook or a step"
            ))
            .with_hint("pass a table"));
        }
        Ok(count)
    }

    #[inline]
    pub(super) fn arguments_from(&mut self, first: i32) -> Result<SmallVec<[Data; 2]>> {
        let mut arguments = SmallVec::new();
        for argument in first..first + self.count_arguments_from(first)? {
            arguments.push(self.data(argument)?);
        }
        Ok(arguments)
    }

    fn listeners(&self) -> Result<Units> {
        let hook = self.declared_hook(1)?;
        let scene = self.scene();
        self.charge(price::CALL)?;
        let mut units = Units::new();
        for unit in scene.everyone() {
            if scene.entity(unit).is_on_the_field()
                && Listeners::may_exist(scene, hook, Some(unit))
                && !Listeners::of(scene, hook, Some(unit)).is_empty()
            {
                units.push(unit);
            }
        }
        self.units(units)
    }

    #[inline(always)]
    fn call_declared(&mut self, unit: Option<EntityId>) -> Result<Pushed> {
        let hook = self.declared_hook(1)?;
        self.charge(price::CALL + if unit.is_some() { 0 } else { self.context().world().entities().len() })?;
        if Listeners::may_exist(self.scene(), hook, unit) {
            return self.call_listeners(hook, unit);
        }
        self.leave_unanswered(hook)
    }

    #[inline(always)]
    fn leave_unanswered(&self, hook: &DeclaredHook) -> Result<Pushed> {
        const FIRST_ARGUMENT: i32 = 3;
        self.count_arguments_from(2)?;
        if hook.answers == Answers::Chained {
            self.stack.push_copy(FIRST_ARGUMENT);
        } else {
            self.stack.push_nil();
        }
        Ok(Pushed)
    }

    #[inline(never)]
    fn call_listeners(&mut self, hook: &Item<DeclaredHook>, unit: Option<EntityId>) -> Result<Pushed> {
        let listeners = Listeners::of(self.scene(), hook, unit);
        if listeners.is_empty() {
            return self.leave_unanswered(hook);
        }
        let arguments = self.arguments_from(2)?;
        let purity = self.context().purity();
        let answer =
            self.change(0, |context, name| Ok(listeners.call(context.consult(name)?, hook, purity, &arguments)))?;
        convert::push(self.stack, &answer, false);
        Ok(Pushed)
    }
}

pub(super) fn manner(options: &Options) -> Result<Manner> {
    let rank = options.amount("rank")?.map(|rank| (rank as u32).max(1));
    Ok(Manner { rank, is_free: options.flag("free"), is_scripted: true })
}
