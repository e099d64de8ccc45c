//! The promises of the core: a failure leaves no trace, a save changes nothing, every surface agrees, and limits hold.

mod aliases;
mod attributes;
mod faults;
mod growth;
mod limits;
mod mid_fight;
mod outsiders;
mod refusals;
mod saves;
mod seen;
#[path = "../support/mod.rs"]
mod support;
mod surfaces;
mod twins;
mod undo;
