//! A session as text: JSON with a format version and the list of mods.
//!
//! State that a later release adds needs only a default. Any other change raises [`VERSION`] and brings a migration.

use serde::{Deserialize, Serialize};

use super::{Session, State};
use crate::source::{SourceFile, Span};
use crate::{Diagnostic, Id, Result};

const FORMAT: &str = "skillforge-save";
const VERSION: u64 = 1;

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
        let save = Save { format: FORMAT.into(), version: VERSION, mods: &self.mods, session: &self.state };
        serde_json::to_string_pretty(&save).expect("a session is plain data") + "\n"
    }

    /// Reads what [`Session::save_to_string`] wrote.
    ///
    /// # Errors
    /// If the text is damaged, is no save, or comes from a newer release.
    pub fn load_from_str(text: &str) -> Result<Session> {
        Session::read(&SourceFile::loose("<save>", text.trim_start_matches('\u{FEFF}')).whole())
    }

    pub(crate) fn read(whole: &Span) -> Result<Session> {
        let (text, file) = (whole.text(), &whole.file);
        let refuse = |message: String, hint: &str| Diagnostic::error(message).with_code("bad_save").with_hint(hint);
        let damaged = |error: serde_json::Error| {
            let reason = error.to_string();
            let reason = reason.rsplit_once(" at line ").map_or(reason.as_str(), |(reason, _)| reason);
            let cause =
                if reason.starts_with("unknown ") { "is damaged, or from a newer release" } else { "is damaged" };
            let reason = reason.split_once(", expected one of").map_or(reason, |(reason, _)| reason);
            let message = format!("this save {cause}: {}", &reason[..reason.floor_char_boundary(120)]);
            refuse(message, "it has been left as it is; restore a copy, or save under another name")
                .at(&file.line_span(error.line()))
        };
        let label: Label = serde_json::from_str(text).map_err(damaged)?;
        match label.version.filter(|_| label.format.is_some_and(|format| format == FORMAT)) {
            Some(VERSION) => {}
            Some(newer) if newer > VERSION => {
                let message = format!("this save has format version {newer}, and this release reads up to {VERSION}");
                return Err(refuse(message, "it has been left as it is; open it with a newer Skillforge")
                    .at(&whole.narrowed_to("\"version\"")));
            }
            _ => {
                return Err(refuse(
                    "this is not a Skillforge save".into(),
                    "it has been left as it is; save under another name",
                )
                .at(&file.line_span(1)));
            }
        }
        let Save::<Vec<SavedMod>, State> { mods, session: state, .. } = serde_json::from_str(text).map_err(damaged)?;
        if !state.world.is_sound()
            || state.world.counts_turns
            || !state.fight.iter().all(|fight| fight.is_sound(&state.world))
        {
            let message = "this save is damaged: it refers to units that it does not hold".to_owned();
            return Err(refuse(message, "it has been left as it is; restore a copy").at(&file.line_span(1)));
        }
        Ok(Session { state, mods, bound: std::sync::Weak::new() })
    }
}
