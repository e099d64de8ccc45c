//! Silencing skills, lending them and taking them away.

use super::roster::Tenure;
use super::{Call, SkillIndex, Stage, Venue, hooks, needs_battle};
use crate::event::{Event, Side};
use crate::id::EntityId;
use crate::{Diagnostic, Result};

/// Silences a skill id on one side until the attempt ends. False if it is immune, or silenced already.
pub(crate) fn suppress(stage: &mut Stage<'_>, call: &Call, side: Side, id: &str) -> Result<bool> {
    let content = stage.cx.content;
    let skill = content.skills.require(id)?;
    let Venue::Battle(battle) = &mut stage.venue else { return Err(needs_battle("suppress")) };
    if skill.immune || battle.roster().is_suppressed(side, skill.meta.id()) {
        return Ok(false);
    }
    battle.suppress(side, skill.meta.id());
    if !skill.resolved.passives.is_empty() {
        for unit in battle.roster().on_side(side) {
            stage.world.mute_skill(content, unit, skill);
        }
    }
    stage.log_event(|scene| Event::Suppressed {
        cause: scene.cause(call.source()),
        target_side: side,
        target_skill: skill.meta.id().clone(),
        target_name: skill.meta.name.clone(),
    });
    Ok(true)
}

/// Gives a unit a skill for the rest of the attempt. It runs after all others, so that a phase under way reaches it.
/// False if that would add nothing.
pub(crate) fn lend(stage: &mut Stage<'_>, call: &Call, unit: EntityId, id: &str) -> Result<bool> {
    let content = stage.cx.content;
    let skill = content.skills.require(id)?;
    let battle = stage.battle_mut().ok_or_else(|| needs_battle("add_skill"))?;
    let limit = content.limits.units;
    if battle.roster().skills.iter().filter(|instance| instance.tenure == Tenure::Attempt).count() >= limit {
        return Err(Diagnostic::error(format!("this is past the limit of {limit} skills added in one attempt"))
            .with_hint("lend fewer"));
    }
    if !battle.add_skill(unit, skill, Tenure::Attempt) {
        return Ok(false);
    }
    let side = battle.roster().unit(unit).side;
    let is_silenced = !skill.immune && battle.roster().is_suppressed(side, skill.meta.id());
    stage.log_event(|scene| Event::SkillLent {
        cause: scene.cause(call.source()),
        target: scene.world.unit_ref(unit),
        target_skill: skill.meta.id().clone(),
        target_name: skill.meta.name.clone(),
    });
    stage.world.lend_skill(content, unit, skill.meta.id());
    if !is_silenced {
        stage.world.sync_passives(&mut stage.cx, unit);
        mute_silenced(stage, unit);
    }
    hooks::run_signals(stage);
    Ok(true)
}

/// Switches off the passives that a unit has just got from skills that are silenced on its side.
pub(super) fn mute_silenced(stage: &mut Stage<'_>, unit: EntityId) {
    let content = stage.cx.content;
    let Venue::Battle(battle) = &stage.venue else { return };
    let roster = battle.roster();
    for skill in roster.suppressed_on(roster.unit(unit).side).filter_map(|id| content.skills.get(id)) {
        stage.world.mute_skill(content, unit, skill);
    }
}

/// Takes every copy of a skill from a unit for the rest of the attempt. False if it has none.
pub(crate) fn take_away(stage: &mut Stage<'_>, unit: EntityId, id: &str) -> Result<bool> {
    let content = stage.cx.content;
    let id = content.skills.require(id)?.meta.id();
    let battle = stage.battle_mut().ok_or_else(|| needs_battle("remove_skill"))?;
    let roster = battle.roster();
    let is_held = |skill: &SkillIndex| roster.skill(*skill).id == *id && !roster.skill(*skill).lost;
    let held: Vec<SkillIndex> = roster.unit(unit).skills.iter().copied().filter(is_held).collect();
    for &skill in &held {
        battle.lose_skill(skill);
    }
    stage.world.strip_skill(content, unit, id);
    hooks::change(stage, |world, cx| world.sync_passives(cx, unit));
    Ok(!held.is_empty())
}
