//! One call of an API member: its arguments, checked, and its result.

use smallvec::SmallVec;

use super::{Class, Member};
use crate::battle::{Battle, Call, Stage, needs_battle, needs_mode};
use crate::content::Data;
use crate::event::{Mode, Side};
use crate::expr::parse_number;
use crate::script::budget::charge;
use crate::script::convert;
use crate::script::frame::{Access, Frame};
use crate::script::raw::{Slot, Stack};
use crate::world::{Entity, Store};
use crate::{Diagnostic, Id, Result};

pub(super) struct Api<'s, 'f, 'a, 'b> {
    pub stack: Stack<'s>,
    pub frame: &'f mut Frame<'a, 'b>,
    /// The index of the unit or skill whose member this is.
    pub subject: u32,
    pub member: &'static Member,
}

/// A member's result.
pub(super) enum Out {
    /// So many values, which the member has pushed itself.
    Pushed(i32),
    Data(Data),
    Word(&'static str),
    Handles(Class, SmallVec<[u32; 8]>),
}

impl Out {
    pub fn unit(index: u32) -> Out {
        Out::Data(Data::Entity(index))
    }

    #[inline]
    pub fn push(self, stack: Stack<'_>) -> i32 {
        match self {
            Out::Pushed(count) => return count,
            Out::Data(Data::Number(number)) => stack.push_number(number),
            Out::Data(Data::Entity(index)) => stack.push_handle(Class::Unit as u8, index),
            Out::Data(Data::Bool(truth)) => stack.push_bool(truth),
            Out::Data(data) => convert::push(stack, &data, false),
            Out::Word(word) => stack.push_text(word),
            Out::Handles(class, handles) => {
                stack.push_table(handles.len(), 0);
                for (position, &handle) in handles.iter().enumerate() {
                    stack.push_handle(class as u8, handle);
                    stack.set_item(position + 1);
                }
            }
        }
        1
    }
}

macro_rules! outs {
    ($($type:ty: |$value:pat_param| $out:expr;)+) => {
        $(impl From<$type> for Out {
            #[inline]
            fn from($value: $type) -> Out {
                $out
            }
        })+
    };
}

outs! {
    (): |()| Out::Pushed(0);
    bool: |truth| Out::Data(Data::Bool(truth));
    f64: |number| Out::Data(Data::Number(number));
    u32: |number| Out::Data(Data::Number(number.into()));
    &Id: |text| Out::Data(Data::Text(text.clone()));
    &'static str: |word| Out::Word(word);
    Data: |data| Out::Data(data);
}

impl<T: Into<Out>> From<Option<T>> for Out {
    #[inline]
    fn from(value: Option<T>) -> Out {
        value.map_or(Out::Data(Data::Nil), Into::into)
    }
}

/// The value at `index` as a message names it.
pub(in crate::script) fn describe(stack: Stack<'_>, index: i32) -> String {
    match stack.slot(index) {
        Slot::Nil => "nil".to_owned(),
        Slot::Bool(truth) => format!("`{truth}`"),
        Slot::Number(number) if number.is_nan() => "NaN".to_owned(),
        Slot::Number(number) => format!("the number {number}"),
        Slot::Bytes(bytes) => format!("the string \"{}\"", String::from_utf8_lossy(&bytes[..bytes.len().min(40)])),
        Slot::Handle(class, _) => Class::ALL
            .into_iter()
            .find(|known| *known as u8 == class)
            .map_or("a value".to_owned(), |class| format!("a {}", class.variable())),
        _ => format!("a {}", stack.type_name(index)),
    }
}

impl<'s, 'b> Api<'s, '_, '_, 'b> {
    /// Arguments count from 1, after the object itself.
    #[inline]
    fn slot(&self, argument: i32) -> Slot<'s> {
        self.stack.slot(argument + 1)
    }

    #[inline]
    pub fn is_given(&self, argument: i32) -> bool {
        !matches!(self.slot(argument), Slot::Nil)
    }

    pub fn is_table(&self, argument: i32) -> bool {
        matches!(self.slot(argument), Slot::Table)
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
            Slot::Bytes(bytes) if bytes.len() < 100 => std::str::from_utf8(bytes)
                .ok()
                .and_then(parse_number)
                .ok_or_else(|| self.mismatch(argument, "a number")),
            _ => Err(self.mismatch(argument, "a finite number")),
        }
    }

    /// An id or a stat code. A number stands for the id that it spells.
    #[inline]
    pub fn text(&self, argument: i32) -> Result<Id> {
        match self.slot(argument) {
            Slot::Bytes(bytes) if bytes.len() <= 4096 => {
                std::str::from_utf8(bytes).map(Id::from).map_err(|_| self.mismatch(argument, "UTF-8 text"))
            }
            Slot::Number(number) => Ok(number.to_string().into()),
            _ => Err(self.mismatch(argument, "a text of at most 4096 bytes")),
        }
    }

    #[inline]
    pub fn unit(&self, argument: i32) -> Result<u32> {
        match self.slot(argument) {
            Slot::Handle(class, index) if class == Class::Unit as u8 => self.check_unit(index),
            _ => Err(self.mismatch(argument, "a unit")),
        }
    }

    /// A skill's id, given as a text or as one of `unit.skills`.
    pub fn skill_id(&self, argument: i32) -> Result<Id> {
        match self.slot(argument) {
            Slot::Handle(class, index) if class == Class::Skill as u8 => self
                .battle()?
                .skills
                .get(index as usize)
                .map(|skill| skill.id.clone())
                .ok_or_else(|| self.mismatch(argument, "a skill")),
            _ => self.text(argument),
        }
    }

    pub fn side(&self, argument: i32) -> Result<Side> {
        match self.slot(argument) {
            Slot::Bytes(b"attacker") => Ok(Side::Attacker),
            Slot::Bytes(b"defender") => Ok(Side::Defender),
            _ => Err(self.mismatch(argument, "`self.side` or `self.enemy_side`")),
        }
    }

    pub fn data(&self, argument: i32) -> Result<Data> {
        let data =
            if self.is_given(argument) { convert::read(self.stack, argument + 1, "the argument")? } else { Data::Nil };
        self.charge(data.weight() / 8).map(|()| data)
    }

    /// A table of options, which may be left out. A key that is not among `known` is a mistake.
    pub fn options(&self, argument: i32, known: &[&str]) -> Result<Options> {
        if self.is_given(argument) && !self.is_table(argument) {
            return Err(self.mismatch(argument, "a table of options"));
        }
        let options = Options(self.data(argument)?);
        match options.0.pairs().iter().map(|(key, _)| key.text().unwrap_or("a list")).find(|key| !known.contains(key)) {
            Some(key) => Err(Diagnostic::unknown("option", key, known.iter().copied()).or_hint(format!(
                "`{}` takes {}",
                self.member.name,
                known.join(", ")
            ))),
            None => Ok(options),
        }
    }

    /// A unit kept in a store may have been a summon of an earlier attempt.
    #[inline]
    pub fn check_unit(&self, index: u32) -> Result<u32> {
        match self.frame.world().entities.get(index as usize) {
            Some(entity) if !entity.id.is_empty() => Ok(index),
            _ => Err(Diagnostic::error("this unit is no longer there")
                .with_hint("keep summons in `self.state`, which a retry clears")),
        }
    }

    #[inline]
    pub fn entity(&self) -> &Entity {
        self.frame.world().entity(self.subject)
    }

    #[inline]
    pub fn charge(&self, steps: usize) -> Result<()> {
        charge(self.stack, steps)
    }

    #[inline]
    pub fn call(&self) -> Result<Call> {
        self.frame.call.ok_or_else(|| {
            Diagnostic::error(format!("`{}` works only in a hook", self.member.name))
                .with_hint("a scenario action or an expression function has no holder")
        })
    }

    #[inline]
    pub fn battle(&self) -> Result<&Battle> {
        self.frame.battle().ok_or_else(|| needs_battle(self.member.name))
    }

    /// The stage, to read from, in a battle of this mode.
    #[inline]
    pub fn during(&self, mode: Mode) -> Result<&Stage<'b>> {
        self.frame
            .stage()
            .filter(|stage| stage.battle.as_ref().is_some_and(|battle| battle.mode == mode))
            .ok_or_else(|| needs_mode(self.member.name, mode))
    }

    /// The stage, for a member that changes the game at a cost of so many steps.
    #[inline]
    pub fn change(&mut self, steps: usize) -> Result<&mut Stage<'b>> {
        self.charge(steps)?;
        match &mut self.frame.access {
            Access::Stage(stage) if !self.frame.call.is_some_and(|call| call.hook.only_reads()) => {
                stage.acted = true;
                Ok(stage)
            }
            _ => Err(Diagnostic::error(format!(
                "`{}` changes the game, and this is only being asked a question",
                self.member.name
            ))
            .with_hint("expression functions, `allow_use`, `modify_cost` and `choose` may only read")),
        }
    }

    pub fn store(&mut self, store: Store) -> Result<Out> {
        if store != Store::Flags {
            self.call()?;
        }
        self.frame.push_store(self.stack, store).map(|()| Out::Pushed(1))
    }

    #[inline]
    pub fn units(&self, units: impl Iterator<Item = u32>) -> Result<Out> {
        self.charge(self.frame.world().entities.len())?;
        Ok(Out::Handles(Class::Unit, units.collect()))
    }
}

/// A table of options whose keys have been checked.
pub(super) struct Options(pub Data);

impl Options {
    fn wrong(key: &str, wanted: &str) -> Diagnostic {
        Diagnostic::error(format!("the option `{key}` takes {wanted}")).with_hint("leave it out for its default")
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let given = Some(self.0.get(key)).filter(|value| **value != Data::Nil);
        given
            .map(|value| value.number().map(crate::world::bounded).ok_or_else(|| Options::wrong(key, "a number")))
            .transpose()
    }

    /// A distance, a time or a count.
    pub fn amount(&self, key: &str) -> Result<Option<f64>> {
        self.number(key)?
            .map(|number| {
                if (0.0..=1e12).contains(&number) { Ok(number) } else { Err(Options::wrong(key, "a number from 0 up")) }
            })
            .transpose()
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
