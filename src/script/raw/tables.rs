//! Tables, without their metamethods. Writing to a frozen one raises a Lua error.

use std::ffi::c_int;

use mlua::ffi;

use super::layout::Table;
use super::{Handle, Host, Slot, Stack};

impl<H: Host> Stack<'_, H> {
    #[inline]
    pub fn push_table(self, items: usize, fields: usize) {
        let size = |count: usize| c_int::try_from(count).unwrap_or(c_int::MAX);
        // SAFETY: the sizes are not negative, and Luau refuses one that is too large.
        unsafe { ffi::lua_createtable(self.thread(), size(items), size(fields)) }
    }

    /// Overwrites the items of the table on top with handles of one class, as far as its array part reaches.
    #[inline]
    pub fn set_handles(self, class: u8, indices: impl Iterator<Item = u32>) {
        for (position, index) in indices.enumerate() {
            // SAFETY: the table is on the stack, and has that item. A light userdata is nothing to the collector.
            unsafe {
                let table = self.value(-1).pointer_if::<Table>(ffi::LUA_TTABLE).as_ref();
                let Some(table) = table.filter(|table| position < table.item_count as usize) else { return };
                table.items.add(position).write(Handle { class, index }.to_value());
            }
        }
    }

    /// Pops a value into the table below it.
    #[inline]
    pub fn set_item(self, position: usize) {
        self.require_table(-2);
        // SAFETY: it is a table, with a value above it.
        unsafe { ffi::lua_rawseti_(self.thread(), -2, position as c_int) }
    }

    /// Pops a key and a value into the table at `table`.
    #[inline]
    pub fn set_pair(self, table: i32) {
        // A table that is counted from the top, and is not the top, shows that there are two values.
        if table >= -1 {
            self.require(-2);
        }
        self.require_table(table);
        // SAFETY: it is a table, and there are two values.
        unsafe { ffi::lua_rawset(self.thread(), table) }
    }

    /// Pops a key, and pushes what the table at `table` has under it; nil if that is no table.
    #[inline]
    pub fn look_up(self, table: i32) -> Slot {
        self.require(-1);
        if self.is_table(table) {
            // SAFETY: it is a table, and there is a key.
            unsafe { ffi::lua_rawget(self.thread(), table) };
        } else {
            self.pop();
            self.push_nil();
        }
        self.slot(-1)
    }

    /// Pushes a field of the table at `table`; nil if that is no table.
    pub fn push_field(self, table: i32, key: &str) -> Slot {
        self.push_text(key);
        self.look_up(if table < 0 { table - 1 } else { table })
    }

    /// Pushes an item of the table at `table`; nil if that is no table.
    #[inline]
    pub fn push_item(self, table: i32, position: usize) {
        if self.is_table(table) {
            // SAFETY: it is a table.
            unsafe { ffi::lua_rawgeti_(self.thread(), table, position as c_int) };
        } else {
            self.push_nil();
        }
    }

    /// Calls `each` for every pair of the table at the absolute index `table`, with key and value on top of the stack.
    #[inline]
    pub fn each_pair<E>(self, table: i32, mut each: impl FnMut() -> Result<(), E>) -> Result<(), E> {
        let top = self.top();
        let mut cursor = 0;
        while self.is_table(table) {
            // SAFETY: it is a table, and Luau checks the cursor against its size.
            cursor = unsafe { ffi::lua_rawiter(self.thread(), table, cursor) };
            if cursor < 0 {
                break;
            }
            let outcome = each();
            self.set_top(top);
            outcome?;
        }
        Ok(())
    }

    /// The place in the hash part of a key that the table on top has.
    pub(super) fn node_of(self, key: &str) -> usize {
        self.require_table(-1);
        let top = self.top();
        let mut cursor = 0;
        loop {
            // SAFETY: it is a table. The cursor comes back past the pair, and counts the items and then the nodes.
            unsafe {
                cursor = ffi::lua_rawiter(self.thread(), top, cursor);
                assert!(cursor > 0, "the table has no key `{key}`");
                let is_it = self.with_bytes(-2, |found| found == key.as_bytes()) == Some(true);
                self.set_top(top);
                if is_it {
                    return (cursor - 1 - (*self.value(top).pointer_if::<Table>(ffi::LUA_TTABLE)).item_count) as usize;
                }
            }
        }
    }

    /// Pushes a copy of the table at `index`, which is not frozen.
    pub fn push_clone(self, index: i32) {
        self.require_table(index);
        // SAFETY: it is a table.
        unsafe { ffi::lua_clonetable(self.thread(), index) }
    }

    /// Makes a table read-only. Any other value is left alone.
    pub fn freeze(self, index: i32) {
        if self.is_table(index) {
            // SAFETY: it is a table.
            unsafe { ffi::lua_setreadonly(self.thread(), index, 1) }
        }
    }

    pub fn is_frozen(self, index: i32) -> bool {
        // SAFETY: it is a table.
        self.is_table(index) && unsafe { ffi::lua_getreadonly(self.thread(), index) } != 0
    }

    /// Promises that the library is unchanged for the chunks that have this table as their globals, which makes them faster.
    pub fn mark_safe_globals(self, index: i32) {
        self.require_table(index);
        // SAFETY: it is a table. A broken promise only makes a chunk see the function that was there first.
        unsafe { ffi::lua_setsafeenv(self.thread(), index, 1) }
    }

    /// Pops a table or nil as the metatable of the table at `index`, or of all handles if that holds one.
    pub fn set_metatable(self, index: i32) {
        self.require(-1);
        assert!(matches!(self.slot(-1), Slot::Table | Slot::Nil), "a metatable is a table or nil");
        self.require(index);
        let kind = self.value(index).kind;
        assert!(matches!(kind, ffi::LUA_TTABLE | ffi::LUA_TLIGHTUSERDATA), "only tables and handles get a metatable");
        // SAFETY: both are checked.
        unsafe { ffi::lua_setmetatable(self.thread(), index) };
    }

    /// Pushes the metatable of the value at `index`, if it has one.
    #[inline]
    pub fn push_metatable(self, index: i32) -> bool {
        // SAFETY: the index is checked.
        self.holds(index) && unsafe { ffi::lua_getmetatable(self.thread(), index) } != 0
    }
}
