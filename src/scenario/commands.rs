//! What each command of a scenario means.

use super::lines::Command;
use super::parse::{Builder, header_key};
use super::{Offer, Op, Step, Text, Variable, Word};
use crate::diagnostic::near_miss;
use crate::expr::{is_plain_die, is_spelt_like_a_die};
use crate::source::Span;
use crate::{Diagnostic, Id, Result};

pub(crate) const COMMANDS: [&str; 15] = [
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
            "text" | "ptext" => Op::Say(self.text(&mut command), std::mem::take(&mut command.named)),
            "title" => Op::Title(self.text(&mut command)),
            "notify" => Op::Notify(self.text(&mut command)),
            "select" => Op::Select(self.text(&mut command), Vec::new(), std::mem::take(&mut command.named)),
            "option" => return self.option(command, line, was_in_select),
            "goto" => {
                let target = command.jump.take().or(command.take("target")).or_else(|| command.values.pop());
                Op::Goto(label(target.ok_or_else(|| needs("a label", "goto :label"))?))
            }
            "when" => {
                let condition = joined(&std::mem::take(&mut command.values))
                    .ok_or_else(|| needs("a condition", "when \"gold == 5\" -> :label"))?;
                self.warn_of_waiting(&mut command);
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
                let assignment =
                    assignment(&mut command).ok_or_else(|| needs("a name and a value", &format!("{name} gold 5")))?;
                let variable = assignment.name.clone();
                let op = self.assign(name, assignment)?;
                if is_spelt_like_a_die(&variable)
                    && !is_plain_die(&variable)
                    && let Err(position) = self.die_like_names.binary_search(&variable)
                {
                    self.die_like_names.insert(position, variable);
                }
                op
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
            _ if name == "action" || command.name.text.trim_end_matches('.').contains('.') => {
                let mut values = std::mem::take(&mut command.values);
                let arguments = std::mem::take(&mut command.named);
                let name = if name == "action" { values.remove(0) } else { command.name.clone() };
                Op::Action { name, values, arguments }
            }
            _ => self.cue(&mut command),
        };
        self.warn_of_leftovers(&command);
        self.steps.push(Step { op, span: line.clone(), label: self.label.clone() });
        Ok(())
    }

    /// `set` and `flag` store what follows the name as it stands, and work out what follows an `=`.
    fn assign(&mut self, command: &str, Assignment { name, value, is_equation }: Assignment) -> Result<Op> {
        let place = if command == "flag" { Variable::Flag(name) } else { Variable::Local(name) };
        let may_be_text = match command {
            "cset" => false,
            _ if !is_equation => return Ok(Op::Set(place, value)),
            "flag" => value.quoted || value.text.chars().all(|c| c.is_alphanumeric() || "_/".contains(c)),
            _ => value.quoted,
        };
        match self.expression(&value.text, &value.span) {
            Err(_) if may_be_text => Ok(Op::Set(place, value)),
            parsed => Ok(Op::Compute(place, parsed?, may_be_text.then_some(value.text))),
        }
    }

    /// A command for the host. Its `-> :label` is the argument `goto`.
    fn cue(&mut self, command: &mut Command) -> Op {
        let Word { text: name, span, .. } = &command.name;
        if let Some(key) = header_key(name) {
            let warning = Diagnostic::warning(format!("`{key}:` does nothing here, as the header has ended"));
            self.diagnostics.push(warning.with_hint("move it to the top of the file").at(span));
        } else if let Some(meant) = near_miss(name.trim_end_matches(':'), COMMANDS) {
            self.diagnostics
                .push(Diagnostic::warning(format!("unknown command `{name}`")).suggest(Some(meant)).at(span));
        }
        let mut arguments = std::mem::take(&mut command.named);
        arguments.extend(command.jump.take().map(|jump| (Word { text: "goto".into(), ..jump.clone() }, label(jump))));
        Op::Cue { command: name.to_lowercase().into(), values: std::mem::take(&mut command.values), arguments }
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
        let condition =
            condition.map(|word| Word { text: word.text["if=".len()..].to_owned(), ..word }).or(command.take("if"));
        let by_position =
            command.values.len() > 1 && command.values.last().is_some_and(|word| word.text.starts_with(':'));
        let target =
            command.jump.take().or(command.take("goto")).or_else(|| command.values.pop_if(|_| by_position)).map(label);
        let offer =
            Offer { text: self.text(&mut command), target, test: condition.map(|condition| self.test(&condition)) };
        self.warn_of_leftovers(&command);
        self.in_select = in_select;
        match self.steps.last_mut().filter(|_| in_select) {
            Some(Step { op: Op::Select(_, offers, _), .. }) => offers.push(offer),
            _ => {
                return Err(Diagnostic::warning("this `option` is in no `select`")
                    .with_hint("put a `select` line before the options")
                    .at(line));
            }
        }
        Ok(())
    }

    /// Nothing changes while a scenario stands still, so there is nothing for a `when` to wait for.
    fn warn_of_waiting(&mut self, command: &mut Command) {
        if let Some(wait) = [command.take("wait"), command.take("timeout")].into_iter().flatten().next() {
            let warning = Diagnostic::warning("`when` does not wait: its condition is tested once");
            self.diagnostics.push(warning.with_hint("to let time pass, put `clock.advance` before it").at(&wait.span));
        }
    }

    /// What a command does not use is never dropped in silence.
    fn warn_of_leftovers(&mut self, command: &Command) {
        let named = command.named.iter().map(|(key, _)| key);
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

/// `name value`, `name=value` or `name = value`.
struct Assignment {
    name: Id,
    value: Word,
    /// Whether there was an `=`.
    is_equation: bool,
}

fn assignment(command: &mut Command) -> Option<Assignment> {
    let mut values = std::mem::take(&mut command.values);
    if !command.named.is_empty()
        && values.first().is_none_or(|first| first.span.range().start > command.named[0].0.span.range().start)
    {
        let (key, value) = command.named.remove(0);
        values.splice(0..0, Some(value).filter(|value| value.quoted || !value.text.is_empty()));
        return Some(Assignment { name: key.span.text().into(), value: joined(&values)?, is_equation: true });
    }
    let (name, rest) = values.split_first()?;
    let is_equation = rest.first().is_some_and(|word| word.text == "=" && !word.quoted);
    Some(Assignment { name: name.text.as_str().into(), value: joined(&rest[usize::from(is_equation)..])?, is_equation })
}
