//! The command line: a file for each command.

mod assignments;
mod balance;
mod battle;
mod check;
mod completions;
mod context;
mod explain;
mod init;
mod list;
#[cfg(feature = "lsp")]
mod lsp;
mod narration;
mod new;
mod output;
mod pack;
mod play;
mod policies;
mod rename;
mod replay;
mod roll;
mod rpc;
mod run;
#[cfg(feature = "workbench")]
mod serve;
mod show;
mod sim;
mod test;
mod tune;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::context::{Context, Globals};

/// A modding engine for skills, buffs and battles: JSON and Lua, reloaded while the game runs.
#[derive(Parser)]
#[command(
    name = "skillforge",
    version,
    after_help = "New here? `skillforge run` plays a demo, and `skillforge init my_game` starts a game of your own."
)]
struct Cli {
    #[command(flatten)]
    globals: Globals,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play a scenario; with no file, the demo
    Run(run::Args),
    /// Fight one battle between characters
    Battle(battle::Args),
    /// Play a recording of a battle or a run again, and say where play departs from it
    Replay(replay::Args),
    /// Load everything and report every problem
    Check,
    /// List the definitions of a kind
    List(list::Args),
    /// Show a definition, who changed it and who uses it
    Show(show::Args),
    /// Roll a formula, or show its distribution
    Roll(roll::Args),
    /// Fight many battles and report the rates
    Sim(sim::Args),
    /// Find the value of a key that gives a wanted win rate
    Tune(tune::Args),
    /// Rank every skill, ability, item, perk, class, race or character by what it adds to a team's win rate
    Balance(balance::Args),
    /// Run the scenarios and replays under each mod's tests/
    Test(test::Args),
    /// Make a game folder with the shipped mods and a scenario
    Init(init::Args),
    /// Scaffold a mod, skill, buff or ability
    New(new::Args),
    /// Give a definition another id, wherever it is named
    Rename(rename::Args),
    /// Check a mod and write it as a zip
    Pack(pack::Args),
    /// Open the workbench, a local web page
    #[cfg(feature = "workbench")]
    Serve(serve::Args),
    /// Serve JSON-RPC 2.0 on stdio, a message on each line
    Rpc(rpc::Args),
    /// Serve the Language Server Protocol on stdio, for an editor
    #[cfg(feature = "lsp")]
    Lsp(lsp::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

pub fn main() -> ExitCode {
    let Cli { globals, command } = Cli::parse();
    if let Ok(filter) = tracing_subscriber::EnvFilter::try_from_default_env() {
        tracing_subscriber::fmt().with_env_filter(filter).with_writer(anstream::stderr).init();
    }
    let cx = &mut Context::new(globals);
    let outcome = match command {
        Command::Run(args) => run::run(&args, cx),
        Command::Battle(args) => battle::run(&args, cx),
        Command::Replay(args) => replay::run(&args, cx),
        Command::Check => check::run(cx),
        Command::List(args) => list::run(&args, cx),
        Command::Show(args) => show::run(&args, cx),
        Command::Roll(args) => roll::run(&args, cx),
        Command::Sim(args) => sim::run(&args, cx),
        Command::Tune(args) => tune::run(&args, cx),
        Command::Balance(args) => balance::run(&args, cx),
        Command::Test(args) => test::run(&args, cx),
        Command::Init(args) => init::run(&args, cx),
        Command::New(args) => new::run(&args, cx),
        Command::Rename(args) => rename::run(&args, cx),
        Command::Pack(args) => pack::run(&args, cx),
        #[cfg(feature = "workbench")]
        Command::Serve(args) => serve::run(&args, cx),
        Command::Rpc(args) => rpc::run(&args, cx),
        #[cfg(feature = "lsp")]
        Command::Lsp(args) => lsp::run(&args, cx),
        Command::Completions(args) => completions::run(&args, cx),
    };
    if let Err(error) = outcome {
        cx.report(&error);
        cx.fail();
    }
    // A reader that has seen enough, such as `head`, is no failure.
    if let Some(error) = output::lost_output().filter(|error| error.kind() != std::io::ErrorKind::BrokenPipe) {
        let error = skillforge::Diagnostic::error(format!("cannot write the output: {error}"));
        cx.report(&error.with_hint("check the free space where it goes"));
    }
    cx.status()
}
