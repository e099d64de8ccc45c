//! The Lua API as lua-language-server reads it.

use super::lua_types::{ALIASES, DECLARATIONS, Signature, TABLES, described};
use crate::content::Hook;
use crate::script::{Class, Member};

pub(super) fn annotations() -> String {
    let mut blocks = vec![include_str!("text/globals.lua").to_owned()];
    blocks.extend(ALIASES.map(|[name, meaning, doc]| format!("---{doc}\n---@alias {name} {meaning}\n")));
    for table in TABLES {
        let fields: String = table.fields.iter().map(|[name, of, doc]| field(name, of, doc)).collect();
        blocks.push(format!("---{}\n---@class {}\n{fields}", table.doc, table.name));
    }
    for class in Class::ALL {
        let (name, doc) = described(class);
        let (methods, fields): (Vec<&Member>, _) = class.members().partition(|member| member.is_method());
        let mut fields: String = fields.iter().map(|member| field(member.name, member.signature, member.doc)).collect();
        let mut methods: Vec<String> = methods
            .iter()
            .map(|member| method(name, member.name, &Signature::parse(member.signature), member.doc))
            .collect();
        if class == Class::Own {
            fields.extend(DECLARATIONS.map(|[name, of, doc]| field(name, of, doc)));
            // As methods, and not as fields, the hooks give their parameters' types to the scripts that define them.
            methods.extend(Hook::ALL.iter().map(|hook| method(name, hook.name(), &Signature::of(*hook), hook.doc())));
        }
        let holder = if methods.is_empty() { String::new() } else { format!("local {name} = {{}}\n") };
        blocks.push(format!("---{doc}\n---@class {name}\n{fields}{holder}"));
        blocks.extend(methods);
    }
    blocks.join("\n")
}

/// The description has a line of its own, where it cannot be taken for more of the type.
fn field(name: &str, of: &str, doc: &str) -> String {
    format!("---{}\n---@field {name} {of}\n", doc.trim())
}

fn method(class: &str, name: &str, signature: &Signature, doc: &str) -> String {
    let mut lines = vec![format!("---{}", doc.trim())];
    lines.extend(signature.parameters.iter().any(|(_, of)| *of == "T[]").then(|| "---@generic T".to_owned()));
    lines.extend(signature.parameters.iter().map(|(name, of)| format!("---@param {name} {of}")));
    lines.extend(signature.result.map(|result| format!("---@return {result}")));
    lines.push(format!("function {class}:{name}({}) end\n", signature.names()));
    lines.join("\n")
}
