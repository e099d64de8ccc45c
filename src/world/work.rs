//! The work that the rules do by themselves, which no script's budget sees.

use super::{Cx, World};
use crate::Diagnostic;
use crate::source::Span;

/// Counted in steps, of which a die is one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    pub steps: u64,
    /// Set once the limit has been met and reported. The rules then cut short what they are doing.
    pub is_exhausted: bool,
}

impl Work {
    /// What evaluating a formula, ticking a buff or sending an event costs, before its dice or its buffs.
    pub const OPERATION: u64 = 20;
}

impl World {
    /// Counts work. `place` is what to blame if this is the work that passes the limit.
    #[inline]
    pub fn spend(&self, cx: &mut Cx<'_>, steps: u64, place: &Span) {
        cx.work.steps += steps;
        if cx.work.steps > cx.content.limits.rule_steps {
            self.check_work(cx, place);
        }
    }

    #[cold]
    fn check_work(&self, cx: &mut Cx<'_>, place: &Span) {
        let limit = cx.content.limits.rule_steps;
        let allowed = limit.saturating_add((limit / 100).saturating_mul(self.entities.len() as u64));
        if cx.work.steps > allowed && !cx.work.is_exhausted {
            cx.work.is_exhausted = true;
            let message = format!("the rules ran past the limit of {limit} steps at one go, and were cut short here");
            let hint = "roll fewer dice, tick less often, allow fewer stacks, or advance the clock in smaller steps";
            cx.log.report(Diagnostic::error(message).with_code("budget").with_hint(hint).at(place));
        }
    }
}
