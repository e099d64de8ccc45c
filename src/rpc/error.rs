//! The error object of JSON-RPC 2.0.

use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::{Diagnostic, Event};

pub(super) const PARSE: i32 = -32700;
pub(super) const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
pub(super) const INVALID_PARAMS: i32 = -32602;
pub(super) const INTERNAL: i32 = -32603;
/// The call was understood, and the engine refused it.
pub(super) const REFUSED: i32 = -32000;

/// Why a call failed. A [`Diagnostic`] converts into one with the code -32000, and is then its `data.diagnostic`.
#[derive(Clone, Debug, Serialize)]
pub struct Error {
    code: i32,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Box<Json>>,
}

impl Error {
    /// An error with a code of the caller's choosing. JSON-RPC reserves -32768 to -32000.
    pub fn new(code: i32, message: impl Into<String>) -> Error {
        Error { code, message: message.into(), data: None }
    }

    /// Sets its `data`.
    #[must_use]
    pub fn with_data(mut self, data: Json) -> Error {
        self.data = Some(Box::new(data));
        self
    }

    pub(super) fn no_method<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Error {
        Error::new(METHOD_NOT_FOUND, Diagnostic::unknown("method", name, known).to_string())
    }

    pub(super) fn invalid_params(message: impl Into<String>) -> Error {
        Error::new(INVALID_PARAMS, message)
    }

    /// A call that fails may still have caused events, such as a buff that expired.
    pub(super) fn with_events(mut self, events: &[Event]) -> Error {
        if self.data.is_some() || !events.is_empty() {
            self.data.get_or_insert_default()["events"] = json!(events);
        }
        self
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error::new(REFUSED, diagnostic.to_string()).with_data(json!({ "diagnostic": diagnostic, "events": [] }))
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({})", self.message, self.code)
    }
}

impl std::error::Error for Error {}
