//! Reads `locale/*.properties`: one `key=text` on each line.

use std::borrow::Cow;

use language_tags::LanguageTag;

use super::Mods;
use super::conflicts::note_conflict;
use super::files::Files;
use super::language::language_of;
use super::work_limits::cost;
use crate::content::{Locales, Translation};
use crate::diagnostic::Diagnostics;
use crate::source::{Span, folder_of, stem};
use crate::{Diagnostic, Id};

const NAMING: &str = "name it like `locale/en.properties` or `locale/ui_pt-BR.properties`";

/// The lines of one file.
pub(super) struct LocaleFile {
    language: LanguageTag,
    entries: Vec<(Id, Translation)>,
}

/// Reads all the `.properties` files of one mod.
pub(super) fn read_all(files: &mut Files<'_>, paths: &[&str]) -> Vec<LocaleFile> {
    /// A mod has a handful of prefixes, and each name is compared with those that are looked at.
    const NAMES_COMPARED: usize = 256;

    let names: Vec<&str> = paths.iter().take(NAMES_COMPARED).map(|path| stem(path)).collect();
    let mut found = Vec::new();
    for path in paths {
        let not_loaded = |reason: &str| Diagnostic::warning(format!("this translation is not loaded, as {reason}"));
        if !folder_of(path).eq_ignore_ascii_case("locale") {
            files.report_on(path, not_loaded("it is not directly in `locale/`").with_hint(NAMING));
        } else if let Some(language) = language_of(stem(path), &names) {
            found.extend(read(files, path, language));
        } else {
            files.report_on(path, not_loaded("its name does not end in a language code").with_hint(NAMING));
        }
    }
    found
}

fn read(files: &mut Files<'_>, path: &str, language: LanguageTag) -> Option<LocaleFile> {
    if !language.is_valid() {
        let warning =
            Diagnostic::warning(format!("`{language}` is no registered language, so players may not find it"));
        files.report_on(path, warning.with_hint("use a tag of BCP 47, such as `ja`, `uk`, `en-GB` or `zh-Hans`"));
    }
    let file = files.text_or_report(path)?;
    let charged = files.charge(path, file.line_count() * cost::TRANSLATION);
    files.report_failure(charged)?;
    let mut entries = Vec::new();
    for line in file.lines().filter(|line| !line.text().is_empty() && !line.text().starts_with(['#', '!'])) {
        let Some((key, text)) = split_entry(line.text()) else {
            let warning = Diagnostic::warning("this line is skipped, as it has no `=`").at(&line);
            files.diagnostics.push(warning.with_hint("write `key=text` on one line, or start a comment with `#`"));
            continue;
        };
        let [key, text] = [key, text].map(|part| Id::from(&*unescape(part.trim())));
        files.diagnostics.extend(leftover_escape(&text, &line));
        entries.push((key, Translation { text, line }));
    }
    Some(LocaleFile { language, entries })
}

impl LocaleFile {
    /// Each line replaces any earlier one of its key.
    pub fn add_to(self, locales: &mut Locales, mods: &Mods, diagnostics: &mut Diagnostics) {
        for (key, translation) in self.entries {
            let Translation { text, line } = translation.clone();
            let earlier = locales.insert(self.language.as_str(), key.clone(), translation);
            let Some(Translation { line: earlier, .. }) = earlier.filter(|earlier| earlier.text != text) else {
                continue;
            };
            if earlier.file.mod_id == line.file.mod_id {
                let warning = Diagnostic::warning(format!("`{key}` is translated twice; this one is used"));
                let warning = warning.with_hint(format!("{earlier} has it too")).grouped("translated twice");
                diagnostics.push(warning.at(&line));
            } else {
                diagnostics.extend(note_conflict(mods, &format!("translate `{key}`"), &line, &earlier));
            }
        }
    }
}

/// At the first `=` that is not escaped.
pub(crate) fn split_entry(line: &str) -> Option<(&str, &str)> {
    let (at, _) = line.match_indices('=').find(|(at, _)| !line[..*at].ends_with('\\'))?;
    Some((&line[..at], &line[at + 1..]))
}

/// Reads the escapes that Java's tools write unasked: `\uXXXX`, `\=`, `\:`, `\#` and `\!`. Any other backslash stays.
pub(crate) fn unescape(written: &str) -> Cow<'_, str> {
    if !written.contains('\\') {
        return Cow::Borrowed(written);
    }
    let mut text = String::with_capacity(written.len());
    let mut rest = written;
    while let Some(at) = rest.find('\\') {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        let length = if let Some(character) = unicode_escape(rest) {
            text.push(character);
            character.len_utf16() * UNIT_ESCAPE_LENGTH
        } else if rest[1..].starts_with(['=', ':', '#', '!']) {
            1
        } else {
            let kept = if rest.starts_with("\\\\") { 2 } else { 1 };
            text.push_str(&rest[..kept]);
            kept
        };
        rest = &rest[length..];
    }
    Cow::Owned(text + rest)
}

const UNIT_ESCAPE_LENGTH: usize = "\\uXXXX".len();

/// The character that a text starts with as one escape, or as two for a surrogate pair.
fn unicode_escape(text: &str) -> Option<char> {
    let units = [0, UNIT_ESCAPE_LENGTH].into_iter().map_while(|start| unit_escape(text.get(start..)?));
    char::decode_utf16(units).next()?.ok().filter(|character| *character != '\0')
}

fn unit_escape(text: &str) -> Option<u16> {
    let digits = text.get(..UNIT_ESCAPE_LENGTH)?.strip_prefix("\\u").filter(|digits| !digits.starts_with('+'))?;
    u16::from_str_radix(digits, 16).ok()
}

/// A warning for an escape that was surely meant as one, and that players would see as written.
fn leftover_escape(text: &str, line: &Span) -> Option<Diagnostic> {
    if !text.contains('\\') {
        return None;
    }
    let is_broken = |at: usize| {
        let digits = text[at + 2..].bytes().take_while(u8::is_ascii_hexdigit).count();
        digits >= 2 && !text[..at].ends_with('\\')
    };
    let warning = if text.match_indices("\\u").any(|(at, _)| is_broken(at)) {
        Diagnostic::warning("this `\\u` escape is no character, and stays as written")
            .with_hint("write four hexadecimal digits, and both halves of a pair; or type the character itself")
    } else if text.ends_with('\\') && !text.ends_with("\\\\") {
        Diagnostic::warning("a backslash does not continue a line").with_hint("write the whole text on one line")
    } else {
        return None;
    };
    Some(warning.at(line))
}
