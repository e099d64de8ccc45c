//! Checks the `${name}` placeholders in the translations of scenarios' texts, in every language.

use rustc_hash::FxHashSet;

use super::{Op, Scenarios, Step, Text};
use crate::content::{Locales, Translation};
use crate::diagnostic::{Diagnostics, near_miss, nearest};
use crate::loader::Suggestions;
use crate::{Diagnostic, Id};

/// `assigned` are the variables and flags that some scenario sets.
pub(super) fn check(
    scenarios: &Scenarios,
    assigned: &FxHashSet<&str>,
    locales: &Locales,
    diagnostics: &mut Diagnostics,
) {
    let mut suggestions = Suggestions::default();
    for text in scenarios.all().flat_map(|scenario| &scenario.steps).flat_map(texts_of) {
        let Some(key) = &text.key else { continue };
        let english = locales.exact(key, "en").map(|english| english.as_str());
        let original = Some(text.inline.as_str()).filter(|inline| !inline.is_empty()).or(english).unwrap_or_default();
        let expected: Vec<&str> = placeholders(original).collect();
        for translation in locales.translations(key) {
            for name in placeholders(&translation.text).filter(|name| !assigned.contains(name)) {
                if translation.text == original {
                    // With nothing to compare it to, it may well be a flag of the host's or a script's.
                    let meant = near_miss(name, suggestions.among(assigned.iter().copied()));
                    diagnostics.extend(meant.map(|meant| unset(name, translation).suggest(Some(meant))));
                } else if !expected.contains(&name) {
                    let warning = unset(name, translation).suggest(nearest(name, expected.iter().copied()));
                    diagnostics.push(warning.or_hint(copy_from(original)));
                }
            }
            diagnostics.extend(mangled(translation, &expected).map(|warning| warning.with_hint(copy_from(original))));
        }
    }
}

impl Scenarios {
    /// The locale key of each text that has one.
    pub fn text_keys(&self) -> impl Iterator<Item = &Id> {
        self.all().flat_map(|scenario| &scenario.steps).flat_map(texts_of).filter_map(|text| text.key.as_ref())
    }
}

fn texts_of(step: &Step) -> Vec<&Text> {
    match &step.op {
        Op::Say(text, _) | Op::Title(text) | Op::Notify(text) => vec![text],
        Op::Select(prompt, offers, _) => offers.iter().map(|offer| &offer.text).chain([prompt]).collect(),
        _ => Vec::new(),
    }
}

fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    text.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0.trim()))
}

fn unset(name: &str, translation: &Translation) -> Diagnostic {
    Diagnostic::warning(format!("no scenario sets `{name}`, so this translation would show `?`"))
        .at(&translation.line.narrowed_to(&format!("${{{name}}}")))
}

/// A placeholder of the original that has lost its `$` or a brace, as in `{gold}` or `$gold`.
fn mangled(translation: &Translation, expected: &[&str]) -> Option<Diagnostic> {
    let text = &translation.text;
    let is_mangled = |name: &&&str| {
        let follows_a_mark = |(at, _): (usize, &str)| text[..at].trim_end().ends_with(['$', '{', '＄', '｛']);
        !placeholders(text).any(|found| found == **name) && text.match_indices(**name).any(follows_a_mark)
    };
    let name = expected.iter().find(is_mangled)?;
    Some(
        Diagnostic::warning(format!("`{name}` is not filled in here, as it is not written `${{{name}}}`"))
            .at(&translation.line),
    )
}

fn copy_from(original: &str) -> String {
    format!("copy each placeholder unchanged from the original: {original}")
}
