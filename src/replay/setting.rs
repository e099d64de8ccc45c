//! All that a replay starts from: the mods, the rules, the language, patches and scenarios that are in no mod, and the session.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::engine::{Library, ScenarioSource};
use crate::loader::{BUILTIN, Mod, is_content, is_table};
use crate::source::{decode, is_loadable, read_bounded};
use crate::{Diagnostic, Engine, Id, Result, Session};

/// Of a mod's hash: enough to tell two versions apart.
const HASH_BYTES: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Setting {
    /// The release of Skillforge that recorded it.
    engine: String,
    /// In load order.
    mods: Vec<ModPrint>,
    rules: Id,
    language: Id,
    /// Patches without a file, each as `KIND.ID.KEY=VALUE`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    set: Vec<String>,
    /// The text of each, by the name of its file.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    scenarios: BTreeMap<String, String>,
    /// The session's.
    pub seed: u64,
    /// The session as a save holds it, unless it was new.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    save: Option<Value>,
}

/// What a mod is known again by.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct ModPrint {
    id: Id,
    version: Option<Id>,
    hash: String,
}

impl Setting {
    pub fn of(engine: &Engine, session: &Session) -> Setting {
        let library = engine.library();
        let is_new = session.save_to_string() == Session::new(session.seed()).save_to_string();
        let mut session = session.clone();
        // A stamp is kept only to say that the session had last run with these very mods.
        if session.state.stamp != library.stamp {
            session.state.stamp = Id::default();
        }
        Setting {
            engine: env!("CARGO_PKG_VERSION").to_owned(),
            mods: prints(&library),
            rules: library.rules().meta.id().clone(),
            language: library.registry.language.clone(),
            set: assignments(engine),
            scenarios: engine.options().scenarios.iter().filter_map(|source| name_and_text(source, &library)).collect(),
            seed: session.seed(),
            save: (!is_new).then(|| serde_json::from_str(&session.save_to_string()).expect("a save is JSON")),
        }
    }

    /// An engine with the mods of `engine`, and all else as it was recorded.
    pub fn engine_like(&self, engine: &Engine) -> Result<Engine> {
        let library = engine.library();
        let mut options = engine.options().clone();
        let is_alike = *library.rules().meta.id() == self.rules
            && library.registry.language == self.language
            && assignments(engine) == self.set
            && self.scenarios.is_empty()
            && options.clock.is_none();
        if is_alike {
            return Ok(engine.clone());
        }
        options.rules = Some(self.rules.clone());
        options.sources.language = self.language.clone();
        options.clock = None;
        let scenario =
            |(path, text): (&String, &String)| ScenarioSource::Text { path: path.clone(), text: text.clone() };
        options.scenarios = self.scenarios.iter().map(scenario).collect();
        options.sources.assignments.clear();
        let engine = engine.trial(options);
        if self.set.is_empty() { Ok(engine) } else { engine.patched(&self.set) }
    }

    /// The session to start from, under the engine that [`Setting::engine_like`] gave.
    pub fn session(&self, engine: &Engine) -> Result<Session> {
        let Some(save) = &self.save else { return Ok(Session::new(self.seed)) };
        let mut session = Session::load_from_str(&save.to_string())?;
        let library = engine.library();
        // A stamp covers the host's scenarios too, so it can differ though nothing that is played does.
        if !session.state.stamp.is_empty() && self.mods == prints(&library) {
            session.state.stamp = library.stamp.clone();
        }
        Ok(session)
    }

    /// A warning with a note for each thing that is not as it was recorded, if any is not.
    pub fn compare_mods(&self, engine: &Engine) -> Option<Diagnostic> {
        let loaded = prints(&engine.library());
        if loaded == self.mods {
            return None;
        }
        let mut notes = Vec::new();
        let mut is_any_missing = false;
        for recorded in &self.mods {
            match loaded.iter().find(|print| print.id == recorded.id) {
                Some(print) if print == recorded => {}
                Some(print) => notes.push(self.describe_change(recorded, print)),
                None => {
                    is_any_missing = true;
                    notes.push(format!("`{}` is not loaded", recorded.id));
                }
            }
        }
        let is_new = |print: &&ModPrint| self.mods.iter().all(|recorded| recorded.id != print.id);
        notes.extend(loaded.iter().filter(is_new).map(|print| format!("`{}` was not loaded then", print.id)));
        if notes.is_empty() {
            notes.push("they load in another order".to_owned());
        }
        let warning = Diagnostic::warning("the mods differ from those that this replay was recorded with");
        let hint = if is_any_missing {
            "play it back in the same folder, or with the same `--mods`"
        } else {
            "it is played under the mods as they are now"
        };
        Some(notes.into_iter().fold(warning.with_code("mods_differ").with_hint(hint), Diagnostic::with_note))
    }

    fn describe_change(&self, recorded: &ModPrint, loaded: &ModPrint) -> String {
        match (&recorded.version, &loaded.version) {
            _ if recorded.id == BUILTIN => {
                format!("the built-in behaviours are not those that Skillforge {} ran then", self.engine)
            }
            (Some(old), Some(new)) if old != new => format!("`{}` was version {old}, and is now {new}", recorded.id),
            _ => format!("`{}` has changed", recorded.id),
        }
    }
}

fn assignments(engine: &Engine) -> Vec<String> {
    engine.options().sources.assignments.iter().map(|assignment| assignment.patch.span.text().to_owned()).collect()
}

fn name_and_text(source: &ScenarioSource, library: &Library) -> Option<(String, String)> {
    match source {
        ScenarioSource::File(path) => {
            let bytes = read_bounded(path, library.registry.limits.file_bytes).ok()?;
            Some((path.file_name()?.to_string_lossy().into_owned(), decode(&bytes).ok()?.text))
        }
        ScenarioSource::Text { path, text } => Some((path.rsplit('/').next()?.to_owned(), text.clone())),
        ScenarioSource::ModTests => None,
    }
}

fn prints(library: &Library) -> Vec<ModPrint> {
    let print = |owner: &Mod| {
        let info = library.infos.iter().find(|info| info.id == owner.id);
        let version = info.and_then(|info| info.version.clone());
        ModPrint { id: owner.id.clone(), version, hash: hash_of(owner, library.registry.limits.file_bytes) }
    };
    library.mods.iter().map(print).collect()
}

/// Of the text that can load, whatever its line ends and encoding. A mod's tests are no part of it.
fn hash_of(owner: &Mod, largest_file: usize) -> String {
    let mut paths: Vec<&str> =
        owner.tree.paths().filter(|path| is_content(path) && (is_loadable(path) || is_table(path))).collect();
    paths.sort_unstable();
    let mut hash = Sha256::new();
    for path in paths {
        let text = owner.tree.read(path, largest_file).and_then(|bytes| decode(&bytes)).map(|decoded| decoded.text);
        for part in [path, &text.unwrap_or_default()] {
            hash.update(part);
            hash.update([0]);
        }
    }
    hash.finalize()[..HASH_BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
}
