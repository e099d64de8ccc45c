//! A run that the page has played, as a replay.

use skillforge::Replay;

use super::*;

fn cast(damage: u32) -> String {
    json!([
        { "Kind": "ability", "Id": "jab", "Damage": format!("1d4+{damage}"), "DamageType": "physical" },
        { "Kind": "character", "Id": "ann", "Health": 90, "Abilities": ["jab"] },
    ])
    .to_string()
}

#[test]
fn a_replay_is_of_the_run_as_it_was_played_or_is_refused() {
    let served = serve(&[("mods/m/all.json", &cast(1))]);
    let matchup = json!({ "attacker": ["ann"], "defender": ["ann"], "played": ["attacker"], "seed": "7" });
    let mut start = matchup.clone();
    start["session"] = "s".into();
    served.call("new_session", json!({ "session": "s", "seed": 7 })).unwrap();
    served.call("start_fight", start).unwrap();
    let mut inputs = vec![json!({ "start_fight": matchup })];
    let decide = |inputs: &mut Vec<Value>| {
        served.call("decide", json!({ "session": "s", "choice": { "type": "auto" } })).unwrap();
        inputs.push(json!({ "decide": { "type": "auto" } }));
        served.call("save_session", json!({ "session": "s" })).unwrap()
    };
    let record = |inputs: &[Value], save: &Value, checkpoint: &Value| {
        let run = json!({ "seed": "7", "language": "en", "inputs": inputs, "save": save, "checkpoint": checkpoint });
        let recorded = served.call("page.record", run)?;
        let replay = Replay::load_from_str(recorded["text"].as_str().unwrap()).unwrap();
        let playback = Engine::builder().mods_dir(served.folder.path("mods")).load().play_back(&replay).unwrap();
        assert!(playback.departure.is_none() && replay.events() > 0);
        Ok::<_, Value>(recorded["is_whole"].clone())
    };

    let save = decide(&mut inputs);
    assert_eq!(record(&inputs, &save, &Value::Null), Ok(json!(true)));

    served.rewrite("mods/m/all.json", cast(9));
    let checkpoint = json!({ "save": save, "inputs": inputs.len() });
    assert!(record(&inputs, &save, &checkpoint).unwrap_err()["message"].as_str().unwrap().contains("go otherwise"));
    let save = decide(&mut inputs);
    assert_eq!(record(&inputs, &save, &checkpoint), Ok(json!(false)));
}
