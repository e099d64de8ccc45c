//! A fight that its host reaches into: units that come and go, frames, HUDs, previews and forks.

mod fighters;
mod forks;
mod frames;
mod hud;
mod previews;
mod reach;
mod saves;
#[path = "../support/mod.rs"]
mod support;
mod waves;
mod yard;
