//! What went wrong, where, and what to do about it. One type serves load problems, script faults and refusals.

mod collect;
mod render;
mod suggest;

use std::fmt;

pub(crate) use collect::Diagnostics;
pub use render::printable;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
pub(crate) use suggest::{near_miss, nearest, one_of};

use crate::Id;
use crate::source::{Remark, Span};

/// The result of anything that content or a caller can get wrong.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing; nothing is wrong.
    Note,
    /// Probably a mistake; everything still runs.
    Warning,
    /// Something was left out or refused.
    Error,
}

/// A problem with its place and a way out. It is also the error type of the whole library.
#[derive(Clone)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone)]
struct Details {
    severity: Severity,
    message: String,
    place: Place,
    hint: Option<String>,
    /// The name that the hint asks about, as in "did you mean".
    suggestion: Option<Id>,
    code: Option<&'static str>,
    /// The name that nothing answers to, if that is the problem.
    unknown_name: Option<Id>,
    notes: Vec<String>,
    /// Warnings that share a group are shown as one.
    group: Option<String>,
    repeats: Vec<Diagnostic>,
}

#[derive(Clone)]
enum Place {
    Nowhere,
    /// A whole file or folder, and its mod.
    Path(String, Id),
    Text(Span),
}

impl Diagnostic {
    /// An error with no place, for a host's own actions and functions to return.
    // Being cold, this moves every path that makes a diagnostic out of the way of those that do not.
    #[cold]
    #[inline(never)]
    pub fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic(Box::new(Details {
            severity: Severity::Error,
            message: message.into(),
            place: Place::Nowhere,
            hint: None,
            suggestion: None,
            code: None,
            unknown_name: None,
            notes: Vec::new(),
            group: None,
            repeats: Vec::new(),
        }))
    }

    #[cold]
    pub(crate) fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).with_severity(Severity::Warning)
    }

    pub(crate) fn note(message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).with_severity(Severity::Note)
    }

    /// An error for a name that is not among `known`, with the nearest one as its hint.
    #[cold]
    pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        Diagnostic::error(format!("unknown {what} `{name}`")).with_unknown_name(name).suggest(nearest(name, known))
    }

    /// Says which name is unknown, so that a caller who knows where it was written can point at it.
    pub(crate) fn with_unknown_name(mut self, name: &str) -> Diagnostic {
        self.0.unknown_name = Some(name.into());
        self.with_code("unknown")
    }

    pub(crate) fn unknown_name(&self) -> Option<&str> {
        self.0.unknown_name.as_deref()
    }

    /// The warning for something that is wrong with a file of this mod as a whole.
    pub(crate) fn from_remark(remark: &Remark, mod_id: &str) -> Diagnostic {
        Diagnostic::warning(&remark.message).with_hint(remark.hint).at_path(&remark.path, mod_id)
    }

    /// Adds what to do about it.
    #[must_use]
    #[cold]
    #[inline(never)]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Diagnostic {
        self.0.hint = Some(hint.into());
        self.0.suggestion = None;
        self
    }

    /// Adds a hint unless there is one already.
    pub(crate) fn or_hint(self, hint: impl Into<String>) -> Diagnostic {
        if self.0.hint.is_some() { self } else { self.with_hint(hint) }
    }

    pub(crate) fn suggest(self, name: Option<&str>) -> Diagnostic {
        let Some(name) = name else { return self };
        let mut suggesting = self.with_hint(format!("did you mean `{name}`?"));
        suggesting.0.suggestion = Some(name.into());
        suggesting
    }

    pub(crate) fn suggestion(&self) -> Option<&str> {
        self.0.suggestion.as_deref()
    }

    /// A copy without the warnings that were folded into it.
    pub(crate) fn alone(&self) -> Diagnostic {
        let mut copy = self.clone();
        copy.0.repeats.clear();
        copy
    }

    pub(crate) fn with_severity(mut self, severity: Severity) -> Diagnostic {
        self.0.severity = severity;
        self
    }

    pub(crate) fn into_warning(self) -> Diagnostic {
        self.with_severity(Severity::Warning)
    }

    pub(crate) fn with_code(mut self, code: &'static str) -> Diagnostic {
        self.0.code = Some(code);
        self
    }

    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Diagnostic {
        self.0.notes.push(note.into());
        self
    }

    pub(crate) fn grouped(mut self, group: impl Into<String>) -> Diagnostic {
        self.0.group = Some(group.into());
        self
    }

    /// Gives the diagnostic a place, unless inner code already knew a better one.
    pub(crate) fn at(mut self, span: &Span) -> Diagnostic {
        if matches!(self.0.place, Place::Nowhere) {
            self.0.place = Place::Text(span.clone());
        }
        self
    }

    pub(crate) fn at_path(mut self, path: impl Into<String>, mod_id: &str) -> Diagnostic {
        self.0.place = Place::Path(path.into(), mod_id.into());
        self
    }

    pub(crate) fn span(&self) -> Option<&Span> {
        match &self.0.place {
            Place::Text(span) => Some(span),
            _ => None,
        }
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Whether the severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// A stable word for a problem that a program may want to tell apart, such as `unknown` or `not_source`.
    pub fn code(&self) -> Option<&str> {
        self.0.code
    }

    /// The file or folder that it concerns.
    pub fn file(&self) -> Option<&str> {
        match &self.0.place {
            Place::Nowhere => None,
            Place::Path(path, _) => Some(path),
            Place::Text(span) => Some(&span.file.path),
        }
    }

    /// The line, from 1.
    pub fn line(&self) -> Option<usize> {
        self.span().map(Span::line)
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> Option<usize> {
        self.span().map(Span::column)
    }

    /// The mod that the file belongs to.
    pub fn mod_id(&self) -> Option<&str> {
        let id = match &self.0.place {
            Place::Nowhere => return None,
            Place::Path(_, id) => id,
            Place::Text(span) => &span.file.mod_id,
        };
        (!id.is_empty()).then_some(id.as_str())
    }

    /// Further facts, such as a script's traceback.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// The warnings of the same sort that were folded into this one.
    pub fn repeats(&self) -> &[Diagnostic] {
        &self.0.repeats
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.place {
            Place::Nowhere => {}
            Place::Path(path, _) => write!(f, "{}: ", printable(path))?,
            Place::Text(span) => write!(f, "{}:{}: ", printable(&span.to_string()), span.column())?,
        }
        f.write_str(&printable(self.message()))?;
        self.hint().map_or(Ok(()), |hint| write!(f, " ({})", printable(hint)))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.severity())
    }
}

impl std::error::Error for Diagnostic {}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("severity", &self.severity())?;
        map.serialize_entry("message", self.message())?;
        map.serialize_entry("mod", &self.mod_id())?;
        map.serialize_entry("file", &self.file())?;
        map.serialize_entry("line", &self.line())?;
        map.serialize_entry("column", &self.column())?;
        map.serialize_entry("hint", &self.hint())?;
        if let Some(code) = self.code() {
            map.serialize_entry("code", code)?;
        }
        if !self.notes().is_empty() {
            map.serialize_entry("notes", self.notes())?;
        }
        if !self.repeats().is_empty() {
            map.serialize_entry("repeats", self.repeats())?;
        }
        map.end()
    }
}
