//! Compares what an edit reads back as with what it was meant to give.

use serde_json::Value;

use super::Values;
use super::align::align;
use super::keys::{Keys, all_keys, given};
use super::rewrite::changes;

/// What was read back, with whatever the edit should have given, or left alone, put right.
pub(super) fn repaired(keys: Keys, old: &Values, new: &Values, read_back: &Values) -> Values {
    let mut wanted = read_back.clone();
    for change in changes(keys, old, new) {
        if let Some(value) = repaired_value(keys.under(change.key), change.old, change.new, read_back.get(change.key)) {
            wanted.insert(change.key.to_owned(), value);
        }
    }
    wanted
}

/// A text that was typed may read back otherwise, as `epic` does as `Epic`, and what was left out gets its default.
fn repaired_value(keys: Keys, old: Option<&Value>, new: Option<&Value>, read: Option<&Value>) -> Option<Value> {
    match (new, read) {
        (Some(Value::Object(new)), Some(Value::Object(read))) => {
            let member = |key: &String| {
                let old = old.and_then(|old| old.get(key));
                Some((key.clone(), repaired_value(keys.under(key), old, given(new, key), read.get(key))?))
            };
            Some(Value::Object(all_keys(read, new).filter_map(member).collect()))
        }
        (Some(Value::Array(new)), Some(Value::Array(read))) if new.len() == read.len() => {
            let old = old.and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
            let element = |((new, read), origin): ((&Value, &Value), Option<usize>)| {
                repaired_value(keys, origin.map(|origin| &old[origin]), Some(new), Some(read))
            };
            Some(new.iter().zip(read).zip(align(keys, old, new)).filter_map(element).collect())
        }
        (Some(Value::Array(_)), Some(Value::Array(_))) | (Some(Value::Bool(_)), Some(Value::Bool(_))) => new.cloned(),
        (Some(Value::Number(typed)), Some(Value::Number(number))) if typed.as_f64() != number.as_f64() => new.cloned(),
        (Some(_), _) if new == old => new.cloned(),
        _ => read.cloned(),
    }
}
