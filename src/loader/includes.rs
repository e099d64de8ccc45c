//! What JSON and scenario includes share: finding the file, refusing cycles, and the limits.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::files::Files;
use super::work_limits::Suggestions;
use crate::diagnostic::nearest;
use crate::limits::size;
use crate::source::{SourceFile, Span, folder_of, resolve_path};
use crate::{Diagnostic, Result};

/// What an include counts for at the least, so that a flood of tiny ones also meets the limit.
const INCLUDE_COST: usize = 256;
/// A mod's includes together may come to this many times the limit for one file.
const MOD_ALLOWANCE: usize = 4;

/// The includes of one mod's files of one sort.
#[derive(Default)]
pub(crate) struct Includes {
    /// The paths that some other file has pulled in.
    pub included: BTreeSet<String>,
    /// The files being read, outermost first.
    open: Vec<String>,
    file_bytes: usize,
    mod_bytes: usize,
    suggestions: Suggestions,
}

impl Includes {
    /// Starts on a file that is read for its own sake.
    pub fn begin(&mut self, file: &SourceFile) {
        self.open = vec![file.inner.clone()];
        self.file_bytes = file.text.len();
    }

    /// Opens the file that `written` names at `span`, as it stands or with one of `extensions`.
    /// [`Includes::leave`] must follow when that file has been read.
    pub fn enter(
        &mut self,
        files: &mut Files<'_>,
        written: &str,
        span: &Span,
        extensions: &[&str],
    ) -> Result<Arc<SourceFile>> {
        let refuse = |message: String, hint: &str| Err(Diagnostic::error(message).with_hint(hint).at(span));
        let path = self.find(files, written, span, extensions).map_err(|error| error.at(span))?;
        if let Some(from) = self.open.iter().position(|open| *open == path) {
            let message = format!("these files include each other: {} -> {path}", self.open[from..].join(" -> "));
            return refuse(message, "remove one of the includes");
        }
        self.included.insert(path.clone());
        if self.open.len() > files.limits.nesting {
            let message = format!("includes nest deeper than the limit of {}", files.limits.nesting);
            return refuse(message, "include the innermost file directly");
        }
        let file = files.text(&path)?;
        let limit = files.limits.file_bytes;
        self.file_bytes += file.text.len() + INCLUDE_COST;
        if self.file_bytes > limit {
            let message = format!("with its includes, this is larger than the limit of {} for one file", size(limit));
            return refuse(message, "split it into files that load by themselves");
        }
        self.mod_bytes += file.text.len() + INCLUDE_COST;
        let allowance = limit.saturating_mul(MOD_ALLOWANCE);
        if self.mod_bytes > allowance {
            let message = format!("this mod's includes come to more than the limit of {}", size(allowance));
            return refuse(message, "include large files less often");
        }
        self.open.push(path);
        Ok(file)
    }

    pub fn leave(&mut self) {
        self.open.pop();
    }

    /// Whether the file being read, or its mod, has met a limit of size, so that every further include would fail.
    pub fn is_exhausted(&self, files: &Files<'_>) -> bool {
        let limit = files.limits.file_bytes;
        self.file_bytes > limit || self.mod_bytes > limit.saturating_mul(MOD_ALLOWANCE)
    }

    fn find(&mut self, files: &mut Files<'_>, written: &str, span: &Span, extensions: &[&str]) -> Result<String> {
        let wanted = resolve_path(folder_of(&span.file.inner), written).ok_or_else(|| {
            Diagnostic::error(format!("`{written}` is outside the mod"))
                .with_hint("a mod can include only its own files")
        })?;
        files.owner.note_include(&wanted);
        let tree = &files.owner.tree;
        let with_extension = || extensions.iter().find_map(|extension| tree.find(&format!("{wanted}.{extension}")));
        let found = tree.find(&wanted).or_else(with_extension).ok_or_else(|| {
            let similar = nearest(&format!("{wanted}.{}", extensions[0]), self.suggestions.among(tree.paths()));
            Diagnostic::error(format!("there is no file `{wanted}` to include"))
                .with_hint("the path starts from this file's folder")
                .suggest(similar)
        })?;
        if !found.exact {
            let warning = Diagnostic::warning(format!("`{written}` differs from the file's name in letter case"));
            files.diagnostics.push(warning.with_hint(format!("the file is `{}`", found.path)).at(span));
        }
        Ok(found.path.to_owned())
    }
}
