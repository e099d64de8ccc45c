//! Turns events into lines for people.

use super::Engine;
use crate::narration::{self, Detail, Situation, Wording};
use crate::{Event, Id, Line};

/// Tells what happened, in the mods' sentences as they are at each call. [`Engine::narrator`] gives one.
///
/// It remembers which battle is under way, so keep one for each stream of events.
///
/// ```
/// use skillforge::{Engine, Session};
///
/// let german = "narrator.skill_granted=Neue Karte: {name}";
/// let engine = Engine::builder().shipped_mods().mod_files("german", [("locale/de.properties", german)]).load();
/// let mut session = Session::new(1);
/// let mut game = engine.open(&mut session);
/// game.grant_skill("surge")?;
/// let lines = engine.narrator().language("de").narrate(&game.take_events());
/// assert_eq!(lines[0].text(), "Neue Karte: Surge");
/// # Ok::<(), skillforge::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Narrator {
    engine: Engine,
    language: Id,
    detail: Detail,
    situation: Situation,
}

impl Engine {
    /// A narrator in the engine's language.
    pub fn narrator(&self) -> Narrator {
        let language = self.options().sources.language.clone();
        Narrator { engine: self.clone(), language, detail: Detail::default(), situation: Situation::default() }
    }
}

impl Narrator {
    /// The locale file with all of the engine's sentences, for a translator to start from.
    pub const ENGLISH: &str = narration::ENGLISH;

    /// The language of its sentences. The names in events are in that of the [session](crate::Session::set_language).
    pub fn language(mut self, language: &str) -> Self {
        self.language = language.into();
        self
    }

    /// Also shows the dice of each roll, and the steps that made each number.
    pub fn explain(mut self, explain: bool) -> Self {
        self.detail.explains = explain;
        self
    }

    /// Gives each event a line of its own, also phases, hits, prompts and what is otherwise joined with its neighbours.
    pub fn itemize(mut self, itemize: bool) -> Self {
        self.detail.itemizes = itemize;
        self
    }

    /// For a caller that keeps no narrator between the steps of a fight.
    pub(crate) fn picking_up(mut self, events: &[Event], is_fighting_after: bool) -> Self {
        self.situation = Situation::before(events, is_fighting_after);
        self
    }

    /// The lines for these events. Some events have none, problems among them.
    pub fn narrate(&mut self, events: &[Event]) -> Vec<Line> {
        let library = self.engine.library();
        let words = Wording { locales: &library.registry.locales, language: &self.language };
        narration::narrate(events, &words, self.detail, &mut self.situation)
    }
}
