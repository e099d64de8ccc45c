//! Validate: which abilities a unit may use now, and on whom.

use super::choice::refusal;
use super::geometry::SLACK;
use crate::battle::{Arg, Stage};
use crate::content::{Ability, Aim, Data, Hook, Item, RangeType, Targets, Team};
use crate::event::Point;
use crate::expr::number_text;
use crate::world::{Cooldown, Pool};
use crate::{Diagnostic, Id, Result};

/// One of a unit's abilities, as things stand.
pub(super) struct Offer<'a> {
    pub ability: &'a Item<Ability>,
    /// The units that it could be aimed at.
    pub targets: Vec<u32>,
    /// Health, mana and energy.
    pub costs: [f64; 3],
    pub refusal: Option<Diagnostic>,
    pub chargeable: bool,
}

impl Ability {
    /// Whether it can be cast at a point, with no unit there.
    pub(super) fn is_aimed(&self) -> bool {
        self.radius.0 > 0.0 && self.targets() != Targets::Own || self.affects.iter().any(|affect| affect.aim.is_some())
    }

    /// Whether its aim only gives a direction, so that the point may lie at any distance.
    fn points_a_way(&self) -> bool {
        self.radius.0 > 0.0 && self.shape.runs_from_the_user()
            || self.affects.iter().any(|affect| affect.aim == Some(Aim::Direction))
    }

    /// Whether it needs no target to be named.
    pub(super) fn picks_own_targets(&self) -> bool {
        !matches!(self.targets(), Targets::Others | Targets::SelfOrOthers)
    }
}

pub(super) fn use_data(ability: &Id, pool: Option<Pool>) -> Data {
    Data::object([
        ("ability", Data::Text(ability.clone())),
        ("pool", pool.map_or(Data::Nil, |pool| Data::Text(pool.name().into()))),
    ])
}

impl<'a> Stage<'a> {
    pub(super) fn abilities_of(&self, unit: u32) -> Vec<&'a Item<Ability>> {
        let (content, battle) = (self.cx.content, self.fight());
        let unsuppressed = |skill: &Id| !battle.is_suppressed(battle.side_of(unit), skill);
        let ids = self.world.entity(unit).abilities(content, self.rules, unsuppressed);
        ids.into_iter().filter_map(|(id, _)| content.abilities.get(id)).collect()
    }

    pub(super) fn owned_ability(&self, unit: u32, id: &str) -> Result<&'a Item<Ability>> {
        let ability = self.cx.content.abilities.require(id)?;
        if self.fight().casual || self.abilities_of(unit).iter().any(|owned| std::ptr::eq(*owned, ability)) {
            return Ok(ability);
        }
        Err(refusal("not_owned", format!("{} does not have {}", self.world.entity(unit).name, ability.head.name)))
    }

    /// The abilities that a unit could use on its turn.
    pub(super) fn turn_abilities(&self, unit: u32) -> Vec<&'a Item<Ability>> {
        let mut abilities = self.abilities_of(unit);
        abilities.retain(|ability| ability.usable_in_combat && !ability.reaction);
        abilities
    }

    pub(super) fn cooldown(&self, unit: u32, ability: &Item<Ability>) -> Option<&Cooldown> {
        let is_running = |cooldown: &&Cooldown| cooldown.turns > 0 || cooldown.until > self.world.now;
        self.world
            .entity(unit)
            .cooldowns
            .iter()
            .find(|cooldown| cooldown.ability == *ability.head.id())
            .filter(is_running)
    }

    pub(super) fn offer(&mut self, unit: u32, ability: &'a Item<Ability>) -> Offer<'a> {
        let (costs, targets) = (self.costs(unit, ability), self.legal_targets(unit, ability));
        let refused = self.readiness(unit, ability, &costs).err();
        let is_ready = refused.as_ref().is_none_or(|refused| refused.code() == Some("charge"));
        let refusal = refused.or_else(|| self.check_anyone_in_range(ability, &targets).err());
        Offer { ability, targets, costs, refusal, chargeable: is_ready && self.can_charge(unit, ability) }
    }

    /// In real time a swing or a blast may go off at nobody. In turns only what is cast at a point may.
    fn check_anyone_in_range(&self, ability: &Ability, legal: &[u32]) -> Result<()> {
        let may_miss_all = match self.fight().real_time && !self.fight().casual {
            true => ability.is_aimed() || ability.picks_own_targets(),
            false => ability.is_aimed() && (!ability.points_a_way() || ability.lasts_rounds > 0),
        };
        if legal.is_empty() && !may_miss_all { Err(refusal("range", "no target is in range")) } else { Ok(()) }
    }

    pub(super) fn costs(&mut self, unit: u32, ability: &Item<Ability>) -> [f64; 3] {
        let listed =
            [(Pool::Health, ability.health_cost), (Pool::Mana, ability.mana_cost), (Pool::Energy, ability.energy_cost)];
        listed.map(|(pool, cost)| match cost.0 {
            0.0 => 0.0,
            cost => self
                .modify(unit, Hook::ModifyCost, cost, &|_| use_data(ability.head.id(), Some(pool)), |_, _| {})
                .max(0.0),
        })
    }

    pub(super) fn is_charged(&self, unit: u32, ability: &Item<Ability>) -> bool {
        self.body(unit).is_some_and(|body| body.charged.as_ref() == Some(ability.head.id()))
    }

    pub(super) fn can_charge(&self, unit: u32, ability: &Item<Ability>) -> bool {
        self.rules.weapon_quirks
            && (ability.needs_charge || ability.charged_damage.is_some())
            && !self.is_charged(unit, ability)
    }

    /// All that can refuse a use, apart from its targets.
    pub(super) fn readiness(&mut self, unit: u32, ability: &Item<Ability>, costs: &[f64; 3]) -> Result<()> {
        let (entity, name, casual) = (self.world.entity(unit), &ability.head.name, self.fight().casual);
        if entity.dead {
            return Err(refusal("fallen", format!("{} has fallen", entity.name)));
        }
        if let Some(stun) = self.stunned_by(unit) {
            return Err(refusal("prevented", format!("{} cannot act: {stun}", entity.name)));
        }
        if !ability.usable_in_combat && !casual {
            return Err(refusal("not_in_combat", format!("{name} cannot be used in a fight")));
        }
        if let Some(cooldown) = self.cooldown(unit, ability) {
            let micros = (cooldown.until - self.world.now).max(0) as f64;
            let rounds =
                if self.world.counts_turns { (micros / self.world.turn_length as f64).ceil() as u32 } else { 0 };
            let left = match cooldown.turns.max(rounds) {
                0 => format!("{} more ms", number_text(micros / 1000.0)),
                1 => "1 more turn".to_owned(),
                turns => format!("{turns} more turns"),
            };
            return Err(refusal("cooldown", format!("{name} is cooling down for {left}")));
        }
        for (&pool, &cost) in Pool::ALL.iter().zip(costs).filter(|(_, cost)| **cost > 0.0) {
            let held = entity.pool(pool);
            if held < cost || pool == Pool::Health && held <= cost {
                let pool = pool.name().to_lowercase();
                return Err(refusal(
                    "cost",
                    format!("{name} costs {} {pool}, and {} has {}", number_text(cost), entity.name, number_text(held)),
                ));
            }
        }
        for call in self.calls(unit, Hook::AllowUse) {
            match self.call(call, &[Arg::Data(&use_data(ability.head.id(), None))]) {
                Data::Bool(false) => {
                    return Err(refusal(
                        "prevented",
                        format!("{} prevents it", self.cx.content.binding(call.code).name),
                    ));
                }
                Data::Text(reason) => return Err(refusal("prevented", reason.as_str())),
                _ => {}
            }
        }
        if ability.needs_charge && !casual && self.can_charge(unit, ability) {
            return Err(refusal("charge", format!("{name} must be charged first")));
        }
        Ok(())
    }

    /// The farthest that an ability can be aimed.
    pub(super) fn reach(&self, ability: &Ability) -> Option<f64> {
        let from_the_user = ability.radius.0 > 0.0 && ability.shape.runs_from_the_user();
        let melee = (ability.range_type == RangeType::Melee).then_some(self.rules.melee_reach);
        let bands = self
            .rules
            .bands
            .0
            .iter()
            .rfind(|(band, _)| self.rules.range_bands && ability.range_bands.get(band).is_some());
        let own =
            if from_the_user { Some(ability.radius) } else { ability.max_throw_range.or(ability.max_range).or(melee) };
        own.into_iter().chain(bands.map(|(_, metres)| *metres)).map(|metres| metres.0).reduce(f64::min)
    }

    /// The nearest that an ability can be aimed: its minimum range, or where the first of its bands begins.
    pub(super) fn least_reach(&self, ability: &Ability) -> f64 {
        let has_bands = self.rules.range_bands && !ability.range_bands.0.is_empty();
        let nearer =
            self.rules.bands.0.iter().take_while(|(band, _)| has_bands && ability.range_bands.get(band).is_none());
        nearer.map(|(_, metres)| metres.0).fold(ability.min_range.0, f64::max)
    }

    /// What the range band at this distance adds to the attack. `None` if the ability cannot be used in it.
    pub(super) fn band_bonus(&self, ability: &Ability, distance: Option<f64>) -> Option<f64> {
        let Some(distance) = distance.filter(|_| self.rules.range_bands && !ability.range_bands.0.is_empty()) else {
            return Some(0.0);
        };
        let (band, _) = self.rules.bands.0.iter().find(|(_, metres)| distance <= metres.0 + SLACK)?;
        ability.range_bands.get(band).copied()
    }

    pub(super) fn is_in_range(&self, ability: &Ability, reach: Option<f64>, distance: Option<f64>) -> bool {
        let within = |distance: f64| {
            distance >= ability.min_range.0 - SLACK && reach.is_none_or(|reach| distance <= reach + SLACK.sqrt())
        };
        distance.is_none_or(within) && self.band_bonus(ability, distance).is_some()
    }

    pub fn is_on_team(&self, user: u32, target: u32, team: Team) -> bool {
        let battle = self.fight();
        battle.casual
            || team == Team::Either
            || (team == Team::Ally) == (battle.side_of(user) == battle.side_of(target))
    }

    /// Whether an ability may go to a unit, wherever that stands.
    pub(super) fn may_reach(&self, user: u32, target: u32, ability: &Ability) -> bool {
        match ability.targets() {
            _ if self.world.entity(target).dead => false,
            Targets::Own => target == user,
            Targets::Others | Targets::AllEnemies if target == user => false,
            Targets::Everyone if target == user && ability.damage.is_some() => false,
            _ => self.is_on_team(user, target, ability.team()),
        }
    }

    /// A sneaking unit cannot be singled out while a comrade is in sight.
    pub(super) fn legal_targets(&self, user: u32, ability: &Ability) -> Vec<u32> {
        let (reach, side) = (self.reach(ability), self.fight().side_of(user));
        let is_enemy = |unit: u32| self.fight().side_of(unit) != side;
        let sneaks = |unit: u32| is_enemy(unit) && self.body(unit).is_some_and(|body| body.sneaking);
        let hiding_works = !ability.picks_own_targets() && self.standing().any(|unit| is_enemy(unit) && !sneaks(unit));
        let in_range = |unit: u32| unit == user || self.is_in_range(ability, reach, self.distance(user, unit));
        self.standing()
            .filter(|&unit| self.may_reach(user, unit, ability) && in_range(unit) && !(hiding_works && sneaks(unit)))
            .collect()
    }

    /// Checks the targets and the aim that were named, and fills in those that need no naming.
    pub(super) fn check_aim(
        &self,
        user: u32,
        ability: &Item<Ability>,
        named: &[u32],
        aim: Option<Point>,
    ) -> Result<Vec<u32>> {
        let (legal, name) = (self.legal_targets(user, ability), &ability.head.name);
        let distance = self.position(user).zip(aim).map(|(from, to)| from.distance(to));
        if ability.is_aimed() && !ability.points_a_way() && !self.is_in_range(ability, self.reach(ability), distance) {
            return Err(refusal("range", format!("that point is out of range of {name}")));
        }
        if ability.picks_own_targets() {
            return self.check_anyone_in_range(ability, &legal).map(|()| legal);
        }
        if let Some(&target) = named.iter().find(|target| !legal.contains(target)) {
            let who = &self.world.entity(target).name;
            return Err(match self.may_reach(user, target, ability) {
                true => refusal("range", format!("{who} is out of range or out of sight of {name}")),
                false if self.world.entity(target).dead => refusal("target", format!("{who} has fallen")),
                false => refusal("target", format!("{name} cannot target {who}")),
            });
        }
        if named.len() > ability.target_count as usize {
            return Err(refusal("target", format!("that is more targets than the {} of {name}", ability.target_count)));
        }
        if named.iter().enumerate().any(|(position, target)| named[..position].contains(target)) {
            return Err(refusal("target", "a target is named twice"));
        }
        if !named.is_empty() {
            Ok(named.to_vec())
        } else if ability.is_aimed() && !self.fight().casual {
            self.check_anyone_in_range(ability, &legal).map(|()| Vec::new())
        } else if legal.contains(&user) && ability.team() != Team::Enemy {
            Ok(vec![user])
        } else if ability.affects.iter().any(|affect| affect.aim == Some(Aim::Point)) {
            Ok(Vec::new())
        } else {
            Err(refusal("target", format!("{name} needs a target")))
        }
    }
}
