//! Which scenarios a scene plays.

use crate::*;

/// Each scenario is in the scene `camp` unless it says otherwise, and first says its own name.
fn camp(scenarios: &[(&str, &str, &str)]) -> EngineBuilder {
    let file = |(name, header, body): &(&str, &str, &str)| {
        (format!("scenarios/{name}.scenario"), format!("scene: camp\n{header}\n---\ntext {name}\n{body}"))
    };
    Engine::builder().mod_files("m", scenarios.iter().map(file))
}

fn visit(engine: &Engine, session: &mut Session) -> Vec<String> {
    let mut game = engine.open(session);
    assert_eq!(game.start_scene("camp").unwrap(), Progress::Ended);
    let events = game.take_events();
    assert!(matches!(events.last(), Some(Event::RunEnded { .. })) && faults(&events).is_empty(), "{events:#?}");
    texts(&events)
}

#[test]
fn the_lowest_priority_plays_first_then_names_and_after_pulls_ahead() {
    let engine = camp(&[
        ("b", "", ""),
        ("a", "after: late", ""),
        ("early", "Priority: -1", ""),
        ("late", "priority: 5", ""),
        ("last", "priority: 2\npriority: 3", ""),
        ("bark", "channel: ambient", ""),
        ("away", "scene: town", ""),
    ]);
    assert_eq!(visit(&engine.load(), &mut Session::new(1)), ["early", "late", "a", "b", "last"]);
}

#[test]
fn conditions_are_looked_at_again_after_each_scenario_and_one_run_lasts_for_the_game() {
    let engine = camp(&[
        ("a", "condition: met == 1", "text \"${local}\""),
        ("b", "is_one_run: true", "flag met 1\nset local 1"),
        ("c", "is_one_run: false", ""),
        ("d", "condition: met == 2", ""),
    ])
    .load();
    let mut session = Session::new(1);
    assert_eq!(visit(&engine, &mut session), ["b", "a", "?", "c"]);
    assert_eq!(visit(&engine, &mut Session::load_from_str(&session.save_to_string()).unwrap()), ["a", "?", "c"]);
}

#[test]
fn switch_scene_leaves_the_rest_and_starts_a_new_visit() {
    let engine = camp(&[
        ("a", "", ""),
        ("b", "is_one_run: true", "switch_scene town\ntext no"),
        ("c", "", ""),
        ("t", "scene: town", "switch_scene camp"),
    ]);
    assert_eq!(visit(&engine.load(), &mut Session::new(1)), ["a", "b", "t", "a", "c"]);
}

#[test]
fn a_scenario_that_another_includes_still_plays_in_its_scene() {
    let engine = camp(&[("a", "", "${b}"), ("b", "priority : 1", "")]).load();
    assert_eq!(load_problems(&engine), [""; 0]);
    assert_eq!(visit(&engine, &mut Session::new(1)), ["a", "b", "b"]);
}

#[test]
fn a_later_mod_replaces_a_scenario_by_its_name() {
    let engine = camp(&[("a", "", "")]).mod_files("n", [("scenarios/x/a.scenario", "scene: camp\ntext new")]).load();
    assert_eq!(visit(&engine, &mut Session::new(1)), ["new"]);
    assert_one(&load_problems(&engine), &["Note", "both have a scenario named `a`; `n` wins"]);
}

#[test]
fn a_file_plays_whatever_its_header_says_and_hands_unknown_keys_to_the_host() {
    let events = holds("scene: x\nchannel: ambient\ncondition: false\nactor.a: mira: 1\ntext played");
    assert_eq!(texts(&events), ["played"]);
    assert_eq!(of_type(&events, "scenario_started")[0]["header"], serde_json::json!({ "actor.a": "mira: 1" }));
}

#[test]
fn an_unknown_scene_is_refused_with_the_nearest() {
    let engine = camp(&[("a", "", "")]).load();
    assert_eq!(engine.open(&mut Session::new(1)).start_scene("cmap").unwrap_err().hint(), Some("did you mean `camp`?"));
}

#[test]
fn a_seed_header_fixes_the_seed() {
    let folder = support::Folder::with(&[("s.scenario", "seed: 5\nset n=1d1000000\ntext ${n}"), ("mods/.keep", "")]);
    let played = |flags: &str| folder.run(&format!("run s.scenario --mods mods --json {flags}")).stdout;
    assert_eq!(played(""), played("--seed 5"));
    assert_ne!(played(""), played("--seed 6"));
}

#[test]
fn a_run_is_taken_up_by_the_scene_that_it_began_in_or_is_in_now() {
    let engine =
        camp(&[("leave", "", "switch_scene woods"), ("fork", "scene: woods", "select Left?\noption Yes")]).load();
    for scene in ["camp", "woods"] {
        let mut session = Session::new(1);
        engine.open(&mut session).start_scene("camp").unwrap();
        let mut game = engine.open(&mut session);
        assert!(matches!(game.start_scene(scene).unwrap(), Progress::Choice { .. }));
        assert!(texts(&game.take_events()).is_empty(), "{scene}");
    }
}

#[test]
fn taking_up_one_parked_run_leaves_the_others_in_that_scene() {
    let waiting = "select Left?\noption Yes\ntext paid\nswitch_scene home";
    let engine = camp(&[
        ("leave", "", "switch_scene woods"),
        ("go", "scene: town", "switch_scene woods"),
        ("first", "scene: woods\nis_one_run: true", waiting),
        ("second", "scene: woods\nis_one_run: true", waiting),
        ("rest", "scene: inn", ""),
    ]);
    let mut session = Session::new(1);
    let mut game = engine.load().open(&mut session);
    ["camp", "town", "inn"].into_iter().for_each(|scene| _ = game.start_scene(scene).unwrap());
    game.take_events();
    for _ in 0..2 {
        game.start_scene("woods").unwrap();
        game.choose(1).unwrap();
    }
    assert_eq!(texts(&game.take_events()), ["paid", "paid"]);
}

#[test]
fn a_scene_takes_the_seed_of_the_first_scenario_that_plays_and_has_one() {
    let folder = support::Folder::with(&[
        ("mods/m/scenarios/a.scenario", "scene: camp\nseed: 4\ncondition: met == 1"),
        ("mods/m/scenarios/b.scenario", "scene: camp\nseed: 5\nset n=1d1000000\ntext ${n}"),
        ("mods/m/scenarios/c.scenario", "scene: camp\nseed: 6"),
    ]);
    let played = |flags: &str| folder.run(&format!("run --scene camp --mods mods --json {flags}")).stdout;
    assert_eq!(played(""), played("--seed 5"));
    assert_ne!(played(""), played("--seed 6"));
}

#[test]
fn run_finds_any_scenario_by_its_name_or_suggests_the_nearest() {
    let folder =
        support::Folder::with(&[("scripts/prologue.scenario", "text mine"), ("mods/m/raid.scenario", "text raid")]);
    for (typed, meant) in
        [("dmeo", "demo"), ("scripts/dmeo.scenario", "demo"), ("prolouge", "prologue"), ("riad", "raid")]
    {
        let output = folder.run(&format!("run {typed}"));
        assert!(output.status == Some(1) && output.stderr.contains(&format!("mean `{meant}`?")), "{}", output.stderr);
    }
    assert_eq!(["prologue", "m/raid"].map(|name| folder.run(&format!("run {name}")).stdout), ["mine\n", "raid\n"]);
}

#[test]
fn a_scenarios_rules_apply_only_while_it_plays_with_or_without_a_save() {
    let data = r#"[{ "Kind": "ruleset", "Id": "fast", "RoundMs": 100 }, { "Kind": "buff", "Id": "poison", "DamagePerTurn": "1" }]"#;
    let inside = "buff.add who=tom buff=poison\nclock.advance seconds=1\nbuff.remove who=tom buff=poison";
    for ending in ["end", "select Wait?\noption Yes"] {
        let builder = content().mod_files("rules", [("data.json", data)]);
        let engine = builder.scenario_text("s", format!("rules: fast\n{inside}\n{ending}")).load();
        let mut session = Session::new(1);
        engine.open(&mut session).start_scenario("s").unwrap();
        for mut session in [Session::load_from_str(&session.save_to_string()).unwrap(), session] {
            let mut game = engine.open(&mut session);
            game.add_buff("mira", "poison").unwrap();
            game.advance_clock(std::time::Duration::from_secs(3));
            assert_eq!(["tom", "mira"].map(|who| game.health(who).unwrap()), [20.0, 27.0], "{ending}");
        }
    }
}
