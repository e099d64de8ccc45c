//! A key of a definition that names an attribute.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::{Field, Node, Reader, Shape, Target};
use crate::Id;
use crate::stat::{StatId, stat_code};

/// An attribute's code in its one spelling, with the id that it is looked up by.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Id", into = "Id")]
pub(crate) struct StatCode {
    pub code: Id,
    pub id: StatId,
}

impl StatCode {
    pub fn new(code: &str) -> StatCode {
        let code = stat_code(code);
        StatCode { id: StatId::exactly(&code), code }
    }

    /// For one of the engine's stats, in the engine's spelling.
    pub const fn fixed(code: &'static str) -> StatCode {
        StatCode { code: Id::fixed(code), id: StatId::exactly(code) }
    }
}

impl From<Id> for StatCode {
    fn from(code: Id) -> StatCode {
        StatCode::new(&code)
    }
}

impl From<StatCode> for Id {
    fn from(stat: StatCode) -> Id {
        stat.code
    }
}

impl Field for StatCode {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let stat = StatCode::new(&Id::read(node, reader)?);
        reader.link(Target::Stat, &stat.code, &node.span);
        Some(stat)
    }

    fn write(&self) -> serde_json::Value {
        self.code.write()
    }

    fn shape() -> Shape {
        Shape::Stat
    }
}

impl Deref for StatCode {
    type Target = Id;

    fn deref(&self) -> &Id {
        &self.code
    }
}
