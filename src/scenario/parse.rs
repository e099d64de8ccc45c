//! Reads a scenario file: its header, its labels and includes, and a step for each command.

use std::iter::Peekable;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::lines::{self, Line};
use super::{Header, Scenario, Step, Test, Word};
use crate::content::fold_key;
use crate::diagnostic::{Diagnostics, near_miss};
use crate::expr::Expr;
use crate::loader::{Files, Includes, Memory, cost};
use crate::source::{SourceFile, Span};
use crate::{Diagnostic, Id, Limits, Result};

pub(crate) const HEADER_KEYS: [&str; 8] =
    ["scene", "priority", "after", "condition", "is_one_run", "channel", "seed", "rules"];

/// What a scenario in a mod includes files through.
pub(super) type Includer<'a, 'f> = Option<(&'a mut Includes, &'a mut Files<'f>)>;

pub(super) struct Builder<'a> {
    pub limits: &'a Limits,
    pub diagnostics: &'a mut Diagnostics,
    pub steps: Vec<Step>,
    pub label: Id,
    /// Whether an `option` may stand here.
    pub in_select: bool,
    /// The variables and flags set so far that an expression would otherwise take for dice, such as `dF`. Sorted.
    pub die_like_names: Vec<Id>,
    labels: FxHashMap<Id, usize>,
    memory: &'a Memory,
    /// The bytes of the expressions that have been parsed and not yet counted in `memory`.
    expression_bytes: usize,
    /// Set once `memory` has refused a line.
    too_large: Option<Diagnostic>,
}

pub(crate) fn is_comment(line: &Span) -> bool {
    line.text().starts_with('#') || line.text().starts_with("//")
}

/// The next key and value, past comments and blanks. Any other line ends the header, and is left.
fn next_header_line(lines: &mut Peekable<impl Iterator<Item = Span>>) -> Option<(Word, Word)> {
    while lines.next_if(|line| is_comment(line) || line.text().is_empty()).is_some() {}
    let entry = lines::header(lines.peek()?)?;
    lines.next();
    Some(entry)
}

/// A line that cannot be read is reported and left out; the rest of the scenario stands. One that is
/// past the limit on memory is reported, and gives `None`.
pub(super) fn parse(
    id: Id,
    file: &Arc<SourceFile>,
    limits: &Limits,
    mut includer: Includer<'_, '_>,
    diagnostics: &mut Diagnostics,
) -> Option<Scenario> {
    let outside_mods = Memory::default();
    let owner = includer.as_ref().map(|(_, files)| files.owner);
    let mut builder = Builder {
        limits,
        diagnostics,
        steps: Vec::new(),
        label: Id::default(),
        in_select: false,
        die_like_names: Vec::new(),
        labels: FxHashMap::default(),
        memory: owner.map_or(&outside_mods, |owner| &owner.memory),
        expression_bytes: 0,
        too_large: None,
    };
    let mut header = Header::default();
    let mut lines = file.lines().peekable();
    while let Some((key, value)) = next_header_line(&mut lines) {
        if !builder.fits(0) {
            break;
        }
        builder.header_line(&mut header, &key, value);
    }
    builder.body(&mut lines, &mut includer);
    let Builder { steps, labels, too_large, .. } = builder;
    if let Some(error) = too_large {
        diagnostics.push(error.at_path(&file.path, &file.mod_id));
        return None;
    }
    Some(Scenario { id, file: file.clone(), header, steps, labels, stops: OnceLock::new() })
}

impl Builder<'_> {
    pub fn expression(&mut self, text: &str, span: &Span) -> Result<Expr> {
        self.expression_bytes += text.len();
        Expr::parse_with_words(text, span, self.limits, &self.die_like_names)
    }

    pub fn test(&mut self, written: &Word) -> Test {
        let text = if written.text.trim().is_empty() { "true" } else { &written.text };
        match self.expression(text, &written.span) {
            Ok(expr) => Some(expr),
            Err(error) => {
                self.diagnostics.push(error);
                None
            }
        }
    }

    /// Counts the memory for a line of so many words.
    fn fits(&mut self, words: usize) -> bool {
        let expressions = std::mem::take(&mut self.expression_bytes) * cost::TERM;
        let bytes = cost::SCENARIO_LINE + words * cost::SCENARIO_WORD + expressions;
        if self.too_large.is_none() {
            self.too_large = self.memory.charge(bytes, self.limits).err();
        }
        self.too_large.is_none()
    }

    fn header_line(&mut self, header: &mut Header, key: &Word, mut value: Word) {
        let unquoted =
            value.text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).filter(|text| !text.contains('"'));
        value.text = unquoted.unwrap_or(&value.text).to_owned();
        if let Err(wanted) = self.set_header(header, key, &value) {
            let error = Diagnostic::error(format!("`{}` takes {wanted}, not `{}`", key.text, value.text));
            self.diagnostics.push(error.with_hint("correct it, or remove the line").at(&value.span));
        }
    }

    /// The error says what the key takes.
    fn set_header(&mut self, header: &mut Header, key: &Word, value: &Word) -> Result<(), &'static str> {
        let text = value.text.as_str();
        let given = !text.is_empty();
        match fold_key(&key.text).as_str() {
            "scene" => header.scene = given.then(|| text.into()),
            "channel" => header.channel = (given && !text.eq_ignore_ascii_case("dialog")).then(|| text.into()),
            "after" => header.after = given.then(|| value.clone()),
            "rules" => header.rules = given.then(|| value.clone()),
            "condition" => header.condition = Some(self.test(value)),
            "priority" => header.priority = text.replace('−', "-").parse().map_err(|_| "a whole number")?,
            "seed" => header.seed = Some(text.parse().map_err(|_| "a whole number from 0 up")?),
            "isonerun" => header.is_one_run = super::arguments::truth(text).ok_or("`true` or `false`")?,
            "includesyntax" if text != "explicit-v1" => return Err("`explicit-v1`"),
            "includesyntax" => {}
            "patchof" => {
                let warning = Diagnostic::warning("a scenario cannot be patched, so this file changes nothing");
                let hint = format!("to replace it, ship a whole scenario named like `{text}`");
                self.diagnostics.push(warning.with_hint(hint).at(&key.span));
            }
            _ => {
                let warning = Diagnostic::warning(format!("unknown header key `{}`", key.text)).at(&key.span);
                if let Some(command) = super::commands::named(&key.text) {
                    self.diagnostics.push(warning.with_hint(format!("write the command `{command}` without a colon")));
                } else if let Some(meant) = near_miss(&key.text, HEADER_KEYS) {
                    self.diagnostics.push(warning.suggest(Some(meant)));
                }
                header.other.push((key.text.as_str().into(), value.text.clone()));
            }
        }
        Ok(())
    }

    fn body(&mut self, lines: &mut dyn Iterator<Item = Span>, includer: &mut Includer<'_, '_>) {
        let is_blank_or_rule = |line: &Span| line.text().chars().all(|c| matches!(c, '-' | '—' | '–'));
        for line in lines.filter(|line| !is_comment(line) && !is_blank_or_rule(line)) {
            let parsed = lines::parse(&line, self.diagnostics);
            if !self.fits(parsed.as_ref().map_or(0, Line::words)) {
                return;
            }
            let outcome = parsed.and_then(|parsed| match parsed {
                Line::Label(name) => self.add_label(&name),
                Line::Include(path) => self.include(&path, includer),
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

    fn include(&mut self, path: &Word, includer: &mut Includer<'_, '_>) -> Result<()> {
        let Some((includes, files)) = includer else {
            let error = Diagnostic::error("only a scenario in a mod can include files");
            return Err(error.with_hint("move both files into a mod").at(&path.span));
        };
        let file = includes.enter(files, &path.text, &path.span, &["scenario"])?;
        let mut lines = file.lines().peekable();
        while next_header_line(&mut lines).is_some() {}
        self.body(&mut lines, includer);
        if let Some((includes, _)) = includer {
            includes.leave();
        }
        Ok(())
    }
}

/// The header key that a word such as `priority:` is.
pub(super) fn header_key(word: &str) -> Option<&'static str> {
    let key = fold_key(word.strip_suffix(':')?);
    HEADER_KEYS.into_iter().find(|known| fold_key(known) == key)
}
