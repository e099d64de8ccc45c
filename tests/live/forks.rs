//! Forks with dice of their own, and hashes for lockstep.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use skillforge::rpc::Server;
use skillforge::{Fighter, Game, Matchup, Point, Session, Side};

use crate::yard::{A1, D1, ENGINE, health, wait};

fn in_a_fight() -> Session {
    let mut session = Session::new(1);
    let archer = Fighter::character("ada").ability("volley");
    ENGINE.open(&mut session).start_fight(&Matchup::new([archer], ["ox"]).real_time()).unwrap();
    session
}

/// What the fight's dice give next, and the session's.
fn future(mut session: Session) -> [u64; 2] {
    let game = &mut ENGINE.open(&mut session);
    for _ in 0..8 {
        game.cast(A1, "volley", &[D1], None).unwrap();
    }
    [health(game, D1), game.roll(&ENGINE.formula("1d1000000").unwrap(), None).unwrap().value]
        .map(|number| number as u64)
}

#[test]
fn forks_roll_by_their_own_seeds_and_leave_the_original_alone() {
    let mut session = in_a_fight();
    ENGINE.open(&mut session).force_draws(&[0.99; 200]);
    let before = session.save_to_string();
    let futures: Vec<_> = (1..=6).map(|seed| future(session.fork(seed))).chain([future(session.clone())]).collect();
    for part in [0, 1] {
        assert_eq!(futures.iter().map(|future| future[part]).collect::<BTreeSet<_>>().len(), 7, "{futures:?}");
    }
    assert_eq!(future(session.fork(3)), futures[2]);
    assert_eq!(session.save_to_string(), before);
}

#[test]
fn every_change_gives_another_hash_and_no_question_does() {
    let changes: &[fn(&mut Game<'_>)] = &[
        |_| {},
        |game| game.damage("ox", 1.0).unwrap(),
        |game| game.add_buff("ox", "held").unwrap(),
        |game| game.set_flag("x", true),
        |game| game.force_draws(&[0.5]),
        |game| wait(game, 1),
        |game| _ = game.launch(A1, "jab", None).unwrap(),
        |game| _ = game.move_units(&[(A1, Point::new(1.0, 0.0))]).unwrap(),
        |game| _ = game.join_fight(Side::Defender, "rat").unwrap(),
        |game| _ = game.roll(&ENGINE.formula("1d6").unwrap(), None).unwrap(),
    ];
    let mut hashes = BTreeSet::new();
    for change in changes {
        let [mut first, mut second] = [(); 2].map(|()| in_a_fight());
        change(&mut ENGINE.open(&mut first));
        let mut game = ENGINE.open(&mut second);
        game.fight();
        game.status("bo").unwrap();
        game.describe("ada", "ability", "bolt").unwrap();
        game.preview(A1, "bolt", D1).unwrap();
        game.cast(A1, "salve", &[], None).unwrap_err();
        change(&mut game);
        let loaded = Session::load_from_str(&game.session().save_to_string()).unwrap();
        assert_eq!(first.state_hash(), loaded.state_hash());
        assert!(hashes.insert(first.state_hash()));
    }
}

#[test]
fn over_rpc_a_fork_is_a_session_of_its_own() {
    let server = Server::new(ENGINE.clone());
    server.insert_session("real", in_a_fight());
    let call = |method: &str, params: Value| {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        serde_json::from_str::<Value>(&server.handle(request.to_string()).unwrap()).unwrap()
    };
    let hash = |session: &str| call("state_hash", json!({ "session": session }))["result"].as_str().unwrap().to_owned();
    let before = hash("real");
    for to in ["one", "two"] {
        let forked = call("fork_session", json!({ "session": "real", "to": to, "seed": 9 }));
        assert_eq!(forked["result"], json!({ "session": to, "seed": 9 }));
    }
    assert_eq!(hash("one"), hash("two"));
    call("damage", json!({ "session": "one", "who": "ox", "amount": 1 }));
    assert_ne!(hash("one"), hash("two"));
    assert_eq!(hash("real"), before);
    let refused = call("fork_session", json!({ "session": "one", "to": "real" }));
    assert_eq!(refused["error"]["data"]["diagnostic"]["code"], "exists");
}
