//! The engine's own sentences, and the check of the lines with which mods stand in for them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::template::{Flaw, Template, placeholders};
use crate::Diagnostic;
use crate::content::Locales;
use crate::diagnostic::{Diagnostics, nearest};
use crate::loader::{Suggestions, split_entry, unescape};

pub(super) const PREFIX: &str = "narrator.";
/// After the prefix, this starts the key of a single word.
pub(super) const WORD: &str = "word.";

/// The locale file that is built in.
pub(crate) const ENGLISH: &str = include_str!("../../scripts/locale/narration_en.properties");

pub(super) struct Sentence {
    pub english: String,
    pub placeholders: Vec<&'static str>,
}

/// By key, less the prefix.
pub(super) static SENTENCES: LazyLock<BTreeMap<&str, Sentence>> = LazyLock::new(|| {
    let mut sentences = BTreeMap::new();
    let mut also = "";
    for line in ENGLISH.lines() {
        if let Some((key, text)) = line.strip_prefix(PREFIX).and_then(split_entry) {
            let placeholders = placeholders(text).chain(placeholders(also)).collect();
            sentences.insert(key, Sentence { english: unescape(text).into_owned(), placeholders });
        }
        also = line.strip_prefix("# Also:").unwrap_or_default();
    }
    sentences
});

/// Warns of each of the mods' sentences that cannot be used, in every language.
///
/// `is_own_text` knows the keys that only look like the narrator's, as a scenario's `narrator.intro` does.
pub(crate) fn check(locales: &Locales, is_own_text: impl Fn(&str) -> bool, diagnostics: &mut Diagnostics) {
    let mut keys: Vec<&str> = locales.keys().filter(|key| key.starts_with(PREFIX)).collect();
    keys.sort_unstable();
    keys.dedup();
    let mut suggestions = Suggestions::default();
    for key in keys {
        let name = &key[PREFIX.len()..];
        let known = SENTENCES.get(name).map(|sentence| sentence.placeholders.as_slice());
        let offered = known.or(name.starts_with(WORD).then_some(&[]));
        for translation in locales.translations(key) {
            match offered.map(|offered| Template::parse(&translation.text, offered)) {
                Some(Ok(_)) => {}
                Some(Err(Flaw { reason, hint, culprit })) => {
                    let warning = Diagnostic::warning(format!("this sentence is not used, as {reason}"));
                    diagnostics.push(warning.with_hint(hint).at(&translation.line.narrowed_to(culprit)));
                }
                None if is_own_text(key) => {}
                None => diagnostics.push(unknown(name, &mut suggestions).at(&translation.line.narrowed_to(key))),
            }
        }
    }
}

fn unknown(name: &str, suggestions: &mut Suggestions) -> Diagnostic {
    let meant = nearest(name, suggestions.among(SENTENCES.keys().copied())).map(|meant| format!("{PREFIX}{meant}"));
    Diagnostic::warning(format!("the narrator has no sentence `{PREFIX}{name}`"))
        .suggest(meant.as_deref())
        .or_hint("`skillforge new narration en` writes a file with all that it has")
}
