//! What a host has registered: how it joins a load, and how it is called.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::{Behavior, Context, Handler, unusable, words};
use crate::battle::{Arg, Call, Stage};
use crate::content::{Answer, Data, Hook, Registry, number_json};
use crate::diagnostic::Diagnostics;
use crate::id::ScriptId;
use crate::loader::Role;
use crate::scenario::{ACTIONS, Vocabulary, is_function};
use crate::script::{Exports, Program};
use crate::world::View;
use crate::{Diagnostic, Id, Result, Value};

type Function = Arc<dyn Fn(&mut Context<'_, '_>, &[Value]) -> Result<Value> + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Extensions {
    actions: BTreeMap<Id, Handler>,
    functions: BTreeMap<Id, Function>,
    behaviors: BTreeMap<Id, Behavior>,
    /// By [`BindingId`](crate::content::BindingId), once linked: the behaviour that serves it. Empty if the host has none.
    serving: Vec<Option<Behavior>>,
}

impl Extensions {
    pub fn add_action<A: DeserializeOwned>(
        &mut self,
        name: &str,
        run: impl Fn(&mut Context<'_, '_>, A) -> Result<()> + Send + Sync + 'static,
    ) {
        let action: Handler = Arc::new(move |context, arguments| {
            run(context, words::read(arguments).map_err(|error| unusable("the arguments", &error))?).map(|()| Data::Nil)
        });
        self.actions.insert(name.into(), action);
    }

    pub fn add_function(&mut self, name: &str, run: Function) {
        self.functions.insert(name.into(), run);
    }

    pub fn add_behavior(&mut self, name: &str, behavior: Behavior) {
        self.behaviors.insert(name.into(), behavior);
    }

    pub fn has_action(&self, name: &str) -> bool {
        self.actions.contains_key(name)
    }

    pub fn behavior_names(&self) -> Vec<Id> {
        self.behaviors.keys().cloned().collect()
    }

    fn behavior_of(&self, program: &Program, script: ScriptId) -> Option<&Behavior> {
        let script = program.script(script);
        self.behaviors.get(&script.name).filter(|_| matches!(script.role, Role::Native(_)))
    }

    /// Puts the host's behaviours among what the scripts offer, and warns of scripts that use the host's names.
    pub fn offer(&self, program: &Program, exports: &mut [Option<Exports>], diagnostics: &mut Diagnostics) {
        for (id, offered) in program.ids().zip(exports) {
            let script = program.script(id);
            if let Some(behavior) = self.behavior_of(program, id) {
                let names = behavior.hooks.iter().map(|(name, _)| name);
                let unknown = names.clone().filter(|name| Hook::named(name).is_none());
                let doubts = unknown.map(|name| (name.as_str().into(), unknown_hook(name, &script.name))).collect();
                let hooks = names.clone().filter_map(|name| Hook::named(name)).collect();
                let members: std::collections::BTreeSet<Id> = names.map(|name| name.as_str().into()).collect();
                let members = members.into_iter().collect();
                *offered = Some(Exports { hooks, members, doubts, ..Exports::default() });
            } else if let Some(offered) = offered {
                let actions = offered.actions.iter().filter(|name| self.actions.contains_key(*name));
                let functions = offered.functions.iter().filter(|name| self.functions.contains_key(*name));
                diagnostics.extend(actions.chain(functions).map(|name| shadowed_by_host(name, &script.file)));
            }
        }
    }

    /// Once definitions are joined to scripts: adds the host's words, and notes which definitions it serves.
    pub fn linked(
        &self,
        registry: &Registry,
        program: &Program,
        vocabulary: &mut Vocabulary,
        diagnostics: &mut Diagnostics,
    ) -> Extensions {
        vocabulary.actions.extend(self.actions.keys().cloned());
        vocabulary.functions.extend(self.functions.keys().cloned());
        let actions = self
            .actions
            .keys()
            .filter(|name| ACTIONS.iter().any(|own| !own.is_standby && own.name.eq_ignore_ascii_case(name)));
        diagnostics.extend(actions.chain(self.functions.keys().filter(|name| is_function(name))).map(|name| {
            Diagnostic::error(format!("`{name}` is the engine's own, so the host's is never used"))
                .with_hint("register it under another name")
        }));
        let bindings = if self.behaviors.is_empty() { &[][..] } else { &registry.bindings };
        let serving = bindings.iter().map(|binding| self.behavior_of(program, binding.script.as_ref()?.0).cloned());
        Extensions { serving: serving.collect(), ..self.clone() }
    }

    /// The host's behaviour behind a call, if it is not a script.
    #[inline]
    pub fn serving(&self, call: &Call) -> Option<&Behavior> {
        self.serving.get(call.binding.0 as usize)?.as_ref()
    }

    pub fn act(&self, stage: &mut Stage<'_>, name: &str, arguments: &Data) -> Option<Result<()>> {
        let action = self.actions.get(name)?;
        let key = |key: &Data| key.text().map_or_else(|| key.to_json().to_string(), str::to_owned);
        let arguments = Json::Object(arguments.pairs().iter().map(|(k, value)| (key(k), value.to_json())).collect());
        let outcome = guarded(name, || action(&mut Context::on_stage(stage, None), arguments));
        Some(outcome.map(drop).map_err(|fault| fault.with_note(format!("in the game's action `{name}`"))))
    }

    pub fn evaluate(&self, view: &mut View<'_>, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        let function = self.functions.get(name)?;
        let outcome = guarded(name, || function(&mut Context::in_view(view), arguments));
        // `Value::Number` can be built by hand from a number that is not finite.
        Some(outcome.map(|value| Data::from(value).to_value()))
    }
}

impl Behavior {
    pub(crate) fn run(&self, stage: &mut Stage<'_>, call: &Call, arguments: &[Arg<'_>]) -> Result<Data> {
        let binding = stage.cx.content.binding(call.binding);
        let name = call.name(binding);
        let Some((_, hook)) = self.hooks.iter().rfind(|(known, _)| known == name) else { return Ok(Data::Nil) };
        let arguments = match arguments {
            [] => Json::Null,
            [only] => argument_json(only),
            several => several.iter().map(argument_json).collect(),
        };
        guarded(name, || hook(&mut Context::on_stage(stage, Some(*call)), arguments))
            .and_then(|answer| checked(answer, call, name))
            .map_err(|fault| fault.with_note(format!("in `{name}` of the game's behaviour `{}`", binding.behavior)))
    }
}

/// The warning for a script's action or function that has the name of one of the host's.
pub(crate) fn shadowed_by_host(name: &str, script: &Arc<crate::source::SourceFile>) -> Diagnostic {
    Diagnostic::warning(format!("`{name}` is the game's own, so this script's is never used"))
        .with_hint("give it another name")
        .at(&script.whole().narrowed_to(name))
}

fn unknown_hook(name: &str, behavior: &str) -> Diagnostic {
    Diagnostic::unknown("hook", name, Hook::listed().map(Hook::name)).at_path(format!("<host>/{behavior}"), "host")
}

/// A mod chooses the arguments, so it must not be able to bring the game down through a host's `unwrap`.
fn guarded<T>(name: &str, run: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let reason = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Diagnostic::error(format!("the game's `{name}` panicked: {}", reason.unwrap_or("no reason was given"))))
    })
}

fn argument_json(argument: &Arg<'_>) -> Json {
    match argument {
        Arg::Number(number) => number_json(*number),
        Arg::Outcome(outcome) => outcome.name().into(),
        // The only table that a hook can get empty is a list of targets.
        Arg::Data(Data::Table(pairs)) if pairs.is_empty() => Json::Array(Vec::new()),
        Arg::Data(data) => data.to_json(),
        Arg::Record(record) => record.to_data().to_json(),
        Arg::Records(records) => records.iter().map(|record| record.to_data().to_json()).collect(),
    }
}

/// What a hook returned, if that makes sense for the hook.
fn checked(answer: Data, call: &Call, name: &str) -> Result<Data> {
    if call.answer() == Answer::Ignored {
        return Ok(Data::Nil);
    }
    if answer == Data::Nil && !call.hook.needs_answer() || call.answer().admits(&answer) {
        return Ok(answer);
    }
    Err(Diagnostic::error(format!("`{name}` returned {}", answer.to_json())).with_hint(match call.named {
        Some(_) => format!("return {}", call.answer().wanted()),
        None => format!("its signature is `{}`", call.hook.signature()),
    }))
}
