//! Translations, and how a key becomes the text that a player sees.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::Id;
use crate::source::Span;

#[derive(Default)]
pub(crate) struct Locales {
    /// By language tag, in lower case.
    tables: BTreeMap<Id, FxHashMap<Id, Translation>>,
}

#[derive(Clone)]
pub(crate) struct Translation {
    pub text: Id,
    pub line: Span,
}

impl Locales {
    /// Gives the translation that this one replaces.
    pub fn insert(&mut self, language: &str, key: Id, translation: Translation) -> Option<Translation> {
        self.tables.entry(normal(language)).or_default().insert(key, translation)
    }

    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.tables.keys().map(Id::as_str)
    }

    /// A key comes once for each language that has it.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.tables.values().flat_map(|table| table.keys()).map(Id::as_str)
    }

    /// The tags of the tables that a language is looked up in, in that order.
    pub fn serving(&self, language: &str) -> Vec<Id> {
        let mut tags = Vec::new();
        self.look_up(language, |tag, _| {
            tags.push(tag.clone());
            None::<()>
        });
        tags
    }

    /// Tries `zh-Hant-TW`, `zh-Hant`, `zh-TW` and `zh`, in that order.
    fn look_up<'a, T>(
        &'a self,
        language: &str,
        mut find: impl FnMut(&'a Id, &'a FxHashMap<Id, Translation>) -> Option<T>,
    ) -> Option<T> {
        let mut within = |tag: &str| self.tables.get_key_value(tag).and_then(|(tag, table)| find(tag, table));
        let language = normal(language);
        let Some((general, rest)) = language.split_once('-') else { return within(&language) };
        let shorter = language.rmatch_indices('-').map(|(end, _)| &language[..end]).filter(|tag| *tag != general);
        std::iter::once(language.as_str())
            .chain(shorter)
            .find_map(&mut within)
            .or_else(|| within(&format!("{general}-{}", rest.split_once('-')?.1)))
            .or_else(|| within(general))
    }

    /// The line that translates a key into this language alone.
    pub fn translation(&self, key: &str, language: &str) -> Option<&Translation> {
        self.look_up(language, |_, table| table.get(key))
    }

    /// A key's line in each language that has one.
    pub fn translations<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Translation> {
        self.tables.values().filter_map(move |table| table.get(key))
    }

    /// The translation in this language alone.
    pub fn exact(&self, key: &str, language: &str) -> Option<&Id> {
        self.translation(key, language).map(|translation| &translation.text)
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
