//! Makes every `for ... in` loop run in a repeatable order.
//!
//! Luau walks a table by itself in `for k, v in t`, in an order that depends on how the table was built. So the
//! source is changed, within its lines, to hand what follows `in` to a function of the prelude first.

use std::borrow::Cow;

pub(super) const EACH: &str = "__skillforge_each";

/// The rewritten source. The error is the offset at which the script uses [`EACH`] itself.
pub(super) fn order_loops(source: &str) -> Result<Cow<'_, str>, usize> {
    let tokens = tokens(source);
    let text = |index: usize| tokens.get(index).map_or("", |token| token.1);
    // `ipairs` is in order already, and is much faster when Luau can see it.
    let ipairs_is_luaus = (0..tokens.len())
        .all(|at| text(at) != "ipairs" || text(at + 1) == "(" && text(at.wrapping_sub(1)) != "function");
    let (mut insertions, mut open_loops) = (Vec::new(), Vec::new());
    for (index, &(offset, token)) in tokens.iter().enumerate() {
        match token {
            EACH => return Err(offset),
            "for" | "while" => open_loops.push(false),
            "in" if ipairs_is_luaus && text(index + 1) == "ipairs" && text(after_call(&tokens, index + 2)) == "do" => {}
            "in" => {
                open_loops.last_mut().into_iter().for_each(|wrapped| *wrapped = true);
                insertions.push((offset + token.len(), format!(" {EACH}(")));
            }
            "do" if open_loops.pop() == Some(true) => insertions.push((offset, ") ".to_owned())),
            _ => {}
        }
    }
    if insertions.is_empty() {
        return Ok(Cow::Borrowed(source));
    }
    let (mut rewritten, mut copied) = (String::new(), 0);
    for (offset, insertion) in insertions {
        rewritten.extend([&source[copied..offset], &insertion]);
        copied = offset;
    }
    Ok(Cow::Owned(rewritten + &source[copied..]))
}

/// The token after the bracket that closes the one at `open`. A very long call is not followed to its end.
fn after_call(tokens: &[(usize, &str)], open: usize) -> usize {
    let mut depth = 0;
    let closing = tokens.iter().skip(open).take(200).position(|(_, token)| {
        depth += i32::from(*token == "(") - i32::from(*token == ")");
        depth == 0
    });
    closing.map_or(usize::MAX, |closing| open + closing + 1)
}

/// Words and single marks with their offsets. Comments are left out, and a string is one quote mark.
fn tokens(source: &str) -> Vec<(usize, &str)> {
    let (mut found, mut at) = (Vec::new(), 0);
    // For each open brace, whether it is a hole in a `backtick string`.
    let mut braces = Vec::new();
    while let Some(c) = source[at..].chars().next() {
        let rest = &source[at..];
        let word = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
        let length = match c {
            '-' if rest.starts_with("--") => {
                at +=
                    long_bracket(&rest[2..]).map_or_else(|| rest.find('\n').unwrap_or(rest.len()), |length| length + 2);
                continue;
            }
            '"' | '\'' => quoted(rest, &[c]),
            '[' => long_bracket(rest).unwrap_or(1),
            '{' => {
                braces.push(false);
                1
            }
            '`' | '}' if c == '`' || braces.pop() == Some(true) => {
                let length = quoted(rest, &['`', '{']);
                braces.extend(rest[..length].ends_with('{').then_some(true));
                length
            }
            _ => word.max(c.len_utf8()),
        };
        if !c.is_whitespace() {
            found.push((at, &rest[..word.max(c.len_utf8())]));
        }
        at += length;
    }
    found
}

/// The length of a string from its opening mark through one of `closers`.
fn quoted(text: &str, closers: &[char]) -> usize {
    let mut chars = text.char_indices().skip(1);
    while let Some((offset, c)) = chars.next() {
        match c {
            '\\' if text[offset..].starts_with("\\u{") => _ = chars.nth(1),
            '\\' => _ = chars.next(),
            _ if closers.contains(&c) => return offset + 1,
            _ => {}
        }
    }
    text.len()
}

/// The length of `[==[ ... ]==]`, if the text starts with one.
fn long_bracket(text: &str) -> Option<usize> {
    let inner = text.strip_prefix('[')?;
    let level = inner.find(|c| c != '=').filter(|&level| inner[level..].starts_with('['))?;
    let closer = format!("]{}]", &inner[..level]);
    Some(text[level + 2..].find(&closer).map_or(text.len(), |end| level + 2 + end + closer.len()))
}
