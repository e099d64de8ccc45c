//! Battles: fought at once, stepped by decisions, or driven by a game loop.

use std::time::Duration;

use super::entities::finite;
use super::{Game, micros_of};
use crate::battle::{Fight, Stage};
use crate::{BattleReport, Choice, Diagnostic, FightView, Matchup, Place, Point, Result};

fn check_finite(points: impl IntoIterator<Item = Point>) -> Result<()> {
    points.into_iter().flat_map(|point| [point.x, point.y]).try_for_each(|metres| finite(metres).map(drop))
}

/// Battles. A method that can end a fight gives its report when it does.
impl Game<'_> {
    /// Fights a whole battle, with every decision made by policy. Its events are in the report, and only there.
    ///
    /// # Errors
    /// If a side is empty, an id is unknown, or another fight is under way.
    pub fn battle(&mut self, matchup: &Matchup) -> Result<BattleReport> {
        let (mark, matchup) = (self.log.mark(), Matchup { played: Vec::new(), real_time: false, ..matchup.clone() });
        let fight = self.play().start_fight(&matchup)?.ok_or_else(|| Diagnostic::error("the battle did not end"))?;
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
        real_time: Option<bool>,
        act: impl FnOnce(&mut Stage<'_>) -> Result<()>,
    ) -> Result<Option<BattleReport>> {
        if self
            .session
            .state
            .fight
            .as_ref()
            .zip(real_time)
            .is_some_and(|(fight, wanted)| fight.battle.real_time != wanted)
        {
            let error = Diagnostic::error("this call is for the other kind of fight").with_code("wrong_fight");
            return Err(error.with_hint(
                "a turn-based fight takes `decide`; a real-time one takes `cast`, `move_unit` and `advance_fight`",
            ));
        }
        let ended = self.play().in_fight(|stage| match stage.dormant_fighter() {
            Some(id) => {
                let error = Diagnostic::error(format!("this fight cannot go on, as no loaded mod defines `{id}`"));
                Err(error
                    .with_code("dormant")
                    .with_hint("bring that character back, or stop the fight, which is a draw"))
            }
            None => act(stage),
        })?;
        Ok(self.report(ended))
    }

    /// The fight under way as it stands, with the legal choices if it waits for one.
    pub fn fight(&mut self) -> Option<FightView> {
        let mut play = self.play();
        Some(play.state.fight.as_mut()?.stage(&mut play.host).view())
    }

    /// Answers the decision that a turn-based fight is waiting for, and runs on to the next.
    ///
    /// # Errors
    /// If the choice is refused, with the reason and a code such as `range`, `cost` or `cooldown`. It costs nothing.
    pub fn decide(&mut self, choice: &Choice) -> Result<Option<BattleReport>> {
        match choice {
            Choice::Use { aim, .. } => check_finite(*aim)?,
            Choice::Move { to } => check_finite([*to])?,
            _ => {}
        }
        // A reload can take a decision away, for example by stunning whoever had to make it.
        self.in_fight(Some(false), |stage| {
            if matches!(choice, Choice::Auto | Choice::Pass) && !stage.awaits_decision() {
                Ok(())
            } else {
                stage.decide(choice)
            }
        })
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
        self.cast_with(user, ability, targets, aim, false)
    }

    /// In real time: uses an ability that the host's own physics says has hit these units. Costs and cooldowns apply;
    /// range and the roll to hit do not.
    pub fn cast_hitting(&mut self, user: Place, ability: &str, hit: &[Place]) -> Result<Option<BattleReport>> {
        self.cast_with(user, ability, hit, None, true)
    }

    fn cast_with(
        &mut self,
        user: Place,
        ability: &str,
        targets: &[Place],
        aim: Option<Point>,
        certain: bool,
    ) -> Result<Option<BattleReport>> {
        self.in_fight(Some(true), |stage| {
            let targets = targets.iter().map(|place| stage.unit_at(*place)).collect::<Result<Vec<_>>>()?;
            stage.cast(stage.unit_at(user)?, ability, &targets, aim, certain)
        })
    }

    /// In real time: charges an ability, for one that needs it or deals more with it.
    pub fn charge(&mut self, user: Place, ability: &str) -> Result<()> {
        self.in_fight(Some(true), |stage| stage.charge(stage.unit_at(user)?, ability)).map(drop)
    }

    /// In real time: moves a unit, which then faces the way that it went. It meets the traps on its path.
    pub fn move_unit(&mut self, unit: Place, to: Point) -> Result<Option<BattleReport>> {
        check_finite([to])?;
        self.in_fight(Some(true), |stage| stage.steer(stage.unit_at(unit)?, to))
    }

    /// Turns a unit towards a point.
    pub fn face(&mut self, unit: Place, toward: Point) -> Result<()> {
        check_finite([toward])?;
        let turn = |stage: &mut Stage<'_>| {
            let unit = stage.unit_at(unit)?;
            let direction = stage.position(unit).and_then(|from| from.direction_to(toward));
            if let (Some(body), Some(direction)) = (stage.body_mut(unit), direction) {
                body.facing = direction;
            }
            Ok(())
        };
        self.in_fight(None, turn).map(drop)
    }

    /// In real time: moves the fight's clock on. Cooldowns, buffs, traps and summons follow it.
    pub fn advance_fight(&mut self, by: Duration) -> Result<Option<BattleReport>> {
        self.in_fight(Some(true), |stage| {
            stage.run_clock_to(stage.world.now.saturating_add(micros_of(by)));
            Ok(())
        })
    }

    /// Calls the fight off. With both sides standing it is a draw, and the end phase runs as ever.
    pub fn stop_fight(&mut self) -> Result<Option<BattleReport>> {
        let ended = self.play().in_fight(|stage| {
            stage.stop();
            Ok(())
        })?;
        Ok(self.report(ended))
    }
}
