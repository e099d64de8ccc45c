//! Each module imports only from those that `lib.rs` declares above it.

use std::collections::HashMap;

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

use crate::source::{Offence, Source, assert_all_sources_pass, assert_samples, is_mark, is_word, string_value};

#[test]
fn each_module_imports_only_from_those_above_it() {
    let layers = Layers::declared_in(include_str!("../../src/lib.rs"));
    assert_all_sources_pass(|source| layers.check(source));
}

#[test]
fn an_import_from_below_is_caught_however_it_is_written() {
    let layers =
        Layers::declared_in("mod top; mod middle; pub mod low; pub use low::{Low, a::B as C}; pub use top::Top;");
    let caught = [
        ("middle.rs", "use crate::low::Low;"),
        ("middle.rs", "use crate::Low;"),
        ("middle.rs", "use crate::{Top, C};"),
        ("middle.rs", "use crate::{top::{a, b}, low::{self, c}};"),
        ("middle.rs", "use {std::fmt, crate::low};"),
        ("middle.rs", "use crate::*;"),
        ("middle.rs", "use crate as root;"),
        ("middle.rs", "use crate::{self as root};"),
        ("middle/mod.rs", "use super::low::Low;"),
        ("middle/a.rs", "use super::super::Low;"),
        ("middle/a.rs", "use super::{b, super::low};"),
        ("middle.rs", "mod inner { use super::super::low; }"),
        ("middle.rs", "fn f() -> Vec<crate::Low> {}"),
        ("middle.rs", "fn f() { format!(\"{}\", crate::low::name()); }"),
        ("middle.rs", "macro_rules! m { () => { $crate::Low::new() } }"),
        ("middle.rs", "#[serde(with = \"crate::low::text\")] struct S;"),
    ];
    let allowed = [
        ("middle.rs", "use crate::{Top, top::*, middle::Own};"),
        ("middle.rs", "pub(crate) struct S; pub(super) struct T; pub(in crate::middle) struct U;"),
        ("middle/a.rs", "use super::low; use self::low::Low;"),
        ("middle.rs", "mod inner { use super::low; }"),
        ("middle.rs", "/// See [`Low`](crate::Low).\nstruct S; // crate::low"),
        ("low.rs", "use crate::{middle, Low};"),
    ];
    assert_samples(|source| layers.check(source), &caught, &allowed);
}

struct Layers {
    /// From the top down.
    modules: Vec<String>,
    /// The module behind each name that the crate's root re-exports.
    homes: HashMap<String, String>,
}

/// A path from the crate's root.
struct Mention {
    segments: Vec<String>,
    /// The name that it brings into scope, if it is imported.
    name: String,
    span: Span,
}

impl Layers {
    fn declared_in(lib: &str) -> Layers {
        let tokens: Vec<TokenTree> = Source::new("lib.rs", lib).tokens.into_iter().collect();
        let mut modules = Vec::new();
        let mut exports = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            if is_word(token, "mod") {
                modules.push(tokens[index + 1].to_string());
            } else if is_word(token, "use") {
                read_path(&tokens[index + 1..], Vec::new(), &mut exports);
            }
        }
        let homes = exports.into_iter().map(|export| (export.name, export.segments[0].clone())).collect();
        Layers { modules, homes }
    }

    fn level(&self, name: &str) -> Option<usize> {
        let module = self.homes.get(name).map_or(name, String::as_str);
        self.modules.iter().position(|known| known == module)
    }

    fn check(&self, source: &Source) -> Vec<Offence> {
        // The rest is `lib.rs` itself, and the binary, which the compiler keeps to the public API.
        let Some(own_level) = self.modules.iter().position(|module| source.is_in(module)) else { return Vec::new() };
        let module = source.path.trim_end_matches(".rs").trim_end_matches("/mod");
        let mut mentions = Vec::new();
        find_paths(source.tokens.clone(), &module.split('/').map(str::to_owned).collect::<Vec<_>>(), &mut mentions);
        let offence = |mention: Mention| {
            let what = match mention.segments.first().and_then(|name| self.level(name)) {
                Some(level) if level <= own_level => return None,
                Some(level) => format!("`{}` is from `{}`, a lower layer", mention.name, self.modules[level]),
                None => format!("no one layer is behind `crate::{}`", mention.segments.join("::")),
            };
            Some(Offence::new(mention.span, what))
        };
        mentions.into_iter().filter_map(offence).collect()
    }
}

/// Finds each path that starts with `crate`, `super` or `self`, in the code of `module`.
fn find_paths(tokens: TokenStream, module: &[String], found: &mut Vec<Mention>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut rest = &tokens[..];
    while let [first, others @ ..] = rest {
        let is_keyword = ["crate", "super", "self"].iter().any(|word| is_word(first, word));
        let is_renamed = !is_word(first, "self") && others.first().is_some_and(|next| is_word(next, "as"));
        if is_keyword && (after_colons(others).is_some() || is_renamed) {
            rest = read_path(rest, module.to_vec(), found);
            continue;
        }
        if let [keyword, name, TokenTree::Group(body), after @ ..] = rest
            && is_word(keyword, "mod")
        {
            find_paths(body.stream(), &[module, &[name.to_string()]].concat(), found);
            rest = after;
            continue;
        }
        if let TokenTree::Group(group) = first {
            find_paths(group.stream(), module, found);
        } else if let Some(text) = string_value(first)
            && (text.starts_with("crate::") || text.starts_with("super::"))
        {
            // serde's attributes give their paths as strings.
            let start = found.len();
            find_paths(text.parse().unwrap_or_default(), module, found);
            for mention in &mut found[start..] {
                mention.span = first.span();
            }
        }
        rest = others;
    }
}

/// Reads the path or tree of paths that `tokens` start with, as a continuation of `segments`. Returns what follows it.
fn read_path<'a>(tokens: &'a [TokenTree], mut segments: Vec<String>, found: &mut Vec<Mention>) -> &'a [TokenTree] {
    let [first, rest @ ..] = tokens else { return tokens };
    if let TokenTree::Group(group) = first
        && group.delimiter() == Delimiter::Brace
    {
        let inside: Vec<TokenTree> = group.stream().into_iter().collect();
        for branch in inside.split(|token| is_mark(token, ',')) {
            read_path(branch, segments.clone(), found);
        }
        return rest;
    }
    match first.to_string().as_str() {
        "crate" => segments.clear(),
        "super" => _ = segments.pop(),
        "self" => {}
        name => segments.push(name.to_owned()),
    }
    if let Some(continuation) = after_colons(rest) {
        return read_path(continuation, segments, found);
    }
    let name = match rest {
        [keyword, alias, ..] if is_word(keyword, "as") => alias.to_string(),
        _ => segments.last().cloned().unwrap_or_default(),
    };
    found.push(Mention { segments, name, span: first.span() });
    rest
}

fn after_colons(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    match tokens {
        [first, second, rest @ ..] if is_mark(first, ':') && is_mark(second, ':') => Some(rest),
        _ => None,
    }
}
