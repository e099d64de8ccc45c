//! Runs each script's chunk once, with `require` and `extend`, and notes what it offers.

use rustc_hash::FxHashSet;

use super::budget::out_of_memory;
use super::fault::{calling_script, locate};
use super::raw::{Kept, Slot, Stack};
use super::{convert, freeze};
use crate::content::{Data, Hook, Hooks};
use crate::diagnostic::{near_miss, nearest};
use crate::limits::size;
use crate::loader::Role;
use crate::source::Span;
use crate::{Diagnostic, Id, Result};

/// Past this many bytes of allocation, a script's garbage is collected before its size is judged.
const HEAVY: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(super) enum Status {
    /// Its chunk and its globals.
    Waiting(Kept, Kept),
    Running,
    /// What it returned, and for a behaviour all its members in one table, inherited ones included.
    Ready(Kept, Option<Kept>),
    Failed,
}

/// What a behaviour offers, for the checks that follow loading.
#[derive(Clone, Default)]
pub(crate) struct Exports {
    pub hooks: Hooks,
    pub actions: Vec<Id>,
    pub functions: Vec<Id>,
    pub params: Data,
    pub targeting: Data,
    /// Whether another script builds on it.
    pub extended: bool,
}

/// Loads a script unless that has been done. A failure is added to the runtime's problems.
pub(super) fn load(stack: Stack<'_>, index: u32) -> Status {
    let runtime = stack.runtime();
    let (status, limits, script) =
        (&runtime.statuses[index as usize], &runtime.program.limits, runtime.program.script(index));
    let Status::Waiting(chunk, globals) = status.get() else { return status.get() };
    status.set(Status::Running);
    let (outer, bytes) = (runtime.budget.open(limits), (stack.bytes_in_use(), runtime.budget.allocated.get()));
    let ran = stack.protected(|stack| run(stack, index, chunk, globals, bytes));
    let fault = || runtime.failure.take().unwrap_or_else(|| out_of_memory(limits));
    match runtime.budget.close(outer, limits).map_or_else(|| ran.unwrap_or_else(|| Err(fault())), Err) {
        Ok(ready) => status.set(ready),
        Err(error) => {
            runtime.problems.borrow_mut().push(error.at(&script.file.line_span(1)));
            status.set(Status::Failed);
            stack.release(globals);
        }
    }
    stack.release(chunk);
    status.get()
}

fn run(stack: Stack<'_>, index: u32, chunk: Kept, globals: Kept, (used, allocated): (usize, usize)) -> Result<Status> {
    let (runtime, script) = (stack.runtime(), stack.runtime().program.script(index));
    stack.push_kept(chunk);
    stack.call(0, 1);
    stack.push_kept(globals);
    let is_behavior = script.role == Role::Behavior;
    if is_behavior {
        let only_adds = matches!(stack.slot(1), Slot::Nil)
            && ["actions", "functions"].iter().any(|name| matches!(stack.push_field(2, name), Slot::Table));
        if !stack.is_table(1) && !only_adds {
            let error = Diagnostic::error(format!(
                "a behaviour must return its table of hooks, but this returns {}",
                stack.type_name(1)
            ));
            let last = script.file.line_span(script.file.text.trim_end().matches('\n').count() + 1);
            return Err(error
                .with_hint("end the file with `return` and that table's name; a helper module goes under `lib/`")
                .at(&last));
        }
        stack.set_top(2);
        if !flatten(stack, 1) && script.file.text.contains("__index") {
            let warning = Diagnostic::warning("hooks are not inherited through an `__index` that is a function");
            let warning = warning.with_hint("make `__index` the parent's table, or use `extend(\"name\")`");
            runtime.problems.borrow_mut().push(warning.at(&script.file.whole().narrowed_to("__index")));
        }
    }
    let frozen = freeze::freeze_all(stack, false)?;
    if runtime.budget.allocated.get().wrapping_sub(allocated) > HEAVY {
        stack.collect_garbage();
        stack.pause_collector(true);
    }
    charge_to_mod(stack, index, stack.bytes_in_use().saturating_sub(used))?;
    if is_behavior {
        let exports = exports(stack, index)?;
        runtime.exports.borrow_mut()[index as usize] = Some(exports);
    }
    runtime.frozen.borrow_mut().extend(frozen);
    let members = is_behavior.then(|| stack.keep());
    stack.set_top(1);
    Ok(Status::Ready(stack.keep(), members))
}

fn charge_to_mod(stack: Stack<'_>, index: u32, bytes: usize) -> Result<()> {
    let program = &stack.runtime().program;
    let mut kept = stack.runtime().kept_by_mod.borrow_mut();
    let (total, limit) =
        (kept.entry(program.script(index).file.mod_id.clone()).or_default(), program.limits.lua_bytes / 4);
    if *total + bytes > limit {
        let error = Diagnostic::error(format!(
            "with this script, its mod keeps more than the limit of {} from loading",
            size(limit)
        ));
        return Err(error.with_code("budget").with_hint("build smaller tables at the top of the file"));
    }
    *total += bytes;
    Ok(())
}

/// Pushes one table with the members of the one at `index` and of all that it inherits from through `__index`.
/// False if that ends in a function, whose members cannot be listed.
fn flatten(stack: Stack<'_>, index: i32) -> bool {
    stack.push_table(0, 4);
    let flat = stack.top();
    stack.reserve(140);
    stack.push_copy(index);
    let mut layers = Vec::new();
    while stack.is_table(-1) && layers.len() < 64 {
        layers.push(stack.top());
        if !stack.push_metatable(-1) {
            break;
        }
        stack.push_field(-1, "__index");
    }
    let inherits_by_function = matches!(stack.slot(-1), Slot::Function);
    for layer in layers.into_iter().rev() {
        _ = stack.each_pair(layer, || {
            if !matches!(stack.slot(-2), Slot::Bytes(b"super")) {
                stack.set_pair(flat);
            }
            Ok::<_, ()>(())
        });
    }
    stack.set_top(flat);
    stack.push_kept(stack.runtime().self_metatable.get().expect("the API is set up before scripts load"));
    stack.set_metatable(flat);
    !inherits_by_function
}

/// Reads what the behaviour offers. The stack holds its result, its globals and its members.
fn exports(stack: Stack<'_>, index: u32) -> Result<Exports> {
    let (runtime, file) = (stack.runtime(), &stack.runtime().program.script(index).file);
    let place = |name: &str| -> Span {
        file.text
            .lines()
            .position(|line| super::fault::words(line).any(|word| word == name))
            .map_or(file.line_span(1), |line| file.line_span(line + 1).narrowed_to(name))
    };
    let mut names = Vec::new();
    for (table, is_global) in [(3, false), (2, true)] {
        stack.each_pair(table, || {
            if let Slot::Bytes(name) = stack.slot(-2) {
                names.push((
                    is_global,
                    Id::from(&*String::from_utf8_lossy(name)),
                    matches!(stack.slot(-1), Slot::Function),
                ));
            }
            Ok::<_, Diagnostic>(())
        })?;
    }
    names.sort();
    let mut hooks = Vec::new();
    for (is_global, name, is_function) in names {
        let hook = Hook::ALL.iter().copied().find(|hook| name == hook.name());
        let is_own = || file.text.contains(name.as_str());
        let warning = match (hook, is_function) {
            (Some(_), true) if is_global => Diagnostic::warning(format!("`{name}` is a global, so it is never called"))
                .with_hint(format!("make it a member of the returned table: `function skill:{name}(ctx)`")),
            (Some(hook), true) => {
                hooks.push(hook);
                continue;
            }
            (Some(_), false) if !is_global => {
                Diagnostic::warning(format!("`{name}` is a hook's name, but this is no function"))
                    .with_hint("make it a function, or rename it")
            }
            (None, true) if !is_global && is_own() => {
                let known = || Hook::ALL.iter().map(|hook| hook.name());
                let looks_like_one = name.starts_with("on_") || name.starts_with("modify_") || name.starts_with("get_");
                let is_called = file.text.matches(name.as_str()).count() > 1;
                match near_miss(&name, known())
                    .or_else(|| nearest(&name, known()).filter(|_| looks_like_one && !is_called))
                {
                    Some(meant) => Diagnostic::warning(format!("unknown hook `{name}`")).suggest(Some(meant)),
                    None if name.starts_with("on_") && !is_called => {
                        Diagnostic::warning(format!("unknown hook `{name}`"))
                            .with_hint("the Lua reference lists the hooks; `on_event` hears every event")
                    }
                    None => continue,
                }
            }
            _ => continue,
        };
        runtime.problems.borrow_mut().push(warning.at(&place(&name)));
    }
    let table = |name: &str| {
        stack.push_field(3, name);
        let data = convert::read(stack, -1, &format!("`{name}`"));
        stack.set_top(3);
        data.map_err(|error| error.at(&place(name)))
    };
    let (params, targeting) = (table("params")?, table("targeting")?);
    let (actions, functions) = (register(stack, index, "actions")?, register(stack, index, "functions")?);
    Ok(Exports { hooks: hooks.into_iter().collect(), actions, functions, params, targeting, extended: false })
}

/// Keeps the functions of a script's `actions` or `functions` table. Of two with one name, the later script's serves.
fn register(stack: Stack<'_>, index: u32, table: &str) -> Result<Vec<Id>> {
    let runtime = stack.runtime();
    let (mut names, registered) =
        (FxHashSet::default(), if table == "actions" { &runtime.actions } else { &runtime.functions });
    for holder in [2, 3] {
        stack.push_field(holder, table);
        stack.each_pair(4, || {
            let (Slot::Bytes(name), Slot::Function) = (stack.slot(-2), stack.slot(-1)) else {
                return Err(Diagnostic::error(format!("`{table}` must hold functions by name"))
                    .with_hint(format!("write `{table} = {{ my_name = function(ctx) end }}`")));
            };
            let (name, function) = (Id::from(&*String::from_utf8_lossy(name)), stack.keep());
            names.insert(name.clone());
            let mut registered = registered.borrow_mut();
            let entry = registered.entry(name).or_insert((index, function));
            *entry = if entry.0 <= index { (index, function) } else { *entry };
            Ok(())
        })?;
        stack.set_top(3);
    }
    let mut names: Vec<Id> = names.into_iter().collect();
    names.sort();
    Ok(names)
}

fn name_argument<'a>(stack: Stack<'a>, function: &str) -> Result<Option<&'a str>> {
    match stack.slot(1) {
        Slot::Nil => Ok(None),
        Slot::Bytes(name) if name.len() < 1000 && std::str::from_utf8(name).is_ok() => {
            Ok(std::str::from_utf8(name).ok())
        }
        _ => Err(Diagnostic::error(format!("`{function}` takes a name in quotes"))
            .with_hint(format!("write `{function}(\"name\")`"))),
    }
}

/// The status of a script that another needs. One that is still running is needed by itself.
fn load_for_another(stack: Stack<'_>, index: u32) -> Result<Status> {
    match load(stack, index) {
        Status::Running => {
            let error = Diagnostic::error(format!(
                "`{}` is needed while it is itself still loading",
                stack.runtime().program.script(index).name
            ));
            Err(error.with_hint("move what both need into a third module under `lib/`"))
        }
        status => Ok(status),
    }
}

fn did_not_load(stack: Stack<'_>, index: u32) -> Diagnostic {
    Diagnostic::error(format!("this needs {}, which did not load", stack.runtime().program.script(index).file.path))
        .with_hint("fix the error in that file")
}

pub(super) fn require(stack: Stack<'_>) -> Result<i32> {
    let (runtime, name) = (stack.runtime(), name_argument(stack, "require")?.unwrap_or_default());
    let behaviors = &runtime.program.behaviors;
    super::budget::charge(stack, 200)?;
    let (index, exact) = calling_script(stack).and_then(|from| behaviors.module(name, from)).ok_or_else(|| {
        let hint = "a module is a file under `lib/`: `require(\"name\")` in its own mod, `require(\"mod_id/name\")` from another";
        Diagnostic::unknown("module", name, behaviors.names(Role::Module)).or_hint(hint)
    })?;
    if !exact && stack.with_frame(|frame| frame.is_none()) && runtime.problems.borrow().len() < 10_000 {
        let warning = Diagnostic::warning(format!("`{name}` differs from the file's name in letter case"));
        let warning =
            locate(stack, warning.with_hint(format!("the file is `{}`", runtime.program.script(index).file.inner)));
        runtime.problems.borrow_mut().push(warning);
    }
    let Status::Ready(value, _) = load_for_another(stack, index)? else { return Err(did_not_load(stack, index)) };
    runtime.exports.borrow_mut()[index as usize].iter_mut().for_each(|exports| exports.extended = true);
    stack.push_kept(value);
    Ok(1)
}

pub(super) fn extend(stack: Stack<'_>) -> Result<i32> {
    let (runtime, name) = (stack.runtime(), name_argument(stack, "extend")?);
    let behaviors = &runtime.program.behaviors;
    super::budget::charge(stack, 200)?;
    let from = calling_script(stack).ok_or_else(|| Diagnostic::error("`extend` must be called by a script"))?;
    let depends =
        "if it is another mod's, add that mod to `depends` in this mod's manifest.json, so that it loads first";
    let candidates = match name {
        Some(name) => behaviors.extendable(name, from).ok_or_else(|| {
            Diagnostic::unknown("behaviour", name, behaviors.names(Role::Behavior).filter(|known| *known != name))
                .or_hint(depends)
        })?,
        None => runtime.program.script(from).replaces.clone(),
    };
    for &index in candidates.iter().rev() {
        if let Status::Ready(_, Some(members)) = load_for_another(stack, index)? {
            runtime.exports.borrow_mut()[index as usize].iter_mut().for_each(|exports| exports.extended = true);
            for key in ["super", "__index"] {
                stack.push_table(0, 2);
                stack.push_text(key);
                stack.push_kept(members);
                stack.set_pair(-3);
            }
            stack.set_metatable(-2);
            return Ok(1);
        }
    }
    let own = &runtime.program.script(from).name;
    Err(match candidates.last() {
        Some(&last) if matches!(runtime.program.script(last).role, Role::Native(_)) => {
            Diagnostic::error("a behaviour written in Rust cannot be extended")
                .with_hint("write the whole behaviour in Lua")
        }
        Some(&last) => did_not_load(stack, last),
        None => {
            let similar = nearest(own, behaviors.names(Role::Behavior).filter(|known| own != known))
                .map(|similar| format!("is this file meant to be `{similar}.lua`? Otherwise, "));
            Diagnostic::error(format!(
                "`extend()` has nothing to extend: no earlier behaviour or skill is named `{own}`"
            ))
            .with_hint(similar.unwrap_or_default() + depends)
        }
    })
}
