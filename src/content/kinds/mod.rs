//! The keys of each kind. The doc comment of a field is its entry in the reference and in editors' tooltips.

mod ability;
mod buff;
mod character;
mod declared_hook;
mod effect;
mod resource;
mod ruleset;
mod skill;

pub(crate) use ability::*;
pub(crate) use buff::*;
pub use buff::{Op, Stacking};
pub(crate) use character::*;
pub(crate) use declared_hook::*;
pub(crate) use effect::*;
pub(crate) use resource::*;
pub(crate) use ruleset::*;
pub(crate) use skill::*;
pub use skill::{AppliesIn, Rarity};

use super::{Arithmetic, Formula, Node, Picture, Reader};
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
        /// Words that rules and scripts know it by, such as `status.poison`. The tag `status` matches that one too.
        "Tags" ~ tags: Vec<Id>,
    }
}

impl Card {
    /// Whether one of its tags is `wanted`, or starts with that and a dot.
    #[inline]
    pub fn has_tag(&self, wanted: &str) -> bool {
        self.tags
            .iter()
            .any(|tag| tag.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
    }

    pub fn has_any_tag(&self, wanted: &[Id]) -> bool {
        wanted.iter().any(|tag| self.has_tag(tag))
    }
}

record! {
    /// A declared attribute.
    Stat checked by check {
        /// The value never reads lower than this.
        "Min" min: Option<f64>,
        /// The value never reads higher than this.
        "Max" max: Option<f64>,
        /// The base value for whoever has none of its own.
        "Default" ~ default: Option<f64>,
        /// The same, worked out from other stats with their buffs, as in `10 + CON * 2`. It goes before `Default`.
        "Formula" ~ formula: Option<Arithmetic>,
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
    NamedFormula checked by check {
        /// The expression, such as `[3d6]+floor(DEX/2)`.
        "Formula"! formula: Option<Formula>,
    }
}

impl NamedFormula {
    fn check(&self, node: &Node, reader: &mut Reader<'_>) {
        if self.formula.is_none() && !reader.failed() {
            let warning =
                Diagnostic::warning("`Formula` is empty").with_hint("write an expression, such as `1d6+STR` or `0`");
            reader.report_on::<Self>(node, "Formula", warning);
        }
    }
}

record! {
    /// A definition of a kind that only the host knows.
    Other {}
}
