//! Making functions, and calling them.

use std::ffi::{CStr, CString, c_int, c_void};

use mlua::ffi;

use super::{Bytecode, Host, Native, Stack, callbacks};

/// The free slots that Luau's own functions count on.
const FRAME_SLOTS: c_int = 20;
/// Functions outside these may yield, or read upvalues, and so cannot run in another native's frame.
const WRAPPABLE_LIBRARIES: [&str; 4] = ["math", "string", "table", "utf8"];
const WRAPPABLE_GLOBALS: [&str; 3] = ["setmetatable", "tostring", "unpack"];

impl<H: Host> Stack<'_, H> {
    /// Pushes a chunk as a function whose globals are the table at `globals`. False, with a message pushed instead, if
    /// Luau cannot load it.
    pub fn push_chunk(self, name: &str, bytecode: &Bytecode, globals: i32) -> bool {
        self.require_table(globals);
        let name = CString::new(name).unwrap_or_default();
        let bytes = bytecode.bytes();
        // SAFETY: the bytecode is the compiler's, and the globals are a table.
        unsafe { ffi::luau_load(self.thread(), name.as_ptr(), bytes.as_ptr().cast(), bytes.len(), globals) == 0 }
    }

    pub fn push_native(self, name: &'static CStr, native: Native<H>) {
        // SAFETY: `run_native` reads the upvalue as the type that it is made from here.
        unsafe {
            ffi::lua_pushlightuserdata(self.thread(), native as *mut c_void);
            ffi::lua_pushcclosurek(self.thread(), callbacks::run_native::<H>, name.as_ptr(), 1, None);
        }
    }

    /// Pushes the native for `__index`, or with `is_call` for `__namecall`.
    pub fn push_member_access(self, is_call: bool) {
        let function = if is_call { callbacks::run_method::<H> } else { callbacks::run_index::<H> };
        // SAFETY: neither reads an upvalue.
        unsafe { ffi::lua_pushcfunction(self.thread(), function) }
    }

    /// Pushes a native in which [`Stack::call_wrapped`] runs a function of Luau's own: a global, or one of a library.
    pub fn push_wrapper(self, library: Option<&str>, name: &'static CStr, native: Native<H>) {
        let key = name.to_str().unwrap_or_default();
        let is_wrappable =
            library.map_or(WRAPPABLE_GLOBALS.contains(&key), |library| WRAPPABLE_LIBRARIES.contains(&library));
        assert!(is_wrappable, "`{key}` cannot be wrapped");
        let top = self.top();
        self.push_globals();
        if let Some(library) = library {
            self.push_field(-1, library);
        }
        self.push_field(-1, key);
        // The tables may have been changed, but a function keeps the name that Luau gave it.
        let is_luaus =
            self.function_site().is_some_and(|site| site.chunk.is_none() && site.name.as_deref() == Some(key));
        assert!(is_luaus && !self.push_upvalue(-1, 1) && !is_yieldable(key), "`{key}` is not Luau's own");
        self.replace(top + 1);
        self.set_top(top + 1);
        // SAFETY: `run_native` reads the first upvalue as the type that it is made from here.
        unsafe {
            ffi::lua_pushlightuserdata(self.thread(), native as *mut c_void);
            ffi::lua_insert(self.thread(), -2);
            ffi::lua_pushcclosurek(self.thread(), callbacks::run_native::<H>, name.as_ptr(), 2, None);
        }
    }

    /// Runs the function that the running native wraps, on the same arguments, and gives the number of its results.
    #[inline]
    pub fn call_wrapped(self) -> i32 {
        self.check_may_call();
        // SAFETY: only `push_wrapper` gives a native a second upvalue, and it checked that function. It gets its room.
        unsafe {
            let Some(wrapped) = ffi::lua_tocfunction(self.thread(), ffi::lua_upvalueindex(2)) else { return 0 };
            ffi::lua_rawcheckstack(self.thread(), FRAME_SLOTS);
            wrapped(self.thread())
        }
    }

    /// Calls the function below so many arguments, and leaves so many results in their place.
    pub fn call(self, arguments: u16, results: u16) {
        self.check_may_call();
        self.require(-1 - i32::from(arguments));
        // SAFETY: the function and its arguments are there, and Luau makes room for the results.
        unsafe { ffi::lua_call(self.thread(), arguments.into(), results.into()) }
    }

    /// Pushes a field of the value at `index` as Lua code would read it, through `__index`.
    pub fn index(self, index: i32, key: &str) {
        self.check_may_call();
        self.require(index);
        self.push_text(key);
        // SAFETY: there is a value and a key. Luau raises an error for a value that cannot be indexed.
        unsafe { ffi::lua_gettable(self.thread(), if index < 0 { index - 1 } else { index }) };
    }

    #[inline]
    fn check_may_call(self) {
        assert!(!self.shared().is_poisoned.get(), "a panic has left this Lua state unusable");
    }

    /// Pushes upvalue number `n`, from 1, of the function at `index`, if it has one.
    pub fn push_upvalue(self, index: i32, n: i32) -> bool {
        // SAFETY: the index is checked, and Luau checks the type and the number.
        self.holds(index) && !unsafe { ffi::lua_getupvalue(self.thread(), index, n) }.is_null()
    }
}

/// The names of the standard library's functions that have continuations or yield.
fn is_yieldable(name: &str) -> bool {
    ["pcall", "xpcall", "resume", "yield", "wrap"].contains(&name)
}
