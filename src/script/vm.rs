//! One Lua state with every script loaded, and the calls into it.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use super::api::{self, Class};
use super::budget::{self, out_of_memory};
use super::compile::Program;
use super::exports::Exports;
use super::frame::Frame;
use super::loading;
use super::raw::{Argument, Kept, Slot, State};
use super::runtime::{Named, Runtime, Stack};
use super::selves::{self, Own};
use super::{convert, lending, setup};
use crate::battle::{Access, Arg, Call, Context, Stage};
use crate::content::{Answer, Binding, Data};
use crate::id::ScriptId;
use crate::world::View;
use crate::{Diagnostic, Result, Value};

/// After a hook that allocated this much, its garbage is collected at once, so the next has its full budget.
const HEAVY: usize = 4 << 20;
/// While the hooks under way have allocated less than this, a nested one simply shares their memory budget.
const LIGHT: usize = 1 << 20;
/// A hook that allocated less than this cannot have left much in the tables that it was lent.
const SLIGHT: usize = 4 << 10;
const MOST_ARGUMENTS: usize = 200;

/// Where a call's function and its result are, once it has returned. The function places a fault that has no line.
const FUNCTION: i32 = 1;
const RESULT: i32 = 2;

pub(crate) struct Vm {
    state: State<Runtime>,
    /// The calls into Lua that are under way.
    depth: Cell<u32>,
    /// What had been allocated when the innermost of those began.
    allocated_before: Cell<usize>,
    /// What the library and the scripts keep.
    resting_bytes: usize,
    /// By [`BindingId`](crate::content::BindingId), made on first use.
    selves: OnceCell<Box<[OnceCell<Box<Own>>]>>,
}

impl Vm {
    /// Loads every script that `is_wanted` accepts. Those that fail are left out, and are among [`Vm::take_findings`].
    pub fn new(program: &Arc<Program>, is_wanted: impl Fn(ScriptId) -> bool) -> Vm {
        Vm::build(program, is_wanted)
            .expect("a fresh Lua state has no memory limit yet, and its library is the engine's")
    }

    fn build(program: &Arc<Program>, is_wanted: impl Fn(ScriptId) -> bool) -> Option<Vm> {
        let state = State::new(Runtime::new(program), budget::meter(&program.limits), api::atoms()).ok()?;
        let library = state.enter(None, |stack| {
            setup::build_library(stack);
            stack.keep()
        })?;
        state.seal().ok()?;
        state.enter(None, |stack| setup::add_scripts(stack, &library, is_wanted))?;
        let give_budget = || state.limit_memory(state.bytes_in_use().saturating_add(program.limits.lua_bytes));
        for script in program.ids() {
            give_budget().ok()?;
            state.meter().allocated.set(0);
            state.enter(None, |stack| {
                // A table may be weak until its script is frozen, and must lose nothing meanwhile.
                stack.pause_collector(true);
                loading::load(stack, script);
                stack.pause_collector(false);
                if stack.meter().allocated.get() > HEAVY {
                    stack.collect_garbage();
                }
            });
        }
        give_budget().ok()?;
        let resting_bytes = state.bytes_in_use();
        Some(Vm { state, depth: Cell::new(0), allocated_before: Cell::new(0), resting_bytes, selves: OnceCell::new() })
    }

    /// What each script offers, or `None` if it did not load; and the problems that loading met.
    pub fn take_findings(&self) -> (Vec<Option<Exports>>, Vec<Diagnostic>) {
        (self.state.host().exports.borrow().clone(), self.state.host().problems.take())
    }

    /// To be called when a thread takes this state up, since the host may have changed its locale.
    pub fn notice_locale(&self) {
        self.state.notice_locale();
    }

    /// The steps that hooks have taken since this was last asked.
    pub fn take_steps(&self) -> u64 {
        self.state.host().budget.taken.take()
    }

    pub fn steps_so_far(&self) -> u64 {
        self.state.host().budget.taken.get()
    }

    pub fn has_loaded(&self, script: ScriptId) -> bool {
        self.state.host().scripts[script.index()].ready.get().is_some()
    }

    #[inline]
    pub fn run(&self, stage: &mut Stage<'_>, call: &Call, arguments: &[Arg<'_>]) -> Result<Data> {
        let content = stage.cx.content;
        let binding = content.binding(call.binding);
        let selves = self.selves.get_or_init(|| content.bindings.iter().map(|_| OnceCell::new()).collect());
        let slot = &selves[call.binding.0 as usize];
        let frame = &mut Frame::new(Context { access: Access::Stage(stage), call: Some(*call) });
        if slot.get().is_none() {
            self.build_self(frame, slot, binding).map_err(|fault| in_hook(fault, binding, call))?;
        }
        let Some(own) = slot.get() else { return Ok(Data::Nil) };
        let table = if call.owner.is_some() { &own.owner.table } else { &own.ownerless };
        let last_owner = call.owner.map(|owner| self.state.replace_handle(&own.owner, Class::Unit.handle(owner.0)));
        let answered = match (own.function(call), self.plain_arguments(arguments)) {
            (Some(function), Some(argument)) => self.within_budget(frame, |frame| {
                let shortcut = |result| {
                    move |frame: Option<&mut Frame<'_, '_>>| {
                        plain_answer(call, result).filter(|_| frame.is_some_and(|frame| frame.open.is_empty())).map(Ok)
                    }
                };
                let callee = [function, table, &self.state.host().fixtures().context];
                self.state.call_directly(frame, callee, argument, shortcut, |stack| {
                    finish(stack, |stack| answer(stack, call, binding))
                })
            }),
            (function, _) => self.run_with_data(frame, (function, table), binding, call, arguments),
        };
        // A hook further out may be of the same definition.
        if let Some(owner) = last_owner.filter(|_| self.depth.get() > 0) {
            self.state.replace_handle(&own.owner, owner);
        }
        answered.map_err(|fault| in_hook(fault, binding, call))
    }

    /// Leaves the slot empty if the caller has failed for lack of memory.
    #[cold]
    fn build_self(&self, frame: &mut Frame<'_, '_>, slot: &OnceCell<Box<Own>>, binding: &Binding) -> Result<()> {
        self.within_budget(frame, |frame| {
            self.state.enter(Some(frame), |stack| {
                slot.get_or_init(|| selves::build(stack, binding));
                Ok(())
            })
        })
    }

    /// The one argument or none of a call, if pushing that allocates nothing.
    #[inline]
    fn plain_arguments(&self, arguments: &[Arg<'_>]) -> Option<Option<Argument<'_>>> {
        match arguments {
            [] => Some(None),
            [Arg::Number(number)] => Some(Some(Argument::Number(*number))),
            [Arg::Outcome(outcome)] => {
                Some(Some(Argument::Kept(&self.state.host().fixtures().outcomes[*outcome as usize])))
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn run_with_data(
        &self,
        frame: &mut Frame<'_, '_>,
        (function, table): (Option<&Kept>, &Kept),
        binding: &Binding,
        call: &Call,
        arguments: &[Arg<'_>],
    ) -> Result<Data> {
        let push_call = |stack: Stack<'_>| {
            match function {
                Some(function) => stack.push_kept(function),
                None => stack.push_nil(),
            }
            stack.push_copy(FUNCTION);
            stack.push_kept(table);
            stack.push_kept(&stack.host().fixtures().context);
            for argument in arguments {
                match argument {
                    Arg::Number(number) => stack.push_number(*number),
                    Arg::Outcome(outcome) => stack.push_text(outcome.name()),
                    Arg::Data(Data::Text(text)) => stack.push_id(text),
                    Arg::Data(data) => convert::push(stack, data, false),
                    Arg::Record(record) => lending::push_record(stack, record),
                    Arg::Records(list) => lending::push_records(stack, list),
                }
            }
        };
        self.invoke(frame, push_call, |stack| answer(stack, call, binding))
    }

    pub fn act(&self, stage: &mut Stage<'_>, name: &str, arguments: &Data) -> Option<Result<()>> {
        let actions = self.state.host().actions.borrow();
        let context = Context { access: Access::Stage(stage), call: None };
        Some(self.call_named(actions.get(name)?, context, std::slice::from_ref(arguments), |_| Ok(())))
    }

    pub fn evaluate(&self, view: &mut View<'_>, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        let functions = self.state.host().functions.borrow();
        let function = functions.get(name)?;
        let deepest = self.state.host().program.limits.chain_depth;
        if self.depth.get() > deepest {
            return Some(Err(Diagnostic::error(format!("`{name}` is nested past the limit of {deepest} deep"))));
        }
        if arguments.len() > MOST_ARGUMENTS {
            return Some(Err(Diagnostic::error(format!(
                "`{name}` is given more than the limit of {MOST_ARGUMENTS} arguments"
            ))
            .with_hint("keep a long list in a definition, and read it with `ctx:definition`")));
        }
        let arguments: Vec<Data> = arguments.iter().cloned().map(Data::from).collect();
        let read = |stack: Stack<'_>| match convert::read(stack, RESULT, "the result")? {
            Data::Table(_) | Data::Entity(_) => {
                Err(Diagnostic::error(format!("`{name}` must return a number, a text, a boolean or nil"))
                    .with_hint("an expression has no tables"))
            }
            plain => Ok(plain),
        };
        let result = self.call_named(function, Context { access: Access::View(view), call: None }, &arguments, read);
        Some(result.map(|data| data.to_value()))
    }

    /// Calls a scenario action or an expression function, with `ctx` and then the arguments.
    fn call_named<R: Default>(
        &self,
        named: &Named,
        context: Context<'_, '_>,
        arguments: &[Data],
        read: impl FnOnce(Stack<'_>) -> Result<R>,
    ) -> Result<R> {
        let push_call = |stack: Stack<'_>| {
            stack.push_kept(&named.function);
            stack.push_copy(FUNCTION);
            stack.push_kept(&stack.host().fixtures().context);
            for argument in arguments {
                convert::push(stack, argument, false);
            }
        };
        let result = self.invoke(&mut Frame::new(context), push_call, read);
        result.map_err(|fault| fault.at(&self.state.host().program.script(named.script).file.line_span(1)))
    }

    /// Calls the function that `push_call` pushes twice, before its arguments, and has `read` take the result.
    fn invoke<R: Default>(
        &self,
        frame: &mut Frame<'_, '_>,
        push_call: impl FnOnce(Stack<'_>),
        read: impl FnOnce(Stack<'_>) -> Result<R>,
    ) -> Result<R> {
        self.within_budget(frame, |frame| {
            self.state.enter(Some(frame), |stack| {
                push_call(stack);
                stack.call((stack.top() - RESULT) as u16, 1);
                finish(stack, read)
            })
        })
    }

    /// Makes one call into Lua within a budget of its own, and tidies up after it.
    #[inline]
    fn within_budget<R: Default>(
        &self,
        frame: &mut Frame<'_, '_>,
        call: impl FnOnce(&mut Frame<'_, '_>) -> Option<Result<R>>,
    ) -> Result<R> {
        let runtime = self.state.host();
        let meter = self.state.meter();
        let depth = self.depth.get();
        let mut callers_limit = None;
        if depth == 0 {
            meter.allocated.set(0);
            self.state.end_loan();
        } else if meter.allocated.get() > LIGHT {
            // Without room the caller has failed, and whatever this call did would be undone with it.
            let Some(limit) = self.make_room() else { return Ok(R::default()) };
            callers_limit = Some(limit);
        }
        self.depth.set(depth + 1);
        let callers_start = self.allocated_before.replace(meter.allocated.get());
        let outer = runtime.budget.open(meter);
        let outcome = call(frame);
        let breach = runtime.budget.close(meter, outer, matches!(outcome, Some(Ok(_))));
        let allocated = meter.allocated.get().wrapping_sub(self.allocated_before.replace(callers_start));
        self.depth.set(depth);
        if !frame.open.is_empty() || allocated > SLIGHT || callers_limit.is_some() {
            self.tidy_up(frame, allocated, callers_limit);
        }
        match (breach, outcome) {
            (None, Some(result)) => result,
            (breach, _) => {
                Err(breach.or(runtime.failure.take()).unwrap_or_else(|| out_of_memory(&runtime.program.limits)))
            }
        }
    }

    /// Gives a nested call a full memory budget on top of what its callers hold, and gives their limit.
    ///
    /// All of them together may hold two budgets. Past that, a caller that holds more than its share breaches its own,
    /// which gives `None`.
    #[cold]
    fn make_room(&self) -> Option<usize> {
        let limits = &self.state.host().program.limits;
        let is_crowded =
            || self.state.bytes_in_use().saturating_sub(self.resting_bytes) > limits.lua_bytes.saturating_mul(2);
        let share = limits.lua_bytes / limits.chain_depth.max(1) as usize;
        if is_crowded() && self.state.meter().allocated.get().wrapping_sub(self.allocated_before.get()) > share {
            self.state.enter(None, |stack| stack.collect_garbage());
            if is_crowded() {
                self.state.enter(None, |stack| budget::breach(stack, out_of_memory(limits)));
                return None;
            }
        }
        self.state.limit_memory(self.state.bytes_in_use().saturating_add(limits.lua_bytes)).ok()
    }

    fn tidy_up(&self, frame: &mut Frame<'_, '_>, allocated: usize, callers_limit: Option<usize>) {
        for store in frame.open.drain(..) {
            self.state.release(store.table);
        }
        if allocated > SLIGHT {
            self.state.enter(None, lending::drop_spares);
        }
        if allocated > HEAVY {
            self.state.enter(None, |stack| stack.collect_garbage());
        }
        if let Some(limit) = callers_limit {
            _ = self.state.limit_memory(limit);
        }
    }
}

#[cold]
fn in_hook(fault: Diagnostic, binding: &Binding, call: &Call) -> Diagnostic {
    fault.at(binding.script_span()).with_note(format!(
        "in `{}` of the {} `{}`",
        call.name(binding),
        binding.kind.name(),
        binding.id
    ))
}

/// Reads a call's result, and copies its stores back.
fn finish<R>(stack: Stack<'_>, read: impl FnOnce(Stack<'_>) -> Result<R>) -> Result<R> {
    let result = read(stack).and_then(|result| {
        stack.with_frame(|frame| frame.map_or(Ok(()), |frame| frame.save_stores(stack)))?;
        Ok(result)
    });
    result.map_err(|error| at_function(stack, error))
}

#[cold]
fn at_function(stack: Stack<'_>, error: Diagnostic) -> Diagnostic {
    let program = &stack.host().program;
    stack.push_copy(FUNCTION);
    let start = stack
        .function_site()
        .and_then(|site| Some(program.script(program.id_of(&site.chunk?)?).file.line_span(site.line)));
    start.iter().fold(error, Diagnostic::at)
}

/// What a hook returned, if that is nothing or a number that it may return.
#[inline(always)]
fn plain_answer(call: &Call, result: Slot) -> Option<Data> {
    match (call.answer(), result) {
        (_, Slot::Nil) if call.hook.needs_answer() => None,
        (Answer::Ignored, _) | (_, Slot::Nil) => Some(Data::Nil),
        (Answer::Verdict | Answer::Table | Answer::Unit | Answer::Result, Slot::Bool(false))
            if !call.hook.needs_answer() =>
        {
            Some(Data::Nil)
        }
        (Answer::Number, Slot::Number(number)) if number.is_finite() => Some(Data::Number(number)),
        _ => None,
    }
}

/// What a hook returned, if that makes sense for the hook.
#[inline]
fn answer(stack: Stack<'_>, call: &Call, binding: &Binding) -> Result<Data> {
    let result = stack.slot(RESULT);
    if let Some(plain) = plain_answer(call, result) {
        return Ok(plain);
    }
    let wanted = call.answer();
    let may_fit = match wanted {
        Answer::Any => true,
        Answer::Table => result == Slot::Table,
        Answer::Unit => matches!(result, Slot::Handle(_)),
        _ => matches!(result, Slot::Bool(_) | Slot::Text),
    };
    let read = if may_fit { Some(convert::read(stack, RESULT, "the result")?) } else { None };
    read.filter(|data| wanted.admits(data)).ok_or_else(|| {
        let or_nothing = if call.hook.needs_answer() { "" } else { ", or nothing" };
        Diagnostic::error(format!("`{}` returned {}", call.name(binding), api::describe(stack, RESULT)))
            .with_hint(format!("return {}{or_nothing}", wanted.wanted()))
    })
}
