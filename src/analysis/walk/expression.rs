//! The names in an expression. It goes by the words alone, so that half a formula has its names too.

use std::ops::Range;

use super::Walker;
use crate::analysis::names::{Expects, Place, Sort, is_in_word, is_quote};
use crate::content::Kind;
use crate::expr::is_spelt_like_a_die;
use crate::scenario::{Takes, all_functions};
use crate::source::Span;

const KEYWORDS: [&str; 6] = ["and", "or", "not", "in", "true", "false"];

/// A bracket that is open.
enum Bracket {
    /// A call of one of the engine's functions that take ids, with what each argument still to come is.
    Ids(std::vec::IntoIter<Expects>),
    /// The one place where a stat may be the count of dice.
    Square,
    Other,
}

impl Walker<'_> {
    pub(super) fn expression(&mut self, span: &Span, place: Place) {
        let text = span.text();
        let mut open: Vec<Bracket> = Vec::new();
        let mut start = 0;
        while let Some(first) = text[start..].chars().next() {
            let rest = &text[start..];
            let takes_ids = matches!(open.last(), Some(Bracket::Ids(_)));
            let is_in_name = |c: char| is_in_word(c) || c == '.' || takes_ids && matches!(c, '-' | '/');
            let mut length = first.len_utf8();
            if is_quote(first) {
                let body = start + length;
                let end = text[body..].find(|c| closes(first, c)).map_or(text.len(), |end| body + end);
                let word = span.part(body..body + text[body..end].trim_end_matches('\\').len());
                self.note(&word, argument(&open).unwrap_or(Expects::Anything));
                length = text.ceil_char_boundary(end + 1) - start;
            } else if is_in_word(first) {
                length = rest.find(|c| !is_in_name(c)).unwrap_or(rest.len());
                let word = span.part(start..start + length);
                let after = &rest[length..];
                if KEYWORDS.contains(&word.text()) {
                    // It names nothing, also before a bracket.
                } else if let Some(arguments) = after.trim_start().strip_prefix('(') {
                    self.name(&word, [Sort::Function(place)]);
                    open.push(call(word.text(), arguments, place));
                    length = rest.len() - arguments.len();
                } else if let Some(expects) = argument(&open).filter(|_| !text[..start].ends_with('{')) {
                    self.note(&word, expects);
                } else if !(text[..start].ends_with(':') && matches!(open.last(), Some(Bracket::Square))) {
                    self.term(&word, place, open.last());
                }
            } else {
                match (first, open.last_mut()) {
                    ('(', _) => open.push(Bracket::Other),
                    ('[', _) => open.push(Bracket::Square),
                    (')' | ']', _) => _ = open.pop(),
                    (',', Some(Bracket::Ids(arguments))) => _ = arguments.next(),
                    _ => {}
                }
            }
            start += length;
        }
    }

    /// A word that is no function, and no argument that must be an id.
    fn term(&mut self, word: &Span, place: Place, within: Option<&Bracket>) {
        let text = word.text();
        let die_like_stats = &self.analysis.library.registry.die_like_stats;
        let is_die = |text: &str| is_spelt_like_a_die(text) && !die_like_stats.iter().any(|code| code == text);
        if text.starts_with(|c: char| c.is_ascii_digit()) || is_die(text) {
            return;
        }
        let dice =
            text.match_indices(['d', 'D']).map(|(at, _)| at).find(|&at| is_die(&text[at..]) && at + 1 < text.len());
        let end = dice.filter(|_| matches!(within, Some(Bracket::Square))).unwrap_or(text.len());
        let (range, sorts): (Range<usize>, _) = match (place, text[..end].split_once('.')) {
            (Place::Scenario, _) => (0..end, vec![Sort::Function(place), Sort::Variable]),
            (_, Some(("event", _))) => return,
            (_, Some((scope, _))) => (scope.len() + 1..end, vec![Sort::of(Kind::Stat)]),
            (_, None) => (0..end, vec![Sort::Function(place), Sort::of(Kind::Stat)]),
        };
        self.name(&word.part(range), sorts);
        // A mod's function gets a bare word as an id.
        if matches!(within, Some(Bracket::Other)) {
            self.note(word, Expects::Anything);
        }
    }
}

fn closes(opening: char, c: char) -> bool {
    if opening.is_ascii() { c == opening } else { is_quote(c) && !c.is_ascii() }
}

fn argument(open: &[Bracket]) -> Option<Expects> {
    let Some(Bracket::Ids(arguments)) = open.last() else { return None };
    Some(arguments.as_slice().first().cloned().unwrap_or(Expects::Anything))
}

/// `arguments` is all that follows the call's opening bracket.
fn call(function: &str, arguments: &str, place: Place) -> Bracket {
    if place == Place::Definition && matches!(function, "has_buff" | "stacks") {
        return Bracket::Ids(vec![super::scenario::expected(Takes::Item(Kind::Buff), function)].into_iter());
    }
    let count = arguments.split(')').next().unwrap_or_default().matches(',').count() + 1;
    let mut forms = all_functions().filter(|(name, _)| place == Place::Scenario && *name == function);
    match forms.find(|(_, takes)| takes.len() >= count) {
        Some((_, takes)) => {
            let expected: Vec<Expects> =
                takes.iter().map(|takes| super::scenario::expected(*takes, function)).collect();
            Bracket::Ids(expected.into_iter())
        }
        None => Bracket::Other,
    }
}
