//! Rules that fail, loop or ask the impossible end their battle with a located error, and nothing is lost.

use skillforge::{Choice, Engine, Fighter, Limits, Matchup, Progress, Session, Side, SimOptions};

use crate::support::{Folder, clean, problems};
use crate::{DUEL, duel, fight, logged, rules_script};

/// Each is line 2 of its script, with what its error says.
const BROKEN: [(&str, &str); 19] = [
    ("function rules:on_turn_end() error('oops') end", "oops"),
    ("function rules:on_damaged() while true do end end", "budget"),
    ("function rules:on_battle_end() return 7 end", "returned the number 7"),
    ("function rules:play_round(ctx) ctx:queue('play_round') end", "limit of 50 steps"),
    ("function rules:next_turn(ctx) return ctx:entity('ann') end function rules:play_turn() end", "limit of 50 steps"),
    (
        "function rules:decide_winner(ctx) ctx:queue('idle') end function rules:idle() end function rules:on_hit(_, hit) hit.target:kill() end",
        "limit of 50 steps",
    ),
    ("function rules:reduce_damage(_, _, hit) return hit.target:damage(1) end", "sets itself off"),
    ("function rules:play_round(ctx) ctx:queue('nowhere') end", "unknown step `nowhere`"),
    ("function rules:play_turn(ctx, unit) ctx:ask({ unit = unit, options = {} }, 'play_turn') end", "cannot answer"),
    (
        "function rules:play_turn(ctx, unit) ctx:ask({ unit = unit, options = { 'pok' } }, 'play_turn') end",
        "unknown ability `pok`",
    ),
    ("function rules:play_turn(ctx) ctx:ask({ options = { 'poke' } }, 'play_turn') end", "needs the `unit`"),
    ("function rules:play_turn(ctx, unit) ctx:ask({ unit = unit, option = { 'poke' } }, 'play_turn') end", "`option`"),
    (
        "function rules:play_turn(ctx, unit) ctx:ask({ unit = unit, options = { label = 'Go' } }, 'play_turn') end",
        "the key `label`",
    ),
    (
        "function rules:play_turn(ctx, unit) ctx:ask({ unit = unit, options = { print } }, 'play_turn') end",
        "a function",
    ),
    ("function rules:play_turn(ctx, unit) ctx:ask({ unit }, 'play_turn') end", "a question cannot be a unit"),
    (
        "function rules:play_turn(ctx, unit) ctx:ask(table.create(99, { unit = unit, options = table.create(99, unit) }), 'play_turn') end",
        "more than the limit of 256",
    ),
    ("function rules:list_abilities() return { 'pok' } end", "unknown ability `pok`"),
    ("function rules:reduce_damage() end", "returned nil"),
    ("function rules:on_hit(ctx, hit) rules.super.roll_attack(self, ctx, hit) end", "works only in"),
];

fn entities() -> Matchup {
    Matchup::new([Fighter::entity("ann")], [Fighter::entity("bo")])
}

#[test]
fn the_error_has_its_line_and_the_session_is_as_it_was() {
    let lasting = [("patches/ruleset.json", r#"{ "Id": "default", "RestoreAllies": false }"#)];
    let mut limits = Limits::default();
    limits.queued_steps = 50;
    for (rules, message) in BROKEN {
        let writes = "function rules:on_battle_start(ctx) ctx.story.mark = 1; self.saved.mark = 1 end";
        let engine = clean(duel(&format!("{rules}\n{writes}"), &lasting).limits(limits.clone()).load());
        let mut session = Session::new(1);
        engine.open(&mut session).damage("ann", 2.0).unwrap();
        let before = session.save_to_string();
        let error = engine.open(&mut session).battle(&entities()).unwrap_err();
        assert_eq!((error.code(), error.line()), (Some("rules"), Some(2)), "{rules}: {error}");
        assert!(error.message().contains(message) && error.file().unwrap().ends_with("rules.lua"), "{rules}: {error}");
        assert_eq!(session.save_to_string(), before, "{rules}");
    }
}

#[test]
fn a_played_fight_ends_and_its_units_come_home_unhurt() {
    let lasting = [("patches/ruleset.json", r#"{ "Id": "default", "RestoreAllies": false }"#)];
    let engine = clean(duel("function rules:on_round_end() error('oops') end", &lasting).load());
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.start_fight(&entities().played_by_host(Side::Attacker)).unwrap();
    game.set_stat("ann", "Luck", 3.0).unwrap();
    assert_eq!(game.decide(&Choice::Auto).unwrap_err().code(), Some("rules"));
    assert!(game.fight().is_none());
    assert_eq!(
        [game.health("ann"), game.health("bo"), game.stat("ann", "Luck")].map(Result::unwrap),
        [10.0, 10.0, 3.0]
    );
}

#[test]
fn a_simulation_stops_with_the_seed_of_the_battle_that_failed() {
    let engine = clean(duel("function rules:on_battle_start(ctx) assert(not ctx:chance(0.02)) end", &[]).load());
    let simulation = engine.open(&mut Session::new(1)).simulation(&Matchup::new(["ann"], ["bo"]).seed(1)).unwrap();
    let [one, two] = [1, 2].map(|threads| simulation.run(&SimOptions::default().battles(5000).threads(threads)));
    assert!(one.battles < 1000 && one.battles == two.battles, "{} and {}", one.battles, two.battles);
    assert_eq!(one.diagnostics[0].code(), Some("rules"));
}

#[test]
fn a_skill_whose_steps_loop_is_switched_off_and_the_rules_go_on() {
    let files = [
        ("data.json", r#"[{ "Kind": "skill", "Id": "spin" }]"#),
        ("patches/character.json", r#"{ "Id": "ann", "Skills": ["spin"] }"#),
        ("spin.lua", "return { on_round_start = function(_, ctx) ctx:queue('on_round_start') end }"),
    ];
    let report = fight(duel(
        "function rules:on_round_end(ctx) ctx:queue('say') end function rules:say(ctx) ctx:log('on') end",
        &files,
    ));
    assert_eq!(logged(&report.events), ["on", "on"]);
    assert!(
        matches!(&report.diagnostics[..], [only] if only.file().unwrap().ends_with("spin.lua")),
        "{:?}",
        report.diagnostics
    );
}

#[test]
fn rules_that_did_not_load_start_no_battle() {
    let engine = duel("function rules:(", &[]).load();
    assert_eq!(engine.open(&mut Session::new(1)).battle(&entities()).unwrap_err().code(), Some("rules"));
}

fn on_disk(rules: &str) -> (Folder, Engine) {
    let story = "set gold 5\naction battle.init allies=ann enemies=bo\ntext \"${gold} ${battle.outcome}\"";
    let folder = Folder::with(&[
        ("m/duel.json", DUEL),
        ("m/rules.lua", &rules_script(rules)),
        ("m/scenarios/story.scenario", story),
    ]);
    let engine = clean(Engine::builder().mods_dir(folder.path("")).load());
    (folder, engine)
}

#[test]
fn a_story_whose_battle_failed_goes_on_at_that_battle_once_the_rules_are_mended() {
    for is_played in [false, true] {
        let (folder, engine) = on_disk("function rules:on_round_end() error('oops') end");
        let mut session = Session::new(1);
        let mut game = engine.open(&mut session);
        game.play_scenario_fights(is_played);
        if game.start_scenario("story").unwrap() == Progress::Fight {
            game.decide(&Choice::Auto).unwrap_err();
        }
        assert_eq!(game.resume(), Progress::Ended);
        assert!(!game.take_events().iter().any(|event| matches!(event, skillforge::Event::Text { .. })));
        drop(game);

        folder.write("m/rules.lua", rules_script("function rules:on_round_end(ctx) ctx:finish('WIN') end"));
        assert!(engine.reload().applied);
        let mut session = Session::load_from_str(&session.save_to_string()).unwrap();
        let mut game = engine.open(&mut session);
        game.play_scenario_fights(false);
        game.start_scenario("story").unwrap();
        let events = game.take_events();
        assert!(matches!(&events[..], [.., skillforge::Event::Text { text, .. }, _] if text == "5 WIN"), "{events:?}");
        assert!(problems(&events).is_empty());
    }
}

#[test]
fn a_reload_changes_the_rules_of_a_fight_under_way_and_a_missing_step_only_holds_it_up() {
    let asking = |step: &str, says: &str| {
        format!("function rules:play_round(ctx) ctx:ask({{ unit = ctx:entity('ann'), options = {{ 'poke' }} }}, '{step}') end
                 function rules:{step}(ctx) ctx:log('{says}') end")
    };
    let (folder, engine) = on_disk(&asking("take", "old"));
    let mut session = Session::new(1);
    engine.open(&mut session).start_fight(&entities().played_by_host(Side::Attacker)).unwrap();

    folder.write("m/rules.lua", rules_script(&asking("renamed", "new")));
    assert!(engine.reload().applied);
    let refusal = engine.open(&mut session).decide(&Choice::Auto).unwrap_err();
    assert!(refusal.code() == Some("dormant") && refusal.message().contains("`take`"), "{refusal}");

    folder.write("m/rules.lua", rules_script(&asking("take", "new")));
    assert!(engine.reload().applied);
    let mut game = engine.open(&mut session);
    game.decide(&Choice::Auto).unwrap();
    assert_eq!(logged(&game.take_events()), ["new"]);
}

#[test]
fn a_stepped_fight_whose_rules_failed_starts_anew_and_the_story_before_it_does_not() {
    let (folder, engine) = on_disk("function rules:on_round_end() error('oops') end");
    let story =
        "text before\nbattle.start allies=ann enemies=bo play=none pause=round\nbattle.step\nbattle.finish\ntext after";
    folder.write("m/scenarios/story.scenario", story);
    let mut session = Session::new(1);
    let mut told = || {
        assert!(engine.reload().applied);
        session = Session::load_from_str(&session.save_to_string()).unwrap();
        let mut game = engine.open(&mut session);
        game.start_scenario("story").unwrap();
        let texts = game.take_events().into_iter().filter_map(|event| match event {
            skillforge::Event::Text { text, .. } => Some(text),
            _ => None,
        });
        texts.collect::<Vec<_>>()
    };
    assert_eq!(told(), ["before"]);
    folder.write("m/rules.lua", rules_script(""));
    assert_eq!(told(), ["after"]);
}

#[test]
fn a_story_whose_file_was_missing_in_mid_fight_goes_on_with_that_fight() {
    let (folder, engine) = on_disk("");
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.play_scenario_fights(true);
    assert_eq!(game.start_scenario("story").unwrap(), Progress::Fight);
    drop(game);
    let [here, away] = ["m/scenarios/story.scenario", "m/story.txt"].map(|path| folder.path(path));
    for [from, to] in [[&here, &away], [&away, &here]] {
        std::fs::rename(from, to).unwrap();
        assert!(engine.reload().applied);
        assert_eq!(engine.open(&mut session).resume(), Progress::Ended);
    }
    assert_eq!(engine.open(&mut session).start_scenario("story").unwrap(), Progress::Fight);
}
