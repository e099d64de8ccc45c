//! The engine over JSON-RPC 2.0, for games in other languages. `docs/rpc.md` lists the methods.
//!
//! A [`Server`] knows no transport: it turns the text of a message into the text of its reply.
//!
//! ```
//! let server = skillforge::rpc::Server::new(skillforge::Engine::builder().load());
//! let reply = server.handle(r#"{"jsonrpc": "2.0", "id": 1, "method": "sessions"}"#);
//! assert_eq!(reply.unwrap(), r#"{"jsonrpc":"2.0","id":1,"result":[]}"#);
//! ```

mod callbacks;
mod error;
mod fights;
mod jobs;
mod lines;
mod message;
mod methods;
mod narration;
mod replies;
mod seeds;
mod sessions;
mod simulations;
mod table;

use std::collections::BTreeMap;

pub use callbacks::handle_in_context;
pub use error::Error;
#[cfg(feature = "workbench")]
pub(crate) use jobs::{Job, JobState, Jobs};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};
#[doc(hidden)]
pub use table::{Scope, Signature, signatures};

use self::sessions::Sessions;
pub(crate) use self::simulations::Caller;
use self::simulations::Simulations;
use crate::session::SAVE_FORMAT;
use crate::{Engine, Session};

const MESSAGE_BYTES: usize = 16 << 20;
/// What `save_session` gives must load, and a game may grow far past any other message.
const SAVE_MESSAGE_BYTES: usize = 1 << 30;

type AddedMethod = Box<dyn Fn(Json) -> Result<Json, Error> + Send + Sync>;

/// Answers JSON-RPC 2.0 messages for one engine, and keeps the sessions that they open.
///
/// Threads may share it. Calls on one session take turns, and calls on different sessions run side by side.
pub struct Server {
    engine: Engine,
    sessions: Sessions,
    simulations: Simulations,
    added: BTreeMap<String, AddedMethod>,
    message_bytes: usize,
    save_message_bytes: usize,
}

impl Server {
    /// A server with every built-in method and no sessions.
    pub fn new(engine: Engine) -> Server {
        Server {
            engine,
            sessions: Sessions::default(),
            simulations: Simulations::default(),
            added: BTreeMap::new(),
            message_bytes: MESSAGE_BYTES,
            save_message_bytes: SAVE_MESSAGE_BYTES,
        }
    }

    /// Adds a method, or replaces the one of that name. It gets the call's `params`, which are `{}` if there are none.
    ///
    /// ```
    /// #[derive(serde::Deserialize)]
    /// struct Greet {
    ///     name: String,
    /// }
    ///
    /// let server = skillforge::rpc::Server::new(skillforge::Engine::builder().load())
    ///     .with_method("greet", |params: Greet| Ok(format!("Hail, {}", params.name)));
    /// let reply = server.handle(r#"{"jsonrpc": "2.0", "id": 1, "method": "greet", "params": {"name": "Ada"}}"#);
    /// assert!(reply.unwrap().contains("Hail, Ada"));
    /// ```
    #[must_use]
    pub fn with_method<P: DeserializeOwned, R: Serialize>(
        mut self,
        name: &str,
        method: impl Fn(P) -> Result<R, Error> + Send + Sync + 'static,
    ) -> Server {
        let method = move |params: Json| {
            let params = read_json(&params).map_err(|error| Error::invalid_params(error.to_string()))?;
            to_json(method(params)?)
        };
        self.added.insert(name.to_owned(), Box::new(method));
        self
    }

    /// The most bytes that one message may have. The default is 16 MiB, and 1 GiB for one that holds a save.
    #[must_use]
    pub fn with_message_limit(mut self, bytes: usize) -> Server {
        self.message_bytes = bytes;
        self.save_message_bytes = bytes;
        self
    }

    /// Makes a session available under a name, in place of any that has that name.
    pub fn insert_session(&self, name: &str, session: Session) {
        self.sessions.replace(name, session);
    }

    /// Answers one message, which is a request or a batch, on one line. Notifications have no reply.
    pub fn handle(&self, message: impl AsRef<[u8]>) -> Option<String> {
        self.handle_from(&Caller::default(), message.as_ref())
    }

    pub(crate) fn handle_from(&self, caller: &Caller, message: &[u8]) -> Option<String> {
        message::answer(message, self.limit_for(message), &mut |method, params| self.call(caller, method, params))
    }

    /// The most bytes for a message that starts like this.
    fn limit_for(&self, start: &[u8]) -> usize {
        let within_limit = start.get(..self.message_bytes).unwrap_or_default();
        let holds_save = memchr::memmem::find(within_limit, SAVE_FORMAT.as_bytes()).is_some();
        if holds_save { self.save_message_bytes } else { self.message_bytes }
    }

    fn call(&self, caller: &Caller, name: &str, params: Option<Json>) -> Result<Json, Error> {
        if let Some(added) = self.added.get(name) {
            return added(Json::Object(by_name(params)?));
        }
        match methods::all().find(|method| method.name == name) {
            Some(method) => {
                let mut result = method.call(self, caller, by_name(params)?)?;
                seeds::spell_out(&mut result);
                Ok(result)
            }
            None => {
                let known = methods::all().map(|method| method.name).chain(self.added.keys().map(String::as_str));
                Err(Error::no_method(name, known))
            }
        }
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("sessions", &self.sessions.names()).finish_non_exhaustive()
    }
}

/// Reads a value as a call's parameters are read: `1.0` serves as a whole number, `[]` as `{}` and the reverse, and a
/// `seed` may be text.
///
/// # Errors
/// If it does not fit the type even so.
pub fn read_json<T: DeserializeOwned>(json: &Json) -> serde_json::Result<T> {
    crate::json::read(json)
}

/// Some clients send an empty list for no parameters.
fn by_name(params: Option<Json>) -> Result<Map<String, Json>, Error> {
    match params {
        Some(Json::Object(params)) => Ok(params),
        Some(Json::Array(list)) if !list.is_empty() => {
            Err(Error::invalid_params("parameters go by name: send `params` as an object"))
        }
        _ => Ok(Map::new()),
    }
}

fn to_json(value: impl Serialize) -> Result<Json, Error> {
    serde_json::to_value(value).map_err(|error| Error::new(error::INTERNAL, error.to_string()))
}
