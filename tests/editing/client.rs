//! As little of an editor as it takes to ask `skillforge lsp` a question.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Folder;

const PATIENCE: Duration = Duration::from_secs(60);
/// Marks the cursor in a text.
pub const CURSOR: char = '‸';

pub struct Client {
    pub folder: Folder,
    pub server: Child,
    input: ChildStdin,
    messages: Receiver<Value>,
    /// The latest for each URI.
    diagnostics: BTreeMap<String, Value>,
    count: i32,
}

impl Client {
    /// A server that has been told nothing yet.
    pub fn spawn(files: &[(&str, &str)], arguments: &str) -> Client {
        let folder = Folder::with(files);
        let mut server = folder.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || while read(&mut output).is_some_and(|message| sender.send(message).is_ok()) {});
        let input = server.stdin.take().unwrap();
        Client { folder, server, input, messages, diagnostics: BTreeMap::new(), count: 0 }
    }

    /// With the shipped mods beneath these files.
    pub fn start(files: &[(&str, &str)]) -> Client {
        Client::spawn(files, "lsp").initialized()
    }

    /// With exactly the mods among these files.
    pub fn alone(files: &[(&str, &str)]) -> Client {
        Client::spawn(files, "lsp --mods mods").initialized()
    }

    pub fn initialized(mut self) -> Client {
        self.request("initialize", json!({ "rootUri": self.uri(""), "capabilities": {} }));
        self
    }

    pub fn uri(&self, path: &str) -> String {
        let root = self.folder.path("").canonicalize().unwrap();
        format!("file:///{}/{path}", skillforge::display_path(root).trim_matches('/'))
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: impl AsRef<[u8]>) {
        self.send_bytes(format!("Content-Length: {}\r\n\r\n", body.as_ref().len()).as_bytes());
        self.send_bytes(body.as_ref());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    pub fn next_message(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).expect("the server has ended, or hangs");
        if message["method"] == "textDocument/publishDiagnostics" {
            let params = &message["params"];
            self.diagnostics.insert(params["uri"].as_str().unwrap().to_owned(), params["diagnostics"].clone());
        }
        message
    }

    pub fn next_response(&mut self) -> Value {
        std::iter::repeat_with(|| self.next_message()).find(|message| message.get("method").is_none()).unwrap()
    }

    pub fn response(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        self.send(json!({ "jsonrpc": "2.0", "id": self.count, "method": method, "params": params }).to_string());
        let response = self.next_response();
        assert_eq!(response["id"], self.count, "{response}");
        response
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let response = self.response(method, params);
        assert!(response.get("error").is_none(), "{response}");
        response["result"].clone()
    }

    /// Gives a file an unsaved text, and gives the parameters that name its cursor.
    pub fn open(&mut self, path: &str, marked: &str) -> Value {
        self.count += 1;
        let text = marked.replace(CURSOR, "");
        let document = json!({ "uri": self.uri(path), "languageId": "text", "version": self.count, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.cursor(path, marked.split(CURSOR).next().unwrap())
    }

    /// The parameters that name the place after this text.
    pub fn cursor(&self, path: &str, before: &str) -> Value {
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        json!({
            "textDocument": { "uri": self.uri(path) },
            "position": { "line": before.matches('\n').count(), "character": character },
            "context": { "includeDeclaration": true, "triggerKind": 1 },
        })
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, path: &str, marked: &str) -> Value {
        let at = self.open(path, marked);
        self.request(&format!("textDocument/{method}"), at)
    }

    /// The first line of each of a file's diagnostics, once the server has caught up.
    pub fn problems(&mut self, path: &str) -> Vec<String> {
        self.request("workspace/symbol", json!({ "query": "nothing is named so" }));
        self.last_problems(path)
    }

    pub fn last_problems(&self, path: &str) -> Vec<String> {
        let found = self.diagnostics.get(&self.uri(path)).and_then(Value::as_array).into_iter().flatten();
        found.map(|problem| problem["message"].as_str().unwrap().lines().next().unwrap().to_owned()).collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // An orderly end lets the server remove its copies of built-in files.
        _ = write!(self.input, "Content-Length: 17\r\n\r\n{{\"method\":\"exit\"}}");
        while self.messages.recv_timeout(PATIENCE).is_ok() {}
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|length| *length > 0)?;
    }
    let length = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    Some(serde_json::from_reader(output.take(length)).unwrap())
}

/// A text with the protocol's edits made.
pub fn edited(text: &str, edits: &[Value]) -> String {
    let offset = |position: &Value| {
        let start: usize =
            text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize).map(str::len).sum();
        let units: Vec<u16> =
            text[start..].encode_utf16().take(position["character"].as_u64().unwrap() as usize).collect();
        start + String::from_utf16(&units).unwrap().len()
    };
    let mut result = text.to_owned();
    for edit in edits.iter().rev() {
        result.replace_range(
            offset(&edit["range"]["start"])..offset(&edit["range"]["end"]),
            edit["newText"].as_str().unwrap(),
        );
    }
    result
}

/// A small game with something of every sort in it.
pub const GAME: &[(&str, &str)] = &[
    ("mods/core/manifest.json", r#"{ "version": "1.2", "name": "The Core" }"#),
    (
        "mods/core/kinds.json",
        r#"{ "Kind": "kind", "Items": [
  { "Id": "element", "Keys": { "Against": { "Type": "map<element, number>", "Doc": "Factors on damage." } } },
  { "Id": "ability", "Keys": { "Element": { "Type": "element", "Default": "fire" } } }
] }"#,
    ),
    (
        "mods/core/content.json",
        r#"[
  { "Kind": "element", "Items": [{ "Id": "fire", "Against": { "grass": 2 } }, { "Id": "grass" }] },
  { "Kind": "stat", "Id": "STR" },
  { "Kind": "formula", "Id": "heavy_blow", "Formula": "2d6 + STR" },
  { "Kind": "buff", "Id": "burning" },
  { "Kind": "skill", "Id": "rage", "Name": "skills/rage", "Value": { "needs": "calm" } },
  { "Kind": "skill", "Id": "calm" },
  { "Kind": "ability", "Id": "smash", "Damage": "heavy_blow", "DamageType": "physical" },
  { "Kind": "character", "Id": "ogre", "STR": 5, "Power": 10, "Skills": ["rage"] }
]"#,
    ),
    (
        "mods/core/rage.lua",
        "local rage = { value_type = { keys = { needs = 'skill' } } }\n\
         function rage:get_power_modifier() return 2 end\n\
         rage.actions = { ['camp.rest'] = function() end }\n\
         rage.functions = { price = function() return 1 end }\n\
         return rage\n",
    ),
    ("mods/core/locale/en.properties", "skills/rage=Fury\ngreeting=Hello\n"),
    ("mods/core/locale/fr.properties", "skills/rage=Furie\n"),
    ("mods/core/scenarios/intro.scenario", "scene: camp\n---\nflag gold 5\nentity.spawn id=dummy\ntext key=greeting\n"),
    ("mods/extra/manifest.json", r#"{ "depends": ["core"] }"#),
    ("mods/extra/patches/skill.json", r#"{ "Id": "rage", "Priority": 7 }"#),
];
