//! What a host, a player or a policy can decide.

use serde::{Deserialize, Deserializer, Serialize, de};

use super::Refusal;
use super::targeting::Targets;
use crate::Id;
use crate::battle::Scene;
use crate::event::{Point, Side, UnitRef};
use crate::id::EntityId;

/// Names one unit of a fight, and never another. It is read from JSON as an object, or as a text such as `defender:2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Place {
    /// Its side.
    pub side: Side,
    /// Its slot on that side, from 1.
    pub slot: u32,
}

impl Place {
    /// The attacker in this slot.
    pub fn attacker(slot: u32) -> Place {
        Place { side: Side::Attacker, slot }
    }

    /// The defender in this slot.
    pub fn defender(slot: u32) -> Place {
        Place { side: Side::Defender, slot }
    }
}

/// As in `defender:2`. Any call that takes an entity's id takes this too.
impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.side.name(), self.slot)
    }
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Place, D::Error> {
        deserializer.deserialize_any(PlaceVisitor)
    }
}

#[derive(Deserialize)]
#[serde(remote = "Place")]
struct PlaceFields {
    side: Side,
    slot: u32,
}

struct PlaceVisitor;

impl<'de> de::Visitor<'de> for PlaceVisitor {
    type Value = Place;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(r#"a place, such as "defender:2" or {"side": "defender", "slot": 2}"#)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Place, E> {
        Place::from_text(text).ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<Place, A::Error> {
        PlaceFields::deserialize(de::value::MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, fields: A) -> Result<Place, A::Error> {
        PlaceFields::deserialize(de::value::SeqAccessDeserializer::new(fields))
    }
}

impl UnitRef {
    /// Its side and slot, if it is in a battle.
    pub fn place(&self) -> Option<Place> {
        Some(Place { side: self.side?, slot: self.slot? })
    }
}

/// An answer to a [`Decision`](crate::Decision). In JSON, an object whose `type` is the variant's name in snake case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Choice {
    /// Uses an ability, or reacts with one.
    #[non_exhaustive]
    Use {
        /// Its id.
        ability: Id,
        /// May be empty for an ability that picks its own targets, is aimed at a point, or can go to its user.
        #[serde(default)]
        targets: Vec<Place>,
        /// A point to aim at.
        #[serde(default)]
        aim: Option<Point>,
    },
    /// Takes one of the decision's options, whether or not it is an ability.
    #[non_exhaustive]
    Option {
        /// Its `number`.
        number: u32,
        /// As for [`Choice::Use`]. In a script's question, an only target needs no naming.
        #[serde(default)]
        targets: Vec<Place>,
        /// A point to aim at.
        #[serde(default)]
        aim: Option<Point>,
    },
    /// Spends the turn charging an ability.
    #[non_exhaustive]
    Charge {
        /// Its id.
        ability: Id,
    },
    /// Walks to a point, within what is left of the turn's movement. The turn goes on.
    #[non_exhaustive]
    Move {
        /// Where to.
        to: Point,
    },
    /// Spends the turn slipping out of sight.
    Sneak,
    /// Ends the turn, or declines to react or to choose.
    Pass,
    /// Leaves this decision to the unit's policy.
    Auto,
}

impl Choice {
    /// Uses an ability on these units.
    pub fn ability(id: &str, targets: impl IntoIterator<Item = Place>) -> Choice {
        Choice::Use { ability: id.into(), targets: targets.into_iter().collect(), aim: None }
    }

    /// Takes the option with this number, on these units.
    pub fn option(number: u32, targets: impl IntoIterator<Item = Place>) -> Choice {
        Choice::Option { number, targets: targets.into_iter().collect(), aim: None }
    }

    /// Uses an ability at a point.
    pub fn aimed(id: &str, aim: Point) -> Choice {
        Choice::Use { ability: id.into(), targets: Vec::new(), aim: Some(aim) }
    }

    /// Spends the turn charging an ability.
    pub fn charge(id: &str) -> Choice {
        Choice::Charge { ability: id.into() }
    }

    /// Walks to a point.
    pub fn move_to(to: Point) -> Choice {
        Choice::Move { to }
    }
}

/// A [`Choice`] with its units looked up.
pub(crate) enum Action {
    Use { ability: Id, targets: Targets, aim: Option<Point> },
    Option { number: u32, targets: Targets, aim: Option<Point> },
    Charge { ability: Id },
    Move { to: Point },
    Sneak,
    Pass,
}

impl Choice {
    /// `None` for [`Choice::Auto`].
    pub(super) fn action(&self, scene: Scene<'_>) -> Result<Option<Action>, Refusal> {
        Ok(Some(match self {
            Choice::Use { ability, targets, aim } => {
                Action::Use { ability: ability.clone(), targets: Place::find_all(targets, scene)?, aim: *aim }
            }
            Choice::Option { number, targets, aim } => {
                Action::Option { number: *number, targets: Place::find_all(targets, scene)?, aim: *aim }
            }
            Choice::Charge { ability } => Action::Charge { ability: ability.clone() },
            Choice::Move { to } => Action::Move { to: *to },
            Choice::Sneak => Action::Sneak,
            Choice::Pass => Action::Pass,
            Choice::Auto => return Ok(None),
        }))
    }
}

impl Place {
    /// `a1` is the attacker in slot 1, and `d2` the defender in slot 2.
    pub(crate) fn from_tag(tag: &str) -> Option<Place> {
        match tag.split_at_checked(1)? {
            ("a", slot) => slot.parse().ok().map(Place::attacker),
            ("d", slot) => slot.parse().ok().map(Place::defender),
            _ => None,
        }
    }

    /// Reads what [`Display`](std::fmt::Display) writes.
    pub(crate) fn from_text(text: &str) -> Option<Place> {
        let (side, slot) = text.split_once(':')?;
        let side = [Side::Attacker, Side::Defender].into_iter().find(|known| known.name() == side)?;
        Some(Place { side, slot: slot.parse().ok()? })
    }

    #[inline]
    pub(crate) fn find(self, scene: Scene<'_>) -> Result<EntityId, Refusal> {
        scene.battle.and_then(|battle| battle.roster().at(self)).ok_or(Refusal::NobodyAt(self))
    }

    /// `None` for a unit that has left or been forgotten. Only a place that was never given out is refused.
    #[inline]
    pub(crate) fn find_unless_gone(self, scene: Scene<'_>) -> Result<Option<EntityId>, Refusal> {
        let highest = scene.battle.map_or(0, |battle| battle.roster().highest_slot(self.side));
        match self.find(scene) {
            Err(_) if (1..=highest).contains(&self.slot) => Ok(None),
            found => found.map(Some),
        }
    }

    /// Leaves out the units that are gone.
    pub(crate) fn find_remaining(places: &[Place], scene: Scene<'_>) -> Result<Targets, Refusal> {
        places.iter().filter_map(|place| place.find_unless_gone(scene).transpose()).collect()
    }

    pub(crate) fn find_all(places: &[Place], scene: Scene<'_>) -> Result<Targets, Refusal> {
        places.iter().map(|place| place.find(scene)).collect()
    }
}
