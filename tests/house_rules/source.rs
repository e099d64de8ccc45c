//! Rust source as the checks read it: tokens, so that comments do not count and the bodies of macros do.

use std::path::Path;

use proc_macro2::{Span, TokenStream, TokenTree};

pub struct Source {
    /// From `src/`, with forward slashes.
    pub path: String,
    pub tokens: TokenStream,
}

pub struct Offence {
    line: usize,
    what: String,
}

impl Offence {
    pub fn new(span: Span, what: impl Into<String>) -> Offence {
        Offence { line: span.start().line, what: what.into() }
    }
}

impl Source {
    pub fn new(path: &str, code: &str) -> Source {
        Source { path: path.to_owned(), tokens: code.parse().unwrap_or_else(|error| panic!("{path}: {error}")) }
    }

    /// Whether this is the file of that module, or lies under its folder.
    pub fn is_in(&self, module: &str) -> bool {
        self.path.strip_prefix(module).is_some_and(|rest| rest == ".rs" || rest.starts_with('/'))
    }

    /// Every token at any depth, in order, except those of doc comments. A group is followed by what is in it.
    pub fn flat_tokens(&self) -> Vec<TokenTree> {
        let mut flat = Vec::new();
        flatten(self.tokens.clone(), &mut flat);
        flat
    }
}

fn flatten(tokens: TokenStream, flat: &mut Vec<TokenTree>) {
    for token in tokens {
        flat.push(token.clone());
        if let TokenTree::Group(group) = token {
            let inside: Vec<TokenTree> = group.stream().into_iter().collect();
            let is_doc = matches!(&inside[..], [name, equals, _] if is_word(name, "doc") && is_mark(equals, '='));
            if !is_doc {
                flatten(group.stream(), flat);
            }
        }
    }
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

pub fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// The text of a string literal of any sort.
pub fn string_value(token: &TokenTree) -> Option<String> {
    let TokenTree::Literal(literal) = token else { return None };
    match syn::Lit::new(literal.clone()) {
        syn::Lit::Str(text) => Some(text.value()),
        syn::Lit::ByteStr(bytes) => String::from_utf8(bytes.value()).ok(),
        syn::Lit::CStr(text) => text.value().into_string().ok(),
        _ => None,
    }
}

/// Every Rust file under `src`.
pub fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = Vec::new();
    let mut pending = vec![root.clone()];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let inner = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
            found.push(Source::new(&inner, &std::fs::read_to_string(&path).unwrap()));
        }
    }
    assert!(found.len() > 100);
    found.sort_by(|a, b| a.path.cmp(&b.path));
    found
}

#[track_caller]
pub fn assert_all_sources_pass(check: impl Fn(&Source) -> Vec<Offence>) {
    let mut report = String::new();
    for source in sources() {
        for Offence { line, what } in check(&source) {
            report += &format!("\nsrc/{}:{line}: {what}", source.path);
        }
    }
    assert!(report.is_empty(), "{report}");
}

/// Each sample is the path of a file and its code.
#[track_caller]
pub fn assert_samples(check: impl Fn(&Source) -> Vec<Offence>, caught: &[(&str, &str)], allowed: &[(&str, &str)]) {
    for (path, code) in caught {
        assert!(!check(&Source::new(path, code)).is_empty(), "not caught in {path}: {code}");
    }
    for (path, code) in allowed {
        if let Some(offence) = check(&Source::new(path, code)).first() {
            panic!("wrongly caught in {path}: {code}: {}", offence.what);
        }
    }
}
