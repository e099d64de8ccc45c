//! How the pinned Luau lays out values, threads, strings and tables in memory.
//!
//! A call of its C API that reads or pushes one value takes ten to sixty instructions, and cannot be inlined. The same
//! through these types takes two to ten. Whatever allocates, or may raise an error, is left to the C API.
//!
//! Luau does not promise this layout, so an upgrade must compare it with `lobject.h`, `lstate.h` and `lgc.h`. Against a
//! build with other options, [`matches_luau`] tries each of the types in every new state.

use std::ffi::{c_int, c_uint, c_void};
use std::mem::MaybeUninit;

use mlua::ffi::{self, lua_State};

/// A value holds a whole vector, to which a host may give a fourth part with a feature of mlua.
const EXTRA_WORDS: usize = size_of::<mlua::Vector>() / size_of::<f32>() - 2;
/// The marks of an object that the collector has not reached in this cycle, and of one that it has finished with.
const WHITES: u8 = 0b11;
const BLACK: u8 = 1 << 2;
/// In a string whose atom has not been asked for yet.
pub(super) const UNASKED_ATOM: i16 = i16::MIN;

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub payload: Payload,
    /// The first is a light userdata's tag.
    extra: [MaybeUninit<c_int>; EXTRA_WORDS],
    /// One of `LUA_TNIL` and its kin, which says what the payload is.
    pub kind: c_int,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) union Payload {
    pub pointer: *mut c_void,
    pub number: f64,
    pub truth: c_int,
}

impl Value {
    pub const NIL: Value = Value::new(ffi::LUA_TNIL, Payload { number: 0.0 });
    /// What a slot that is not there reads as.
    pub const NONE: Value = Value::new(ffi::LUA_TNONE, Payload { number: 0.0 });

    #[inline]
    const fn new(kind: c_int, payload: Payload) -> Value {
        Value { payload, extra: [MaybeUninit::uninit(); EXTRA_WORDS], kind }
    }

    #[inline]
    pub fn boolean(truth: bool) -> Value {
        Value::new(ffi::LUA_TBOOLEAN, Payload { truth: truth.into() })
    }

    #[inline]
    pub fn number(number: f64) -> Value {
        Value::new(ffi::LUA_TNUMBER, Payload { number })
    }

    /// Its pointer is never followed.
    #[inline]
    pub fn light_userdata(bits: usize, tag: c_int) -> Value {
        let pointer = std::ptr::without_provenance_mut(bits);
        let mut value = Value::new(ffi::LUA_TLIGHTUSERDATA, Payload { pointer });
        value.extra[0].write(tag);
        value
    }

    /// Whether its payload points to a [`Header`].
    #[inline]
    pub fn is_collected(self) -> bool {
        self.kind >= ffi::LUA_TSTRING
    }

    /// Null unless it is of this kind, which must be one whose payload is a pointer.
    #[inline]
    pub fn pointer_if<T>(self, kind: c_int) -> *mut T {
        // SAFETY: such a kind has that field set.
        if self.kind == kind { unsafe { self.payload.pointer.cast() } } else { std::ptr::null_mut() }
    }
}

/// What every collected object starts with.
#[repr(C)]
pub(super) struct Header {
    kind: u8,
    marks: u8,
    memory_category: u8,
}

impl Header {
    #[inline]
    pub fn is_white(&self) -> bool {
        self.marks & WHITES != 0
    }

    /// If so, the collector must be told when the object gains a reference to one that is white.
    #[inline]
    pub fn is_black(&self) -> bool {
        self.marks & BLACK != 0
    }
}

/// A `lua_State`.
#[repr(C)]
pub(super) struct Thread {
    pub header: Header,
    flags: [u8; 4],
    /// The first free slot.
    pub top: *mut Value,
    /// The running function's first slot.
    pub base: *mut Value,
    global: *mut c_void,
    pub call: *mut Call,
    bounds_of_stack_and_calls: [*mut c_void; 4],
    sizes_of_stack_and_calls: [c_int; 2],
    native_call_counts: [u16; 2],
    cached_slot: c_int,
    globals_upvalues_and_next: [*mut c_void; 3],
    /// The name in the last method call, or null.
    pub method_name: *mut Text,
    finalizers: *mut c_void,
    /// What `lua_setthreaddata` has set.
    pub data: *mut c_void,
}

/// The start of a `CallInfo`.
#[repr(C)]
pub(super) struct Call {
    base: *mut Value,
    function: *mut Value,
    /// The end of the slots that the function may fill.
    pub limit: *mut Value,
}

/// A `TString`, whose bytes follow it.
#[repr(C)]
pub(super) struct Text {
    header: Header,
    pub atom: i16,
    next: *mut Text,
    hash: c_uint,
    pub length: c_uint,
    bytes: [u8; 0],
}

impl Text {
    /// # Safety
    /// The string lives for `'a`.
    #[inline]
    pub unsafe fn bytes<'a>(text: *const Text) -> &'a [u8] {
        // SAFETY: as above. Luau never changes the bytes of a finished string.
        unsafe { std::slice::from_raw_parts((&raw const (*text).bytes).cast(), (*text).length as usize) }
    }
}

/// The start of a `Udata`.
#[repr(C)]
pub(super) struct Userdata {
    header: Header,
    pub tag: u8,
}

/// The start of a `LuaTable`.
#[repr(C)]
pub(super) struct Table {
    pub header: Header,
    /// A bit for each metamethod that it is known not to have.
    pub absent_metamethods: u8,
    pub is_frozen: u8,
    is_safe_globals: u8,
    log_of_node_count: u8,
    node_mask: u8,
    pub item_count: c_int,
    /// Where the search for a free node, or else for the length, starts.
    pub hint: c_int,
    pub metatable: *mut Table,
    /// The array part.
    pub items: *mut Value,
    /// The hash part. All tables without one share a single empty node, which is read-only.
    pub nodes: *mut Node,
}

impl Table {
    #[inline]
    pub fn node_count(&self) -> usize {
        1 << self.log_of_node_count
    }
}

#[repr(C)]
pub(super) struct Node {
    pub value: Value,
    key: MaybeUninit<Value>,
}

/// Whether what the C API has made reads the same through these types.
///
/// # Safety
/// A native is running on `thread`, inside a protected call.
pub(super) unsafe fn matches_luau(thread: *mut lua_State) -> bool {
    const TAG: u8 = 100;
    // SAFETY: a native has room for these pushes. No pointer is followed before what leads to it has been confirmed.
    unsafe {
        let before = ffi::lua_gettop(thread);
        ffi::lua_createtable(thread, 1, 2);
        for key in [c"one", c"another"] {
            ffi::lua_pushnumber(thread, 2.5);
            ffi::lua_rawsetfield(thread, -2, key.as_ptr());
        }
        ffi::lua_pushnumber(thread, 1.5);
        ffi::lua_rawseti_(thread, -2, 1);
        ffi::lua_setreadonly(thread, -1, 1);
        ffi::lua_pushstring_(thread, c"text".as_ptr());
        ffi::lua_newuserdatatagged(thread, 0, TAG.into());

        let fields = thread.cast::<Thread>();
        let does_thread_match = (*fields).data == ffi::lua_getthreaddata(thread)
            && (*fields).top == (*fields).base.wrapping_add(before as usize + 3)
            && (*(*fields).call).base == (*fields).base;
        let pushed = |index: c_int, kind| (*(*fields).top.offset(index as isize)).pointer_if::<c_void>(kind);
        let is_at = |index, kind| pushed(index, kind).cast_const() == ffi::lua_topointer(thread, index);
        let holds = |value: *mut Value, number| (*value).kind == ffi::LUA_TNUMBER && (*value).payload.number == number;
        let does_table_match = |table: *mut Table| {
            ((*table).is_frozen, (*table).item_count, (*table).node_count()) == (1, 1, 2)
                && (*table).metatable.is_null()
                && holds((*table).items, 1.5)
                && holds(&raw mut (*(*table).nodes.add(1)).value, 2.5)
        };
        let does_text_match = |text: *mut Text| (*text).length == 4 && Text::bytes(text) == b"text";
        let does_all_match = does_thread_match
            && is_at(-3, ffi::LUA_TTABLE)
            && is_at(-2, ffi::LUA_TSTRING)
            && does_table_match(pushed(-3, ffi::LUA_TTABLE).cast())
            && does_text_match(pushed(-2, ffi::LUA_TSTRING).cast())
            && pushed(-1, ffi::LUA_TUSERDATA).cast::<Userdata>().as_ref().is_some_and(|userdata| userdata.tag == TAG);
        ffi::lua_settop(thread, before);
        does_all_match
    }
}
