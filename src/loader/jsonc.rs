//! Parses JSON as people write it, with comments, trailing commas and `${path}` includes.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::files::{Files, read_text};
use super::includes::Includes;
use super::mods::{Mod, Tier};
use super::repair::{Prepared, is_full_width, narrowed};
use super::work_limits::cost;
use crate::content::{Json, Member, Node};
use crate::diagnostic::Diagnostics;
use crate::source::{SourceFile, Span, Tree, display_path, read_bounded};
use crate::{Diagnostic, Limits, Result};

/// Parses a file that is read for its own sake. `None` once the problem has been reported.
pub(super) fn read(files: &mut Files<'_>, includes: &mut Includes, file: &Arc<SourceFile>) -> Option<Node> {
    includes.begin(file);
    let node = parse(files, includes, file, 0);
    files.report_failure(node)
}

/// Parses a file of the host's, which is in no mod and so includes nothing.
pub(crate) fn read_loose_json(path: &Path, limits: &Limits, diagnostics: &mut Diagnostics) -> Option<Node> {
    let shown = display_path(path);
    let nobody = Mod::new("", Tree::new(shown.clone()).into(), Tier::Bare, 0);
    let mut files = Files::new(&nobody, limits, diagnostics);
    let decoded = read_text(read_bounded(path, limits.file_bytes), shown.clone(), &shown, &nobody.id);
    let (file, guessed_encoding) = files.report_failure(decoded)?;
    files.diagnostics.extend(guessed_encoding);
    read(&mut files, &mut Includes::default(), &file)
}

fn parse(files: &mut Files<'_>, includes: &mut Includes, file: &Arc<SourceFile>, depth: usize) -> Result<Node> {
    let cached = files.owner.cache_for(&file.inner).filter(|_| depth == 0).and_then(|cache| cache.get(&file.inner));
    if let Some((node, parts)) = cached.as_ref().and_then(|cached| cached.json.get()) {
        files.charge(&file.inner, parts * cost::JSON_PART)?;
        return Ok(node.clone());
    }
    let prepared = Prepared::new(file, depth, files.limits.nesting)?;
    files.charge(&file.inner, prepared.parts * cost::JSON_PART)?;
    let options = ScannerOptions {
        allow_non_finite_numbers: false,
        allow_hexadecimal_numbers: false,
        allow_extended_string_escapes: false,
        ..ScannerOptions::default()
    };
    let scanner = Scanner::new(prepared.text.as_deref().unwrap_or(&file.text), &options);
    let mut parser =
        Parser { files, includes, file, prepared: &prepared, scanner, unreadable: None, has_lost_items: false };
    let node = parser.whole(depth)?;
    if let Some(cached) = cached.filter(|_| prepared.text.is_none() && !parser.has_lost_items) {
        _ = cached.json.set((node.clone(), prepared.parts));
    }
    if let Some(quote) = prepared.curly_quote {
        let warning = Diagnostic::warning("curly quotes were read as straight ones").at(&file.span(quote));
        files.diagnostics.push(warning.with_hint("type \" instead, and switch off smart quotes in the editor"));
    }
    Ok(node)
}

/// Builds nodes straight from the tokens. The library's own tree would take three times their memory.
struct Parser<'a, 'f> {
    files: &'a mut Files<'f>,
    includes: &'a mut Includes,
    file: &'a Arc<SourceFile>,
    prepared: &'a Prepared,
    scanner: Scanner<'a>,
    /// Why a value could not be had though its syntax is sound, as with a broken include.
    unreadable: Option<Diagnostic>,
    has_lost_items: bool,
}

/// What becomes of a list that has an unreadable value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum List {
    /// It is lost, and so is all around it.
    Plain,
    /// An index's `Items` loses only that item.
    Items,
}

impl<'a> Parser<'a, '_> {
    fn whole(&mut self, depth: usize) -> Result<Node> {
        let Some(token) = self.next()? else {
            let hint = "write a definition, such as { \"Kind\": \"skill\", \"Id\": \"my_skill\" }, or delete the file";
            return Err(Diagnostic::error("this file holds no JSON").with_hint(hint).at(&self.file.span(0..0)));
        };
        let node = self.value(token, depth, List::Plain)?;
        if self.next()?.is_some() {
            return Err(self.error(&ParseErrorKind::MultipleRootJsonValues, self.token()));
        }
        self.unreadable.take().map_or(Ok(node), Err)
    }

    fn next(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                Err(error) => return Err(self.error(error.kind(), error.range().start..error.range().end)),
            }
        }
    }

    /// Where the last token stands.
    fn token(&self) -> Range<usize> {
        self.scanner.token_start()..self.scanner.token_end()
    }

    fn value(&mut self, token: Token<'a>, depth: usize, list: List) -> Result<Node> {
        let start = self.scanner.token_start();
        let unexpected = |kind| Err(self.error(&kind, self.token()));
        let json = match token {
            Token::Null => Json::Null,
            Token::Boolean(truth) => Json::Bool(truth),
            Token::String(text) => Json::Text(text.as_ref().into()),
            Token::Number(digits) => return Ok(self.number_or_include(digits, depth)),
            Token::OpenBracket => Json::Array(self.array(depth, list)?),
            Token::OpenBrace => Json::Object(self.object(depth)?),
            Token::CloseBracket => return unexpected(ParseErrorKind::UnexpectedCloseBracket),
            Token::CloseBrace => return unexpected(ParseErrorKind::UnexpectedCloseBrace),
            Token::Comma => return unexpected(ParseErrorKind::UnexpectedComma),
            Token::Colon => return unexpected(ParseErrorKind::UnexpectedColon),
            _ => return unexpected(ParseErrorKind::UnexpectedWord),
        };
        Ok(Node { json, span: self.file.span(start..self.scanner.token_end()) })
    }

    fn number_or_include(&mut self, digits: &str, depth: usize) -> Node {
        let span = self.file.span(self.token());
        let read = match self.prepared.include_at(span.range().start) {
            Some(_) if self.unreadable.is_some() => return Node { json: Json::Null, span },
            Some(include) => self.include(&self.file.span(include), depth),
            None => match crate::expr::parse_number(digits) {
                Some(number) => return Node { json: Json::Number(number), span },
                None => Err(Diagnostic::error("this number is too large").with_hint("stay below 1e308").at(&span)),
            },
        };
        read.unwrap_or_else(|error| {
            self.unreadable.get_or_insert(error);
            Node { json: Json::Null, span }
        })
    }

    fn include(&mut self, span: &Span, depth: usize) -> Result<Node> {
        let written = span.text().trim_start_matches(['$', ' ', '{']).trim_end_matches('}').trim();
        let file = self.includes.enter(self.files, written, span, &["json", "jsonc"])?;
        let node = parse(self.files, self.includes, &file, depth);
        self.includes.leave();
        node
    }

    fn array(&mut self, depth: usize, list: List) -> Result<Vec<Node>> {
        let start = self.scanner.token_start();
        let can_recover = list == List::Items && self.unreadable.is_none();
        let mut items = Vec::new();
        let mut next = self.next()?;
        while next != Some(Token::CloseBracket) {
            let token = next.ok_or_else(|| self.error(&ParseErrorKind::UnterminatedArray, start..self.token().end))?;
            let item = self.value(token, depth + 1, List::Plain)?;
            match self.unreadable.take_if(|_| can_recover && !self.includes.is_exhausted(self.files)) {
                Some(error) => {
                    self.files.diagnostics.push(error);
                    self.has_lost_items = true;
                }
                None => items.push(item),
            }
            next = self.after_comma()?;
        }
        items.shrink_to_fit();
        Ok(items)
    }

    fn object(&mut self, depth: usize) -> Result<Vec<Member>> {
        let start = self.scanner.token_start();
        let mut members = Vec::new();
        let mut next = self.next()?;
        while next != Some(Token::CloseBrace) {
            let token = next.ok_or_else(|| self.error(&ParseErrorKind::UnterminatedObject, start..self.token().end))?;
            let key_span = self.file.span(self.token());
            let key = match &token {
                Token::String(_) | Token::Word(_) | Token::Number(_) | Token::Boolean(_) | Token::Null => {
                    token.as_str()
                }
                _ => return Err(self.error(&ParseErrorKind::UnexpectedTokenInObject, self.token())),
            };
            if self.next()? != Some(Token::Colon) {
                return Err(self.error(&ParseErrorKind::ExpectedColonAfterObjectKey, self.token()));
            }
            let first = self.next()?.ok_or_else(|| self.error(&ParseErrorKind::ExpectedObjectValue, self.token()))?;
            let list = if depth == 0 && key.eq_ignore_ascii_case("items") { List::Items } else { List::Plain };
            let value = self.value(first, depth + 1, list)?;
            members.push(Member::new(&narrowed(key.trim()), key_span, value));
            next = self.after_comma()?;
        }
        members.shrink_to_fit();
        Ok(members)
    }

    /// The token that follows a value and its comma. Only the last value may lack one.
    fn after_comma(&mut self) -> Result<Option<Token<'a>>> {
        let end = self.scanner.token_end();
        match self.next()? {
            Some(Token::Comma) => self.next(),
            closing @ (None | Some(Token::CloseBrace | Token::CloseBracket | Token::Colon)) => Ok(closing),
            Some(_) => Err(self.error(&ParseErrorKind::ExpectedComma, end..end)),
        }
    }

    fn error(&self, kind: &ParseErrorKind, range: Range<usize>) -> Diagnostic {
        let error = syntax_error(kind, &self.file.span(range));
        let Some(quote) = self.prepared.curly_quote.clone() else { return error };
        error.with_note(format!("line {} has curly quotes, which JSON lacks", self.file.span(quote).line()))
    }
}

fn syntax_error(kind: &ParseErrorKind, span: &Span) -> Diagnostic {
    use ParseErrorKind::*;
    let file = &span.file;
    let line = file.line_span(span.line());
    let after = &file.text[span.range().start..];
    let hint = match kind {
        _ if file.text.contains("\n<<<<<<< ") || file.text.starts_with("<<<<<<< ") => {
            "resolve the merge conflict in this file"
        }
        _ if line.text().starts_with("```") => "remove the ``` lines around the JSON",
        _ if line.text().starts_with(['#']) || line.text().starts_with("--") => "a comment starts with //",
        _ if after.starts_with('%') => "put a percentage in quotes, as in \"25%\"",
        _ if after.trim_start().starts_with(is_full_width) => "this is a full-width character: type the ASCII one",
        _ if after.trim_start_matches('-').starts_with("NaN") || after.trim_start_matches('-').starts_with("Inf") => {
            "write a finite number"
        }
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
    let mut message = kind.to_string();
    message[..1].make_ascii_lowercase();
    Diagnostic::error(format!("invalid JSON: {message}")).with_hint(hint).at(span)
}
