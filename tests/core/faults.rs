//! Who is blamed for a fault, and for how long.

use std::time::Duration;

use skillforge::{BattleReport, Engine, Limits, Matchup, Session};

use crate::seen::{logs, saved_and_loaded};
use crate::support::{builder, clean, engine, problems};

/// A fight of one round, in which `bad` opens with this Lua and `good` answers damage with work that needs room.
fn beside_a_healthy_mod(opening: &str) -> BattleReport {
    let good = r#"[
      { "Kind": "ruleset", "Id": "default", "MaxRounds": 1 }, { "Kind": "skill", "Id": "good" },
      { "Kind": "ability", "Id": "idle" },
      { "Kind": "character", "Id": "saint", "Health": 50, "Skills": ["good"], "Abilities": ["idle"] }
    ]"#;
    let answer = r#"local function work(self, ctx)
      local rows = {}
      for row = 1, 30000 do rows[row] = { row } end
      print("worked", ctx.flags.mark)
    end
    return { on_damaged = work, on_turn_start = work }"#;
    let bad = r#"[
      { "Kind": "skill", "Id": "bad" }, { "Kind": "character", "Id": "knave", "Health": 50, "Skills": ["bad"] }
    ]"#;
    let script =
        format!("return {{ on_battle_start = function(self, ctx) local foe = ctx:enemies()[1]\n{opening}\nend }}");
    let mut limits = Limits::default();
    limits.lua_bytes = 8 << 20;
    limits.hook_steps = 1_000_000;
    let engine = Engine::builder()
        .limits(limits)
        .mod_files("good", [("good.json", good), ("good.lua", answer)])
        .mod_files("bad", [("bad.json", bad), ("bad.lua", &script)]);
    clean(engine.load()).open(&mut Session::new(1)).battle(&Matchup::new(["knave"], ["saint"])).unwrap()
}

fn blamed(report: &BattleReport) -> Vec<&str> {
    report.diagnostics.iter().filter_map(|problem| problem.mod_id()).collect()
}

#[test]
fn a_flag_that_cannot_be_kept_is_its_writers_fault() {
    for value in ["0 / 0", "function() end", "string.rep('x', 300000)"] {
        let report = beside_a_healthy_mod(&format!("ctx.flags.mark = {value} foe:damage(1)"));
        assert_eq!(blamed(&report), ["bad"], "{value}");
        assert_eq!((logs(&report.events), report.defender.total), (vec!["worked nil".to_owned()], 50.0));
    }
}

#[test]
fn a_hook_that_leaves_little_of_the_budget_never_has_its_neighbour_blamed() {
    let openings = [
        "local hoard = {} for i = 1, 115 do hoard[i] = table.create(4000, 1) end foe:damage(1) hoard[1] = nil",
        "for _ = 1, 985000 do end foe:damage(1)",
        "for _ = 1, 100 do foe:damage(0.1) foe:damage(1) foe:heal(1) end",
    ];
    for opening in openings {
        let report = beside_a_healthy_mod(opening);
        assert!(!blamed(&report).contains(&"good"), "{opening}: {:#?}", report.diagnostics);
        assert!(logs(&report.events).contains(&"worked nil".to_owned()), "{opening}");
    }
}

#[test]
fn a_hook_that_is_nearly_out_of_stack_never_has_its_neighbour_blamed() {
    let opening = r#"local function dive() if not pcall(dive) then foe:damage(1) end end dive()"#;
    let report = beside_a_healthy_mod(opening);
    assert!(!blamed(&report).contains(&"good"), "{:#?}", report.diagnostics);
}

const FARM: &str = r#"[{ "Kind": "buff", "Id": "farm" }, { "Kind": "character", "Id": "ada", "Buffs": ["farm"] }]"#;

#[test]
fn time_in_which_the_thread_does_not_run_is_not_held_against_a_hook() {
    let script = r#"local function work() for _ = 1, 200000 do end end
    return { on_event = function(self, ctx) work() ctx:roll("pause()") work() print("harvest") end }"#;
    let mut limits = Limits::default();
    limits.hook_time = Duration::from_millis(200);
    let engine = builder(&[("farm.json", FARM), ("farm.lua", script)]).limits(limits).function("pause", |_, _| {
        std::thread::sleep(Duration::from_millis(300));
        Ok(0.into())
    });
    let mut session = Session::new(1);
    let mut game = clean(engine.load()).open(&mut session);
    game.emit("ada", "autumn", &[]).unwrap();
    let events = game.take_events();
    assert_eq!((logs(&events), problems(&events).len()), (vec!["harvest".to_owned()], 0));
}

#[test]
fn a_save_says_which_of_its_hooks_are_off() {
    let engine = engine(&[("farm.json", FARM), ("farm.lua", "return { on_event = function() error('blight') end }")]);
    let mut session = Session::new(1);
    engine.open(&mut session).emit("ada", "autumn", &[]).unwrap();

    let mut session = saved_and_loaded(&session);
    let mut game = engine.open(&mut session);
    game.emit("ada", "autumn", &[]).unwrap();
    let told = problems(&game.take_events());
    assert_eq!(told.iter().map(|problem| problem.code()).collect::<Vec<_>>(), [Some("switched_off")]);
    assert!(told[0].message().contains("farm"), "{told:?}");
}
