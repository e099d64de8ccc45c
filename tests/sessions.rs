//! A session between its fights: what the host may do meanwhile, its clock, and what scripts keep.

mod support;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use skillforge::{Choice, Engine, EngineBuilder, Event, Fighter, Matchup, Mode, Outcome, Place, Point};
use skillforge::{Progress, Result, Session, Side};

const WORLD: &str = r#"[
    { "Kind": "ability", "Id": "jab", "Damage": 4, "DamageType": "physical" },
    { "Kind": "skill", "Items": [{ "Id": "tally" }, { "Id": "stubborn" }, { "Id": "boxer", "GrantsAction": "jab" }] },
    { "Kind": "buff", "Items": [{ "Id": "dash", "DurationSeconds": 10 }, { "Id": "diary" }] },
    { "Kind": "ruleset", "Id": "harsh", "RestoreAllies": false },
    { "Kind": "character", "Items": [
        { "Id": "ada", "Health": 20, "Abilities": ["jab"] }, { "Id": "bag", "Health": 4 },
        { "Id": "own", "Health": 20, "Abilities": ["jab"], "Skills": ["tally"] }
    ] }
]"#;
const TALLY: &str =
    "return { on_battle_start = function(self) self.saved.n = (self.saved.n or 0) + 1 print(self.saved.n) end }";
const DIARY: &str = "return {
    on_hit = function(self) self.memory.hits = (self.memory.hits or 0) + 1 end,
    on_event = function(self, ctx, event) if event.name == 'battle_won' then print(self.memory.hits, self.state.told) self.state.told = true end end,
}";
const STUBBORN: &str = "return { on_battle_end = function(self, ctx) return ctx.attempt == 1 and 'RETRY' or nil end }";
const BOSS: (&str, &str) =
    ("boss.json", r#"{ "Kind": "character", "Id": "boss", "Health": 99, "Abilities": ["jab"] }"#);

fn world() -> EngineBuilder {
    support::builder(&[("world.json", WORLD), ("tally.lua", TALLY), ("diary.lua", DIARY), ("stubborn.lua", STUBBORN)])
}

fn with_boss() -> EngineBuilder {
    world().mod_files("lair", [BOSS])
}

fn lines(events: &[Event]) -> String {
    events.iter().filter_map(|event| if let Event::Log { text, .. } = event { Some(&**text) } else { None }).collect()
}

fn led_by(leader: &str) -> Matchup {
    Matchup::new([Fighter::entity(leader)], ["bag"])
}

#[test]
fn a_card_and_the_leaders_own_copy_of_it_keep_their_own_counts() -> Result<()> {
    let mut session = Session::new(1);
    let mut game = world().load().open(&mut session);
    game.grant_skill("tally")?;
    let counts =
        ["ada", "ada", "ada", "own", "own", "ada"].map(|leader| lines(&game.battle(&led_by(leader)).unwrap().events));
    assert_eq!(counts, ["1", "2", "3", "1", "2", "4"]);
    Ok(())
}

#[test]
fn a_buff_that_hears_of_a_win_has_that_battles_memory_and_no_other() -> Result<()> {
    let mut session = Session::new(1);
    let mut game = world().load().open(&mut session);
    game.add_buff("ada", "diary")?;
    assert_eq!([(); 2].map(|()| lines(&game.battle(&led_by("ada")).unwrap().events)), ["1 nil", "1 nil"]);
    game.emit("ada", "battle_won", &[])?;
    assert_eq!(lines(&game.take_events()), "nil nil");
    Ok(())
}

#[test]
fn an_equipped_action_goes_with_the_last_card_that_grants_it() -> Result<()> {
    let mut session = Session::new(1);
    let mut game = world().load().open(&mut session);
    game.grant_skill("boxer")?;
    game.equip_action("bag", "jab")?;
    assert_eq!(game.abilities("bag")?, ["jab"]);
    game.remove_skill("boxer")?;
    assert_eq!((game.abilities("bag")?.len(), game.abilities("ada")?.len()), (0, 1));
    Ok(())
}

#[test]
fn a_scenario_gets_the_result_of_its_own_fight() -> Result<()> {
    let engine =
        with_boss().scenario_text("lair", "battle.init allies=ada enemies=boss").scenario_text("other", "end").load();
    let mut session = Session::new(1);
    engine.open(&mut session).play_scenario_fights(true);
    let mut game = engine.open(&mut session);
    assert_eq!(game.start_scenario("lair")?, Progress::Fight);
    while game.decide(&Choice::Pass)?.is_none() {}
    assert_eq!(game.battle(&led_by("ada")).unwrap_err().code(), Some("busy"));
    assert!(game.run_action("battle.init", &[("allies", "ada"), ("enemies", "bag")]).is_err());
    assert_eq!(game.start_scenario("other").unwrap_err().code(), Some("busy"));
    assert_eq!((game.resume(), game.flag("battle.outcome")), (Progress::Ended, "LOSS".into()));
    game.run_action("battle.init", &[("allies", "ada"), ("enemies", "bag")])?;
    assert_eq!(game.flag("battle.outcome"), "WIN".into(), "an action by itself waits for nobody");
    Ok(())
}

#[test]
fn a_fight_waits_for_a_character_that_is_gone_and_is_not_won_by_that() -> Result<()> {
    let mut session = Session::new(1);
    with_boss().load().open(&mut session).start_fight(
        &Matchup::new([Fighter::character("ada").skill("stubborn")], ["boss"]).played_by_host(Side::Attacker),
    )?;
    assert_eq!(world().load().open(&mut session).decide(&Choice::Pass).unwrap_err().code(), Some("dormant"));

    let stopped = world().load().open(&mut session.clone()).stop_fight()?;
    assert_eq!(stopped.unwrap().outcome, Outcome::Draw);
    let mut game = with_boss().load().open(&mut session);
    game.decide(&Choice::ability("jab", [Place::defender(1)]))?;
    assert_eq!(game.fight().unwrap().units[1].health.current, 95.0);
    Ok(())
}

#[test]
fn senseless_arguments_of_a_fight_are_refused() -> Result<()> {
    let (mut session, nowhere) = (Session::new(1), Point::new(f64::NAN, 0.0));
    let mut game = world().load().open(&mut session);
    assert!(game.start_fight(&led_by("ada").real_time().mode(Mode::Clash)).is_err());
    game.start_fight(&Matchup::new([Fighter::character("ada").at(5.0, 5.0)], ["bag"]).real_time())?;
    let ada = Place::attacker(1);
    assert!(game.move_unit(ada, nowhere).is_err() && game.face(ada, nowhere).is_err());
    assert_eq!(game.fight().unwrap().units[0].position, Some(Point::new(5.0, 5.0)));
    Ok(())
}

#[test]
fn time_runs_with_the_hosts_clock_also_when_it_is_ahead_of_it() -> Result<()> {
    let seconds = Arc::new(AtomicU64::new(1000));
    let read = seconds.clone();
    let engine = world().clock(move || Duration::from_secs(read.load(Ordering::SeqCst))).load();
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    assert_eq!(game.now().as_secs(), 1000);
    game.run_action("clock.advance", &[("seconds", "9000")])?;
    game.add_buff("ada", "dash")?;

    let mut session = Session::load_from_str(&game.session().save_to_string())?;
    let mut game = engine.open(&mut session);
    seconds.store(1005, Ordering::SeqCst);
    game.advance_clock(Duration::from_secs(4));
    assert_eq!((game.now().as_secs(), game.stacks("ada", "dash")?), (10_009, 1));
    seconds.store(1006, Ordering::SeqCst);
    assert_eq!(game.stacks("ada", "dash")?, 0);
    Ok(())
}

#[test]
fn an_abilitys_running_effect_follows_its_rename() -> Result<()> {
    let named = |id: &str| {
        let venom = r#""Aliases": ["old"], "Effects": [{ "Category": "dot", "Amount": 3, "Turns": 2 }]"#;
        let file = format!(r#"{{ "Kind": "ability", "Id": "{id}", {venom} }}"#);
        world().mod_files("venom", [("venom.json", file)]).load()
    };
    let mut session = Session::new(1);
    named("old").open(&mut session).use_ability("bag", "old", Some("ada"))?;
    let renamed: Engine = named("new");
    let mut game = renamed.open(&mut session);
    game.advance_clock(Duration::from_secs(2));
    assert_eq!((game.health("ada")?, support::problems(&game.take_events()).len()), (14.0, 0));
    Ok(())
}
