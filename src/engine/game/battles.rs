//! Battles: fought at once or stepped by decisions, and the units that come and go.

use super::Game;
use crate::battle::Fight;
use crate::battle::encounter::movement;
use crate::engine::native::finite;
use crate::{BattleReport, Choice, Diagnostic, FightView, Fighter, Matchup, Place, Point, Result, Side};

pub(super) fn check_finite(points: impl IntoIterator<Item = Point>) -> Result<()> {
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

    pub(super) fn report(&self, ended: Option<Box<Fight>>) -> Option<BattleReport> {
        ended.map(|fight| fight.report(&self.dispatch.library.registry, Vec::new()))
    }

    /// The fight under way as it stands, with the legal choices if it waits for one.
    pub fn fight(&mut self) -> Option<FightView> {
        self.play().view_fight()
    }

    /// Answers the decision that a turn-based fight is waiting for, and runs on to the next. Between the waves of an
    /// open-ended fight, where nobody is asked, [`Choice::Pass`] lets the next round begin.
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

    /// Brings a unit into the fight under way, and gives its place. In turns it acts last.
    ///
    /// # Errors
    /// If an id is unknown; with the code `busy` for an entity that is fighting already, and `full` at the limit of units.
    pub fn join_fight(&mut self, side: Side, fighter: impl Into<Fighter>) -> Result<Place> {
        self.change(|play| play.join_fight(side, &fighter.into()))
    }

    /// Takes a unit out of the fight for good, standing or fallen. An entity comes home as it would at the end.
    ///
    /// # Errors
    /// If no unit ever had that place. One that is gone already is no error.
    pub fn leave_fight(&mut self, unit: Place) -> Result<Option<BattleReport>> {
        let ended = self.play().leave_fight(unit)?;
        Ok(self.report(ended))
    }

    /// Turns a unit towards a point.
    pub fn face(&mut self, unit: Place, toward: Point) -> Result<()> {
        check_finite([toward])?;
        self.play().within_fight(None, |stage, _| {
            movement::face(stage, unit.find(stage.scene())?, toward);
            Ok(())
        })
    }

    /// Calls the fight off. With both sides standing it is a draw, and the end phase runs as ever.
    pub fn stop_fight(&mut self) -> Result<Option<BattleReport>> {
        let ended = self.play().stop_fight()?;
        Ok(self.report(ended))
    }
}
