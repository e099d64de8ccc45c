//! Units that join a fight under way, and leave it when their time is up.

use super::Body;
use crate::battle::roster::Unit;
use crate::battle::{Call, Stage};
use crate::event::{Event, Point};
use crate::world::{Entity, Micros, Pool};
use crate::{Diagnostic, Id, Result};

/// Who is to join, and how.
#[derive(Default)]
pub(crate) struct Arrival {
    /// Without one, a bare target named after what made it.
    pub character: Option<Id>,
    pub health: Option<f64>,
    pub position: Option<Point>,
    pub duration: Option<Micros>,
    pub decoy: bool,
}

impl Stage<'_> {
    pub fn summon(&mut self, call: &Call, arrival: Arrival) -> Result<u32> {
        let (content, summoner, maker) = (self.cx.content, call.owner, self.cx.content.binding(call.code));
        if self.fight().units.len() >= content.limits.units {
            let error =
                Diagnostic::error(format!("this is past the limit of {} units in a battle", content.limits.units));
            return Err(error.with_hint("summon fewer; those that have fallen count too"));
        }
        let character = arrival.character.map(|id| content.characters.require(&id)).transpose()?;
        let mut entity = Entity::new(
            character.map_or(&maker.id, |character| character.head.id()).clone(),
            character.map(|character| character.head.id().clone()),
        );
        let (side, name) =
            (self.fight().side_of(summoner), character.map_or(&maker.name, |character| &character.head.name));
        let slot =
            self.fight().on_side(side).map(|unit| self.fight().unit(unit).slot).max().unwrap_or(0).saturating_add(1);
        let namesakes = self.world.entities.iter().filter(|other| other.id == entity.id).count();
        entity.given_name =
            Some(if namesakes == 0 { name.clone() } else { format!("{name} {}", namesakes + 1).into() });
        entity.place = Some((side, slot));
        entity.bases.extend(arrival.health.map(|health| (Id::fixed("Health"), health)));

        let beside = self.body(summoner).and_then(|body| Some(body.position?.plus(body.facing, 1.0)));
        let (position, facing) =
            (arrival.position.or(beside), self.body(summoner).map(|body| body.facing).unwrap_or_default());
        let leaves_at = arrival.duration.map(|duration| self.world.now.saturating_add(duration));
        let battle = self.fight_mut();
        let unit = battle.units.len() as u32;
        battle.units.push(Unit { side, slot, ..Unit::default() });
        battle.encounter.bodies.push(Body {
            facing,
            leaves_at,
            decoy: arrival.decoy,
            summoner: Some(summoner),
            ..Body::default()
        });
        battle.encounter.order.push(unit);
        self.world.spawn(&mut self.cx, entity);
        if let Some(battle) = self.battle.as_deref_mut() {
            // Its skills run after all others, so that a phase under way keeps its place.
            let known = battle.skills.len() as u32;
            battle.enlist(content, self.world, unit);
            battle.order.extend(known..battle.skills.len() as u32);
            battle.units[unit as usize].skills.extend(known..battle.skills.len() as u32);
        }
        let health = self.world.entity(unit).pool(Pool::Health);
        self.tell(|stage| Event::Summoned {
            cause: stage.cause(call),
            target: stage.world.unit_ref(unit),
            decoy: arrival.decoy,
            health,
        });
        position.into_iter().for_each(|position| self.displace(unit, position));
        self.work_off_signals();
        Ok(unit)
    }

    /// Takes a summon out of the fight. It does not die, so nothing is set off.
    pub fn dismiss(&mut self, unit: u32) {
        if !std::mem::replace(&mut self.world.entity_mut(unit).dead, true) {
            self.tell(|stage| Event::Dismissed { unit: stage.world.unit_ref(unit) });
        }
    }

    /// Ends the areas and summons whose time is up, of the units that `owned` picks.
    pub(super) fn expire(&mut self, owned: impl Fn(u32) -> bool) {
        self.expire_areas(&owned);
        let is_due = |&unit: &u32| {
            let body = &self.field().bodies[unit as usize];
            body.summoner.is_some_and(&owned) && body.leaves_at.is_some_and(|time| time <= self.world.now)
        };
        for unit in self.standing().filter(is_due).collect::<Vec<_>>() {
            self.dismiss(unit);
        }
    }
}
