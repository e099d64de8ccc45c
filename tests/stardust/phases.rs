//! The rules of the four phases, shown with small skills made for the purpose.

use std::sync::LazyLock;

use serde_json::json;
use skillforge::Outcome::{Draw, Loss, Win};
use skillforge::{BattleReport, Engine, Event, Side};

use crate::case::{builder, case, check, powers_of};
use crate::support;

const SKILLS: &str = r#"{ "Kind": "skill", "Items": [
    { "Id": "early", "Behavior": "speak", "Priority": 1 },
    { "Id": "plain", "Behavior": "speak" },
    { "Id": "other", "Behavior": "speak" },
    { "Id": "late", "Behavior": "speak", "Priority": -1 },
    { "Id": "solo", "Behavior": "speak", "Overlap": false },
    { "Id": "twice", "Behavior": "speak", "Stackable": true },
    { "Id": "away", "Behavior": "speak", "AppliesIn": "e" },
    { "Id": "everywhere", "Behavior": "speak", "AppliesIn": "g" },
    { "Id": "deaf", "Behavior": "speak", "Immune": true },
    { "Id": "warded", "Behavior": "speak", "Protected": true },
    { "Id": "gag", "Priority": 5, "Value": ["plain", "deaf", "warded"] },
    { "Id": "slow_gag", "Behavior": "gag", "Priority": -5, "Value": ["plain"] },
    { "Id": "win", "Behavior": "answer", "Value": "WIN" },
    { "Id": "lose", "Behavior": "answer", "Value": "LOSS" },
    { "Id": "draw", "Behavior": "answer", "Value": "DRAW", "Priority": 1 },
    { "Id": "again", "Behavior": "answer", "Value": "RETRY" },
    { "Id": "round_up" }, { "Id": "debt" }, { "Id": "diary" }
] }"#;

const SPEAK: &str = "return {
    on_battle_start = function(self, ctx) ctx:log('1') end,
    get_power_modifier = function(self, ctx) ctx:log('2') end,
    on_post_power_calculation = function(self, ctx) ctx:log('3') end,
    on_battle_end = function(self, ctx, result) ctx:log('4 %s', result) end,
}";

const GAG: &str = "return { on_battle_start = function(self, ctx)
    for _, id in ipairs(self.value) do ctx:suppress(self.enemy_side, id) end
end }";

const DIARY: &str = "return {
    on_battle_start = function(self, ctx)
        for _, store in ipairs({ self.state, self.memory, ctx.flags }) do store.n = (store.n or 0) + 1 end
        local enemy = ctx:enemies()[1]
        ctx:log('%s %s %s %s %s %s %s', ctx.attempt, self.state.n, self.memory.n, ctx.flags.n, enemy.multiplier,
            ctx:is_suppressed(self.enemy_side, 'surge'), ctx:random())
        if ctx.attempt == 1 then
            enemy:multiply(2) enemy:add_flat(5) enemy:lock_variance(3) enemy:eliminate()
            ctx:suppress(self.enemy_side, 'surge')
        end
    end,
    on_battle_end = function(self, ctx) return ctx.attempt == 1 and 'RETRY' or nil end,
}";

static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let files = [
        ("skills.json", SKILLS),
        ("speak.lua", SPEAK),
        ("gag.lua", GAG),
        ("diary.lua", DIARY),
        ("answer.lua", "return { on_battle_end = function(self) return self.value end }"),
        ("round_up.lua", "return { get_power_modifier = function(self, ctx, power) return (power + 1) / power end }"),
        ("debt.lua", "return { on_battle_start = function(self) self.owner:add_flat(-50) end }"),
    ];
    support::clean(builder().mod_files("probes", files).load())
});

/// Each logged line as `a1 plain 2`: the side's letter and the slot, the skill, and its text.
fn lines(report: &BattleReport) -> Vec<String> {
    let line = |event: &Event| match event {
        Event::Log { cause, text, .. } => {
            let unit = cause.unit.as_ref()?;
            let side = if unit.side? == Side::Attacker { 'a' } else { 'd' };
            Some(format!("{side}{} {} {text}", unit.slot?, cause.id))
        }
        _ => None,
    };
    report.events.iter().filter_map(line).collect()
}

fn log_of(attacker: &'static str, defender: &'static str) -> Vec<String> {
    lines(&case(attacker, defender).fight(&ENGINE, Side::Attacker))
}

/// Who spoke in one phase, in order.
fn speakers(log: &[String], phase: &str) -> String {
    let words = log.iter().map(|line| line.split(' ').collect::<Vec<_>>());
    words.filter(|words| words[2] == phase).map(|words| words[..2].join(" ")).collect::<Vec<_>>().join(", ")
}

#[test]
fn skills_run_by_priority_then_side_then_slot_then_listing() {
    let log = log_of("1 late other plain, 1 plain early", "1 plain, 1 early");
    for phase in ["1", "3", "4"] {
        assert_eq!(speakers(&log, phase), "a2 early, d2 early, a1 other, a1 plain, a2 plain, d1 plain, a1 late");
    }
    assert_eq!(speakers(&log, "2"), "a1 other, a1 plain, a1 late, a2 early, a2 plain, d1 plain, d2 early");
}

#[test]
fn each_phase_ends_before_the_next_and_the_result_is_the_holders() {
    let expected = [
        "a1 plain 1",
        "d1 plain 1",
        "a1 plain 2",
        "d1 plain 2",
        "a1 plain 3",
        "d1 plain 3",
        "a1 plain 4 WIN",
        "d1 plain 4 LOSS",
    ];
    assert_eq!(log_of("2 plain", "1 plain"), expected);
}

#[test]
fn suppression_covers_an_id_on_one_side_and_spares_only_the_immune() {
    let log = log_of("1 gag plain", "1 plain other, 1 plain deaf warded");
    for phase in ["1", "2", "3", "4"] {
        assert_eq!(speakers(&log, phase), "a1 plain, d1 other, d2 deaf");
    }
}

#[test]
fn a_late_silence_stops_only_the_later_phases() {
    assert_eq!(log_of("1 slow_gag", "1 plain"), ["d1 plain 1"]);
}

#[test]
fn only_a_stackable_skill_runs_twice_on_a_unit() {
    assert_eq!(speakers(&log_of("1 plain plain twice twice", "1"), "2"), "a1 plain, a1 twice, a1 twice");
}

#[test]
fn without_overlap_the_first_holder_on_each_side_leads_and_all_get_their_modifier() {
    let log = log_of("1, 1 solo, 1 solo", "1 solo, 1 solo");
    for phase in ["1", "3", "4"] {
        assert_eq!(speakers(&log, phase), "a2 solo, d1 solo");
    }
    assert_eq!(speakers(&log, "2"), "a2 solo, a3 solo, d1 solo, d2 solo");
}

#[test]
fn expedition_skills_stay_out_and_global_ones_join() {
    assert_eq!(speakers(&log_of("1 away everywhere", "1"), "1"), "a1 everywhere");
}

#[test]
fn an_empty_slot_keeps_its_number() {
    assert_eq!(speakers(&log_of("1 plain, , 1 plain", ", 1 plain"), "1"), "a1 plain, a3 plain, d2 plain");
}

#[test]
fn power_follows_the_formula() {
    check(
        &ENGINE,
        [
            // A modifier gets the product so far.
            case("100 surge round_up, 100 round_up surge", "1").gives(&[126., 126.25], &[1.]),
            // (100 x 1.25 x 0.9 - 50) x 0.95, with nothing rounded.
            case("100 surge debt", "100 guard").rules("default").draws(&[0.25]).gives(&[59.375], &[95.]),
            case("10 debt, 5", "1").gives(&[0., 5.], &[1.]),
            // An eliminated unit's skills still run.
            case("100 kamikaze guard", "1, 100").draws(&[0.]).gives(&[0.], &[0., 90.]),
        ],
    );
}

#[test]
fn a_tie_is_the_attackers_loss() {
    assert_eq!(case("40, 60", "100").fight(&ENGINE, Side::Attacker).outcome, Loss);
    assert_eq!(case("40, 60.001", "100").fight(&ENGINE, Side::Attacker).outcome, Win);
}

#[test]
fn the_first_answer_decides_from_the_holders_side() {
    check(
        &ENGINE,
        [
            case("1 win", "9").ends(Win, 1),
            case("9 lose", "1").ends(Loss, 1),
            case("1 win lose again", "9").ends(Win, 1),
            case("1 win", "9 draw").ends(Draw, 1),
        ],
    );
}

#[test]
fn a_retry_keeps_only_memory_events_and_the_stream() {
    let report = case("1 diary", "100 surge").draws(&[0.25, 0.75]).fight(&ENGINE, Side::Attacker);
    assert_eq!(lines(&report), ["a1 diary 1 1 1 1 1 false 0.25", "a1 diary 2 1 2 1 1 false 0.75"]);
    assert_eq!((powers_of(&report.defender), report.attempts), (vec![125.], 2));
}

#[test]
fn on_the_last_attempt_the_result_stands_with_a_warning() {
    for (rules, attempts) in [("impatient", 3), ("default", 100)] {
        let report = case("9 again lose", "1").rules(rules).fight(&ENGINE, Side::Attacker);
        assert_eq!((report.outcome, report.attempts), (Win, attempts));
        let [warning] = &report.diagnostics[..] else { panic!("{:?}", report.diagnostics) };
        assert!(!warning.is_error() && warning.message().contains("`again`"), "{warning:?}");
    }
}

#[test]
fn the_explanation_has_each_term_with_its_source() {
    let report = case("100 surge debt", "100 guard").fight(&ENGINE, Side::Attacker);
    let unit = &report.explanation.units[0];
    let terms: Vec<_> = (unit.terms.iter().map(support::json))
        .map(|term| {
            let file = term["file"].as_str().unwrap().rsplit('/').next();
            json!([term["skill"], term["side"], term["change"], term["value"], term["mod"], file])
        })
        .collect();
    let expected = [
        json!(["debt", "attacker", "flat", -50.0, "probes", "debt.lua"]),
        json!(["guard", "defender", "multiplier", 0.9, "stardust", "guard.lua"]),
        json!(["surge", "attacker", "factor", 1.25, "stardust", "surge.lua"]),
    ];
    assert_eq!(terms, expected);
    assert_eq!((unit.base, unit.variance, unit.power), (100., Some(1.), 62.5));
}

#[test]
fn the_explanation_says_why_a_skill_did_not_run() {
    let report = case("1 guard, 1 guard surge surge plain berserk away", "1 gag").fight(&ENGINE, Side::Attacker);
    assert!(report.explanation.units[0].skipped.is_empty());
    let skipped = &report.explanation.units[1].skipped;
    let expected = [
        ("guard", "overlap"),
        ("surge", "not stackable"),
        ("plain", "suppressed by"),
        ("berserk", "chance"),
        ("away", "expedition"),
    ];
    assert_eq!(skipped.len(), expected.len(), "{skipped:?}");
    for (skipped, (skill, reason)) in skipped.iter().zip(expected) {
        assert!(skipped.skill == skill && skipped.reason.contains(reason), "{skipped:?}");
    }
}

#[test]
fn a_later_holder_whose_modifier_acts_is_not_listed_as_idle() {
    let report = case("1 solo, 1 solo", "1").fight(&ENGINE, Side::Attacker);
    assert!(report.explanation.units[1].skipped.is_empty(), "{:?}", report.explanation.units[1].skipped);
}
