//! Definitions as scripts read them, and doubts about the names that scripts give.

use super::arguments::{Api, Pushed};
use crate::content::{Data, Entry, Kind, Meta, snake_case};
use crate::diagnostic::near_miss;
use crate::script::raw::Kept;
use crate::script::{convert, fault};
use crate::stat::StatId;
use crate::{Diagnostic, Id, Result};

/// What members cost, in steps.
mod price {
    pub const DEFINITION: usize = 200;
    pub const LOOKUP: usize = 20;
    pub const DOUBT: usize = 50;
}

/// The share of its memory in which a Lua state keeps what was looked up, as [`Data::weight`] counts.
const LOOKUP_SHARE: usize = 32;
const DOUBTS_KEPT: usize = 1024;

/// What a Lua state has been asked for before.
#[derive(Default)]
pub(in crate::script) struct Lookups {
    /// By kind and id: the frozen table, and its weight.
    tables: rustc_hash::FxHashMap<(Id, Id), (Kept, usize)>,
    weight: usize,
    /// By what was asked for and its name: the name that was probably meant.
    doubts: rustc_hash::FxHashMap<(&'static str, Id), Option<Id>>,
}

impl Api<'_, '_, '_, '_> {
    pub(super) fn rules(&self) -> Result<Pushed> {
        let stack = self.stack;
        let rules = self.scene().rules;
        let made = &stack.host().rulesets;
        if !made.borrow().contains_key(rules.meta.id()) {
            let mut data = Data::from_json(&rules.json().into());
            for (key, value) in data.clone().fields() {
                data.set(&snake_case(key), value.clone());
            }
            convert::push(stack, &data, true);
            let table = stack.keep();
            made.borrow_mut().insert(rules.meta.id().clone(), table);
        }
        stack.push_kept(&made.borrow()[rules.meta.id()]);
        Ok(Pushed)
    }

    fn read_definition(&self, kind: &str, id: &str) -> Data {
        let content = self.context().content();
        let entry = content.table_named(kind).ok().and_then(|(_, table)| table.entry(id));
        entry.map_or(Data::Nil, |entry| Data::from_json(&entry.json_in(&content.locales, &content.language)))
    }

    pub(super) fn definition(&self, kind: &str, id: &str) -> Result<Data> {
        let data = self.read_definition(kind, id);
        self.charge(price::DEFINITION + data.weight() / 2)?;
        Ok(data)
    }

    pub(super) fn list(&mut self) -> Result<Data> {
        let kind = self.kind()?;
        let tag = self.is_given(2).then(|| self.text(2)).transpose()?;
        let table = self.context().content().table_named(&kind).ok();
        let all: Vec<&Meta> =
            table.into_iter().flat_map(|(_, table)| table.entries()).map(|entry| entry.meta()).collect();
        self.charge(all.len())?;
        self.ids(all.into_iter().filter(|meta| tag.as_ref().is_none_or(|tag| meta.card.has_tag(tag))).map(Meta::id))
    }

    /// It costs the same whether or not it was kept, so that an earlier battle cannot be felt.
    #[inline]
    pub(super) fn lookup(&self, kind: Id, id: Id) -> Result<Pushed> {
        let stack = self.stack;
        let lookups = &stack.host().lookups;
        let key = (kind, id);
        let kept = lookups.borrow().tables.get(&key).map(|(table, weight)| {
            stack.push_kept(table);
            *weight
        });
        let weight = kept.unwrap_or_else(|| self.push_and_keep(key));
        self.charge(price::LOOKUP + weight / 16)?;
        Ok(Pushed)
    }

    #[cold]
    fn push_and_keep(&self, key: (Id, Id)) -> usize {
        let stack = self.stack;
        let data = self.read_definition(&key.0, &key.1);
        let weight = data.weight();
        convert::push(stack, &data, true);
        let lookups = &stack.host().lookups;
        if data != Data::Nil
            && lookups.borrow().weight + weight <= self.context().content().limits.lua_bytes / LOOKUP_SHARE
        {
            stack.push_copy(-1);
            let table = stack.keep();
            let mut lookups = lookups.borrow_mut();
            lookups.weight += weight;
            lookups.tables.insert(key, (table, weight));
        }
        weight
    }
}

/// A stat or a kind that no mod has may be the host's, or another mod's, unless it is nearly one that they have.
impl Api<'_, '_, '_, '_> {
    /// The first argument, as the name of a kind.
    #[inline]
    pub(super) fn kind(&mut self) -> Result<Id> {
        let kind = self.text(1)?;
        let content = self.context().content();
        if !content.is_kind(&kind) && content.table_named(&kind).is_err() {
            self.doubt("kind", &kind, content.tables().map(|(name, _)| name))?;
        }
        Ok(kind)
    }

    #[cold]
    pub(super) fn doubt_stat(&mut self, code: &Id) -> Result<()> {
        let stats = &self.context().content().shortcuts.stats;
        if stats.contains_key(&StatId::of(code)) {
            Ok(())
        } else {
            self.doubt("stat", code, stats.values().map(Id::as_str))
        }
    }

    #[cold]
    pub(super) fn doubt_buff(&mut self, id: &Id) -> Result<()> {
        let buffs = self.context().content().table(Kind::Buff);
        let meant = self.meant("buff", id, buffs.entries().map(|buff| buff.meta().id().as_str()))?;
        let warning = Diagnostic::warning(format!("no mod has the buff `{id}`")).suggest(meant.as_deref());
        let warning =
            warning.or_hint("if it is another mod's and may be missing, check `ctx:lookup(\"buff\", id)` first");
        self.frame.context.warn(fault::locate(self.stack, warning));
        Ok(())
    }

    #[cold]
    fn doubt<'k>(&mut self, what: &'static str, name: &Id, known: impl Iterator<Item = &'k str>) -> Result<()> {
        if let Some(meant) = self.meant(what, name, known)? {
            let warning = Diagnostic::warning(format!("no mod has the {what} `{name}`")).suggest(Some(&meant));
            self.frame.context.warn(fault::locate(self.stack, warning));
        }
        Ok(())
    }

    fn meant<'k>(&self, what: &'static str, name: &Id, known: impl Iterator<Item = &'k str>) -> Result<Option<Id>> {
        self.charge(price::DOUBT)?;
        let mut lookups = self.stack.host().lookups.borrow_mut();
        if lookups.doubts.len() >= DOUBTS_KEPT {
            lookups.doubts.clear();
        }
        let meant = lookups.doubts.entry((what, name.clone())).or_insert_with(|| {
            let mut known: Vec<&str> = known.collect();
            known.sort_unstable();
            near_miss(name, known).map(Id::from)
        });
        Ok(meant.clone())
    }
}
