//! The host's actions and functions: the call out to C, and its calls back in.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char, c_void};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;
use serde_json::json;
use skillforge::native::Context;
use skillforge::{Diagnostic, Result, Value};

use crate::{Callback, ContextHandle};

#[derive(Clone, Copy)]
pub struct Host {
    callback: unsafe extern "C" fn(*mut c_void, *mut ContextHandle, *const c_char),
    user_data: *mut c_void,
}

// SAFETY: the header tells the host that its callback runs on any thread.
unsafe impl Send for Host {}
// SAFETY: and on several at once.
unsafe impl Sync for Host {}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Action,
    Function,
}

type Answer<'a> = &'a mut dyn FnMut(&[u8]) -> Option<String>;

/// A callback that is under way.
struct Running<'a> {
    /// What the host knows it by. No two have the same, so a context that was kept too long is refused.
    number: usize,
    answer: RefCell<Answer<'a>>,
    outcome: RefCell<Result<Value>>,
}

thread_local! {
    /// The innermost one on this thread. They nest when a change sets off a buff whose condition calls a function.
    static RUNNING: Cell<Option<NonNull<Running<'static>>>> = const { Cell::new(None) };
}

impl Host {
    /// # Safety
    /// The callback can be called with `user_data` for as long as this or a copy of it lives.
    pub unsafe fn new(callback: Callback, user_data: *mut c_void) -> Option<Host> {
        Some(Host { callback: callback?, user_data })
    }

    pub fn call(
        self,
        context: &mut Context<'_, '_>,
        kind: Kind,
        name: &str,
        arguments: impl Serialize,
    ) -> Result<Value> {
        static LAST_NUMBER: AtomicUsize = AtomicUsize::new(0);

        let call = json!({ "kind": kind, "name": name, "arguments": arguments }).to_string();
        let call = CString::new(call).expect("JSON escapes a zero byte");
        let mut answer = |request: &[u8]| skillforge::rpc::handle_in_context(context, request);
        let running = Running {
            number: LAST_NUMBER.fetch_add(1, Ordering::Relaxed).wrapping_add(1),
            answer: RefCell::new(&mut answer),
            outcome: RefCell::new(Ok(Value::Unset)),
        };
        let outer = RUNNING.replace(Some(NonNull::from(&running).cast()));
        // SAFETY: as `new` requires. Nothing unwinds out of the callback, so `RUNNING` is put back.
        unsafe { (self.callback)(self.user_data, std::ptr::without_provenance_mut(running.number), call.as_ptr()) };
        RUNNING.set(outer);
        running.outcome.into_inner()
    }
}

pub fn is_running() -> bool {
    RUNNING.get().is_some()
}

/// Answers a message. `None` unless `number` is that of this thread's innermost callback.
pub fn ask(number: usize, request: &[u8]) -> Option<Option<String>> {
    with_running(number, |running| running.answer.borrow_mut()(request))
}

pub fn set_result(number: usize, json: &[u8]) {
    let value = serde_json::from_slice(json).map_err(|_| {
        Diagnostic::error(format!("the game's function returned {}", String::from_utf8_lossy(json)))
            .with_hint("it must return a number, a string, a boolean or null, as JSON")
    });
    set_outcome(number, value);
}

pub fn fail(number: usize, message: &str) {
    set_outcome(number, Err(Diagnostic::error(message)));
}

/// The first failure stands.
fn set_outcome(number: usize, outcome: Result<Value>) {
    with_running(number, |running| {
        if running.outcome.borrow().is_ok() {
            *running.outcome.borrow_mut() = outcome;
        }
    });
}

fn with_running<T>(number: usize, act: impl FnOnce(&Running<'_>) -> T) -> Option<T> {
    // SAFETY: the pointer is set only while `Host::call` waits for the callback, further up this thread's stack.
    let running = unsafe { RUNNING.get()?.as_ref() };
    (running.number == number).then(|| act(running))
}
