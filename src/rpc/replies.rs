//! The results that only RPC has. They are structs, not loose JSON, so that the bindings get their fields.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::Serialize;

use crate::{BattleReport, Explanation, FightView, Id, Picture};

/// A method that the engine answers.
#[derive(Serialize)]
pub(super) struct MethodInfo {
    pub name: String,
    /// With `?` after those that may be left out. Unknown for a method that the host has added.
    pub params: Option<Vec<String>>,
}

/// A session that has been opened.
#[derive(Serialize)]
pub(super) struct SessionInfo {
    pub session: String,
    pub seed: u64,
}

/// A picture's file.
#[derive(Serialize)]
pub(super) struct PictureData {
    /// The mod that has it.
    #[serde(rename = "mod")]
    mod_id: Id,
    /// Its path in that mod.
    path: String,
    /// Such as `image/png`.
    media_type: &'static str,
    /// Its bytes.
    base64: String,
}

impl From<Picture> for PictureData {
    fn from(Picture { mod_id, path, media_type, bytes }: Picture) -> PictureData {
        PictureData { mod_id, path, media_type, base64: BASE64_STANDARD.encode(bytes) }
    }
}

/// How a battle went.
#[derive(Serialize)]
pub(super) struct BattleResult {
    #[serde(flatten)]
    report: BattleReport,
    /// Why the numbers are what they are, if that was asked for or the fight was stepped.
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Explanation>,
}

impl BattleResult {
    pub fn plain(report: BattleReport) -> BattleResult {
        BattleResult { report, explanation: None }
    }

    pub fn explained(mut report: BattleReport) -> BattleResult {
        BattleResult { explanation: Some(std::mem::take(&mut report.explanation)), report }
    }
}

/// Where a fight stands after a step.
#[derive(Serialize)]
pub(super) struct FightState {
    /// The field, while the fight goes on, unless the call has left it out.
    pub fight: Option<FightView>,
    /// How it went, once it is over.
    pub report: Option<BattleResult>,
}
