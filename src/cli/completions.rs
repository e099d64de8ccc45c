//! `skillforge completions`: prints a script that completes commands and flags in a shell.

use clap::CommandFactory;
use clap_complete::Shell;
use skillforge::Result;

use super::output::{say, say_json};
use super::{Cli, Context};

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write the script for
    shell: Shell,
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "skillforge", &mut script);
    let script = String::from_utf8_lossy(&script);
    if cx.globals.json {
        say_json(&serde_json::json!({ "shell": args.shell.to_string(), "script": script }));
    } else {
        say(script.trim_end());
    }
    Ok(())
}
