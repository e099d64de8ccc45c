//! The `stardust` mod, and through it the rules of the clash.

mod cards;
mod case;
mod named;
mod others;
mod phases;
mod rates;
#[path = "../support/mod.rs"]
mod support;
