//! Checks the placeholders of each description, in every language.

use crate::Diagnostic;
use crate::content::{Entry, Registry, fill_description};
use crate::diagnostic::Diagnostics;
use crate::source::Span;

const BRACES: [char; 4] = ['{', '}', '｛', '｝'];
const HINT: &str =
    "it takes a path into the definition, such as `{value}`, `{value.chance:%}` or `{modifiers.1.value}`";

pub(super) fn check(registry: &Registry, diagnostics: &mut Diagnostics) {
    for entry in registry.tables().flat_map(|(_, table)| table.entries()) {
        let Some(key) = &entry.meta().card.description else { continue };
        let original = registry.locales.translation(key, "en");
        let original_text = original.map_or(key, |english| &english.text);
        let original_place = original.map_or(&entry.meta().span, |english| &english.line);
        let filled = warn_of_unknown(original_text, original_place, entry, diagnostics);
        for translation in registry.locales.translations(key).filter(|other| other.text != *original_text) {
            let translated = warn_of_unknown(&translation.text, &translation.line, entry, diagnostics);
            // A brace that the original does not show is a placeholder too mangled to be known for one.
            if translated == Filled::WithBraces && filled == Filled::Clean {
                let warning = Diagnostic::warning("this translation has a brace that makes no placeholder");
                let hint = format!("copy each placeholder unchanged from the original: {original_text}");
                diagnostics.push(warning.with_hint(hint).at(&translation.line));
            }
        }
    }
}

/// What is left of a text once its placeholders are filled in.
#[derive(PartialEq, Eq)]
enum Filled {
    Clean,
    WithBraces,
    /// It has been warned of.
    WithUnknown,
}

fn warn_of_unknown(text: &str, place: &Span, entry: &dyn Entry, diagnostics: &mut Diagnostics) -> Filled {
    if !text.contains(BRACES) {
        return Filled::Clean;
    }
    let (filled, unknown) = fill_description(text, entry);
    for placeholder in &unknown {
        let warning = Diagnostic::warning(format!("`{placeholder}` in this description quotes nothing"))
            .with_note(format!("it describes `{}`", entry.meta().id()));
        diagnostics.push(warning.with_hint(HINT).at(&place.narrowed_to(placeholder)));
    }
    if !unknown.is_empty() {
        Filled::WithUnknown
    } else if filled.contains(BRACES) {
        Filled::WithBraces
    } else {
        Filled::Clean
    }
}
