//! The Lua sandbox and the API that it offers. This is the only module that knows of mlua.
//!
//! A Lua state holds nothing but frozen code. All that a script keeps is copied to the world as plain data when its
//! hook returns, so any state can serve any session, and a reload or a save never meets a Lua value.

mod api;
mod budget;
mod bytecode;
mod compile;
mod convert;
mod exports;
mod fault;
mod frame;
mod freeze;
mod lending;
mod library;
mod loading;
mod loops;
mod memo;
#[allow(unsafe_code)]
mod raw;
mod runtime;
mod selves;
mod setup;
mod texts;
mod vm;

pub(crate) use api::{Class, Member};
pub(crate) use compile::Program;
pub(crate) use exports::Exports;
pub(crate) use loops::strings_and_fields;
pub(crate) use vm::Vm;
