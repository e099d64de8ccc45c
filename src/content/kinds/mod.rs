//! The keys of each kind. The doc comment of a field is its entry in the reference and in editors' tooltips.

mod ability;
mod buff;
mod character;
mod effect;
mod ruleset;
mod skill;

pub(crate) use ability::*;
pub(crate) use buff::*;
pub use buff::{Op, Stacking};
pub(crate) use character::*;
pub(crate) use effect::*;
pub(crate) use ruleset::*;
pub(crate) use skill::*;
pub use skill::{AppliesIn, Rarity};

use super::{Formula, Node, Picture, Reader};
use crate::{Diagnostic, Id};

record! {
    /// The keys that every kind has.
    Card {
        @"Card"
        /// The name that other files and scripts use. Case sensitive.
        "Id"! id: Id,
        /// What players see: a locale key, or the text itself.
        "Name" name: Option<Id>,
        /// A locale key or text. `{value}`, `{value:%}` and `{value.chance:%}` quote the definition's own numbers.
        "Description" description: Option<Id>,
        /// A picture in any mod, by its path without the extension.
        "Image" image: Option<Picture>,
        /// The id of a definition of the same kind to inherit every key from.
        "Extends" extends: Option<Id>,
        /// Earlier ids of this definition, so that saves follow a rename.
        "Aliases" aliases: Vec<Id>,
    }
}

record! {
    /// A declared attribute.
    Stat checked by check {
        /// The value never reads lower than this.
        "Min" min: Option<f64>,
        /// The value never reads higher than this.
        "Max" max: Option<f64>,
    }
}

impl Stat {
    fn check(&self, node: &Node, reader: &mut Reader<'_>) {
        if self.min.zip(self.max).is_some_and(|(min, max)| min > max) {
            reader.report_on::<Self>(node, "Min", Diagnostic::error("`Min` is above `Max`").with_hint("swap the two"));
        }
    }
}

record! {
    /// A formula with a name, which may stand wherever a formula goes.
    NamedFormula {
        /// The expression, such as `[3d6]+floor(DEX/2)`.
        "Formula"! formula: Option<Formula>,
    }
}

record! {
    /// A definition of a kind that only the host knows.
    Other {}
}
