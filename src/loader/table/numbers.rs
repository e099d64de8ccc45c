//! Reads numbers as spreadsheets show them: `0.25` or `0,25`, and `10,000`, `10.000` or `10 000`.

use super::split::Cell;
use crate::expr::parse_number;
use crate::{Diagnostic, Result};

/// These stand between groups of digits under either decimal mark.
const GROUP_MARKS: [char; 6] = [' ', '\u{A0}', '\u{202F}', '\u{2009}', '\'', '’'];

/// What a table shows of how it writes numbers, which decides what `1,250` and `1.250` are.
#[derive(Clone, Copy)]
pub(super) struct NumberStyle {
    /// Whether some number can only have a decimal point.
    has_points: bool,
    has_commas: bool,
    is_comma_separated: bool,
}

impl NumberStyle {
    pub fn of<'a>(cells: impl Iterator<Item = &'a Cell>, delimiter: u8) -> NumberStyle {
        let mut style = NumberStyle { has_points: false, has_commas: false, is_comma_separated: delimiter == b',' };
        for digits in cells.map(digits_of) {
            let (with_point, with_comma) = (read_with(digits, '.', ','), read_with(digits, ',', '.'));
            style.has_points |= with_point.is_some() && with_comma.is_none();
            style.has_commas |= with_comma.is_some() && with_point.is_none();
        }
        style
    }

    /// A number as the spreadsheet that saved the table would write it, and so that it reads in only one way.
    #[cfg(feature = "workbench")]
    pub fn write(self, number: f64) -> String {
        let mut text = number.to_string();
        if read_with(&text, ',', '.').is_some_and(|other| other != number) {
            text.push('0');
        }
        let takes_commas = !self.has_points && (self.has_commas || !self.is_comma_separated);
        if takes_commas { text.replace('.', ",") } else { text }
    }

    /// The number in a cell, less any `%`. `None` if it is something else.
    pub fn read(self, cell: &Cell) -> Result<Option<f64>> {
        let digits = digits_of(cell);
        let (with_point, with_comma) = match (read_with(digits, '.', ','), read_with(digits, ',', '.')) {
            (Some(with_point), Some(with_comma)) if with_point != with_comma => (with_point, with_comma),
            (with_point, with_comma) => return Ok(with_point.or(with_comma)),
        };
        // With commas between the cells, the only number with a comma may well be a list, such as `3,2`.
        let is_usual = self.is_comma_separated && digits.contains('.');
        match (self.has_points, self.has_commas) {
            (true, false) => Ok(Some(with_point)),
            (false, true) if !is_usual => Ok(Some(with_comma)),
            (false, false) | (true, true) if is_usual => Ok(Some(with_point)),
            _ => Err(Diagnostic::error(format!("`{digits}` could be {with_point} or {with_comma}"))
                .with_hint("write thousands without a separator, or give a fraction a fourth decimal, as in 1.2500")
                .at(&cell.span)),
        }
    }
}

fn digits_of(cell: &Cell) -> &str {
    cell.text.strip_suffix('%').unwrap_or(&cell.text).trim_end()
}

/// A number under one decimal mark. Its groups must be of three digits.
fn read_with(text: &str, decimal_mark: char, group_mark: char) -> Option<f64> {
    let (whole, fraction) = text.split_once(decimal_mark).map_or((text, None), |(whole, rest)| (whole, Some(rest)));
    let groups: Vec<&str> = whole.split(|c| c == group_mark || GROUP_MARKS.contains(&c)).collect();
    if let [first, others @ ..] = &groups[..]
        && !others.is_empty()
    {
        let first = first.trim_start_matches(['-', '+', '−']);
        let is_group = |group: &&str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        if !(1..=3).contains(&first.len()) || first.starts_with('0') || !others.iter().all(is_group) {
            return None;
        }
    }
    parse_number(&(groups.concat() + &fraction.map_or(String::new(), |fraction| format!(".{fraction}"))))
}
