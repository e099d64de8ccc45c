//! What the schema says of an object's keys: their spellings, their defaults, and the keys under them.

use serde_json::{Map, Value};

use crate::content::{self, Entries, Key, Kind, Type, fold_key};
use crate::engine::Library;
pub(super) use crate::loader::split_operation;
use crate::{Diagnostic, Id, Result};

/// A kind that has a form: one of the engine's, or one that a mod declares.
pub(super) struct EditedKind {
    name: Id,
    keys: content::Keys,
}

impl EditedKind {
    pub fn named(library: &Library, written: &str) -> Result<EditedKind> {
        let declarations = &library.registry.declarations;
        let name = Kind::own_name(written);
        if Kind::named(&name).is_none() && !declarations.kinds.contains_key(&name) {
            let declared = declarations.kinds.keys().map(Id::as_str);
            return Err(Diagnostic::unknown("kind", written, declared.chain(Kind::KNOWN.map(|kind| kind.name()))));
        }
        Ok(EditedKind { keys: declarations.keys_of(&name), name })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn plural(&self) -> String {
        Kind::named(&self.name).map_or_else(|| format!("{}s", self.name), |kind| kind.names()[1].to_owned())
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.name == kind.name()
    }

    pub fn table<'l>(&self, library: &'l Library) -> &'l dyn Entries {
        library.registry.table_of(&self.name)
    }
}

/// The keys that an object may have.
#[derive(Clone, Copy)]
pub(super) enum Keys<'a> {
    Definition(&'a EditedKind),
    Record(&'a [Key]),
    /// Names that a mod chooses, each with a value of this type.
    Map(&'a Type),
    /// The value is the id of a definition, and has no keys.
    Reference,
    Unknown,
}

/// The value under a key. To a definition, `null` is the same as no value.
pub(super) fn given<'a>(object: &'a Map<String, Value>, key: &str) -> Option<&'a Value> {
    object.get(key).filter(|value| !value.is_null())
}

/// The keys of the first object, and then those that only the second has.
pub(super) fn all_keys<'a>(a: &'a Map<String, Value>, b: &'a Map<String, Value>) -> impl Iterator<Item = &'a String> {
    a.keys().chain(b.keys().filter(|key| !a.contains_key(*key)))
}

impl<'a> Keys<'a> {
    fn of_type(takes: &'a Type) -> Keys<'a> {
        match takes {
            Type::List(item) => Keys::of_type(item),
            Type::Object(object) => Keys::Record(&object.keys),
            Type::Map(_, value) => Keys::Map(value),
            Type::Reference(_) => Keys::Reference,
            _ => Keys::Unknown,
        }
    }

    pub fn is_record(self) -> bool {
        matches!(self, Keys::Record(_))
    }

    pub fn is_of_a_character(self) -> bool {
        matches!(self, Keys::Definition(kind) if kind.is(Kind::Character))
    }

    pub fn fields(self) -> &'a [Key] {
        match self {
            Keys::Definition(kind) => &kind.keys,
            Keys::Record(keys) => keys,
            Keys::Map(_) | Keys::Reference | Keys::Unknown => &[],
        }
    }

    pub fn field(self, key: &str) -> Option<&'a Key> {
        let folded = fold_key(split_operation(key).0);
        self.fields().iter().find(|field| field.answers_to(&folded))
    }

    /// A key as the schema spells it.
    pub fn canonical(self, key: &'a str) -> &'a str {
        self.field(key).map_or(split_operation(key).0, |field| field.name())
    }

    pub fn same(self, a: &str, b: &str) -> bool {
        fold_key(self.canonical(a)) == fold_key(self.canonical(b))
    }

    /// The keys of the object under a key, or of the objects in the list there.
    pub fn under(self, key: &str) -> Keys<'a> {
        match self {
            Keys::Map(value) => Keys::of_type(value),
            _ => self.field(key).map_or(Keys::Unknown, |field| Keys::of_type(&field.takes)),
        }
    }

    /// What a key reads as when it is left out.
    pub fn default_of(self, key: &str) -> Option<&'a Value> {
        self.field(key).filter(|field| !field.required).map(|field| &field.default).filter(|value| !value.is_null())
    }

    /// A value as a person would write it, without the keys that only repeat their defaults.
    pub fn without_defaults(self, value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(|item| self.without_defaults(item)).collect(),
            Value::Object(map) => {
                let kept = map.iter().filter(|(key, value)| !value.is_null() && self.default_of(key) != Some(value));
                kept.map(|(key, value)| (key.clone(), self.under(key).without_defaults(value))).collect()
            }
            _ => value.clone(),
        }
    }

    /// The definition that an element of a list stands for, such as the ability that a class gives.
    pub fn subject(self, element: &Value) -> Option<&Value> {
        if matches!(self, Keys::Reference) {
            return Some(element);
        }
        let field = self.fields().iter().find(|field| field.required && matches!(field.takes, Type::Reference(_)))?;
        element.get(field.name().as_str())
    }

    /// Shorter still: a record that only names a definition, as that id alone.
    pub fn shorthand(self, value: &Value) -> Value {
        if let Value::Array(items) = value {
            return items.iter().map(|item| self.shorthand(item)).collect();
        }
        let written = self.without_defaults(value);
        let is_alone = written.as_object().is_some_and(|map| map.len() == 1);
        self.subject(&written).filter(|_| is_alone).unwrap_or(&written).clone()
    }
}
