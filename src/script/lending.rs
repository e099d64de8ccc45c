//! The tables that hooks are handed most often: [`Record`]s and short lists.
//!
//! Nothing that a hook holds outlasts it, so these are only lent, and serve again once the outermost hook has ended.

use super::api::Class;
use super::convert;
use super::raw::Template;
use super::runtime::Stack;
use crate::battle::{Field, Record};

const LONGEST_LIST: usize = 8;

pub(super) struct Templates {
    /// By [`Record::shape`], and then by the number of fields.
    records: [Box<[Template]>; Record::KEYS.len()],
    /// By length.
    lists: [Template; LONGEST_LIST + 1],
}

impl Templates {
    pub fn new(stack: Stack<'_>) -> Templates {
        Templates {
            records: Record::KEYS.map(|keys| (0..=keys.len()).map(|count| stack.template(&keys[..count])).collect()),
            lists: std::array::from_fn(|length| stack.list_template(length)),
        }
    }
}

/// A script may have left anything in a table that it was lent, which would count against later hooks' memory.
pub(super) fn drop_spares(stack: Stack<'_>) {
    let Templates { records, lists } = &stack.host().fixtures().templates;
    for template in records.iter().flatten().chain(lists) {
        stack.drop_spares(template);
    }
}

pub(super) fn push_record(stack: Stack<'_>, record: &Record<'_>) {
    let fields = record.fields();
    for field in fields {
        match *field {
            Field::Nil => stack.push_nil(),
            Field::Bool(truth) => stack.push_bool(truth),
            Field::Number(number) => stack.push_number(number),
            Field::Text(text) => stack.push_id(text),
            Field::Unit(unit) => stack.push_handle(Class::Unit.handle(unit.0)),
            Field::Units(units) => push_handles(stack, Class::Unit, units.iter().map(|unit| unit.0)),
            Field::Point(point) => convert::push(stack, &point.to_data(), false),
            Field::Data(data) => convert::push(stack, data, false),
        }
    }
    stack.lend_filled(&stack.host().fixtures().templates.records[record.shape()][fields.len()]);
}

pub(super) fn push_records(stack: Stack<'_>, records: &[Record<'_>]) {
    push_list_to_fill(stack, records.len());
    for (position, record) in (1..).zip(records) {
        push_record(stack, record);
        stack.set_item(position);
    }
}

#[inline(never)]
pub(super) fn push_handles(stack: Stack<'_>, class: Class, indices: impl ExactSizeIterator<Item = u32>) {
    push_list_to_fill(stack, indices.len());
    stack.set_handles(class as u8, indices);
}

#[inline]
fn push_list_to_fill(stack: Stack<'_>, length: usize) {
    match stack.host().fixtures().templates.lists.get(length) {
        Some(template) => stack.lend(template),
        None => stack.push_table(length, 0),
    }
}
