//! Saves on disk.

use std::io::{self, Write};
use std::path::Path;

use crate::source::{Decoded, SourceFile, decode, read_bounded};
use crate::{Diagnostic, Id, Result, Session};

const LARGEST_SAVE: usize = 1 << 30;

impl Session {
    /// Writes the session to a file. A write that fails or is interrupted leaves an earlier save whole.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        write_atomically(path, self.save_to_string().as_bytes()).map_err(|error| {
            let error = Diagnostic::error(format!("cannot write the save: {error}"));
            error
                .with_hint("an earlier save is untouched; check the folder, its permissions and the free space")
                .at_path(path.to_string_lossy(), "")
        })
    }

    /// Reads a file that [`Session::save`] wrote.
    ///
    /// # Errors
    /// If it cannot be read, is damaged, or comes from a newer release. The file is left as it is.
    pub fn load(path: impl AsRef<Path>) -> Result<Session> {
        let path = path.as_ref();
        let shown = path.to_string_lossy().into_owned();
        let text = read_bounded(path, LARGEST_SAVE).and_then(|bytes| match decode(&bytes)? {
            Decoded { text, guessed_at: None } => Ok(text),
            _ => Err("it is damaged, or is no longer UTF-8".to_owned()),
        });
        let text = text.map_err(|reason| {
            let error = Diagnostic::error(format!("cannot read this save: {reason}")).with_code("bad_save");
            error.with_hint("it has been left as it is; restore a copy, or save under another name").at_path(&shown, "")
        })?;
        Session::read(&SourceFile::new(shown, String::new(), Id::default(), text).whole())
    }
}

/// Writes a temporary file beside the target, and renames it. A link is followed, and permissions are kept.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let earlier = std::fs::metadata(&path).ok();
    // A rename would put the new file in the place of a device or a pipe.
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        return Err(io::Error::other("that path is not an ordinary file"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut temporary =
        tempfile::Builder::new().prefix(".skillforge-").make_in(folder, |path| std::fs::File::create_new(path))?;
    temporary.write_all(bytes)?;
    if let Some(earlier) = earlier {
        temporary.as_file().set_permissions(earlier.permissions())?;
    }
    temporary.as_file().sync_all()?;
    temporary.persist(&path).map(drop).map_err(|error| error.error)
}
