//! What the names that scripts give stand for. A Lua state serves one load, so it looks each up only once.

use std::cell::RefCell;

use super::arguments::Api;
use crate::Result;
use crate::content::{Ability, AbilityId, DeclaredHook, HookId, Item};
use crate::stat::StatId;

/// By the atom of the name.
#[derive(Default)]
pub(in crate::script) struct Names {
    hooks: Memo<HookId>,
    abilities: Memo<AbilityId>,
    stats: Memo<NamedStat>,
}

#[derive(Clone, Copy)]
pub(super) struct NamedStat {
    pub id: StatId,
    /// Whether any mod has it.
    pub is_known: bool,
}

/// Answers that are kept under small numbers. Nothing is kept under a negative one.
pub(super) struct Memo<T>(RefCell<Vec<Option<T>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Memo(RefCell::default())
    }
}

impl<T: Copy> Memo<T> {
    #[inline]
    pub fn get(&self, number: i32) -> Option<T> {
        *self.0.borrow().get(number as usize)?
    }

    pub fn keep(&self, number: i32, answer: T) {
        let Ok(number) = usize::try_from(number) else { return };
        let mut answers = self.0.borrow_mut();
        if answers.len() <= number {
            answers.resize(number + 1, None);
        }
        answers[number] = Some(answer);
    }

    #[inline]
    pub fn get_or_find(&self, number: i32, find: impl FnOnce() -> Result<T>) -> Result<T> {
        match self.get(number) {
            Some(answer) => Ok(answer),
            None => self.find_and_keep(number, find),
        }
    }

    #[cold]
    fn find_and_keep(&self, number: i32, find: impl FnOnce() -> Result<T>) -> Result<T> {
        let answer = find()?;
        self.keep(number, answer);
        Ok(answer)
    }
}

impl<'b> Api<'_, '_, '_, 'b> {
    /// Negative if the argument is no text, or has none.
    #[inline]
    pub(super) fn atom(&self, argument: i32) -> i32 {
        self.stack.atom(argument + 1)
    }

    #[inline]
    pub(super) fn declared_hook(&self, argument: i32) -> Result<&'b Item<DeclaredHook>> {
        let content = self.context().content();
        let find = || Ok(content.declared_hook(&self.text(argument)?)?.key);
        Ok(&content.hooks[self.stack.host().names.hooks.get_or_find(self.atom(argument), find)?])
    }

    #[inline]
    pub(super) fn ability(&self, argument: i32) -> Result<&'b Item<Ability>> {
        self.ability_at(argument + 1, || Ok(self.context().content().abilities.require(&self.text(argument)?)?.key))
    }

    /// The ability that the text at an index of the stack names. `find` looks it up, unless that has been done.
    #[inline]
    pub(super) fn ability_at(&self, index: i32, find: impl FnOnce() -> Result<AbilityId>) -> Result<&'b Item<Ability>> {
        let key = self.stack.host().names.abilities.get_or_find(self.stack.atom(index), find)?;
        Ok(&self.context().content().abilities[key])
    }

    #[inline]
    pub(super) fn named_stat(&self, argument: i32) -> Result<NamedStat> {
        self.stack.host().names.stats.get_or_find(self.atom(argument), || {
            let id = StatId::of(&self.text(argument)?);
            Ok(NamedStat { id, is_known: self.context().content().shortcuts.stats.contains_key(&id) })
        })
    }
}
