//! The table that a definition's hooks get as `self`.

use super::api::Class;
use super::convert;
use super::raw::{HandleField, Kept};
use super::runtime::Stack;
use crate::Id;
use crate::battle::Call;
use crate::content::{Binding, Hook};

/// The `self` of one definition. It is shared by all holders, so what differs between them is read from the frame. Only
/// `owner`, which most hooks read, is set in the table for each call.
pub(super) struct Own {
    pub owner: HandleField,
    /// The same table without that field, for a rule that is about no unit.
    pub ownerless: Kept,
    hooks: [Option<Kept>; Hook::ALL.len()],
    /// As its binding lists them.
    functions: Box<[Kept]>,
}

impl Own {
    #[inline]
    pub fn function(&self, call: &Call) -> Option<&Kept> {
        match call.named {
            Some(named) => self.functions.get(named.position as usize),
            None => self.hooks[call.hook as usize].as_ref(),
        }
    }
}

/// Makes a definition's `self`, on an empty stack.
#[cold]
pub(super) fn build(stack: Stack<'_>, binding: &Binding) -> Box<Own> {
    const OWN: i32 = 1;
    const MEMBERS: i32 = 2;
    let runtime = stack.host();
    stack.push_table(0, 8);
    let ready = binding.script.as_ref().and_then(|(script, _)| runtime.scripts[script.index()].ready.get());
    match ready.and_then(|ready| ready.members.as_ref()) {
        Some(members) => stack.push_kept(members),
        None => stack.push_nil(),
    }
    _ = stack.each_pair(MEMBERS, || {
        // A behaviour's own `state` or `owner` would hide the engine's. Its own `rank` is meant to.
        let name = stack.key_name(-2);
        if !Class::Own.has_member(&name) || name == "rank" {
            stack.set_pair(OWN);
        }
        Ok::<_, ()>(())
    });
    let keep_function = |name: &Id| {
        stack.push_field(MEMBERS, name);
        stack.keep()
    };
    let functions = binding.functions.iter().map(keep_function).collect();
    stack.set_top(OWN);
    for (key, text) in [("id", &binding.id), ("name", &binding.name)] {
        stack.push_text(text);
        stack.set_field(key);
    }
    if binding.value_by_rank.is_empty() {
        convert::push(stack, &binding.value, true);
        stack.set_field("value");
    }
    stack.push_kept(&runtime.fixtures().self_metatable);
    stack.set_metatable(OWN);
    stack.freeze(OWN);
    let hooks = std::array::from_fn(|hook| {
        let hook = Some(Hook::ALL[hook]).filter(|hook| binding.hooks.has(*hook))?;
        stack.push_field(OWN, hook.name());
        Some(stack.keep())
    });
    stack.push_clone(OWN);
    stack.push_handle(Class::Unit.handle(0));
    stack.set_field("owner");
    stack.freeze(-1);
    let owner = stack.keep_handle_field("owner");
    Box::new(Own { owner, ownerless: stack.keep(), hooks, functions })
}
