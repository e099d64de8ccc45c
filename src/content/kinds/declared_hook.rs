//! Hooks that a mod declares, for its rules to call and for any mod's scripts to answer.

use crate::Id;
use crate::content::{Answer, Named};

record! {
    /// A hook that scripts call with `unit:call`. Skills, buffs and the rest answer it with a function named like its `Id`.
    DeclaredHook {
        /// What it gets after `self` and `ctx`: each name with its Lua type, as in `{ "speed": "number" }`.
        "Parameters" ~ parameters: Named<Id>,
        /// `ignored`; `chained`, where each answer becomes the next one's first argument; or `first`, which ends the asking.
        "Answer" ~ answers: Answers,
        /// The Lua type of an answer. The default for `chained` is that of the first parameter.
        "Returns" ~ returns: Option<Id>,
    }
}

choice! {
    pub(crate) Answers {
        #[default]
        Ignored = "ignored",
        Chained = "chained",
        First = "first",
    }
}

impl DeclaredHook {
    /// In LuaLS notation. `None` if answers are ignored.
    pub fn result_type(&self) -> Option<&str> {
        let passed_on =
            self.parameters.0.first().map(|(_, lua_type)| lua_type).filter(|_| self.answers == Answers::Chained);
        let named = self.returns.as_ref().or(passed_on);
        (self.answers != Answers::Ignored).then(|| named.map_or("any", |name| name.trim_end_matches('?')))
    }

    /// What a script may answer, so that a wrong answer is its own fault and not the caller's.
    pub fn answer(&self) -> Answer {
        match self.result_type() {
            None => Answer::Ignored,
            Some("number" | "integer") => Answer::Number,
            Some("boolean") => Answer::Truth,
            Some("string") => Answer::Text,
            Some("Unit") => Answer::Unit,
            Some(other) if other.starts_with("table") || other.ends_with("[]") => Answer::Table,
            Some(_) => Answer::Any,
        }
    }
}
