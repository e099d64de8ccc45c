//! Ties diagnostics to the fields of a definition, so that a form can show each beside its cause.

use serde::Serialize;
use serde_json::{Value, json};

use super::keys::{EditedKind, Keys};
use crate::Diagnostic;
use crate::analysis::{self, parse_json, unfolded};
use crate::content::{Json, Meta, Node, position_in_list, snake_case};
use crate::rpc::Error;
use crate::source::Span;

/// The JSON-RPC code of a refused edit.
const REFUSED: i32 = -32010;

#[derive(Serialize)]
pub(super) struct Problem {
    #[serde(flatten)]
    diagnostic: Diagnostic,
    /// The keys and list positions that lead to its field. Empty if it has none. A position among what a
    /// patch adds to a list is negative, and counts from the end.
    field: Vec<Value>,
}

impl Problem {
    pub fn general(diagnostic: Diagnostic) -> Problem {
        Problem { diagnostic, field: Vec::new() }
    }

    pub fn at(field: Vec<Value>, diagnostic: Diagnostic) -> Problem {
        Problem { diagnostic, field }
    }
}

/// Why an edit was not made.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Reason {
    ReadOnly,
    /// The files on disk have new errors.
    Blocked,
    /// The definition is not as it was opened.
    Stale,
    /// The page and the file changed one value differently.
    Conflict,
    InUse,
    /// The result would be wrong.
    Refused,
}

/// Refuses the value of one field.
pub(super) fn refuse_field(key: &str, message: impl Into<String>, hint: impl Into<String>) -> Error {
    refusal(
        Reason::Refused,
        vec![Problem::at(vec![key.into()], Diagnostic::error(message.into()).with_hint(hint.into()))],
    )
}

pub(super) fn refusal(reason: Reason, problems: Vec<Problem>) -> Error {
    let message = problems.first().map_or("the edit was refused", |first| first.diagnostic.message()).to_owned();
    Error::new(REFUSED, message).with_data(json!({ "reason": reason, "problems": problems }))
}

/// The diagnostics that point into a definition or its patches.
pub(super) fn of_definition(diagnostics: &[Diagnostic], kind: &EditedKind, meta: &Meta) -> Vec<Problem> {
    let is_near = |diagnostic: &&Diagnostic| {
        diagnostic.span().is_some_and(|span| match span.file.path == meta.span.file.path {
            true => meta.span.range().contains(&span.range().start),
            false => meta.history.iter().any(|change| change.file == span.file.path),
        })
    };
    let placed =
        |found: &Diagnostic| Some(Problem { field: field_of(found, kind, meta.id())?, diagnostic: found.clone() });
    unfolded(diagnostics).filter(is_near).filter_map(placed).collect()
}

/// The errors of `after` that `before` lacks.
pub(super) fn new_errors(before: &[Diagnostic], after: &[Diagnostic], kind: &EditedKind, id: &str) -> Vec<Problem> {
    let placed = |error: &Diagnostic| Problem::at(field_of(error, kind, id).unwrap_or_default(), error.clone());
    analysis::new_errors(before, after).into_iter().map(placed).collect()
}

/// The way from the definition `id` to where a diagnostic points. `None` if it points elsewhere.
fn field_of(diagnostic: &Diagnostic, kind: &EditedKind, id: &str) -> Option<Vec<Value>> {
    let span = diagnostic.span()?;
    let root = parse_json(&span.file).into_iter().next()?;
    let holds = |first: &Span, last: &Span| (first.range().start..last.range().end).contains(&span.range().start);
    let mut node = &root;
    let mut keys = Keys::Definition(kind);
    let mut way: Option<Vec<Value>> = None;
    let mut is_addition = false;
    let mut has_positions = false;
    loop {
        match &node.json {
            Json::Array(items) => {
                let Some(index) = items.iter().position(|item| holds(&item.span, &item.span)) else { return way };
                let before = if std::mem::take(&mut is_addition) { items.len() } else { 0 };
                if let Some(way) = &mut way {
                    way.push((index as i64 - before as i64).into());
                }
                node = &items[index];
            }
            Json::Object(members) => {
                way = way.or_else(|| (id_of(node).as_deref() == Some(id)).then(Vec::new));
                let Some(member) = members.iter().find(|member| holds(&member.key_span, &member.value.span)) else {
                    return way;
                };
                let position = position_in_list(&member.key).filter(|_| has_positions);
                has_positions = member.folded.ends_with("$at");
                if let Some((way, position)) = way.as_mut().zip(position) {
                    way.push(position.saturating_sub(1).into());
                } else if let Some(way) = way.as_mut().filter(|_| member.folded != "properties") {
                    way.push(keys.canonical(&member.key).into());
                    is_addition = member.folded.ends_with("$add");
                    keys = keys.under(&member.key);
                }
                node = &member.value;
            }
            _ => return way,
        }
    }
}

fn id_of(object: &Node) -> Option<String> {
    let word = |folded: &str| object.get(folded)?.word();
    word("id").map(str::to_owned).or_else(|| word("name").map(snake_case))
}
