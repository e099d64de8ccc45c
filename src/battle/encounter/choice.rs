//! What a host, a player or a policy can decide, and carrying that out.

use serde::{Deserialize, Serialize};

use super::Step;
use super::geometry::SLACK;
use crate::battle::{Arg, Stage};
use crate::content::{Data, Hook, Kind, Prevented};
use crate::event::{Event, Point, Side, UnitRef};
use crate::expr::number_text;
use crate::{Diagnostic, Id, Result};

/// Names one unit of a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    /// Ends the turn, or declines to react.
    Pass,
    /// Leaves this decision to the unit's policy.
    Auto,
}

impl Choice {
    /// Uses an ability on these units.
    pub fn ability(id: &str, targets: impl IntoIterator<Item = Place>) -> Choice {
        Choice::Use { ability: id.into(), targets: targets.into_iter().collect(), aim: None }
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

/// A choice that cannot be carried out. `code` says why to a program.
pub(super) fn refusal(code: &'static str, reason: impl Into<String>) -> Diagnostic {
    Diagnostic::error(reason).with_code(code)
}

impl Stage<'_> {
    pub fn unit_at(&self, place: Place) -> Result<u32> {
        let found = self.fight().on_side(place.side).find(|&unit| self.fight().unit(unit).slot == place.slot);
        found.ok_or_else(|| refusal("target", format!("there is no {} in slot {}", place.side.name(), place.slot)))
    }

    pub(super) fn place_of(&self, unit: u32) -> Place {
        Place { side: self.fight().side_of(unit), slot: self.fight().unit(unit).slot }
    }

    /// Carries out the choice of whoever the fight is waiting for. A refused choice changes nothing.
    pub fn decide(&mut self, choice: &Choice) -> Result<()> {
        let unit = self.decider().ok_or_else(|| refusal("no_decision", "the fight is not waiting for a decision"))?;
        if *choice == Choice::Auto {
            self.follow_policy(unit);
            return Ok(());
        }
        if self.field().step == Step::Using {
            return self.react(choice);
        }
        let next = match choice {
            Choice::Use { ability, targets, aim } => {
                let targets = targets.iter().map(|place| self.unit_at(*place)).collect::<Result<Vec<_>>>()?;
                self.field_mut().using = Some(self.begin_use(unit, ability, &targets, *aim, false)?);
                Step::Using
            }
            Choice::Charge { ability } => self.charge(unit, ability).map(|()| Step::TurnEnd)?,
            Choice::Move { to } => self.walk(unit, to.on_the_field()).map(|()| Step::Deciding)?,
            Choice::Sneak => {
                self.body_mut(unit).into_iter().for_each(|body| body.sneaking = true);
                self.tell(|stage| Event::TurnSkipped { unit: stage.world.unit_ref(unit), reason: "sneaking".into() });
                Step::TurnEnd
            }
            Choice::Pass | Choice::Auto => Step::TurnEnd,
        };
        let field = self.field_mut();
        (field.step, field.decisions) = (next, field.decisions.saturating_add(1));
        Ok(())
    }

    pub fn charge(&mut self, unit: u32, id: &str) -> Result<()> {
        let ability = self.owned_ability(unit, id)?;
        let offer = self.offer(unit, ability);
        if !offer.chargeable {
            let unready = offer.refusal.filter(|refused| refused.code() != Some("range"));
            return Err(
                unready.unwrap_or_else(|| refusal("charge", format!("{} cannot be charged now", ability.head.name)))
            );
        }
        self.body_mut(unit).into_iter().for_each(|body| body.charged = Some(ability.head.id().clone()));
        self.tell(|stage| Event::Charging { cause: stage.cause_of(Some(unit), Kind::Ability, &ability.head) });
        Ok(())
    }

    /// Metres that a unit may still walk in this turn.
    pub(super) fn movement_left(&self, unit: u32) -> f64 {
        let entity = self.world.entity(unit);
        if self.position(unit).is_none() || entity.prevented_by(self.cx.content, Prevented::Movement).is_some() {
            return 0.0;
        }
        let allowed = entity.stat_or("Movement", self.rules.movement.0);
        (allowed - self.field().moved).max(0.0)
    }

    fn walk(&mut self, unit: u32, to: Point) -> Result<()> {
        let from = self.position(unit).ok_or_else(|| refusal("movement", "this fight has no positions"))?;
        let (metres, left) = (from.distance(to), self.movement_left(unit));
        if metres > left + SLACK.sqrt() {
            return Err(refusal(
                "movement",
                format!("that is {} m away, and {} m of movement is left", number_text(metres), number_text(left)),
            ));
        }
        self.field_mut().moved += metres;
        self.go(unit, to);
        Ok(())
    }

    /// Moves a unit of its own will, which its skills and buffs may lead astray.
    pub fn go(&mut self, unit: u32, mut to: Point) {
        for call in self.calls(unit, Hook::ModifyMove) {
            to = point_of(&self.call(call, &[Arg::Data(&point_data(to))])).unwrap_or(to);
        }
        let direction = self.position(unit).and_then(|from| from.direction_to(to));
        self.body_mut(unit).into_iter().for_each(|body| body.facing = direction.unwrap_or(body.facing));
        self.displace(unit, to);
    }
}

pub(crate) fn point_data(point: Point) -> Data {
    Data::object([("x", Data::Number(point.x)), ("y", Data::Number(point.y))])
}

pub(crate) fn point_of(data: &Data) -> Option<Point> {
    Some(Point::new(data.get("x").number()?, data.get("y").number()?).on_the_field())
}
