//! One JSON file being edited, with its comments, layout, line ends and encoding kept.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::files::Folder;
use super::syntax::Tree;
use crate::analysis::{Draft, encode_like};
use crate::engine::{Library, write_atomically};
use crate::loader::read_text;
use crate::source::read_bounded;
use crate::{Diagnostic, Result};

#[derive(Clone)]
pub(super) struct Document {
    pub folder: Folder,
    inner: String,
    /// The file as it was read. `None` for a new one.
    original: Option<Vec<u8>>,
    pub tree: Tree,
}

impl Document {
    /// Reads a file, or starts it as `blank`. `None` if it is not plain JSON with comments: it has an include, say.
    pub fn open(folder: Folder, inner: &str, blank: &str, library: &Library) -> Result<Option<Document>> {
        let inner = library.mods.named(&folder.mod_id).map_or(inner, |owner| owner.tree.spelling(inner));
        let path = folder.path.join(inner);
        let shown = crate::display_path(&path);
        if real(&folder.path).zip(real(&path)).is_none_or(|(folder, path)| !path.starts_with(folder)) {
            let error = Diagnostic::error("this path is a link that leads outside the mod");
            return Err(error.with_hint("put a real file or folder in its place").at_path(shown, &folder.mod_id));
        }
        let original = path.exists().then(|| read_bounded(&path, library.registry.limits.file_bytes));
        let bytes = original.clone().unwrap_or_else(|| Ok(blank.into()));
        let (file, guessed) = read_text(bytes, shown, inner, &folder.mod_id)?;
        // Writing back a guess would spoil the letters that were guessed wrong.
        if let Some(guessed) = guessed {
            return Err(guessed.with_severity(crate::Severity::Error));
        }
        let tree = Tree::parse(&file.text);
        Ok(tree.map(|tree| Document { folder, inner: inner.to_owned(), original: original.and_then(Result::ok), tree }))
    }

    fn path(&self) -> PathBuf {
        self.folder.path.join(&self.inner)
    }

    pub fn shown(&self) -> String {
        crate::display_path(self.path())
    }

    /// Whether a diagnostic or a history that names this mod and file means this document.
    pub fn is(&self, mod_id: &str, file: &str) -> bool {
        self.folder.mod_id == mod_id && file.replace('\\', "/").ends_with(&self.inner)
    }

    /// The file as it now stands, for a load to read.
    pub fn draft(&self) -> Draft {
        Draft { path: self.path(), content: Some(self.bytes().into()) }
    }

    /// Refuses a file that changed since it was read, or that may not be changed.
    pub fn check_writable(&self) -> Result<()> {
        if std::fs::read(self.path()).ok() != self.original {
            return Err(changed_on_disk(&self.shown()));
        }
        if self.path().metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(self.unwritable("it is marked read-only"));
        }
        Ok(())
    }

    /// Replaces the file whole. One that is left with nothing is removed.
    pub fn write(&self) -> Result<()> {
        let content: String = self.tree.to_string().split_whitespace().collect();
        let written = match content.as_str() {
            "[]" | r#"{"Items":[]}"# if self.original.is_none() => Ok(()),
            "[]" | r#"{"Items":[]}"# => std::fs::remove_file(self.path()),
            _ => write_atomically(&self.path(), &self.bytes()),
        };
        written.map_err(|error| self.unwritable(error))
    }

    fn unwritable(&self, reason: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(format!("cannot write this file: {reason}"))
            .with_hint("it is untouched; check its permissions and the free space")
            .at_path(self.shown(), &self.folder.mod_id)
    }

    fn bytes(&self) -> Vec<u8> {
        let original = self.original.as_deref().unwrap_or_default();
        let (encoding, mark) = Encoding::for_bom(original).unwrap_or((encoding_rs::UTF_8, 0));
        let has_returns = encoding.decode_without_bom_handling(&original[mark..]).0.contains("\r\n");
        let text = self.tree.to_string().replace('\n', if has_returns { "\r\n" } else { "\n" });
        encode_like(original, &text)
    }
}

/// A path with its links followed, as far as it exists. `None` for a link to nothing.
fn real(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
    Some(existing.canonicalize().ok()?.join(path.strip_prefix(existing).ok()?))
}

pub(super) fn changed_on_disk(path: &str) -> Diagnostic {
    Diagnostic::error(format!("{path} changed on disk since it was opened"))
        .with_code("stale")
        .with_hint("nothing was written; look at what it holds now, then save again")
}
