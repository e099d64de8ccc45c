//! The eleven behaviours: on a field, without positions, and outside a battle.

use std::time::Duration;

use serde_json::{Value, json};
use skillforge::{Choice, Fighter, Place, Point, Session};

use crate::bout::*;
use crate::support;

const MEDKIT: &str = r#"{
  "name": "Combat Medkit",
  "quality": "rare",
  "affects": [{
    "properties": {
      "type": "heal",
      "damage": "5d8+8",
      "cooldown_in_ms": 1500,
      "visual_effects": ["skillArea", "sparkles", "floating_text"]
    }
  }]
}"#;

fn user() -> Fighter {
    dummy().name("User").skill("it").at(0.0, 0.0)
}

fn foes<const N: usize>(places: [(f64, f64); N]) -> [Fighter; N] {
    places.map(|(x, y)| dummy().at(x, y))
}

#[test]
fn the_medkit_heals_13_to_48_and_waits_1500_ms() {
    let engine = support::engine(&[("medkit.json", MEDKIT)]);
    assert_eq!(engine.diagnostics().len(), 0);
    assert_eq!(support::json(&engine.show("skill", "combat_medkit").unwrap())["definition"]["Rare"], "Rare");
    let mut session = Session::new(3);
    let mut game = engine.open(&mut session);
    game.spawn("hero", "Player").unwrap();
    // Stats that would change a heal which read any.
    for code in ["Health", "Level", "MED", "WIS"] {
        game.set_stat("hero", code, 1000.0).unwrap();
    }
    game.damage("hero", 900.0).unwrap();
    game.force_draws(&[0.0; 5]);
    game.use_ability("hero", "combat_medkit", None).unwrap();
    assert_eq!(game.health("hero").unwrap(), 113.0);
    game.advance_clock(Duration::from_millis(1499));
    assert_eq!(game.use_ability("hero", "combat_medkit", None).unwrap_err().code(), Some("cooldown"));
    game.advance_clock(Duration::from_millis(1));
    game.force_draws(&[0.999; 5]);
    game.use_ability("hero", "combat_medkit", None).unwrap();
    assert_eq!(game.health("hero").unwrap(), 161.0);
    let events: Vec<Value> = game.take_events().iter().map(support::json).collect();
    assert_eq!(each(&events, "ability_used", "visual_effects")[0], json!(["skillArea", "sparkles", "floating_text"]));
}

#[test]
fn a_data_only_hit_is_explained_by_its_dice() {
    let mut bout = Bout::of_affect(json!({"type": "melee", "damage": "2d6+1"})).turns([user()], foes([(1.0, 0.0)]));
    let events = bout.dice(6, &[2, 5]).uses("it", &[D1]);
    assert_eq!(each(&events, "damaged", "steps")[0], json!([{"label": "2d6+1: rolled 2+5", "value": 8.0}]));
}

#[test]
fn heal_reaches_the_allies_in_its_radius() {
    let content = json!({"ability": [
        {"Id": "quake", "Targets": "everyone", "Damage": 20, "DamageType": "physical", "HpCost": 20, "EndsTurn": false},
        {"Id": "it", "Affects": [{"type": "heal", "damage": 5, "radius": 3}]},
    ]});
    let team = [unit("me", &["quake", "it"]).at(0.0, 0.0), dummy().at(3.0, 0.0), dummy().at(4.0, 0.0)];
    let mut bout = Bout::of(content).turns(team, foes([(1.0, 0.0)]));
    bout.uses("quake", &[]);
    assert_eq!(bout.attempt("it", &[D1]).unwrap_err(), "target");
    bout.uses("it", &[]);
    assert_eq!(bout.healths(), [85.0, 85.0, 80.0, 80.0]);
}

#[test]
fn melee_hits_within_reach_or_its_whole_arc() {
    let row = || foes([(1.5, 0.0), (1.0, 1.0), (0.0, 1.5), (2.5, 0.0)]);
    let mut single = Bout::of_affect(json!({"type": "melee", "damage": 5})).turns([user()], row());
    assert_eq!(single.attempt("it", &[Place::defender(4)]).unwrap_err(), "range");
    single.uses("it", &[D1]);
    assert_eq!(single.healths(), [100.0, 95.0, 100.0, 100.0, 100.0]);
    let mut swing = Bout::of_affect(json!({"type": "melee", "damage": 5, "arc": 100})).turns([user()], row());
    swing.uses("it", &[D1]);
    assert_eq!(swing.healths(), [100.0, 95.0, 95.0, 100.0, 100.0]);
}

#[test]
fn ranged_deals_its_projectiles_out_and_wastes_none() {
    let targets = [dummy().at(5.0, 0.0), dummy().stat("Health", 4.0).at(8.0, 0.0), dummy().at(11.0, 0.0)];
    let mut bout =
        Bout::of_affect(json!({"type": "ranged", "damage": 5, "projectiles": 4, "range": 10})).turns([user()], targets);
    assert_eq!(bout.attempt("it", &[D3]).unwrap_err(), "range");
    bout.uses("it", &[D1, D2]);
    assert_eq!(bout.healths(), [100.0, 85.0, 0.0, 100.0]);
}

#[test]
fn a_laser_hits_everyone_along_its_line() {
    let fired = |team: &str| {
        let bout = Bout::of_affect(json!({"type": "laser", "damage": 5, "range": 10, "team": team}));
        let mut bout = bout.turns(
            [user(), dummy().at(1.0, 1.0)],
            foes([(3.0, 3.0), (7.0, 7.0), (8.0, 8.0), (4.0, 2.0), (-2.0, -2.0)]),
        );
        bout.aims("it", 100.0, 100.0);
        bout.healths()
    };
    assert_eq!(fired("enemy"), [100.0, 100.0, 95.0, 95.0, 100.0, 100.0, 100.0]);
    assert_eq!(fired("either"), [100.0, 95.0, 95.0, 95.0, 100.0, 100.0, 100.0]);
}

#[test]
fn in_real_time_a_laser_follows_the_facing_or_the_hosts_word() {
    let mut bout =
        Bout::of_affect(json!({"type": "laser", "damage": 5})).real_time([user()], foes([(0.0, 4.0), (50.0, 50.0)]));
    bout.step(|game| game.cast(A1, "it", &[], None)).unwrap();
    assert_eq!(bout.healths(), [100.0; 3]);
    bout.step(|game| game.face(A1, Point::new(0.0, 1.0)).and_then(|()| game.cast(A1, "it", &[], None))).unwrap();
    assert_eq!(bout.healths(), [100.0, 95.0, 100.0]);
    bout.step(|game| game.cast_hitting(A1, "it", &[D2])).unwrap();
    assert_eq!(bout.healths(), [100.0, 95.0, 95.0]);
}

#[test]
fn a_summon_takes_its_turns_and_then_leaves() {
    let bout = Bout::of_affect(json!({"type": "summon", "character": "wolf", "turns": 2, "damage": 33}));
    let mut bout = bout.turns([user()], foes([(9.0, 0.0)]));
    assert_eq!(bout.decide(Choice::aimed("it", Point::new(6.0, 0.0))).unwrap_err(), "range");
    bout.aims("it", 4.0, 0.0);
    assert_eq!((bout.unit(A2).health.current, bout.unit(A2).position), (33.0, Some(Point::new(4.0, 0.0))));
    let events = bout.passes(12);
    assert_eq!(each(&events, "turn_started", "unit").iter().filter(|unit| **unit == "wolf").count(), 2);
    assert_eq!((each(&events, "dismissed", "unit"), each(&events, "died", "unit")), (vec![json!("wolf")], vec![]));
}

#[test]
fn past_its_count_the_oldest_summon_makes_way() {
    let mut bout =
        Bout::of_affect(json!({"type": "summon", "character": "wolf", "count": 2})).real_time([user()], [dummy()]);
    for _ in 0..3 {
        bout.step(|game| game.cast(A1, "it", &[], None)).unwrap();
    }
    assert_eq!(bout.view().units[2..].iter().map(|unit| unit.standing).collect::<Vec<_>>(), [false, true, true]);
}

#[test]
fn repulsion_pushes_the_enemies_in_its_radius() {
    let bout = Bout::of_affect(json!({"type": "repulsion", "radius": 5, "distance": 10, "damage": 2}));
    let mut bout = bout.turns([user(), dummy().at(1.0, 0.0)], foes([(3.0, 4.0), (-1.0, 0.0), (6.0, 0.0)]));
    bout.uses("it", &[]);
    let places: Vec<Point> = bout.view().units.iter().filter_map(|unit| unit.position).collect();
    assert_eq!(places, [(0.0, 0.0), (1.0, 0.0), (9.0, 12.0), (-11.0, 0.0), (6.0, 0.0)].map(|(x, y)| Point::new(x, y)));
    assert_eq!(bout.healths(), [100.0, 100.0, 98.0, 98.0, 100.0]);
}

#[test]
fn enemies_prefer_a_decoy_which_takes_no_turns_and_wins_nothing() {
    let bout = Bout::of_affect(json!({"type": "decoy", "damage": 50, "turns": 1}));
    let mut bout = bout.turns([user().stat("Health", 3.0)], ["wolf".into()]);
    bout.uses("it", &[]);
    let events = bout.decide(Choice::Auto).unwrap();
    assert_eq!(each(&events, "damaged", "health"), [47.0]);
    assert_eq!(each(&events, "turn_started", "unit_name"), ["User"]);
    assert_eq!(each(&events, "dismissed", "unit"), ["it"]);
    bout.uses("it", &[]);
    bout.uses("bite", &[A1]);
    assert_eq!(bout.report.map(|report| (report.outcome.name(), report.attacker.total)), Some(("LOSS", 0.0)));
}

#[test]
fn a_trap_fires_once_on_the_enemy_that_crosses_it() {
    let trap = json!({"type": "trap_spawner", "damage": 5, "effect": "inverted_controls", "duration_in_ms": 500, "lifetime_in_ms": 9000});
    let mut bout = Bout::of_affect(trap).real_time([user()], foes([(8.0, 0.0), (8.0, 0.0)]));
    let lay = |bout: &mut Bout, x| bout.step(|game| game.cast(A1, "it", &[], Some(Point::new(x, 0.0))));
    assert_eq!(lay(&mut bout, 11.0).unwrap_err(), "range");
    lay(&mut bout, 4.0).unwrap();
    for (unit, x) in [(A1, 6.0), (D1, 0.0), (D2, 0.0)] {
        bout.step(|game| game.move_unit(unit, Point::new(x, 0.0))).unwrap();
    }
    assert_eq!((bout.healths(), bout.buffs(D1)), (vec![100.0, 95.0, 100.0], vec!["Inverted Controls 1".into()]));
    lay(&mut bout, 9.0).unwrap();
    bout.waits(8999);
    assert_eq!((bout.view().areas.len(), bout.buffs(D1).len()), (1, 0));
    bout.waits(1);
    assert_eq!(bout.view().areas.len(), 0);
}

#[test]
fn a_trail_follows_the_user_for_a_time_and_counts_as_one_area() {
    let trail = json!({"type": "trail_spawner", "damage": 5, "trail_in_ms": 500, "lifetime_in_ms": 900});
    let mut bout = Bout::of_affect(trail).real_time([user()], foes([(3.0, 5.0), (9.0, 5.0), (3.0, 5.0)]));
    let walk = |bout: &mut Bout, unit, x, y| drop(bout.step(|game| game.move_unit(unit, Point::new(x, y))).unwrap());
    bout.waits(1);
    bout.step(|game| game.cast(A1, "it", &[], None)).unwrap();
    walk(&mut bout, A1, 6.0, 0.0);
    bout.waits(500);
    walk(&mut bout, A1, 12.0, 0.0);
    walk(&mut bout, D1, 3.0, -5.0);
    walk(&mut bout, D2, 9.0, -5.0);
    bout.waits(400);
    walk(&mut bout, D3, 3.0, -5.0);
    assert_eq!(bout.healths(), [100.0, 95.0, 100.0, 100.0]);
}

/// Uses `it` outside a battle, and gives the events and what `read` then reads.
fn outside<T>(
    properties: Value,
    target: Option<&str>,
    read: impl Fn(&mut skillforge::Game<'_>) -> T,
) -> (Vec<Value>, T) {
    let mut bout = Bout::of_affect(properties);
    let mut game = bout.engine.open(&mut bout.session);
    for who in ["me", "other"] {
        game.spawn(who, "Anything").unwrap();
        game.set_stat(who, "Health", 100.0).unwrap();
        game.damage(who, 50.0).unwrap();
    }
    game.take_events();
    game.use_ability("me", "it", target).unwrap();
    let (value, events) = (read(&mut game), game.take_events());
    assert!(support::problems(&events).is_empty(), "{:#?}", support::problems(&events));
    (events.iter().map(support::json).collect(), value)
}

#[test]
fn a_stat_modifier_lasts_its_time() {
    let settings = json!({"type": "stat_modifier", "stat": "Health", "op": "%", "damage": 0.5, "duration_in_ms": 1200});
    let (_, values) = outside(settings, Some("other"), |game| {
        [0, 1199, 1].map(|ms| (game.advance_clock(Duration::from_millis(ms)), game.stat("other", "Health").unwrap()).1)
    });
    assert_eq!(values, [150.0, 150.0, 100.0]);
}

#[test]
fn an_effect_applicator_gives_its_stacks_for_its_turns() {
    let (_, stacks) = outside(
        json!({"type": "effect_applicator", "effect": "maimed", "stacks": 2, "turns": 3}),
        Some("other"),
        |game| {
            [2999, 1]
                .map(|ms| (game.advance_clock(Duration::from_millis(ms)), game.stacks("other", "maimed").unwrap()).1)
        },
    );
    assert_eq!(stacks, [2, 0]);
}

const HARMFUL: [&str; 6] = ["melee", "ranged", "laser", "repulsion", "trap_spawner", "trail_spawner"];

#[test]
fn outside_a_battle_damage_is_the_amount_and_only_the_target_gets_it() {
    let healths = |game: &mut skillforge::Game<'_>| ["me", "other"].map(|who| game.health(who).unwrap());
    for kind in HARMFUL {
        assert_eq!(outside(json!({"type": kind, "damage": 7}), Some("other"), healths).1, [50.0, 43.0], "{kind}");
    }
    let cursed = json!({"type": "effect_applicator", "effect": "stun", "damage": 7});
    assert_eq!(outside(cursed, Some("other"), healths).1, [50.0, 43.0]);
    assert_eq!(outside(json!({"type": "heal", "damage": 7, "radius": 5}), Some("other"), healths).1, [50.0, 57.0]);
    assert_eq!(outside(json!({"type": "trap_spawner", "damage": 7}), None, healths).1, [50.0, 50.0]);
    for kind in ["summon", "decoy"] {
        let (events, _) = outside(json!({"type": kind, "character": "wolf", "damage": 7}), None, healths);
        assert_eq!(each(&events, "summoned", "health"), [7.0], "{kind}");
    }
}

#[test]
fn without_positions_the_policy_uses_each_harmful_behaviour_on_the_enemy_alone() {
    for kind in HARMFUL {
        let mut bout =
            Bout::of_affect(json!({"type": kind, "damage": 7})).turns([dummy().skill("it"), dummy()], [dummy()]);
        bout.decide(Choice::Auto).unwrap();
        bout.passes(1);
        assert_eq!(bout.healths(), [100.0, 100.0, 93.0], "{kind}");
    }
}

#[test]
fn an_affect_for_the_user_alone_follows_one_that_has_targets() {
    let affects =
        json!([{"type": "decoy"}, {"type": "melee", "damage": 5}, {"type": "heal", "on": "user", "damage": 2}]);
    let mut bout = Bout::of_ability(json!({"HpCost": 10, "Affects": affects})).against(dummy());
    bout.uses("it", &[D1]);
    assert_eq!(bout.healths(), [92.0, 95.0, 1.0]);
}

#[test]
fn a_mod_adds_a_twelfth_with_one_file_or_extends_a_built_in() {
    let halve = r#"
        local halve = { params = { share = { type = "number", default = 0.5 } }, targeting = { team = "enemy", targets = "others" } }
        function halve:on_use(ctx, targets)
          for _, unit in ipairs(targets) do unit:damage(unit.health * self.value.share) end
        end
        return halve"#;
    let twice = r#"
        local melee = extend()
        function melee:on_use(ctx, targets)
          melee.super.on_use(self, ctx, targets)
          melee.super.on_use(self, ctx, targets)
        end
        return melee"#;
    let content = json!({"ability": [{"Id": "it", "Affects": [{"type": "halve"}, {"type": "melee", "damage": 5}]}]});
    let mut bout = Bout::scripted(content, &[("halve.lua", halve), ("melee.lua", twice)]).against(dummy());
    bout.decide(Choice::Auto).unwrap();
    assert_eq!(bout.healths(), [100.0, 40.0]);
}

#[test]
fn a_beam_or_an_arc_spares_the_target_that_blocked_it() {
    for affect in [json!({"type": "laser", "damage": 10}), json!({"type": "melee", "damage": 10, "arc": 90})] {
        let content = json!({"ability": [
            {"Id": "it", "CanBeBlocked": true, "Affects": [affect]},
            {"Id": "block", "Reaction": true, "BlocksAllDamage": true},
        ]});
        let defenders = [unit("shield", &["block"]).at(1.0, 0.0), dummy().at(1.8, 0.0)];
        let mut bout = Bout::of(content).turns([unit("user", &["it"]).at(0.0, 0.0)], defenders);
        bout.uses("it", &[D1]);
        bout.uses("block", &[]);
        assert_eq!(bout.healths(), [100.0, 100.0, 90.0]);
    }
}

#[test]
fn in_turns_a_cooldown_in_milliseconds_is_told_in_turns() {
    let mut bout =
        Bout::of_affect(json!({"type": "heal", "damage": 1, "cooldown_in_ms": 2500})).turns([user()], [dummy()]);
    bout.uses("it", &[]);
    bout.passes(1);
    assert_eq!(bout.decision().options[0].refusal.as_deref(), Some("It is cooling down for 2 more turns"));
}

#[test]
fn a_hook_that_runs_during_a_use_still_finds_who_evaded() {
    let swing = json!({"Id": "it", "TargetCount": 2, "RollsToHit": true, "Affects": [{"type": "ranged", "damage": 1}]});
    let count = "return { on_damaged = function(self, ctx) print(#ctx:units_in({ radius = 50, team = 'ally' })) end }";
    let bout = Bout::scripted(json!({"ability": [swing], "skill": [{"Id": "count"}]}), &[("count.lua", count)]);
    let mut bout = bout.turns([unit("user", &["it"])], [dummy().skill("count"), dummy()]);
    assert_eq!(each(&bout.dice(20, &[19, 2]).uses("it", &[D1, D2]), "log", "text"), ["2"]);
}

#[test]
fn a_move_ends_in_a_trap_that_holds_or_fells_and_goes_on_through_any_other() {
    for (damage, effect, end) in [(1, json!("rooted"), 4.0), (100, Value::Null, 4.0), (1, Value::Null, 0.0)] {
        let trap = json!({"type": "trap_spawner", "damage": damage, "effect": effect, "triggers": 2});
        let mut bout = Bout::of_affect(trap).real_time([user()], foes([(8.0, 0.0), (9.0, 9.0)]));
        bout.step(|game| game.cast(A1, "it", &[], Some(Point::new(4.0, 0.5)))).unwrap();
        let events = bout.step(|game| game.move_unit(D1, Point::new(0.0, 0.0))).unwrap();
        assert_eq!((amounts(&events, "damaged").len(), bout.unit(D1).position), (1, Some(Point::new(end, 0.0))));
    }
}

#[test]
fn a_beam_that_is_turned_on_an_ally_hits_that_ally() {
    let content =
        json!({"ability": [{"Id": "it", "Affects": [{"type": "laser", "damage": 10}]}], "skill": [{"Id": "daze"}]});
    let daze = "return { modify_targets = function(self, ctx) return { ctx:allies()[2] } end }";
    let team = [unit("user", &["it"]).skill("daze").at(0.0, 0.0), dummy().at(0.0, 3.0), dummy().at(0.0, 5.0)];
    let mut bout = Bout::scripted(content, &[("daze.lua", daze)]).turns(team, foes([(4.0, 0.0)]));
    bout.uses("it", &[D1]);
    assert_eq!(bout.healths(), [100.0, 90.0, 100.0, 100.0]);
}

#[test]
fn an_option_says_what_it_does_and_whom_it_hits() {
    let blast = json!({"Description": "Burns {radius} m.", "Damage": 5, "DamageType": "magical", "Radius": 3, "Team": "either", "ManaCost": 1});
    let option = support::json(&Bout::of_ability(blast).against(dummy()).decision().options[0]);
    let shown = ["description", "shape", "radius", "hits_allies", "refusal_code"].map(|key| option[key].clone());
    assert_eq!(json!(shown), json!(["Burns 3 m.", "circle", 3.0, true, "cost"]));
}

#[test]
fn double_damage_on_a_crit_is_pointed_out_where_it_would_double_nothing() {
    let ability =
        json!({"Id": "it", "RollsToHit": true, "OnCrit": "double_damage", "Affects": [{"type": "melee", "damage": 1}]});
    let found = format!("{:?}", mods(&json!({"ability": [ability]}), &[]).load().diagnostics());
    assert!(found.contains("`OnCrit` is for the ability's own `Damage`"), "{found}");
}
