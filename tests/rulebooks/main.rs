//! Rules that mods write: steps, questions, declared hooks, resources, and the four example games.

mod auto_battles;
mod failures;
mod faults;
mod field;
mod games;
mod holdings;
mod isolation;
mod questions;
mod saves;
mod steps;
#[path = "../support/mod.rs"]
mod support;

use skillforge::{BattleReport, Engine, EngineBuilder, Event, Matchup, Session};

/// Two units that poke each other for 1, under the ruleset `default` with the script `rules`.
const DUEL: &str = r#"[
  { "Kind": "ruleset", "Id": "default", "Behavior": "rules", "MaxRounds": 2 },
  { "Kind": "ability", "Id": "poke", "Damage": 1, "DamageType": "physical" },
  { "Kind": "character", "Items": [
    { "Id": "ann", "Health": 10, "Abilities": ["poke"] },
    { "Id": "bo", "Health": 10, "Abilities": ["poke"] }
  ]}
]"#;

fn rules_script(body: &str) -> String {
    format!("local rules = extend('default_rules')\n{body}\nreturn rules")
}

/// The duel with these functions in its rules, and with these files in a mod that builds on it.
fn duel(rules: &str, files: &[(&str, &str)]) -> EngineBuilder {
    let script = rules_script(rules);
    let base = [("manifest.json", r#"{ "base": true }"#), ("duel.json", DUEL), ("rules.lua", &script)];
    Engine::builder().mod_files("duel", base).mod_files("more", files.iter().copied().chain([("empty.json", "[]")]))
}

fn fight(builder: EngineBuilder) -> BattleReport {
    support::clean(builder.load()).open(&mut Session::new(1)).battle(&Matchup::new(["ann"], ["bo"])).unwrap()
}

fn logged(events: &[Event]) -> Vec<&str> {
    events
        .iter()
        .filter_map(|event| if let Event::Log { text, .. } = event { Some(text.as_str()) } else { None })
        .collect()
}

/// Steps through a fight of the duel, in which the scenario decides for both.
#[track_caller]
fn step_through(builder: EngineBuilder, lines: &str) -> Vec<Event> {
    support::play(builder, &format!("action battle.start allies=ann enemies=bo play=both\n{lines}"))
}
