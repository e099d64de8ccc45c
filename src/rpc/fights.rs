//! The methods for a fight that the host steps.

use serde::{Deserialize, Deserializer};

use super::methods::{duration, matchup};
use super::replies::{BattleResult, FightState};
use super::table::{Body, Method, Opened, methods};
use crate::{BattleReport, Choice, Fighter, Game, Matchup, Mode, Place, Point, Side};

pub(super) const FIGHTS: &[Method] = methods! { Game |Opened { game, .. }|
    start_fight(
        attacker: Vec<Fighter>, defender: Vec<Fighter>, mode: Option<Mode>, rules: Option<String>, seed: Option<u64>,
        played: Option<Vec<Side>>, real_time: Option<bool>, policy: Option<String>, open_ended: Option<bool>,
        field: Option<bool>, attacker_policy: Option<String>, defender_policy: Option<String>
    ) => {
        let matchup = matchup(attacker, defender, mode, rules, seed, [policy, attacker_policy, defender_policy]);
        let matchup = played.into_iter().flatten().fold(matchup, Matchup::played_by_host);
        let matchup = Matchup { real_time: real_time == Some(true), open_ended: open_ended == Some(true), ..matchup };
        state(game.start_fight(&matchup)?, game, field)
    },
    fight() => game.fight(),
    decide(choice: Choice, field: Option<bool>) => state(game.decide(&choice)?, game, field),
    preview(user: Place, ability: String, target: Place) => game.preview(user, &ability, target)?,
    join_fight(side: Side, fighter: Fighter) => game.join_fight(side, fighter)?,
    leave_fight(unit: Place, field: Option<bool>) => state(game.leave_fight(unit)?, game, field),
    cast(user: Place, ability: String, targets: Option<Vec<Place>>, aim: Option<Point>, field: Option<bool>) => {
        state(game.cast(user, &ability, &targets.unwrap_or_default(), aim)?, game, field)
    },
    cast_hitting(user: Place, ability: String, hit: Vec<Place>, field: Option<bool>) => {
        state(game.cast_hitting(user, &ability, &hit)?, game, field)
    },
    launch(user: Place, ability: String, aim: Option<Point>) => game.launch(user, &ability, aim)?,
    land(projectile: u64, hit: Option<Vec<Place>>, at: Option<Point>, field: Option<bool>) => {
        state(game.land(projectile, &hit.unwrap_or_default(), at)?, game, field)
    },
    pierce(projectile: u64, hit: Vec<Place>, field: Option<bool>) => state(game.pierce(projectile, &hit)?, game, field),
    charge(user: Place, ability: String, field: Option<bool>) => {
        game.charge(user, &ability)?;
        state(None, game, field)
    },
    move_unit(unit: Place, to: Point, field: Option<bool>) => state(game.move_unit(unit, to)?, game, field),
    move_units(moves: Vec<UnitMove>, field: Option<bool>) => {
        let moves: Vec<(Place, Point)> = moves.into_iter().map(|UnitMove { unit, to }| (unit, to)).collect();
        state(game.move_units(&moves)?, game, field)
    },
    face(unit: Place, toward: Point, field: Option<bool>) => {
        game.face(unit, toward)?;
        state(None, game, field)
    },
    advance_fight(seconds: f64, field: Option<bool>) => state(game.advance_fight(duration(seconds)?)?, game, field),
    stop_fight() => state(game.stop_fight()?, game, None),
};

/// Where one unit is to go.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct UnitMove {
    unit: Place,
    to: Point,
}

/// An id, or a place in the fight: as text, or as the object that other methods take.
pub(super) struct Who(String);

impl<'de> Deserialize<'de> for Who {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Who, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "it must be an id, or a place as `{side, slot}`")]
        enum Written {
            Id(String),
            Place(Place),
        }
        Ok(Who(match Written::deserialize(deserializer)? {
            Written::Id(id) => id,
            Written::Place(place) => place.to_string(),
        }))
    }
}

impl std::ops::Deref for Who {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

fn state(ended: Option<BattleReport>, game: &mut Game<'_>, field: Option<bool>) -> FightState {
    FightState {
        fight: if field == Some(false) { None } else { game.fight() },
        report: ended.map(BattleResult::explained),
    }
}
