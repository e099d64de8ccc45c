//! A replay as a file: one JSON object, with each event on a line of its own so that a diff shows what changed.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use jsonc_parser::common::Ranged;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Replay, Setting, Step};
use crate::engine::write_atomically;
use crate::loader::{Mod, read_text};
use crate::source::{SourceFile, Span, display_path, extension, read_bounded};
use crate::{Diagnostic, Engine, Id, Result};

const FORMAT: &str = "skillforge-replay";
/// A key that a later release adds needs only a default. Any other change raises this.
const VERSION: u64 = 1;
const LARGEST_REPLAY: usize = 256 << 20;
const LONGEST_REASON: usize = 120;

#[derive(Deserialize)]
struct Label {
    format: Option<Value>,
    version: Option<u64>,
}

#[derive(Deserialize)]
struct Body {
    steps: Vec<Step>,
}

/// A replay under a mod's `tests/`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModReplay {
    /// The mod.
    pub mod_id: Id,
    /// Its path under `tests/`.
    pub name: String,
    /// Its file, as diagnostics name it.
    pub file: String,
    /// What it holds, unless it cannot be read.
    pub replay: Result<Replay>,
}

impl Engine {
    /// Reads the replays under each mod's `tests/`: the `.replay` files, and the `.json` files that are replays.
    pub fn mod_replays(&self) -> Vec<ModReplay> {
        let mut replays = Vec::new();
        for Mod { id, tree, .. } in self.library().mods.iter() {
            for path in tree.paths() {
                let Some((_, name)) = path.split_once('/').filter(|(folder, _)| folder.eq_ignore_ascii_case("tests"))
                else {
                    continue;
                };
                let read =
                    || read_text(tree.read(path, LARGEST_REPLAY), tree.shown(path), path, id).map(|(file, _)| file);
                let file = match extension(path).as_str() {
                    "replay" => Some(read()),
                    "json" => read().ok().filter(|file| claims_to_be_a_replay(&file.text)).map(Ok),
                    _ => None,
                };
                replays.extend(file.map(|file| ModReplay {
                    mod_id: id.clone(),
                    name: name.to_owned(),
                    file: tree.shown(path),
                    replay: file.and_then(Replay::read),
                }));
            }
        }
        replays
    }
}

/// It may be damaged all the same.
fn claims_to_be_a_replay(text: &str) -> bool {
    text.contains(&format!("\"{FORMAT}\""))
}

fn one_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a replay is plain data")
}

impl Replay {
    /// The whole replay as JSON.
    pub fn save_to_string(&self) -> String {
        let mut text = format!("{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {VERSION},\n");
        let setting = serde_json::to_value(&self.setting).expect("a replay is plain data");
        for (key, value) in setting.as_object().into_iter().flatten() {
            _ = writeln!(text, "  \"{key}\": {value},");
        }
        let step = |step: &Step| {
            let refused = step.refused.as_ref().map(|why| format!(", \"refused\": {}", one_line(why)));
            let events: Vec<String> = step.events.iter().map(|event| format!("\n      {event}")).collect();
            let last_line = if events.is_empty() { "" } else { "\n    " };
            let (input, refused, events) = (one_line(&step.input), refused.unwrap_or_default(), events.join(","));
            format!("\n    {{\"input\": {input}{refused}, \"events\": [{events}{last_line}]}}")
        };
        let steps: Vec<String> = self.steps.iter().map(step).collect();
        text + &format!("  \"steps\": [{}\n  ]\n}}\n", steps.join(","))
    }

    /// Writes it to a file. A write that fails or is interrupted leaves an earlier replay whole.
    ///
    /// # Errors
    /// If the file cannot be written, or holds something else than a replay.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let refusal =
            |message: String, hint: &str| Diagnostic::error(message).with_hint(hint).at_path(display_path(path), "");
        let is_replaceable = |file: Arc<SourceFile>| file.text.trim().is_empty() || claims_to_be_a_replay(&file.text);
        if path.is_file() && !read_file(path).is_ok_and(is_replaceable) {
            let message = "this file is not a replay, and would be overwritten".to_owned();
            return Err(refusal(
                message,
                "it has been left as it is; record under another name, such as `fight.replay`",
            ));
        }
        write_atomically(path, self.save_to_string().as_bytes()).map_err(|error| {
            refusal(format!("cannot write the replay: {error}"), "check the folder, its permissions and the free space")
        })
    }

    /// Reads a file that [`Replay::save`] wrote.
    ///
    /// # Errors
    /// If it cannot be read, is damaged, is no replay, or comes from a newer release.
    pub fn load(path: impl AsRef<Path>) -> Result<Replay> {
        Replay::read(read_file(path.as_ref())?)
    }

    /// Reads what [`Replay::save_to_string`] wrote.
    ///
    /// # Errors
    /// If the text is damaged, is no replay, or comes from a newer release.
    pub fn load_from_str(text: &str) -> Result<Replay> {
        Replay::read(SourceFile::loose("<replay>", text.trim_start_matches('\u{FEFF}')))
    }

    fn read(file: Arc<SourceFile>) -> Result<Replay> {
        let refusal = |message: String, hint: &str| Diagnostic::error(message).with_code("bad_replay").with_hint(hint);
        let not_a_replay = || {
            let hint = "`battle --record FILE` and `run --record FILE` write one";
            refusal("this is not a Skillforge replay".to_owned(), hint).at(&file.line_span(1))
        };
        if !claims_to_be_a_replay(&file.text) {
            return Err(not_a_replay());
        }
        let damaged = |error: serde_json::Error| {
            let reason = error.to_string();
            let reason = reason.rsplit_once(" at line ").map_or(reason.as_str(), |(reason, _)| reason);
            let message = format!("this replay is damaged: {}", &reason[..reason.floor_char_boundary(LONGEST_REASON)]);
            refusal(message, "restore a copy, or record it again").at(&file.line_span(error.line().max(1)))
        };
        let label: Label = serde_json::from_str(&file.text).map_err(damaged)?;
        match label.version.filter(|_| label.format.is_some_and(|format| format == FORMAT)) {
            Some(VERSION) => {}
            Some(newer) if newer > VERSION => {
                let message = format!("this replay has format version {newer}, and this release reads up to {VERSION}");
                let place = file.whole().narrowed_to("\"version\"");
                return Err(refusal(message, "play it with a newer Skillforge").at(&place));
            }
            _ => return Err(not_a_replay()),
        }
        let setting: Setting = serde_json::from_str(&file.text).map_err(damaged)?;
        let Body { steps } = serde_json::from_str(&file.text).map_err(damaged)?;
        Ok(Replay { setting, steps, source: Some(file) })
    }

    /// Where its file has the value at the end of these keys and positions, or else the last one on the way there.
    pub(super) fn place_of<'a>(&self, path: impl IntoIterator<Item = &'a str>) -> Option<Span> {
        let file = self.source.as_ref()?;
        let parsed = jsonc_parser::parse_to_ast(&file.text, &Default::default(), &Default::default()).ok()?;
        let mut value = parsed.value.as_ref()?;
        for part in path {
            let inner = match value {
                jsonc_parser::ast::Value::Object(object) => object.get(part).map(|property| &property.value),
                jsonc_parser::ast::Value::Array(array) => {
                    part.parse().ok().and_then(|at: usize| array.elements.get(at))
                }
                _ => None,
            };
            let Some(inner) = inner else { break };
            value = inner;
        }
        let first_line = value.text(&file.text).lines().next().unwrap_or_default();
        Some(file.span(value.start()..value.start() + first_line.len()))
    }
}

fn read_file(path: &Path) -> Result<Arc<SourceFile>> {
    let (file, _) = read_text(read_bounded(path, LARGEST_REPLAY), display_path(path), "", &Id::default())?;
    Ok(file)
}
