//! The crate's only unsafe code: a layer over Luau's C API, which knows nothing of the engine but the [`Host`] trait.
//!
//! mlua's safe calls cost a battle about twice what these do. No safe function here can cause undefined behaviour: one
//! that is misused panics, or raises a Lua error. That rests on six rules.
//!
//! 1. A [`Stack`] is handed out only for the frame of a native function, inside a protected call. A Lua error therefore
//!    unwinds Rust frames as a C++ exception, running their destructors, and is caught by Lua. Every callback is
//!    `extern "C-unwind"` for that reason.
//! 2. A [`Stack`] method checks its indices, and the types that the C API would take on trust. Room is made for each push.
//!    Nothing that points into Lua's memory outlives a call that could free it, unless it is [`Kept`]. A closure may
//!    bring a stack into a coroutine, where it can only be read, or into another state, where it can raise no error.
//! 3. The frame pointer is set only while its `&mut` is lent to the [`State`], and is taken out while in use.
//! 4. The `mlua::Lua` never leaves its [`State`], and only bytecode from Luau's own compiler is loaded.
//! 5. A panic that has unwound through Lua poisons the state, and no Lua code runs in it afterwards.
//! 6. Luau's memory is laid out as `layout.rs` says. The pin on its version sees to that.

mod atoms;
mod callbacks;
mod fields;
mod functions;
mod handles;
mod layout;
mod locale;
mod meter;
mod pushing;
mod stack;
mod state;
mod tables;
mod templates;
#[cfg(test)]
mod tests;

pub(super) use atoms::Atoms;
pub(super) use fields::HandleField;
pub(super) use handles::Handle;
pub(super) use locale::CLocale;
pub(super) use meter::Meter;
pub(super) use stack::{Calls, Slot, Stack};
pub(super) use state::{Argument, Bytecode, Kept, State};
pub(super) use templates::Template;

/// What runs on top of a [`State`].
pub(super) trait Host: Sized + Send + 'static {
    /// What the natives act on during one call into Lua.
    type Frame<'a, 'b: 'a>;
    type Error;

    /// Takes an error that is about to be raised, and gives the string that Lua is to see.
    fn raising(&self, error: Self::Error) -> String;

    /// The error handler of every protected call. It runs where the error was raised, with the error as its argument.
    fn on_error(stack: Stack<'_, Self>) -> Result<i32, Self::Error>;

    /// Called when the [`Meter`]'s alarm is reached.
    fn on_alarm(calls: Calls<'_, Self>) -> Result<(), Self::Error>;

    /// The natives for `__index` and `__namecall`, which [`Stack::push_member_access`] pushes. They also get their first
    /// argument as [`Stack::handle`] reads it, and the [atom](Stack::atom) of the member's name.
    fn index(stack: Stack<'_, Self>, subject: Handle, atom: i32) -> Result<i32, Self::Error>;
    fn call_method(stack: Stack<'_, Self>, subject: Handle, atom: i32) -> Result<i32, Self::Error>;
}

/// What [`Stack::lend_frame`] runs. As it must serve for any lifetimes, nothing of the frame can outlast the loan.
pub(super) trait Borrower<H: Host, R> {
    fn borrow<'a, 'b: 'a>(self, frame: Option<&mut H::Frame<'a, 'b>>) -> R;
}

/// A function that Lua can call. It gives the number of results that it pushed.
pub(super) type Native<H> = for<'a> fn(Stack<'a, H>) -> Result<i32, <H as Host>::Error>;
