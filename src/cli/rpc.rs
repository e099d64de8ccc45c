//! `skillforge rpc`: JSON-RPC 2.0 on stdio. Stdout carries replies and nothing else.

use std::io::{ErrorKind, stdin, stdout};
use std::path::PathBuf;

use skillforge::rpc::Server;
use skillforge::{Diagnostic, EngineBuilder, Limits, Result};

use super::Context;

#[derive(clap::Args)]
pub struct Args {
    /// Also load this scenario, which is in no mod [repeatable]
    #[arg(long, value_name = "FILE")]
    scenario: Vec<PathBuf>,
    /// The ids of mods to load in this order, with commas between
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    load_order: Vec<String>,
    /// The ids of mods to leave out
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    disable: Vec<String>,
    /// Change what mods may use, as in `hook_time_ms=50` [repeatable]
    #[arg(long, value_name = "NAME=N", value_parser = parse_limit)]
    limit: Vec<(String, u64)>,
    /// The most bytes that one message may have [default: 16 MiB, and 1 GiB for a save]
    #[arg(long, value_name = "N")]
    max_message_bytes: Option<usize>,
}

fn parse_limit(text: &str) -> Result<(String, u64), String> {
    let limit = text.split_once('=').and_then(|(name, number)| Some((name.to_owned(), number.parse().ok()?)));
    let limit = limit.ok_or("write a name, `=` and a whole number, as in `rounds=50`")?;
    limits(std::slice::from_ref(&limit)).map_err(|error| error.message().to_owned())?;
    Ok(limit)
}

fn limits(given: &[(String, u64)]) -> Result<Limits> {
    serde_json::from_value(given.iter().cloned().collect()).map_err(|error| Diagnostic::error(error.to_string()))
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let builder = cx.builder().watch(true).actions_as_cues(false).limits(limits(&args.limit)?);
    let builder = builder.load_order(args.load_order.iter().filter(|id| !id.is_empty()));
    let builder = args.disable.iter().filter(|id| !id.is_empty()).fold(builder, |builder, id| builder.disable(id));
    let engine = cx.load(args.scenario.iter().fold(builder, EngineBuilder::scenario_file));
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
