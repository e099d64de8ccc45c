//! What is generated from the code: the JSON Schema, the Lua annotations and the reference pages.

mod schema;

pub use schema::json_schema;
