//! One field of a table that the host can set between calls, without a look-up and even if the table is frozen.

use mlua::ffi;

use super::layout::Table;
use super::{Handle, Host, Kept, Stack, State};

pub(in crate::script) struct HandleField {
    pub table: Kept,
    node: usize,
}

impl<H: Host> Stack<'_, H> {
    /// Pops a table that has a handle under this key.
    pub fn keep_handle_field(self, key: &str) -> HandleField {
        HandleField { node: self.node_of(key), table: self.keep() }
    }
}

impl<H: Host> State<H> {
    /// Gives the handle that the field had. If the table has changed so that none is there, this does nothing.
    #[inline]
    pub fn replace_handle(&self, field: &HandleField, handle: Handle) -> Handle {
        let table = field.table.value.pointer_if::<Table>(ffi::LUA_TTABLE);
        // SAFETY: this state keeps the table alive, and the node is checked. A light userdata is nothing to the collector.
        unsafe {
            if field.table.owner != self.shared().number || table.is_null() || field.node >= (*table).node_count() {
                return handle;
            }
            let value = &raw mut (*(*table).nodes.add(field.node)).value;
            if (*value).kind != ffi::LUA_TLIGHTUSERDATA {
                return handle;
            }
            Handle::of(value.replace(handle.to_value()))
        }
    }
}
