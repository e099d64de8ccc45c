//! Makes a Lua state ready: the standard library that scripts see, the API, and each script's chunk.

use std::ffi::CStr;

use super::compile::{PRELUDE_CHUNK, chunk_name};
use super::lending::Templates;
use super::library::{ALLOWED, GLOBALS, GUARDED, PRELUDE_NATIVES, REMOVED};
use super::loading::Status;
use super::runtime::{Fixtures, Native, Stack};
use super::{api, frame, freeze};
use crate::event::{Outcome, Side};
use crate::id::ScriptId;

/// Where the functions here keep the state's globals.
const LIBRARY: i32 = 1;

/// Luau resolves a chunk's globals against the state's own as it loads, whatever environment the chunk is given. So the
/// library is those globals, with all that is not allowed taken out.
pub(super) fn build_library(stack: Stack<'_>) {
    stack.push_globals();
    _ = stack.each_pair(LIBRARY, || {
        if !ALLOWED.iter().any(|allowed| stack.is_text(-2, allowed)) {
            stack.pop();
            stack.push_nil();
            stack.set_pair(LIBRARY);
        }
        Ok::<_, ()>(())
    });
    for (table, name) in REMOVED {
        set_in_library(stack, Some(table), name, || stack.push_nil());
    }
    for (table, name, native) in GUARDED {
        set_in_library(stack, table, text(name), || stack.push_wrapper(table, name, native));
    }
    for (table, name, native) in GLOBALS {
        set_in_library(stack, table, text(name), || stack.push_native(name, native));
    }
    set_in_library(stack, None, "default_rules", || push_natives(stack, &api::DEFAULT_RULES));
    make_fixtures(stack);
    let is_loaded = stack.push_chunk(PRELUDE_CHUNK, &stack.host().program.prelude.bytecode, LIBRARY);
    assert!(is_loaded, "the prelude is the engine's own");
    push_natives(stack, &PRELUDE_NATIVES);
    stack.push_copy(LIBRARY);
    stack.call(2, 0);
}

fn text(name: &CStr) -> &str {
    name.to_str().unwrap_or_default()
}

fn set_in_library(stack: Stack<'_>, table: Option<&str>, name: &str, push_value: impl FnOnce()) {
    match table {
        Some(table) => {
            stack.push_field(LIBRARY, table);
        }
        None => stack.push_copy(LIBRARY),
    }
    push_value();
    stack.set_field(name);
    stack.pop();
}

/// Pushes a table of these functions.
pub(super) fn push_natives(stack: Stack<'_>, natives: &[(&'static CStr, Native)]) {
    stack.push_table(0, natives.len());
    set_natives(stack, natives);
}

/// Adds these functions to the table on top of the stack.
pub(super) fn set_natives(stack: Stack<'_>, natives: &[(&'static CStr, Native)]) {
    for (name, native) in natives {
        stack.push_native(name, *native);
        stack.set_field(text(name));
    }
}

/// Hides and freezes the metatable on top of the stack.
pub(super) fn protect_metatable(stack: Stack<'_>) {
    stack.push_bool(false);
    stack.set_field("__metatable");
    stack.freeze(-1);
}

fn make_fixtures(stack: Stack<'_>) {
    let context = api::install(stack);
    let self_metatable = api::self_metatable(stack);
    push_natives(stack, &[(c"__index", frame::read_flag), (c"__newindex", frame::write_flag)]);
    protect_metatable(stack);
    let lazy_flags_metatable = stack.keep();
    let keep_text = |text| {
        stack.push_text(text);
        stack.keep()
    };
    let outcomes = [Outcome::Win, Outcome::Draw, Outcome::Loss].map(Outcome::name).map(keep_text);
    let sides = [Side::Attacker, Side::Defender].map(Side::name).map(keep_text);
    stack.push_field(LIBRARY, "default_choice");
    let default_choice = stack.address(-1);
    stack.push_field(LIBRARY, "default_rules");
    let mut default_rules = Vec::new();
    _ = stack.each_pair(stack.top(), || {
        default_rules.push(stack.address(-1));
        Ok::<_, ()>(())
    });
    stack.set_top(LIBRARY);
    let templates = Templates::new(stack);
    let fixtures = Fixtures {
        templates,
        context,
        self_metatable,
        lazy_flags_metatable,
        outcomes,
        sides,
        default_choice,
        default_rules,
    };
    stack.host().fixtures.get_or_init(|| fixtures);
}

/// Once the library is sealed: freezes all that it leads to, and gives each wanted script its globals and its chunk.
/// `library` is the table that [`build_library`] left on the stack.
pub(super) fn add_scripts(stack: Stack<'_>, library: &super::raw::Kept, is_wanted: impl Fn(ScriptId) -> bool) {
    const INHERIT: i32 = 1;
    let runtime = stack.host();
    stack.push_table(0, 2);
    stack.push_kept(library);
    stack.set_field("__index");
    protect_metatable(stack);
    stack.push_kept(&runtime.fixtures().self_metatable);
    runtime.frozen.replace(freeze::freeze_all(stack, true).unwrap_or_default());
    for script in runtime.program.ids().filter(|script| is_wanted(*script)) {
        let Some(compiled) = &runtime.program.compiled[script.index()] else { continue };
        stack.set_top(INHERIT);
        stack.push_table(0, 0);
        stack.push_copy(INHERIT);
        stack.set_metatable(-2);
        stack.mark_safe_globals(-1);
        let is_loaded = stack.push_chunk(&chunk_name(runtime.program.script(script)), &compiled.bytecode, -1);
        assert!(is_loaded, "this Luau made the bytecode, and there is no memory limit yet");
        let chunk = stack.keep();
        runtime.scripts[script.index()].status.set(Status::Waiting { chunk, globals: stack.keep() });
    }
}
