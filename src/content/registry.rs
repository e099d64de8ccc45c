//! What every definition has whatever its kind, and finding one by its kind's name.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};

use super::locale::readable;
use super::{
    Card, Content, Data, Entries, HookId, Hooks, Item, Kind, Link, Locales, Node, Record, Registry, Resource, Setting,
    Target, fill_description, fill_description_at,
};
use crate::expr::Expr;
use crate::id::ScriptId;
use crate::source::Span;
use crate::{Diagnostic, Id, Result};

/// A behaviour together with the definition that it runs for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BindingId(pub u32);

#[derive(Clone)]
pub(crate) struct Binding {
    pub kind: Kind,
    pub id: Id,
    pub name: Id,
    /// Its definition's `Priority`.
    pub priority: i32,
    pub value: Data,
    /// In place of `value`, if there are any: one for each rank from 1.
    pub value_by_rank: Vec<Data>,
    /// The behaviour's name as the definition gives it.
    pub behavior: Id,
    /// The scripts that can serve, earliest first. The last that loads does.
    pub scripts: Vec<ScriptId>,
    /// The script that does serve, its first line, and the hooks that it has: known once the scripts have loaded.
    pub script: Option<(ScriptId, Span)>,
    pub hooks: Hooks,
    /// The names of all that script's functions, sorted. Any of them can be queued as a step.
    pub functions: Arc<[Id]>,
    /// The declared hooks among those, each with its position there.
    pub declared: Vec<(HookId, u32)>,
    /// Whether its `choose` is the engine's own `default_choice`, which needs no Lua state.
    pub chooses_by_default: bool,
    pub span: Span,
}

impl Binding {
    pub fn value_at(&self, rank: u32) -> &Data {
        let mut reached = self.value_by_rank.iter().take(rank.max(1) as usize);
        reached.next_back().unwrap_or(&self.value)
    }

    pub fn function(&self, name: &str) -> Option<u32> {
        // Texts of other lengths are told apart at once, so among a few a search by halves is the slower.
        const FEW: usize = 32;
        let position = if self.functions.len() <= FEW {
            self.functions.iter().position(|known| *known == name)
        } else {
            self.functions.binary_search_by(|known| known.as_str().cmp(name)).ok()
        };
        position.map(|position| position as u32)
    }

    /// The line of its script that defines a function, or else the script's first.
    pub fn span_of(&self, function: &str) -> Span {
        let file = &self.script_span().file;
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let defines =
            |line: &str| line.contains("function") && line.split(|c| !is_word(c)).any(|word| word == function);
        match file.text.lines().position(defines).filter(|_| self.script.is_some()) {
            Some(line) => file.line_span(line + 1).narrowed_to(function),
            None => self.script_span().clone(),
        }
    }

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
    /// In the registry's language.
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

    /// That one of its formulas which is written so.
    pub fn formula(&self, text: &str) -> Option<&Expr> {
        self.expressions.iter().map(|(expr, _)| &**expr).find(|expr| expr.text == text)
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

    /// The same for someone who holds it at this rank.
    fn description_at(&self, content: &Registry, rank: u32) -> String {
        let text = self.meta().card.description.as_ref().map(|key| content.text(key)).unwrap_or_default();
        fill_description_at(&text, self, rank).0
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

    /// Whether this is a kind's own name.
    #[inline]
    pub fn is_kind(&self, name: &str) -> bool {
        Kind::KNOWN.into_iter().any(|kind| kind.name() == name) || self.others.contains_key(name)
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

    /// A resource by its id. The built-in ones may be spelt as freely as their stats.
    #[inline]
    pub fn resource(&self, id: &str) -> Result<&Item<Resource>> {
        let found = self.resources.get(id).or_else(|| self.resources.get(super::engine_stat(id)?));
        let found = found.ok_or_else(|| {
            let known = self.resources.items.iter().map(|resource| resource.meta.id().as_str());
            Diagnostic::unknown("resource", id, known).or_hint("declare it with `Kind: resource`")
        })?;
        Ok(found.resolved.pool.map_or(found, |pool| self.pool(pool)))
    }

    #[inline]
    pub fn pool(&self, pool: super::Pool) -> &Item<Resource> {
        &self.resources[self.shortcuts.pools[pool as usize]]
    }

    #[inline]
    pub fn declared_hook(&self, id: &str) -> Result<&Item<super::DeclaredHook>> {
        self.hooks.get(id).ok_or_else(|| {
            let known = self.hooks.items.iter().map(|hook| hook.meta.id().as_str());
            Diagnostic::unknown("declared hook", id, known).or_hint("declare it with `Kind: hook`")
        })
    }

    /// Whether a definition is a skill whose `Affects` the engine has made an ability of, and so filled its `GrantsAction`.
    pub fn has_own_ability(&self, kind: &str, id: &str) -> bool {
        kind == Kind::Skill.name() && self.abilities.get(id).is_some_and(|ability| ability.meta.part_of.is_some())
    }

    /// The skill or ability of this id: what a rank can be held in.
    pub fn ranked(&self, id: &str) -> Result<&Meta> {
        let found = self.skills.get(id).map(|skill| &skill.meta).or_else(|| Some(&self.abilities.get(id)?.meta));
        found.ok_or_else(|| {
            let known = self.skills.entries().chain(self.abilities.entries());
            Diagnostic::unknown("skill or ability", id, known.map(|entry| entry.meta().id().as_str()))
                .or_hint("only skills and abilities have ranks")
        })
    }

    /// Parses a formula that a script or a host gives.
    pub fn parse_formula(&self, text: &str, span: &Span) -> Result<Expr> {
        let Registry { inline_formulas, limits, die_like_stats, .. } = self;
        Expr::parse_with_words(text, span, limits, die_like_stats)?.inlined(inline_formulas, limits, die_like_stats)
    }

    /// A copy whose names and texts are in another language. Every key in it means the same definition.
    pub fn translated(&self, language: &str) -> Registry {
        let mut copy = Registry { language: language.into(), ..self.clone() };
        for meta in copy.metas_mut().filter(|meta| meta.card.name.is_some()) {
            meta.name = meta.name_in(&self.locales, language);
        }
        for binding in &mut copy.bindings {
            if let Some(key) = self.table(binding.kind).entry(&binding.id).and_then(|it| it.meta().card.name.as_ref()) {
                binding.name = self.locales.text(key, language);
            }
        }
        copy
    }

    /// Words that a script gives for players: the text under that key if there is one, and else the words themselves.
    pub fn phrase(&self, words: &Id) -> Id {
        self.locales.exact(words, &self.language).unwrap_or(words).clone()
    }

    pub fn text(&self, key: &str) -> Id {
        self.locales.text(key, &self.language)
    }
}
