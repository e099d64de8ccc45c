//! Policies that were written against the released `default_policy.lua`.

use skillforge::Engine;

use crate::fights::{WHOLE_ENCOUNTERS, battle, encounter};
use crate::log::{assert_digests_pinned, assert_no_departures, assert_pinned};
use crate::{builder, cast, fixture, load};

#[test]
fn a_games_own_copy_of_the_released_script_plays_as_the_built_in_policy() {
    assert_plays_as_built_in(&load(builder().behaviors_dir(fixture("released"))));
}

#[test]
fn a_games_own_copy_is_the_one_that_plays() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("default_policy.lua"), "return { choose = function() end }").unwrap();
    let (_, log) = encounter(&load(builder().behaviors_dir(folder.path())), WHOLE_ENCOUNTERS[0]);
    assert!(log.lines.iter().any(|line| line.starts_with("turn_started")));
    assert!(!log.lines.iter().any(|line| line.starts_with("ability_used")));
}

#[test]
fn a_policy_that_only_extends_the_default_plays_as_it_does() {
    assert_plays_as_built_in(&with_policy(include_str!("policies/heir.lua")));
}

#[test]
fn a_policy_that_hands_each_decision_to_its_parent_plays_as_it_does() {
    assert_plays_as_built_in(&with_policy(include_str!("policies/relay.lua")));
}

#[test]
fn a_policy_may_change_what_its_parent_is_asked_keeps_and_answers() {
    let engine = with_policy(include_str!("policies/picky.lua"));
    let play = |number| (format!("picky-{number}"), battle(&engine, &cast::encounter(number).rules("bare")));
    assert_pinned([play(1)]);
    assert_digests_pinned("digests-picky", (1000..1012).map(play));
}

/// An engine in which every ruleset has this policy.
fn with_policy(script: &str) -> Engine {
    let files = [
        ("manifest.json", r#"{ "depends": ["proving"] }"#),
        ("patches/ruleset.json", r#"{ "Id": "*", "Policy": "under_test" }"#),
        ("under_test.lua", script),
    ];
    let engine = load(builder().mod_files("tactics", files));
    assert_eq!(engine.show("ruleset", "bare").unwrap().definition["Policy"], "under_test");
    engine
}

#[track_caller]
pub fn assert_plays_as_built_in(engine: &Engine) {
    assert_no_departures(WHOLE_ENCOUNTERS.iter().map(|&number| {
        let (name, log) = encounter(engine, number);
        let pinned = std::fs::read_to_string(fixture(&format!("logs/{name}.log"))).unwrap();
        log.departure(&name, &pinned.lines().collect::<Vec<_>>())
    }));
}
