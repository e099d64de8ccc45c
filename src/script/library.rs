//! The standard library that scripts see: what is allowed, and the guards on what steps alone would not bound.

use std::ffi::CStr;

use super::budget::{BYTES_PER_STEP, breach, charge, out_of_memory, refund, string_too_long};
use super::convert::key_at;
use super::raw::{Native, Slot, Stack};
use crate::content::Data;
use crate::{Diagnostic, Result};

/// The globals that are Luau's own, unchanged or guarded in place. The prelude and [`GLOBALS`] add the rest.
pub(super) const ALLOWED: [&str; 24] = [
    "assert",
    "bit32",
    "coroutine",
    "error",
    "getmetatable",
    "ipairs",
    "math",
    "rawequal",
    "rawget",
    "rawlen",
    "rawset",
    "select",
    "setmetatable",
    "string",
    "table",
    "tonumber",
    "tostring",
    "type",
    "typeof",
    "unpack",
    "utf8",
    "_VERSION",
    "pcall",
    "xpcall",
];

pub(super) const REMOVED: [(&str, &str); 3] = [("math", "randomseed"), ("table", "foreach"), ("table", "foreachi")];

/// Native functions that stand in the given library, or among the globals.
pub(super) const GLOBALS: [(Option<&str>, &CStr, Native); 4] = [
    (None, c"print", super::api::print),
    (None, c"require", super::loading::require),
    (None, c"extend", super::loading::extend),
    (Some("math"), c"random", super::api::math_random),
];

pub(super) const PRELUDE_NATIVES: [(&CStr, Native); 4] = [
    (c"sorted_keys", sorted_keys),
    (c"key_after", key_after),
    (c"raw_metatable", |stack| Ok(stack.push_metatable(1).into())),
    (c"out_of_memory", |stack| Err(breach(stack, out_of_memory(&stack.runtime().program.limits)))),
];

/// A wrapper that charges so many steps before the real function runs.
macro_rules! metered {
    (|$stack:ident| $steps:expr) => {
        |$stack| charge($stack, $steps).map(|()| $stack.call_wrapped())
    };
}

/// A search can compare every byte of its subject with every byte of its pattern before Luau checks in.
const SEARCH: Native = metered!(|stack| search_steps(stack, size(stack, 1)));
const OVER_TABLE: Native = metered!(|stack| size(stack, 1) / 4);
const OVER_STRING: Native = metered!(|stack| size(stack, 1) / 16);
const UNPACK: Native =
    metered!(|stack| size(stack, 1).max(count(stack, 3).saturating_sub(count(stack, 2))).min(1 << 20) / 4);

/// Library functions that do much in one step, with their wrappers.
pub(super) const GUARDED: [(Option<&str>, &CStr, Native); 27] = [
    (None, c"tostring", without_addresses),
    (Some("string"), c"format", without_addresses),
    (None, c"setmetatable", set_metatable),
    (None, c"unpack", UNPACK),
    (Some("string"), c"rep", repeat),
    (Some("string"), c"find", find),
    (Some("string"), c"match", SEARCH),
    (Some("string"), c"gmatch", SEARCH),
    (Some("string"), c"gsub", SEARCH),
    (
        Some("string"),
        c"split",
        metered!(|stack| size(stack, 1).saturating_mul(8 + size(stack, 2) / BYTES_PER_STEP) / 8),
    ),
    (Some("string"), c"byte", metered!(|stack| if stack.top() > 2 { size(stack, 1) / 16 } else { 0 })),
    (Some("string"), c"pack", metered!(|stack| 1000 + size(stack, 1))),
    (Some("string"), c"packsize", OVER_STRING),
    (Some("string"), c"unpack", OVER_STRING),
    (Some("utf8"), c"len", OVER_STRING),
    (Some("utf8"), c"offset", OVER_STRING),
    (Some("utf8"), c"codepoint", OVER_STRING),
    (Some("table"), c"sort", metered!(|stack| size(stack, 1).saturating_mul(size(stack, 1).max(2).ilog2() as usize))),
    (Some("table"), c"move", metered!(|stack| span(stack, 2, 3) + count(stack, 4).min(size(stack, 1)) / 4)),
    (Some("table"), c"create", metered!(|stack| count(stack, 1) / 4)),
    (Some("table"), c"concat", metered!(|stack| size(stack, 1).max(span(stack, 3, 4).min(1 << 24)))),
    (Some("table"), c"insert", metered!(|stack| if stack.top() > 2 { size(stack, 1) / 16 } else { 0 })),
    (Some("table"), c"remove", metered!(|stack| if stack.top() > 1 { size(stack, 1) / 16 } else { 0 })),
    (Some("table"), c"find", OVER_TABLE),
    (Some("table"), c"maxn", OVER_TABLE),
    (Some("table"), c"clone", OVER_TABLE),
    (Some("table"), c"unpack", UNPACK),
];

/// The length of a string or table argument.
fn size(stack: Stack<'_>, index: i32) -> usize {
    if matches!(stack.slot(index), Slot::Bytes(_) | Slot::Table) { stack.length(index) } else { 0 }
}

/// A number argument, as Lua would coerce it.
fn number(stack: Stack<'_>, index: i32) -> f64 {
    match stack.slot(index) {
        Slot::Number(number) => number,
        // A numeral that we cannot read, such as one in hexadecimal, is taken to be large.
        Slot::Bytes(bytes) => {
            std::str::from_utf8(bytes).ok().and_then(crate::expr::parse_number).unwrap_or(f64::from(index) * 1e9)
        }
        _ => 0.0,
    }
}

fn count(stack: Stack<'_>, index: i32) -> usize {
    number(stack, index).min(1e15) as usize
}

fn span(stack: Stack<'_>, first: i32, last: i32) -> usize {
    (number(stack, last) - number(stack, first)).abs().min(1e15) as usize
}

fn search_steps(stack: Stack<'_>, bytes: usize) -> usize {
    bytes.saturating_mul(size(stack, 2).max(8)) / BYTES_PER_STEP
}

/// A plain search pays only for the bytes from its start to its match, so that a loop can walk through a text.
fn find(stack: Stack<'_>) -> Result<i32> {
    let start = if let Slot::Number(_) = stack.slot(3) { count(stack, 3) } else { 0 };
    let (most, is_plain) = (search_steps(stack, size(stack, 1)), matches!(stack.slot(4), Slot::Bool(true)));
    charge(stack, most)?;
    let results = stack.call_wrapped();
    // Luau reads a start that is too large for it as another number.
    if is_plain && results == 2 && start <= count(stack, -2) {
        refund(stack, most.saturating_sub(search_steps(stack, count(stack, -1).saturating_sub(start))));
    }
    Ok(results)
}

fn repeat(stack: Stack<'_>) -> Result<i32> {
    let limits = &stack.runtime().program.limits;
    if size(stack, 1).max(1).saturating_mul(count(stack, 2)) > limits.lua_string_bytes {
        return Err(breach(stack, string_too_long(limits)));
    }
    Ok(stack.call_wrapped())
}

/// An address differs between runs, so a value that would be shown as one is shown as its type instead.
fn without_addresses(stack: Stack<'_>) -> Result<i32> {
    let top = stack.top();
    for index in 1..=top {
        if matches!(stack.slot(index), Slot::Table | Slot::Function | Slot::Other) {
            let has_own_text = stack.push_metatable(index) && !matches!(stack.push_field(-1, "__tostring"), Slot::Nil);
            stack.set_top(top);
            if !has_own_text {
                stack.push_text(stack.type_name(index));
                stack.replace(index);
            }
        }
    }
    Ok(stack.call_wrapped())
}

/// When a weak table loses an entry depends on the collector, so none may exist while it runs.
fn set_metatable(stack: Stack<'_>) -> Result<i32> {
    if stack.top() >= 2 && stack.is_table(2) {
        refuse_weak(stack, 2)?;
        // The collector is paused while scripts load, and their tables are checked afterwards.
        if stack.with_frame(|frame| frame.is_some()) {
            stack.freeze(2);
        }
    }
    Ok(stack.call_wrapped())
}

pub(super) fn refuse_weak(stack: Stack<'_>, metatable: i32) -> Result<()> {
    let is_weak = !matches!(stack.push_field(metatable, "__mode"), Slot::Nil);
    stack.pop();
    if is_weak {
        Err(Diagnostic::error("weak tables are not available, as they differ between runs")
            .with_hint("remove `__mode`"))
    } else {
        Ok(())
    }
}

fn keys(stack: Stack<'_>) -> Result<Vec<Data>> {
    if !stack.is_table(1) {
        return Err(Diagnostic::error(format!("expected a table to go through, not {}", stack.type_name(1)))
            .with_hint("check that it is not nil"));
    }
    let mut keys = Vec::new();
    stack.each_pair(1, || {
        keys.push(key_at(stack, -2)?);
        charge(stack, 4 + size(stack, -2) / BYTES_PER_STEP)
    })?;
    Ok(keys)
}

fn sorted_keys(stack: Stack<'_>) -> Result<i32> {
    let mut keys = keys(stack)?;
    keys.sort_by(Data::order);
    stack.push_table(keys.len(), 0);
    for (position, key) in keys.iter().enumerate() {
        super::convert::push(stack, key, false);
        stack.set_item(position + 1);
    }
    Ok(1)
}

fn key_after(stack: Stack<'_>) -> Result<i32> {
    let previous = if matches!(stack.slot(2), Slot::Nil) { None } else { Some(key_at(stack, 2)?) };
    let later =
        keys(stack)?.into_iter().filter(|key| previous.as_ref().is_none_or(|previous| key.order(previous).is_gt()));
    super::convert::push(stack, &later.min_by(Data::order).unwrap_or_default(), false);
    Ok(1)
}
