//! Reads a scenario action's arguments into the host's type. They were words, so that type says what each one is.

use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};
use serde_json::{Error, Value as Json};

pub(super) fn read<T: DeserializeOwned>(arguments: Json) -> Result<T, Error> {
    let Json::Object(arguments) = arguments else { return T::deserialize(arguments) };
    let is_empty = arguments.is_empty();
    let words = MapDeserializer::new(arguments.into_iter().map(|(key, value)| (key, Word(value))));
    T::deserialize(words).or_else(|error| if is_empty { T::deserialize(Json::Null).or(Err(error)) } else { Err(error) })
}

struct Word(Json);

impl Word {
    fn text(&self) -> String {
        match &self.0 {
            Json::String(text) => text.clone(),
            other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
        }
    }
}

impl IntoDeserializer<'_, Error> for Word {
    type Deserializer = Word;

    fn into_deserializer(self) -> Word {
        self
    }
}

macro_rules! parsed {
    ($($method:ident => $visit:ident),+) => {
        $(fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            let text = self.text();
            visitor.$visit(text.parse().map_err(|error| Error::custom(format!("`{text}`: {error}")))?)
        })+
    };
}

impl<'de> Deserializer<'de> for Word {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.0.deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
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
        self.0.deserialize_enum(name, variants, visitor)
    }

    parsed! {
        deserialize_str => visit_string, deserialize_string => visit_string, deserialize_char => visit_char,
        deserialize_u8 => visit_u8, deserialize_u16 => visit_u16, deserialize_u32 => visit_u32,
        deserialize_u64 => visit_u64, deserialize_u128 => visit_u128, deserialize_i8 => visit_i8,
        deserialize_i16 => visit_i16, deserialize_i32 => visit_i32, deserialize_i64 => visit_i64,
        deserialize_i128 => visit_i128
    }

    serde::forward_to_deserialize_any! {
        bool f32 f64 bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
