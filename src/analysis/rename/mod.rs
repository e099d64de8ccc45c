//! Gives a definition, a label or a locale key another name, wherever it is named.

mod definition;
mod doubts;
mod members;
mod scripts;
mod write;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
pub(crate) use write::encode_like;

use self::write::Rewrite;
use super::names::{Name, Quoting, Sort, Symbol, is_in_word};
use super::{Analysis, Draft};
use crate::content::unknown_item;
use crate::source::{SourceFile, Span, display_path, extension};
use crate::{Diagnostic, Engine, Id, Result};

/// A rename that has been worked out and tried, and not yet written. [`Engine::rename`] gives one.
#[derive(Debug, Serialize)]
#[non_exhaustive]
#[must_use = "nothing is written until `apply` is called"]
pub struct Rename {
    /// The kind's own name.
    pub kind: Id,
    /// The id as it is.
    pub old: Id,
    /// The id as it will be.
    pub new: Id,
    /// The files that change.
    pub files: Vec<RenamedFile>,
    /// The places that are left as they are and may need a hand, such as strings in Lua.
    pub unsure: Vec<Diagnostic>,
    #[serde(skip)]
    rewrites: Vec<Rewrite>,
}

/// One file that a [`Rename`] changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RenamedFile {
    /// Its path.
    pub file: String,
    /// How many places in it change.
    pub edits: usize,
    /// Its new path, if it is a script that is bound by its name.
    pub moved_to: Option<String>,
}

impl Engine {
    /// Works out how to give a definition another id in all the mods that lie in folders, and in the engine's scenarios.
    ///
    /// Comments and layout stay. The old id joins the definition's `Aliases`, so that saves and other mods follow. Add
    /// [`EngineBuilder::scenario_file`](crate::EngineBuilder::scenario_file)s for the scenarios outside the mods.
    ///
    /// ```
    /// # let mods = tempfile::tempdir().unwrap();
    /// std::fs::write(mods.path().join("focus.json"), r#"{ "Kind": "skill", "Id": "focus" }"#).unwrap();
    /// let engine = skillforge::Engine::builder().mods_dir(mods.path()).load();
    /// engine.rename("skill", "focus", "calm")?.apply()?;
    /// engine.reload();
    /// assert_eq!(engine.show("skill", "focus")?.definition["Id"], "calm");
    /// # Ok::<(), skillforge::Diagnostic>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such definition, it is built in or in a zip, the new id is taken, or the result would not load.
    pub fn rename(&self, kind: &str, old: &str, new: &str) -> Result<Rename> {
        let analysis = Analysis::of(self);
        let (kind, table) = analysis.library.registry.table_named(kind)?;
        let meta = table.entry(old).ok_or_else(|| unknown_item(kind, old, table))?.meta();
        if meta.id() != old {
            let error = Diagnostic::error(format!("`{old}` is only an earlier id of the {kind} `{}`", meta.id()));
            return Err(error.with_hint("rename that one").at(&meta.span.part(0..1)));
        }
        let kind = meta.part_of.as_ref().map_or(kind, |(owner, _)| owner.name());
        let symbol = Symbol { sort: Sort::Definition(kind.into()), id: old.into() };
        let Plan { changes, unsure } = analysis.rename(&symbol, &meta.span.file, new)?;
        let summary = |change: &FileChange| RenamedFile {
            file: change.file.path.clone(),
            edits: change.edits.len(),
            moved_to: change.moved_to.as_ref().map(display_path),
        };
        Ok(Rename {
            kind: kind.into(),
            old: old.into(),
            new: new.into(),
            files: changes.iter().map(summary).collect(),
            unsure,
            rewrites: changes.iter().map(Rewrite::of).collect::<Result<_>>()?,
        })
    }
}

impl Rename {
    /// Writes all its files, or none.
    ///
    /// # Errors
    /// If a file has changed since, or cannot be written.
    pub fn apply(&self) -> Result<()> {
        write::apply(&self.rewrites)
    }
}

#[derive(Default)]
pub(crate) struct Plan {
    pub changes: Vec<FileChange>,
    pub unsure: Vec<Diagnostic>,
}

pub(crate) struct FileChange {
    pub file: Arc<SourceFile>,
    /// In the order of the text.
    pub edits: Vec<(Range<usize>, String)>,
    pub moved_to: Option<PathBuf>,
}

impl Plan {
    fn change_of(&mut self, file: &Arc<SourceFile>) -> &mut FileChange {
        match self.changes.iter().rposition(|change| change.file.path == file.path) {
            Some(position) => &mut self.changes[position],
            None => self.changes.push_mut(FileChange { file: file.clone(), edits: Vec::new(), moved_to: None }),
        }
    }

    pub fn replace(&mut self, span: &Span, text: String) {
        let edits = &mut self.change_of(&span.file).edits;
        let Range { start, end } = span.range();
        // Some editors cannot keep the order of two edits that touch, so those become one.
        if let Some((range, earlier)) = edits.iter_mut().find(|(range, _)| range.end == start) {
            range.end = end;
            earlier.push_str(&text);
            return;
        }
        edits.insert(edits.partition_point(|(range, _)| range.start < start), (start..end, text));
    }

    fn insert(&mut self, file: &Arc<SourceFile>, offset: usize, text: String) {
        self.replace(&file.span(offset..offset), text);
    }

    /// `new` needs no escapes.
    fn respell(&mut self, name: &Name, new: &str) {
        self.replace(&name.span, if name.quoting == Quoting::Needed { format!("\"{new}\"") } else { new.to_owned() });
    }

    /// Writes all its files, or none.
    pub fn write(&self) -> Result<()> {
        write::apply(&self.changes.iter().map(Rewrite::of).collect::<Result<Vec<_>>>()?)
    }

    pub fn drafts(&self) -> Vec<Draft> {
        let mut drafts = Vec::new();
        for change in &self.changes {
            let mut text = change.file.text.clone();
            for (range, new) in change.edits.iter().rev() {
                text.replace_range(range.clone(), new);
            }
            let path = PathBuf::from(&change.file.path);
            drafts.push(Draft {
                path: change.moved_to.clone().unwrap_or(path.clone()),
                content: Some(text.as_bytes().into()),
            });
            drafts.extend(change.moved_to.is_some().then_some(Draft { path, content: None }));
        }
        drafts
    }
}

impl Analysis {
    /// Refuses what cannot be renamed, whatever the new name.
    pub fn check_renamable(&self, symbol: &Symbol) -> Result<()> {
        match &symbol.sort {
            Sort::Definition(kind) => self.renamable_definition(kind, &symbol.id).map(drop),
            Sort::Label | Sort::LocaleKey => Ok(()),
            other => Err(Diagnostic::error(format!("the {} `{}` cannot be renamed", other.noun(), symbol.id))
                .with_hint("only ids, labels and locale keys can")),
        }
    }

    /// `from` is a file in which the symbol is named.
    pub fn rename(&self, symbol: &Symbol, from: &Arc<SourceFile>, new: &str) -> Result<Plan> {
        self.check_renamable(symbol)?;
        if symbol.id == new {
            return Err(Diagnostic::error(format!("it is named `{new}` already")).with_hint("give another name"));
        }
        match &symbol.sort {
            Sort::Definition(kind) => self.rename_definition(kind, &symbol.id, new),
            _ => self.rename_word(symbol, from, new),
        }
    }

    /// A label or a locale key. These have no aliases, so each of its names must be in a file that can be changed.
    fn rename_word(&self, symbol: &Symbol, from: &Arc<SourceFile>, new: &str) -> Result<Plan> {
        let noun = symbol.sort.noun();
        let names = self.references(symbol, from);
        let is_in_a_scenario = names.iter().any(|name| extension(&name.span.file.inner) == "scenario");
        let is_allowed = |c: char| {
            is_in_word(c) || "-./".contains(c) || !is_in_a_scenario && !c.is_control() && !"\"\\=#!".contains(c)
        };
        if new.is_empty() || new != new.trim() || !new.chars().all(is_allowed) {
            let error = Diagnostic::error(format!("`{new}` cannot be a {noun} here"));
            return Err(error.with_hint("use letters, digits, `_`, `-`, `.` and `/`"));
        }
        let namesake = Symbol { sort: symbol.sort.clone(), id: new.into() };
        if let Some(taken) = self.references(&namesake, from).first() {
            return Err(Diagnostic::error(format!("the {noun} `{new}` is taken"))
                .with_hint("choose another")
                .at(&taken.span));
        }
        let mut plan = Plan::default();
        for name in &names {
            if self.path_of(&name.span.file).is_none() {
                return Err(read_only(&format!("the {noun} `{}`", symbol.id), &name.span));
            }
            plan.respell(name, new);
        }
        if symbol.sort == Sort::LocaleKey {
            plan.unsure = self.doubts_in_scripts(&symbol.id);
        }
        Ok(plan)
    }
}

fn read_only(what: &str, span: &Span) -> Diagnostic {
    Diagnostic::error(format!("{what} is in `{}`, which is built in or zipped", span.file.mod_id))
        .with_hint("unpack that mod into a folder first; `skillforge init` does so for the shipped ones")
        .at(span)
}
