//! `default_rules`: the engine's own rules, for a rulebook that builds on them.

use std::ffi::CStr;

use super::{default_choice, only_in_a_hook};
use crate::battle::rulebook;
use crate::content::Hook;
use crate::script::budget::charge;
use crate::script::convert;
use crate::script::runtime::{Native, Stack};
use crate::{Diagnostic, Result};

/// A rule's first argument after `self` and `ctx`.
const ARGUMENT: i32 = 3;
/// What applying a rule costs, in steps, before the hooks that it runs.
const RULE_STEPS: usize = 300;

pub(in crate::script) const DEFAULT_RULES: [(&CStr, Native); 10] = [
    (c"play_round", apply::<{ Hook::PlayRound as usize }>),
    (c"next_turn", apply::<{ Hook::NextTurn as usize }>),
    (c"play_turn", apply::<{ Hook::PlayTurn as usize }>),
    (c"list_abilities", apply::<{ Hook::ListAbilities as usize }>),
    (c"roll_attack", apply::<{ Hook::RollAttack as usize }>),
    (c"roll_damage", apply::<{ Hook::RollDamage as usize }>),
    (c"reduce_damage", apply::<{ Hook::ReduceDamage as usize }>),
    (c"take_lethal_hit", apply::<{ Hook::TakeLethalHit as usize }>),
    (c"decide_winner", apply::<{ Hook::DecideWinner as usize }>),
    (c"choose", default_choice),
];

fn apply<const RULE: usize>(stack: Stack<'_>) -> Result<i32> {
    apply_rule(stack, Hook::ALL[RULE])
}

fn apply_rule(stack: Stack<'_>, rule: Hook) -> Result<i32> {
    let name = rule.name();
    let misused = || {
        Diagnostic::error(format!("the default `{name}` works only in a ruleset's own `{name}`"))
            .with_hint(format!("call it there, as `rules.super.{name}(self, ctx, ...)`"))
    };
    charge(stack, RULE_STEPS)?;
    let argument = convert::read(stack, ARGUMENT, "the argument")?;
    if rule == Hook::ReduceDamage && argument.number().is_none() {
        return Err(Diagnostic::error("the default `reduce_damage` needs the amount")
            .with_hint("write `rules.super.reduce_damage(self, ctx, amount, hit)`"));
    }
    let answer = stack.with_frame(|frame| {
        let frame = frame.ok_or_else(|| only_in_a_hook(name))?;
        let call = frame.context.call.filter(|call| call.hook == rule).ok_or_else(misused)?;
        frame.sharing_stores(stack, |context| {
            rulebook::default_answer(context.consult(name)?, &call, &argument).ok_or_else(misused)?
        })
    })?;
    convert::push(stack, &answer, false);
    Ok(1)
}
