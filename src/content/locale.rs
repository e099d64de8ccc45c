//! Translations, and how a key becomes the text that a player sees.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::Id;

#[derive(Default)]
pub(crate) struct Locales {
    tables: BTreeMap<Id, FxHashMap<Id, Id>>,
}

impl Locales {
    pub fn insert(&mut self, language: &str, key: Id, text: Id) {
        self.tables.entry(normal(language)).or_default().insert(key, text);
    }

    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.tables.keys().map(Id::as_str)
    }

    pub fn has(&self, language: &str) -> bool {
        self.tables_for(language).next().is_some()
    }

    /// `pt-BR`, then `pt`.
    fn tables_for(&self, language: &str) -> impl Iterator<Item = &FxHashMap<Id, Id>> {
        let language = normal(language);
        let general = language.split_once('-').and_then(|(general, _)| self.tables.get(general));
        self.tables.get(&language).into_iter().chain(general)
    }

    /// The translation in this language alone.
    pub fn exact(&self, key: &str, language: &str) -> Option<&Id> {
        self.tables_for(language).find_map(|table| table.get(key))
    }

    /// The translation, else the English one, else the key as readable words.
    pub fn text(&self, key: &str, language: &str) -> Id {
        let translated = self.exact(key, language).or_else(|| self.exact(key, "en"));
        translated.cloned().unwrap_or_else(|| if is_path(key) { readable(key) } else { key.into() })
    }
}

fn normal(language: &str) -> Id {
    let is_normal = !language.bytes().any(|byte| byte == b'_' || byte.is_ascii_uppercase());
    if is_normal { language.into() } else { language.replace('_', "-").to_ascii_lowercase().into() }
}

fn is_path(key: &str) -> bool {
    key.contains('/')
        && key.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "/_-.".contains(c))
        && key.starts_with(|c: char| c.is_ascii_lowercase())
}

/// `characters/skills/slave_master_name` as `Slave master`.
pub(super) fn readable(key: &str) -> Id {
    let is_label = |part: &&str| !matches!(*part, "" | "name" | "desc" | "description" | "title");
    let last = key.rsplit('/').find(is_label).unwrap_or(key);
    let words = last.strip_suffix("_name").filter(|_| key.contains('/')).unwrap_or(last).replace(['_', '-'], " ");
    let mut chars = words.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
