//! What a host does to a fight from outside its turns: bringing units in, taking them out, and moving its clock.

use super::Play;
use crate::Result;
use crate::battle::encounter::real_time;
use crate::battle::{Fight, Fighter, Place, Resolution, joining, no_fight, time};
use crate::event::Side;
use crate::world::{Micros, Work};

impl Play<'_> {
    pub fn join_fight(&mut self, side: Side, fighter: &Fighter) -> Result<Place> {
        self.within_fight(None, |_, _| Ok(()))?;
        joining::join(&mut self.stage(), side, fighter)
    }

    /// This works in a fight that cannot go on, too, as the unit may be the very one whose mod is gone.
    pub fn leave_fight(&mut self, place: Place) -> Result<Option<Box<Fight>>> {
        let fight = self.state.fight.as_ref().ok_or_else(no_fight)?;
        if fight.battle.roster().at(place).is_some_and(|unit| fight.home_of(unit).is_some()) {
            self.follow_the_fights_clock();
        }
        let mut fight = self.state.fight.take().ok_or_else(no_fight)?;
        let left = fight.leave(&mut self.stage(), place);
        self.state.fight = Some(fight);
        left?;
        match self.go_on(None, |_, _| Ok(())) {
            Err(refusal) if refusal.code() == Some("dormant") => Ok(None),
            outcome => outcome,
        }
    }

    pub fn advance_fight(&mut self, by: Micros) -> Result<Option<Box<Fight>>> {
        let mut left = by;
        let mut work = Work::default();
        loop {
            let ended = self.go_on(Some(Resolution::RealTime), |stage, agenda| {
                stage.cx.work = work;
                left = real_time::advance(stage, agenda, left);
                work = stage.cx.work;
                Ok(())
            })?;
            self.follow_the_fights_clock();
            if ended.is_some() || left == 0 {
                return Ok(ended);
            }
        }
    }

    fn follow_the_fights_clock(&mut self) {
        if let Some(now) = self.state.fight.as_ref().map(|fight| fight.world.now().saturating_add(fight.rewound)) {
            time::advance_to(&mut self.stage(), now);
        }
    }
}
