//! Turns a Lua error into a diagnostic with its mod, file, line, traceback and a way out.

use super::budget::out_of_memory;
use super::raw::Slot;
use super::runtime::{Calls, Stack};
use crate::id::ScriptId;
use crate::source::Span;
use crate::{Diagnostic, Result};

const TRACEBACK_LINES: usize = 8;
/// Calls up the stack in which a script's line is looked for.
const DEEPEST_SEARCH: u16 = 200;
const LONGEST_MESSAGE: usize = 500;

pub(super) const WHERE_TO_KEEP: &str =
    "keep what changes in `self.state` (this attempt), `self.memory` (this battle), `self.saved` or `ctx.flags`";

/// The error handler of every protected call. It runs where the error was raised, with the stack still there.
pub(super) fn record(stack: Stack<'_>) -> Result<i32> {
    let runtime = stack.host();
    let raised = runtime.raised.take();
    if runtime.budget.is_breached() {
        return Ok(1);
    }
    let text = match stack.slot(1) {
        Slot::Text => stack.excerpt(1, 4 * LONGEST_MESSAGE).unwrap_or_default(),
        Slot::Number(number) => number.to_string(),
        _ => format!("the script raised a {} as its error", stack.type_name(1)),
    };
    let (place, message) = runtime.program.split_place(&text);
    let fault = match raised.filter(|raised| message.ends_with(raised.message())) {
        Some(raised) => raised,
        None if message == "not enough memory" => out_of_memory(&runtime.program.limits),
        None => {
            let place = place.or_else(|| frames(stack.into()).next().map(|(span, _)| span));
            let error = explain(
                &message[..message.floor_char_boundary(LONGEST_MESSAGE)],
                place.as_ref().map_or("", Span::text),
            );
            place.iter().fold(error, Diagnostic::at)
        }
    };
    runtime.failure.set(Some(locate(stack, fault)));
    Ok(1)
}

/// The lines of mods' scripts on the call stack, innermost first, each with its function's name.
fn frames(calls: Calls<'_>) -> impl Iterator<Item = (Span, Option<String>)> {
    let program = &calls.host().program;
    let sites = (0..DEEPEST_SEARCH).map_while(move |level| calls.site(level));
    sites.filter_map(|site| Some((program.script(program.id_of(&site.chunk?)?).file.line_span(site.line), site.name)))
}

/// The script that the running native function was called from.
pub(super) fn calling_script(stack: Stack<'_>) -> Option<ScriptId> {
    (0..DEEPEST_SEARCH)
        .map_while(|level| Calls::from(stack).site(level))
        .find_map(|site| stack.host().program.id_of(&site.chunk?))
}

/// Places an error at the script line that is running, and adds the traceback.
pub(super) fn locate<'a>(calls: impl Into<Calls<'a>>, error: Diagnostic) -> Diagnostic {
    let frames: Vec<(Span, Option<String>)> = frames(calls.into()).take(TRACEBACK_LINES).collect();
    let Some((innermost, _)) = frames.first() else { return error };
    let mut lines: Vec<String> = frames
        .iter()
        .map(|(span, name)| name.as_ref().map_or_else(|| span.to_string(), |name| format!("{span} in `{name}`")))
        .collect();
    lines.dedup();
    error.at(innermost).with_note(format!("traceback: {}", lines.join("\n           ")))
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// Whether `self` or `ctx` itself was indexed and is not what it should be, as in a hook that was declared with a dot.
fn lacks_its_self(message: &str, line: &str) -> bool {
    let indexed =
        ["nil", "number"].iter().find_map(|kind| message.strip_prefix(&format!("attempt to index {kind} with '")));
    let Some((key, _)) = indexed.and_then(|rest| rest.split_once('\'')) else { return false };
    ["ctx.", "ctx:", "self.", "self:"].iter().any(|object| line.contains(&format!("{object}{key}")))
}

/// Luau's own message, with a hint for the mistakes that it usually means.
fn explain(message: &str, line: &str) -> Diagnostic {
    let is_about_nil = message.contains("nil") || message.contains("missing method");
    if message.contains("readonly table") && line.contains("__index") {
        return Diagnostic::error("a metatable is read-only once it is in use, or its script has loaded").with_hint(
            "for a class of your own, write `MyClass.__index = MyClass` once at the top of the file instead",
        );
    }
    if message.contains("readonly table") {
        return Diagnostic::error(
            "a script's globals, its file-level tables, `self.value` and the API are read-only once it has loaded",
        )
        .with_hint(WHERE_TO_KEEP);
    }
    if let Some(gap) = super::library::explain_gap(message, line) {
        return gap;
    }
    Diagnostic::error(message).with_hint(match () {
        _ if message.contains("stack overflow") => "look for a function that calls itself without end",
        _ if lacks_its_self(message, line) => {
            "declare a hook with a colon, as in `function skill:on_battle_start(ctx)`"
        }
        _ if is_about_nil && line.contains("self.value") => {
            "check that the definition's `Value` has what this line reads, spelt the same"
        }
        _ if is_about_nil
            && (line.contains("self.state")
                || line.contains("self.memory")
                || line.contains("self.saved")
                || line.contains("ctx.flags")) =>
        {
            "a kept value starts as nil: write `(self.state.count or 0) + 1`"
        }
        _ if message.starts_with("attempt to index nil") && !line.contains("self.value") => {
            "what stands before that name is nil here; check it first with `if`"
        }
        _ if is_about_nil => "a name on this line is misspelt, or has no value yet",
        _ if message.contains("yield") => "a hook cannot wait; keep its progress in `self.state` and return",
        _ => "fix this line; what the hook had done is undone",
    })
}
