//! The time from an edit to its diagnostics, through the pipes of `skillforge lsp`.

mod generated;

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use generated::{SCRIPTS_PER_MOD, SKILLS_PER_MOD, write_mod};
use serde_json::{Value, json};

const EDITS: usize = 41;
const MODS: usize = 100;
/// Between two edits, as between a typist's words.
const PAUSE: Duration = Duration::from_millis(150);

struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
}

impl Editor {
    fn start(arguments: &[&str], game: &Path) -> Editor {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skillforge"));
        let mut server =
            command.args(arguments).current_dir(game).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Editor { server, output };
        editor.send(json!({ "id": 1, "method": "initialize", "params": {} }));
        editor
    }

    fn send(&mut self, message: Value) {
        let body = message.to_string();
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    /// How many diagnostics this version of a file has.
    fn diagnostics(&mut self, uri: &str, version: usize) -> usize {
        loop {
            let mut header = String::new();
            while !header.ends_with("\r\n\r\n") {
                assert_ne!(self.output.read_line(&mut header).unwrap(), 0, "the server has ended");
            }
            let length = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
            let message: Value = serde_json::from_reader(self.output.by_ref().take(length)).unwrap();
            if message["params"]["uri"] == uri && message["params"]["version"] == version {
                return message["params"]["diagnostics"].as_array().unwrap().len();
            }
        }
    }

    /// Makes a slip in a file and mends it, in turns. Each text is new to the server.
    fn measure(&mut self, what: &str, path: &Path, word: &str, slip: &str) {
        let uri = format!("file://{}", path.display());
        let sound = std::fs::read_to_string(path).unwrap();
        let document = json!({ "uri": uri, "languageId": "", "version": 0, "text": sound });
        self.send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }));
        assert_eq!(self.diagnostics(&uri, 0), 0);
        let mut times = Vec::new();
        for version in 1..=EDITS {
            let is_wrong = version % 2 == 1;
            let text = sound.replacen(word, if is_wrong { slip } else { word }, 1) + &"\n".repeat(version);
            let params =
                json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "text": text }] });
            std::thread::sleep(PAUSE);
            let start = Instant::now();
            self.send(json!({ "method": "textDocument/didChange", "params": params }));
            assert_eq!(self.diagnostics(&uri, version) > 0, is_wrong);
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
        self.send(json!({ "method": "textDocument/didClose", "params": { "textDocument": { "uri": uri } } }));
        times.sort_by(f64::total_cmp);
        println!(
            "  {what}: {:.0} ms at the median, {:.0} at best, {:.0} at worst",
            times[EDITS / 2],
            times[0],
            times[EDITS - 1]
        );
    }

    fn quit(mut self) {
        self.send(json!({ "method": "exit" }));
        self.server.wait().unwrap();
    }
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let game = &folder.path().join("shipped");
    Command::new(env!("CARGO_BIN_EXE_skillforge")).arg("init").arg(game).output().unwrap();
    println!("the shipped mods, on disk");
    let mut editor = Editor::start(&["lsp"], game);
    editor.measure("data", &game.join("mods/stardust/skills/bonds.json"), "\"agott\"", "\"agot\"");
    editor.measure("a scenario", &game.join("scripts/start.scenario"), "party.add", "party.ad");
    editor.measure(
        "a script",
        &game.join("mods/stardust/behaviors/absolute.lua"),
        "on_battle_start",
        "on_battle_strat",
    );
    editor.quit();

    let game = &folder.path().join("large");
    let mods = game.join("mods");
    for number in 0..MODS {
        write_mod(&mods, number);
    }
    println!("{MODS} mods, {} skills, {} scripts", MODS * SKILLS_PER_MOD, MODS * SCRIPTS_PER_MOD);
    let mut editor = Editor::start(&["lsp", "--mods", "mods"], game);
    editor.measure("data", &mods.join("mod50/skills/skill_50_50.json"), "\"Behavior\"", "\"Behavir\"");
    editor.measure("a script", &mods.join("mod50/behaviors/script_50_0.lua"), "on_battle_start", "on_battle_strat");
    editor.quit();
}
