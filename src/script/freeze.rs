//! Makes all that a script built while loading read-only, so that nothing carries from one hook call to the next.

use rustc_hash::FxHashSet;

use super::compile::PRELUDE_CHUNK;
use super::fault::WHERE_TO_KEEP;
use super::library::drop_weak_mode;
use super::raw::Slot;
use super::runtime::Stack;
use crate::{Diagnostic, Result};

/// Freezes everything that the values on the stack lead to, upvalues included, and returns the addresses of it all.
///
/// What is `trusted` is the library itself, whose native functions have upvalues that never change.
pub(super) fn freeze_all(stack: Stack<'_>, trusted: bool) -> Result<FxHashSet<usize>> {
    let roots = stack.top();
    let frozen_before = stack.host().frozen.borrow();
    stack.push_table(0, 0);
    let mut walk = Walk { stack, queue: stack.top(), frozen_before: &frozen_before, seen: FxHashSet::default() };
    for root in 1..=roots {
        walk.enqueue(root);
    }
    let mut problems = Vec::new();
    let mut visited = 0;
    while visited < walk.seen.len() {
        visited += 1;
        stack.push_item(walk.queue, visited);
        let value = stack.top();
        if !trusted && let Err(problem) = check_stateless(stack) {
            problems.push(problem);
        }
        match stack.slot(value) {
            Slot::Table => walk.visit_table(value)?,
            Slot::Function => walk.visit_function(value),
            _ => {}
        }
        stack.set_top(walk.queue);
    }
    stack.set_top(roots);
    // The walk follows Lua's own order of keys, so the problem to report is chosen by place.
    let first = problems.into_iter().min_by_key(|problem| (problem.line().unwrap_or(usize::MAX), problem.to_string()));
    match first {
        Some(problem) => Err(problem),
        None => Ok(walk.seen),
    }
}

/// A breadth-first walk over Lua values.
struct Walk<'a> {
    stack: Stack<'a>,
    /// Where on the stack the list of values to visit is. A Lua table keeps them alive, and the walk off the Rust stack.
    queue: i32,
    frozen_before: &'a FxHashSet<usize>,
    /// The addresses of all that is in the queue.
    seen: FxHashSet<usize>,
}

impl Walk<'_> {
    fn enqueue(&mut self, index: i32) {
        let stack = self.stack;
        if !matches!(stack.slot(index), Slot::Table | Slot::Function | Slot::Other) {
            return;
        }
        let address = stack.address(index);
        if self.frozen_before.contains(&address) || self.seen.contains(&address) {
            return;
        }
        self.seen.insert(address);
        stack.push_copy(index);
        stack.push_number(self.seen.len() as f64);
        stack.push_copy(-2);
        stack.set_pair(self.queue);
        stack.pop();
    }

    fn visit_table(&mut self, table: i32) -> Result<()> {
        let stack = self.stack;
        drop_weak_mode(stack, table);
        stack.freeze(table);
        if stack.push_metatable(table) {
            self.enqueue(-1);
        }
        stack.each_pair(table, || {
            self.enqueue(-2);
            self.enqueue(-1);
            Ok(())
        })
    }

    fn visit_function(&mut self, function: i32) {
        let mut upvalue = 1;
        while self.stack.push_upvalue(function, upvalue) {
            self.enqueue(-1);
            self.stack.pop();
            upvalue += 1;
        }
    }
}

/// Refuses the value on top of the stack if it can still change once it is frozen.
fn check_stateless(stack: Stack<'_>) -> Result<()> {
    match stack.type_name(-1) {
        "table" | "vector" => Ok(()),
        "function" => check_function(stack),
        "thread" => Err(keeps_state("a coroutine")),
        other => Err(keeps_state(&format!("a {other}"))),
    }
}

/// Refuses the function on top of the stack if calling it can change something that outlives the call.
fn check_function(stack: Stack<'_>) -> Result<()> {
    let program = &stack.host().program;
    let Some(site) = stack.function_site() else { return Ok(()) };
    if let Some(script) = site.chunk.as_ref().and_then(|chunk| program.id_of(chunk)) {
        let compiled = program.compiled[script.index()].as_ref();
        let Some(line) = compiled.and_then(|compiled| compiled.outer_assignment(site.prototype)) else { return Ok(()) };
        let error = Diagnostic::error(
            "this assigns to a file-level local, which would carry state between battles and be lost by a save",
        );
        return Err(error.with_hint(WHERE_TO_KEEP).at(&program.script(script).file.line_span(line)));
    }
    let is_stateful = if site.chunk.as_deref() == Some(PRELUDE_CHUNK) {
        program.prelude.outer_assignment(site.prototype).is_some()
    } else {
        // A native function that was made after the library, such as an iterator, keeps its state in upvalues.
        stack.push_upvalue(-1, 1)
    };
    if is_stateful { Err(keeps_state("an iterator or a coroutine")) } else { Ok(()) }
}

fn keeps_state(what: &str) -> Diagnostic {
    Diagnostic::error(format!("this script keeps {what} from loading, which would carry state between battles"))
        .with_hint(WHERE_TO_KEEP)
}
