//! The options of `sf_open`. Each stands for a method of `EngineBuilder`.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value as Json};
use skillforge::rpc::{Server, read_json};
use skillforge::{Engine, EngineBuilder, Limits};

use crate::callbacks::{Host, Kind};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
struct Options {
    mods: Option<Vec<Mods>>,
    /// By default they load unless `mods` is given, as on the command line.
    shipped_mods: Option<bool>,
    scenarios: Vec<Scenario>,
    behaviors_dir: Option<PathBuf>,
    actions_file: Option<PathBuf>,
    language: Option<String>,
    rules: Option<String>,
    load_order: Vec<String>,
    disable: Vec<String>,
    ignore_dependencies: bool,
    limits: Limits,
    watch: Option<bool>,
    poll_ms: Option<NonZeroU64>,
    max_message_bytes: Option<usize>,
    callbacks: Callbacks,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = r#"each of `mods` is a path, {"optional": PATH} or {"name": ID, "files": {PATH: TEXT}}"#)]
enum Mods {
    Disk(PathBuf),
    Optional { optional: PathBuf },
    Memory { name: String, files: BTreeMap<String, Content> },
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Bytes(Vec<u8>),
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = r#"each of `scenarios` is a path or {"name": NAME, "text": TEXT}"#)]
enum Scenario {
    Disk(PathBuf),
    Memory { name: String, text: String },
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Callbacks {
    actions: Vec<String>,
    functions: Vec<String>,
}

pub fn load(json: &[u8], host: Option<Host>) -> Result<Server, String> {
    let text = str::from_utf8(json).map_err(|error| format!("the options are not UTF-8: {error}"))?;
    let options: Options = serde_json::from_str(text)
        .and_then(|json| read_json(&json))
        .map_err(|error| format!("the options are wrong: {error}"))?;
    let builder = options.callbacks.add_to(options.builder(), host)?;
    let server = Server::new(builder.load());
    Ok(match options.max_message_bytes {
        Some(bytes) => server.with_message_limit(bytes),
        None => server,
    })
}

impl Options {
    fn builder(&self) -> EngineBuilder {
        let mut builder = Engine::builder()
            .load_order(&self.load_order)
            .ignore_dependencies(self.ignore_dependencies)
            .limits(self.limits.clone())
            .watch(self.watch.unwrap_or_else(|| self.reads_disk()));
        if self.shipped_mods.unwrap_or(self.mods.is_none()) {
            builder = builder.shipped_mods();
        }
        for mods in self.mods.iter().flatten() {
            builder = match mods {
                Mods::Disk(path) => builder.mods_dir(path),
                Mods::Optional { optional } => builder.optional_mods_dir(optional),
                Mods::Memory { name, files } => builder.mod_files(name, files),
            };
        }
        for scenario in &self.scenarios {
            builder = match scenario {
                Scenario::Disk(path) => builder.scenario_file(path),
                Scenario::Memory { name, text } => builder.scenario_text(name, text),
            };
        }
        for id in &self.disable {
            builder = builder.disable(id);
        }
        if let Some(path) = &self.behaviors_dir {
            builder = builder.behaviors_dir(path);
        }
        if let Some(path) = &self.actions_file {
            builder = builder.actions_file(path);
        }
        if let Some(language) = &self.language {
            builder = builder.language(language);
        }
        if let Some(id) = &self.rules {
            builder = builder.rules(id);
        }
        if let Some(milliseconds) = self.poll_ms {
            builder = builder.watch_by_polling(Duration::from_millis(milliseconds.get()));
        }
        builder
    }

    fn reads_disk(&self) -> bool {
        self.behaviors_dir.is_some()
            || self.actions_file.is_some()
            || self.mods.iter().flatten().any(|mods| !matches!(mods, Mods::Memory { .. }))
            || self.scenarios.iter().any(|scenario| matches!(scenario, Scenario::Disk(_)))
    }
}

impl Callbacks {
    fn add_to(&self, mut builder: EngineBuilder, host: Option<Host>) -> Result<EngineBuilder, String> {
        let host = || host.ok_or("the option `callbacks` needs a callback: pass one to `sf_open_with_callback`");
        for name in &self.actions {
            let (host, own_name) = (host()?, name.clone());
            builder = builder.action(name, move |context, arguments: Map<String, Json>| {
                host.call(context, Kind::Action, &own_name, arguments).map(drop)
            });
        }
        for name in &self.functions {
            let (host, own_name) = (host()?, name.clone());
            builder = builder
                .function(name, move |context, arguments| host.call(context, Kind::Function, &own_name, arguments));
        }
        Ok(builder)
    }
}

impl AsRef<[u8]> for Content {
    fn as_ref(&self) -> &[u8] {
        match self {
            Content::Text(text) => text.as_bytes(),
            Content::Bytes(bytes) => bytes,
        }
    }
}
