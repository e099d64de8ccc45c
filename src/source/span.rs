//! A decoded file, and a range in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::Id;

pub(crate) struct SourceFile {
    /// The path as a user would open it.
    pub path: String,
    /// The path from the mod's root.
    pub inner: String,
    /// Empty for a file that is in no mod.
    pub mod_id: Id,
    /// Lines end in `\n` alone.
    pub text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    pub fn new(path: String, inner: String, mod_id: Id, text: String) -> Arc<SourceFile> {
        Arc::new(SourceFile { path, inner, mod_id, text, line_starts: OnceLock::new() })
    }

    /// Text that is in no mod, such as a formula typed on the command line.
    pub fn loose(label: &str, text: &str) -> Arc<SourceFile> {
        SourceFile::new(label.to_owned(), label.to_owned(), Id::default(), text.to_owned())
    }

    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        let bound = |offset: usize| self.text.floor_char_boundary(offset) as u32;
        Span { file: self.clone(), start: bound(range.start), end: bound(range.end.max(range.start)) }
    }

    pub fn whole(self: &Arc<Self>) -> Span {
        self.span(0..self.text.len())
    }

    /// The text of a line, counted from 1, less its indentation.
    pub fn line_span(self: &Arc<Self>, line: usize) -> Span {
        let range = self.line_range(line);
        let text = &self.text[range.clone()];
        let start = range.end - text.trim_start().len();
        self.span(start..start + text.trim().len())
    }

    /// Every line, as [`SourceFile::line_span`] gives it.
    pub fn lines(self: &Arc<Self>) -> impl Iterator<Item = Span> {
        (1..=self.line_count()).map(|line| self.line_span(line))
    }

    pub fn line_count(&self) -> usize {
        self.line_starts().len()
    }

    pub fn line_range(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        let index = line.clamp(1, starts.len()) - 1;
        starts[index] as usize..starts.get(index + 1).map_or(self.text.len(), |next| *next as usize - 1)
    }

    fn line_starts(&self) -> &[u32] {
        let after_breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(after_breaks).collect())
    }
}

/// A place in a file. It keeps the file alive, so a diagnostic can always show its line.
#[derive(Clone)]
pub(crate) struct Span {
    pub file: Arc<SourceFile>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        &self.file.text[self.range()]
    }

    pub fn line(&self) -> usize {
        self.file.line_starts().partition_point(|&start| start <= self.start)
    }

    /// Counted in characters, from 1.
    pub fn column(&self) -> usize {
        self.file.text[self.file.line_range(self.line()).start..self.start as usize].chars().count() + 1
    }

    /// A part of this span, by offsets from its start.
    pub fn part(&self, range: Range<usize>) -> Span {
        let Range { start, end } = self.range();
        self.file.span((start + range.start).min(end)..(start + range.end).min(end))
    }

    /// Where `text` first stands in this span as a word of its own; else as part of one; else the whole span.
    pub fn narrowed_to(&self, text: &str) -> Span {
        let whole = self.text();
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let stands_alone = |&at: &usize| {
            let extends_a_word = text.starts_with(is_word) && whole[..at].ends_with(is_word);
            let starts_a_word = text.ends_with(is_word) && whole[at + text.len()..].starts_with(is_word);
            !extends_a_word && !starts_a_word
        };
        let found = whole.match_indices(text).map(|(at, _)| at).find(stands_alone).or_else(|| whole.find(text));
        found.map_or_else(|| self.clone(), |at| self.part(at..at + text.len()))
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.path, self.line())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
