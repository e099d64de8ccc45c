//! Plays a replay again, and finds where play first departs from it.

use serde::Serialize;
use serde_json::Value;

use super::{Input, Replay, Step, difference};
use crate::{Diagnostic, Engine, Event, Result};

/// What came of playing a replay again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Playback {
    /// What happened this time, problems included, up to and with the first event that departs.
    pub events: Vec<Event>,
    /// A warning with the code `mods_differ`, unless the mods are those that were recorded. Its notes name them.
    pub mods_differ: Option<Diagnostic>,
    /// `None` if all happened as it was recorded.
    pub departure: Option<Departure>,
    /// A recording of this playback, to take the place of one that a deliberate change has outdated. It goes on past a
    /// departure for as long as the recorded decisions can be made.
    pub recording: Replay,
    /// How many of the recorded decisions could not be made any more.
    pub decisions_lost: usize,
}

/// The first thing that did not happen as it was recorded.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Departure {
    /// Which of the replay's events it is, from 1.
    pub event: usize,
    /// The round of the encounter that was under way.
    pub round: Option<u32>,
    /// How many of the player's decisions and choices had been made, the one that led to it included.
    pub decisions: usize,
    /// The recorded event. `None` if none was due.
    pub expected: Option<Value>,
    /// What happened instead. `None` if nothing did.
    pub actual: Option<Value>,
    /// All that in words, at the replay's line: an error with the code `departure`.
    #[serde(skip)]
    pub diagnostic: Diagnostic,
}

/// How a step is not as it was recorded.
struct Mismatch {
    /// Among the step's events.
    position: usize,
    /// The way to it from the step in the file.
    path: Vec<String>,
    words: String,
}

impl Engine {
    /// Plays a replay under this engine's mods, with the rules, the language and the starting state that it recorded.
    ///
    /// # Errors
    /// If the save that it starts from is damaged, or a value that it sets has no place in these mods.
    pub fn play_back(&self, replay: &Replay) -> Result<Playback> {
        let engine = replay.setting.engine_like(self).map_err(|error| {
            let error = Diagnostic::error(format!("what this replay sets no longer fits: {}", error.message()));
            replay.locate(error.with_hint("load the mods that it was recorded with, or record it again"), ["set"])
        })?;
        let mut session = replay.setting.session(&engine).map_err(|error| {
            let error = Diagnostic::error(format!("this replay cannot start: {}", error.message()));
            replay.locate(error.with_code("bad_replay").with_hint("restore a copy, or record it again"), ["save"])
        })?;
        let mut playback = Playback {
            events: Vec::new(),
            mods_differ: replay.setting.compare_mods(&engine).map(|warning| replay.name_file(warning)),
            departure: None,
            recording: Replay::new(&engine, &session),
            decisions_lost: 0,
        };
        for (number, recorded) in replay.steps.iter().enumerate() {
            let mut game = engine.open(&mut session);
            // Whoever decided had looked first, and a hook that fails at a look is switched off.
            if matches!(recorded.input, Input::Decide(_)) {
                game.fight();
            }
            let refusal = recorded.input.apply(&mut game).err();
            let events = game.take_events();
            playback.recording.add(recorded.input.clone(), &events, refusal.as_ref());
            if playback.departure.is_none() {
                playback.follow(replay, number, events);
                let is_fault = |refusal: &Diagnostic| refusal.code() == Some("rules");
                playback
                    .events
                    .extend(refusal.clone().filter(is_fault).map(|diagnostic| Event::Diagnostic { diagnostic }));
            }
            if refusal.is_some() && recorded.refused.is_none() {
                playback.recording.steps.pop();
                playback.decisions_lost = decisions_in(&replay.steps[number..]);
                break;
            }
        }
        Ok(playback)
    }
}

fn decisions_in(steps: &[Step]) -> usize {
    steps.iter().filter(|step| step.input.is_decision()).count()
}

impl Playback {
    /// Takes the events of the step of this number, as far as they are those that were recorded.
    fn follow(&mut self, replay: &Replay, number: usize, events: Vec<Event>) {
        let recorded = &replay.steps[number];
        let actual = &self.recording.steps[number];
        let Some(mismatch) = compare(recorded, actual) else { return self.events.extend(events) };
        let mut compared = 0;
        for event in events {
            compared += usize::from(event.diagnostic().is_none());
            if compared <= mismatch.position + 1 || event.diagnostic().is_some() {
                self.events.push(event);
            }
        }

        let earlier: usize = replay.steps[..number].iter().map(|step| step.events.len()).sum();
        let event = earlier + mismatch.position + 1;
        let round = round_under_way(&self.events);
        let decisions = decisions_in(&replay.steps[..=number]);
        let mut message = format!("play departs from the replay at event {event}");
        message.extend(round.map(|round| format!(", in round {round}")));
        message.extend((decisions > 0).then(|| format!(", after decision {decisions}")));
        let mut error = Diagnostic::error(message).with_code("departure").with_note(mismatch.words);
        for change in self.mods_differ.iter().flat_map(Diagnostic::notes) {
            error = error.with_note(format!("since the recording: {change}"));
        }
        let hint = "if that is meant, record it anew with `skillforge replay FILE --record FILE`";
        let step = number.to_string();
        let path = ["steps", &step].into_iter().chain(mismatch.path.iter().map(String::as_str));
        self.departure = Some(Departure {
            event,
            round,
            decisions,
            expected: recorded.events.get(mismatch.position).cloned(),
            actual: actual.events.get(mismatch.position).cloned(),
            diagnostic: replay.locate(error.with_hint(hint), path),
        });
    }
}

fn compare(recorded: &Step, actual: &Step) -> Option<Mismatch> {
    let of_input = |words| Mismatch { position: 0, path: vec!["input".to_owned()], words };
    match (&recorded.refused, &actual.refused) {
        (None, Some(reason)) => return Some(of_input(format!("this is now refused: {reason}"))),
        (Some(reason), None) => return Some(of_input(format!("this is no longer refused, as it was: {reason}"))),
        _ => {}
    }
    (0..recorded.events.len().max(actual.events.len())).find_map(|position| {
        let mut path = vec!["events".to_owned(), position.to_string()];
        let words = match (recorded.events.get(position), actual.events.get(position)) {
            (Some(old), Some(new)) if old["type"] == new["type"] => {
                let difference = difference::first(old, new)?;
                path.extend_from_slice(&difference.path);
                format!("in {}, {difference}", difference::name(old))
            }
            (Some(old), Some(new)) => format!("{} was due, and {} came", difference::name(old), difference::name(new)),
            (Some(old), None) => format!("{} was due, and nothing more came", difference::name(old)),
            (None, new) => format!("nothing more was due, and {} came", difference::name(new?)),
        };
        Some(Mismatch { position, path, words })
    })
}

fn round_under_way(events: &[Event]) -> Option<u32> {
    let latest_first = events.iter().rev().filter(|event| event.diagnostic().is_none()).enumerate();
    for (age, event) in latest_first {
        match event {
            Event::RoundStarted { round } => return Some(*round),
            Event::BattleStarted { .. } => return None,
            Event::BattleEnded { .. } if age > 0 => return None,
            _ => {}
        }
    }
    None
}

impl Replay {
    fn locate<'a>(&self, diagnostic: Diagnostic, path: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        match self.place_of(path) {
            Some(place) => diagnostic.at(&place),
            None => diagnostic,
        }
    }

    fn name_file(&self, diagnostic: Diagnostic) -> Diagnostic {
        match &self.source {
            Some(file) => diagnostic.at_path(&file.path, &file.mod_id),
            None => diagnostic,
        }
    }
}
