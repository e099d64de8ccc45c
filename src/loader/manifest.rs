//! A mod's `manifest.json`, and the version requirements in it.

use serde::Serialize;

use super::version::Version;
use crate::content::{Field, Node, Reader, Shape};
use crate::source::{Span, composed};
use crate::{Diagnostic, Id};

record! {
    /// What a mod says of itself. Every key is optional, and so is the file.
    Manifest {
        /// The name that other mods use for it. The default is the name of its folder or zip.
        "id" id: Option<Id>,
        /// What players see.
        "name" name: Option<Id>,
        /// Numbers and dots, such as `1.2.0`.
        "version" version: Option<Id>,
        /// Who made it.
        "author" author: Option<Id>,
        /// What it is.
        "description" description: Option<Id>,
        /// The path of its picture, for a mod manager. The default is `icon`, in any format.
        "image" ~ image: Option<Id>,
        /// Mods that load before it: `core`, `core>=1.2` or `core^1`, with a final `?` when optional.
        "depends" | "dependencies" depends: Vec<Requirement>,
        /// Mods that it cannot be loaded with, written the same way.
        "conflicts_with" conflicts: Vec<Requirement>,
        /// Whether it is part of the game itself, and so loads before other mods.
        "base" base: bool,
        /// The ruleset that applies in place of `default`. Of several mods that name one, the last to load decides.
        "rules" ~ rules: Option<Id>,
        /// The scenario that `skillforge run` starts with, likewise.
        "start" ~ start: Option<Id>,
        /// Whether it is a whole game, beside which the mods that are built into the engine do not load.
        "standalone" ~ standalone: bool,
    }
}

/// A mod that was found, whether or not it loaded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ModInfo {
    /// The name that other mods use for it.
    pub id: Id,
    /// The version in its manifest.
    pub version: Option<Id>,
    /// False if a dependency, a conflict or the host kept it out.
    pub enabled: bool,
    /// Whether it is part of the game itself.
    pub base: bool,
    /// Whether it is made of the files that lie loose in a mods directory.
    pub loose: bool,
    /// What players see.
    pub name: Id,
    /// Who made it.
    pub author: Option<Id>,
    /// What it is.
    pub description: Option<Id>,
    /// Its dependencies, as written.
    pub depends: Vec<Id>,
    /// Its folder or zip.
    pub path: String,
    /// The path in it of the picture that [`Engine::mod_picture`](crate::Engine::mod_picture) gives.
    pub picture: Option<String>,
    /// Why it is not enabled.
    pub why_off: Option<WhyOff>,
}

/// What kept a mod out. If several things did, this is the first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WhyOff {
    /// The sort of cause.
    pub reason: OffReason,
    /// The other mods that this is about.
    pub mods: Vec<Id>,
    /// The same in English.
    pub message: String,
}

/// The sort of thing that kept a mod out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OffReason {
    /// The host left it out.
    Disabled,
    /// What it needs is missing, off, or of another version.
    Dependency,
    /// It cannot be loaded with another mod.
    Conflict,
    /// It needs a mod that needs it.
    Cycle,
}

/// Another mod, and which of its versions are meant.
#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    pub id: Id,
    bound: Option<(Operator, Id)>,
    pub optional: bool,
    pub written: Id,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
enum Operator {
    AtLeast,
    AtMost,
    Above,
    Below,
    Equal,
    StartsWith,
}

/// Those of two characters go first.
const OPERATORS: [(&str, Operator); 7] = [
    (">=", Operator::AtLeast),
    ("<=", Operator::AtMost),
    ("==", Operator::Equal),
    (">", Operator::Above),
    ("<", Operator::Below),
    ("=", Operator::Equal),
    ("^", Operator::StartsWith),
];

impl Requirement {
    pub fn accepts(&self, version: Option<&str>) -> bool {
        let Some((operator, wanted)) = &self.bound else { return true };
        let version = Version::new(version);
        let wanted = Version::new(Some(wanted));
        let order = version.compare(&wanted);
        match operator {
            Operator::AtLeast => order.is_ge(),
            Operator::AtMost => order.is_le(),
            Operator::Above => order.is_gt(),
            Operator::Below => order.is_lt(),
            Operator::StartsWith => version.starts_with(&wanted),
            Operator::Equal => order.is_eq(),
        }
    }
}

impl Field for Requirement {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let written = Id::read(node, reader)?;
        let optional = written.ends_with('?');
        let text = written.strip_suffix('?').unwrap_or(&written);
        let (id, rest) = text.split_at(text.find(['>', '<', '=', '^', '~', '!', '@']).unwrap_or(text.len()));
        let bound =
            OPERATORS.iter().find_map(|(sign, operator)| Some((*operator, Id::from(rest.strip_prefix(sign)?.trim()))));
        let is_version =
            |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c));
        if id.trim().is_empty() || !bound.as_ref().map_or(rest.is_empty(), |(_, version)| is_version(version)) {
            let error = Diagnostic::error(format!("`{written}` is not a mod id with a version requirement"));
            return reader.report(
                error
                    .with_hint("write `core`, `core>=1.2` or `core^1`, with `?` at the end if optional")
                    .at(&node.span),
            );
        }
        let id = Id::from(&*composed(id.trim()));
        Some(Requirement { id, bound, optional, written: written.clone(), span: node.span.clone() })
    }

    fn write(&self) -> serde_json::Value {
        self.written.write()
    }

    fn shape() -> Shape {
        Shape::Text
    }
}
