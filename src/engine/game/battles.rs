//! Battles: fought at once, stepped by decisions, or driven by a game loop.

use std::time::Duration;

use super::{Game, micros_of};
use crate::battle::encounter::{Agenda, Aiming, Refusal, movement, options, real_time};
use crate::battle::{Fight, Resolution, Stage};
use crate::engine::native::finite;
use crate::{BattleReport, Choice, Diagnostic, FightView, Matchup, Place, Point, Result};

fn check_finite(points: impl IntoIterator<Item = Point>) -> Result<()> {
    for point in points {
        finite(point.x)?;
        finite(point.y)?;
    }
    Ok(())
}

/// Battles. A method that can end a fight gives its report when it does.
impl Game<'_> {
    /// Fights a whole battle, with every decision made by policy. Its events are in the report, and only there.
    ///
    /// # Errors
    /// If a side is empty, an id is unknown, or another fight is under way. With the code `rules` if the ruleset's
    /// script fails, and then nothing has changed.
    pub fn battle(&mut self, matchup: &Matchup) -> Result<BattleReport> {
        let mark = self.log.mark();
        let fight = self
            .play()
            .start_fight(&matchup.by_policy())?
            .ok_or_else(|| Diagnostic::error("the battle did not end"))?;
        Ok(fight.report(&self.dispatch.library.registry, self.log.take_since(mark)))
    }

    /// Starts a battle that may pause: for the decisions of a side that the host plays, or in real time.
    ///
    /// Its events come through [`Game::take_events`] as they happen, and the report of such a fight has none.
    pub fn start_fight(&mut self, matchup: &Matchup) -> Result<Option<BattleReport>> {
        let ended = self.play().start_fight(matchup)?;
        Ok(self.report(ended))
    }

    fn report(&self, ended: Option<Box<Fight>>) -> Option<BattleReport> {
        ended.map(|fight| fight.report(&self.dispatch.library.registry, Vec::new()))
    }

    fn in_fight(
        &mut self,
        needed: Option<Resolution>,
        act: impl FnOnce(&mut Stage<'_>, &mut Agenda) -> Result<(), Refusal>,
    ) -> Result<Option<BattleReport>> {
        let ended = self.play().go_on(needed, act)?;
        Ok(self.report(ended))
    }

    /// The fight under way as it stands, with the legal choices if it waits for one.
    pub fn fight(&mut self) -> Option<FightView> {
        self.play().view_fight()
    }

    /// Answers the decision that a turn-based fight is waiting for, and runs on to the next.
    ///
    /// # Errors
    /// If the choice is refused, with the reason and a code such as `range`, `cost` or `cooldown`. It costs nothing.
    /// With the code `rules` if the ruleset's script fails: the fight is then over, and has changed nothing.
    pub fn decide(&mut self, choice: &Choice) -> Result<Option<BattleReport>> {
        match choice {
            Choice::Use { aim, .. } | Choice::Option { aim, .. } => check_finite(*aim)?,
            Choice::Move { to } => check_finite([*to])?,
            _ => {}
        }
        let ended = self.play().decide(choice)?;
        Ok(self.report(ended))
    }

    /// In real time: uses an ability on units, or at a point. It is refused as [`Game::decide`] would refuse it.
    pub fn cast(
        &mut self,
        user: Place,
        ability: &str,
        targets: &[Place],
        aim: Option<Point>,
    ) -> Result<Option<BattleReport>> {
        check_finite(aim)?;
        self.in_fight(Some(Resolution::RealTime), |stage, _| {
            let targets = Place::find_all(targets, stage.scene())?;
            real_time::cast(stage, user.find(stage.scene())?, ability, Aiming::At(&targets, aim))
        })
    }

    /// In real time: uses an ability that the host's own physics says has hit these units. Costs and cooldowns apply;
    /// range and the roll to hit do not.
    pub fn cast_hitting(&mut self, user: Place, ability: &str, hit: &[Place]) -> Result<Option<BattleReport>> {
        self.in_fight(Some(Resolution::RealTime), |stage, _| {
            let hit = Place::find_all(hit, stage.scene())?;
            real_time::cast(stage, user.find(stage.scene())?, ability, Aiming::Hitting(&hit))
        })
    }

    /// In real time: charges an ability, for one that needs it or deals more with it.
    pub fn charge(&mut self, user: Place, ability: &str) -> Result<()> {
        self.in_fight(Some(Resolution::RealTime), |stage, _| {
            options::charge(stage, user.find(stage.scene())?, ability)
        })?;
        Ok(())
    }

    /// In real time: moves a unit, which then faces the way that it went. It meets the traps on its path.
    pub fn move_unit(&mut self, unit: Place, to: Point) -> Result<Option<BattleReport>> {
        check_finite([to])?;
        self.in_fight(Some(Resolution::RealTime), |stage, _| movement::steer(stage, unit.find(stage.scene())?, to))
    }

    /// Turns a unit towards a point.
    pub fn face(&mut self, unit: Place, toward: Point) -> Result<()> {
        check_finite([toward])?;
        self.in_fight(None, |stage, _| {
            movement::face(stage, unit.find(stage.scene())?, toward);
            Ok(())
        })?;
        Ok(())
    }

    /// In real time: moves the fight's clock on. Cooldowns, buffs, traps and summons follow it.
    pub fn advance_fight(&mut self, by: Duration) -> Result<Option<BattleReport>> {
        self.in_fight(Some(Resolution::RealTime), |stage, agenda| {
            real_time::advance(stage, agenda, micros_of(by));
            Ok(())
        })
    }

    /// Calls the fight off. With both sides standing it is a draw, and the end phase runs as ever.
    pub fn stop_fight(&mut self) -> Result<Option<BattleReport>> {
        let ended = self.play().stop_fight()?;
        Ok(self.report(ended))
    }
}
