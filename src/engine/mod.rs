//! The public face: loading mods, opening sessions, and reloading.

mod assignments;
mod buff_builder;
mod builder;
mod catalog;
mod declared_actions;
mod dispatch;
mod embedded;
mod game;
mod languages;
mod library;
mod link;
mod narrator;
pub mod native;
mod pictures;
mod references;
mod reload;
mod saves;
mod tuning;
mod watcher;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use buff_builder::BuffBuilder;
pub use builder::EngineBuilder;
pub use catalog::{Definition, Formula, ScenarioInfo, Usage};
pub use game::Game;
pub use narrator::Narrator;
pub use pictures::Picture;
pub use reload::Reload;
pub use saves::SaveLock;

#[cfg(feature = "workbench")]
pub(crate) use self::assignments::Address;
pub(crate) use self::builder::{Options, ScenarioSource};
pub(crate) use self::dispatch::Dispatch;
pub(crate) use self::library::Library;
pub(crate) use self::saves::write_atomically;
use crate::{Diagnostic, ModInfo, Session};

/// A set of loaded mods, ready to play any number of sessions.
///
/// It is cheap to clone, and every clone shares the same mods and reloads. Any thread may use it: each [`Game`] that
/// is open at one time borrows a Lua state of its own from a pool.
#[derive(Clone)]
pub struct Engine(Arc<Shared>);

struct Shared {
    options: Options,
    current: Mutex<Arc<Library>>,
    reloader: reload::Reloader,
}

/// What these locks guard is only ever replaced whole, so a panic on another thread leaves it usable.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Engine {
    /// Starts to describe what to load.
    pub fn builder() -> EngineBuilder {
        EngineBuilder::default()
    }

    pub(crate) fn library(&self) -> Arc<Library> {
        lock(&self.0.current).clone()
    }

    /// What it loads.
    pub(crate) fn options(&self) -> &Options {
        &self.0.options
    }

    /// Another engine, which loads this and watches nothing.
    pub(crate) fn trial(&self, options: Options) -> Engine {
        let current = Mutex::new(Arc::new(Library::build_beside(&options, Some(&self.library().program))));
        Engine(Arc::new(Shared { options, current, reloader: reload::Reloader::default() }))
    }

    /// Joins a session to the mods as they are now. After a reload, this is where the session takes the new content.
    pub fn open<'s>(&self, session: &'s mut Session) -> Game<'s> {
        Game::open(self, session)
    }

    /// Every problem that loading the mods in use met, errors first.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.library().diagnostics.clone()
    }

    /// The mods that were found: the enabled ones in load order, then the rest.
    pub fn mods(&self) -> Vec<ModInfo> {
        self.library().infos.clone()
    }

    /// A SHA-256 of the load order and all content. It is the same wherever the mods are kept, and whatever line ends
    /// or encodings their files have, so a client and a server can compare theirs.
    pub fn mods_hash(&self) -> String {
        self.library().hash.clone()
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").field("mods", &self.mods()).finish_non_exhaustive()
    }
}

#[cfg(doctest)]
// The `file=` marks on its code blocks are for the test that plays the manual.
#[allow(rustdoc::invalid_codeblock_attributes)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Embedding;

#[cfg(doctest)]
#[doc = include_str!("../../docs/live-fights.md")]
struct LiveFights;
