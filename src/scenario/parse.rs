//! Reads a scenario file: its header, its labels and includes, and a step for each command.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lines::{self, Line};
use super::{Header, Scenario, Step, Test, Word};
use crate::content::fold_key;
use crate::diagnostic::{Diagnostics, near_miss};
use crate::expr::Expr;
use crate::limits::size;
use crate::source::{SourceFile, Span};
use crate::{Diagnostic, Id, Limits, Result};

const HEADER_KEYS: [&str; 8] = ["scene", "priority", "after", "condition", "is_one_run", "channel", "seed", "rules"];
/// What an include counts for at the least, so that a flood of tiny ones also meets the limit.
const INCLUDE_COST: usize = 256;

/// Opens the file that a path in the given file means.
pub(super) type Includer<'a> = &'a dyn Fn(&SourceFile, &str) -> Result<Arc<SourceFile>>;

pub(super) struct Builder<'a> {
    pub limits: &'a Limits,
    pub diagnostics: &'a mut Diagnostics,
    pub steps: Vec<Step>,
    pub label: Id,
    /// Whether an `option` may stand here.
    pub in_select: bool,
    labels: FxHashMap<Id, usize>,
    includer: Includer<'a>,
    open: Vec<String>,
    bytes: usize,
}

fn lines_of(file: &Arc<SourceFile>) -> impl Iterator<Item = Span> {
    (1..=file.text.matches('\n').count() + 1).map(|line| file.line_span(line))
}

fn is_comment(line: &Span) -> bool {
    line.text().starts_with('#') || line.text().starts_with("//")
}

/// A line that cannot be read is reported and left out; the rest of the scenario stands.
pub(super) fn parse(
    id: Id,
    file: &Arc<SourceFile>,
    limits: &Limits,
    includer: Includer<'_>,
    diagnostics: &mut Diagnostics,
) -> Scenario {
    let (steps, labels, open, bytes) = (Vec::new(), FxHashMap::default(), vec![file.path.clone()], file.text.len());
    let mut builder =
        Builder { limits, diagnostics, steps, label: Id::default(), in_select: false, labels, includer, open, bytes };
    let (mut header, mut lines) = (Header::default(), lines_of(file).peekable());
    while let Some(line) = lines.peek() {
        match lines::header(line).filter(|_| !is_comment(line)) {
            Some((key, value)) => builder.header_line(&mut header, &key, value),
            None if is_comment(line) || line.text().is_empty() => {}
            None => break,
        }
        lines.next();
    }
    builder.body(lines);
    Scenario { id, file: file.clone(), header, steps: builder.steps, labels: builder.labels }
}

impl Builder<'_> {
    pub fn test(&mut self, written: &Word) -> Test {
        let text = if written.text.trim().is_empty() { "true" } else { &written.text };
        Expr::parse(text, &written.span, self.limits).map_err(|error| self.diagnostics.push(error)).ok()
    }

    fn header_line(&mut self, header: &mut Header, key: &Word, mut value: Word) {
        let unquoted =
            value.text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).filter(|text| !text.contains('"'));
        value.text = unquoted.unwrap_or(&value.text).to_owned();
        let (text, given) = (value.text.as_str(), !value.text.is_empty());
        let wanted = match fold_key(&key.text).as_str() {
            "scene" => Ok(header.scene = given.then(|| text.into())),
            "channel" => Ok(header.channel = (given && !text.eq_ignore_ascii_case("dialog")).then(|| text.into())),
            "after" => Ok(header.after = given.then(|| value.clone())),
            "rules" => Ok(header.rules = given.then(|| value.clone())),
            "condition" => Ok(header.condition = Some(self.test(&value))),
            "priority" => text.parse().map(|priority| header.priority = priority).map_err(|_| "a whole number"),
            "seed" => text.parse().map(|seed| header.seed = Some(seed)).map_err(|_| "a whole number from 0 up"),
            "isonerun" => super::actions::truth(text).map(|once| header.is_one_run = once).ok_or("`true` or `false`"),
            "includesyntax" => (text == "explicit-v1").then_some(()).ok_or("`explicit-v1`"),
            _ => {
                let meant = near_miss(&key.text, HEADER_KEYS).or(super::commands::named(&key.text));
                let warning = meant.map(|meant| {
                    Diagnostic::warning(format!("unknown header key `{}`", key.text)).at(&key.span).suggest(Some(meant))
                });
                self.diagnostics.extend(warning);
                Ok(header.other.push((key.text.as_str().into(), value.text.clone())))
            }
        };
        if let Err(wanted) = wanted {
            let error = Diagnostic::error(format!("`{}` takes {wanted}, not `{text}`", key.text));
            self.diagnostics.push(error.with_hint("correct it, or remove the line").at(&value.span));
        }
    }

    fn body(&mut self, lines: impl Iterator<Item = Span>) {
        for line in lines.filter(|line| !is_comment(line) && !line.text().chars().all(|c| matches!(c, '-' | '—' | '–')))
        {
            let outcome = lines::parse(&line, self.diagnostics).and_then(|parsed| match parsed {
                Line::Label(name) => self.add_label(&name),
                Line::Include(path) => self.include(&path).map_err(|error| error.at(&path.span)),
                Line::Command(command) => self.command(command, &line),
            });
            self.diagnostics.extend(outcome.err());
        }
    }

    fn add_label(&mut self, name: &Word) -> Result<()> {
        self.in_select = false;
        self.label = name.text.as_str().into();
        if self.labels.contains_key(&self.label) {
            let warning =
                Diagnostic::warning(format!("the label `{}` is here twice; jumps go to the first", name.text));
            return Err(warning.with_hint("rename one of the two").at(&name.span));
        }
        self.labels.insert(self.label.clone(), self.steps.len());
        Ok(())
    }

    fn include(&mut self, path: &Word) -> Result<()> {
        let too_large = || {
            Diagnostic::error(format!(
                "with its includes, this is larger than the limit of {} for one file",
                size(self.limits.file_bytes)
            ))
        };
        self.bytes += INCLUDE_COST;
        if self.bytes > self.limits.file_bytes {
            return Err(too_large().with_hint("move the included lines to a scene of their own"));
        }
        let file = (self.includer)(&path.span.file, &path.text)?;
        if self.open.contains(&file.path) || self.open.len() > self.limits.nesting {
            let message = format!(
                "`{}` includes itself, or includes nest deeper than the limit of {}",
                path.text, self.limits.nesting
            );
            return Err(Diagnostic::error(message).with_hint("remove one of the includes"));
        }
        self.bytes += file.text.len();
        if self.bytes > self.limits.file_bytes {
            return Err(too_large().with_hint("move the included lines to a scene of their own"));
        }
        self.open.push(file.path.clone());
        self.body(lines_of(&file).collect::<Vec<_>>().into_iter());
        self.open.pop();
        Ok(())
    }
}
