//! What a host can see of a game, in forms that are easy to compare.

use std::path::Path;

use serde_json::{Value, json};
use skillforge::{Diagnostic, Event, Game, Session, UnitView};

pub fn logs(events: &[Event]) -> Vec<String> {
    let text = |event: &Event| if let Event::Log { text, .. } = event { Some(text.clone()) } else { None };
    events.iter().filter_map(text).collect()
}

pub fn save(game: &Game<'_>) -> Value {
    serde_json::from_str(&game.session().save_to_string()).unwrap()
}

pub fn saved_and_loaded(session: &Session) -> Session {
    Session::load_from_str(&session.save_to_string()).unwrap()
}

/// Every read of the game that needs no argument but an entity.
pub fn reads(game: &mut Game<'_>) -> Value {
    let mut reads = json!({
        "collection": game.collection(),
        "action_pool": game.action_pool(),
        "party": game.party(),
        "now": game.now().as_secs_f64(),
        "fight": game.fight(),
    });
    for id in game.entities() {
        let stats: serde_json::Map<String, Value> =
            game.stats(&id).unwrap().into_iter().map(|(code, value)| (code.to_string(), value.into())).collect();
        reads["entities"][id.as_str()] =
            json!({ "stats": stats, "health": game.health(&id).unwrap(), "abilities": game.abilities(&id).unwrap() });
    }
    reads
}

/// The unit with this id in the fight under way.
#[track_caller]
pub fn fighter(game: &mut Game<'_>, id: &str) -> UnitView {
    game.fight().expect("a fight is under way").units.into_iter().find(|unit| unit.unit.id == id).unwrap()
}

/// The path to the first place where two values differ, with what each has there.
pub fn difference(left: &Value, right: &Value) -> Option<String> {
    if left == right {
        return None;
    }
    let inner = match (left, right) {
        (Value::Object(a), Value::Object(b)) => {
            a.keys().chain(b.keys()).find_map(|key| Some(format!(".{key}{}", difference(&left[key], &right[key])?)))
        }
        (Value::Array(a), Value::Array(b)) => {
            (0..a.len().max(b.len())).find_map(|at| Some(format!("[{at}]{}", difference(&left[at], &right[at])?)))
        }
        _ => None,
    };
    inner.or_else(|| Some(format!(": {left} against {right}")))
}

/// Fails with the first few of a table's failures, so that one run shows a whole kind.
#[track_caller]
pub fn assert_none(failures: &[String]) {
    let shown: Vec<String> = failures.iter().take(25).map(|text| text.chars().take(400).collect()).collect();
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), shown.join("\n"));
}

/// The one problem that names a limit with this number, written with or without commas.
#[track_caller]
pub fn limit_named(problems: &[Diagnostic], number: u64) -> &Diagnostic {
    let names_it = |problem: &&Diagnostic| {
        let message = problem.message().replace(',', "");
        (message.contains("limit") || message.contains("budget"))
            && message.split(|c: char| !c.is_ascii_digit()).any(|word| word == number.to_string())
    };
    problems.iter().find(names_it).unwrap_or_else(|| panic!("no limit of {number} is named in {problems:#?}"))
}

/// The heading of each public method that a folder of `src` gives a type, from its name up to its body.
pub fn public_methods(folder: &str, type_name: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder);
    let mut headings = Vec::new();
    for file in folder.read_dir().unwrap() {
        let source = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let blocks = source.split("\nimpl").filter(|block| block.lines().next().unwrap().contains(type_name));
        for method in blocks.flat_map(|block| block.split("\n    pub fn ").skip(1)) {
            headings.push(method.split_once('{').unwrap().0.to_owned());
        }
    }
    headings
}

pub fn method_name(heading: &str) -> &str {
    heading.split(['(', '<']).next().unwrap()
}
