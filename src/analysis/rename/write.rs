//! Writes a rename to disk: all of its files or none, each in its own encoding and with its own line ends.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use tempfile::TempPath;

use super::FileChange;
use crate::engine::write_atomically;
use crate::source::{decode, display_path};
use crate::{Diagnostic, Result};

#[derive(Debug)]
pub(super) struct Rewrite {
    path: PathBuf,
    original: Vec<u8>,
    step: Step,
}

#[derive(Debug)]
enum Step {
    Replace(Vec<u8>),
    Move(PathBuf),
}

impl Rewrite {
    pub fn of(change: &FileChange) -> Result<Rewrite> {
        let path = PathBuf::from(&change.file.path);
        let original = fs::read(&path).map_err(|error| unwritable(&path, error))?;
        if decode(&original).is_ok_and(|decoded| decoded.text != change.file.text) {
            return Err(stale(&path));
        }
        let step = match &change.moved_to {
            Some(target) => Step::Move(target.clone()),
            None => Step::Replace(edited(change, &original).ok_or_else(|| {
                Diagnostic::error("this file cannot be changed without spoiling its letters, so nothing is changed")
                    .with_hint("save it as UTF-8")
                    .at_path(&change.file.path, &change.file.mod_id)
            })?),
        };
        Ok(Rewrite { path, original, step })
    }

    /// Checks all that can be checked, and puts the new content beside the file.
    fn stage(&self) -> Result<Option<TempPath>> {
        let failed = |error| unwritable(&self.path, error);
        if fs::read(&self.path).map_err(failed)? != self.original {
            return Err(stale(&self.path));
        }
        let permissions = fs::metadata(&self.path).map_err(failed)?.permissions();
        let content = match &self.step {
            _ if permissions.readonly() => return Err(failed(io::Error::other("it is marked read-only"))),
            Step::Replace(content) => content,
            // Where letter case does not count, a file may move onto itself.
            Step::Move(target) if target.exists() && !same_file::is_same_file(&self.path, target).unwrap_or(false) => {
                return Err(unwritable(target, io::Error::other("there is one of this name already")));
            }
            Step::Move(_) => return Ok(None),
        };
        let write = || {
            let folder = self.path.canonicalize()?.with_file_name("");
            let mut staged =
                tempfile::Builder::new().prefix(".skillforge-").make_in(folder, |path| File::create_new(path))?;
            staged.write_all(content)?;
            staged.as_file().set_permissions(permissions)?;
            staged.as_file().sync_all()?;
            Ok(Some(staged.into_temp_path()))
        };
        write().map_err(failed)
    }

    fn commit(&self, staged: Option<TempPath>) -> io::Result<()> {
        match (&self.step, staged) {
            (Step::Move(target), _) => fs::rename(&self.path, target),
            (Step::Replace(_), Some(staged)) => Ok(staged.persist(self.path.canonicalize()?)?),
            (Step::Replace(_), None) => Ok(()),
        }
    }

    fn undo(&self) -> io::Result<()> {
        match &self.step {
            Step::Move(target) => fs::rename(target, &self.path),
            Step::Replace(_) => write_atomically(&self.path, &self.original),
        }
    }
}

pub(super) fn apply(rewrites: &[Rewrite]) -> Result<()> {
    let staged: Vec<Option<TempPath>> = rewrites.iter().map(Rewrite::stage).collect::<Result<_>>()?;
    for (done, (rewrite, staged)) in rewrites.iter().zip(staged).enumerate() {
        let Err(error) = rewrite.commit(staged) else { continue };
        let mut error = unwritable(&rewrite.path, error);
        for earlier in rewrites[..done].iter().rev() {
            if let Err(reason) = earlier.undo() {
                error = error.with_note(format!("but {} could not be put back: {reason}", display_path(&earlier.path)));
            }
        }
        return Err(error);
    }
    Ok(())
}

/// The file's bytes with the edits made. `None` if they are not in an encoding that can be written back.
fn edited(change: &FileChange, original: &[u8]) -> Option<Vec<u8>> {
    let (encoding, mark) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let written = encoding.decode_without_bom_handling_and_without_replacement(&original[mark..])?;
    let text = &change.file.text;
    let line_end = if written.contains("\r\n") { "\r\n" } else { "\n" };
    // The edits are placed in the text as it was loaded, in which each line ends in `\n` alone.
    let mut rest = &*written;
    let mut take = |loaded: &str| {
        let before = rest;
        for (index, line) in loaded.split('\n').enumerate() {
            if index > 0 {
                rest = ["\r\r\n", "\r\n", "\r", "\n"].into_iter().find_map(|end| rest.strip_prefix(end))?;
            }
            rest = rest.strip_prefix(line)?;
        }
        Some(&before[..before.len() - rest.len()])
    };
    let mut result = String::new();
    let mut copied = 0;
    for (range, new) in &change.edits {
        result += take(&text[copied..range.start])?;
        take(&text[range.clone()])?;
        result += &new.replace('\n', line_end);
        copied = range.end;
    }
    Some(encode_like(original, &(result + rest)))
}

/// A text in the encoding of `original`, and with its byte-order mark.
pub(crate) fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let mut bytes = original[..mark].to_vec();
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend(text.bytes());
    }
    bytes
}

fn unwritable(path: &Path, reason: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write this file: {reason}"))
        .with_hint("nothing is changed; check its permissions and the free space")
        .at_path(display_path(path), "")
}

fn stale(path: &Path) -> Diagnostic {
    Diagnostic::error("this file has changed since it was read")
        .with_code("stale")
        .with_hint("nothing is changed; try again")
        .at_path(display_path(path), "")
}
