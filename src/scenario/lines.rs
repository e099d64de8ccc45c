//! Splits one line into its tokens, through `grammar/scenario.pest`.

use pest::Parser;
use pest::iterators::Pair;

use super::Word;
use crate::diagnostic::Diagnostics;
use crate::source::Span;
use crate::{Diagnostic, Result};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/scenario.pest"]
struct Grammar;

/// Pest keeps several tokens for each word, so a line's length has a bound of its own.
const LONGEST: usize = 1 << 20;

pub(crate) enum Line {
    Label(Word),
    Include(Word),
    Command(Command),
}

impl Line {
    pub fn words(&self) -> usize {
        match self {
            Line::Command(command) => command.values.len() + 2 * command.named.len(),
            Line::Label(_) | Line::Include(_) => 1,
        }
    }
}

pub(crate) struct Command {
    pub name: Word,
    pub values: Vec<Word>,
    /// Their names are in lower case, which the names' spans are not.
    pub named: Vec<(Word, Word)>,
    pub jump: Option<Word>,
}

impl Command {
    /// Removes a named argument, and gives its value.
    pub fn take(&mut self, name: &str) -> Option<Word> {
        self.named.extract_if(.., |(key, _)| key.text == name).last().map(|(_, value)| value)
    }
}

fn word(pair: &Pair<'_, Rule>, line: &Span) -> Word {
    Word {
        text: pair.as_str().trim().to_owned(),
        span: line.part(pair.as_span().start()..pair.as_span().end()),
        quoted: false,
    }
}

/// The key and value of a header line.
pub(crate) fn header(line: &Span) -> Option<(Word, Word)> {
    let mut parts = Grammar::parse(Rule::header, Some(line.text()).filter(|text| text.len() <= LONGEST)?)
        .ok()?
        .next()?
        .into_inner();
    Some((word(&parts.next()?, line), word(&parts.next()?, line)))
}

pub(crate) fn parse(line: &Span, diagnostics: &mut Diagnostics) -> Result<Line> {
    let unreadable = |message: String, hint: &str| Diagnostic::error(message).with_hint(hint).at(line);
    if line.text().len() > LONGEST {
        return Err(unreadable(
            format!("this line is longer than the limit of {}", crate::limits::size(LONGEST)),
            "split it",
        ));
    }
    let pair = Grammar::parse(Rule::line, line.text()).ok().and_then(|mut pairs| pairs.next());
    let no_command =
        || unreadable("this line does not start with a command".into(), "to show it, write `text \"...\"`");
    let pair = pair.ok_or_else(no_command)?;
    let rule = pair.as_rule();
    let mut parts = pair.into_inner();
    let first = word(&parts.next().ok_or_else(no_command)?, line);
    let mut command = match rule {
        Rule::label => return Ok(Line::Label(first)),
        Rule::include => return Ok(Line::Include(first)),
        _ => Command { name: first, values: Vec::new(), named: Vec::new(), jump: None },
    };
    for part in parts {
        match part.as_rule() {
            Rule::jump => command.jump = part.into_inner().next().map(|target| word(&target, line)),
            Rule::named => {
                let mut inner = part.into_inner();
                let Some(key) = inner.next().map(|key| word(&key, line)) else { continue };
                let value = inner.next().map_or_else(
                    || Word { text: String::new(), ..key.clone() },
                    |found| value(found, line, diagnostics),
                );
                command.named.push((Word { text: key.text.to_lowercase(), ..key }, value));
            }
            _ => command.values.push(value(part, line, diagnostics)),
        }
    }
    Ok(Line::Command(command))
}

fn value(pair: Pair<'_, Rule>, line: &Span, diagnostics: &mut Diagnostics) -> Word {
    let mut value = Word { text: String::new(), ..word(&pair, line) };
    let mut is_closed = false;
    let mut is_curly = false;
    for part in pair.into_inner().flatten() {
        match part.as_rule() {
            Rule::quoted => value.quoted = true,
            Rule::straight | Rule::curly => value.text += &part.as_str().replace("\\\"", "\""),
            Rule::curly_open => is_curly = true,
            Rule::closed => {
                is_closed = true;
                is_curly |= part.as_str() != "\"";
            }
            _ => value.text += part.as_str(),
        }
    }
    if value.quoted && !is_closed {
        let warning = Diagnostic::warning("this text has no closing quote, so it runs to the end of the line");
        diagnostics.push(warning.with_hint("close it; inside a text, write a quote as \\\"").at(&value.span));
    } else if is_curly {
        let warning = Diagnostic::warning("curly quotes were read as straight ones");
        diagnostics
            .push(warning.with_hint("type \" instead, and switch off smart quotes in the editor").at(&value.span));
    }
    value
}
