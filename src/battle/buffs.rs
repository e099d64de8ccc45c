//! What stands between a buff and the unit that it is meant for: hooks that refuse it, and its covering a whole side.

use super::encounter::covering;
use super::{Arg, Stage, hooks};
use crate::Result;
use crate::content::{Buff, Data, Hook};
use crate::id::EntityId;
use crate::world::Application;

/// Adds a buff to a unit that is on this stage.
#[inline]
pub(super) fn add(stage: &mut Stage<'_>, unit: EntityId, application: &Application) -> Result<()> {
    match divert(stage, unit, application) {
        Some(outcome) => outcome,
        None => hooks::change(stage, |world, cx| world.add_buff(cx, unit, application)),
    }
}

/// Deals with a buff that does not simply go onto the unit. `None` for one that does.
#[inline]
pub(super) fn divert(stage: &mut Stage<'_>, unit: EntityId, application: &Application) -> Option<Result<()>> {
    let buff = &stage.cx.content.buffs[application.buff];
    if let Some(side) = covering::scope(stage.scene(), buff, unit) {
        return Some(covering::place(stage, side, application));
    }
    let is_asked = hooks::may_have(stage.scene(), unit, Hook::AllowBuff) && *buff.meta.id() != Buff::SCRIPTED;
    if is_asked && !is_allowed(stage, unit, &Data::Text(buff.meta.id().clone())) {
        stage.world.announce_resisted(&mut stage.cx, unit, buff, buff.meta.name.clone());
        return Some(Ok(()));
    }
    None
}

fn is_allowed(stage: &mut Stage<'_>, unit: EntityId, buff: &Data) -> bool {
    let calls = hooks::calls(stage.scene(), unit, Hook::AllowBuff);
    calls.into_iter().all(|call| stage.call(call, &[Arg::Data(buff)]) != Data::Bool(false))
}
