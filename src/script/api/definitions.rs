//! Definitions as scripts read them, and doubts about the names that scripts give.

use std::cell::RefCell;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::arguments::{Api, Pushed};
use super::names::NamedStat;
use crate::content::{Data, Entry, Kind, Meta, snake_case};
use crate::diagnostic::near_miss;
use crate::script::memo::Memo;
use crate::script::raw::Kept;
use crate::script::{convert, fault};
use crate::{Diagnostic, Id, Result};

/// What members cost, in steps.
mod price {
    pub const DEFINITION: usize = 200;
    pub const DOUBT: usize = 50;

    /// The same whether or not the table was kept, so that an earlier battle cannot be felt.
    pub fn lookup(weight: usize) -> usize {
        20 + weight / 16
    }
}

/// The share of its memory in which a Lua state keeps what was looked up, as [`Data::weight`] counts.
const LOOKUP_SHARE: usize = 32;
const DOUBTS_KEPT: usize = 1024;

/// What a Lua state has been asked for before.
#[derive(Default)]
pub(in crate::script) struct Lookups {
    tables: RefCell<Tables>,
    /// By the atom of an id: the atom of the kind that it was last looked up in, and its place among the tables.
    by_atom: Memo<(i32, usize)>,
    /// By the key of a character: its place among the tables.
    characters: Memo<usize>,
    /// By what was asked for and its name: the name that was probably meant.
    doubts: RefCell<FxHashMap<(&'static str, Id), Option<Id>>>,
}

#[derive(Default)]
struct Tables {
    /// By kind and id: the frozen table, and its weight.
    all: IndexMap<(Id, Id), (Kept, usize), FxBuildHasher>,
    weight: usize,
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

    pub(super) fn list(&mut self) -> Result<Pushed> {
        let kind = self.kind()?;
        let tag = self.is_given(2).then(|| self.text(2)).transpose()?;
        let table = self.context().content().table_named(&kind).ok();
        let all: Vec<&Meta> =
            table.into_iter().flat_map(|(_, table)| table.entries()).map(|entry| entry.meta()).collect();
        self.charge(all.len())?;
        self.ids(all.into_iter().filter(|meta| tag.as_ref().is_none_or(|tag| meta.card.has_tag(tag))).map(Meta::id))
    }

    #[inline]
    pub(super) fn lookup(&mut self) -> Result<Pushed> {
        let by_atom = &self.stack.host().lookups.by_atom;
        let kind_atom = self.atom(1);
        let id_atom = self.atom(2);
        if let Some((_, place)) = by_atom.get(id_atom).filter(|(known, _)| *known == kind_atom) {
            return self.push_looked_up(place);
        }
        let kind = self.kind()?;
        if let Some(place) = self.look_up(kind, self.text(2)?)?.filter(|_| kind_atom >= 0) {
            by_atom.keep(id_atom, (kind_atom, place));
        }
        Ok(Pushed)
    }

    #[inline]
    pub(super) fn character(&self) -> Result<Option<Pushed>> {
        let Some(character) = self.entity().definition(self.context().content()) else { return Ok(None) };
        let characters = &self.stack.host().lookups.characters;
        let number = character.key.index() as i32;
        if let Some(place) = characters.get(number) {
            return self.push_looked_up(place).map(Some);
        }
        if let Some(place) = self.look_up(Id::fixed("character"), character.meta.id().clone())? {
            characters.keep(number, place);
        }
        Ok(Some(Pushed))
    }

    #[inline(always)]
    fn push_looked_up(&self, place: usize) -> Result<Pushed> {
        let (table, weight) = &self.stack.host().lookups.tables.borrow().all[place];
        self.stack.push_kept(table);
        self.charge(price::lookup(*weight))?;
        Ok(Pushed)
    }

    /// Pushes a definition, and gives its place among the tables if it is kept there.
    #[cold]
    fn look_up(&self, kind: Id, id: Id) -> Result<Option<usize>> {
        let stack = self.stack;
        let tables = &stack.host().lookups.tables;
        let key = (kind, id);
        let known = tables.borrow().all.get_index_of(&key);
        if let Some(place) = known {
            self.push_looked_up(place)?;
            return Ok(known);
        }
        let data = self.read_definition(&key.0, &key.1);
        let weight = data.weight();
        self.charge(price::lookup(weight))?;
        convert::push(stack, &data, true);
        if data.is_nil() || tables.borrow().weight + weight > self.context().content().limits.lua_bytes / LOOKUP_SHARE {
            return Ok(None);
        }
        stack.push_copy(-1);
        let table = stack.keep();
        let mut tables = tables.borrow_mut();
        tables.weight += weight;
        Ok(Some(tables.all.insert_full(key, (table, weight)).0))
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

    /// For the stat that the first argument names, of the unit whose member this is.
    #[inline]
    pub(super) fn doubt_stat(&mut self, stat: NamedStat) -> Result<()> {
        if stat.is_known || self.entity().has_stat(stat.id) {
            return Ok(());
        }
        let stats = &self.context().content().shortcuts.stats;
        self.doubt("stat", &self.text(1)?, stats.values().map(Id::as_str))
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
        let mut doubts = self.stack.host().lookups.doubts.borrow_mut();
        if doubts.len() >= DOUBTS_KEPT {
            doubts.clear();
        }
        let meant = doubts.entry((what, name.clone())).or_insert_with(|| {
            let mut known: Vec<&str> = known.collect();
            known.sort_unstable();
            near_miss(name, known).map(Id::from)
        });
        Ok(meant.clone())
    }
}
