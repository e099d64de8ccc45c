//! Makes all that a script built while loading read-only, so that nothing carries from one hook call to the next.

use rustc_hash::FxHashSet;

use super::compile::PRELUDE_CHUNK;
use super::fault::WHERE_TO_KEEP;
use super::library::refuse_weak;
use super::raw::{Slot, Stack};
use crate::{Diagnostic, Result};

/// Freezes everything that the values on the stack lead to, upvalues included. It gives what it froze.
///
/// What is `trusted` is the library itself, whose native functions have upvalues that never change.
pub(super) fn freeze_all(stack: Stack<'_>, trusted: bool) -> Result<FxHashSet<usize>> {
    let (roots, known) = (stack.top(), stack.runtime().frozen.borrow());
    // A Lua table is the work list, which keeps the walk off the Rust stack.
    stack.push_table(0, 0);
    let (list, mut seen, mut problems) = (stack.top(), FxHashSet::default(), Vec::new());
    let add = |seen: &mut FxHashSet<usize>, index: i32| {
        if matches!(stack.slot(index), Slot::Table | Slot::Function | Slot::Other)
            && !known.contains(&stack.address(index))
            && seen.insert(stack.address(index))
        {
            stack.push_copy(index);
            stack.push_number(seen.len() as f64);
            stack.push_copy(-2);
            stack.set_pair(list);
            stack.pop();
        }
    };
    (1..=roots).for_each(|root| add(&mut seen, root));
    let mut done = 0;
    while done < seen.len() {
        done += 1;
        stack.push_item(list, done);
        let value = stack.top();
        match stack.slot(value) {
            Slot::Table => {
                stack.freeze(value);
                if stack.push_metatable(value) {
                    problems.extend(refuse_weak(stack, -1).err());
                    add(&mut seen, -1);
                }
                stack.each_pair(value, || {
                    add(&mut seen, -2);
                    add(&mut seen, -1);
                    Ok::<_, Diagnostic>(())
                })?;
            }
            Slot::Function => {
                problems.extend(check_function(stack).err().filter(|_| !trusted));
                for _ in (1..).take_while(|&upvalue| stack.push_upvalue(value, upvalue)) {
                    add(&mut seen, -1);
                    stack.pop();
                }
            }
            _ if stack.type_name(value) == "vector" || trusted => {}
            _ => problems.push(keeps_state(&format!("a {}", stack.type_name(value).replace("thread", "coroutine")))),
        }
        stack.set_top(list);
    }
    stack.set_top(roots);
    // The walk follows Lua's own order of keys, so the problem to report is chosen by place.
    let first = problems.into_iter().min_by_key(|problem| (problem.line().unwrap_or(usize::MAX), problem.to_string()));
    first.map_or(Ok(seen), Err)
}

fn keeps_state(what: &str) -> Diagnostic {
    Diagnostic::error(format!("this script keeps {what} from loading, which would carry state between battles"))
        .with_hint(WHERE_TO_KEEP)
}

/// Refuses the function on top of the stack if calling it can change something that outlives the call.
fn check_function(stack: Stack<'_>) -> Result<()> {
    let (program, Some(site)) = (&stack.runtime().program, stack.site(-1)) else { return Ok(()) };
    let assigned_at =
        |compiled: &super::compile::Compiled| compiled.outer_assignments.get(site.prototype).copied().flatten();
    let Some(index) = site.chunk.as_ref().and_then(|chunk| program.index_of(chunk)) else {
        let is_stateful = match site.chunk.as_deref() {
            Some(PRELUDE_CHUNK) => assigned_at(&program.prelude).is_some(),
            _ => stack.push_upvalue(-1, 1),
        };
        return if is_stateful { Err(keeps_state("an iterator or a coroutine")) } else { Ok(()) };
    };
    match program.compiled[index as usize].as_ref().and_then(assigned_at) {
        Some(line) => {
            let error = Diagnostic::error(
                "this assigns to a file-level local, which would carry state between battles and be lost by a save",
            );
            Err(error.with_hint(WHERE_TO_KEEP).at(&program.script(index).file.line_span(line)))
        }
        None => Ok(()),
    }
}
