//! Savepoints of all that a stage can change. They nest, and serve a failed hook, a refused call and a trial alike.

use super::{Fight, Stage, Venue};
use crate::Result;
use crate::event::Event;
use crate::journal::Mark;
use crate::random::Position;
use crate::world::WorldMark;

/// It must be committed or rolled back, the innermost first.
#[must_use]
pub(crate) struct Savepoint {
    world: WorldMark,
    dice: Position,
    events: usize,
    requests: usize,
    explained: usize,
    venue: VenueMark,
}

enum VenueMark {
    Nothing,
    Battle(Mark),
    PausedFight(Box<FightMark>),
}

struct FightMark {
    world: WorldMark,
    opening: WorldMark,
    battle: Mark,
    dice: Position,
}

impl Savepoint {
    pub(super) fn dice(&self) -> Position {
        self.dice.clone()
    }
}

impl Fight {
    #[inline(never)]
    fn savepoint(&mut self) -> Box<FightMark> {
        Box::new(FightMark {
            world: self.world.savepoint(),
            opening: self.opening.savepoint(),
            battle: self.battle.savepoint(),
            dice: self.random.position(),
        })
    }

    #[inline(never)]
    fn commit(&mut self, mark: &FightMark) {
        self.world.commit(mark.world);
        self.opening.commit(mark.opening);
        self.battle.commit(mark.battle);
    }

    fn roll_back(&mut self, mark: FightMark) {
        self.world.roll_back(mark.world);
        self.opening.roll_back(mark.opening);
        self.battle.roll_back(mark.battle);
        self.random.rewind(mark.dice);
    }
}

impl Stage<'_> {
    #[inline]
    pub fn savepoint(&mut self) -> Savepoint {
        let venue = match &mut self.venue {
            Venue::Battle(battle) => VenueMark::Battle(battle.savepoint()),
            Venue::Session(Some(fight)) => VenueMark::PausedFight(fight.savepoint()),
            Venue::Session(None) => VenueMark::Nothing,
        };
        Savepoint {
            world: self.world.savepoint(),
            dice: self.cx.random.position(),
            events: self.cx.log.mark(),
            requests: self.requests.len(),
            explained: self.explained.len(),
            venue,
        }
    }

    #[inline]
    pub(super) fn has_changed_since(&self, savepoint: &Savepoint) -> bool {
        let has_battle_changed = match (&self.venue, &savepoint.venue) {
            (Venue::Battle(battle), VenueMark::Battle(mark)) => battle.has_changed_since(*mark),
            _ => false,
        };
        has_battle_changed || self.world.has_changed_since(savepoint.world)
    }

    #[inline]
    pub fn commit(&mut self, savepoint: Savepoint) {
        self.world.commit(savepoint.world);
        match (&mut self.venue, savepoint.venue) {
            (Venue::Battle(battle), VenueMark::Battle(mark)) => battle.commit(mark),
            (Venue::Session(Some(fight)), VenueMark::PausedFight(mark)) => fight.commit(&mark),
            _ => {}
        }
    }

    /// Takes back all that has happened since a savepoint, and gives the events that told of it.
    #[cold]
    pub fn roll_back(&mut self, savepoint: Savepoint) -> Vec<Event> {
        self.world.roll_back(savepoint.world);
        match (&mut self.venue, savepoint.venue) {
            (Venue::Battle(battle), VenueMark::Battle(mark)) => battle.roll_back(mark),
            (Venue::Session(Some(fight)), VenueMark::PausedFight(mark)) => fight.roll_back(*mark),
            _ => {}
        }
        self.cx.random.rewind(savepoint.dice);
        self.requests.truncate(savepoint.requests);
        self.explained.truncate(savepoint.explained);
        self.cx.log.rewind(savepoint.events)
    }

    /// Rolls back a host's call that was refused or only asked, but for what would otherwise go wrong again each time:
    /// a hook that failed in it stays reported and off. An ability's refusal stays an event, as does the cue of an
    /// unknown action.
    #[cold]
    pub fn roll_back_call(&mut self, savepoint: Savepoint) {
        let off = self.world.list_switched_off();
        let off_in_fight =
            if let Venue::Session(Some(fight)) = &self.venue { fight.world.list_switched_off() } else { Vec::new() };
        for event in self.roll_back(savepoint) {
            match event {
                Event::Diagnostic { diagnostic } if diagnostic.span().is_some() => self.cx.log.report(diagnostic),
                Event::AbilityRefused { .. } | Event::Cue { .. } => self.cx.log.push(|| event),
                _ => {}
            }
        }
        self.world.switch_off_again(off);
        if let Venue::Session(Some(fight)) = &mut self.venue {
            fight.world.switch_off_again(off_in_fight);
        }
    }

    /// Makes a host's call, which changes nothing if it is refused.
    #[inline]
    pub fn all_or_nothing<T>(&mut self, call: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let savepoint = self.savepoint();
        let result = call(self);
        match result {
            Ok(_) => self.commit(savepoint),
            Err(_) => self.roll_back_call(savepoint),
        }
        result
    }

    /// Answers a host's question, which changes nothing.
    pub fn without_effect<T>(&mut self, question: impl FnOnce(&mut Self) -> T) -> T {
        let savepoint = self.savepoint();
        let answer = question(self);
        self.roll_back_call(savepoint);
        answer
    }
}
