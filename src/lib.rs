//! Skillforge is an engine for the skills, buffs and battles of a game, made so that modders can change all of them
//! with JSON and sandboxed Lua while the game runs.
//!
//! An [`Engine`] holds the mods. A [`Session`] is one player's game, as plain data. [`Engine::open`] joins the two
//! into a [`Game`], which is what a host calls.
//!
//! ```
//! use skillforge::{Engine, Fighter, Matchup, Outcome, Session};
//!
//! let engine = Engine::builder().shipped_mods().load();
//! let mut session = Session::new(7);
//! let mut game = engine.open(&mut session);
//!
//! game.grant_skill("surge")?;
//! let (hero, rival) = (Fighter::new("hero").stat("Power", 100.0), Fighter::new("rival").stat("Power", 100.0));
//! let report = game.battle(&Matchup::new([hero], [rival]))?;
//! assert_eq!(report.outcome, Outcome::Win);
//! # Ok::<(), skillforge::Diagnostic>(())
//! ```
#![deny(unsafe_code)]
#![warn(missing_docs)]

// A script's error is a C++ exception that passes through Rust frames. It would end the host's process.
#[cfg(panic = "abort")]
compile_error!(
    "Skillforge needs unwinding, or any error in a mod's script would kill the game. Remove `panic = \"abort\"` from the \
     profile in your Cargo.toml, or use Skillforge through its C library or `skillforge rpc`."
);

// Each module imports only from those above it.
mod id;

mod json;

mod stat;

mod limits;

mod random;

mod survey;

mod journal;

mod source;

mod diagnostic;

mod expr;

#[macro_use]
mod content;

mod loader;

mod event;

mod narration;

mod world;

mod battle;

mod session;

mod script;

mod balance;

mod scenario;

mod engine;

mod replay;

mod manual;

// Parts of it serve only the language server, or only the workbench.
#[cfg_attr(not(all(feature = "lsp", feature = "workbench")), allow(dead_code, unused_imports))]
mod analysis;

#[cfg(feature = "lsp")]
pub mod lsp;

pub mod rpc;

#[cfg(feature = "workbench")]
pub mod workbench;

pub use analysis::{Rename, RenamedFile};
pub use balance::{BalanceOptions, BalanceReport, Comparison, SimOptions, SimReport, Simulation, lab};
pub use battle::{
    AbilityOption, AbilityStatus, AreaView, BattleReport, BuffView, Choice, CooldownView, CostView, Decision,
    EffectView, Explanation, FightView, Fighter, GridView, Matchup, Place, PoolView, Preview, ResourceView, Shown,
    Skipped, Spread, TeamReport, Term, Threat, Timer, UnitExplanation, UnitReport, UnitStatus, UnitView,
};
pub use content::{AppliesIn, Change, ChangeKind, Op, Rarity, Stacking};
pub use diagnostic::{Diagnostic, Result, Severity, printable};
pub use engine::{
    BuffBuilder, Definition, Engine, EngineBuilder, Formula, Game, Narrator, Picture, Reload, SaveLock, ScenarioInfo,
    Usage, native,
};
pub use event::{Cause, CollectionTotal, Event, Mode, Outcome, Point, PowerChange, Side, Step, UnitRef};
pub use expr::{Die, Distribution, Odds, Roll, StatRead, Value};
pub use id::Id;
pub use limits::Limits;
pub use loader::{ModInfo, OffReason, WhyOff};
pub use manual::{Package, editor_files, json_schema, shipped_files};
pub use narration::{Line, LinePart, Tone, format_number};
pub use random::fresh_seed;
pub use replay::{Departure, Input, ModReplay, Playback, Replay};
pub use scenario::Progress;
pub use session::Session;
pub use source::display_path;
pub use world::Contribution;
