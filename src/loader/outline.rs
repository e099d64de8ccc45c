//! Tells a host's own JSON, such as a tile map, from definitions, without building it in memory.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::repair::narrowed;
use crate::Id;
use crate::content::fold_key;

/// An object without any of these is neither a definition nor an attempt at one.
const DEFINING_KEYS: [&str; 4] = ["kind", "id", "items", "affects"];

/// Whether a text is sound, strict JSON in which the engine would find nothing to load or to report.
pub(super) fn is_host_data(text: &str) -> bool {
    serde_json::from_str::<HostData>(text).is_ok()
}

/// Reads from any value but an object with a defining key, or a list that leads to one.
struct HostData;

impl<'de> Deserialize<'de> for HostData {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<HostData, D::Error> {
        deserializer.deserialize_any(HostData)
    }
}

macro_rules! accept_scalars {
    ($($visit:ident($($type:ty)?)),+) => {
        $(fn $visit<E>(self $(, _: $type)?) -> Result<HostData, E> {
            Ok(HostData)
        })+
    };
}

impl<'de> Visitor<'de> for HostData {
    type Value = HostData;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    accept_scalars!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<HostData, A::Error> {
        while items.next_element::<HostData>()?.is_some() {}
        Ok(HostData)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<HostData, A::Error> {
        while let Some(key) = members.next_key::<Id>()? {
            if DEFINING_KEYS.contains(&fold_key(&narrowed(key.trim())).as_str()) {
                return Err(de::Error::custom(""));
            }
            members.next_value::<IgnoredAny>()?;
        }
        Ok(HostData)
    }
}
