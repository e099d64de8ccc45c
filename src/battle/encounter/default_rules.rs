//! The engine's own rules as a rulebook reaches them through `super`: in and out as plain data.

use super::agenda::{Step, Turn};
use super::attack::{self, AttackResult, AttackRoll, Attempted};
use super::{landing, options, script_steps};
use crate::Result;
use crate::battle::{Call, Scene, Stage};
use crate::content::Data;
use crate::id::EntityId;

pub(in crate::battle) fn play_round(stage: &mut Stage<'_>, call: &Call) -> Result<Data> {
    script_steps::enqueue(stage, call, "play_round", Step::StartTurn { position: 0 })?;
    Ok(Data::Nil)
}

pub(in crate::battle) fn play_turn(stage: &mut Stage<'_>, call: &Call, unit: EntityId) -> Result<Data> {
    script_steps::enqueue(stage, call, "play_turn", Step::Decide(Turn::of(unit)))?;
    Ok(Data::Nil)
}

pub(in crate::battle) fn list_abilities(scene: Scene<'_>, unit: EntityId) -> Data {
    let abilities = options::abilities_of(scene, unit).into_iter();
    Data::list(abilities.map(|ability| Data::Text(scene.content.abilities[ability].meta.id().clone())))
}

pub(in crate::battle) fn roll_attack(
    stage: &mut Stage<'_>,
    attempted: &Attempted,
    rolls: &mut Vec<AttackRoll>,
) -> Data {
    let roll = attack::roll_against_defence(stage, attempted);
    let result = Data::Text(roll.result.name().into());
    rolls.push(roll);
    result
}

pub(in crate::battle) fn roll_damage(stage: &mut Stage<'_>, attempted: &Attempted, is_crit: bool) -> Data {
    let result = match attempted.result {
        _ if is_crit => AttackResult::Crit,
        AttackResult::Crit => AttackResult::Hit,
        other => other,
    };
    let amount = landing::roll_formula_damage(stage, &Attempted { result, ..*attempted });
    amount.map_or(Data::Nil, |amount| amount.hand_to_script(stage))
}
