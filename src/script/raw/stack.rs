//! The stack of the native call that is running. Indices count from 1, or from the top if they are negative.

use std::ffi::{CStr, c_char, c_int};
use std::ptr::{NonNull, null_mut};

use mlua::ffi::{self, lua_State};

use super::layout::{Text, Thread, UNASKED_ATOM, Value};
use super::state::{Restore, Running, Shared};
use super::{Borrower, Handle, Host, Meter};

/// What a stack slot holds.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::script) enum Slot {
    Nil,
    Bool(bool),
    Number(f64),
    /// [`Stack::with_bytes`] reads it.
    Text,
    Handle(Handle),
    Table,
    Function,
    Other,
}

/// A function on the call stack, or one given as a value.
pub(in crate::script) struct Site {
    /// The chunk's name; `None` for a native function.
    pub chunk: Option<String>,
    pub line: usize,
    pub name: Option<String>,
    /// Its position among the functions of its chunk's bytecode.
    pub prototype: usize,
}

pub(in crate::script) struct Stack<'a, H: Host> {
    thread: *mut lua_State,
    shared: &'a Shared<H>,
}

/// The calls under way: all that may be looked at in the middle of a Lua function.
pub(in crate::script) struct Calls<'a, H: Host>(Stack<'a, H>);

impl<H: Host> Clone for Stack<'_, H> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H: Host> Copy for Stack<'_, H> {}

impl<H: Host> Clone for Calls<'_, H> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H: Host> Copy for Calls<'_, H> {}

impl<'a, H: Host> From<Stack<'a, H>> for Calls<'a, H> {
    fn from(stack: Stack<'a, H>) -> Self {
        Calls(stack)
    }
}

impl<'a, H: Host> Calls<'a, H> {
    pub fn host(self) -> &'a H {
        self.0.host()
    }

    pub fn meter(self) -> &'a Meter {
        self.0.meter()
    }

    /// The function so many calls up from the running one.
    pub fn site(self, level: u16) -> Option<Site> {
        self.0.site(level.into())
    }
}

/// The state behind it.
impl<'a, H: Host> Stack<'a, H> {
    /// # Safety
    /// `thread` is a live thread of the state that `shared` belongs to. Before the stack reaches the host, the rules at
    /// the top of the module must hold.
    #[inline]
    pub(super) unsafe fn new(thread: *mut lua_State, shared: &'a Shared<H>) -> Self {
        Stack { thread, shared }
    }

    /// For all that changes the stack, which only the running thread of its state can take.
    #[inline]
    pub(super) fn fields_to_change(self) -> *mut Thread {
        if self.shared.thread.get() != self.thread {
            not_running();
        }
        self.thread.cast()
    }

    /// For all that may also raise an error, which must not unwind through the calls of another state.
    #[inline]
    pub(super) fn thread(self) -> *mut lua_State {
        if !Running::is(self.shared.number) {
            not_running();
        }
        self.fields_to_change().cast()
    }

    #[inline]
    pub(super) fn shared(self) -> &'a Shared<H> {
        self.shared
    }

    #[inline]
    pub fn host(self) -> &'a H {
        &self.shared.host
    }

    #[inline]
    pub fn meter(self) -> &'a Meter {
        &self.shared.meter
    }

    /// Lends the frame of the call into Lua. `None` if it has none, or that is lent already.
    #[inline]
    pub fn lend_frame<R>(self, borrower: impl Borrower<H, R>) -> R {
        let lent = Restore::after(&self.shared.frame, null_mut());
        // SAFETY: by rule 3 the pointer is null or live, and no other reference to the frame is in use.
        borrower.borrow(unsafe { lent.old.cast::<H::Frame<'_, '_>>().as_mut() })
    }

    /// Runs `body` on a fresh stack in a protected call. `None` if a Lua error ended it.
    pub fn protected<R>(self, body: impl FnOnce(Stack<'_, H>) -> R) -> Option<R> {
        self.shared.protected(body)
    }

    pub fn bytes_in_use(self) -> usize {
        // SAFETY: -1 asks for all categories.
        unsafe { ffi::lua_totalbytes(self.thread, -1) }
    }

    pub fn collect_garbage(self) {
        // SAFETY: any native may.
        unsafe { ffi::lua_gc(self.thread(), ffi::LUA_GCCOLLECT, 0) };
    }

    pub fn pause_collector(self, paused: bool) {
        // SAFETY: any native may.
        unsafe { ffi::lua_gc(self.thread(), if paused { ffi::LUA_GCSTOP } else { ffi::LUA_GCRESTART }, 0) };
    }
}

/// Indices.
impl<H: Host> Stack<'_, H> {
    #[inline]
    pub fn top(self) -> i32 {
        let fields = self.thread.cast::<Thread>();
        // SAFETY: the thread is live, and both point into its stack.
        unsafe { (*fields).top.offset_from_unsigned((*fields).base) as i32 }
    }

    /// [`Value::NONE`] if there is no such slot. What it refers to lives for as long as the slot holds it.
    #[inline]
    pub(super) fn value(self, index: i32) -> Value {
        let top = self.top();
        let offset = if index > 0 { index - 1 } else { top + index } as u32;
        if offset >= top as u32 {
            return Value::NONE;
        }
        // SAFETY: the thread is live, and that slot is occupied.
        unsafe { (*self.thread.cast::<Thread>()).base.add(offset as usize).read() }
    }

    /// Whether the C API may be given this index. Luau's own, such as the registry's, lie below all that a frame can hold.
    #[inline]
    pub(super) fn holds(self, index: i32) -> bool {
        index > ffi::LUA_REGISTRYINDEX && self.value(index).kind != ffi::LUA_TNONE
    }

    #[inline]
    #[track_caller]
    pub(super) fn require(self, index: i32) {
        assert!(self.holds(index), "the Lua stack has no slot {index}");
    }

    #[inline]
    #[track_caller]
    pub(super) fn require_table(self, index: i32) {
        assert!(self.is_table(index), "slot {index} of the Lua stack holds no table");
    }

    /// Drops values, or adds nils.
    #[inline]
    pub fn set_top(self, top: i32) {
        assert!(top >= 0, "a stack cannot have {top} slots");
        if top <= self.top() {
            let fields = self.fields_to_change();
            // SAFETY: that is within the frame.
            unsafe { (*fields).top = (*fields).base.add(top as usize) };
        } else {
            // SAFETY: Luau makes room, or raises an error.
            unsafe { ffi::lua_settop(self.thread(), top) }
        }
    }

    #[inline]
    pub fn pop(self) {
        self.set_top(self.top() - 1);
    }

    /// Pops a value into the slot at `index`.
    pub fn replace(self, index: i32) {
        self.require(index);
        // SAFETY: the slot is occupied, and so there is a top one.
        unsafe { ffi::lua_replace(self.thread(), index) }
    }
}

/// Reading. A slot that is not there reads as nil.
impl<H: Host> Stack<'_, H> {
    #[inline]
    pub fn slot(self, index: i32) -> Slot {
        let value @ Value { kind, payload, .. } = self.value(index);
        // SAFETY: each field of the payload is read for the kind that has it, and the stack keeps the value alive.
        unsafe {
            match kind {
                ffi::LUA_TNONE | ffi::LUA_TNIL => Slot::Nil,
                ffi::LUA_TBOOLEAN => Slot::Bool(payload.truth != 0),
                ffi::LUA_TNUMBER => Slot::Number(payload.number),
                ffi::LUA_TLIGHTUSERDATA | ffi::LUA_TUSERDATA => Slot::Handle(Handle::of(value)),
                ffi::LUA_TSTRING => Slot::Text,
                ffi::LUA_TTABLE => Slot::Table,
                ffi::LUA_TFUNCTION => Slot::Function,
                _ => Slot::Other,
            }
        }
    }

    /// Its class is 0 if the value is no handle.
    #[inline]
    pub fn handle(self, index: i32) -> Handle {
        // SAFETY: the stack keeps the value alive.
        unsafe { Handle::of(self.value(index)) }
    }

    #[inline]
    pub fn is_table(self, index: i32) -> bool {
        self.value(index).kind == ffi::LUA_TTABLE
    }

    pub fn type_name(self, index: i32) -> &'static str {
        // SAFETY: every type, and no value too, has a static name.
        unsafe { CStr::from_ptr(ffi::lua_typename(self.thread, self.value(index).kind)) }.to_str().unwrap_or("value")
    }

    /// Reads a string; `None` for any other value. No stack is `Send`, so `read` holds none to pop the string with.
    #[inline]
    pub fn with_bytes<R>(self, index: i32, read: impl FnOnce(&[u8]) -> R + Send) -> Option<R> {
        let text = self.text(index)?;
        // SAFETY: the string lives for as long as it is on the stack.
        Some(read(unsafe { Text::bytes(text.as_ptr()) }))
    }

    #[inline]
    fn text(self, index: i32) -> Option<NonNull<Text>> {
        NonNull::new(self.value(index).pointer_if(ffi::LUA_TSTRING))
    }

    /// The same for a string that is UTF-8.
    #[inline]
    pub fn with_text<R>(self, index: i32, read: impl FnOnce(&str) -> R + Send) -> Option<R> {
        self.with_bytes(index, |bytes| {
            // SAFETY: ASCII is UTF-8. Nearly all texts are short ids, for which this is the far quicker check.
            let ascii = bytes.is_ascii().then(|| unsafe { std::str::from_utf8_unchecked(bytes) });
            ascii.or_else(|| std::str::from_utf8(bytes).ok()).map(read)
        })?
    }

    /// Of a string or a table.
    #[inline]
    pub fn length(self, index: i32) -> usize {
        match self.with_bytes(index, <[u8]>::len) {
            Some(length) => length,
            // SAFETY: it is a table.
            None if self.is_table(index) => unsafe { ffi::lua_objlen(self.thread, index) },
            None => 0,
        }
    }

    /// Tells apart the tables and functions that are alive.
    pub fn address(self, index: i32) -> usize {
        // SAFETY: the index is checked.
        if self.holds(index) { unsafe { ffi::lua_topointer(self.thread, index) }.addr() } else { 0 }
    }

    /// The number of the string at `index`, which no other has in this state; negative if it has none.
    #[inline]
    pub fn atom(self, index: i32) -> i32 {
        // SAFETY: the string is on the stack.
        match self.text(index).map_or(-1, |text| unsafe { text.as_ref() }.atom) {
            UNASKED_ATOM => self.ask_for_atom(index),
            atom => atom.into(),
        }
    }

    #[cold]
    fn ask_for_atom(self, index: i32) -> i32 {
        self.require(index);
        let mut atom = -1;
        // SAFETY: the index is checked.
        unsafe { ffi::lua_tostringatom(self.thread, index, &raw mut atom) };
        atom
    }

    /// The same for the name of the method that is being called.
    #[inline]
    pub(super) fn method_atom(self) -> i32 {
        // SAFETY: the name is null, or a string that its thread keeps alive.
        match unsafe { (*self.thread.cast::<Thread>()).method_name.as_ref() }.map_or(-1, |name| name.atom) {
            UNASKED_ATOM => self.ask_for_method_atom(),
            atom => atom.into(),
        }
    }

    #[cold]
    fn ask_for_method_atom(self) -> i32 {
        let mut atom = -1;
        // SAFETY: the thread is live.
        unsafe { ffi::lua_namecallatom(self.thread, &raw mut atom) };
        atom
    }

    pub fn method_name(self) -> String {
        // SAFETY: the name is null, or a C string that its thread keeps alive.
        unsafe { text_at(ffi::lua_namecallatom(self.thread, null_mut())).unwrap_or_default() }
    }

    /// The function on top of the stack.
    pub fn function_site(self) -> Option<Site> {
        self.site(-1)
    }

    fn site(self, level: c_int) -> Option<Site> {
        // SAFETY: Luau checks the level. `lua_Debug` is plain data, and its strings are read while their function lives.
        unsafe {
            let mut info: ffi::lua_Debug = std::mem::zeroed();
            (ffi::lua_getinfo(self.thread, level, c"slnp".as_ptr(), &raw mut info) != 0).then(|| Site {
                chunk: text_at(info.source).filter(|_| info.currentline >= 0),
                line: info.currentline.max(1) as usize,
                name: text_at(info.name),
                prototype: info.bytecodeid.max(0) as usize,
            })
        }
    }
}

#[cold]
fn not_running() -> ! {
    panic!("this Lua stack is not the one that is running");
}

/// # Safety
/// `start` is null or a C string.
unsafe fn text_at(start: *const c_char) -> Option<String> {
    // SAFETY: as above.
    (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) }.to_string_lossy().into_owned())
}
