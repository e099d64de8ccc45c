//! A whole embedding: load a mod, grant its skill, fight, read what happened, and save.

use skillforge::{Engine, Event, Fighter, Matchup, Session};

const SKILL: &str = r#"{ "Kind": "skill", "Id": "courage", "Value": 0.5 }"#;
const SCRIPT: &str = "return { get_power_modifier = function(self) return 1 + self.value end }";

fn main() -> skillforge::Result<()> {
    // A game would add `.mods_dir("mods")`, for what its players install.
    let engine = Engine::builder().mod_files("base", [("skills.json", SKILL), ("courage.lua", SCRIPT)]).load();
    for problem in engine.diagnostics() {
        eprintln!("{}", problem.render(false));
    }

    let mut session = Session::new(7);
    let mut game = engine.open(&mut session);
    game.grant_skill("courage")?;

    let hero = Fighter::new("player_42").name("Ada").stat("Power", 100.0);
    let troll = Fighter::new("troll").name("Troll").stat("Power", 120.0);
    let report = game.battle(&Matchup::new([hero], [troll]))?;
    for event in &report.events {
        if let Event::PowerCalculated { unit, base, power, .. } = event {
            println!("{}: {base} becomes {power:.0}", unit.name);
        }
    }
    println!("Ada's outcome: {:?}", report.outcome);
    println!("The save has {} bytes.", session.save_to_string().len());
    Ok(())
}
