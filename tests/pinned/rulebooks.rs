//! A rulebook that stands in for every rule, and leaves each to the engine's own, changes nothing.

use crate::policies::assert_plays_as_built_in;
use crate::{builder, load};

const RULES: [&str; 9] = [
    "play_round",
    "next_turn",
    "play_turn",
    "list_abilities",
    "roll_attack",
    "roll_damage",
    "reduce_damage",
    "take_lethal_hit",
    "decide_winner",
];

#[test]
fn a_rulebook_that_only_calls_super_gives_the_pinned_logs() {
    let relay = |rule: &str| format!("function rules:{rule}(...) return rules.super.{rule}(self, ...) end\n");
    let script = format!("local rules = extend('default_rules')\n{}return rules", RULES.map(relay).concat());
    let files = [
        ("manifest.json", r#"{ "depends": ["proving"] }"#),
        ("patches/ruleset.json", r#"{ "Id": "*", "Behavior": "relay" }"#),
        ("relay.lua", &script),
    ];
    let engine = load(builder().mod_files("rulebook", files));
    assert_eq!(engine.show("ruleset", "bare").unwrap().definition["Behavior"], "relay");
    assert_plays_as_built_in(&engine);
}

#[test]
fn those_are_all_the_rules_that_can_be_replaced() {
    let reference = include_str!("../../docs/lua-api.md");
    let section = reference.split("### ").find(|section| section.starts_with("Rules that")).unwrap();
    let listed: Vec<&str> =
        section.lines().filter_map(|row| Some(row.strip_prefix("| `")?.split_once('(')?.0)).collect();
    assert_eq!(listed, RULES);
}
