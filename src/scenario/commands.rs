//! What each command of a scenario means.

use super::lines::Command;
use super::parse::Builder;
use super::{Offer, Op, Step, Text, Voice, Word};
use crate::diagnostic::near_miss;
use crate::expr::Expr;
use crate::source::Span;
use crate::{Diagnostic, Id, Result};

const COMMANDS: [&str; 15] = [
    "text",
    "ptext",
    "title",
    "notify",
    "select",
    "option",
    "goto",
    "when",
    "set",
    "cset",
    "flag",
    "switch_scene",
    "action",
    "end",
    "expect",
];

/// The engine's command of that name.
pub(super) fn named(word: &str) -> Option<&'static str> {
    COMMANDS.into_iter().find(|command| command.eq_ignore_ascii_case(word))
}

fn label(mut target: Word) -> Word {
    target.text = target.text.trim_start_matches(':').to_owned();
    target
}

/// Several tokens as the one stretch of the line that they cover. A single quoted token is its text.
fn joined(words: &[Word]) -> Option<Word> {
    match words {
        [] => None,
        [only] => Some(only.clone()),
        [first, .., last] => {
            let span = first.span.file.span(first.span.range().start..last.span.range().end);
            Some(Word { text: span.text().to_owned(), span, quoted: false })
        }
    }
}

impl Builder<'_> {
    pub fn command(&mut self, mut command: Command, line: &Span) -> Result<()> {
        let name = named(&command.name.text).unwrap_or_default();
        let needs = |what: &str, example: &str| {
            Diagnostic::error(format!("`{name}` needs {what}")).with_hint(format!("write it as `{example}`")).at(line)
        };
        let was_in_select = std::mem::replace(&mut self.in_select, name == "select");
        let op = match name {
            "text" | "ptext" | "title" | "notify" => {
                let voice =
                    [("title", Voice::Title), ("notify", Voice::Notify)].into_iter().find(|voice| voice.0 == name);
                Op::Say(
                    voice.map_or(Voice::Text, |voice| voice.1),
                    self.text(&mut command),
                    std::mem::take(&mut command.named),
                )
            }
            "select" => Op::Select(self.text(&mut command), Vec::new()),
            "option" => return self.option(command, line, was_in_select),
            "goto" => {
                let target = command.jump.take().or(command.take("target")).or_else(|| command.values.pop());
                Op::Goto(label(target.ok_or_else(|| needs("a label", "goto :label"))?))
            }
            "when" => {
                let condition = joined(&std::mem::take(&mut command.values))
                    .ok_or_else(|| needs("a condition", "when \"gold == 5\" -> :label"))?;
                // Waiting is for a game with a loop of its own; here the condition is tested once.
                (command.take("wait"), command.take("timeout"));
                Op::When {
                    test: self.test(&condition),
                    then: command.jump.take().map(label),
                    otherwise: command.take("else").map(label),
                }
            }
            "expect" => {
                let condition = joined(&std::mem::take(&mut command.values))
                    .ok_or_else(|| needs("a condition", "expect \"gold == 5\""))?;
                Op::Expect(self.test(&condition), condition.text)
            }
            "set" | "cset" | "flag" => {
                let (variable, value, is_equation) =
                    assignment(&mut command).ok_or_else(|| needs("a name and a value", &format!("{name} gold 5")))?;
                match (name, Expr::parse(&value.text, &value.span, self.limits)) {
                    ("flag", _) => Op::Flag(variable, value),
                    ("set", parsed) if !is_equation || value.quoted && parsed.is_err() => Op::Set(variable, value),
                    (_, parsed) => {
                        Op::Compute(variable, parsed?, (value.quoted && name == "set").then_some(value.text))
                    }
                }
            }
            "switch_scene" => {
                let scene = (!command.values.is_empty()).then(|| command.values.remove(0));
                Op::SwitchScene(
                    scene.ok_or_else(|| needs("a scene", "switch_scene camp"))?,
                    std::mem::take(&mut command.named),
                )
            }
            "end" => Op::End,
            "action" if command.values.is_empty() => return Err(needs("a name", "action party.add id=mira")),
            _ => {
                let (mut values, arguments) = (std::mem::take(&mut command.values), std::mem::take(&mut command.named));
                if name == "action" || command.name.text.trim_end_matches('.').contains('.') {
                    Op::Action {
                        name: if name == "action" { values.remove(0) } else { command.name.clone() },
                        values,
                        arguments,
                    }
                } else {
                    let meant = near_miss(command.name.text.trim_end_matches(':'), COMMANDS);
                    let warning = || {
                        Diagnostic::warning(format!("unknown command `{}`", command.name.text)).at(&command.name.span)
                    };
                    self.diagnostics.extend(meant.map(|meant| warning().suggest(Some(meant))));
                    let arguments = arguments.into_iter().chain(
                        command.jump.take().map(|jump| (Word { text: "goto".into(), ..jump.clone() }, label(jump))),
                    );
                    Op::Cue {
                        command: Word { text: command.name.text.to_lowercase(), ..command.name.clone() },
                        values,
                        arguments: arguments.collect(),
                    }
                }
            }
        };
        self.warn_of_leftovers(&command, name == "select");
        self.steps.push(Step { op, span: line.clone(), label: self.label.clone() });
        Ok(())
    }

    /// Words without quotes make one text. After a quoted one, more is a mistake.
    fn text(&mut self, command: &mut Command) -> Text {
        let count = command.values.first().map_or(0, |first| if first.quoted { 1 } else { command.values.len() });
        let inline =
            joined(&command.values.drain(..count).collect::<Vec<_>>()).map(|word| word.text).unwrap_or_default();
        Text { inline, key: command.take("key").map(|key| key.text.into()) }
    }

    fn option(&mut self, mut command: Command, line: &Span, in_select: bool) -> Result<()> {
        let condition = command
            .values
            .iter()
            .skip(1)
            .position(|word| word.text.starts_with("if="))
            .map(|at| command.values.remove(at + 1));
        let condition = condition.map(|word| Word { text: word.text[3..].to_owned(), ..word }).or(command.take("if"));
        let by_position =
            command.values.len() > 1 && command.values.last().is_some_and(|word| word.text.starts_with(':'));
        let target =
            command.jump.take().or(command.take("goto")).or_else(|| command.values.pop_if(|_| by_position)).map(label);
        let offer =
            Offer { text: self.text(&mut command), target, test: condition.map(|condition| self.test(&condition)) };
        self.warn_of_leftovers(&command, false);
        self.in_select = in_select;
        match self.steps.last_mut().filter(|_| in_select) {
            Some(Step { op: Op::Select(_, offers), .. }) => offers.push(offer),
            _ => {
                return Err(Diagnostic::warning("this `option` is in no `select`")
                    .with_hint("put a `select` line before the options")
                    .at(line));
            }
        }
        Ok(())
    }

    /// What a command does not use is never dropped in silence.
    fn warn_of_leftovers(&mut self, command: &Command, takes_portraits: bool) {
        let named = command
            .named
            .iter()
            .map(|(key, _)| key)
            .filter(|key| !(takes_portraits && ["first", "second"].contains(&key.text.as_str())));
        if let Some(extra) = command.values.iter().chain(named).chain(&command.jump).next() {
            let warning = Diagnostic::warning(format!("`{}` does not use this", command.name.text.to_lowercase()));
            self.diagnostics.push(
                warning
                    .with_hint("put a text or a condition in quotes, and write a quote inside it as \\\"")
                    .at(&extra.span),
            );
        }
    }
}

/// `name value`, `name=value` or `name = value`. The last part says whether there was an `=`.
fn assignment(command: &mut Command) -> Option<(Id, Word, bool)> {
    let mut values = std::mem::take(&mut command.values);
    if !command.named.is_empty()
        && values.first().is_none_or(|first| first.span.range().start > command.named[0].0.span.range().start)
    {
        let (key, value) = command.named.remove(0);
        values.splice(0..0, Some(value).filter(|value| value.quoted || !value.text.is_empty()));
        return Some((key.span.text().into(), joined(&values)?, true));
    }
    let (name, rest) = values.split_first()?;
    let is_equation = rest.first().is_some_and(|word| word.text == "=" && !word.quoted);
    Some((name.text.as_str().into(), joined(&rest[usize::from(is_equation)..])?, is_equation))
}
