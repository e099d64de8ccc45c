//! A language server for scenarios, data files, manifests and locales.
//!
//! `skillforge lsp` serves it on stdio. A host that adds actions or behaviours in Rust can serve its own, which then
//! knows them:
//!
//! ```no_run
//! use std::io::{BufReader, stdin, stdout};
//! use skillforge::{Engine, lsp::Server};
//!
//! let server = Server::new(|folder| {
//!     Engine::builder().optional_mods_dir(folder.join("mods")).function("moon_phase", |_, _| Ok(3.into()))
//! });
//! server.serve(BufReader::new(stdin()), stdout())?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod diagnostics;
mod framing;
mod locations;
mod renaming;
mod requests;
mod session;
mod workspace;

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use self::session::Session;
use self::workspace::FindGame;
use crate::EngineBuilder;

/// How often a server with nothing to do asks whether files have changed on disk.
const IDLE_TIME: Duration = Duration::from_millis(100);

/// Speaks the Language Server Protocol with one editor.
#[must_use]
pub struct Server {
    find_game: FindGame,
}

/// How an editor left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It asked the server to shut down first.
    Orderly,
    /// It did not. The protocol wants the exit status 1 then.
    Abrupt,
}

impl Server {
    /// `find_game` says what would be loaded from a folder, with absolute paths. It is asked of each folder of the
    /// workspace, and of those above a file that is opened, until the answer has a mods directory that exists.
    pub fn new(find_game: impl Fn(&Path) -> EngineBuilder + 'static) -> Server {
        Server { find_game: Box::new(find_game) }
    }

    /// Serves until the editor says `exit`, or closes `input`. A message that makes no sense is answered with an error.
    ///
    /// # Errors
    /// If `output` cannot be written.
    pub fn serve(self, mut input: impl BufRead + Send + 'static, mut output: impl Write) -> io::Result<Ending> {
        let (sender, inbox) = mpsc::channel();
        std::thread::spawn(move || while framing::read(&mut input).is_some_and(|frame| sender.send(frame).is_ok()) {});
        let mut session = Session::new(self.find_game, &mut output);
        loop {
            // All that has been typed meanwhile is taken in first, so that it costs one load.
            let frame = match inbox.try_recv() {
                Ok(frame) => frame,
                Err(_) => {
                    session.catch_up()?;
                    match inbox.recv_timeout(IDLE_TIME) {
                        Ok(frame) => frame,
                        Err(RecvTimeoutError::Timeout) => continue,
                        Err(RecvTimeoutError::Disconnected) => return Ok(session.ending()),
                    }
                }
            };
            if session.receive(frame)?.is_break() {
                return Ok(session.ending());
            }
        }
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").finish_non_exhaustive()
    }
}
