//! Keeps tables repeatable: their keys come in sorted order, and none is weak.

use super::arguments::Arguments;
use super::prices;
use crate::content::Data;
use crate::script::budget::charge;
use crate::script::convert::{self, key_at};
use crate::script::frame::give_all_flags;
use crate::script::raw::Slot;
use crate::script::runtime::Stack;
use crate::{Diagnostic, Result};

/// `setmetatable(table, metatable)`.
pub(super) fn set_metatable(stack: Stack<'_>) -> Result<i32> {
    const METATABLE: i32 = 2;
    if stack.top() >= METATABLE && stack.is_table(METATABLE) {
        drop_weak_mode(stack, METATABLE);
        // In a hook the metatable is frozen, so that it gains no `__mode` later. While scripts load it may still
        // change: the collector is paused then, and all that they keep is frozen afterwards.
        if stack.with_frame(|frame| frame.is_some()) {
            stack.freeze(METATABLE);
        }
    }
    Ok(stack.call_wrapped())
}

/// `table.clone(table)`.
pub(super) fn clone(stack: Stack<'_>) -> Result<i32> {
    give_all_flags(stack, 1)?;
    super::metered(stack, prices::scan_table)
}

/// `table.freeze(table)`.
pub(super) fn freeze(stack: Stack<'_>) -> Result<i32> {
    if stack.top() >= 1 {
        drop_weak_mode(stack, 1);
    }
    Ok(stack.call_wrapped())
}

/// Takes `__mode` out of the table at the absolute `index`, so that it makes no table weak.
///
/// When a weak table loses an entry depends on the collector, and so on what the Lua state ran before. This is called
/// wherever a table becomes a metatable or read-only.
pub(in crate::script) fn drop_weak_mode(stack: Stack<'_>, index: i32) {
    stack.push_field(index, "__mode");
    let is_weak = stack.with_bytes(-1, |mode| mode.contains(&b'k') || mode.contains(&b'v')) == Some(true);
    stack.pop();
    if is_weak {
        stack.push_text("__mode");
        stack.push_nil();
        stack.set_pair(index);
    }
}

/// `sorted_keys(table)`: a list of its keys.
pub(super) fn sorted_keys(stack: Stack<'_>) -> Result<i32> {
    let mut keys = keys(stack)?;
    keys.sort_by(Data::order);
    stack.push_table(keys.len(), 0);
    for (position, key) in (1..).zip(&keys) {
        convert::push(stack, key, false);
        stack.set_item(position);
    }
    Ok(1)
}

/// Like [`sorted_keys`], but for a table with a `__pairs` metamethod it gives nil and that.
pub(super) fn sorted_keys_or_own_pairs(stack: Stack<'_>) -> Result<i32> {
    if stack.is_table(1) && stack.push_metatable(1) {
        stack.push_nil();
        if !matches!(stack.push_field(-2, "__pairs"), Slot::Nil) {
            return Ok(2);
        }
    }
    sorted_keys(stack)
}

/// `key_after(table, key)`: the next key in sorted order, or after nil the first.
pub(super) fn key_after(stack: Stack<'_>) -> Result<i32> {
    let previous = if matches!(stack.slot(2), Slot::Nil) { None } else { Some(key_at(stack, 2)?) };
    let is_later = |key: &Data| previous.as_ref().is_none_or(|previous| key.order(previous).is_gt());
    let next = keys(stack)?.into_iter().filter(is_later).min_by(Data::order);
    convert::push(stack, &next.unwrap_or(Data::Nil), false);
    Ok(1)
}

/// The keys of the first argument, in Luau's own order.
fn keys(stack: Stack<'_>) -> Result<Vec<Data>> {
    if !stack.is_table(1) {
        return Err(Diagnostic::error(format!("expected a table to go through, not {}", stack.type_name(1)))
            .with_hint("check that it is not nil"));
    }
    give_all_flags(stack, 1)?;
    let mut keys = Vec::new();
    stack.each_pair(1, || {
        keys.push(key_at(stack, -2)?);
        charge(stack, prices::key(Arguments(stack).length(-2)))
    })?;
    Ok(keys)
}
