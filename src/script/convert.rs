//! Copies plain data into and out of Lua.

use super::api::Class;
use super::raw::{Slot, Stack};
use crate::content::Data;
use crate::limits::size;
use crate::{Diagnostic, Result};

/// Deep enough for any record, and shallow enough for a save's JSON to be read back.
const DEEPEST: usize = 32;

pub(super) fn push(stack: Stack<'_>, data: &Data, frozen: bool) {
    match data {
        Data::Nil => stack.push_nil(),
        Data::Bool(truth) => stack.push_bool(*truth),
        Data::Number(number) => stack.push_number(*number),
        Data::Text(text) => stack.push_text(text),
        Data::Entity(index) => stack.push_handle(Class::Unit as u8, *index),
        Data::Table(pairs) => {
            let items =
                pairs.iter().zip(1..).take_while(|((key, _), index)| *key == Data::Number(f64::from(*index))).count();
            stack.reserve(4);
            stack.push_table(items, pairs.len() - items);
            for (position, (key, value)) in pairs.iter().enumerate() {
                if position < items {
                    push(stack, value, frozen);
                    stack.set_item(position + 1);
                } else {
                    push(stack, key, frozen);
                    push(stack, value, frozen);
                    stack.set_pair(-3);
                }
            }
            if frozen {
                stack.freeze(-1);
            }
        }
    }
}

/// The value at `index` as plain data, within the limit on its size. `what` names it in a message.
#[inline]
pub(super) fn read(stack: Stack<'_>, index: i32, what: &str) -> Result<Data> {
    let limit = stack.runtime().program.limits.script_data_bytes;
    Copier { stack, room: limit, limit }
        .read(index, 0)
        .map_err(|Refused(problem, hint)| Diagnostic::error(format!("{what} {problem}")).with_hint(hint))
}

/// A table key, which must be of a type that has an order.
pub(super) fn key_at(stack: Stack<'_>, index: i32) -> Result<Data> {
    let key = match stack.slot(index) {
        Slot::Number(number) => Some(Data::Number(number)),
        Slot::Table => None,
        _ => Copier { stack, room: usize::MAX, limit: 0 }.read(index, 0).ok(),
    };
    key.ok_or_else(|| {
        let message =
            format!("a table with a {} as a key cannot be gone through in a repeatable order", stack.type_name(index));
        Diagnostic::error(message).with_hint("use numbers, UTF-8 texts, booleans or units as keys")
    })
}

struct Copier<'a> {
    stack: Stack<'a>,
    room: usize,
    limit: usize,
}

/// What is wrong with a value, and what to do.
struct Refused(String, &'static str);

impl Copier<'_> {
    fn read(&mut self, index: i32, depth: usize) -> Result<Data, Refused> {
        let (stack, slot) = (self.stack, self.stack.slot(index));
        let weight = 16 + if let Slot::Bytes(bytes) = slot { bytes.len() } else { 0 };
        self.room = (self.room.checked_sub(weight))
            .ok_or_else(|| Refused(format!("holds more than the limit of {}", size(self.limit)), "keep less"))?;
        let plain = "plain data is numbers, texts, booleans, units, and tables of those";
        match slot {
            Slot::Nil => Ok(Data::Nil),
            Slot::Bool(truth) => Ok(Data::Bool(truth)),
            Slot::Number(number) if number.is_finite() => Ok(Data::Number(number)),
            Slot::Number(number) => {
                Err(Refused(format!("holds {number}, which is not a finite number"), "look for a division by zero"))
            }
            Slot::Bytes(bytes) => std::str::from_utf8(bytes)
                .map(|text| Data::Text(text.into()))
                .map_err(|_| Refused("holds a text that is not UTF-8".into(), "cut texts with the `utf8` library")),
            Slot::Handle(class, index) if class == Class::Unit as u8 => Ok(Data::Entity(index)),
            Slot::Handle(..) => {
                Err(Refused("holds `ctx` or a skill, which is not plain data".into(), "keep a skill's `id` instead"))
            }
            Slot::Table if depth == DEEPEST => {
                Err(Refused(format!("holds itself, or nests deeper than the limit of {DEEPEST}"), plain))
            }
            Slot::Table if stack.push_metatable(index) => {
                Err(Refused("holds a table with a metatable, which is not plain data".into(), plain))
            }
            Slot::Table => self.table(if index < 0 { stack.top() + 1 + index } else { index }, depth),
            Slot::Function | Slot::Other => {
                Err(Refused(format!("holds a {}, which is not plain data", stack.type_name(index)), plain))
            }
        }
    }

    fn table(&mut self, index: i32, depth: usize) -> Result<Data, Refused> {
        let (stack, mut pairs) = (self.stack, Vec::new());
        stack.each_pair(index, || {
            if stack.is_table(-2) {
                return Err(Refused("holds a table as a key".into(), "use numbers, texts, booleans or units as keys"));
            }
            pairs.push((self.read(-2, depth + 1)?, self.read(-1, depth + 1)?));
            Ok(())
        })?;
        Ok(Data::table(pairs))
    }
}
