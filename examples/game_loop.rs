//! A small game loop. Each frame takes in changed mods, moves the clock, acts on the input and shows the events.
//!
//! The input is scripted, so that the example ends by itself: the player takes each first option, and attacks with
//! the first ability that is ready. Name a folder of mods to have it loaded too, and reloaded as it changes.

use std::time::Duration;

use skillforge::{Choice, Engine, Event, Game, Progress, Result, Session, printable};

const FRAME: Duration = Duration::from_millis(50);

const CHARACTERS: &str = r#"{ "Kind": "character", "Items": [
    { "Id": "ada", "Health": 30, "STR": 3, "Abilities": ["slash"] },
    { "Id": "troll", "Health": 24, "STR": 1, "Abilities": ["slash"] }
] }"#;
const ABILITY: &str =
    r#"{ "Kind": "ability", "Id": "slash", "Team": "enemy", "Damage": "1d6 + STR", "DamageType": "physical" }"#;
const BRIDGE: &str = r#"scene: bridge
---
action party.add id=ada
select "A troll holds the bridge."
option "Fight" -> :fight
option "Go around" -> :done
:fight
action battle.init enemies=troll
when "battle.outcome == 'WIN'" else=done
action purse.pay gold=25
:done
text "The road goes on."
"#;

#[derive(serde::Deserialize)]
struct Pay {
    gold: f64,
}

fn main() -> Result<()> {
    let files = [("characters.json", CHARACTERS), ("slash.json", ABILITY), ("scenarios/bridge.scenario", BRIDGE)];
    let builder = Engine::builder().mod_files("base", files).watch(true).action("purse.pay", |ctx, pay: Pay| {
        ctx.set_flag("gold", ctx.flag("gold").as_number().unwrap_or(0.0) + pay.gold)
    });
    let engine = std::env::args_os().skip(1).fold(builder, |builder, folder| builder.mods_dir(folder)).load();
    engine.diagnostics().iter().for_each(|problem| eprintln!("{problem}"));

    let (mut session, mut progress) = (Session::new(7), None);
    while progress != Some(Progress::Ended) {
        if let Some(reload) = engine.poll() {
            println!("{}", if reload.applied { "(reloaded)" } else { "(the last good mods stay)" });
            reload.diagnostics.iter().for_each(|problem| eprintln!("{problem}"));
        }
        let mut game = engine.open(&mut session);
        game.play_scenario_fights(true);
        game.advance_clock(FRAME);
        progress = Some(if progress.is_none() { game.start_scene("bridge")? } else { take_input(&mut game)? });
        game.take_events().iter().for_each(show);
        std::thread::sleep(FRAME);
    }
    println!("Gold: {}", engine.open(&mut session).flag("gold").as_number().unwrap_or(0.0));
    Ok(())
}

fn take_input(game: &mut Game<'_>) -> Result<Progress> {
    match game.resume() {
        Progress::Choice { .. } => game.choose(1),
        Progress::Fight => {
            let options = game.fight().and_then(|fight| fight.decision).map(|asked| asked.options).unwrap_or_default();
            let attack = options.iter().find(|option| option.refusal.is_none()).map(|option| {
                Choice::ability(&option.ability, option.targets.first().and_then(|target| target.place()))
            });
            game.decide(&attack.unwrap_or(Choice::Auto))?;
            Ok(game.resume())
        }
        other => Ok(other),
    }
}

fn show(event: &Event) {
    let line = match event {
        Event::Text { text, .. } => text.clone(),
        Event::Choice { prompt, options, .. } => format!("{prompt} [{}]", options.join(" / ")),
        Event::Chosen { text, .. } => format!("> {text}"),
        Event::Damaged { target, amount, health, .. } => format!("{} takes {amount} and has {health}.", target.name),
        Event::Died { unit, .. } => format!("{} falls.", unit.name),
        Event::Diagnostic { diagnostic, .. } => diagnostic.to_string(),
        _ => return,
    };
    println!("{}", printable(&line));
}
