//! The notation of a sentence: text, `{placeholders}` and `<tags>`.

use super::line::{Phrase, Tone, plain};
use crate::diagnostic::nearest;

/// Sentences go into one another, so these two bound how long a mod can make a line.
const LONGEST_SENTENCE: usize = 1000;
const MOST_USES: usize = 2;

const TAGS: [(&str, Tag); 6] = [
    ("b", Tag::Strong),
    ("quiet", Tag::Tone(Tone::Quiet)),
    ("good", Tag::Tone(Tone::Good)),
    ("bad", Tag::Tone(Tone::Bad)),
    ("warn", Tag::Tone(Tone::Warning)),
    ("if", Tag::If),
];
/// With those of East Asian keyboards, which make no placeholder.
const MARKS: [char; 5] = ['{', '}', '<', '｛', '｝'];

/// A sentence whose tags all close in order.
pub(super) struct Template<'a>(Vec<Piece<'a>>);

#[derive(Clone, Copy, PartialEq)]
enum Piece<'a> {
    Text(&'a str),
    Placeholder(&'a str),
    Open(Tag),
    Close(Tag),
}

#[derive(Clone, Copy, PartialEq)]
enum Tag {
    Strong,
    Tone(Tone),
    /// Left out if a placeholder in it is empty.
    If,
}

/// What is wrong with a sentence, and the part of it that is to blame.
pub(super) struct Flaw<'a> {
    pub reason: String,
    pub hint: String,
    pub culprit: &'a str,
}

fn flaw(culprit: &str, reason: String, hint: impl Into<String>) -> Flaw<'_> {
    Flaw { reason, hint: hint.into(), culprit }
}

/// The names of the placeholders in a text.
pub(super) fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

impl<'a> Template<'a> {
    /// `offered` are the placeholders that it may use.
    pub fn parse(text: &'a str, offered: &[&str]) -> Result<Template<'a>, Flaw<'a>> {
        if text.len() > LONGEST_SENTENCE {
            return Err(flaw(text, format!("it is past the limit of {LONGEST_SENTENCE} bytes"), "shorten it"));
        }
        let mut pieces = Vec::new();
        let mut open: Vec<(Tag, &str)> = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            let (piece, written) = first_piece(rest)?;
            match piece {
                Piece::Placeholder(name) if !offered.contains(&name) => return Err(unknown(written, name, offered)),
                Piece::Placeholder(_) if pieces.iter().filter(|other| **other == piece).count() == MOST_USES => {
                    let reason = format!("`{written}` is in it past the limit of {MOST_USES} times");
                    return Err(flaw(written, reason, "take one out"));
                }
                Piece::Open(tag) => open.push((tag, written)),
                Piece::Close(tag) if open.pop_if(|(last, _)| *last == tag).is_none() => {
                    return Err(flaw(written, format!("`{written}` closes nothing here"), "close the inner tag first"));
                }
                _ => {}
            }
            pieces.push(piece);
            rest = &rest[written.len()..];
        }
        match open.pop() {
            Some((_, tag)) => Err(flaw(tag, format!("`{tag}` is never closed"), format!("add `</{}`", &tag[1..]))),
            None => Ok(Template(pieces)),
        }
    }

    pub fn fill(&self, values: &[(&str, Phrase)]) -> Phrase {
        let mut outer: Vec<Stretch> = Vec::new();
        let mut current = Stretch::default();
        for piece in &self.0 {
            match *piece {
                Piece::Text(text) => current.phrase.append(plain(text)),
                Piece::Placeholder(name) => {
                    let value = values.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone());
                    current.has_gap |= value.as_ref().is_none_or(Phrase::is_empty);
                    current.phrase.append(value.unwrap_or_default());
                }
                Piece::Open(_) => outer.push(std::mem::take(&mut current)),
                Piece::Close(tag) => {
                    let inner = std::mem::replace(&mut current, outer.pop().unwrap_or_default());
                    current.has_gap |= inner.has_gap && tag != Tag::If;
                    current.phrase.append(match tag {
                        Tag::Strong => inner.phrase.strong(),
                        Tag::Tone(tone) => inner.phrase.in_tone(tone),
                        Tag::If => inner.phrase.only_if(!inner.has_gap),
                    });
                }
            }
        }
        current.phrase
    }
}

/// What has been filled in since a tag opened.
#[derive(Default)]
struct Stretch {
    phrase: Phrase,
    /// Whether a placeholder in it was empty.
    has_gap: bool,
}

/// The piece that a text starts with, and how that is written.
fn first_piece(text: &str) -> Result<(Piece<'_>, &str), Flaw<'_>> {
    let up_to = |end: usize| &text[..end];
    if let Some(inner) = text.strip_prefix('{')
        && let Some(end) = inner.find(MARKS).filter(|end| inner[*end..].starts_with('}'))
    {
        return Ok((Piece::Placeholder(inner[..end].trim()), up_to(end + "{}".len())));
    }
    if let Some(inner) = text.strip_prefix('<') {
        let is_name = |name: &&str| !name.is_empty() && name.chars().all(char::is_alphabetic);
        let name = inner.split_once('>').map(|(tag, _)| tag.strip_prefix('/').unwrap_or(tag)).filter(is_name);
        let Some((name, end)) = name.zip(text.find('>')) else { return Ok((Piece::Text("<"), "<")) };
        let written = up_to(end + 1);
        let Some(&(_, tag)) = TAGS.iter().find(|(known, _)| *known == name) else {
            let tags = TAGS.map(|(name, _)| format!("`<{name}>`")).join(", ");
            return Err(flaw(written, format!("there is no tag `{written}`"), format!("the tags are {tags}")));
        };
        return Ok((if inner.starts_with('/') { Piece::Close(tag) } else { Piece::Open(tag) }, written));
    }
    match text.find(MARKS).unwrap_or(text.len()) {
        0 => {
            let brace = up_to(text.ceil_char_boundary(1));
            Err(flaw(brace, format!("its `{brace}` makes no placeholder"), "write each as `{name}`, in plain braces"))
        }
        end => Ok((Piece::Text(up_to(end)), up_to(end))),
    }
}

fn unknown<'a>(written: &'a str, name: &str, offered: &[&str]) -> Flaw<'a> {
    let hint = match nearest(name, offered.iter().copied()) {
        Some(meant) => format!("did you mean `{{{meant}}}`?"),
        None if offered.is_empty() => "it has none".to_owned(),
        None => format!("it has {}", offered.iter().map(|name| format!("`{{{name}}}`")).collect::<Vec<_>>().join(", ")),
    };
    flaw(written, format!("it has no placeholder `{written}`"), hint)
}
