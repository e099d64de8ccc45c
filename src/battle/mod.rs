//! Battles: a start phase, a resolution by clash or encounter, and an end phase.
//!
//! The [`Stage`] is also how buffs' hooks, damage and time are run outside a battle, so that each rule exists once.

mod clash;
mod encounter;
mod fight;
mod harm;
mod matchup;
mod report;
mod roster;
mod settle;
mod setup;
mod stage;
mod time;

pub(crate) use clash::{Adjustment, needs_battle, needs_mode};
pub use encounter::{
    AbilityOption, AreaView, BuffView, Choice, Decision, FightView, Place, PoolView, Threat, UnitView,
};
pub(crate) use encounter::{Area, Arrival, Body, Encounter, Placement, point_data, point_of};
pub(crate) use fight::{Fight, Host};
pub(crate) use harm::{Hit, HitKind};
pub use matchup::{Fighter, Matchup};
pub use report::{BattleReport, Explanation, Skipped, TeamReport, Term, UnitExplanation, UnitReport};
pub(crate) use roster::{Battle, Instance, Phase};
pub(crate) use stage::{Arg, Call, ENGINE_EVENTS, Role, Scripts, Stage};
