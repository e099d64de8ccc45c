//! While an entity fights there is one of it, and the host's calls reach that one.

use std::time::Duration;

use skillforge::{Choice, Event, Fighter, Game, Matchup, Outcome, Place, Session, Side};

use crate::seen::{fighter, logs};
use crate::support::engine;

const CONTENT: &str = r#"[
  { "Kind": "ruleset", "Id": "lasting", "RestoreAllies": false },
  { "Kind": "skill", "Items": [
    { "Id": "encore" }, { "Id": "cheer" }, { "Id": "archery", "GrantsAction": "shot" },
    { "Id": "brawn", "Modifiers": [{ "Attribute": "STR", "Value": 10 }] }
  ]},
  { "Kind": "buff", "Items": [
    { "Id": "rage", "Modifiers": [{ "Attribute": "STR", "Value": 2 }] },
    { "Id": "temper", "ActivationTriggers": ["taunted"], "Modifiers": [{ "Attribute": "STR", "Value": 4 }] },
    { "Id": "stupor", "Prevents": ["actions"] }
  ]},
  { "Kind": "ability", "Items": [
    { "Id": "jab", "Damage": "STR", "DamageType": "physical" }, { "Id": "shot", "Damage": "9", "DamageType": "ranged" },
    { "Id": "howl", "Targets": "self", "Effects": [{ "Behavior": "rage" }] }
  ]},
  { "Kind": "character", "Items": [
    { "Id": "ada", "Health": 50, "STR": 1, "Abilities": ["jab", "howl"], "Buffs": ["temper"] },
    { "Id": "ox", "Health": 100 }
  ]}
]"#;

const ENCORE: &str = "return { on_battle_end = function(self, ctx) return ctx.attempt == 1 and 'RETRY' or nil end }";
const CHEER: &str = "return { on_hit = function() print('hooray') end }";

#[derive(Clone, Copy)]
enum Pace {
    Turns,
    RealTime,
}

struct Duel<'g, 's> {
    game: &'g mut Game<'s>,
    pace: Pace,
    restores_allies: bool,
}

impl Duel<'_, '_> {
    /// Has `ada` use an ability, and gives the health that `ox` lost by it.
    fn ada_uses(&mut self, ability: &str) -> f64 {
        let before = fighter(self.game, "ox").health.current;
        let targets = if ability == "howl" { vec![] } else { vec![Place::defender(1)] };
        match self.pace {
            Pace::Turns => self.game.decide(&Choice::ability(ability, targets)).unwrap(),
            Pace::RealTime => self.game.cast(Place::attacker(1), ability, &targets, None).unwrap(),
        };
        before - fighter(self.game, "ox").health.current
    }
}

/// Runs a test in both kinds of fight, with wounds that last and with wounds that do not.
fn in_each_fight(ada: &Fighter, test: impl Fn(&mut Duel<'_, '_>)) {
    let engine = engine(&[("content.json", CONTENT), ("encore.lua", ENCORE), ("cheer.lua", CHEER)]);
    for pace in [Pace::Turns, Pace::RealTime] {
        for restores_allies in [true, false] {
            let matchup = Matchup::new([ada.clone()], [Fighter::entity("ox")]);
            let matchup = if restores_allies { matchup } else { matchup.rules("lasting") };
            let matchup = match pace {
                Pace::Turns => matchup.played_by_host(Side::Attacker),
                Pace::RealTime => matchup.real_time(),
            };
            let mut session = Session::new(1);
            let mut game = engine.open(&mut session);
            game.start_fight(&matchup).unwrap();
            test(&mut Duel { game: &mut game, pace, restores_allies });
        }
    }
}

#[test]
fn reads_see_what_the_fight_has_done() {
    in_each_fight(&Fighter::entity("ada"), |duel| {
        duel.ada_uses("howl");
        duel.ada_uses("jab");
        assert_eq!(duel.game.health("ox").unwrap(), 97.0);
        assert_eq!(duel.game.stat("ada", "STR").unwrap(), 3.0);
        assert_eq!(duel.game.stacks("ada", "rage").unwrap(), 1);
        assert_eq!(duel.game.contributions("ada", "STR").unwrap().len(), 1);
    });
}

#[test]
fn buffs_stats_and_events_reach_the_fighter() {
    in_each_fight(&Fighter::entity("ada"), |duel| {
        duel.game.add_buff("ada", "rage").unwrap();
        assert_eq!(duel.ada_uses("jab"), 3.0);
        duel.game.emit("ada", "taunted", &[]).unwrap();
        assert_eq!(duel.ada_uses("jab"), 7.0);
        duel.game.set_stat("ada", "STR", 2.0).unwrap();
        assert_eq!(duel.ada_uses("jab"), 8.0);
        duel.game.remove_buff("ada", "rage").unwrap();
        assert_eq!(duel.ada_uses("jab"), 6.0);
    });
}

#[test]
fn a_skill_acts_from_when_it_is_granted_until_it_is_removed() {
    in_each_fight(&Fighter::entity("ada"), |duel| {
        for skill in ["brawn", "archery", "cheer"] {
            duel.game.grant_skill_to("ada", skill).unwrap();
        }
        assert_eq!([duel.ada_uses("jab"), duel.ada_uses("shot")], [11.0, 9.0]);
        for skill in ["brawn", "cheer"] {
            duel.game.remove_skill_from("ada", skill).unwrap();
        }
        assert_eq!(duel.ada_uses("jab"), 1.0);
        assert_eq!(logs(&duel.game.take_events()), ["hooray", "hooray"]);
    });
}

#[test]
fn damage_and_restoring_reach_the_fighter() {
    in_each_fight(&Fighter::entity("ada"), |duel| {
        duel.game.damage("ada", 20.0).unwrap();
        assert_eq!(fighter(duel.game, "ada").health.current, 30.0);
        duel.game.restore("ada").unwrap();
        assert_eq!(fighter(duel.game, "ada").health.current, 50.0);
    });
}

#[test]
fn the_hosts_damage_can_end_the_fight() {
    in_each_fight(&Fighter::entity("ada"), |duel| {
        duel.game.damage("ox", 100.0).unwrap();
        if duel.game.fight().is_some() {
            match duel.pace {
                Pace::Turns => duel.game.decide(&Choice::Pass).unwrap(),
                Pace::RealTime => duel.game.advance_fight(Duration::ZERO).unwrap(),
            };
        }
        let is_win = |event: &Event| matches!(event, Event::BattleEnded { outcome: Outcome::Win, .. });
        assert!(duel.game.take_events().iter().any(is_win));
    });
}

#[test]
fn stunning_the_unit_that_must_decide_leaves_the_fight_playable() {
    in_each_fight(&Fighter::entity("ada"), |duel| {
        duel.game.add_buff("ada", "stupor").unwrap();
        assert!(duel.game.decide(&Choice::ability("jab", [Place::defender(1)])).is_err());
        if duel.game.fight().is_some() {
            assert_eq!(duel.game.stop_fight().unwrap().unwrap().defender.total, 100.0);
        }
    });
}

#[test]
fn the_hosts_gifts_outlast_a_retry_and_the_fight_while_health_follows_the_battle() {
    in_each_fight(&Fighter::entity("ada").skill("encore"), |duel| {
        duel.game.add_buff("ada", "rage").unwrap();
        duel.game.grant_skill_to("ada", "brawn").unwrap();
        duel.game.set_stat("ada", "STR", 5.0).unwrap();
        duel.game.damage("ada", 20.0).unwrap();
        assert!(duel.game.stop_fight().unwrap().is_none(), "the fight is retried");
        assert_eq!(duel.game.health("ada").unwrap(), 50.0);
        assert_eq!(duel.ada_uses("jab"), 17.0);

        duel.game.damage("ada", 7.0).unwrap();
        assert!(duel.game.stop_fight().unwrap().is_some());
        assert_eq!(duel.game.stat("ada", "STR").unwrap(), 17.0);
        assert_eq!(duel.game.health("ada").unwrap(), if duel.restores_allies { 50.0 } else { 43.0 });
    });
}

#[test]
fn a_retry_leaves_bystanders_alone() {
    in_each_fight(&Fighter::entity("ada").skill("encore"), |duel| {
        duel.game.spawn_character("cousin", "ada").unwrap();
        duel.game.damage("cousin", 20.0).unwrap();
        duel.game.set_flag("gold", 5);
        for _ in 0..2 {
            duel.game.stop_fight().unwrap();
            assert_eq!((duel.game.health("cousin").unwrap(), duel.game.flag("gold")), (30.0, 5.into()));
        }
        assert_eq!(duel.game.entities(), ["ada", "ox", "cousin"]);
    });
}
