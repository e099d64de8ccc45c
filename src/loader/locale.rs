//! Reads `locale/*.properties`: one `key=text` on each line.

use rustc_hash::FxHashMap;

use super::files::Files;
use crate::Diagnostic;
use crate::content::Locales;
use crate::source::stem;

pub(super) fn read(files: &mut Files<'_>, path: &str, locales: &mut Locales) {
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    if !folder.eq_ignore_ascii_case("locale") {
        let warning = Diagnostic::warning("this translation is not loaded, as it is not directly in `locale/`");
        let warning = warning.with_hint("move it to `locale/<language>.properties`");
        return files.diagnostics.push(warning.at_path(files.owner.tree.shown(path), &files.owner.id));
    }
    let Some(file) = files.text_or_report(path) else { return };
    let (language, mut seen) = (language_of(stem(path)), FxHashMap::default());
    for (line, number) in file.text.lines().map(str::trim).zip(1..) {
        if line.is_empty() || line.starts_with(['#', '!']) {
            continue;
        }
        let Some((key, text)) = line.split_once('=').map(|(key, text)| (key.trim(), text.trim())) else {
            let warning = Diagnostic::warning("this line is skipped, as it has no `=`").at(&file.line_span(number));
            files.diagnostics.push(warning.with_hint("write `key=text` on one line, or start a comment with `#`"));
            continue;
        };
        if let Some((first, _)) = seen.insert(key, (number, text)).filter(|(_, earlier)| *earlier != text) {
            let warning = Diagnostic::warning(format!("`{key}` is translated twice; this one is used"));
            let warning = warning.with_hint(format!("line {first} has it too")).grouped("translated twice");
            files.diagnostics.push(warning.at(&file.line_span(number)));
        }
        locales.insert(language, key.into(), text.into());
    }
}

/// `en` of `en` and `ui_en`; `pt_BR` of `ui_pt_BR`.
fn language_of(name: &str) -> &str {
    let Some((before, last)) = name.rsplit_once('_') else { return name };
    let general = before.rsplit('_').next().unwrap_or(before);
    let is_region = last.len() == 2 && last.chars().all(|c| c.is_ascii_uppercase());
    let is_language = general.len() == 2 && general != "ui" && general.chars().all(|c| c.is_ascii_lowercase());
    if is_region && is_language { &name[before.len() - 2..] } else { last }
}
