//! Fills the registry's tables from what the mods wrote.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::collect::{Raw, RawKind};
use super::merge::Context;
use super::mods::BUILTIN;
use super::patch::deletes;
use super::work_limits::{Merges, Suggestions};
use super::{Mods, declarations};
use crate::content::{
    Content, Declarations, Json, KIND_OF_KINDS, Kind, Member, Node, Pool, Registry, Table, TableSource, engine_stat,
};
use crate::diagnostic::Diagnostics;
use crate::expr::{is_plain_die, is_spelt_like_a_die};
use crate::source::SourceFile;
use crate::{Diagnostic, Id};

pub(super) fn resolve(mut raw: Raw, mods: &Mods, registry: &mut Registry, diagnostics: &mut Diagnostics) {
    registry.die_like_stats = die_like_stats(&raw);
    add_built_in(&mut raw, Kind::Ruleset, "default", diagnostics);
    for pool in Pool::ALL {
        add_built_in(&mut raw, Kind::Resource, pool.name(), diagnostics);
    }
    let formulas = raw.kinds.get(Kind::Formula.name()).map(formula_texts).unwrap_or_default();
    registry.inline_formulas = inline_formulas(&formulas, &raw);
    let mut context = Context {
        limits: &registry.limits,
        locales: &registry.locales,
        language: &registry.language,
        mods,
        formulas,
        inline_formulas: &registry.inline_formulas,
        die_like_stats: &registry.die_like_stats,
        merges: Merges::default(),
        suggestions: Suggestions::default(),
        diagnostics,
    };
    let former_ids = declarations::former_ids(&raw);
    for (former, current) in former_ids.of_kind(Kind::Formula.name()) {
        let text = context.formulas.get(current).cloned();
        context.formulas.extend(text.map(|text| (former.clone(), text)));
    }
    let (declarations, kinds) = declarations::read(&mut raw, former_ids, &mut context);
    declarations::warn_of_unknown_kinds(&raw.other_kinds, &declarations, context.diagnostics);
    let mut unread = Unread { raw, context, declarations: &declarations };
    let tables = Registry::from_tables(&mut unread);
    let Unread { mut raw, mut context, .. } = unread;
    for declared in declarations.kinds.keys().filter(|name| Kind::named(name).is_none()) {
        raw.kinds.entry(declared.clone()).or_default();
    }
    let others = raw.kinds.iter().map(|(name, raw)| (name.clone(), context.table(name, raw, &declarations)));
    let others = others.chain([(KIND_OF_KINDS.into(), kinds)]);
    let others =
        others.filter(|(name, table)| !table.items.is_empty() || declarations.kinds.contains_key(name)).collect();
    let Registry { die_like_stats, inline_formulas, locales, language, limits, .. } = std::mem::take(registry);
    *registry = Registry { others, declarations, die_like_stats, inline_formulas, locales, language, limits, ..tables };
}

/// The kinds that have not been made into tables yet.
struct Unread<'a, 'd> {
    raw: Raw,
    context: Context<'a>,
    declarations: &'d Declarations,
}

impl TableSource for Unread<'_, '_> {
    fn table<T: Content>(&mut self) -> Table<T> {
        let kind = T::KIND.name();
        self.context.table(kind, &self.raw.kinds.remove(kind).unwrap_or_default(), self.declarations)
    }
}

/// They must be known before any formula is read. Only a declaration makes a stat of a plain die such as `d6`.
fn die_like_stats(raw: &Raw) -> Vec<Id> {
    let declared = raw.kinds.get(Kind::Stat.name()).into_iter().flat_map(|stats| stats.positions.keys());
    let characters = raw.kinds.get(Kind::Character.name()).into_iter().flat_map(|characters| {
        let defined = characters.definitions.iter().flat_map(|(_, nodes)| nodes);
        defined.chain(characters.patches.iter().map(|(_, patch)| patch))
    });
    let members =
        characters.flat_map(|node| node.members().iter().chain(node.get("stats").map_or(&[][..], Node::members)));
    let attributes =
        members.map(|member| &member.key).filter(|code| code.starts_with(['d', 'D']) && !is_plain_die(code));
    let codes: BTreeSet<&Id> = declared.chain(attributes).collect();
    codes.into_iter().filter(|code| is_spelt_like_a_die(code)).cloned().collect()
}

/// The engine's own values stand as a definition, so that mods can patch, extend or replace them.
fn add_built_in(raw: &mut Raw, kind: Kind, id: &str, diagnostics: &mut Diagnostics) {
    let kind = kind.name();
    let written = raw.kinds.entry(kind.into()).or_default();
    for (_, patch) in written.patches.extract_if(.., |(patched, patch)| patched == id && deletes(patch)) {
        let error = Diagnostic::error(format!("the {kind} `{id}` cannot be deleted"))
            .with_hint("define it anew to go back to the engine's values");
        diagnostics.push(error.at(&patch.span));
    }
    let text = format!(r#"{{ "Kind": "{kind}", "Id": "{id}" }}"#);
    let span = SourceFile::new("<built-in>".to_owned(), String::new(), BUILTIN.into(), text).whole();
    let node = Node { json: Json::Object(vec![Member::implied("Id", Json::Text(id.into()), &span)]), span };
    match written.positions.get(id) {
        Some(&position) => written.definitions[position].1.insert(0, node),
        None => written.define(id.into(), node, diagnostics),
    }
}

/// Inside another formula, a word that is also a stat stays that stat.
fn inline_formulas(formulas: &FxHashMap<Id, Node>, raw: &Raw) -> FxHashMap<Id, Id> {
    let texts = formulas.iter().filter_map(|(id, node)| Some((id.clone(), Id::from(node.word()?.trim()))));
    let mut inline: FxHashMap<Id, Id> = texts.filter(|(id, text)| id != text && engine_stat(id).is_none()).collect();
    for (kind, written) in &raw.kinds {
        let defined = written.definitions.iter().flat_map(|(_, nodes)| nodes);
        for node in defined.chain(written.patches.iter().map(|(_, patch)| patch)) {
            if !inline.is_empty() {
                for code in stats_in(Kind::named(kind), node) {
                    inline.remove(code);
                }
            }
        }
    }
    inline
}

/// The stats that a definition declares, gives or changes.
fn stats_in(kind: Option<Kind>, node: &Node) -> Vec<&str> {
    let mut stats: Vec<&str> = match kind {
        Some(Kind::Stat | Kind::Resource) => node.get("id").and_then(Node::word).into_iter().collect(),
        Some(Kind::Character) => {
            let members = node.members().iter().chain(node.get("stats").map_or(&[][..], Node::members));
            members.map(|member| member.key.as_str()).collect()
        }
        _ => Vec::new(),
    };
    for key in ["modifiers", "effects"] {
        let parts = node.get(key).map_or(&[][..], |parts| match &parts.json {
            Json::Array(parts) => parts,
            _ => std::slice::from_ref(parts),
        });
        stats.extend(parts.iter().filter_map(|part| part.get("attribute").or(part.get("stat"))?.text()));
    }
    stats
}

/// Formulas can name one another, so their final texts are needed before any is read.
fn formula_texts(raw: &RawKind) -> FxHashMap<Id, Node> {
    let written = raw.definitions.iter().filter_map(|(id, nodes)| Some((id, nodes.last()?)));
    let mut texts: FxHashMap<Id, Node> = FxHashMap::default();
    for (id, node) in written.chain(raw.patches.iter().map(|(id, node)| (id, node))) {
        let inherited = || texts.get(node.get("extends")?.text()?);
        if deletes(node) {
            texts.remove(id);
        } else if let Some(text) =
            node.get("formula").or_else(inherited).filter(|_| raw.positions.contains_key(id)).cloned()
        {
            texts.insert(id.clone(), text);
        }
    }
    texts
}
