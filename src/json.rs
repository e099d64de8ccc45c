//! Reads JSON as other languages write it.
//!
//! Godot writes `1.0` for a whole number, Lua cannot tell an empty list from an empty object, and JavaScript can keep a
//! long seed only as text.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Error, Value as Json};

/// Up to here, a reader that has only floats keeps every whole number.
pub(crate) const LARGEST_EXACT: u64 = 1 << 53;

/// What fits the type as it is written is read as it is written.
pub(crate) fn read<T: DeserializeOwned>(json: &Json) -> Result<T, Error> {
    read_named("", json)
}

/// For an object inside a tagged enum. Serde reads those ahead, before it knows what each value should be.
pub(crate) fn object<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    read(&Json::deserialize(deserializer)?).map_err(D::Error::custom)
}

/// A parameter by its name, which decides whether it may be a seed.
pub(crate) fn read_named<T: DeserializeOwned>(key: &str, json: &Json) -> Result<T, Error> {
    T::deserialize(json).or_else(|_| T::deserialize(Lenient { key, json }))
}

#[derive(Clone, Copy)]
struct Lenient<'a> {
    /// What it stands under, if it is in an object.
    key: &'a str,
    json: &'a Json,
}

impl<'de> IntoDeserializer<'de, Error> for Lenient<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl Lenient<'_> {
    fn is_empty(self) -> bool {
        match self.json {
            Json::Array(items) => items.is_empty(),
            Json::Object(members) => members.is_empty(),
            _ => false,
        }
    }
}

impl<'de> Deserializer<'de> for Lenient<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.json {
            Json::Number(number) if number.is_f64() => match number.as_f64().unwrap_or_default() {
                float if float.fract() != 0.0 || float.abs() > LARGEST_EXACT as f64 => visitor.visit_f64(float),
                whole if whole < 0.0 => visitor.visit_i64(whole as i64),
                whole => visitor.visit_u64(whole as u64),
            },
            Json::String(digits) if self.key == "seed" => match digits.parse() {
                Ok(seed) => visitor.visit_u64(seed),
                Err(_) => Err(Error::custom(format!("a seed as text is a whole number from 0 to {}", u64::MAX))),
            },
            Json::Object(members) if !members.is_empty() => {
                let members = members.iter().map(|(key, json)| (key.as_str(), Lenient { key, json }));
                MapDeserializer::new(members).deserialize_any(visitor)
            }
            // Where the type does not say that it wants an object, an empty one is a list.
            Json::Object(_) | Json::Array(_) => {
                let items = self.json.as_array().into_iter().flatten().map(|json| Lenient { key: "", json });
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            other => other.deserialize_any(visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.is_empty() {
            return visitor.visit_map(MapDeserializer::new(std::iter::empty::<((), ())>()));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.json.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.json {
            Json::Object(members) if members.len() == 1 => {
                let members = members.iter().map(|(key, json)| (key.as_str(), Lenient { key, json }));
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(members)))
            }
            other => other.deserialize_enum(name, variants, visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct identifier ignored_any
    }
}
