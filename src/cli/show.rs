//! `skillforge show`: one definition, who changed it and who uses it.

use serde_json::Value;
use skillforge::{Change, Result, Usage};

use super::Context;
use super::output::{BOLD, DIM, PLAIN, paint, say, say_json, table};

#[derive(clap::Args)]
pub struct Args {
    /// skill, ability, buff, character, and so on
    kind: String,
    /// The definition's id
    id: String,
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let shown = cx.load(cx.builder()).show(&args.kind, &args.id)?;
    if cx.globals.json {
        say_json(&shown);
        return Ok(());
    }
    let text = |key: &str| shown.definition[key].as_str().unwrap_or_default();
    say(format!("{} {}", paint(BOLD, text("Name")), paint(DIM, format!("({} {})", shown.kind, text("Id")))));
    if !text("Description").is_empty() {
        say(paint(PLAIN, text("Description")));
    }
    let is_default = |key: &str| shown.defaults.iter().any(|default| default == key);
    let mut fields = shown.definition.as_object().cloned().unwrap_or_default();
    fields.retain(|key, value| {
        let is_in_heading = ["Id", "Name", "Description"].contains(&key.as_str());
        let is_unused = is_blank(value) && is_default(key);
        !is_in_heading && !is_unused
    });
    section("Data", fields.iter().map(|(key, value)| field_row(key, value)));
    section("History", shown.history.iter().map(change_row));
    section("Abilities", shown.abilities.iter().map(usage_row));
    section("Used by", shown.used_by.iter().map(usage_row));
    Ok(())
}

/// Switches that were never switched on and lists that are empty would bury the rest. `--json` has them.
fn is_blank(value: &Value) -> bool {
    *value == false
        || *value == 0
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(serde_json::Map::is_empty)
}

fn section(heading: &str, rows: impl Iterator<Item = Vec<String>>) {
    let rows: Vec<_> = rows.collect();
    if !rows.is_empty() {
        say(format!("\n{}", paint(BOLD, heading)));
        table(2, "<<<<", &rows);
    }
}

fn field_row(key: &str, value: &Value) -> Vec<String> {
    let unquoted = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    vec![paint(PLAIN, key), paint(PLAIN, unquoted)]
}

fn change_row(change: &Change) -> Vec<String> {
    let action = serde_json::json!(change.action).as_str().unwrap_or_default().to_owned();
    let keys = change.keys.iter().map(|key| key.as_str()).collect::<Vec<_>>().join(", ");
    vec![
        action,
        paint(PLAIN, &change.mod_id),
        paint(DIM, format!("{}:{}", change.file, change.line)),
        paint(PLAIN, keys),
    ]
}

fn usage_row(usage: &Usage) -> Vec<String> {
    let through = usage.through.as_ref().map_or(String::new(), |through| format!("from {through}"));
    vec![
        paint(PLAIN, &usage.kind),
        paint(PLAIN, &usage.id),
        paint(DIM, format!("{}:{}", usage.file, usage.line)),
        through,
    ]
}
