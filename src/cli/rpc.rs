//! `skillforge rpc`: JSON-RPC 2.0 on stdio. Stdout carries replies and nothing else.

use std::io::{ErrorKind, stdin, stdout};
use std::path::PathBuf;

use skillforge::rpc::Server;
use skillforge::{Diagnostic, EngineBuilder, Result};

use super::Context;

#[derive(clap::Args)]
pub struct Args {
    /// Also load this scenario, which is in no mod [repeatable]
    #[arg(long, value_name = "FILE")]
    scenario: Vec<PathBuf>,
    /// The most bytes that one message may have [default: 16 MiB]
    #[arg(long, value_name = "N")]
    max_message_bytes: Option<usize>,
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let engine = cx.load(args.scenario.iter().fold(cx.builder().watch(true), EngineBuilder::scenario_file));
    let mut server = Server::new(engine);
    if let Some(bytes) = args.max_message_bytes {
        server = server.with_message_limit(bytes);
    }
    match server.serve_lines(stdin().lock(), stdout().lock()) {
        // A client that has gone is the usual way to end.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot talk to the client: {error}")))
        }
        _ => Ok(()),
    }
}
