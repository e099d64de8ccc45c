//! How a hit or a heal becomes its number, and how a unit falls.

use super::Stage;
use crate::Id;
use crate::content::{Data, Hook, Prevented};
use crate::event::{Cause, Event, Step};
use crate::expr::{Expr, Roll, number_text};
use crate::world::{Pool, bounded};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum HitKind {
    #[default]
    Direct,
    /// Sent back in answer to damage taken.
    Reflected,
    /// From a buff's tick, which nothing reduces.
    OverTime,
    /// From the host or a scenario: exactly the amount given.
    Exact,
}

/// Damage or healing on its way to a target.
#[derive(Clone, Default)]
pub(crate) struct Hit {
    pub cause: Cause,
    pub source: Option<u32>,
    pub target: u32,
    pub amount: f64,
    pub kind: HitKind,
    pub damage_type: Option<Id>,
    /// An armour mode; `normal` without one.
    pub armour: Option<Id>,
    pub ignores_barriers: bool,
    pub barrier_takes_raw: bool,
    pub ignores_reduction: bool,
    pub crit: bool,
    /// `None` when nobody will read them.
    pub steps: Option<Vec<Step>>,
}

/// Sums of decimal percentages can fall a hair short of the whole number that they are on paper.
fn round_down(amount: f64) -> f64 {
    (amount + 1e-9).floor().max(0.0)
}

impl Hit {
    pub fn new(cause: Cause, source: Option<u32>, target: u32, amount: f64, kind: HitKind) -> Hit {
        Hit { cause, source, target, amount: bounded(amount), kind, ..Hit::default() }
    }

    pub(super) fn step(&mut self, amount: f64, label: impl FnOnce() -> String) {
        if let Some(steps) = self.steps.as_mut().filter(|_| amount != self.amount) {
            steps.push(Step { label: label(), value: amount });
        }
        self.amount = bounded(amount);
    }

    /// As a hook or an event's listener sees it.
    pub(super) fn data(&self, amount: f64) -> Data {
        Data::object([
            ("ability", if self.cause.kind == "ability" { Data::Text(self.cause.id.clone()) } else { Data::Nil }),
            ("amount", Data::Number(amount)),
            ("attacker", self.source.map_or(Data::Nil, Data::Entity)),
            ("crit", Data::Bool(self.crit)),
            ("damage_type", self.damage_type.clone().map_or(Data::Nil, Data::Text)),
            ("over_time", Data::Bool(self.kind == HitKind::OverTime)),
            ("reflected", Data::Bool(self.kind == HitKind::Reflected)),
            ("target", Data::Entity(self.target)),
        ])
    }

    fn is_modified(&self) -> bool {
        matches!(self.kind, HitKind::Direct | HitKind::Reflected)
    }
}

impl Stage<'_> {
    /// Deals damage, and gives the health that the target lost.
    pub fn damage(&mut self, mut hit: Hit) -> f64 {
        let (content, target) = (self.cx.content, hit.target);
        if !self.is_standing(target) {
            return 0.0;
        }
        self.open_steps(&mut hit);
        if hit.is_modified() {
            self.modify_hit(hit.source, Hook::ModifyDamageDealt, &mut hit);
        }
        if let Some(protection) =
            self.world.entity(target).prevented_by(content, Prevented::Damage).filter(|_| hit.kind != HitKind::Exact)
        {
            hit.step(0.0, || protection.to_string());
        }
        hit.step(hit.amount.max(0.0), || "never below 0".into());
        let mut absorbed = self.absorb(&mut hit, true);
        if hit.is_modified() && hit.amount > 0.0 {
            self.reduce(&mut hit);
        } else if hit.kind == HitKind::OverTime {
            hit.step(round_down(hit.amount), || "rounded down".into());
        }
        absorbed += self.absorb(&mut hit, false);
        // A hook may have felled the target while this hit was being worked out.
        if !self.is_standing(target) {
            return 0.0;
        }
        let entity = self.world.entity_mut(target);
        let (lost, health) = (0.0 - entity.change_pool(Pool::Health, -hit.amount), entity.pool(Pool::Health));
        entity.dead = health <= 0.0;
        let steps = hit.steps.take().unwrap_or_default();
        self.tell(|stage| {
            let (cause, target, damage_type) =
                (hit.cause.clone(), stage.world.unit_ref(target), hit.damage_type.clone());
            Event::Damaged { cause, target, amount: hit.amount, absorbed, damage_type, crit: hit.crit, health, steps }
        });
        if health <= 0.0 {
            self.tell(|stage| Event::Died { unit: stage.world.unit_ref(target) });
        }
        self.after_damage(&hit, health <= 0.0);
        lost
    }

    fn after_damage(&mut self, hit: &Hit, fell: bool) {
        let (data, target) = (|| hit.data(hit.amount), hit.target);
        if let Some(source) = hit.source.filter(|_| hit.kind == HitKind::Direct) {
            self.notify(source, Hook::OnHit, |_| Some(data()));
            self.emit(source, "hit", data);
        }
        if hit.amount > 0.0 {
            self.body_mut(target).into_iter().for_each(|body| body.sneaking = false);
            self.notify(target, Hook::OnDamaged, |_| Some(data()));
            self.emit(target, "damaged", data);
        }
        if fell {
            self.mourn(hit);
        }
    }

    fn mourn(&mut self, hit: &Hit) {
        self.notify(hit.target, Hook::OnDeath, |_| Some(hit.data(hit.amount)));
        self.emit(hit.target, "died", || hit.data(hit.amount));
        if let Some(source) = hit.source {
            self.notify(source, Hook::OnKill, |_| Some(hit.data(hit.amount)));
            self.emit(source, "kill", || hit.data(hit.amount));
        }
    }

    /// Fells a unit whose maximum health has been taken to nothing.
    pub(super) fn fell_if_spent(&mut self, unit: u32) {
        if !self.world.entity(unit).dead && !self.is_standing(unit) {
            self.world.entity_mut(unit).dead = true;
            self.tell(|stage| Event::Died { unit: stage.world.unit_ref(unit) });
            self.mourn(&Hit::new(Cause::default(), None, unit, 0.0, HitKind::Exact));
        }
    }

    pub fn is_standing(&self, unit: u32) -> bool {
        let entity = self.world.entity(unit);
        !entity.dead && entity.pool(Pool::Health) > 0.0
    }

    fn open_steps(&self, hit: &mut Hit) {
        if self.cx.log.recording && hit.steps.is_none() {
            hit.steps = Some(vec![Step { label: hit.cause.name.to_string(), value: hit.amount }]);
        }
    }

    /// A hit's first step when a roll gave its amount: the formula, with its dice and the stats that it read.
    pub fn roll_step(&self, formula: &Expr, roller: Option<u32>, roll: &Roll) -> Step {
        let dice: Vec<String> =
            roll.dice.iter().filter(|die| die.kept).take(20).map(|die| die.face().to_string()).collect();
        let stats = roll.stats.iter().map(|read| match roller.filter(|_| !read.stat.contains('.')) {
            Some(roller) => self.stat_label(roller, &read.stat, read.value),
            None => format!("{} {}", read.stat, number_text(read.value)),
        });
        let parts: Vec<String> =
            (!dice.is_empty()).then(|| format!("rolled {}", dice.join("+"))).into_iter().chain(stats).collect();
        let label =
            if parts.is_empty() { formula.text.clone() } else { format!("{}: {}", formula.text, parts.join(", ")) };
        Step { label, value: bounded(roll.value) }
    }

    fn modify_hit(&mut self, holder: Option<u32>, hook: Hook, hit: &mut Hit) {
        let Some(holder) = holder else { return };
        let mut changes = Vec::new();
        self.modify(holder, hook, hit.amount, &|amount| hit.data(amount), |name, amount| {
            changes.push((name.clone(), amount))
        });
        changes.into_iter().for_each(|(name, amount)| hit.step(amount, || name.to_string()));
    }

    /// A stat for a step's label, with the buffs behind it.
    pub(super) fn stat_label(&self, unit: u32, code: &str, value: f64) -> String {
        let mut names: Vec<Id> =
            self.world.contributions(self.cx.content, unit, code).into_iter().map(|part| part.name).collect();
        names.dedup();
        let behind = if names.is_empty() { String::new() } else { format!(" (with {})", names.join(", ")) };
        format!("{code} {}{behind}", number_text(value))
    }

    /// Applies one of the target's stats to a hit, as a flat amount or as so many percent.
    fn apply_stat(&self, hit: &mut Hit, code: Option<&str>, sign: f64, percent: bool) {
        let Some(code) = code else { return };
        let (target, value) = (hit.target, self.world.entity(hit.target).stat(code));
        let amount = if percent { hit.amount * (1.0 + sign * value / 100.0) } else { hit.amount + sign * value };
        hit.step(amount.max(0.0), || self.stat_label(target, code, value));
    }

    fn reduce(&mut self, hit: &mut Hit) {
        let rules = self.rules;
        if let Some(name) = hit.damage_type.clone() {
            let kind = rules.damage_types.get(&name);
            if !hit.ignores_reduction {
                self.apply_stat(hit, Some("DR"), -1.0, false);
                self.apply_stat(hit, kind.and_then(|kind| kind.flat.as_ref()).map(|code| code.as_str()), -1.0, false);
                self.apply_stat(hit, Some("DRP"), -1.0, true);
                self.apply_stat(hit, kind.and_then(|kind| kind.percent.as_ref()).map(|code| code.as_str()), -1.0, true);
            }
            if rules.armour {
                self.meet_armour(hit);
            }
        }
        let before_hooks = hit.amount;
        self.modify_hit(Some(hit.target), Hook::ModifyDamageTaken, hit);
        let was_cancelled = before_hooks > 0.0 && hit.amount <= 0.0;
        hit.step(round_down(hit.amount), || "rounded down".into());
        if !was_cancelled {
            hit.step(hit.amount.max(rules.minimum_damage.0), || "minimum damage".into());
        }
    }

    fn meet_armour(&mut self, hit: &mut Hit) {
        let (target, name) = (hit.target, hit.armour.clone().unwrap_or(Id::fixed("normal")));
        let Some(mode) = self.rules.armour_modes.get(&name).or(self.rules.armour_modes.get("normal")) else { return };
        let stripped = self.body(target).map_or(0.0, |body| body.stripped.get(&mode.stat).number().unwrap_or(0.0));
        let armour = (self.world.entity(target).stat(&mode.stat) - stripped).max(0.0);
        let label = || {
            self.stat_label(target, &mode.stat, armour)
                + &if name == "normal" { String::new() } else { format!(", {name}") }
        };
        hit.step((hit.amount - armour * mode.share.0).max(0.0), label);
        if let Some(body) = self.body_mut(target).filter(|_| mode.strips.0 > 0.0) {
            body.stripped.set(&mode.stat, Data::Number(stripped + mode.strips.0.min(armour)));
        }
    }

    /// Lets the target's barrier take what it can, if this is the point at which it meets the hit.
    fn absorb(&mut self, hit: &mut Hit, raw: bool) -> f64 {
        let (content, entity, target) = (self.cx.content, self.world.entity(hit.target), hit.target);
        let mut barriers = entity
            .buffs
            .iter()
            .filter(|held| held.barrier > 0.0)
            .filter_map(|held| Some((held, held.in_force(content, &entity.entity_type)?)));
        let meets = |takes_raw: bool| {
            !hit.ignores_barriers && hit.kind != HitKind::Exact && raw == (takes_raw || hit.barrier_takes_raw)
        };
        let Some((held, buff)) = barriers.find(|(_, buff)| meets(buff.barrier_takes_raw_hit)) else { return 0.0 };
        let (uid, absorbed, left) = (held.uid, held.barrier.min(hit.amount), (held.barrier - hit.amount).max(0.0));
        hit.step(hit.amount - absorbed, || buff.head.name.to_string());
        self.world.entity_mut(target).held_mut(uid).into_iter().for_each(|held| held.barrier = left);
        self.change(|world, cx| world.take_stacks(cx, target, uid, false, |_, _| left <= 0.0));
        absorbed
    }

    /// Heals, and gives the health that the target regained.
    pub fn heal(&mut self, mut hit: Hit) -> f64 {
        let (target, rules) = (hit.target, self.rules);
        if !self.is_standing(target) {
            return 0.0;
        }
        self.open_steps(&mut hit);
        if hit.is_modified() {
            self.modify_hit(hit.source, Hook::ModifyHealingGiven, &mut hit);
        }
        for (code, sign, percent) in [("HR", -1.0, false), ("HRP", -1.0, true), ("HB", 1.0, false), ("HBP", 1.0, true)]
        {
            self.apply_stat(&mut hit, Some(code), sign, percent);
        }
        let levels = hit
            .source
            .map_or(0.0, |healer| self.world.entity(target).stat("Level") - self.world.entity(healer).stat("Level"))
            .max(0.0);
        let penalty = (levels * rules.healing_lost_per_level.0).min(rules.most_healing_lost.0);
        hit.step(hit.amount * (1.0 - penalty), || format!("healer {} levels lower", number_text(levels)));
        self.modify_hit(Some(target), Hook::ModifyHealingTaken, &mut hit);
        if let Some(curse) = self.world.entity(target).prevented_by(self.cx.content, Prevented::Healing) {
            hit.step(0.0, || curse.to_string());
        }
        hit.step(round_down(hit.amount), || "rounded down".into());
        if !self.is_standing(target) {
            return 0.0;
        }
        let entity = self.world.entity_mut(target);
        let (amount, health) = (entity.change_pool(Pool::Health, hit.amount), entity.pool(Pool::Health));
        hit.step(amount, || "up to full health".into());
        let steps = hit.steps.take().unwrap_or_default();
        self.tell(|stage| Event::Healed {
            cause: hit.cause.clone(),
            target: stage.world.unit_ref(target),
            amount,
            health,
            steps,
        });
        self.emit(target, "healed", || hit.data(amount));
        amount
    }
}
