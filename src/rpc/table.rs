//! How a built-in method is declared and called.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json, json};

use super::{Caller, Error, Server};
use crate::native::Context;
use crate::{Diagnostic, Event, Game, Session, fresh_seed};

pub(super) struct Method<B = Body> {
    pub name: &'static str,
    /// Each parameter's name and Rust type, beside `session`.
    pub params: &'static [(&'static str, &'static str)],
    /// The Rust type of its result.
    pub result: fn() -> &'static str,
    pub body: B,
}

pub(super) enum Body {
    Server(fn(&Server, Params) -> Result<Json, Error>),
    /// Plays the session that the call names.
    Game(GameBody),
    /// Likewise, or a throwaway session if the call names none.
    AnyGame(GameBody),
}

type GameBody = fn(&mut Opened<'_>, Params) -> Result<Json, Error>;

/// The body of a method that a host's action or function calls, on the game that is waiting for it.
pub(super) enum CallbackBody {
    Callback(fn(&mut Context<'_, '_>, Params) -> Result<Json, Error>),
}

/// A session that is open for one call.
pub(super) struct Opened<'a> {
    pub server: &'a Server,
    pub caller: &'a Caller,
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
            result: || {
                $crate::rpc::table::result_of::$body(|$subject, mut params| {
                    $(let $param: $type = params.take(stringify!($param))?;)*
                    Ok($result)
                })
            },
            #[allow(unused_mut, unused_variables, clippy::unit_arg)]
            body: Body::$body(|$subject, mut params| {
                $(let $param: $type = params.take(stringify!($param))?;)*
                $crate::rpc::to_json($result)
            }),
        }),+]
    };
}
pub(super) use methods;

/// For each sort of body, the name of the type that it gives. The body is not run.
#[allow(non_snake_case)]
pub(super) mod result_of {
    use std::any::type_name;

    pub(in crate::rpc) use self::Game as AnyGame;
    use super::{Context, Error, Opened, Params};

    pub(in crate::rpc) fn Server<'a, R>(_: impl FnOnce(&'a super::Server, Params) -> Result<R, Error>) -> &'static str {
        type_name::<R>()
    }

    pub(in crate::rpc) fn Game<'a, R>(_: impl FnOnce(&'a mut Opened<'a>, Params) -> Result<R, Error>) -> &'static str {
        type_name::<R>()
    }

    pub(in crate::rpc) fn Callback<'a, R>(
        _: impl FnOnce(&'a mut Context<'a, 'a>, Params) -> Result<R, Error>,
    ) -> &'static str {
        type_name::<R>()
    }
}

/// A built-in method with its Rust types, from which the bindings are generated. It is no part of the public API.
#[doc(hidden)]
pub struct Signature {
    pub name: &'static str,
    pub scope: Scope,
    pub params: &'static [(&'static str, &'static str)],
    pub result: &'static str,
}

/// What a method acts on, as in its body.
#[derive(Clone, Copy, PartialEq, Eq)]
#[doc(hidden)]
pub enum Scope {
    Server,
    Game,
    AnyGame,
    Callback,
}

#[doc(hidden)]
pub fn signatures() -> Vec<Signature> {
    let of_server = super::methods::all().map(|method| method.typed(method.scope()));
    of_server.chain(super::callbacks::METHODS.iter().map(|method| method.typed(Scope::Callback))).collect()
}

impl<B> Method<B> {
    fn typed(&self, scope: Scope) -> Signature {
        Signature { name: self.name, scope, params: self.params, result: (self.result)() }
    }

    /// The names of its parameters, with `?` after those that may be left out.
    pub fn signature_in(&self, scope: Scope) -> Vec<String> {
        let session = match scope {
            Scope::Server | Scope::Callback => None,
            Scope::Game => Some("session".to_owned()),
            Scope::AnyGame => Some("session?".to_owned()),
        };
        let own = self
            .params
            .iter()
            .map(|(name, kind)| if kind.starts_with("Option") { format!("{name}?") } else { (*name).to_owned() });
        session.into_iter().chain(own).collect()
    }

    /// Refuses a parameter that the method does not take.
    pub fn accept(&self, scope: Scope, params: Map<String, Json>) -> Result<Params, Error> {
        let takes_session = matches!(scope, Scope::Game | Scope::AnyGame);
        let is_known =
            |key: &str| takes_session && key == "session" || self.params.iter().any(|(name, _)| *name == key);
        let Some(unknown) = params.keys().find(|key| !is_known(key)) else { return Ok(Params(params)) };
        let signature = self.signature_in(scope);
        let known = signature.iter().map(|name| name.trim_end_matches('?'));
        let takes = if signature.is_empty() { "none".to_owned() } else { signature.join(", ") };
        let error = Diagnostic::unknown("parameter", unknown, known).or_hint(format!("`{}` takes {takes}", self.name));
        Err(Error::invalid_params(error.to_string()))
    }
}

impl Method {
    fn scope(&self) -> Scope {
        match self.body {
            Body::Server(_) => Scope::Server,
            Body::Game(_) => Scope::Game,
            Body::AnyGame(_) => Scope::AnyGame,
        }
    }

    pub fn signature(&self) -> Vec<String> {
        self.signature_in(self.scope())
    }

    pub fn call(&self, server: &Server, caller: &Caller, params: Map<String, Json>) -> Result<Json, Error> {
        let mut params = self.accept(self.scope(), params)?;
        let (body, session) = match self.body {
            Body::Server(body) => return body(server, params),
            Body::Game(body) => (body, Some(params.take::<String>("session")?)),
            Body::AnyGame(body) => (body, params.take("session")?),
        };
        let is_throwaway = session.is_none();
        let seed = params.0.get("seed").and_then(|seed| crate::json::read_named("seed", seed).ok());
        let play = |session: &mut Session| {
            let mut opened =
                Opened { server, caller, game: server.engine.open(session), is_throwaway, warnings: Vec::new() };
            let outcome = body(&mut opened, params);
            let mut events = opened.game.take_events();
            events.extend(opened.warnings.into_iter().map(|diagnostic| Event::Diagnostic { diagnostic }));
            let value = outcome.map_err(|error| error.with_events(&events))?;
            // `json!` would copy the value.
            Ok(Json::from_iter([("value", value), ("events", json!(events))]))
        };
        match session {
            Some(name) => server.sessions.with(&name, play)?,
            None => play(&mut Session::new(seed.unwrap_or_else(fresh_seed))),
        }
    }
}

impl Params {
    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Error> {
        match self.0.remove(name) {
            Some(given) => crate::json::read_named(name, &given)
                .map_err(|error| Error::invalid_params(format!("the parameter `{name}` is wrong: {error}"))),
            None => serde_json::from_value(Json::Null)
                .map_err(|_| Error::invalid_params(format!("the parameter `{name}` is missing"))),
        }
    }
}
