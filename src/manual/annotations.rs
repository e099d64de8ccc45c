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
        if class == Class::Own {
            fields.extend(DECLARATIONS.map(|[name, of, doc]| field(name, of, doc)));
            fields.extend(Hook::ALL.iter().copied().map(hook));
        }
        let holder = if methods.is_empty() { String::new() } else { format!("local {name} = {{}}\n") };
        blocks.push(format!("---{doc}\n---@class {name}\n{fields}{holder}"));
        blocks.extend(methods.into_iter().map(|member| method(name, member)));
    }
    blocks.join("\n")
}

/// The description has a line of its own, where it cannot be taken for more of the type.
fn field(name: &str, of: &str, doc: &str) -> String {
    format!("---{}\n---@field {name} {of}\n", doc.trim())
}

fn hook(hook: Hook) -> String {
    let signature = Signature::parse(hook.signature()).after(&[("self", "Behavior"), ("ctx", "Context")]);
    field(hook.name(), &format!("fun{signature}"), hook.doc())
}

fn method(class: &str, member: &Member) -> String {
    let signature = Signature::parse(member.signature);
    let mut lines = vec![format!("---{}", member.doc.trim())];
    lines.extend(member.signature.contains(" T[]").then(|| "---@generic T".to_owned()));
    lines.extend(signature.parameters.iter().map(|(name, of)| format!("---@param {name} {of}")));
    lines.extend(signature.result.map(|result| format!("---@return {result}")));
    lines.push(format!("function {class}:{}({}) end\n", member.name, signature.names()));
    lines.join("\n")
}
