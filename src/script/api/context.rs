//! The members of `ctx` that any battle has, and `math.random`, which draws on the same stream.

use std::sync::Arc;

use super::arguments::{Api, Pushed, Skills, Units};
use super::log::LOG_STEPS;
use super::{members, only_in_a_hook};
use crate::battle::{Access, SkillInstance, Team, roll_step, skills};
use crate::content::Skill;
use crate::event::{Mode, Side};
use crate::expr::{Expr, Roll, check_probability};
use crate::id::EntityId;
use crate::script::fault;
use crate::script::frame::StoreName;
use crate::script::raw::Slot;
use crate::script::runtime::Stack;
use crate::source::SourceFile;
use crate::world::{Functions, Roller, View};
use crate::{Diagnostic, Id, Result, Value};

const FORMULAS_KEPT: usize = 512;

/// What members cost, in steps.
mod price {
    pub const SUPPRESS: usize = 100;
    pub const SPAWN: usize = 100;
    pub const WARNING: usize = 200;
    pub const FORMULA: usize = 20;
    pub const FORMULA_BYTE: usize = 4;
}

members! { CONTEXT:
    /// 1, plus the number of retries so far.
    "attempt" "integer" => |api| api.scene().attempt(),
    /// `"clash"` or `"encounter"`; nil outside a battle.
    "mode" "\"clash\"|\"encounter\"|nil" => |api| api.scene().mode().map(Mode::name),
    /// The ruleset, with its keys both as JSON spells them and in snake case. Read-only.
    "rules" "table<string, any>" => |api| api.rules()?,
    /// Plain data shared by all scripts: for this attempt in a battle, else the story's flags.
    "flags" "table<any, any>" => |api| api.store(StoreName::Flags)?,
    /// The story's flags. What a battle's last attempt writes to them is kept.
    "story" "table<string, any>" => |api| api.store(if api.context().battle().is_some() { StoreName::Story } else { StoreName::Flags })?,
    /// The game's clock, in milliseconds.
    "now_ms" "number" => |api| api.context().world().now() as f64 / 1000.0,
    /// The unit that holds what is running, or that an expression is evaluated for.
    "holder" "Unit?" => |api| api.context().holder(),
    /// In an expression function called by a buff's condition: the event's fields.
    "event" "table<string, any>?" => |api| if let Access::View(view) = &api.context().access { view.event } else { None },
    /// The owner's side by slot, the owner included. In a clash the eliminated too; in an encounter only those standing on the field.
    "allies" "(): Unit[]" => |api| api.team(Team::Allies)?,
    /// The other side, likewise.
    "enemies" "(): Unit[]" => |api| api.team(Team::Enemies)?,
    /// The first unit on the owner's side with this character id, the owner included.
    "ally" "(id: string): Unit?" => |api| api.ally()?,
    /// Every skill on one side, unit by unit.
    "skills" "(side: Side): Skill[]" => |api| api.skills_on_side(|_, _| true)?,
    /// The units on one side that are not eliminated, fallen, down or on the bench, by slot. Without a side, the attackers and then the defenders.
    "standing" "(side: Side?): Unit[]" => |api| api.standing()?,
    /// The skills on one side that a random silence may pick: not protected, immune or silenced already.
    "silenceable" "(side: Side): Skill[]" => |api| api.skills_on_side(|instance, skill| !(instance.suppressed || skill.protected || skill.immune))?,
    /// The entity with this id.
    "entity" "(id: string): Unit?" => |api| api.find_entity()?,
    /// True with this probability, from 0 to 1.
    "chance" "(probability: number): boolean" => |api| api.chance()?,
    /// A number from 0 up to, but not including, 1.
    "random" "(): number" => |api| api.frame.context.random().draw(),
    /// A random item of a list; nil if it is empty.
    "pick" "(list: T[]): T?" => |api| api.pick()?,
    /// Rolls a formula, or the formula with that id, for the owner.
    "roll" "(formula: string|number, target: Unit?): number" => |api| api.roll()?,
    /// Writes a line to the log. Each `%s`, `%d` or `%.2f` takes the next value, a unit or skill by its name, and any others follow.
    "log" "(text: string, ...: any)" => |api| api.log()?,
    /// Silences a skill id on one side until the attempt ends. False if it is immune or silenced already.
    "suppress" "(side: Side, skill_id: string|Skill): boolean" => |api| api.suppress()?,
    /// Whether a skill id is silenced on that side.
    "is_suppressed" "(side: Side, skill_id: string|Skill): boolean" => |api| api.battle()?.roster().is_suppressed(api.side(1)?, &api.context().content().skills.current_id(&api.skill_id(2)?)),
    /// Whether the player's collection has this skill.
    "has_skill" "(id: string): boolean" => |api| api.context().world().collection().has(api.context().content(), &api.text(1)?),
    /// A definition of any kind, unknown keys included; nil if there is none.
    "definition" "(kind: string, id: string): table<string, any>?" => |api| { let kind = api.kind()?; api.definition(&kind, &api.text(2)?)? },
    /// The same table or nil, read-only, and far quicker.
    "lookup" "(kind: string, id: string): any" => |api| api.lookup()?,
    /// The ids of all definitions of a kind, or of those with this tag or one under it, in load order.
    "list" "(kind: string, tag: string?): string[]" => |api| api.list()?,
    /// In a scenario action: has another action run when this one has returned.
    "run" "(action: string, arguments: table<string, any>?)" => |api| api.request()?,
}

impl Api<'_, '_, '_, '_> {
    #[inline]
    fn team(&self, team: Team) -> Result<Units> {
        let units = self.context().team(self.owner()?, team);
        if self.context().battle().is_some() { self.units(units) } else { Ok(units) }
    }

    fn ally(&self) -> Result<Option<EntityId>> {
        let roster = self.battle()?.roster();
        let id = self.text(1)?;
        self.charge(roster.units.len())?;
        let scene = self.scene();
        let character = scene.content.characters.get(&id).map(|character| character.meta.id());
        let is_it = |unit: &EntityId| {
            let entity = scene.entity(*unit);
            entity.id == id || character.is_some() && entity.character.as_ref() == character
        };
        Ok(self.context().members(roster.unit(self.owner()?).side).find(is_it))
    }

    #[inline]
    fn standing(&self) -> Result<Units> {
        let roster = self.battle()?.roster();
        let sides: &[Side] = if self.is_given(1) { &[self.side(1)?] } else { &[Side::Attacker, Side::Defender] };
        let mut units = Units::new();
        for &side in sides {
            for unit in self.context().members(side).filter(|&unit| !roster.unit(unit).power.eliminated) {
                units.push(unit);
            }
        }
        self.units(units)
    }

    #[inline]
    fn skills_on_side(&self, is_wanted: impl Fn(&SkillInstance, &Skill) -> bool) -> Result<Skills> {
        let roster = self.battle()?.roster();
        let content = self.context().content();
        self.charge(roster.skills.len() + roster.units.len())?;
        let mut found = Skills::new();
        for unit in roster.on_side(self.side(1)?) {
            for &index in &roster.unit(unit).skills {
                let instance = roster.skill(index);
                if !instance.lost && instance.skill(content).is_some_and(|skill| is_wanted(instance, skill)) {
                    found.push(index);
                }
            }
        }
        Ok(found)
    }

    fn suppress(&mut self) -> Result<bool> {
        let call = self.call()?;
        let side = self.side(1)?;
        let id = self.skill_id(2)?;
        self.charge(price::SUPPRESS)?;
        skills::suppress(self.frame.context.act(self.member.name)?, &call, side, &id)
    }

    fn find_entity(&mut self) -> Result<Option<EntityId>> {
        let id = self.text(1)?;
        if self.context().would_spawn(&id) {
            self.change(price::SPAWN, |context, _| context.find_entity(&id))
        } else {
            self.frame.context.find_entity(&id)
        }
    }

    #[inline]
    fn pick(&mut self) -> Result<Pushed> {
        const LIST: i32 = 2;
        if !self.is_table(1) {
            return Err(self.mismatch(1, "a list"));
        }
        match self.stack.length(LIST) {
            0 => self.stack.push_nil(),
            length => self.stack.push_item(LIST, self.frame.context.random().below(length) + 1),
        }
        Ok(Pushed)
    }

    fn formula(&self, text: &Id) -> Result<Arc<Expr>> {
        let content = self.context().content();
        let kept = &self.stack.host().formulas;
        // Parsing is charged for every time, so that what an earlier battle left here cannot be felt.
        self.charge(price::FORMULA + price::FORMULA_BYTE * text.len())?;
        let named = content.formulas.get(text).and_then(|named| Some(named.formula.as_ref()?.expr.clone()));
        if let Some(known) = named.or_else(|| kept.borrow().get(text).cloned()) {
            return Ok(known);
        }
        let span = SourceFile::loose("<formula>", text).whole();
        let parsed = content.parse_formula(text, &span);
        let expr = Arc::new(parsed.map_err(|error| in_formula(text, &error))?);
        let mut kept = kept.borrow_mut();
        if kept.len() >= FORMULAS_KEPT {
            kept.clear();
        }
        kept.insert(text.clone(), expr.clone());
        Ok(expr)
    }

    #[inline]
    fn chance(&mut self) -> Result<bool> {
        let probability = self.number(1)?;
        if let Err(doubt) = check_probability(probability) {
            self.charge(price::WARNING)?;
            self.frame.context.warn(fault::locate(self.stack, doubt.into_warning()));
        }
        Ok(self.frame.context.random().chance(probability))
    }

    fn roll(&mut self) -> Result<f64> {
        if let Slot::Number(_) = self.slot(1) {
            return self.number(1);
        }
        let text = self.text(1)?;
        let expr = self.formula(&text)?;
        let target = self.is_given(2).then(|| self.unit(2)).transpose()?;
        let roll = self.evaluate(&expr, target).map_err(|error| in_formula(&text, &error))?;
        let is_explained = self.context().stage().is_some_and(|stage| stage.cx.log.recording);
        self.frame.rolled =
            is_explained.then(|| Box::new(roll_step(self.scene(), &expr, self.context().holder(), &roll)));
        self.charge(roll.dice.len())?;
        Ok(roll.value)
    }

    fn evaluate(&mut self, expr: &Expr, target: Option<EntityId>) -> Result<Roll> {
        let holder = self.context().holder();
        let rank = self.own_rank();
        match &mut self.frame.context.access {
            Access::Stage(stage) => {
                let mut roller = stage.world.roller(&mut stage.cx, holder, target);
                roller.rank = rank;
                expr.roll(&mut roller)
            }
            Access::View(view) => {
                expr.roll(&mut Roller::new(View { target, random: view.random, ..**view }, &NoFunctions))
            }
        }
    }

    fn request(&mut self) -> Result<()> {
        let action = self.text(1)?;
        let arguments = self.data(2)?;
        self.charge(LOG_STEPS)?;
        self.frame.context.request(self.member.name, action, arguments)
    }
}

/// An expression function that rolls a formula cannot call further functions from it.
struct NoFunctions;

impl Functions for NoFunctions {
    fn call(&self, _: &str, _: &[Value], _: &mut View<'_>) -> Option<Result<Value>> {
        None
    }
}

/// A problem in a formula that a script gave, to be placed at the script's line.
fn in_formula(text: &str, error: &Diagnostic) -> Diagnostic {
    let message = format!("in the formula `{}`: {}", &text[..text.floor_char_boundary(80)], error.message());
    Diagnostic::error(message).with_hint(error.hint().unwrap_or("fix the formula"))
}

pub(in crate::script) fn math_random(stack: Stack<'_>) -> Result<i32> {
    let bound = |index: i32| match stack.slot(index) {
        Slot::Number(number) if number.abs() < 9e15 => Ok(number.floor()),
        _ => {
            Err(Diagnostic::error(format!("`math.random` takes whole numbers, not {}", super::describe(stack, index)))
                .with_hint("write `math.random(1, 6)`"))
        }
    };
    let range = match stack.top() {
        0 => None,
        1 => Some((1.0, bound(1)?)),
        _ => Some((bound(1)?, bound(2)?)),
    };
    if range.is_some_and(|(low, high)| low > high) {
        return Err(Diagnostic::error("`math.random` was given an empty range")
            .with_hint("check for an empty list first, or use `ctx:pick`"));
    }
    let drawn = stack.with_frame(|frame| {
        let random = frame.ok_or_else(|| only_in_a_hook("math.random"))?.context.random();
        Ok::<_, Diagnostic>(if let Some((low, high)) = range { random.whole(low, high) } else { random.draw() })
    })?;
    stack.push_number(drawn);
    Ok(1)
}
