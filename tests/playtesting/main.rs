//! Policies, replays, and the ranking of kinds other than skills.

mod kinds;
mod policies;
mod replays;
#[path = "../support/mod.rs"]
mod support;

use std::path::PathBuf;

use skillforge::{Engine, EngineBuilder};

fn game(name: &str) -> EngineBuilder {
    Engine::builder().mods_dir(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("examples/games").join(name))
}
