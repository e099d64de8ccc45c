//! Reads one mod's files as text, each once.

use std::collections::BTreeMap;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::Mod;
use super::outline::is_host_data;
use super::work_limits::cost;
use crate::diagnostic::Diagnostics;
use crate::source::{Decoded, SourceFile, decode, extension, is_loadable, stem};
use crate::{Diagnostic, Id, Limits, Result};

/// The folders at the top of a mod that hold its own tests.
pub(crate) const TEST_FOLDERS: [&str; 3] = ["tests", "test_suites", "integrations"];

/// Whether a path in a mod is for the engine to load, rather than for the mod's own tests.
pub(crate) fn is_content(path: &str) -> bool {
    let folder = path.split_once('/').map_or("", |(folder, _)| folder);
    !TEST_FOLDERS.iter().any(|name| name.eq_ignore_ascii_case(folder))
}

/// Windows hides extensions, so Notepad's `surge.lua.txt` looks right to its author.
pub(crate) fn is_misnamed(path: &str) -> bool {
    extension(path) == "txt" && is_loadable(stem(path))
}

pub(crate) fn is_manifest(path: &str) -> bool {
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
    pub texts: Texts,
}

/// The files of a mod that have been read, by path.
#[derive(Default)]
pub(crate) struct Texts(BTreeMap<String, Read>);

enum Read {
    Kept(Arc<SourceFile>),
    /// The host's own data, which counts only for the hash.
    Dropped,
}

impl<'a> Files<'a> {
    pub fn new(owner: &'a Mod, limits: &'a Limits, diagnostics: &'a mut Diagnostics) -> Files<'a> {
        Files { owner, limits, diagnostics, texts: Texts::default() }
    }

    pub fn text(&mut self, path: &str) -> Result<Arc<SourceFile>> {
        if let Some(Read::Kept(file)) = self.texts.0.get(path) {
            return Ok(file.clone());
        }
        let (file, warning) = read_from(self.owner, path, self.limits)?;
        self.keep(file, warning)
    }

    pub fn text_or_report(&mut self, path: &str) -> Option<Arc<SourceFile>> {
        let file = self.text(path);
        self.report_failure(file)
    }

    /// As [`Files::text_or_report`], but JSON that is the host's own business is not kept, and gives `None`.
    pub(super) fn definitions_text(&mut self, path: &str) -> Option<Arc<SourceFile>> {
        if let Some(Read::Kept(file)) = self.texts.0.get(path) {
            return Some(file.clone());
        }
        let decoded = read_from(self.owner, path, self.limits);
        let (file, warning) = self.report_failure(decoded)?;
        let is_the_hosts = || is_host_data(&file.text);
        let cached = self.owner.cache_for(path).and_then(|cache| cache.get(path));
        if warning.is_none()
            && cached.map_or_else(is_the_hosts, |cached| *cached.is_host_data.get_or_init(is_the_hosts))
        {
            self.texts.0.insert(path.to_owned(), Read::Dropped);
            return None;
        }
        let kept = self.keep(file, warning);
        self.report_failure(kept)
    }

    fn keep(&mut self, file: Arc<SourceFile>, warning: Option<Diagnostic>) -> Result<Arc<SourceFile>> {
        self.charge(&file.inner, file.text.len() * cost::TEXT_BYTE + file.line_count() * cost::LINE)?;
        self.diagnostics.extend(warning);
        self.texts.0.insert(file.inner.clone(), Read::Kept(file.clone()));
        Ok(file)
    }

    /// Counts memory that this file is about to take. Past the mod's limit, the file is refused.
    pub(super) fn charge(&self, path: &str, bytes: usize) -> Result<()> {
        let Mod { memory, tree, id, .. } = self.owner;
        memory.charge(bytes, self.limits).map_err(|error| error.at_path(tree.shown(path), id))
    }

    pub(super) fn report_failure<T>(&mut self, outcome: Result<T>) -> Option<T> {
        match outcome {
            Ok(value) => Some(value),
            Err(error) => {
                self.diagnostics.push(error);
                None
            }
        }
    }

    pub fn warn_if_misnamed(&mut self, path: &str) {
        if is_misnamed(path) {
            let warning = Diagnostic::warning("this file is not loaded, as its name ends in `.txt`");
            let warning = warning.with_hint(format!("rename it to `{}`", stem(path)));
            self.report_on(path, warning);
        }
    }

    /// Reports something about a file as a whole.
    pub fn report_on(&mut self, path: &str, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic.at_path(self.owner.tree.shown(path), &self.owner.id));
    }
}

impl Texts {
    pub fn kept(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.0.values().filter_map(|read| if let Read::Kept(file) = read { Some(file) } else { None })
    }

    pub(super) fn hash_into(&self, hash: &mut Sha256, owner: &Mod, limits: &Limits) {
        let mut add = |part: &str| {
            hash.update(part);
            hash.update([0]);
        };
        add(&owner.id);
        add(owner.version().unwrap_or_default());
        for (path, read) in &self.0 {
            add(path);
            match read {
                Read::Kept(file) => add(&file.text),
                Read::Dropped => add(read_from(owner, path, limits).as_ref().map_or("", |(file, _)| &file.text)),
            }
        }
    }
}

fn read_from(owner: &Mod, path: &str, limits: &Limits) -> Result<(Arc<SourceFile>, Option<Diagnostic>)> {
    let cache = owner.cache_for(path);
    if let Some(cached) = cache.and_then(|cache| cache.get(path)) {
        return Ok((cached.text.clone(), None));
    }
    let (file, warning) = read_text(owner.tree.read(path, limits.file_bytes), owner.tree.shown(path), path, &owner.id)?;
    if let Some(cache) = cache.filter(|_| warning.is_none()) {
        cache.keep(&file);
    }
    Ok((file, warning))
}
