//! What the integration tests share: mods written in place, and the command line run on them.
#![allow(dead_code)]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use skillforge::{Diagnostic, Engine, EngineBuilder, Event, Session};

/// The built-in behaviours and one mod, `test`, made of these files.
pub fn builder(files: &[(&str, &str)]) -> EngineBuilder {
    Engine::builder().mod_files("test", files.iter().copied())
}

/// An engine whose mods must load without an error.
pub fn engine(files: &[(&str, &str)]) -> Engine {
    clean(builder(files).load())
}

#[track_caller]
pub fn clean(engine: Engine) -> Engine {
    let errors: Vec<Diagnostic> = engine.diagnostics().into_iter().filter(Diagnostic::is_error).collect();
    assert!(errors.is_empty(), "{errors:#?}");
    engine
}

pub fn problems(events: &[Event]) -> Vec<Diagnostic> {
    events.iter().filter_map(Event::diagnostic).cloned().collect()
}

/// Plays a scenario to its end or first choice. Any problem, a failed `expect` included, fails the test.
#[track_caller]
pub fn play(builder: EngineBuilder, scenario: &str) -> Vec<Event> {
    let engine = clean(builder.scenario_text("under_test", scenario).load());
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.start_scenario("under_test").unwrap();
    let events = game.take_events();
    assert!(problems(&events).is_empty(), "{:#?}", problems(&events));
    events
}

pub fn json(value: &impl serde::Serialize) -> Value {
    serde_json::to_value(value).unwrap()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= 1e-9 * expected.abs().max(1.0), "expected {expected}, got {actual}");
}

/// The folder of outside material that the ignored tests read.
pub fn shared() -> PathBuf {
    std::env::var_os("SKILLFORGE_SHARED").expect("set SKILLFORGE_SHARED").into()
}

/// A temporary working directory.
pub struct Folder(tempfile::TempDir);

pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    pub fn path(&self, inner: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(inner)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), content).unwrap();
    }

    /// `skillforge` in this folder, with arguments split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skillforge"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).stdin(Stdio::null());
        command.env_remove("RUST_LOG").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap().into()
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Output {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Output {
    /// Each line of stdout as JSON.
    pub fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}\n{}", self.stdout, self.stderr))
    }
}
