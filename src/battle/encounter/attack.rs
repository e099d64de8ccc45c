//! An ability against one target: the rolls to hit, and then the damage or healing.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::options::use_data;
use super::targeting::Targets;
use super::using::Use;
use super::{effects, targeting};
use crate::Id;
use crate::battle::hit::stat_label;
use crate::battle::{Hit, Scene, Stage, Workings, damage, healing, hooks, roll_step};
use crate::content::{Ability, Formula, Hook, Item, Quirk, RangeType, Recipient, StatCode};
use crate::event::Event;
use crate::expr::Roll;
use crate::id::EntityId;
use crate::world::{Ending, bounded};

static COVER: StatCode = StatCode::fixed("Cover");

/// All of one use's attacks on one target.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Strike {
    pub target: EntityId,
    /// The attacks that did not miss.
    pub hits: SmallVec<[AttackResult; 8]>,
    pub blocked: bool,
    /// Those who may still react, the next one last.
    pub reactors: Targets,
}

choice! {
    /// What one attack came to.
    pub(crate) AttackResult {
        #[default]
        Hit = "hit",
        Crit = "crit",
        Saved = "saved",
        Miss = "miss",
        Fumble = "fumble",
    }
}

/// The quirks that apply to one attack, with their names.
type Quirks<'a> = SmallVec<[&'a (Id, Quirk); 2]>;

/// Rolls each of a use's attacks on one target.
pub(super) fn roll_to_hit(stage: &mut Stage<'_>, using: &Use, ability: &Item<Ability>, target: EntityId) -> Strike {
    let automatic = if ability.rolls_to_hit && !using.certain { ability.automatic_hits } else { ability.attack_rolls };
    let mut strike = Strike { target, hits: smallvec![AttackResult::Hit; automatic as usize], ..Strike::default() };
    for _ in automatic..ability.attack_rolls {
        let result = roll_one(stage, using, ability, target);
        if !matches!(result, AttackResult::Miss | AttackResult::Fumble) {
            strike.hits.push(result);
            continue;
        }
        if let Some(buff) = ability.resolved.on_fumble.filter(|_| result == AttackResult::Fumble) {
            effects::apply_ready_made(stage, using.user, using.user, buff, None);
        }
        hooks::emit(stage, using.user, "missed", || use_data(ability, None));
    }
    strike
}

/// The attack against the defence. A crit always hits, and a fumble always misses.
fn roll_one(stage: &mut Stage<'_>, using: &Use, ability: &Item<Ability>, target: EntityId) -> AttackResult {
    let content = stage.cx.content;
    let user = using.user;
    let quirks = quirks(stage, ability, user, target);
    let about = |_| Hit::by(user, ability, target).data(content, 0.0);

    let (attack_roll, mut attack) = roll_attack(stage, using, ability, target, &quirks);
    hooks::modify(stage, user, Hook::ModifyAttack, &mut attack, &about);

    let save = ability.saving_throw.as_ref().filter(|_| stage.rules.saving_throws);
    let (defence_roll, mut defence) = roll_defence(stage, user, ability, target, save, &quirks);
    hooks::modify(stage, target, Hook::ModifyDefence, &mut defence, &about);

    let crit_percent = ability.crit_percent.0 + quirks.iter().map(|(_, quirk)| quirk.crit_percent.0).sum::<f64>();
    let crit_percent = hooks::modified(stage, user, Hook::ModifyCritPercent, bounded(crit_percent), &about);

    let result = if is_among(&attack_roll, Extreme::Top, crit_percent) {
        AttackResult::Crit
    } else if is_among(&attack_roll, Extreme::Bottom, ability.fumble_percent.0) {
        AttackResult::Fumble
    } else if attack.value > defence.value || stage.rules.ties_hit && attack.value == defence.value {
        AttackResult::Hit
    } else if save.is_some() {
        AttackResult::Saved
    } else {
        AttackResult::Miss
    };
    stage.log_event(|scene| Event::AttackRolled {
        cause: scene.use_of(user, ability),
        target: scene.world.unit_ref(target),
        attack: attack.value,
        defence: defence.value,
        result: result.name().into(),
        rolls: vec![attack_roll, defence_roll],
        attack_steps: attack.into_steps(),
        defence_steps: defence.into_steps(),
    });
    result
}

/// The ability's `Attack`, the better of two from hiding, with what its quirks and the range band add.
fn roll_attack(
    stage: &mut Stage<'_>,
    using: &Use,
    ability: &Item<Ability>,
    target: EntityId,
    quirks: &Quirks<'_>,
) -> (Roll, Workings) {
    let user = using.user;
    let mut roll = stage.world.roll(&mut stage.cx, &ability.attack, user, target);
    if using.sneaking {
        let second = stage.world.roll(&mut stage.cx, &ability.attack, user, target);
        if second.value.total_cmp(&roll.value).is_gt() {
            roll = second;
        }
    }
    let mut attack =
        workings(stage, &ability.attack, user, &roll, if using.sneaking { ", the better of two" } else { "" });
    let mut from_quirks = 0.0;
    for (name, quirk) in quirks {
        if let Some(bonus) = &quirk.attack {
            from_quirks += stage.world.number(&mut stage.cx, bonus, user, Some(target));
            attack.step(roll.value + from_quirks, || name.to_string());
        }
    }
    let scene = stage.scene();
    if let Some((band, bonus)) =
        scene.distance(user, target).and_then(|distance| targeting::band(scene, ability, distance))
    {
        attack.step(attack.value + bonus, || format!("{band} range"));
    }
    (roll, attack)
}

/// A save adds its stat. Otherwise the ability's `Defence` is rolled, and `Cover` is added against a ranged attack.
fn roll_defence(
    stage: &mut Stage<'_>,
    user: EntityId,
    ability: &Item<Ability>,
    target: EntityId,
    save: Option<&StatCode>,
    quirks: &Quirks<'_>,
) -> (Roll, Workings) {
    let formula = if save.is_some() { &stage.rules.body.save_roll } else { &ability.defence };
    let roll = stage.world.roll(&mut stage.cx, formula, target, user);
    let mut defence = workings(stage, formula, target, &roll, "");
    let scene = stage.scene();
    let has_cover = is_ranged(scene, ability, user, target) && !quirks.iter().any(|(_, quirk)| quirk.ignores_cover);
    if let Some(stat) = save.or(has_cover.then_some(&COVER)) {
        let bonus = scene.entity(target).stat(stat.id);
        defence.step(defence.value + bonus, || stat_label(scene, target, stat, bonus));
    }
    (roll, defence)
}

/// A roll as the start of a number. `remark` goes after its label.
fn workings(stage: &Stage<'_>, formula: &Formula, roller: EntityId, roll: &Roll, remark: &str) -> Workings {
    if !stage.cx.log.recording {
        return Workings::unexplained(roll.value);
    }
    let mut step = roll_step(stage.scene(), &formula.expr, Some(roller), roll);
    step.label += remark;
    Workings::starting_with(step)
}

#[derive(Clone, Copy)]
enum Extreme {
    Top,
    Bottom,
}

/// Whether the kept dice show one of the top, or bottom, `percent` of the totals that they can show.
fn is_among(roll: &Roll, extreme: Extreme, percent: f64) -> bool {
    let kept = || roll.dice.iter().filter(|die| die.kept);
    if percent <= 0.0 || kept().next().is_none() {
        return false;
    }
    let above_lowest: f64 = kept().map(|die| f64::from(die.value - 1)).sum();
    let span: f64 = kept().map(|die| f64::from(die.sides - 1)).sum();
    let totals = ((span + 1.0) * percent / 100.0 + 1e-9).floor().max(1.0);
    match extreme {
        Extreme::Top => span - above_lowest < totals,
        Extreme::Bottom => above_lowest < totals,
    }
}

fn is_ranged(scene: Scene<'_>, ability: &Ability, user: EntityId, target: EntityId) -> bool {
    match ability.range_type {
        RangeType::Melee => false,
        RangeType::Ranged => true,
        RangeType::Both => scene.distance(user, target).is_some_and(|distance| distance > scene.rules.melee_reach.0),
    }
}

fn quirks<'a>(stage: &Stage<'a>, ability: &Ability, user: EntityId, target: EntityId) -> Quirks<'a> {
    if ability.quirks.is_empty() || !stage.rules.weapon_quirks {
        return Quirks::new();
    }
    let other_kind = if is_ranged(stage.scene(), ability, user, target) { RangeType::Melee } else { RangeType::Ranged };
    let has = |name: &str| ability.quirks.iter().any(|quirk| quirk.eq_ignore_ascii_case(name));
    stage.rules.quirks.0.iter().filter(|(name, quirk)| quirk.range_type != other_kind && has(name)).collect()
}

/// Lands each attack of a strike that hit, and then the ability's statuses.
pub(super) fn land(stage: &mut Stage<'_>, using: &mut Use, ability: &Item<Ability>, strike: &Strike) {
    let target = strike.target;
    let unsaved = strike.hits.iter().filter(|result| **result != AttackResult::Saved).count() as u32;
    if strike.blocked || unsaved == 0 {
        using.evaded.push(target);
    }
    if strike.blocked {
        return;
    }
    // A sneak attack puts no effects on enemies.
    let leaves_effects = !(using.sneaking && stage.scene().are_enemies(using.user, target));
    for &result in &strike.hits {
        if !stage.world.entity(target).is_dead() {
            land_one(stage, using, ability, target, result, leaves_effects && result != AttackResult::Saved);
        }
    }
    if unsaved > 0 {
        using.reached.push(target);
        if leaves_effects {
            effects::inflict_statuses(stage, using.user, ability, target, unsaved);
        }
    }
}

/// Damage, healing, and then effects.
fn land_one(
    stage: &mut Stage<'_>,
    using: &mut Use,
    ability: &Item<Ability>,
    target: EntityId,
    result: AttackResult,
    leaves_effects: bool,
) {
    let user = using.user;
    let hit = Hit { crit: result == AttackResult::Crit, ..Hit::by(user, ability, target) };
    let for_this_hit =
        if hit.crit { effects::apply_on_crit(stage, user, ability, target, leaves_effects) } else { None };
    if let Some(amount) = roll_damage(stage, using, ability, target, result) {
        using.dealt += damage::deal(stage, &hit, amount);
    }
    if let Some(formula) = &ability.healing {
        let amount = roll_amount(stage, formula, user, target);
        healing::heal(stage, &hit, amount);
    }
    if let Some(number) = for_this_hit {
        hooks::change(stage, |world, cx| world.drop_buff(cx, user, number, Ending::Expired));
    }
    if leaves_effects {
        effects::apply(stage, user, ability, Recipient::Target, target);
    }
}

/// `CritDamage`, else `ChargedDamage`, else `Damage`; then quirks, and a save. `None` if the ability deals none.
fn roll_damage(
    stage: &mut Stage<'_>,
    using: &Use,
    ability: &Item<Ability>,
    target: EntityId,
    result: AttackResult,
) -> Option<Workings> {
    let on_crit = ability.crit_damage.as_ref().filter(|_| result == AttackResult::Crit);
    let charged = ability.charged_damage.as_ref().filter(|_| using.charged);
    let mut amount = roll_amount(stage, on_crit.or(charged).or(ability.damage.as_ref())?, using.user, target);
    for (name, quirk) in quirks(stage, ability, using.user, target) {
        if let Some(bonus) = &quirk.damage {
            let bonus = stage.world.number(&mut stage.cx, bonus, using.user, Some(target));
            amount.step(amount.value + bonus, || name.to_string());
        }
    }
    if result == AttackResult::Saved {
        amount.step(amount.value * stage.rules.damage_on_save.0, || "saved".into());
    }
    Some(amount)
}

fn roll_amount(stage: &mut Stage<'_>, formula: &Formula, user: EntityId, target: EntityId) -> Workings {
    if !stage.cx.log.recording {
        return Workings::unexplained(stage.world.number(&mut stage.cx, formula, user, Some(target)));
    }
    let roll = stage.world.roll(&mut stage.cx, formula, user, target);
    workings(stage, formula, user, &roll, "")
}
