//! Writes out the named formulas that an expression mentions.

use rustc_hash::FxHashMap;

use super::{Expr, Name, Scope};
use crate::{Diagnostic, Id, Limits, Result};

impl Expr {
    /// The words in it that are ids of `formulas`.
    pub fn formulas_named<'a>(&'a self, formulas: &FxHashMap<Id, Id>) -> Vec<&'a Name> {
        if formulas.is_empty() {
            return Vec::new();
        }
        self.names().filter(|name| name.scope == Scope::Bare && formulas.contains_key(&name.whole)).collect()
    }

    /// The same expression with the text of each of `formulas` in place of its id. `words` are as for parsing.
    pub fn inlined(mut self, formulas: &FxHashMap<Id, Id>, limits: &Limits, words: &[Id]) -> Result<Expr> {
        // Without a circle, no formula is reached through more others than there are.
        for _ in 0..=formulas.len().min(limits.nesting / 2) {
            let mut named = self.formulas_named(formulas);
            if named.is_empty() {
                return Ok(self);
            }
            named.sort_by_key(|name| name.at.start);
            let mut text = String::new();
            let mut copied = 0;
            for name in named {
                if text.len() <= super::parse::LONGEST {
                    text.extend([&self.text[copied..name.at.start], "(", &formulas[&name.whole], ")"]);
                    copied = name.at.end;
                }
            }
            text.push_str(&self.text[copied..]);
            self = Expr::parse_with_words(&text, &self.span, limits, words)?;
        }
        let culprit = self.formulas_named(formulas).first().map(|name| name.whole.clone()).unwrap_or_default();
        Err(Diagnostic::error(format!("the formula `{culprit}` is defined by itself, or through too many others"))
            .with_hint("take one of the formulas in the circle out of the next")
            .at(&self.span))
    }
}
