//! Which script a definition runs: lookup, overrides, `extend` and `require`.

use crate::*;

const TWICE: &str = "local surge = extend()
function surge:get_power_modifier(ctx, power)
  return 1 + 2 * (surge.super.get_power_modifier(self, ctx, power) - 1)
end
return surge";

/// A game whose `surge` runs `surge.lua`, and whose `rage` and `fury` both run `boost.lua`.
fn with_game(files: Files<'_>) -> Engine {
    let skills = r#"{ "Kind": "skill", "Items": [
        { "Id": "surge", "Value": 0.25 },
        { "Id": "rage", "Behavior": "boost", "Value": 2 },
        { "Id": "fury", "Behaviour": "boost", "Value": 3 }
    ] }"#;
    let game = [
        ("game/manifest.json", r#"{ "base": true }"#),
        ("game/skills.json", skills),
        ("game/behaviors/surge.lua", &multiplier("1 + self.value")),
        ("game/boost.lua", &multiplier("self.value")),
        ("game/lib/numbers.lua", "return { seven = 7 }"),
    ];
    load(&[&game[..], files].concat())
}

fn factors(engine: &Engine) -> [f64; 3] {
    ["surge", "rage", "fury"].map(|id| factor(engine, id))
}

#[test]
fn a_definition_runs_the_script_that_it_names_or_the_one_named_like_it() {
    assert_eq!(factors(&quiet(with_game(&[]))), [1.25, 2.0, 3.0]);
    let borrower =
        r#"{ "Kind": "skill", "Items": [{ "Id": "x", "Behavior": "boost", "Value": 4 }, { "Id": "boost" }] }"#;
    let engine = quiet(with_game(&[("m/a.json", borrower)]));
    assert_eq!([factor(&engine, "x"), factor(&engine, "boost")], [4.0, 1.0]);
}

#[test]
fn a_script_that_its_own_mod_uses_overrides_nothing() {
    let own = r#"{ "Kind": "skill", "Id": "mine", "Behavior": "boost" }"#;
    let engine = quiet(with_game(&[("m/a.json", own), ("m/boost.lua", &multiplier("9"))]));
    assert_eq!((factor(&engine, "mine"), factors(&engine)), (9.0, [1.25, 2.0, 3.0]));
}

#[test]
fn any_other_script_overrides_a_behaviour_or_else_one_skill() {
    assert_eq!(factors(&quiet(with_game(&[("m/boost.lua", &multiplier("9"))]))), [1.25, 9.0, 9.0]);
    assert_eq!(factors(&quiet(with_game(&[("m/any/where/rage.lua", &multiplier("9"))]))), [1.25, 9.0, 3.0]);
    assert_eq!(factors(&quiet(with_game(&[("m/rage.lua", TWICE)]))), [1.25, 3.0, 3.0]);
}

#[test]
fn a_script_that_nothing_uses_is_a_warning() {
    assert_problems(&with_game(&[("m/surje.lua", &multiplier("2"))]), &["Warning: m/surje.lua:1 ... surge"]);
}

#[test]
fn overrides_that_extend_pile_up_and_those_that_do_not_get_a_note() {
    assert_eq!(factor(&quiet(with_game(&[("m/surge.lua", TWICE)])), "surge"), 1.5);
    assert_eq!(factor(&quiet(with_game(&[("m/surge.lua", TWICE), ("n/surge.lua", TWICE)])), "surge"), 2.0);
    let engine = with_game(&[("m/surge.lua", TWICE), ("n/surge.lua", &multiplier("9"))]);
    assert_eq!(factor(&engine, "surge"), 9.0);
    assert_problems(&engine, &["Note ... `m` and `n` both override the behaviour `surge`; `n` wins"]);
}

#[test]
fn inherited_hooks_run_unless_redefined() {
    let script = "local s = extend('boost')\nfunction s:on_battle_start(ctx) self.owner:multiply(10) end\nreturn s";
    let engine =
        quiet(with_game(&[("m/a.json", r#"{ "Kind": "skill", "Id": "s", "Value": 4 }"#), ("m/s.lua", script)]));
    assert_eq!(factor(&engine, "s"), 40.0);
}

#[test]
fn a_child_definition_runs_its_parents_script() {
    let child = r#"{ "Kind": "skill", "Id": "great_surge", "Extends": "surge", "Value": 1 }"#;
    assert_eq!(factor(&quiet(with_game(&[("m/a.json", child)])), "great_surge"), 2.0);
}

#[test]
fn a_replacement_keeps_the_script_only_if_it_extends_what_it_replaces() {
    let extending = r#"{ "Kind": "skill", "Id": "surge", "Extends": "surge", "Value": 1 }"#;
    assert_eq!(factor(&quiet(with_game(&[("m/a.json", extending)])), "surge"), 2.0);
    let engine = with_game(&[("m/a.json", r#"{ "Kind": "skill", "Id": "surge", "Value": 1 }"#)]);
    assert_eq!(factor(&engine, "surge"), 1.0);
    assert!(problems(&engine).iter().any(|problem| problem.message().contains("runs no script")));
}

#[test]
fn a_broken_override_leaves_the_earlier_script_in_use() {
    let engine = with_game(&[("m/surge.lua", "local s = {}\nfunction s:oops(\nreturn s")]);
    assert_eq!(factor(&engine, "surge"), 1.25);
    assert_problems(&engine, &["Error: m/surge.lua:3"]);
}

#[test]
fn extending_nothing_suggests_a_dependency() {
    assert_problems(&load(&[("m/surge.lua", TWICE)]), &["Error: m/surge.lua:1 ... nothing to extend ... `depends`"]);
}

#[test]
fn calling_super_with_the_wrong_self_works_or_is_named() {
    let script = TWICE.replace("surge.super.get_power_modifier(self, ctx", "surge.super:get_power_modifier(ctx");
    let engine = with_game(&[("m/surge.lua", &script)]);
    let fighter = |id| Fighter::new(id).stat("Power", 1.0);
    let matchup = Matchup::new([fighter("a").skill("surge")], [fighter("b")]);
    let faults = engine.open(&mut Session::new(1)).battle(&matchup).unwrap().diagnostics;
    match faults.first() {
        Some(fault) => assert!(fault.to_string().contains("super"), "{fault}"),
        None => assert_eq!(factor(&engine, "surge"), 1.5),
    }
}

#[test]
fn modules_come_from_the_own_mod_or_a_named_one() {
    let header = "local own, theirs, deep = require('numbers'), require('game/numbers'), require('util.deep')\n";
    let engine = quiet(with_game(&[
        ("m/s.json", &card("s")),
        ("m/s.lua", &(header.to_owned() + &multiplier("own.seven * theirs.seven + deep"))),
        ("m/lib/numbers.lua", "return { seven = 2 }"),
        ("m/lib/util/deep.lua", "return 100"),
    ]));
    assert_eq!(factor(&engine, "s"), 114.0);
}

#[test]
fn a_missing_or_circular_module_is_located() {
    let user = |name: &str| format!("\nlocal module = require('{name}')\nreturn {{}}");
    let with_script = |name| with_game(&[("m/s.json", &card("s")), ("m/s.lua", &user(name))]);
    assert_problems(&with_script("numbrs"), &["Error: m/s.lua:2 ... unknown module ... numbers"]);
    assert_problems(&with_script("numbers"), &["Error: m/s.lua:2 ... unknown module"]);
    assert_problems(&with_script("../game/lib/numbers"), &["Error: m/s.lua:2 ... unknown module"]);
    let circle = load(&[("m/lib/a.lua", &user("b")), ("m/lib/b.lua", &user("a"))]);
    assert_problems(&circle, &["Error: m/lib/b.lua:2 ... still loading", "Error: m/lib/a.lua:2 ... did not load"]);
}

#[test]
fn one_mod_cannot_have_two_scripts_of_a_name() {
    let engine = load(&[("m/s.json", &card("s")), ("m/a/s.lua", &multiplier("2")), ("m/b/s.lua", &multiplier("3"))]);
    assert_eq!(factor(&engine, "s"), 2.0);
    assert_problems(&engine, &["Error: m/b/s.lua ... m/a/s.lua"]);
}

#[test]
fn a_script_is_not_blamed_when_another_mod_replaces_or_deletes_its_skills() {
    let replaced = quiet(with_game(&[("m/a.json", r#"{ "Kind": "skill", "Id": "surge" }"#)]));
    assert_eq!(factor(&replaced, "surge"), 1.0);
    let deletions = r#"[{ "Id": "rage", "$delete": true }, { "Id": "fury", "$delete": true }]"#;
    assert_eq!(ids(&quiet(with_game(&[("m/patches/skill.json", deletions)])), "skill"), ["surge"]);
}

#[test]
fn a_deletion_outside_a_patch_is_refused_and_changes_nothing() {
    let engine = with_game(&[("m/a.json", r#"{ "Kind": "skill", "Id": "surge", "$delete": true }"#)]);
    assert_problems(&engine, &["Error: m/a.json:1 ... only in a patch ... patches/skill.json"]);
    assert_eq!(factor(&engine, "surge"), 1.25);
}
