//! Lets a description quote its definition's own numbers, so that a patch cannot make a card lie.

use serde_json::Value;

use super::fold_key;
use crate::expr::number_text;

/// Each `{path}` or `{path:%}` in a text, braces included.
pub(crate) fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('{').filter_map(|(start, _)| {
        let inner = text[start + 1..].find(|c: char| !(c.is_alphanumeric() || "._:%".contains(c)))?;
        let closed = text[start + 1 + inner..].starts_with('}') && text[start + 1..].starts_with(char::is_alphabetic);
        closed.then(|| &text[start..start + inner + 2])
    })
}

/// The text with its placeholders filled in, and those that name nothing, which stay as written.
pub(crate) fn fill_description<'a>(text: &'a str, definition: &Value) -> (String, Vec<&'a str>) {
    let (mut filled, mut rest, mut unknown) = (String::new(), text, Vec::new());
    for placeholder in placeholders(text) {
        let Some((before, after)) = rest.split_once(placeholder) else { continue };
        let quoted = quote(&placeholder[1..placeholder.len() - 1], definition);
        unknown.extend(quoted.is_none().then_some(placeholder));
        filled.extend([before, quoted.as_deref().unwrap_or(placeholder)]);
        rest = after;
    }
    (filled + rest, unknown)
}

fn quote(placeholder: &str, definition: &Value) -> Option<String> {
    let (path, format) = placeholder.split_once(':').unwrap_or((placeholder, ""));
    let value = path.split('.').try_fold(definition, |value, step| match value {
        Value::Array(items) => items.get(step.parse::<usize>().ok()?.checked_sub(1)?),
        Value::Object(map) => {
            map.get(step).or_else(|| Some(map.iter().find(|(key, _)| fold_key(key) == fold_key(step))?.1))
        }
        _ => None,
    })?;
    match (value, format) {
        (Value::Number(number), "") => Some(number_text(number.as_f64()?)),
        (Value::Number(number), "%") => Some(format!("{}%", number_text(number.as_f64()? * 100.0))),
        (Value::String(text), "") => Some(text[..text.floor_char_boundary(200)].to_owned()),
        (Value::String(text), "name") => {
            Some(super::locale::readable(&text[..text.floor_char_boundary(200)]).to_string())
        }
        _ => None,
    }
}
