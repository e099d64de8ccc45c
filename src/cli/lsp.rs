//! `skillforge lsp`: the language server, on stdio. Stdout carries its messages and nothing else.

use std::io::{BufReader, ErrorKind, stdin, stdout};
use std::path::{Component, Path, PathBuf};

use skillforge::lsp::{Ending, Server};
use skillforge::{Diagnostic, Result};

use super::Context;
use super::context::Layout;

#[derive(clap::Args)]
pub struct Args {
    /// Has no effect: some editors pass it, and stdio is the only transport
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(_: &Args, cx: &mut Context) -> Result<()> {
    let mut globals = cx.globals.clone();
    globals.mods = globals.mods.iter().map(|path| resolved(path)).collect();
    let server = Server::new(move |folder| {
        let Layout { game, mods } = Layout::find_from(folder);
        let layout = Layout { game: resolved(&folder.join(game)), mods: resolved(&folder.join(mods)) };
        globals.builder_with_scenarios(&layout)
    });
    match server.serve(BufReader::new(stdin()), stdout().lock()) {
        Ok(Ending::Orderly) => {}
        Ok(_) => cx.fail(),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => cx.fail(),
        Err(error) => return Err(Diagnostic::error(format!("cannot talk to the editor: {error}"))),
    }
    Ok(())
}

/// Absolute, and without `..`. Links stay, as an editor names a file by the way that it was opened.
fn resolved(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match part {
            Component::ParentDir => _ = resolved.pop(),
            part => resolved.push(part),
        }
    }
    resolved
}
