//! `skillforge balance`.

use skillforge::{Diagnostic, Result};

use super::Context;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args, _: &mut Context) -> Result<()> {
    Err(Diagnostic::error("this command is not built yet"))
}
