//! A frame's moves in one call. `move_unit` answers with the whole field, so a call for each unit grows as their square.

use serde::{Deserialize, Serialize};

use super::replies::BattleResult;
use crate::{Diagnostic, Game, Place, Point, Result};

/// The codes of refusals that are about the fight, and not about one unit.
const OF_THE_FIGHT: [&str; 3] = ["no_fight", "wrong_fight", "dormant"];

/// Where one unit is to go.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct UnitMove {
    unit: Place,
    to: Point,
}

/// What came of several moves.
#[derive(Serialize)]
pub(super) struct MovesResult {
    /// The units that stayed where they were.
    refused: Vec<RefusedMove>,
    /// How the fight went, if a move ended it.
    report: Option<BattleResult>,
}

/// A unit that could not move.
#[derive(Serialize)]
struct RefusedMove {
    unit: Place,
    diagnostic: Diagnostic,
}

pub(super) fn move_units(game: &mut Game<'_>, moves: Vec<UnitMove>) -> Result<MovesResult> {
    let mut refused = Vec::new();
    for UnitMove { unit, to } in moves {
        match game.move_unit(unit, to) {
            Ok(None) => {}
            Ok(Some(report)) => return Ok(MovesResult { refused, report: Some(BattleResult::explained(report)) }),
            Err(error) if error.code().is_some_and(|code| OF_THE_FIGHT.contains(&code)) => return Err(error),
            Err(diagnostic) => refused.push(RefusedMove { unit, diagnostic }),
        }
    }
    Ok(MovesResult { refused, report: None })
}
