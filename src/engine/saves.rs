//! Saves on disk.

use std::io::{self, Write};
use std::path::Path;

use crate::loader::read_text;
use crate::source::read_bounded;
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
        let (file, _) =
            read_text(read_bounded(path, LARGEST_SAVE), path.to_string_lossy().into_owned(), "", &Id::default())?;
        Session::read(&file.whole())
    }
}

/// Writes a temporary file beside the target, and renames it. A link is followed, and permissions are kept.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut temporary =
        tempfile::Builder::new().prefix(".skillforge-").make_in(folder, |path| std::fs::File::create_new(path))?;
    temporary.write_all(bytes)?;
    if let Ok(earlier) = std::fs::metadata(&path) {
        temporary.as_file().set_permissions(earlier.permissions())?;
    }
    temporary.as_file().sync_all()?;
    temporary.persist(&path).map(drop).map_err(|error| error.error)
}
