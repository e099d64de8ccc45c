//! What scripts can read and call: `self`, `ctx`, units and skills.
//!
//! Each member is declared once, with its type and description. The editor annotations and the reference are made
//! from these tables.

mod agenda;
mod arguments;
mod context;
mod default_rules;
mod definitions;
mod encounter;
mod field;
mod holdings;
mod log;
mod member_index;
mod names;
mod own;
mod policy;
mod questions;
mod unit;

pub(super) use arguments::describe;
pub(super) use context::math_random;
pub(super) use default_rules::DEFAULT_RULES;
pub(super) use definitions::Lookups;
pub(super) use log::print;
pub(super) use member_index::{MemberTable, atoms, member_table};
pub(super) use names::Names;
pub(super) use policy::default_choice;

use self::arguments::Api;
use self::member_index::Entry;
use super::budget::charge;
use super::fault::WHERE_TO_KEEP;
use super::frame::StoreName;
use super::raw::{Handle, Kept};
use super::runtime::{Native, Stack};
use super::setup;
use crate::content::Hook;
use crate::id::EntityId;
use crate::{Diagnostic, Result};

/// What any crossing into Rust costs, in steps.
const CALL_STEPS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Own = 1,
    Context = 2,
    Unit = 3,
    Skill = 4,
}

pub(crate) struct Member {
    pub name: &'static str,
    /// In LuaLS notation: a field's type, or a method's parameters in brackets and then its result.
    pub signature: &'static str,
    pub doc: &'static str,
    run: Run,
    pub is_method: bool,
}

/// Gives the number of results that it pushed.
type Run = fn(&mut Api<'_, '_, '_, '_>) -> Result<i32>;

/// Declares a table of members.
macro_rules! members {
    ($table:ident: $($(#[doc = $doc:literal])+ $name:literal $signature:literal => |$api:ident| $body:expr,)+) => {
        pub(super) const $table: &[$crate::script::api::Member] = &[$($crate::script::api::Member {
            name: $name,
            signature: $signature,
            doc: concat!($($doc),+),
            run: |$api| {
                let stack = $api.stack;
                Ok($crate::script::api::arguments::Returned::push($body, stack))
            },
            is_method: $signature.as_bytes()[0] == b'(',
        }),+];
    };
}
use members;

impl Class {
    pub const ALL: [Class; 4] = [Class::Own, Class::Context, Class::Unit, Class::Skill];

    pub fn members(self) -> impl Iterator<Item = &'static Member> {
        let tables: &[&[Member]] = match self {
            Class::Own => &[own::OWN],
            Class::Context => &[context::CONTEXT, encounter::CONTEXT, field::CONTEXT, agenda::CONTEXT],
            Class::Unit => &[unit::UNIT, holdings::UNIT, encounter::UNIT, field::UNIT, agenda::UNIT],
            Class::Skill => &[own::SKILL],
        };
        tables.iter().copied().flatten()
    }

    /// What a script would call one of these.
    pub fn variable(self) -> &'static str {
        ["self", "ctx", "unit", "skill"][self as usize - 1]
    }

    #[inline]
    pub(super) fn handle(self, index: u32) -> Handle {
        Handle { class: self as u8, index }
    }

    /// What is no handle is taken for `self`, which is a table.
    #[inline]
    fn of(handle: Handle) -> Class {
        match handle.class {
            2 => Class::Context,
            3 => Class::Unit,
            4 => Class::Skill,
            _ => Class::Own,
        }
    }

    pub(super) fn has_member(self, name: &str) -> bool {
        member_index::by_name(self, name).is_some()
    }

    #[cold]
    fn unknown(self, name: &str) -> Diagnostic {
        let error = Diagnostic::error(format!("`{}` has no `{name}`", self.variable()));
        let elsewhere = Class::ALL.into_iter().find(|other| other.members().any(|member| member.name == name));
        let error = match (name, self, elsewhere) {
            ("super", Class::Own, _) => error.with_hint("reach it through the script's own table: `my_skill.super.hook(self, ctx)`"),
            (_, Class::Context, Some(Class::Own)) => error.with_hint("it belongs to `self`. If `self` is `ctx` here, a call left it out: write `my_skill.super.hook(self, ctx)`"),
            (_, Class::Own, Some(Class::Context)) => error.with_hint("it belongs to `ctx`. If `ctx` is `self` here, declare the hook with a colon: `function my_skill:hook(ctx)`"),
            (_, Class::Own, Some(Class::Unit)) => error.with_hint("it belongs to a unit, such as `self.owner`"),
            _ => error.suggest(crate::diagnostic::nearest(name, self.members().map(|member| member.name))),
        };
        let names: Vec<&str> = self.members().map(|member| member.name).collect();
        match self {
            Class::Unit if name.starts_with(char::is_uppercase) => {
                error.with_hint(format!("read an attribute with `unit:stat(\"{name}\")`"))
            }
            Class::Own => error.or_hint(format!("it has {}; {WHERE_TO_KEEP}", names.join(", "))),
            _ => error.or_hint(format!("it has {}", names.join(", "))),
        }
    }
}

/// Gives units and skills their metatable, and makes `ctx`.
pub(super) fn install(stack: Stack<'_>) -> Kept {
    stack.push_handle(Class::Unit.handle(0));
    push_metatable(stack, &[(c"__newindex", assign), (c"__tostring", to_string)]);
    stack.push_singleton(Class::Context as u8, c"ctx");
    let context = stack.keep();
    stack.set_metatable(-2);
    stack.name_class(Class::Unit as u8, c"unit");
    stack.name_class(Class::Skill as u8, c"skill");
    context
}

pub(super) fn self_metatable(stack: Stack<'_>) -> Kept {
    push_metatable(stack, &[(c"__newindex", assign)]);
    stack.keep()
}

fn push_metatable(stack: Stack<'_>, others: &[(&'static std::ffi::CStr, Native)]) {
    // Luau looks the first two up for nearly every use of the API. Set first in a roomy table, they are found at once.
    const ROOM: usize = 32;
    stack.push_table(0, ROOM);
    for (name, is_call) in [("__namecall", true), ("__index", false)] {
        stack.push_member_access(is_call);
        stack.set_field(name);
    }
    setup::set_natives(stack, others);
    setup::protect_metatable(stack);
}

#[inline(always)]
fn run(stack: Stack<'_>, subject: Handle, Entry { member, run }: Entry) -> Result<i32> {
    charge(stack, CALL_STEPS)?;
    stack.with_frame(|frame| {
        let frame = frame.ok_or_else(|| only_in_a_hook(member.name))?;
        if subject.class == Class::Unit as u8 {
            frame.context.check_unit(EntityId(subject.index))?;
        }
        run(&mut Api { stack, frame, subject: subject.index, member })
    })
}

#[cold]
fn only_in_a_hook(name: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` is not available while a script is loading")).with_hint("move this into a hook")
}

#[inline(always)]
pub(super) fn index(stack: Stack<'_>, subject: Handle, atom: i32) -> Result<i32> {
    // A behaviour's table inherits from `self`'s metatable, and while loading it is only a table.
    if stack.with_frame(|frame| frame.is_none()) && Class::of(subject) == Class::Own {
        return Ok(0);
    }
    match member_index::by_atom(stack.host().members, Class::of(subject), atom) {
        Some(entry) if !entry.member.is_method => run(stack, subject, entry),
        _ => index_by_name(stack, subject),
    }
}

#[cold]
fn index_by_name(stack: Stack<'_>, subject: Handle) -> Result<i32> {
    let class = Class::of(subject);
    let name = stack.key_name(2);
    match member_index::by_name(class, &name) {
        Some(entry) if !entry.member.is_method => run(stack, subject, entry),
        entry => no_such_field(class, entry.is_some(), &name),
    }
}

/// A hook that a behaviour does not have reads as nil.
fn no_such_field(class: Class, is_method: bool, name: &str) -> Result<i32> {
    if is_method {
        return Err(Diagnostic::error(format!("`{name}` is a method"))
            .with_hint(format!("call it with a colon: `{}:{name}(...)`", class.variable())));
    }
    if class == Class::Own && Hook::named(name).is_some() { Ok(0) } else { Err(class.unknown(name)) }
}

#[inline(always)]
pub(super) fn call_method(stack: Stack<'_>, subject: Handle, atom: i32) -> Result<i32> {
    match member_index::by_atom(stack.host().members, Class::of(subject), atom) {
        Some(entry) => run(stack, subject, entry),
        None => call_by_name(stack, subject),
    }
}

#[cold]
fn call_by_name(stack: Stack<'_>, subject: Handle) -> Result<i32> {
    let class = Class::of(subject);
    let name = stack.method_name();
    run(stack, subject, member_index::by_name(class, &name).ok_or_else(|| class.unknown(&name))?)
}

fn assign(stack: Stack<'_>) -> Result<i32> {
    let class = Class::of(stack.handle(1));
    let name = stack.key_name(2);
    let field = format!("{}.{name}", class.variable());
    if let Some(store) = StoreName::ALL.into_iter().find(|store| store.name() == field) {
        stack.with_frame(|frame| frame.ok_or_else(|| only_in_a_hook(&field))?.replace_store(stack, store))?;
        return Ok(0);
    }
    Err(Diagnostic::error(format!("`{field}` cannot be assigned")).with_hint(match (class, name.as_str()) {
        (Class::Unit, "power") => "call `unit:set_power(n)` in `on_post_power_calculation`",
        (Class::Unit, "multiplier") => "call `unit:multiply(x)`",
        (Class::Unit, "eliminated") => "call `unit:eliminate()`",
        (Class::Unit, "health") => "call `unit:damage(n)` or `unit:heal(n)`",
        _ => WHERE_TO_KEEP,
    }))
}

fn to_string(stack: Stack<'_>) -> Result<i32> {
    let subject = stack.handle(1);
    let class = Class::of(subject);
    match member_index::by_name(class, "name") {
        Some(name) => run(stack, subject, name),
        None => {
            stack.push_text(class.variable());
            Ok(1)
        }
    }
}
