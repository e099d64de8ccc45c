//! The standard library that scripts see: what is allowed, and the guards on what steps alone would not bound.
//!
//! A guard is native, because a wrapper in Lua would itself cost steps. Whole new functions are in `prelude.lua`.

mod arguments;
mod gaps;
mod prices;
mod strings;
mod tables;

use std::ffi::CStr;

pub(super) use gaps::explain_gap;
pub(super) use tables::drop_weak_mode;

use self::arguments::Arguments;
use super::budget::{breach, charge, out_of_memory, refund};
use super::runtime::{Native, Stack};
use crate::Result;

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
pub(super) const GLOBALS: [(Option<&str>, &CStr, Native); 5] = [
    (None, c"default_choice", super::api::default_choice),
    (None, c"print", super::api::print),
    (None, c"require", super::loading::require),
    (None, c"extend", super::loading::extend),
    (Some("math"), c"random", super::api::math_random),
];

/// What the prelude is given to build on. Scripts cannot reach these.
pub(super) const PRELUDE_NATIVES: [(&CStr, Native); 5] = [
    (c"sorted_keys", tables::sorted_keys),
    (c"sorted_keys_or_own_pairs", tables::sorted_keys_or_own_pairs),
    (c"key_after", tables::key_after),
    (c"raw_metatable", |stack| Ok(stack.push_metatable(1).into())),
    (c"out_of_memory", |stack| Err(breach(stack, out_of_memory(&stack.host().program.limits)))),
];

/// Library functions that do much in one step, or that are corrected, with their wrappers.
pub(super) const GUARDED: [(Option<&str>, &CStr, Native); 29] = [
    (None, c"tostring", strings::to_string),
    (None, c"setmetatable", tables::set_metatable),
    (None, c"unpack", |stack| metered(stack, prices::unpack)),
    (Some("math"), c"atan", arc_tangent),
    (Some("string"), c"format", strings::format),
    (Some("string"), c"rep", strings::repeat),
    (Some("string"), c"find", strings::find),
    (Some("string"), c"gmatch", strings::gmatch),
    (Some("string"), c"match", |stack| metered(stack, prices::search)),
    (Some("string"), c"gsub", |stack| metered(stack, prices::search)),
    (Some("string"), c"split", |stack| metered(stack, prices::split)),
    (Some("string"), c"byte", |stack| metered(stack, prices::byte)),
    (Some("string"), c"pack", |stack| metered(stack, prices::pack)),
    (Some("string"), c"packsize", |stack| metered(stack, prices::scan_string)),
    (Some("string"), c"unpack", |stack| metered(stack, prices::scan_string)),
    (Some("utf8"), c"len", |stack| metered(stack, prices::scan_string)),
    (Some("utf8"), c"offset", |stack| metered(stack, prices::scan_string)),
    (Some("utf8"), c"codepoint", |stack| metered(stack, prices::scan_string)),
    (Some("table"), c"freeze", tables::freeze),
    (Some("table"), c"sort", |stack| metered(stack, prices::sort)),
    (Some("table"), c"move", |stack| metered(stack, prices::move_items)),
    (Some("table"), c"create", |stack| metered(stack, prices::create)),
    (Some("table"), c"concat", |stack| metered(stack, prices::concat)),
    (Some("table"), c"insert", |stack| metered(stack, prices::insert)),
    (Some("table"), c"remove", |stack| metered(stack, prices::remove)),
    (Some("table"), c"find", |stack| metered(stack, prices::scan_table)),
    (Some("table"), c"maxn", |stack| metered(stack, prices::scan_table)),
    (Some("table"), c"clone", tables::clone),
    (Some("table"), c"unpack", |stack| metered(stack, prices::unpack)),
];

/// `math.atan(y, x)`. The `x` came with Lua 5.3, and Luau would ignore it.
fn arc_tangent(stack: Stack<'_>) -> Result<i32> {
    // The rest of `math` is called directly, which costs no step.
    refund(stack, 1);
    let arguments = Arguments(stack);
    if let Some(y) = arguments.number(1)
        && let Some(x) = arguments.number(2)
    {
        stack.push_number(y.atan2(x));
        return Ok(1);
    }
    Ok(stack.call_wrapped())
}

/// Charges a call's price, and then runs Luau's own function.
#[inline]
fn metered(stack: Stack<'_>, price: impl Fn(Arguments<'_>) -> usize) -> Result<i32> {
    charge(stack, price(Arguments(stack)))?;
    Ok(stack.call_wrapped())
}
