//! Hands [`Record`]s to Lua. A table constructor in bytecode is several times as quick as setting each field from outside,
//! so there is a Lua function that takes the values and returns the table, for each shape and number of fields.

use super::api::Class;
use super::compile::PRELUDE_CHUNK;
use super::convert;
use super::raw::Kept;
use super::runtime::Stack;
use crate::battle::{Field, Record};

/// By [`Record::shape`], and then by the number of fields.
pub(super) type Constructors = [Box<[Kept]>; Record::KEYS.len()];

/// A chunk that returns the constructors in one list.
pub(super) fn source() -> String {
    let constructor = |keys: &[&str]| {
        let fields: Vec<String> = keys.iter().map(|key| format!("{key} = {key}")).collect();
        format!("function({}) return {{ {} }} end", keys.join(", "), fields.join(", "))
    };
    let beginnings = Record::KEYS.iter().flat_map(|keys| (0..=keys.len()).map(|count| &keys[..count]));
    format!("return {{ {} }}", beginnings.map(constructor).collect::<Vec<_>>().join(", "))
}

/// Runs that chunk. `globals` is the index of a table.
pub(super) fn load_constructors(stack: Stack<'_>, globals: i32) -> Constructors {
    let is_loaded = stack.push_chunk(PRELUDE_CHUNK, &stack.host().program.records, globals);
    assert!(is_loaded, "the constructors are the engine's own");
    stack.call(0, 1);
    let mut position = 0;
    let mut keep_next = |_| {
        position += 1;
        stack.push_item(-1, position);
        stack.keep()
    };
    let constructors = Record::KEYS.map(|keys| (0..=keys.len()).map(&mut keep_next).collect());
    stack.pop();
    constructors
}

pub(super) fn push(stack: Stack<'_>, record: &Record<'_>) {
    let fields = record.fields();
    stack.push_kept(&stack.host().fixtures().constructors[record.shape()][fields.len()]);
    for field in fields {
        match *field {
            Field::Nil => stack.push_nil(),
            Field::Bool(truth) => stack.push_bool(truth),
            Field::Number(number) => stack.push_number(number),
            Field::Text(text) => stack.push_text(text),
            Field::Unit(unit) => stack.push_handle(Class::Unit.handle(unit.0)),
            Field::Units(units) => stack.push_handles(Class::Unit as u8, units.iter().map(|unit| unit.0)),
            Field::Point(point) => convert::push(stack, &point.to_data(), false),
            Field::Data(data) => convert::push(stack, data, false),
        }
    }
    // The constructor's steps are not the script's.
    let steps_left = stack.meter().steps_left.get();
    stack.call(fields.len() as u16, 1);
    stack.meter().steps_left.set(steps_left);
}

pub(super) fn push_list(stack: Stack<'_>, records: &[Record<'_>]) {
    stack.push_table(records.len(), 0);
    for (position, record) in (1..).zip(records) {
        push(stack, record);
        stack.set_item(position);
    }
}
