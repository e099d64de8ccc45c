//! Areas that stay on the field: lasting abilities, traps and trails.

use serde::{Deserialize, Serialize};

use super::geometry::SLACK;
use super::using::Use;
use super::{Area, Casting};
use crate::Id;
use crate::battle::{Arg, Call, Role, Stage};
use crate::content::{AreaShape, Data, Hook, Kind, Prevented, Team};
use crate::event::{Cause, Event, Point};
use crate::world::Micros;

/// Pieces of trail that one move may leave, however far it goes.
const MOST_PIECES: usize = 64;
/// Traps at which one move may be stopped. Any further ones go off when it has ended.
const MOST_HALTS: usize = 8;

/// What an area is to be like.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Placement {
    pub area: Area,
    /// Whom it catches, from its owner's side.
    pub team: Team,
    pub duration: Option<Micros>,
    /// How many times it fires before it is spent.
    pub triggers: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Zone {
    pub number: u64,
    pub owner: u32,
    pub ability: Id,
    /// The affect whose `on_enter` it calls. Without one, the ability strikes again.
    affect: Option<u32>,
    pub placement: Placement,
    ends: Option<Micros>,
    /// The pieces of a trail share one, and count as one area.
    group: u64,
}

/// A unit's promise to leave areas behind it as it moves.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Trail {
    pub(super) owner: u32,
    ability: Id,
    affect: u32,
    piece: Placement,
    ends: Micros,
    last: Option<Point>,
    group: u64,
}

impl Stage<'_> {
    pub fn place_area(&mut self, owner: u32, ability: &Id, affect: Option<u32>, placement: Placement) {
        self.add_zone(owner, ability, affect, placement, None);
    }

    fn add_zone(&mut self, owner: u32, ability: &Id, affect: Option<u32>, placement: Placement, group: Option<u64>) {
        if self.field().zones.len() >= self.cx.content.limits.units {
            let oldest = self.field().zones.first().map(|zone| zone.number);
            self.remove_zones(|zone| Some(zone.number) == oldest);
        }
        let (number, ends) =
            (self.world.next_number(), placement.duration.map(|duration| self.world.now.saturating_add(duration)));
        let zone =
            Zone { number, owner, ability: ability.clone(), affect, placement, ends, group: group.unwrap_or(number) };
        let area = placement.area;
        self.tell(|stage| Event::AreaPlaced {
            cause: stage.zone_cause(&zone),
            area: number,
            shape: area.shape.name().into(),
            at: area.at,
            toward: area.far_end(),
            radius: area.radius,
        });
        self.world.revision += 1;
        self.field_mut().zones.push(zone);
    }

    pub fn start_trail(&mut self, owner: u32, ability: &Id, affect: u32, piece: Placement, duration: Micros) {
        let (group, ends) = (self.world.next_number(), self.world.now.saturating_add(duration));
        let trail = Trail { owner, ability: ability.clone(), affect, piece, ends, last: self.position(owner), group };
        self.add_zone(
            owner,
            ability,
            Some(affect),
            Placement { area: Area { at: trail.last, ..piece.area }, ..piece },
            Some(group),
        );
        let trails = &mut self.field_mut().trails;
        trails.retain(|other| (other.owner, &other.ability, other.affect) != (owner, ability, affect));
        trails.push(trail);
    }

    fn zone_cause(&self, zone: &Zone) -> Cause {
        self.cx
            .content
            .abilities
            .get(&zone.ability)
            .map(|ability| self.cause_of(Some(zone.owner), Kind::Ability, &ability.head))
            .unwrap_or_default()
    }

    fn remove_zones(&mut self, unwanted: impl Fn(&Zone) -> bool) {
        let removed: Vec<u64> =
            self.field_mut().zones.extract_if(.., |zone| unwanted(zone)).map(|zone| zone.number).collect();
        removed.into_iter().for_each(|area| self.tell(|_| Event::AreaRemoved { area }));
    }

    /// Removes the areas and trails whose time is up, of the units that `owned` picks.
    pub(super) fn expire_areas(&mut self, owned: impl Fn(u32) -> bool) {
        let now = self.world.now;
        self.remove_zones(|zone| owned(zone.owner) && zone.ends.is_some_and(|ends| ends <= now));
        self.field_mut().trails.retain(|trail| !owned(trail.owner) || trail.ends > now);
    }

    pub(super) fn clear_areas(&mut self) {
        self.remove_zones(|_| true);
    }

    /// Puts a unit somewhere, by its own steps or another's push. It meets what lies on the way, and stays in a trap that
    /// fells, holds or moves it.
    pub fn displace(&mut self, unit: u32, to: Point) {
        let is_held = |stage: &Self| {
            [Prevented::Movement, Prevented::Actions]
                .map(|what| stage.world.entity(unit).prevented_by(stage.cx.content, what).is_some())
        };
        let (to, held_before, mut met) = (to.on_the_field(), is_held(self), Vec::new());
        for _ in 0..MOST_HALTS {
            let Some(halt) = self.next_trap(unit, to, &met).filter(|halt| halt.distance(to) > SLACK) else { break };
            self.cover_ground(unit, halt, &mut met);
            if !self.is_standing(unit) || is_held(self) != held_before || self.position(unit) != Some(halt) {
                return;
            }
        }
        self.cover_ground(unit, to, &mut met);
    }

    /// Where on its way a unit is deepest in the first trap that it has not `met`.
    fn next_trap(&self, unit: u32, to: Point, met: &[u64]) -> Option<Point> {
        let from = self.position(unit)?;
        let traps = self.field().zones.iter().filter(|zone| {
            zone.placement.triggers.is_some()
                && !met.contains(&zone.group)
                && self.is_on_team(zone.owner, unit, zone.placement.team)
        });
        traps
            .filter_map(|zone| zone.placement.area.deepest_between(from, to))
            .min_by(|a, b| from.distance(*a).total_cmp(&from.distance(*b)))
    }

    /// One straight stretch of a move. `met` has the groups of areas that the move has sprung so far.
    fn cover_ground(&mut self, unit: u32, to: Point, met: &mut Vec<u64>) {
        let from = self.body_mut(unit).and_then(|body| body.position.replace(to));
        self.world.revision += 1;
        if from != Some(to) {
            self.tell(|stage| Event::Moved { unit: stage.world.unit_ref(unit), from, to });
        }
        let Some(from) = from else { return };
        self.lay_trails(unit, to);
        let groups: Vec<u64> = self
            .field()
            .zones
            .iter()
            .filter(|zone| zone.placement.area.covers(Some(from)))
            .map(|zone| zone.group)
            .collect();
        // A trap that was laid under a unit's feet goes off at its first step.
        let sprung = self.spring(unit, |zone| {
            (zone.placement.triggers.is_some() || !groups.contains(&zone.group))
                && !met.contains(&zone.group)
                && zone.placement.area.crossed_by(from, to)
        });
        met.extend(sprung);
    }

    fn lay_trails(&mut self, unit: u32, to: Point) {
        for index in 0..self.field().trails.len() {
            let trail = self.field().trails[index].clone();
            let (spacing, mut last) = (trail.piece.area.radius.max(0.1), trail.last.unwrap_or(to));
            let Some(direction) = last.direction_to(to).filter(|_| trail.owner == unit) else { continue };
            for _ in 0..((last.distance(to) / spacing) as usize).min(MOST_PIECES) {
                last = last.plus(direction, spacing);
                let area = Area::new(AreaShape::Circle, Some(last), direction, trail.piece.area.radius, None);
                self.add_zone(
                    unit,
                    &trail.ability,
                    Some(trail.affect),
                    Placement { area, ..trail.piece },
                    Some(trail.group),
                );
            }
            self.field_mut().trails[index].last = Some(last);
        }
    }

    /// What a unit suffers for starting its turn where it is.
    pub(super) fn stand_in_areas(&mut self, unit: u32) {
        let position = self.position(unit);
        self.spring(unit, |zone| zone.placement.area.covers(position));
    }

    /// Gives the groups of the areas that caught the unit.
    fn spring(&mut self, unit: u32, catches: impl Fn(&Zone) -> bool) -> Vec<u64> {
        let mut caught: Vec<Zone> = Vec::new();
        for zone in self
            .field()
            .zones
            .iter()
            .filter(|zone| self.is_on_team(zone.owner, unit, zone.placement.team) && catches(zone))
        {
            caught.extend(caught.iter().all(|earlier| earlier.group != zone.group).then(|| zone.clone()));
        }
        for zone in &caught {
            // An earlier area may have felled the unit, or used this one up.
            let is_standing = self.is_standing(unit);
            let Some(live) = self.field_mut().zones.iter_mut().find(|live| live.number == zone.number && is_standing)
            else {
                continue;
            };
            live.placement.triggers = live.placement.triggers.map(|left| left.saturating_sub(1));
            self.tell(|stage| Event::AreaTriggered {
                cause: stage.zone_cause(zone),
                area: zone.number,
                target: stage.world.unit_ref(unit),
            });
            self.remove_zones(|zone| zone.placement.triggers == Some(0));
            self.fire(zone, unit);
        }
        caught.iter().map(|zone| zone.group).collect()
    }

    fn fire(&mut self, zone: &Zone, unit: u32) {
        let content = self.cx.content;
        let Some(ability) = content.abilities.get(&zone.ability) else { return };
        let Some(affect) = zone.affect else {
            let mut using = Use {
                user: zone.owner,
                ability: zone.ability.clone(),
                pending: vec![unit],
                aim: zone.placement.area.at,
                ..Use::default()
            };
            self.strike_all(&mut using, ability);
            return self.run_affects(&using, ability, false);
        };
        let code = ability.affects.get(affect as usize).and_then(|affect| affect.code);
        if let Some(code) = code.filter(|code| content.binding(*code).hooks.has(Hook::OnEnter)) {
            // A push may spring this in the middle of another ability, whose aim and secrecy are not the trap's.
            let casting = Casting { aim: zone.placement.area.at, ..Casting::default() };
            let outer = std::mem::replace(&mut self.field_mut().casting, casting);
            let call = Call { code, hook: Hook::OnEnter, owner: zone.owner, role: Role::Ability(affect) };
            self.call(call, &[Arg::Data(&Data::Entity(unit))]);
            self.field_mut().casting = outer;
        }
    }
}
