//! Each format version of saves, which every later release must open.
//!
//! `fixtures/save-v1.json` and `save-v2.json` were made by `play_until_paused` on the mods in `fixtures/save-v1/`. Once a
//! release has written a format, its fixture must not change: a failure here calls for a default or a migration. Until
//! then, this writes the latest anew:
//!
//! ```sh
//! SKILLFORGE_WRITE_FIXTURE=1 cargo test --test save_format
//! ```

mod support;

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

use serde_json::Value;
use skillforge::{
    Choice, Engine, EngineBuilder, Event, Fighter, Game, Matchup, Place, Progress, Result, Session, Side,
};

const MODS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/save-v1");

const VERSION_1: &str = include_str!("fixtures/save-v1.json");

static VERSION_2: LazyLock<String> = LazyLock::new(|| {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/save-v2.json");
    if std::env::var_os("SKILLFORGE_WRITE_FIXTURE").is_some() {
        play_until_paused().unwrap().save(path).unwrap();
    }
    std::fs::read_to_string(path).unwrap()
});

fn mods() -> EngineBuilder {
    Engine::builder().mods_dir(MODS)
}

/// Leaves a scenario waiting at a choice, and another in a fight that waits for a reaction.
fn play_until_paused() -> Result<Session> {
    let mut session = Session::new(2024);
    support::clean(mods().load()).open(&mut session).grant_skill("keepsake")?;
    let mut game = mods().disable("extra").clock(|| Duration::ZERO).load().open(&mut session);

    game.grant_skill("veteran")?;
    game.equip_action("ann", "bolt")?;
    game.remove_skill_from("ann", "timid")?;
    game.grant_skill_to("bo", "tough")?;
    ["ann", "bo", "cy"].into_iter().try_for_each(|who| game.add_to_party(who))?;
    game.set_flag("gold", 12);
    game.set_flag("title", "Ån \"the Bold\"");
    build_estate(&mut game)?;

    game.start_fight(&Matchup::new([Fighter::entity("ann")], ["rat"]).played_by_host(Side::Attacker))?;
    game.decide(&Choice::ability("bolt", [Place::defender(1)]))?;
    game.add_buff("ann", "rage")?;
    game.set_time(Duration::from_secs(40));
    game.add_buff("ann", "rage")?;
    game.damage("rat", 3.0)?;

    game.play_scenario_fights(true);
    game.start_scene("inn")?;
    game.start_scene("woods")?;
    game.decide(&Choice::ability("snare", []))?;
    game.decide(&Choice::charge("smash"))?;
    game.decide(&Choice::ability("parry", []))?;
    game.force_draws(&[0.5]);
    drop(game);
    Ok(session)
}

fn build_estate(game: &mut Game<'_>) -> Result<()> {
    for (id, entity_type) in [("keep", "Castle"), ("ruin", "Castle"), ("farm", "Farm")] {
        game.spawn(id, entity_type)?;
    }
    game.set_stat("keep", "Walls", 30.0)?;
    game.link("keep", "farm", true)?;
    for (who, buff) in [("keep", "tithe"), ("keep", "zeal"), ("keep", "cursed"), ("farm", "harvest"), ("ann", "ward")] {
        game.add_buff(who, buff)?;
    }
    game.emit("keep", "midnight", &[])?;
    game.despawn("ruin")
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// A later release may add keys, and must keep those that there are.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => {
            then.iter().for_each(|(key, then)| assert_holds(&now[key], then, &format!("{path}.{key}")));
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then, &format!("{path}[]")));
        }
        _ => assert_eq!(now, then, "at {path}"),
    }
}

/// Notes for each key, by its own name and its parent's, whether it anywhere holds more than an empty value.
fn note_use(value: &Value, parent: &str, used: &mut BTreeMap<String, bool>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| note_use(item, parent, used)),
        Value::Object(fields) => {
            for (key, field) in fields {
                let is_empty = ["null", "false", "0.0", "\"\"", "[]", "{}"].contains(&field.to_string().as_str());
                *used.entry(format!("{parent}.{key}")).or_default() |= !is_empty || key == "x" || key == "y";
                note_use(field, if key == "origin" || key == "opening" { "world" } else { key }, used);
            }
        }
        _ => {}
    }
}

fn unused_keys(fixture: &str) -> Vec<String> {
    let mut used = BTreeMap::new();
    note_use(&parse(fixture), "", &mut used);
    used.into_iter().filter(|(_, used)| !used).map(|(key, _)| key).collect()
}

/// One paused fight cannot be of every sort at once (`tests/live` has a save in real time), and the run that waits for it offers no choice.
#[test]
fn the_fixtures_use_every_kind_of_state() {
    let excluded =
        ["battle.casual", "battle.real_time", "run.offered", "strike.blocked", "using.certain", "using.charged"];
    assert_eq!(unused_keys(VERSION_1), excluded);
    assert_eq!(
        unused_keys(&VERSION_2),
        ["entities.given_name", "run.offered", "strike.blocked", "terms.paid", "use.certain", "use.charged"]
    );
}

#[test]
fn version_2_opens_whole() {
    let mut fixture = parse(&VERSION_2);
    assert_eq!(fixture["version"], 2);
    let mut session = Session::load_from_str(&VERSION_2).unwrap();
    assert_holds(&parse(&session.save_to_string())["session"], &fixture["session"], "read");

    mods().disable("extra").load().open(&mut session);
    // The stamp follows the built-in behaviours, which a release may change. Failed hooks then get another try.
    fixture["session"]["world"]["stores"].as_object_mut().unwrap().remove("off");
    fixture["session"].as_object_mut().unwrap().remove("stamp");
    // A retry then numbers its buffs from where the fight has got to.
    fixture["session"]["fight"]["opening"].as_object_mut().unwrap().remove("counter");
    assert_holds(&parse(&session.save_to_string())["session"], &fixture["session"], "opened");
}

/// Both fixtures are of the same game at the same pause.
#[test]
fn version_1_opens_as_the_same_game_as_version_2() {
    let [mut first, second] = [VERSION_1, &VERSION_2].map(|fixture| {
        let mut session = Session::load_from_str(fixture).unwrap();
        // With other mods the stamp changes, and what was off is on again. Version 1 has no names for that.
        mods().load().open(&mut session);
        parse(&session.save_to_string())
    });
    // The migration cannot know which passives have a script, so it queues an `on_apply` for each.
    first["session"]["fight"]["opening"].as_object_mut().unwrap().remove("signals");
    // Version 1 wrote out a summon's name, which version 2 looks up.
    for unit in first["session"]["fight"]["world"]["entities"].as_array_mut().unwrap() {
        unit.as_object_mut().unwrap().remove("given_name");
    }
    // Version 2 also knows the lines around a waiting choice.
    assert_holds(&second, &first, "save");
}

fn lines(game: &mut Game<'_>) -> Vec<String> {
    let line = |event| match event {
        Event::Text { text, .. } | Event::Log { text, .. } => Some(text),
        Event::Diagnostic { diagnostic, .. } => Some(diagnostic.to_string()),
        _ => None,
    };
    game.take_events().into_iter().filter_map(line).collect()
}

#[test]
fn each_plays_on() -> Result<()> {
    play_on(VERSION_1)?;
    play_on(&VERSION_2)
}

fn play_on(fixture: &str) -> Result<()> {
    let mut session = Session::load_from_str(fixture)?;
    let mut game = mods().disable("extra").load().open(&mut session);
    assert_eq!(game.collection(), ["veteran"]);
    assert!(matches!(&lines(&mut game)[..], [warning, ..] if warning.contains("`keepsake`")));
    assert_eq!(game.party(), ["ann", "bo", "cy"]);
    assert_eq!((game.flag("title"), game.now()), ("Ån \"the Bold\"".into(), Duration::from_secs(40)));
    assert_eq!((game.stat("farm", "Yield")?, game.stat("bo", "Grit")?, game.health("rat")?), (15.0, 2.0, 0.0));

    assert_eq!(game.resume(), Progress::Fight);
    let decision = game.fight().unwrap().decision.unwrap();
    assert_eq!((decision.unit.id.as_str(), decision.threat.unwrap().ability.as_str()), ("ann", "claw"));
    game.decide(&Choice::Pass)?;
    let health: Vec<f64> = game.fight().unwrap().units.iter().take(3).map(|unit| unit.health.current).collect();
    // Each takes two claws of 6. Ann's barrier holds 7, and Bo parried. Cy's armour was 2, and then 1.
    assert_eq!(health, [45.0, 50.0, 41.0]);
    while game.fight().unwrap().decision.unwrap().unit.id != "bo" {
        game.decide(&Choice::Pass)?;
    }
    game.decide(&Choice::ability("smash", [Place::defender(1)]))?.expect("Bo had charged it");
    assert_eq!(game.resume(), Progress::Ended);
    let ending = ["battle 2 in the rain against wolf, my rival: list 2.5 true", "Against the wolf: WIN"];
    assert_eq!(lines(&mut game), ending);

    let Progress::Choice { options, .. } = game.start_scene("inn")? else { panic!("the inn was waiting") };
    assert_eq!(options, ["A bed"]);
    game.choose(1)?;
    assert_eq!(lines(&mut game), ["That is 3 of your 12."]);

    assert_eq!(game.use_ability("ann", "bolt", Some("cy")).unwrap_err().code(), Some("cooldown"));
    game.set_stat("keep", "Faith", 1.0)?;
    game.add_buff("keep", "rage")?;
    assert_eq!(game.stat("keep", "Zeal")?, 1.0, "the waiting buff is tried again");
    assert_eq!(game.stat("ann", "Might")?, 6.0);
    game.set_time(Duration::from_secs(110));
    assert_eq!(game.stat("ann", "Might")?, 3.0, "each stack has its own timer");
    assert_eq!(lines(&mut game), ["sheaves: 2", "sheaves: 3"]);
    Ok(())
}

#[test]
fn the_dormant_card_returns_with_its_mod() {
    for fixture in [VERSION_1, &VERSION_2] {
        let mut session = Session::load_from_str(fixture).unwrap();
        assert_eq!(mods().load().open(&mut session).collection(), ["keepsake", "veteran"]);
    }
}

#[test]
fn a_session_saved_today_plays_on_as_if_it_had_never_stopped() -> Result<()> {
    let (engine, unbroken) = (mods().disable("extra").load(), play_until_paused()?);
    let [unbroken, restored] =
        [unbroken.clone(), Session::load_from_str(&unbroken.save_to_string())?].map(|mut session| {
            let mut game = engine.open(&mut session);
            game.take_events();
            (0..12).for_each(|_| _ = game.decide(&Choice::Pass).unwrap());
            game.stop_fight().unwrap();
            game.emit("keep", "midnight", &[]).unwrap();
            game.set_time(Duration::from_secs(200));
            let roll = game.roll(&engine.formula("d1000000").unwrap(), None).unwrap();
            support::json(&(game.take_events(), roll))
        });
    assert!(unbroken[0].as_array().unwrap().len() > 20);
    assert_eq!(restored, unbroken);
    Ok(())
}
