//! What a key takes, whether a mod or the engine declares it.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use crate::Id;
use crate::content::{FieldInfo, Shape, fold_key};
use crate::source::Span;

pub(crate) type Keys = Arc<[Key]>;

#[derive(Clone, Debug)]
pub(crate) struct Key {
    /// The key as scripts see it, then its other names.
    pub names: Vec<Id>,
    pub folded: Vec<Id>,
    pub doc: String,
    pub takes: Type,
    /// `Null` if it has none.
    pub default: Value,
    pub required: bool,
    /// The heading that this key and those after it stand under.
    pub section: Option<&'static str>,
    /// The switch without which it does nothing.
    pub needs: Option<&'static str>,
    /// Where a mod declares it. `None` for one of the engine's.
    pub span: Option<Span>,
}

impl Key {
    /// One of the engine's own that belongs to no record.
    pub fn new(name: &str, takes: Type, doc: &str) -> Key {
        Key {
            names: vec![name.into()],
            folded: vec![fold_key(name)],
            doc: doc.to_owned(),
            takes,
            default: Value::Null,
            required: false,
            section: None,
            needs: None,
            span: None,
        }
    }

    pub fn name(&self) -> &Id {
        &self.names[0]
    }

    pub fn answers_to(&self, folded: &Id) -> bool {
        self.folded.contains(folded)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Type {
    Bool,
    Number(Numeric),
    Text,
    Formula,
    Condition,
    Stat,
    /// The name of a damage type.
    Damage,
    Behavior,
    Picture,
    /// The id of a definition of one of these kinds.
    Reference(Arc<[Id]>),
    /// Each choice with its other spellings.
    Choice(Vec<Vec<Id>>),
    List(Box<Type>),
    /// The type of its keys, and that of its values.
    Map(Box<Type>, Box<Type>),
    Object(Object),
    Any,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Numeric {
    pub is_whole: bool,
    pub takes_percent: bool,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Object {
    /// The name of one of the engine's records.
    pub record: Option<&'static str>,
    pub keys: Keys,
}

impl Object {
    /// Whether it is an ability's affect, whose other keys are its behaviour's settings.
    pub fn is_affect(&self) -> bool {
        self.record == Some("Affect")
    }

    /// The key whose value alone may stand for the object: its only required one.
    pub fn short_form(&self) -> Option<&Key> {
        let mut required = self.keys.iter().filter(|key| key.required);
        required.next().filter(|_| required.next().is_none() && !self.is_affect())
    }
}

impl From<&FieldInfo> for Key {
    fn from(field: &FieldInfo) -> Key {
        Key {
            names: field.keys.iter().copied().map(Id::from).collect(),
            folded: field.folded.clone(),
            doc: field.doc.clone(),
            takes: Type::from(&field.shape),
            default: field.default.clone(),
            required: field.required,
            section: field.section,
            needs: field.needs,
            span: None,
        }
    }
}

impl From<&Shape> for Type {
    fn from(shape: &Shape) -> Type {
        let number = Numeric::default();
        match shape {
            Shape::Bool => Type::Bool,
            Shape::Whole { signed } => {
                Type::Number(Numeric { is_whole: true, min: (!signed).then_some(0.0), ..number })
            }
            Shape::Number => Type::Number(number),
            Shape::Fraction => Type::Number(Numeric { takes_percent: true, ..number }),
            Shape::Text => Type::Text,
            Shape::Formula => Type::Formula,
            Shape::Condition => Type::Condition,
            Shape::Stat => Type::Stat,
            Shape::Behavior => Type::Behavior,
            Shape::Picture => Type::Picture,
            Shape::Reference(kind) => Type::Reference([kind.name().into()].into()),
            Shape::Choice(choices) => {
                Type::Choice(choices.iter().map(|names| names.iter().copied().map(Id::from).collect()).collect())
            }
            Shape::List(item) => Type::List(Box::new(Type::from(&**item))),
            Shape::Map(value) => Type::Map(Box::new(Type::Text), Box::new(Type::from(&**value))),
            Shape::Record(name, fields) => {
                Type::Object(Object { record: Some(name), keys: fields.iter().map(Key::from).collect() })
            }
            Shape::Any => Type::Any,
        }
    }
}

/// As a declaration writes it.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let either = |names: Vec<&str>| names.join("|");
        match self {
            Type::Bool => f.write_str("boolean"),
            Type::Number(Numeric { is_whole: true, .. }) => f.write_str("integer"),
            Type::Number(Numeric { takes_percent: false, min: Some(_), .. }) => f.write_str("amount"),
            Type::Number(_) => f.write_str("number"),
            Type::Text => f.write_str("text"),
            Type::Formula => f.write_str("formula"),
            Type::Condition => f.write_str("condition"),
            Type::Stat => f.write_str("stat"),
            Type::Damage => f.write_str("damage_type"),
            Type::Behavior => f.write_str("behavior"),
            Type::Picture => f.write_str("picture"),
            Type::Reference(kinds) if kinds.len() == 1 => f.write_str(&kinds[0]),
            Type::Reference(kinds) => write!(f, "id<{}>", either(kinds.iter().map(Id::as_str).collect())),
            Type::Choice(choices) => f.write_str(&either(choices.iter().map(|names| names[0].as_str()).collect())),
            Type::List(item) if matches!(**item, Type::Choice(_)) => write!(f, "list<{item}>"),
            Type::List(item) => write!(f, "{item}[]"),
            Type::Map(key, value) => write!(f, "map<{key}, {value}>"),
            Type::Object(_) => f.write_str("object"),
            Type::Any => f.write_str("any"),
        }
    }
}
