//! A Lua state with the host's callbacks installed, and the ways into it.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::{AtomicU64, Ordering};

use mlua::chunk::Compiler;
use mlua::ffi::{self, lua_State};

use super::atoms::{Atoms, Numbering};
use super::layout::{Thread, Value};
use super::{Borrower, CLocale, Host, Meter, Slot, Stack, callbacks};

/// What Luau's compiler made of a source. Luau trusts bytecode, so there is no other way to make one.
pub(in crate::script) struct Bytecode(Vec<u8>);

impl Bytecode {
    pub fn compile(compiler: &Compiler, source: &str) -> mlua::Result<Bytecode> {
        compiler.compile(source).map(Bytecode)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

/// A Lua value that is kept alive until it is released, or its state is closed.
pub(in crate::script) struct Kept {
    /// The collector moves nothing, so this copy stays good.
    pub(super) value: Value,
    pub(super) reference: c_int,
    /// The number of its state.
    pub(super) owner: u64,
}

// SAFETY: only its own state follows the value's pointer.
unsafe impl Send for Kept {}

/// An argument that can be pushed without allocating.
#[derive(Clone, Copy)]
pub(in crate::script) enum Argument<'a> {
    Kept(&'a Kept),
    Number(f64),
}

/// The body of a protected call.
type Body<'a, H> = NonNull<dyn FnMut(Stack<'_, H>) + 'a>;

/// What every callback can reach, through its thread's data.
pub(super) struct Shared<H: Host> {
    /// Unlike its address, which a later state may get, this is never used again.
    pub number: u64,
    pub host: H,
    pub meter: Meter,
    pub numbering: Numbering,
    /// An `H::Frame`, or null.
    pub frame: Cell<*mut c_void>,
    /// The Lua thread that last called into Rust, on which a nested call must run.
    pub thread: Cell<*mut lua_State>,
    /// What the protected call that is being entered is to run.
    pub body: Cell<Option<Body<'static, H>>>,
    /// Counts the calls of [`State::end_loan`].
    pub loan: Cell<u64>,
    pub is_poisoned: Cell<bool>,
    /// Whether each call into Lua must switch to the C locale. Most hosts never leave it, and are spared that.
    is_localized: Cell<bool>,
    /// The error handler, and the function that runs `body`. Both are kept for good.
    handler: Cell<Value>,
    entry: Cell<Value>,
}

pub(in crate::script) struct State<H: Host> {
    // Declared first, so that Lua is closed while `shared` still lives.
    lua: mlua::Lua,
    shared: std::rc::Rc<Shared<H>>,
}

// SAFETY: the host is `Send`, and the `Rc` is never cloned: it only gives an address that stays put. The raw pointers
// refer to this state, and to what is lent to it during a call. `State` is not `Sync`.
unsafe impl<H: Host> Send for State<H> {}

thread_local! {
    /// The number of the state whose protected call is the innermost on this system thread, or 0.
    static RUNNING: Cell<u64> = const { Cell::new(0) };
}

/// Puts a cell's value back when dropped, also when a Lua error unwinds.
pub(super) struct Restore<'a, T: Copy> {
    cell: &'a Cell<T>,
    pub old: T,
}

impl<'a, T: Copy> Restore<'a, T> {
    #[inline]
    pub fn after(cell: &'a Cell<T>, value: T) -> Self {
        Restore { old: cell.replace(value), cell }
    }
}

impl<T: Copy> Drop for Restore<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.cell.set(self.old);
    }
}

/// Marks a state as the running one for as long as it lives.
pub(super) struct Running {
    outer: u64,
}

impl Running {
    #[inline]
    fn now(state: u64) -> Running {
        Running { outer: RUNNING.replace(state) }
    }

    #[inline]
    pub fn is(state: u64) -> bool {
        RUNNING.get() == state
    }
}

impl Drop for Running {
    #[inline]
    fn drop(&mut self) {
        RUNNING.set(self.outer);
    }
}

impl<H: Host> State<H> {
    /// A state with Luau's standard library.
    pub fn new(host: H, meter: Meter, atoms: &'static Atoms) -> mlua::Result<State<H>> {
        static NEXT_NUMBER: AtomicU64 = AtomicU64::new(1);
        let shared = std::rc::Rc::new(Shared {
            number: NEXT_NUMBER.fetch_add(1, Ordering::Relaxed),
            host,
            meter,
            numbering: Numbering::new(atoms),
            frame: Cell::new(null_mut()),
            thread: Cell::new(null_mut()),
            body: Cell::new(None),
            loan: Cell::new(0),
            is_poisoned: Cell::new(false),
            is_localized: Cell::new(!CLocale::is_current()),
            handler: Cell::new(Value::NIL),
            entry: Cell::new(Value::NIL),
        });
        let state = State { lua: mlua::Lua::new(), shared };
        let shared = &*state.shared;
        // SAFETY: `exec_raw` is a protected call on the main thread, and `shared` outlives the Lua state.
        unsafe {
            state.lua.exec_raw::<()>((), |main| {
                let _running = Running::now(shared.number);
                shared.thread.set(main);
                callbacks::install(main, shared);
                let stack = Stack::new(main, shared);
                stack.push_native(c"handler", H::on_error);
                shared.handler.set(stack.keep().value);
                ffi::lua_pushcfunction(main, callbacks::run_body::<H>);
                shared.entry.set(stack.keep().value);
            })?;
        }
        Ok(state)
    }

    #[inline]
    pub fn host(&self) -> &H {
        &self.shared.host
    }

    #[inline]
    pub fn meter(&self) -> &Meter {
        &self.shared.meter
    }

    pub fn notice_locale(&self) {
        self.shared.is_localized.set(!CLocale::is_current());
    }

    pub fn bytes_in_use(&self) -> usize {
        self.lua.used_memory()
    }

    /// An allocation past this many bytes in all raises a Lua error. Gives the limit that held until now.
    pub fn limit_memory(&self, bytes: usize) -> mlua::Result<usize> {
        self.lua.set_memory_limit(bytes)
    }

    /// Makes the globals and the standard library read-only.
    pub fn seal(&self) -> mlua::Result<()> {
        self.lua.sandbox(true)
    }

    /// Runs `body` in a protected call, with `frame` as what the natives act on. `None` if a Lua error ended it.
    #[inline]
    pub fn enter<R>(&self, frame: Option<&mut H::Frame<'_, '_>>, body: impl FnOnce(Stack<'_, H>) -> R) -> Option<R> {
        let _frame =
            Restore::after(&self.shared.frame, frame.map_or(null_mut(), |frame| std::ptr::from_mut(frame).cast()));
        self.shared.protected(body)
    }

    /// The commonest call, `function(object, context, argument)`, with one protected call instead of two.
    ///
    /// `shortcut` may make what it will of the result and the frame alone. If it does not, `finish` runs as in
    /// [`State::enter`], with the function and its result on its stack.
    #[inline]
    pub fn call_directly<R, B: Borrower<H, Option<R>>>(
        &self,
        frame: &mut H::Frame<'_, '_>,
        [function, object, context]: [&Kept; 3],
        argument: Option<Argument<'_>>,
        shortcut: impl FnOnce(Slot) -> B,
        finish: impl FnOnce(Stack<'_, H>) -> R,
    ) -> Option<R> {
        let shared = &*self.shared;
        let _frame = Restore::after(&shared.frame, std::ptr::from_mut(frame).cast());
        shared.with_handler(|stack, handler| {
            stack.push_kept(function);
            stack.push_kept(object);
            stack.push_kept(context);
            match argument {
                Some(Argument::Kept(kept)) => stack.push_kept(kept),
                Some(Argument::Number(number)) => stack.push_number(number),
                None => {}
            }
            let arguments = 2 + c_int::from(argument.is_some());
            // SAFETY: the function and its arguments are on the stack, where there was room for them.
            if unsafe { ffi::lua_pcall(stack.thread(), arguments, 1, handler) } != ffi::LUA_OK {
                return None;
            }
            if let Some(outcome) = stack.lend_frame(shortcut(stack.slot(-1))) {
                return Some(outcome);
            }
            let push_arguments = || {
                stack.push_kept(function);
                stack.push_copy(handler + 1);
            };
            shared.run_protected(stack, handler, 2, push_arguments, finish)
        })
    }

    #[inline]
    pub(super) fn shared(&self) -> &Shared<H> {
        &self.shared
    }

    /// Takes back every table that a [`Template`](super::Template) has lent. A script that still holds one would see it change.
    #[inline]
    pub fn end_loan(&self) {
        self.shared.loan.update(|loan| loan.wrapping_add(1));
    }

    pub fn release(&self, kept: Kept) {
        self.shared.release(kept);
    }
}

impl<H: Host> Shared<H> {
    pub fn release(&self, kept: Kept) {
        assert_eq!(kept.owner, self.number, "this value was kept by another Lua state");
        // SAFETY: the reference is this state's, and live, as a `Kept` is released only once. This cannot raise.
        unsafe { ffi::lua_unref(self.thread.get(), kept.reference) };
    }

    /// Runs `body` on a fresh stack in a protected call. `None` if a Lua error ended it.
    #[inline]
    pub fn protected<R>(&self, body: impl FnOnce(Stack<'_, H>) -> R) -> Option<R> {
        self.with_handler(|stack, handler| self.run_protected(stack, handler, 0, || {}, body))
    }

    /// Pushes the error handler and makes room, for `calls` to make protected calls. Nothing here can raise an error, and
    /// its stack must not reach the host.
    #[inline]
    fn with_handler<R>(&self, calls: impl FnOnce(Stack<'_, H>, c_int) -> Option<R>) -> Option<R> {
        const ROOM: c_int = 8;
        let thread = self.thread.get();
        // SAFETY: the thread is live and is not poisoned. `lua_checkstack` reports a failure instead of raising it.
        unsafe {
            let fields = thread.cast::<Thread>();
            let has_room = || (*(*fields).call).limit.offset_from((*fields).top) >= ROOM as isize;
            if self.is_poisoned.get() || !has_room() && ffi::lua_checkstack(thread, ROOM) == 0 {
                return None;
            }
            let _locale = self.is_localized.get().then(CLocale::enter);
            let _running = Running::now(self.number);
            let stack = Stack::new(thread, self);
            let top = stack.top();
            stack.push_value(self.handler.get());
            let result = calls(stack, top + 1);
            stack.set_top(top);
            result
        }
    }

    /// Runs `body` on a fresh stack that holds the `count` values that `push_arguments` pushes without allocating.
    #[inline]
    fn run_protected<R>(
        &self,
        stack: Stack<'_, H>,
        handler: c_int,
        count: c_int,
        push_arguments: impl FnOnce(),
        body: impl FnOnce(Stack<'_, H>) -> R,
    ) -> Option<R> {
        let mut body = Some(body);
        let mut result = None;
        let mut run = |stack: Stack<'_, H>| result = body.take().map(|body| body(stack));
        let run: Body<'_, H> = NonNull::from(&mut run);
        // SAFETY: only the lifetime changes. `run_body` takes the pointer out, and it is cleared when the call has ended.
        let erased = unsafe { std::mem::transmute::<Body<'_, H>, Body<'static, H>>(run) };
        let pending = Restore::after(&self.body, Some(erased));
        // SAFETY: `with_handler` made room, and the function is pushed with its arguments.
        unsafe {
            stack.push_value(self.entry.get());
            push_arguments();
            ffi::lua_pcall(stack.thread(), count, 0, handler);
        }
        drop(pending);
        result
    }
}
