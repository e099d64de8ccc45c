//! One call of an API member: its arguments, checked, and its result.

use smallvec::SmallVec;

use super::{Class, Member};
use crate::battle::{Battle, Call, Context, Scene, SkillIndex, Stage};
use crate::content::Data;
use crate::event::{Mode, Point, Side};
use crate::expr::parse_number;
use crate::id::EntityId;
use crate::script::budget::charge;
use crate::script::frame::{Frame, StoreName};
use crate::script::raw::{Handle, Slot};
use crate::script::runtime::Stack;
use crate::script::{convert, lending};
use crate::world::Entity;
use crate::{Diagnostic, Id, Result};

const LONGEST_NUMERAL: usize = 99;
const LONGEST_ID: usize = 4096;

pub(super) struct Api<'s, 'f, 'a, 'b> {
    pub stack: Stack<'s>,
    pub frame: &'f mut Frame<'a, 'b>,
    /// The index of the unit or skill whose member this is.
    pub subject: u32,
    pub member: &'static Member,
}

/// A member's result, which it knows how to push. It gives the number of values.
pub(super) trait Returned {
    fn push(self, stack: Stack<'_>) -> i32;
}

/// A value that the member has pushed itself.
pub(super) struct Pushed;

pub(super) type Units = SmallVec<[EntityId; 8]>;
pub(super) type Skills = SmallVec<[SkillIndex; 8]>;

macro_rules! returned {
    ($($type:ty: |$value:pat_param, $stack:pat_param| $push:expr;)+) => {
        $(impl Returned for $type {
            #[inline]
            fn push(self, $stack: Stack<'_>) -> i32 {
                let $value = self;
                $push;
                1
            }
        })+
    };
}

returned! {
    bool: |truth, stack| stack.push_bool(truth);
    f64: |number, stack| stack.push_number(number);
    u32: |number, stack| stack.push_number(number.into());
    &str: |text, stack| stack.push_text(text);
    &Id: |text, stack| stack.push_text(text);
    Side: |side, stack| stack.push_kept(&stack.host().fixtures().sides[side as usize]);
    &Data: |data, stack| convert::push(stack, data, false);
    Data: |data, stack| convert::push(stack, &data, false);
    Point: |point, stack| convert::push(stack, &point.to_data(), false);
    EntityId: |unit, stack| stack.push_handle(Class::Unit.handle(unit.0));
    Units: |units, stack| lending::push_handles(stack, Class::Unit, units.iter().map(|unit| unit.0));
    Skills: |skills, stack| lending::push_handles(stack, Class::Skill, skills.iter().map(|skill| skill.0));
}

impl Returned for () {
    #[inline]
    fn push(self, _: Stack<'_>) -> i32 {
        0
    }
}

impl Returned for Pushed {
    #[inline]
    fn push(self, _: Stack<'_>) -> i32 {
        1
    }
}

impl<T: Returned> Returned for Option<T> {
    #[inline]
    fn push(self, stack: Stack<'_>) -> i32 {
        match self {
            Some(value) => value.push(stack),
            None => Data::Nil.push(stack),
        }
    }
}

/// The value at `index` as a message names it.
pub(in crate::script) fn describe(stack: Stack<'_>, index: i32) -> String {
    match stack.slot(index) {
        Slot::Nil => "nil".to_owned(),
        Slot::Bool(truth) => format!("`{truth}`"),
        Slot::Number(number) if number.is_nan() => "NaN".to_owned(),
        Slot::Number(number) => format!("the number {number}"),
        Slot::Text => format!("the string \"{}\"", stack.excerpt(index, 40).unwrap_or_default()),
        Slot::Handle(handle) => format!("a {}", Class::of(handle).variable()),
        _ => format!("a {}", stack.type_name(index)),
    }
}

/// The arguments. They count from 1, after the object itself.
impl Api<'_, '_, '_, '_> {
    #[inline]
    pub fn slot(&self, argument: i32) -> Slot {
        self.stack.slot(argument + 1)
    }

    #[inline]
    pub fn is_given(&self, argument: i32) -> bool {
        !matches!(self.slot(argument), Slot::Nil)
    }

    #[inline]
    pub fn is_table(&self, argument: i32) -> bool {
        self.stack.is_table(argument + 1)
    }

    #[cold]
    pub fn mismatch(&self, argument: i32, wanted: &str) -> Diagnostic {
        let Member { name, signature, .. } = self.member;
        Diagnostic::error(format!("`{name}` takes {wanted}, not {}", describe(self.stack, argument + 1)))
            .with_hint(format!("it is `{name}{signature}`"))
    }

    #[inline]
    pub fn number(&self, argument: i32) -> Result<f64> {
        match self.slot(argument) {
            Slot::Number(number) if number.is_finite() => Ok(number),
            _ => self.numeral(argument),
        }
    }

    #[cold]
    fn numeral(&self, argument: i32) -> Result<f64> {
        match self.stack.id(argument + 1, LONGEST_NUMERAL) {
            Some(text) => parse_number(&text).ok_or_else(|| self.mismatch(argument, "a number")),
            None => Err(self.mismatch(argument, "a finite number")),
        }
    }

    /// An id or a stat code. A number stands for the id that it spells.
    #[inline]
    pub fn text(&self, argument: i32) -> Result<Id> {
        self.stack.id(argument + 1, LONGEST_ID).map_or_else(|| self.other_text(argument), Ok)
    }

    /// The same for a text that is only looked at, which need not be copied.
    #[inline]
    pub fn with_text<R>(&self, argument: i32, read: impl Fn(&str) -> R + Sync) -> Result<R> {
        match self.stack.with_text(argument + 1, |text| (text.len() <= LONGEST_ID).then(|| read(text))).flatten() {
            Some(result) => Ok(result),
            None => self.other_text(argument).map(|text| read(&text)),
        }
    }

    #[cold]
    fn other_text(&self, argument: i32) -> Result<Id> {
        match self.slot(argument) {
            Slot::Number(number) => Ok(number.to_string().into()),
            Slot::Text if self.stack.length(argument + 1) <= LONGEST_ID => Err(self.mismatch(argument, "UTF-8 text")),
            _ => Err(self.mismatch(argument, &format!("a text of at most {LONGEST_ID} bytes"))),
        }
    }

    #[inline]
    pub fn unit(&self, argument: i32) -> Result<EntityId> {
        match self.stack.handle(argument + 1) {
            Handle { class, index } if class == Class::Unit as u8 => self.frame.context.check_unit(EntityId(index)),
            _ => Err(self.mismatch(argument, "a unit")),
        }
    }

    /// A skill's id, given as a text or as one of `unit.skills`.
    pub fn skill_id(&self, argument: i32) -> Result<Id> {
        let Handle { class, index } = self.stack.handle(argument + 1);
        if class != Class::Skill as u8 {
            return self.text(argument);
        }
        let instance = self.battle()?.roster().skills.get(index as usize);
        instance.map(|skill| skill.id.clone()).ok_or_else(|| self.mismatch(argument, "a skill"))
    }

    #[inline]
    pub fn side(&self, argument: i32) -> Result<Side> {
        let side = self.stack.with_bytes(argument + 1, |word| match word {
            b"attacker" => Some(Side::Attacker),
            b"defender" => Some(Side::Defender),
            _ => None,
        });
        side.flatten().ok_or_else(|| self.mismatch(argument, "`self.side` or `self.enemy_side`"))
    }

    #[inline]
    pub fn data(&mut self, argument: i32) -> Result<Data> {
        let plain = match self.slot(argument) {
            Slot::Nil => Data::Nil,
            Slot::Number(number) if number.is_finite() => Data::Number(number),
            _ => return self.copy_of(argument),
        };
        self.charge(2)?;
        Ok(plain)
    }

    fn copy_of(&mut self, argument: i32) -> Result<Data> {
        self.frame.give_all_flags(self.stack, argument + 1)?;
        let data = convert::read(self.stack, argument + 1, "the argument")?;
        self.charge(data.weight() / 8)?;
        Ok(data)
    }

    /// A table of options, which may be left out. A key that is not among `known` is a mistake.
    pub fn options(&mut self, argument: i32, known: &[&str]) -> Result<Options> {
        if self.is_given(argument) && !self.is_table(argument) {
            return Err(self.mismatch(argument, "a table of options"));
        }
        let options = self.data(argument)?;
        Options::checked(options, format_args!("`{}`", self.member.name), known)
    }
}

/// The game.
impl<'a, 'b> Api<'_, '_, 'a, 'b> {
    #[inline]
    pub fn context(&self) -> &Context<'a, 'b> {
        &self.frame.context
    }

    #[inline]
    pub fn scene(&self) -> Scene<'_> {
        self.context().scene()
    }

    /// The unit whose member this is.
    #[inline]
    pub fn me(&self) -> EntityId {
        EntityId(self.subject)
    }

    #[inline]
    pub fn entity(&self) -> &Entity {
        self.context().entity(self.me())
    }

    #[inline]
    pub fn charge(&self, steps: usize) -> Result<()> {
        charge(self.stack, steps)
    }

    #[inline]
    pub fn call(&self) -> Result<Call> {
        self.context().require_hook(self.member.name)
    }

    #[inline]
    pub fn owner(&self) -> Result<EntityId> {
        self.context().require_owner(self.member.name)
    }

    #[inline]
    pub fn battle(&self) -> Result<&Battle> {
        self.context().require_battle(self.member.name)
    }

    #[inline]
    pub fn during(&self, mode: Mode) -> Result<&Battle> {
        self.context().require_mode(self.member.name, mode)
    }

    /// For a member that changes the game, and so may run other hooks, at a cost of so many steps. `change` also gets the
    /// member's name.
    #[inline]
    pub fn change<T>(
        &mut self,
        steps: usize,
        change: impl FnOnce(&mut Context<'a, 'b>, &str) -> Result<T>,
    ) -> Result<T> {
        self.charge(steps)?;
        let name = self.member.name;
        self.frame.sharing_stores(self.stack, |context| change(context, name))
    }

    /// The same for a member that only Lua has, and that goes to the rules itself.
    #[inline]
    pub fn act<T>(&mut self, steps: usize, act: impl FnOnce(&mut Stage<'b>) -> Result<T>) -> Result<T> {
        self.change(steps, |context, name| act(context.act(name)?))
    }

    /// The same for one that runs no hook, and so need not share the stores.
    #[inline]
    pub fn act_alone<T>(&mut self, steps: usize, act: impl FnOnce(&mut Stage<'b>) -> Result<T>) -> Result<T> {
        self.charge(steps)?;
        act(self.frame.context.act(self.member.name)?)
    }

    pub fn store(&mut self, store: StoreName) -> Result<Pushed> {
        if matches!(store, StoreName::Own(_)) {
            self.call()?;
        }
        self.frame.push_store(self.stack, store)?;
        Ok(Pushed)
    }

    /// Charges for a list that was made by going through all units.
    #[inline]
    pub fn units(&self, units: Units) -> Result<Units> {
        self.charge(self.context().world().entities().len())?;
        Ok(units)
    }
}

/// A table of options whose keys have been checked.
pub(super) struct Options(pub Data);

impl Options {
    const LARGEST_AMOUNT: f64 = 1e12;

    /// `taker` names what the table is for.
    pub fn checked(table: Data, taker: impl std::fmt::Display, known: &[&str]) -> Result<Options> {
        if !matches!(table, Data::Nil | Data::Table(_)) {
            let error = Diagnostic::error(format!("{taker} cannot be {}", table.to_json()));
            return Err(error.with_hint(format!("{taker} takes {}", known.join(", "))));
        }
        match table.pairs().iter().map(|(key, _)| key.text().unwrap_or("a list")).find(|key| !known.contains(key)) {
            Some(key) => Err(Options::unknown(key, taker, known)),
            None => Ok(Options(table)),
        }
    }

    #[cold]
    pub fn unknown(key: &str, taker: impl std::fmt::Display, known: &[&str]) -> Diagnostic {
        Diagnostic::unknown("option", key, known.iter().copied()).or_hint(format!("{taker} takes {}", known.join(", ")))
    }

    pub fn wrong(key: &str, wanted: &str) -> Diagnostic {
        Diagnostic::error(format!("the option `{key}` takes {wanted}")).with_hint("leave it out for its default")
    }

    /// A distance, a time or a count.
    pub fn amount(&self, key: &str) -> Result<Option<f64>> {
        match (self.0.get(key), self.0.get(key).number()) {
            (Data::Nil, _) => Ok(None),
            (_, Some(number)) if (0.0..=Options::LARGEST_AMOUNT).contains(&number) => Ok(Some(number)),
            (_, Some(_)) => Err(Options::wrong(key, "a number from 0 up")),
            (_, None) => Err(Options::wrong(key, "a number")),
        }
    }

    pub fn text(&self, key: &str) -> Result<Option<Id>> {
        match self.0.get(key) {
            Data::Nil => Ok(None),
            Data::Text(text) => Ok(Some(text.clone())),
            _ => Err(Options::wrong(key, "a text")),
        }
    }

    pub fn choice<T: std::str::FromStr<Err = Diagnostic>>(&self, key: &str) -> Result<Option<T>> {
        self.text(key)?.map(|word| word.parse()).transpose()
    }

    pub fn flag(&self, key: &str) -> bool {
        self.0.get(key).is_true()
    }
}
