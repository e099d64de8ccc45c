//! `ctx:log` and `print`.

use super::arguments::Api;
use super::{Class, describe};
use crate::battle::Context;
use crate::expr::number_text;
use crate::id::EntityId;
use crate::script::budget::charge;
use crate::script::frame::Frame;
use crate::script::raw::{Handle, Slot};
use crate::script::runtime::Stack;
use crate::script::{convert, fault};
use crate::{Diagnostic, Result};

/// What a line of the log costs, which bounds how many one hook can write.
pub(super) const LOG_STEPS: usize = 500;
const LONGEST_LINE: usize = 1000;
const MOST_VALUES: i32 = 32;

impl Api<'_, '_, '_, '_> {
    #[inline]
    pub(super) fn log(&mut self) -> Result<()> {
        const TEXT: i32 = 2;
        let stack = self.stack;
        if !self.is_given(1) {
            return Err(self.mismatch(1, "a text"));
        }
        write_line(stack, self.frame, TEXT + 1, |context| formatted(stack, context, TEXT))
    }
}

pub(in crate::script) fn print(stack: Stack<'_>) -> Result<i32> {
    let line = |context: Option<&Context<'_, '_>>| {
        (1..=stack.top().min(MOST_VALUES)).map(|index| shown(stack, context, index)).collect::<Vec<_>>().join(" ")
    };
    stack.with_frame(|frame| match frame {
        Some(frame) => write_line(stack, frame, 1, |context| line(Some(context))),
        // While loading there is no log yet, so the line becomes a note.
        None => {
            charge(stack, 100 * LOG_STEPS)?;
            stack.host().problems.borrow_mut().push(fault::locate(stack, Diagnostic::note(line(None))));
            Ok(())
        }
    })?;
    Ok(0)
}

/// `first_value` is the index of the first of the values that the line shows.
#[inline]
fn write_line(
    stack: Stack<'_>,
    frame: &mut Frame<'_, '_>,
    first_value: i32,
    line: impl FnOnce(&Context<'_, '_>) -> String,
) -> Result<()> {
    let top = stack.top();
    charge(stack, LOG_STEPS * (1 + top as usize / 8))?;
    if !frame.open.is_empty() {
        for index in 1..=top.min(first_value + MOST_VALUES) {
            frame.give_all_flags(stack, index)?;
        }
    }
    let mut is_cut = top >= first_value + MOST_VALUES;
    frame.context.log(|context| {
        let mut text = line(context);
        is_cut |= text.len() > LONGEST_LINE;
        text.truncate(text.floor_char_boundary(LONGEST_LINE));
        text
    });
    if is_cut {
        let message =
            format!("this line of the log is cut at the limit of {LONGEST_LINE} bytes or {MOST_VALUES} values");
        frame.context.warn(fault::locate(stack, Diagnostic::warning(message).with_hint("write several lines")));
    }
    Ok(())
}

/// The text at `index` with the values after it in its fields, and any that are left over at its end.
fn formatted(stack: Stack<'_>, context: &Context<'_, '_>, index: i32) -> String {
    let text = shown(stack, Some(context), index);
    let mut values = index + 1..=stack.top().min(index + MOST_VALUES);
    if values.is_empty() {
        return text;
    }
    let mut rest = text.as_str();
    let mut line = String::new();
    while let Some((before, after)) = rest.split_once('%') {
        line += before;
        let Some(((decimals, after), value)) = format_field(after).and_then(|field| Some((field, values.next()?)))
        else {
            line.push('%');
            rest = after.strip_prefix('%').unwrap_or(after);
            continue;
        };
        line += &match (decimals, stack.slot(value)) {
            (Some(decimals), Slot::Number(number)) => format!("{number:.decimals$}"),
            _ => shown(stack, Some(context), value),
        };
        rest = after;
    }
    values.fold(line + rest, |line, value| line + " " + &shown(stack, Some(context), value))
}

/// Reads the `s`, `d`, `f` or `.2f` after a `%`: the decimals that it asks for, and the text after it.
fn format_field(text: &str) -> Option<(Option<usize>, &str)> {
    match text.as_bytes() {
        [b's' | b'f' | b'g', ..] => Some((None, &text[1..])),
        [b'd', ..] => Some((Some(0), &text[1..])),
        [b'.', digit @ b'0'..=b'9', b'f', ..] => Some((Some(usize::from(digit - b'0')), &text[3..])),
        _ => None,
    }
}

/// A value in a line of the log. No script runs for it, so a battle goes the same whether or not its log is kept.
fn shown(stack: Stack<'_>, context: Option<&Context<'_, '_>>, index: i32) -> String {
    match stack.slot(index) {
        Slot::Text => stack.excerpt(index, LONGEST_LINE + 1).unwrap_or_default(),
        Slot::Number(number) if number != 0.0 && number.abs() < 1e-4 => format!("{number:e}"),
        Slot::Number(number) => number_text(number),
        Slot::Bool(truth) => truth.to_string(),
        Slot::Handle(handle) => context.and_then(|context| name_of(context, handle)).unwrap_or("ctx").to_owned(),
        Slot::Table => {
            convert::read(stack, index, "").map_or_else(|_| "a table".to_owned(), |data| data.to_json().to_string())
        }
        _ => describe(stack, index),
    }
}

fn name_of<'c>(context: &'c Context<'_, '_>, handle: Handle) -> Option<&'c str> {
    match Class::of(handle) {
        Class::Unit => Some(&context.world().try_entity(EntityId(handle.index))?.name),
        Class::Skill => {
            let instance = context.battle()?.roster().skills.get(handle.index as usize)?;
            Some(&instance.skill(context.content())?.meta.name)
        }
        Class::Own | Class::Context => None,
    }
}
