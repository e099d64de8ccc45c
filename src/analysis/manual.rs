//! What the manual's tables say of the engine's commands, header keys, actions and functions.

use super::names::Sort;

const SCENARIOS: &str = include_str!("../../docs/scenarios.md");
const EXPRESSIONS: &str = include_str!("../../docs/expressions.md");

/// The row whose first cell shows this name, as Markdown.
pub(super) fn entry(sort: &Sort, name: &str) -> Option<String> {
    let heading = match sort {
        Sort::Command => "| Command |",
        Sort::HeaderKey => "| Key |",
        Sort::Action => "| Action |",
        Sort::Function(_) => "| Function |",
        _ => return None,
    };
    let tables = [SCENARIOS, EXPRESSIONS].into_iter().flat_map(|page| page.split(heading).skip(1));
    let mut rows = tables.flat_map(|table| table.lines().skip(2).map_while(|row| row.strip_prefix("| ")));
    rows.find_map(|row| {
        let (forms, meaning) = row.trim_end_matches([' ', '|']).split_once(" | ").unwrap_or((row, ""));
        let mut shown = forms.split('`').skip(1).step_by(2);
        let is_about_it = shown.any(|form| form.split([' ', '(']).next() == Some(name));
        is_about_it.then(|| format!("{}\n\n{meaning}", forms.trim_end_matches([' ', '|'])))
    })
}
