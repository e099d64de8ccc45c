//! Stat codes. They are case sensitive, except for the engine's own, which are spelt as freely as keys.

use crate::Id;

/// What an attribute is looked up by: a 64-bit hash of its code.
///
/// Hosts and scripts make up codes while a game runs, so no table could number them all when the mods load.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct StatId(u64);

impl StatId {
    pub const POWER: StatId = StatId::exactly("Power");
    pub const LEVEL: StatId = StatId::exactly("Level");
    pub const MOVEMENT: StatId = StatId::exactly("Movement");

    /// The id of a code in any of its spellings.
    pub fn of(code: &str) -> StatId {
        StatId::exactly(engine_stat(code).unwrap_or(code))
    }

    /// The id of a code that is spelt as [`stat_code`] spells it. The hash is FNV-1a.
    #[inline]
    pub const fn exactly(code: &str) -> StatId {
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        let mut rest = code.as_bytes();
        while let [byte, tail @ ..] = rest {
            hash = (hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3);
            rest = tail;
        }
        StatId(hash)
    }
}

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
    // Most codes are a mod's own, and are told apart by their length or their first letter alone.
    let first = code.bytes().next()?.to_ascii_uppercase();
    if code.len() > "DupeLevel".len() && code.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let letters = || code.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase());
    let spells = |name: &str| name.as_bytes()[0] == first && letters().eq(name.bytes().map(|b| b.to_ascii_lowercase()));
    ENGINE_STATS.iter().copied().find(|stat| spells(stat)).or_else(|| spells("Armor").then_some("Armour"))
}

/// The one spelling under which an attribute is kept.
pub(crate) fn stat_code(code: &str) -> Id {
    engine_stat(code).unwrap_or(code).into()
}
