//! What counts towards a scenario's limit of steps.

use skillforge::Limits;

use crate::*;

const SCRIPTS: &str = "return {
  functions = {
    endless = function() while true do end end,
    slow = function() for _ = 1, 90000 do end return 1 end,
  },
  actions = {
    slow = function() for _ = 1, 90000 do end end,
    war = function(ctx) for _ = 1, 40 do ctx:run('battle.init', { allies = 'mira', enemies = 'tom', mode = 'encounter' }) end end,
  },
}";

fn limited(scenario: &str) -> Vec<Event> {
    let mut limits = Limits::default();
    limits.scenario_steps = 50_000;
    limits.hook_steps = 100_000;
    run(content().mod_files("slow", [("slow.lua", SCRIPTS)]).limits(limits), scenario, &[])
}

#[test]
fn a_loop_around_heavy_work_is_refused_after_few_turns() {
    let cases = [
        ("battle.init allies=mira enemies=tom mode=encounter", 100),
        ("battle.sim allies=mira enemies=tom mode=encounter n=20", 10),
        ("battle.sim allies=mira enemies=tom n=20000", 15),
        ("when \"endless()\"", 3),
        ("expect \"endless()\"", 3),
        ("set x=endless()", 3),
        ("when \"slow()\"", 60),
        ("set x=10000d6", 170),
        ("select Go?\noption Yes if=\"not slow()\"", 60),
        ("action slow", 60),
    ];
    for (line, most_turns) in cases {
        let events = limited(&format!(":again\ntext turn\n{line}\ngoto :again"));
        assert!(faults(&events).last().unwrap().contains("limit of 50000 steps"), "{line}: {:?}", faults(&events));
        assert!(texts(&events).len() <= most_turns + 1, "{line}: {} turns", texts(&events).len());
    }
}

#[test]
fn battles_that_a_script_asks_for_count_too() {
    let events = limited("action war");
    assert!(faults(&events).last().unwrap().contains("limit of 50000 steps"));
    assert!(of_type(&events, "battle_started").len() < 20);
}

#[test]
fn a_line_that_runs_once_may_take_as_long_as_it_asks_for() {
    let lines = "battle.sim allies=mira enemies=tom mode=encounter n=6\n".repeat(3) + &"when \"slow()\"\n".repeat(70);
    let events = limited(&(lines + "text done"));
    assert_eq!((of_type(&events, "simulated").len(), texts(&events)), (3, vec!["done".to_owned()]));
}
