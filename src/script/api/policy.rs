//! `default_choice`: the built-in policy, for a script that builds on it.

use super::only_in_a_hook;
use crate::battle::encounter::{PolicyDecision, PolicyOption, PolicyThreat, default_policy};
use crate::battle::{Access, Scene};
use crate::content::{Data, Hook};
use crate::script::budget::charge;
use crate::script::convert;
use crate::script::raw::Slot;
use crate::script::runtime::Stack;
use crate::{Diagnostic, Id, Result};

const NAME: &str = "default_choice";
/// Its argument after `self` and `ctx`.
const DECISION: i32 = 3;
/// What weighing an option costs, in steps, before the units that it could reach.
const OPTION_STEPS: usize = 50;

pub(in crate::script) fn default_choice(stack: Stack<'_>) -> Result<i32> {
    let action = stack.with_frame(|frame| {
        let frame = frame.ok_or_else(|| only_in_a_hook(NAME))?;
        let call = frame.context.call.filter(|call| call.hook == Hook::Choose && stack.is_table(DECISION));
        let call = call.ok_or_else(misused)?;
        let decision = read_decision(stack, frame.context.scene())?;
        frame.sharing_stores(stack, |context| match &mut context.access {
            Access::Stage(stage) => Ok(default_policy::choose(stage, &call, &decision)),
            Access::View(_) => Err(misused()),
        })
    })?;
    convert::push(stack, &action.to_data(), false);
    Ok(1)
}

fn misused() -> Diagnostic {
    Diagnostic::error(format!("`{NAME}` works only in `choose`, on a decision"))
        .with_hint("write `my_policy.super.choose(self, ctx, decision)`")
}

/// The script may have changed the decision, or made one of its own. Keys that the policy does not know are not read.
fn read_decision(stack: Stack<'_>, scene: Scene<'_>) -> Result<PolicyDecision> {
    let mut options = Vec::new();
    stack.push_field(DECISION, "options");
    let list = stack.top();
    for position in 1.. {
        stack.push_item(list, position);
        if stack.slot(-1) == Slot::Nil {
            break;
        }
        charge(stack, OPTION_STEPS + scene.everyone().count())?;
        options.push(PolicyOption::read(scene, |key| field(stack, list + 1, key))?);
        stack.set_top(list);
    }
    let threat = match stack.push_field(DECISION, "threat") {
        Slot::Table => Some(read_threat(stack, scene, stack.top())?),
        _ => None,
    };
    Ok(PolicyDecision {
        options,
        movement: field(stack, DECISION, "movement")?.number().unwrap_or(0.0),
        threat,
        prompt: field(stack, DECISION, "prompt")?.text().map(Id::from),
        may_pass: field(stack, DECISION, "pass")?.is_true(),
    })
}

fn read_threat(stack: Stack<'_>, scene: Scene<'_>, table: i32) -> Result<PolicyThreat> {
    let target = field(stack, table, "target")?.entity().filter(|unit| scene.unit(*unit).is_some());
    let target = target
        .ok_or_else(|| Diagnostic::error("this threat has no `target`").with_hint("hand on `decision.threat`"))?;
    Ok(PolicyThreat {
        ability: field(stack, table, "ability")?.text().unwrap_or_default().into(),
        attacker: field(stack, table, "attacker")?.entity().unwrap_or(target),
        target,
        damage: field(stack, table, "damage")?.number().unwrap_or(0.0),
    })
}

/// A field as Lua would read it, so also one that a copy inherits from the original.
fn field(stack: Stack<'_>, table: i32, key: &str) -> Result<Data> {
    stack.index(table, key);
    let data = match stack.slot(-1) {
        // `math.huge` is a fair way to say that there is no bound.
        Slot::Number(number) if number.is_infinite() => Ok(Data::Number(number)),
        _ => convert::read(stack, -1, "the decision"),
    };
    stack.pop();
    data
}
