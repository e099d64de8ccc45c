//! JSON as Godot, Lua and JavaScript write it, and saves of any size.

use crate::*;

const FILES: &[(&str, &str)] = &[
    (
        "all.json",
        r#"[{ "Kind": "ability", "Id": "jab", "Team": "enemy", "RollsToHit": true, "Attack": "1d20", "Defence": "3",
              "Damage": "1d6", "DamageType": "physical", "CooldownMs": 1 },
            { "Kind": "buff", "Id": "ageless", "DurationSeconds": 1e11, "Modifiers": [{ "Attribute": "STR", "Op": "+", "Value": 1 }] },
            { "Kind": "character", "Id": "ann", "Health": 20, "Abilities": ["jab"] }]"#,
    ),
    ("gate.scenario", "text Hello\nselect \"Go?\"\noption \"Yes\"\ncue_for_host\ntext Bye"),
];
const LONG_SEED: u64 = u64::MAX - 2;

/// Rewrites each value, innermost first.
fn rewritten(value: &Value, change: &impl Fn(Value) -> Value) -> Value {
    change(match value {
        Value::Array(items) => items.iter().map(|item| rewritten(item, change)).collect(),
        Value::Object(members) => members.iter().map(|(key, it)| (key.as_str(), rewritten(it, change))).collect(),
        other => other.clone(),
    })
}

fn as_godot(value: Value) -> Value {
    value.as_f64().map_or(value, Value::from)
}

fn as_lua_lists(value: Value) -> Value {
    if value == json!({}) { json!([]) } else { value }
}

fn as_lua_objects(value: Value) -> Value {
    if value == json!([]) { json!({}) } else { value }
}

/// It has only floats, and writes those that are whole without a fraction.
fn as_javascript(value: Value) -> Value {
    value.as_f64().map_or(value, |float| float.to_string().parse().unwrap())
}

#[test]
fn a_whole_game_is_the_same_however_its_host_spells_numbers_and_empty_tables() {
    let ann = json!({ "character": "ann", "stats": {}, "skills": [], "position": { "x": 0, "y": 0 } });
    let teams = json!({ "attacker": [ann], "defender": ["ann"], "seed": 4 });
    let with = |more: Value| {
        teams.as_object().into_iter().chain(more.as_object()).flatten().map(|(k, v)| (k.clone(), v.clone())).collect()
    };
    let foe = json!({ "side": "defender", "slot": 1 });
    let calls: [(&str, Value); 11] = [
        ("start_scenario", json!({ "name": "gate" })),
        ("choose", json!({ "number": 1 })),
        ("force_draws", json!({ "draws": [] })),
        ("emit", json!({ "who": "ann", "event": "noise", "fields": {} })),
        ("run_action", json!({ "name": "entity.spawn", "arguments": { "id": 7 } })),
        ("entities", json!({})),
        ("simulate", with(json!({ "battles": 2 }))),
        ("start_fight", with(json!({ "played": ["attacker"] }))),
        ("decide", json!({ "choice": { "type": "use", "ability": "jab", "targets": [foe] } })),
        ("decide", json!({ "choice": { "type": "option", "number": 1, "targets": [] } })),
        ("stop_fight", json!({})),
    ];
    let game = |spell: fn(Value) -> Value| {
        let client = Client::new(support::engine(FILES));
        let mut replies = Vec::new();
        for (method, params) in &calls {
            let mut params = params.clone();
            params["session"] = "s".into();
            let reply = client.reply(method, rewritten(&params, &spell));
            assert_ne!(reply["error"]["code"], -32602, "{reply}");
            let events = reply["result"].get("events").cloned().unwrap_or(json!([]));
            replies.push(client.ask("narrate", rewritten(&json!({ "events": events, "explain": true }), &spell)));
            replies.push(reply);
        }
        let roll = json!({ "formula": "1d1000", "seed": 9, "stats": {} });
        replies.push(client.ask("roll", rewritten(&roll, &spell)));
        replies
    };
    let expected = game(|value| value);
    for spell in [as_godot, as_lua_lists, as_lua_objects, as_javascript] {
        assert_eq!(game(spell), expected);
    }
}

#[test]
fn what_is_wrong_in_any_spelling_is_still_refused() {
    let client = Client::new(support::engine(FILES));
    for seed in
        [json!(1.5), json!(-1.0), json!(1e17), json!("seven"), json!(""), json!("18446744073709551616"), json!([])]
    {
        assert!(client.refusal("new_session", json!({ "seed": seed })).contains("`seed` is wrong"), "{seed}");
    }
    assert!(client.refusal("choose", json!({ "session": "s", "number": "1" })).contains("`number` is wrong"));
    assert!(client.refusal("roll", json!({ "formula": "1", "stats": [1] })).contains("`stats` is wrong"));
}

#[test]
fn a_long_seed_goes_in_and_comes_out_as_text() {
    let client = Client::new(support::engine(FILES));
    let text = LONG_SEED.to_string();
    let opened = client.ask("new_session", json!({ "session": "long", "seed": text }));
    assert_eq!(opened, json!({ "session": "long", "seed": LONG_SEED, "seed_text": text }));
    let short = client.ask("new_session", json!({ "session": "short", "seed": "9007199254740992" }));
    assert_eq!(short, json!({ "session": "short", "seed": 1u64 << 53 }));

    let battle = |seed: Value| client.ask("battle", json!({ "attacker": ["ann"], "defender": ["ann"], "seed": seed }));
    let report = rewritten(&battle(json!(LONG_SEED))["value"], &as_javascript);
    assert_eq!(battle(report["seed_text"].clone()), battle(json!(LONG_SEED)));
    let lines = client.ask("narrate", json!({ "events": report["events"] }));
    assert_eq!(lines["value"][0], format!("Encounter: Ann against Ann 2 (seed {text})"));
    let roll = |seed: Value| client.ask("roll", json!({ "formula": "1d1000000", "seed": seed }));
    assert_eq!(roll(json!(text)), roll(json!(LONG_SEED)));
}

#[test]
fn a_save_with_long_seeds_and_far_times_passes_whole_through_javascript() {
    let client = Client::new(support::engine(FILES));
    client.play("close_session", json!({}));
    client.play("new_session", json!({ "seed": LONG_SEED }));
    client.play("set_time", json!({ "seconds": 1_700_000_000_000.123 }));
    client.play("add_buff", json!({ "who": "ann", "buff": "ageless" }));
    let teams =
        json!({ "attacker": [{ "entity": "ann" }], "defender": ["ann"], "seed": LONG_SEED, "played": ["attacker"] });
    client.play("start_fight", teams);

    let save = client.play("save_session", json!({}));
    let passed = rewritten(&save.as_str().unwrap().parse().unwrap(), &|value| {
        assert!(value.as_f64().is_none_or(|number| number.abs() <= 2f64.powi(53)), "{value}");
        as_javascript(value)
    });
    assert_eq!(client.ask("load_session", json!({ "session": "js", "save": passed.to_string() }))["seed"], LONG_SEED);
    assert_eq!(client.ask("save_session", json!({ "session": "js" })), save);
    let step = |session| client.ask("decide", json!({ "session": session, "choice": { "type": "auto" } }));
    assert_eq!(step("js"), step("s"));
}

#[test]
fn a_save_past_the_usual_size_of_a_message_loads_and_nothing_else_does() {
    let engine = support::engine(FILES);
    let mut session = Session::new(1);
    let long = "x".repeat(17 << 20);
    engine.open(&mut session).set_flag("diary", long.as_str());
    let load = request("load_session", json!({ "session": "big", "save": session.save_to_string() }));
    let other = format!(r#"{{"jsonrpc": "2.0", "id": 1, "method": "{long}"}}"#);
    let input = [load.as_str(), &other, &request("sessions", json!({}))].join("\n");

    let replies_of = |server: Server| {
        let mut output = Vec::new();
        server.serve_lines(input.as_bytes(), &mut output).unwrap();
        String::from_utf8(output).unwrap().lines().map(|line| line.parse().unwrap()).collect::<Vec<Value>>()
    };
    let replies = replies_of(Server::new(engine.clone()));
    assert_eq!((&replies[1]["error"]["code"], &replies[2]["result"]), (&json!(-32600), &json!(["big"])));
    let replies = replies_of(Server::new(engine).with_message_limit(1 << 20));
    assert_eq!((&replies[0]["error"]["code"], &replies[2]["result"]), (&json!(-32600), &json!([])));
}
