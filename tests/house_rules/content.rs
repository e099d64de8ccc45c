//! The engine names no content: no string in it is the id of something that a shipped mod defines.

use std::collections::BTreeSet;

use skillforge::Engine;

use crate::source::{Offence, Source, assert_all_sources_pass, assert_samples, string_value};

/// Words that a module uses in a sense of its own, and that a shipped mod happens to have as an id too.
const HOMONYMS: &[(&str, &[&str])] = &[
    // The categories of an effect, after which the shipped effects are named.
    ("content/kinds/effect", &["no_damage", "no_dots", "no_debuffs", "remove_all_debuffs", "remove_all_dots"]),
    // The method of a unit, and not the skill.
    ("script/api/field", &["revive"]),
    // The scenario of that name, and not the ruleset.
    ("cli/serve", &["arena"]),
];

#[test]
fn the_engine_names_no_content() {
    let ids = shipped_ids();
    assert_all_sources_pass(|source| check(source, &ids));
}

#[test]
fn every_shipped_id_would_be_caught() {
    let ids = shipped_ids();
    assert!(ids.len() > 200, "{}", ids.len());
    for id in &ids {
        let code = format!("fn f() -> bool {{ matches!(skill.id(), {id:?}) }}");
        assert_samples(|source| check(source, &ids), &[("sample.rs", &code)], &[]);
    }
    let caught = [("sample.rs", "const A: &str = r\"surge\";"), ("sample.rs", "const A: &str = \"has(lucky_7)\";")];
    let allowed = [("sample.rs", "/// \"surge\", lucky_7\nconst SURGE: &str = \"a surge of lucky_77\"; // \"surge\"")];
    assert_samples(|source| check(source, &ids), &caught, &allowed);
}

/// Of every kind, but without what the engine defines by itself, such as the ruleset `default`.
fn shipped_ids() -> BTreeSet<String> {
    let ids = |engine: Engine| -> BTreeSet<String> {
        engine.kinds().iter().flat_map(|kind| engine.ids(kind).unwrap()).map(|id| id.to_string()).collect()
    };
    &ids(Engine::builder().shipped_mods().load()) - &ids(Engine::builder().load())
}

fn check(source: &Source, ids: &BTreeSet<String>) -> Vec<Offence> {
    let is_homonym = |word: &str| HOMONYMS.iter().any(|(module, words)| source.is_in(module) && words.contains(&word));
    let mut offences = Vec::new();
    for token in source.flat_tokens() {
        let Some(text) = string_value(&token) else { continue };
        // Within a longer text, an id of one word is just English.
        let inner_ids = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.contains('_'));
        if let Some(id) = inner_ids.chain([text.as_str()]).find(|word| ids.contains(*word) && !is_homonym(word)) {
            offences.push(Offence::new(token.span(), format!("`{id}` is the id of shipped content")));
        }
    }
    offences
}
