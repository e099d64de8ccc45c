//! Fills the registry's tables from what the mods wrote.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::collect::{Raw, RawKind};
use super::merge::Context;
use super::mods::BUILTIN;
use super::patch::deletes;
use super::work_limits::{Merges, Suggestions};
use super::{Mods, declarations};
use crate::content::{Content, Declarations, Json, KIND_OF_KINDS, Kind, Member, Node, Registry, Table, TableSource};
use crate::diagnostic::Diagnostics;
use crate::expr::{is_plain_die, is_spelt_like_a_die};
use crate::source::SourceFile;
use crate::{Diagnostic, Id};

pub(super) fn resolve(mut raw: Raw, mods: &Mods, registry: &mut Registry, diagnostics: &mut Diagnostics) {
    registry.die_like_stats = die_like_stats(&raw);
    add_default_ruleset(raw.kinds.entry(Kind::Ruleset.name().into()).or_default(), diagnostics);
    let mut context = Context {
        limits: &registry.limits,
        locales: &registry.locales,
        language: &registry.language,
        mods,
        formulas: raw.kinds.get(Kind::Formula.name()).map(formula_texts).unwrap_or_default(),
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
    let Registry { die_like_stats, locales, language, limits, .. } = std::mem::take(registry);
    *registry = Registry { others, declarations, die_like_stats, locales, language, limits, ..tables };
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
fn add_default_ruleset(rulesets: &mut RawKind, diagnostics: &mut Diagnostics) {
    for (_, patch) in rulesets.patches.extract_if(.., |(id, patch)| id == "default" && deletes(patch)) {
        let error = Diagnostic::error("the ruleset `default` cannot be deleted")
            .with_hint("define it anew to go back to the engine's values");
        diagnostics.push(error.at(&patch.span));
    }
    let text = r#"{ "Kind": "ruleset", "Id": "default" }"#;
    let span = SourceFile::new("<built-in>".to_owned(), String::new(), BUILTIN.into(), text.to_owned()).whole();
    let node = Node { json: Json::Object(vec![Member::implied("Id", Json::Text("default".into()), &span)]), span };
    match rulesets.positions.get("default") {
        Some(&position) => rulesets.definitions[position].1.insert(0, node),
        None => rulesets.define("default".into(), node, diagnostics),
    }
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
