//! The members of a unit: who it is, its part in a clash, its attributes and its buffs.

use super::arguments::{Api, Options, Skills};
use super::members;
use crate::battle::clash::{Adjustment, PowerTerms};
use crate::battle::{BuffOptions, operations, skills};
use crate::content::{Buff, Op, StatCode};
use crate::event::Mode;
use crate::script::raw::Slot;
use crate::world::{Application, Life, ScriptedModifier, bounded, micros};
use crate::{Diagnostic, Result};

/// What members cost, in steps.
mod price {
    pub const ADJUST: usize = 50;
    pub const LEND: usize = 2000;
    /// A change that may concern a unit's buffs, and each buff that it already has.
    pub const BUFFS: usize = 300;
    pub const EACH_BUFF: usize = 20;
    /// So many links cost as much again.
    pub const LINKS: usize = 4;
}

members! { UNIT:
    /// Its character's id, or the id that it was given.
    "id" "string" => |api| &api.entity().id,
    /// What players see.
    "name" "string" => |api| &api.entity().name,
    /// Its entity type, which `PropagatesTo` matches.
    "type" "string" => |api| &api.entity().entity_type,
    /// Its side; nil outside a battle.
    "side" "Side" => |api| api.scene().side(api.me()),
    /// Its slot on that side, from 1.
    "slot" "integer" => |api| api.scene().unit(api.me()).map(|unit| unit.slot),
    /// Its skills in this battle, in running order.
    "skills" "Skill[]" => |api| api.skills()?,
    /// The product of what `multiply` has been given in this attempt.
    "multiplier" "number" => |api| api.terms()?.multiplier,
    /// The sum of what `add_flat` has been given in this attempt.
    "flat" "number" => |api| api.terms()?.flat,
    /// Whether it has been eliminated in a clash, or has fallen in an encounter.
    "eliminated" "boolean" => |api| api.terms()?.eliminated || api.entity().is_dead(),
    /// Its calculated power, from phase 3 on.
    "power" "number" => |api| api.power()?,
    /// An attribute, with buffs applied. One that is unset is 0.
    "stat" "(code: string): number" => |api| api.stat()?,
    /// Whether it holds this skill, silenced or not.
    "has_skill" "(id: string): boolean" => |api| api.entity().has_skill(api.context().content(), &api.skill_id(1)?),
    /// Multiplies its power. Phase 1, or phase 2 until its power is calculated.
    "multiply" "(factor: number)" => |api| api.adjust(Adjustment::Multiply(api.number(1)?))?,
    /// Adds to its power after the factors. Phase 1, or phase 2 until its power is calculated.
    "add_flat" "(amount: number)" => |api| api.adjust(Adjustment::AddFlat(api.number(1)?))?,
    /// Fixes its variance instead of drawing it. Phase 1, or phase 2 until its power is calculated.
    "lock_variance" "(variance: number)" => |api| api.adjust(Adjustment::LockVariance(api.number(1)?))?,
    /// Makes its power 0. Its skills still run. Phases 1 to 3.
    "eliminate" "()" => |api| api.adjust(Adjustment::Eliminate)?,
    /// Replaces its calculated power. Phase 3.
    "set_power" "(power: number)" => |api| api.adjust(Adjustment::SetPower(api.number(1)?))?,
    /// Gives it a skill for the rest of the attempt, to run after all others. False if that adds nothing.
    "add_skill" "(id: string|Skill): boolean" => |api| api.add_skill()?,
    /// The active stacks of a buff on it.
    "stacks" "(buff: string): integer" => |api| api.stacks()?,
    /// Whether a buff is active on it.
    "has_buff" "(buff: string): boolean" => |api| api.stacks()? > 0,
    /// Adds a buff. Options: `stacks`, `turns` or `ms` for its duration, and `extend` to add to a duration that is running.
    "add_buff" "(buff: string, options: BuffOptions?)" => |api| api.add_buff()?,
    /// Removes a buff with all its stacks, or takes so many, oldest first.
    "remove_buff" "(buff: string, stacks: integer?)" => |api| api.remove_buff()?,
    /// Changes an attribute without a buff's definition. Options: `op`, and `turns` or `ms`. The same change again adds its time, and does not stack.
    "modify" "(stat: string, value: number, options: ModifyOptions?)" => |api| api.modify()?,
    /// Sends it an event, for its buffs' triggers and every `on_event`.
    "emit" "(event: string, fields: table<string, any>?)" => |api| api.emit()?,
}

/// Skills and power.
impl Api<'_, '_, '_, '_> {
    #[inline]
    fn terms(&self) -> Result<&PowerTerms> {
        Ok(&self.battle()?.roster().unit(self.me()).power)
    }

    #[inline]
    fn adjust(&mut self, adjustment: Adjustment) -> Result<()> {
        let unit = self.me();
        self.charge(price::ADJUST)?;
        self.frame.context.adjust(self.member.name, unit, adjustment)
    }

    #[inline]
    fn power(&self) -> Result<f64> {
        self.during(Mode::Clash)?.roster().unit(self.me()).power.total.ok_or_else(|| {
            Diagnostic::error("this unit's `power` is not calculated yet")
                .with_hint("read its base with `unit:stat(\"Power\")`, or wait for `on_post_power_calculation`")
        })
    }

    fn skills(&self) -> Result<Skills> {
        let roster = self.battle()?.roster();
        let skills = &roster.unit(self.me()).skills;
        self.charge(skills.len())?;
        Ok(skills.iter().copied().filter(|&skill| !roster.skill(skill).lost).collect())
    }

    fn add_skill(&mut self) -> Result<bool> {
        let call = self.call()?;
        let unit = self.me();
        let id = self.skill_id(1)?;
        // Each of its passives brings all its buffs up to date.
        let held = self.entity().carried_skills.len() + self.entity().buffs.len();
        self.act(price::LEND + held * held, |stage| skills::lend(stage, &call, unit, &id))
    }
}

/// Buffs.
impl Api<'_, '_, '_, '_> {
    pub(super) fn buff_steps(&self) -> usize {
        let entity = self.entity();
        (price::BUFFS + price::EACH_BUFF * entity.buffs.len()).saturating_mul(1 + entity.links.len() / price::LINKS)
    }

    #[inline]
    fn stat(&mut self) -> Result<f64> {
        let stat = self.named_stat(1)?;
        let value = self.entity().stat(stat.id);
        if value == 0.0 {
            self.doubt_stat(stat)?;
        }
        Ok(value)
    }

    fn stacks(&mut self) -> Result<u32> {
        self.charge(self.entity().buffs.len())?;
        let id = self.text(1)?;
        let Some(buff) = self.context().content().buffs.find(&id) else {
            self.doubt_buff(&id)?;
            return Ok(self.entity().stacks_named(self.context().content(), &id));
        };
        Ok(self.entity().stacks(buff))
    }

    fn add_buff(&mut self) -> Result<()> {
        let unit = self.me();
        let options = self.options(2, &["stacks", "turns", "ms", "extend"])?;
        let how = BuffOptions { life: life(&options)?, extends: options.flag("extend") };
        let application = self.context().application(&self.text(1)?, &how)?;
        let stacks = options.amount("stacks")?.map_or(1, |stacks| stacks as u32);
        for _ in 0..stacks.min(self.context().content().buffs[application.buff].max_stacks) {
            self.change(self.buff_steps(), |context, name| context.add_buff(name, unit, application.clone()))?;
        }
        Ok(())
    }

    fn remove_buff(&mut self) -> Result<()> {
        let unit = self.me();
        let buff = self.text(1)?;
        if let Slot::Number(stacks) = self.slot(2) {
            return self.act(self.buff_steps(), |stage| operations::take_stacks(stage, unit, &buff, stacks as u32));
        }
        self.change(self.buff_steps(), |context, name| context.remove_buff(name, unit, &buff))
    }

    fn modify(&mut self) -> Result<()> {
        let unit = self.me();
        let options = self.options(3, &["op", "turns", "ms"])?;
        let stat = StatCode::new(&self.text(1)?);
        let value = bounded(self.number(2)?);
        let op = options.choice::<Op>("op")?.unwrap_or_default();
        let context = self.context();
        let maker = context.call.map(|call| context.content().binding(call.binding).id.as_str()).unwrap_or_default();
        let application = Application {
            grantor: Some(format!("{maker} {} {} {value}", stat.code, op.name()).into()),
            strength: Some(value),
            scripted: Some(Box::new(ScriptedModifier(stat, op))),
            ..context.application(Buff::SCRIPTED, &BuffOptions { life: life(&options)?, extends: false })?
        };
        self.change(self.buff_steps(), |context, name| context.add_buff(name, unit, application))
    }

    fn emit(&mut self) -> Result<()> {
        let unit = self.me();
        let event = self.text(1)?;
        let fields = self.data(2)?;
        self.act(self.buff_steps(), |stage| {
            operations::emit(stage, unit, &event, fields);
            Ok(())
        })
    }
}

pub(super) fn life(options: &Options) -> Result<Option<Life>> {
    match (options.amount("turns")?, options.amount("ms")?) {
        (Some(_), Some(_)) => {
            Err(Diagnostic::error("a duration is in `turns` or in `ms`, not both").with_hint("remove one of the two"))
        }
        (turns, ms) => Ok(turns.map(|turns| Life::Turns(turns.ceil() as u32)).or(ms.map(|ms| Life::Time(micros(ms))))),
    }
}
