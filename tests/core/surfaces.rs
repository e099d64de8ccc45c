//! An operation is the same through Lua, native code, `Game`, RPC and a scenario: in what it does, in the names that
//! it takes, and in how it refuses.

use std::time::Duration;

use serde_json::{Value, json};
use skillforge::native::Context;
use skillforge::rpc::Server;
use skillforge::{Engine, Fighter, Game, Matchup, Result, Session};

use crate::seen::{assert_none, difference, reads};
use crate::support::{builder, clean, json};

const CONTENT: &str = r#"[
  { "Kind": "skill", "Id": "focus", "Aliases": ["old_focus"], "GrantsAction": "jab",
    "Modifiers": [{ "Attribute": "STR", "Value": 4 }] },
  { "Kind": "skill", "Id": "grit", "Aliases": ["old_grit"], "Modifiers": [{ "Attribute": "STR", "Value": 8 }] },
  { "Kind": "ability", "Id": "jab", "Aliases": ["old_jab"], "Damage": "1d4", "DamageType": "physical" },
  { "Kind": "buff", "Items": [
    { "Id": "rage", "Aliases": ["old_rage"], "MaxStacks": 3, "DurationSeconds": 5,
      "Modifiers": [{ "Attribute": "STR", "Value": 2 }] },
    { "Id": "temper", "ActivationTriggers": ["taunted"], "Conditions": ["event.times == 2"],
      "Modifiers": [{ "Attribute": "STR", "Value": 16 }] },
    { "Id": "banner", "PropagatesTo": ["Player"], "Modifiers": [{ "Attribute": "STR", "Value": 32 }] },
    { "Id": "up", "Modifiers": [{ "Attribute": "STR", "Op": "%", "Value": 1 }], "ToAttribute": "Ward" },
    { "Id": "down", "Modifiers": [{ "Attribute": "Ward", "Op": "%", "Value": 1 }], "ToAttribute": "STR" }
  ]},
  { "Kind": "character", "Items": [
    { "Id": "ada", "Aliases": ["old_ada"], "Type": "Player", "Health": 40, "STR": 1, "DR": 2, "Armour": 3,
      "Abilities": ["jab"], "Skills": ["grit"], "Buffs": ["temper", "up"] },
    { "Id": "bob", "Aliases": ["old_bob"], "Type": "Player", "Health": 20 },
    { "Id": "keep", "Buffs": ["banner"] }
  ]}
]"#;

/// What `ada` has once the game is arranged: 1 of her own, 8 from `grit` and 2 from one stack of `rage`.
const STR: f64 = 11.0;

fn arrange(game: &mut Game<'_>) {
    game.add_buff("ada", "rage").unwrap();
    game.damage("ada", 10.0).unwrap();
    game.grant_skill("focus").unwrap();
    game.link("keep", "bob", true).unwrap();
}

type Native = fn(&mut Context<'_, '_>) -> Result<()>;

struct Operation {
    /// A scenario's line. Lua and native code run the same action where they have no member of their own.
    line: &'static str,
    game: fn(&mut Game<'_>) -> Result<()>,
    rpc: (&'static str, Value),
    members: Option<(&'static str, Native)>,
    outcome: Outcome,
}

enum Outcome {
    /// A place in the reads of the game, and what is there afterwards.
    Gives(&'static str, Value),
    Refused(&'static str),
}

fn strength(value: f64) -> Outcome {
    Outcome::Gives("/entities/ada/stats/STR", value.into())
}

fn operation(
    line: &'static str,
    game: fn(&mut Game<'_>) -> Result<()>,
    rpc: (&'static str, Value),
    outcome: Outcome,
) -> Operation {
    Operation { line, game, rpc, members: None, outcome }
}

impl Operation {
    fn members(self, lua: &'static str, native: Native) -> Operation {
        Operation { members: Some((lua, native)), ..self }
    }
}

fn add_buff(ctx: &mut Context<'_, '_>, who: &str, buff: &str) -> Result<()> {
    let unit = ctx.entity(who)?;
    ctx.add_buff(unit, buff)
}

fn remove_buff(ctx: &mut Context<'_, '_>, who: &str, buff: &str) -> Result<()> {
    let unit = ctx.entity(who)?;
    ctx.remove_buff(unit, buff)
}

fn on_buffs() -> Vec<Operation> {
    let add = |who: &str, buff: &str| ("add_buff", json!({ "who": who, "buff": buff }));
    let remove = |who: &str, buff: &str| ("remove_buff", json!({ "who": who, "buff": buff }));
    vec![
        operation("buff.add who=ada buff=rage", |g| g.add_buff("ada", "rage"), add("ada", "rage"), strength(STR + 2.0))
            .members("ctx:entity('ada'):add_buff('rage')", |ctx| add_buff(ctx, "ada", "rage")),
        operation(
            "buff.add who=old_ada buff=old_rage",
            |g| g.add_buff("old_ada", "old_rage"),
            add("old_ada", "old_rage"),
            strength(STR + 2.0),
        )
        .members("ctx:entity('old_ada'):add_buff('old_rage')", |ctx| add_buff(ctx, "old_ada", "old_rage")),
        operation(
            "buff.add who=ada buff=rag",
            |g| g.add_buff("ada", "rag"),
            add("ada", "rag"),
            Outcome::Refused("unknown"),
        )
        .members("ctx:entity('ada'):add_buff('rag')", |ctx| add_buff(ctx, "ada", "rag")),
        operation(
            "buff.add who=ada buff=down",
            |g| g.add_buff("ada", "down"),
            add("ada", "down"),
            Outcome::Refused("cycle"),
        )
        .members("ctx:entity('ada'):add_buff('down')", |ctx| add_buff(ctx, "ada", "down")),
        operation(
            "buff.remove who=ada buff=old_rage",
            |g| g.remove_buff("ada", "old_rage"),
            remove("ada", "old_rage"),
            strength(STR - 2.0),
        )
        .members("ctx:entity('ada'):remove_buff('old_rage')", |ctx| remove_buff(ctx, "ada", "old_rage")),
        operation(
            "buff.remove who=ada buff=up",
            |g| g.remove_buff("ada", "up"),
            remove("ada", "up"),
            Outcome::Refused("passive"),
        )
        .members("ctx:entity('ada'):remove_buff('up')", |ctx| remove_buff(ctx, "ada", "up")),
        operation(
            "buff.remove who=bob buff=banner",
            |g| g.remove_buff("bob", "banner"),
            remove("bob", "banner"),
            Outcome::Refused("not_source"),
        )
        .members("ctx:entity('bob'):remove_buff('banner')", |ctx| remove_buff(ctx, "bob", "banner")),
        operation(
            "event.emit who=ada event=taunted times=2",
            |g| g.emit("ada", "taunted", &[("times", 2.into())]),
            ("emit", json!({ "who": "ada", "event": "taunted", "fields": { "times": 2 } })),
            strength(STR + 16.0),
        )
        .members("ctx:entity('ada'):emit('taunted', { times = 2 })", |ctx| {
            ctx.run("event.emit", &[("who", "ada"), ("event", "taunted"), ("times", "2")])
        }),
    ]
}

fn on_entities() -> Vec<Operation> {
    let health = |value: f64| Outcome::Gives("/entities/ada/health", value.into());
    vec![
        operation(
            "entity.damage who=ada amount=7",
            |g| g.damage("ada", 7.0),
            ("damage", json!({ "who": "ada", "amount": 7 })),
            health(23.0),
        )
        .members("ctx:entity('ada'):damage(7)", |ctx| {
            let ada = ctx.entity("ada")?;
            ctx.damage(ada, 7.0).map(drop)
        }),
        operation(
            "entity.damage who=adaa amount=7",
            |g| g.damage("adaa", 7.0),
            ("damage", json!({ "who": "adaa", "amount": 7 })),
            Outcome::Refused("unknown"),
        ),
        operation(
            "entity.restore who=old_ada",
            |g| g.restore("old_ada"),
            ("restore", json!({ "who": "old_ada" })),
            health(40.0),
        ),
        operation(
            "entity.set_stat who=ada stat=armor value=9",
            |g| g.set_stat("ada", "armor", 9.0),
            ("set_stat", json!({ "who": "ada", "code": "armor", "value": 9 })),
            Outcome::Gives("/entities/ada/stats/Armour", json!(9.0)),
        ),
        operation(
            "entity.spawn id=twin character=old_bob",
            |g| g.spawn_character("twin", "old_bob"),
            ("spawn_character", json!({ "id": "twin", "character": "old_bob" })),
            Outcome::Gives("/entities/twin/health", json!(20.0)),
        ),
        operation(
            "entity.spawn id=ada type=Hut",
            |g| g.spawn("ada", "Hut"),
            ("spawn", json!({ "id": "ada", "entity_type": "Hut" })),
            Outcome::Refused("exists"),
        ),
        operation(
            "entity.link from=keep to=old_ada",
            |g| g.link("keep", "old_ada", true),
            ("link", json!({ "from": "keep", "to": "old_ada" })),
            strength(STR + 32.0),
        ),
        operation(
            "entity.link from=keep to=ada pull=false",
            |g| g.link("keep", "ada", false),
            ("link", json!({ "from": "keep", "to": "ada", "pull": false })),
            strength(STR),
        ),
        operation(
            "entity.unlink from=keep to=bob",
            |g| g.unlink("keep", "bob"),
            ("unlink", json!({ "from": "keep", "to": "bob" })),
            Outcome::Gives("/entities/bob/stats", json!({ "Health": 20.0 })),
        ),
    ]
}

fn on_the_collection() -> Vec<Operation> {
    vec![
        operation(
            "character.add_skill skill_id=old_grit",
            |g| g.grant_skill("old_grit").map(drop),
            ("grant_skill", json!({ "skill": "old_grit" })),
            Outcome::Gives("/collection", json!(["focus", "grit"])),
        ),
        operation(
            "character.add_skill skill_id=old_focus who=ada",
            |g| g.grant_skill_to("ada", "old_focus").map(drop),
            ("grant_skill", json!({ "skill": "old_focus", "who": "ada" })),
            strength(STR + 4.0),
        ),
        operation(
            "character.add_skill skill_id=focu",
            |g| g.grant_skill("focu").map(drop),
            ("grant_skill", json!({ "skill": "focu" })),
            Outcome::Refused("unknown"),
        ),
        operation(
            "character.remove_skill skill_id=old_grit who=ada",
            |g| g.remove_skill_from("ada", "old_grit").map(drop),
            ("remove_skill", json!({ "skill": "old_grit", "who": "ada" })),
            strength(STR - 8.0),
        ),
        operation(
            "character.equip_action who=bob action_id=old_jab",
            |g| g.equip_action("bob", "old_jab"),
            ("equip_action", json!({ "who": "bob", "ability": "old_jab" })),
            Outcome::Gives("/entities/bob/abilities", json!(["jab"])),
        ),
        operation(
            "party.add id=old_bob",
            |g| g.add_to_party("old_bob"),
            ("add_to_party", json!({ "who": "old_bob" })),
            Outcome::Gives("/party", json!(["bob"])),
        ),
    ]
}

/// These have no place in a fight.
fn between_fights() -> Vec<Operation> {
    vec![
        operation(
            "clock.advance seconds=5",
            |g| {
                g.advance_clock(Duration::from_secs(5));
                Ok(())
            },
            ("advance_clock", json!({ "seconds": 5 })),
            strength(STR - 2.0),
        ),
        operation(
            "ability.use who=ada ability=old_jab target=old_bob",
            |g| g.use_ability("ada", "old_jab", Some("old_bob")),
            ("use_ability", json!({ "who": "ada", "ability": "old_jab", "target": "old_bob" })),
            Outcome::Gives("/entities/bob/health", json!(17.0)),
        ),
    ]
}

#[test]
fn outside_a_fight() {
    let operations = [on_buffs(), on_entities(), on_the_collection(), between_fights()];
    compare(operations.into_iter().flatten().collect(), |game| game.force_draws(&[0.6]));
}

#[test]
fn on_an_entity_that_is_fighting() {
    let operations = [on_buffs(), on_entities(), on_the_collection()];
    compare(operations.into_iter().flatten().collect(), |game| {
        game.remove_skill("focus").unwrap();
        game.start_fight(&Matchup::new([Fighter::entity("ada")], ["ada"]).real_time()).unwrap();
        game.grant_skill("focus").unwrap();
    });
}

/// The action of a scenario's line, and its arguments.
fn action_of(line: &str) -> (&str, Vec<(&str, &str)>) {
    let mut words = line.split(' ');
    (words.next().unwrap(), words.map(|word| word.split_once('=').unwrap()).collect())
}

/// Has `lua.N`, `native.N` and the scenario `N` do operation number N.
fn engine_for(operations: &[Operation]) -> Engine {
    let mut script = "local actions = {}\n".to_owned();
    for (number, operation) in operations.iter().enumerate() {
        let (action, arguments) = action_of(operation.line);
        let table: String = arguments.iter().map(|(key, value)| format!("{key} = '{value}', ")).collect();
        let body = operation.members.map_or(format!("ctx:run('{action}', {{ {table} }})"), |(lua, _)| lua.to_owned());
        script += &format!("actions['lua.{number}'] = function(ctx) {body} end\n");
    }
    script += "return { actions = actions }";
    let mut builder = builder(&[("content.json", CONTENT), ("operations.lua", &script)]);
    for (number, &Operation { line, members, .. }) in operations.iter().enumerate() {
        let (action, arguments) = action_of(line);
        builder =
            builder.scenario_text(&number.to_string(), line).action(&format!("native.{number}"), move |ctx, ()| {
                match members {
                    Some((_, native)) => native(ctx),
                    None => ctx.run(action, &arguments),
                }
            });
    }
    clean(builder.load())
}

/// What an operation came to: its events, its refusals and the reads afterwards.
fn outcome(events: Value, refusal: Option<Value>, reads: Value) -> Value {
    let is_framing = |event: &&Value| event["type"] == "scenario_started" || event["type"] == "run_ended";
    let (problems, events): (Vec<&Value>, Vec<&Value>) = events
        .as_array()
        .unwrap()
        .iter()
        .filter(|event| !is_framing(event))
        .partition(|event| event["type"] == "diagnostic");
    let refusals: Vec<Value> =
        problems.into_iter().chain(&refusal).map(|problem| json!([problem["code"], problem["message"]])).collect();
    json!({ "refusals": refusals, "events": events, "reads": reads })
}

fn through_game(engine: &Engine, mut session: Session, call: impl FnOnce(&mut Game<'_>) -> Result<()>) -> Value {
    let mut game = engine.open(&mut session);
    let refusal = call(&mut game).err();
    outcome(json(&game.take_events()), refusal.as_ref().map(json), reads(&mut game))
}

fn through_rpc(engine: &Engine, session: Session, (method, params): &(&str, Value)) -> Value {
    let server = Server::new(engine.clone());
    server.insert_session("game", session);
    let send = |method: &str, mut params: Value| -> Value {
        params["session"] = "game".into();
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        serde_json::from_str(&server.handle(request.to_string()).unwrap()).unwrap()
    };
    let reply = send(method, params.clone());
    let body = reply.get("result").unwrap_or(&reply["error"]["data"]);
    let mut session = Session::load_from_str(send("save_session", json!({}))["result"].as_str().unwrap()).unwrap();
    outcome(body["events"].clone(), body.get("diagnostic").cloned(), reads(&mut engine.open(&mut session)))
}

fn compare(operations: Vec<Operation>, also_arrange: fn(&mut Game<'_>)) {
    let engine = engine_for(&operations);
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    arrange(&mut game);
    also_arrange(&mut game);
    let is_fighting = game.fight().is_some();
    drop(game);

    let mut failures = Vec::new();
    for (number, operation) in operations.iter().enumerate() {
        let expected = through_game(&engine, session.clone(), operation.game);
        let is_right = match &operation.outcome {
            Outcome::Gives(path, value) => {
                expected["reads"].pointer(path) == Some(value) && expected["refusals"] == json!([])
            }
            Outcome::Refused(code) => expected["refusals"][0][0] == *code,
        };
        if !is_right {
            failures.push(format!(
                "`{}` through Game: {} {}",
                operation.line, expected["refusals"], expected["reads"]["entities"]
            ));
        }
        let act =
            |action: &str, arguments| through_game(&engine, session.clone(), |game| game.run_action(action, arguments));
        let (action, arguments) = action_of(operation.line);
        let mut surfaces = vec![
            ("Lua", act(&format!("lua.{number}"), &[])),
            ("native code", act(&format!("native.{number}"), &[])),
            ("RPC", through_rpc(&engine, session.clone(), &operation.rpc)),
            ("an action", act(action, &arguments)),
        ];
        if !is_fighting {
            let play = |game: &mut Game<'_>| game.start_scenario(&number.to_string()).map(drop);
            surfaces.push(("a scenario", through_game(&engine, session.clone(), play)));
        }
        for (surface, actual) in surfaces {
            let difference = difference(&expected, &actual);
            failures.extend(difference.map(|at| format!("`{}` through {surface}: {at}", operation.line)));
        }
    }
    assert_none(&failures);
}

struct Reading {
    expected: f64,
    game: fn(&mut Game<'_>) -> Result<f64>,
    rpc: (&'static str, Value),
    lua: &'static str,
    native: fn(&Context<'_, '_>, skillforge::native::Unit) -> Result<f64>,
    expression: &'static str,
}

#[test]
fn reads_agree() {
    let readings = [
        Reading {
            expected: 3.0,
            game: |game| game.stat("old_ada", "armor"),
            rpc: ("stat", json!({ "who": "old_ada", "code": "armor" })),
            lua: "stat('armor')",
            native: |ctx, ada| ctx.stat(ada, "armor"),
            expression: "stat(old_ada, armor)",
        },
        Reading {
            expected: 1.0,
            game: |game| game.stacks("old_ada", "old_rage").map(f64::from),
            rpc: ("stacks", json!({ "who": "old_ada", "buff": "old_rage" })),
            lua: "stacks('old_rage')",
            native: |ctx, ada| ctx.stacks(ada, "old_rage").map(f64::from),
            expression: "stacks(old_ada, old_rage)",
        },
        Reading {
            expected: 30.0,
            game: |game| game.health("old_ada"),
            rpc: ("health", json!({ "who": "old_ada" })),
            lua: "health",
            native: |ctx, ada| ctx.health(ada),
            expression: "health(old_ada)",
        },
    ];
    for Reading { expected, game: read, rpc, lua, native, expression } in readings {
        let access = if lua.contains('(') { ':' } else { '.' };
        let script = format!(
            "return {{ functions = {{ by_lua = function(ctx) return ctx:entity('old_ada'){access}{lua} end }} }}"
        );
        let scenario = format!("flag by_lua = by_lua()\nflag by_native = by_native()\nflag by_scenario = {expression}");
        let engine = builder(&[("content.json", CONTENT), ("reading.lua", &script)])
            .function("by_native", move |ctx, _| {
                let ada = ctx.entity("old_ada")?;
                native(ctx, ada).map(Into::into)
            })
            .scenario_text("read", scenario);
        let engine = clean(engine.load());
        let mut session = Session::new(1);
        let mut game = engine.open(&mut session);
        arrange(&mut game);
        game.start_scenario("read").unwrap();
        let flags = ["by_lua", "by_native", "by_scenario"].map(|name| game.flag(name).as_number());
        assert_eq!(flags, [Some(expected); 3], "{expression}");
        assert_eq!(read(&mut game).unwrap(), expected, "{expression}");
        drop(game);

        let server = Server::new(engine);
        server.insert_session("game", session);
        let mut request = json!({ "jsonrpc": "2.0", "id": 1, "method": rpc.0, "params": rpc.1 });
        request["params"]["session"] = "game".into();
        let reply: Value = serde_json::from_str(&server.handle(request.to_string()).unwrap()).unwrap();
        assert_eq!(reply["result"]["value"].as_f64(), Some(expected), "{expression}");
    }
}
