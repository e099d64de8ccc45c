//! Turns JSON as people type it into JSON that the parser accepts, keeping every offset.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use crate::source::SourceFile;
use crate::{Diagnostic, Result};

/// A file with its includes, curly quotes and typographic spaces and dashes replaced.
pub(super) struct Prepared {
    /// `None` if nothing had to change.
    pub text: Option<String>,
    /// Each is left in the text as the number 0.
    includes: Vec<Range<usize>>,
    pub curly_quote: Option<Range<usize>>,
    /// About how many keys and values it has.
    pub parts: usize,
}

const CURLY: [char; 6] = ['“', '”', '„', '″', '‘', '’'];
const CURLY_BYTES: usize = '“'.len_utf8();

impl Prepared {
    /// Also measures the nesting, before any parser recurses into it.
    pub fn new(file: &Arc<SourceFile>, mut depth: usize, limit: usize) -> Result<Prepared> {
        let text = file.text.as_str();
        let mut prepared = Prepared { text: None, includes: Vec::new(), curly_quote: None, parts: 1 };
        let mut at = 0;
        while let Some(&byte) = text.as_bytes().get(at) {
            if byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'\n' | b',' | b':') {
                prepared.parts += usize::from(matches!(byte, b',' | b':'));
                at += 1;
                continue;
            }
            let rest = &text[at..];
            let Some(c) = rest.chars().next() else { break };
            let mut length = c.len_utf8();
            match c {
                '/' if rest.starts_with("//") => length = rest.find('\n').unwrap_or(rest.len()),
                '/' if rest.starts_with("/*") => {
                    length = rest[2..].find("*/").map_or(rest.len(), |end| end + "/**/".len())
                }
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
                '[' | '{' => {
                    depth += 1;
                    prepared.parts += 1;
                }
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

    pub fn include_at(&self, start: usize) -> Option<Range<usize>> {
        let index = self.includes.binary_search_by_key(&start, |include| include.start).ok()?;
        Some(self.includes[index].clone())
    }

    fn replace(&mut self, original: &str, at: usize, with: String) {
        self.text.get_or_insert_with(|| original.to_owned()).replace_range(at..at + with.len(), &with);
    }

    /// The length of the string that opens at `start`. A curly quote closes it only where JSON goes on after it.
    fn string(&mut self, file: &Arc<SourceFile>, start: usize, opening: char) -> Result<usize> {
        let text = file.text.as_str();
        let body = start + opening.len_utf8();
        let plain = text[body..].bytes().take_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n')).count();
        if opening == '"' && text.as_bytes().get(body + plain) == Some(&b'"') {
            return Ok(plain + 2);
        }
        let mut straight = None;
        let mut curly = None;
        let mut escaped = false;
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
        self.curly_quote.get_or_insert(end..end + CURLY_BYTES);
        self.replace(text, end, if opening == '\'' { "'  " } else { "\"  " }.to_owned());
        Ok(end + CURLY_BYTES - start)
    }
}

/// Whether it is an ASCII character as a keyboard in Chinese or Japanese mode types it.
pub(super) fn is_full_width(c: char) -> bool {
    ('！'..='～').contains(&c)
}

/// A key or a kind that was typed wholly in full-width characters, in ASCII.
pub(super) fn narrowed(word: &str) -> Cow<'_, str> {
    if !word.chars().all(is_full_width) {
        return Cow::Borrowed(word);
    }
    word.chars().filter_map(|c| char::from_u32(c as u32 - ('！' as u32 - '!' as u32))).collect()
}
