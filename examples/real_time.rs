//! An action game at 60 frames a second: a hero runs, aims a laser and lays a trap, and a mod changes in mid-fight.
//!
//! Run it with `cargo run --example real_time`. It takes five seconds.

use std::error::Error;
use std::time::{Duration, Instant};

use skillforge::{Engine, Event, Fighter, Game, Matchup, Place, Point, Session};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const LAST_FRAME: u32 = 600;
/// Metres a frame.
const HERO_SPEED: f64 = 1.0 / 60.0;
const BRUTE_SPEED: f64 = 3.0 / 60.0;

fn skills(laser_damage: &str) -> String {
    format!(
        r#"[
  {{ "name": "Laser", "affects": [{{ "properties": {{
      "type": "laser", "damage": "{laser_damage}", "range": 30, "cooldown_in_ms": 700, "visual_effects": ["beam"] }} }}] }},
  {{ "name": "Spike Trap", "affects": [{{ "properties": {{
      "type": "trap_spawner", "damage": "4d6", "cooldown_in_ms": 5000 }} }}] }}
]"#
    )
}

fn main() -> Result<(), Box<dyn Error>> {
    let mods = tempfile::tempdir()?;
    let file = mods.path().join("skills.json");
    std::fs::write(&file, skills("1d4"))?;
    let engine = Engine::builder().mods_dir(mods.path()).watch(true).load();

    let mut session = Session::new(7);
    let hero = Fighter::new("Hero").stat("Health", 50.0).skill("laser").skill("spike_trap").at(0.0, 0.0);
    let brute = Fighter::new("Brute").stat("Health", 100.0).at(10.0, 0.0);
    engine.open(&mut session).start_fight(&Matchup::new([hero], [brute]).real_time())?;

    let start = Instant::now();
    for frame in 0..LAST_FRAME {
        if frame == 180 {
            // What a modder does in an editor while the game runs.
            std::fs::write(&file, skills("4d6+25"))?;
        }
        if let Some(reload) = engine.poll() {
            println!("{frame:>4}  reloaded: {}", if reload.applied { "the new numbers apply" } else { "kept the old" });
        }
        let mut game = engine.open(&mut session);
        let is_over = play_frame(&mut game, frame)?;
        game.take_events().iter().filter_map(describe).for_each(|line| println!("{frame:>4}  {line}"));
        if is_over {
            return Ok(());
        }
        std::thread::sleep((start + FRAME * (frame + 1)).saturating_duration_since(Instant::now()));
    }
    Err("the brute is still standing".into())
}

/// True once the fight is over. Any call may end it, and then gives the report.
fn play_frame(game: &mut Game<'_>, frame: u32) -> skillforge::Result<bool> {
    let (hero, brute) = (Place::attacker(1), Place::defender(1));
    let Some(view) = game.fight() else { return Ok(true) };
    let [hero_at, brute_at] = [0, 1].map(|index| view.units[index].position.unwrap_or_default());

    if frame == 30 {
        game.cast(hero, "spike_trap", &[], Some(Point::new(hero_at.x + 4.0, 0.0)))?;
    }
    // The trigger is held down, and the engine refuses it until the cooldown has passed.
    match game.cast(hero, "laser", &[], Some(brute_at)) {
        Ok(Some(_)) => return Ok(true),
        Err(refused) if refused.code() != Some("cooldown") => return Err(refused),
        _ => {}
    }
    Ok(game.move_unit(hero, Point::new(hero_at.x - HERO_SPEED, 0.0))?.is_some()
        || game.move_unit(brute, Point::new((brute_at.x - BRUTE_SPEED).max(hero_at.x + 1.0), 0.0))?.is_some()
        || game.advance_fight(FRAME)?.is_some())
}

fn describe(event: &Event) -> Option<String> {
    Some(match event {
        Event::AreaPlaced { cause, at: Some(at), .. } => format!("{} is laid at x = {:.1}", cause.name, at.x),
        Event::Damaged { cause, target, amount, health, .. } => {
            format!("{} hits {} for {amount}, leaving {health}", cause.name, target.name)
        }
        Event::BattleEnded { outcome, .. } => format!("the hero's result: {}", outcome.name()),
        Event::Diagnostic { diagnostic, .. } => diagnostic.to_string(),
        _ => return None,
    })
}
