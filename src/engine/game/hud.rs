//! What a host shows its player of a unit and its abilities.

use super::Game;
use crate::battle::encounter::{preview, status};
use crate::content::unknown_item;
use crate::{Place, Preview, Result, UnitStatus};

/// Questions for a HUD. None changes anything or draws a die, though they run hooks.
impl Game<'_> {
    /// Someone's resources, buffs, cooldowns and abilities, in a fight or outside one.
    pub fn status(&mut self, who: &str) -> Result<UnitStatus> {
        self.play().ask(who, status::status)
    }

    /// The description of a definition, such as an `ability` or a `skill`, in someone's own numbers: at its rank, and with
    /// `{damage}` as `6–11` in place of `1d6+STR`.
    pub fn describe(&mut self, who: &str, kind: &str, id: &str) -> Result<String> {
        let content = self.dispatch.library.registry.clone();
        let (kind, table) = content.table_named(kind)?;
        let definition = table.entry(id).ok_or_else(|| unknown_item(kind, id, table))?;
        self.play().ask(who, |stage, unit| status::describe(stage, unit, definition))
    }

    /// What an ability would do to a unit of the fight under way. It runs up to a few thousand trials, so keep the result
    /// while it is on screen.
    ///
    /// # Errors
    /// If the ability or a place is unknown. That the ability cannot be used now is no error.
    pub fn preview(&mut self, user: Place, ability: &str, target: Place) -> Result<Preview> {
        self.play().within_fight(None, |stage, agenda| {
            let [user, target] = [user.find(stage.scene())?, target.find(stage.scene())?];
            preview::preview(stage, agenda, user, ability, target)
        })
    }
}
