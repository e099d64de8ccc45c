//! The language server and `rename`. `tests/neovim/` puts a real editor in front of the same server.

#[path = "../support/mod.rs"]
mod support;

mod client;
mod completion;
mod navigation;
mod protocol;
mod rename;
mod shipped;
