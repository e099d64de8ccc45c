//! The small values that events are made of.

use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value as Json};

use crate::Id;
use crate::content::Kind;

choice! {
    /// One of the two sides of a battle.
    pub Side {
        /// The side whose outcome a battle reports.
        #[default]
        Attacker = "attacker",
        /// The other side.
        Defender = "defender",
    }
}

impl Side {
    /// The opposing side.
    pub fn other(self) -> Side {
        if self == Side::Attacker { Side::Defender } else { Side::Attacker }
    }
}

choice! {
    /// How a battle went, for one side.
    pub Outcome {
        /// That side won.
        Win = "WIN",
        /// Neither won.
        Draw = "DRAW",
        /// That side lost.
        #[default]
        Loss = "LOSS",
    }
}

impl Outcome {
    /// Turns the attacker's outcome into that of `side`, and back.
    pub fn seen_by(self, side: Side) -> Outcome {
        match (side, self) {
            (Side::Defender, Outcome::Win) => Outcome::Loss,
            (Side::Defender, Outcome::Loss) => Outcome::Win,
            _ => self,
        }
    }
}

choice! {
    /// How a battle is resolved between its start and end phases.
    #[non_exhaustive]
    pub Mode {
        /// Powers are calculated and compared.
        #[default]
        Clash = "clash",
        /// Units take turns and use abilities.
        Encounter = "encounter",
    }
}

/// What a [`PowerChanged`](super::Event::PowerChanged) event changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PowerChange {
    /// The unit's own `get_power_modifier` returned this factor.
    Factor,
    /// Its multiplier was multiplied by this.
    Multiplier,
    /// This was added to its flat bonus.
    Flat,
    /// Its variance was locked at this.
    Variance,
    /// It was eliminated.
    Eliminated,
    /// Its calculated power was replaced by this.
    Set,
}

/// A place on the plane, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Metres from the origin, towards the defenders.
    pub x: f64,
    /// Metres from the origin, across the field.
    pub y: f64,
}

impl Point {
    /// The point at these coordinates.
    pub fn new(x: f64, y: f64) -> Point {
        Point { x, y }
    }

    /// Metres to `other`.
    pub fn distance(self, other: Point) -> f64 {
        ((self.x - other.x).powi(2) + (self.y - other.y).powi(2)).sqrt()
    }
}

/// A unit or entity, as an event names it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct UnitRef {
    /// Its id. In a battle two units may share one.
    #[serde(rename = "unit")]
    pub id: Id,
    /// What players see.
    #[serde(rename = "unit_name")]
    pub name: Id,
    /// Its side, in a battle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// Its slot on that side, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<u32>,
}

/// Who and what made something happen.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Cause {
    /// The holder or user.
    pub unit: Option<UnitRef>,
    /// `skill`, `buff`, `ability` or another kind; empty when the host or a scenario did it.
    pub kind: Id,
    /// The id of that skill, buff or ability.
    pub id: Id,
    /// Its name.
    pub name: Id,
}

impl Serialize for Cause {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if let Some(unit) = &self.unit {
            map.serialize_entry("unit", &unit.id)?;
            map.serialize_entry("unit_name", &unit.name)?;
            if let Some(side) = unit.side {
                map.serialize_entry("side", &side)?;
            }
            if let Some(slot) = unit.slot {
                map.serialize_entry("slot", &slot)?;
            }
        }
        if !self.kind.is_empty() {
            map.serialize_entry(&self.kind, &self.id)?;
            map.serialize_entry("source_name", &self.name)?;
        }
        map.end()
    }
}

impl<'de> Deserialize<'de> for Cause {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Cause, D::Error> {
        let written = Json::Object(Map::deserialize(deserializer)?);
        let unit = written.get("unit").map(|_| UnitRef::deserialize(&written)).transpose();
        let text = |key: &str| written[key].as_str().map(Id::from);
        let mut kinds = Kind::KNOWN.into_iter().chain([Kind::Other]).map(Kind::name);
        let (kind, id) = kinds.find_map(|kind| Some((kind.into(), text(kind)?))).unwrap_or_default();
        Ok(Cause {
            unit: unit.map_err(serde::de::Error::custom)?,
            kind,
            id,
            name: text("source_name").unwrap_or_default(),
        })
    }
}

/// One step from a roll to the attack, defence, damage or healing that it became.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// What happened, such as `DR 5`.
    pub label: String,
    /// The amount after it.
    pub value: f64,
}

/// The sum of one effect over the player's collection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CollectionTotal {
    /// The effect's `Key`.
    pub key: Id,
    /// The key as players see it.
    pub name: Id,
    /// The sum.
    pub value: f64,
    /// Whether it is shown with `%`.
    pub percent: bool,
}
