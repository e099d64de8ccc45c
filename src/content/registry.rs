//! What every definition has whatever its kind, and finding one by its kind's name.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};

use super::locale::readable;
use super::{
    Card, Content, Data, Entries, Hooks, Item, Kind, Link, Locales, Node, Record, Registry, Setting, Target,
    fill_description,
};
use crate::expr::Expr;
use crate::id::ScriptId;
use crate::source::Span;
use crate::{Diagnostic, Id, Result};

/// A behaviour together with the definition that it runs for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BindingId(pub u32);

pub(crate) struct Binding {
    pub kind: Kind,
    pub id: Id,
    pub name: Id,
    pub value: Data,
    /// The behaviour's name as the definition gives it.
    pub behavior: Id,
    /// The scripts that can serve, earliest first. The last that loads does.
    pub scripts: Vec<ScriptId>,
    /// The script that does serve, its first line, and the hooks that it has: known once the scripts have loaded.
    pub script: Option<(ScriptId, Span)>,
    pub hooks: Hooks,
    /// Whether its `choose` is the engine's own `default_choice`, which needs no Lua state.
    pub chooses_by_default: bool,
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
        let file = &span.file;
        Change { action, mod_id: file.mod_id.clone(), file: file.path.clone(), line: span.line(), keys: Vec::new() }
    }
}

/// What is known of a definition whatever its kind.
#[derive(Clone)]
pub(crate) struct Meta {
    pub card: Card,
    /// In the engine's language.
    pub name: Id,
    /// Where the definition in force was written.
    pub span: Span,
    pub history: Vec<Change>,
    pub links: Vec<Link>,
    pub expressions: Vec<(Arc<Expr>, Setting)>,
    /// Its `Value` as it is written, to be read once its script has said what that takes.
    pub value: Option<Node>,
    pub binding: Option<BindingId>,
    /// For what the engine made out of a part of another definition: that definition.
    pub part_of: Option<(Kind, Id)>,
}

impl Meta {
    pub fn id(&self) -> &Id {
        &self.card.id
    }

    pub fn name_in(&self, locales: &Locales, language: &str) -> Id {
        self.card.name.as_ref().map_or_else(|| readable(self.id()), |key| locales.text(key, language))
    }
}

/// A definition of any kind.
pub(crate) trait Entry {
    fn meta(&self) -> &Meta;

    /// Every key with its final value, untranslated.
    fn json(&self) -> Map<String, Value>;

    /// One of those values, by its folded key.
    fn field(&self, folded: &Id) -> Option<Value>;

    /// The value of a key that is not given.
    fn default_of(&self, key: &str) -> Option<&Value>;

    fn description_in(&self, locales: &Locales, language: &str) -> String {
        let text = self.meta().card.description.as_ref().map(|key| locales.text(key, language)).unwrap_or_default();
        fill_description(&text, self).0
    }

    /// The definition as a player of this language would see it.
    fn json_in(&self, locales: &Locales, language: &str) -> Value {
        let mut json = Value::Object(self.json());
        json["Name"] = self.meta().name_in(locales, language).as_str().into();
        json["Description"] = self.description_in(locales, language).into();
        json
    }
}

impl<T: Content> Entry for Item<T> {
    fn meta(&self) -> &Meta {
        &self.meta
    }

    fn json(&self) -> Map<String, Value> {
        let mut map: Map<_, _> = ["Id", "Name", "Description"].into_iter().map(|key| (key.into(), "".into())).collect();
        self.meta.card.write_fields(&mut map);
        self.body.write_fields(&mut map);
        map
    }

    fn default_of(&self, key: &str) -> Option<&Value> {
        Card::fields().iter().chain(T::fields()).find(|field| field.keys[0] == key).map(|field| &field.default)
    }

    fn field(&self, folded: &Id) -> Option<Value> {
        let name = || (*folded == "name").then(|| self.meta.name.as_str().into());
        name().or_else(|| self.meta.card.field(folded)).or_else(|| self.body.field(folded))
    }
}

impl Registry {
    /// Each kind's name and table, the host's kinds included.
    pub fn tables(&self) -> impl Iterator<Item = (&str, &dyn Entries)> {
        let known = Kind::KNOWN.into_iter().map(|kind| (kind.name(), self.table(kind)));
        known.chain(self.others.iter().map(|(name, table)| (name.as_str(), table as &dyn Entries)))
    }

    /// The table of the kind whose own name this is.
    pub fn table_of(&self, kind: &str) -> &dyn Entries {
        match self.others.get(kind) {
            Some(table) => table,
            None => self.table(Kind::named(kind).unwrap_or(Kind::Other)),
        }
    }

    /// The definition that a link leads to, with its kind.
    pub fn linked<'a>(&'a self, link: &'a Link) -> Option<(&'a str, &'a dyn Entry)> {
        if let Target::Item(kind) = link.target {
            return Some((kind.name(), self.table(kind).entry(&link.id)?));
        }
        link.target.kinds().find_map(|kind| Some((kind, self.table_of(kind).entry(&link.id)?)))
    }

    /// The kind's own name and its table, by any of its spellings.
    pub fn table_named(&self, name: &str) -> Result<(&str, &dyn Entries)> {
        let wanted = Kind::own_name(name);
        self.tables().find(|(kind, _)| wanted == *kind).ok_or_else(|| {
            let kinds = || self.tables().map(|(kind, _)| kind);
            Diagnostic::unknown("kind", name, kinds()).or_hint(format!("try {}", crate::diagnostic::one_of(kinds())))
        })
    }

    #[inline]
    pub fn binding(&self, id: BindingId) -> &Binding {
        &self.bindings[id.0 as usize]
    }

    pub fn text(&self, key: &str) -> Id {
        self.locales.text(key, &self.language)
    }
}
