//! Plays the units that nobody else plays.
//!
//! It takes the attack or heal that is worth most, and mixes in support every other round. It walks up to an enemy that
//! it cannot reach, prefers a decoy and then the weakest target, and passes when nothing is of use.

use smallvec::SmallVec;

use super::geometry::ROUNDING;
use super::targeting::Targets;
use super::{Action, Area, Lacks, PolicyDecision, PolicyOption, PolicyThreat, targeting};
use crate::battle::{Call, Role, Scene, Stage};
use crate::content::{Data, Grid};
use crate::event::Point;
use crate::id::EntityId;
use crate::world::{Pool, Store, StoreKey, StoreOwner};

/// Rounds before it thinks of using the same support ability again.
const SUPPORT_PAUSE: f64 = 3.0;
/// Rounds between two support abilities, while there is something else to do.
const SUPPORT_INTERVAL: f64 = 2.0;
/// The share of its health that a unit has lost when healing it becomes urgent.
const BADLY_HURT: f64 = 0.5;
/// Metres that are not worth walking.
const NO_DISTANCE: f64 = 0.01;

/// The keys of its `self.state`: by ability the round in which it was last used, and the round of the last support.
const USED: &str = "used";
const SUPPORTED: &str = "supported";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Attack,
    Heal,
    /// Buffs, curses, summons and the like.
    Support,
}

struct Plan<'a> {
    option: &'a PolicyOption,
    purpose: Purpose,
    targets: Targets,
    worth: f64,
    /// It fells an enemy, or heals a badly hurt ally.
    is_urgent: bool,
}

/// The best plan of each sort.
#[derive(Default)]
struct Plans<'a> {
    attack: Option<Plan<'a>>,
    heal: Option<Plan<'a>>,
    support: Option<Plan<'a>>,
    /// Of any purpose: one that does not end the turn.
    free: Option<Plan<'a>>,
    /// The hardest hit that is of no use from where the unit stands.
    wish: Option<&'a PolicyOption>,
}

/// The unit that decides, in its fight.
#[derive(Clone, Copy)]
struct Thinker<'a> {
    scene: Scene<'a>,
    me: EntityId,
    /// Its `self.state`.
    state: &'a Data,
    round: f64,
}

/// Decides for the owner of `call`, and keeps what it must remember in that instance's `self.state`.
pub(crate) fn choose(stage: &mut Stage<'_>, call: &Call, decision: &PolicyDecision) -> Action {
    let scene = stage.scene();
    let key = match call.role {
        // The rules have one store for all units, and it is not the policy's to fill.
        Role::Rules => StoreKey { entity: call.owner, owner: StoreOwner::Policy(u32::MAX) },
        _ => call.key(scene),
    };
    let state = scene.world.stored(Store::State, &key);
    let thinker = Thinker { scene, me: call.owner.unwrap_or_default(), state, round: f64::from(scene.round()) };
    if let Some(threat) = &decision.threat {
        return thinker.react(threat, &decision.options);
    }
    let plans = thinker.make_plans(&decision.options);
    if let Some(to) = thinker.step_closer(&plans, decision.movement) {
        return Action::Move { to };
    }
    let Some(plan) = thinker.pick(&plans) else {
        let wish = plans.wish.filter(|wish| wish.chargeable);
        return wish.map_or(Action::Pass, |wish| Action::Charge { ability: wish.ability.clone() });
    };
    let ability = plan.option.ability.clone();
    if plan.option.lacks == Some(Lacks::Charge) {
        return Action::Charge { ability };
    }
    if plan.option.free || plan.purpose == Purpose::Support {
        let state = thinker.remembering(plan);
        stage.world.store(Store::State, &key, state);
    }
    let targets = Targets::from_slice(&plan.targets);
    match decision.prompt {
        Some(_) => Action::Option { number: plan.option.number, targets, aim: None },
        None => Action::Use { ability, targets, aim: None },
    }
}

/// Deciding.
impl Thinker<'_> {
    /// Blocks or answers whenever it can, and steps in for an ally who is worse off.
    fn react(self, threat: &PolicyThreat, options: &[PolicyOption]) -> Action {
        let can_bear =
            !self.scene.is_decoy(threat.target) && self.health(self.me) > threat.damage.max(self.health(threat.target));
        let block = options.iter().rfind(|option| option.blocks);
        let chosen = block.or_else(|| options.iter().find(|option| can_bear || !option.intercepts));
        chosen.map_or(Action::Pass, |option| Action::Use {
            ability: option.ability.clone(),
            targets: Targets::new(),
            aim: None,
        })
    }

    fn make_plans(self, options: &[PolicyOption]) -> Plans<'_> {
        let mut plans = Plans::default();
        for option in options {
            let mut plan = if option.harmful && option.damage > 0.0 {
                self.plan_attack(option)
            } else if option.healing > 0.0 {
                self.plan_heal(option)
            } else {
                self.plan_support(option)
            };
            // Of two that do the same, the cheaper is better. Charging takes a turn of its own.
            let turns = if option.lacks == Some(Lacks::Charge) { 2.0 } else { 1.0 };
            plan.worth = plan.worth / (1.0 + 0.01 * option.cost) / turns;
            if plan.worth <= 0.0 {
                if option.harmful && option.damage >= plans.wish.map_or(0.0, |wish| wish.damage) {
                    plans.wish = Some(option);
                }
                continue;
            }
            let best = match plan.purpose {
                _ if option.free => &mut plans.free,
                Purpose::Attack => &mut plans.attack,
                Purpose::Heal => &mut plans.heal,
                Purpose::Support => &mut plans.support,
            };
            if plan.worth > best.as_ref().map_or(0.0, |best| best.worth) {
                *best = Some(plan);
            }
        }
        plans
    }

    /// Where to walk first, if that brings a better attack into range.
    fn step_closer(self, plans: &Plans<'_>, movement: f64) -> Option<Point> {
        let wish = plans.wish?;
        if movement <= NO_DISTANCE || plans.main().is_some_and(|plan| plan.is_urgent) {
            return None;
        }
        let step = self.approach(wish, movement)?;
        plans.attack.as_ref().is_none_or(|attack| step.arrives && wish.damage > attack.worth).then_some(step.to)
    }

    fn pick<'p, 'o>(self, plans: &'p Plans<'o>) -> Option<&'p Plan<'o>> {
        // Free support is kept until there is an enemy to deal with.
        let is_timely = |free: &&Plan<'_>| {
            plans.attack.is_some() || plans.wish.is_none() || free.option.harmful || free.option.healing > 0.0
        };
        if let Some(free) = plans.free.as_ref().filter(is_timely) {
            return Some(free);
        }
        let is_support_due = self.round >= self.state.get(SUPPORTED).number().unwrap_or(0.0) + SUPPORT_INTERVAL;
        match plans.main() {
            Some(main) if main.is_urgent || !is_support_due => Some(main),
            main => plans.support.as_ref().or(main),
        }
    }

    /// Its state after it has carried out a support or free plan.
    fn remembering(self, plan: &Plan<'_>) -> Data {
        let mut state = self.state.clone();
        let mut used = state.get(USED).clone();
        used.set(&plan.option.ability, Data::Number(self.round));
        state.set(USED, used);
        if !plan.option.free {
            state.set(SUPPORTED, Data::Number(self.round));
        }
        state
    }
}

impl<'a> Plans<'a> {
    /// The attack or the heal, whichever is worth more.
    fn main(&self) -> Option<&Plan<'a>> {
        match (&self.attack, &self.heal) {
            (Some(attack), Some(heal)) => Some(if heal.worth > attack.worth { heal } else { attack }),
            (attack, heal) => attack.as_ref().or(heal.as_ref()),
        }
    }
}

/// Weighing one option.
impl Thinker<'_> {
    fn plan_attack(self, option: &PolicyOption) -> Plan<'_> {
        let weakness = |unit| if self.scene.is_decoy(unit) { 0.0 } else { -self.health(unit) };
        let targets = best_of(&option.targets, option.count, |unit| self.is_threat(unit).then(|| weakness(unit)));
        let mut plan = Plan { option, purpose: Purpose::Attack, targets, worth: 0.0, is_urgent: false };
        for unit in self.reached(option, &plan.targets) {
            if self.is_threat(unit) {
                let fells = option.damage >= self.health(unit);
                // Half of an overkill counts.
                let dealt = if fells { self.health(unit) * 0.5 + option.damage * 0.5 } else { option.damage };
                plan.worth += dealt * (1.0 + 0.2 * option.effects);
                plan.is_urgent |= fells;
            } else if unit != self.me && !self.is_enemy(unit) {
                plan.worth -= 1.5 * option.damage;
            }
        }
        plan
    }

    fn plan_heal(self, option: &PolicyOption) -> Plan<'_> {
        let targets = best_of(&option.targets, option.count, |unit| self.share_lost(unit));
        let mut plan = Plan { option, purpose: Purpose::Heal, targets, worth: 0.0, is_urgent: false };
        for unit in self.reached(option, &plan.targets) {
            let Some(share) = self.share_lost(unit) else { continue };
            let lost = share * self.max_health(unit);
            let is_badly_hurt = share >= BADLY_HURT;
            if !self.scene.entity(unit).is_standing() {
                plan.worth += self.max_health(unit);
                plan.is_urgent = true;
                continue;
            }
            // What costs no turn can wait until little of it would be wasted.
            if !option.free || is_badly_hurt || lost >= option.healing {
                plan.worth += option.healing.min(lost) * if is_badly_hurt { 1.5 } else { 0.4 };
                plan.is_urgent |= is_badly_hurt;
            }
        }
        plan
    }

    /// It is worth the rounds since it was last used, if anyone needs it.
    fn plan_support(self, option: &PolicyOption) -> Plan<'_> {
        let mut plan =
            Plan { option, purpose: Purpose::Support, targets: Targets::new(), worth: 0.0, is_urgent: false };
        let rested = self.round - self.state.get(USED).get(&option.ability).number().unwrap_or(-SUPPORT_PAUSE);
        if rested < SUPPORT_PAUSE {
            return plan;
        }
        if option.effects > 0.0 {
            plan.targets = best_of(&option.targets, option.count, |unit| self.need(option, unit));
        }
        let is_needed = if option.automatic && option.radius > 0.0 {
            self.reached(option, &plan.targets).into_iter().any(|unit| self.need(option, unit).is_some())
        } else {
            !plan.targets.is_empty()
        };
        if is_needed {
            plan.worth = rested;
        }
        plan
    }

    /// How much a unit calls for a support ability: a decoy or the strongest enemy, or the worst hurt ally.
    fn need(self, option: &PolicyOption, unit: EntityId) -> Option<f64> {
        let entity = self.scene.entity(unit);
        let is_decoy = self.scene.is_decoy(unit);
        let fits = self.is_enemy(unit) == option.harmful && (option.harmful || !is_decoy);
        if !fits
            || option.buff.is_some_and(|buff| entity.stacks(buff) > 0)
            || option.cleanses && entity.removable_debuffs(self.scene.content) == 0
        {
            return None;
        }
        Some(match (option.harmful, is_decoy) {
            (true, true) => f64::INFINITY,
            (true, false) => self.health(unit),
            (false, _) => -self.health(unit) / self.max_health(unit),
        })
    }

    /// Whom an ability would reach if these targets were named.
    fn reached(self, option: &PolicyOption, named: &Targets) -> Targets {
        let Thinker { scene, me, .. } = self;
        if option.radius == 0.0 || named.is_empty() && !option.automatic {
            return Targets::from_slice(if option.automatic { &option.targets } else { named });
        }
        let aim = named.first().filter(|_| !option.automatic).and_then(|&target| scene.position(target));
        let (at, toward) = if option.shape.runs_from_the_user() { (None, aim) } else { (aim, None) };
        let at = at.or(scene.position(me));
        let area = Area::new(option.shape, at, targeting::direction(scene, me, at, toward), option.radius, None);
        targeting::units_in(scene, &area, |unit| scene.is_on_team(me, unit, option.team))
    }

    /// Of an ally that is hurt, and no decoy.
    fn share_lost(self, unit: EntityId) -> Option<f64> {
        let is_comrade = !self.is_enemy(unit) && !self.scene.is_decoy(unit);
        is_comrade.then(|| 1.0 - self.health(unit) / self.max_health(unit)).filter(|lost| *lost > 0.0)
    }

    fn is_enemy(self, unit: EntityId) -> bool {
        self.scene.are_enemies(self.me, unit)
    }

    /// An enemy that is down is left alone.
    fn is_threat(self, unit: EntityId) -> bool {
        self.is_enemy(unit) && !self.scene.entity(unit).is_down()
    }

    fn health(self, unit: EntityId) -> f64 {
        self.scene.entity(unit).pool(Pool::Health)
    }

    fn max_health(self, unit: EntityId) -> f64 {
        self.scene.entity(unit).pool_size(Pool::Health)
    }
}

struct Approach {
    to: Point,
    /// Whether the enemy is in range from there.
    arrives: bool,
}

/// Walking.
impl Thinker<'_> {
    /// A step that brings an enemy into an ability's range: a decoy if there is one, else the nearest that is in sight.
    fn approach(self, option: &PolicyOption, movement: f64) -> Option<Approach> {
        let Thinker { scene, me, .. } = self;
        let appeal = |unit| {
            let as_decoy = if scene.is_decoy(unit) { 1e9 } else { 0.0 };
            let as_hidden = if scene.is_sneaking(unit) { 1e6 } else { 0.0 };
            as_decoy - as_hidden - scene.distance(me, unit).unwrap_or(0.0)
        };
        let enemies: Targets = scene.living().filter(|&unit| self.is_threat(unit)).collect();
        let quarry = *best_of(&enemies, 1, |unit| Some(appeal(unit))).first()?;
        let from = scene.position(me)?;
        let to = scene.position(quarry)?;
        if let Some(grid) = &scene.rules.grid {
            return self.approach_on_grid(grid, option, movement, to);
        }
        let distance = from.distance(to);
        let gap = distance - wanted_distance(option, distance)?;
        if gap.abs() < NO_DISTANCE {
            return None;
        }
        let way = if distance > 0.0 {
            Point::new((to.x - from.x) / distance, (to.y - from.y) / distance)
        } else {
            scene.facing(me)
        };
        Some(Approach { to: from.plus(way, gap.clamp(-movement, movement)), arrives: gap.abs() <= movement })
    }

    /// The nearest square from which the quarry is in range, or else the one with the shortest way left to it.
    fn approach_on_grid(self, grid: &Grid, option: &PolicyOption, movement: f64, quarry: Point) -> Option<Approach> {
        let from = self.scene.position(self.me)?;
        let walks = grid.walks(self.scene, self.me, movement);
        let is_in_range = |at: &Point| {
            let distance = grid.distance(*at, quarry);
            distance >= option.min_range && farthest(option).is_none_or(|farthest| distance <= farthest + ROUNDING)
        };
        let step = match walks.destinations().map(|square| grid.centre(square)).find(is_in_range) {
            Some(to) => Approach { to, arrives: true },
            None => {
                let ways = grid.ways_from(quarry, from);
                let nearest = walks.destinations().min_by_key(|&square| ways.steps_to(square).unwrap_or(u32::MAX))?;
                Approach { to: grid.centre(nearest), arrives: false }
            }
        };
        (step.to != from).then_some(step)
    }
}

fn farthest(option: &PolicyOption) -> Option<f64> {
    if option.automatic && option.radius > 0.0 { Some(option.radius) } else { option.range }
}

/// A little inside an ability's range, if `distance` is outside it.
fn wanted_distance(option: &PolicyOption, distance: f64) -> Option<f64> {
    let farthest = farthest(option);
    let nearest = (option.min_range + 0.25).min(farthest.unwrap_or(f64::INFINITY));
    match farthest {
        Some(farthest) if distance > farthest => Some(nearest.max(farthest - 0.5)),
        _ => (option.min_range > 0.0 && distance < nearest).then_some(nearest),
    }
}

/// The `count` units that score highest, best first, and of equals the earlier. A unit without a score is left out.
#[inline]
fn best_of(units: &[EntityId], count: u32, score: impl Fn(EntityId) -> Option<f64>) -> Targets {
    if count == 1 {
        let scored = units.iter().filter_map(|&unit| Some((score(unit)?, unit)));
        let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
        return Targets::from_slice(best.map(|(_, unit)| unit).as_slice());
    }
    let mut best = SmallVec::<[(f64, EntityId); 4]>::new();
    for &unit in units {
        let Some(value) = score(unit) else { continue };
        let worse = best.iter().rev().take_while(|(other, _)| value > *other).count();
        let place = best.len() - worse;
        if place < count as usize {
            best.truncate(count as usize - 1);
            best.insert(place, (value, unit));
        }
    }
    best.iter().map(|(_, unit)| *unit).collect()
}
