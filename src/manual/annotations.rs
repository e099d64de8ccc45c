//! The Lua API as lua-language-server reads it.

use super::lua_types::{ALIASES, DECLARATIONS, Entry, Signature, TABLES, described};
use crate::content::{DeclaredHook, Entry as _, Hook, Item, Registry};
use crate::script::{Class, Member};

pub(super) fn annotations(registry: &Registry) -> String {
    let mut blocks = vec![include_str!("text/globals.lua").to_owned(), include_str!("text/library.lua").to_owned()];
    blocks.extend(ALIASES.map(|Entry { name, lua_type, doc }| format!("---{doc}\n---@alias {name} {lua_type}\n")));
    for table in TABLES {
        let fields: String = table.fields.iter().copied().map(field).collect();
        blocks.push(format!("---{}\n---@class {}\n{fields}", table.doc, table.name));
    }
    for class in Class::ALL {
        let (name, doc) = described(class);
        let (methods, fields): (Vec<&Member>, _) = class.members().partition(|member| member.is_method);
        let mut fields: String = fields.into_iter().map(Entry::from).map(field).collect();
        let mut methods: Vec<String> = methods
            .iter()
            .map(|member| method(name, member.name, &Signature::parse(member.signature), member.doc))
            .collect();
        if class == Class::Own {
            fields.extend(DECLARATIONS.map(field));
            // As methods, and not as fields, the hooks give their parameters' types to the scripts that define them.
            methods.extend(Hook::listed().map(|hook| method(name, hook.name(), &Signature::of(hook), hook.doc())));
            methods.extend(registry.hooks.items.iter().filter_map(|hook| declared_hook(name, hook, registry)));
        }
        let holder = if methods.is_empty() { String::new() } else { format!("local {name} = {{}}\n") };
        blocks.push(format!("---{doc}\n---@class {name}\n{fields}{holder}"));
        blocks.extend(methods);
    }
    blocks.join("\n")
}

/// `None` for one that is not spelt as a Lua name. A mod's text stays within its line.
fn declared_hook(class: &str, hook: &Item<DeclaredHook>, registry: &Registry) -> Option<String> {
    let is_name = |name: &str| {
        name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && name.starts_with(|c: char| !c.is_ascii_digit())
    };
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let types: Vec<String> = hook.parameters.0.iter().map(|(_, lua_type)| one_line(lua_type)).collect();
    let own = hook.parameters.0.iter().zip(&types).map(|((name, _), lua_type)| (name.as_str(), lua_type.as_str()));
    let result = hook.result_type().map(|lua_type| one_line(lua_type) + "?");
    let signature =
        Signature { parameters: [("ctx", "Context")].into_iter().chain(own).collect(), result: result.as_deref() };
    let doc = one_line(&hook.description_at(registry, 1));
    let is_lua = is_name(hook.meta.id()) && signature.parameters.iter().all(|(name, _)| is_name(name));
    is_lua.then(|| method(class, hook.meta.id(), &signature, &doc))
}

/// The description has a line of its own, where it cannot be taken for more of the type.
fn field(Entry { name, lua_type, doc }: Entry) -> String {
    format!("---{}\n---@field {name} {lua_type}\n", doc.trim())
}

fn method(class: &str, name: &str, signature: &Signature<'_>, doc: &str) -> String {
    let mut lines = vec![format!("---{}", doc.trim())];
    if signature.parameters.iter().any(|(_, lua_type)| *lua_type == "T[]") {
        lines.push("---@generic T".to_owned());
    }
    for (name, lua_type) in &signature.parameters {
        lines.push(format!("---@param {name} {lua_type}"));
    }
    if let Some(result) = signature.result {
        lines.push(format!("---@return {result}"));
    }
    lines.push(format!("function {class}:{name}({}) end\n", signature.names()));
    lines.join("\n")
}
