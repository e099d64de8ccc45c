//! Where text comes from: folders, zips and memory, their encodings, and places in that text.

mod archive;
mod folder;
mod span;
mod text;
mod tree;

pub(crate) use folder::{Listed, list_directory};
pub(crate) use span::{SourceFile, Span};
pub(crate) use text::{Decoded, decode};
pub(crate) use tree::{Tree, extension, folder_of, is_clutter, is_loadable, read_bounded, resolve_path, stem};
