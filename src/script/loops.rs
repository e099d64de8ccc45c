//! Makes every `for ... in` loop run in a repeatable order.
//!
//! Luau walks a table by itself in `for k, v in t`, in an order that depends on how the table was built. So the
//! source is changed, within its lines, to hand what follows `in` to a function of the prelude first. That takes only
//! tokens, which are found without recursion, however deeply a script nests.

use std::borrow::Cow;
use std::ops::Range;

/// The prelude's function.
pub(super) const EACH: &str = "__skillforge_each";
/// A call of `ipairs` with more tokens than this is not followed to its end, and its loop is rewritten like any other.
const LONGEST_CALL: usize = 200;

/// The script uses the name [`EACH`] itself, at these bytes.
pub(super) struct ReservedName(pub Range<usize>);

/// A word or a single mark. A string is only its first mark.
struct Token<'a> {
    offset: usize,
    text: &'a str,
    /// Where it ends, with the whole of a string.
    end: usize,
}

/// A loop whose `do` is still to come.
#[derive(PartialEq)]
enum LoopHeader {
    Unchanged,
    /// A call of [`EACH`] has been opened, and must be closed before the `do`.
    Wrapped,
}

/// Turns `for k, v in t do` into `for k, v in __skillforge_each( t ) do`.
pub(super) fn order_loops(source: &str) -> Result<Cow<'_, str>, ReservedName> {
    let tokens = tokens(source);
    // `ipairs` is in order already, and is much faster when Luau can see it.
    let trusts_ipairs = is_ipairs_only_called(&tokens);
    let mut headers = Vec::new();
    let mut rewritten = String::new();
    let mut copied = 0;
    let mut insert = |offset: usize, parts: &[&str]| {
        rewritten.push_str(&source[copied..offset]);
        rewritten.extend(parts.iter().copied());
        copied = offset;
    };
    for (index, token) in tokens.iter().enumerate() {
        let end = token.offset + token.text.len();
        match token.text {
            EACH => return Err(ReservedName(token.offset..end)),
            "for" | "while" => headers.push(LoopHeader::Unchanged),
            "in" if trusts_ipairs && is_lone_ipairs_call(&tokens[index + 1..]) => {}
            "in" => {
                if let Some(header) = headers.last_mut() {
                    *header = LoopHeader::Wrapped;
                }
                insert(end, &[" ", EACH, "("]);
            }
            "do" => {
                let header = headers.pop();
                if header == Some(LoopHeader::Wrapped) {
                    insert(token.offset, &[") "]);
                }
            }
            _ => {}
        }
    }
    Ok(if copied == 0 { Cow::Borrowed(source) } else { Cow::Owned(rewritten + &source[copied..]) })
}

/// Whether the script does nothing with the name `ipairs` but call it, so that it is certainly Luau's own.
fn is_ipairs_only_called(tokens: &[Token<'_>]) -> bool {
    let mut uses = (0..tokens.len()).filter(|&index| tokens[index].text == "ipairs");
    uses.all(|index| {
        let is_called = tokens.get(index + 1).is_some_and(|next| next.text == "(");
        let is_defined = index > 0 && tokens[index - 1].text == "function";
        is_called && !is_defined
    })
}

/// Whether the tokens begin with `ipairs(...) do`.
fn is_lone_ipairs_call(tokens: &[Token<'_>]) -> bool {
    let [Token { text: "ipairs", .. }, call @ ..] = tokens else { return false };
    let mut depth = 0;
    for (index, token) in call.iter().enumerate().take(LONGEST_CALL) {
        match token.text {
            "(" => depth += 1,
            ")" => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return call.get(index + 1).is_some_and(|next| next.text == "do");
        }
    }
    false
}

/// What an open `{` began.
#[derive(PartialEq)]
enum Brace {
    Table,
    /// A hole in a `` `backtick {string}` ``, which goes on after the `}`.
    Hole,
}

/// The tokens of a script, without its comments and spaces.
fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut found = Vec::new();
    let mut braces = Vec::new();
    let mut offset = 0;
    while let Some(first) = source[offset..].chars().next() {
        let rest = &source[offset..];
        if let Some(length) = comment_length(rest) {
            offset += length;
            continue;
        }
        let word_length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
        let text = &rest[..word_length.max(first.len_utf8())];
        let length = match first {
            '"' | '\'' => string_length(rest, &[first]),
            '[' => long_bracket_length(rest).unwrap_or(text.len()),
            '`' => backtick_piece_length(rest, &mut braces),
            '{' => {
                braces.push(Brace::Table);
                text.len()
            }
            '}' => match braces.pop() {
                Some(Brace::Hole) => backtick_piece_length(rest, &mut braces),
                _ => text.len(),
            },
            _ => text.len(),
        };
        if !first.is_whitespace() {
            found.push(Token { offset, text, end: offset + length });
        }
        offset += length;
    }
    found
}

/// Where a script may name data: in its strings, and in the names of its tables' fields.
pub(crate) fn strings_and_fields(source: &str) -> Vec<Range<usize>> {
    let tokens = tokens(source);
    let text = |index: Option<usize>| index.and_then(|index| tokens.get(index)).map_or("", |token| token.text);
    let names_data = |(index, token): &(usize, &Token<'_>)| {
        let [earlier, before] = [2, 1].map(|back| text(index.checked_sub(back)));
        let [after, later] = [1, 2].map(|ahead| text(index.checked_add(ahead)));
        let is_string = token.end > token.offset + token.text.len();
        is_string || before == "." && earlier != "." || matches!(before, "{" | ",") && after == "=" && later != "="
    };
    tokens.iter().enumerate().filter(names_data).map(|(_, token)| token.offset..token.end).collect()
}

/// The length of the comment that the text starts with, if it does.
fn comment_length(text: &str) -> Option<usize> {
    let body = text.strip_prefix("--")?;
    let length = long_bracket_length(body).or_else(|| body.find('\n')).unwrap_or(body.len());
    Some("--".len() + length)
}

/// The length of a backtick string up to its end or its next hole. A hole is added to `braces`.
fn backtick_piece_length(text: &str, braces: &mut Vec<Brace>) -> usize {
    let length = string_length(text, &['`', '{']);
    if text[..length].ends_with('{') {
        braces.push(Brace::Hole);
    }
    length
}

/// The length of a string from its opening mark through one of `closers`.
fn string_length(text: &str, closers: &[char]) -> usize {
    let mut chars = text.char_indices().skip(1);
    while let Some((offset, c)) = chars.next() {
        if closers.contains(&c) {
            return offset + 1;
        }
        if c == '\\' {
            chars.next();
            // The brace of `\u{263A}` opens no hole.
            if text[offset..].starts_with("\\u{") {
                chars.next();
            }
        }
    }
    text.len()
}

/// The length of `[==[ ... ]==]`, if the text starts with one.
fn long_bracket_length(text: &str) -> Option<usize> {
    let after_bracket = text.strip_prefix('[')?;
    let level = after_bracket.find(|c| c != '=')?;
    let body = after_bracket[level..].strip_prefix('[')?;
    let closer = format!("]{}]", "=".repeat(level));
    let after_closer = body.split_once(&closer).map_or("", |(_, after)| after);
    Some(text.len() - after_closer.len())
}
