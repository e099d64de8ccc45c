//! One use of an ability, step by step as the rulebook has it.

use serde::{Deserialize, Serialize};

use super::choice::refusal;
use super::offers::use_data;
use super::strike::Strike;
use super::{Area, Casting, Placement};
use crate::battle::{Arg, Call, Hit, HitKind, Role, Stage};
use crate::content::{Ability, Data, Hook, Item, Kind, Recipient, Targets};
use crate::event::{Event, Point};
use crate::world::{Cooldown, Life, Pool, micros};
use crate::{Id, Result};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Use {
    pub user: u32,
    pub ability: Id,
    /// Those still to be struck, the next one last.
    pub pending: Vec<u32>,
    pub aim: Option<Point>,
    pub charged: bool,
    pub sneaking: bool,
    /// The host has said who was hit, so nothing is rolled to hit.
    pub certain: bool,
    /// Whether anyone may react. Reactions and lasting areas draw none.
    pub provokes: bool,
    /// The attack on one target, from its roll until it lands.
    pub strike: Option<Strike>,
    pub dealt: f64,
    /// Those who were hit, and neither saved nor blocked.
    pub reached: Vec<u32>,
    /// The others that it was aimed at.
    pub evaded: Vec<u32>,
}

impl Use {
    pub fn units(&self) -> impl Iterator<Item = u32> {
        let struck = self.strike.iter().flat_map(|strike| strike.reactors.iter().chain([&strike.target]));
        [&self.user].into_iter().chain(&self.pending).chain(&self.reached).chain(&self.evaded).chain(struck).copied()
    }

    pub fn next_reactor(&self) -> Option<u32> {
        self.strike.as_ref()?.reactors.last().copied()
    }
}

impl Stage<'_> {
    /// Validate, pay, choose targets. A refusal changes nothing.
    pub(super) fn begin_use(
        &mut self,
        user: u32,
        id: &str,
        named: &[u32],
        aim: Option<Point>,
        certain: bool,
    ) -> Result<Use> {
        let (ability, aim) = (self.owned_ability(user, id)?, aim.map(Point::on_the_field));
        if ability.reaction && !self.fight().casual {
            return Err(refusal(
                "reaction",
                format!("{} is a reaction, offered when someone attacks", ability.head.name),
            ));
        }
        let costs = self.costs(user, ability);
        self.readiness(user, ability, &costs)?;
        let targets = if certain { named.to_vec() } else { self.check_aim(user, ability, named, aim)? };
        self.pay(user, ability, &costs);
        let mut using = self.choose_targets(user, ability, targets, aim, certain);
        using.provokes = !self.fight().casual;
        self.announce(&using, ability);
        Ok(using)
    }

    pub(super) fn pay(&mut self, user: u32, ability: &Item<Ability>, costs: &[f64; 3]) {
        let (now, turn, counted) = (self.world.now, self.world.turn_length, self.world.counts_turns);
        let in_own_turn = u32::from(self.world.acting == Some(user) && ability.cooldown_turns > 0);
        let turns = if counted { ability.cooldown_turns.saturating_add(in_own_turn) } else { 0 };
        let timed = micros(ability.cooldown_ms.0).max(if counted {
            0
        } else {
            Life::Turns(ability.cooldown_turns).left(now, turn)
        });
        let entity = self.world.entity_mut(user);
        Pool::ALL
            .iter()
            .zip(costs)
            .filter(|(_, cost)| **cost > 0.0)
            .for_each(|(&pool, cost)| _ = entity.change_pool(pool, -cost));
        entity.cooldowns.retain(|cooldown| cooldown.ability != *ability.head.id());
        if turns > 0 || timed > 0 {
            entity.cooldowns.push(Cooldown {
                ability: ability.head.id().clone(),
                until: now.saturating_add(timed),
                turns,
            });
        }
    }

    fn choose_targets(
        &mut self,
        user: u32,
        ability: &Item<Ability>,
        named: Vec<u32>,
        aim: Option<Point>,
        certain: bool,
    ) -> Use {
        let mut targets = named.clone();
        for call in self.calls(user, Hook::ModifyTargets) {
            let listed = Data::list(targets.iter().copied().map(Data::Entity));
            if let answer @ Data::Table(_) =
                self.call(call, &[Arg::Data(&listed), Arg::Data(&use_data(ability.head.id(), None))])
            {
                let units = answer
                    .pairs()
                    .iter()
                    .filter_map(|(_, unit)| if let Data::Entity(unit) = unit { Some(*unit) } else { None });
                targets = units
                    .filter(|&unit| (unit as usize) < self.fight().units.len())
                    .take(self.fight().units.len())
                    .collect();
            }
        }
        let first = targets.first().and_then(|&target| self.position(target)).filter(|_| !ability.picks_own_targets());
        let aim = if targets == named { aim.or(first) } else { first.or(aim) };
        let (charged, direction) =
            (self.is_charged(user, ability), self.position(user).zip(aim).and_then(|(from, to)| from.direction_to(to)));
        let sneaking = self.body_mut(user).is_some_and(|body| {
            body.facing = direction.unwrap_or(body.facing);
            body.charged = body.charged.take().filter(|_| !charged);
            std::mem::take(&mut body.sneaking)
        });
        // Outside a battle an area reaches the named target, unless it lies around the user.
        if ability.radius.0 > 0.0 && !certain && (!self.fight().casual || ability.targets() == Targets::Own) {
            let (area, spares_user) = (
                self.area_of(user, ability, aim),
                ability.targets() == Targets::Others || ability.targets() == Targets::Own && ability.damage.is_some(),
            );
            let caught = |&unit: &u32| {
                area.covers(self.position(unit))
                    && self.is_on_team(user, unit, ability.team())
                    && !(spares_user && unit == user)
            };
            targets = self.standing().filter(caught).collect();
        }
        targets.reverse();
        Use {
            user,
            ability: ability.head.id().clone(),
            pending: targets,
            aim,
            charged,
            sneaking,
            certain,
            ..Use::default()
        }
    }

    pub(super) fn area_of(&self, user: u32, ability: &Ability, aim: Option<Point>) -> Area {
        let (from, facing) = (self.position(user), self.body(user).map(|body| body.facing).unwrap_or_default());
        let at = if ability.shape.runs_from_the_user() { from } else { aim.or(from) };
        Area::new(ability.shape, at, facing, ability.radius.0, None)
    }

    fn announce(&mut self, using: &Use, ability: &Item<Ability>) {
        self.tell(|stage| {
            let visual_effects =
                ability.visual_effects.iter().chain(ability.affects.iter().flat_map(|affect| &affect.visual_effects));
            let targets = using.pending.iter().rev().map(|&target| stage.world.unit_ref(target)).collect();
            let cause = stage.cause_of(Some(using.user), Kind::Ability, &ability.head);
            Event::AbilityUsed { cause, targets, aim: using.aim, visual_effects: visual_effects.cloned().collect() }
        });
    }

    /// Strikes each target and finishes the use, which gives whether it ends the turn. `None` if a reaction is awaited.
    pub(super) fn carry_out(&mut self, using: &mut Use) -> Option<bool> {
        // A reload may have taken the ability away while a reaction was awaited.
        let Some(ability) = self.cx.content.abilities.get(&using.ability) else { return Some(false) };
        self.strike_all(using, ability)?;
        self.finish(using, ability);
        Some(ability.ends_turn)
    }

    /// For each target: roll to hit or save, crit or fumble, reaction, damage or healing, effects.
    pub(super) fn strike_all(&mut self, using: &mut Use, ability: &Item<Ability>) -> Option<()> {
        loop {
            if using.next_reactor().is_some() {
                return None;
            }
            if let Some(strike) = using.strike.take() {
                self.land(using, ability, &strike);
            }
            let Some(target) = using.pending.pop() else { return Some(()) };
            if !self.world.entity(target).dead {
                let mut strike = self.roll_to_hit(using, ability, target);
                strike.reactors = if using.provokes { self.reactors(using, ability, &strike) } else { Vec::new() };
                using.strike = Some(strike);
            }
        }
    }

    pub(super) fn finish(&mut self, using: &Use, ability: &Item<Ability>) {
        let user = using.user;
        if ability.heals_by_damage && using.dealt > 0.0 {
            self.heal(Hit::new(
                self.cause_of(Some(user), Kind::Ability, &ability.head),
                Some(user),
                user,
                using.dealt,
                HitKind::Direct,
            ));
        }
        self.apply_effects(user, ability, Recipient::User, user);
        self.run_affects(using, ability, true);
        if ability.lasts_rounds > 0 && ability.radius.0 > 0.0 && !self.fight().casual {
            let duration = Life::Turns(ability.lasts_rounds).left(0, self.world.turn_length);
            let (area, team) = (self.area_of(user, ability, using.aim), ability.lasting_hits.unwrap_or(ability.team()));
            self.place_area(
                user,
                ability.head.id(),
                None,
                Placement { area, team, duration: Some(duration), triggers: None },
            );
        }
        self.emit(user, "ability_used", || use_data(&using.ability, None));
    }

    /// Runs the ability's behaviours. One for the targets is left out when every attack missed.
    pub(super) fn run_affects(&mut self, using: &Use, ability: &Item<Ability>, on_user_too: bool) {
        for (index, affect) in (0..).zip(&ability.affects) {
            let Some(code) = affect.code.filter(|code| self.cx.content.binding(*code).hooks.has(Hook::OnUse)) else {
                continue;
            };
            let targets = match affect.on {
                Recipient::User if on_user_too => vec![using.user],
                Recipient::Target
                    if !(using.reached.is_empty() && (ability.rolls_to_hit || ability.damage.is_some())) =>
                {
                    using.reached.clone()
                }
                _ => continue,
            };
            let named = (using.certain || self.fight().casual).then(|| targets.clone());
            let strays =
                using.reached.iter().copied().filter(|&unit| !self.is_on_team(using.user, unit, ability.team()));
            let (strays, evaded) = ((ability.team(), strays.collect()), using.evaded.clone());
            let casting = Casting { aim: using.aim, sneaking: using.sneaking, named, evaded, strays };
            let outer = std::mem::replace(&mut self.field_mut().casting, casting);
            let call = Call { code, hook: Hook::OnUse, owner: using.user, role: Role::Ability(index) };
            self.call(call, &[Arg::Data(&Data::list(targets.into_iter().map(Data::Entity)))]);
            self.field_mut().casting = outer;
        }
    }
}
