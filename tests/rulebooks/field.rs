//! Effects on a side or the field, and the grid.

use skillforge::{Choice, Fighter, Matchup, Point, Session, Side};

use crate::support::clean;
use crate::{duel, step_through};

#[test]
fn an_effect_covers_newcomers_shows_its_rounds_and_ends_with_them() {
    let data = r#"[
      { "Kind": "buff", "Id": "mud", "Covers": "side", "MaxStacks": 2, "DurationRounds": 1, "Tags": ["ground"],
        "Modifiers": [{ "Attribute": "Pace", "Value": -1 }] },
      { "Kind": "character", "Items": [{ "Id": "pup", "Health": 1 }, { "Id": "bird", "Health": 1, "ImmuneTo": ["ground"] }] }
    ]"#;
    let rules = "function rules:on_battle_start(ctx)
        for _ = 1, 3 do ctx:add_effect('mud', 'defender') end
        ctx:summon('pup', { side = 'defender' }); ctx:summon('bird', { side = 'defender' })
      end";
    let lines = r#"expect "stat(bo, Pace) == -2 and stat(pup, Pace) == -2 and stat(bird, Pace) == 0 and stat(ann, Pace) == 0"
        action battle.pass
        action battle.pass
        action battle.pass
        action battle.pass
        expect "fight_round() == 2 and stat(bo, Pace) == 0 and stat(pup, Pace) == 0""#;
    let builder = duel(rules, &[("data.json", data)]);
    step_through(builder.clone(), lines);
    let engine = builder.load();
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.start_fight(&Matchup::new(["ann"], ["bo"]).played_by_host(Side::Attacker)).unwrap();
    let view = game.fight().unwrap();
    let effect = &view.effects[0];
    assert_eq!(
        (effect.side, effect.stacks, effect.rounds, view.units[1].buffs.len()),
        (Some(Side::Defender), 2, Some(1), 0)
    );
}

/// Five by three squares of 2 m, with a wall that leaves only the top of the middle column open.
const GRID: &str = r#"{ "Id": "default", "MaxRounds": 3, "Movement": 6,
  "Grid": { "Square": 2, "Columns": 5, "Rows": 3, "Walls": [[2, 1], [2, 2]] } }"#;
const MELEE: &str = r#"{ "Id": "poke", "RangeType": "melee" }"#;

fn on_the_grid(rules: &str) -> skillforge::Engine {
    clean(duel(rules, &[("patches/ruleset.json", GRID), ("patches/ability.json", MELEE)]).load())
}

#[test]
fn a_walk_goes_round_walls_and_ends_on_a_free_square() {
    let engine = on_the_grid("");
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    let at = |id, x, y| Fighter::character(id).at(x, y);
    let matchup = Matchup::new([at("ann", 2.0, 4.0), at("ann", 2.3, 3.8)], [at("bo", 6.0, 0.0)]);
    game.start_fight(&matchup.played_by_host(Side::Attacker)).unwrap();
    let view = game.fight().unwrap();
    assert_eq!(view.units[1].position, Some(Point::new(0.0, 4.0)), "two cannot start on one square");
    // Four more on its own side of the wall, the gap, and one square beyond that.
    assert_eq!(view.decision.unwrap().squares.len(), 6);
    for (x, y) in [(4.0, 4.0), (6.0, 4.0), (6.0, 0.0), (0.0, 4.0), (-2.0, 4.0)] {
        assert_eq!(game.decide(&Choice::move_to(Point::new(x, y))).unwrap_err().code(), Some("movement"), "{x},{y}");
    }
    game.decide(&Choice::move_to(Point::new(6.0, 2.0))).unwrap();
    let decision = game.fight().unwrap().decision.unwrap();
    assert_eq!((decision.movement, &decision.options[0].refusal), (0.0, &None));
}

#[test]
fn the_built_in_policy_finds_the_gap_and_a_push_stops_at_a_wall() {
    let engine = on_the_grid(
        "function rules:on_battle_start(ctx) ctx:entity('bo'):push({ x = 10, y = 4 }, 8); ctx:log(ctx:entity('bo').position.x) end",
    );
    let matchup = Matchup::new(
        [Fighter::character("ann").at(0.0, 4.0)],
        [Fighter::character("bo").at(8.0, 4.0).stat("Movement", 0.0)],
    );
    let report = engine.open(&mut Session::new(1)).battle(&matchup).unwrap();
    assert_eq!(crate::logged(&report.events), ["6"]);
    // The way is three steps, to the square above Bo, so Ann pokes in each of the three rounds.
    assert_eq!(report.defender.total, 7.0);
}

#[test]
fn two_units_change_places_on_a_full_grid() {
    let line = r#"[
      { "Kind": "ruleset", "Id": "line", "Extends": "default", "Grid": { "Square": 1, "Columns": 2, "Rows": 1 } }
    ]"#;
    let rules = "function rules:on_turn_end(ctx) ctx:entity('ann'):swap(ctx:entity('bo')) end";
    let lines = r#"action battle.start allies=ann enemies=bo play=both rules=line
        expect "position(ann) == '0,0' and position(bo) == '1,0'"
        action battle.pass
        expect "position(ann) == '1,0' and position(bo) == '0,0'""#;
    crate::support::play(duel(rules, &[("line.json", line)]), lines);
}
