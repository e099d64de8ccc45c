//! Tables for spreadsheets: `patches/<kind>.csv`, in which each row is a patch and each column a path of keys.

#[cfg(feature = "workbench")]
mod edit;
mod numbers;
mod split;
mod write;

use std::collections::hash_map::Entry;
use std::sync::Arc;

#[cfg(feature = "workbench")]
pub(crate) use edit::cell_edit;
use rustc_hash::FxHashMap;
pub(crate) use write::write_table;

use self::numbers::NumberStyle;
use self::split::{Cell, Rows};
use super::cells::{KeyPath, add_cell, read_value};
use super::collect::patched_kind;
use super::files::Files;
use super::work_limits::cost;
use crate::content::{Json, Kind, Member, Node};
use crate::source::{SourceFile, Span, extension};
use crate::{Diagnostic, Id, Limits, Result};

/// What a spreadsheet saves in place of a formula that failed, in English and German. Others end in `!` or `?`.
const FAILED_FORMULAS: [&str; 3] = ["#N/A", "#NV", "###"];

pub(crate) fn is_table(path: &str) -> bool {
    extension(path) == "csv" && patched_kind(path).is_some()
}

/// Whether a file lies among the patches in a format of spreadsheets that is not read.
pub(super) fn is_other_sheet(path: &str) -> bool {
    let is_renamed = path.to_lowercase().ends_with(".csv.txt");
    patched_kind(path).is_some() && (is_renamed || matches!(extension(path).as_str(), "xlsx" | "xls" | "ods" | "tsv"))
}

/// The patches of a table, as a list. A row that cannot be read is reported, and loses only itself.
pub(super) fn read(files: &mut Files<'_>, file: &Arc<SourceFile>) -> Option<Node> {
    let patches = read_patches(files, file);
    files.report_failure(patches).map(|patches| Node { json: Json::Array(patches), span: file.whole() })
}

fn read_patches(files: &mut Files<'_>, file: &Arc<SourceFile>) -> Result<Vec<Node>> {
    // A shell empties the file that a command's output goes to before that command loads the mods.
    if file.text.trim().is_empty() {
        return Ok(Vec::new());
    }
    // A file that is named for no kind of the engine's may be the host's own.
    let may_be_the_hosts = patched_kind(&file.inner).and_then(Kind::named).is_none();
    let (header, rows) =
        Rows::with_header(file).map_err(|error| if may_be_the_hosts { error.into_warning() } else { error })?;
    let delimiter = rows.delimiter;
    let columns = Columns::new(&header, files.limits)?;
    let mut filled_rows = Vec::new();
    for row in rows {
        let Some(row) = files.report_failure(row) else { continue };
        let filled: Vec<(usize, Cell)> =
            row.into_iter().enumerate().filter(|(_, cell)| !cell.text.is_empty()).collect();
        let parts = filled.iter().map(|(position, _)| columns.depth(*position) + 1).sum::<usize>();
        files.charge(&file.inner, 2 * parts * cost::JSON_PART)?;
        filled_rows.extend(Some(filled).filter(|filled| !filled.is_empty()));
    }
    let values = filled_rows.iter().flatten().filter(|(position, _)| columns.depth(*position) > 0);
    let style = NumberStyle::of(values.map(|(_, cell)| cell), delimiter);

    let mut firsts: FxHashMap<Id, Span> = FxHashMap::default();
    let mut patches = Vec::new();
    for row in filled_rows {
        let patch = columns.patch(row, style, files.limits);
        let Some((id, patch)) = files.report_failure(patch).flatten() else { continue };
        match firsts.entry(id) {
            Entry::Vacant(first) => {
                first.insert(patch.span.clone());
                patches.push(patch);
            }
            Entry::Occupied(first) => {
                let error = Diagnostic::error(format!("`{}` has two rows in this table", first.key())).at(&patch.span);
                files
                    .diagnostics
                    .push(error.with_hint(format!("line {} is the one that counts; remove one", first.get().line())));
            }
        }
    }
    Ok(patches)
}

enum Column {
    Id,
    /// The rank puts the columns whose paths start alike side by side.
    Key {
        path: KeyPath,
        rank: Vec<usize>,
    },
    /// Its name starts with `#`.
    Notes,
    Unnamed,
}

struct Columns(Vec<Column>);

impl Columns {
    fn new(header: &[Cell], limits: &Limits) -> Result<Columns> {
        if let Some(second) = header.iter().filter(|cell| cell.is_id()).nth(1) {
            return Err(Diagnostic::error("this table has two columns `Id`").with_hint("remove one").at(&second.span));
        }
        let mut order = PathOrder::default();
        let column = |cell: &Cell| match cell.text.as_str() {
            "" => Ok(Column::Unnamed),
            _ if cell.is_id() => Ok(Column::Id),
            name if name.starts_with('#') => Ok(Column::Notes),
            name => {
                let path = KeyPath::new(name, &cell.span, limits)?;
                Ok(Column::Key { rank: order.rank(path.0.iter().map(|step| step.folded.as_str())), path })
            }
        };
        header.iter().map(column).collect::<Result<_>>().map(Columns)
    }

    fn at(&self, position: usize) -> &Column {
        self.0.get(position).unwrap_or(&Column::Unnamed)
    }

    /// How many keys lead to a column's values.
    fn depth(&self, position: usize) -> usize {
        if let Column::Key { path, .. } = self.at(position) { path.0.len() } else { 0 }
    }

    /// The patch that a row's filled cells make, with its id. `None` for a row of notes, or the header once more.
    fn patch(&self, row: Vec<(usize, Cell)>, style: NumberStyle, limits: &Limits) -> Result<Option<(Id, Node)>> {
        let mut id = None;
        let mut stray = None;
        let mut cells = Vec::new();
        for (position, cell) in &row {
            match self.at(*position) {
                Column::Id => id = Some(cell),
                Column::Key { path, rank } => cells.push((rank, path, cell)),
                Column::Notes => {}
                Column::Unnamed => stray = stray.or(Some(cell)),
            }
        }
        if id.is_some_and(|id| id.text == "Id" || id.text.starts_with('#') && !is_failed_formula(&id.text)) {
            return Ok(None);
        }
        if let Some(cell) = stray {
            let hint =
                "name its column, with `#` in front if it holds notes; put a text that has the delimiter in quotes";
            return Err(Diagnostic::error("this cell is under no key").with_hint(hint).at(&cell.span));
        }
        let Some(id) = id else {
            let missing = || Diagnostic::error("this row has no `Id`").with_hint("give it one, or clear the row");
            return cells.first().map_or(Ok(None), |(.., cell)| Err(missing().at(&cell.span)));
        };
        let name: Id = match read_value(&id.text, &id.span, limits)?.json {
            Json::Text(text) if id.text.starts_with('"') => text,
            _ => marked_text(&id.text).unwrap_or(&id.text).into(),
        };
        let named = Member::implied("Id", Json::Text(name.clone()), &id.span);
        let mut patch = Node { json: Json::Object(vec![named]), span: id.span.clone() };
        cells.sort_by_key(|(rank, ..)| *rank);
        for (_, path, cell) in cells {
            add_cell(&mut patch, &path.0, value_of(cell, style, limits)?)?;
        }
        Ok(Some((name, patch)))
    }
}

/// Orders paths as a tree whose branches stand in the order in which they first came up.
#[derive(Default)]
struct PathOrder(FxHashMap<(Option<usize>, Id), usize>);

impl PathOrder {
    fn rank<'a>(&mut self, steps: impl Iterator<Item = &'a str>) -> Vec<usize> {
        let mut rank = Vec::new();
        for step in steps {
            let next = self.0.len();
            rank.push(*self.0.entry((rank.last().copied(), step.into())).or_insert(next));
        }
        rank
    }
}

fn value_of(cell: &Cell, style: NumberStyle, limits: &Limits) -> Result<Node> {
    let Cell { text, span } = cell;
    let json = match marked_text(text) {
        Some(text) => Json::Text(text.into()),
        None if is_failed_formula(text) || text.len() > 1 && text.starts_with('=') => {
            let error = Diagnostic::error("this is a spreadsheet's formula or its error, and not a value").at(span);
            return Err(error.with_hint("mend it and save its result; if it is a text, put `'` in front"));
        }
        None => match style.read(cell)? {
            Some(number) if text.ends_with('%') => Json::Text(format!("{number}%").into()),
            Some(number) => Json::Number(number),
            None => return read_value(text, span, limits),
        },
    };
    Ok(Node { json, span: span.clone() })
}

/// The text in `'007` or `="007"`, which is how a spreadsheet is told not to take it for anything else.
fn marked_text(cell: &str) -> Option<&str> {
    cell.strip_prefix('\'').or_else(|| cell.strip_prefix("=\"")?.strip_suffix('"'))
}

fn is_failed_formula(cell: &str) -> bool {
    let is_shouted = cell.starts_with('#') && cell.ends_with(['!', '?']) && !cell.contains(char::is_lowercase);
    is_shouted || cell.starts_with("Err:5") || FAILED_FORMULAS.iter().any(|failure| cell.starts_with(failure))
}
