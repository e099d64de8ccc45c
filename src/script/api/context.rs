//! The members of `ctx` that any battle has, and the globals that draw on the same stream and log.

use std::sync::Arc;

use smallvec::SmallVec;

use super::arguments::{Api, Out};
use super::{Class, members, only_in_a_hook};
use crate::battle::{Battle, Instance};
use crate::content::{Data, Entry, Skill, snake_case};
use crate::event::{Cause, Event, Side};
use crate::expr::{Expr, check_probability, number_text};
use crate::script::budget::charge;
use crate::script::frame::{Access, Frame};
use crate::script::raw::{Slot, Stack};
use crate::script::{convert, fault};
use crate::source::SourceFile;
use crate::world::{Functions, Roller, Store, View};
use crate::{Diagnostic, Id, Result, Value};

/// What a line of the log costs, which bounds how many one hook can write.
const LOG_STEPS: usize = 500;
const LONGEST_LINE: usize = 1000;
const FORMULAS_KEPT: usize = 512;

members! { CONTEXT:
    /// 1, plus the number of retries so far.
    "attempt" "integer" => |api| api.frame.battle().map_or(1, |battle| battle.attempt),
    /// `"clash"` or `"encounter"`; nil outside a battle.
    "mode" "\"clash\"|\"encounter\"|nil" => |api| api.frame.battle().map(|battle| battle.mode.name()),
    /// The ruleset, with its keys both as JSON spells them and in snake case. Read-only.
    "rules" "table<string, any>" => |api| api.rules()?,
    /// Plain data shared by all scripts: for this attempt in a battle, else the story's flags.
    "flags" "table<any, any>" => |api| api.store(Store::Flags)?,
    /// The game's clock, in milliseconds.
    "now_ms" "number" => |api| api.frame.world().now as f64 / 1000.0,
    /// The unit that holds what is running, or that an expression is evaluated for.
    "holder" "Unit?" => |api| api.frame.holder().map(Out::unit),
    /// In an expression function called by a buff's condition: the event's fields.
    "event" "table<string, any>?" => |api| if let Access::View(view) = &api.frame.access { view.event.cloned() } else { None },
    /// The owner's side by slot, the owner included. In a clash the eliminated too; in an encounter only the standing.
    "allies" "(): Unit[]" => |api| api.team(false)?,
    /// The other side, likewise.
    "enemies" "(): Unit[]" => |api| api.team(true)?,
    /// The first unit on the owner's side with this character id, the owner included.
    "ally" "(id: string): Unit?" => |api| api.ally()?,
    /// Every skill on one side, unit by unit.
    "skills" "(side: Side): Skill[]" => |api| api.skills_on_side(|_, _| true)?,
    /// The units on one side that are neither eliminated nor fallen, by slot.
    "standing" "(side: Side): Unit[]" => |api| api.standing()?,
    /// The skills on one side that a random silence may pick: not protected, immune or silenced already.
    "silenceable" "(side: Side): Skill[]" => |api| api.skills_on_side(|instance, skill| !(instance.suppressed || skill.protected || skill.immune))?,
    /// The entity with this id.
    "entity" "(id: string): Unit?" => |api| api.find_entity()?,
    /// True with this probability, from 0 to 1.
    "chance" "(probability: number): boolean" => |api| api.chance()?,
    /// A number from 0 up to, but not including, 1.
    "random" "(): number" => |api| api.frame.random().draw(),
    /// A random item of a list; nil if it is empty.
    "pick" "(list: T[]): T?" => |api| api.pick()?,
    /// Rolls a formula, or the formula with that id, for the owner.
    "roll" "(formula: string|number, target: Unit?): number" => |api| api.roll()?,
    /// Writes a line to the log. Each `%s`, `%d` or `%.2f` takes the next value, a unit or skill by its name, and any others follow.
    "log" "(text: string, ...: any)" => |api| api.log()?,
    /// Silences a skill id on one side until the attempt ends. False if it is immune or silenced already.
    "suppress" "(side: Side, skill_id: string|Skill): boolean" => |api| {
        let (call, side, id) = (api.call()?, api.side(1)?, api.skill_id(2)?);
        api.change(100)?.suppress(&call, side, &id)?
    },
    /// Whether a skill id is silenced on that side.
    "is_suppressed" "(side: Side, skill_id: string|Skill): boolean" => |api| api.battle()?.is_suppressed(api.side(1)?, &api.skill_id(2)?),
    /// Whether the player's collection has this skill.
    "has_skill" "(id: string): boolean" => |api| api.frame.world().collection.contains(&api.text(1)?),
    /// A definition of any kind, unknown keys included; nil if there is none.
    "definition" "(kind: string, id: string): table<string, any>?" => |api| api.definition(&api.text(1)?, &api.text(2)?)?,
    /// In a scenario action: has another action run when this one has returned.
    "run" "(action: string, arguments: table<string, any>?)" => |api| api.request()?,
}

impl Api<'_, '_, '_, '_> {
    #[inline]
    fn members_of(&self, battle: &Battle, side: Side) -> impl Iterator<Item = u32> {
        let (world, is_clash) = (self.frame.world(), battle.mode == crate::event::Mode::Clash);
        battle.on_side(side).filter(move |&unit| is_clash || !world.entity(unit).dead)
    }

    #[inline]
    fn team(&self, enemies: bool) -> Result<Out> {
        let owner = self.call()?.owner;
        match self.frame.battle() {
            Some(battle) => self.units(
                self.members_of(battle, if enemies { battle.side_of(owner).other() } else { battle.side_of(owner) }),
            ),
            None => Ok(Out::Handles(Class::Unit, (!enemies).then_some(owner).into_iter().collect())),
        }
    }

    fn ally(&self) -> Result<Option<Out>> {
        let (battle, id, world) = (self.battle()?, self.text(1)?, self.frame.world());
        self.charge(battle.units.len())?;
        let is_it = |&unit: &u32| world.entity(unit).id == id || world.entity(unit).character.as_ref() == Some(&id);
        Ok(self.members_of(battle, battle.side_of(self.call()?.owner)).find(is_it).map(Out::unit))
    }

    fn standing(&self) -> Result<Out> {
        let battle = self.battle()?;
        self.units(self.members_of(battle, self.side(1)?).filter(|&unit| !battle.unit(unit).standing.eliminated))
    }

    fn skills_on_side(&self, wanted: impl Fn(&Instance, &Skill) -> bool) -> Result<Out> {
        let (battle, content, mut found) = (self.battle()?, self.frame.content(), SmallVec::new());
        self.charge(battle.skills.len() + battle.units.len())?;
        for &index in battle.on_side(self.side(1)?).flat_map(|unit| &battle.unit(unit).skills) {
            let instance = &battle.skills[index as usize];
            if instance.skill(content).is_some_and(|skill| wanted(instance, skill)) {
                found.push(index);
            }
        }
        Ok(Out::Handles(Class::Skill, found))
    }

    /// A scenario action spawns a character on its first use, as the scenario's own actions do.
    fn find_entity(&mut self) -> Result<Option<Out>> {
        let id = self.text(1)?;
        let may_spawn = self.frame.call.is_none()
            && self.frame.stage().is_some()
            && self.frame.content().characters.get(&id).is_some();
        let found = if may_spawn {
            Some(self.change(100)?.change(|world, cx| world.summon_by_id(cx, &id))?)
        } else {
            self.frame.world().find(&id)
        };
        Ok(found.map(Out::unit))
    }

    #[inline]
    fn pick(&mut self) -> Result<Out> {
        if !self.is_table(1) {
            return Err(self.mismatch(1, "a list"));
        }
        match self.stack.length(2) {
            0 => self.stack.push_nil(),
            length => self.stack.push_item(2, self.frame.random().below(length) + 1),
        }
        Ok(Out::Pushed(1))
    }

    fn rules(&self) -> Result<Out> {
        let (stack, content) = (self.stack, self.frame.content());
        let Some(rules) = self.frame.stage().map(|stage| stage.rules).or(content.rulesets.get("default")) else {
            return Ok(Data::Nil.into());
        };
        let known = stack.runtime().rulesets.borrow().get(rules.head.id()).copied();
        let table = known.unwrap_or_else(|| {
            let mut data = Data::from_json(&rules.json().into());
            let respelt: Vec<(String, Data)> =
                data.fields().map(|(key, value)| (snake_case(key), value.clone())).collect();
            respelt.into_iter().for_each(|(key, value)| data.set(&key, value));
            convert::push(stack, &data, true);
            let table = stack.keep();
            stack.runtime().rulesets.borrow_mut().insert(rules.head.id().clone(), table);
            table
        });
        stack.push_kept(table);
        Ok(Out::Pushed(1))
    }

    pub(super) fn definition(&self, kind: &str, id: &str) -> Result<Data> {
        let content = self.frame.content();
        let entry = content.table_named(kind).ok().and_then(|(_, table)| table.entry(id));
        let data =
            entry.map_or(Data::Nil, |entry| Data::from_json(&entry.json_in(&content.locales, &content.language)));
        self.charge(200 + data.weight() / 2).map(|()| data)
    }

    fn formula(&self, text: &Id) -> Result<Arc<Expr>> {
        let (content, kept) = (self.frame.content(), &self.stack.runtime().formulas);
        // Parsing is charged for every time, so that what an earlier battle left here cannot be felt.
        self.charge(20 + 4 * text.len())?;
        let named =
            content.formulas.get(text).and_then(|named| named.formula.as_ref()).map(|formula| formula.expr.clone());
        if let Some(known) = named.or_else(|| kept.borrow().get(text).cloned()) {
            return Ok(known);
        }
        let expr = Arc::new(
            Expr::parse_with_words(
                text,
                &SourceFile::loose("<formula>", text).whole(),
                &content.limits,
                &content.die_like_stats,
            )
            .map_err(|error| in_formula(text, &error))?,
        );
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
        if let (Err(doubt), Access::Stage(stage)) = (check_probability(probability), &mut self.frame.access) {
            charge(self.stack, 200)?;
            stage.cx.log.report(fault::locate(self.stack, doubt.into_warning()));
        }
        Ok(self.frame.random().chance(probability))
    }

    fn roll(&mut self) -> Result<f64> {
        if let Slot::Number(_) = self.stack.slot(2) {
            return self.number(1);
        }
        let (text, holder) = (self.text(1)?, self.frame.holder());
        let (expr, target) = (self.formula(&text)?, self.is_given(2).then(|| self.unit(2)).transpose()?);
        let roll = match &mut self.frame.access {
            Access::Stage(stage) => expr.roll(&mut stage.world.roller(&mut stage.cx, holder, target)),
            Access::View(view) => {
                expr.roll(&mut Roller { view: View { target, random: view.random, ..**view }, functions: &NoFunctions })
            }
        };
        let roll = roll.map_err(|error| in_formula(&text, &error))?;
        let explaining = self.frame.stage().filter(|stage| stage.cx.log.recording);
        self.frame.rolled = explaining.map(|stage| Box::new(stage.roll_step(&expr, holder, &roll)));
        self.charge(roll.dice.len()).map(|()| roll.value)
    }

    fn log(&mut self) -> Result<()> {
        let stack = self.stack;
        if !self.is_given(1) {
            return Err(self.mismatch(1, "a text"));
        }
        write_line(stack, self.frame, |frame| {
            let (text, mut values) = (shown(stack, frame, 2), 3..=stack.top().min(34));
            let (mut rest, mut line) = (text.as_str(), String::new());
            while let Some((before, after)) = rest.split_once('%').filter(|_| stack.top() > 2) {
                line += before;
                let field = format_field(after).and_then(|field| Some((field, values.next()?)));
                let Some(((decimals, after), index)) = field else {
                    line.push('%');
                    rest = after.strip_prefix('%').unwrap_or(after);
                    continue;
                };
                line += &match (decimals, stack.slot(index)) {
                    (Some(decimals), Slot::Number(number)) => format!("{number:.decimals$}"),
                    _ => shown(stack, frame, index),
                };
                rest = after;
            }
            values.fold(line + rest, |line, index| line + " " + &shown(stack, frame, index))
        })
    }

    fn request(&mut self) -> Result<()> {
        let (name, arguments) = (self.text(1)?, self.data(2)?);
        if self.frame.call.is_some() {
            return Err(Diagnostic::error("`run` works only in a scenario action")
                .with_hint("a hook acts through units, and tells the story through `self.saved`"));
        }
        self.change(LOG_STEPS)?.requests.push((name, arguments));
        Ok(())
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

/// Reads the `s`, `d`, `f` or `.2f` after a `%`: the decimals that it asks for, and the text after it.
fn format_field(text: &str) -> Option<(Option<usize>, &str)> {
    match text.as_bytes() {
        [b's' | b'f' | b'g', ..] => Some((None, &text[1..])),
        [b'd', ..] => Some((Some(0), &text[1..])),
        [b'.', digit @ b'0'..=b'9', b'f', ..] => Some((Some(usize::from(digit - b'0')), &text[3..])),
        _ => None,
    }
}

/// A value in a line of the log. No script runs for it, so a battle goes the same whether or not its log is kept.
fn shown(stack: Stack<'_>, frame: Option<&Frame<'_, '_>>, index: i32) -> String {
    let name = |class: u8, index: u32| match class {
        _ if class == Class::Unit as u8 => Some(frame?.world().entities.get(index as usize)?.name.to_string()),
        _ if class == Class::Skill as u8 => {
            Some(frame?.battle()?.skills.get(index as usize)?.skill(frame?.content())?.head.name.to_string())
        }
        _ => None,
    };
    match stack.slot(index) {
        Slot::Bytes(bytes) => String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_LINE)]).into_owned(),
        Slot::Number(number) if number != 0.0 && number.abs() < 1e-4 => format!("{number:e}"),
        Slot::Number(number) => number_text(number),
        Slot::Bool(truth) => truth.to_string(),
        Slot::Handle(class, index) => name(class, index).unwrap_or_else(|| "ctx".to_owned()),
        Slot::Table => {
            let (top, data) = (stack.top(), convert::read(stack, index, ""));
            stack.set_top(top);
            data.map_or_else(|_| "a table".to_owned(), |data| data.to_json().to_string())
        }
        _ => super::describe(stack, index),
    }
}

#[inline]
fn write_line(
    stack: Stack<'_>,
    frame: &mut Frame<'_, '_>,
    line: impl FnOnce(Option<&Frame<'_, '_>>) -> String,
) -> Result<()> {
    charge(stack, LOG_STEPS * (1 + stack.top() as usize / 8))?;
    // A question may be asked any number of times, so what it says is not part of the game's events.
    let is_question =
        frame.call.is_some_and(|call| call.hook.only_reads() && call.hook != crate::content::Hook::Choose);
    let text = frame.stage().is_some_and(|stage| stage.cx.log.recording && !is_question).then(|| line(Some(frame)));
    if let Access::Stage(stage) = &mut frame.access {
        stage.acted |= !is_question;
        if let Some(mut text) = text {
            text.truncate(text.floor_char_boundary(LONGEST_LINE));
            stage.tell(|stage| Event::Log {
                cause: frame.call.map_or_else(Cause::default, |call| stage.cause(&call)),
                text,
            });
        }
    }
    Ok(())
}

pub(in crate::script) fn print(stack: Stack<'_>) -> Result<i32> {
    let line = |frame: Option<&Frame<'_, '_>>| {
        (1..=stack.top().min(32)).map(|index| shown(stack, frame, index)).collect::<Vec<_>>().join(" ")
    };
    stack.with_frame(|frame| match frame {
        Some(frame) => write_line(stack, frame, line),
        // While loading there is no log yet, so the line becomes a note.
        None => charge(stack, 100 * LOG_STEPS)
            .map(|()| stack.runtime().problems.borrow_mut().push(fault::locate(stack, Diagnostic::note(line(None))))),
    })?;
    Ok(0)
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
        let random = frame.ok_or_else(|| only_in_a_hook("math.random"))?.random();
        Ok(if let Some((low, high)) = range { random.whole(low, high) } else { random.draw() })
    });
    drawn.map(|number| {
        stack.push_number(number);
        1
    })
}
