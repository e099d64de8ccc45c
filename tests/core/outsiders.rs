//! What is outside a fight or a use stays as it should be when the units come home.

use std::time::Duration;

use serde_json::Value;
use skillforge::{Engine, Event, Fighter, Matchup, Session};

const CONTENT: &str = r#"[
  { "Kind": "buff", "Items": [
    { "Id": "venom", "DamagePerTurn": "Craft" },
    { "Id": "haste", "DurationSeconds": 30, "Modifiers": [{ "Attribute": "Speed", "Value": 1 }] },
    { "Id": "grudge" }, { "Id": "haggle" }
  ]},
  { "Kind": "ability", "Items": [
    { "Id": "curse", "Statuses": [{ "Status": "venom" }] },
    { "Id": "hum", "Targets": "self" },
    { "Id": "feast", "Targets": "self", "ManaCost": 5 }
  ]},
  { "Kind": "character", "Items": [
    { "Id": "ada", "Health": 50, "Abilities": ["hum", "feast"] },
    { "Id": "bob", "Health": 50 },
    { "Id": "witch", "Health": 50, "Craft": 7 }
  ]}
]"#;

const GRUDGE: &str = r#"return { on_event = function(self, ctx, event)
  if event.name == "insulted" then self.saved.rival = ctx:entity("witch") end
  if event.name == "asked" then ctx.flags.rival = self.saved.rival and self.saved.rival.id end
end }"#;

fn engine() -> Engine {
    let haggle = "return { modify_cost = function() error('no deal') end }";
    let files = [("content.json", CONTENT), ("grudge.lua", GRUDGE), ("haggle.lua", haggle)];
    Engine::builder().mod_files("test", files).load()
}

fn duel() -> Matchup {
    Matchup::new([Fighter::entity("ada")], [Fighter::entity("bob")]).real_time()
}

#[test]
fn a_buff_keeps_a_caster_who_took_no_part_in_a_use() {
    let mut session = Session::new(1);
    let mut game = engine().open(&mut session);
    game.use_ability("witch", "curse", Some("ada")).unwrap();
    game.use_ability("ada", "hum", None).unwrap();
    game.advance_clock(Duration::from_secs(1));
    assert_eq!(game.health("ada").unwrap(), 43.0);
}

#[test]
fn saved_data_keeps_an_entity_that_took_no_part_in_a_fight() {
    let mut session = Session::new(1);
    let mut game = engine().open(&mut session);
    game.spawn_character("witch", "witch").unwrap();
    game.add_buff("ada", "grudge").unwrap();
    game.emit("ada", "insulted", &[]).unwrap();
    game.start_fight(&duel()).unwrap();
    game.stop_fight().unwrap();
    game.emit("ada", "asked", &[]).unwrap();
    assert_eq!(game.flag("rival"), "witch".into());
}

#[test]
fn a_buff_given_late_in_a_fight_has_the_rest_of_its_time_after_it() {
    let mut session = Session::new(1);
    let mut game = engine().open(&mut session);
    game.start_fight(&duel()).unwrap();
    game.advance_fight(Duration::from_secs(60)).unwrap();
    game.add_buff("ada", "haste").unwrap();
    game.advance_fight(Duration::from_secs(1)).unwrap();
    game.stop_fight().unwrap();
    game.advance_clock(Duration::from_secs(28));
    assert_eq!(game.stacks("ada", "haste").unwrap(), 1);
    game.advance_clock(Duration::from_secs(1));
    assert_eq!(game.stacks("ada", "haste").unwrap(), 0);
}

#[test]
fn what_befell_a_bystander_during_a_fight_is_logged_once() {
    let mut session = Session::new(1);
    let mut game = engine().open(&mut session);
    game.add_buff("witch", "venom").unwrap();
    game.use_ability("witch", "curse", Some("ada")).unwrap();
    game.start_fight(&duel()).unwrap();
    game.advance_fight(Duration::from_secs(2)).unwrap();
    game.stop_fight().unwrap();
    let hurt = |event| if let Event::Damaged { target, health, .. } = event { Some((target.id, health)) } else { None };
    let hurt: Vec<_> = game.take_events().into_iter().filter_map(hurt).filter(|(id, _)| id == "witch").collect();
    assert_eq!(hurt, [("witch".into(), 43.0), ("witch".into(), 36.0)]);
}

#[test]
fn a_fighters_hook_that_fails_in_a_refused_call_stays_off() {
    let engine = engine();
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.add_buff("ada", "haggle").unwrap();
    game.start_fight(&duel()).unwrap();
    drop(game);
    let faults = [(); 2].map(|()| {
        let mut game = engine.open(&mut session);
        assert_eq!(game.use_ability("ada", "feast", None).unwrap_err().code(), Some("cost"));
        game.take_events().iter().filter_map(|event| event.diagnostic()).filter(|fault| fault.is_error()).count()
    });
    assert_eq!(faults, [1, 0]);
}

#[test]
fn a_save_whose_fighter_is_away_from_its_own_fight_is_refused() {
    let mut session = Session::new(1);
    engine().open(&mut session).start_fight(&duel()).unwrap();
    let mut save: Value = serde_json::from_str(&session.save_to_string()).unwrap();
    save["session"]["fight"]["world"]["entities"][0]["is_away"] = true.into();
    assert_eq!(Session::load_from_str(&save.to_string()).unwrap_err().code(), Some("bad_save"));
}
