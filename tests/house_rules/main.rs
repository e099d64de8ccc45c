//! The rules of `docs/architecture.md` that a machine can check.
//!
//! Each check is a function from one source file to its offences. It is run on all of `src/`, and on small samples
//! that show what it catches and what it lets pass.

mod boundaries;
mod content;
mod layers;
mod source;
mod statements;
