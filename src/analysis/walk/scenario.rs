//! The names in a scenario, a line at a time.

use std::sync::Arc;

use super::Walker;
use crate::analysis::names::{Expects, ParameterSet, Place, Role, Sort, comma_parts, trimmed, unquoted};
use crate::content::{Kind, fold_key};
use crate::diagnostic::Diagnostics;
use crate::event::Mode;
use crate::scenario::{Action, Command, Line, Takes, Word, is_comment, parse_header, parse_line};
use crate::source::{SourceFile, Span};

/// What may stand where an action's parameter, or a function, of this name takes that.
pub(super) fn expected(takes: Takes, name: &str) -> Expects {
    let named = |sorts: &[Sort]| Expects::Name(sorts.iter().cloned().collect());
    match (takes, name) {
        (Takes::Item(kind), _) => named(&[Sort::of(kind)]),
        (Takes::Who | Takes::Team, _) => named(&[Sort::of(Kind::Character), Sort::Entity]),
        (Takes::Ranked, _) => named(&[Sort::of(Kind::Skill), Sort::of(Kind::Ability)]),
        (Takes::Sides, _) => Expects::Choice(["allies", "enemies", "both", "none"].map(Into::into).into()),
        (Takes::Truth, _) => Expects::Truth,
        (Takes::Mode, _) => Expects::Choice([Mode::Clash, Mode::Encounter].map(|mode| mode.name().into()).into()),
        (Takes::Text, "stat") => named(&[Sort::of(Kind::Stat)]),
        (Takes::Text, "event") => named(&[Sort::Event]),
        (Takes::Text, "effect") => named(&[Sort::LocaleKey]),
        _ => Expects::Anything,
    }
}

/// The named arguments that each of the engine's commands reads.
fn parameters_of(command: &str) -> &'static [&'static str] {
    match command {
        "text" | "ptext" | "title" | "notify" | "select" => &["key"],
        "option" => &["key", "if"],
        "when" => &["else"],
        _ => &[],
    }
}

impl Walker<'_> {
    pub(super) fn scenario_file(&mut self, file: &Arc<SourceFile>) {
        let mut is_in_header = true;
        for line in file.lines().filter(|line| !line.text().is_empty() && !is_comment(line)) {
            if let Some((key, value)) = parse_header(&line).filter(|_| is_in_header) {
                self.header_line(&key, &value.span);
                continue;
            }
            // A lone word may yet become a key.
            if is_in_header && line.text().chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
                self.name(&line, [Sort::HeaderKey]);
            }
            is_in_header = false;
            match parse_line(&line, &mut Diagnostics::default()) {
                Ok(Line::Label(label)) => self.name(&trimmed(&label.span), [Sort::Label]).role = Role::Defines(line),
                Ok(Line::Include(path)) => self.include(&path.span, Self::scenario_file),
                Ok(Line::Command(command)) => self.command(&command, &line),
                Err(_) => {}
            }
        }
    }

    fn header_line(&mut self, key: &Word, value: &Span) {
        self.name(&key.span, [Sort::HeaderKey]);
        let value = &trimmed(value);
        let bare = &if value.text().matches('"').count() == 2 { unquoted(value) } else { value.clone() };
        match fold_key(&key.text).as_str() {
            "scene" => self.name(bare, [Sort::Scene]).role = Role::Defines(value.file.line_span(value.line())),
            "after" => _ = self.name(bare, [Sort::Scenario]),
            "rules" => _ = self.name(bare, [Sort::of(Kind::Ruleset)]),
            "isonerun" => _ = self.note(bare, Expects::Truth),
            "condition" => self.expression(if value.text().starts_with('"') { bare } else { value }, Place::Scenario),
            _ => _ = self.note(bare, Expects::Anything),
        }
    }

    fn command(&mut self, command: &Command, line: &Span) {
        let name = command.name.text.to_lowercase();
        let values: Vec<Span> = command.values.iter().map(|word| word.span.clone()).collect();
        self.placeholders(line);
        if let Some(jump) = &command.jump {
            self.label(&jump.span);
        }
        if name.trim_end_matches('.').contains('.') {
            return self.action(&command.name.span, &values, command);
        }
        self.name(&command.name.span, [Sort::Action, Sort::Command]);
        match (name.as_str(), &values[..]) {
            ("action", [action, others @ ..]) => return self.action(action, others, command),
            ("set" | "cset" | "flag", _) => return self.assignment(&name, command, line),
            ("goto", [.., target]) => self.label(target),
            ("switch_scene", [scene, ..]) => _ = self.name(&unquoted(scene), [Sort::Scene]),
            ("when" | "expect", [first, others @ ..]) => {
                // After a quoted condition, a word can only be the start of a named argument.
                let last = others.last().filter(|_| !first.text().starts_with('"'));
                self.expression(&last.map_or_else(|| unquoted(first), |last| through(first, last)), Place::Scenario);
            }
            ("option", [_, .., target]) if target.text().starts_with(':') => self.label(target),
            _ if parameters_of(&name).is_empty() => {
                for value in &values {
                    self.note(&unquoted(value), Expects::Anything);
                }
            }
            _ => {}
        }
        let is_quoted = values.first().is_some_and(|first| first.text().starts_with('"'));
        let unnamed = values.get(1..).filter(|_| is_quoted).unwrap_or_default();
        self.parameters(None, parameters_of(&name).to_vec(), unnamed, command);
        for (key, value) in given(command) {
            match (name.as_str(), key) {
                ("when", "else") | ("option", "goto") | ("goto", "target") => self.label(&value),
                ("option", "if") => self.expression(&value, Place::Scenario),
                (_, "key") if parameters_of(&name).contains(&key) => _ = self.name(&value, [Sort::LocaleKey]),
                _ => _ = self.note(&value, Expects::Anything),
            }
        }
    }

    fn action(&mut self, name: &Span, unnamed: &[Span], command: &Command) {
        self.name(name, [Sort::Action]);
        let action = Action::named(name.text());
        let names = action.into_iter().flat_map(|action| action.parameters).map(|(name, _)| name.trim_end_matches('?'));
        self.parameters(action, names.filter(|name| *name != "*").collect(), unnamed, command);
        for (key, value) in given(command).filter(|(_, value)| !value.text().contains("${")) {
            match action.and_then(|action| Some((action.name, action.takes(key)?))) {
                Some(("entity.spawn", _)) if key == "id" => {
                    self.name(&value, [Sort::Entity]).role = Role::Defines(value.file.line_span(value.line()));
                }
                Some((_, Takes::Team)) => {
                    for part in comma_parts(&value) {
                        self.note(&part, expected(Takes::Team, key));
                    }
                }
                Some((_, takes)) => _ = self.note(&value, expected(takes, key)),
                None => _ = self.note(&value, Expects::Anything),
            }
        }
    }

    /// Notes the names of a line's arguments, and the words that may yet become such names.
    fn parameters(
        &mut self,
        action: Option<&'static Action>,
        mut missing: Vec<&'static str>,
        unnamed: &[Span],
        command: &Command,
    ) {
        missing.retain(|name| command.named.iter().all(|(key, _)| key.text != *name));
        let set = Arc::new(ParameterSet { action, missing });
        let keys = command.named.iter().map(|(key, _)| &key.span);
        for span in keys.chain(unnamed.iter().filter(|word| !word.text().starts_with([':', '"']))) {
            self.note(span, Expects::Parameter(set.clone()));
        }
    }

    /// `name value`, `name=expression` or `name = expression`.
    fn assignment(&mut self, name: &str, command: &Command, line: &Span) {
        let ends = command.values.iter().chain(command.named.iter().map(|(_, value)| value));
        let Some(end) = ends.map(|word| word.span.range().end).max() else { return };
        let rest = trimmed(&line.file.span(command.name.span.range().end..end));
        let length = rest.text().find(|c: char| c.is_whitespace() || c == '=').unwrap_or(rest.text().len());
        self.name(&rest.part(0..length), [Sort::Variable]).role = Role::Defines(line.clone());
        let value = trimmed(&rest.part(length..rest.text().len()));
        let is_equation = value.text().starts_with('=');
        let value = unquoted(&trimmed(&value.part(usize::from(is_equation)..value.text().len())));
        if is_equation || name == "cset" {
            self.expression(&value, Place::Scenario);
        }
        if name != "cset" && !value.text().contains('(') {
            self.note(&value, Expects::Anything);
        }
    }

    fn label(&mut self, target: &Span) {
        let text = target.text();
        self.name(&target.part(text.len() - text.trim_start_matches(':').len()..text.len()), [Sort::Label]);
    }

    /// Each `${name}` of a line. The last may lack its brace.
    fn placeholders(&mut self, line: &Span) {
        let text = line.text();
        for (at, opening) in text.match_indices("${") {
            let start = at + opening.len();
            let length = text[start..].find(['}', '"', '$']).unwrap_or(text.len() - start);
            self.name(&trimmed(&line.part(start..start + length)), [Sort::Variable]);
        }
    }
}

/// Each named argument that has a value, without its quotes.
fn given(command: &Command) -> impl Iterator<Item = (&str, Span)> {
    let with_values = command.named.iter().filter(|(key, value)| key.span.range() != value.span.range());
    with_values.map(|(key, value)| (key.text.as_str(), unquoted(&value.span)))
}

fn through(first: &Span, last: &Span) -> Span {
    first.file.span(first.range().start..last.range().end)
}
