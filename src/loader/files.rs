//! Reads one mod's files as text, each once.

use std::collections::BTreeMap;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::Mod;
use crate::diagnostic::Diagnostics;
use crate::source::{Decoded, SourceFile, decode, extension, is_loadable, stem};
use crate::{Diagnostic, Id, Limits, Result};

/// Whether a path in a mod is for the engine to load, rather than for the mod's own tests.
pub(crate) fn is_content(path: &str) -> bool {
    let folder = path.split_once('/').map_or("", |(folder, _)| folder);
    !["tests", "test_suites", "integrations"].iter().any(|name| name.eq_ignore_ascii_case(folder))
}

pub(super) fn is_manifest(path: &str) -> bool {
    stem(path).eq_ignore_ascii_case("manifest") && extension(path) == "json"
}

/// Decodes what was read from the file shown as `path`. The second part is a warning if the encoding was guessed.
pub(crate) fn read_text(
    bytes: Result<impl AsRef<[u8]>, String>,
    path: String,
    inner: &str,
    mod_id: &Id,
) -> Result<(Arc<SourceFile>, Option<Diagnostic>)> {
    let unreadable = |reason: String, hint: &str| {
        Diagnostic::error(format!("cannot read this file: {reason}")).with_hint(hint).at_path(&path, mod_id)
    };
    let bytes = bytes.map_err(|reason| {
        unreadable(reason, "check the path and the file's permissions; split a file that is too large")
    })?;
    let Decoded { text, guessed_at } =
        decode(bytes.as_ref()).map_err(|reason| unreadable(reason, "save it as UTF-8 text"))?;
    let file = SourceFile::new(path, inner.to_owned(), mod_id.clone(), text);
    let warning = guessed_at.map(|at| {
        Diagnostic::warning("this file is not UTF-8, and was read as Windows-1252")
            .with_hint("save it as UTF-8, or letters of other alphabets come out wrong")
            .at(&file.span(at..file.text.ceil_char_boundary(at + 1)))
    });
    Ok((file, warning))
}

pub(crate) struct Files<'a> {
    pub owner: &'a Mod,
    pub limits: &'a Limits,
    pub diagnostics: &'a mut Diagnostics,
    read: BTreeMap<String, Arc<SourceFile>>,
}

impl<'a> Files<'a> {
    pub fn new(owner: &'a Mod, limits: &'a Limits, diagnostics: &'a mut Diagnostics) -> Files<'a> {
        Files { owner, limits, diagnostics, read: BTreeMap::new() }
    }

    pub fn text(&mut self, path: &str) -> Result<Arc<SourceFile>> {
        if let Some(file) = self.read.get(path) {
            return Ok(file.clone());
        }
        let tree = &self.owner.tree;
        let (file, warning) =
            read_text(tree.read(path, self.limits.file_bytes), tree.shown(path), path, &self.owner.id)?;
        self.diagnostics.extend(warning);
        self.read.insert(path.to_owned(), file.clone());
        Ok(file)
    }

    pub fn text_or_report(&mut self, path: &str) -> Option<Arc<SourceFile>> {
        self.text(path).map_err(|error| self.diagnostics.push(error)).ok()
    }

    /// Windows hides extensions, so Notepad's `surge.lua.txt` looks right to its author.
    pub fn warn_if_misnamed(&mut self, path: &str) {
        let meant = stem(path);
        if extension(path) == "txt" && is_loadable(meant) {
            let warning = Diagnostic::warning("this file is not loaded, as its name ends in `.txt`");
            let warning = warning.with_hint(format!("rename it to `{meant}`"));
            self.report_on(path, warning);
        }
    }

    /// Reports something about a file as a whole.
    pub fn report_on(&mut self, path: &str, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic.at_path(self.owner.tree.shown(path), &self.owner.id));
    }

    pub fn hash_into(&self, hash: &mut Sha256) {
        let identity = [self.owner.id.as_str(), self.owner.version().unwrap_or_default()];
        for part in identity.into_iter().chain(self.read.iter().flat_map(|(path, file)| [path.as_str(), &file.text])) {
            hash.update(part);
            hash.update([0]);
        }
    }
}
