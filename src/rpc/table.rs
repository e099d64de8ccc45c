//! How a built-in method is declared and called.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json, json};

use super::{Error, Server};
use crate::{Diagnostic, Event, Game, Session, fresh_seed};

pub(super) struct Method {
    pub name: &'static str,
    /// Each parameter's name and Rust type, beside `session`.
    pub params: &'static [(&'static str, &'static str)],
    pub body: Body,
}

pub(super) enum Body {
    Server(fn(&Server, Params) -> Result<Json, Error>),
    /// Plays the session that the call names.
    Game(GameBody),
    /// Likewise, or a throwaway session if the call names none.
    AnyGame(GameBody),
}

type GameBody = fn(&mut Opened<'_>, Params) -> Result<Json, Error>;

/// A session that is open for one call.
pub(super) struct Opened<'a> {
    pub server: &'a Server,
    pub game: Game<'a>,
    pub is_throwaway: bool,
    /// What the method has to say of its parameters. They go out among the events.
    pub warnings: Vec<Diagnostic>,
}

pub(super) struct Params(Map<String, Json>);

/// Declares methods as `name(parameter: Type) => result`. A parameter that is an `Option` may be left out.
///
/// The head says which [`Body`] they have, and names what a body is given.
macro_rules! methods {
    ($body:ident |$subject:pat_param| $($name:ident($($param:ident: $type:ty),*) => $result:expr,)+) => {
        &[$(Method {
            name: stringify!($name),
            params: &[$((stringify!($param), stringify!($type))),*],
            #[allow(unused_mut, unused_variables, clippy::unit_arg)]
            body: Body::$body(|$subject, mut params| {
                $(let $param: $type = params.take(stringify!($param))?;)*
                $crate::rpc::to_json($result)
            }),
        }),+]
    };
}
pub(super) use methods;

impl Method {
    /// The names of its parameters, with `?` after those that may be left out.
    pub fn signature(&self) -> Vec<String> {
        let session = match self.body {
            Body::Server(_) => None,
            Body::Game(_) => Some("session".to_owned()),
            Body::AnyGame(_) => Some("session?".to_owned()),
        };
        let own = self
            .params
            .iter()
            .map(|(name, kind)| if kind.starts_with("Option") { format!("{name}?") } else { (*name).to_owned() });
        session.into_iter().chain(own).collect()
    }

    pub fn call(&self, server: &Server, params: Map<String, Json>) -> Result<Json, Error> {
        self.refuse_unknown(&params)?;
        let mut params = Params(params);
        let (body, session) = match self.body {
            Body::Server(body) => return body(server, params),
            Body::Game(body) => (body, Some(params.take::<String>("session")?)),
            Body::AnyGame(body) => (body, params.take("session")?),
        };
        let is_throwaway = session.is_none();
        let seed = params.0.get("seed").and_then(Json::as_u64);
        let play = |session: &mut Session| {
            let mut opened = Opened { server, game: server.engine.open(session), is_throwaway, warnings: Vec::new() };
            let outcome = body(&mut opened, params);
            let mut events = opened.game.take_events();
            events.extend(opened.warnings.into_iter().map(|diagnostic| Event::Diagnostic { diagnostic }));
            outcome.map(|value| json!({ "value": value, "events": events })).map_err(|error| error.with_events(&events))
        };
        match session {
            Some(name) => server.sessions.with(&name, play)?,
            None => play(&mut Session::new(seed.unwrap_or_else(fresh_seed))),
        }
    }

    fn refuse_unknown(&self, params: &Map<String, Json>) -> Result<(), Error> {
        let signature = self.signature();
        let known = || signature.iter().map(|name| name.trim_end_matches('?'));
        let Some(unknown) = params.keys().find(|key| !known().any(|name| name == *key)) else { return Ok(()) };
        let takes = if signature.is_empty() { "none".to_owned() } else { signature.join(", ") };
        let error =
            Diagnostic::unknown("parameter", unknown, known()).or_hint(format!("`{}` takes {takes}", self.name));
        Err(Error::invalid_params(error.to_string()))
    }
}

impl Params {
    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Error> {
        match self.0.remove(name) {
            Some(given) => serde_json::from_value(given)
                .map_err(|error| Error::invalid_params(format!("the parameter `{name}` is wrong: {error}"))),
            None => serde_json::from_value(Json::Null)
                .map_err(|_| Error::invalid_params(format!("the parameter `{name}` is missing"))),
        }
    }
}
