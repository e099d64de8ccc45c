//! Pushing values, and keeping them. Room is made for each, or a Lua error is raised.

use mlua::ffi;

use super::layout::Value;
use super::{Handle, Host, Kept, Stack};

impl<H: Host> Stack<'_, H> {
    /// # Safety
    /// What the value refers to is alive, and belongs to this state.
    #[inline]
    pub(super) unsafe fn push_value(self, value: Value) {
        let fields = self.fields_to_change();
        // SAFETY: the thread is live. The slot that is written is within the frame.
        unsafe {
            let slot = (*fields).top;
            let may_need_marking = value.is_collected() && (*fields).header.is_black();
            if slot >= (*(*fields).call).limit || may_need_marking {
                self.push_placeholder().write(value);
            } else {
                slot.write(value);
                (*fields).top = slot.add(1);
            }
        }
    }

    /// Has Luau make room and tell the collector, which it does not run. Gives the new slot.
    #[cold]
    #[inline(never)]
    fn push_placeholder(self) -> *mut Value {
        // SAFETY: the registry is always there, and the caller overwrites it at once.
        unsafe {
            ffi::lua_pushvalue(self.thread(), ffi::LUA_REGISTRYINDEX);
            (*self.fields_to_change()).top.sub(1)
        }
    }

    #[inline]
    pub fn push_nil(self) {
        // SAFETY: it refers to nothing.
        unsafe { self.push_value(Value::NIL) }
    }

    #[inline]
    pub fn push_bool(self, truth: bool) {
        // SAFETY: it refers to nothing.
        unsafe { self.push_value(Value::boolean(truth)) }
    }

    #[inline]
    pub fn push_number(self, number: f64) {
        // SAFETY: it refers to nothing.
        unsafe { self.push_value(Value::number(number)) }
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
    pub fn push_handle(self, handle: Handle) {
        // SAFETY: it refers to nothing.
        unsafe { self.push_value(handle.to_value()) }
    }

    #[inline]
    pub fn push_copy(self, index: i32) {
        let value = self.value(index);
        // SAFETY: the stack keeps it alive.
        unsafe { self.push_value(if value.kind == ffi::LUA_TNONE { Value::NIL } else { value }) }
    }

    /// A value that another state keeps is pushed as nil.
    #[inline]
    pub fn push_kept(self, kept: &Kept) {
        if kept.owner == self.shared().number {
            // SAFETY: this state's registry keeps it alive.
            unsafe { self.push_value(kept.value) }
        } else {
            std::hint::cold_path();
            self.push_nil();
        }
    }

    /// Pops a value and keeps it alive.
    pub fn keep(self) -> Kept {
        self.require(-1);
        // SAFETY: there is a value.
        let reference = unsafe { ffi::lua_ref(self.thread(), -1) };
        let value = self.value(-1);
        self.pop();
        Kept { value, reference, owner: self.shared().number }
    }

    pub fn release(self, kept: Kept) {
        self.shared().release(kept);
    }

    pub fn push_globals(self) {
        // SAFETY: this index is always there.
        unsafe { ffi::lua_pushvalue(self.thread(), ffi::LUA_GLOBALSINDEX) }
    }
}
