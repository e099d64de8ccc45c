//! Long work: what it finds, that it stops, and that its value is saved.

use std::net::Shutdown;

use super::*;

/// The hero wins exactly when its `Power` is above 150.
const DUEL: &str = r#"[
  { "Kind": "character", "Id": "hero", "Power": 100 }, // too weak
  { "Kind": "character", "Id": "wall", "Power": 150 },
  { "Kind": "ability", "Id": "jab", "Damage": "1d4+1", "DamageType": "physical" },
  { "Kind": "ruleset", "Id": "exact", "Variance": [1, 1] }
]"#;
const KEY: &str = "character.hero.Power";

fn duel() -> Served {
    serve(&[("mods/m/all.json", DUEL)])
}

fn start(served: &Served, task: Value, battles: u64) -> Result<Value, Value> {
    let matchup = json!({ "attacker": ["hero"], "defender": ["wall"], "rules": "exact", "seed": "1" });
    let request = json!({ "task": task, "matchup": matchup, "battles": battles });
    served.call("page.start_job", json!({ "job": "j", "lease_ms": 60_000, "request": request }))
}

fn outcome(served: &Served) -> Result<Value, Value> {
    served.call("page.poll_job", json!({ "job": "j", "timeout_ms": 60_000 })).map(|mut state| state["report"].take())
}

fn column(report: &Value, key: &str) -> Value {
    report["points"].as_array().unwrap().iter().map(|point| point[key].clone()).collect()
}

#[test]
fn a_sweep_gives_each_value_as_it_is_written() {
    let served = duel();
    start(&served, json!({ "type": "sweep", "key": KEY, "range": "140..160:20" }), 10).unwrap();
    assert_eq!(column(&outcome(&served).unwrap(), "result"), json!([0.0, 1.0]));
    start(&served, json!({ "type": "sweep", "key": "ability.jab.Damage", "range": "-1..1:1" }), 10).unwrap();
    assert_eq!(column(&outcome(&served).unwrap(), "text"), json!(["1d4-1", "1d4", "1d4+1"]));
}

#[test]
fn a_key_that_is_not_written_starts_from_its_default() {
    let served = serve(&[("mods/m/ward.json", r#"{ "Kind": "buff", "Id": "ward" }"#)]);
    let number = served.call("page.number", json!({ "key": "buff.ward.Priority" })).unwrap();
    assert_eq!(number["text"], "0");
}

#[test]
fn a_stopped_job_reports_what_it_has_and_is_forgotten() {
    let served = duel();
    start(&served, json!({ "type": "sweep", "key": KEY, "range": "140..160:10" }), 1 << 40).unwrap();
    let report = served.call("page.stop_job", json!({ "job": "j" })).unwrap()["report"].take();
    assert_eq!(column(&report, "value"), json!([140.0]));
    assert_eq!(outcome(&served).unwrap_err()["data"]["diagnostic"]["code"], "no_job");
}

#[test]
fn a_wrong_key_or_range_is_refused_before_any_battle() {
    let served = duel();
    for (key, range, reason) in [
        ("character.hero.Powr", "1..2:1", "no key `Powr`"),
        (KEY, "1..2:0", "cannot be 0"),
        (KEY, "0..9999:1", "limit"),
    ] {
        let refusal = start(&served, json!({ "type": "sweep", "key": key, "range": range }), 10).unwrap_err();
        assert!(refusal["message"].as_str().unwrap().contains(reason), "{refusal}");
    }
}

#[test]
fn a_value_is_saved_only_to_the_files_that_it_was_found_for() {
    let served = duel();
    let content = || served.call("page.status", json!({})).unwrap()["content"].take();
    let set = |content: Value| served.call("page.set_value", json!({ "key": KEY, "text": "151", "content": content }));
    let earlier = content();
    served.folder.write("mods/m/all.json", DUEL.replace("150", "170"));
    assert!(set(earlier).unwrap_err()["message"].as_str().unwrap().contains("have changed"));
    assert_eq!(set(content()).unwrap()["content"], content());
    assert_eq!(served.read("mods/m/all.json"), DUEL.replace("150", "170").replace("100", "151"));

    let read_only = serve_with(Folder::with(&[("mods/m/all.json", DUEL)]), Engine::builder(), true);
    let refusal = read_only.call("page.set_value", json!({ "key": KEY, "text": "151", "content": "" })).unwrap_err();
    assert_eq!(refusal["data"]["reason"], "read_only");
}

#[test]
fn a_blocking_simulation_ends_when_its_caller_closes_the_connection() {
    let served = duel();
    let params = json!({ "attacker": ["hero"], "defender": ["wall"], "battles": 1u64 << 40 });
    let body = json!({ "jsonrpc": "2.0", "id": 1, "method": "simulate", "params": params }).to_string();
    let mut stream = TcpStream::connect(served.address).unwrap();
    write!(stream, "POST /rpc HTTP/1.1\r\n{}Content-Length: {}\r\n\r\n{body}", served.own_headers(), body.len())
        .unwrap();
    stream.shutdown(Shutdown::Write).unwrap();
    stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    assert!(reply.contains("its caller closed the connection"), "{reply}");
}
