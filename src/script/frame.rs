//! One call into Lua: what it may act on, and the stores that it has opened.
//!
//! A store is copied into a table when the call first reads it. The table is copied back when the call returns, and also
//! around anything that may run another hook, so that each sees what the other wrote and either can be undone.

use rustc_hash::FxHashSet;

use super::budget::charge;
use super::convert;
use super::raw::{Kept, Slot};
use super::runtime::Stack;
use crate::battle::Context;
use crate::content::{Data, Purity};
use crate::event::Step;
use crate::world::Store;
use crate::{Diagnostic, Id, Result};

/// A story can have any number of flags. Past this many, a script is given each as it asks for it.
const MOST_FLAGS_COPIED: usize = 256;

pub(super) struct Frame<'a, 'b> {
    pub context: Context<'a, 'b>,
    pub open: Vec<OpenStore>,
    /// This call's latest roll, to explain the hit or heal that it becomes. Kept only when events are read.
    pub rolled: Option<Box<Step>>,
    /// Where this call's own explanations start among the stage's.
    pub first_explained: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StoreName {
    Own(Store),
    Flags,
    /// In a battle. Outside one, the story's flags are the flags.
    Story,
}

/// A store whose table is in Lua's hands.
pub(super) struct OpenStore {
    name: StoreName,
    pub table: Kept,
    /// For flags that are given on demand: the texts among their keys that the table stands for so far.
    given: Option<FxHashSet<Id>>,
}

impl StoreName {
    pub const ALL: [StoreName; 4] =
        [StoreName::Own(Store::State), StoreName::Own(Store::Memory), StoreName::Own(Store::Saved), StoreName::Flags];

    pub fn name(self) -> &'static str {
        match self {
            StoreName::Own(store) => store.name(),
            StoreName::Flags => "ctx.flags",
            StoreName::Story => "ctx.story",
        }
    }

    fn data<'c>(self, context: &'c Context<'_, '_>) -> Result<&'c Data> {
        match self {
            StoreName::Own(store) => context.stored(store),
            StoreName::Flags => Ok(context.world().flags()),
            StoreName::Story => Ok(context.world().story()),
        }
    }
}

/// The part of some flags that a table stands for when it has been `given` these texts.
fn given_part(flags: &Data, given: &FxHashSet<Id>) -> Data {
    let pairs = flags.pairs();
    // Texts come after numbers, and before all other keys.
    let numbered = pairs.iter().take_while(|(key, _)| matches!(key, Data::Number(_)));
    let others = pairs.iter().rev().take_while(|(key, _)| matches!(key, Data::Bool(_) | Data::Entity(_)));
    let named = given.iter().map(|name| (Data::Text(name.clone()), flags.get(name).clone()));
    Data::table(numbered.chain(others).cloned().chain(named).collect())
}

impl OpenStore {
    /// What the world holds of all that the table stands for.
    fn counterpart<'c>(&self, context: &'c Context<'_, '_>) -> Result<std::borrow::Cow<'c, Data>> {
        let data = self.name.data(context)?;
        Ok(self
            .given
            .as_ref()
            .map_or(std::borrow::Cow::Borrowed(data), |given| std::borrow::Cow::Owned(given_part(data, given))))
    }

    /// Copies the table to the world.
    fn save(&self, stack: Stack<'_>, context: &mut Context<'_, '_>) -> Result<()> {
        let limit = context.content().limits.script_data_bytes;
        let before = self.counterpart(context)?;
        // A story may have set more flags than a script may add.
        let room = if matches!(self.name, StoreName::Own(_)) { limit } else { limit + before.weight() };
        let top = stack.top();
        stack.push_kept(&self.table);
        let read = convert::read_store(stack, self.name.name(), room, self.given.is_some());
        stack.set_top(top);
        let data = read.map_err(|error| self.blame_largest(error, context))?;
        if data.pairs() == before.pairs() {
            return Ok(());
        }
        if self.name == StoreName::Story {
            if data.weight() > limit.max(before.weight()) {
                return Err(convert::too_much(self.name.name(), limit));
            }
            return context.replace_story(data);
        }
        let StoreName::Own(store) = self.name else {
            let flags = if self.given.is_some() { merged(context.world().flags(), &before, data) } else { data };
            if flags.weight() > limit.max(context.world().flags().weight()) {
                return Err(self.blame_largest(convert::too_much(self.name.name(), limit), context));
            }
            return context.replace_flags(flags);
        };
        context.store(store, data)
    }

    /// All mods share the flags, so the hook that meets the limit may not be the one that filled them.
    fn blame_largest(&self, error: Diagnostic, context: &Context<'_, '_>) -> Diagnostic {
        let flags = context.world().flags();
        let is_half_full =
            self.name == StoreName::Flags && flags.weight() > context.content().limits.script_data_bytes / 2;
        match flags.fields().max_by_key(|(_, value)| value.weight()).filter(|_| is_half_full) {
            Some((name, value)) => error.with_note(format!(
                "all mods share the flags, and `{}` already takes {} bytes",
                &name[..name.floor_char_boundary(100)],
                value.weight()
            )),
            None => error,
        }
    }
}

/// `whole`, with its part `before` replaced by `after`.
fn merged(whole: &Data, before: &Data, after: Data) -> Data {
    let is_untouched = |key: &Data| *before.at(key) == Data::Nil && *after.at(key) == Data::Nil;
    let untouched = whole.pairs().iter().filter(|(key, _)| is_untouched(key));
    Data::table(untouched.chain(after.pairs()).cloned().collect())
}

impl<'a, 'b> Frame<'a, 'b> {
    #[inline]
    pub fn new(context: Context<'a, 'b>) -> Self {
        Frame { context, open: Vec::new(), rolled: None, first_explained: None }
    }

    /// A question gets frozen copies, which are never copied back.
    #[inline]
    fn may_keep(&self) -> bool {
        self.context.purity() != Purity::Answers
    }

    /// Pushes a store's table, making it from the world's data on first use.
    pub fn push_store(&mut self, stack: Stack<'_>, name: StoreName) -> Result<()> {
        if let Some(open) = self.open.iter().find(|open| open.name == name) {
            stack.push_kept(&open.table);
            return Ok(());
        }
        let data = name.data(&self.context)?;
        let given = (name == StoreName::Flags && data.pairs().len() > MOST_FLAGS_COPIED).then(FxHashSet::default);
        let part = given.as_ref().map(|given| given_part(data, given));
        let pairs = part.as_ref().unwrap_or(data).pairs();
        charge(stack, pairs.len())?;
        convert::push_pairs(stack, pairs, !self.may_keep());
        if given.is_some() {
            stack.push_kept(&stack.host().fixtures().lazy_flags_metatable);
            stack.set_metatable(-2);
        } else if !self.may_keep() {
            stack.freeze(-1);
        }
        stack.push_copy(-1);
        self.open.push(OpenStore { name, table: stack.keep(), given });
        Ok(())
    }

    /// `self.state = { ... }`: the table on top of the stack gives the store its whole content.
    pub fn replace_store(&mut self, stack: Stack<'_>, name: StoreName) -> Result<()> {
        let new = stack.top();
        if !stack.is_table(new) || !self.may_keep() {
            return Err(Diagnostic::error(format!("`{}` cannot be replaced by this", name.name()))
                .with_hint("set its fields, or assign a table"));
        }
        self.push_store(stack, name)?;
        let table = stack.top();
        if stack.address(table) == stack.address(new) {
            return Ok(());
        }
        self.give_all_flags(stack, table)?;
        self.give_all_flags(stack, new)?;
        stack.each_pair(table, || {
            stack.pop();
            stack.push_nil();
            stack.set_pair(table);
            Ok::<_, Diagnostic>(())
        })?;
        stack.each_pair(new, || {
            charge(stack, 1)?;
            stack.set_pair(table);
            Ok(())
        })
    }

    /// Copies the stores that the call used back to the world.
    #[inline]
    pub fn save_stores(&mut self, stack: Stack<'_>) -> Result<()> {
        if self.open.is_empty() || !self.may_keep() {
            return Ok(());
        }
        self.open.iter().try_for_each(|open| open.save(stack, &mut self.context))
    }

    /// Does something that may run other hooks. They see what this call has written, and it then sees what they have.
    #[inline]
    pub fn sharing_stores<T>(
        &mut self,
        stack: Stack<'_>,
        act: impl FnOnce(&mut Context<'a, 'b>) -> Result<T>,
    ) -> Result<T> {
        if self.open.is_empty() || !self.may_keep() {
            return act(&mut self.context);
        }
        let before = self.publish(stack)?;
        let result = act(&mut self.context);
        self.catch_up(stack, &before)?;
        result
    }

    /// Copies the open stores to the world, and gives what it then holds of each.
    fn publish(&mut self, stack: Stack<'_>) -> Result<Vec<Data>> {
        let mut published = Vec::new();
        for open in &self.open {
            // A table that is not plain data just now stays this call's own affair. If it ends so, this call fails.
            _ = open.save(stack, &mut self.context);
            let data = open.counterpart(&self.context)?.into_owned();
            charge(stack, data.weight() / 64)?;
            published.push(data);
        }
        Ok(published)
    }

    /// Makes in each table the changes that the world has had since it held `before`.
    fn catch_up(&self, stack: Stack<'_>, before: &[Data]) -> Result<()> {
        // What a buff kept is forgotten as it goes, but its hook may still read that until it returns.
        let is_gone = self.context.call.is_some_and(|call| call.has_outlived_its_buff(self.context.world()));
        for (open, before) in
            self.open.iter().zip(before).filter(|(open, _)| !is_gone || !matches!(open.name, StoreName::Own(_)))
        {
            let now = open.counterpart(&self.context)?;
            if now.pairs() != before.pairs() {
                stack.push_kept(&open.table);
                convert::patch(stack, before, &now);
                stack.pop();
            }
        }
        Ok(())
    }
}

/// Flags that are given on demand.
impl Frame<'_, '_> {
    /// The texts that the table at `index` has been given, if it is such flags.
    fn given_flags(&mut self, stack: Stack<'_>, index: i32) -> Option<&mut Option<FxHashSet<Id>>> {
        let open = self.open.iter_mut().find(|open| open.given.is_some())?;
        let address = stack.address(index);
        stack.push_kept(&open.table);
        let is_it = stack.address(-1) == address;
        stack.pop();
        is_it.then_some(&mut open.given)
    }

    /// Makes the table at the absolute `index` an ordinary one with every flag, if it is flags that are given on demand.
    pub fn give_all_flags(&mut self, stack: Stack<'_>, index: i32) -> Result<()> {
        let Some(given) = self.given_flags(stack, index).and_then(Option::take) else { return Ok(()) };
        let is_frozen = !self.may_keep();
        let flags = self.context.world().flags();
        charge(stack, flags.pairs().len())?;
        for (name, value) in flags.fields().filter(|(name, _)| !given.contains(*name)) {
            stack.push_text(name);
            convert::push(stack, value, is_frozen);
            stack.set_pair(index);
        }
        stack.push_nil();
        stack.set_metatable(index);
        if is_frozen {
            stack.freeze(index);
        }
        Ok(())
    }

    /// Notes that the flags in slot 1 stand for the key in slot 2 from now on. Gives that key if they did not until now.
    fn claim_flag(&mut self, stack: Stack<'_>) -> Option<Id> {
        let name = stack.id(2, usize::MAX)?;
        self.given_flags(stack, 1)?.as_mut()?.insert(name.clone()).then_some(name)
    }
}

/// `__index` of flags that are given on demand.
pub(super) fn read_flag(stack: Stack<'_>) -> Result<i32> {
    charge(stack, 1 + stack.length(2) / super::budget::BYTES_PER_STEP)?;
    stack.with_frame(|frame| {
        let Some(frame) = frame else { return Ok(0) };
        let Some(name) = frame.claim_flag(stack) else { return Ok(0) };
        convert::push(stack, frame.context.world().flags().get(&name), !frame.may_keep());
        if stack.slot(-1) != Slot::Nil {
            stack.push_copy(2);
            stack.push_copy(-2);
            stack.set_pair(1);
        }
        Ok(1)
    })
}

/// Their `__newindex`.
pub(super) fn write_flag(stack: Stack<'_>) -> Result<i32> {
    charge(stack, 1 + stack.length(2) / super::budget::BYTES_PER_STEP)?;
    stack.with_frame(|frame| match frame.filter(|frame| frame.may_keep()) {
        Some(frame) => {
            frame.claim_flag(stack);
            stack.set_top(3);
            stack.set_pair(1);
            Ok(0)
        }
        None => Err(Diagnostic::error("`ctx.flags` is read-only here, as this is only being asked a question")
            .with_hint("expression functions, `allow_use` and `modify_cost` may only read")),
    })
}

/// For a library function that goes through the whole table at the absolute `index`.
#[inline]
pub(super) fn give_all_flags(stack: Stack<'_>, index: i32) -> Result<()> {
    stack.with_frame(|frame| frame.map_or(Ok(()), |frame| frame.give_all_flags(stack, index)))
}
