//! Finds one cell of a table, and spells a new value for it as the table's others are spelt.

use std::sync::Arc;

use super::marked_text;
use super::numbers::NumberStyle;
use super::split::{Cell, Rows};
use super::write::text_cell;
use crate::expr::parse_number;
use crate::source::{SourceFile, Span};

/// The filled cell of the row and the column that these pick by their texts, and what to put in its place for `value`.
pub(crate) fn cell_edit(
    file: &Arc<SourceFile>,
    is_id: impl Fn(&str) -> bool,
    is_key: impl Fn(&str) -> bool,
    value: &str,
) -> Option<(Span, String)> {
    let (header, rows) = Rows::with_header(file).ok()?;
    let delimiter = rows.delimiter;
    let rows: Vec<Vec<Cell>> = rows.flatten().collect();
    let ids = header.iter().position(Cell::is_id)?;
    let row =
        rows.iter().find(|row| row.get(ids).is_some_and(|id| is_id(marked_text(&id.text).unwrap_or(&id.text))))?;
    let (_, cell) = header.iter().zip(row).find(|(key, cell)| !cell.text.is_empty() && is_key(&key.text))?;

    let style = NumberStyle::of(rows.iter().flatten(), delimiter);
    let text = parse_number(value).map_or_else(|| text_cell(value), |number| style.write(number));
    let is_quoted = file.text[..cell.span.range().start].trim_end_matches(' ').ends_with('"');
    let needs_quotes = !is_quoted && text.contains([char::from(delimiter), '"']);
    let escaped = text.replace('"', "\"\"");
    Some((cell.span.clone(), if needs_quotes { format!("\"{escaped}\"") } else { escaped }))
}
