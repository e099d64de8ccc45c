//! Playing an encounter at the terminal.

use skillforge::{Choice, FightView};

/// Asks for the decision that the fight is waiting for. `read` gives the next line typed, or `None` to stop here.
pub fn ask(_view: &FightView, read: &mut dyn FnMut() -> Option<String>) -> Option<Choice> {
    read().map(|_| Choice::Auto)
}
