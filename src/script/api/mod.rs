//! What scripts can read and call: `self`, `ctx`, units and skills.
//!
//! Each member is declared once, with its type and description. The editor annotations and the reference are made
//! from these tables.

mod arguments;
mod context;
mod encounter;
mod own;
mod unit;

use std::sync::LazyLock;

pub(super) use arguments::describe;
use arguments::{Api, Out};
pub(super) use context::{math_random, print};
use rustc_hash::FxHashMap;

use super::budget::charge;
use super::fault::WHERE_TO_KEEP;
use super::raw::{Native, Stack};
use crate::content::Hook;
use crate::world::Store;
use crate::{Diagnostic, Result};

/// What any crossing into Rust costs, in steps.
const CALL_STEPS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Own = 1,
    Context,
    Unit,
    Skill,
}

pub(crate) struct Member {
    pub name: &'static str,
    /// In LuaLS notation: a field's type, or a method's parameters in brackets and then its result.
    pub signature: &'static str,
    pub doc: &'static str,
    run: fn(&mut Api<'_, '_, '_, '_>) -> Result<Out>,
}

/// Declares a table of members.
macro_rules! members {
    ($table:ident: $($(#[doc = $doc:literal])+ $name:literal $signature:literal => |$api:ident| $body:expr,)+) => {
        pub(super) const $table: &[$crate::script::api::Member] = &[$($crate::script::api::Member {
            name: $name,
            signature: $signature,
            doc: concat!($($doc),+),
            run: |$api| Ok($crate::script::api::arguments::Out::from($body)),
        }),+];
    };
}
use members;

impl Member {
    pub fn is_method(&self) -> bool {
        self.signature.starts_with('(')
    }
}

struct Index {
    atoms: FxHashMap<&'static [u8], i16>,
    /// By atom, then by class.
    members: Vec<[Option<&'static Member>; 5]>,
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index = Index { atoms: FxHashMap::default(), members: Vec::new() };
    for (class, member) in Class::ALL.into_iter().flat_map(|class| class.members().map(move |member| (class, member))) {
        let atom = *index.atoms.entry(member.name.as_bytes()).or_insert(index.members.len() as i16) as usize;
        index.members.resize(index.members.len().max(atom + 1), [None; 5]);
        index.members[atom][class as usize] = Some(member);
    }
    index
});

pub(super) fn atom_of(name: &[u8]) -> i16 {
    INDEX.atoms.get(name).copied().unwrap_or(-1)
}

impl Class {
    pub const ALL: [Class; 4] = [Class::Own, Class::Context, Class::Unit, Class::Skill];

    pub fn members(self) -> impl Iterator<Item = &'static Member> {
        let tables: [&[Member]; 2] = match self {
            Class::Own => [own::OWN, &[]],
            Class::Context => [context::CONTEXT, encounter::CONTEXT],
            Class::Unit => [unit::UNIT, encounter::UNIT],
            Class::Skill => [own::SKILL, &[]],
        };
        tables.into_iter().flatten()
    }

    /// What a script would call one of these.
    pub fn variable(self) -> &'static str {
        ["self", "ctx", "unit", "skill"][self as usize - 1]
    }

    #[inline]
    pub(super) fn member(self, atom: i32) -> Option<&'static Member> {
        INDEX.members.get(usize::try_from(atom).ok()?)?[self as usize]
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

/// Gives the API's objects their metatables. They are light userdata, so handing one to Lua allocates nothing.
pub(super) fn install(stack: Stack<'_>) {
    let metatable = |natives: &[(&'static std::ffi::CStr, Native)]| {
        stack.push_table(0, natives.len() + 3);
        for (name, is_call) in [("__index", false), ("__namecall", true)] {
            stack.push_text(name);
            stack.push_member_access(is_call);
            stack.set_pair(-3);
        }
        for (name, native) in natives {
            stack.push_text(name.to_str().unwrap_or_default());
            stack.push_native(name, *native, false);
            stack.set_pair(-3);
        }
        stack.push_text("__metatable");
        stack.push_bool(false);
        stack.set_pair(-3);
        stack.freeze(-1);
    };
    metatable(&[(c"__newindex", assign)]);
    stack.runtime().self_metatable.set(Some(stack.keep()));
    stack.push_handle(Class::Unit as u8, 0);
    metatable(&[(c"__newindex", assign), (c"__tostring", to_string)]);
    stack.set_metatable(-2);
    [(Class::Context, c"ctx"), (Class::Unit, c"unit"), (Class::Skill, c"skill")]
        .into_iter()
        .for_each(|(class, name)| stack.name_class(class as u8, name));
}

#[inline]
fn subject(stack: Stack<'_>) -> (Class, u32) {
    match stack.handle(1) {
        (class @ 2..=4, index) => (Class::ALL[usize::from(class) - 1], index),
        _ => (Class::Own, 0),
    }
}

#[inline]
fn run(stack: Stack<'_>, class: Class, subject: u32, member: &'static Member) -> Result<i32> {
    charge(stack, CALL_STEPS)?;
    stack.with_frame(|frame| {
        let frame = frame.ok_or_else(|| only_in_a_hook(member.name))?;
        let mut api = Api { stack, frame, subject, member };
        if class == Class::Unit {
            api.check_unit(subject)?;
        }
        (member.run)(&mut api).map(|out| out.push(stack))
    })
}

#[cold]
fn only_in_a_hook(name: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` is not available while a script is loading")).with_hint("move this into a hook")
}

#[inline]
pub(super) fn index(stack: Stack<'_>) -> Result<i32> {
    let (class, subject) = subject(stack);
    match class.member(stack.atom(Some(2))) {
        // A behaviour's table inherits from `self`'s metatable, and while loading it is only a table.
        _ if class == Class::Own && stack.with_frame(|frame| frame.is_none()) => Ok(0),
        Some(member) if !member.is_method() => run(stack, class, subject, member),
        Some(member) => {
            let (variable, name) = (class.variable(), member.name);
            Err(Diagnostic::error(format!("`{name}` is a method"))
                .with_hint(format!("call it with a colon: `{variable}:{name}(...)`")))
        }
        None => match stack.to_text(2) {
            name if class == Class::Own && Hook::ALL.iter().any(|hook| hook.name() == name) => Ok(0),
            name => Err(class.unknown(&name)),
        },
    }
}

#[inline]
pub(super) fn call_method(stack: Stack<'_>) -> Result<i32> {
    let (class, subject) = subject(stack);
    run(stack, class, subject, class.member(stack.atom(None)).ok_or_else(|| class.unknown(&stack.method_name()))?)
}

fn assign(stack: Stack<'_>) -> Result<i32> {
    let (class, name) = (subject(stack).0, stack.to_text(2));
    let field = format!("{}.{}", class.variable(), name);
    if let Some(store) =
        [Store::State, Store::Memory, Store::Saved, Store::Flags].into_iter().find(|store| store.name() == field)
    {
        return stack
            .with_frame(|frame| frame.ok_or_else(|| only_in_a_hook(&field))?.replace_store(stack, store))
            .map(|()| 0);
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
    let (class, subject) = subject(stack);
    match class.member(atom_of(b"name").into()) {
        Some(name) => run(stack, class, subject, name),
        None => {
            stack.push_text(class.variable());
            Ok(1)
        }
    }
}
