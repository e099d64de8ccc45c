//! How an event differs from the one that was recorded.

use serde_json::Value;

/// A value is cut off in a message after this many bytes.
const LONGEST_VALUE: usize = 80;

/// One value that is not as it was.
pub(super) struct Difference<'a> {
    /// The keys and positions that lead to it.
    pub path: Vec<String>,
    recorded: &'a Value,
    actual: &'a Value,
}

/// The first value that differs. A key that was not recorded does not count, as a later release may add keys to an event.
pub(super) fn first<'a>(recorded: &'a Value, actual: &'a Value) -> Option<Difference<'a>> {
    let within = |part: String, recorded, actual| {
        let mut difference = first(recorded, actual)?;
        difference.path.insert(0, part);
        Some(difference)
    };
    match (recorded, actual) {
        (Value::Object(fields), Value::Object(_)) => {
            fields.iter().find_map(|(key, value)| within(key.clone(), value, &actual[key]))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).enumerate().find_map(|(position, (old, new))| within(position.to_string(), old, new))
        }
        // A tool that the file has been through may have written 3.0 as 3.
        (Value::Number(old), Value::Number(new)) if old.as_f64() == new.as_f64() => None,
        _ => (recorded != actual).then_some(Difference { path: Vec::new(), recorded, actual }),
    }
}

impl std::fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}` was {}, and is now {}", self.path.join("."), brief(self.recorded), brief(self.actual))
    }
}

fn brief(value: &Value) -> String {
    let text = match value {
        Value::Array(items) => return format!("a list of {}", items.len()),
        Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
        other => other.to_string(),
    };
    if text.len() > LONGEST_VALUE { format!("{}…", &text[..text.floor_char_boundary(LONGEST_VALUE)]) } else { text }
}

/// An event in a few words: its type, and whose it is.
pub(super) fn name(event: &Value) -> String {
    let kind = event["type"].as_str().unwrap_or("?");
    let actors: Vec<&str> = ["unit_name", "source_name"].iter().filter_map(|key| event[key].as_str()).collect();
    if actors.is_empty() { format!("`{kind}`") } else { format!("`{kind}` of {}", actors.join("'s ")) }
}
