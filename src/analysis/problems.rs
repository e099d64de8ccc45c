//! Compares the diagnostics of two loads, and turns "did you mean" into an edit.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::names::{is_in_word, words};
use crate::Diagnostic;
use crate::source::Span;

/// A longer span is a whole definition or a whole script, in which the slip could be anywhere.
const LONGEST_SEARCHED: usize = 400;

/// Each diagnostic, and each that was folded into it.
pub(crate) fn unfolded(diagnostics: &[Diagnostic]) -> impl Iterator<Item = &Diagnostic> {
    diagnostics.iter().flat_map(|first| std::iter::once(first).chain(first.repeats()))
}

/// The errors of `after` that `before` lacks. Lines move in an edit, so one is known by its file and message.
pub(crate) fn new_errors<'a>(before: &[Diagnostic], after: &'a [Diagnostic]) -> Vec<&'a Diagnostic> {
    let mut errors = new_by(before, after, |found| format!("{:?} {}", found.file(), found.message()));
    errors.retain(|found| found.is_error());
    errors
}

/// The diagnostics of `after` beyond those of `before` that have the same `identity`.
pub(super) fn new_by<'a>(
    before: &[Diagnostic],
    after: &'a [Diagnostic],
    identity: impl Fn(&Diagnostic) -> String,
) -> Vec<&'a Diagnostic> {
    let mut known: FxHashMap<String, usize> = FxHashMap::default();
    for found in unfolded(before) {
        *known.entry(identity(found)).or_default() += 1;
    }
    let mut news = Vec::new();
    for found in unfolded(after) {
        match known.get_mut(&identity(found)) {
            Some(count) if *count > 0 => *count -= 1,
            _ => news.push(found),
        }
    }
    news
}

/// Where a diagnostic points. A word that was searched for may have been found inside an earlier one of its line.
pub(crate) fn place_of(diagnostic: &Diagnostic) -> Option<Span> {
    let span = diagnostic.span()?;
    let file = &span.file;
    let Range { start, end } = span.range();
    let rest_of_line = file.text.get(start..file.line_range(span.line()).end.max(end)).filter(|_| start < end);
    let is_whole =
        |&at: &usize| !file.text[..at].ends_with(is_in_word) && !file.text[at + end - start..].starts_with(is_in_word);
    let found = rest_of_line.and_then(|rest| rest.match_indices(span.text()).map(|(at, _)| start + at).find(is_whole));
    let is_word = span.text().chars().all(is_in_word);
    Some(found.filter(|_| is_word).map_or_else(|| span.clone(), |at| file.span(at..at + end - start)))
}

/// The slip that a diagnostic suggests another name for, and that name.
pub(crate) fn quick_fix(diagnostic: &Diagnostic) -> Option<(Span, &str)> {
    let meant = diagnostic.suggestion()?;
    let span = place_of(diagnostic).filter(|span| span.text().len() <= LONGEST_SEARCHED)?;
    let text = span.text();
    let whole = text.trim_matches(['"', '\'', ':']).trim();
    // A name may have marks or spaces in it, so what the message quotes is tried beside each word.
    let quoted = diagnostic.message().split('`').skip(1).step_by(2);
    let phrases = quoted.chain([whole]).filter(|phrase| !phrase.is_empty());
    let phrases = phrases.filter_map(|phrase| text.find(phrase).map(|start| start..start + phrase.len()));
    let slips = words(text).chain(phrases).filter(|range| text[range.clone()] != *meant);
    let slip =
        slips.min_by_key(|range| strsim::osa_distance(&text[range.clone()].to_lowercase(), &meant.to_lowercase()))?;
    Some((span.part(slip), meant))
}
