//! Runaway content meets a limit early, and a limit that is met is named.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use skillforge::{Choice, EngineBuilder, Event, Fighter, Limits, Matchup, Place, Point, Session, Side};

use crate::seen::{limit_named, logs};
use crate::support::{builder, clean, engine, problems};

/// Gives formulas a function `count()`, which is 1 and counts its calls.
fn counting(builder: EngineBuilder) -> (EngineBuilder, Arc<AtomicU64>) {
    let calls = Arc::new(AtomicU64::new(0));
    let counted = calls.clone();
    let builder = builder.function("count", move |_, _| {
        counted.fetch_add(1, Relaxed);
        Ok(1.into())
    });
    (builder, calls)
}

fn limits(set: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    set(&mut limits);
    limits
}

#[test]
fn a_scenario_that_loops_around_battles_pays_for_every_attack_in_them() {
    const STEPS: u64 = 2_000;
    let content = r#"[
      { "Kind": "ruleset", "Id": "default", "MaxRounds": 5 },
      { "Kind": "skill", "Id": "counted" },
      { "Kind": "ability", "Id": "poke", "Damage": "1", "DamageType": "physical" },
      { "Kind": "character", "Id": "ox", "Health": 9000, "Abilities": ["poke"], "Skills": ["counted"] }
    ]"#;
    let counted = "return { on_hit = function(self, ctx) ctx:roll('count()') end }";
    let herd = ["ox"; 40].join(",");
    for action in ["battle.init", "battle.sim n=5"] {
        let (mods, attacks) = counting(builder(&[("content.json", content), ("counted.lua", counted)]));
        let mods = mods.scenario_text("loop", format!(":again\n{action} allies={herd} enemies={herd}\ngoto :again"));
        let mut session = Session::new(1);
        let mut game = clean(mods.limits(limits(|limits| limits.scenario_steps = STEPS)).load()).open(&mut session);
        game.record_events(false);
        game.start_scenario("loop").unwrap();
        limit_named(&problems(&game.take_events()), STEPS);
        // The action that passes the limit may still finish.
        assert!(attacks.load(Relaxed) <= 2 * STEPS, "{action} made {attacks:?} attacks");
    }
}

/// If each call ran to its budget, either of these would take 16,000 of them, which is minutes.
#[test]
fn an_endless_function_is_not_run_again_and_again() {
    let uses = [
        r#"{ "Kind": "buff", "Id": "curse", "ActivationTriggers": ["turn_started"], "Conditions": ["spin()"] }"#,
        r#"{ "Kind": "buff", "Id": "curse", "DamagePerTurn": "spin()" }"#,
    ];
    for curse in uses {
        let ox = r#"{ "Kind": "character", "Id": "ox", "Health": 9, "Buffs": ["curse"] }"#;
        let script = "return { functions = { spin = function() while true do end end } }";
        let engine = engine(&[("curse.json", curse), ("ox.json", ox), ("spin.lua", script)]);
        let report = engine.open(&mut Session::new(1)).battle(&Matchup::new(["ox"; 40], ["ox"; 40])).unwrap();
        assert_eq!(limit_named(&report.diagnostics, 5_000_000).mod_id(), Some("test"));
    }
}

/// Left alone, this would roll 100 million dice in each of 200 rounds.
#[test]
fn a_buff_without_a_script_cannot_make_endless_work() {
    let content = r#"[
      { "Kind": "buff", "Id": "bloom", "HealPerTurn": "100d6", "TickSeconds": 0.001, "MaxStacks": 1000,
        "ActivationTriggers": ["healed", "turn_started"] },
      { "Kind": "ability", "Id": "poke", "Damage": "1", "DamageType": "physical" },
      { "Kind": "character", "Items": [
        { "Id": "ox", "Health": 500, "Abilities": ["poke"] }, { "Id": "troll", "Extends": "ox", "Buffs": ["bloom"] }
      ]}
    ]"#;
    let mut session = Session::new(1);
    let mut game = engine(&[("content.json", content)]).open(&mut session);
    game.record_events(false);
    let report = game.battle(&Matchup::new(["troll"], ["ox"])).unwrap();
    assert_eq!(limit_named(&report.diagnostics, 50_000_000).line(), Some(2), "the line of `bloom`");
}

#[test]
fn an_endless_hook_outside_a_fight_stalls_once() {
    let hooks = [
        (r#""Abilities": ["trance"]"#, "on_use"),
        (r#""Abilities": ["trance"], "Skills": ["spin"]"#, "modify_damage_dealt"),
        (r#""Abilities": ["trance"], "Buffs": ["spin"]"#, "on_hit"),
    ];
    for (holds, hook) in hooks {
        let affects = if hook == "on_use" { r#"[{ "type": "spin" }]"# } else { "[]" };
        let content = format!(
            r#"[{{ "Kind": "skill", "Id": "spin" }}, {{ "Kind": "buff", "Id": "spin" }},
            {{ "Kind": "ability", "Id": "trance", "Damage": "1", "DamageType": "physical", "Affects": {affects} }},
            {{ "Kind": "character", "Id": "ada", "Health": 9, {holds} }},
            {{ "Kind": "character", "Id": "ox", "Health": 9 }}]"#
        );
        let script = format!("return {{ {hook} = function(self, ctx) ctx:roll('count()') while true do end end }}");
        let (mods, stalls) = counting(builder(&[("content.json", &content), ("spin.lua", &script)]));
        let engine = clean(mods.load());
        let mut session = Session::new(1);
        for _ in 0..4 {
            engine.open(&mut session).use_ability("ada", "trance", Some("ox")).unwrap();
        }
        assert_eq!((stalls.load(Relaxed), engine.open(&mut session).health("ox").unwrap()), (1, 5.0), "{hook}");
    }
}

#[test]
fn a_script_pays_for_the_flags_that_it_touches_and_not_for_the_rest() {
    let script = r#"return { actions = { ["shop.buy"] = function(ctx)
      ctx.flags.gold = ctx.flags.gold - ctx.flags.price
      print(ctx.flags.gold, ctx.flags.seen_19999)
    end } }"#;
    let engine = clean(builder(&[("shop.lua", script)]).limits(limits(|limits| limits.hook_steps = 5_000)).load());
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    for number in 0..20_000 {
        game.set_flag(&format!("seen_{number}"), true);
    }
    game.set_flag("gold", 10);
    game.set_flag("price", 3);
    game.run_action("shop.buy", &[]).unwrap();
    assert_eq!(logs(&game.take_events()), ["7 true"]);
    assert_eq!((game.flag("gold"), game.flag("seen_0")), (7.into(), true.into()));
}

#[test]
fn a_script_still_cannot_fill_the_flags_without_end() {
    let script = r#"return { actions = { ["flags.fill"] = function(ctx, given)
      for number = 1, 100 do ctx.flags[given.batch .. "_" .. number] = string.rep("x", 1000) end
    end } }"#;
    let mut session = Session::new(1);
    let mut game = engine(&[("fill.lua", script)]).open(&mut session);
    let refusal = (0..100).find_map(|batch| game.run_action("flags.fill", &[("batch", &batch.to_string())]).err());
    assert!(refusal.is_some_and(|refusal| refusal.message().contains("limit")));
}

const FIELD: &str = r#"[
  { "Kind": "ruleset", "Id": "default", "MaxRounds": 1 },
  { "Kind": "ability", "Items": [
    { "Id": "mist", "Targets": "self", "Radius": 1, "LastsRounds": 50, "Healing": "1" },
    { "Id": "snare", "Affects": [{ "type": "trap_spawner", "damage": "1" }] },
    { "Id": "slime", "Affects": [{ "type": "trail_spawner", "damage": "1" }] },
    { "Id": "flick", "Damage": "1", "DamageType": "physical", "EndsTurn": false }
  ]},
  { "Kind": "character", "Items": [
    { "Id": "ada", "Health": 9, "Position": [0, 0], "Abilities": ["mist", "snare", "slime"] },
    { "Id": "imp", "Health": 9, "Abilities": ["flick"] },
    { "Id": "ox", "Health": 90, "Position": [-50, 0] }
  ]}
]"#;

#[test]
fn the_area_past_the_limit_is_named() {
    let engine = clean(builder(&[("field.json", FIELD)]).limits(limits(|limits| limits.units = 6)).load());
    let ada = Place::attacker(1);
    for ability in ["mist", "snare", "slime"] {
        let mut session = Session::new(1);
        let mut game = engine.open(&mut session);
        game.start_fight(&Matchup::new(["ada"], ["ox"]).real_time()).unwrap();
        let mut told = Vec::new();
        for step in 1..=9 {
            let here = Point::new(f64::from(step) * 3.0, 0.0);
            game.move_unit(ada, here).unwrap();
            told.extend(game.cast(ada, ability, &[], (ability == "snare").then_some(here)).err());
        }
        told.extend(problems(&game.take_events()));
        assert!(limit_named(&told, 6).message().contains("area"), "{told:#?}");
        assert_eq!(game.fight().unwrap().areas.len(), 6, "{ability}");
    }
}

#[test]
fn a_turn_that_is_cut_short_by_the_limit_on_decisions_says_so() {
    let engine = engine(&[("field.json", FIELD)]);
    let matchup = Matchup::new(["imp"], ["ox"]);
    let report = engine.open(&mut Session::new(1)).battle(&matchup).unwrap();
    assert_eq!(report.defender.total, 70.0);
    limit_named(&report.diagnostics, 20);

    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.start_fight(&matchup.played_by_host(Side::Attacker)).unwrap();
    while game.decide(&Choice::ability("flick", [Place::defender(1)])).unwrap().is_none() {}
    limit_named(&problems(&game.take_events()), 20);
}

#[test]
fn the_manual_lists_the_limit_on_decisions() {
    assert!(include_str!("../../docs/limits.md").contains("decisions"));
}

#[test]
fn the_limits_on_rounds_attempts_stacks_and_events_are_named_when_met() {
    let content = r#"[
      { "Kind": "ruleset", "Id": "default", "MaxRounds": 50, "MaxAttempts": 50 },
      { "Kind": "skill", "Id": "encore" }, { "Kind": "ability", "Id": "idle" },
      { "Kind": "buff", "Items": [{ "Id": "pile", "MaxStacks": 50 }, { "Id": "drip", "DamagePerTurn": "1" }] },
      { "Kind": "character", "Id": "ox", "Health": 900, "Abilities": ["idle"] }
    ]"#;
    let mods = builder(&[
        ("content.json", content),
        ("encore.lua", "return { on_battle_end = function() return 'RETRY' end }"),
    ]);
    let engine = mods.limits(limits(|limits| {
        limits.rounds = 3;
        limits.attempts = 4;
        limits.buffs = 7;
        limits.events = 150;
    }));
    let engine = engine.load();
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    // A number in a definition may be held to its limit as it loads.
    let mut told = engine.diagnostics();
    told.extend(game.battle(&Matchup::new([Fighter::character("ox").skill("encore")], ["ox"])).unwrap().diagnostics);
    told.extend((0..9).filter_map(|_| game.add_buff("ox", "pile").err()));
    game.add_buff("ox", "drip").unwrap();
    game.advance_clock(Duration::from_secs(200));
    told.extend(game.take_events().iter().filter_map(Event::diagnostic).cloned());
    for limit in [3, 4, 7, 150] {
        limit_named(&told, limit);
    }
}
