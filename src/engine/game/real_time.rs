//! A fight that a game loop drives, frame by frame.

use std::time::Duration;

use super::battles::check_finite;
use super::{Game, micros_of};
use crate::battle::encounter::{Aiming, Refusal, movement, options, projectiles, real_time};
use crate::battle::{Resolution, Stage};
use crate::{BattleReport, Place, Point, Result};

/// Fights in real time. A method that can end one gives its report when it does.
impl Game<'_> {
    fn in_real_time(
        &mut self,
        act: impl FnOnce(&mut Stage<'_>) -> Result<(), Refusal>,
    ) -> Result<Option<BattleReport>> {
        let ended = self.play().go_on(Some(Resolution::RealTime), |stage, _| act(stage))?;
        Ok(self.report(ended))
    }

    /// Uses an ability on units, or at a point. It is refused as [`Game::decide`] would refuse it.
    pub fn cast(
        &mut self,
        user: Place,
        ability: &str,
        targets: &[Place],
        aim: Option<Point>,
    ) -> Result<Option<BattleReport>> {
        check_finite(aim)?;
        self.in_real_time(|stage| {
            let targets = Place::find_all(targets, stage.scene())?;
            real_time::cast(stage, user.find(stage.scene())?, ability, Aiming::At(&targets, aim))
        })
    }

    /// Uses an ability that the host's own physics says has hit these units. Costs and cooldowns apply, and it can crit.
    /// Range and the target's defence do not.
    pub fn cast_hitting(&mut self, user: Place, ability: &str, hit: &[Place]) -> Result<Option<BattleReport>> {
        self.in_real_time(|stage| {
            let hit = Place::find_all(hit, stage.scene())?;
            real_time::cast(stage, user.find(stage.scene())?, ability, Aiming::Hitting(&hit))
        })
    }

    /// Pays for an ability and starts its cooldown, and gives the number of a projectile for the host to fly.
    ///
    /// Each one must [`land`](Game::land), if only on nobody. It can do so after its user has fallen or left.
    pub fn launch(&mut self, user: Place, ability: &str, aim: Option<Point>) -> Result<u64> {
        check_finite(aim)?;
        self.play().within_fight(Some(Resolution::RealTime), |stage, _| {
            projectiles::launch(stage, user.find(stage.scene())?, ability, aim)
        })
    }

    /// Ends a projectile's flight, as [`Game::cast_hitting`] would hit these units. With none, an ability that has a
    /// `Radius` catches whoever is around `at`, and any other misses.
    ///
    /// # Errors
    /// With the code `no_projectile` if it has landed, or a retry has dropped it.
    pub fn land(&mut self, projectile: u64, hit: &[Place], at: Option<Point>) -> Result<Option<BattleReport>> {
        check_finite(at)?;
        self.in_real_time(|stage| projectiles::land(stage, projectile, &Place::find_remaining(hit, stage.scene())?, at))
    }

    /// Hits these units with a projectile that flies on.
    pub fn pierce(&mut self, projectile: u64, hit: &[Place]) -> Result<Option<BattleReport>> {
        self.in_real_time(|stage| projectiles::pierce(stage, projectile, &Place::find_remaining(hit, stage.scene())?))
    }

    /// Charges an ability, for one that needs it or deals more with it.
    pub fn charge(&mut self, user: Place, ability: &str) -> Result<()> {
        self.play().within_fight(Some(Resolution::RealTime), |stage, _| {
            options::charge(stage, user.find(stage.scene())?, ability)
        })
    }

    /// Moves a unit of its own will, unless it is rooted. It then faces the way that it went, and meets the traps on its path.
    pub fn move_unit(&mut self, unit: Place, to: Point) -> Result<Option<BattleReport>> {
        check_finite([to])?;
        self.in_real_time(|stage| movement::steer(stage, unit.find(stage.scene())?, to))
    }

    /// Puts units where the host's own physics has them, whatever roots them. They meet the traps and areas on their
    /// paths, and the moves themselves are no events. A unit that has left is passed over.
    pub fn move_units(&mut self, moves: &[(Place, Point)]) -> Result<Option<BattleReport>> {
        check_finite(moves.iter().map(|(_, to)| *to))?;
        self.in_real_time(|stage| {
            for &(place, to) in moves {
                if let Some(unit) = place.find_unless_gone(stage.scene())? {
                    movement::carry(stage, unit, to);
                }
            }
            Ok(())
        })
    }

    /// Moves the fight's clock on, and the game's with it. Cooldowns, buffs, traps and summons follow.
    pub fn advance_fight(&mut self, by: Duration) -> Result<Option<BattleReport>> {
        let ended = self.play().advance_fight(micros_of(by))?;
        Ok(self.report(ended))
    }
}
