//! The encounter: units take turns, or act in real time, and use abilities.
//!
//! [`turns`] works off an [`Agenda`] of plain data. It pauses only between hooks, so any pause can be saved or take a
//! reload. To follow one attack, read [`turns::act`], [`using::begin`], `turns::take_step`, [`using::carry_out`], [`attack::roll_to_hit`],
//! [`landing::land`] and [`damage::deal`](super::damage::deal).

mod agenda;
pub(crate) mod areas;
mod attack;
mod choice;
mod costs;
pub(crate) mod covering;
mod decision_view;
pub(crate) mod default_policy;
pub(super) mod default_rules;
mod effects;
mod estimate;
pub(crate) mod field;
mod figures;
mod forgetting;
mod geometry;
pub(super) mod grid;
mod judge;
mod landing;
mod lookahead;
pub(crate) mod movement;
pub(crate) mod options;
mod pauses;
mod policy;
mod policy_data;
mod policy_names;
pub(crate) mod preview;
pub(crate) mod projectiles;
pub(crate) mod questions;
mod random_policy;
mod reactions;
pub(crate) mod real_time;
mod refusal;
mod rounds;
pub(crate) mod script_steps;
pub(crate) mod shown;
pub(crate) mod single_use;
pub(crate) mod status;
pub(crate) mod summons;
pub(crate) mod targeting;
mod timers;
mod trial;
pub(crate) mod turns;
mod using;
mod view;

pub(crate) use agenda::Agenda;
pub(super) use agenda::{Queue, Step};
pub(crate) use areas::Placement;
pub(super) use attack::{AttackRoll, Attempted};
pub(crate) use choice::Action;
pub use choice::{Choice, Place};
pub(crate) use costs::Manner;
pub use decision_view::{AbilityOption, CostView, Decision, Threat};
pub(crate) use field::{Body, Field};
pub(crate) use geometry::Area;
pub(crate) use pauses::PauseAfter;
pub(crate) use policy::{Lacks, PolicyDecision, PolicyOption, PolicyThreat};
pub(crate) use policy_names::{Policies, Policy};
pub use preview::{Preview, Spread};
pub(super) use projectiles::Projectiles;
pub(crate) use refusal::Refusal;
pub use shown::Shown;
pub use status::{AbilityStatus, UnitStatus};
pub use timers::{CooldownView, Timer};
pub(super) use trial::{Counts, Watch};
pub(crate) use using::{Aiming, Casting};
pub(crate) use view::view;
pub use view::{AreaView, BuffView, EffectView, FightView, GridView, PoolView, ResourceView, UnitView};
