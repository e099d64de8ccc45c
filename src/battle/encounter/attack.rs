//! An ability against one target: the rolls to hit.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::options::use_record;
use super::targeting::Targets;
use super::using::Use;
use super::{effects, targeting};
use crate::Id;
use crate::battle::hit::stat_label;
use crate::battle::rulebook::{self, Subject};
use crate::battle::{Arg, Hit, Scene, Stage, Workings, hooks, roll_step};
use crate::content::{Ability, AbilityId, Formula, Hook, Item, Quirk, RangeType, Ruleset, StatCode};
use crate::event::Event;
use crate::expr::Roll;
use crate::id::EntityId;
use crate::random::Random;
use crate::world::bounded;

static COVER: StatCode = StatCode::fixed("Cover");

/// All of one use's attacks on one target.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Strike {
    pub target: EntityId,
    /// The attacks that did not miss.
    pub hits: SmallVec<[AttackResult; 8]>,
    /// If the ruleset checks them again after a reaction: what was rolled for each of those, if anything was.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scores: Vec<Option<Score>>,
    pub blocked: bool,
    /// Those who may still react, the next one last.
    pub reactors: Targets,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Score {
    attack: f64,
    defence: f64,
}

/// One attack of a use.
#[derive(Clone, Copy)]
pub(crate) struct Attempted {
    pub(super) user: EntityId,
    pub(super) ability: AbilityId,
    pub(super) target: EntityId,
    pub(super) sneaking: bool,
    pub(super) charged: bool,
    /// Once it has been rolled.
    pub(super) result: AttackResult,
}

/// An attack against a defence.
pub(crate) struct AttackRoll {
    pub(super) result: AttackResult,
    attack: Workings,
    defence: Workings,
    dice: [Roll; 2],
}

impl Strike {
    /// So many attacks that came to the same, unrolled.
    #[inline]
    pub(super) fn of(target: EntityId, result: AttackResult, count: u32) -> Strike {
        Strike { target, hits: smallvec![result; count as usize], ..Strike::default() }
    }
}

impl Attempted {
    pub(super) fn of(using: &Use, ability: &Item<Ability>, target: EntityId, result: AttackResult) -> Attempted {
        let Use { user, sneaking, charged, .. } = *using;
        Attempted { user, ability: ability.key, target, sneaking, charged, result }
    }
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
    let automatic = if ability.rolls_to_hit { ability.automatic_hits } else { ability.attack_rolls };
    let mut strike = Strike::of(target, AttackResult::Hit, automatic);
    for _ in automatic..ability.attack_rolls {
        let attempted = Attempted::of(using, ability, target, AttackResult::Hit);
        if using.certain {
            strike.hits.push(if roll_for_crit(stage, &attempted) { AttackResult::Crit } else { AttackResult::Hit });
            continue;
        }
        let (result, score) = roll_one(stage, &attempted);
        if !matches!(result, AttackResult::Miss | AttackResult::Fumble) {
            if stage.rules.recheck_after_reaction {
                strike.scores.resize(strike.hits.len(), None);
                strike.scores.push(score);
            }
            strike.hits.push(result);
            continue;
        }
        if let Some(buff) = ability.resolved.on_fumble.filter(|_| result == AttackResult::Fumble) {
            effects::apply_ready_made(stage, using.user, using.user, buff, None);
        }
        hooks::emit(stage, using.user, "missed", || use_record(ability, None).to_data());
    }
    strike
}

/// For an attack that is known to hit. Nothing is rolled if it cannot crit.
fn roll_for_crit(stage: &mut Stage<'_>, attempted: &Attempted) -> bool {
    if stage.scene().rulebook_has(Hook::RollAttack) {
        return ask_rulebook(stage, attempted).0 == AttackResult::Crit;
    }
    let Attempted { user, target, .. } = *attempted;
    let ability = &stage.cx.content.abilities[attempted.ability];
    let quirks = quirks(stage, ability, user, target);
    let percent = crit_percent(stage, attempted, &quirks);
    percent > 0.0 && {
        let (roll, _) = roll_attack(stage, attempted, ability, target, &quirks);
        is_among(&roll, dice_counted(stage.rules), Extreme::Top, percent)
    }
}

#[inline]
fn crit_percent(stage: &mut Stage<'_>, attempted: &Attempted, quirks: &Quirks<'_>) -> f64 {
    let content = stage.cx.content;
    let ability = &content.abilities[attempted.ability];
    let hit = Hit::by(attempted.user, ability, attempted.target);
    let about = |_| hit.record(content, 0.0);
    let percent = ability.crit_percent.0 + quirks.iter().map(|(_, quirk)| quirk.crit_percent.0).sum::<f64>();
    hooks::modified(stage, attempted.user, Hook::ModifyCritPercent, bounded(percent), &about)
}

/// How many of an attack's dice decide a crit or a fumble.
fn dice_counted(rules: &Ruleset) -> usize {
    if rules.crit_on_natural_die { 1 } else { usize::MAX }
}

/// Decides one attack, by the rulebook or else by the dice, and tells of it.
fn roll_one(stage: &mut Stage<'_>, attempted: &Attempted) -> (AttackResult, Option<Score>) {
    let (result, roll) = if stage.scene().rulebook_has(Hook::RollAttack) {
        ask_rulebook(stage, attempted)
    } else {
        let roll = roll_against_defence(stage, attempted);
        (roll.result, Some(roll))
    };
    let score = roll.as_ref().map(|roll| Score { attack: roll.attack.value, defence: roll.defence.value });
    stage.log_event(|scene| announcement(scene, attempted, result, score, roll));
    (result, score)
}

/// Of the rolls that the script has had made, the last that agrees with its answer is the one that counts.
fn ask_rulebook(stage: &mut Stage<'_>, attempted: &Attempted) -> (AttackResult, Option<AttackRoll>) {
    let content = stage.cx.content;
    let hit = Hit::by(attempted.user, &content.abilities[attempted.ability], attempted.target);
    let hit = hit.record(content, 0.0);
    let subject = Subject::Attack(*attempted, Vec::new());
    let (answer, subject) =
        rulebook::apply(stage, Hook::RollAttack, Some(attempted.user), subject, &[Arg::Record(&hit)]);
    let result = AttackResult::ALL.iter().copied().find(|result| Some(result.name()) == answer.text());
    let result = result.unwrap_or(AttackResult::Miss);
    let Some(Subject::Attack(_, mut rolls)) = subject else { return (result, None) };
    rolls.sort_by_key(|roll| roll.result == result);
    (result, rolls.pop())
}

fn announcement(
    scene: Scene<'_>,
    attempted: &Attempted,
    result: AttackResult,
    score: Option<Score>,
    roll: Option<AttackRoll>,
) -> Event {
    let (rolls, attack_steps, defence_steps) =
        roll.map(|roll| (roll.dice.into(), roll.attack.into_steps(), roll.defence.into_steps())).unwrap_or_default();
    Event::AttackRolled {
        cause: scene.use_of(attempted.user, &scene.content.abilities[attempted.ability]),
        target: scene.world.unit_ref(attempted.target),
        attack: score.map_or(0.0, |score| score.attack),
        defence: score.map_or(0.0, |score| score.defence),
        result: result.name().into(),
        rolls,
        attack_steps,
        defence_steps,
    }
}

/// The attack against the defence. A crit always hits, and a fumble always misses.
pub(super) fn roll_against_defence(stage: &mut Stage<'_>, attempted: &Attempted) -> AttackRoll {
    let content = stage.cx.content;
    let Attempted { user, target, .. } = *attempted;
    let ability = &content.abilities[attempted.ability];
    let quirks = quirks(stage, ability, user, target);
    let hit = Hit::by(user, ability, target);
    let about = |_| hit.record(content, 0.0);

    let (attack_roll, mut attack) = roll_attack(stage, attempted, ability, target, &quirks);
    hooks::modify(stage, user, Hook::ModifyAttack, &mut attack, &about);

    let (defence_roll, mut defence) = roll_defence(stage, user, ability, target, &quirks);
    hooks::modify(stage, target, Hook::ModifyDefence, &mut defence, &about);

    let crit_percent = crit_percent(stage, attempted, &quirks);
    let dice_counted = dice_counted(stage.rules);
    let result = if is_among(&attack_roll, dice_counted, Extreme::Top, crit_percent) {
        AttackResult::Crit
    } else if is_among(&attack_roll, dice_counted, Extreme::Bottom, ability.fumble_percent.0) {
        AttackResult::Fumble
    } else {
        compare(stage.rules, ability, Score { attack: attack.value, defence: defence.value })
    };
    AttackRoll { result, attack, defence, dice: [attack_roll, defence_roll] }
}

#[inline]
fn save_of<'a>(rules: &Ruleset, ability: &'a Ability) -> Option<&'a StatCode> {
    ability.saving_throw.as_ref().filter(|_| rules.saving_throws)
}

#[inline]
fn compare(rules: &Ruleset, ability: &Ability, Score { attack, defence }: Score) -> AttackResult {
    let (failure, ties_hit) = match save_of(rules, ability) {
        Some(_) => (AttackResult::Saved, rules.ties_save.map_or(rules.ties_hit, |ties_save| !ties_save)),
        None => (AttackResult::Miss, rules.ties_hit),
    };
    if attack > defence || ties_hit && attack == defence { AttackResult::Hit } else { failure }
}

/// What a target's defence comes to with average dice, hooks included. This changes nothing.
pub(super) fn average_defence(stage: &mut Stage<'_>, user: EntityId, ability: &Item<Ability>, target: EntityId) -> f64 {
    let content = stage.cx.content;
    let dice = std::mem::replace(stage.cx.random, Random::average());
    let average = stage.without_effect(|stage| {
        let (_, mut defence) = roll_defence(stage, user, ability, target, &quirks(stage, ability, user, target));
        let hit = Hit::by(user, ability, target);
        let about = |_| hit.record(content, 0.0);
        hooks::modify(stage, target, Hook::ModifyDefence, &mut defence, &about);
        defence.value
    });
    *stage.cx.random = dice;
    average
}

/// Holds each plain hit of a strike against a defence that a reaction has raised by `gain`.
pub(super) fn check_again(stage: &mut Stage<'_>, using: &Use, ability: &Item<Ability>, strike: &mut Strike, gain: f64) {
    let attempted = Attempted::of(using, ability, strike.target, AttackResult::Hit);
    for (result, score) in strike.hits.iter_mut().zip(std::mem::take(&mut strike.scores)) {
        let Some(score) = score.filter(|_| *result == AttackResult::Hit && gain > 0.0) else { continue };
        let score = Score { defence: bounded(score.defence + gain), ..score };
        *result = compare(stage.rules, ability, score);
        stage.log_event(|scene| announcement(scene, &attempted, *result, Some(score), None));
        if *result == AttackResult::Miss {
            hooks::emit(stage, using.user, "missed", || use_record(ability, None).to_data());
        }
    }
    strike.hits.retain(|result| *result != AttackResult::Miss);
}

/// The ability's `Attack`, the better of two from hiding, with what its quirks and the range band add.
fn roll_attack(
    stage: &mut Stage<'_>,
    attempted: &Attempted,
    ability: &Item<Ability>,
    target: EntityId,
    quirks: &Quirks<'_>,
) -> (Roll, Workings) {
    let user = attempted.user;
    let mut roll = stage.world.roll(&mut stage.cx, &ability.attack, user, target);
    if attempted.sneaking {
        let second = stage.world.roll(&mut stage.cx, &ability.attack, user, target);
        if second.value.total_cmp(&roll.value).is_gt() {
            roll = second;
        }
    }
    let mut attack =
        workings(stage, &ability.attack, user, &roll, if attempted.sneaking { ", the better of two" } else { "" });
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
    quirks: &Quirks<'_>,
) -> (Roll, Workings) {
    let save = save_of(stage.rules, ability);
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
pub(super) fn workings(stage: &Stage<'_>, formula: &Formula, roller: EntityId, roll: &Roll, remark: &str) -> Workings {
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

/// Whether the first so many kept dice show one of the top, or bottom, `percent` of the totals that they can show.
fn is_among(roll: &Roll, dice: usize, extreme: Extreme, percent: f64) -> bool {
    let kept = || roll.dice.iter().filter(|die| die.kept).take(dice);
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

pub(super) fn quirks<'a>(stage: &Stage<'a>, ability: &Ability, user: EntityId, target: EntityId) -> Quirks<'a> {
    if ability.quirks.is_empty() || !stage.rules.weapon_quirks {
        return Quirks::new();
    }
    let other_kind = if is_ranged(stage.scene(), ability, user, target) { RangeType::Melee } else { RangeType::Ranged };
    let has = |name: &str| ability.quirks.iter().any(|quirk| quirk.eq_ignore_ascii_case(name));
    stage.rules.quirks.0.iter().filter(|(name, quirk)| quirk.range_type != other_kind && has(name)).collect()
}
