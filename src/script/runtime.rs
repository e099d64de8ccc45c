//! The engine's side of one Lua state, and the raw layer's types with that filled in.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{self, Budget};
use super::compile::Program;
use super::exports::Exports;
use super::frame::Frame;
use super::loading::LoadedScript;
use super::raw::{self, Handle, Kept};
use super::texts::Texts;
use super::{api, fault};
use crate::expr::Expr;
use crate::id::ScriptId;
use crate::{Diagnostic, Id, Result};

pub(super) type Stack<'a> = raw::Stack<'a, Runtime>;
pub(super) type Calls<'a> = raw::Calls<'a, Runtime>;
pub(super) type Native = raw::Native<Runtime>;

/// A scenario action or an expression function, and the script that gave it.
pub(super) struct Named {
    pub script: ScriptId,
    pub function: Kept,
}

pub(super) struct Runtime {
    pub program: Arc<Program>,
    pub budget: Budget,
    pub members: &'static api::MemberTable,
    /// The last error that the API raised, whose hint a Lua string cannot carry.
    pub raised: Cell<Option<Diagnostic>>,
    /// The error that ended a protected call.
    pub failure: Cell<Option<Diagnostic>>,
    pub fixtures: OnceCell<Fixtures>,

    // What loading the scripts found.
    /// By [`ScriptId`].
    pub scripts: Vec<LoadedScript>,
    pub exports: RefCell<Vec<Option<Exports>>>,
    pub actions: RefCell<FxHashMap<Id, Named>>,
    pub functions: RefCell<FxHashMap<Id, Named>>,
    pub problems: RefCell<Vec<Diagnostic>>,
    /// The addresses of all that is frozen and kept for good.
    pub frozen: RefCell<FxHashSet<usize>>,
    pub kept_by_mod: RefCell<FxHashMap<Id, usize>>,

    // What is made on first use.
    pub formulas: RefCell<FxHashMap<Id, Arc<Expr>>>,
    pub rulesets: RefCell<FxHashMap<Id, Kept>>,
    pub lookups: api::Lookups,
    pub names: api::Names,
    pub texts: Texts,
}

/// The engine's own values in Lua, which are made before any script loads.
pub(super) struct Fixtures {
    pub templates: super::lending::Templates,
    /// `ctx`.
    pub context: Kept,
    pub self_metatable: Kept,
    pub lazy_flags_metatable: Kept,
    /// By [`Outcome`](crate::Outcome).
    pub outcomes: [Kept; 3],
    /// By [`Side`](crate::Side).
    pub sides: [Kept; 2],
    /// The address of `default_choice`.
    pub default_choice: usize,
    /// Those of the functions in `default_rules`.
    pub default_rules: Vec<usize>,
}

impl Runtime {
    pub fn new(program: &Arc<Program>) -> Runtime {
        let count = program.compiled.len();
        Runtime {
            program: program.clone(),
            budget: Budget::new(&program.limits),
            members: api::member_table(),
            raised: Cell::default(),
            failure: Cell::default(),
            fixtures: OnceCell::new(),
            scripts: std::iter::repeat_with(LoadedScript::default).take(count).collect(),
            exports: RefCell::new(vec![None; count]),
            actions: RefCell::default(),
            functions: RefCell::default(),
            problems: RefCell::default(),
            frozen: RefCell::default(),
            kept_by_mod: RefCell::default(),
            formulas: RefCell::default(),
            rulesets: RefCell::default(),
            lookups: api::Lookups::default(),
            names: api::Names::default(),
            texts: Texts::default(),
        }
    }

    #[inline]
    pub fn fixtures(&self) -> &Fixtures {
        self.fixtures.get().expect("the API is set up before any script runs")
    }
}

impl raw::Host for Runtime {
    type Frame<'a, 'b: 'a> = Frame<'a, 'b>;
    type Error = Diagnostic;

    fn raising(&self, error: Diagnostic) -> String {
        let message = error.message().to_owned();
        self.raised.set(Some(error));
        message
    }

    fn on_error(stack: Stack<'_>) -> Result<i32> {
        fault::record(stack)
    }

    fn on_alarm(calls: Calls<'_>) -> Result<()> {
        budget::check(calls)
    }

    #[inline(always)]
    fn index(stack: Stack<'_>, subject: Handle, atom: i32) -> Result<i32> {
        api::index(stack, subject, atom)
    }

    #[inline(always)]
    fn call_method(stack: Stack<'_>, subject: Handle, atom: i32) -> Result<i32> {
        api::call_method(stack, subject, atom)
    }
}

impl<R, F: FnOnce(Option<&mut Frame<'_, '_>>) -> R> raw::Borrower<Runtime, R> for F {
    #[inline]
    fn borrow<'a, 'b: 'a>(self, frame: Option<&mut Frame<'a, 'b>>) -> R {
        self(frame)
    }
}

impl Stack<'_> {
    /// Runs `body` on the frame of the call into Lua. `None` if it has none, or that is in use already.
    #[inline]
    pub fn with_frame<R>(self, body: impl FnOnce(Option<&mut Frame<'_, '_>>) -> R) -> R {
        self.lend_frame(body)
    }
}
