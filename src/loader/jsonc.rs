//! Parses JSON as people write it, with comments, trailing commas and `${path}` includes.

use std::sync::Arc;

use jsonc_parser::ast::{Array, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::files::Files;
use super::includes::Includes;
use super::repair::{Prepared, is_full_width, narrowed};
use crate::content::{Json, Member, Node};
use crate::source::{SourceFile, Span};
use crate::{Diagnostic, Result};

/// Reads the JSON files of one mod.
#[derive(Default)]
pub(super) struct Parser {
    pub includes: Includes,
}

impl Parser {
    /// `None` once the problem has been reported.
    pub fn read(&mut self, files: &mut Files<'_>, path: &str) -> Option<Node> {
        let file = files.text_or_report(path)?;
        self.includes.begin(&file);
        self.parse(files, file, 0).map_err(|error| files.diagnostics.push(error)).ok()
    }

    fn parse(&mut self, files: &mut Files<'_>, file: Arc<SourceFile>, depth: usize) -> Result<Node> {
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
        self.convert(files, &file, &prepared, value, depth)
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
                if let Some(include) = prepared.include_at(number.range.start) {
                    return self.include(files, &file.span(include), depth);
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
                    let value = match property.value {
                        Value::Array(items) if depth == 0 && property.name.as_str().eq_ignore_ascii_case("items") => {
                            self.items(files, file, prepared, items)?
                        }
                        value => self.convert(files, file, prepared, value, depth + 1)?,
                    };
                    members.push(Member::new(&narrowed(property.name.as_str().trim()), key_span, value));
                }
                Json::Object(members)
            }
        };
        Ok(Node { json, span })
    }

    /// An index's `Items`, among which one that cannot be read, such as a broken include, loses only itself.
    fn items(
        &mut self,
        files: &mut Files<'_>,
        file: &Arc<SourceFile>,
        prepared: &Prepared,
        array: Array<'_>,
    ) -> Result<Node> {
        let (span, mut items) = (file.span(array.start()..array.end()), Vec::with_capacity(array.elements.len()));
        for item in array.elements {
            match self.convert(files, file, prepared, item, 2) {
                Ok(item) => items.push(item),
                Err(error) if self.includes.is_exhausted(files) => return Err(error),
                Err(error) => files.diagnostics.push(error),
            }
        }
        Ok(Node { json: Json::Array(items), span })
    }

    fn include(&mut self, files: &mut Files<'_>, span: &Span, depth: usize) -> Result<Node> {
        let written = span.text().trim_start_matches(['$', ' ', '{']).trim_end_matches('}').trim();
        let file = self.includes.enter(files, written, span, &["json", "jsonc"])?;
        let node = self.parse(files, file, depth);
        self.includes.leave();
        node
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
    let mut message = error.kind().to_string();
    message[..1].make_ascii_lowercase();
    Diagnostic::error(format!("invalid JSON: {message}")).with_hint(hint).at(&span)
}
