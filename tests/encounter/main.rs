//! Abilities, behaviours and fights, through the public interface.

mod arena;
mod behaviors;
mod bout;
mod checks;
mod damage;
mod effects;
mod fights;
mod hooks;
mod rolls;
#[path = "../support/mod.rs"]
mod support;
mod targeting;
mod terminal;
