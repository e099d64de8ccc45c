//! The text between JSON's values: spaces, comments and commas.

/// The text between two items, cut where the first one's share ends.
pub(super) struct Gap<'a> {
    pub before_comma: &'a str,
    pub has_comma: bool,
    /// From the comma to the end of its line. Empty if the next item is on that line too.
    pub rest_of_line: &'a str,
    pub following: &'a str,
}

impl Gap<'_> {
    pub fn between_items(text: &str) -> Gap<'_> {
        let comma = offset_of(text, ",");
        let rest = comma.map_or(text, |comma| &text[comma + 1..]);
        let (rest_of_line, following) = rest.split_at(offset_of(rest, "\n").unwrap_or(0));
        Gap { before_comma: &text[..comma.unwrap_or(0)], has_comma: comma.is_some(), rest_of_line, following }
    }

    /// With no item to follow, a comment on the last one's line is that item's.
    pub fn before_bracket(text: &str, follows_an_item: bool) -> Gap<'_> {
        let gap = Gap::between_items(text);
        if !follows_an_item || gap.has_comma || offset_of(text, "\n").is_some() {
            return gap;
        }
        let (before_comma, following) = text.split_at(text.trim_end().len());
        Gap { before_comma, following, ..gap }
    }
}

/// Each comment, and each character outside one, after its offset.
fn pieces(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let start = offset;
        let rest = &text[start..];
        offset += if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(inside) = rest.strip_prefix("/*") {
            inside.find("*/").map_or(rest.len(), |length| length + "/**/".len())
        } else {
            rest.chars().next()?.len_utf8()
        };
        Some((start, &text[start..offset]))
    })
}

fn offset_of(text: &str, wanted: &str) -> Option<usize> {
    pieces(text).find(|(_, piece)| *piece == wanted).map(|(offset, _)| offset)
}

pub(super) fn comments(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).map(|(_, piece)| piece).filter(|piece| piece.starts_with('/'))
}

/// Whether anything written directly after this text would be a part of its comment.
pub(super) fn ends_in_line_comment(text: &str) -> bool {
    pieces(text).last().is_some_and(|(_, piece)| piece.starts_with("//"))
}

/// The last line break, with the indentation after it.
pub(super) fn line_start(text: &str) -> Option<&str> {
    let (start, _) = pieces(text).filter(|(_, piece)| *piece == "\n").last()?;
    let rest = text[start + 1..].trim_start_matches([' ', '\t']);
    Some(&text[start..text.len() - rest.len()])
}

/// The offset of the line break that ends the last blank line.
fn last_blank_line(text: &str) -> Option<usize> {
    let mut found = None;
    let mut line_is_blank = false;
    for (offset, piece) in pieces(text) {
        if piece == "\n" && line_is_blank {
            found = Some(offset);
        }
        line_is_blank = piece == "\n" || line_is_blank && piece.trim().is_empty();
    }
    found
}

pub(super) fn has_blank_line(text: &str) -> bool {
    last_blank_line(text).is_some()
}

/// The part of the text above an item that a blank line sets apart from it.
pub(super) fn up_to_blank_line(text: &str) -> &str {
    &text[..last_blank_line(text).unwrap_or(0)]
}

/// Some whole lines, and then the text before an item or a bracket.
pub(super) fn joined(lines: &str, following: &str) -> String {
    if lines.trim().is_empty() && has_blank_line(following) {
        following.to_owned()
    } else if ends_in_line_comment(lines) && !following.starts_with('\n') {
        format!("{lines}{}{}", line_start(lines).unwrap_or("\n"), following.trim_start())
    } else {
        format!("{lines}{following}")
    }
}
