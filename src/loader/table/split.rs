//! Cuts a table into rows of cells that know their places, and finds its header.

use std::sync::Arc;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::content::fold_key;
use crate::source::{SourceFile, Span};
use crate::{Diagnostic, Result};

/// A spreadsheet writes `;` where its decimal mark is a comma.
const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// A title or notes may stand above the header, within this many rows.
const ROWS_SEARCHED: usize = 20;
/// As many as a spreadsheet has.
const MOST_COLUMNS: usize = 16_384;

pub(super) struct Cell {
    /// Without its quotes, or the spaces around it.
    pub text: String,
    pub span: Span,
}

pub(super) struct Rows<'a> {
    file: &'a Arc<SourceFile>,
    pub delimiter: u8,
    reader: Reader,
    position: usize,
}

impl<'a> Rows<'a> {
    fn new(file: &'a Arc<SourceFile>, delimiter: u8) -> Rows<'a> {
        Rows { file, delimiter, reader: ReaderBuilder::new().delimiter(delimiter).build(), position: 0 }
    }

    /// The first row that has a cell `Id`, by the delimiter that gives it most cells, and the rows after it.
    pub fn with_header(file: &'a Arc<SourceFile>) -> Result<(Vec<Cell>, Rows<'a>)> {
        let header_by = |delimiter| {
            let mut rows = Rows::new(file, delimiter);
            let header = rows.by_ref().take(ROWS_SEARCHED).flatten().find(|row| row.iter().any(Cell::is_id))?;
            Some((header, rows))
        };
        let headers = DELIMITERS.into_iter().filter_map(header_by);
        let first = headers.min_by_key(|(header, _)| (header[0].span.line(), std::cmp::Reverse(header.len())));
        first.ok_or_else(|| {
            let broken = DELIMITERS.into_iter().map(|delimiter| Rows::new(file, delimiter).next()?.err());
            broken.collect::<Option<Vec<_>>>().and_then(|errors| errors.into_iter().next()).unwrap_or_else(|| {
                Diagnostic::error("this table has no column `Id`")
                    .with_hint(
                        "its first row names the keys, as in `Id,Health`, with commas, semicolons or tabs between",
                    )
                    .at(&file.line_span(1))
            })
        })
    }

    /// The next cell, and whether it ends its row.
    fn next_cell(&mut self) -> Option<(Result<Cell>, bool)> {
        let start = self.position;
        let mut text = Vec::new();
        let mut buffer = [0; 256];
        let is_last = loop {
            let (result, read, written) =
                self.reader.read_field(&self.file.text.as_bytes()[self.position..], &mut buffer);
            self.position += read;
            text.extend(&buffer[..written]);
            match result {
                ReadFieldResult::Field { record_end } => break record_end,
                ReadFieldResult::End => return None,
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            }
        };
        // What was read ends with a delimiter or a line break, and may start with empty lines.
        let whole = self.file.span(start..self.position - usize::from(!is_last));
        let is_quoted = whole.text().trim_start_matches('\n').starts_with('"');
        let mut span = trimmed(&whole);
        if is_quoted {
            let written = span.text();
            if !written.ends_with('"') || written.matches('"').count() % 2 == 1 {
                let error = Diagnostic::error("the quotes of this cell do not pair up").at(&span);
                return Some((
                    Err(error.with_hint("end the cell with \", and write a quote inside it as \"\"")),
                    is_last,
                ));
            }
            span = trimmed(&span.part(1..written.len() - 1));
        }
        Some((Ok(Cell { text: String::from_utf8_lossy(&text).trim().to_owned(), span }), is_last))
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Vec<Cell>>;

    fn next(&mut self) -> Option<Result<Vec<Cell>>> {
        let mut row = Ok(Vec::new());
        loop {
            let (cell, is_last) = self.next_cell()?;
            row = row.and_then(|mut cells: Vec<Cell>| {
                let cell = cell?;
                if cells.len() == MOST_COLUMNS {
                    let error = Diagnostic::error(format!("this row is past the limit of {MOST_COLUMNS} columns"));
                    return Err(error.with_hint("split the table").at(&cell.span));
                }
                cells.push(cell);
                Ok(cells)
            });
            if is_last {
                return Some(row);
            }
        }
    }
}

impl Cell {
    pub fn is_id(&self) -> bool {
        self.text.len() < 8 && fold_key(&self.text) == "id"
    }
}

fn trimmed(span: &Span) -> Span {
    let text = span.text();
    let start = text.len() - text.trim_start().len();
    span.part(start..start + text.trim().len())
}
