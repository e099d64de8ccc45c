//! Finds where an id may be meant, though nothing says so.

use rustc_hash::FxHashSet;

use crate::Diagnostic;
use crate::analysis::Analysis;
use crate::analysis::names::{Expects, Name, is_in_word};
use crate::script::strings_and_fields;
use crate::source::{Span, extension};

impl Analysis {
    /// In the texts that have no type. `sure` are the names that do mean it.
    pub(super) fn doubts_in_data(&self, id: &str, all: &[Name], sure: &[Name]) -> Vec<Diagnostic> {
        let place = |span: &Span| (span.file.path.clone(), span.range().start);
        let mut seen: FxHashSet<_> = sure.iter().map(|name| place(&name.span)).collect();
        let untyped = all.iter().filter(|name| matches!(name.expects, Expects::Anything));
        let mut found: Vec<Span> = untyped.flat_map(|name| mentions(&name.span, id)).collect();
        found.retain(|span| self.path_of(&span.file).is_some() && seen.insert(place(span)));
        let doubt = |span: Span| {
            let hint = if extension(&span.file.inner) == "scenario" {
                "if it is the id, change it by hand"
            } else {
                "if it is the id, change it by hand; a declared type would have had it renamed"
            };
            Diagnostic::warning(format!("`{id}` stands here in a text that has no type")).with_hint(hint).at(&span)
        };
        found.into_iter().map(doubt).collect()
    }

    pub(super) fn doubts_in_tables(&self, id: &str) -> Vec<Diagnostic> {
        let doubt = |span: Span| {
            Diagnostic::warning(format!("`{id}` stands here in a table"))
                .with_hint("if it is the id, it goes on working through `Aliases`; change it in the spreadsheet")
                .at(&span)
        };
        self.tables().flat_map(|file| mentions(&file.whole(), id)).map(doubt).collect()
    }

    pub(super) fn doubts_in_scripts(&self, id: &str) -> Vec<Diagnostic> {
        let files = self.library.program.behaviors.scripts.iter().map(|script| &script.file);
        let files = files.filter(|file| file.text.contains(id) && self.path_of(file).is_some());
        let texts = files.flat_map(|file| strings_and_fields(&file.text).into_iter().map(|range| file.span(range)));
        let doubt = |span: Span| {
            Diagnostic::warning(format!("`{id}` stands here in a script"))
                .with_hint("if it is the id, change it by hand: a lookup follows `Aliases`, but a comparison does not")
                .at(&span)
        };
        texts.flat_map(|text| mentions(&text, id)).map(doubt).collect()
    }
}

/// Each place in a text where the id stands by itself: not within a longer word, nor beside another as in a sentence.
fn mentions(span: &Span, id: &str) -> Vec<Span> {
    let text = span.text();
    let stands_alone = |start: &usize| {
        let before = &text[..*start];
        let after = &text[start + id.len()..];
        !before.trim_end_matches(' ').ends_with(is_in_word) && !after.trim_start_matches(' ').starts_with(is_in_word)
    };
    text.match_indices(id)
        .map(|(start, _)| start)
        .filter(stands_alone)
        .map(|start| span.part(start..start + id.len()))
        .collect()
}
