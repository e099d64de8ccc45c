//! The host's objects as Lua values.
//!
//! A handle is a light userdata, which costs no allocation and has the same place in a table in every process. A full
//! userdata has neither merit, but Luau has a quicker way to its members. That suits an object of which there is only one.

use std::ffi::{CStr, c_int, c_void};

use mlua::ffi::{self, lua_State};

use super::layout::{Userdata, Value};
use super::{Host, Stack, callbacks};

const CLASS_BITS: u32 = 3;
const CLASS_MASK: u8 = (1 << CLASS_BITS) - 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::script) struct Handle {
    /// From 1 to 7. It is also the userdata's tag.
    pub class: u8,
    pub index: u32,
}

impl Handle {
    /// The one object of a class that [`Stack::push_singleton`] has made.
    #[inline]
    pub(super) fn singleton(tag: u8) -> Handle {
        Handle { class: if tag <= CLASS_MASK { tag } else { 0 }, index: 0 }
    }

    /// Its class is 0 if the value is no handle.
    ///
    /// # Safety
    /// What the value refers to is alive.
    #[inline]
    pub(super) unsafe fn of(value: Value) -> Handle {
        if value.kind == ffi::LUA_TUSERDATA {
            // SAFETY: as above.
            return Handle::singleton(unsafe { (*value.payload.pointer.cast::<Userdata>()).tag });
        }
        let bits = value.pointer_if::<c_void>(ffi::LUA_TLIGHTUSERDATA).addr();
        Handle { class: bits as u8 & CLASS_MASK, index: (bits >> CLASS_BITS) as u32 }
    }

    #[inline]
    pub(super) fn to_value(self) -> Value {
        let class = self.class & CLASS_MASK;
        Value::light_userdata((self.index as usize) << CLASS_BITS | usize::from(class), class.into())
    }
}

type DirectIndex = unsafe extern "C-unwind" fn(*mut lua_State, *mut c_void, c_int, *mut u16, c_int);
type DirectCall = unsafe extern "C-unwind" fn(*mut lua_State, *mut c_void, c_int, *mut u16, c_int) -> c_int;

unsafe extern "C-unwind" {
    /// Luau has this, and mlua does not declare it.
    fn lua_registeruserdatadirectaccess(
        thread: *mut lua_State,
        tag: c_int,
        get: Option<DirectIndex>,
        set: Option<DirectIndex>,
        call: Option<DirectCall>,
    ) -> c_int;
}

impl<H: Host> Stack<'_, H> {
    /// Gives a new class of handles the name that `typeof` and Lua's messages use.
    pub fn name_class(self, class: u8, name: &CStr) {
        // SAFETY: the tag is in range and has no name yet, and Luau copies this one.
        unsafe {
            let is_new = || ffi::lua_getlightuserdataname(self.thread(), class.into()).is_null();
            assert!((1..=CLASS_MASK).contains(&class) && is_new(), "{class} cannot be a new class");
            ffi::lua_setlightuserdataname(self.thread(), class.into(), name.as_ptr());
        }
    }

    /// Pushes a full userdata as the one object of a new class, with a copy of the metatable on top of the stack. That
    /// table's `__index` and `__namecall` are to be from [`Stack::push_member_access`], as Luau may go past them to the host.
    pub fn push_singleton(self, class: u8, name: &CStr) {
        self.name_class(class, name);
        self.push_clone(-1);
        self.push_text("__type");
        self.push_bytes(name.to_bytes());
        self.set_pair(-3);
        self.freeze(-1);
        let get = callbacks::index_singleton::<H>;
        let call = callbacks::call_singleton::<H>;
        // SAFETY: `name_class` has checked that the tag is in range and new, and its metatable is on the stack.
        unsafe {
            ffi::lua_setuserdatametatable(self.thread(), class.into());
            lua_registeruserdatadirectaccess(self.thread(), class.into(), Some(get), None, Some(call));
            ffi::lua_newuserdatataggedwithmetatable(self.thread(), 0, class.into());
        }
    }
}
