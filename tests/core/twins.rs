//! Two sessions get the same random calls. One of them is also saved, loaded and reloaded at random, and nothing
//! that a host can see ever tells them apart.
//!
//! The calls go through RPC, so a failure prints them in a form that can be sent again.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};
use skillforge::Engine;
use skillforge::rpc::Server;

use crate::seen::difference;
use crate::support::{Folder, clean};

const CALLS: usize = 250;

/// Beside the mod `proving`: what has hooks as a fight is set up, what fails now and then, and rules with other times.
const EXTRAS: &str = r#"[
  { "Kind": "ruleset", "Id": "brisk", "Extends": "lasting", "RoundMs": 300, "MaxRounds": 4 },
  { "Kind": "skill", "Id": "pious", "Buffs": ["blessed"] },
  { "Kind": "buff", "Items": [
    { "Id": "blessed" },
    { "Id": "shaky", "MaxStacks": 2, "DurationTurns": 6 },
    { "Id": "frail", "DurationTurns": 2, "Modifiers": [{ "Attribute": "Health", "Op": "%", "Value": -0.5 }] }
  ]},
  { "Kind": "character", "Id": "pilgrim", "Extends": "diehard", "Power": 7000, "Buffs": ["blessed"] }
]"#;

const BLESSED: &str = r#"return { on_apply = function(self, ctx)
  self.saved.times = (self.saved.times or 0) + 1
  self.owner:modify("DR", 1, { turns = 3 })
  ctx:log("blessed", self.saved.times, ctx:random())
end }"#;

const SHAKY: &str = r#"return { on_tick = function(self, ctx)
  self.owner:damage(ctx:roll("1d3"))
  if ctx:chance(0.3) then error("oops") end
end }"#;

const SPRINT: &str = r#"scene: track
rules: brisk
---
buff.add who=pilgrim buff=burning
select "Run?"
option "Yes" -> :run
option "No" -> :done
:run
battle.init allies=pilgrim enemies=pit_rat
clock.advance seconds=1
select "Breathe?"
option "Yes"
:done
"#;

const FIGHTERS: &[&str] = &["scribe", "conjurer", "diehard", "pilgrim"];
const PEOPLE: &[&str] = &["scribe", "conjurer", "diehard", "pilgrim", "dame_isolde", "highkeep"];
const FOES: &[&str] = &["pit_hound", "lurker", "pilgrim", "scrapper", "marsh_witch", "tock"];
const SKILLS: &[&str] = &["tally", "pious", "do_over", "cornered", "patch_kit", "time_loop"];
const HEALTHY_BUFFS: &[&str] = &[
    "harvest",
    "branded",
    "blessed",
    "heartened",
    "festering",
    "frail",
    "raw_ward",
    "war_horn",
    "castle_walls",
    "alliance_fervour",
    "battle_hardened",
    "burning",
    "stun",
    "thorns",
];

#[derive(Clone, Copy, PartialEq)]
enum Reloads {
    /// The files stay as they are, so a hook that has failed stays off.
    Unchanged,
    /// A comment changes. That would give a failed hook another chance, so none fails in these games.
    AfterAnEdit,
}

#[test]
fn saves_and_reloads_change_nothing_even_where_hooks_fail() {
    play_games(0..12, Reloads::Unchanged);
}

#[test]
fn saves_and_reloads_of_edited_files_change_nothing() {
    play_games(100..108, Reloads::AfterAnEdit);
}

#[test]
#[ignore = "takes half a minute"]
fn many_more_games() {
    play_games(1000..1010, Reloads::Unchanged);
    play_games(2000..2010, Reloads::AfterAnEdit);
}

#[test]
fn saves_and_reloads_change_nothing_in_the_example_games() {
    for (game, scenario) in [("menagerie", "fair"), ("deck", "stair"), ("tabletop", "toll"), ("gauge", "beacon")] {
        let folder = Folder::with(&[("extras/note.json", "[]")]);
        let rules = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/games").join(game);
        let server = || Server::new(clean(Engine::builder().mods_dir(&rules).mods_dir(folder.path("")).load()));
        let servers = [server(), server()];
        let mut event_types = BTreeSet::new();
        let random = Xoshiro256PlusPlus::seed_from_u64(7);
        let reloads = Reloads::AfterAnEdit;
        let mut twins = Twins {
            servers: &servers,
            random,
            reloads,
            history: Vec::new(),
            in_flight: 0,
            event_types: &mut event_types,
        };
        twins.call("new_session", json!({ "seed": 7 }));
        for _ in 0..CALLS {
            twins.interrupt(&folder);
            twins.play_on(scenario);
        }
        for reached in ["ability_used", "died", "battle_ended", "choice"] {
            assert!(event_types.contains(reached), "{game} had no `{reached}` event");
        }
    }
}

fn play_games(seeds: Range<u64>, reloads: Reloads) {
    let folder = Folder::with(&[
        ("extras/manifest.json", r#"{ "depends": ["proving"] }"#),
        ("extras/extras.json", EXTRAS),
        ("extras/blessed.lua", BLESSED),
        ("extras/shaky.lua", SHAKY),
        ("extras/scenarios/sprint.scenario", SPRINT),
    ]);
    let proving = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pinned/mods");
    let server =
        || Server::new(clean(Engine::builder().shipped_mods().mods_dir(&proving).mods_dir(folder.path("")).load()));
    let servers = [server(), server()];
    let mut event_types = BTreeSet::new();
    for seed in seeds {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut twins = Twins {
            servers: &servers,
            random,
            reloads,
            history: Vec::new(),
            in_flight: 0,
            event_types: &mut event_types,
        };
        twins.call("new_session", json!({ "seed": seed }));
        for _ in 0..CALLS {
            twins.interrupt(&folder);
            twins.act();
            twins.read();
        }
        twins.call("close_session", json!({}));
    }
    for reached in
        ["retry", "reacted", "summoned", "area_placed", "power_calculated", "choice", "died", "log", "joined", "left"]
    {
        assert!(event_types.contains(reached), "no game had a `{reached}` event");
    }
}

struct Twins<'a> {
    /// The second is the one that is interrupted.
    servers: &'a [Server; 2],
    random: Xoshiro256PlusPlus,
    reloads: Reloads,
    history: Vec<String>,
    /// The last projectile that was launched.
    in_flight: u64,
    event_types: &'a mut BTreeSet<String>,
}

fn send(server: &Server, method: &str, params: &Value) -> Value {
    let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    let reply: Value = serde_json::from_str(&server.handle(request.to_string()).unwrap()).unwrap();
    assert!(reply.get("error").is_none_or(|error| error["code"] == -32000), "{request} gave {reply}");
    reply
}

fn saved(server: &Server) -> Value {
    let reply = send(server, "save_session", &json!({ "session": "game" }));
    serde_json::from_str(reply["result"].as_str().unwrap()).unwrap()
}

/// The events of a reply, be it a result or a refusal.
fn events_of(reply: &mut Value) -> Option<&mut Vec<Value>> {
    let path = if reply.get("error").is_some() { "/error/data/events" } else { "/result/events" };
    reply.pointer_mut(path)?.as_array_mut()
}

impl Twins<'_> {
    /// Makes one call in both sessions, and gives its value.
    fn call(&mut self, method: &str, mut params: Value) -> Value {
        params["session"] = "game".into();
        let [mut steady, mut interrupted] = self.servers.each_ref().map(|server| send(server, method, &params));
        if let Some(events) = events_of(&mut interrupted) {
            // Opening a save says which of its hooks are off.
            events.retain(|event| event["code"] != "switched_off");
        }
        if let Some(difference) = difference(&steady, &interrupted) {
            panic!("{}\n{method} {params}\nThe last replies differ at {difference}", self.history.join("\n"));
        }
        let events = events_of(&mut steady).into_iter().flatten();
        self.event_types.extend(events.map(|event| event["type"].as_str().unwrap().to_owned()));
        steady["result"]["value"].take()
    }

    fn change(&mut self, method: &str, params: Value) {
        self.call(method, params.clone());
        self.history.push(format!("{method} {params}"));
    }

    fn interrupt(&mut self, folder: &Folder) {
        let server = &self.servers[1];
        let game = json!({ "session": "game" });
        match self.random.random_range(0..100) {
            0..20 => {
                let save = send(server, "save_session", &game)["result"].take();
                send(server, "close_session", &game);
                let loaded = send(server, "load_session", &json!({ "session": "game", "save": save }));
                assert!(loaded.get("error").is_none(), "{}\n{loaded}", self.history.join("\n"));
                self.history.push("(saved and loaded)".to_owned());
            }
            20 | 21 => {
                if self.reloads == Reloads::AfterAnEdit {
                    folder.write("extras/note.json", format!("// {}\n[]", self.random.random::<u32>()));
                }
                assert_eq!(send(server, "reload", &json!({}))["result"]["applied"], true);
                self.history.push("(reloaded)".to_owned());
            }
            _ => {}
        }
    }

    fn pick<'w>(&mut self, words: &[&'w str]) -> &'w str {
        words.choose(&mut self.random).unwrap()
    }

    fn read(&mut self) {
        let who = self.pick(PEOPLE);
        let code = self.pick(&["Health", "STR", "Armour", "DR"]);
        let buff = self.pick(HEALTHY_BUFFS);
        let name = self.pick(&["grain", "battle.outcome", "battle.rounds"]);
        for method in ["stats", "health", "abilities"] {
            self.call(method, json!({ "who": who }));
        }
        self.call("contributions", json!({ "who": who, "code": code }));
        self.call("stacks", json!({ "who": who, "buff": buff }));
        self.call("flag", json!({ "name": name }));
        let method = self.pick(&["now", "entities", "party", "collection", "action_pool"]);
        self.call(method, json!({}));
        if self.random.random_range(0..8) == 0 {
            // Only one of the two is asked, so that any trace of the asking shows.
            let [user, target] = ["attacker", "defender"].map(|side| json!({ "side": side, "slot": 1 }));
            send(&self.servers[1], "status", &json!({ "session": "game", "who": who }));
            let preview = json!({ "session": "game", "user": user, "ability": "rivet_gun", "target": target });
            send(&self.servers[1], "preview", &preview);
            let [steady, interrupted] =
                self.servers.each_ref().map(|server| send(server, "state_hash", &json!({ "session": "game" })));
            if steady != interrupted {
                let [steady, interrupted] = self.servers.each_ref().map(saved);
                panic!(
                    "{}\nThe hashes differ, and the saves at {:?}",
                    self.history.join("\n"),
                    difference(&steady, &interrupted)
                );
            }
        }
    }

    fn act(&mut self) {
        let fight = self.call("fight", json!({}));
        match (fight.is_null(), self.random.random_range(0..10)) {
            (true, 0) => self.start_fight(),
            (true, 1..4) | (false, 0) => self.tell_story(),
            (false, 1) => self.come_or_go(&fight),
            (false, 3..) if fight["decision"].is_null() => self.play_frame(&fight),
            (false, 3..) => self.decide(&fight["decision"]),
            _ => self.change_the_world(),
        }
    }

    /// Takes a scenario one decision further, and starts it again when it has ended.
    fn play_on(&mut self, scenario: &str) {
        let fight = self.call("fight", json!({}));
        let decision = &fight["decision"];
        if decision.is_null() {
            let progress = self.call("start_scenario", json!({ "name": scenario, "play_fights": true }));
            if progress["type"] == "choice" {
                let number = self.random.random_range(1..=2);
                self.change("choose", json!({ "number": number }));
            }
            return;
        }
        let option = decision["options"].as_array().unwrap().choose(&mut self.random);
        let square = decision["squares"].as_array().unwrap().choose(&mut self.random);
        let choice = match (self.random.random_range(0..10), option, square) {
            (0, _, Some(square)) => json!({ "type": "move", "to": square }),
            (0..4, Some(option), _) => {
                let targets: Vec<Value> = option["targets"].as_array().unwrap().iter().take(1).map(place).collect();
                json!({ "type": "option", "number": option["number"], "targets": targets })
            }
            _ => json!({ "type": "auto" }),
        };
        self.change("decide", json!({ "choice": choice }));
    }

    fn start_fight(&mut self) {
        let allies: Vec<Value> = FIGHTERS.sample(&mut self.random, 2).map(|id| json!({ "entity": id })).collect();
        let rules = self.pick(&["default", "lasting", "brisk", "odd"]);
        let mut matchup = json!({ "attacker": allies, "defender": [self.pick(FOES)], "rules": rules });
        match self.random.random_range(0..7) {
            0 => matchup = json!({ "attacker": [{ "entity": "pilgrim" }, "clockmaker"], "defender": ["pale_king"] }),
            1 => {}
            2 | 3 => matchup["real_time"] = true.into(),
            _ => matchup["played"] = json!([self.pick(&["attacker", "defender"])]),
        }
        matchup["open_ended"] = self.random.random_bool(0.3).into();
        self.change("start_fight", matchup);
    }

    fn come_or_go(&mut self, fight: &Value) {
        let unit = fight["units"].as_array().unwrap().choose(&mut self.random).map(place);
        let side = self.pick(&["attacker", "defender"]);
        let (method, params) = match (self.random.random_range(0..7), unit) {
            (0 | 1, Some(unit)) => ("leave_fight", json!({ "unit": unit })),
            (2, Some(unit)) => ("add_buff", json!({ "who": unit, "buff": self.pick(HEALTHY_BUFFS) })),
            (3, Some(unit)) => {
                (self.pick(&["grant_skill", "remove_skill"]), json!({ "who": unit, "skill": self.pick(SKILLS) }))
            }
            (4 | 5, _) => ("join_fight", json!({ "side": side, "fighter": { "entity": self.pick(FIGHTERS) } })),
            _ => ("join_fight", json!({ "side": side, "fighter": self.pick(FOES) })),
        };
        self.change(method, params);
    }

    fn tell_story(&mut self) {
        let (method, params) = match self.random.random_range(0..6) {
            0 => ("start_scene", json!({ "scene": self.pick(&["road", "track", "track"]), "play_fights": true })),
            1 | 2 => ("resume", json!({})),
            _ => ("choose", json!({ "number": self.random.random_range(1..=2) })),
        };
        self.change(method, params);
    }

    fn decide(&mut self, decision: &Value) {
        let option = decision["options"].as_array().unwrap().choose(&mut self.random);
        let choice = match (self.random.random_range(0..20), option) {
            (0, _) => return self.change("stop_fight", json!({})),
            (1, _) => json!({ "type": "pass" }),
            (2..8, Some(option)) => {
                let targets: Vec<Value> = option["targets"].as_array().unwrap().iter().take(1).map(place).collect();
                json!({ "type": "use", "ability": option["ability"], "targets": targets })
            }
            _ => json!({ "type": "auto" }),
        };
        self.change("decide", json!({ "choice": choice }));
    }

    fn play_frame(&mut self, fight: &Value) {
        let units = fight["units"].as_array().unwrap();
        let [Some(user), Some(other)] = [(); 2].map(|()| units.choose(&mut self.random)) else {
            return self.change("stop_fight", json!({}));
        };
        let abilities = self.call("abilities", json!({ "who": place(user) }));
        let ability = abilities.as_array().and_then(|abilities| abilities.choose(&mut self.random));
        let to = json!({ "x": self.random.random_range(-4..4), "y": self.random.random_range(-2..2) });
        let (method, params) = match (self.random.random_range(0..16), ability) {
            (0, _) => ("stop_fight", json!({})),
            (1, _) => ("move_unit", json!({ "unit": place(user), "to": to })),
            (2, _) => ("move_units", json!({ "moves": [{ "unit": place(user), "to": to }] })),
            (11, Some(ability)) => {
                let launched = self.call("launch", json!({ "user": place(user), "ability": ability }));
                self.history.push(format!("launch {ability} by {}", place(user)));
                let projectile = std::mem::replace(&mut self.in_flight, launched.as_u64().unwrap_or(0));
                ("land", json!({ "projectile": projectile, "hit": [place(other)] }))
            }
            (12, _) => ("decide", json!({ "choice": { "type": "pass" } })),
            (3..7, Some(ability)) => {
                ("cast", json!({ "user": place(user), "ability": ability, "targets": [place(other)] }))
            }
            (7..11, Some(ability)) => {
                ("cast_hitting", json!({ "user": place(user), "ability": ability, "hit": [place(other)] }))
            }
            _ => ("advance_fight", json!({ "seconds": self.seconds() })),
        };
        self.change(method, params);
    }

    fn seconds(&mut self) -> f64 {
        f64::from(self.random.random_range(0..20)) / 8.0
    }

    /// A call on a fighter or a bystander, or on the session as a whole.
    fn change_the_world(&mut self) {
        let [who, other] = [(); 2].map(|()| self.pick(PEOPLE));
        let may_fail = self.reloads == Reloads::Unchanged && self.random.random_range(0..6) == 0;
        let buff = if may_fail { "shaky" } else { self.pick(HEALTHY_BUFFS) };
        let skill = self.pick(SKILLS);
        let (method, params) = match self.random.random_range(0..26) {
            0..6 => ("add_buff", json!({ "who": who, "buff": buff })),
            6 => (self.pick(&["remove_buff", "deactivate_buff"]), json!({ "who": who, "buff": buff })),
            7 | 8 => ("link", json!({ "from": who, "to": other })),
            9 => ("unlink", json!({ "from": who, "to": other })),
            10 | 11 => {
                let event = self.pick(&["horn_blown", "battle_won"]);
                ("emit", json!({ "who": who, "event": event, "fields": { "loud": true } }))
            }
            12 => ("damage", json!({ "who": who, "amount": 6 })),
            13 | 14 => ("restore", json!({ "who": who })),
            15 => ("set_stat", json!({ "who": who, "code": "Health", "value": self.random.random_range(10..60) })),
            16 => (self.pick(&["grant_skill", "remove_skill"]), json!({ "skill": skill })),
            17 | 18 => {
                (self.pick(&["grant_skill", "grant_skill", "remove_skill"]), json!({ "skill": skill, "who": who }))
            }
            19 => (self.pick(&["despawn", "add_to_party", "remove_from_party"]), json!({ "who": who })),
            20 => {
                let (who, ability) = *[("conjurer", "conjure"), ("scribe", "flurry"), ("diehard", "brand")]
                    .choose(&mut self.random)
                    .unwrap();
                ("use_ability", json!({ "who": who, "ability": ability, "target": other }))
            }
            21 => ("force_draws", json!({ "draws": [0.99, 0.01] })),
            22 => ("roll", json!({ "formula": "1d20+STR", "who": who })),
            _ => ("advance_clock", json!({ "seconds": self.seconds() })),
        };
        self.change(method, params);
    }
}

fn place(unit: &Value) -> Value {
    json!({ "side": unit["side"], "slot": unit["slot"] })
}
