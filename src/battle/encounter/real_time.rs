//! Abilities without turns: for an action game's loop, and for one use outside any battle.

use super::choice::refusal;
use crate::Result;
use crate::battle::{Fight, Fighter, Host, Matchup, Phase, Stage};
use crate::content::{Kind, Prevented};
use crate::event::{Event, Mode, Point};
use crate::world::Micros;

impl Stage<'_> {
    /// Uses an ability at once. With `certain`, `targets` are those whom the host says it hit. A refusal is also an event.
    pub fn cast(&mut self, user: u32, id: &str, targets: &[u32], aim: Option<Point>, certain: bool) -> Result<()> {
        let ability = self.cx.content.abilities.require(id)?;
        let mut using = self.begin_use(user, id, targets, aim, certain).inspect_err(|refused| {
            let reason = refused.message().to_owned();
            self.tell(|stage| Event::AbilityRefused {
                cause: stage.cause_of(Some(user), Kind::Ability, &ability.head),
                reason,
            });
        })?;
        while self.carry_out(&mut using).is_none() {
            self.react_by_policy(&mut using);
        }
        Ok(())
    }

    /// Moves a unit as its player steers it.
    pub fn steer(&mut self, unit: u32, to: Point) -> Result<()> {
        let entity = self.world.entity(unit);
        match entity.prevented_by(self.cx.content, Prevented::Movement) {
            _ if entity.dead => Err(refusal("fallen", format!("{} has fallen", entity.name))),
            Some(hold) => Err(refusal("prevented", format!("{} cannot move: {hold}", entity.name))),
            None => {
                self.go(unit, to.on_the_field());
                Ok(())
            }
        }
    }

    /// Moves the clock on. Each `RoundMs` counts as a round, in which every unit's turn starts and ends at once.
    pub fn run_clock_to(&mut self, until: Micros) {
        for _ in 0..self.cx.content.limits.rounds {
            let start = self.field().next_round;
            if start > until {
                break;
            }
            self.pass_time(start);
            self.field_mut().next_round = start.saturating_add(self.world.turn_length.max(1));
            self.start_round();
            for unit in self.standing().collect::<Vec<_>>() {
                self.open_turn(unit);
                self.close_turn(unit);
            }
        }
        let field = self.field_mut();
        field.next_round = field.next_round.max(until.saturating_add(1));
        self.pass_time(until);
    }

    fn pass_time(&mut self, until: Micros) {
        self.advance_to(until);
        self.expire(|_| true);
    }

    /// One use of an ability between two of the session's entities, whatever their teams.
    pub fn use_outside_battle(&mut self, user: &str, ability: &str, target: Option<&str>) -> Result<()> {
        let other = target.filter(|target| *target != user);
        let matchup = Matchup::new([Fighter::entity(user)], other.map(Fighter::entity)).real_time();
        let mut fight = Fight::copy_units(self, &matchup, true)?;
        (fight.battle.casual, fight.battle.mode, fight.battle.phase) = (true, Mode::Encounter, Phase::Turns);
        fight.world.entities.iter_mut().for_each(|entity| entity.place = None);
        fight.world.signals.clear();
        // It draws on the session's own stream, forced draws included.
        std::mem::swap(&mut fight.random, self.cx.random);
        let mut host = Host { content: self.cx.content, scripts: self.scripts, log: self.cx.log };
        let mut stage = fight.stage(&mut host);
        stage.open_encounter();
        let outcome = stage.cast(0, ability, target.map(|_| u32::from(other.is_some())).as_slice(), None, false);
        // There is no field to wait on: the target walks into what was placed, and what was summoned leaves again.
        if other.is_some() {
            stage.stand_in_areas(1);
        }
        stage.clear_areas();
        for summon in 1 + u32::from(other.is_some())..stage.fight().units.len() as u32 {
            stage.dismiss(summon);
        }
        std::mem::swap(&mut fight.random, self.cx.random);
        fight.commit(self);
        outcome
    }
}
