//! What modders are handed: the JSON Schema, the Lua annotations and the reference pages, all generated from the
//! code, and mods as files and zips.

mod annotations;
mod editor;
mod fields_page;
mod lua_page;
mod lua_types;
mod markdown;
mod package;
mod schema;

pub use editor::editor_files;
pub use package::{Package, shipped_files};
pub use schema::json_schema;
#[cfg(feature = "workbench")]
pub(crate) use schema::{settings_name, value_name};
