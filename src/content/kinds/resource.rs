//! Resources: what abilities cost, and what units gain and lose.

use crate::content::{Amount, Arithmetic, Formula};
use crate::stat::StatId;

record! {
    /// An amount that each unit has, from 0 up to its stat of the same id. `Health`, `Mana` and `Energy` are built in.
    Resource {
        /// The most that a unit without that stat can have. Without this, only units with the stat have the resource.
        "Max" ~ max: Option<Arithmetic>,
        /// What a unit starts with. Without this, it starts full.
        "Start" ~ start: Option<Amount>,
        /// When it is full again: as each `battle`, each `round` or its holder's `turn` starts.
        "Refill" ~ refill: Moment,
        /// When it goes back to `Start`, likewise.
        "Reset" ~ reset: Moment,
        /// What its holder gains as its turn starts.
        "Regain" ~ regain: Option<Formula>,
        /// Whether it is lost to damage before health is, after reduction and any barrier.
        "Absorbs" ~ absorbs: bool,
    }
}

choice! {
    pub(crate) Moment {
        #[default]
        Never = "never",
        Battle = "battle",
        Round = "round",
        Turn = "turn",
    }
}

choice! {
    /// A built-in resource, for which each entity has a place of its own.
    pub(crate) Pool {
        #[default]
        Health = "Health",
        Mana = "Mana",
        Energy = "Energy",
    }
}

impl Pool {
    /// The attribute that is its maximum.
    pub fn stat(self) -> StatId {
        const STATS: [StatId; 3] = [StatId::exactly("Health"), StatId::exactly("Mana"), StatId::exactly("Energy")];
        STATS[self as usize]
    }
}
