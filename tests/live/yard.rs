//! The content that these tests share. Its numbers are fixed unless a test is about dice.

use std::sync::LazyLock;
use std::time::Duration;

use serde_json::Value;
use skillforge::{Engine, Fighter, Game, Matchup, Place, Session, Side, UnitView};

use crate::support;

pub const A1: Place = Place { side: Side::Attacker, slot: 1 };
pub const D1: Place = Place { side: Side::Defender, slot: 1 };
pub const D2: Place = Place { side: Side::Defender, slot: 2 };

const CONTENT: &str = r#"[
  { "Kind": "ruleset", "Id": "lasting", "RestoreAllies": false },
  { "Kind": "ruleset", "Id": "short", "MaxRounds": 3 },
  { "Kind": "resource", "Id": "Rage", "Max": "100", "Start": 0, "Reset": "battle" },
  { "Kind": "ability", "Items": [
    { "Id": "jab", "Damage": "5+STR", "DamageType": "physical" },
    { "Id": "bolt", "Description": "Deals {damage}, or {critdamage}.", "Damage": "1d6+STR*rank", "DamageType": "magical",
      "RollsToHit": true, "Defence": "10", "CritPercent": 10, "CritDamage": "20", "ManaCost": 3, "CooldownMs": 2000 },
    { "Id": "slam", "Damage": "4", "ChargedDamage": "15", "DamageType": "physical", "CooldownTurns": 2 },
    { "Id": "bomb", "Damage": "7", "DamageType": "magical", "Radius": 2 },
    { "Id": "venom", "Team": "enemy", "Effects": [{ "Buff": "poison" }] },
    { "Id": "volley", "Damage": "8d6", "DamageType": "ranged", "RollsToHit": true, "AttackRolls": 2 },
    { "Id": "salve", "Healing": "2d4" },
    { "Id": "envy", "Description": "Deals {damage}.", "Damage": "target.STR", "DamageType": "magical" }
  ]},
  { "Kind": "skill", "Items": [
    { "Id": "second_try" }, { "Id": "counting" }, { "Id": "greeting" }, { "Id": "grudge" }, { "Id": "faulty" }, { "Id": "slow" },
    { "Id": "brawn", "Modifiers": [{ "Attribute": "STR", "Value": 3 }] }
  ]},
  { "Kind": "buff", "Items": [
    { "Id": "might", "DurationSeconds": 5, "Modifiers": [{ "Attribute": "STR", "Value": 10 }] },
    { "Id": "guarded", "DurationTurns": 2, "Modifiers": [{ "Attribute": "DR", "Value": 2 }] },
    { "Id": "poison", "DurationSeconds": 9, "TickSeconds": 1, "DamagePerTurn": "STR" },
    { "Id": "held", "Prevents": ["movement"] },
    { "Id": "doubling" },
    { "Id": "fog", "Covers": "field", "DurationSeconds": 4 },
    { "Id": "banner", "PropagatesTo": ["Character"], "Modifiers": [{ "Attribute": "DR", "Value": 1 }] }
  ]},
  { "Kind": "class", "Id": "mage", "Abilities": ["jab", { "Ability": "bolt", "Level": 3 }], "Modifiers": [{ "Attribute": "Mana", "Value": 10 }] },
  { "Kind": "class", "Id": "brute", "Abilities": ["slam"], "Modifiers": [{ "Attribute": "STR", "Value": 1 }] },
  { "Kind": "race", "Id": "troll", "Abilities": ["salve"], "Modifiers": [{ "Attribute": "Health", "Value": 20 }] },
  { "Kind": "item", "Id": "club", "Abilities": ["bomb"], "Modifiers": [{ "Attribute": "STR", "Value": 2 }] },
  { "Kind": "character", "Items": [
    { "Id": "ada", "Name": "Ada", "Health": 50, "Mana": 10, "STR": 2, "Abilities": ["jab", "bolt", "slam", "bomb", "venom"] },
    { "Id": "bo", "Name": "Bo", "Health": 40, "Class": "brute" },
    { "Id": "rat", "Name": "Rat", "Health": 7, "STR": 1, "Abilities": ["jab", "venom"] },
    { "Id": "ox", "Name": "Ox", "Health": 1000 }
  ]}
]"#;

const SCRIPTS: [(&str, &str); 7] = [
    ("slow.lua", "return { modify_attack = function() for _ = 1, 400000 do end end }"),
    (
        "second_try.lua",
        r#"return { on_battle_end = function(self, ctx) if ctx.attempt == 1 then return "RETRY" end end }"#,
    ),
    (
        "counting.lua",
        r#"return {
          on_turn_start = function(self) self.saved.turns = (self.saved.turns or 0) + 1 end,
          on_battle_end = function(self, ctx) ctx:log("turns %s", self.saved.turns) end,
        }"#,
    ),
    (
        "greeting.lua",
        r#"return {
          on_battle_start = function(self, ctx) ctx:log("start") end,
          on_event = function(self, ctx, event)
            if event.name == "joined" or event.name == "leaving" then ctx:log(event.name) end
          end,
        }"#,
    ),
    (
        "grudge.lua",
        r#"return {
          on_damaged = function(self, ctx, hit) self.state.foe = hit.attacker end,
          on_battle_end = function(self, ctx) ctx:log("foe %s", self.state.foe and self.state.foe.slot) end,
        }"#,
    ),
    ("faulty.lua", r#"return { on_hit = function(self, ctx, hit) hit.target:damage(100) error("oops") end }"#),
    ("doubling.lua", "return { modify_damage_dealt = function(self, ctx, amount) return amount * 2 end }"),
];

pub static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| support::engine(&[&[("content.json", CONTENT)], &SCRIPTS[..]].concat()));

/// Plays a new session.
pub fn play(test: impl FnOnce(&mut Game<'_>) -> skillforge::Result<()>) {
    test(&mut ENGINE.open(&mut Session::new(1))).unwrap();
}

/// An open-ended fight in real time, with no defender yet.
pub fn waves(hero: impl Into<Fighter>) -> Matchup {
    Matchup::new([hero], [""]).real_time().open_ended()
}

pub fn wait(game: &mut Game<'_>, ms: u64) {
    assert!(game.advance_fight(Duration::from_millis(ms)).unwrap().is_none());
}

#[track_caller]
pub fn unit(game: &mut Game<'_>, place: Place) -> UnitView {
    game.fight().unwrap().units.into_iter().find(|unit| unit.unit.place() == Some(place)).unwrap()
}

pub fn health(game: &mut Game<'_>, place: Place) -> f64 {
    game.health(&place.to_string()).unwrap()
}

/// One field of each event of a type, since the events were last taken.
pub fn taken(game: &mut Game<'_>, kind: &str, field: &str) -> Vec<Value> {
    let events = game.take_events().into_iter().map(|event| support::json(&event));
    events.filter(|event| event["type"] == kind).map(|event| event[field].clone()).collect()
}

#[track_caller]
pub fn code<T: std::fmt::Debug>(refused: skillforge::Result<T>) -> String {
    refused.unwrap_err().code().unwrap().to_owned()
}
