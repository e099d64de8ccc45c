//! The workbench's server, started on loopback: its guards, what it reports, and what its edits do to files.
#![cfg(feature = "workbench")]

mod declared;
mod edits;
mod guards;
mod lab;
mod layout;
mod merging;
mod patches;
mod random_edits;
mod replays;
mod status;
#[path = "../support/mod.rs"]
mod support;

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};
use skillforge::workbench::Workbench;
use skillforge::{Engine, EngineBuilder};
use support::Folder;

const ABILITIES: &str = r#"// The brawler's moves.
{
  "Kind": "ability",
  "Items": [
    {
      "id": "jab", // quick
      "damage_formula": "[1d4]",
      "DamageType": "physical",
      "sound": "thud.ogg",
      "Effects": [
        // slows
        { "category": "stat_debuff", "stat": "Movement", "flat_value": 1 },
        // stings
        { "Category": "dot", "Turns": 2 },
      ],
    },
    { "Id": "spare", "MaxRange": 5 },
  ],
}
"#;
const FIGHTER: &str = r#"{ "Kind": "character", "Id": "bo", "Health": 10, "Abilities": ["jab"] }"#;

struct Served {
    folder: Folder,
    address: SocketAddr,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

fn serve(files: &[(&str, &str)]) -> Served {
    serve_with(Folder::with(files), Engine::builder(), false)
}

fn serve_with(folder: Folder, builder: EngineBuilder, read_only: bool) -> Served {
    let engine = builder.optional_mods_dir(folder.path("mods")).load();
    let server = Workbench::new(engine).read_only(read_only).listen(0).unwrap();
    let address = server.address();
    std::thread::spawn(move || server.run());
    Served { folder, address }
}

fn brawl() -> Served {
    serve(&[("mods/brawl/abilities.json", ABILITIES), ("mods/brawl/bo.json", FIGHTER)])
}

/// Each case loads the mods many times, so there are few. `PROPTEST_CASES` asks for more.
fn runner() -> TestRunner {
    let cases = std::env::var("PROPTEST_CASES").map_or(16, |count| count.parse().unwrap());
    let rng_seed = RngSeed::Fixed(17);
    TestRunner::new(Config { cases, rng_seed, max_shrink_iters: 60, failure_persistence: None, ..Config::default() })
}

fn zipped(path: &str, text: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(text.as_bytes()).unwrap();
    zip.finish().unwrap().into_inner()
}

impl Served {
    fn send(&self, request: &str) -> Reply {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path} HTTP/1.1\r\nHost: {}\r\n\r\n", self.address))
    }

    fn post(&self, headers: &str, body: &str) -> Reply {
        self.send(&format!("POST /rpc HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()))
    }

    fn own_headers(&self) -> String {
        format!("Host: {}\r\nContent-Type: application/json\r\n", self.address)
    }

    /// The result, or else the error.
    fn call(&self, method: &str, params: Value) -> Result<Value, Value> {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let reply: Value = serde_json::from_str(&self.post(&self.own_headers(), &request.to_string()).body).unwrap();
        reply.get("result").cloned().ok_or_else(|| reply["error"].clone())
    }

    fn open(&self, kind: &str, id: &str) -> Value {
        self.call("page.open", json!({ "kind": kind, "id": id })).unwrap()
    }

    fn save(&self, kind: &str, id: &str, values: Value) -> Result<Value, Value> {
        self.save_over(kind, id, &self.values(kind, id), values)
    }

    /// Saves edits that were made to `base`.
    fn save_over(&self, kind: &str, id: &str, base: &Value, values: Value) -> Result<Value, Value> {
        self.call("page.save", json!({ "kind": kind, "id": id, "base": base, "values": values }))
    }

    fn values(&self, kind: &str, id: &str) -> Value {
        self.open(kind, id)["values"].take()
    }

    /// Writes a file, and has it loaded at once.
    fn rewrite(&self, path: &str, content: impl AsRef<[u8]>) {
        self.folder.write(path, content);
        self.call("reload", json!({})).unwrap();
    }

    fn delete(&self, kind: &str, id: &str) -> Result<Value, Value> {
        self.call("page.delete", json!({ "kind": kind, "id": id, "version": self.open(kind, id)["version"] }))
    }

    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.folder.path(path)).unwrap()
    }

    fn read_json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }
}
