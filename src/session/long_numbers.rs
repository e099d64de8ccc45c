//! Keeps a save whole through a JSON reader that has only floats, such as JavaScript's.
//!
//! A whole number past 2^53, such as a host's long seed or a far deadline, is written as `{"$integer": "digits"}`.

use serde_json::{Number, Value as Json, json};

use crate::json::LARGEST_EXACT;

const MARK: &str = "$integer";

/// A quick look at indented JSON, which may mistake digits in a text for such a number.
pub(super) fn may_be_in(text: &str) -> bool {
    const DIGITS: usize = LARGEST_EXACT.ilog10() as usize + 1;
    // Each value ends a line.
    text.lines().filter(|line| line.len() >= DIGITS).any(|line| {
        let last = line.trim_end_matches(',').rsplit([' ', '-']).next().unwrap_or_default();
        last.len() >= DIGITS && last.parse().is_ok_and(|number: u64| number > LARGEST_EXACT)
    })
}

pub(super) fn may_be_marked_in(text: &str) -> bool {
    text.contains(MARK)
}

pub(super) fn mark(save: &mut Json) {
    replace_all(save, &|value| Some(json!({ MARK: value.as_number().filter(|it| is_long(it))?.to_string() })));
}

pub(super) fn unmark(save: &mut Json) {
    replace_all(save, &|value| {
        let digits = value.as_object().filter(|members| members.len() == 1)?.get(MARK)?.as_str()?;
        digits.parse().ok().filter(is_long).map(Json::Number)
    });
}

fn is_long(number: &Number) -> bool {
    number.as_i128().is_some_and(|whole| whole.unsigned_abs() > LARGEST_EXACT.into())
}

fn replace_all(value: &mut Json, replacement: &impl Fn(&Json) -> Option<Json>) {
    match (replacement(value), value) {
        (Some(new), value) => *value = new,
        (None, Json::Array(items)) => {
            for item in items {
                replace_all(item, replacement);
            }
        }
        (None, Json::Object(members)) => {
            for member in members.values_mut() {
                replace_all(member, replacement);
            }
        }
        _ => {}
    }
}
