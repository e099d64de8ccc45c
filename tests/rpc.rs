//! JSON-RPC: the envelope as its specification has it, the stdio transport, and the methods.

mod support;

use std::io::Write;
use std::process::Stdio;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use skillforge::rpc::{Error, Server};
use support::Folder;

const FILES: &[(&str, &str)] = &[
    ("rules.json", r#"{ "Kind": "ruleset", "Id": "default", "Variance": [1, 1] }"#),
    (
        "skills.json",
        r#"{ "Kind": "skill", "Id": "double", "Value": 2, "GrantsAction": "jab",
             "Effects": [{ "Key": "luck", "Value": 10 }] }"#,
    ),
    ("behaviors/double.lua", "return { get_power_modifier = function(self) return self.value end }"),
    (
        "abilities.json",
        r#"{ "Kind": "ability", "Items": [
            { "Id": "jab", "Team": "enemy", "Damage": "4", "DamageType": "physical", "CooldownMs": 500 },
            { "Id": "smash", "Team": "enemy", "Damage": "5", "DamageType": "physical", "NeedsCharge": true }] }"#,
    ),
    (
        "buffs.json",
        r#"{ "Kind": "buff", "Items": [
            { "Id": "rage", "Modifiers": [{ "Attribute": "STR", "Op": "+", "Value": 3 }],
              "MaxStacks": 2, "DurationSeconds": 10 },
            { "Id": "alarm", "Modifiers": [{ "Attribute": "STR", "Op": "+", "Value": 100 }],
              "ActivationTriggers": ["noise"], "Conditions": ["event.loud && event.at == 'gate'"] },
            { "Id": "banner", "Modifiers": [{ "Attribute": "STR", "Op": "+", "Value": 1 }],
              "PropagatesTo": ["Soldier"] }] }"#,
    ),
    (
        "characters.json",
        r#"{ "Kind": "character", "Items": [
            { "Id": "ann", "Power": 100 }, { "Id": "bob", "Power": 150 },
            { "Id": "boxer", "Health": 20, "STR": 4, "Abilities": ["jab", "smash"] }, { "Id": "bag", "Health": 8 }] }"#,
    ),
    (
        "scenarios/gate.scenario",
        "scene: gate\n---\nselect \"Fight?\"\noption \"Yes\" -> :yes\noption \"No\" -> :done\n:yes\n\
         action battle.init allies=boxer enemies=bag\n:done\ntext \"Over: ${battle.outcome}\"\n",
    ),
];

struct Client(Server);

impl Client {
    /// With the session `s` open.
    fn new() -> Client {
        let client = Client(Server::new(support::engine(FILES)));
        client.ask("new_session", json!({ "session": "s", "seed": 1 }));
        client
    }

    fn send(&self, message: impl AsRef<[u8]>) -> Value {
        self.0.handle(message).map_or(Value::Null, |reply| serde_json::from_str(&reply).unwrap())
    }

    fn reply(&self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string())
    }

    #[track_caller]
    fn ask(&self, method: &str, params: Value) -> Value {
        let reply = self.reply(method, params);
        reply.get("result").unwrap_or_else(|| panic!("{method}: {reply}")).clone()
    }

    #[track_caller]
    fn play(&self, method: &str, mut params: Value) -> Value {
        params["session"] = "s".into();
        self.ask(method, params)["value"].take()
    }
}

fn id_and_code(reply: &Value) -> (Value, Value) {
    assert_eq!(reply["jsonrpc"], "2.0");
    assert_ne!(reply.get("result").is_some(), reply.get("error").is_some(), "{reply}");
    (reply.get("id").expect("every reply has an id").clone(), reply["error"]["code"].clone())
}

#[test]
fn each_malformed_message_gets_the_specified_code() {
    let client = Client::new();
    let deep = "[".repeat(100_000);
    let cases: &[(&[u8], Value, i32)] = &[
        (br#"{"jsonrpc": "2.0", "method": "foobar, "params": "bar", "baz]"#, json!(null), -32700),
        (br#"[{"jsonrpc": "2.0", "method": "mods", "id": 1}, {"jsonrpc": "2.0", "method"]"#, json!(null), -32700),
        (b"{\"jsonrpc\": \"2.0\", \"method\": \"\xFF\", \"id\": 1}", json!(null), -32700),
        (deep.as_bytes(), json!(null), -32700),
        (b"", json!(null), -32700),
        (b"[]", json!(null), -32600),
        (b"7", json!(null), -32600),
        (br#"{"jsonrpc": "2.0", "method": 1, "params": "bar"}"#, json!(null), -32600),
        (br#"{"jsonrpc": "1.0", "method": "mods", "id": 4}"#, json!(4), -32600),
        (br#"{"method": "mods", "id": 4}"#, json!(4), -32600),
        (br#"{"jsonrpc": "2.0", "method": "mods", "id": [4]}"#, json!(null), -32600),
        (br#"{"jsonrpc": "2.0", "method": "mods", "params": null, "id": 4}"#, json!(4), -32600),
        (br#"{"jsonrpc": "2.0", "method": "foobar", "params": [1], "id": "1"}"#, json!("1"), -32601),
        (br#"{"jsonrpc": "2.0", "method": "list", "params": ["skill"], "id": 1.5}"#, json!(1.5), -32602),
        (br#"{"jsonrpc": "2.0", "method": "list", "id": null}"#, json!(null), -32602),
    ];
    for (message, id, code) in cases {
        assert_eq!(id_and_code(&client.send(message)), (id.clone(), json!(code)), "{}", message.escape_ascii());
    }
}

#[test]
fn a_batch_answers_all_but_its_notifications() {
    let client = Client::new();
    let replies = client.send(
        r#"[{"jsonrpc": "2.0", "method": "new_session", "params": {"session": "quiet"}},
            {"jsonrpc": "2.0", "method": "sessions", "params": [], "id": "a"},
            {"foo": "boo"}, 1,
            {"jsonrpc": "2.0", "method": "nothing"},
            {"jsonrpc": "2.0", "method": "nothing", "id": 5}]"#,
    );
    let seen: Vec<_> = replies.as_array().unwrap().iter().map(id_and_code).collect();
    assert_eq!(json!(seen), json!([["a", null], [null, -32600], [null, -32600], [5, -32601]]));
    assert_eq!(replies[0]["result"], json!(["quiet", "s"]));
    assert_eq!(client.0.handle(r#"[{"jsonrpc": "2.0", "method": "mods"}, {"jsonrpc": "2.0", "method": "x"}]"#), None);
    assert_eq!(client.0.handle(r#"{"jsonrpc": "2.0", "method": "list"}"#), None);
}

#[test]
fn errors_say_what_to_do() {
    let client = Client::new();
    for (method, params, code, words) in [
        ("grant_skil", json!({}), -32601, "did you mean `grant_skill`"),
        ("grant_skill", json!({ "session": "s" }), -32602, "`skill` is missing"),
        ("grant_skill", json!({ "skill": "double" }), -32602, "`session` is missing"),
        ("grant_skill", json!({ "session": "s", "skil": "double" }), -32602, "did you mean `skill`"),
        ("grant_skill", json!({ "session": "s", "skill": 3 }), -32602, "`skill` is wrong"),
        ("advance_clock", json!({ "session": "s", "seconds": -1 }), -32602, "`seconds` is wrong"),
        ("advance_clock", json!({ "session": "s", "seconds": 1e300 }), -32602, "`seconds` is wrong"),
        ("roll", json!({ "session": "s", "formula": "d6", "seed": 1 }), -32602, "its own `seed`"),
        ("grant_skill", json!({ "session": "t", "skill": "double" }), -32000, "new_session"),
        ("new_session", json!({ "session": "s" }), -32000, "open already"),
        ("load_session", json!({ "save": "{" }), -32000, "damaged"),
    ] {
        let error = &client.reply(method, params)["error"];
        assert!(error["code"] == code && error["message"].as_str().unwrap().contains(words), "{method}: {error}");
    }
    let refusal = client.reply("grant_skill", json!({ "session": "s", "skill": "doubel" }));
    let diagnostic = &refusal["error"]["data"]["diagnostic"];
    assert_eq!((&diagnostic["code"], &diagnostic["hint"]), (&json!("unknown"), &json!("did you mean `double`?")));
}

#[test]
fn a_refusal_still_delivers_its_events() {
    let client = Client::new();
    let jab = json!({ "session": "s", "who": "boxer", "ability": "jab", "target": "bag" });
    client.ask("use_ability", jab.clone());
    let data = &client.reply("use_ability", jab)["error"]["data"];
    assert_eq!(data["diagnostic"]["code"], "cooldown");
    assert_eq!(data["events"][0]["type"], "ability_refused");
    assert_eq!(client.play("health", json!({ "who": "bag" })), 4.0);
}

#[test]
fn a_host_adds_and_replaces_methods_and_a_panic_is_an_internal_error() {
    let server = Server::new(support::engine(FILES))
        .with_method("mods", |_: Value| Ok("mine"))
        .with_method("deny", |_: Value| Err::<(), _>(Error::new(403, "no").with_data(json!([1]))))
        .with_method("crash", |_: Value| -> Result<(), Error> { panic!("on purpose") });
    server.insert_session("given", skillforge::Session::new(9));
    let client = Client(server);
    assert_eq!(client.reply("crash", json!({}))["error"]["code"], -32603);
    assert_eq!(client.reply("deny", json!({}))["error"], json!({ "code": 403, "message": "no", "data": [1] }));
    assert_eq!(client.ask("mods", json!({})), "mine");
    assert_eq!(client.ask("sessions", json!({})), json!(["given"]));
}

#[test]
fn the_process_outlives_bad_lines() {
    let folder = Folder::with(&[]);
    let mut command = folder.command("rpc --max-message-bytes 100");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let request = |id: u32| format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"sessions"}}"#);
    let lines = [
        format!("\u{FEFF}{}\r\n\n  \r\n", request(1)).into_bytes(),
        b"not json\n\xC3\x28\n".to_vec(),
        format!("{:<100}\r\n{:<101}\n{:<102}\n", request(2), request(0), request(0)).into_bytes(),
        format!("{}{}\n", " ".repeat(1 << 20), request(0)).into_bytes(),
        request(3).into_bytes(),
    ];
    child.stdin.take().unwrap().write_all(&lines.concat()).unwrap();
    let output = support::Output::from(child.wait_with_output().unwrap());
    let seen: Vec<_> = output.lines().iter().map(id_and_code).collect();
    let (unreadable, too_long) = (json!([null, -32700]), json!([null, -32600]));
    assert_eq!(
        json!(seen),
        json!([[1, null], unreadable, unreadable, [2, null], too_long, too_long, too_long, [3, null]])
    );
    assert_eq!(output.status, Some(0), "{}", output.stderr);
}

#[test]
fn content_can_be_read() {
    let client = Client::new();
    assert_eq!(client.ask("mods", json!({}))[0]["id"], "test");
    assert_eq!(client.ask("mods_hash", json!({})), support::engine(FILES).mods_hash());
    assert_eq!(client.ask("list", json!({ "kind": "skill" }))[0]["Id"], "double");
    assert_eq!(client.ask("show", json!({ "kind": "skill", "id": "double" }))["definition"]["Value"], 2);
    assert_eq!(client.ask("scenarios", json!({}))[0]["scene"], "gate");
    assert_eq!(client.ask("poll", json!({})), Value::Null);
    assert_eq!(client.ask("reload", json!({}))["applied"], true);
}

#[test]
fn a_granted_skill_wins_the_next_battle_and_is_explained() {
    let client = Client::new();
    let teams = json!({ "attacker": ["ann"], "defender": [null, { "id": "cat", "stats": { "Power": 150 } }] });
    let with = |key: &str, value: Value| {
        let mut params = teams.clone();
        params[key] = value;
        params
    };
    assert_eq!(client.play("battle", teams.clone())["outcome"], "LOSS");
    let granted = client.ask("grant_skill", json!({ "session": "s", "skill": "double" }));
    assert_eq!((&granted["value"], &granted["events"][0]["type"]), (&json!(true), &json!("skill_granted")));
    assert_eq!(client.play("collection", json!({})), json!(["double"]));
    assert_eq!(client.play("action_pool", json!({})), json!(["jab"]));
    assert_eq!(client.play("collection_totals", json!({ "only": "battle" }))[0]["value"], 10.0);

    let report = client.play("battle", with("explain", json!(true)));
    assert_eq!((&report["outcome"], &report["attacker"]["total"]), (&json!("WIN"), &json!(200.0)));
    assert_eq!(report["defender"]["units"][0]["slot"], 2);
    assert_eq!(report["explanation"]["units"][0]["terms"][0]["skill"], "double");
    assert_eq!(client.play("simulate", with("battles", json!(20)))["win"], 1.0);
    assert_eq!(client.ask("battle", teams)["value"]["outcome"], "LOSS", "a throwaway session has no cards");

    assert_eq!(client.play("remove_skill", json!({ "skill": "double" })), true);
    assert_eq!(client.play("has_skill", json!({ "skill": "double" })), false);
}

#[test]
fn buffs_stack_spread_and_expire() {
    let client = Client::new();
    let strength = || client.play("stat", json!({ "who": "kit", "code": "STR" }));
    let rage = json!({ "who": "kit", "buff": "rage" });
    client.play("spawn", json!({ "id": "kit", "entity_type": "Soldier" }));
    client.play("set_stat", json!({ "who": "kit", "code": "STR", "value": 10 }));
    client.play("add_buff", rage.clone());
    client.play("add_buff", rage.clone());
    assert_eq!((strength(), client.play("stacks", rage.clone())), (json!(16.0), json!(2)));
    client.play("deactivate_buff", rage);
    assert_eq!(client.play("stats", json!({ "who": "kit" }))["STR"], 13.0);
    client.play("advance_clock", json!({ "seconds": 10 }));
    assert_eq!((strength(), client.play("now", json!({}))), (json!(10.0), json!(10.0)));

    client.play("spawn", json!({ "id": "fort", "entity_type": "Castle" }));
    client.play("add_buff", json!({ "who": "fort", "buff": "banner" }));
    client.play("link", json!({ "from": "fort", "to": "kit" }));
    assert_eq!(client.play("contributions", json!({ "who": "kit", "code": "STR" }))[0]["source"], "fort");
    client.play("unlink", json!({ "from": "fort", "to": "kit" }));

    client.play("add_buff", json!({ "who": "kit", "buff": "alarm" }));
    client.play("emit", json!({ "who": "kit", "event": "noise", "fields": { "loud": false, "at": "gate" } }));
    assert_eq!(strength(), 10.0);
    client.play("emit", json!({ "who": "kit", "event": "noise", "fields": { "loud": true, "at": "gate" } }));
    assert_eq!(strength(), 110.0);
}

#[test]
fn formulas_roll_with_or_without_a_session() {
    let client = Client::new();
    let odds = &client.ask("distribution", json!({ "formula": "2d6 + DEX", "stats": { "DEX": 3 } }))["value"];
    assert_eq!((&odds["min"], &odds["max"]), (&json!(5.0), &json!(15.0)));
    let seeded = |seed: u64| client.ask("roll", json!({ "formula": "d1000000", "seed": seed }));
    assert!(seeded(1) == seeded(1) && seeded(1) != seeded(2));
    client.play("force_draws", json!({ "draws": [0.999] }));
    assert_eq!(client.play("roll", json!({ "formula": "d20 + STR", "who": "boxer" }))["value"], 24.0);
}

#[test]
fn a_scenario_and_its_fight_are_stepped_across_a_save() {
    let client = Client::new();
    let asked = client.play("start_scene", json!({ "scene": "gate" }));
    assert_eq!(asked, json!({ "type": "choice", "prompt": "Fight?", "options": ["Yes", "No"], "arguments": {} }));
    assert_eq!(client.play("choose", json!({ "number": 1, "play_fights": true })), json!({ "type": "fight" }));
    let jab = json!({ "choice": { "type": "use", "ability": "jab", "targets": [{ "side": "defender", "slot": 1 }] } });
    assert_eq!(
        client.play("decide", jab.clone())["fight"]["units"][1]["health"],
        json!({ "current": 4.0, "max": 8.0 })
    );

    let save = client.ask("save_session", json!({ "session": "s" }));
    client.ask("close_session", json!({ "session": "s" }));
    assert_eq!(
        client.ask("load_session", json!({ "session": "s", "save": save })),
        json!({ "session": "s", "seed": 1 })
    );

    assert_eq!(client.play("fight", json!({}))["decision"]["unit"], "boxer");
    let ended = client.play("decide", jab);
    assert_eq!((&ended["fight"], &ended["report"]["outcome"]), (&Value::Null, &json!("WIN")));
    let resumed = client.ask("resume", json!({ "session": "s" }));
    assert_eq!((&resumed["value"]["type"], &resumed["events"][0]["text"]), (&json!("ended"), &json!("Over: WIN")));
}

#[test]
fn a_real_time_fight_follows_the_clock() {
    let client = Client::new();
    let (boxer, bag) = (json!({ "side": "attacker", "slot": 1 }), json!({ "side": "defender", "slot": 1 }));
    client.play("start_fight", json!({ "attacker": ["boxer"], "defender": ["bag"], "real_time": true }));
    let jab = json!({ "session": "s", "user": boxer, "ability": "jab", "targets": [bag] });
    client.ask("cast", jab.clone());
    assert_eq!(client.reply("cast", jab.clone())["error"]["data"]["diagnostic"]["code"], "cooldown");
    client.play("advance_fight", json!({ "seconds": 0.5 }));
    assert_eq!(client.ask("cast", jab)["value"]["report"]["outcome"], "WIN");
}

#[test]
fn a_frames_moves_go_on_past_a_refusal_and_stop_at_the_fights_end() {
    let things = r#"[
        { "Kind": "ability", "Id": "mine", "Affects": [{ "type": "trap_spawner", "damage": 50 }] },
        { "Kind": "character", "Id": "sapper", "Health": 9, "Position": [0, 0], "Abilities": ["mine"] },
        { "Kind": "character", "Id": "mole", "Health": 9, "Position": [9, 0] }]"#;
    let client = Client(Server::new(support::engine(&[("things.json", things)])));
    client.ask("new_session", json!({ "session": "s" }));
    let step = |side, slot, x| json!({ "unit": { "side": side, "slot": slot }, "to": { "x": x, "y": 0 } });
    let early = client.reply("move_units", json!({ "session": "s", "moves": [step("attacker", 1, 1)] }));
    assert_eq!(early["error"]["data"]["diagnostic"]["code"], "no_fight");

    client.play("start_fight", json!({ "attacker": ["sapper"], "defender": ["mole", "mole"], "real_time": true }));
    let sapper = json!({ "side": "attacker", "slot": 1 });
    let lay_mine = json!({ "user": sapper, "ability": "mine", "aim": { "x": 5, "y": 0 } });
    client.play("cast", lay_mine.clone());
    let moves = [step("defender", 1, 5), step("attacker", 1, 1), step("defender", 2, 8)];
    let moved = client.play("move_units", json!({ "moves": moves, "field": false }));
    assert_eq!(moved, json!({ "fight": null, "report": null }));
    let units = client.play("fight", json!({}))["units"].take();
    assert_eq!([0, 2].map(|unit| units[unit]["position"]["x"].as_f64()), [Some(1.0), Some(8.0)]);
    assert_eq!(units[1]["standing"], false);

    client.play("cast", lay_mine);
    let ended = client.play("move_units", json!({ "moves": [step("defender", 2, 5), step("attacker", 1, 2)] }));
    assert_eq!(ended["report"]["outcome"], "WIN");
}

#[test]
fn actions_and_flags_take_json_values() {
    let client = Client::new();
    client.play("run_action", json!({ "name": "entity.damage", "arguments": { "who": "bag", "amount": 2.5 } }));
    assert!(client.play("health", json!({ "who": "bag" })).as_f64().unwrap() < 8.0);
    for (given, read) in [(json!(true), json!(true)), (json!("007"), json!("007")), (Value::Null, Value::Null)] {
        client.play("set_flag", json!({ "name": "f", "value": given }));
        assert_eq!(client.play("flag", json!({ "name": "f" })), read);
    }
}

#[test]
fn the_manual_lists_exactly_the_methods() {
    let methods = Client::new().ask("methods", json!({}));
    let signature = |method: &Value| {
        let params: Vec<&str> =
            method["params"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
        format!("{}({})", method["name"].as_str().unwrap(), params.join(", "))
    };
    let built: Vec<String> = methods.as_array().unwrap().iter().map(signature).collect();
    let rows = include_str!("../docs/rpc.md").lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    assert_eq!(rows.filter(|row| row.ends_with(')')).collect::<Vec<_>>(), built);
}

#[test]
fn the_manual_s_conversation_is_true() {
    let server = Server::new(skillforge::Engine::builder().shipped_mods().load());
    let lines: Vec<&str> = include_str!("../docs/rpc.md").lines().collect();
    let exchanges: Vec<_> =
        lines.windows(2).filter_map(|pair| pair[0].strip_prefix("--> ").zip(pair[1].strip_prefix("<-- "))).collect();
    assert!(exchanges.len() >= 3);
    for (request, expected) in exchanges {
        let reply = server.handle(request).unwrap();
        let rest = expected.split("...").try_fold(reply.as_str(), |rest, part| Some(rest.split_once(part)?.1));
        assert_eq!(rest, Some(""), "{request} gave {reply}");
    }
}

fn odd_value() -> impl Strategy<Value = Value> {
    let place = json!({ "side": "attacker", "slot": 1 });
    prop::sample::select(vec![
        json!(null),
        json!(true),
        json!(0),
        json!(1),
        json!(-1),
        json!(1e308),
        json!(""),
        json!("boxer"),
        json!("bag"),
        json!("jab"),
        json!("rage"),
        json!("gate"),
        json!("encounter"),
        json!([]),
        json!(["boxer"]),
        json!([null]),
        json!([place]),
        place,
        json!({ "side": "defender", "slot": 0 }),
        json!({ "x": 1e308, "y": -1e308 }),
        json!({ "type": "auto" }),
        json!({}),
    ])
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), cases: 12, failure_persistence: None, ..Default::default() })]

    /// Each parameter in turn takes a value that gets past its type, so that the calls reach the engine.
    #[test]
    fn no_call_is_an_internal_error(values in prop::collection::vec(odd_value(), 60), real_time: bool) {
        let client = Client::new();
        client.play("start_fight", json!({ "attacker": ["boxer"], "defender": ["bag"], "played": ["attacker"], "real_time": real_time }));
        let mut values = values.iter().cycle();
        for method in client.ask("methods", json!({})).as_array().unwrap() {
            let name = method["name"].as_str().unwrap();
            if ["close_session", "reload"].contains(&name) {
                continue;
            }
            let keys = method["params"].as_array().unwrap().iter().map(|key| key.as_str().unwrap().trim_end_matches('?'));
            let mut params = json!({});
            for key in keys {
                params[key] = "s".into();
            }
            for _ in 0..100 {
                let error = client.reply(name, params.clone())["error"].take();
                prop_assert_ne!(&error["code"], -32603, "{} {}", name, params);
                let wrong = error["message"].as_str().and_then(|text| text.strip_prefix("the parameter `")?.split('`').next());
                let Some(wrong) = wrong else { break };
                params[wrong] = values.next().unwrap().clone();
            }
        }
    }
}

#[test]
fn numbers_out_of_range_are_wrong_parameters() {
    let client = Client::new();
    let none = json!({ "attacker": ["a"], "defender": ["a"], "battles": 0 });
    for (method, params) in [("simulate", none), ("force_draws", json!({ "session": "s", "draws": [5] }))] {
        assert_eq!(client.reply(method, params)["error"]["code"], -32602, "{method}");
    }
    assert_eq!(client.ask("ids", json!({ "kind": "ruleset" })), json!(["default"]));
}

fn start_simulation(client: &Client, name: &str, battles: u64, lease_ms: Option<u64>) {
    let teams = json!({ "attacker": ["bob"], "defender": ["ann"], "seed": 3 });
    let mut params = json!({ "simulation": name, "battles": battles, "lease_ms": lease_ms });
    params.as_object_mut().unwrap().extend(teams.as_object().unwrap().clone());
    client.ask("start_simulation", params);
}

fn refusal_code(client: &Client, method: &str, params: Value) -> Value {
    client.reply(method, params)["error"]["data"]["diagnostic"]["code"].clone()
}

#[test]
fn a_simulation_in_the_background_is_followed_stopped_and_replaced() {
    let client = Client::new();
    let run = json!({ "simulation": "run" });
    start_simulation(&client, "run", u64::MAX, None);
    let poll = || client.ask("poll_simulation", json!({ "simulation": "run", "timeout_ms": 10 }));
    let under_way = std::iter::repeat_with(poll).find(|progress| !progress["estimate"].is_null()).unwrap();
    assert_eq!(under_way["report"], Value::Null);
    assert_eq!(under_way["estimate"]["win"], 1.0);
    let stopped = client.ask("stop_simulation", run.clone());
    assert_eq!(stopped["report"]["battles"], stopped["estimate"]["battles"]);
    assert_eq!(refusal_code(&client, "poll_simulation", run), "no_simulation");

    start_simulation(&client, "run", u64::MAX, None);
    start_simulation(&client, "run", 2500, None);
    let ended = client.ask("poll_simulation", json!({ "simulation": "run", "timeout_ms": u64::MAX }));
    let at_once =
        client.ask("simulate", json!({ "attacker": ["bob"], "defender": ["ann"], "seed": 3, "battles": 2500 }));
    assert_eq!(ended["report"], at_once["value"]);
}

#[test]
fn a_simulation_that_nobody_asks_after_ends_with_its_lease() {
    let client = Client::new();
    start_simulation(&client, "run", u64::MAX, Some(1));
    std::thread::sleep(std::time::Duration::from_millis(5));
    assert_eq!(refusal_code(&client, "poll_simulation", json!({ "simulation": "run" })), "no_simulation");
}

#[test]
fn a_roll_takes_lvl_and_warns_of_a_stat_that_nothing_knows() {
    let rolled =
        Client::new().ask("roll", json!({ "formula": "lvl*2+STR", "stats": { "lvl": 6, "str": 1, "Mana": 2 } }));
    assert_eq!(rolled["value"]["value"], 12.0);
    let warnings: Vec<_> = rolled["events"].as_array().unwrap().iter().map(|event| &event["message"]).collect();
    assert_eq!(warnings, ["unknown stat `str`"]);
}
