//! Runs each script's chunk once, with `require` and `extend`.

use std::cell::{Cell, OnceCell};

use super::budget::{charge, out_of_memory};
use super::fault::{calling_script, locate};
use super::raw::{Kept, Slot};
use super::runtime::Stack;
use super::{exports, freeze};
use crate::diagnostic::nearest;
use crate::id::ScriptId;
use crate::limits::size;
use crate::loader::{Role, Script};
use crate::{Diagnostic, Id, Result};

/// Past this many bytes of allocation, a script's garbage is collected before its size is judged.
const HEAVY: usize = 1 << 20;
/// What looking for another script costs, in steps.
const LOOKUP_STEPS: usize = 200;
const LONGEST_NAME: usize = 999;
/// Tables that a behaviour may inherit through.
const MOST_LAYERS: usize = 64;
const MOST_PROBLEMS: usize = 10_000;

/// The stack of a script that has run: what it returned, its globals, and for a behaviour all its members in one table.
const RETURNED: i32 = 1;
pub(super) const GLOBALS: i32 = 2;
pub(super) const MEMBERS: i32 = 3;

/// One script in one Lua state.
#[derive(Default)]
pub(super) struct LoadedScript {
    pub status: Cell<Status>,
    /// Set once it has run without a fault.
    pub ready: OnceCell<Ready>,
}

#[derive(Default)]
pub(super) enum Status {
    Waiting {
        chunk: Kept,
        globals: Kept,
    },
    Running,
    /// It has run, or never will.
    #[default]
    Done,
}

pub(super) struct Ready {
    returned: Kept,
    /// Of a behaviour, inherited ones included.
    pub members: Option<Kept>,
}

/// How the state's memory stood when a script began to load.
#[derive(Clone, Copy)]
struct Baseline {
    in_use: usize,
    allocated: usize,
}

/// Loads a script unless that has been done. A failure is added to the runtime's problems. False if it is loading now.
pub(super) fn load(stack: Stack<'_>, id: ScriptId) -> bool {
    let runtime = stack.host();
    let script = &runtime.scripts[id.index()];
    let (chunk, globals) = match script.status.replace(Status::Running) {
        Status::Waiting { chunk, globals } => (chunk, globals),
        Status::Running => return false,
        Status::Done => {
            script.status.set(Status::Done);
            return true;
        }
    };
    let outer = runtime.budget.open(stack.meter());
    let baseline = Baseline { in_use: stack.bytes_in_use(), allocated: stack.meter().allocated.get() };
    let ran = stack.protected(|stack| run(stack, id, &chunk, &globals, baseline));
    let outcome = match (runtime.budget.close(stack.meter(), outer, true), ran) {
        (Some(breach), _) => Err(breach),
        (None, Some(outcome)) => outcome,
        (None, None) => Err(runtime.failure.take().unwrap_or_else(|| out_of_memory(&runtime.program.limits))),
    };
    match outcome {
        // Its globals stay alive, as their address is among those that are known to be frozen.
        Ok(ready) => {
            script.ready.get_or_init(|| ready);
        }
        Err(error) => {
            runtime.problems.borrow_mut().push(error.at(&runtime.program.script(id).file.line_span(1)));
            stack.release(globals);
        }
    }
    stack.release(chunk);
    script.status.set(Status::Done);
    true
}

fn run(stack: Stack<'_>, id: ScriptId, chunk: &Kept, globals: &Kept, baseline: Baseline) -> Result<Ready> {
    let runtime = stack.host();
    let script = runtime.program.script(id);
    stack.push_kept(chunk);
    stack.call(0, 1);
    stack.push_kept(globals);
    let is_behavior = script.role == Role::Behavior;
    if is_behavior {
        check_returned(stack, script)?;
        push_members(stack, script)?;
    }
    let frozen = freeze::freeze_all(stack, false)?;
    if stack.meter().allocated.get().wrapping_sub(baseline.allocated) > HEAVY {
        stack.collect_garbage();
        stack.pause_collector(true);
    }
    charge_to_mod(stack, script, stack.bytes_in_use().saturating_sub(baseline.in_use))?;
    if is_behavior {
        let exports = exports::read(stack, id)?;
        runtime.exports.borrow_mut()[id.index()] = Some(exports);
    }
    runtime.frozen.borrow_mut().extend(frozen);
    let members = is_behavior.then(|| stack.keep());
    stack.set_top(RETURNED);
    Ok(Ready { returned: stack.keep(), members })
}

/// A behaviour returns its table of hooks, unless all that it does is to add actions or functions.
fn check_returned(stack: Stack<'_>, script: &Script) -> Result<()> {
    let only_adds = stack.slot(RETURNED) == Slot::Nil
        && ["actions", "functions"].iter().any(|name| stack.push_field(GLOBALS, name) == Slot::Table);
    stack.set_top(GLOBALS);
    if stack.is_table(RETURNED) || only_adds {
        return Ok(());
    }
    let last_line = script.file.line_span(script.file.text.trim_end().matches('\n').count() + 1);
    let returned = stack.type_name(RETURNED);
    Err(Diagnostic::error(format!("a behaviour must return its table of hooks, but this returns {returned}"))
        .with_hint("end the file with `return` and that table's name; a helper module goes under `lib/`")
        .at(&last_line))
}

fn charge_to_mod(stack: Stack<'_>, script: &Script, bytes: usize) -> Result<()> {
    let limit = stack.host().program.limits.lua_bytes / 4;
    let mut kept = stack.host().kept_by_mod.borrow_mut();
    let total = kept.entry(script.file.mod_id.clone()).or_default();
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

/// Pushes one table with the members of the returned one, and of all that this inherits from through `__index`.
fn push_members(stack: Stack<'_>, script: &Script) -> Result<()> {
    stack.push_table(0, 4);
    stack.push_copy(RETURNED);
    let mut layers = Vec::new();
    while stack.is_table(-1) && !layers.iter().any(|layer| stack.address(*layer) == stack.address(-1)) {
        if layers.len() == MOST_LAYERS {
            return Err(Diagnostic::error(format!(
                "this behaviour inherits through more than the limit of {MOST_LAYERS} tables"
            ))
            .with_hint("use `extend(\"name\")`, which counts as one"));
        }
        layers.push(stack.top());
        if !stack.push_metatable(-1) {
            break;
        }
        stack.push_field(-1, "__index");
    }
    if stack.slot(-1) == Slot::Function && script.file.text.contains("__index") {
        let warning = Diagnostic::warning("hooks are not inherited through an `__index` that is a function")
            .with_hint("make `__index` the parent's table, or use `extend(\"name\")`");
        stack.host().problems.borrow_mut().push(warning.at(&script.file.whole().narrowed_to("__index")));
    }
    for layer in layers.into_iter().rev() {
        _ = stack.each_pair(layer, || {
            if !stack.is_text(-2, "super") {
                stack.set_pair(MEMBERS);
            }
            Ok::<_, ()>(())
        });
    }
    stack.set_top(MEMBERS);
    stack.push_kept(&stack.host().fixtures().self_metatable);
    stack.set_metatable(MEMBERS);
    Ok(())
}

fn name_argument(stack: Stack<'_>, function: &str) -> Result<Option<Id>> {
    if stack.slot(1) == Slot::Nil {
        return Ok(None);
    }
    stack.id(1, LONGEST_NAME).map(Some).ok_or_else(|| {
        Diagnostic::error(format!("`{function}` takes a name in quotes"))
            .with_hint(format!("write `{function}(\"name\")`"))
    })
}

/// Loads a script that another needs. `None` if it failed.
fn load_for_another(stack: Stack<'_>, id: ScriptId) -> Result<Option<&Ready>> {
    let runtime = stack.host();
    if !load(stack, id) {
        let name = &runtime.program.script(id).name;
        return Err(Diagnostic::error(format!("`{name}` is needed while it is itself still loading"))
            .with_hint("move what both need into a third module under `lib/`"));
    }
    if let Some(exports) = &mut runtime.exports.borrow_mut()[id.index()] {
        exports.extended = true;
    }
    Ok(runtime.scripts[id.index()].ready.get())
}

fn did_not_load(stack: Stack<'_>, id: ScriptId) -> Diagnostic {
    Diagnostic::error(format!("this needs {}, which did not load", stack.host().program.script(id).file.path))
        .with_hint("fix the error in that file")
}

pub(super) fn require(stack: Stack<'_>) -> Result<i32> {
    let runtime = stack.host();
    let behaviors = &runtime.program.behaviors;
    let name = name_argument(stack, "require")?.unwrap_or_default();
    charge(stack, LOOKUP_STEPS)?;
    let (id, is_exact) = calling_script(stack).and_then(|from| behaviors.module(&name, from)).ok_or_else(|| {
        let hint = "a module is a file under `lib/`: `require(\"name\")` in its own mod, `require(\"mod_id/name\")` from another";
        Diagnostic::unknown("module", &name, behaviors.names(Role::Module)).or_hint(hint)
    })?;
    let is_loading = stack.with_frame(|frame| frame.is_none());
    if !is_exact && is_loading && runtime.problems.borrow().len() < MOST_PROBLEMS {
        let warning = Diagnostic::warning(format!("`{name}` differs from the file's name in letter case"))
            .with_hint(format!("the file is `{}`", runtime.program.script(id).file.inner));
        runtime.problems.borrow_mut().push(locate(stack, warning));
    }
    let ready = load_for_another(stack, id)?.ok_or_else(|| did_not_load(stack, id))?;
    stack.push_kept(&ready.returned);
    Ok(1)
}

pub(super) fn extend(stack: Stack<'_>) -> Result<i32> {
    let program = &stack.host().program;
    let behaviors = &program.behaviors;
    let name = name_argument(stack, "extend")?;
    charge(stack, LOOKUP_STEPS)?;
    let from = calling_script(stack).ok_or_else(|| Diagnostic::error("`extend` must be called by a script"))?;
    let depends =
        "if it is another mod's, add that mod to `depends` in this mod's manifest.json, so that it loads first";
    let others = |name: &Id| {
        let name = name.clone();
        behaviors.names(Role::Behavior).filter(move |known| name != *known)
    };
    let candidates = match &name {
        Some(name) => behaviors
            .extendable(name, from)
            .ok_or_else(|| Diagnostic::unknown("behaviour", name, others(name)).or_hint(depends))?,
        None => program.script(from).replaces.clone(),
    };
    for &id in candidates.iter().rev() {
        if let Some(members) = load_for_another(stack, id)?.and_then(|ready| ready.members.as_ref()) {
            // The child, and then its metatable.
            for key in ["super", "__index"] {
                stack.push_table(0, 2);
                stack.push_kept(members);
                stack.set_field(key);
            }
            stack.set_metatable(-2);
            return Ok(1);
        }
    }
    let own = &program.script(from).name;
    Err(match candidates.last() {
        Some(&last) if matches!(program.script(last).role, Role::Native(_)) => {
            Diagnostic::error("a behaviour written in Rust cannot be extended")
                .with_hint("write the whole behaviour in Lua")
        }
        Some(&last) => did_not_load(stack, last),
        None => {
            let similar = nearest(own, others(own))
                .map(|similar| format!("is this file meant to be `{similar}.lua`? Otherwise, "));
            Diagnostic::error(format!(
                "`extend()` has nothing to extend: no earlier behaviour or skill is named `{own}`"
            ))
            .with_hint(similar.unwrap_or_default() + depends)
        }
    })
}
