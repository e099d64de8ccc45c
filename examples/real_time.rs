//! A small survivor game at 60 frames a second. The game owns positions, collisions and spawning, and the engine the rules.
//!
//! Run it with `cargo run --example real_time`. A simple mind plays the hero, and the HUD is printed every two seconds.

use std::collections::BTreeMap;
use std::time::Duration;

use skillforge::{Engine, Event, Fighter, Game, Matchup, Outcome, Place, Point, Result, Session, Side, UnitStatus};

const FPS: u32 = 60;
const HERO: Place = Place { side: Side::Attacker, slot: 1 };
/// Its id, which any call for an entity takes.
const HERO_ID: &str = "ada";
const WAVES: u32 = 4;
const KILLS_A_LEVEL: u32 = 6;
/// Metres.
const SPAWN_DISTANCE: f64 = 14.0;
const TOUCH: f64 = 0.8;
/// Metres a second.
const HERO_SPEED: f64 = 2.5;
const SHOT_SPEED: f64 = 18.0;

struct Shot {
    projectile: u64,
    /// Whether it bursts, in place of hitting one unit.
    bursts: bool,
    at: Point,
    goal: Point,
}

#[derive(Clone, Copy, Debug)]
enum PickUp {
    Potion,
    Stoneskin,
    Mana,
    Amulet,
}

#[derive(Default)]
struct Arena {
    hero: Point,
    monsters: BTreeMap<Place, Point>,
    shots: Vec<Shot>,
    pick_ups: Vec<(PickUp, Point)>,
    wave: u32,
    kills: u32,
}

fn main() -> Result<()> {
    let engine =
        Engine::builder().mod_files("survivor", [("content.json", include_str!("survivor/content.json"))]).load();
    let mut session = Session::new(7);
    let ada = Fighter::new(HERO_ID).name("Ada").class("mage").at(0.0, 0.0);
    let ada = ada.stat("Level", 1.0).stat("Health", 60.0).stat("Mana", 12.0).resource("Health", 45.0);
    engine.open(&mut session).start_fight(&Matchup::new([ada], [""]).real_time().open_ended())?;

    let mut arena = Arena::default();
    for frame in 0.. {
        let game = &mut engine.open(&mut session);
        let hero = game.status(HERO_ID)?;
        if !hero.view.standing || arena.monsters.is_empty() && arena.wave == WAVES {
            break;
        }
        if frame % (2 * FPS) == 0 {
            println!("{:>3} s  {}", game.now().as_secs_f64().round(), hud(&hero));
        }
        arena.play_frame(game, &hero)?;
    }

    let report = engine.open(&mut session).stop_fight()?;
    let has_won = report.is_some_and(|report| report.outcome == Outcome::Win);
    println!("Ada {} after {} kills.", if has_won { "survives" } else { "falls" }, arena.kills);
    Ok(())
}

impl Arena {
    fn play_frame(&mut self, game: &mut Game<'_>, hero: &UnitStatus) -> Result<()> {
        if self.monsters.is_empty() {
            self.spawn_wave(game)?;
        }
        self.walk(game, hero)?;
        self.collect(game)?;
        self.shoot(game, hero)?;
        self.fly(game)?;
        self.bite(game)?;
        game.advance_fight(Duration::from_secs(1) / FPS)?;
        for event in game.take_events() {
            match event {
                Event::Died { unit, .. } => self.bury(game, unit.place())?,
                Event::Diagnostic { diagnostic, .. } => eprintln!("{diagnostic}"),
                _ => {}
            }
        }
        Ok(())
    }

    fn spawn_wave(&mut self, game: &mut Game<'_>) -> Result<()> {
        self.wave += 1;
        let count = 3 * self.wave;
        println!("       Wave {}: {count} monsters", self.wave);
        for number in 0..count {
            let (sin, cos) = (std::f64::consts::TAU * f64::from(number) / f64::from(count)).sin_cos();
            let at = Point::new(self.hero.x + SPAWN_DISTANCE * cos, self.hero.y + SPAWN_DISTANCE * sin);
            let monster = Fighter::character(if number % 3 == 2 { "spider" } else { "rat" }).at(at.x, at.y);
            self.monsters.insert(game.join_fight(Side::Defender, monster)?, at);
        }
        Ok(())
    }

    /// The hero goes for the oldest pick-up, and the monsters for the hero.
    fn walk(&mut self, game: &mut Game<'_>, hero: &UnitStatus) -> Result<()> {
        if let Some((_, goal)) = self.pick_ups.first().filter(|_| !hero.view.rooted) {
            self.hero = step(self.hero, *goal, HERO_SPEED);
        }
        let mut moves = vec![(HERO, self.hero)];
        for (monster, at) in &mut self.monsters {
            *at = step(*at, self.hero, game.stat(&monster.to_string(), "Speed")?);
            moves.push((*monster, *at));
        }
        game.move_units(&moves).map(drop)
    }

    fn collect(&mut self, game: &mut Game<'_>) -> Result<()> {
        for (pick_up, _) in self.pick_ups.extract_if(.., |(_, at)| at.distance(self.hero) < TOUCH) {
            println!("       Ada picks up: {pick_up:?}");
            match pick_up {
                PickUp::Potion => game.heal(HERO_ID, 15.0).map(drop)?,
                PickUp::Stoneskin => game.add_buff(HERO_ID, "stoneskin")?,
                PickUp::Mana => game.set_resource(HERO_ID, "Mana", 12.0)?,
                PickUp::Amulet => game.equip(HERO_ID, "amulet")?,
            }
        }
        Ok(())
    }

    fn shoot(&mut self, game: &mut Game<'_>, hero: &UnitStatus) -> Result<()> {
        let Some((_, goal)) = self.nearest_monster(self.hero) else { return Ok(()) };
        for ready in hero.abilities.iter().filter(|ability| ability.refusal.is_none()) {
            let projectile = game.launch(HERO, &ready.ability, Some(goal))?;
            self.shots.push(Shot { projectile, bursts: ready.ability == "fireball", at: self.hero, goal });
        }
        Ok(())
    }

    fn fly(&mut self, game: &mut Game<'_>) -> Result<()> {
        for mut shot in std::mem::take(&mut self.shots) {
            shot.at = step(shot.at, shot.goal, SHOT_SPEED);
            let touched = self.nearest_monster(shot.at).filter(|(_, at)| at.distance(shot.at) < TOUCH);
            if touched.is_none() && shot.at != shot.goal {
                self.shots.push(shot);
                continue;
            }
            let hit = touched.map(|(monster, _)| monster).filter(|_| !shot.bursts);
            game.land(shot.projectile, hit.as_slice(), Some(shot.at))?;
        }
        Ok(())
    }

    fn bite(&self, game: &mut Game<'_>) -> Result<()> {
        for (monster, _) in self.monsters.iter().filter(|(_, at)| at.distance(self.hero) < TOUCH) {
            let abilities = game.status(&monster.to_string())?.abilities;
            if let Some(ready) = abilities.iter().find(|ability| ability.refusal.is_none()) {
                game.cast_hitting(*monster, &ready.ability, &[HERO])?;
            }
        }
        Ok(())
    }

    fn bury(&mut self, game: &mut Game<'_>, fallen: Option<Place>) -> Result<()> {
        let Some((monster, at)) = fallen.and_then(|place| self.monsters.remove_entry(&place)) else { return Ok(()) };
        game.leave_fight(monster)?;
        self.kills += 1;
        if self.kills.is_multiple_of(4) {
            let drops = [PickUp::Amulet, PickUp::Potion, PickUp::Stoneskin, PickUp::Mana];
            self.pick_ups.push((drops[self.kills as usize / 4 % drops.len()], at));
        }
        if self.kills.is_multiple_of(KILLS_A_LEVEL) {
            level_up(game)?;
        }
        Ok(())
    }

    fn nearest_monster(&self, to: Point) -> Option<(Place, Point)> {
        let monsters = self.monsters.iter().map(|(monster, at)| (*monster, *at));
        monsters.min_by(|(_, a), (_, b)| a.distance(to).total_cmp(&b.distance(to)))
    }
}

fn level_up(game: &mut Game<'_>) -> Result<()> {
    let level = game.stat(HERO_ID, "Level")? + 1.0;
    game.set_stat(HERO_ID, "Level", level)?;
    print!("       Level {level}!");
    for ability in game.status(HERO_ID)?.abilities {
        print!(" {}: {}", ability.name, game.describe(HERO_ID, "ability", &ability.ability)?);
    }
    println!();
    Ok(())
}

fn hud(hero: &UnitStatus) -> String {
    let (health, mana) = (hero.view.health, hero.view.mana);
    let filled = (10.0 * health.current / health.max).ceil() as usize;
    let mut parts = vec![
        format!("[{:<10}] {:>2}/{}", "#".repeat(filled), health.current, health.max),
        format!("mana {:>2}", mana.current),
    ];
    for ability in &hero.abilities {
        parts.push(match (ability.cooldown, &ability.refusal_code) {
            (Some(timer), _) => format!("{} {:.1}/{} s", ability.name, timer.seconds_left, timer.seconds),
            (None, Some(code)) => format!("{} ({code})", ability.name),
            (None, None) => format!("{} ready", ability.name),
        });
    }
    for buff in &hero.view.buffs {
        parts.extend(buff.timer.map(|timer| format!("{} {:.1} s", buff.name, timer.seconds_left)));
    }
    parts.join("  |  ")
}

/// One frame's way towards a goal.
fn step(from: Point, goal: Point, speed: f64) -> Point {
    let share = speed / f64::from(FPS) / from.distance(goal);
    if share < 1.0 { Point::new(from.x + (goal.x - from.x) * share, from.y + (goal.y - from.y) * share) } else { goal }
}
