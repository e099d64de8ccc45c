//! What things are known by: a short string in files, saves and events, and a number inside a world.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// An id, a stat code or another short text. It reads as a `&str`.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Id(SmolStr);

impl Id {
    pub(crate) const fn fixed(text: &'static str) -> Id {
        Id(SmolStr::new_inline(text))
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl Deref for Id {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.0.as_str()
    }
}

impl AsRef<str> for Id {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Id {
    fn borrow(&self) -> &str {
        self
    }
}

impl From<&str> for Id {
    #[inline]
    fn from(text: &str) -> Id {
        Id(SmolStr::new(text))
    }
}

impl From<String> for Id {
    fn from(text: String) -> Id {
        Id(SmolStr::from(text))
    }
}

impl FromIterator<char> for Id {
    fn from_iter<T: IntoIterator<Item = char>>(chars: T) -> Id {
        Id(chars.into_iter().collect())
    }
}

impl PartialEq<str> for Id {
    #[inline]
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Id {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// An entity's place in its world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct EntityId(pub u32);

impl EntityId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The first `count` places.
    #[inline]
    pub fn up_to(count: usize) -> impl DoubleEndedIterator<Item = EntityId> + Clone {
        (0..count as u32).map(EntityId)
    }
}

/// A script's place among all those of one load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ScriptId(u32);

impl ScriptId {
    pub fn at(index: usize) -> ScriptId {
        ScriptId(index as u32)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
