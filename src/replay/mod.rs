//! Replays: where a game started, all that its host and its player did, and the events that came of it.
//!
//! Playing one back does the same again under the mods that are loaded now, and compares the events.

mod difference;
mod file;
mod input;
mod playback;
mod setting;

pub use file::ModReplay;
pub use input::Input;
pub use playback::{Departure, Playback};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::setting::Setting;
use crate::source::SourceFile;
use crate::{Diagnostic, Engine, Event, Session};

/// A recording of a battle or a run. [`Engine::play_back`] plays it again.
///
/// ```
/// use skillforge::{Choice, Engine, Input, Matchup, Replay, Session, Side};
///
/// let engine = Engine::builder().shipped_mods().load();
/// let mut session = Session::new(7);
/// let mut replay = Replay::new(&engine, &session);
/// let matchup = Matchup::new(["brenna"], ["pit_rat"]).played_by_host(Side::Attacker);
/// for input in [Input::StartFight(matchup.into()), Input::Decide(Choice::Pass)] {
///     let mut game = engine.open(&mut session);
///     let outcome = input.apply(&mut game);
///     replay.add(input, &game.take_events(), outcome.as_ref().err());
/// }
///
/// let read = Replay::load_from_str(&replay.save_to_string())?;
/// assert!(engine.play_back(&read)?.departure.is_none());
/// # Ok::<(), skillforge::Diagnostic>(())
/// ```
#[derive(Clone)]
pub struct Replay {
    setting: Setting,
    steps: Vec<Step>,
    /// The file that it was read from, for diagnostics to point into.
    source: Option<Arc<SourceFile>>,
}

/// One input, and what came of it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    input: Input,
    /// Why it was refused, if it was.
    #[serde(default)]
    refused: Option<String>,
    /// Less the diagnostics, which name files as one machine has them.
    events: Vec<Value>,
}

impl Replay {
    /// Starts a recording from a session as it is now, be it new, loaded from a save, or in the middle of a fight.
    pub fn new(engine: &Engine, session: &Session) -> Replay {
        Replay { setting: Setting::of(engine, session), steps: Vec::new(), source: None }
    }

    /// Adds what was done to the session, the events that this gave, and its error if it was refused.
    ///
    /// The replay is exact if nothing else changes the session, and the mods are not reloaded.
    pub fn add(&mut self, input: Input, events: &[Event], refusal: Option<&Diagnostic>) {
        let events = events.iter().filter(|event| event.diagnostic().is_none());
        let events = events.map(|event| serde_json::to_value(event).expect("an event is plain data")).collect();
        self.steps.push(Step { input, refused: refusal.map(|refusal| refusal.message().to_owned()), events });
    }

    /// How many events it holds.
    pub fn events(&self) -> usize {
        self.steps.iter().map(|step| step.events.len()).sum()
    }

    /// The seed of its first battle if it is of a battle alone, and else that of its session.
    pub fn seed(&self) -> u64 {
        match self.steps.first().map(|step| &step.input) {
            Some(Input::StartFight(matchup)) => matchup.seed.unwrap_or(self.setting.seed),
            _ => self.setting.seed,
        }
    }
}

impl std::fmt::Debug for Replay {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Replay").field("steps", &self.steps.len()).finish_non_exhaustive()
    }
}
