//! `skillforge serve`.

use std::path::PathBuf;

use skillforge::Result;

use super::Context;

#[derive(clap::Args)]
pub struct Args {
    /// Scenario files to offer, beside those in the mods
    #[arg(value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// The port on 127.0.0.1; 0 takes any that is free [default: 7878, or any free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Show the collection of this saved game; it is never written
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Refuse every edit
    #[arg(long)]
    read_only: bool,
}

#[cfg(feature = "workbench")]
pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    use super::output::{DIM, paint, say, say_json, status};

    const USUAL_PORT: u16 = 7878;
    const TOURS: [&str; 3] = ["demo", "arena", "kingdom"];

    // The tours need the shipped mods.
    let tours = if cx.globals.mods.is_empty() && args.scenarios.is_empty() { &TOURS[..] } else { &[] };
    let builder = tours.iter().fold(cx.builder().watch(true), |builder, name| builder.shipped_scenario(name));
    let engine = cx.load(args.scenarios.iter().fold(builder, |builder, file| builder.scenario_file(file)));
    let mut workbench = skillforge::workbench::Workbench::new(engine).read_only(args.read_only);
    if let Some(file) = &args.save {
        workbench = workbench.save(file);
    }
    let server = match workbench.listen(args.port.unwrap_or(USUAL_PORT)) {
        Err(taken) if args.port.is_none() && taken.code() == Some("port") => workbench.listen(0)?,
        listening => listening?,
    };
    if cx.globals.json {
        say_json(&serde_json::json!({ "url": server.url(), "port": server.address().port() }));
    } else {
        say(server.url());
    }
    status(paint(DIM, "Open this address in a browser. Ctrl-C stops."));
    server.run()
}

#[cfg(not(feature = "workbench"))]
pub fn run(_: &Args, _: &mut Context) -> Result<()> {
    Err(skillforge::Diagnostic::error("this build has no workbench").with_hint("build it with `--features workbench`"))
}
