//! One Lua state with every script loaded, and the calls into it.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{Lua, Table};
use rustc_hash::{FxHashMap, FxHashSet};

use super::api::{self, Class};
use super::budget::{Budget, out_of_memory};
use super::compile::{PRELUDE_CHUNK, Program, chunk_name};
use super::frame::{Access, Frame, Open};
use super::library::{ALLOWED, GLOBALS, GUARDED, PRELUDE_NATIVES, REMOVED};
use super::loading::{self, Exports, Status};
use super::raw::{Kept, Native, Slot, Stack, State};
use super::{convert, freeze};
use crate::battle::{Arg, Call, Stage};
use crate::content::{Answer, Binding, Data, Hook};
use crate::expr::Expr;
use crate::world::View;
use crate::{Diagnostic, Id, Result, Value};

/// After a hook that allocated this much, its garbage is collected at once, so the next has its full budget.
const HEAVY: usize = 4 << 20;

pub(crate) struct Vm {
    state: State,
    depth: Cell<u32>,
}

/// The engine's side of one Lua state.
pub(super) struct Runtime {
    pub program: Arc<Program>,
    pub budget: Budget,
    /// The last error that the API raised, whose hint a Lua string cannot carry.
    pub raised: Cell<Option<Diagnostic>>,
    /// The error that ended a protected call.
    pub failure: Cell<Option<Diagnostic>>,
    pub open: RefCell<Vec<Open>>,
    pub self_metatable: Cell<Option<Kept>>,
    pub statuses: Vec<Cell<Status>>,
    pub exports: RefCell<Vec<Option<Exports>>>,
    /// By name: the script that gave it, and the function.
    pub actions: RefCell<FxHashMap<Id, (u32, Kept)>>,
    pub functions: RefCell<FxHashMap<Id, (u32, Kept)>>,
    pub problems: RefCell<Vec<Diagnostic>>,
    /// The addresses of all that is frozen and kept for good.
    pub frozen: RefCell<FxHashSet<usize>>,
    pub kept_by_mod: RefCell<FxHashMap<Id, usize>>,
    pub formulas: RefCell<FxHashMap<Id, Arc<Expr>>>,
    pub rulesets: RefCell<FxHashMap<Id, Kept>>,
    /// By [`Code`](crate::content::Code), made on first use.
    selves: RefCell<Vec<Option<Box<Own>>>>,
}

/// The `self` of one definition. It is shared by all holders: what differs between them is read from the frame.
struct Own {
    table: Kept,
    hooks: [Option<Kept>; Hook::ALL.len()],
}

impl Vm {
    /// Loads every script that `wanted` accepts. Scripts that fail are left out, and are among [`Vm::take_findings`].
    pub fn new(program: &Arc<Program>, wanted: impl Fn(u32) -> bool) -> Vm {
        Vm::build(program, wanted)
            .expect("a fresh Lua state has no memory limit yet, and the prelude is the engine's own")
    }

    fn build(program: &Arc<Program>, wanted: impl Fn(u32) -> bool) -> mlua::Result<Vm> {
        let count = program.compiled.len();
        let runtime = Runtime {
            program: program.clone(),
            budget: Budget::new(&program.limits),
            raised: Cell::default(),
            failure: Cell::default(),
            open: RefCell::default(),
            self_metatable: Cell::default(),
            statuses: vec![Cell::new(Status::Failed); count],
            exports: RefCell::new(vec![None; count]),
            actions: RefCell::default(),
            functions: RefCell::default(),
            problems: RefCell::default(),
            frozen: RefCell::default(),
            kept_by_mod: RefCell::default(),
            formulas: RefCell::default(),
            rulesets: RefCell::default(),
            selves: RefCell::default(),
        };
        let vm = Vm { state: State::new(Lua::new(), runtime)?, depth: Cell::new(0) };
        let (state, lua) = (&vm.state, &vm.state.lua);
        let inherit = vm.build_library()?;
        for (index, compiled) in (0..).zip(&program.compiled).filter(|(index, _)| wanted(*index)) {
            let Some(compiled) = compiled else { continue };
            let globals = lua.create_table()?;
            globals.set_metatable(Some(inherit.clone()))?;
            globals.set_safeenv(true);
            let chunk =
                lua.load(&compiled.bytecode).set_name(chunk_name(program.script(index))).set_mode(ChunkMode::Binary);
            let chunk = chunk.set_environment(globals.clone()).into_function()?;
            state.runtime().statuses[index as usize].set(Status::Waiting(state.keep(chunk)?, state.keep(globals)?));
        }
        for index in 0..count as u32 {
            lua.set_memory_limit(lua.used_memory().saturating_add(program.limits.lua_bytes))?;
            state.runtime().budget.allocated.set(0);
            state.enter(None, |stack| {
                (stack.pause_collector(true), loading::load(stack, index), stack.pause_collector(false))
            });
            vm.sweep();
        }
        lua.set_memory_limit(lua.used_memory().saturating_add(program.limits.lua_bytes))?;
        Ok(vm)
    }

    /// Sets up the standard library and the API, and gives the metatable through which a script's globals see them.
    fn build_library(&self) -> mlua::Result<Table> {
        let (state, lua) = (&self.state, &self.state.lua);
        // Luau resolves a chunk's globals against the state's own as it loads, whatever environment the chunk is
        // given. So the library is those globals, with all that is not allowed taken out.
        let (library, natives, inherit) = (lua.globals(), lua.create_table()?, lua.create_table()?);
        let names = library.pairs::<String, mlua::Value>().map(|pair| pair.map(|(name, _)| name));
        for name in
            names.collect::<mlua::Result<Vec<_>>>()?.into_iter().filter(|name| !ALLOWED.contains(&name.as_str()))
        {
            library.set(name, mlua::Nil)?;
        }
        for (table, name) in REMOVED {
            library.get::<Table>(table)?.set(name, mlua::Nil)?;
        }
        let (kept_library, kept_natives) = (state.keep(&library)?, state.keep(&natives)?);
        state.enter(None, |stack| {
            let install =
                |holder: Kept, table: Option<&str>, name: &'static std::ffi::CStr, native: Native, wraps: bool| {
                    stack.set_top(0);
                    stack.push_kept(holder);
                    table.map(|table| stack.push_field(1, table));
                    let (table, key) = (stack.top(), name.to_str().unwrap_or_default());
                    stack.push_text(key);
                    wraps.then(|| stack.push_field(table, key));
                    stack.push_native(name, native, wraps);
                    stack.set_pair(table);
                };
            GUARDED.into_iter().for_each(|(table, name, native)| install(kept_library, table, name, native, true));
            GLOBALS.into_iter().for_each(|(table, name, native)| install(kept_library, table, name, native, false));
            PRELUDE_NATIVES.into_iter().for_each(|(name, native)| install(kept_natives, None, name, native, false));
            api::install(stack);
        });
        let prelude =
            lua.load(&state.runtime().program.prelude.bytecode).set_name(PRELUDE_CHUNK).set_mode(ChunkMode::Binary);
        prelude.call::<()>((natives, &library))?;
        inherit.set("__index", library)?;
        inherit.set("__metatable", false)?;
        lua.sandbox(true)?;
        let kept = state.keep(&inherit)?;
        state.enter(None, |stack| {
            [kept].into_iter().chain(stack.runtime().self_metatable.get()).for_each(|root| stack.push_kept(root));
            let frozen = freeze::freeze_all(stack, true).unwrap_or_default();
            stack.runtime().frozen.replace(frozen);
        });
        Ok(inherit)
    }

    /// What each script offers, or `None` if it did not load; and the problems that loading met.
    pub fn take_findings(&self) -> (Vec<Option<Exports>>, Vec<Diagnostic>) {
        (self.state.runtime().exports.borrow().clone(), self.state.runtime().problems.take())
    }

    /// The steps that hooks have taken since this was last asked.
    pub fn take_steps(&self) -> u64 {
        self.state.runtime().budget.taken.take()
    }

    pub fn has_loaded(&self, script: u32) -> bool {
        matches!(self.state.runtime().statuses[script as usize].get(), Status::Ready(..))
    }

    #[inline]
    fn sweep(&self) {
        if self.state.runtime().budget.allocated.replace(0) > HEAVY {
            self.state.enter(None, |stack| stack.collect_garbage());
        }
    }

    /// Makes one call into Lua within a budget, and tidies up after it.
    #[inline]
    fn within_budget<R>(
        &self,
        mut frame: Frame<'_, '_>,
        call: impl FnOnce(&mut Frame<'_, '_>) -> Option<Result<R>>,
    ) -> Result<R> {
        let (runtime, depth) = (self.state.runtime(), self.depth.replace(self.depth.get() + 1));
        let limits = &runtime.program.limits;
        let outer = runtime.budget.open(limits);
        let outcome = call(&mut frame);
        if frame.has_stores() {
            self.close_stores(&frame);
        }
        let breach = runtime.budget.close(outer, limits);
        self.depth.set(depth);
        if depth == 0 || outcome.is_none() {
            self.sweep();
        }
        match (breach, outcome) {
            (None, Some(result)) => result,
            (breach, _) => Err(breach.or(runtime.failure.take()).unwrap_or_else(|| out_of_memory(limits))),
        }
    }

    fn close_stores(&self, frame: &Frame<'_, '_>) {
        for (table, _) in frame.stores.into_iter().flatten().filter(|(_, opened)| *opened) {
            self.state.runtime().open.borrow_mut().retain(|open| open.table != table);
            self.state.release(table);
        }
    }

    /// Calls the function that `prepare` pushes with its arguments, and has `read` take the result.
    ///
    /// The first slot of the stack keeps the function, so that a fault with no line can be placed at its start.
    fn invoke<R>(
        &self,
        frame: Frame<'_, '_>,
        prepare: impl FnOnce(Stack<'_>),
        read: impl FnOnce(Stack<'_>) -> Result<R>,
    ) -> Result<R> {
        self.within_budget(frame, |frame| {
            self.state.enter(Some(frame), |stack| {
                prepare(stack);
                stack.call(stack.top() - 2, 1);
                finish(stack, read)
            })
        })
    }

    #[inline]
    pub fn run(&self, stage: &mut Stage<'_>, call: &Call, arguments: &[Arg<'_>]) -> Result<Data> {
        let (binding, hook) = (stage.cx.content.binding(call.code), call.hook);
        let frame = Frame::new(Access::Stage(stage), Some(*call));
        let known = self.state.runtime().selves.borrow().get(call.code.0 as usize).and_then(|own| {
            let own = own.as_ref()?;
            Some((own.hooks[hook as usize]?, own.table))
        });
        let answered = match (known, arguments) {
            (Some((function, own)), [] | [Arg::Number(_)]) => self.within_budget(frame, |frame| {
                let number = if let [Arg::Number(number)] = arguments { Some(*number) } else { None };
                let plain = |result: Slot<'_>, frame: &Frame<'_, '_>| {
                    plain_answer(hook, result).filter(|_| !frame.has_stores()).map(Ok)
                };
                self.state.call_directly(frame, (function, own, number), plain, |stack| {
                    finish(stack, |stack| answer(stack, hook))
                })
            }),
            _ => self.run_with_data(frame, call, binding, arguments),
        };
        answered.map_err(|fault| {
            let note = format!("in `{}` of the {} `{}`", hook.name(), binding.kind.name(), binding.id);
            fault.at(binding.script_span()).with_note(note)
        })
    }

    fn run_with_data(
        &self,
        frame: Frame<'_, '_>,
        call: &Call,
        binding: &Binding,
        arguments: &[Arg<'_>],
    ) -> Result<Data> {
        let prepare = |stack: Stack<'_>| {
            let (table, function) = own(stack, call, binding);
            function.map_or_else(|| stack.push_nil(), |function| stack.push_kept(function));
            stack.push_copy(1);
            stack.push_kept(table);
            stack.push_handle(Class::Context as u8, 0);
            arguments.iter().for_each(|argument| match argument {
                Arg::Number(number) => stack.push_number(*number),
                Arg::Text(text) => stack.push_text(text),
                Arg::Data(data) => convert::push(stack, data, false),
            });
        };
        self.invoke(frame, prepare, |stack| answer(stack, call.hook))
    }

    /// Calls a scenario action or an expression function, with `ctx` and then the arguments.
    fn call_named<R>(
        &self,
        (script, function): (u32, Kept),
        frame: Frame<'_, '_>,
        arguments: &[Data],
        finish: impl FnOnce(Stack<'_>) -> Result<R>,
    ) -> Result<R> {
        let prepare = |stack: Stack<'_>| {
            stack.reserve(arguments.len() as i32 + 4);
            [function, function].into_iter().for_each(|function| stack.push_kept(function));
            stack.push_handle(Class::Context as u8, 0);
            arguments.iter().for_each(|argument| convert::push(stack, argument, false));
        };
        self.invoke(frame, prepare, finish)
            .map_err(|fault| fault.at(&self.state.runtime().program.script(script).file.line_span(1)))
    }

    pub fn act(&self, stage: &mut Stage<'_>, name: &str, arguments: &Data) -> Option<Result<()>> {
        let action = self.state.runtime().actions.borrow().get(name).copied()?;
        Some(
            self.call_named(
                action,
                Frame::new(Access::Stage(stage), None),
                std::slice::from_ref(arguments),
                |_| Ok(()),
            ),
        )
    }

    pub fn evaluate(&self, view: &mut View<'_>, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        let runtime = self.state.runtime();
        let function = runtime.functions.borrow().get(name).copied()?;
        if self.depth.get() > runtime.program.limits.chain_depth {
            return Some(Err(Diagnostic::error(format!(
                "`{name}` is nested past the limit of {} deep",
                runtime.program.limits.chain_depth
            ))));
        }
        let arguments: Vec<Data> = arguments.iter().take(200).cloned().map(Data::from).collect();
        Some(self.call_named(function, Frame::new(Access::View(view), None), &arguments, |stack| {
            match convert::read(stack, 2, "the result")? {
                Data::Table(_) | Data::Entity(_) => {
                    Err(Diagnostic::error(format!("`{name}` must return a number, a text, a boolean or nil"))
                        .with_hint("an expression has no tables"))
                }
                plain => Ok(plain.to_value()),
            }
        }))
    }
}

/// Reads a call's result, and copies its stores back.
fn finish<R>(stack: Stack<'_>, read: impl FnOnce(Stack<'_>) -> Result<R>) -> Result<R> {
    let save = || stack.with_frame(|frame| frame.map_or(Ok(()), |frame| frame.save_stores(stack)));
    read(stack).and_then(|result| save().map(|()| result)).map_err(|error| at_function(stack, error))
}

#[cold]
fn at_function(stack: Stack<'_>, error: Diagnostic) -> Diagnostic {
    let program = &stack.runtime().program;
    stack.reserve(1);
    stack.push_copy(1);
    let start =
        stack.site(-1).and_then(|site| Some(program.script(program.index_of(&site.chunk?)?).file.line_span(site.line)));
    start.iter().fold(error, Diagnostic::at)
}

/// A definition's `self`, and its function for the hook being called.
#[inline]
fn own(stack: Stack<'_>, call: &Call, binding: &Binding) -> (Kept, Option<Kept>) {
    let (selves, code) = (&stack.runtime().selves, call.code.0 as usize);
    if let Some(Some(own)) = selves.borrow().get(code) {
        return (own.table, own.hooks[call.hook as usize]);
    }
    let own = build_own(stack, binding);
    let found = (own.table, own.hooks[call.hook as usize]);
    let mut selves = selves.borrow_mut();
    if selves.len() <= code {
        selves.resize_with(code + 1, || None);
    }
    selves[code] = Some(Box::new(own));
    found
}

#[cold]
fn build_own(stack: Stack<'_>, binding: &Binding) -> Own {
    let runtime = stack.runtime();
    stack.push_table(0, 8);
    match binding.script.as_ref().map(|(script, _)| runtime.statuses[*script as usize].get()) {
        Some(Status::Ready(_, Some(members))) => stack.push_kept(members),
        _ => stack.push_nil(),
    }
    // A behaviour's own `state` or `owner` would hide the engine's.
    let is_the_engines =
        || matches!(stack.slot(-2), Slot::Bytes(_)) && Class::Own.member(stack.atom(Some(-2))).is_some();
    _ = stack.each_pair(2, || {
        if !is_the_engines() {
            stack.set_pair(1);
        }
        Ok::<_, ()>(())
    });
    for (key, value) in [
        ("id", &Data::Text(binding.id.clone())),
        ("name", &Data::Text(binding.name.clone())),
        ("value", &binding.value),
    ] {
        stack.push_text(key);
        convert::push(stack, value, true);
        stack.set_pair(1);
    }
    if let Some(metatable) = runtime.self_metatable.get() {
        stack.push_kept(metatable);
        stack.set_metatable(1);
    }
    stack.freeze(1);
    let mut hooks = [None; Hook::ALL.len()];
    for hook in binding.hooks.iter() {
        stack.push_field(1, hook.name());
        hooks[hook as usize] = Some(stack.keep());
    }
    stack.set_top(1);
    Own { table: stack.keep(), hooks }
}

/// What a hook returned, if that is nothing or a number that it may return.
#[inline]
fn plain_answer(hook: Hook, result: Slot<'_>) -> Option<Data> {
    match (hook.answer(), result) {
        (Answer::Ignored, _) | (_, Slot::Nil) | (Answer::Verdict | Answer::Table, Slot::Bool(false)) => Some(Data::Nil),
        (Answer::Number, Slot::Number(number)) if number.is_finite() => Some(Data::Number(number)),
        _ => None,
    }
}

/// What a hook returned, if that makes sense for the hook.
fn answer(stack: Stack<'_>, hook: Hook) -> Result<Data> {
    if let Some(plain) = plain_answer(hook, stack.slot(2)) {
        return Ok(plain);
    }
    let wanted = match (hook.answer(), stack.slot(2)) {
        (Answer::Verdict, Slot::Bytes(b"WIN" | b"LOSS" | b"DRAW" | b"RETRY"))
        | (Answer::Refusal, Slot::Bool(_) | Slot::Bytes(_))
        | (Answer::Table, Slot::Table) => {
            return convert::read(stack, 2, "the result");
        }
        (Answer::Number | Answer::Ignored, _) => "a finite number",
        (Answer::Verdict, _) => "\"WIN\", \"LOSS\", \"DRAW\" or \"RETRY\"",
        (Answer::Refusal, _) => "`false` or a reason",
        (Answer::Table, _) => "a table",
    };
    Err(Diagnostic::error(format!("`{}` returned {}", hook.name(), api::describe(stack, 2)))
        .with_hint(format!("return {wanted}, or nothing")))
}
