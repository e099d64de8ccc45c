//! An ability against one target: the rolls to hit, and then the damage or healing.

use serde::{Deserialize, Serialize};

use super::using::Use;
use crate::battle::{Hit, HitKind, Stage};
use crate::content::{Ability, Data, Formula, Hook, Item, Kind, Quirk, RangeType, Recipient};
use crate::event::Event;
use crate::expr::Roll;
use crate::world::{Application, bounded};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Strike {
    pub target: u32,
    /// The attacks that landed.
    pub hits: Vec<Rolled>,
    pub blocked: bool,
    /// Those who may still react, the next one last.
    pub reactors: Vec<u32>,
}

choice! {
    /// What one attack came to.
    pub(crate) Rolled {
        #[default]
        Hit = "hit",
        Crit = "crit",
        Saved = "saved",
        Miss = "miss",
        Fumble = "fumble",
    }
}

/// Whether the kept dice show one of the top, or bottom, `percent` of the totals that they can show.
fn is_extreme(roll: &Roll, percent: f64, top: bool) -> bool {
    let kept = || roll.dice.iter().filter(|die| die.kept);
    let above_lowest: f64 = kept().map(|die| f64::from(die.value - 1)).sum();
    let span: f64 = kept().map(|die| f64::from(die.sides - 1)).sum();
    let faces = ((span + 1.0) * percent / 100.0 + 1e-9).floor().max(1.0);
    percent > 0.0 && kept().next().is_some() && (if top { span - above_lowest } else { above_lowest }) < faces
}

impl<'a> Stage<'a> {
    fn roll(&mut self, formula: &Formula, roller: u32, other: u32) -> Roll {
        let rolled = formula.expr.roll(&mut self.world.roller(&mut self.cx, Some(roller), Some(other)));
        rolled.map_err(|error| self.cx.log.report(error)).unwrap_or_default()
    }

    fn is_ranged(&self, ability: &Ability, user: u32, target: u32) -> bool {
        let beyond_reach = || self.distance(user, target).is_some_and(|distance| distance > self.rules.melee_reach.0);
        ability.range_type == RangeType::Ranged || ability.range_type == RangeType::Both && beyond_reach()
    }

    fn quirks(&self, ability: &Ability, user: u32, target: u32) -> Vec<(&'a str, &'a Quirk)> {
        let (rules, other) =
            (self.rules, if self.is_ranged(ability, user, target) { RangeType::Melee } else { RangeType::Ranged });
        let has =
            |name: &str| rules.weapon_quirks && ability.quirks.iter().any(|quirk| quirk.eq_ignore_ascii_case(name));
        rules
            .quirks
            .0
            .iter()
            .filter(|(name, quirk)| has(name) && quirk.range_type != other)
            .map(|(name, quirk)| (name.as_str(), quirk))
            .collect()
    }

    /// The hit that an ability makes, before its amount is rolled.
    pub(super) fn hit_of(&self, user: u32, ability: &Item<Ability>, target: u32) -> Hit {
        Hit {
            damage_type: ability.damage_type.clone(),
            armour: Some(ability.armour_penetration.0.clone()),
            ignores_barriers: ability.ignores_barriers,
            barrier_takes_raw: ability.ignores_barrier_dr,
            ignores_reduction: ability.ignores_dr,
            ..Hit::new(
                self.cause_of(Some(user), Kind::Ability, &ability.head),
                Some(user),
                target,
                0.0,
                HitKind::Direct,
            )
        }
    }

    /// Roll to hit or save; crit or fumble.
    pub(super) fn roll_to_hit(&mut self, using: &Use, ability: &Item<Ability>, target: u32) -> Strike {
        let mut strike = Strike { target, ..Strike::default() };
        let sure = if ability.rolls_to_hit && !using.certain { ability.automatic_hits } else { ability.attack_rolls };
        strike.hits.resize(sure as usize, Rolled::Hit);
        for _ in sure..ability.attack_rolls {
            let rolled = self.attack(using, ability, target);
            if !matches!(rolled, Rolled::Miss | Rolled::Fumble) {
                strike.hits.push(rolled);
                continue;
            }
            if let Some(buff) = ability.on_fumble.as_ref().filter(|_| rolled == Rolled::Fumble) {
                self.apply_ready_made(using.user, using.user, buff, None);
            }
            self.emit(using.user, "missed", || Data::object([("ability", Data::Text(using.ability.clone()))]));
        }
        strike
    }

    fn attack(&mut self, using: &Use, ability: &Item<Ability>, target: u32) -> Rolled {
        let (user, rules, quirks) = (using.user, self.rules, self.quirks(ability, using.user, target));
        let hit = self.hit_of(user, ability, target);
        let context = |_| hit.data(0.0);
        let mut roll = self.roll(&ability.attack, user, target);
        if using.sneaking {
            roll = std::cmp::max_by(self.roll(&ability.attack, user, target), roll, |a, b| a.value.total_cmp(&b.value));
        }
        let from_quirks: f64 = quirks
            .iter()
            .filter_map(|(_, quirk)| quirk.attack.as_ref())
            .map(|bonus| self.number(bonus, user, Some(target)))
            .sum();
        let attack =
            bounded(roll.value + from_quirks + self.band_bonus(ability, self.distance(user, target)).unwrap_or(0.0));
        let attack = self.modify(user, Hook::ModifyAttack, attack, &context, |_, _| {});

        let save = ability.saving_throw.as_ref().filter(|_| rules.saving_throws);
        let answer = self.roll(if save.is_some() { &rules.body.save_roll } else { &ability.defence }, target, user);
        let has_cover = self.is_ranged(ability, user, target) && !quirks.iter().any(|(_, quirk)| quirk.ignores_cover);
        let added = save
            .map(|stat| stat.as_str())
            .or(has_cover.then_some("Cover"))
            .map_or(0.0, |stat| self.world.entity(target).stat(stat));
        let defence = self.modify(target, Hook::ModifyDefence, bounded(answer.value + added), &context, |_, _| {});

        let crit_percent = ability.crit_percent.0 + quirks.iter().map(|(_, quirk)| quirk.crit_percent.0).sum::<f64>();
        let crit_percent = self.modify(user, Hook::ModifyCritPercent, bounded(crit_percent), &context, |_, _| {});
        let result = match attack > defence || rules.ties_hit && attack == defence {
            _ if is_extreme(&roll, crit_percent, true) => Rolled::Crit,
            _ if is_extreme(&roll, ability.fumble_percent.0, false) => Rolled::Fumble,
            true => Rolled::Hit,
            false if save.is_some() => Rolled::Saved,
            false => Rolled::Miss,
        };
        self.tell(|stage| Event::AttackRolled {
            cause: hit.cause.clone(),
            target: stage.world.unit_ref(target),
            attack,
            defence,
            result: result.name().into(),
            rolls: vec![roll, answer],
        });
        result
    }

    /// Damage or healing, then effects, for each attack that landed.
    pub(super) fn land(&mut self, using: &mut Use, ability: &Item<Ability>, strike: &Strike) {
        let (user, target) = (using.user, strike.target);
        let unsaved = strike.hits.iter().filter(|rolled| **rolled != Rolled::Saved).count() as u32;
        using.evaded.extend((strike.blocked || unsaved == 0).then_some(target));
        if strike.blocked {
            return;
        }
        let from_hiding = using.sneaking && self.fight().side_of(target) != self.fight().side_of(user);
        for &rolled in &strike.hits {
            if self.world.entity(target).dead {
                break;
            }
            let takes_effects = rolled != Rolled::Saved && !from_hiding;
            let on_crit = ability.on_crit.as_ref().filter(|_| rolled == Rolled::Crit);
            let on_crit = on_crit.and_then(|id| self.cx.content.buffs.position(id));
            let for_this_hit = on_crit.and_then(|buff| self.apply_on_crit(user, target, buff, takes_effects));
            using.dealt += self.wound(using, ability, target, rolled);
            if let Some(formula) = &ability.healing {
                let hit = Hit { crit: rolled == Rolled::Crit, ..self.rolled_hit(user, ability, target, formula) };
                self.heal(hit);
            }
            if let Some(uid) = for_this_hit {
                self.change(|world, cx| world.drop_held(cx, user, uid, true));
            }
            if takes_effects {
                self.apply_effects(user, ability, Recipient::Target, target);
            }
        }
        if unsaved > 0 {
            using.reached.push(target);
            if !from_hiding {
                self.inflict_statuses(user, ability, target, unsaved);
            }
        }
    }

    /// Deals the damage of one attack, and gives the health that the target lost.
    fn wound(&mut self, using: &Use, ability: &Item<Ability>, target: u32, rolled: Rolled) -> f64 {
        let (user, crit) = (using.user, rolled == Rolled::Crit);
        let charged = ability.charged_damage.as_ref().filter(|_| using.charged);
        let Some(formula) = ability.crit_damage.as_ref().filter(|_| crit).or(charged).or(ability.damage.as_ref())
        else {
            return 0.0;
        };
        let mut hit = Hit { crit, ..self.rolled_hit(user, ability, target, formula) };
        for (name, quirk) in self.quirks(ability, user, target) {
            let bonus = quirk.damage.as_ref().map_or(0.0, |bonus| self.number(bonus, user, Some(target)));
            hit.step(hit.amount + bonus, || name.to_owned());
        }
        if rolled == Rolled::Saved {
            hit.step(hit.amount * self.rules.damage_on_save.0, || "saved".into());
        }
        self.damage(hit)
    }

    /// A harmful effect goes to the target. Any other is the user's for this hit, and its number is given.
    fn apply_on_crit(&mut self, user: u32, target: u32, buff: u32, takes_effects: bool) -> Option<u64> {
        let definition = self.cx.content.buffs.at(buff);
        if definition.is_harmful() {
            takes_effects.then(|| self.apply_ready_made(user, target, definition.head.id(), None));
            return None;
        }
        let grantor = Some(crate::Id::fixed("crit"));
        self.add_or_report(
            user,
            Application { buff, grantor: grantor.clone(), caster: Some(user), ..Application::default() },
        );
        self.world.entity(user).buffs.iter().find(|held| held.grantor == grantor).map(|held| held.uid)
    }

    fn rolled_hit(&mut self, user: u32, ability: &Item<Ability>, target: u32, formula: &Formula) -> Hit {
        if !self.cx.log.recording {
            return Hit { amount: self.number(formula, user, Some(target)), ..self.hit_of(user, ability, target) };
        }
        let roll = self.roll(formula, user, target);
        let step = self.roll_step(&formula.expr, Some(user), &roll);
        Hit { amount: step.value, steps: Some(vec![step]), ..self.hit_of(user, ability, target) }
    }
}
