//! The bounds on what content may ask of the engine.

use std::time::Duration;

use serde::{Deserialize, Deserializer};

const MIB: usize = 1 << 20;

/// What a mod may use. Going past a limit gives a diagnostic that names it.
///
/// ```
/// let mut limits = skillforge::Limits::default();
/// limits.dice = 100;
/// let engine = skillforge::Engine::builder().limits(limits).load();
/// assert!(engine.formula("101d6").is_err());
/// ```
///
/// As JSON it is an object of the fields that differ from their defaults, with `hook_time` as `hook_time_ms`.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in one JSON, Lua, scenario or locale file, after includes.
    pub file_bytes: usize,
    /// Bytes of memory for what one mod's files hold, as estimated while they are read.
    pub mod_bytes: usize,
    /// Nesting of JSON, includes, folders, `Extends` or an expression.
    pub nesting: usize,
    /// Bytes in one zip, unpacked.
    pub zip_bytes: usize,
    /// Entries in one zip.
    pub zip_entries: usize,
    /// Dice in one roll.
    pub dice: u32,
    /// Sides of a die.
    pub die_sides: u32,
    /// Bytes of Lua memory for one hook. What a mod's scripts keep from loading may take a quarter of it.
    pub lua_bytes: usize,
    /// Bytes in one Lua string.
    pub lua_string_bytes: usize,
    /// Steps in one hook call, nested calls included. A step is a Lua call, return or turn of a loop.
    pub hook_steps: u64,
    /// The processor time that one hook may take, for work that steps do not measure.
    #[serde(rename = "hook_time_ms", deserialize_with = "milliseconds")]
    pub hook_time: Duration,
    /// Bytes in each of `self.state`, `self.memory`, `self.saved` and `ctx.flags`; a value counts as 16.
    pub script_data_bytes: usize,
    /// Depth of hooks and events causing one another.
    pub chain_depth: u32,
    /// Hooks and events from one cause.
    pub chain_length: u32,
    /// Events kept until the host takes them.
    pub events: usize,
    /// Buffs on one entity, and stacks of one buff.
    pub buffs: usize,
    /// Attempts of a battle.
    pub attempts: u32,
    /// Rounds of an encounter.
    pub rounds: u32,
    /// Units in a battle, and lasting areas in it.
    pub units: usize,
    /// Decisions of one unit in one turn.
    pub decisions: u32,
    /// Steps, questions, uses and turns that scripts queue in one round, and options of one question.
    pub queued_steps: u32,
    /// Work of the rules themselves in one call or one attempt of a battle, where a die counts as one. Each entity
    /// adds a hundredth of this.
    pub rule_steps: u64,
    /// Scenario steps without a choice.
    pub scenario_steps: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            file_bytes: 16 * MIB,
            mod_bytes: 512 * MIB,
            nesting: 64,
            zip_bytes: 512 * MIB,
            zip_entries: 100_000,
            dice: 10_000,
            die_sides: 1_000_000,
            lua_bytes: 64 * MIB,
            lua_string_bytes: MIB,
            hook_steps: 5_000_000,
            hook_time: Duration::from_secs(2),
            script_data_bytes: MIB / 4,
            chain_depth: 32,
            chain_length: 10_000,
            events: 200_000,
            buffs: 1_000,
            attempts: 100,
            rounds: 200,
            units: 1_000,
            decisions: 20,
            queued_steps: 10_000,
            rule_steps: 50_000_000,
            scenario_steps: 1_000_000,
        }
    }
}

fn milliseconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    u64::deserialize(deserializer).map(Duration::from_millis)
}

/// A size as a message gives it.
pub(crate) fn size(bytes: usize) -> String {
    match bytes {
        _ if bytes >= MIB && bytes.is_multiple_of(MIB) => format!("{} MiB", bytes / MIB),
        _ if bytes >= 1024 && bytes.is_multiple_of(1024) => format!("{} KiB", bytes / 1024),
        _ => format!("{bytes} bytes"),
    }
}
