//! The guards on `tostring` and the string library, and the arguments that later versions of Lua added to it.

use super::arguments::Arguments;
use super::prices;
use crate::script::budget::{breach, charge, refund, string_too_long};
use crate::script::raw::Slot;
use crate::script::runtime::Stack;
use crate::{Diagnostic, Result};

/// `tostring(value)`.
pub(super) fn to_string(stack: Stack<'_>) -> Result<i32> {
    hide_addresses(stack);
    Ok(stack.call_wrapped())
}

/// `string.format(format, ...)`, whose `%s` takes any value, as it has since Lua 5.2.
pub(super) fn format(stack: Stack<'_>) -> Result<i32> {
    hide_addresses(stack);
    let is_text = |position| matches!(stack.slot(position), Slot::Text | Slot::Number(_));
    if !(2..=stack.top()).all(is_text) {
        let format = Arguments(stack).text(1).unwrap_or_default();
        for (position, conversion) in (2..=stack.top()).zip(conversions(&format)) {
            if conversion == b's' && !is_text(position) {
                replace_by_text(stack, position);
            }
        }
    }
    Ok(stack.call_wrapped())
}

/// The letter of each `%` in a format that takes an argument.
fn conversions(format: &[u8]) -> impl Iterator<Item = u8> {
    let mut bytes = format.iter().copied();
    let letters = std::iter::from_fn(move || {
        bytes.find(|byte| *byte == b'%')?;
        bytes.find(|byte| !b"-+ #.0123456789".contains(byte))
    });
    letters.filter(|letter| *letter != b'%')
}

/// An address differs between runs, so an argument that would be shown as one becomes the name of its type.
fn hide_addresses(stack: Stack<'_>) {
    let top = stack.top();
    for position in 1..=top {
        if matches!(stack.slot(position), Slot::Table | Slot::Function | Slot::Other) {
            let has_own_text = push_own_tostring(stack, position);
            stack.set_top(top);
            if !has_own_text {
                stack.push_text(stack.type_name(position));
                stack.replace(position);
            }
        }
    }
}

/// Turns an argument into what `tostring` gives for it.
fn replace_by_text(stack: Stack<'_>, position: i32) {
    let top = stack.top();
    if let Slot::Bool(truth) = stack.slot(position) {
        stack.push_text(if truth { "true" } else { "false" });
    } else if push_own_tostring(stack, position) {
        stack.push_copy(position);
        stack.call(1, 1);
    } else {
        stack.push_text(stack.type_name(position));
    }
    stack.replace(position);
    stack.set_top(top);
}

/// Whether a value has a `__tostring`, which is then on top of the stack. The caller resets the top either way.
fn push_own_tostring(stack: Stack<'_>, position: i32) -> bool {
    stack.push_metatable(position) && !matches!(stack.push_field(-1, "__tostring"), Slot::Nil)
}

/// `string.rep(text, count, separator)`. The separator came with Lua 5.2, and Luau would ignore it.
pub(super) fn repeat(stack: Stack<'_>) -> Result<i32> {
    let arguments = Arguments(stack);
    let count = arguments.count(2);
    check_length(stack, arguments.length(1).max(1).saturating_mul(count))?;
    if count > 1
        && let Some(separator) = arguments.text(3)
        && let Some(text) = arguments.text(1)
    {
        let piece = [text, separator.clone()].concat();
        let length = piece.len().saturating_mul(count) - separator.len();
        check_length(stack, length)?;
        stack.push_bytes(&piece.repeat(count)[..length]);
        return Ok(1);
    }
    Ok(stack.call_wrapped())
}

fn check_length(stack: Stack<'_>, bytes: usize) -> Result<()> {
    let limits = &stack.host().program.limits;
    if bytes > limits.lua_string_bytes { Err(breach(stack, string_too_long(limits))) } else { Ok(()) }
}

/// `string.find(subject, pattern, start, plain)`.
///
/// A plain search pays only for the bytes from its start to its match, so that a loop can walk through a text.
pub(super) fn find(stack: Stack<'_>) -> Result<i32> {
    let arguments = Arguments(stack);
    let start = if let Slot::Number(_) = stack.slot(3) { arguments.count(3) } else { 0 };
    let is_plain = matches!(stack.slot(4), Slot::Bool(true));
    let pattern_bytes = arguments.length(2);
    let full_price = prices::search(arguments);
    charge(stack, full_price)?;
    let results = stack.call_wrapped();
    if is_plain && results == 2 {
        let match_start = arguments.count(-2);
        let match_end = arguments.count(-1);
        // Luau reads a start that is too large for it as another number.
        if start <= match_start {
            let price = prices::search_over(match_end.saturating_sub(start), pattern_bytes);
            refund(stack, full_price.saturating_sub(price));
        }
    }
    Ok(results)
}

/// `string.gmatch(subject, pattern, start)`. The start came with Lua 5.4, and Luau would ignore it.
pub(super) fn gmatch(stack: Stack<'_>) -> Result<i32> {
    let arguments = Arguments(stack);
    charge(stack, prices::search(arguments))?;
    if let Slot::Number(start) = stack.slot(3)
        && let Some(subject) = arguments.text(1)
        && let Some(pattern) = arguments.text(2)
    {
        let skipped = if start < 0.0 { subject.len() as f64 + start.trunc() } else { start - 1.0 } as usize;
        if skipped > 0 && sees_position(&pattern) {
            return Err(Diagnostic::error("`string.gmatch` takes no start with a pattern that has `()` or `%f`")
                .with_hint("call `string.find(text, pattern, start)` in a loop"));
        }
        stack.push_bytes(subject.get(skipped..).unwrap_or_default());
        stack.replace(1);
        if skipped > subject.len() {
            // Past the end, not even an empty pattern matches.
            stack.push_text(".");
            stack.replace(2);
        }
    }
    Ok(stack.call_wrapped())
}

/// Whether a pattern can tell that the front of its subject was cut off.
fn sees_position(mut pattern: &[u8]) -> bool {
    loop {
        pattern = match pattern {
            [] => return false,
            [b'(', b')', ..] | [b'%', b'f', ..] => return true,
            [b'%', b'b', _, _, rest @ ..] | [b'%', _, rest @ ..] | [_, rest @ ..] => rest,
        };
    }
}
