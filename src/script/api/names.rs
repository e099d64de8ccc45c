//! What the names that scripts give stand for. A Lua state serves one load, so it looks each up only once.

use super::arguments::Api;
use crate::Result;
use crate::content::{Ability, AbilityId, DeclaredHook, HookId, Item};
use crate::script::memo::Memo;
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

impl<'b> Api<'_, '_, '_, 'b> {
    /// Negative if the argument is no text, or has none.
    #[inline]
    pub(super) fn atom(&self, argument: i32) -> i32 {
        self.stack.atom(argument + 1)
    }

    #[inline(always)]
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
