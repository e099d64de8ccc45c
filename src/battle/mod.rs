//! Battles: a start phase, a resolution by clash or encounter, and an end phase.
//!
//! A rule is a function in the module that is named for it. One that only reads takes a [`Scene`], and one that may
//! change the game takes the [`Stage`], which runs the hooks. Both serve outside a battle too, so each rule exists once.

mod buffs;
pub(crate) mod clash;
mod context;
mod damage;
pub(crate) mod declared;
pub(crate) mod encounter;
mod entrant;
mod fight;
mod healing;
mod hit;
pub(crate) mod hooks;
pub(crate) mod joining;
pub(crate) mod ledger;
mod matchup;
pub(crate) mod operations;
mod phases;
mod record;
mod report;
mod resources;
mod roster;
pub(crate) mod rulebook;
mod savepoint;
mod scene;
mod setup;
pub(crate) mod skills;
mod stage;
mod state;
pub(crate) mod time;
pub(crate) mod vitals;
mod write_back;

pub(crate) use context::{Access, BuffOptions, Context, Team};
pub use encounter::{
    AbilityOption, AbilityStatus, AreaView, BuffView, Choice, CooldownView, CostView, Decision, EffectView, FightView,
    GridView, Place, PoolView, Preview, ResourceView, Shown, Spread, Threat, Timer, UnitStatus, UnitView,
};
pub(crate) use fight::{Fight, Host, Status, no_fight};
pub(crate) use hit::{Doer, Hit, HitKind, Source, Workings, roll_step};
pub(crate) use hooks::ENGINE_EVENTS;
pub use matchup::{Fighter, Matchup};
pub(crate) use operations::Who;
pub(crate) use record::{Field, Record};
pub use report::{BattleReport, Explanation, Skipped, TeamReport, Term, UnitExplanation, UnitReport};
pub(crate) use roster::{SkillIndex, SkillInstance};
pub(crate) use savepoint::Savepoint;
pub(crate) use scene::{Scene, needs_battle, needs_mode};
pub(crate) use stage::{Arg, Call, NamedFunction, Request, Role, Scripts, Stage, Venue};
pub(crate) use state::{Battle, Phase, Resolution};
pub(crate) use write_back::send_home;
