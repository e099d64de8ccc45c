//! Pauses that wait for no decision, so that a scenario can read a fight as it goes.
//!
//! A pause is a step that does nothing, so a fight goes the same way with and without them.

use serde::{Deserialize, Serialize};

use super::Agenda;
use super::agenda::Step;
use crate::battle::Stage;
use crate::content::Registry;
use crate::event::Outcome;
use crate::{Diagnostic, Id, Result};

/// What a fight pauses after. It then also pauses before its first round, and once it is decided.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PauseAfter {
    Round,
    Turn,
    Use,
    /// A script's step of this name, with all that it queues.
    Step(Id),
}

impl PauseAfter {
    const WORDS: [(&str, PauseAfter); 3] =
        [("round", PauseAfter::Round), ("turn", PauseAfter::Turn), ("use", PauseAfter::Use)];

    pub fn named(content: &Registry, word: &str) -> Result<PauseAfter> {
        if let Some((_, pause)) = PauseAfter::WORDS.into_iter().find(|(name, _)| *name == word) {
            return Ok(pause);
        }
        let steps = || content.bindings.iter().flat_map(|binding| binding.functions.iter()).map(Id::as_str);
        if steps().any(|step| step == word) {
            return Ok(PauseAfter::Step(word.into()));
        }
        let known = PauseAfter::WORDS.into_iter().map(|(name, _)| name).chain(steps());
        Err(Diagnostic::unknown("pause", word, known)
            .or_hint("write `round`, `turn`, `use`, or the name of a step that a script queues"))
    }
}

impl Agenda {
    pub fn pausing_after(pause: Option<PauseAfter>) -> Agenda {
        Agenda { pause, ..Agenda::default() }
    }

    pub fn is_paused(&self) -> bool {
        matches!(self.steps.front(), Some(Step::Pause))
    }

    /// Lets a fight that is paused go on, and from now on pause after `pause`, if that is given.
    pub fn step_on(&mut self, pause: Option<PauseAfter>) {
        self.steps.pop_front_if(|step| matches!(step, Step::Pause));
        self.pause = pause.or(self.pause.take());
    }

    pub fn stop_pausing(&mut self) {
        self.steps.retain(|step| !matches!(step, Step::Pause));
        self.pause = None;
    }

    /// Pauses next, if this is what it pauses after. What scripts have queued still comes first.
    #[inline]
    pub(super) fn pause_after(&mut self, done: impl FnOnce() -> PauseAfter) {
        if self.pause.as_ref().is_some_and(|pause| *pause == done()) {
            self.put_first([Step::Pause]);
        }
    }

    /// Holds a fight that has just been decided, for a last look. False if it is to end now.
    #[inline]
    pub(super) fn pause_before_end(&mut self, stage: &mut Stage<'_>, outcome: Outcome) -> bool {
        if self.pause.is_none() || matches!(self.steps.front(), Some(Step::Stop | Step::Decided(_))) {
            return false;
        }
        if let Some(battle) = stage.battle_mut() {
            battle.queue_mut().steps.clear();
        }
        self.steps = [Step::Pause, Step::Decided(outcome)].into();
        true
    }
}
