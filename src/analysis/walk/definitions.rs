//! The names in a JSON file: its manifest, or its definitions and patches.

use std::sync::{Arc, LazyLock};

use super::Walker;
use crate::Id;
use crate::analysis::names::{Role, Sort, trimmed, unquoted};
use crate::analysis::syntax::parse_json;
use crate::content::{Json, KIND_OF_KINDS, Key, Keys, Kind, Member, Node, Record, Type, snake_case};
use crate::id::ScriptId;
use crate::loader::{Manifest, is_manifest, kind_of_index, patched_kind};
use crate::source::{SourceFile, stem};

/// The keys that say what a file holds.
static FILE_KEYS: LazyLock<[Key; 2]> = LazyLock::new(|| {
    [
        Key::new("Kind", Type::Text, "What this defines. `kind` declares kinds and keys."),
        Key::new("Items", Type::List(Box::new(Type::Any)), "Several definitions, or several patches."),
    ]
});

static DELETE: LazyLock<Key> = LazyLock::new(|| Key::new("$delete", Type::Bool, "Removes the definition."));

/// What the objects in one place are.
#[derive(Clone, Copy)]
struct Holding<'a> {
    /// That of the file or of the index, for an object that does not say.
    kind: Option<&'a Id>,
    is_patches: bool,
}

impl Walker<'_> {
    pub(super) fn json_file(&mut self, file: &Arc<SourceFile>) {
        let patched = patched_kind(&file.inner).map(Kind::own_name);
        for node in parse_json(file) {
            if is_manifest(&file.inner) {
                self.manifest(&node);
                continue;
            }
            let is_index = node.get("items").is_some() && node.get("id").is_none();
            let by_file_name = kind_of_index(stem(&file.inner)).filter(|_| is_index).map(|kind| kind.name().into());
            let kind = patched.as_ref().or(by_file_name.as_ref());
            self.definitions(&node, Holding { kind, is_patches: patched.is_some() });
        }
    }

    fn manifest(&mut self, node: &Node) {
        let keys: Keys = Manifest::fields().iter().map(Key::from).collect();
        for (key, member) in self.keys(node, keys) {
            match key {
                Some(Key { takes: Type::List(_), .. }) => self.each_text(&member.value, &mut |walker, text| {
                    let written = text.span.text();
                    let end = written.find(['>', '<', '=', '^', '?']).unwrap_or(written.len());
                    walker.name(&trimmed(&text.span.part(0..end)), [Sort::Mod]).quoting = text.quoting;
                }),
                Some(Key { takes: Type::Bool, .. }) => self.value(&Type::Bool, &member.value),
                _ => {}
            }
        }
    }

    fn definitions(&mut self, node: &Node, holding: Holding<'_>) {
        if self.follow_include(node, &mut |walker, inner| walker.definitions(inner, holding)) {
            return;
        }
        if let Json::Array(items) = &node.json {
            for item in items {
                self.definitions(item, holding);
            }
            return;
        }
        if let Some(written) = node.get("kind") {
            self.text_named(written, [Sort::Definition(KIND_OF_KINDS.into())]);
        }
        let written = node.get("kind").and_then(Node::text).map(|name| Kind::own_name(name.trim()));
        let implied = || node.get("affects").map(|_| Kind::Skill.name().into());
        let kind = written.or(holding.kind.cloned()).or_else(implied);
        match (node.get("items").filter(|_| node.get("id").is_none()), &kind) {
            (Some(items), _) => {
                self.keys(node, FILE_KEYS.iter().cloned().collect());
                self.definitions(items, Holding { kind: kind.as_ref(), ..holding });
            }
            (None, Some(kind)) => self.definition(node, kind, holding),
            (None, None) => {
                self.keys(node, FILE_KEYS.iter().cloned().collect());
                self.value(&Type::Any, node);
            }
        }
    }

    fn definition(&mut self, node: &Node, kind: &Id, holding: Holding<'_>) {
        let own = [Sort::Definition(kind.clone())];
        let id = self.id(node, kind, holding);
        for (key, member) in self.keys(node, self.keys_of(node, kind, holding)) {
            let value = &member.value;
            match key.as_ref().map(|key| key.name().as_str()) {
                Some("Id" | "Kind") => {}
                Some("Name" | "Description") => _ = self.text_named(value, [Sort::LocaleKey]),
                Some("Extends") => _ = self.text_named(value, own.clone()),
                Some("Aliases") => self.each_text(value, &mut |walker, text| {
                    walker.json_name(&text, own.clone()).role = Role::Alias;
                }),
                Some("Keys") if kind == KIND_OF_KINDS => self.declarations_of_kind(value, &id),
                Some("Value") if key.as_ref().is_some_and(|key| key.span.is_none()) => {
                    self.value(&self.value_type(node, kind, &id).unwrap_or(Type::Any), value);
                }
                Some("Stats") if kind == Kind::Character.name() => {
                    self.value(&Type::Map(Box::new(Type::Stat), Box::new(Type::Any)), value);
                }
                _ => self.member(key.as_ref(), member),
            }
            let is_declared = key.as_ref().is_none_or(|key| key.span.is_some());
            if kind == Kind::Character.name() && is_declared && may_be_attribute(member) {
                self.key_named(member, [Sort::of(Kind::Stat)]);
            }
        }
    }

    /// Notes a definition's id, and gives it.
    fn id(&mut self, node: &Node, kind: &Id, holding: Holding<'_>) -> Id {
        let sorts = [Sort::Definition(kind.clone())];
        let name = match (node.get("id"), node.get("name").filter(|_| node.get("affects").is_some())) {
            (Some(written), _) => self.text_named(written, sorts),
            // A data-only skill takes its id from its name.
            (None, Some(Node { json: Json::Text(name), span })) => {
                let implied = self.name(&unquoted(span), sorts);
                implied.text = snake_case(name).into();
                Some(implied)
            }
            (None, _) => None,
        };
        let Some(name) = name else { return Id::default() };
        let whole = node.span.clone();
        name.role = if holding.is_patches { Role::Patches(whole) } else { Role::Defines(whole) };
        name.text.clone()
    }

    fn keys_of(&self, node: &Node, kind: &Id, holding: Holding<'_>) -> Keys {
        let known = self.analysis.libraries().map(|library| library.registry.declarations.keys_of(kind));
        let known = known.reduce(|keys, earlier| if earlier.len() > keys.len() { earlier } else { keys });
        let [says_kind, has_items] = &*FILE_KEYS;
        let mut others = Vec::new();
        if holding.kind.is_none() || node.get("kind").is_some() {
            others.push(says_kind.clone());
        }
        if node.get("id").is_none() && (holding.kind.is_none() || holding.is_patches) {
            others.push(has_items.clone());
        }
        if holding.is_patches {
            others.push(DELETE.clone());
        }
        if kind == KIND_OF_KINDS {
            others.push(Key::new("Keys", Type::Any, "A declaration for each key."));
        }
        let known = known.unwrap_or_default();
        if others.is_empty() { known } else { known.iter().cloned().chain(others).collect() }
    }

    /// What the script that a definition runs says of its `Value`.
    fn value_type(&self, node: &Node, kind: &str, id: &str) -> Option<Type> {
        self.analysis.libraries().find_map(|library| {
            let registry = &library.registry;
            let named = |name: &str| library.program.behaviors.scripts_named(name, &node.span.file.mod_id);
            let entry = registry.table_of(kind).entry(id);
            let scripts: Vec<ScriptId> = match (node.get("behavior").and_then(Node::text), entry) {
                (Some(behavior), _) => named(behavior),
                (None, Some(entry)) => registry.binding(entry.meta().binding?).scripts.clone(),
                (None, None) => named(id),
            };
            let declared =
                scripts.iter().rev().find_map(|script| registry.declarations.of_script(*script)?.value.as_ref());
            Some(declared?.takes.clone())
        })
    }
}

/// Whether a character's member has a number, or has no value yet.
fn may_be_attribute(member: &Member) -> bool {
    match &member.value.json {
        Json::Number(_) | Json::Null => true,
        Json::Text(text) => crate::expr::parse_number(text).is_some(),
        _ => false,
    }
}
