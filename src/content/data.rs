//! Plain data: what a definition hands to its script, and all that a script may keep.

use std::cmp::Ordering;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::json;

use super::{Json, Node};
use crate::expr::parse_number;
use crate::id::EntityId;
use crate::{Id, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Data {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Text(Id),
    /// An entity of the world that keeps this data.
    Entity(EntityId),
    /// Sorted by [`Data::order`] of the keys, so that equal tables are built, saved and walked alike.
    Table(Vec<(Data, Data)>),
}

impl Data {
    pub fn table(mut pairs: Vec<(Data, Data)>) -> Data {
        if pairs.iter().any(|(_, value)| value.is_nil()) {
            pairs.retain(|(_, value)| !value.is_nil());
        }
        pairs.sort_by(|a, b| a.0.order(&b.0));
        Data::Table(pairs)
    }

    pub fn list(items: impl IntoIterator<Item = Data>) -> Data {
        let numbered = items.into_iter().zip(1..).map(|(item, index)| (Data::Number(f64::from(index)), item));
        let mut pairs = Vec::with_capacity(numbered.size_hint().0);
        pairs.extend(numbered.filter(|(_, item)| !item.is_nil()));
        Data::Table(pairs)
    }

    pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Data)>) -> Data {
        let fields = fields.into_iter();
        let mut pairs = Vec::with_capacity(fields.size_hint().0);
        pairs.extend(fields.filter(|(_, value)| !value.is_nil()).map(|(key, value)| (Data::Text(key.into()), value)));
        Data::table(pairs)
    }

    /// A text such as `"25%"` or `"0.25"` is the number. A whole number in quotes stays text, as it may be an id.
    pub fn from_node(node: &Node) -> Data {
        match &node.json {
            Json::Null => Data::Nil,
            Json::Bool(truth) => Data::Bool(*truth),
            Json::Number(number) => Data::Number(*number),
            Json::Text(text) => match text.trim().strip_suffix('%') {
                Some(percent) => parse_number(percent).map(|number| number / 100.0),
                None => parse_number(text).filter(|_| text.contains('.')),
            }
            .map_or_else(|| Data::Text(text.clone()), Data::Number),
            Json::Array(items) => Data::list(items.iter().map(Data::from_node)),
            Json::Object(members) => Data::object(members.iter().map(|m| (m.key.as_str(), Data::from_node(&m.value)))),
        }
    }

    pub fn from_json(value: &serde_json::Value) -> Data {
        use serde_json::Value as J;
        match value {
            J::Null => Data::Nil,
            J::Bool(truth) => Data::Bool(*truth),
            J::Number(number) => number.as_f64().map_or(Data::Nil, Data::Number),
            J::String(text) => Data::Text(text.as_str().into()),
            J::Array(items) => Data::list(items.iter().map(Data::from_json)),
            J::Object(fields) => Data::object(fields.iter().map(|(key, value)| (key.as_str(), Data::from_json(value)))),
        }
    }

    /// Numbers, then texts, then booleans, then entities.
    #[inline]
    pub fn order(&self, other: &Data) -> Ordering {
        let rank = |data: &Data| match data {
            Data::Number(_) => 0,
            Data::Text(_) => 1,
            Data::Bool(truth) => 2 + u64::from(*truth),
            Data::Entity(entity) => 4 + u64::from(entity.0),
            Data::Nil | Data::Table(_) => u64::MAX,
        };
        match (self, other) {
            (Data::Number(a), Data::Number(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
            (Data::Text(a), Data::Text(b)) => a.cmp(b),
            _ => rank(self).cmp(&rank(other)),
        }
    }

    pub fn pairs(&self) -> &[(Data, Data)] {
        match self {
            Data::Table(pairs) => pairs,
            _ => &[],
        }
    }

    /// The fields whose keys are texts.
    pub fn fields(&self) -> impl Iterator<Item = (&Id, &Data)> {
        self.pairs().iter().filter_map(|(key, value)| if let Data::Text(key) = key { Some((key, value)) } else { None })
    }

    fn position(&self, key: &str) -> Result<usize, usize> {
        self.pairs().binary_search_by(|(found, _)| match found {
            Data::Text(found) => found.as_str().cmp(key),
            Data::Number(_) => Ordering::Less,
            _ => Ordering::Greater,
        })
    }

    #[inline]
    pub fn get(&self, key: &str) -> &Data {
        // Texts of other lengths are told apart at once, so among a few a search by halves is the slower.
        const FEW: usize = 12;
        if self.pairs().len() <= FEW {
            return self.fields().find(|(found, _)| *found == key).map_or(&Data::Nil, |(_, value)| value);
        }
        self.position(key).map_or(&Data::Nil, |index| &self.pairs()[index].1)
    }

    /// Sets a field, making this a table if it is none.
    pub fn set(&mut self, key: &str, value: Data) {
        self.put(Data::Text(key.into()), value);
    }

    /// The value under a key of any type.
    pub fn at(&self, key: &Data) -> &Data {
        self.pairs().binary_search_by(|(found, _)| found.order(key)).map_or(&Data::Nil, |index| &self.pairs()[index].1)
    }

    /// Sets the value under a key of any type, making this a table if it is none.
    pub fn put(&mut self, key: Data, value: Data) {
        let position = self.pairs().binary_search_by(|(found, _)| found.order(&key));
        match (self, position) {
            (Data::Table(pairs), Ok(index)) if value == Data::Nil => {
                pairs.remove(index);
            }
            (Data::Table(pairs), Ok(index)) => pairs[index].1 = value,
            _ if value == Data::Nil => {}
            (Data::Table(pairs), Err(index)) => pairs.insert(index, (key, value)),
            (other, _) => *other = Data::Table(vec![(key, value)]),
        }
    }

    pub fn entity(&self) -> Option<EntityId> {
        if let Data::Entity(entity) = self { Some(*entity) } else { None }
    }

    /// The entities among a table's values.
    pub fn entities(&self) -> impl Iterator<Item = EntityId> {
        self.pairs().iter().filter_map(|(_, value)| value.entity())
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Data::Number(number) => Some(*number),
            Data::Text(text) => parse_number(text),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Data::Text(text) = self { Some(text) } else { None }
    }

    #[inline]
    pub fn is_nil(&self) -> bool {
        matches!(self, Data::Nil)
    }

    pub fn is_true(&self) -> bool {
        !matches!(self, Data::Nil | Data::Bool(false))
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Data::Nil) || matches!(self, Data::Table(pairs) if pairs.is_empty())
    }

    /// What the data counts for against [`Limits::script_data_bytes`](crate::Limits::script_data_bytes).
    pub fn weight(&self) -> usize {
        let inner: usize = self.pairs().iter().map(|(key, value)| key.weight() + value.weight()).sum();
        16 + inner + self.text().map_or(0, str::len)
    }

    /// Gives each entity the id that `map` has for it, dropping those that have none.
    pub fn map_entities(&self, map: &impl Fn(EntityId) -> Option<EntityId>) -> Data {
        match self {
            Data::Entity(entity) => map(*entity).map_or(Data::Nil, Data::Entity),
            Data::Table(pairs) => {
                let mapped = pairs.iter().map(|(key, value)| (key.map_entities(map), value.map_entities(map)));
                Data::table(mapped.filter(|(key, _)| *key != Data::Nil).collect())
            }
            plain => plain.clone(),
        }
    }

    /// As an expression sees it.
    pub fn to_value(&self) -> Value {
        match self {
            Data::Bool(truth) => (*truth).into(),
            Data::Number(number) => Value::Number(*number),
            Data::Text(text) => Value::Text(text.clone()),
            Data::Nil | Data::Entity(_) | Data::Table(_) => Value::Unset,
        }
    }

    /// Lists and objects are JSON's own; what JSON lacks goes under a key that starts with `$`.
    pub fn to_json(&self) -> serde_json::Value {
        let is_list = self.pairs().iter().zip(1..).all(|((key, _), index)| *key == Data::Number(f64::from(index)));
        let is_object = self.pairs().iter().all(|(key, _)| key.text().is_some_and(|key| !key.starts_with('$')));
        match self {
            Data::Nil => serde_json::Value::Null,
            Data::Bool(truth) => (*truth).into(),
            Data::Number(number) => number_json(*number),
            Data::Text(text) => text.as_str().into(),
            Data::Entity(entity) => json!({ "$entity": entity }),
            Data::Table(_) if is_object => serde_json::Value::Object(
                self.fields().map(|(key, value)| (key.to_string(), value.to_json())).collect(),
            ),
            Data::Table(pairs) if is_list => pairs.iter().map(|(_, value)| value.to_json()).collect(),
            Data::Table(pairs) => {
                json!({ "$pairs": pairs.iter().flat_map(|(k, v)| [k.to_json(), v.to_json()]).collect::<Vec<_>>() })
            }
        }
    }

    fn from_saved(value: &serde_json::Value) -> Option<Data> {
        if let Some(index) = value.get("$entity") {
            return Some(Data::Entity(EntityId(index.as_u64()?.try_into().ok()?)));
        }
        if let Some(flat) = value.get("$pairs") {
            let pair = |pair: &[serde_json::Value]| {
                let key = Data::from_saved(&pair[0]).filter(|key| !matches!(key, Data::Nil | Data::Table(_)))?;
                Some((key, Data::from_saved(pair.get(1)?)?))
            };
            return flat.as_array()?.chunks(2).map(pair).collect::<Option<_>>().map(Data::table);
        }
        Some(match value {
            serde_json::Value::Array(items) => {
                Data::list(items.iter().map(Data::from_saved).collect::<Option<Vec<_>>>()?)
            }
            serde_json::Value::Object(fields) => {
                let fields = fields.iter().map(|(key, value)| Some((key.as_str(), Data::from_saved(value)?)));
                Data::object(fields.collect::<Option<Vec<_>>>()?)
            }
            plain => Data::from_json(plain),
        })
    }
}

impl From<Value> for Data {
    fn from(value: Value) -> Data {
        match value {
            Value::Number(number) if number.is_finite() => Data::Number(number),
            Value::Bool(truth) => Data::Bool(truth),
            Value::Text(text) => Data::Text(text),
            Value::Unset | Value::Number(_) => Data::Nil,
        }
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Data, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        Data::from_saved(&value).ok_or_else(|| D::Error::custom("a script's data is malformed"))
    }
}

/// A whole number is written without a fraction, as its author wrote it.
pub(crate) fn number_json(number: f64) -> serde_json::Value {
    if number.fract() == 0.0 && number.abs() < 9e15 { (number as i64).into() } else { number.into() }
}
