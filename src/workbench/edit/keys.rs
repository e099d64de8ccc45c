//! What the schema says of an object's keys: their spellings, their defaults, and the keys under them.

use serde_json::{Map, Value};

use crate::content::{Card, FieldInfo, Kind, Record, Shape, fold_key};

/// The keys that an object may have.
#[derive(Clone, Copy)]
pub(super) enum Keys {
    Definition(Kind),
    Record(&'static [FieldInfo]),
    /// Names that a mod chooses, each with a value of this shape.
    Map(&'static Shape),
    /// The value is the id of a definition, and has no keys.
    Reference,
    Unknown,
}

/// A key and its operation: `Abilities` and `add` of `Abilities$add`.
pub(super) fn split_operation(key: &str) -> (&str, &str) {
    key.rsplit_once('$').filter(|(key, _)| !key.is_empty()).unwrap_or((key, ""))
}

/// The value under a key. To a definition, `null` is the same as no value.
pub(super) fn given<'a>(object: &'a Map<String, Value>, key: &str) -> Option<&'a Value> {
    object.get(key).filter(|value| !value.is_null())
}

/// The keys of the first object, and then those that only the second has.
pub(super) fn all_keys<'a>(a: &'a Map<String, Value>, b: &'a Map<String, Value>) -> impl Iterator<Item = &'a String> {
    a.keys().chain(b.keys().filter(|key| !a.contains_key(*key)))
}

impl Keys {
    fn of_shape(shape: &'static Shape) -> Keys {
        match shape {
            Shape::List(item) => Keys::of_shape(item),
            Shape::Record(_, fields) => Keys::Record(fields),
            Shape::Map(value) => Keys::Map(value),
            Shape::Reference(_) => Keys::Reference,
            _ => Keys::Unknown,
        }
    }

    pub fn is_record(self) -> bool {
        matches!(self, Keys::Record(_))
    }

    pub fn fields(self) -> impl Iterator<Item = &'static FieldInfo> {
        let groups: [&[FieldInfo]; 2] = match self {
            Keys::Definition(kind) => [Card::fields(), kind.fields()],
            Keys::Record(fields) => [fields, &[]],
            Keys::Map(_) | Keys::Reference | Keys::Unknown => [&[], &[]],
        };
        groups.into_iter().flatten()
    }

    pub fn field(self, key: &str) -> Option<&'static FieldInfo> {
        let folded = fold_key(split_operation(key).0);
        self.fields().find(|field| field.folded.contains(&folded))
    }

    /// A key as the schema spells it.
    pub fn canonical(self, key: &str) -> &str {
        self.field(key).map_or(split_operation(key).0, |field| field.keys[0])
    }

    pub fn same(self, a: &str, b: &str) -> bool {
        fold_key(self.canonical(a)) == fold_key(self.canonical(b))
    }

    /// The keys of the object under a key, or of the objects in the list there.
    pub fn under(self, key: &str) -> Keys {
        match self {
            Keys::Map(value) => Keys::of_shape(value),
            _ => self.field(key).map_or(Keys::Unknown, |field| Keys::of_shape(&field.shape)),
        }
    }

    /// What a key reads as when it is left out.
    pub fn default_of(self, key: &str) -> Option<&'static Value> {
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
        let field = self.fields().find(|field| field.required && matches!(field.shape, Shape::Reference(_)))?;
        element.get(field.keys[0])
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
