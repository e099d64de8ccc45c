//! One call into Lua: what it may act on, and the stores that it has opened.

use super::convert;
use super::raw::{Kept, Stack};
use crate::battle::{Battle, Call, Stage};
use crate::content::{Data, Hook, Registry};
use crate::event::Step;
use crate::random::Random;
use crate::world::{Key, Store, View, World};
use crate::{Diagnostic, Result};

pub(super) struct Frame<'a, 'b> {
    pub access: Access<'a, 'b>,
    /// `None` in a scenario action or an expression function.
    pub call: Option<Call>,
    /// The table of each store that this call has used, and whether it was this call that opened it.
    pub stores: [Option<(Kept, bool)>; 4],
    /// This call's latest roll, to explain the hit or heal that it becomes. Kept only when events are read.
    pub rolled: Option<Box<Step>>,
}

pub(super) enum Access<'a, 'b> {
    Stage(&'a mut Stage<'b>),
    /// In an expression function, which only reads.
    View(&'a mut View<'b>),
}

/// A store whose table is in Lua's hands. A nested hook shares it, so that neither undoes the other's writes.
pub(super) struct Open {
    store: Store,
    key: Option<Key>,
    pub table: Kept,
}

const STORES: [Store; 4] = [Store::State, Store::Memory, Store::Saved, Store::Flags];
const QUOTED: [&str; 4] = ["`self.state`", "`self.memory`", "`self.saved`", "`ctx.flags`"];

impl<'a, 'b> Frame<'a, 'b> {
    #[inline]
    pub fn new(access: Access<'a, 'b>, call: Option<Call>) -> Self {
        Frame { access, call, stores: [None; 4], rolled: None }
    }

    #[inline]
    pub fn world(&self) -> &World {
        match &self.access {
            Access::Stage(stage) => stage.world,
            Access::View(view) => view.world,
        }
    }

    #[inline]
    pub fn content(&self) -> &'b Registry {
        match &self.access {
            Access::Stage(stage) => stage.cx.content,
            Access::View(view) => view.content,
        }
    }

    #[inline]
    pub fn random(&mut self) -> &mut Random {
        match &mut self.access {
            Access::Stage(stage) => stage.cx.random,
            Access::View(view) => view.random,
        }
    }

    #[inline]
    pub fn stage(&self) -> Option<&Stage<'b>> {
        if let Access::Stage(stage) = &self.access { Some(stage) } else { None }
    }

    #[inline]
    pub fn battle(&self) -> Option<&Battle> {
        self.stage()?.battle.as_deref()
    }

    /// The unit that holds what is running, or that an expression is evaluated for.
    #[inline]
    pub fn holder(&self) -> Option<u32> {
        match &self.access {
            Access::Stage(_) => self.call.map(|call| call.owner),
            Access::View(view) => view.holder,
        }
    }

    #[inline]
    pub fn has_stores(&self) -> bool {
        self.stores.iter().any(Option::is_some)
    }

    fn may_keep(&self) -> bool {
        self.stage().is_some() && !self.call.is_some_and(|call| matches!(call.hook, Hook::AllowUse | Hook::ModifyCost))
    }

    fn key(&self, store: Store) -> Option<Key> {
        self.stage().zip(self.call.as_ref()).filter(|_| store != Store::Flags).map(|(stage, call)| stage.key(call))
    }

    /// Pushes a store's table, making it from the world's data on first use.
    pub fn push_store(&mut self, stack: Stack<'_>, store: Store) -> Result<()> {
        if let Some((table, _)) = self.stores[store as usize] {
            stack.push_kept(table);
            return Ok(());
        }
        let (key, open, may_keep) = (self.key(store), &stack.runtime().open, self.may_keep());
        let shared =
            open.borrow().iter().find(|open| may_keep && open.store == store && open.key == key).map(|open| open.table);
        let table = match shared {
            Some(table) => table,
            None => {
                let data = self.world().stores.get(store, key.as_ref());
                super::budget::charge(stack, data.pairs().len())?;
                if matches!(data, Data::Table(_)) {
                    convert::push(stack, data, !may_keep)
                } else {
                    convert::push(stack, &Data::Table(Vec::new()), !may_keep)
                }
                let table = stack.keep();
                open.borrow_mut().extend(may_keep.then_some(Open { store, key, table }));
                table
            }
        };
        self.stores[store as usize] = Some((table, shared.is_none()));
        stack.push_kept(table);
        Ok(())
    }

    /// `self.state = { ... }`: the table on top of the stack gives the store its whole content.
    pub fn replace_store(&mut self, stack: Stack<'_>, store: Store) -> Result<()> {
        let new = stack.top();
        if !stack.is_table(new) || !self.may_keep() {
            return Err(Diagnostic::error(format!("`{}` cannot be replaced by this", store.name()))
                .with_hint("set its fields, or assign a table"));
        }
        self.push_store(stack, store)?;
        let table = stack.top();
        if stack.address(table) == stack.address(new) {
            return Ok(());
        }
        stack.each_pair(table, || {
            stack.pop();
            stack.push_nil();
            stack.set_pair(table);
            Ok::<_, Diagnostic>(())
        })?;
        stack.each_pair(new, || super::budget::charge(stack, 1).map(|()| stack.set_pair(table)))
    }

    /// Copies the stores that the call used back to the world. If one is not plain data, none is kept.
    #[inline]
    pub fn save_stores(&mut self, stack: Stack<'_>) -> Result<()> {
        if !self.has_stores() || !self.may_keep() {
            return Ok(());
        }
        let mut copies = Vec::new();
        for (store, (table, _)) in STORES.into_iter().filter_map(|store| Some((store, self.stores[store as usize]?))) {
            stack.push_kept(table);
            let key = self.key(store);
            let before = self.world().stores.get(store, key.as_ref());
            let data = convert::read(stack, -1, QUOTED[store as usize]).map_err(|error| {
                // All mods share the flags, so the hook that meets the limit may not be the one that filled them.
                let half = stack.runtime().program.limits.script_data_bytes / 2;
                let largest = before.fields().max_by_key(|(_, value)| value.weight());
                largest.filter(|_| store == Store::Flags && before.weight() > half).into_iter().fold(
                    error,
                    |error, (name, value)| {
                        let name = &name[..name.floor_char_boundary(100)];
                        error.with_note(format!(
                            "all mods share the flags, and `{name}` already takes {} bytes",
                            value.weight()
                        ))
                    },
                )
            })?;
            if data != *before && !(data.is_empty() && before.is_empty()) {
                copies.push((store, key, data));
            }
        }
        if let Access::Stage(stage) = &mut self.access {
            for (store, key, data) in copies {
                // A retry restores the world only if it has changed, and of the stores only this one is restored with it.
                stage.world.revision += u64::from(store == Store::Saved);
                stage.world.stores.put(store, key.as_ref(), data);
            }
        }
        Ok(())
    }
}
