//! Draws a diagnostic with its source line and a marker.

use std::borrow::Cow;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Severity};
use crate::source::Span;

const REPEATS_SHOWN: usize = 3;
/// Bytes of a very long line to show on each side of the marker.
const CONTEXT: usize = 200;

impl Diagnostic {
    /// The diagnostic as a terminal shows it, with ANSI colours if `colour` is set.
    pub fn render(&self, colour: bool) -> String {
        let level = match self.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = Group::with_title(level.primary_title(printable(self.message())));
        let mut location = None;
        if let Some(span) = self.span() {
            let Excerpt { snippet, is_cut } = excerpt(span);
            location = is_cut.then(|| format!("at {span}:{}", span.column()));
            group = group.element(snippet);
        } else if let Some(path) = self.file() {
            group = group.element(Origin::path(printable(path)));
        }
        let notes = location.into_iter().chain(self.notes().iter().cloned()).chain(self.repeats_note());
        let lines = |text: &str| text.lines().map(printable).collect::<Vec<_>>().join("\n");
        group = group.elements(notes.map(|note| Level::NOTE.message(lines(&note))));
        group = group.elements(self.hint().map(|hint| Level::HELP.message(lines(hint))));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }

    fn repeats_note(&self) -> Option<String> {
        let repeats = self.repeats();
        let mut note = format!("{} more like this:", Some(repeats.len()).filter(|&count| count > 0)?);
        for repeat in repeats.iter().take(REPEATS_SHOWN) {
            let place = repeat.span().map_or(repeat.file().unwrap_or_default().to_owned(), Span::to_string);
            note += &format!("\n{}", printable(&place));
            if repeat.message() != self.message() {
                note += &format!(": {}", printable(repeat.message()));
            }
        }
        if repeats.len() > REPEATS_SHOWN {
            note += "\n... (`--json` lists them all)";
        }
        Some(note)
    }
}

/// A span's first line.
struct Excerpt<'a> {
    snippet: Snippet<'a, annotate_snippets::Annotation<'a>>,
    /// Whether the start of the line had to be cut off, so that the snippet cannot tell the column.
    is_cut: bool,
}

fn excerpt(span: &Span) -> Excerpt<'_> {
    let text = &span.file.text;
    let marked = span.range();
    let line = span.file.line_range(span.line());
    let start = line.start.max(text.floor_char_boundary(marked.start.saturating_sub(CONTEXT)));
    let end = line.end.min(text.ceil_char_boundary(marked.start + CONTEXT));
    let marker = AnnotationKind::Primary.span(marked.start - start..marked.end.min(end) - start);
    let shown = if start == end { " " } else { &text[start..end] };
    let snippet = Snippet::source(shown).line_start(span.line()).annotation(marker);
    let is_cut = start > line.start;
    Excerpt { snippet: if is_cut { snippet } else { snippet.path(printable(&span.file.path)) }, is_cut }
}

/// A mod's text, made safe for a terminal: control characters become visible and steer nothing.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let shown = |c: char| match c {
        '\t' | '\n' => " ".to_owned(),
        _ if steers(c) => c.escape_unicode().to_string(),
        _ => c.to_string(),
    };
    Cow::Owned(text.chars().map(shown).collect())
}
