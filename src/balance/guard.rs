//! Keeps a runaway script from costing its whole budget in every battle of a run.

use std::cell::RefCell;

use crate::battle::{Arg, Call, Host, Role, Scripts, Stage};
use crate::content::{BindingId, Data, Hook, Registry};
use crate::event::Log;
use crate::world::{Functions, View};
use crate::{Diagnostic, Id, Result, Value};

/// What has run past its budget so far, each with its error.
pub(super) type Runaways = Vec<(Culprit, Diagnostic)>;

#[derive(Clone, PartialEq)]
pub(super) enum Culprit {
    /// With the position of a named function.
    Hook(BindingId, Hook, Option<u32>),
    Function(Id),
}

/// Runs scripts as ever, but code that has once run past its budget fails at once from then on, with the same error.
pub(super) struct Guard<'a> {
    pub content: &'a Registry,
    scripts: &'a dyn Scripts,
    runaways: RefCell<Runaways>,
}

impl<'a> Guard<'a> {
    pub fn new(content: &'a Registry, scripts: &'a dyn Scripts, runaways: Runaways) -> Guard<'a> {
        Guard { content, scripts, runaways: RefCell::new(runaways) }
    }

    pub fn host<'b>(&'b self, log: &'b mut Log) -> Host<'b> {
        Host { content: self.content, scripts: self, log }
    }

    /// While this holds, a battle here is the battle that its seed gives anywhere.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.runaways.borrow().is_empty()
    }

    pub fn into_runaways(self) -> Runaways {
        self.runaways.into_inner()
    }

    #[inline]
    fn earlier_error(&self, culprit: impl Fn() -> Culprit) -> Option<Diagnostic> {
        self.runaways.borrow().iter().find(|(known, _)| *known == culprit()).map(|(_, error)| error.clone())
    }

    #[cold]
    fn note(&self, culprit: Culprit, error: Diagnostic) -> Diagnostic {
        if error.code() != Some("budget") {
            return error;
        }
        let error = error.with_note("it stayed off for the rest of the run, so the figures are without it");
        self.runaways.borrow_mut().push((culprit, error.clone()));
        error
    }
}

impl Scripts for Guard<'_> {
    #[inline]
    fn run(&self, stage: &mut Stage<'_>, call: &Call, arguments: &[Arg<'_>]) -> Result<Data> {
        // Rules that fail end the whole run.
        if call.role == Role::Rules {
            return self.scripts.run(stage, call, arguments);
        }
        let culprit = || Culprit::Hook(call.binding, call.hook, call.named.map(|named| named.position));
        match self.earlier_error(culprit) {
            Some(error) => Err(error),
            None => self.scripts.run(stage, call, arguments).map_err(|error| self.note(culprit(), error)),
        }
    }

    fn act(&self, stage: &mut Stage<'_>, name: &str, arguments: &Data) -> Option<Result<()>> {
        self.scripts.act(stage, name, arguments)
    }

    fn steps_so_far(&self) -> u64 {
        self.scripts.steps_so_far()
    }
}

impl Functions for Guard<'_> {
    fn call(&self, name: &str, arguments: &[Value], view: &mut View<'_>) -> Option<Result<Value>> {
        let culprit = || Culprit::Function(name.into());
        Some(match self.earlier_error(culprit) {
            Some(error) => Err(error),
            None => self.scripts.call(name, arguments, view)?.map_err(|error| self.note(culprit(), error)),
        })
    }
}
