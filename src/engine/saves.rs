//! Saves on disk.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;
use tempfile::TempPath;

use crate::source::{Decoded, SourceFile, decode, display_path, read_bounded};
use crate::{Diagnostic, Id, Result, Session};

const LARGEST_SAVE: usize = 1 << 30;
const RETRY_TIME: Duration = Duration::from_millis(10);

impl Session {
    /// Writes the session to a file. A write that fails or is interrupted leaves an earlier save whole.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        write_atomically(path, self.save_to_string().as_bytes()).map_err(|error| cannot_write(path, &error))
    }

    /// Reads a file that [`Session::save`] wrote.
    ///
    /// # Errors
    /// If it cannot be read, is damaged, or comes from a newer release. The file is left as it is.
    pub fn load(path: impl AsRef<Path>) -> Result<Session> {
        let path = path.as_ref();
        let shown = display_path(path);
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

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write the save: {error}"))
        .with_hint("an earlier save is untouched; check the folder, its permissions and the free space")
        .at_path(display_path(path), "")
}

/// The sole right to play on from one save, until this is dropped or the process ends.
///
/// Two programs that load one save and both write it back lose the progress of one. Each should hold this from before
/// [`Session::load`] until after [`Session::save`].
///
/// ```
/// use std::time::Duration;
/// use skillforge::{SaveLock, Session};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("slot1.json");
/// let lock = SaveLock::acquire(&path, Duration::from_secs(5))?;
/// assert_eq!(SaveLock::acquire(&path, Duration::ZERO).unwrap_err().code(), Some("busy"));
/// Session::new(7).save(&path)?;
/// drop(lock);
/// # Ok::<(), skillforge::Diagnostic>(())
/// ```
#[derive(Debug)]
#[must_use = "the save is locked only while this is kept"]
pub struct SaveLock {
    /// A hidden file beside the save is what is locked, as each write replaces the save itself.
    path: PathBuf,
    _locked: Handle,
}

impl SaveLock {
    /// Locks a save, which need not exist yet. It waits for up to `patience` if another holds it.
    ///
    /// # Errors
    /// With the code `busy` if the other still holds it then; or if the save's folder cannot be written.
    pub fn acquire(save: impl AsRef<Path>, patience: Duration) -> Result<SaveLock> {
        let save = save.as_ref();
        let started = Instant::now();
        loop {
            match SaveLock::try_acquire(save) {
                Ok(lock) => return Ok(lock),
                Err(TryLockError::Error(error)) => return Err(cannot_write(save, &error)),
                Err(TryLockError::WouldBlock) if started.elapsed() < patience => std::thread::sleep(RETRY_TIME),
                Err(TryLockError::WouldBlock) => {
                    let error = Diagnostic::error("this save is in use by another program").with_code("busy");
                    let hint = "it has been left as it is; end that game first, or save under another name";
                    return Err(error.with_hint(hint).at_path(display_path(save), ""));
                }
            }
        }
    }

    fn try_acquire(save: &Path) -> Result<SaveLock, TryLockError> {
        let save = target_of(save).map_err(TryLockError::Error)?;
        let path = save.with_file_name(format!(".{}.lock", save.file_name().unwrap_or_default().to_string_lossy()));
        let file = File::options().write(true).create(true).truncate(false).open(&path).map_err(TryLockError::Error)?;
        match file.try_lock() {
            // Where there are no locks, a game that can be saved is better than none.
            Err(TryLockError::Error(error)) if error.kind() == ErrorKind::Unsupported => {}
            outcome => outcome?,
        }
        let locked = Handle::from_file(file).map_err(TryLockError::Error)?;
        // The last holder may have removed the file after it was opened here.
        if Handle::from_path(&path).is_ok_and(|there| there == locked) {
            Ok(SaveLock { path, _locked: locked })
        } else {
            Err(TryLockError::WouldBlock)
        }
    }
}

impl Drop for SaveLock {
    fn drop(&mut self) {
        // One that is left behind does no harm.
        _ = std::fs::remove_file(&self.path);
    }
}

/// The file that writing to a path replaces, in a folder that exists.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    // A rename would put the new file in the place of a device or a pipe.
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("that path is not an ordinary file"));
    }
    std::fs::create_dir_all(path.with_file_name(""))?;
    Ok(path)
}

/// Writes a temporary file beside the target, and renames it. A link is followed, and permissions are kept.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = target_of(path)?;
    let earlier = std::fs::metadata(&path).ok();
    let folder = path.with_file_name("");
    let mut temporary =
        tempfile::Builder::new().prefix(".skillforge-").make_in(folder, |path| File::create_new(path))?;
    temporary.write_all(bytes)?;
    if let Some(earlier) = earlier {
        temporary.as_file().set_permissions(earlier.permissions())?;
    }
    temporary.as_file().sync_all()?;
    rename_over(temporary.into_temp_path(), &path)
}

/// Windows refuses to replace a file that another program has open, as virus scanners and indexers do for a moment.
fn rename_over(mut temporary: TempPath, target: &Path) -> io::Result<()> {
    const PATIENCE: Duration = Duration::from_secs(2);
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;

    let started = Instant::now();
    while let Err(refusal) = temporary.persist(target) {
        let is_in_use =
            cfg!(windows) && matches!(refusal.error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION));
        if !is_in_use || started.elapsed() > PATIENCE {
            return Err(refusal.error);
        }
        temporary = refusal.path;
        std::thread::sleep(RETRY_TIME);
    }
    Ok(())
}
