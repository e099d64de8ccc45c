//! Ties diagnostics to the fields of a definition, so that a form can show each beside its cause.

use jsonc_parser::ast::{Object, Value as Ast};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde::Serialize;
use serde_json::{Value, json};

use super::keys::{EditedKind, Keys};
use crate::Diagnostic;
use crate::content::{Meta, fold_key, snake_case};
use crate::rpc::Error;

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
    let all = diagnostics.iter().flat_map(|first| std::iter::once(first).chain(first.repeats()));
    let placed =
        |found: &Diagnostic| Some(Problem { field: field_of(found, kind, meta.id())?, diagnostic: found.clone() });
    all.filter(is_near).filter_map(placed).collect()
}

/// The errors of `after` that `before` lacks. Lines move in an edit, so one is known by its file and message.
pub(super) fn new_errors(before: &[Diagnostic], after: &[Diagnostic], kind: &EditedKind, id: &str) -> Vec<Problem> {
    let mut known: Vec<&Diagnostic> = before.iter().collect();
    let mut errors = Vec::new();
    for error in after.iter().filter(|diagnostic| diagnostic.is_error()) {
        match known.iter().position(|old| (old.file(), old.message()) == (error.file(), error.message())) {
            Some(position) => _ = known.swap_remove(position),
            None => {
                errors.push(Problem { field: field_of(error, kind, id).unwrap_or_default(), diagnostic: error.clone() })
            }
        }
    }
    errors
}

/// The way from the definition `id` to where a diagnostic points. `None` if it points elsewhere.
fn field_of(diagnostic: &Diagnostic, kind: &EditedKind, id: &str) -> Option<Vec<Value>> {
    let span = diagnostic.span()?;
    let root = parse_to_ast(&span.file.text, &CollectOptions::default(), &ParseOptions::default()).ok()?.value?;
    let holds = |range: jsonc_parser::common::Range| (range.start..range.end).contains(&span.range().start);
    let mut node = &root;
    let mut keys = Keys::Definition(kind);
    let mut way: Option<Vec<Value>> = None;
    let mut is_addition = false;
    loop {
        match node {
            Ast::Array(list) => {
                let Some(index) = list.elements.iter().position(|item| holds(item.range())) else { return way };
                let before = if std::mem::take(&mut is_addition) { list.elements.len() } else { 0 };
                if let Some(way) = &mut way {
                    way.push((index as i64 - before as i64).into());
                }
                node = &list.elements[index];
            }
            Ast::Object(object) => {
                way = way.or_else(|| (id_of(object).as_deref() == Some(id)).then(Vec::new));
                let Some(member) = object.properties.iter().find(|member| holds(member.range)) else { return way };
                let key = member.name.as_str();
                if let Some(way) = way.as_mut().filter(|_| fold_key(key) != "properties") {
                    way.push(keys.canonical(key).into());
                    is_addition = key.to_lowercase().ends_with("$add");
                    keys = keys.under(key);
                }
                node = &member.value;
            }
            _ => return way,
        }
    }
}

fn id_of(object: &Object<'_>) -> Option<String> {
    let text = |folded: &str| {
        let member = object.properties.iter().find(|member| fold_key(member.name.as_str()) == folded)?;
        Some(member.value.as_string_lit()?.value.trim())
    };
    text("id").map(str::to_owned).or_else(|| text("name").map(snake_case))
}
