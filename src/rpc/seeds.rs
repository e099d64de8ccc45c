//! A seed that JavaScript would round goes out as text too.

use serde_json::Value as Json;

use crate::json::LARGEST_EXACT;

const AS_TEXT: &str = "seed_text";

/// Adds the text beside each such seed in a result.
pub(super) fn spell_out(result: &mut Json) {
    match result {
        Json::Array(items) => {
            for item in items {
                spell_out(item);
            }
        }
        Json::Object(members) => {
            let mut long_seed = None;
            for (key, value) in members.iter_mut() {
                match value.as_u64() {
                    Some(seed) if seed > LARGEST_EXACT && key == "seed" => long_seed = Some(seed),
                    _ => spell_out(value),
                }
            }
            members.extend(long_seed.map(|seed| (AS_TEXT.to_owned(), seed.to_string().into())));
        }
        _ => {}
    }
}

/// In an event that comes back, the text is the one to trust.
pub(super) fn restore(event: &mut Json) {
    if let Some(text) = event.as_object_mut().and_then(|members| members.remove(AS_TEXT)) {
        event["seed"] = text;
    }
}
