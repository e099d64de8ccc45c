//! Every definition, final and typed. A reload builds a new registry; nothing changes one in use.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Map, Value};

use super::locale::readable;
use super::{
    Ability, Buff, Card, Character, Class, Content, Data, Equipment, Hooks, Kind, Link, Locales, NamedFormula, Other,
    Perk, Race, Record, Ruleset, Setting, Skill, Stat, fill_description,
};
use crate::expr::Expr;
use crate::source::Span;
use crate::{Diagnostic, Id, Limits, Result};

#[derive(Default)]
pub(crate) struct Registry {
    pub skills: Table<Skill>,
    pub abilities: Table<Ability>,
    pub buffs: Table<Buff>,
    pub characters: Table<Character>,
    pub classes: Table<Class>,
    pub races: Table<Race>,
    pub perks: Table<Perk>,
    pub items: Table<Equipment>,
    pub stats: Table<Stat>,
    pub formulas: Table<NamedFormula>,
    pub rulesets: Table<Ruleset>,
    pub others: BTreeMap<Id, Table<Other>>,
    /// Indexed by [`Code`].
    pub bindings: Vec<Binding>,
    /// Plays the units for which neither their character nor the ruleset names a policy.
    pub default_policy: Option<Code>,
    /// The stats that a formula would otherwise take for dice, such as `dF`.
    pub die_like_stats: Vec<Id>,
    pub locales: Locales,
    pub language: Id,
    pub limits: Limits,
}

/// A behaviour together with the definition that it runs for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Code(pub u32);

pub(crate) struct Binding {
    pub kind: Kind,
    pub id: Id,
    pub name: Id,
    pub value: Data,
    /// The behaviour's name as the definition gives it.
    pub behavior: Id,
    /// The scripts that can serve, earliest first. The last that loads does.
    pub scripts: Vec<u32>,
    /// The script that does serve, its first line, and the hooks that it has: known once the scripts have loaded.
    pub script: Option<(u32, Span)>,
    pub hooks: Hooks,
    pub span: Span,
}

impl Binding {
    pub fn script_span(&self) -> &Span {
        self.script.as_ref().map_or(&self.span, |(_, span)| span)
    }
}

/// One step in the history of a definition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What happened.
    pub action: ChangeKind,
    /// The mod that did it.
    #[serde(rename = "mod")]
    pub mod_id: Id,
    /// The file that did it.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The keys that a patch changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<Id>,
}

/// What a step in a definition's history did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// Defined it first.
    Defined,
    /// Defined it anew, in place of the earlier definition.
    Replaced,
    /// Defined the parent that it extends.
    Inherited,
    /// Changed some of its keys.
    Patched,
    /// Gave it a script.
    Scripted,
    /// Gave it a script in place of an earlier one.
    Overridden,
}

impl Change {
    pub(crate) fn new(action: ChangeKind, span: &Span) -> Change {
        let (mod_id, file) = (span.file.mod_id.clone(), span.file.path.clone());
        Change { action, mod_id, file, line: span.line(), keys: Vec::new() }
    }
}

/// What is known of a definition whatever its kind.
#[derive(Clone)]
pub(crate) struct Head {
    pub card: Card,
    /// In the engine's language.
    pub name: Id,
    /// Where the definition in force was written.
    pub span: Span,
    pub history: Vec<Change>,
    pub links: Vec<Link>,
    pub expressions: Vec<(Arc<Expr>, Setting)>,
    pub code: Option<Code>,
    /// For what the engine made out of a part of another definition: that definition.
    pub part_of: Option<(Kind, Id)>,
}

impl Head {
    pub fn id(&self) -> &Id {
        &self.card.id
    }

    pub fn name_in(&self, locales: &Locales, language: &str) -> Id {
        self.card.name.as_ref().map_or_else(|| readable(self.id()), |key| locales.text(key, language))
    }
}

pub(crate) struct Item<T> {
    pub head: Head,
    pub body: T,
}

impl<T> Deref for Item<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.body
    }
}

/// A definition of any kind.
pub(crate) trait Entry {
    fn head(&self) -> &Head;

    /// Every key with its final value, untranslated.
    fn json(&self) -> Map<String, Value>;

    /// One of those values, by its folded key.
    fn field(&self, folded: &Id) -> Option<Value>;

    /// The value of a key that is not given.
    fn default_of(&self, key: &str) -> Option<&Value>;

    fn description_in(&self, locales: &Locales, language: &str) -> String {
        let text = self.head().card.description.as_ref().map(|key| locales.text(key, language)).unwrap_or_default();
        fill_description(&text, self).0
    }

    /// The definition as a player of this language would see it.
    fn json_in(&self, locales: &Locales, language: &str) -> Value {
        let (mut json, head) = (Value::Object(self.json()), self.head());
        json["Name"] = head.name_in(locales, language).as_str().into();
        json["Description"] = self.description_in(locales, language).into();
        json
    }
}

impl<T: Record> Entry for Item<T> {
    fn head(&self) -> &Head {
        &self.head
    }

    fn json(&self) -> Map<String, Value> {
        let mut map: Map<_, _> = ["Id", "Name", "Description"].into_iter().map(|key| (key.into(), "".into())).collect();
        self.head.card.write_fields(&mut map);
        self.body.write_fields(&mut map);
        map
    }

    fn default_of(&self, key: &str) -> Option<&Value> {
        Card::fields().iter().chain(T::fields()).find(|field| field.keys[0] == key).map(|field| &field.default)
    }

    fn field(&self, folded: &Id) -> Option<Value> {
        let name = || (*folded == "name").then(|| self.head.name.as_str().into());
        name().or_else(|| self.head.card.field(folded)).or_else(|| self.body.field(folded))
    }
}

/// The definitions of one kind, in the order in which they were first defined.
pub(crate) struct Table<T> {
    pub items: Vec<Item<T>>,
    index: FxHashMap<Id, u32>,
    aliases: FxHashMap<Id, u32>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table { items: Vec::new(), index: FxHashMap::default(), aliases: FxHashMap::default() }
    }
}

impl<T: Content> Table<T> {
    pub fn push(&mut self, item: Item<T>) {
        let position = self.items.len() as u32;
        self.aliases.extend(item.head.card.aliases.iter().map(|alias| (alias.clone(), position)));
        self.index.insert(item.head.id().clone(), position);
        self.items.push(item);
    }

    /// Finds an item by its id, or else by an id that it once had.
    #[inline]
    pub fn position(&self, id: &str) -> Option<u32> {
        self.index.get(id).or_else(|| self.aliases.get(id)).copied()
    }

    #[inline]
    pub fn get(&self, id: &str) -> Option<&Item<T>> {
        self.position(id).map(|position| self.at(position))
    }

    #[inline]
    pub fn at(&self, position: u32) -> &Item<T> {
        &self.items[position as usize]
    }

    pub fn require(&self, id: &str) -> Result<&Item<T>> {
        self.get(id).ok_or_else(|| self.unknown(id))
    }

    pub fn unknown(&self, id: &str) -> Diagnostic {
        unknown_item(T::KIND.name(), id, self)
    }

    /// Today's id for one that a save may hold.
    pub fn current_id(&self, id: &Id) -> Id {
        self.get(id).map_or(id, |item| item.head.id()).clone()
    }
}

/// A table of any kind.
pub(crate) trait Entries {
    fn entry(&self, id: &str) -> Option<&dyn Entry>;

    /// The definitions that modders can name, which leaves out the buffs that the engine makes for itself.
    fn entries(&self) -> Box<dyn Iterator<Item = &dyn Entry> + '_>;
}

impl<T: Content> Entries for Table<T> {
    fn entry(&self, id: &str) -> Option<&dyn Entry> {
        self.get(id).map(|item| item as &dyn Entry)
    }

    fn entries(&self) -> Box<dyn Iterator<Item = &dyn Entry> + '_> {
        let named = self.items.iter().filter(|item| T::KIND != Kind::Buff || item.head.part_of.is_none());
        Box::new(named.map(|item| item as &dyn Entry))
    }
}

pub(crate) fn unknown_item(kind: &str, id: &str, table: &dyn Entries) -> Diagnostic {
    Diagnostic::unknown(kind, id, table.entries().map(|entry| entry.head().id().as_str()))
        .or_hint(format!("no loaded mod defines it; `skillforge list {kind}` shows those that are defined"))
}

impl Registry {
    pub fn table(&self, kind: Kind) -> &dyn Entries {
        static NONE: std::sync::LazyLock<Table<Other>> = std::sync::LazyLock::new(Table::default);
        match kind {
            Kind::Skill => &self.skills,
            Kind::Ability => &self.abilities,
            Kind::Buff => &self.buffs,
            Kind::Character => &self.characters,
            Kind::Class => &self.classes,
            Kind::Race => &self.races,
            Kind::Perk => &self.perks,
            Kind::Item => &self.items,
            Kind::Stat => &self.stats,
            Kind::Formula => &self.formulas,
            Kind::Ruleset => &self.rulesets,
            Kind::Other => &*NONE,
        }
    }

    /// Each kind's name and table, the host's kinds included.
    pub fn tables(&self) -> impl Iterator<Item = (&str, &dyn Entries)> {
        let known = Kind::KNOWN.into_iter().map(|kind| (kind.name(), self.table(kind)));
        known.chain(self.others.iter().map(|(name, table)| (name.as_str(), table as &dyn Entries)))
    }

    /// The kind's own name and its table, by any of its spellings.
    pub fn table_named(&self, name: &str) -> Result<(&str, &dyn Entries)> {
        let wanted = Kind::named(name).map_or_else(|| super::snake_case(name), |kind| kind.name().to_owned());
        self.tables().find(|(kind, _)| *kind == wanted).ok_or_else(|| {
            let kinds = || self.tables().map(|(kind, _)| kind);
            Diagnostic::unknown("kind", name, kinds()).or_hint(format!("try {}", crate::diagnostic::one_of(kinds())))
        })
    }

    pub fn binding(&self, code: Code) -> &Binding {
        &self.bindings[code.0 as usize]
    }

    pub fn text(&self, key: &str) -> Id {
        self.locales.text(key, &self.language)
    }
}
