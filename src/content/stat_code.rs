//! Stat codes. They are case sensitive, except for the engine's own, which are spelt as freely as keys.

use std::ops::Deref;

use super::{Field, Node, Reader, Shape, Target, fold_key};
use crate::Id;

/// The attributes that the engine's rules read.
pub(crate) const ENGINE_STATS: [&str; 22] = [
    "Power",
    "DupeLevel",
    "Level",
    "Health",
    "Mana",
    "Energy",
    "Armour",
    "Ward",
    "Movement",
    "Cover",
    "DR",
    "DRP",
    "PDRF",
    "PDRP",
    "MDRF",
    "MDRP",
    "RDRF",
    "RDRP",
    "HR",
    "HRP",
    "HB",
    "HBP",
];

/// The engine's spelling of `code`, if it is one of the engine's stats.
pub(crate) fn engine_stat(code: &str) -> Option<&'static str> {
    // Most codes are a mod's own, and are told apart by their first letter alone.
    let first = code.bytes().next()?.to_ascii_uppercase();
    let mut candidates = ENGINE_STATS.iter().filter(|stat| stat.as_bytes()[0] == first);
    if let Some(stat) = candidates.clone().find(|stat| stat.eq_ignore_ascii_case(code)) {
        return Some(stat);
    }
    let respelt = code.eq_ignore_ascii_case("armor") || code.contains(['_', '-', ' ']);
    respelt.then(|| candidates.find(|stat| fold_key(stat) == fold_key(code)).copied()).flatten()
}

/// The one spelling under which an attribute is kept.
pub(crate) fn stat_code(code: &str) -> Id {
    engine_stat(code).unwrap_or(code).into()
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StatCode(pub Id);

impl Field for StatCode {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let code = stat_code(&Id::read(node, reader)?);
        reader.link(Target::Stat, &code, &node.span);
        Some(StatCode(code))
    }

    fn write(&self) -> serde_json::Value {
        self.0.write()
    }

    fn shape() -> Shape {
        Shape::Stat
    }
}

impl Deref for StatCode {
    type Target = Id;

    fn deref(&self) -> &Id {
        &self.0
    }
}
