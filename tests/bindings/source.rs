//! Finds the structs and enums that have a JSON form, and reads their attributes.

use std::collections::BTreeMap;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::{Attribute, Expr, ExprLit, Item, Lit, Meta, Visibility};

use crate::in_project;

/// By name. Where two share a name, the public one is that which a method can give.
pub type Items = BTreeMap<String, Item>;

pub fn items() -> Items {
    let mut files = Vec::new();
    list_rust_files(&in_project("src"), &mut files);
    let mut found = Items::new();
    for item in files.iter().flat_map(|text| syn::parse_file(text).unwrap().items).map(without_macro) {
        let Some((name, attributes, visibility)) = head(&item) else { continue };
        let has_json = ["Serialize", "Deserialize"].iter().any(|name| option(attributes, "derive", name).is_some());
        let is_public = matches!(visibility, Visibility::Public(_));
        if has_json && (is_public || !found.contains_key(&name)) {
            found.insert(name, item);
        }
    }
    for item in syn::parse_file(include_str!("by_hand.rs")).unwrap().items {
        found.insert(head(&item).unwrap().0, item);
    }
    found
}

fn list_rust_files(folder: &Path, texts: &mut Vec<String>) {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        if path.is_dir() && !path.ends_with("cli") && !path.ends_with("workbench") {
            list_rust_files(&path, texts);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            texts.push(std::fs::read_to_string(path).unwrap());
        }
    }
}

pub fn head(item: &Item) -> Option<(String, &[Attribute], &Visibility)> {
    match item {
        Item::Struct(item) => Some((item.ident.to_string(), &item.attrs, &item.vis)),
        Item::Enum(item) => Some((item.ident.to_string(), &item.attrs, &item.vis)),
        _ => None,
    }
}

/// The enum that a use of `events!` or `choice!` declares. Any other item stays as it is.
fn without_macro(item: Item) -> Item {
    let Item::Macro(invocation) = &item else { return item };
    let mut tokens: Vec<TokenTree> = invocation.mac.tokens.clone().into_iter().collect();
    let code = if invocation.mac.path.is_ident("events") {
        let variants: String = tokens.iter().map(|token| format!("{token}{}", comma_after(token))).collect();
        let head = r#"#[doc = "Something that happened."] #[serde(tag = "type", rename_all = "snake_case")]"#;
        format!("#[derive(Serialize)] {head} pub enum Event {{ {variants} }}")
    } else if invocation.mac.path.is_ident("choice") {
        let (variants, name) = (tokens.pop().unwrap(), tokens.pop().unwrap());
        format!("#[derive(Serialize)] {} enum {name} {variants}", TokenStream::from_iter(tokens))
    } else {
        return item;
    };
    syn::parse_str(&code).unwrap_or(item)
}

fn comma_after(token: &TokenTree) -> &'static str {
    if matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace) { "," } else { " " }
}

/// For `#[serde(rename = "a", skip)]`, the option `rename` of `serde` is `a`, and `skip` is empty.
pub fn option(attributes: &[Attribute], attribute: &str, name: &str) -> Option<String> {
    let lists = attributes.iter().filter_map(|found| found.meta.require_list().ok());
    let tokens: Vec<TokenTree> =
        lists.filter(|list| list.path.is_ident(attribute)).flat_map(|list| list.tokens.clone()).collect();
    let at = tokens.iter().position(|token| matches!(token, TokenTree::Ident(word) if word == name))?;
    match tokens.get(at + 2) {
        Some(TokenTree::Literal(value)) => Some(value.to_string().trim_matches('"').to_owned()),
        _ => Some(String::new()),
    }
}

pub fn text_of(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        // A choice may have other spellings after the one that is written.
        Expr::Binary(spellings) => text_of(&spellings.left),
        _ => None,
    }
}

/// The first paragraph of a doc comment, on one line.
pub fn summary(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => text_of(&doc.value),
        _ => None,
    });
    let lines: Vec<String> = lines.map(|line| line.trim().to_owned()).take_while(|line| !line.is_empty()).collect();
    without_links(&lines.join(" "))
}

pub fn without_links(markdown: &str) -> String {
    let mut text = markdown.replace("[`", "`").replace("`] ", "` ").replace("`].", "`.").replace("`],", "`,");
    while let Some((before, rest)) = text.split_once("](")
        && let Some((_, after)) = rest.split_once(')')
    {
        let label = before.rfind('[').filter(|at| !before[*at..].contains(']'));
        text = label.map_or(before.to_owned(), |at| [&before[..at], &before[at + 1..]].concat()) + after;
    }
    text
}
