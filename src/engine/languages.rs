//! The same load in other languages, for sessions that have their own.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::{Engine, Library, lock};
use crate::content::Registry;
use crate::diagnostic::one_of;
use crate::{Diagnostic, Id};

/// Each is made on first use. They go by the locale tables that serve them, so the mods bound how many there are.
#[derive(Default)]
pub(super) struct Translations(Mutex<BTreeMap<Vec<Id>, Arc<Library>>>);

impl Engine {
    /// The content with its names in this language, or without one in the engine's.
    pub(crate) fn library_in(&self, language: Option<&str>) -> Arc<Library> {
        let library = self.library();
        let Some(language) = language else { return library };
        let registry = &library.registry;
        let tables = registry.locales.serving(language);
        if tables == registry.locales.serving(&registry.language) {
            return library;
        }
        let translate = || Arc::new(library.with_registry(Arc::new(registry.translated(language))));
        lock(&library.translations.0).entry(tables).or_insert_with(translate).clone()
    }
}

/// The warning for a language that no mod has.
pub(super) fn unknown_language(registry: &Registry, language: &str) -> Option<Diagnostic> {
    if language.to_lowercase().starts_with("en") || !registry.locales.serving(language).is_empty() {
        return None;
    }
    let known = registry.locales.languages().filter(|known| *known != "en").chain(["en"]);
    let warning = Diagnostic::warning(format!("no mod has texts in the language `{language}`"));
    Some(warning.with_hint(format!("try {}", one_of(known))))
}
