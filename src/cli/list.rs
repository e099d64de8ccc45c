//! `skillforge list`: the definitions of one kind.

use serde_json::Value;
use skillforge::{Rarity, Result};

use super::Context;
use super::output::{DIM, PLAIN, paint, rarity_style, say, say_json, table, write_out};

#[derive(clap::Args)]
pub struct Args {
    /// skill, ability, buff, character, class, race, perk, item, stat, formula, ruleset, or a kind of the game's own
    kind: String,
    /// Print a table for a spreadsheet, which also serves as a mod's patches/KIND.csv
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let engine = cx.load(cx.builder());
    if args.csv {
        write_out(std::io::stdout(), engine.list_as_csv(&args.kind)?.as_bytes());
        return Ok(());
    }
    let definitions = engine.list(&args.kind)?;
    if cx.globals.json {
        say_json(&definitions);
    } else if definitions.is_empty() {
        say(paint(DIM, format!("No mod defines any {}.", args.kind)));
    } else {
        table(0, "<<<<", &definitions.iter().map(row).collect::<Vec<_>>());
    }
    Ok(())
}

fn row(definition: &Value) -> Vec<String> {
    let text = |key: &str| definition[key].as_str().unwrap_or_default();
    let rarity: Option<Rarity> = text("Rare").parse().ok();
    let numbers = ["Power", "Health"]
        .into_iter()
        .filter_map(|key| Some(format!("{key} {}", definition.get(key).or(definition["Stats"].get(key))?)));
    let tags: Vec<String> = [text("Rare"), text("Type"), text("Formula")]
        .into_iter()
        .filter(|tag| !tag.is_empty())
        .map(str::to_owned)
        .chain(numbers)
        .collect();
    let skills: Vec<&str> = definition["Skills"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let about = if skills.is_empty() { text("Description").to_owned() } else { skills.join(", ") };
    vec![
        paint(PLAIN, text("Id")),
        paint(rarity.map_or(PLAIN, rarity_style).bold(), text("Name")),
        paint(DIM, tags.join(" ")),
        paint(PLAIN, about),
    ]
}
