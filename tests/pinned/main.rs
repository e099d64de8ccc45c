//! What release 0.1.0 did, as whole logs and saves. The same mods, seed and calls must go on giving the same events.
//!
//! A log changes only in a commit that corrects a fault, and that commit says which. To record logs again, name them:
//!
//! ```text
//! SKILLFORGE_REPIN=encounter-3,digests-clashes cargo test --test pinned
//! ```
//!
//! `ALL` names every log. Each run leaves what it saw in `target/tmp/pinned`, the fights behind the digests included,
//! so that two commits can be compared.

mod cast;
mod fights;
mod host;
mod line;
mod log;
mod policies;
mod rulebooks;
mod saves;
mod story;
mod world;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use skillforge::{Engine, EngineBuilder};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| load(builder()));

fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pinned").join(path)
}

/// The shipped mods and scenarios, and the mod `proving`.
fn builder() -> EngineBuilder {
    let mods = Engine::builder().shipped_mods().mods_dir(fixture("mods")).mod_tests();
    ["demo", "arena", "kingdom"].into_iter().fold(mods, EngineBuilder::shipped_scenario)
}

fn load(builder: EngineBuilder) -> Engine {
    let engine = builder.load();
    let errors: Vec<_> = engine.diagnostics().into_iter().filter(|problem| problem.is_error()).collect();
    assert!(errors.is_empty(), "{errors:#?}");
    engine
}
