//! A session joined to the mods: everything that a host does to a game.

mod battles;
mod collection;
mod entities;
mod hud;
mod lab;
mod real_time;
mod story;

use std::sync::Arc;
use std::time::Duration;

use super::Engine;
use super::builder::Clock;
use super::dispatch::Dispatch;
use super::languages::unknown_language;
use crate::battle::{Host, time};
use crate::event::Log;
use crate::scenario::Runner;
use crate::session::{Play, SavedMod};
use crate::world::{Definitions, Micros};
use crate::{Event, Id, Result, Session};

/// A [`Session`] that is open for play. [`Engine::open`] gives one.
///
/// It keeps the content that it was opened with, so a reload never happens in the middle of anything. Opening is
/// cheap: open one for each request or frame. Events that have not been taken are dropped with it.
///
/// Wherever a method takes `who`, that is the id of an entity, or else of a unit in the fight under way. A character's id
/// serves too, and spawns it on first use. So does a [`Place`](crate::Place) as text, such as `defender:2`.
pub struct Game<'s> {
    session: &'s mut Session,
    dispatch: Dispatch,
    log: Log,
    clock: Option<Clock>,
}

fn micros_of(time: Duration) -> Micros {
    time.as_micros().try_into().unwrap_or(Micros::MAX)
}

impl<'s> Game<'s> {
    pub(super) fn open(engine: &Engine, session: &'s mut Session) -> Game<'s> {
        let library = engine.library_in(session.language());
        let is_current = std::ptr::eq(session.bound.as_ptr(), Arc::as_ptr(&library.registry));
        let log = Log::new(true, library.registry.limits.events);
        let mut game = Game { session, dispatch: Dispatch::new(library), log, clock: None };
        if !is_current {
            game.rebind();
        }
        game.clock.clone_from(&engine.0.options.clock);
        game
    }

    fn rebind(&mut self) {
        let library = self.dispatch.library.clone();
        let session = &mut *self.session;
        let changed = session.state.stamp != library.stamp;
        let is_from_save = std::mem::take(&mut session.is_from_save);
        session.state.stamp.clone_from(&library.stamp);
        session.bound = Arc::downgrade(&library.registry);
        let enabled = || library.infos.iter().filter(|info| info.enabled);
        let played_with: Vec<Id> = session.mods.iter().map(|saved| saved.id.clone()).collect();
        session.mods.retain(|saved| library.mods.named(&saved.id).is_none());
        let missing: Vec<Id> = session.mods.iter().map(|saved| saved.id.clone()).collect();
        session
            .mods
            .splice(0..0, enabled().map(|info| SavedMod { id: info.id.clone(), version: info.version.clone() }));
        self.play().rebind(if changed { Definitions::Changed } else { Definitions::Same }, &missing);
        let unknown = self.session.language().and_then(|language| unknown_language(&library.registry, language));
        if let Some(warning) = unknown {
            self.log.report(warning.with_code("language"));
        }
        if is_from_save {
            self.play().warn_of_switched_off();
        }
        self.run(|runner| runner.rebind(changed, played_with));
    }

    /// What the rules need, with the clock brought up to date first.
    #[inline]
    fn play(&mut self) -> Play<'_> {
        let library = &*self.dispatch.library;
        let host = Host { content: &library.registry, scripts: &self.dispatch, log: &mut self.log };
        let mut play = Play { host, state: &mut self.session.state, rules: library.rules() };
        if let Some(clock) = &self.clock {
            let reading = micros_of(clock());
            let now = play.state.time_at(reading);
            play.state.clock_read = Some(reading);
            time::advance_to(&mut play.stage(), now);
        }
        play
    }

    /// Makes a change from outside the paused fight, which may take away the decision that it was waiting for.
    #[inline]
    fn change<T>(&mut self, change: impl FnOnce(&mut Play<'_>) -> Result<T>) -> Result<T> {
        let mut play = self.play();
        let result = change(&mut play)?;
        play.unstick_fight();
        Ok(result)
    }

    fn run<T>(&mut self, act: impl FnOnce(&mut Runner<'_, '_>) -> T) -> T {
        let library = self.dispatch.library.clone();
        let Play { host: Host { content, scripts, log }, state, rules } = self.play();
        let mut play = Play { host: Host { content, scripts, log }, state, rules };
        act(&mut Runner::new(&mut play, &library.scenarios, &library.vocabulary.declared))
    }

    /// The session, for example to save it.
    pub fn session(&self) -> &Session {
        self.session
    }

    /// Takes what has happened since the last call, problems included.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.log.take_since(0)
    }

    /// With this off, events are not built at all, which is faster. Problems are still reported.
    pub fn record_events(&mut self, record: bool) {
        self.log.recording = record;
    }

    /// The game's clock. It follows a real-time fight, and catches up with any other when that ends.
    pub fn now(&self) -> Duration {
        let state = &self.session.state;
        let now = self.clock.as_ref().map_or(state.world.now(), |clock| state.time_at(micros_of(clock())));
        Duration::from_micros(now.unsigned_abs())
    }

    /// Moves the clock to `now`, and runs all that has fallen due, in order. Time never goes back.
    pub fn set_time(&mut self, now: Duration) {
        let mut play = self.play();
        time::advance_to(&mut play.stage(), micros_of(now));
        play.unstick_fight();
    }

    /// Moves the clock on by this much.
    pub fn advance_clock(&mut self, by: Duration) {
        self.set_time(self.now().saturating_add(by));
    }

    /// Fixes the next random draws, each from 0 to 1, so that a test can force a rare chance or a die's face.
    pub fn force_draws(&mut self, draws: &[f64]) {
        let state = &mut self.session.state;
        let random = state.fight.as_mut().map_or(&mut state.random, |fight| &mut fight.random);
        random.force(draws.iter().copied().filter(|draw| draw.is_finite()));
    }
}

impl std::fmt::Debug for Game<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Game").field("session", &self.session).finish_non_exhaustive()
    }
}
