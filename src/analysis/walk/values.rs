//! The names in a JSON value, by its type.

use std::sync::Arc;

use super::Walker;
use crate::analysis::names::{Expects, KeySet, Name, Place, Quoting, Sort, comma_parts, is_quote, trimmed, unquoted};
use crate::analysis::syntax::{included_path, parse_json, unescaped};
use crate::content::{Json, Key, Keys, Kind, Member, Node, Object, Type, fold_key};
use crate::loader::split_operation;
use crate::source::Span;

/// The engine's keys that take plain texts, though those are names.
const NAMING_KEYS: [(&str, Sort); 8] = [
    ("Key", Sort::LocaleKey),
    ("DamageType", Sort::InRuleset("DamageTypes")),
    ("ArmourPenetration", Sort::InRuleset("ArmourModes")),
    ("Quirks", Sort::InRuleset("Quirks")),
    ("RangeBands", Sort::InRuleset("Bands")),
    ("ActivationTriggers", Sort::Event),
    ("DeactivationTriggers", Sort::Event),
    ("PropagationTriggers", Sort::Event),
];

/// A JSON text or a part of one, or a bare word.
pub(super) struct Text {
    pub span: Span,
    pub quoting: Quoting,
}

impl Text {
    pub fn of(node: &Node) -> Option<Text> {
        matches!(node.json, Json::Text(_) | Json::Number(_)).then(|| Text::of_token(&node.span))
    }

    fn of_token(token: &Span) -> Text {
        let quoting = if token.text().starts_with(is_quote) { Quoting::Needless } else { Quoting::Needed };
        Text { span: trimmed(&unquoted(token)), quoting }
    }

    /// A key without its `$add`, `$remove` or `$set`.
    fn of_key(member: &Member) -> Text {
        let Text { span, quoting } = Text::of_token(&member.key_span);
        Text { span: span.part(0..split_operation(span.text()).0.len()), quoting }
    }
}

impl Walker<'_> {
    /// Notes the keys of an object, and gives each member with the key that it is.
    pub(super) fn keys<'n>(&mut self, node: &'n Node, keys: Keys) -> Vec<(Option<Key>, &'n Member)> {
        let given = node.members().iter().map(|member| member.folded.clone()).collect();
        let set = Arc::new(KeySet { keys, given });
        let mut members = Vec::new();
        for member in node.members() {
            self.json_note(&Text::of_key(member), Expects::Key(set.clone()));
            members.push((set.find(&fold_key(split_operation(&member.key).0)).cloned(), member));
        }
        members
    }

    pub(super) fn member(&mut self, key: Option<&Key>, member: &Member) {
        let Some(key) = key else { return self.value(&Type::Any, &member.value) };
        if let (Type::List(item), "at") = (&key.takes, split_operation(&member.key).1) {
            for element in member.value.members() {
                self.value(item, &element.value);
            }
            return;
        }
        let is_textual = match &key.takes {
            Type::List(inner) | Type::Map(inner, _) => matches!(**inner, Type::Text),
            takes => matches!(takes, Type::Text),
        };
        let naming = NAMING_KEYS.iter().find(|(name, _)| key.name() == name && key.span.is_none() && is_textual);
        match (naming, &key.takes) {
            (Some((_, sort)), Type::Text) => _ = self.text_named(&member.value, [sort.clone()]),
            (Some((_, sort)), Type::List(_)) => {
                self.each_text(&member.value, &mut |walker, text| _ = walker.json_name(&text, [sort.clone()]));
            }
            (Some((_, sort)), Type::Map(_, entry)) => {
                for inner in member.value.members() {
                    self.key_named(inner, [sort.clone()]);
                    self.value(entry, &inner.value);
                }
            }
            _ => self.value(&key.takes, &member.value),
        }
    }

    pub(super) fn value(&mut self, takes: &Type, node: &Node) {
        if self.follow_include(node, &mut |walker, inner| walker.value(takes, inner)) {
            return;
        }
        match (takes, &node.json) {
            (Type::List(item), Json::Array(items)) => {
                for node in items {
                    self.value(item, node);
                }
            }
            (Type::List(item), Json::Text(_)) if !matches!(**item, Type::Formula | Type::Condition) => {
                self.each_text(node, &mut |walker, text| walker.text(item, &text));
            }
            (Type::List(item), _) => match node.get("$items") {
                Some(items) => self.value(takes, items),
                None => self.value(item, node),
            },
            (Type::Object(object), Json::Object(_)) if object.is_affect() => self.affect(object, node),
            (Type::Object(object), Json::Object(_)) => {
                for (key, member) in self.keys(node, object.keys.clone()) {
                    self.member(key.as_ref(), member);
                }
            }
            (_, Json::Object(members)) => {
                let (key, entry) = match takes {
                    Type::Map(key, entry) => (&**key, &**entry),
                    _ => (&Type::Any, &Type::Any),
                };
                for member in members {
                    self.text(key, &Text::of_key(member));
                    self.value(entry, &member.value);
                }
            }
            (_, Json::Array(items)) => {
                for node in items {
                    self.value(&Type::Any, node);
                }
            }
            (Type::Any | Type::Formula, Json::Number(_)) | (_, Json::Null | Json::Bool(_)) => {}
            (_, Json::Text(_) | Json::Number(_)) => self.text(takes, &Text::of_token(&node.span)),
        }
    }

    fn text(&mut self, takes: &Type, text: &Text) {
        let named = |sort: Sort| Expects::Name([sort].into_iter().collect());
        let expects = match takes {
            Type::Object(object) => return self.text(object.short_form().map_or(&Type::Any, |key| &key.takes), text),
            Type::Formula | Type::Condition => return self.json_expression(takes, text),
            Type::Number(_) => return,
            Type::Bool => Expects::Truth,
            Type::Choice(choices) => Expects::Choice(choices.iter().map(|names| names[0].clone()).collect()),
            Type::Stat => named(Sort::of(Kind::Stat)),
            Type::Damage => named(Sort::InRuleset("DamageTypes")),
            Type::Behavior => named(Sort::Behavior),
            Type::Picture => named(Sort::Picture),
            Type::Reference(kinds) => Expects::Name(kinds.iter().cloned().map(Sort::Definition).collect()),
            Type::Text | Type::Any | Type::List(_) | Type::Map(..) => Expects::Anything,
        };
        self.json_note(text, expects);
    }

    fn json_expression(&mut self, takes: &Type, text: &Text) {
        let first = self.names.len();
        self.expression(&text.span, Place::Definition);
        if matches!(takes, Type::Formula) {
            // A named formula's id may stand for the whole.
            if let [Name { span, expects: Expects::Name(sorts), .. }] = &mut self.names[first..]
                && span.range() == text.span.range()
            {
                sorts.insert(0, Sort::of(Kind::Formula));
            } else if self.analysis.library.registry.formulas.get(text.span.text()).is_some() {
                self.names.truncate(first);
                self.name(&text.span, [Sort::of(Kind::Formula)]);
            }
            self.json_note(text, Expects::Formula);
        }
        for name in &mut self.names[first..] {
            name.quoting = text.quoting;
        }
    }

    /// An affect has the settings of its behaviour beside its own keys, at its top or under `properties`.
    fn affect(&mut self, object: &Object, node: &Node) {
        let holders = || [Some(node), node.get("properties")].into_iter().flatten();
        let behavior = holders().find_map(|holder| holder.get("type")?.text()).unwrap_or_default();
        let settings = self.analysis.libraries().find_map(|library| {
            let scripts = library.program.behaviors.scripts_named(behavior, &node.span.file.mod_id);
            scripts.iter().rev().find_map(|script| library.registry.declarations.of_script(*script)?.params.clone())
        });
        let keys: Keys = object.keys.iter().chain(settings.unwrap_or_default().iter()).cloned().collect();
        for holder in holders() {
            for (key, member) in self.keys(holder, keys.clone()) {
                if member.folded != "properties" {
                    self.member(key.as_ref(), member);
                }
            }
        }
    }

    /// Goes through what a list of texts may be written as.
    pub(super) fn each_text(&mut self, node: &Node, visit: &mut dyn FnMut(&mut Self, Text)) {
        if self.follow_include(node, &mut |walker, inner| walker.each_text(inner, visit)) {
            return;
        }
        if let Json::Array(items) = &node.json {
            for text in items.iter().filter_map(Text::of) {
                visit(self, text);
            }
        } else if let Some(Text { span, quoting }) = Text::of(node) {
            for span in comma_parts(&span) {
                visit(self, Text { span, quoting });
            }
        }
    }

    /// If the value is an include, has `walk` go through the other file's value, and gives true.
    pub(super) fn follow_include(&mut self, node: &Node, walk: &mut dyn FnMut(&mut Self, &Node)) -> bool {
        let Some(path) = included_path(node) else { return false };
        self.include(&path, |walker, file| {
            for inner in parse_json(file) {
                walk(walker, &inner);
            }
        });
        true
    }

    pub(super) fn text_named(&mut self, node: &Node, sorts: impl IntoIterator<Item = Sort>) -> Option<&mut Name> {
        Some(self.json_name(&Text::of(node)?, sorts))
    }

    pub(super) fn key_named(&mut self, member: &Member, sorts: impl IntoIterator<Item = Sort>) {
        self.json_name(&Text::of_key(member), sorts);
    }

    pub(super) fn json_name(&mut self, text: &Text, sorts: impl IntoIterator<Item = Sort>) -> &mut Name {
        self.json_note(text, Expects::Name(sorts.into_iter().collect()))
    }

    fn json_note(&mut self, text: &Text, expects: Expects) -> &mut Name {
        let name = self.note(&text.span, expects);
        name.text = unescaped(text.span.text());
        name.quoting = text.quoting;
        name
    }
}
