//! Many sessions on a threaded server.

mod support;

use std::sync::Barrier;
use std::thread;

use serde_json::{Value, json};
use skillforge::rpc::Server;
use skillforge::{Engine, Fighter, Matchup, Session};
use support::Folder;

const THREADS: u64 = 4;

/// Its factor is the product of a number in the JSON, a number in the script, and the battles that it has seen.
fn write_mod(folder: &Folder, version: u32, variance: &str) {
    folder.write("m/rules.json", format!(r#"{{ "Kind": "ruleset", "Id": "default", "Variance": {variance} }}"#));
    folder.write("m/skill.json", format!(r#"{{ "Kind": "skill", "Id": "veteran", "Value": {version} }}"#));
    let script = format!(
        "return {{ get_power_modifier = function(self)
            self.saved.battles = (self.saved.battles or 0) + 1
            return self.value * {version} * self.saved.battles
        end }}"
    );
    folder.write("m/behaviors/veteran.lua", script);
}

fn load(folder: &Folder) -> Engine {
    support::clean(Engine::builder().mods_dir(folder.path("")).load())
}

fn fight(engine: &Engine, session: &mut Session) -> f64 {
    let mut game = engine.open(session);
    game.grant_skill("veteran").unwrap();
    let matchup = Matchup::new([Fighter::new("a").stat("Power", 1.0)], [Fighter::new("b").stat("Power", 1.0)]);
    let report = game.battle(&matchup).unwrap();
    assert!(report.diagnostics.is_empty(), "{:?}", report.diagnostics);
    report.attacker.total
}

#[test]
fn what_a_server_shares_can_be_shared() {
    fn shared<T: Send + Sync>(_: &T) {}
    let engine = Engine::builder().load();
    shared(&engine);
    shared(&Session::new(1));
    shared(&engine.formula("nonsense +").unwrap_err());
    shared(&Server::new(engine));
}

#[test]
fn sessions_that_hop_between_threads_play_as_they_would_alone() {
    let folder = Folder::with(&[]);
    write_mod(&folder, 1, "[0.5, 1.5]");
    let (engine, players, rounds) = (load(&folder), 100, 5);
    let alone = |seed| {
        let mut session = Session::new(seed);
        (0..rounds).map(|_| fight(&engine, &mut session)).collect::<Vec<f64>>()
    };
    let expected: Vec<Vec<f64>> = (0..players).map(alone).collect();
    assert_ne!(expected[0], expected[1]);

    let mut games: Vec<(Session, Vec<f64>)> = (0..players).map(|seed| (Session::new(seed), Vec::new())).collect();
    for round in 0..rounds {
        thread::scope(|scope| {
            for share in games.chunks_mut(11 + 3 * round) {
                scope.spawn(|| share.iter_mut().for_each(|(session, totals)| totals.push(fight(&engine, session))));
            }
        });
    }
    assert_eq!(games.into_iter().map(|(_, totals)| totals).collect::<Vec<_>>(), expected);
}

#[test]
fn a_battle_under_way_sees_one_whole_version_and_sessions_keep_their_state() {
    let folder = Folder::with(&[]);
    write_mod(&folder, 1, "[1, 1]");
    let (engine, last) = (load(&folder), 6);
    let started = Barrier::new(THREADS as usize + 1);
    thread::scope(|scope| {
        for seed in 0..THREADS {
            let (engine, started) = (&engine, &started);
            scope.spawn(move || {
                let (mut session, mut seen) = (Session::new(seed), 1.0);
                let first = fight(engine, &mut session);
                started.wait();
                assert_eq!(first, 1.0);
                for battles in 2..1_000_000 {
                    // Data of one version with the script of another would give no whole number here.
                    let version = (fight(engine, &mut session) / f64::from(battles)).sqrt();
                    assert!(version.fract() == 0.0 && version >= seen, "{version} after {seen}");
                    seen = version;
                    if seen == f64::from(last) {
                        return;
                    }
                }
                panic!("the last reload never arrived");
            });
        }
        started.wait();
        for version in 2..=last {
            write_mod(&folder, version, "[1, 1]");
            assert!(engine.reload().applied);
        }
    });
}

#[test]
fn an_open_game_keeps_its_content_through_a_reload() {
    let folder = Folder::with(&[]);
    write_mod(&folder, 1, "[1, 1]");
    let (engine, mut session) = (load(&folder), Session::new(1));
    let (hash, mut game) = (engine.mods_hash(), engine.open(&mut session));
    write_mod(&folder, 3, "[1, 1]");
    assert!(thread::scope(|scope| scope.spawn(|| engine.reload()).join()).unwrap().applied);
    let team = || [Fighter::new("a").stat("Power", 1.0).skill("veteran")];
    assert_eq!(game.battle(&Matchup::new(team(), team())).unwrap().attacker.total, 1.0);
    drop(game);
    assert_eq!(fight(&engine, &mut Session::new(1)), 9.0);
    assert_ne!(engine.mods_hash(), hash);
}

#[test]
fn calls_on_one_rpc_session_from_many_threads_take_turns() {
    let server = Server::new(Engine::builder().load());
    server.insert_session("shared", Session::new(1));
    let call = |method: &str, params: Value| {
        let reply = server.handle(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string());
        serde_json::from_str::<Value>(&reply.unwrap()).unwrap()["result"]["value"].take()
    };
    thread::scope(|scope| {
        for _ in 0..THREADS {
            scope.spawn(|| {
                (0..50).for_each(|_| _ = call("advance_clock", json!({ "session": "shared", "seconds": 1 })))
            });
        }
    });
    assert_eq!(call("now", json!({ "session": "shared" })), 200.0);
}
