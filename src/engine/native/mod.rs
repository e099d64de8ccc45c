//! A host's own scenario actions, expression functions and behaviours, written in Rust.
//!
//! [`EngineBuilder::action`](crate::EngineBuilder::action), [`function`](crate::EngineBuilder::function) and
//! [`behavior`](crate::EngineBuilder::behavior) register them, and mods then use them as they use those written in Lua.
//! An error or a panic in one becomes a diagnostic, as a script's fault does.
//!
//! One closure serves every session and thread. A function or a hook also runs in attempts that a retry drops, and in
//! simulations. So it should keep what it remembers in its [`Context`], and draw its chances there too.

mod context;
mod extensions;
mod words;

use std::sync::Arc;

pub(super) use context::finite;
pub use context::{Context, Unit};
pub(crate) use extensions::{Extensions, shadowed_by_host};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::content::Data;
use crate::{Diagnostic, Id, Result};

/// An action or a hook, with its own types hidden.
type Handler = Arc<dyn Fn(&mut Context<'_, '_>, Json) -> Result<Data> + Send + Sync>;

/// A behaviour written in Rust: a set of hooks, which a definition names in its `Behavior`.
///
/// ```
/// use skillforge::native::Behavior;
/// use skillforge::{Engine, Fighter, Matchup, Session};
///
/// let underdog = Behavior::new().on("get_power_modifier", |ctx, power: f64| {
///     Ok(if power < 100.0 { ctx.value::<f64>()? } else { 1.0 })
/// });
/// let skill = r#"{ "Kind": "skill", "Id": "grit", "Behavior": "underdog", "Value": 3 }"#;
/// let engine = Engine::builder().behavior("underdog", underdog).mod_files("game", [("grit.json", skill)]).load();
///
/// let mouse = Fighter::new("mouse").stat("Power", 50.0).skill("grit");
/// let cat = Fighter::new("cat").stat("Power", 60.0);
/// let report = engine.open(&mut Session::new(1)).battle(&Matchup::new([mouse], [cat]))?;
/// assert_eq!(report.attacker.units[0].fired, ["grit"]);
/// # Ok::<(), skillforge::Diagnostic>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Behavior {
    hooks: Vec<(Id, Handler)>,
}

impl Behavior {
    /// A behaviour with no hooks yet.
    pub fn new() -> Behavior {
        Behavior::default()
    }

    /// Adds a hook under the name that it has in Lua. A name that is no hook's is an error among
    /// [`Engine::diagnostics`](crate::Engine::diagnostics).
    ///
    /// `A` is what the hook gets after `self` and `ctx`: `()` for nothing, the value itself for one, a tuple for more.
    /// A table can be read into a struct of the fields that matter, and a unit into a [`Unit`]. `R` is what it
    /// returns, with `()` or `None` for nil. A number that is not finite counts as nil.
    pub fn on<A: DeserializeOwned, R: Serialize>(
        mut self,
        hook: &str,
        run: impl Fn(&mut Context<'_, '_>, A) -> Result<R> + Send + Sync + 'static,
    ) -> Behavior {
        self.hooks.push((hook.into(), handler(run)));
        self
    }
}

impl std::fmt::Debug for Behavior {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.hooks.iter().map(|(name, _)| name)).finish()
    }
}

fn handler<A: DeserializeOwned, R: Serialize>(
    run: impl Fn(&mut Context<'_, '_>, A) -> Result<R> + Send + Sync + 'static,
) -> Handler {
    Arc::new(move |context, arguments| {
        let answer = run(context, from_json(arguments, "the arguments")?)?;
        context.data_of(answer)
    })
}

fn from_json<T: DeserializeOwned>(json: Json, what: &str) -> Result<T> {
    serde_json::from_value(json).map_err(|error| unusable(what, &error))
}

fn unusable(what: &str, error: &serde_json::Error) -> Diagnostic {
    Diagnostic::error(format!("the game cannot use {what}: {error}"))
        .with_hint("this is the game's own code: its documentation says what it takes")
}
