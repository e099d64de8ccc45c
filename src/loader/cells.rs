//! Patches that are made of cells, each a path and a value as text: the rows of a table, and `--set`.

use serde_json::Value;

use super::patch::split_operation;
use super::table::is_table;
use crate::content::{Json, Member, Node, Slot, Type, position_in_list};
use crate::expr::parse_number;
use crate::source::Span;
use crate::{Diagnostic, Id, Limits, Result};

/// A patch that is in no mod, and applies after all that are.
#[derive(Clone)]
pub(crate) struct LoosePatch {
    pub kind: Id,
    pub id: Id,
    pub patch: Node,
}

impl LoosePatch {
    /// `id`, `path` and `value` are parts of one text.
    pub fn new(kind: &str, id: &Span, path: &Span, value: &Span, limits: &Limits) -> Result<LoosePatch> {
        let named = Member::implied("Id", Json::Text(id.text().into()), id);
        let mut patch = Node { json: Json::Object(vec![named]), span: id.file.whole() };
        add_cell(&mut patch, &KeyPath::new(path.text(), path, limits)?.0, read_value(value.text(), value, limits)?)?;
        Ok(LoosePatch { kind: kind.into(), id: id.text().into(), patch })
    }
}

pub(super) fn is_made_of_cells(patch: &Node) -> bool {
    patch.span.file.mod_id.is_empty() || is_table(&patch.span.file.inner)
}

/// Keys and positions with dots between, as the members of a patch that lead there.
pub(super) struct KeyPath(pub Vec<Member>);

impl KeyPath {
    pub fn new(text: &str, span: &Span, limits: &Limits) -> Result<KeyPath> {
        let steps: Vec<&str> = text.split('.').map(str::trim).collect();
        if steps.contains(&"") {
            let error = Diagnostic::error(format!("`{text}` is not a path of keys"));
            return Err(error.with_hint("write one such as `Value.chance` or `Effects.1.Chance`").at(span));
        }
        if steps.len() > limits.nesting {
            return Err(too_deep(span, limits));
        }
        let member = |(index, step): (usize, &&str)| {
            let leads_into_list =
                steps.get(index + 1).is_some_and(|next| position_in_list(split_operation(next).0).is_some());
            let key = if leads_into_list { format!("{step}$at") } else { (*step).to_owned() };
            Member::implied(&key, Json::Object(Vec::new()), span)
        };
        Ok(KeyPath(steps.iter().enumerate().map(member).collect()))
    }
}

fn too_deep(span: &Span, limits: &Limits) -> Diagnostic {
    let error = Diagnostic::error(format!("this nests deeper than the limit of {}", limits.nesting));
    error.with_hint("flatten the data").at(span)
}

/// Cells whose paths start alike must be added one after another.
pub(super) fn add_cell(patch: &mut Node, path: &[Member], value: Node) -> Result<()> {
    let Some((step, deeper)) = path.split_first() else {
        *patch = value;
        return Ok(());
    };
    let Json::Object(members) = &mut patch.json else { return Ok(()) };
    match members.last_mut().filter(|earlier| earlier.folded == step.folded) {
        Some(earlier) if deeper.is_empty() || !earlier.value.is_object() => {
            let error = Diagnostic::error(format!("this row gives `{}` twice", earlier.key_span.text()));
            Err(error.with_hint("remove one of the two columns, or leave one cell empty").at(&value.span))
        }
        Some(earlier) => add_cell(&mut earlier.value, deeper, value),
        None => {
            let object = Node { json: Json::Object(Vec::new()), span: value.span.clone() };
            add_cell(&mut members.push_mut(Member { value: object, ..step.clone() }).value, deeper, value)
        }
    }
}

/// A number, a truth, `null` or other JSON, and else a text.
pub(super) fn read_value(text: &str, span: &Span, limits: &Limits) -> Result<Node> {
    let json = match text.to_ascii_lowercase().as_str() {
        "true" => Json::Bool(true),
        "false" => Json::Bool(false),
        "null" => Json::Null,
        _ if text.starts_with(['[', '{', '"']) => match serde_json::from_str(text) {
            Ok(value) => return placed(&value, span, limits.nesting).ok_or_else(|| too_deep(span, limits)),
            Err(error) if is_meant_as_json(text) => {
                let error = Diagnostic::error(format!("invalid JSON in this value: {error}"));
                return Err(error.with_hint("pair up its brackets and double quotes").at(span));
            }
            Err(_) => Json::Text(text.into()),
        },
        _ => parse_number(text).map_or_else(|| Json::Text(text.into()), Json::Number),
    };
    Ok(Node { json, span: span.clone() })
}

/// A formula may start with `[`, and a description with `{` or a quotation.
fn is_meant_as_json(text: &str) -> bool {
    match text.strip_prefix(['[', '{']) {
        Some(rest) => rest.trim_start().starts_with(['"', '{']),
        None => text.matches('"').count() % 2 == 1,
    }
}

/// Each number is placed at its digits, which is what a formula reads. `None` if it nests too deeply.
fn placed(value: &Value, span: &Span, nesting: usize) -> Option<Node> {
    let inner = |value| placed(value, span, nesting.checked_sub(1)?);
    let json = match value {
        // Searching a long cell for each of its numbers would take the square of its length.
        Value::Number(number) if span.text().len() <= LONGEST_SEARCHED => {
            return Some(Node::of(value, &span.narrowed_to(&number.to_string())));
        }
        Value::Array(items) => Json::Array(items.iter().map(inner).collect::<Option<_>>()?),
        Value::Object(members) => {
            let member = |(key, value): (&String, _)| Some(Member::new(key, span.clone(), inner(value)?));
            Json::Object(members.iter().map(member).collect::<Option<_>>()?)
        }
        _ => return Some(Node::of(value, span)),
    };
    Some(Node { json, span: span.clone() })
}

/// A spreadsheet's cell holds no more than this.
const LONGEST_SEARCHED: usize = 32_767;

/// Fits each cell to the key that it is for, and drops those that say what the definition has already.
///
/// So a table that lists every value changes only those that were edited, and the rest stay their own mod's.
pub(super) fn keep_changes(patch: &mut Node, target: &Slot<'_>) -> Result<()> {
    let Json::Object(members) = &mut patch.json else { return Ok(()) };
    for mut member in std::mem::take(members) {
        let (key, operation) = split_operation(&member.key);
        let slot = target.child(key);
        let is_change = match operation {
            _ if target.route.is_empty() && member.folded == "id" => true,
            "" | "at" if member.value.is_object() => {
                keep_changes(&mut member.value, &slot)?;
                !member.value.members().is_empty()
            }
            "" | "set" => {
                fit(&mut member.value, &slot)?;
                !says(&member.value, &slot)
            }
            _ => true,
        };
        if is_change {
            members.push(member);
        }
    }
    Ok(())
}

/// A cell has no quotes to tell a text from a number, so what its key takes decides.
fn fit(cell: &mut Node, slot: &Slot<'_>) -> Result<()> {
    let written = cell.span.text();
    let is_expression = slot.is_setting || matches!(slot.takes, Some(Type::Formula | Type::Condition));
    let is_worded = !slot.is_untyped() && !is_expression && !matches!(slot.takes, Some(Type::Number(_) | Type::Bool));
    let is_plain_number = parse_number(written).is_some();
    let has_number = slot.value.is_some_and(|value| value.is_number() || value.is_boolean());
    cell.json = match &cell.json {
        Json::Number(number) if is_expression && !is_plain_number => Json::Text(number.to_string().into()),
        Json::Number(_) if is_worded && !is_plain_number => Json::Text(written.into()),
        Json::Bool(_) if is_worded && !written.starts_with(['[', '{']) => Json::Text(written.into()),
        Json::Bool(truth) if matches!(slot.takes, Some(Type::Condition)) => Json::Text(truth.to_string().into()),
        Json::Text(text) if slot.is_untyped() && !slot.is_setting && has_number => {
            let percentage = text.strip_suffix('%').and_then(parse_number).map(|percent| percent / 100.0);
            Json::Number(percentage.or_else(|| parse_number(text)).ok_or_else(|| not_a_number(cell, slot))?)
        }
        _ => return Ok(()),
    };
    Ok(())
}

fn not_a_number(cell: &Node, slot: &Slot<'_>) -> Diagnostic {
    let (wanted, hint) = match slot.value {
        Some(Value::Bool(_)) => ("`true` or `false`", "write one of those"),
        _ => ("a number", "write digits with a decimal point and no separators, as in 1234.5"),
    };
    Diagnostic::error(format!("`{}` holds {wanted}, and this is {}", slot.route.join("."), cell.described()))
        .with_hint(format!("{hint}; only a JSON patch can put a text in its place"))
        .at(&cell.span)
}

/// Whether a cell says what is there already.
fn says(cell: &Node, slot: &Slot<'_>) -> bool {
    let Some(value) = slot.value else { return matches!(cell.json, Json::Null) };
    match (&cell.json, value) {
        (Json::Number(number), Value::String(text)) if !slot.is_untyped() => number.to_string() == *text,
        (Json::Text(text), Value::Number(number)) => parse_number(text) == number.as_f64(),
        (Json::Text(text), Value::Array(items)) if !slot.is_untyped() => {
            text.split(',').map(|part| Some(part.trim())).eq(items.iter().map(Value::as_str))
        }
        _ => cell.to_value() == *value,
    }
}
