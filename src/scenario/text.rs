//! Translates a scenario's texts, and fills in `${name}` from variables and flags.

use serde_json::{Map, Value as Json};

use super::runner::Runner;
use super::{Text, Word};
use crate::session::Run;
use crate::{Diagnostic, Id, Result, Value};

/// A filled-in text may be this long, so that `set a ${a}${a}` in a loop meets a limit.
const LONGEST_TEXT: usize = 1 << 16;

impl Runner<'_, '_> {
    /// The chosen language's text, else the inline one.
    pub(super) fn text(&self, run: &Run, text: &Text) -> String {
        let content = self.play.host.content;
        let translated = text.key.as_ref().and_then(|key| {
            content
                .locales
                .exact(key, &content.language)
                .cloned()
                .or_else(|| text.inline.is_empty().then(|| content.text(key)))
        });
        self.fill_gaps(run, translated.as_deref().unwrap_or(&text.inline))
    }

    pub(super) fn json(&self, run: &Run, arguments: &[(Word, Word)]) -> Map<String, Json> {
        arguments.iter().map(|(key, value)| (key.text.clone(), self.fill_gaps(run, &value.text).into())).collect()
    }

    /// Fills in each `${name}`, for people to read. One that is not set shows as `?`.
    pub(super) fn fill_gaps(&self, run: &Run, text: &str) -> String {
        self.substitute(run, text, Value::to_string).0
    }

    /// Fills in each `${name}`, for the engine to use: numbers keep all their digits, and every name must be set.
    pub(super) fn fill(&self, run: &Run, text: &str) -> Result<String> {
        let exactly = |value: &Value| match value {
            Value::Number(number) => number.to_string(),
            other => other.to_string(),
        };
        let (filled, unset) = self.substitute(run, text, exactly);
        if let Some(name) = unset {
            let error = Diagnostic::error(format!("`${{{name}}}` is not set"));
            return Err(error.with_hint(format!("give it a value first, with `set {name} ...`")));
        }
        if filled.len() > LONGEST_TEXT.max(text.len()) {
            let error = Diagnostic::error(format!("this is longer than the limit of {LONGEST_TEXT} bytes"));
            return Err(error.with_hint("keep values short"));
        }
        Ok(filled)
    }

    /// The text, and the first name in it that is not set.
    fn substitute(&self, run: &Run, mut text: &str, show: impl Fn(&Value) -> String) -> (String, Option<Id>) {
        let mut filled = String::new();
        let mut unset = None;
        while let Some((before, (name, after))) = text
            .split_once("${")
            .and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
            .filter(|_| filled.len() <= LONGEST_TEXT)
        {
            let value = super::functions::lookup(self.play, &run.variables, name.trim());
            unset = unset.or_else(|| (value == Value::Unset).then(|| name.into()));
            filled.extend([before, &show(&value)]);
            text = after;
        }
        (filled + text, unset)
    }
}
