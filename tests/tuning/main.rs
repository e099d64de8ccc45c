//! Finding the number: what abilities do, `--set`, sweeps, `tune` and tables, on games whose answers are known on paper.

#[path = "../support/mod.rs"]
mod support;

mod abilities;
mod assignments;
mod sweeps;
mod tables;
mod tune;

use skillforge::{Engine, Matchup};
use support::Folder;

/// With no variance, a unit of 100 beats the wall exactly when its skill doubles its power.
const CASINO: [(&str, &str); 4] = [
    (
        "game.json",
        r#"[
  // Doubles its holder's power with this chance.
  { "Kind": "skill", "Id": "gamble", "Value": 0.3 /* of 1 */ },
  { "Kind": "skill", "Id": "hump", "Value": 0.1 },
  { "Kind": "skill", "Id": "dice", "Value": { "count": 1 } },
  { "Kind": "character", "Id": "gambler", "Power": 100, "Skills": ["gamble"] },
  { "Kind": "character", "Id": "camel", "Power": 100, "Skills": ["hump"] },
  { "Kind": "character", "Id": "roller", "Power": 100, "Skills": ["dice"] },
  { "Kind": "character", "Id": "wall", "Power": 150 },
  { "Kind": "ruleset", "Id": "default", "Variance": [1, 1] }
]"#,
    ),
    ("gamble.lua", "return { get_power_modifier = function(self, ctx) return ctx:chance(self.value) and 2 or 1 end }"),
    (
        // The chance rises to 80% at a value of 0.5, and falls again.
        "hump.lua",
        "return { get_power_modifier = function(self, ctx)
           return ctx:chance(3.2 * self.value * (1 - self.value)) and 2 or 1
         end }",
    ),
    (
        // One six among so many dice.
        "dice.lua",
        "return { get_power_modifier = function(self, ctx) return ctx:chance(1 - (5 / 6) ^ self.value.count) and 2 or 1 end }",
    ),
];

/// The archer shoots first, and wins exactly when its one arrow does 10 or more. Otherwise the ogre fells it.
const RANGE: [(&str, &str); 1] = [(
    "game.json",
    r#"[
  { "Kind": "ruleset", "Id": "default", "Initiative": "Speed" },
  { "Kind": "ability", "Id": "arrow", "Damage": "1d10+2", "DamageType": "physical" },
  { "Kind": "ability", "Id": "club", "Damage": 50, "DamageType": "physical" },
  { "Kind": "character", "Id": "archer", "Stats": { "Health": 5, "Speed": 2 }, "Abilities": ["arrow"] },
  { "Kind": "character", "Id": "ogre", "Health": 10, "Speed": 1, "Abilities": ["club"] }
]"#,
)];

fn casino() -> Engine {
    support::engine(&CASINO)
}

fn duel(attacker: &str, defender: &str) -> Matchup {
    Matchup::new([attacker], [defender]).seed(1)
}

/// A game folder whose one mod, `mods/game`, has these files. Run commands in it with `--mods mods`.
fn folder(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[]);
    for (path, text) in files {
        folder.write(&format!("mods/game/{path}"), text);
    }
    folder
}

fn example(game: &str) -> skillforge::EngineBuilder {
    Engine::builder().mods_dir(format!("{}/examples/games/{game}", env!("CARGO_MANIFEST_DIR")))
}
