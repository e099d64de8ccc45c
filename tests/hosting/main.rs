//! What a host needs around the game itself: words, its own actions, a mod manager, and JSON from any language.

#[path = "../support/mod.rs"]
mod support;

mod actions;
mod foreign_json;
mod languages;
mod mod_manager;
mod narrator;

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};
use skillforge::rpc::Server;
use skillforge::{Engine, Session};
use support::Folder;

struct Client(Server);

impl Client {
    /// With the session `s` open.
    fn new(engine: Engine) -> Client {
        let client = Client(Server::new(engine));
        client.ask("new_session", json!({ "session": "s", "seed": 1 }));
        client
    }

    fn reply(&self, method: &str, params: Value) -> Value {
        serde_json::from_str(&self.0.handle(request(method, params)).unwrap()).unwrap()
    }

    #[track_caller]
    fn ask(&self, method: &str, params: Value) -> Value {
        let reply = self.reply(method, params);
        reply.get("result").unwrap_or_else(|| panic!("{method}: {reply}")).clone()
    }

    /// A call on the session `s`, with its `value` and `events`.
    #[track_caller]
    fn play(&self, method: &str, mut params: Value) -> Value {
        params["session"] = "s".into();
        self.ask(method, params)
    }

    #[track_caller]
    fn refusal(&self, method: &str, params: Value) -> String {
        let reply = self.reply(method, params);
        reply["error"]["message"].as_str().unwrap_or_else(|| panic!("{method}: {reply}")).to_owned()
    }
}

fn request(method: &str, params: Value) -> String {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string()
}

/// The results of calls to a `skillforge rpc` with these arguments.
fn over_stdio(folder: &Folder, arguments: &str, calls: &[(&str, Value)]) -> Vec<Value> {
    let mut command = folder.command(&format!("rpc {arguments}"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let lines: String = calls.iter().map(|(method, params)| request(method, params.clone()) + "\n").collect();
    child.stdin.take().unwrap().write_all(lines.as_bytes()).unwrap();
    let replies = support::Output::from(child.wait_with_output().unwrap()).lines();
    replies.into_iter().map(|reply| reply.get("result").unwrap_or(&reply).clone()).collect()
}

/// Each problem as `line: message (hint)`.
fn problems_of(engine: &Engine) -> Vec<String> {
    let all = engine.diagnostics();
    let each = all.iter().flat_map(|first| std::iter::once(first).chain(first.repeats()));
    each.map(|it| format!("{}: {} ({})", it.line().unwrap_or(0), it.message(), it.hint().unwrap_or_default())).collect()
}

fn saved_and_loaded(session: &Session) -> Session {
    Session::load_from_str(&session.save_to_string()).unwrap()
}
