//! Moves the clock on, and runs the ticks that fall due.

use rustc_hash::FxHashMap;

use super::{Call, Hit, HitKind, Role, Stage};
use crate::Diagnostic;
use crate::content::{Formula, Hook, Kind, Prevented};
use crate::world::{Micros, Tick, bounded};

/// The clock stops here, a hundred thousand years on, so that no deadline overflows.
const END_OF_TIME: Micros = Micros::MAX / 2;

impl Stage<'_> {
    /// Settles all that is due by `time`, in deadline order. Time never goes back.
    #[inline]
    pub fn advance_to(&mut self, time: Micros) {
        let time = time.min(END_OF_TIME);
        if self.world.is_due_by(time) {
            self.settle(time);
        }
        if time > self.world.now {
            self.world.now = time;
            self.world.revision += 1;
        }
    }

    fn settle(&mut self, time: Micros) {
        let content = self.cx.content;
        // Counted by definition, as a script may put its buff back each time that it ticks or expires.
        let mut counts = FxHashMap::<(u32, Option<u32>), u32>::default();
        while let Some((due, held)) = self.world.next_due(time) {
            let count = counts.entry((due.entity, held.definition)).or_default();
            *count += 1;
            if let Some(buff) = held.definition(content).filter(|_| *count > content.limits.chain_length) {
                let (id, limit) = (buff.head.id(), content.limits.chain_length);
                let warning = Diagnostic::warning(format!(
                    "`{id}` fell due past the limit of {limit} times in one step of the clock; the rest are skipped"
                ));
                self.cx.log.report(
                    warning.with_hint("give it a duration, or advance the clock in smaller steps").at(&buff.head.span),
                );
                self.world.skip_to(content, due, time + 1);
            } else if self.change(|world, cx| world.settle(cx, due)) {
                self.tick(due);
            }
        }
    }

    /// Damage, healing, the script, and then the stacks that the turn costs.
    pub(super) fn tick(&mut self, Tick { entity, uid }: Tick) {
        let (content, holder) = (self.cx.content, self.world.entity(entity));
        let Some(held) = holder.buffs.iter().find(|held| held.uid == uid) else { return };
        let Some(buff) = held.definition(content) else { return };
        let (stacks, strength, caster) = (held.active_stacks(), held.strength, held.caster);
        if held.in_force(content, &holder.entity_type).is_some() && !holder.dead {
            let shielded = holder.prevented_by(content, Prevented::Dots).is_some();
            let hit = |stage: &mut Self, formula: &Formula| {
                let mut roller = stage.world.roller(&mut stage.cx, caster.or(Some(entity)), Some(entity));
                let rolls: crate::Result<f64> =
                    (0..stacks).map(|_| formula.expr.number(&mut roller).map(bounded)).sum();
                let amount = bounded(rolls.map_err(|error| stage.cx.log.report(error)).unwrap_or(0.0) * strength);
                Hit::new(stage.cause_of(caster, Kind::Buff, &buff.head), caster, entity, amount, HitKind::OverTime)
            };
            if let Some(hit) = buff.damage_per_turn.as_ref().filter(|_| !shielded).map(|formula| hit(self, formula)) {
                self.damage(hit);
            }
            if let Some(hit) = buff.heal_per_turn.as_ref().map(|formula| hit(self, formula)) {
                self.heal(hit);
            }
            let scripted = buff.head.code.filter(|code| content.binding(*code).hooks.has(Hook::OnTick));
            let call = scripted.map(|code| Call { code, hook: Hook::OnTick, owner: entity, role: Role::Buff(uid) });
            call.filter(|call| self.still_stands(call)).map(|call| self.call(call, &[]));
        }
        self.change(|world, cx| {
            world.take_stacks(cx, entity, uid, true, |position, _| position < buff.stacks_lost_per_turn as usize)
        });
    }
}
