//! Whom an ability can be aimed at: teams, range, sight and areas. All of it only reads.

use smallvec::{SmallVec, smallvec};

use super::geometry::{ROUNDING, SLACK};
use super::{Area, Refusal};
use crate::Id;
use crate::battle::{Resolution, Scene};
use crate::content::{self, Ability, Aim, Item, RangeType, Team};
use crate::event::Point;
use crate::id::EntityId;
use crate::world::Entity;

pub(crate) type Targets = SmallVec<[EntityId; 8]>;

fn has_bands(scene: Scene<'_>, ability: &Ability) -> bool {
    scene.rules.range_bands && !ability.range_bands.0.is_empty()
}

/// The farthest that an ability can be aimed.
#[inline]
pub(super) fn reach(scene: Scene<'_>, ability: &Ability) -> Option<f64> {
    let own = if ability.is_area() && ability.shape.runs_from_the_user() {
        Some(ability.radius)
    } else {
        let melee = (ability.range_type == RangeType::Melee).then_some(scene.rules.melee_reach);
        ability.max_throw_range.or(ability.max_range).or(melee)
    };
    let own = own.map(|metres| metres.0);
    if !has_bands(scene, ability) {
        return own;
    }
    let last_band = scene.rules.bands.0.iter().rfind(|(band, _)| ability.range_bands.get(band).is_some());
    own.into_iter().chain(last_band.map(|(_, metres)| metres.0)).reduce(f64::min)
}

/// The nearest that an ability can be aimed: its minimum range, or where the first of its bands begins.
#[inline]
pub(super) fn least_reach(scene: Scene<'_>, ability: &Ability) -> f64 {
    if !has_bands(scene, ability) {
        return ability.min_range.0;
    }
    let nearer = scene.rules.bands.0.iter().take_while(|(band, _)| ability.range_bands.get(band).is_none());
    nearer.map(|(_, metres)| metres.0).fold(ability.min_range.0, f64::max)
}

/// The range band at this distance and what it adds to the attack, if the ability has that band.
pub(super) fn band<'a>(scene: Scene<'a>, ability: &Ability, distance: f64) -> Option<(&'a Id, f64)> {
    if !has_bands(scene, ability) {
        return None;
    }
    let (band, _) = scene.rules.bands.0.iter().find(|(_, metres)| distance <= metres.0 + SLACK)?;
    Some((band, *ability.range_bands.get(band)?))
}

/// `reach` is the ability's. Without a distance everything is in range.
#[inline]
pub(super) fn is_in_range(scene: Scene<'_>, ability: &Ability, reach: Option<f64>, distance: Option<f64>) -> bool {
    let Some(distance) = distance else { return true };
    distance >= ability.min_range.0 - SLACK
        && reach.is_none_or(|reach| distance <= reach + ROUNDING)
        && (!has_bands(scene, ability) || band(scene, ability, distance).is_some())
}

/// Whether an ability may go to its own user.
#[inline]
fn may_target_user(scene: Scene<'_>, user: EntityId, ability: &Ability) -> bool {
    match ability.targets() {
        content::Targets::Own => true,
        content::Targets::Others | content::Targets::AllEnemies => false,
        content::Targets::Everyone if ability.damage.is_some() => false,
        _ => scene.is_on_team(user, user, ability.team()),
    }
}

/// Whether an ability may go to a living unit, wherever that stands.
fn may_target(scene: Scene<'_>, user: EntityId, target: EntityId, ability: &Ability) -> bool {
    if target == user {
        return may_target_user(scene, user, ability);
    }
    ability.targets() != content::Targets::Own && scene.is_on_team(user, target, ability.team())
}

/// Whether a unit is in the state that an ability asks of its targets.
#[inline]
pub(super) fn is_candidate(scene: Scene<'_>, ability: &Item<Ability>, unit: EntityId) -> bool {
    let entity = scene.entity(unit);
    if !ability.resolved.is_choosy {
        return entity.is_on_the_field();
    }
    fits_demands(scene, ability, entity)
}

#[inline(never)]
fn fits_demands(scene: Scene<'_>, ability: &Ability, entity: &Entity) -> bool {
    let is_there =
        if ability.targets_fallen { entity.has_fallen() || entity.is_down() } else { entity.is_on_the_field() };
    is_there && entity.fits_tags(scene.content, &ability.target_requires_tags, &ability.target_blocked_by_tags)
}

/// A unit that an ability could be aimed at, were it in range.
pub(super) fn any_target(scene: Scene<'_>, user: EntityId, ability: &Item<Ability>) -> Option<EntityId> {
    scene.everyone().find(|&unit| is_candidate(scene, ability, unit) && may_target(scene, user, unit, ability))
}

/// The only unit that an ability could be aimed at, if there is just one.
pub(super) fn sole_target(scene: Scene<'_>, user: EntityId, ability: &Item<Ability>) -> Option<EntityId> {
    match legal_targets(scene, user, ability)[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// The units that an ability could be aimed at. A sneaking enemy cannot be singled out while a comrade is in sight.
pub(super) fn legal_targets(scene: Scene<'_>, user: EntityId, ability: &Item<Ability>) -> Targets {
    legal_among(scene, user, ability, scene.everyone())
}

#[inline]
fn legal_among(
    scene: Scene<'_>,
    user: EntityId,
    ability: &Item<Ability>,
    units: impl Iterator<Item = EntityId>,
) -> Targets {
    let mut targets = Targets::new();
    if ability.targets() == content::Targets::Own {
        targets.extend(is_candidate(scene, ability, user).then_some(user));
        return targets;
    }
    let team = ability.team();
    let takes_either = team == Team::Either || scene.is(Resolution::SingleUse);
    let takes_enemies = takes_either || team == Team::Enemy;
    let takes_allies = takes_either || team != Team::Enemy;
    let takes_user = may_target_user(scene, user, ability);
    let side = scene.side(user);
    let from = scene.position(user);
    let reach = from.and_then(|_| reach(scene, ability));
    let from = from.filter(|_| reach.is_some() || ability.min_range.0 > 0.0 || has_bands(scene, ability));
    let mut is_any_sneaking = false;
    for id in units {
        let Some(unit) = scene.unit(id) else { continue };
        let is_on_team = if Some(unit.side) == side { takes_allies } else { takes_enemies };
        if !(if id == user { takes_user } else { is_on_team }) || !is_candidate(scene, ability, id) {
            continue;
        }
        let distance = from.zip(unit.body.position).filter(|_| id != user).map(|(from, to)| scene.measure(from, to));
        if is_in_range(scene, ability, reach, distance) {
            is_any_sneaking |= unit.body.sneaking;
            targets.push(id);
        }
    }
    let is_hidden = |unit| scene.is_sneaking(unit) && scene.are_enemies(user, unit);
    if is_any_sneaking && hiding_works(scene, user, ability) {
        targets.retain(|unit| !is_hidden(*unit));
    }
    targets
}

#[cold]
fn hiding_works(scene: Scene<'_>, user: EntityId, ability: &Ability) -> bool {
    !ability.picks_own_targets() && scene.living().any(|unit| scene.are_enemies(user, unit) && !scene.is_sneaking(unit))
}

/// In real time a swing or a blast may go off at nobody. In turns only what is cast at a point may.
#[inline]
pub(super) fn check_anyone_in_range(
    scene: Scene<'_>,
    ability: &Item<Ability>,
    legal: &[EntityId],
) -> Result<(), Refusal> {
    if !legal.is_empty() {
        return Ok(());
    }
    let may_go_off_at_nobody = if scene.is(Resolution::RealTime) {
        ability.resolved.is_aimed || ability.picks_own_targets()
    } else {
        ability.resolved.is_aimed && (!ability.points_a_way() || ability.lasts_rounds > 0)
    };
    if may_go_off_at_nobody { Ok(()) } else { Err(Refusal::NobodyInRange) }
}

/// Checks the targets and the aim that were named, and fills in those that need no naming.
pub(super) fn check_aim(
    scene: Scene<'_>,
    user: EntityId,
    ability: &Item<Ability>,
    named: &[EntityId],
    aim: Option<Point>,
) -> Result<Targets, Refusal> {
    let is_thrown = ability.resolved.is_aimed && !ability.points_a_way();
    let distance = scene.position(user).zip(aim).map(|(from, to)| scene.measure(from, to));
    if is_thrown && !is_in_range(scene, ability, reach(scene, ability), distance) {
        return Err(Refusal::PointOutOfRange(ability.key));
    }
    if !ability.picks_own_targets() && !named.is_empty() {
        check_named(scene, user, ability, named)?;
        return Ok(Targets::from_slice(named));
    }
    let legal = legal_targets(scene, user, ability);
    if ability.picks_own_targets() {
        check_anyone_in_range(scene, ability, &legal)?;
        Ok(legal)
    } else if ability.resolved.is_aimed && !scene.is(Resolution::SingleUse) {
        check_anyone_in_range(scene, ability, &legal)?;
        Ok(Targets::new())
    } else if legal.contains(&user) && ability.team() != Team::Enemy {
        Ok(smallvec![user])
    } else if ability.is_aimed_by(Aim::Point) {
        Ok(Targets::new())
    } else {
        Err(Refusal::NeedsTarget(ability.key))
    }
}

fn check_named(scene: Scene<'_>, user: EntityId, ability: &Item<Ability>, named: &[EntityId]) -> Result<(), Refusal> {
    let legal = legal_among(scene, user, ability, named.iter().copied());
    if let Some(&target) = named.iter().find(|target| !legal.contains(target)) {
        return Err(if scene.entity(target).is_dead() && !ability.targets_fallen {
            Refusal::TargetHasFallen(target)
        } else if is_candidate(scene, ability, target) && may_target(scene, user, target, ability) {
            Refusal::OutOfRange(target, ability.key)
        } else {
            Refusal::WrongTarget(target, ability.key)
        });
    }
    if named.len() > ability.target_count as usize {
        return Err(Refusal::TooManyTargets(ability.key));
    }
    if named.iter().enumerate().any(|(position, target)| named[..position].contains(target)) {
        return Err(Refusal::TargetNamedTwice);
    }
    Ok(())
}

/// The area of an ability with a `Radius`: around the aim, or from the user the way that it faces.
pub(super) fn area_of(scene: Scene<'_>, user: EntityId, ability: &Ability, aim: Option<Point>) -> Area {
    let from = scene.position(user);
    let at = if ability.shape.runs_from_the_user() { from } else { aim.or(from) };
    Area::new(ability.shape, at, scene.facing(user), ability.radius.0, None)
}

/// Whom that area catches. One that lies around its user spares it the damage.
pub(super) fn caught_in_area(scene: Scene<'_>, user: EntityId, ability: &Item<Ability>, aim: Option<Point>) -> Targets {
    let area = area_of(scene, user, ability, aim);
    let spares_user = match ability.targets() {
        content::Targets::Others => true,
        content::Targets::Own => ability.damage.is_some(),
        _ => false,
    };
    let is_caught = |unit| scene.is_on_team(user, unit, ability.team()) && area.covers(scene.position(unit));
    scene
        .everyone()
        .filter(|&unit| is_candidate(scene, ability, unit) && is_caught(unit) && !(spares_user && unit == user))
        .collect()
}

/// The direction of an area that lies `at` a point and runs `toward` another. Without both, its owner's.
pub(crate) fn direction(scene: Scene<'_>, owner: EntityId, at: Option<Point>, toward: Option<Point>) -> Point {
    at.zip(toward).and_then(|(at, toward)| at.direction_to(toward)).unwrap_or_else(|| scene.facing(owner))
}

/// The living units in an area that `counts` accepts, nearest first.
pub(crate) fn units_in(scene: Scene<'_>, area: &Area, counts: impl Fn(EntityId) -> bool) -> Targets {
    let mut units: Targets = scene.living().filter(|&unit| counts(unit) && area.covers(scene.position(unit))).collect();
    let distance = |unit: &EntityId| area.at.zip(scene.position(*unit)).map_or(0.0, |(at, unit)| at.distance(unit));
    units.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    units
}
