//! Pools under a maximum that moves, and the bounds of declared stats.

use std::time::Duration;

use skillforge::{Fighter, Game, Matchup, Place, Session};

use crate::seen::{fighter, logs, saved_and_loaded};
use crate::support::{builder, engine, play};

const CONTENT: &str = r#"[
  { "Kind": "stat", "Items": [{ "Id": "Luck", "Min": 3 }, { "Id": "Debt", "Max": -2 }] },
  { "Kind": "buff", "Items": [
    { "Id": "frail", "DurationSeconds": 1, "Modifiers": [
      { "Attribute": "Health", "Op": "%", "Value": -0.5 }, { "Attribute": "Mana", "Op": "%", "Value": -0.5 }] },
    { "Id": "sapped", "Modifiers": [{ "Attribute": "STR", "Value": -25 }] },
    { "Id": "hardy", "Modifiers": [{ "Attribute": "STR", "Op": "%", "Value": 2 }], "ToAttribute": "Health" },
    { "Id": "lucky_armour", "Modifiers": [{ "Attribute": "Luck", "Op": "%", "Value": 2 }], "ToAttribute": "Armour" },
    { "Id": "probe" }
  ]},
  { "Kind": "ability", "Items": [
    { "Id": "wither", "Targets": "self", "ManaCost": 2, "Effects": [{ "Behavior": "frail" }] },
    { "Id": "fluke", "Damage": "Luck", "DamageType": "physical" }
  ]},
  { "Kind": "character", "Items": [
    { "Id": "ada", "Type": "Player", "Health": 100, "Mana": 10, "Abilities": ["wither", "fluke"] },
    { "Id": "ox", "Health": 50, "STR": 25, "Buffs": ["hardy"] }
  ]}
]"#;

fn with_game(test: impl FnOnce(&mut Game<'_>)) {
    test(&mut engine(&[("content.json", CONTENT)]).open(&mut Session::new(1)));
}

#[test]
fn health_that_a_lower_maximum_cut_off_does_not_come_back() {
    type Step = fn(&mut Game<'_>);
    let ways: [(&str, Step, Step); 3] = [
        ("ada", |game| game.add_buff("ada", "frail").unwrap(), |game| game.advance_clock(Duration::from_secs(1))),
        (
            "ada",
            |game| game.set_stat("ada", "Health", 50.0).unwrap(),
            |game| game.set_stat("ada", "Health", 100.0).unwrap(),
        ),
        ("ox", |game| game.add_buff("ox", "sapped").unwrap(), |game| game.remove_buff("ox", "sapped").unwrap()),
    ];
    for (who, halve, restore) in ways {
        with_game(|game| {
            game.damage(who, 20.0).unwrap();
            halve(game);
            assert_eq!(game.health(who).unwrap(), 50.0);
            restore(game);
            assert_eq!((game.health(who).unwrap(), game.stat(who, "Health").unwrap()), (50.0, 100.0));
        });
    }
}

#[test]
fn a_full_pool_stays_full_and_a_low_one_keeps_what_it_has() {
    for (wound, expected) in [(0.0, [50.0, 100.0]), (70.0, [30.0, 30.0])] {
        with_game(|game| {
            game.damage("ada", wound).unwrap();
            game.add_buff("ada", "frail").unwrap();
            let under_it = game.health("ada").unwrap();
            game.remove_buff("ada", "frail").unwrap();
            assert_eq!([under_it, game.health("ada").unwrap()], expected);
        });
    }
}

#[test]
fn every_pool_is_cut_off_in_a_fight_too() {
    with_game(|game| {
        game.damage("ada", 20.0).unwrap();
        game.start_fight(&Matchup::new([Fighter::entity("ada")], ["ox"]).real_time()).unwrap();
        game.cast(Place::attacker(1), "wither", &[], None).unwrap();
        game.advance_fight(Duration::from_secs(2)).unwrap();
        let ada = fighter(game, "ada");
        assert_eq!([ada.health.current, ada.health.max, ada.mana.current, ada.mana.max], [50.0, 100.0, 5.0, 10.0]);
    });
}

#[test]
fn a_save_under_the_lower_maximum_changes_nothing() {
    let engine = engine(&[("content.json", CONTENT)]);
    let mut session = Session::new(1);
    engine.open(&mut session).damage("ada", 20.0).unwrap();
    engine.open(&mut session).add_buff("ada", "frail").unwrap();
    let mut session = saved_and_loaded(&session);
    let mut game = engine.open(&mut session);
    game.remove_buff("ada", "frail").unwrap();
    assert_eq!(game.health("ada").unwrap(), 50.0);
}

#[test]
fn a_declared_bound_holds_for_a_unit_that_lacks_the_stat() {
    with_game(|game| {
        game.spawn("rock", "Thing").unwrap();
        for who in ["ada", "rock"] {
            assert_eq!([game.stat(who, "Luck").unwrap(), game.stat(who, "Debt").unwrap()], [3.0, -2.0]);
        }
        game.add_buff("rock", "lucky_armour").unwrap();
        assert_eq!(game.stat("rock", "Armour").unwrap(), 6.0);
        game.use_ability("ada", "fluke", Some("ox")).unwrap();
        assert_eq!(game.health("ox").unwrap(), 97.0);
    });
}

#[test]
fn scripts_and_scenarios_see_that_bound() {
    let probe = "return { on_apply = function(self, ctx) print(self.owner:stat('Luck'), ctx:roll('Luck + Debt')) end }";
    let mods = builder(&[("content.json", CONTENT), ("probe.lua", probe)]);
    let events = play(mods, "buff.add who=ada buff=probe\nexpect \"stat(ada, Luck) == 3\"");
    assert_eq!(logs(&events), ["3 1"]);
}

#[test]
fn a_script_can_read_a_units_type() {
    let probe = "return { on_apply = function(self) print(self.owner.type) end }";
    let events = play(builder(&[("content.json", CONTENT), ("probe.lua", probe)]), "buff.add who=ada buff=probe");
    assert_eq!(logs(&events), ["Player"]);
}
