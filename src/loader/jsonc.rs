//! Parses JSON as people write it, with comments, trailing commas and `${path}` includes.

use std::ops::Range;
use std::sync::Arc;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use rustc_hash::FxHashSet;

use super::files::Files;
use crate::content::{Json, Member, Node};
use crate::limits::size;
use crate::source::{SourceFile, Span, resolve_path};
use crate::{Diagnostic, Result};

/// What an include counts for at the least, so that a flood of tiny ones also meets the limit.
const INCLUDE_COST: usize = 256;
/// A mod's includes together may come to this many times the limit for one file.
const MOD_ALLOWANCE: usize = 4;

/// Reads the JSON files of one mod.
#[derive(Default)]
pub(super) struct Parser {
    /// The files that some other file has pulled in.
    pub included: FxHashSet<String>,
    open: Vec<String>,
    file_bytes: usize,
    included_bytes: usize,
}

impl Parser {
    /// `None` once the problem has been reported.
    pub fn read(&mut self, files: &mut Files<'_>, path: &str) -> Option<Node> {
        self.open.clear();
        self.file_bytes = 0;
        self.parse(files, path, 0).map_err(|error| files.diagnostics.push(error)).ok()
    }

    fn parse(&mut self, files: &mut Files<'_>, path: &str, depth: usize) -> Result<Node> {
        let file = files.text(path)?;
        self.file_bytes += file.text.len();
        let prepared = Prepared::new(&file, depth, files.limits.nesting)?;
        let options = ParseOptions {
            allow_missing_commas: false,
            allow_non_finite_numbers: false,
            allow_hexadecimal_numbers: false,
            allow_extended_string_escapes: false,
            ..ParseOptions::default()
        };
        let parsed = parse_to_ast(prepared.text.as_deref().unwrap_or(&file.text), &CollectOptions::default(), &options);
        let curly = prepared.curly_quote.clone().map(|quote| file.span(quote));
        let parsed = parsed.map_err(|error| match &curly {
            Some(quote) => syntax_error(&file, &error)
                .with_note(format!("line {} has curly quotes, which JSON lacks", quote.line())),
            None => syntax_error(&file, &error),
        })?;
        files.diagnostics.extend(curly.map(|quote| {
            let warning = Diagnostic::warning("curly quotes were read as straight ones").at(&quote);
            warning.with_hint("type \" instead, and switch off smart quotes in the editor")
        }));
        let value = parsed.value.ok_or_else(|| {
            let hint = "write a definition, such as { \"Kind\": \"skill\", \"Id\": \"my_skill\" }, or delete the file";
            Diagnostic::error("this file holds no JSON").with_hint(hint).at(&file.span(0..0))
        })?;
        self.open.push(path.to_owned());
        let node = self.convert(files, &file, &prepared, value, depth)?;
        self.open.pop();
        Ok(node)
    }

    fn convert(
        &mut self,
        files: &mut Files<'_>,
        file: &Arc<SourceFile>,
        prepared: &Prepared,
        value: Value<'_>,
        depth: usize,
    ) -> Result<Node> {
        let span = file.span(value.start()..value.end());
        let json = match value {
            Value::NullKeyword(_) => Json::Null,
            Value::BooleanLit(truth) => Json::Bool(truth.value),
            Value::StringLit(text) => Json::Text(text.value.as_ref().into()),
            Value::NumberLit(number) => {
                if let Ok(index) = prepared.includes.binary_search_by_key(&number.range.start, |include| include.start)
                {
                    return self.include(files, &file.span(prepared.includes[index].clone()), depth);
                }
                let too_large =
                    || Diagnostic::error("this number is too large").with_hint("stay below 1e308").at(&span);
                Json::Number(crate::expr::parse_number(number.value).ok_or_else(too_large)?)
            }
            Value::Array(array) => {
                let items = array.elements.into_iter().map(|item| self.convert(files, file, prepared, item, depth + 1));
                Json::Array(items.collect::<Result<_>>()?)
            }
            Value::Object(object) => {
                let mut members = Vec::with_capacity(object.properties.len());
                for property in object.properties {
                    let key_span = file.span(property.name.start()..property.name.end());
                    let value = self.convert(files, file, prepared, property.value, depth + 1)?;
                    members.push(Member::new(property.name.as_str().trim(), key_span, value));
                }
                Json::Object(members)
            }
        };
        Ok(Node { json, span })
    }

    fn include(&mut self, files: &mut Files<'_>, span: &Span, depth: usize) -> Result<Node> {
        let written = span.text().trim_start_matches(['$', ' ', '{']).trim_end_matches('}').trim();
        let refuse = |message: String, hint: &str| Diagnostic::error(message).with_hint(hint).at(span);
        let folder = span.file.inner.rsplit_once('/').map_or("", |(folder, _)| folder);
        let wanted = resolve_path(folder, written)
            .ok_or_else(|| refuse(format!("`{written}` is outside the mod"), "a mod can include only its own files"))?;
        let tree = &files.owner.tree;
        let found = ["", ".json", ".jsonc"].iter().find_map(|ending| tree.find(&format!("{wanted}{ending}")));
        let found = found.ok_or_else(|| {
            let similar = crate::diagnostic::nearest(&format!("{wanted}.json"), tree.paths());
            refuse(format!("there is no file `{wanted}` to include"), "the path starts from this file's folder")
                .suggest(similar)
        })?;
        let path = found.path.to_owned();
        if !found.exact {
            let warning = Diagnostic::warning(format!("`{written}` differs from the file's name in letter case"));
            files.diagnostics.push(warning.with_hint(format!("the file is `{path}`")).at(span));
        }
        if self.open.contains(&path) {
            let message = format!("these files include each other: {} -> {path}", self.open.join(" -> "));
            return Err(refuse(message, "remove one of the includes"));
        }
        if self.open.len() >= files.limits.nesting {
            let message = format!("includes nest deeper than the limit of {}", files.limits.nesting);
            return Err(refuse(message, "include the innermost file directly"));
        }
        self.included.insert(path.clone());
        let length = files.text(&path)?.text.len();
        self.file_bytes += INCLUDE_COST;
        self.included_bytes += length + INCLUDE_COST;
        let limit = files.limits.file_bytes;
        if self.file_bytes + length > limit || self.included_bytes / MOD_ALLOWANCE > limit {
            let message = format!("with its includes, this is larger than the limit of {} for one file", size(limit));
            return Err(refuse(message, "give the included files a `Kind` and load them directly"));
        }
        self.parse(files, &path, depth)
    }
}

/// A file made into what the parser accepts, by replacements that keep every offset.
struct Prepared {
    /// `None` if nothing had to change.
    text: Option<String>,
    /// Each is left in the text as the number 0.
    includes: Vec<Range<usize>>,
    curly_quote: Option<Range<usize>>,
}

const CURLY: [char; 6] = ['“', '”', '„', '″', '‘', '’'];

impl Prepared {
    /// Also measures the nesting, before any parser recurses into it.
    fn new(file: &Arc<SourceFile>, mut depth: usize, limit: usize) -> Result<Prepared> {
        let text = file.text.as_str();
        let mut prepared = Prepared { text: None, includes: Vec::new(), curly_quote: None };
        let mut at = 0;
        while let Some(c) = text[at..].chars().next() {
            let rest = &text[at..];
            let mut length = c.len_utf8();
            match c {
                '/' if rest.starts_with("//") => length = rest.find('\n').unwrap_or(rest.len()),
                '/' if rest.starts_with("/*") => length = rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
                '"' | '\'' | '“' | '”' | '„' | '″' | '‘' | '’' => length = prepared.string(file, at, c)?,
                '$' if rest[1..].trim_start_matches(' ').starts_with('{') => {
                    length = rest.find(['}', '\n']).filter(|&end| rest[end..].starts_with('}')).ok_or_else(|| {
                        Diagnostic::error("this include is not closed")
                            .with_hint("end it with `}`")
                            .at(&file.span(at..at + 2))
                    })? + 1;
                    prepared.includes.push(at..at + length);
                    prepared.replace(text, at, format!("0{}", " ".repeat(length - 1)));
                }
                '[' | '{' if depth >= limit => {
                    let error = Diagnostic::error(format!("the JSON nests deeper than the limit of {limit}"));
                    return Err(error.with_hint("flatten the data").at(&file.span(at..at + 1)));
                }
                '[' | '{' => depth += 1,
                ']' | '}' => depth = depth.saturating_sub(1),
                '−' | '–' => prepared.replace(text, at, "  -".to_owned()),
                '\u{200B}' | '\u{FEFF}' => prepared.replace(text, at, " ".repeat(length)),
                _ if c.is_whitespace() && !c.is_ascii() => prepared.replace(text, at, " ".repeat(length)),
                _ => {}
            }
            at += length;
        }
        Ok(prepared)
    }

    fn replace(&mut self, original: &str, at: usize, with: String) {
        self.text.get_or_insert_with(|| original.to_owned()).replace_range(at..at + with.len(), &with);
    }

    /// The length of the string that opens at `start`. A curly quote closes it only where JSON goes on after it.
    fn string(&mut self, file: &Arc<SourceFile>, start: usize, opening: char) -> Result<usize> {
        let (text, body) = (file.text.as_str(), start + opening.len_utf8());
        let (mut straight, mut curly, mut escaped) = (None, None, false);
        for (offset, c) in text[body..].char_indices().map(|(offset, c)| (body + offset, c)) {
            let ends_value = || text[offset + c.len_utf8()..].trim_start().starts_with([':', ',', '}', ']', '/']);
            match c {
                '\n' => break,
                _ if escaped => {}
                _ if c == if opening == '\'' { '\'' } else { '"' } => straight = Some(offset),
                _ if curly.is_none() && CURLY.contains(&c) && ends_value() => curly = Some(offset),
                _ => {}
            }
            escaped = c == '\\' && !escaped;
            if straight.is_some() || curly.is_some() && !opening.is_ascii() {
                break;
            }
        }
        let Some(end) = straight.or(curly) else {
            let error = Diagnostic::error("this text has no closing quote").at(&file.span(start..body));
            return Err(error.with_hint("close it on the same line; write \\n for a line break"));
        };
        if !opening.is_ascii() {
            self.curly_quote.get_or_insert(start..body);
            self.replace(text, start, "  \"".to_owned());
        }
        if straight.is_some() {
            return Ok(end + 1 - start);
        }
        self.curly_quote.get_or_insert(end..end + 3);
        self.replace(text, end, if opening == '\'' { "'  " } else { "\"  " }.to_owned());
        Ok(end + 3 - start)
    }
}

fn syntax_error(file: &Arc<SourceFile>, error: &ParseError) -> Diagnostic {
    use ParseErrorKind::*;
    let span = file.span(error.range().start..error.range().end);
    let line = file.line_span(span.line());
    let after = &file.text[span.range().start..];
    let hint = match error.kind() {
        _ if file.text.contains("\n<<<<<<< ") || file.text.starts_with("<<<<<<< ") => {
            "resolve the merge conflict in this file"
        }
        _ if line.text().starts_with("```") => "remove the ``` lines around the JSON",
        _ if line.text().starts_with(['#']) || line.text().starts_with("--") => "a comment starts with //",
        _ if after.starts_with('%') => "put a percentage in quotes, as in \"25%\"",
        ExpectedComma => "add a comma after this value; inside a text, write a quote as \\\"",
        ExpectedColonAfterObjectKey => "write \"Key\": value, with a colon; a number has a decimal point and no commas",
        UnterminatedObject => "add the `}` that closes this `{`",
        UnterminatedArray => "add the `]` that closes this `[`",
        UnexpectedCloseBrace | UnexpectedCloseBracket => {
            "the brackets do not pair up: look for one that is missing above"
        }
        MultipleRootJsonValues => "a file holds one value: put several definitions in `[ ]`, or remove a stray `}`",
        UnexpectedWord => "put text in double quotes; `true`, `false` and `null` are in lower case",
        String(_) => "write a backslash as \\\\, or use `/` in paths",
        UnexpectedComma => "remove the extra comma",
        _ => "look here and just before for a missing comma, quote or bracket",
    };
    let mut message = error.kind().to_string();
    message[..1].make_ascii_lowercase();
    Diagnostic::error(format!("invalid JSON: {message}")).with_hint(hint).at(&span)
}
