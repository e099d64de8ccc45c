//! The reference of the Lua API, in Markdown.

use super::lua_types::{ALIASES, DECLARATIONS, Entry, Signature, TABLES, described};
use super::markdown::{code, table};
use crate::content::{Hook, Runs};
use crate::script::{Class, Member};

const HOOK_GROUPS: [(Runs, &str); 8] = [
    (Runs::InAnyBattle, "In any battle"),
    (Runs::InClashes, "In a clash"),
    (Runs::InEncounters, "In an encounter"),
    (Runs::OnBuffs, "For buffs, in and out of battles"),
    (Runs::Anywhere, "For buffs anywhere, and for skills in battles"),
    (Runs::OnAbilities, "For an ability's affects"),
    (Runs::AsPolicy, "For a character's or a ruleset's policy"),
    (Runs::AsRule, "Rules that a ruleset's script can replace"),
];

pub(super) fn lua_page() -> String {
    let mut page = include_str!("text/lua-api.md").to_owned();
    page += "\n## Hooks\n\nA type that ends in `?` may be nil. A hook that returns nil changes nothing.\n";
    for (runs, heading) in HOOK_GROUPS {
        let rows = Hook::listed().filter(|hook| hook.runs() == runs).map(|hook| {
            let signature = Signature::of(hook);
            [code(&format!("{}{signature}", hook.name())), hook.doc().to_owned()]
        });
        page += &format!("\n### {heading}\n{}", table(["Hook", "When"], rows));
    }
    page += &format!("\n### Beside the hooks\n{}", fields(DECLARATIONS));
    page.extend(Class::ALL.map(members));
    page += "\n## Other types\n";
    page += &table(["Name", "Values", "Meaning"], ALIASES.map(row));
    for plain in TABLES {
        page += &format!("\n### {}\n\n{}\n{}", plain.name, plain.doc, fields(plain.fields.iter().copied()));
    }
    page
}

fn members(class: Class) -> String {
    let (name, doc) = described(class);
    let variable = class.variable();
    let (methods, plain): (Vec<&Member>, _) = class.members().partition(|member| member.is_method);
    let mut text = format!("\n## {variable}\n\n{doc} Its type is `{name}`.\n");
    text += &fields(plain.into_iter().map(Entry::from));
    if !methods.is_empty() {
        let row =
            |member: &Member| [code(&format!("{variable}:{}{}", member.name, member.signature)), member.doc.into()];
        text += &table(["Method", "Meaning"], methods.into_iter().map(row));
    }
    text
}

fn fields(fields: impl IntoIterator<Item = Entry>) -> String {
    table(["Field", "Type", "Meaning"], fields.into_iter().map(row))
}

fn row(entry: Entry) -> [String; 3] {
    [code(entry.name), code(entry.lua_type), entry.doc.to_owned()]
}
