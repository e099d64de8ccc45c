//! Skillforge as a C library: a thin skin over the RPC methods. The header is generated from this file.
#![warn(clippy::undocumented_unsafe_blocks)]

mod callbacks;
mod engines;
mod options;

use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;

use serde_json::json;
use skillforge::rpc::Error;

use self::callbacks::Host;

const INVALID_REQUEST: i32 = -32600;
const INTERNAL: i32 = -32603;

/// A set of loaded mods, and the sessions that are open on it.
pub struct EngineHandle;

/// The game while it waits for a callback. It is good only on that callback's thread, until the callback returns.
pub struct ContextHandle;

/// Runs one of the host's actions or functions. `call_json` is `{"kind": "action", "name": ..., "arguments": {...}}`
/// or `{"kind": "function", "name": ..., "arguments": [...]}`.
///
/// It must return: it may not throw or `longjmp`. Simulations call functions from several threads at once.
pub type Callback =
    Option<unsafe extern "C" fn(user_data: *mut c_void, context: *mut ContextHandle, call_json: *const c_char)>;

/// The library's version, such as "0.1.0". It is not to be freed.
#[unsafe(no_mangle)]
pub extern "C" fn sf_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Loads mods. The options "{}" load those that are built in.
///
/// Gives null if the options are wrong, and then stores a message in `*error`; otherwise it stores null there.
/// A broken mod is no failure: it is left out, and the method `diagnostics` says why.
///
/// # Safety
/// `options_json` is null or a C string. `error` is null or can be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_open(options_json: *const c_char, error: *mut *mut c_char) -> *mut EngineHandle {
    // SAFETY: as above.
    unsafe { sf_open_with_callback(options_json, None, null_mut(), error) }
}

/// As `sf_open`, with a callback for the actions and functions that the option "callbacks" names.
///
/// # Safety
/// As for `sf_open`. `callback` and `user_data` stay good until `sf_close` has returned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_open_with_callback(
    options_json: *const c_char,
    callback: Callback,
    user_data: *mut c_void,
    error: *mut *mut c_char,
) -> *mut EngineHandle {
    // SAFETY: as above.
    let (options, host) = unsafe { (bytes(options_json), Host::new(callback, user_data)) };
    let open = || {
        let options = options.ok_or("the options are a null pointer; pass \"{}\" for the defaults")?;
        options::load(options, host).map(engines::add)
    };
    let opened = guarded(open).unwrap_or_else(|| Err("loading met a fault in the library".to_owned()));
    if !error.is_null() {
        // SAFETY: as above.
        unsafe { error.write(opened.as_ref().err().map_or(null_mut(), |message| give(message))) };
    }
    opened.map_or(null_mut(), std::ptr::without_provenance_mut)
}

/// Answers a JSON-RPC 2.0 request or batch. It never gives null: whatever is wrong gets an error reply, and a request
/// without an "id" gets an empty text.
///
/// Calls on one session take turns, and calls on different sessions run side by side. A callback may not call this.
///
/// # Safety
/// `request_json` is null or a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_call(engine: *mut EngineHandle, request_json: *const c_char) -> *mut c_char {
    // SAFETY: as above.
    let request = unsafe { bytes(request_json) };
    reply(request, |request| {
        // The session that the callback serves is locked, and the call might wait for it for ever.
        if callbacks::is_running() {
            return Err("a callback cannot call the engine; use its context, or call after it has returned");
        }
        engines::with(engine.addr(), |server| server.handle(request)).ok_or("the engine is null, or has been closed")
    })
}

/// Frees a text that this library gave.
///
/// # Safety
/// `text` is null, or came from this library and has not been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_free(text: *mut c_char) {
    if !text.is_null() {
        // SAFETY: `give` made it. Its length was noted there, so the host may have written to it.
        unsafe {
            let start = text.cast::<u8>().sub(size_of::<usize>());
            let length = start.cast::<usize>().read_unaligned();
            drop(Box::from_raw(std::ptr::slice_from_raw_parts_mut(start, length)));
        }
    }
}

/// Waits for the calls under way, stops the simulations, and frees the engine with its sessions. No callback runs
/// afterwards. To close an engine twice, or from a callback, does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn sf_close(engine: *mut EngineHandle) {
    if !callbacks::is_running() {
        guarded(|| engines::close(engine.addr()));
    }
}

/// In a callback: reads or changes the game. It is like `sf_call`, with the methods that docs/c.md lists.
///
/// # Safety
/// `request_json` is null or a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_context_call(context: *mut ContextHandle, request_json: *const c_char) -> *mut c_char {
    // SAFETY: as above.
    let request = unsafe { bytes(request_json) };
    reply(request, |request| {
        callbacks::ask(context.addr(), request).ok_or("the context is null, or is not that of the running callback")
    })
}

/// In a function's callback: sets its result, which is a number, a string, a boolean or null, as JSON.
///
/// # Safety
/// `value_json` is null or a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_context_return(context: *mut ContextHandle, value_json: *const c_char) {
    // SAFETY: as above.
    let value = unsafe { bytes(value_json) };
    guarded(|| callbacks::set_result(context.addr(), value.unwrap_or(b"null")));
}

/// In a callback: makes it fail. The message becomes a diagnostic at the line of the mod that made the call.
///
/// # Safety
/// `message` is null or a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_context_fail(context: *mut ContextHandle, message: *const c_char) {
    // SAFETY: as above.
    let message = unsafe { bytes(message) };
    guarded(|| callbacks::fail(context.addr(), &String::from_utf8_lossy(message.unwrap_or(b"the callback failed"))));
}

/// # Safety
/// `text` is null, or a C string that outlives `'a`.
unsafe fn bytes<'a>(text: *const c_char) -> Option<&'a [u8]> {
    // SAFETY: as above.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_bytes())
}

/// `None` after a panic, which must not reach C.
fn guarded<T>(run: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(run)).ok()
}

fn reply(request: Option<&[u8]>, answer: impl FnOnce(&[u8]) -> Result<Option<String>, &'static str>) -> *mut c_char {
    let error = match guarded(|| answer(request.ok_or("the request is a null pointer")?)) {
        Some(Ok(reply)) => return give(&reply.unwrap_or_default()),
        Some(Err(misuse)) => Error::new(INVALID_REQUEST, misuse),
        None => Error::new(INTERNAL, "the call met a fault in the library"),
    };
    give(&json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string())
}

/// Hands a text over to the host. Its length stands before it, since parsers such as `strtok` write zeros into text.
fn give(text: &str) -> *mut c_char {
    let length = size_of::<usize>() + text.len() + 1;
    let block = [&length.to_ne_bytes(), text.as_bytes(), b"\0"].concat().into_boxed_slice();
    Box::into_raw(block).cast::<c_char>().wrapping_add(size_of::<usize>())
}
