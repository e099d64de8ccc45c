//! The effects and statuses that an ability leaves behind. All of them are buffs.

use crate::battle::Stage;
use crate::content::{Ability, Category, Effect, Hook, HowMuch, Item, Kind, Recipient, Stacking, part_id};
use crate::expr::parse_number;
use crate::world::{Application, Life};

impl Stage<'_> {
    pub(super) fn add_or_report(&mut self, target: u32, application: Application) {
        self.add_buff(target, application).unwrap_or_else(|error| self.cx.log.report(error));
    }

    /// An effect that no mod defines has been reported at load, and does nothing.
    pub(super) fn apply_ready_made(&mut self, user: u32, target: u32, buff: &str, turns: Option<u32>) -> Option<()> {
        let content = self.cx.content;
        let application = Application {
            buff: content.buffs.position(buff)?,
            caster: Some(user),
            life: turns.map(Life::Turns),
            ..Application::default()
        };
        self.add_or_report(target, application.into_effect(content));
        Some(())
    }

    pub(super) fn apply_effects(&mut self, user: u32, ability: &Item<Ability>, recipient: Recipient, target: u32) {
        for (index, effect) in ability.effects.iter().enumerate().filter(|(_, effect)| effect.on == recipient) {
            let own = || part_id(Kind::Ability, ability.head.id(), Some(index));
            let id = effect.buff.as_ref().map_or_else(own, |buff| buff.0.clone());
            let Some(buff) = self.cx.content.buffs.position(&id).filter(|_| !self.world.entity(target).dead) else {
                continue;
            };
            let hit = self.hit_of(user, ability, target);
            let turns = effect.turns.or(self.cx.content.buffs.at(buff).duration_turns);
            let turns = turns.map(|turns| {
                self.modify(user, Hook::ModifyEffectTurns, turns.into(), &|_| hit.data(0.0), |_, _| {}) as u32
            });
            if turns == Some(0) && effect.turns != Some(0) {
                continue;
            } else if effect.buff.is_some() {
                self.apply_ready_made(user, target, &id, turns.filter(|turns| *turns > 0));
            } else {
                let (strength, life) =
                    (self.strength(user, ability, effect, target), turns.filter(|turns| *turns > 0).map(Life::Turns));
                self.add_or_report(
                    target,
                    Application {
                        buff,
                        strength,
                        life,
                        caster: Some(user),
                        stacking: Some(Stacking::Extend),
                        ..Application::default()
                    },
                );
            }
        }
    }

    fn strength(&mut self, user: u32, ability: &Ability, effect: &Effect, target: u32) -> Option<f64> {
        let (damage, healing) = (ability.damage.as_ref(), ability.healing.as_ref());
        let output =
            if effect.category == Some(Category::HealOverTime) { healing.or(damage) } else { damage.or(healing) };
        let formula = match effect.category? {
            Category::DamageOverTime | Category::HealOverTime | Category::StatBuff | Category::StatDebuff => {
                effect.amount.as_ref().filter(|_| effect.how_much != Some(HowMuch::AbilityOutput)).or(output)
            }
            _ => return None,
        };
        let amount = formula.map_or(0.0, |formula| self.number(formula, user, Some(target)));
        Some(match effect.category? {
            Category::StatBuff => amount,
            // A debuff of 5 is also written -5.
            Category::StatDebuff if formula.is_some_and(|formula| parse_number(&formula.expr.text).is_some()) => {
                amount.abs()
            }
            _ => amount.max(0.0),
        })
    }

    pub(super) fn inflict_statuses(&mut self, user: u32, ability: &Ability, target: u32, hits: u32) {
        let (content, enabled) = (self.cx.content, self.rules.statuses);
        for status in ability.statuses.iter().filter(|status| enabled && hits >= status.hits_needed) {
            let Some(buff) = content.buffs.position(&status.status).filter(|_| !self.world.entity(target).dead) else {
                continue;
            };
            let stacks = status.stacks.saturating_mul(if status.for_every_hit { hits } else { 1 });
            for _ in 0..stacks.min(content.buffs.at(buff).max_stacks) {
                self.add_or_report(
                    target,
                    Application { buff, caster: Some(user), for_the_fight: true, ..Application::default() },
                );
            }
        }
    }
}
