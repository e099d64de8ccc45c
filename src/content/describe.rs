//! Lets a description quote its definition's own numbers, so that a patch cannot make a card lie.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Entry, fold_key};
use crate::Id;
use crate::expr::{Expr, Reading, number_text};

/// Each `{path}` or `{path:%}` in a text, braces included.
fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('{').filter_map(|(start, _)| {
        let inner = text[start + 1..].find(|c: char| !(c.is_alphanumeric() || "._:%".contains(c)))?;
        let closed = text[start + 1 + inner..].starts_with('}') && text[start + 1..].starts_with(char::is_alphabetic);
        closed.then(|| &text[start..start + inner + 2])
    })
}

/// The text with its placeholders filled in, and those that name nothing, which stay as written.
pub(crate) fn fill_description<'a>(text: &'a str, definition: &(impl Entry + ?Sized)) -> (String, Vec<&'a str>) {
    fill_description_at(text, definition, 1)
}

/// The same for someone who holds the definition at this rank.
pub(crate) fn fill_description_at<'a>(
    text: &'a str,
    definition: &(impl Entry + ?Sized),
    rank: u32,
) -> (String, Vec<&'a str>) {
    fill_description_with(text, definition, rank, &mut |quoted| at_rank(definition.meta().formula(quoted)?, rank))
}

/// The same with what `work_out` has to say in place of each thing quoted. Where it has nothing, that stands.
pub(crate) fn fill_description_with<'a>(
    text: &'a str,
    definition: &(impl Entry + ?Sized),
    rank: u32,
    work_out: &mut dyn FnMut(&str) -> Option<String>,
) -> (String, Vec<&'a str>) {
    let (mut filled, mut rest, mut unknown) = (String::new(), text, Vec::new());
    let mut fields = FxHashMap::default();
    for placeholder in placeholders(text) {
        let Some((before, after)) = rest.split_once(placeholder) else { continue };
        let inner = &placeholder[1..placeholder.len() - 1];
        let (path, format) = inner.split_once(':').unwrap_or((inner, ""));
        let mut steps = path.split('.');
        let field = fields
            .entry(fold_key(steps.next().unwrap_or(path)))
            .or_insert_with_key(|key| field_at(definition, key, rank));
        let quoted = field.as_ref().and_then(|field| quote(field, steps, format));
        let quoted = quoted.map(|quoted| work_out(&quoted).unwrap_or(quoted));
        unknown.extend(quoted.is_none().then_some(placeholder));
        filled.extend([before, quoted.as_deref().unwrap_or(placeholder)]);
        rest = after;
    }
    (filled + rest, unknown)
}

fn field_at(definition: &(impl Entry + ?Sized), key: &Id, rank: u32) -> Option<Value> {
    let by_rank = || match definition.field(&Id::fixed("valuebyrank"))? {
        Value::Array(values) => values.into_iter().take(rank.max(1) as usize).next_back(),
        _ => None,
    };
    match key.as_str() {
        "value" => by_rank().or_else(|| definition.field(key)),
        "rank" => definition.field(key).or(Some(rank.into())),
        _ => definition.field(key),
    }
}

/// The number that a formula comes to, if it depends on the rank and on nothing else.
fn at_rank(expr: &Expr, rank: u32) -> Option<String> {
    let is_of_rank = expr.names().next().is_some() && expr.names().all(|name| name.reading == Reading::Rank);
    is_of_rank.then(|| expr.arithmetic(|_| rank.into())).flatten().map(number_text)
}

fn quote<'a>(field: &Value, mut steps: impl Iterator<Item = &'a str>, format: &str) -> Option<String> {
    let value = steps.try_fold(field, |value, step| match value {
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
