//! What a behaviour that has loaded offers: hooks, settings, actions and functions.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::loading::{GLOBALS, MEMBERS};
use super::raw::Slot;
use super::runtime::{Named, Stack};
use super::{convert, fault};
use crate::content::{Data, Hook, Hooks};
use crate::diagnostic::{near_miss, nearest};
use crate::id::ScriptId;
use crate::source::{SourceFile, Span};
use crate::{Diagnostic, Id, Result};

/// For the checks that follow loading.
#[derive(Clone, Default)]
pub(crate) struct Exports {
    /// Less the rules that it takes from `default_rules` as they are.
    pub hooks: Hooks,
    /// The names of all its own functions, sorted.
    pub members: Arc<[Id]>,
    /// Those that look like hooks and are none of the engine's, with the warning that is due unless a mod declares them.
    pub doubts: Vec<(Id, Diagnostic)>,
    /// Whether its `choose` is `default_choice` itself.
    pub chooses_by_default: bool,
    pub actions: Vec<Id>,
    pub functions: Vec<Id>,
    pub params: Data,
    pub value_type: Data,
    pub targeting: Data,
    /// Whether another script builds on it.
    pub extended: bool,
}

/// A name among a script's members or globals.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Name {
    is_global: bool,
    text: Id,
    is_function: bool,
    /// Whether it is one of `default_rules`.
    is_default: bool,
}

/// Reads the behaviour whose [`GLOBALS`] and [`MEMBERS`] are on the stack, and registers its actions and functions.
pub(super) fn read(stack: Stack<'_>, script: ScriptId) -> Result<Exports> {
    let runtime = stack.host();
    let file = &runtime.program.script(script).file;
    let mut hooks = Vec::new();
    let mut members = Vec::new();
    let mut doubts = Vec::new();
    for name in names(stack).into_iter().filter(|name| !name.is_default) {
        let is_member = name.is_function && !name.is_global;
        match Hook::named(&name.text) {
            Some(hook) if is_member => hooks.push(hook),
            hook => {
                let warning = doubt(&name, hook, &file.text);
                doubts.extend(warning.map(|warning| (name.text.clone(), warning.at(&place(file, &name.text)))));
            }
        }
        members.extend(is_member.then_some(name.text));
    }
    let table = |name: &str| {
        stack.push_field(MEMBERS, name);
        let data = convert::read(stack, -1, &format!("`{name}`"));
        stack.set_top(MEMBERS);
        data.map_err(|error| error.at(&place(file, name)))
    };
    stack.push_field(MEMBERS, Hook::Choose.name());
    let chooses_by_default = stack.address(-1) == runtime.fixtures().default_choice;
    stack.pop();
    Ok(Exports {
        hooks: hooks.into_iter().collect(),
        members: members.into(),
        doubts,
        chooses_by_default,
        params: table("params")?,
        // A script may have had this name for something else, such as a function.
        value_type: table("value_type").unwrap_or_default(),
        targeting: table("targeting")?,
        actions: register(stack, script, "actions", &runtime.actions)?,
        functions: register(stack, script, "functions", &runtime.functions)?,
        extended: false,
    })
}

fn names(stack: Stack<'_>) -> BTreeSet<Name> {
    let mut names = BTreeSet::new();
    for table in [MEMBERS, GLOBALS] {
        _ = stack.each_pair(table, || {
            if let Some(text) = stack.excerpt(-2, usize::MAX) {
                let is_function = stack.slot(-1) == Slot::Function;
                let is_default = is_function && stack.host().fixtures().default_rules.contains(&stack.address(-1));
                names.insert(Name { is_global: table == GLOBALS, text: text.into(), is_function, is_default });
            }
            Ok::<_, ()>(())
        });
    }
    names
}

/// Where a name first stands in its file.
fn place(file: &Arc<SourceFile>, name: &str) -> Span {
    let line = file.text.lines().position(|line| fault::words(line).any(|word| word == name));
    line.map_or(file.line_span(1), |line| file.line_span(line + 1).narrowed_to(name))
}

/// The warning for a name that is no working hook, if it looks as if it were meant to be one.
fn doubt(
    Name { is_global, text: name, is_function, .. }: &Name,
    hook: Option<Hook>,
    source: &str,
) -> Option<Diagnostic> {
    match (hook.is_some(), is_function, is_global) {
        (true, true, true) => Some(
            Diagnostic::warning(format!("`{name}` is a global, so it is never called"))
                .with_hint(format!("make it a member of the returned table: `function skill:{name}(ctx)`")),
        ),
        (true, false, false) => Some(
            Diagnostic::warning(format!("`{name}` is a hook's name, but this is no function"))
                .with_hint("make it a function, or rename it"),
        ),
        (false, true, false) if source.contains(name.as_str()) => misspelt_hook(name, source),
        _ => None,
    }
}

fn misspelt_hook(name: &str, source: &str) -> Option<Diagnostic> {
    let known = || Hook::listed().map(Hook::name);
    let is_called = source.matches(name).count() > 1;
    let looks_like_one = ["on_", "modify_", "get_"].iter().any(|prefix| name.starts_with(prefix)) && !is_called;
    if source.contains(&format!("\"{name}\"")) || source.contains(&format!("'{name}'")) {
        // It is a step that the script queues.
        return None;
    }
    let warning = Diagnostic::warning(format!("unknown hook `{name}`"));
    match near_miss(name, known()).or_else(|| nearest(name, known()).filter(|_| looks_like_one)) {
        Some(meant) => Some(warning.suggest(Some(meant))),
        None if name.starts_with("on_") && !is_called => {
            Some(warning.with_hint("the Lua reference lists the hooks; `on_event` hears every event"))
        }
        None => None,
    }
}

/// Keeps the functions of a script's `actions` or `functions` table. Of two with one name, the later script's serves.
fn register(stack: Stack<'_>, script: ScriptId, table: &str, all: &RefCell<FxHashMap<Id, Named>>) -> Result<Vec<Id>> {
    let mut names = BTreeSet::new();
    for holder in [GLOBALS, MEMBERS] {
        stack.push_field(holder, table);
        stack.each_pair(MEMBERS + 1, || {
            let Some(name) = stack.excerpt(-2, usize::MAX).filter(|_| stack.slot(-1) == Slot::Function) else {
                return Err(Diagnostic::error(format!("`{table}` must hold functions by name"))
                    .with_hint(format!("write `{table} = {{ my_name = function(ctx) end }}`")));
            };
            let name = Id::from(name);
            if all.borrow().get(&name).is_none_or(|earlier| earlier.script <= script) {
                let named = Named { script, function: stack.keep() };
                all.borrow_mut().insert(name.clone(), named);
            }
            names.insert(name);
            Ok(())
        })?;
        stack.set_top(MEMBERS);
    }
    Ok(names.into_iter().collect())
}
