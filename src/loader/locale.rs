//! Reads `locale/*.properties`: one `key=text` on each line.

use rustc_hash::FxHashMap;

use super::Mod;
use super::conflicts::note_conflict;
use super::files::Files;
use crate::content::Locales;
use crate::source::{Span, folder_of, stem};
use crate::{Diagnostic, Id};

/// The line in force for each language and key.
#[derive(Default)]
pub(super) struct Translations(FxHashMap<(Id, Id), Span>);

impl Translations {
    pub fn read(&mut self, files: &mut Files<'_>, path: &str, mods: &[Mod], locales: &mut Locales) {
        let language = language_of(stem(path));
        if let Some(warning) = misplaced(path, language) {
            return files.report_on(path, warning);
        }
        let Some(file) = files.text_or_report(path) else { return };
        for line in file.lines().filter(|line| !line.text().is_empty() && !line.text().starts_with(['#', '!'])) {
            let Some((key, text)) = entry(&line) else {
                let warning = Diagnostic::warning("this line is skipped, as it has no `=`").at(&line);
                files.diagnostics.push(warning.with_hint("write `key=text` on one line, or start a comment with `#`"));
                continue;
            };
            locales.insert(language, key.into(), text.into());
            let earlier = self.0.insert((language.into(), key.into()), line.clone());
            let Some(earlier) = earlier.filter(|earlier| entry(earlier) != Some((key, text))) else { continue };
            if earlier.file.mod_id == file.mod_id {
                let warning = Diagnostic::warning(format!("`{key}` is translated twice; this one is used"));
                let warning = warning.with_hint(format!("{earlier} has it too")).grouped("translated twice");
                files.diagnostics.push(warning.at(&line));
            } else {
                files.diagnostics.extend(note_conflict(mods, &format!("translate `{key}`"), &line, &earlier));
            }
        }
    }
}

fn entry(line: &Span) -> Option<(&str, &str)> {
    line.text().split_once('=').map(|(key, text)| (key.trim(), text.trim()))
}

fn misplaced(path: &str, language: &str) -> Option<Diagnostic> {
    let code = language.split(['-', '_']).next().unwrap_or_default();
    let reason = if !folder_of(path).eq_ignore_ascii_case("locale") {
        "it is not directly in `locale/`"
    } else if !(2..=3).contains(&code.len()) {
        "its name does not end in a language code"
    } else {
        return None;
    };
    let warning = Diagnostic::warning(format!("this translation is not loaded, as {reason}"));
    Some(warning.with_hint("name it like `locale/en.properties` or `locale/ui_pt-BR.properties`"))
}

/// `en` of `en` and `ui_en`; `pt_BR` of `ui_pt_BR`.
fn language_of(name: &str) -> &str {
    let Some((before, last)) = name.rsplit_once('_') else { return name };
    let general = before.rsplit('_').next().unwrap_or(before);
    let is_region = last.len() == 2 && last.chars().all(|c| c.is_ascii_uppercase());
    let is_language = general.len() == 2 && general != "ui" && general.chars().all(|c| c.is_ascii_lowercase());
    if is_region && is_language { &name[before.len() - 2..] } else { last }
}
