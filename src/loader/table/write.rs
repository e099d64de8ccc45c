//! Writes the definitions of a kind as a table that reads back as they are, and that no spreadsheet runs or rewrites.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{PathOrder, is_failed_formula};
use crate::content::{Entry, Registry, Slot, Type, TypedValues, fold_key, position_in_list};
use crate::diagnostic::printable;
use crate::expr::parse_number;
use crate::{Diagnostic, Result};

/// A longer list of records stands in one cell, as JSON.
const MOST_RECORDS_IN_COLUMNS: usize = 12;
/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

#[derive(Default)]
struct Column {
    name: String,
    /// By row.
    cells: BTreeMap<usize, String>,
    /// Whether any row has something other than the default.
    is_used: bool,
}

/// A row for each definition that a patch can name, and a column for each value that some of them set.
pub(crate) fn write_table(registry: &Registry, kind: &str) -> Result<String> {
    let (kind, table) = registry.table_named(kind)?;
    let entries: Vec<&dyn Entry> = table.entries().filter(|entry| entry.meta().part_of.is_none()).collect();
    let mut order = PathOrder::default();
    for key in registry.declarations.keys_of(kind).iter() {
        order.rank([key.name().as_str()].into_iter());
    }
    let mut columns: BTreeMap<Vec<usize>, Column> = BTreeMap::new();
    for (row, entry) in entries.iter().enumerate() {
        let typed = patchable_values(registry, kind, *entry);
        let root = typed.root();
        let mut leaves = Vec::new();
        for key in typed.values.as_object().into_iter().flat_map(|values| values.keys()).filter(|key| is_plain(key)) {
            add_leaves(root.child(key), &mut leaves);
        }
        for leaf in leaves {
            let path = match &leaf.route[..] {
                [stats, code] if stats == "Stats" && root.child(code).route == leaf.route => &leaf.route[1..],
                route => route,
            };
            let Some(cell) = cell_for(&leaf) else { continue };
            // Merging would read operations into its keys.
            let name = path.join(".") + if leaf.value.is_some_and(Value::is_object) { "$set" } else { "" };
            let column = columns.entry(order.rank(name.split('.'))).or_default();
            column.name = name;
            column.is_used |= leaf.value != leaf.default;
            column.cells.insert(row, cell);
        }
    }
    let columns: Vec<Column> = columns.into_values().filter(|column| column.is_used).collect();
    let text = as_csv(&entries, &columns).map_err(|error| Diagnostic::error(error.to_string()))?;
    // Without this mark, Excel takes UTF-8 for the system's code page.
    Ok(if text.is_ascii() { text } else { format!("\u{FEFF}{text}") })
}

fn as_csv(entries: &[&dyn Entry], columns: &[Column]) -> csv::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["Id"].into_iter().chain(columns.iter().map(|column| column.name.as_str())))?;
    for (row, entry) in entries.iter().enumerate() {
        let id = text_cell(entry.meta().id());
        let cells = columns.iter().map(|column| column.cells.get(&row).map_or("", String::as_str));
        writer.write_record([id.as_str()].into_iter().chain(cells))?;
    }
    writer.flush()?;
    Ok(String::from_utf8_lossy(writer.get_ref()).into_owned())
}

/// Without what would mean something else in a patch, or stand in the way of `rename`.
fn patchable_values(registry: &Registry, kind: &str, entry: &dyn Entry) -> TypedValues {
    let id = entry.meta().id();
    let mut typed = TypedValues::of(entry, kind, &registry.declarations);
    let mut seen = FxHashSet::default();
    if let Value::Object(values) = &mut typed.values {
        values.retain(|key, value| match key.as_str() {
            "Id" | "Aliases" => false,
            "Extends" => value != id.as_str(),
            "GrantsAction" => !registry.has_own_ability(kind, id),
            _ => seen.insert(fold_key(key)),
        });
    }
    typed
}

/// Objects and short lists of them are spread over columns, if their keys can stand in a header.
fn add_leaves<'a>(slot: Slot<'a>, leaves: &mut Vec<Slot<'a>>) {
    let is_spread = |value: &Value| {
        let mut seen = FxHashSet::default();
        let is_own_column = |key: &String| is_plain(key) && seen.insert(fold_key(key));
        value.as_object().is_some_and(|members| !members.is_empty() && members.keys().all(is_own_column))
    };
    match slot.value {
        Some(value @ Value::Object(members)) if is_spread(value) => {
            for key in members.keys() {
                add_leaves(slot.child(key), leaves);
            }
        }
        Some(Value::Array(items)) if items.len() <= MOST_RECORDS_IN_COLUMNS && items.iter().all(is_spread) => {
            for position in 1..=items.len() {
                add_leaves(slot.child(&position.to_string()), leaves);
            }
        }
        _ => leaves.push(slot),
    }
}

fn is_plain(key: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let has_plain_ends = key.starts_with(is_word) && key.ends_with(is_word);
    has_plain_ends && key.chars().all(|c| is_word(c) || " -/".contains(c)) && position_in_list(key).is_none()
}

/// `None` where a cell is left empty.
fn cell_for(slot: &Slot<'_>) -> Option<String> {
    let holds_words =
        matches!(slot.takes, Some(Type::List(item)) if !matches!(**item, Type::Formula | Type::Condition | Type::Any));
    let is_word =
        |item: &Value| item.as_str().is_some_and(|word| !word.is_empty() && word.trim() == word && !word.contains(','));
    let is_number = |text: &str| parse_number(text).is_some_and(|number| number.to_string() == text);
    let takes_number = matches!(slot.takes, Some(Type::Number(_) | Type::Formula));
    Some(match slot.value? {
        Value::String(text) if text.is_empty() => return None,
        Value::Object(members) if members.is_empty() => return None,
        Value::String(text) if takes_number && is_number(text.strip_suffix('%').unwrap_or(text)) => text.clone(),
        Value::String(text) => text_cell(text),
        Value::Array(items) if holds_words && items.iter().all(is_word) => {
            text_cell(&items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "))
        }
        other => json_cell(other),
    })
}

/// A text that would be taken for something else gets a `'` in front, and one that a cell cannot hold is JSON.
pub(super) fn text_cell(text: &str) -> String {
    // A spreadsheet may cut the rows at `;` as well.
    let hides_a_formula =
        text.split(';').skip(1).any(|rest| rest.trim_start_matches([' ', '"']).starts_with(FORMULA_STARTS));
    if hides_a_formula || text.trim() != text || printable(text) != text || text.starts_with('"') {
        return json_cell(&text.into());
    }
    let lower = text.to_lowercase();
    let words = || lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_date_word =
        |word: &str| ["e", "am", "pm"].contains(&word) || MONTHS.iter().any(|month| word.starts_with(month));
    let is_number_or_date = text.contains(|c: char| c.is_ascii_digit()) && words().all(is_date_word);
    let is_json = ["true", "false", "null"].contains(&lower.as_str())
        || text.strip_prefix(['[', '{']).is_some_and(|rest| {
            rest.trim_start().starts_with(['"', '{']) || serde_json::from_str::<Value>(text).is_ok()
        });
    let is_special = text.starts_with(FORMULA_STARTS) || text.starts_with(['\'', '#']) || is_failed_formula(text);
    if is_number_or_date || is_json || is_special { format!("'{text}") } else { text.to_owned() }
}

/// With an escape for each character that could end the cell or steer a terminal.
fn json_cell(value: &Value) -> String {
    let escaped = |c: char| match c {
        _ if c == ';' || printable(&c.to_string()) != c.to_string() => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    value.to_string().chars().map(escaped).collect()
}
