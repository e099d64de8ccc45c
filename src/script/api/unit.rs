//! The members of a unit: who it is, its part in a clash, its attributes and its buffs.

use super::arguments::{Api, Options, Out};
use super::{Class, members};
use crate::battle::Adjustment;
use crate::content::{Buff, Op, stat_code};
use crate::event::Mode;
use crate::world::{Application, Life, micros};
use crate::{Diagnostic, Result};

/// What a change to an entity's buffs costs, in steps, before the buffs that it already has are counted.
const BUFF_STEPS: usize = 300;

members! { UNIT:
    /// Its character's id, or the id that it was given.
    "id" "string" => |api| &api.entity().id,
    /// What players see.
    "name" "string" => |api| &api.entity().name,
    /// Its entity type, which `PropagatesTo` matches.
    "type" "string" => |api| &api.entity().entity_type,
    /// Its side; nil outside a battle.
    "side" "Side" => |api| api.frame.battle().map(|battle| battle.side_of(api.subject).name()),
    /// Its slot on that side, from 1.
    "slot" "integer" => |api| api.frame.battle().map(|battle| battle.unit(api.subject).slot),
    /// Its skills in this battle, in running order.
    "skills" "Skill[]" => |api| {
        let skills = &api.battle()?.unit(api.subject).skills;
        api.charge(skills.len())?;
        Out::Handles(Class::Skill, skills.iter().copied().collect())
    },
    /// The product of what `multiply` has been given in this attempt.
    "multiplier" "number" => |api| api.battle()?.unit(api.subject).standing.multiplier,
    /// The sum of what `add_flat` has been given in this attempt.
    "flat" "number" => |api| api.battle()?.unit(api.subject).standing.flat,
    /// Whether it has been eliminated in a clash, or has fallen in an encounter.
    "eliminated" "boolean" => |api| api.battle()?.unit(api.subject).standing.eliminated || api.entity().dead,
    /// Its calculated power, from phase 3 on.
    "power" "number" => |api| api.power()?,
    /// An attribute, with buffs applied. One that is unset is 0.
    "stat" "(code: string): number" => |api| api.entity().stat(&api.text(1)?),
    /// Whether it holds this skill, silenced or not.
    "has_skill" "(id: string): boolean" => |api| api.has_skill()?,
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
    "add_skill" "(id: string|Skill): boolean" => |api| {
        let (call, unit, id) = (api.call()?, api.subject, api.skill_id(1)?);
        // Its passives are each looked for among its buffs.
        let held = api.entity().carried_skills.len() + api.entity().buffs.len();
        api.change(2000 + held * held)?.lend_skill(&call, unit, &id)?
    },
    /// The active stacks of a buff on it.
    "stacks" "(buff: string): integer" => |api| api.stacks()?,
    /// Whether a buff is active on it.
    "has_buff" "(buff: string): boolean" => |api| api.stacks()? > 0,
    /// Adds a buff. Options: `stacks`, `turns` or `ms` for its duration, and `extend` to add to a duration that is running.
    "add_buff" "(buff: string, options: BuffOptions?)" => |api| api.add_buff()?,
    /// Removes a buff with all its stacks.
    "remove_buff" "(buff: string)" => |api| {
        let (unit, id) = (api.subject, api.text(1)?);
        api.change(api.buff_steps())?.change(|world, cx| world.remove_buff(cx, unit, &id))?
    },
    /// Changes an attribute without a buff's definition. Options: `op`, and `turns` or `ms`. Again, it adds its time.
    "modify" "(stat: string, value: number, options: ModifyOptions?)" => |api| api.modify()?,
    /// Sends it an event, for its buffs' triggers and every `on_event`.
    "emit" "(event: string, fields: table<string, any>?)" => |api| {
        let (unit, name, fields) = (api.subject, api.text(1)?, api.data(2)?);
        api.change(api.buff_steps())?.emit(unit, &name, || fields)
    },
}

impl Api<'_, '_, '_, '_> {
    pub(super) fn buff_steps(&self) -> usize {
        let entity = self.entity();
        (BUFF_STEPS + 20 * entity.buffs.len()).saturating_mul(1 + entity.links.len() / 4)
    }

    #[inline]
    fn adjust(&mut self, adjustment: Adjustment) -> Result<()> {
        let (call, unit, method) = (self.call()?, self.subject, self.member.name);
        self.change(50)?.adjust(&call, method, unit, adjustment)
    }

    #[inline]
    fn power(&self) -> Result<f64> {
        self.during(Mode::Clash)?;
        self.battle()?.unit(self.subject).standing.power.ok_or_else(|| {
            Diagnostic::error("this unit's `power` is not calculated yet")
                .with_hint("read its base with `unit:stat(\"Power\")`, or wait for `on_post_power_calculation`")
        })
    }

    fn has_skill(&self) -> Result<bool> {
        let id = self.skill_id(1)?;
        let in_battle = self.frame.battle().is_some_and(|battle| {
            battle.unit(self.subject).skills.iter().any(|&index| battle.skills[index as usize].id == id)
        });
        Ok(in_battle || self.entity().skills(self.frame.content()).any(|skill| *skill == id))
    }

    fn stacks(&self) -> Result<u32> {
        self.charge(self.entity().buffs.len())?;
        Ok(self.entity().stacks(&self.text(1)?))
    }

    fn add_buff(&mut self) -> Result<()> {
        let (content, unit, options) =
            (self.frame.content(), self.subject, self.options(2, &["stacks", "turns", "ms", "extend"])?);
        let application = Application {
            caster: self.frame.holder(),
            life: life(&options)?,
            ..Application::of(content, &self.text(1)?)?
        };
        let application = if options.flag("extend") { application.into_effect(content) } else { application };
        for _ in 0..options
            .amount("stacks")?
            .map_or(1, |stacks| stacks as u32)
            .min(content.buffs.at(application.buff).max_stacks)
        {
            self.change(self.buff_steps())?.add_buff(unit, application.clone())?;
        }
        Ok(())
    }

    fn modify(&mut self) -> Result<()> {
        let (content, unit, options) = (self.frame.content(), self.subject, self.options(3, &["op", "turns", "ms"])?);
        let (code, value, op) = (
            stat_code(&self.text(1)?),
            crate::world::bounded(self.number(2)?),
            options.choice::<Op>("op")?.unwrap_or_default(),
        );
        let maker = self.frame.call.map(|call| content.binding(call.code).id.as_str()).unwrap_or_default();
        let application = Application {
            grantor: Some(format!("{maker} {code} {} {value}", op.name()).into()),
            life: life(&options)?,
            strength: Some(value),
            caster: self.frame.holder(),
            scripted: Some(Box::new((code, op))),
            ..Application::of(content, Buff::SCRIPTED)?
        };
        self.change(self.buff_steps())?.add_buff(unit, application)
    }
}

fn life(options: &Options) -> Result<Option<Life>> {
    match (options.amount("turns")?, options.amount("ms")?) {
        (Some(_), Some(_)) => {
            Err(Diagnostic::error("a duration is in `turns` or in `ms`, not both").with_hint("remove one of the two"))
        }
        (turns, ms) => Ok(turns.map(|turns| Life::Turns(turns.ceil() as u32)).or(ms.map(|ms| Life::Time(micros(ms))))),
    }
}

impl From<crate::event::Point> for Out {
    fn from(point: crate::event::Point) -> Out {
        Out::Data(crate::battle::point_data(point))
    }
}
