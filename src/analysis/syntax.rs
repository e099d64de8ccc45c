//! Reads JSON that is being typed. Nothing is an error: what is missing is taken as given, and the rest is passed over.

use std::ops::Range;
use std::sync::Arc;

use super::names::{is_quote, unquoted};
use crate::content::{Json, Member, Node};
use crate::source::{SourceFile, Span};

/// Brackets within so many others are passed over.
const DEEPEST: usize = 128;
const MARKS: [char; 6] = ['{', '}', '[', ']', ':', ','];

/// Each value at the top of a file. A bare word is a text. An include, and a value that is missing, are null.
pub(crate) fn parse_json(file: &Arc<SourceFile>) -> Vec<Node> {
    let mut parser = Parser { file, tokens: tokens(&file.text), next: 0 };
    let mut values = Vec::new();
    while parser.peek(0).is_some() {
        match parser.value(0) {
            Some(value) => values.push(value),
            None => parser.next += 1,
        }
    }
    values
}

/// The path of a value that is `${path}`.
pub(super) fn included_path(node: &Node) -> Option<Span> {
    let text = node.span.text();
    let start = text.find('{').filter(|_| matches!(node.json, Json::Null) && text.starts_with('$'))? + 1;
    Some(node.span.part(start..text.trim_end_matches('}').len()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Mark(char),
    Quoted,
    Bare,
    Include,
}

fn tokens(text: &str) -> Vec<(Token, Range<usize>)> {
    let mut found = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let (token, length) = match first {
            '/' if rest.starts_with("//") => (None, rest.find('\n').unwrap_or(rest.len())),
            '/' if rest.starts_with("/*") => (None, rest[2..].find("*/").map_or(rest.len(), |end| end + "/**/".len())),
            '$' if rest[1..].trim_start_matches(' ').starts_with('{') => {
                let end = rest.find(['}', '\n']).unwrap_or(rest.len());
                (Some(Token::Include), end + usize::from(rest[end..].starts_with('}')))
            }
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ if MARKS.contains(&first) => (Some(Token::Mark(first)), 1),
            _ if is_quote(first) => (Some(Token::Quoted), quoted_length(rest, first)),
            _ => {
                let ends_it = |c: char| c.is_whitespace() || MARKS.contains(&c) || is_quote(c);
                (Some(Token::Bare), rest.find(ends_it).unwrap_or(rest.len()))
            }
        };
        found.extend(token.map(|token| (token, start..start + length)));
        start += length;
    }
    found
}

/// A text that is not closed takes the rest of its line, less the marks that end that.
fn quoted_length(text: &str, opening: char) -> usize {
    let closes = |c: char| if opening.is_ascii() { c == opening } else { is_quote(c) && c != '\'' };
    let mut is_escaped = false;
    let mut line_end = text.len();
    for (at, c) in text.char_indices().skip(1) {
        if c == '\n' {
            line_end = at;
            break;
        }
        if closes(c) && !is_escaped {
            return at + c.len_utf8();
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    text[..line_end].trim_end_matches([' ', ',', ']', '}']).len()
}

struct Parser<'a> {
    file: &'a Arc<SourceFile>,
    tokens: Vec<(Token, Range<usize>)>,
    next: usize,
}

impl Parser<'_> {
    fn peek(&self, ahead: usize) -> Option<Token> {
        self.tokens.get(self.next + ahead).map(|(token, _)| *token)
    }

    fn take(&mut self) -> Span {
        self.next += 1;
        self.file.span(self.tokens[self.next - 1].1.clone())
    }

    fn skip(&mut self, mark: char) -> bool {
        let is_there = self.peek(0) == Some(Token::Mark(mark));
        self.next += usize::from(is_there);
        is_there
    }

    /// Where the last token that was taken ends.
    fn end(&self) -> usize {
        self.tokens[self.next - 1].1.end
    }

    fn is_at_a_key(&self) -> bool {
        matches!(self.peek(0), Some(Token::Quoted | Token::Bare)) && self.peek(1) == Some(Token::Mark(':'))
    }

    /// `None`, with nothing taken, if no value starts here.
    fn value(&mut self, depth: usize) -> Option<Node> {
        let start = self.tokens.get(self.next)?.1.start;
        let json = match self.peek(0)? {
            _ if self.is_at_a_key() => return None,
            Token::Mark('{') if depth < DEEPEST => Json::Object(self.members(depth)),
            Token::Mark('[') if depth < DEEPEST => Json::Array(self.elements(depth)),
            Token::Mark(_) => return None,
            Token::Quoted => Json::Text(text_of(&self.take())),
            Token::Bare => bare(self.take().text()),
            Token::Include => {
                self.next += 1;
                Json::Null
            }
        };
        Some(Node { json, span: self.file.span(start..self.end()) })
    }

    fn elements(&mut self, depth: usize) -> Vec<Node> {
        self.skip('[');
        let mut elements = Vec::new();
        loop {
            while self.skip(',') || self.skip(':') {}
            let Some(element) = self.value(depth + 1) else { break };
            elements.push(element);
        }
        self.skip(']');
        elements
    }

    fn members(&mut self, depth: usize) -> Vec<Member> {
        self.skip('{');
        let mut members = Vec::new();
        loop {
            while self.skip(',') || self.skip(':') {}
            let Some(Token::Quoted | Token::Bare) = self.peek(0) else { break };
            let key = self.take();
            let given = if self.skip(':') { self.value(depth + 1) } else { None };
            let value =
                given.unwrap_or_else(|| Node { json: Json::Null, span: self.file.span(self.end()..self.end()) });
            members.push(Member::new(text_of(&key).trim(), key, value));
        }
        self.skip('}');
        members
    }
}

fn bare(word: &str) -> Json {
    match word {
        "null" => Json::Null,
        "true" | "false" => Json::Bool(word == "true"),
        _ => crate::expr::parse_number(word).map_or_else(|| Json::Text(word.into()), Json::Number),
    }
}

fn text_of(token: &Span) -> crate::Id {
    unescaped(unquoted(token).text())
}

/// What stands between the quotes of a JSON text, with its escapes read if they are sound.
pub(super) fn unescaped(written: &str) -> crate::Id {
    let read = || serde_json::from_str(&format!("\"{written}\"")).ok();
    written.contains('\\').then(read).flatten().unwrap_or_else(|| written.into())
}
