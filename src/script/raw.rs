//! The crate's only unsafe code: a thin layer over Luau's C API, for the calls that every hook makes.
//!
//! mlua's safe calls cost a battle about twice what these do. Three rules keep the layer sound:
//!
//! 1. A [`Stack`] is handed out only inside a protected call, so a Lua error unwinds Rust frames as a C++ exception,
//!    running their destructors, and is caught by Lua. Every callback is `extern "C-unwind"` for that reason.
//! 2. A [`Stack`] method checks the type of what an index holds, and pushes no more than Lua's guaranteed 20 slots
//!    unless [`Stack::reserve`] was called. Callers name only indices that they know to be occupied.
//! 3. The [`Frame`] pointer is set only while its `&mut` is lent to [`State::enter`], and is taken out while in use.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null_mut;

use mlua::ffi::{self, lua_State};

use super::frame::Frame;
use super::vm::Runtime;
use crate::Result;

/// A function that Lua can call. It gives the number of results that it pushed.
pub(super) type Native = for<'a> fn(Stack<'a>) -> Result<i32>;

/// A Lua value that is kept alive until [`Stack::release`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Kept(c_int);

/// What a stack slot holds.
#[derive(Clone, Copy)]
pub(super) enum Slot<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    /// Valid while the value stays on the stack.
    Bytes(&'a [u8]),
    /// One of the API's objects: its class and its index.
    Handle(u8, u32),
    Table,
    Function,
    Other,
}

/// A function on the call stack, or one given as a value.
pub(super) struct Site {
    /// The chunk's name; `None` for a native function.
    pub chunk: Option<String>,
    pub line: usize,
    pub name: Option<String>,
    /// Its position among the functions of its chunk's bytecode.
    pub prototype: usize,
}

struct Shared {
    runtime: Runtime,
    frame: Cell<*mut Frame<'static, 'static>>,
    /// The Lua thread that is calling into Rust, on which a nested hook must run.
    thread: Cell<*mut lua_State>,
    entry: Cell<(c_int, c_int)>,
}

/// A Lua state with the engine's callbacks installed.
pub(super) struct State {
    // Declared first, so that Lua is closed while `shared` still lives.
    pub lua: mlua::Lua,
    shared: Box<Shared>,
}

// SAFETY: the raw pointers refer only to this state and to a frame that is null between calls. `State` is not `Sync`.
unsafe impl Send for State {}

/// Puts a cell's value back when dropped, also when a Lua error unwinds.
struct Restore<'a, T: Copy>(&'a Cell<T>, T);

impl<'a, T: Copy> Restore<'a, T> {
    #[inline]
    fn after(cell: &'a Cell<T>, value: T) -> Self {
        Restore(cell, cell.replace(value))
    }
}

impl<T: Copy> Drop for Restore<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

impl State {
    pub fn new(lua: mlua::Lua, runtime: Runtime) -> mlua::Result<State> {
        let shared = Box::new(Shared {
            runtime,
            frame: Cell::new(null_mut()),
            thread: Cell::new(null_mut()),
            entry: Cell::new((0, 0)),
        });
        let state = State { lua, shared };
        let shared = &*state.shared;
        // SAFETY: `exec_raw` is a protected call on the main thread, and `shared` outlives the Lua state.
        unsafe {
            state.lua.exec_raw::<()>((), |main| {
                shared.thread.set(main);
                ffi::lua_setthreaddata(main, std::ptr::from_ref(shared).cast_mut().cast());
                let callbacks = &mut *ffi::lua_callbacks(main);
                callbacks.interrupt = Some(interrupt);
                callbacks.onallocate = Some(allocated);
                callbacks.userthread = Some(thread_created);
                callbacks.useratom = Some(atom_of);
                let stack = Stack(main, shared);
                stack.push_native(c"handler", super::fault::record, false);
                let handler = stack.keep();
                ffi::lua_pushcfunction(main, run_closure);
                shared.entry.set((handler.0, stack.keep().0));
            })?;
        }
        Ok(state)
    }

    #[inline]
    pub fn runtime(&self) -> &Runtime {
        &self.shared.runtime
    }

    /// Hands a value made with mlua to the raw layer.
    pub fn keep(&self, value: impl mlua::IntoLua) -> mlua::Result<Kept> {
        let mut kept = Kept(ffi::LUA_REFNIL);
        // SAFETY: a protected call with the one value on its stack.
        unsafe { self.lua.exec_raw::<()>(value, |main| kept = Stack(main, &self.shared).keep()) }.map(|()| kept)
    }

    /// Runs `body` in a protected call, with `frame` as what the API acts on. `None` if a Lua error ended it.
    #[inline]
    pub fn enter<R>(&self, frame: Option<&mut Frame<'_, '_>>, body: impl FnOnce(Stack<'_>) -> R) -> Option<R> {
        let _frame =
            Restore::after(&self.shared.frame, frame.map_or(null_mut(), |frame| std::ptr::from_mut(frame).cast()));
        Stack(self.shared.thread.get(), &self.shared).protected(body)
    }

    /// The commonest call, `function(own, ctx, number)`, with one protected call instead of two.
    ///
    /// `plain` may settle it from the result and the frame alone. Otherwise `finish` runs as in [`State::enter`], with
    /// the function and its result on its stack.
    #[inline]
    pub fn call_directly<R>(
        &self,
        frame: &mut Frame<'_, '_>,
        (function, own, number): (Kept, Kept, Option<f64>),
        plain: impl FnOnce(Slot<'_>, &Frame<'_, '_>) -> Option<R>,
        finish: impl FnOnce(Stack<'_>) -> R,
    ) -> Option<R> {
        let _frame = Restore::after(&self.shared.frame, std::ptr::from_mut(frame).cast());
        let stack = Stack(self.shared.thread.get(), &self.shared);
        stack.with_handler(|handler| {
            stack.push_kept(function);
            stack.push_kept(own);
            stack.push_handle(super::api::Class::Context as u8, 0);
            number.into_iter().for_each(|number| stack.push_number(number));
            // SAFETY: the function and its arguments are on the stack, and pushing them allocated nothing.
            (unsafe { ffi::lua_pcall(stack.0, 2 + c_int::from(number.is_some()), 1, handler) } == 0).then_some(())?;
            let arguments = || {
                stack.push_kept(function);
                stack.push_copy(handler + 1);
            };
            let settled = stack.with_frame(|frame| plain(stack.slot(-1), frame?));
            settled.or_else(|| stack.run_protected(handler, 2, arguments, finish))
        })
    }

    pub fn release(&self, kept: Kept) {
        Stack(self.shared.thread.get(), &self.shared).release(kept);
    }
}

/// The stack of the native call that is running.
#[derive(Clone, Copy)]
pub(super) struct Stack<'a>(*mut lua_State, &'a Shared);

/// Declares methods that are one call of the C API each. Their soundness rests on rules 1 and 2.
macro_rules! calls {
    ($($(#[$meta:meta])* fn $name:ident($state:ident $(, $argument:ident: $type:ty)*) $(-> $result:ty)? = $body:expr;)+) => {
        $($(#[$meta])* #[inline] pub fn $name(self $(, $argument: $type)*) $(-> $result)? {
            let $state = self.0;
            // SAFETY: see the rules at the top of the module.
            unsafe { $body }
        })+
    };
}

impl<'a> Stack<'a> {
    calls! {
        fn top(l) -> i32 = ffi::lua_gettop(l);
        fn set_top(l, top: i32) = ffi::lua_settop(l, top);
        fn pop(l) = ffi::lua_pop(l, 1);
        /// Pops a value into the slot at `index`.
        fn replace(l, index: i32) = ffi::lua_replace(l, index);
        fn reserve(l, slots: i32) = ffi::lua_rawcheckstack(l, slots);
        fn push_nil(l) = ffi::lua_pushnil(l);
        fn push_bool(l, truth: bool) = ffi::lua_pushboolean(l, truth.into());
        fn push_number(l, number: f64) = ffi::lua_pushnumber(l, number);
        fn push_text(l, text: &str) = ffi::lua_pushlstring_(l, text.as_ptr().cast(), text.len());
        fn push_bytes(l, bytes: &[u8]) = ffi::lua_pushlstring_(l, bytes.as_ptr().cast(), bytes.len());
        fn push_handle(l, class: u8, index: u32) = ffi::lua_pushlightuserdatatagged(l, std::ptr::without_provenance_mut((index as usize) << 3 | usize::from(class)), class.into());
        fn push_copy(l, index: i32) = ffi::lua_pushvalue(l, index);
        fn push_kept(l, kept: Kept) = _ = ffi::lua_rawgeti_(l, ffi::LUA_REGISTRYINDEX, kept.0);
        fn push_table(l, items: usize, fields: usize) = ffi::lua_createtable(l, items as c_int, fields as c_int);
        /// Pops a value and keeps it alive.
        fn keep(l) -> Kept = (Kept(ffi::lua_ref(l, -1)), ffi::lua_pop(l, 1)).0;
        fn release(l, kept: Kept) = _ = ffi::lua_unref(l, kept.0);
        /// Pops a value into the table below it, which must be one.
        fn set_item(l, position: usize) = ffi::lua_rawseti_(l, -2, position as c_int);
        /// Pops a key and a value into the table at `table`, which must be one.
        fn set_pair(l, table: i32) = ffi::lua_rawset(l, table);
        /// Pops a metatable for the value at `index`.
        fn set_metatable(l, index: i32) = _ = ffi::lua_setmetatable(l, index);
        /// Pushes the metatable of the value at `index`, if it has one.
        fn push_metatable(l, index: i32) -> bool = ffi::lua_getmetatable(l, index) != 0;
        /// Pushes upvalue number `n`, from 1, of the function at `index`, if it has one.
        fn push_upvalue(l, index: i32, n: i32) -> bool = !ffi::lua_getupvalue(l, index, n).is_null();
        fn length(l, index: i32) -> usize = ffi::lua_objlen(l, index);
        fn address(l, index: i32) -> usize = ffi::lua_topointer(l, index).addr();
        fn call(l, arguments: i32, results: i32) = ffi::lua_call(l, arguments, results);
        fn type_name(l, index: i32) -> &'static str = CStr::from_ptr(ffi::lua_typename(l, ffi::lua_type(l, index))).to_str().unwrap_or("value");
        /// Pushes the native for `__index`, or with `is_call` for `__namecall`.
        fn push_member_access(l, is_call: bool) = ffi::lua_pushcfunction(l, if is_call { run_member::<true> } else { run_member::<false> });
        fn name_class(l, class: u8, name: &'static CStr) = ffi::lua_setlightuserdataname(l, class.into(), name.as_ptr());
        fn bytes_in_use(l) -> usize = ffi::lua_totalbytes(l, -1);
        fn collect_garbage(l) = _ = ffi::lua_gc(l, ffi::LUA_GCCOLLECT, 0);
        fn pause_collector(l, paused: bool) = _ = ffi::lua_gc(l, if paused { ffi::LUA_GCSTOP } else { ffi::LUA_GCRESTART }, 0);
        /// Runs the library function that the running native was made to wrap, on the same arguments.
        fn call_wrapped(l) -> i32 = ffi::lua_tocfunction(l, ffi::lua_upvalueindex(2)).map_or(0, |wrapped| wrapped(l));
    }

    /// # Safety
    /// `state` is a thread that is running Lua code. Each such carries the pointer, and `Shared` outlives them all.
    #[inline]
    unsafe fn of(state: *mut lua_State) -> Stack<'a> {
        // SAFETY: as above.
        Stack(state, unsafe { &*ffi::lua_getthreaddata(state).cast() })
    }

    #[inline(always)]
    fn answer(self, native: Native) -> c_int {
        native(self).unwrap_or_else(|error| self.raise(error))
    }

    /// The class and index of the handle at `index`. The class is 0 for any other value.
    #[inline]
    pub fn handle(self, index: i32) -> (u8, u32) {
        // SAFETY: this gives null for what is no light userdata.
        let bits = unsafe { ffi::lua_tolightuserdata(self.0, index) }.addr();
        (bits as u8 & 7, (bits >> 3) as u32)
    }

    #[inline]
    pub fn runtime(self) -> &'a Runtime {
        &self.1.runtime
    }

    #[inline]
    pub fn slot(self, index: i32) -> Slot<'a> {
        // SAFETY: each accessor is used on the type that it is for.
        unsafe {
            match ffi::lua_type(self.0, index) {
                ffi::LUA_TNONE | ffi::LUA_TNIL => Slot::Nil,
                ffi::LUA_TBOOLEAN => Slot::Bool(ffi::lua_toboolean(self.0, index) != 0),
                ffi::LUA_TNUMBER => Slot::Number(ffi::lua_tonumber(self.0, index)),
                ffi::LUA_TLIGHTUSERDATA => {
                    let (class, index) = self.handle(index);
                    Slot::Handle(class, index)
                }
                ffi::LUA_TTABLE => Slot::Table,
                ffi::LUA_TFUNCTION => Slot::Function,
                ffi::LUA_TSTRING => {
                    let mut length = 0;
                    let start = ffi::lua_tolstring(self.0, index, &raw mut length);
                    Slot::Bytes(std::slice::from_raw_parts(start.cast(), length))
                }
                _ => Slot::Other,
            }
        }
    }

    #[inline]
    pub fn is_table(self, index: i32) -> bool {
        // SAFETY: any index that is occupied or above the top may be asked for its type.
        unsafe { ffi::lua_type(self.0, index) == ffi::LUA_TTABLE }
    }

    /// A key as a message names it.
    pub fn to_text(self, index: i32) -> String {
        match self.slot(index) {
            Slot::Bytes(bytes) => String::from_utf8_lossy(&bytes[..bytes.len().min(100)]).into_owned(),
            Slot::Number(number) => format!("[{number}]"),
            _ => format!("[a {}]", self.type_name(index)),
        }
    }

    /// The number that [`atom_of`] gave the string at `index`, or the method being called; negative if none.
    #[inline]
    pub fn atom(self, index: Option<i32>) -> i32 {
        let mut atom = -1;
        // SAFETY: both leave `atom` alone when there is no string.
        unsafe {
            match index {
                Some(index) => ffi::lua_tostringatom(self.0, index, &raw mut atom),
                None => ffi::lua_namecallatom(self.0, &raw mut atom),
            }
        };
        atom
    }

    pub fn method_name(self) -> String {
        // SAFETY: the name is null or a C string that lives for the call.
        unsafe { text_at(ffi::lua_namecallatom(self.0, null_mut())).unwrap_or_default() }
    }

    /// Pushes a field of the table at `table`, without metamethods; nil if that is no table.
    pub fn push_field(self, table: i32, key: &str) -> Slot<'a> {
        if self.is_table(table) {
            self.push_text(key);
            // SAFETY: it is a table, and a relative index has moved by the key.
            unsafe { ffi::lua_rawget(self.0, if table < 0 { table - 1 } else { table }) };
        } else {
            self.push_nil();
        }
        self.slot(-1)
    }

    /// Pushes an item of the table at `table`; nil if that is no table.
    #[inline]
    pub fn push_item(self, table: i32, position: usize) {
        // SAFETY: it is a table.
        if self.is_table(table) {
            _ = unsafe { ffi::lua_rawgeti_(self.0, table, position as c_int) }
        } else {
            self.push_nil()
        }
    }

    /// Calls `each` for every pair of the table at the absolute index `table`, with key and value on top of the stack.
    #[inline]
    pub fn each_pair<E>(self, table: i32, mut each: impl FnMut() -> Result<(), E>) -> Result<(), E> {
        let (top, mut cursor) = (self.top(), if self.is_table(table) { 0 } else { -1 });
        self.reserve(8);
        while cursor >= 0 {
            // SAFETY: it is a table, and there is room for the pair.
            cursor = unsafe { ffi::lua_rawiter(self.0, table, cursor) };
            let outcome = if cursor >= 0 { each() } else { Ok(()) };
            self.set_top(top);
            outcome?;
        }
        Ok(())
    }

    pub fn freeze(self, index: i32) {
        if self.is_table(index) {
            // SAFETY: it is a table.
            unsafe { ffi::lua_setreadonly(self.0, index, 1) }
        }
    }

    /// Pushes a native function. If it `wraps`, it pops the library function that [`Stack::call_wrapped`] will run.
    pub fn push_native(self, name: &'static CStr, native: Native, wraps: bool) {
        // SAFETY: the upvalues are pushed here, and `run_native` reads the first as the type that it was made from.
        unsafe {
            ffi::lua_pushlightuserdata(self.0, native as *mut c_void);
            ffi::lua_insert(self.0, if wraps { -2 } else { -1 });
            ffi::lua_pushcclosurek(self.0, run_native, name.as_ptr(), 1 + c_int::from(wraps), None);
        }
    }

    /// The function so many calls up the stack, or with a negative `level` the one at that index.
    pub fn site(self, level: i32) -> Option<Site> {
        // SAFETY: `lua_Debug` is plain data, and its strings are read while their function lives.
        unsafe {
            let mut info: ffi::lua_Debug = std::mem::zeroed();
            (ffi::lua_getinfo(self.0, level, c"slnp".as_ptr(), &raw mut info) != 0).then(|| Site {
                chunk: text_at(info.source).filter(|_| info.currentline >= 0),
                line: info.currentline.max(1) as usize,
                name: text_at(info.name),
                prototype: info.bytecodeid.max(0) as usize,
            })
        }
    }

    /// Lends the running hook's frame. `None` while scripts are loading.
    #[inline]
    pub fn with_frame<R>(self, body: impl FnOnce(Option<&mut Frame<'_, '_>>) -> R) -> R {
        let shared = self.1;
        let (lent, _thread) = (Restore::after(&shared.frame, null_mut()), Restore::after(&shared.thread, self.0));
        // SAFETY: by rule 3 the pointer is live, and no other reference to the frame is in use.
        body(unsafe { lent.1.as_mut() })
    }

    /// Runs `body` on a fresh stack in a protected call. `None` if a Lua error ended it.
    pub fn protected<R>(self, body: impl FnOnce(Stack<'_>) -> R) -> Option<R> {
        self.with_handler(|handler| self.run_protected(handler, 0, || {}, body))
    }

    /// Pushes the error handler and makes room, for `body` to make protected calls. Nothing here can raise an error.
    #[inline]
    fn with_handler<R>(self, body: impl FnOnce(i32) -> Option<R>) -> Option<R> {
        let top = self.top();
        // SAFETY: this one reports a failure instead of raising it.
        (unsafe { ffi::lua_checkstack(self.0, 8) } != 0).then_some(())?;
        self.push_kept(Kept(self.1.entry.get().0));
        let result = body(top + 1);
        self.set_top(top);
        result
    }

    /// Runs `body` on a fresh stack that holds what `arguments` pushes, which must not allocate.
    fn run_protected<R>(
        self,
        handler: i32,
        count: i32,
        arguments: impl FnOnce(),
        body: impl FnOnce(Stack<'_>) -> R,
    ) -> Option<R> {
        let (mut body, mut result) = (Some(body), None);
        let mut closure: &mut dyn FnMut(Stack<'_>) = &mut |stack| result = body.take().map(|body| body(stack));
        self.push_kept(Kept(self.1.entry.get().1));
        arguments();
        // SAFETY: `closure` outlives the call.
        unsafe {
            ffi::lua_pushlightuserdata(self.0, (&raw mut closure).cast());
            ffi::lua_pcall(self.0, count + 1, 0, handler);
        }
        result
    }

    /// Raises the error as a Lua string. The diagnostic waits in the runtime for the handler to pick up.
    #[cold]
    fn raise(self, error: crate::Diagnostic) -> ! {
        self.reserve(1);
        self.push_text(error.message());
        self.runtime().raised.set(Some(error));
        // SAFETY: by rule 1 a protected call is under way.
        unsafe { ffi::lua_error(self.0) }
    }
}

unsafe fn text_at(start: *const c_char) -> Option<String> {
    // SAFETY: the caller gives null or a C string.
    (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) }.to_string_lossy().into_owned())
}

unsafe extern "C-unwind" fn run_closure(state: *mut lua_State) -> c_int {
    // SAFETY: only `run_protected` calls this function, which no script can reach, with this last argument.
    let (stack, closure) =
        unsafe { (Stack::of(state), &mut *ffi::lua_tolightuserdata(state, -1).cast::<&mut dyn FnMut(Stack<'_>)>()) };
    stack.pop();
    closure(stack);
    0
}

unsafe extern "C-unwind" fn run_native(state: *mut lua_State) -> c_int {
    // SAFETY: `push_native` made the upvalue from a `Native`, and scripts cannot change upvalues.
    let native = unsafe {
        std::mem::transmute::<*mut c_void, Native>(ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(1)))
    };
    // SAFETY: Lua is calling.
    unsafe { Stack::of(state) }.answer(native)
}

/// The two natives behind nearly every call of the API have entry points of their own, which need no upvalue.
unsafe extern "C-unwind" fn run_member<const IS_CALL: bool>(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling.
    unsafe { Stack::of(state) }.answer(if IS_CALL { super::api::call_method } else { super::api::index })
}

unsafe extern "C-unwind" fn interrupt(state: *mut lua_State, collector_phase: c_int) {
    // The collector also calls this, at points where no error may be raised.
    if collector_phase < 0 {
        // SAFETY: Lua is calling.
        let stack = unsafe { Stack::of(state) };
        super::budget::step(stack).unwrap_or_else(|breach| stack.raise(breach));
    }
}

unsafe extern "C-unwind" fn allocated(
    state: *mut lua_State,
    _: *mut c_void,
    before: usize,
    after: usize,
    _: u8,
    kind: c_int,
    _: c_int,
) {
    // SAFETY: the thread data is null, on a thread of mlua's own, or the pointer set in `State::new`.
    if let Some(shared) = unsafe { ffi::lua_getthreaddata(state).cast::<Shared>().as_ref() } {
        shared.runtime.budget.count_bytes(after.saturating_sub(before), kind == ffi::LUA_TSTRING);
    }
}

unsafe extern "C-unwind" fn thread_created(parent: *mut lua_State, thread: *mut lua_State) {
    if !parent.is_null() {
        // SAFETY: both are live threads.
        unsafe { ffi::lua_setthreaddata(thread, ffi::lua_getthreaddata(parent)) }
    }
}

/// Luau asks once for each string, and keeps the answer with it. That makes finding a member an array lookup.
unsafe extern "C-unwind" fn atom_of(_: *mut lua_State, start: *const c_char, length: usize) -> i16 {
    // SAFETY: Luau passes a string and its length.
    super::api::atom_of(unsafe { std::slice::from_raw_parts(start.cast(), length) })
}
