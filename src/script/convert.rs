//! Copies plain data into and out of Lua.

use super::api::Class;
use super::raw::{Handle, Slot};
use super::runtime::Stack;
use crate::content::Data;
use crate::id::EntityId;
use crate::limits::size;
use crate::{Diagnostic, Result};

/// Deep enough for any record, and shallow enough for a save's JSON to be read back.
const DEEPEST: usize = 32;
/// What a key or a value counts for, beside its text.
const VALUE_BYTES: usize = 16;

#[inline(always)]
pub(super) fn push(stack: Stack<'_>, data: &Data, frozen: bool) {
    match data {
        Data::Nil => stack.push_nil(),
        Data::Bool(truth) => stack.push_bool(*truth),
        Data::Number(number) => stack.push_number(*number),
        Data::Text(text) => stack.push_text(text),
        Data::Entity(entity) => stack.push_handle(Class::Unit.handle(entity.0)),
        Data::Table(pairs) => {
            push_pairs(stack, pairs, frozen);
            if frozen {
                stack.freeze(-1);
            }
        }
    }
}

/// Pushes a table. `frozen` is for the tables inside it.
#[inline(never)]
pub(super) fn push_pairs(stack: Stack<'_>, pairs: &[(Data, Data)], frozen: bool) {
    let is_at = |key: &Data, position: u32| matches!(key, Data::Number(number) if *number == f64::from(position));
    let items = pairs.iter().zip(1..).take_while(|((key, _), position)| is_at(key, *position)).count();
    stack.push_table(items, pairs.len() - items);
    for (position, (_, item)) in (1..).zip(&pairs[..items]) {
        push(stack, item, frozen);
        stack.set_item(position);
    }
    for (key, value) in &pairs[items..] {
        push(stack, key, frozen);
        push(stack, value, frozen);
        stack.set_pair(-3);
    }
}

/// Makes in the table on top of the stack the changes that lead from `before` to `after`. A table inside it is changed
/// in place, as a script may hold it in a local.
pub(super) fn patch(stack: Stack<'_>, before: &Data, after: &Data) {
    for (key, _) in before.pairs().iter().filter(|(key, _)| *after.at(key) == Data::Nil) {
        push(stack, key, false);
        stack.push_nil();
        stack.set_pair(-3);
    }
    for (key, value) in after.pairs().iter().filter(|(key, value)| before.at(key) != value) {
        push(stack, key, false);
        let is_table_in_all =
            stack.look_up(-2) == Slot::Table && matches!((before.at(key), value), (Data::Table(_), Data::Table(_)));
        if is_table_in_all && !stack.is_frozen(-1) {
            patch(stack, before.at(key), value);
            stack.pop();
        } else {
            stack.pop();
            push(stack, key, false);
            push(stack, value, false);
            stack.set_pair(-3);
        }
    }
}

/// The value at `index` as plain data, within the limit on its size. `what` names it in a message.
#[inline]
pub(super) fn read(stack: Stack<'_>, index: i32, what: &str) -> Result<Data> {
    let room = stack.host().program.limits.script_data_bytes;
    Copier { stack, room }.read(index, 0).map_err(|flaw| flaw.diagnostic(stack, what))
}

/// The same for a store's table on top of the stack, within `room` bytes. With `is_lazy` its metatable is the engine's.
pub(super) fn read_store(stack: Stack<'_>, name: &str, room: usize, is_lazy: bool) -> Result<Data> {
    let mut copier = Copier { stack, room };
    let read = if is_lazy { copier.table(stack.top(), 0) } else { copier.read(-1, 0) };
    read.map_err(|flaw| flaw.diagnostic(stack, &format!("`{name}`")))
}

pub(super) fn too_much(store: &str, limit: usize) -> Diagnostic {
    Diagnostic::error(format!("`{store}` holds more than the limit of {}", size(limit))).with_hint("keep less")
}

/// A table key, which must be of a type that has an order.
pub(super) fn key_at(stack: Stack<'_>, index: i32) -> Result<Data> {
    let key = match stack.slot(index) {
        Slot::Number(number) => Some(Data::Number(number)),
        Slot::Table => None,
        _ => Copier { stack, room: usize::MAX }.read(index, 0).ok(),
    };
    key.ok_or_else(|| {
        let message =
            format!("a table with a {} as a key cannot be gone through in a repeatable order", stack.type_name(index));
        Diagnostic::error(message).with_hint("use numbers, UTF-8 texts, booleans or units as keys")
    })
}

/// Why a value is not plain data.
enum Flaw {
    TooLarge,
    TooDeep,
    NotFinite(f64),
    NotUtf8,
    Handle,
    Metatable,
    TableAsKey,
    OfType(&'static str),
}

impl Flaw {
    #[cold]
    fn diagnostic(self, stack: Stack<'_>, what: &str) -> Diagnostic {
        const PLAIN: &str = "plain data is numbers, texts, booleans, units, and tables of those";
        let limit = stack.host().program.limits.script_data_bytes;
        let (held, hint) = match self {
            Flaw::TooLarge => (format!("more than the limit of {}", size(limit)), "keep less"),
            Flaw::TooDeep => (format!("itself, or nests deeper than the limit of {DEEPEST}"), PLAIN),
            Flaw::NotFinite(number) => {
                (format!("{number}, which is not a finite number"), "look for a division by zero")
            }
            Flaw::NotUtf8 => ("a text that is not UTF-8".into(), "cut texts with the `utf8` library"),
            Flaw::Handle => ("`ctx` or a skill, which is not plain data".into(), "keep a skill's `id` instead"),
            Flaw::Metatable => ("a table with a metatable, which is not plain data".into(), PLAIN),
            Flaw::TableAsKey => ("a table as a key".into(), "use numbers, texts, booleans or units as keys"),
            Flaw::OfType(name) => (format!("a {name}, which is not plain data"), PLAIN),
        };
        Diagnostic::error(format!("{what} holds {held}")).with_hint(hint)
    }
}

struct Copier<'a> {
    stack: Stack<'a>,
    /// In bytes.
    room: usize,
}

impl Copier<'_> {
    #[inline(always)]
    fn read(&mut self, index: i32, depth: usize) -> Result<Data, Flaw> {
        let stack = self.stack;
        let slot = stack.slot(index);
        let weight = VALUE_BYTES + if slot == Slot::Text { stack.length(index) } else { 0 };
        self.room = self.room.checked_sub(weight).ok_or(Flaw::TooLarge)?;
        match slot {
            Slot::Nil => Ok(Data::Nil),
            Slot::Bool(truth) => Ok(Data::Bool(truth)),
            Slot::Number(number) if number.is_finite() => Ok(Data::Number(number)),
            Slot::Number(number) => Err(Flaw::NotFinite(number)),
            Slot::Text => stack.id(index, usize::MAX).map(Data::Text).ok_or(Flaw::NotUtf8),
            Slot::Handle(Handle { class, index }) if class == Class::Unit as u8 => Ok(Data::Entity(EntityId(index))),
            Slot::Handle(_) => Err(Flaw::Handle),
            Slot::Table if depth == DEEPEST => Err(Flaw::TooDeep),
            Slot::Table if stack.push_metatable(index) => {
                stack.pop();
                Err(Flaw::Metatable)
            }
            Slot::Table => self.table(if index < 0 { stack.top() + 1 + index } else { index }, depth),
            Slot::Function | Slot::Other => Err(Flaw::OfType(stack.type_name(index))),
        }
    }

    #[inline(never)]
    fn table(&mut self, index: i32, depth: usize) -> Result<Data, Flaw> {
        let stack = self.stack;
        let key = stack.top() + 1;
        let mut pairs = Vec::with_capacity(stack.length(index).min(self.room / VALUE_BYTES));
        stack.each_pair(index, || {
            if stack.is_table(key) {
                return Err(Flaw::TableAsKey);
            }
            pairs.push((self.read(key, depth + 1)?, self.read(key + 1, depth + 1)?));
            Ok(())
        })?;
        Ok(Data::table(pairs))
    }
}
