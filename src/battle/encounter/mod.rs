//! The encounter: units take turns, or act in real time, and use abilities.
//!
//! [`turns`] works off an [`Agenda`] of plain data. It pauses only between hooks, so any pause can be saved or take a
//! reload. To follow one attack, read [`turns::act`], [`using::begin`], `turns::take_step`, [`using::carry_out`], [`attack::roll_to_hit`],
//! [`attack::land`] and [`damage::deal`](super::damage::deal).

mod agenda;
pub(crate) mod areas;
mod attack;
mod choice;
pub(crate) mod default_policy;
mod effects;
mod estimate;
pub(crate) mod field;
mod geometry;
pub(crate) mod movement;
pub(crate) mod options;
mod policy;
mod reactions;
pub(crate) mod real_time;
mod refusal;
pub(crate) mod single_use;
pub(crate) mod summons;
pub(crate) mod targeting;
pub(crate) mod turns;
mod using;
mod view;

pub(crate) use agenda::Agenda;
pub(crate) use areas::Placement;
pub(crate) use choice::Action;
pub use choice::{Choice, Place};
pub(crate) use field::{Body, Field};
pub(crate) use geometry::Area;
pub(crate) use policy::{Lacks, PolicyDecision, PolicyOption, PolicyThreat};
pub(crate) use refusal::Refusal;
pub(crate) use using::{Aiming, Casting};
pub(crate) use view::view;
pub use view::{AbilityOption, AreaView, BuffView, Decision, FightView, PoolView, Threat, UnitView};
