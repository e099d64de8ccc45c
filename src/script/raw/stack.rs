//! The stack of the native call that is running. Indices count from 1, or from the top if they are negative.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null_mut;

use mlua::ffi::{self, lua_State};

use super::state::{Restore, Running, Shared};
use super::{Borrower, Handle, Host, Kept, Meter};

/// The slots that every native's frame has, whether or not they are occupied.
pub(super) const FRAME_SLOTS: c_int = 20;
/// The bits of a light userdata that hold a handle's class.
const CLASS_BITS: u32 = 3;
const CLASS_MASK: u8 = (1 << CLASS_BITS) - 1;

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

    /// For all that changes the stack or may raise an error, which only the running thread can take.
    #[inline]
    pub(super) fn thread(self) -> *mut lua_State {
        if !Running::is(self.thread) {
            not_running();
        }
        self.thread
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

    /// Gives a class of handles the name that `typeof` and Lua's messages use, unless it has one.
    pub fn name_class(self, class: u8, name: &CStr) {
        let tag = c_int::from(class & CLASS_MASK);
        // SAFETY: the tag is in range, and Luau copies the name.
        unsafe {
            if ffi::lua_getlightuserdataname(self.thread, tag).is_null() {
                ffi::lua_setlightuserdataname(self.thread(), tag, name.as_ptr());
            }
        }
    }
}

/// Indices.
impl<H: Host> Stack<'_, H> {
    #[inline]
    pub fn top(self) -> i32 {
        // SAFETY: the thread is live.
        unsafe { ffi::lua_gettop(self.thread) }
    }

    /// Whether the C API may be asked about this index. It reads an empty slot of the frame as no value.
    #[inline]
    pub(super) fn is_readable(self, index: i32) -> bool {
        (1..=FRAME_SLOTS).contains(&index) || self.holds(index)
    }

    #[inline]
    fn holds(self, index: i32) -> bool {
        // Luau's own indices, such as the registry's, lie below the most that a frame can hold.
        index != 0 && index > ffi::LUA_REGISTRYINDEX && index.unsigned_abs() <= self.top().unsigned_abs()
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
        // SAFETY: Luau makes room, or raises an error.
        unsafe { ffi::lua_settop(self.thread(), top) }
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
    fn type_of(self, index: i32) -> c_int {
        // SAFETY: the index is checked.
        if self.is_readable(index) { unsafe { ffi::lua_type(self.thread, index) } } else { ffi::LUA_TNONE }
    }

    #[inline]
    pub fn slot(self, index: i32) -> Slot {
        // SAFETY: the index is checked.
        if self.is_readable(index) { unsafe { self.slot_unchecked(index) } } else { Slot::Nil }
    }

    /// # Safety
    /// The index is readable.
    #[inline]
    pub(super) unsafe fn slot_unchecked(self, index: i32) -> Slot {
        // SAFETY: each accessor is used on the type that it is for.
        unsafe {
            match ffi::lua_type(self.thread, index) {
                ffi::LUA_TNONE | ffi::LUA_TNIL => Slot::Nil,
                ffi::LUA_TBOOLEAN => Slot::Bool(ffi::lua_toboolean(self.thread, index) != 0),
                ffi::LUA_TNUMBER => Slot::Number(ffi::lua_tonumber(self.thread, index)),
                ffi::LUA_TLIGHTUSERDATA => Slot::Handle(handle_of(ffi::lua_tolightuserdata(self.thread, index))),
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
        // SAFETY: the index is checked, and this gives null for what is no light userdata.
        handle_of(if self.is_readable(index) {
            unsafe { ffi::lua_tolightuserdata(self.thread, index) }
        } else {
            null_mut()
        })
    }

    #[inline]
    pub fn is_table(self, index: i32) -> bool {
        self.type_of(index) == ffi::LUA_TTABLE
    }

    pub fn type_name(self, index: i32) -> &'static str {
        // SAFETY: every type, and no value too, has a static name.
        unsafe { CStr::from_ptr(ffi::lua_typename(self.thread, self.type_of(index))) }.to_str().unwrap_or("value")
    }

    /// Reads a string; `None` for any other value. No stack is `Send`, so `read` holds none to pop the string with.
    #[inline]
    pub fn with_bytes<R>(self, index: i32, read: impl FnOnce(&[u8]) -> R + Send) -> Option<R> {
        if self.type_of(index) != ffi::LUA_TSTRING {
            return None;
        }
        let mut length = 0;
        // SAFETY: it is a string, which lives for as long as it is on the stack.
        let bytes = unsafe {
            let start = ffi::lua_tolstring(self.thread, index, &raw mut length);
            std::slice::from_raw_parts(start.cast(), length)
        };
        Some(read(bytes))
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
        // SAFETY: the index is checked.
        if self.is_readable(index) { unsafe { ffi::lua_objlen(self.thread, index) } } else { 0 }
    }

    /// Tells apart the tables and functions that are alive.
    pub fn address(self, index: i32) -> usize {
        // SAFETY: the index is checked.
        if self.is_readable(index) { unsafe { ffi::lua_topointer(self.thread, index) }.addr() } else { 0 }
    }

    /// The number of the string at `index`, which no other has in this state; negative if it has none.
    #[inline]
    pub fn atom(self, index: i32) -> i32 {
        let mut atom = -1;
        if self.is_readable(index) {
            // SAFETY: the index is checked, and this leaves `atom` alone for what is no string.
            unsafe { ffi::lua_tostringatom(self.thread, index, &raw mut atom) };
        }
        atom
    }

    /// The same for the name of the method that is being called.
    #[inline]
    pub fn method_atom(self) -> i32 {
        let mut atom = -1;
        // SAFETY: this leaves `atom` alone when there is no such name.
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

/// Pushing. Luau makes room for each value, or raises an error.
impl<H: Host> Stack<'_, H> {
    #[inline]
    pub fn push_nil(self) {
        // SAFETY: by rule 2.
        unsafe { ffi::lua_pushnil(self.thread()) }
    }

    #[inline]
    pub fn push_bool(self, truth: bool) {
        // SAFETY: by rule 2.
        unsafe { ffi::lua_pushboolean(self.thread(), truth.into()) }
    }

    #[inline]
    pub fn push_number(self, number: f64) {
        // SAFETY: by rule 2.
        unsafe { ffi::lua_pushnumber(self.thread(), number) }
    }

    #[inline]
    pub fn push_bytes(self, bytes: &[u8]) {
        // SAFETY: Luau copies them.
        unsafe { ffi::lua_pushlstring_(self.thread(), bytes.as_ptr().cast(), bytes.len()) }
    }

    #[inline]
    pub fn push_text(self, text: &str) {
        self.push_bytes(text.as_bytes());
    }

    #[inline]
    pub fn push_handle(self, Handle { class, index }: Handle) {
        let class = class & CLASS_MASK;
        let bits = std::ptr::without_provenance_mut((index as usize) << CLASS_BITS | usize::from(class));
        // SAFETY: the tag is in range, and the pointer is never followed.
        unsafe { ffi::lua_pushlightuserdatatagged(self.thread(), bits, class.into()) }
    }

    /// Pushes a list of handles of one class.
    #[inline]
    pub fn push_handles(self, class: u8, indices: impl ExactSizeIterator<Item = u32> + Send) {
        self.push_table(indices.len(), 0);
        for (position, index) in (1..).zip(indices) {
            self.push_handle(Handle { class, index });
            // SAFETY: the table is below the handle. The iterator is `Send`, so it holds no stack to change that with.
            unsafe { ffi::lua_rawseti_(self.thread(), -2, position) };
        }
    }

    #[inline]
    pub fn push_copy(self, index: i32) {
        // SAFETY: the index is checked.
        if self.is_readable(index) { unsafe { ffi::lua_pushvalue(self.thread(), index) } } else { self.push_nil() }
    }

    /// A value that another state keeps is pushed as nil.
    #[inline]
    pub fn push_kept(self, kept: &Kept) {
        let reference = if kept.owner == self.shared.number { kept.reference } else { ffi::LUA_REFNIL };
        // SAFETY: the registry is a table.
        unsafe { ffi::lua_rawgeti_(self.thread(), ffi::LUA_REGISTRYINDEX, reference) };
    }

    /// Pops a value and keeps it alive.
    pub fn keep(self) -> Kept {
        self.require(-1);
        // SAFETY: there is a value.
        let reference = unsafe { ffi::lua_ref(self.thread(), -1) };
        self.pop();
        Kept { reference, owner: self.shared.number }
    }

    pub fn release(self, kept: Kept) {
        self.shared.release(kept);
    }

    pub fn push_globals(self) {
        // SAFETY: this index is always there.
        unsafe { ffi::lua_pushvalue(self.thread(), ffi::LUA_GLOBALSINDEX) }
    }
}

#[cold]
fn not_running() -> ! {
    panic!("this Lua stack is not the one that is running");
}

#[inline]
fn handle_of(pointer: *mut c_void) -> Handle {
    Handle { class: pointer.addr() as u8 & CLASS_MASK, index: (pointer.addr() >> CLASS_BITS) as u32 }
}

/// # Safety
/// `start` is null or a C string.
unsafe fn text_at(start: *const c_char) -> Option<String> {
    // SAFETY: as above.
    (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) }.to_string_lossy().into_owned())
}
