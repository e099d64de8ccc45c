//! The functions that Luau calls.

use std::ffi::{c_char, c_int, c_void};

use mlua::ffi::{self, lua_State};

use super::layout::{self, Thread};
use super::state::{Restore, Shared};
use super::{Calls, Handle, Host, Native, Stack};

/// # Safety
/// `main` is the main thread of a state that `shared` outlives, and is in a protected call.
pub(super) unsafe fn install<H: Host>(main: *mut lua_State, shared: &Shared<H>) {
    // SAFETY: as above.
    unsafe {
        ffi::lua_setthreaddata(main, std::ptr::from_ref(shared).cast_mut().cast());
        assert!(layout::matches_luau(main), "this build's Luau lays out its memory unlike the pinned one");
        let callbacks = &mut *ffi::lua_callbacks(main);
        callbacks.interrupt = Some(interrupt::<H>);
        callbacks.onallocate = Some(allocated::<H>);
        callbacks.userthread = Some(thread_created);
        callbacks.useratom = Some(atom_of::<H>);
    }
}

/// # Safety
/// `thread` belongs to a state of this host. `None` for a thread of mlua's own, on which no Lua code runs.
#[inline]
unsafe fn shared<'a, H: Host>(thread: *mut lua_State) -> Option<&'a Shared<H>> {
    // SAFETY: the thread data is null, or the pointer that `install` set.
    unsafe { (*thread.cast::<Thread>()).data.cast::<Shared<H>>().as_ref() }
}

/// Is dropped only if the host's code unwinds. A Lua error leaves the state in order; a panic does not.
struct PoisonOnPanic<'a, H: Host>(&'a Shared<H>);

impl<H: Host> Drop for PoisonOnPanic<'_, H> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.is_poisoned.set(true);
        }
    }
}

/// Runs the host's code for a call from Lua, and raises its error.
///
/// # Safety
/// Lua is calling on `thread`, which belongs to a state of this host.
#[inline(always)]
unsafe fn answer<H: Host, T>(thread: *mut lua_State, run: impl FnOnce(Stack<'_, H>) -> Result<T, H::Error>) -> T {
    // SAFETY: a thread that runs code has the pointer.
    let (shared, stack) = unsafe {
        let shared = shared::<H>(thread).unwrap_unchecked();
        (shared, Stack::new(thread, shared))
    };
    let _thread = Restore::after(&shared.thread, thread);
    let guard = PoisonOnPanic(shared);
    let result = run(stack).map_err(|error| shared.host.raising(error));
    // The host may have caught a panic that came through Lua frames further in.
    assert!(!shared.is_poisoned.get(), "a panic has left this Lua state unusable");
    std::mem::forget(guard);
    match result {
        Ok(result) => result,
        Err(message) => raise(stack, &message),
    }
}

#[cold]
fn raise<H: Host>(stack: Stack<'_, H>, message: &str) -> ! {
    stack.push_text(message);
    // SAFETY: the error is on the stack, and Lua is calling, so a protected call is under way.
    unsafe { ffi::lua_error(stack.thread()) }
}

/// Runs a native, and holds it to the number of results that it gives.
///
/// # Safety
/// As for [`answer`].
#[inline(always)]
unsafe fn call<H: Host>(thread: *mut lua_State, native: impl FnOnce(Stack<'_, H>) -> Result<i32, H::Error>) -> c_int {
    // SAFETY: as above.
    unsafe {
        answer(thread, |stack| {
            let results = native(stack)?;
            assert!((0..=stack.top()).contains(&results), "a native gave results that it had not pushed");
            Ok(results)
        })
    }
}

pub(super) unsafe extern "C-unwind" fn run_body<H: Host>(thread: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling. The body is set only while the closure that it points to is alive and unused.
    unsafe {
        answer::<H, _>(thread, |stack| {
            if let Some(mut body) = stack.shared().body.take() {
                body.as_mut()(stack);
            }
            Ok(0)
        })
    }
}

pub(super) unsafe extern "C-unwind" fn run_native<H: Host>(thread: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling. The first upvalue was made from a `Native<H>`, and nothing can change a native's upvalues.
    unsafe {
        let native = ffi::lua_tolightuserdata(thread, ffi::lua_upvalueindex(1));
        call(thread, std::mem::transmute::<*mut c_void, Native<H>>(native))
    }
}

/// `__index` and `__namecall`. They have entry points of their own, which need no upvalue.
pub(super) unsafe extern "C-unwind" fn run_index<H: Host>(thread: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling.
    unsafe { call(thread, |stack| H::index(stack, stack.handle(1), stack.atom(2))) }
}

pub(super) unsafe extern "C-unwind" fn run_method<H: Host>(thread: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling.
    unsafe { call(thread, |stack| H::call_method(stack, stack.handle(1), stack.method_atom())) }
}

/// What Luau calls in place of [`run_index`] for a full userdata, with the same frame. It takes the top value as the result.
pub(super) unsafe extern "C-unwind" fn index_singleton<H: Host>(
    thread: *mut lua_State,
    _: *mut c_void,
    atom: c_int,
    _: *mut u16,
    tag: c_int,
) {
    // SAFETY: Lua is calling.
    unsafe {
        let subject = Handle::singleton(tag as u8);
        answer(thread, |stack| {
            if H::index(stack, subject, atom)? != 1 || stack.top() == 0 {
                stack.push_nil();
            }
            Ok(())
        });
    }
}

/// The same for [`run_method`].
pub(super) unsafe extern "C-unwind" fn call_singleton<H: Host>(
    thread: *mut lua_State,
    _: *mut c_void,
    atom: c_int,
    _: *mut u16,
    tag: c_int,
) -> c_int {
    // SAFETY: Lua is calling.
    unsafe {
        let subject = Handle::singleton(tag as u8);
        // Luau leaves out the interrupt on this way. Which way a call takes depends on earlier calls, and its steps must not.
        take_step::<H>(thread);
        call(thread, |stack| H::call_method(stack, subject, atom))
    }
}

unsafe extern "C-unwind" fn interrupt<H: Host>(thread: *mut lua_State, collector_phase: c_int) {
    // The collector also calls this, at points where no error may be raised.
    if collector_phase < 0 {
        // SAFETY: Lua is calling, on a thread that runs code.
        unsafe { take_step::<H>(thread) }
    }
}

/// # Safety
/// As for [`answer`].
#[inline(always)]
unsafe fn take_step<H: Host>(thread: *mut lua_State) {
    // SAFETY: as above.
    unsafe {
        if shared::<H>(thread).unwrap_unchecked().meter.step() {
            sound_alarm::<H>(thread);
        }
    }
}

/// # Safety
/// As for [`answer`].
#[cold]
unsafe fn sound_alarm<H: Host>(thread: *mut lua_State) {
    // SAFETY: as above. The frame may be a Lua function's, so the host gets no `Stack` to change it with.
    unsafe { answer(thread, |stack: Stack<'_, H>| H::on_alarm(Calls::from(stack))) }
}

unsafe extern "C-unwind" fn allocated<H: Host>(
    thread: *mut lua_State,
    _: *mut c_void,
    before: usize,
    after: usize,
    _: u8,
    kind: c_int,
    _: c_int,
) {
    // SAFETY: Lua is calling.
    if let Some(shared) = unsafe { shared::<H>(thread) } {
        shared.meter.allocate(after.saturating_sub(before), kind == ffi::LUA_TSTRING);
    }
}

unsafe extern "C-unwind" fn thread_created(parent: *mut lua_State, thread: *mut lua_State) {
    if !parent.is_null() {
        // SAFETY: both are live threads.
        unsafe { ffi::lua_setthreaddata(thread, ffi::lua_getthreaddata(parent)) }
    }
}

unsafe extern "C-unwind" fn atom_of<H: Host>(thread: *mut lua_State, start: *const c_char, length: usize) -> i16 {
    // SAFETY: Lua is calling, with a string and its length.
    let (shared, name) = unsafe { (shared::<H>(thread), std::slice::from_raw_parts(start.cast::<u8>(), length)) };
    shared.and_then(|shared| shared.numbering.atom_of(name)).unwrap_or(-1)
}
