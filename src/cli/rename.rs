//! `skillforge rename`: gives a definition another id.

use skillforge::Result;

use super::Context;
use super::context::LAYOUT;
use super::output::{BOLD, DIM, GOOD, WARN, count, paint, say, say_json, status, table};

#[derive(clap::Args)]
pub struct Args {
    /// Such as skill, buff, character, stat, or a kind that a mod declares
    kind: String,
    /// Its id
    old: String,
    /// The id that it is to have
    new: String,
    /// Only show what would change
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let engine = cx.load(cx.globals.builder_with_scenarios(&LAYOUT).mod_tests());
    let rename = engine.rename(&args.kind, &args.old, &args.new)?;
    if !args.dry_run {
        rename.apply()?;
    }
    if cx.globals.json {
        say_json(&rename);
        return Ok(());
    }
    // Two on one line are two places, so these are not reported once a line as other problems are.
    for doubt in &rename.unsure {
        status(doubt.render(true) + "\n");
    }
    let row = |file: &skillforge::RenamedFile| {
        let change = file.moved_to.as_ref().map_or_else(|| count(file.edits, "edit"), |path| format!("-> {path}"));
        vec![file.file.clone(), paint(DIM, change)]
    };
    table(2, "<<", &rename.files.iter().map(row).collect::<Vec<_>>());
    let deed = if args.dry_run { paint(BOLD, "Would rename") } else { paint(GOOD, "Renamed") };
    let files = count(rename.files.len(), "file");
    say(format!("{deed} the {} `{}` to `{}` in {files}.", rename.kind, rename.old, rename.new));
    if !rename.unsure.is_empty() {
        say(paint(WARN, format!("{} may need a hand.", count(rename.unsure.len(), "place"))));
    }
    Ok(())
}
