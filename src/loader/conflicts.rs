//! Notes where two mods, neither of which knows of the other, set the same thing.

use super::Mod;
use crate::Diagnostic;
use crate::source::Span;

/// Says that the mods of two places both did `what`, unless the winner builds on the loser.
pub(crate) fn note_conflict(mods: &[Mod], what: &str, winner: &Span, loser: &Span) -> Option<Diagnostic> {
    let owner = |span: &Span| mods.iter().find(|owner| owner.id == span.file.mod_id);
    let (won, lost) = (owner(winner)?, owner(loser)?);
    (!won.builds_on(lost)).then(|| {
        Diagnostic::note(format!("`{}` and `{won}` both {what}; `{won}` wins", lost.id, won = won.id))
            .with_code("conflict")
            .with_note(format!("it overrides {loser}"))
            .with_hint("to choose the winner, add the other mod to its `depends`")
            .grouped(format!("conflict of {} and {}", lost.id, won.id))
            .at(winner)
    })
}
