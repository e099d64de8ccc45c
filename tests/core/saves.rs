//! Games whose results once depended on whether they had been saved, each with its right result.

use std::time::Duration;

use skillforge::{Choice, Engine, Fighter, Game, Matchup, Outcome, Place, Session, Side};

use crate::seen::{logs, saved_and_loaded};
use crate::support::{builder, clean, engine};

/// Plays `before`, and then `after` in three ways: straight on, from a save, and past a reload.
fn across_interruptions(engine: &Engine, before: impl Fn(&mut Game<'_>), after: impl Fn(&mut Game<'_>)) {
    let mut session = Session::new(1);
    before(&mut engine.open(&mut session));
    after(&mut engine.open(&mut session.clone()));
    after(&mut engine.open(&mut saved_and_loaded(&session)));
    assert!(engine.reload().applied);
    after(&mut engine.open(&mut session));
}

#[test]
fn a_retry_runs_on_apply_again() {
    let content = r#"[
      { "Kind": "skill", "Id": "encore" }, { "Kind": "buff", "Id": "stoneskin" },
      { "Kind": "ability", "Id": "slap", "Damage": "2", "DamageType": "physical" },
      { "Kind": "character", "Items": [
        { "Id": "brawler", "Health": 6, "Abilities": ["slap"] },
        { "Id": "monk", "Extends": "brawler", "Skills": ["encore"], "Buffs": ["stoneskin"] }
      ]}
    ]"#;
    let engine = engine(&[
        ("content.json", content),
        ("encore.lua", "return { on_battle_end = function(self, ctx) return ctx.attempt == 1 and 'RETRY' or nil end }"),
        ("stoneskin.lua", "return { on_apply = function(self) self.owner:modify('DR', 1) end }"),
    ]);
    let matchup = Matchup::new(["brawler"], ["monk"]).played_by_host(Side::Attacker);
    across_interruptions(
        &engine,
        |game| _ = game.start_fight(&matchup).unwrap(),
        |game| {
            let report = std::iter::repeat_with(|| game.decide(&Choice::Auto).unwrap()).flatten().next().unwrap();
            // The monk takes 1 from each of three slaps, and gives 2.
            assert_eq!((report.attempts, report.outcome, report.defender.total), (2, Outcome::Loss, 3.0));
        },
    );
}

#[test]
fn a_buff_gained_in_a_fight_shares_nothing_with_one_that_a_bystander_gains_meanwhile() {
    let content = r#"[
      { "Kind": "ruleset", "Id": "default", "RestoreAllies": false },
      { "Kind": "buff", "Items": [{ "Id": "ledger" }, { "Id": "glow", "Behavior": "ledger" }] },
      { "Kind": "ability", "Id": "shine", "Targets": "self", "Effects": [{ "Behavior": "glow", "Turns": 2 }] },
      { "Kind": "character", "Id": "ada", "Health": 9, "Abilities": ["shine"] },
      { "Kind": "character", "Id": "inn", "Health": 9 }
    ]"#;
    let ledger = r#"return { on_event = function(self, ctx, event)
      if event.name == "guest" then
        self.saved.guests = (self.saved.guests or 0) + 1
        print(self.saved.guests)
      end
    end }"#;
    across_interruptions(
        &engine(&[("content.json", content), ("ledger.lua", ledger)]),
        |game| {
            game.start_fight(&Matchup::new([Fighter::entity("ada")], ["ada"]).real_time()).unwrap();
            game.cast(Place::attacker(1), "shine", &[], None).unwrap();
            game.add_buff("inn", "ledger").unwrap();
            game.emit("inn", "guest", &[]).unwrap();
        },
        |game| {
            game.stop_fight().unwrap();
            game.emit("inn", "guest", &[]).unwrap();
            game.emit("ada", "guest", &[]).unwrap();
            game.advance_clock(Duration::from_secs(9));
            assert_eq!(game.stacks("ada", "glow").unwrap(), 0);
            game.emit("inn", "guest", &[]).unwrap();
            assert_eq!(logs(&game.take_events()), ["2", "1", "3"]);
        },
    );
}

const SICKLY: &str = r#"[
  { "Kind": "ruleset", "Id": "brisk", "RoundMs": 250 },
  { "Kind": "buff", "Items": [
    { "Id": "fever", "DamagePerTurn": "1" }, { "Id": "charm", "Modifiers": [{ "Attribute": "Ward", "Value": 1 }] }
  ]},
  { "Kind": "character", "Id": "ada", "Health": 50 }
]"#;

#[test]
fn a_scenarios_rules_apply_to_its_own_lines_alone() {
    // Two seconds are eight turns under its rules, and else two.
    let opening = "buff.add who=ada buff=fever\nclock.advance seconds=2\nbuff.remove who=ada buff=fever";
    for body in ["text \"Done\"", "end", "switch_scene empty", "select \"?\"\noption \"!\""] {
        let mods =
            builder(&[("content.json", SICKLY)]).scenario_text("dash", format!("rules: brisk\n---\n{opening}\n{body}"));
        across_interruptions(
            &clean(mods.load()),
            |game| _ = game.start_scenario("dash").unwrap(),
            |game| {
                game.add_buff("ada", "fever").unwrap();
                game.advance_clock(Duration::from_secs(2));
                assert_eq!(game.health("ada").unwrap(), 50.0 - 8.0 - 2.0, "{body}");
            },
        );
    }
}

#[test]
fn a_fights_rules_end_with_it() {
    across_interruptions(
        &engine(&[("content.json", SICKLY)]),
        |game| _ = game.battle(&Matchup::new([Fighter::entity("ada")], ["ada"]).rules("brisk")).unwrap(),
        |game| {
            game.add_buff("ada", "fever").unwrap();
            game.advance_clock(Duration::from_secs(2));
            assert_eq!(game.health("ada").unwrap(), 48.0);
        },
    );
}

#[test]
fn stats_does_not_list_what_only_a_removed_buff_had_touched() {
    across_interruptions(
        &engine(&[("content.json", SICKLY)]),
        |game| {
            game.add_buff("ada", "charm").unwrap();
            game.remove_buff("ada", "charm").unwrap();
        },
        |game| assert_eq!(game.stats("ada").unwrap(), [("Health".into(), 50.0)]),
    );
}
