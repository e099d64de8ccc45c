//! The names in a declaration of keys: the kinds in its types, and the ids in its defaults.

use super::Walker;
use super::values::Text;
use crate::Id;
use crate::analysis::names::{Expects, Sort, words};
use crate::content::{KIND_OF_KINDS, Key, KeyDeclaration, Keys, Kind, Node, Record, TYPE_WORDS, Type};

impl Walker<'_> {
    pub(super) fn declarations_of_kind(&mut self, node: &Node, kind: &str) {
        let analysis = self.analysis;
        self.declarations(node, analysis.library.registry.declarations.added_to(&Kind::own_name(kind)));
    }

    /// `declared` are the keys that these declarations have made.
    fn declarations(&mut self, node: &Node, declared: &[Key]) {
        let parts: Keys = KeyDeclaration::fields().iter().map(Key::from).collect();
        for declaration in node.members() {
            let made = declared.iter().find(|key| key.answers_to(&declaration.folded));
            let takes = made.map_or(&Type::Any, |key| &key.takes);
            self.notation(&declaration.value);
            for (part, member) in self.keys(&declaration.value, parts.clone()) {
                match part.as_ref().map(|part| part.name().as_str()) {
                    Some("Type") => self.notation(&member.value),
                    Some("Default") => self.value(takes, &member.value),
                    Some("Keys") => self.declarations(&member.value, keys_within(takes)),
                    _ => {}
                }
            }
        }
    }

    fn notation(&mut self, node: &Node) {
        let Some(Text { span, quoting }) = Text::of(node) else { return };
        let written = span.text();
        for word in words(written) {
            let before = &written[..word.start];
            let after = &written[word.end..];
            let is_among_kinds = before.rsplit_once('<').is_some_and(|(head, _)| head.ends_with("id"));
            let is_choice = (before.ends_with('|') || after.starts_with('|')) && !is_among_kinds;
            if is_choice || after.starts_with('<') {
                continue;
            }
            let word = span.part(word);
            self.name(&word, [Sort::Definition(KIND_OF_KINDS.into())]).quoting = quoting;
            self.note(&word, Expects::Choice(TYPE_WORDS.map(Id::from).into())).quoting = quoting;
        }
    }
}

/// The keys of the `object` in a type.
fn keys_within(takes: &Type) -> &[Key] {
    match takes {
        Type::List(inner) | Type::Map(_, inner) => keys_within(inner),
        Type::Object(object) => &object.keys,
        _ => &[],
    }
}
