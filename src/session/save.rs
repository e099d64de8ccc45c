//! A session as text: JSON with a format version and the list of mods.
//!
//! State that a later release adds needs only a default. Any other change raises [`VERSION`] and brings a migration.

use serde::{Deserialize, Serialize};

use super::{Session, State, long_numbers, migration};
use crate::source::{SourceFile, Span};
use crate::{Diagnostic, Id, Result};

pub(crate) const FORMAT: &str = "skillforge-save";
const VERSION: u64 = 2;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedMod {
    pub id: Id,
    pub version: Option<Id>,
}

#[derive(Serialize, Deserialize)]
struct Save<Mods, Body> {
    format: Id,
    version: u64,
    mods: Mods,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    language: Option<Id>,
    session: Body,
}

#[derive(Deserialize)]
struct Label {
    format: Option<Id>,
    version: Option<u64>,
}

impl Session {
    /// The whole session as JSON. Running on from it gives the same events as never having stopped.
    pub fn save_to_string(&self) -> String {
        let language = self.language.clone();
        let save = Save { format: FORMAT.into(), version: VERSION, mods: &self.mods, language, session: &self.state };
        let text = serde_json::to_string_pretty(&save).expect("a session is plain data");
        if !long_numbers::may_be_in(&text) {
            return text + "\n";
        }
        let mut json = serde_json::json!(save);
        long_numbers::mark(&mut json);
        format!("{json:#}\n")
    }

    /// Reads what [`Session::save_to_string`] wrote.
    ///
    /// # Errors
    /// If the text is damaged, is no save, or comes from a newer release.
    pub fn load_from_str(text: &str) -> Result<Session> {
        Session::read(&SourceFile::loose("<save>", text.trim_start_matches('\u{FEFF}')).whole())
    }

    pub(crate) fn read(whole: &Span) -> Result<Session> {
        let text = whole.text();
        let unreadable = |error| unreadable(whole, &error);
        let label: Label = serde_json::from_str(text).map_err(unreadable)?;
        let save: Save<Vec<SavedMod>, State> = match label
            .version
            .filter(|_| label.format.is_some_and(|format| format == FORMAT))
        {
            Some(VERSION) if long_numbers::may_be_marked_in(text) => {
                let mut json = serde_json::from_str(text).map_err(unreadable)?;
                long_numbers::unmark(&mut json);
                serde_json::from_value(json).map_err(unreadable)?
            }
            Some(VERSION) => serde_json::from_str(text).map_err(unreadable)?,
            Some(1) => {
                let upgraded = migration::from_version_1(serde_json::from_str(text).map_err(unreadable)?);
                serde_json::from_value(upgraded.ok_or_else(|| unsound(whole))?).map_err(unreadable)?
            }
            Some(newer) if newer > VERSION => {
                let message = format!("this save has format version {newer}, and this release reads up to {VERSION}");
                return Err(refusal(message, "open it with a newer Skillforge").at(&whole.narrowed_to("\"version\"")));
            }
            _ => {
                let message = "this is not a Skillforge save".into();
                return Err(refusal(message, "save under another name").at(&whole.file.line_span(1)));
            }
        };
        if !save.session.is_sound() {
            return Err(unsound(whole));
        }
        let Save { mods, language, session: state, .. } = save;
        Ok(Session { state, mods, language, bound: std::sync::Weak::new(), is_from_save: true })
    }
}

impl State {
    fn is_sound(&self) -> bool {
        let is_in_fight = |entity| self.fight.as_ref().is_some_and(|fight| fight.unit_of(entity).is_some());
        self.world.is_sound()
            && !self.world.clock().counts_turns
            && self.fight.iter().all(|fight| fight.is_sound(&self.world))
            && self.world.present().all(|(id, entity)| entity.is_away == is_in_fight(id))
    }
}

fn refusal(message: String, way_out: &str) -> Diagnostic {
    Diagnostic::error(message).with_code("bad_save").with_hint(format!("it has been left as it is; {way_out}"))
}

fn unsound(whole: &Span) -> Diagnostic {
    let message = "this save is damaged: it lacks a part, or refers to units that it does not hold".to_owned();
    refusal(message, "restore a copy").at(&whole.file.line_span(1))
}

fn unreadable(whole: &Span, error: &serde_json::Error) -> Diagnostic {
    const LONGEST_REASON: usize = 120;
    let reason = error.to_string();
    let reason = reason.rsplit_once(" at line ").map_or(reason.as_str(), |(reason, _)| reason);
    let reason = reason.split_once(", expected one of").map_or(reason, |(reason, _)| reason);
    let cause = if reason.starts_with("unknown ") { "is damaged, or from a newer release" } else { "is damaged" };
    let message = format!("this save {cause}: {}", &reason[..reason.floor_char_boundary(LONGEST_REASON)]);
    refusal(message, "restore a copy, or save under another name").at(&whole.file.line_span(error.line().max(1)))
}
