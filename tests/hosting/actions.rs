//! Actions that a host declares, and for which a run waits.

use skillforge::Progress;

use crate::*;

const ACTIONS: &str = r#"{
    "gold.give": { "amount": { "Type": "integer", "Min": 1 }, "reason": "text?" },
    "gift": { "cards": "skill[]", "wrap": { "Type": "paper|box", "Default": "box" }, "loud": "boolean?", "odds": "number?" }
}"#;
const CAST: &str = r#"[
    { "Kind": "skill", "Id": "charm", "Aliases": ["old_charm"] },
    { "Kind": "ability", "Id": "jab", "Team": "enemy", "Damage": "4", "DamageType": "physical" },
    { "Kind": "character", "Id": "ann", "Health": 20, "Abilities": ["jab"] },
    { "Kind": "character", "Id": "bag", "Health": 8 }
]"#;
const REWARD: &str = "set pay 25\naction gold.give amount=${pay} reason=007\ntext \"Now ${action.result}\"";

fn game_folder(scenario: &str) -> Folder {
    Folder::with(&[("mods/m/cast.json", CAST), ("mods/m/s.scenario", scenario), ("scripts/host_actions.json", ACTIONS)])
}

fn load(folder: &Folder) -> Engine {
    Engine::builder().mods_dir(folder.path("mods")).actions_file(folder.path("scripts/host_actions.json")).load()
}

fn request(number: u64, name: &str, arguments: Value) -> Value {
    json!({ "type": "action", "number": number, "name": name, "arguments": arguments })
}

fn texts(engine: &Engine, events: &[skillforge::Event]) -> Vec<String> {
    engine.narrator().narrate(events).iter().map(|line| line.text()).collect()
}

#[test]
fn over_rpc_a_run_waits_for_the_answer_through_a_save_and_a_reload() {
    let folder = game_folder(REWARD);
    let client = Client::new(Engine::builder().mods_dir(folder.path("mods")).load());
    assert_eq!(client.ask("diagnostics", json!({}))[0]["message"], "unknown action `gold.give`");
    assert_eq!(client.ask("declare_actions", json!({ "actions": ACTIONS.parse::<Value>().unwrap() })), json!([]));
    assert_eq!(client.ask("diagnostics", json!({})), json!([]));

    let waiting = request(1, "gold.give", json!({ "amount": 25, "reason": "007" }));
    let started = client.play("start_scenario", json!({ "name": "s" }));
    assert_eq!((&started["value"], &started["events"][1]["type"]), (&waiting, &json!("action_requested")));
    assert!(client.refusal("choose", json!({ "session": "s", "number": 1 })).contains("no choice is waiting"));

    let save = client.play("save_session", json!({}));
    client.play("close_session", json!({}));
    folder.write("mods/m/s.scenario", format!("text \"New\"\n{}", REWARD.replace("25", "99").replace("Now", "Purse:")));
    assert_eq!(client.ask("reload", json!({})), json!({ "applied": true, "diagnostics": [] }));
    client.play("load_session", json!({ "save": save }));
    assert_eq!(client.play("resume", json!({})), json!({ "value": waiting, "events": [] }));

    assert!(client.refusal("answer_action", json!({ "session": "s", "number": 2 })).contains("is number 1, not 2"));
    let answered = client.play("answer_action", json!({ "number": 1, "result": 125 }));
    assert_eq!((&answered["value"]["type"], &answered["events"][0]["text"]), (&json!("ended"), &json!("Purse: 125")));
    assert!(client.refusal("answer_action", json!({ "session": "s", "number": 1 })).contains("no action is waiting"));
    let again = client.play("start_scenario", json!({ "name": "s" }));
    assert_eq!(again["value"], request(2, "gold.give", json!({ "amount": 99, "reason": "007" })));
}

#[test]
fn arguments_arrive_in_their_declared_types_with_defaults_and_present_ids() {
    let engine = load(&game_folder("action gift Cards=old_charm,charm loud=yes odds=25%"));
    assert_eq!(problems_of(&engine), [""; 0]);
    let arguments = json!({ "cards": ["charm", "charm"], "wrap": "box", "loud": true, "odds": 0.25 });
    assert_eq!(json!(engine.open(&mut Session::new(1)).start_scenario("s").unwrap()), request(1, "gift", arguments));
}

#[test]
fn a_line_that_does_not_fit_is_found_by_check_and_never_reaches_the_host() {
    let lines = [
        ("gold.give amount=lots", "`amount` takes a whole number"),
        ("gold.give amount=2.5", "`amount` takes a whole number"),
        ("gold.give amount=-5", "`amount` takes a number from 1 up"),
        ("gold.give reason=x", "`gold.give` needs `amount`"),
        ("gold.give amount=1 raeson=x", "has no parameter `raeson` (did you mean `reason`?)"),
        ("gold.give amount=1 extra", "takes no value without a name"),
        ("gift cards=charm,chram", "unknown skill `chram` (did you mean `charm`?)"),
        ("gift wrap=bag", "`wrap` takes `paper` or `box`"),
        ("gift loud=very", "`loud` takes"),
    ];
    let scenario: String = lines.iter().map(|(line, _)| format!("action {line}\n")).collect();
    let folder = game_folder(&format!("{scenario}set n -1\naction gold.give amount=${{n}}"));
    let engine = load(&folder);
    let problems = problems_of(&engine);
    assert_eq!(problems.len(), lines.len(), "{problems:#?}");
    for (number, (_, expected)) in (1..).zip(lines) {
        let is_it = |problem: &String| problem.starts_with(&format!("{number}: ")) && problem.contains(expected);
        assert!(problems.iter().any(is_it), "{expected}: {problems:#?}");
    }
    assert!(folder.run("check").stderr.contains("`gold.give` needs `amount`"));

    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.set_flag("action.result", true);
    assert_eq!(game.start_scenario("s").unwrap(), Progress::Ended);
    assert_eq!(support::problems(&game.take_events()).len(), lines.len() + 1);
    assert_eq!(game.flag("action.result"), skillforge::Value::Unset);
}

#[test]
fn a_wrong_declaration_is_refused_whole() {
    let engine = support::builder(&[("s.scenario", "action fine")]).action("native", |_, ()| Ok(())).load();
    let client = Client::new(engine);
    for (name, parameters, expected) in [
        ("party.add", json!({}), "one of the engine's own"),
        ("native", json!({}), "added already"),
        ("two words", json!({}), "cannot be written"),
        ("a", json!(["amount"]), "are an object"),
        ("a", json!({ "amount": "integr" }), "did you mean `integer`?"),
        ("a", json!({ "amounts": "map<text, number>" }), "cannot be of the type"),
    ] {
        let refusal = client.refusal("declare_actions", json!({ "actions": { "fine": [], name: parameters } }));
        assert!(refusal.contains(expected), "{refusal}");
    }
    client.ask("reload", json!({}));
    assert_eq!(client.play("start_scenario", json!({ "name": "s" }))["value"]["type"], "ended");
    let mistakes = client.ask("declare_actions", json!({ "actions": { "fine": { "by": "number" } } }));
    assert_eq!(mistakes[0]["message"], "`fine` needs `by`");
}

#[test]
fn a_scripts_requests_are_put_in_turn_and_a_fight_that_it_starts_follows() {
    let folder = game_folder("action quest.finish\ntext \"${battle.outcome}\"");
    let script = "return { actions = { ['quest.finish'] = function(ctx)
        ctx:run('gold.give', { amount = 1 })
        ctx:run('gold.give', { amount = 2 })
        ctx:run('battle.init', { allies = 'ann', enemies = 'bag' })
    end } }";
    folder.write("mods/m/quest.lua", script);
    let engine = load(&folder);
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.play_scenario_fights(true);
    assert_eq!(json!(game.start_scenario("s").unwrap()), request(1, "gold.give", json!({ "amount": 1 })));
    assert_eq!(json!(game.answer_action(None, true).unwrap()), request(2, "gold.give", json!({ "amount": 2 })));
    assert_eq!(game.answer_action(None, true).unwrap(), Progress::Fight);
    while game.decide(&skillforge::Choice::Auto).is_ok() {}
    assert_eq!(game.resume(), Progress::Ended);
    assert_eq!(texts(&engine, &game.take_events()).last().unwrap(), "WIN");
}

#[test]
fn a_scenario_that_steps_a_fight_may_ask_the_host_in_the_middle() {
    let engine =
        load(&game_folder("battle.start allies=ann enemies=bag\ngold.give amount=1\nbattle.finish\ntext Done"));
    let mut session = Session::new(1);
    assert!(matches!(engine.open(&mut session).start_scenario("s").unwrap(), Progress::Action { .. }));
    let mut session = saved_and_loaded(&session);
    let mut game = engine.open(&mut session);
    assert_eq!(game.answer_action(None, true).unwrap(), Progress::Ended);
    assert_eq!(game.flag("battle.outcome"), "WIN".into());
}

#[test]
fn a_request_outlives_its_line_and_another_scenario() {
    let folder = game_folder(REWARD);
    folder.write("mods/m/other.scenario", "text Hello");
    let engine = load(&folder);
    let mut session = Session::new(1);
    let waiting = engine.open(&mut session).start_scenario("s").unwrap();
    folder.write("mods/m/s.scenario", "text Gone");
    assert!(engine.reload().applied);
    let mut game = engine.open(&mut session);
    assert_eq!(game.resume(), waiting);
    game.battle(&skillforge::Matchup::new(["ann"], ["bag"])).unwrap();
    assert_eq!(game.start_scenario("other").unwrap(), Progress::Ended);
    assert_eq!(game.start_scenario("s").unwrap(), waiting);
    assert_eq!(game.answer_action(Some(1), true).unwrap(), Progress::Ended);
}

#[test]
fn without_a_host_an_action_is_a_cue_and_rpc_waits() {
    let folder = game_folder(&format!("flag action.result 7\n{REWARD}"));
    let played = folder.run("run s --seed 1");
    assert_eq!((played.stdout.as_str(), played.stderr.as_str()), ("[gold.give amount=25 reason=007]\nNow 7\n", ""));
    let calls =
        [("new_session", json!({ "session": "s" })), ("start_scenario", json!({ "session": "s", "name": "s" }))];
    assert_eq!(over_stdio(&folder, "", &calls)[1]["value"]["name"], "gold.give");
}

#[test]
fn a_damaged_file_of_actions_is_an_error_at_its_line_and_holds_up_a_reload() {
    let folder = game_folder(REWARD);
    let engine = load(&folder);
    folder.write("scripts/host_actions.json", "{\n \"gold.give\": { oops }\n}");
    let reload = engine.reload();
    assert_eq!((reload.applied, reload.diagnostics[0].line()), (false, Some(2)));
    assert!(matches!(engine.open(&mut Session::new(1)).start_scenario("s").unwrap(), Progress::Action { .. }));
}
