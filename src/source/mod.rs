//! Where text comes from: folders, zips and memory, their encodings, and places in that text.

mod archive;
mod folder;
mod paths;
mod portable;
mod span;
mod text;
mod tree;

pub(crate) use folder::{Listed, list_directory};
pub use paths::display_path;
pub(crate) use paths::{
    composed, extension, fold_path, folder_of, is_clutter, is_loadable, is_picture, media_type, resolve_path, stem,
};
pub(crate) use span::{SourceFile, Span};
pub(crate) use text::{Decoded, decode};
pub(crate) use tree::{Remark, Tree, read_bounded};
